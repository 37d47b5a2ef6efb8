"""Output that is not for the screen: JSON, and files that an option names."""

import io
import json
import math
from collections.abc import Callable
from pathlib import Path

from deckkit._support import files
from deckkit._support.checks import needs_extra
from deckkit.arrays import Columns
from deckkit.errors import ArgumentError

PICTURE_SUFFIXES = (".png", ".jpg", ".pdf", ".svg")


def print_json(data: object) -> None:
    print(json.dumps(data, indent=2, allow_nan=False))


def finite_or_none(value: object) -> object:
    """Replace infinity and NaN, which JSON cannot hold, with ``None``."""
    return None if isinstance(value, float) and not math.isfinite(value) else value


def records(columns: Columns) -> list[dict[str, object]]:
    """Turn a table's columns into a dictionary for each row."""
    rows = zip(*(column.tolist() for column in columns.values()), strict=True)
    return [dict(zip(columns, map(finite_or_none, row), strict=True)) for row in rows]


def check_output(path: Path | None, force: bool) -> None:
    """Refuse to replace a file, unless ``--force`` was given. Call it before any long work."""
    if path is not None and path.is_file() and not force:
        raise ArgumentError(f"{path} exists already; give --force to replace it")


def save_picture(
    path: Path, draw: Callable[..., object], inches: tuple[float, float], dpi: int
) -> None:
    """Call ``draw(ax=...)``, and write the picture in one step."""
    with needs_extra("plot"):
        from matplotlib.figure import Figure
    figure = Figure(inches, layout="constrained")
    draw(ax=figure.subplots())
    picture = io.BytesIO()
    figure.savefig(picture, format=path.suffix[1:].lower(), dpi=dpi)
    files.write_bytes(path, picture.getvalue())
