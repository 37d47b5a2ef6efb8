"""Ranking hands as frames hold them, beside a loop over pkrbot on the same cells."""

from measure import Work, compare, heading

# isort: split
from functools import partial

import pandas as pd
import pkrbot
import polars as pl
import pyarrow as pa

from deckkit import deal_batch, format_batch, packs, poker

ROWS, PEER_ROWS = 300_000, 50_000


def main() -> None:
    heading("Hands in frames")
    codes = deal_batch(ROWS, 7, rng=1)
    texts = format_batch(codes).tolist()
    lists = pa.array([text.split() for text in texts])
    cards = {str(card): pkrbot.Card(str(card)) for card in packs.STANDARD}

    def with_pkrbot() -> list[int]:
        hands = (text.split() for text in texts[:PEER_ROWS])
        return [pkrbot.evaluate([cards[word] for word in hand]) for hand in hands]

    batches = {
        "pandas, text": pd.Series(texts),
        "polars, text": pl.Series(texts),
        "pyarrow, text": pa.array(texts),
        "pandas, lists from Parquet": lists.to_pandas(),
        "pandas, Arrow lists": pd.Series(lists, dtype=pd.ArrowDtype(lists.type)),
        "polars, lists": pl.Series(lists),
        "pyarrow, lists": lists,
        "pandas, seven columns of codes": pd.DataFrame(codes, dtype="int64"),
    }
    for name, batch in batches.items():
        compare(
            Work(name, lambda batch=batch: poker.evaluate_batch(batch), ROWS),
            Work("pkrbot, a list of text", with_pkrbot, PEER_ROWS),
            repeats=3,
        )
    for name, batch in batches.items():
        if "lists" in name:
            text = batches[f"{name.partition(',')[0]}, text"]
            compare(
                Work(name, partial(poker.evaluate_batch, batch), ROWS),
                Work("its column of text", partial(poker.evaluate_batch, text), ROWS),
                target=0.5,
            )


if __name__ == "__main__":
    main()
