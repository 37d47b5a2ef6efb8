"""What ``--json`` prints."""

import json
import math

from deckkit.arrays import Columns


def print_json(data: object) -> None:
    print(json.dumps(data, indent=2, allow_nan=False))


def finite_or_none(value: object) -> object:
    """Replace infinity and NaN, which JSON cannot hold, with ``None``."""
    return None if isinstance(value, float) and not math.isfinite(value) else value


def records(columns: Columns) -> list[dict[str, object]]:
    """Turn a table's columns into a dictionary for each row."""
    rows = zip(*(column.tolist() for column in columns.values()), strict=True)
    return [dict(zip(columns, map(finite_or_none, row), strict=True)) for row in rows]
