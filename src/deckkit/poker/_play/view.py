"""What a seat at a poker table may know."""

from __future__ import annotations

from typing import TYPE_CHECKING

import attrs

from deckkit._core.catalog import entry_named
from deckkit._core.picture import Picture
from deckkit.cards import Cards
from deckkit.poker._play.actions import LegalActions
from deckkit.poker._play.events import Event
from deckkit.poker._play.picture import picture_of
from deckkit.poker._play.rules import Rules
from deckkit.randomness import RngLike

if TYPE_CHECKING:
    from deckkit.poker._table import Table


@attrs.frozen
class Seat:
    """A player's place, as everyone sees it."""

    name: str
    chips: int
    """Chips that are not at stake."""
    bet: int = 0
    """What the seat has bet in this round."""
    in_hand: bool = False
    """Whether the seat was dealt in and has not folded."""
    shown: Cards = attrs.field(factory=Cards)
    """Its cards, once they are turned up."""
    up: Cards = attrs.field(default=Cards(), repr=False)
    """The cards that it was dealt face up."""


@attrs.frozen
class View:
    """A frozen snapshot of the table, without the deck or anyone else's hidden cards."""

    rules: Rules
    seat: int | None
    """Whose view this is; ``None`` for a spectator."""
    turn: int | None
    legal_actions: LegalActions
    """Empty unless it is this seat's turn."""
    cards: Cards
    """This seat's cards, face down or up."""
    board: Cards
    pot: int
    """All the chips at stake, this round's bets included."""
    street: int
    """The round of betting, from 0."""
    button: int | None
    seats: tuple[Seat | None, ...]
    """``None`` marks an empty seat."""
    events: tuple[Event, ...]
    """This hand's public events, and this seat's :class:`Received`."""

    def picture(self) -> Picture:
        """Return the table as any front end can draw it."""
        return picture_of(self)

    def sample_game(self, rng: RngLike = None) -> Table:
        """Return a table that fits this view, with the hidden cards :doc:`sampled </sampling>`."""
        table: Table = entry_named("poker").game_class.sampled_from(self, rng)
        return table
