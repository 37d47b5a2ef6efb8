"""Exact blackjack values, and simulation beside the blackjack21 package playing the same chart."""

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


def peer_rounds() -> None:
    table = peer_table()
    for _ in range(PEER_ROUNDS):
        table.start_game()
        upcard = table.dealer_visible_hand[0].value
        while table.state is blackjack21.GameState.PLAYERS_TURN:
            hand, legal = table.current_hand, table.available_actions()
            values, total = [card.value for card in hand], hand.total
            if blackjack21.Action.SPLIT in legal:
                cell = PEER_CHART["pair", values[0], upcard]
            else:
                soft = sum(values) - total < 10 * values.count(11)
                cell = PEER_CHART.get(("soft" if soft else "hard", total, upcard), "H")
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


def analysis() -> None:
    setup = "from deckkit import blackjack as bj"
    first = min(seconds_in_new_process("bj.expected_value(bj.Rules())", setup) for _ in range(5))
    print(f"expected_value, six decks, first call in a new process: {first:.2f} s (target: 1 s)")
    alone(Work("action_values, T 6 v T", lambda: bj.action_values(RULES, "T 6", "T")))
    alone(Work("action_values, 2 2 v 2", lambda: bj.action_values(RULES, "2 2", "2")))


def main() -> None:
    heading("Blackjack odds")
    analysis()
    simulation()


if __name__ == "__main__":
    main()
