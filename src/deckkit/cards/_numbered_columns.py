"""Deciding whether the numbers in a frame, or in one of its rows, are card codes.

A seat, a pot or a row's number would pass for a code. So numbers are cards only where no cell is
text, and only in columns that have no names or whose names say so.
"""

from __future__ import annotations

import re
from collections.abc import Iterable
from typing import Any

import numpy as np

from deckkit._support import frames
from deckkit._support.checks import is_integer, quote
from deckkit.errors import CardError

_CARD_COLUMN = re.compile(
    r"(?:(?:.*[ _])?card(?:[ _]?(?:code|id))?|c|code|hole|board|flop|turn|river)[ _]?\d*"
    r"|(?:column_|field_|f|_)?\d+",  # What frame libraries call a column that has no name.
    re.IGNORECASE,
)


def names_a_card(name: object) -> bool:
    """Whether a column of numbers that is called this holds cards."""
    return is_integer(name) or bool(_CARD_COLUMN.fullmatch(str(name)))


def check_numbers_are_cards(row: Iterable[tuple[object, object]]) -> None:
    """Raise if a number might not be a card. ``row`` has each column's name and one cell."""
    values = []
    for name, cell in row:
        if _is_number(cell) and not names_a_card(name):
            raise CardError(
                f"the numbers in column {quote(name)} may not be cards: leave it out, or if they "
                "are card codes, call it 'card1' or the like, or give .to_numpy()"
            )
        while isinstance(cell, list | tuple | np.ndarray) and np.iterable(cell) and len(cell):
            cell = cell[0]
        values.append((name, cell))
    numbered = [name for name, value in values if _is_number(value)]
    if numbered and any(isinstance(value, str | bytes) for _, value in values):
        raise CardError(
            f"column {quote(numbered[0])} holds numbers, but others hold text: leave it out if it "
            "holds no cards, or write every card as text"
        )


def check_row(cells: Any, holder: object = None) -> None:
    """Check one hand's cells in the same way. If ``holder`` is a frame's row, it names them."""
    names = frames.field_names(cells if holder is None else holder)
    name = frames.name_of(holder)
    if names is not None and not (isinstance(name, str) and names_a_card(name)):
        check_numbers_are_cards(zip(names, cells, strict=True))
    elif not isinstance(cells, np.ndarray) and len(set(map(type, cells))) > 1:
        check_numbers_are_cards(enumerate(cells))


def _is_number(cell: object) -> bool:
    return is_integer(cell) or (isinstance(cell, float | np.floating) and cell.is_integer())
