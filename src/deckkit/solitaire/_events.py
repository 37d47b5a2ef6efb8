"""What happens in a round. Every event is public, and names only cards that are face up."""

from typing import Literal, TypeAlias

import attrs

from deckkit.cards import Card, Cards

Outcome: TypeAlias = Literal["won", "stuck", "gave up"]
Place: TypeAlias = int | Literal["waste", "foundation"]


@attrs.frozen
class TurnedUp:
    """A card of the tableau was turned face up, in the deal or on being uncovered."""

    card: Card
    column: int
    """An index into the tableau."""


@attrs.frozen
class Drew:
    """Cards went from the stock to the waste."""

    cards: Cards
    """In the order of drawing, so the last is on top."""


@attrs.frozen
class TurnedOver:
    """The waste was turned over to make the stock again."""

    pass_number: int
    """The pass that this begins, so 2 or more."""


@attrs.frozen
class Moved:
    """A card or a run was moved."""

    cards: Cards
    """Bottom first."""
    source: Place
    """``"waste"``, ``"foundation"``, or an index into the tableau."""
    target: Place
    """``"foundation"``, or an index into the tableau."""


@attrs.frozen
class Finishing:
    """The win is certain. The game itself makes the draws and moves that follow."""


@attrs.frozen
class Ended:
    """The round is over."""

    outcome: Outcome
    """``"won"``, ``"stuck"`` or ``"gave up"``."""


Event: TypeAlias = TurnedUp | Drew | TurnedOver | Moved | Finishing | Ended
