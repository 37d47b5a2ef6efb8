"""The exceptions that deckkit raises, and its warning."""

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
    """The input was accepted, but is probably not what its author meant.

    The message says how it was read, and how to write what else may have been meant.
    """


class ArgumentError(DeckkitError, ValueError):
    """An argument that is not a card, such as a count or an option, makes no sense."""


class CardError(DeckkitError, ValueError):
    """A card is unreadable, a duplicate, or not in this pack."""


class NotEnoughCardsError(DeckkitError, ValueError):
    """More cards are needed than there are."""


class IllegalActionError(DeckkitError, ValueError):
    """The rules do not allow this action now."""


class RulesError(DeckkitError, ValueError):
    """A set of rules makes no sense."""


class FormatError(DeckkitError, ValueError):
    """A file, or the text of one, cannot be read. The message starts with the place.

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
        self.reason, self.path, self.line = str(reason), path, line
        place = "" if path is None else f"{path}: "
        if line is not None:
            place += f"line {line}: "
        super().__init__(f"{place}{reason}", *more)


class MissingExtraError(DeckkitError, ImportError):
    """A feature needs an optional dependency. The message says what to install."""
