"""Copying a game in mid-play, and random play of trick games, beside OpenSpiel.

OpenSpiel's states are C++, and each is a single hand, with no match, chips or records around it.
In random play both sides choose with the same Python call and are timed by the hand, dealing
included. OpenSpiel takes a chance step for each card that it deals, and passes a card at a time.
"""

from measure import Work, alone, best_times, by_build, compare, heading

# isort: split
import copy
import random
from collections.abc import Callable
from functools import partial

import pyspiel

from deckkit import blackjack as bj
from deckkit import poker, solitaire, tricks

COPIES = 2000
HANDS = 100
MOST_MICROSECONDS = 10
ROUNDS_BEFORE = 2000
"""The tables are copied after this many rounds, to show that their records cost nothing."""


class OhHell(tricks.TrickGame):
    """A user's game, with attributes of its own."""

    def begin(self) -> None:
        self.bids: dict[int, int] = {}
        self.ask(0, "bid", range(self.hand_size + 1))

    def decide(self, seat: int, action: int) -> None:
        self.bids[seat] = action
        if len(self.bids) < self.seats:
            self.ask(seat + 1, "bid", range(self.hand_size + 1))
        else:
            self.start_play(0)

    def score(self) -> list[int]:
        takers = [trick.best.seat for trick in self.tricks]
        return [10 if takers.count(seat) == bid else 0 for seat, bid in self.bids.items()]


def after_moves(game, moves: int):
    """Deal, and play the first legal action so many times."""
    game.deal()
    for _ in range(moves):
        game.play(game.legal_actions[0])
    return game


def euchre_in_play() -> tricks.Euchre:
    game = after_moves(tricks.Euchre(rng=1), 1)
    game.play(game.legal_actions[1])  # Make trumps.
    for _ in range(10):
        game.play(game.legal_actions[0])
    return game


def klondike_in_play() -> solitaire.Klondike:
    game = solitaire.Klondike(solitaire.KlondikeRules(draw=3), rng=1)
    game.deal()
    for _ in range(20):
        game.play(solitaire.klondike_hint(game.view(0)))
    return game


def blackjack_in_play(players: int) -> bj.Table:
    seated = [bj.Player(f"Player {number}", 10**6) for number in range(players)]
    table = bj.Table(bj.Rules(), seated, rng=1)
    for _ in range(ROUNDS_BEFORE):
        table.play_round([10] * players, lambda view: view.legal_actions[1])
    while table.turn is None:
        table.deal([10] * players)
    return table


def poker_in_play() -> poker.Table:
    table = poker.Table(poker.Rules(), [10**6] * 6, rng=1)
    for _ in range(ROUNDS_BEFORE):
        table.deal()
        while table.turn is not None:
            table.play("fold")
    table.deal()
    for _ in range(8):
        table.play("call")
    return table


def peer_in_play(name: str, moves: int) -> pyspiel.State:
    """Return a state of OpenSpiel's after so many random moves, not counting those of chance."""
    chooser = random.Random(1)
    game = pyspiel.load_game(name)
    while True:
        state = game.new_initial_state()
        made = 0
        while not state.is_terminal():
            if not state.is_chance_node():
                if made == moves:
                    return state
                made += 1
            state.apply_action(chooser.choice(state.legal_actions()))


def repeated(name: str, call: Callable[[], object]) -> Work:
    def repeat() -> None:
        for _ in range(COPIES):
            call()

    return Work(name, repeat, COPIES)


def time_copies() -> None:
    six_seats = pyspiel.hunl_game_string("fcpa").replace("numPlayers=2", "numPlayers=6")
    six_seats = six_seats.replace("blind=100 50", "blind=50 100 0 0 0 0")
    six_seats = six_seats.replace("stack=20000 20000", "stack=" + " ".join(["20000"] * 6))
    rows = [
        ("Hearts", after_moves(tricks.Hearts(rng=1), 30), peer_in_play("hearts", 38)),
        ("Spades", after_moves(tricks.Spades(rng=1), 30), peer_in_play("spades", 30)),
        ("Euchre", euchre_in_play(), peer_in_play("euchre", 12)),
        ("a user's Oh Hell", after_moves(OhHell(None, rng=1), 30), peer_in_play("oh_hell", 20)),
        ("Klondike", klondike_in_play(), peer_in_play("solitaire", 20)),
        ("blackjack, 1 seat", blackjack_in_play(1), peer_in_play("blackjack", 0)),
        ("blackjack, 7 seats", blackjack_in_play(7), None),
        ("hold'em, 6 seats", poker_in_play(), peer_in_play(six_seats, 8)),
    ]
    slowest = 0.0
    for name, game, state in rows:
        ours = repeated(f"Copying {name}", partial(copy.copy, game))
        if state is None:
            alone(ours)
        else:
            compare(ours, repeated("OpenSpiel clone", state.clone))
        slowest = max(slowest, *best_times(ours, repeated(name, partial(copy.deepcopy, game))))
    outcome = "met" if slowest * 1e6 <= MOST_MICROSECONDS else "MISSED"
    print(
        f"The slowest copy or deepcopy takes {slowest * 1e6:.1f} microseconds  "
        f"target {MOST_MICROSECONDS}: {outcome}"
    )


def our_hands(new_game: Callable[..., tricks.TrickGame], chooser: random.Random) -> None:
    game = new_game(rng=chooser.getrandbits(32))
    for _ in range(HANDS):
        if game.winners:
            game = new_game(rng=chooser.getrandbits(32))
        game.deal()
        while game.turn is not None:
            game.play(chooser.choice(game.legal_actions))


def peer_hands(name: str, chooser: random.Random) -> None:
    game = pyspiel.load_game(name)
    for _ in range(HANDS):
        state = game.new_initial_state()
        while not state.is_terminal():
            state.apply_action(chooser.choice(state.legal_actions()))


def time_random_play() -> None:
    chooser = random.Random(1)
    for game in (tricks.Hearts, tricks.Spades, tricks.Euchre):
        name = game.__name__
        compare(
            Work(f"Random hands of {name}", partial(our_hands, game, chooser), HANDS),
            Work(f"OpenSpiel {name.lower()}", partial(peer_hands, name.lower(), chooser), HANDS),
            target=by_build(compiled=0.4),
            repeats=15,
        )
    for game in (tricks.Hearts, tricks.Spades):
        in_play = after_moves(game(rng=1), 30)
        alone(repeated(f"A view of {game.__name__}", partial(in_play.view, in_play.turn)))


def main() -> None:
    heading("Copies and random play")
    time_copies()
    time_random_play()


if __name__ == "__main__":
    main()
