"""Dealing and reading batches."""

from measure import Work, alone, compare, heading

# isort: split
import numpy as np

from deckkit import Cards, deal_batch, format_batch, parse_batch

ROWS = 1_000_000


def main() -> None:
    heading("Dealing")
    generator = np.random.default_rng(1)
    decks = np.tile(np.arange(52, dtype=np.int8), (ROWS // 5, 1))
    permuted = Work("Generator.permuted", lambda: generator.permuted(decks, axis=1), len(decks))
    compare(Work("deal_batch, 52 cards", lambda: deal_batch(ROWS, 52), ROWS), permuted, target=1.2)
    compare(Work("deal_batch, 7 cards", lambda: deal_batch(ROWS, 7), ROWS), permuted, target=8)
    swap = Work("deal_batch, 52 cards, swap", lambda: deal_batch(ROWS, 52, shuffle="swap"), ROWS)
    compare(swap, permuted, repeats=3)
    riffle = Work("deal_batch, 52, riffle", lambda: deal_batch(ROWS, 52, shuffle="riffle"), ROWS)
    alone(riffle, repeats=3)

    column = format_batch(deal_batch(ROWS, 7, rng=1)).tolist()
    first_rows = column[: ROWS // 10]
    compare(
        Work("parse_batch, 7 cards a row", lambda: parse_batch(column), ROWS),
        Work("Cards, row by row", lambda: list(map(Cards, first_rows)), len(first_rows)),
    )


if __name__ == "__main__":
    main()
