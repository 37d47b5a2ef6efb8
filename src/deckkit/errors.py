"""The exceptions that deckkit raises, and its warning."""

from __future__ import annotations

from typing import Any

__all__ = [
    "ArgumentError",
    "CardError",
    "DeckkitError",
    "DeckkitWarning",
    "FormatError",
    "IllegalActionError",
    "MissingExtraError",
    "NotEnoughCardsError",
    "RulesError",
]


class DeckkitError(Exception):
    """The base of every deckkit exception."""


class DeckkitWarning(UserWarning):
    """The result is right, but is slow to come or may be unwelcome."""


class ArgumentError(DeckkitError, ValueError):
    """An argument that is not a card, such as a count or an option, makes no sense."""


class CardError(DeckkitError, ValueError):
    """A card is unreadable, a duplicate, or not in this pack.

    If it is in a batch, the message starts with its place.

    >>> from deckkit import CardError, parse_batch
    >>> try:
    ...     parse_batch(["As Kd", "Qh ??"])
    ... except CardError as error:
    ...     print(error.row)
    1
    """

    reason: str
    """What is wrong, without the place."""
    row: int | tuple[int, ...] | None
    """The row's position from 0, or ``None``. It is a tuple if rows lie along several axes."""
    label: object
    """The row's label in a pandas index, or ``None``."""
    column: object
    """The name of the column, or the position within the row, or ``None``."""
    argument: str | None
    """``"board"`` if it is the board that could not be read."""

    def __init__(
        self,
        reason: object = "",
        *more: object,
        row: int | tuple[int, ...] | None = None,
        label: object = None,
        column: object = None,
        argument: str | None = None,
    ) -> None:
        self.reason = str(reason)
        self.row = row
        self.label = label
        self.column = column
        self.argument = argument
        place = self._place()
        # A reason such as "has 3 cards" goes on from the place as one sentence.
        link = " " if self.reason.startswith("has ") else ": "
        super().__init__(f"{place}{link}{reason}" if place else reason, *more)

    def _place(self) -> str:
        """Write where the fault is, as in ``board: row 3 (index 'a'): column 'turn'``."""
        parts = []
        if self.argument is not None:
            parts.append(self.argument)
        if self.row is not None:
            if self.label is None or repr(self.label) == repr(self.row):
                parts.append(f"row {self.row}")
            else:
                parts.append(f"row {self.row} (index {self.label!r:.60})")
        if self.column is not None:
            noun = "item" if isinstance(self.column, int) else "column"
            parts.append(f"{noun} {self.column!r:.60}")
        return ": ".join(parts)


class NotEnoughCardsError(DeckkitError, ValueError):
    """More cards are needed than there are."""


class IllegalActionError(DeckkitError, ValueError):
    """The rules do not allow this action now."""


class RulesError(DeckkitError, ValueError):
    """A set of rules makes no sense."""


class FormatError(DeckkitError, ValueError):
    """A file, or the text of one, cannot be read. The message starts with the place.

    >>> from deckkit import FormatError
    >>> from deckkit import blackjack as bj
    >>> try:
    ...     bj.Rules.from_toml("decks = 6\\nsurrender = 'often'")
    ... except FormatError as error:
    ...     print(error.line)
    2
    """

    reason: str
    """What is wrong, without the place."""
    path: str | None
    """The file, or ``None`` if text was given."""
    line: int | None
    """The line of the fault, counting from 1, or ``None`` if it is not on one line."""

    def __init__(
        self, reason: object = "", *more: object, path: str | None = None, line: int | None = None
    ) -> None:
        self.reason = str(reason)
        self.path = path
        self.line = line
        place = "" if path is None else f"{path}: "
        if line is not None:
            place += f"line {line}: "
        super().__init__(f"{place}{reason}", *more)


class MissingExtraError(DeckkitError, ImportError):
    """A feature needs an optional dependency. The message says what to install."""


def placed(error: CardError, **place: Any) -> CardError:
    """Return the same fault with more of its place filled in."""
    known = {name: getattr(error, name) for name in ("row", "label", "column", "argument")}
    known.update(place)
    return CardError(error.reason, **known)


def within_row(error: CardError, row: int) -> CardError:
    """Return the same fault, placed one level deeper: inside row ``row`` of a batch.

    The error's own ``row`` is taken as the position of the item within that row.
    """
    reason = CardError(error.reason, column=error.column)
    return CardError(reason, row=row, column=error.row)
