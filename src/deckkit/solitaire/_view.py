"""What the player of Klondike may know: the view, and the events, which are all public."""

from typing import TYPE_CHECKING, Literal, TypeAlias

import attrs

from deckkit._core.catalog import entry_named
from deckkit._core.picture import Area, Choice, Fact, Picture
from deckkit.cards import Card, Cards, Suit
from deckkit.randomness import RngLike
from deckkit.solitaire._actions import Draw, KlondikeAction, Move
from deckkit.solitaire._rules import KlondikeRules

if TYPE_CHECKING:
    from deckkit.solitaire._klondike import Klondike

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


@attrs.frozen
class Column:
    """One column of the tableau, as the player sees it."""

    face_down: int
    """How many cards lie face down."""
    face_up: Cards
    """The run that lies on them, bottom first."""

    @property
    def top(self) -> Card | None:
        """The card that nothing covers, or ``None`` if the column is empty."""
        return self.face_up[-1] if self.face_up else None


@attrs.frozen
class KlondikeView:
    """A frozen snapshot that holds every card that the player has seen, and no other.

    The cards that it does not name are those face down in the tableau and, in the first pass,
    those in the stock.
    """

    rules: KlondikeRules
    seat: int | None
    """0 for the player, or ``None`` for a spectator, who sees the same cards."""
    turn: int | None
    """0 while the round goes on, and otherwise ``None``."""
    legal_actions: tuple[KlondikeAction, ...]
    """Empty for a spectator, and between rounds."""
    tableau: tuple[Column, ...]
    """The seven columns, from the left."""
    foundations: tuple[Cards, ...]
    """The cards of each foundation from the ace up, indexed by :class:`~deckkit.Suit`."""
    waste: Cards
    """The whole waste, bottom first. Only the last card can be played."""
    stock_size: int
    """How many cards are left to draw in this pass."""
    known_stock: Cards
    """The stock in the order of drawing. It is empty in the first pass, when none is known."""
    pass_number: int
    """Which pass through the stock this is, from 1."""
    outcome: Outcome | None
    """``"won"``, ``"stuck"`` or ``"gave up"``; ``None`` until the round is over."""
    events: tuple[Event, ...]
    """All that has happened in this round."""

    def picture(self) -> Picture:
        """Return the table as any front end can draw it."""
        areas = [
            Area("stock", (None,) * self.stock_size, layout="stack"),
            Area("waste", tuple(self.waste), layout="stack"),
        ]
        for suit in Suit:
            areas.append(
                Area(_foundation_name(suit), tuple(self.foundations[suit]), layout="stack")
            )
        for index, column in enumerate(self.tableau):
            cards = (*[None] * column.face_down, *column.face_up)
            areas.append(Area(_column_name(index), cards, layout="column"))
        limit = "" if self.rules.passes is None else f" of {self.rules.passes}"
        facts = [Fact("pass", f"{self.pass_number}{limit}")]
        if self.outcome is not None:
            facts.append(Fact("outcome", self.outcome))
        choices = tuple(map(_choice_of, self.legal_actions))
        return Picture(self.seat, self.turn, tuple(areas), tuple(facts), choices)

    def sample_game(self, rng: RngLike = None) -> "Klondike":
        """Return a game that fits this view, with the hidden cards :doc:`sampled </sampling>`."""
        game: Klondike = entry_named("klondike").game_class.sampled_from(self, rng)
        return game


def _foundation_name(suit: Suit) -> str:
    return f"{suit.label} foundation"


def _column_name(index: int) -> str:
    return f"column {index + 1}"


def _choice_of(action: KlondikeAction) -> Choice:
    if not isinstance(action, Move):
        return Choice(str(action), area="stock" if isinstance(action, Draw) else None)
    card, column = action.card, action.column
    to = _foundation_name(card.suit) if column is None else _column_name(column)
    return Choice(str(action), (card,), to=to)
