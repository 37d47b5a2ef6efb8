"""Exact blackjack values, and simulation beside the blackjack21 package playing the same chart."""

from functools import partial

from measure import Work, alone, compare, heading, seconds_in_new_process

# isort: split
import blackjack21
from blackjack_table import peer_table
from engines import COUNTING

from deckkit import blackjack as bj

RULES = bj.Rules()
CHART = bj.basic_strategy(RULES)
ROUNDS, PEER_ROUNDS = 10_000_000, 20_000

_COLUMNS = {name: column.tolist() for name, column in CHART.columns().items()}
_VALUES = {"T": 10, "A": 11} | {str(value): value for value in range(2, 22)}
PEER_CHART = {
    (kind, _VALUES[hand], _VALUES[upcard]): _COLUMNS[upcard][row]
    for row, (kind, hand) in enumerate(zip(_COLUMNS["kind"], _COLUMNS["hand"], strict=True))
    for upcard in "23456789TA"
}
"""The chart's cells by kind, hand and upcard, in the peer's values, where an ace is 11."""


def peer_cell(hand: blackjack21.Hand, upcard: int, may_split: bool) -> str:
    """Look one of the peer's hands up in the chart."""
    values = [card.value for card in hand]
    if may_split:
        return PEER_CHART["pair", values[0], upcard]
    total = hand.total
    # The hand is soft unless every ace has been lowered from 11 to 1.
    soft = sum(values) - total < 10 * values.count(11)
    return PEER_CHART.get(("soft" if soft else "hard", total, upcard), "H")


def peer_rounds() -> None:
    """Play the chart at the peer's table."""
    table = peer_table()
    for _ in range(PEER_ROUNDS):
        table.start_game()
        upcard = table.dealer_visible_hand[0].value
        while table.state is blackjack21.GameState.PLAYERS_TURN:
            legal = table.available_actions()
            cell = peer_cell(table.current_hand, upcard, blackjack21.Action.SPLIT in legal)
            if cell == "P":
                table.split()
            elif cell[0] == "D" and blackjack21.Action.DOUBLE in legal:
                table.double_down()
            elif cell in ("H", "Dh"):
                table.hit()
            else:
                table.stand()


def simulation() -> None:
    peer = Work("blackjack21", peer_rounds, PEER_ROUNDS)
    flat = Work("simulate, basic strategy", lambda: bj.simulate(RULES, ROUNDS), ROUNDS)
    counted = Work(
        "simulate, Hi-Lo, indices, ramp", lambda: bj.simulate(RULES, ROUNDS, **COUNTING), ROUNDS
    )
    compare(flat, peer, target=300, repeats=5)
    compare(counted, peer, target=150, repeats=5)
    two_hands = bj.Ramp(COUNTING["bets"], hands={2: 2})
    for seats, leave_below in (1, -1), (1, 0), (5, 0):
        plain = partial(bj.simulate, RULES, ROUNDS, seats=seats, **COUNTING)
        trip = partial(plain, bets=two_hands, leave_below=leave_below)
        name = f"two hands, leaving below {leave_below}, seats={seats}"
        compare(Work(name, trip, ROUNDS), Work("one hand", plain, ROUNDS), target=0.5, repeats=5)
    # The peer plays ordinary blackjack all the same, since it has no variants.
    for name in ("spanish-21", "free-bet"):
        play = partial(bj.simulate, bj.Rules.preset(name), ROUNDS)
        compare(Work(f"simulate, {name}", play, ROUNDS), peer, target=150, repeats=5)


def first_calls() -> None:
    """Time the tools that have no peer, each in a new process so that nothing is cached."""
    for call in (
        "bj.expected_value(bj.Rules.preset('spanish-21'))",
        "bj.indices(bj.Rules(), 'hi-lo')",
        "bj.indices(bj.Rules.preset('spanish-21').replace(max_doubles=3), 'red-seven')",
        "bj.Count('zen').playing_efficiency()",
        "bj.side_bet('21+3').house_edge",
    ):
        seconds = seconds_in_new_process(call, "from deckkit import blackjack as bj")
        print(f"{call}: {seconds:.2f} s")
    flat = bj.simulate(RULES, ROUNDS, count="hi-lo")
    alone(Work("optimal_ramp, spread of 12", lambda: flat.optimal_ramp(12)))


def analysis() -> None:
    setup = "from deckkit import blackjack as bj"
    first_call = min(
        seconds_in_new_process("bj.expected_value(bj.Rules())", setup) for _ in range(5)
    )
    print(
        f"expected_value, six decks, first call in a new process: {first_call:.2f} s (target: 1 s)"
    )
    alone(Work("action_values, T 6 v T", lambda: bj.action_values(RULES, "T 6", "T")))
    alone(Work("action_values, 2 2 v 2", lambda: bj.action_values(RULES, "2 2", "2")))


def main() -> None:
    heading("Blackjack odds")
    analysis()
    first_calls()
    simulation()


if __name__ == "__main__":
    main()
