"""Hands of no-limit hold'em between six random players, beside PokerKit and pokers (Rust)."""

from measure import Work, compare, heading

# isort: split
import os
import random
import sys
from collections.abc import Iterator
from contextlib import contextmanager

import pokers
from pokerkit import Automation, NoLimitTexasHoldem

from deckkit import poker

HANDS = 3000
PEER_HANDS = 150
STACKS = [200] * 6


def hands() -> None:
    chooser = random.Random(1)
    table = poker.Table(poker.Rules(), STACKS)
    for _ in range(HANDS):
        for seat, chips in enumerate(STACKS):  # Every hand starts with the same stacks.
            table.leave(seat)
            table.join(chips)
        table.deal()
        while table.turn is not None:
            legal = table.legal_actions
            roll = chooser.random()
            if roll < 1 / 3 and legal.can_fold:
                table.play(poker.Fold())
            elif roll > 2 / 3 and legal.min_raise_to:
                table.play(poker.RaiseTo(chooser.randint(legal.min_raise_to, legal.max_raise_to)))
            else:
                table.play(poker.Call())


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
    ours = Work("Table, six random players", hands, HANDS)
    compare(ours, Work("PokerKit", peer_hands, PEER_HANDS), 25)
    compare(ours, Work("pokers", rust_hands, HANDS))


if __name__ == "__main__":
    main()
