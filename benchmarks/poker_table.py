"""Hands of no-limit hold'em between six random players, and copies of a table in mid-hand.

The peers are PokerKit, pokers (Rust) and OpenSpiel (C++).
"""

from measure import Work, by_build, compare, heading

# isort: split
import copy
import itertools
import os
import random
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial

import pokers
import pyspiel
from pokerkit import Automation, NoLimitTexasHoldem

from deckkit import Deck, play_bots, poker

HANDS = 400
PEER_HANDS = 15
COPIES = 2000
TURNS = 25
"""Many short turns, so that each side meets a quiet moment."""
STACKS = [200] * 6
RULES = poker.Rules()
CALLS_BEFORE_COPY = 9
SHORT_WAR = 200
LONG_WAR = 4000

game_ids = itertools.count()


def random_action(legal: poker.LegalActions, chooser: random.Random) -> poker.Action:
    roll = chooser.random()
    if roll < 1 / 3 and legal.can_fold:
        return poker.Fold()
    if roll > 2 / 3 and legal.min_raise_to:
        return poker.RaiseTo(chooser.randint(legal.min_raise_to, legal.max_raise_to))
    return poker.Call()


def play_hand(table: poker.Table, chooser: random.Random) -> None:
    table.deal()
    while table.turn is not None:
        table.play(random_action(table.legal_actions, chooser))


def hands_at_one_table() -> None:
    chooser = random.Random(1)
    table = poker.Table(RULES, STACKS)
    for _ in range(HANDS):
        for seat, chips in enumerate(STACKS):  # Every hand starts with the same stacks.
            table.leave(seat)
            table.join(chips)
        play_hand(table, chooser)


def hands_at_new_tables() -> None:
    chooser = random.Random(1)
    for _ in range(HANDS):
        play_hand(poker.Table(RULES, STACKS, rng=next(game_ids)), chooser)


def hands_from_stacked_decks() -> None:
    chooser = random.Random(1)
    for _ in range(HANDS):
        deck = Deck.stacked(Deck(rng=next(game_ids)).shuffle().cards)
        play_hand(poker.Table(RULES, STACKS, deck=deck), chooser)


def hands_between_bots() -> None:
    chooser = random.Random(1)
    for _ in range(HANDS):
        table = poker.Table(RULES, STACKS, rng=next(game_ids))
        table.deal()
        play_bots(table, lambda view: random_action(view.legal_actions, chooser))


def raising_war(raises: int, *, with_views: bool) -> Work:
    """Time each of so many minimum raises in one hand."""

    def war() -> None:
        table = poker.Table(RULES, [10**15] * 2, rng=next(game_ids))
        table.deal()
        for _ in range(raises):
            legal = table.view(table.turn).legal_actions if with_views else table.legal_actions
            table.play(poker.RaiseTo(legal.min_raise_to))

    return Work(f"{raises:,} raises{', with views' if with_views else ''}", war, raises)


def last_raises_found(stack: int) -> Work:
    """Time ``legal_actions.index`` of the largest raises."""
    table = poker.Table(RULES, [stack] * 2, rng=1)
    table.deal()
    legal = table.legal_actions
    raises = legal[-100:]
    return Work(
        f"index, stacks of {stack:.0e}", lambda: list(map(legal.index, raises)), len(raises)
    )


def copies(name: str, make_copy: Callable[[], object]) -> Work:
    def work() -> None:
        for _ in range(COPIES):
            make_copy()

    return Work(name, work, COPIES)


def table_on_the_flop() -> poker.Table:
    table = poker.Table(RULES, STACKS, rng=1)
    table.deal()
    for _ in range(CALLS_BEFORE_COPY):
        table.play("call")
    return table


def open_spiel_on_the_flop() -> pyspiel.State:
    game = pyspiel.load_game(
        "universal_poker(betting=nolimit,bettingAbstraction=fullgame,numPlayers=6,numRounds=4,"
        "blind=1 2 0 0 0 0,firstPlayer=3 1 1 1,numSuits=4,numRanks=13,numHoleCards=2,"
        "numBoardCards=0 3 1 1,stack=200 200 200 200 200 200)"
    )
    call = 1  # OpenSpiel's number for it.
    state = game.new_initial_state()
    for _ in range(CALLS_BEFORE_COPY):
        while state.is_chance_node():
            state.apply_action(state.legal_actions()[0])
        state.apply_action(call)
    return state


def peer_hands() -> None:
    chooser = random.Random(1)
    game = NoLimitTexasHoldem(tuple(Automation), True, 0, (1, 2), 2)
    for _ in range(PEER_HANDS):
        state = game(STACKS, len(STACKS))
        while state.status:
            roll = chooser.random()
            if roll < 1 / 3 and state.can_fold():
                state.fold()
            elif roll > 2 / 3 and (least := state.min_completion_betting_or_raising_to_amount):
                state.complete_bet_or_raise_to(
                    chooser.randint(least, state.max_completion_betting_or_raising_to_amount)
                )
            else:
                state.check_or_call()


@contextmanager
def silenced() -> Iterator[None]:
    """Discard standard output, since pokers prints every showdown."""
    sys.stdout.flush()
    saved = os.dup(1)
    with open(os.devnull, "w") as nowhere:
        os.dup2(nowhere.fileno(), 1)
    try:
        yield
    finally:
        os.dup2(saved, 1)
        os.close(saved)


@silenced()
def rust_hands() -> None:
    chooser = random.Random(1)
    kinds = pokers.ActionEnum
    for seed in range(HANDS):
        state = pokers.State.from_seed(len(STACKS), 0, 1, 2, STACKS[0], seed)
        while not state.final_state:
            roll = chooser.random()
            legal = state.legal_actions
            player = state.players_state[state.current_player]
            spare = int(player.stake + player.bet_chips - state.min_bet)
            if roll < 1 / 3 and kinds.Call in legal:
                action = pokers.Action(kinds.Fold)
            elif roll > 2 / 3 and kinds.Raise in legal and spare >= 2:
                action = pokers.Action(kinds.Raise, chooser.randint(2, spare))
            else:
                action = pokers.Action(kinds.Check if kinds.Check in legal else kinds.Call)
            state = state.apply_action(action)
        if state.status != pokers.StateStatus.Ok:
            raise RuntimeError(f"pokers refused an action: {state.status}")


def main() -> None:
    heading("Poker table")
    pokerkit = Work("PokerKit", peer_hands, PEER_HANDS)
    rust = Work("pokers", rust_hands, HANDS)
    reused = Work("six random players, one table", hands_at_one_table, HANDS)
    new = Work("six random players, new tables", hands_at_new_tables, HANDS)
    compare(reused, pokerkit, 33, TURNS)
    compare(new, pokerkit, 25, TURNS)
    compare(reused, rust, by_build(compiled=1), TURNS)
    compare(new, rust, by_build(compiled=1), TURNS)
    with_views = Work("six bots reading views, new tables", hands_between_bots, HANDS)
    compare(with_views, rust, by_build(compiled=0.8), TURNS)
    compare(Work("six random players, stacked decks", hands_from_stacked_decks, HANDS), rust)

    table = table_on_the_flop()
    clone = copies("OpenSpiel's clone", open_spiel_on_the_flop().clone)
    compare(copies("copy.copy(table)", partial(copy.copy, table)), clone, repeats=TURNS)
    compare(copies("copy.deepcopy(table)", partial(copy.deepcopy, table)), clone, repeats=TURNS)

    # A ratio near 1 shows that the cost of a step does not grow with the job.
    for with_views in (False, True):
        compare(
            raising_war(LONG_WAR, with_views=with_views),
            raising_war(SHORT_WAR, with_views=with_views),
        )
    compare(last_raises_found(10**15), last_raises_found(1000))


if __name__ == "__main__":
    main()
