"""The exceptions that deckkit raises."""

__all__ = [
    "ArgumentError",
    "CardError",
    "DeckkitError",
    "FormatError",
    "IllegalActionError",
    "MissingExtraError",
    "NotEnoughCardsError",
    "RulesError",
]


class DeckkitError(Exception):
    """The base of every deckkit exception."""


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
    """A file cannot be read. The message names the line or cell."""


class MissingExtraError(DeckkitError, ImportError):
    """A feature needs an optional dependency. The message says what to install."""
