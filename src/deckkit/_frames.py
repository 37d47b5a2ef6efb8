"""Care with pandas objects, whose rows have labels as well as positions. pandas is not imported."""

from __future__ import annotations

import re
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from deckkit._checks import quote
from deckkit.errors import ArgumentError, CardError


def is_pandas(value: object) -> bool:
    return hasattr(type(value), "iloc")


@contextmanager
def naming_labels(*batches: Any) -> Iterator[None]:
    """Make sure that labelled batches line up, and add its label to the row that an error names."""
    indexes = [batch.index for batch in batches if is_pandas(batch)]
    if any(len(one) == len(indexes[0]) > 1 and not one.equals(indexes[0]) for one in indexes):
        raise ArgumentError(
            "the hands and the boards have different indexes, and rows are paired by position: "
            "align them first, or pass .to_numpy()"
        )
    try:
        yield
    except CardError as error:
        row = re.search(r"\brow (\d+)", str(error))
        if not (row and indexes and int(row[1]) < len(indexes[0])):
            raise
        label = quote(indexes[0][int(row[1])])
        if label == row[1]:
            raise
        raise CardError(str(error).replace(row[0], f"{row[0]} (index {label})", 1)) from None
