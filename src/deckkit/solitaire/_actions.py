"""The three things that a player can do, and reading them from text."""

from __future__ import annotations

import reprlib
from typing import TypeAlias

import attrs

from deckkit.cards import Card, CardLike
from deckkit.errors import ArgumentError, CardError
from deckkit.solitaire._rules import COLUMNS, is_whole_number

_LONGEST_TEXT = 200


def _to_card(card: CardLike) -> Card:
    return Card(card)


def _checked_column(column: int | None) -> int | None:
    if column is None:
        return None
    if not is_whole_number(column) or not 0 <= column < COLUMNS:
        raise ArgumentError(
            f"column must be from 0 to {COLUMNS - 1}, or None for the foundation, "
            f"not {reprlib.repr(column)}"
        )
    return int(column)


@attrs.frozen
class Move:
    """Move a card, with any that lie on it, to a column or to its foundation.

    A program counts the columns from 0. The text is for people, and counts them from 1.

    >>> from deckkit import solitaire
    >>> print(solitaire.Move("7h", 0), solitaire.Move("As"), sep=", ")
    7h to column 1, As to foundation
    """

    card: Card = attrs.field(converter=_to_card)
    """The card, from wherever it lies: the waste, a column or a foundation."""
    column: int | None = attrs.field(default=None, converter=_checked_column)
    """Where it goes: an index into the tableau, or ``None`` for the foundation of its suit."""

    def __str__(self) -> str:
        if self.column is None:
            return f"{self.card} to foundation"
        return f"{self.card} to column {self.column + 1}"


@attrs.frozen
class Draw:
    """Draw from the stock or, if it is empty, turn the waste over. The text is ``draw``."""

    def __str__(self) -> str:
        return "draw"


@attrs.frozen
class GiveUp:
    """End the round as lost. The text is ``give up``."""

    def __str__(self) -> str:
        return "give up"


KlondikeAction: TypeAlias = Move | Draw | GiveUp

_COLUMN_NUMBERS = {str(column + 1): column for column in range(COLUMNS)}


def read_action(text: str) -> KlondikeAction | None:
    """Return the action that some text names, legal or not, or ``None`` if it names none."""
    if len(text) > _LONGEST_TEXT:
        return None
    try:
        match text.lower().split():
            case ["draw"]:
                return Draw()
            case ["give", "up"]:
                return GiveUp()
            case [*card, "to", "foundation"]:
                return Move(" ".join(card))
            case [*card, "to", "column", number] | [*card, "to", number]:
                if number in _COLUMN_NUMBERS:
                    return Move(" ".join(card), _COLUMN_NUMBERS[number])
    except CardError:
        return None
    return None
