"""Index plays in a file that a person can edit."""

from __future__ import annotations

import csv
import io
import json
import re
from collections.abc import Iterable, Iterator, Mapping

from deckkit._support import files
from deckkit._support.checks import listing, quote
from deckkit._support.files import FilePath
from deckkit.blackjack._counting.counting import CountLike, to_count
from deckkit.blackjack._counting.index_plays import Deviation, choice_of, to_deviations
from deckkit.errors import ArgumentError, FormatError

_NEEDED = ("hand", "upcard", "index", "at_or_above", "below")
_WHOLE_NUMBER = re.compile(r"([-+]?\d{1,9})(?:[.,]0*)?")

_Row = tuple[int | None, Mapping[str, object]]
"""A play's line, if it has one, and its fields."""


def write_deviations(
    path: FilePath, deviations: Iterable[Deviation], count: CountLike | None = None
) -> None:
    """Save index plays as CSV, with the name of the ``count`` that they are for.

    >>> from deckkit import blackjack as bj
    >>> bj.write_deviations("plays.csv", bj.FAB_4, "hi-lo")
    >>> bj.read_deviations("plays.csv") == bj.FAB_4
    True
    """
    text = io.StringIO()
    writer = csv.writer(text, lineterminator="\n")
    writer.writerow([*_NEEDED, "gain", "count"])
    name = "" if count is None else to_count(count).name
    for play in to_deviations(deviations):
        gain = "" if play.gain is None else f"{play.gain:.8f}"
        writer.writerow([*(getattr(play, field) for field in _NEEDED), gain, name])
    files.write_text(path, text.getvalue())


def read_deviations(
    path: FilePath, count: CountLike | None = None, *, encoding: str | None = None
) -> tuple[Deviation, ...]:
    """Read index plays from CSV, or from the JSON of ``deckkit indices``.

    The columns are ``hand``, ``upcard``, ``index``, ``at_or_above`` and ``below``, in any order.
    A file that names another count than ``count`` is refused.

    >>> from pathlib import Path
    >>> from deckkit import blackjack as bj
    >>> _ = Path("mine.csv").write_text("hand,upcard,index,at_or_above,below\\n16,T,0,stand,hit")
    >>> bj.read_deviations("mine.csv")[0].index
    0
    """
    wanted = None if count is None else to_count(count).name
    return files.read(path, lambda text: _plays_in(text, wanted), encoding)


def _plays_in(text: str, count: str | None) -> tuple[Deviation, ...]:
    plays: dict[object, Deviation] = {}
    for line, fields in _json_rows(text) if text.lstrip().startswith("{") else _csv_rows(text):
        named = str(fields.get("count") or "").strip().lower()
        try:
            if count and named and named != count:
                raise ArgumentError(f"these indices are for {quote(named)}, not for {count}")
            play = _play(fields)
            if plays.setdefault(choice_of(play), play) is not play:
                raise ArgumentError(f"{play.hand} v {play.upcard} has that choice twice; keep one")
        except ArgumentError as error:
            raise FormatError(error, line=line) from None
    if not plays:
        raise FormatError("it has no index play")
    return to_deviations(plays.values())


def _play(fields: Mapping[str, object]) -> Deviation:
    hand, upcard, index, above, below = texts = [
        str(fields.get(name, "")).strip() for name in _NEEDED
    ]
    if not all(texts):
        raise ArgumentError(f"a play lacks its {_NEEDED[texts.index('')]}")
    number = _WHOLE_NUMBER.fullmatch(index.replace("\N{MINUS SIGN}", "-"))
    if number is None:
        raise ArgumentError(f"an index must be a whole number, not {quote(index)}")
    if hand.lower() == "insurance":
        hand = "insurance"
    return Deviation(hand, upcard.upper().replace("10", "T"), int(number[1]), above, below)


def _json_rows(text: str) -> Iterator[_Row]:
    try:
        report = json.loads(text)
    except json.JSONDecodeError as error:
        raise FormatError(f"it is not valid JSON: {error.msg}", line=error.lineno) from None
    except (ValueError, RecursionError):
        raise FormatError("it is not JSON as deckkit indices writes it") from None
    rows = report.get("indices")
    if not isinstance(rows, list) or not all(isinstance(row, dict) for row in rows):
        raise FormatError('it needs a list of plays under "indices"')
    return ((None, {"count": report.get("count"), **row}) for row in rows)


def _csv_rows(text: str) -> Iterator[_Row]:
    """Yield the rows under the headings. Whatever stands above those is a title."""
    lines = text.split("\n")
    for start, heading in enumerate(lines):  # noqa: B007 (the rows start below it)
        separator = max(",;\t", key=heading.count)
        names = [re.sub(r"\W+", "_", name.strip(' "').lower()) for name in heading.split(separator)]
        if set(names).issuperset(_NEEDED):
            break
    else:
        raise FormatError(
            f"no line has the headings {listing(_NEEDED, 'and')}; deckkit indices --output "
            "plays.csv writes such a file"
        )
    if repeated := [name for name in _NEEDED if names.count(name) > 1]:
        raise FormatError(f"two columns are headed {repeated[0]}", line=start + 1)
    reader = csv.reader(lines[start + 1 :], delimiter=separator, skipinitialspace=separator != "\t")
    try:
        for row in reader:
            if any(map(str.strip, row)) and not row[0].startswith("#"):
                yield start + 1 + reader.line_num, dict(zip(names, row, strict=False))
    except csv.Error as error:
        raise FormatError(error, line=start + 1 + reader.line_num) from None
