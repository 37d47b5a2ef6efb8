"""``equity_batch`` beside a loop over pokerfast, which is timed on the first rows only."""

from measure import Work, alone, compare, heading

# isort: split
from functools import partial

import numpy as np
from pokerfast import equity as omp

from deckkit import deal_batch, format_batch, poker

KNOWN = "known"
"""Stands for a column of hands."""
RANGE = "22+,ATs+,KQs"


def as_text(cards: np.ndarray) -> list[str]:
    return [text.replace(" ", "") for text in format_batch(cards).tolist()]


def beside_a_loop(
    name: str,
    players: list[str],
    shown: int,
    rows: int,
    peer_rows: int,
    target: float | None = None,
) -> None:
    cards = deal_batch(rows, 2 * len(players) + shown, rng=1)
    hands = [
        cards[:, 2 * seat : 2 * seat + 2] if player == KNOWN else player
        for seat, player in enumerate(players)
    ]
    boards = cards[:, 2 * len(players) :]
    columns = [
        [hand] * peer_rows if isinstance(hand, str) else as_text(hand[:peer_rows]) for hand in hands
    ]
    columns.append(as_text(boards[:peer_rows]) if shown else [""] * peer_rows)

    def loop() -> list[list[float]]:
        return [
            omp.equity(row, board=board, exact=True, threads=1)
            for *row, board in zip(*columns, strict=True)
        ]

    batch = partial(poker.equity_batch, hands, board=boards)
    if np.abs(batch().equity[:peer_rows] - loop()).max() > 1e-9:
        raise SystemExit(f"{name}: deckkit and pokerfast disagree")
    ours = Work(f"{name}, {rows:,} rows", batch, rows)
    compare(ours, Work("a loop over pokerfast", loop, peer_rows), target, repeats=2)


def main() -> None:
    heading("Equity of many spots")
    two_hands = [KNOWN, KNOWN]
    beside_a_loop("two hands, flop", two_hands, 3, 200_000, 3000, target=5)
    beside_a_loop("two hands, flop", two_hands, 3, 100, 100)
    beside_a_loop("two hands, turn", two_hands, 4, 200_000, 3000)
    beside_a_loop("two hands, preflop", two_hands, 0, 1000, 50)
    beside_a_loop("six hands, flop", [KNOWN] * 6, 3, 50_000, 2000)
    beside_a_loop("v range, flop", [KNOWN, RANGE], 3, 2000, 500)
    beside_a_loop("v random, flop", [KNOWN, "random"], 3, 1000, 200)
    beside_a_loop("v random, flop", [KNOWN, "random"], 3, 200_000, 200, target=10)
    beside_a_loop("v random, flop", [KNOWN, "random"], 3, 1_000_000, 200)
    cards = deal_batch(20_000, 5, rng=1)
    sample = partial(poker.equity_batch, [cards[:, :2], "random"], board=cards[:, 2:], trials=1000)
    alone(Work("v random, 1,000 trials a row", sample, len(cards)), repeats=2)
    alone(Work("canonical", partial(poker.canonical, cards[:, :2], board=cards[:, 2:]), len(cards)))


if __name__ == "__main__":
    main()
