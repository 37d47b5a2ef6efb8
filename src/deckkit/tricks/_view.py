"""What a seat in a trick game may know, and the events that all such games share."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING, Generic, TypeVar

import attrs

from deckkit._core.copying import never_changes
from deckkit._core.picture import Area, Choice, Fact, Picture, cards_in
from deckkit.cards import Card, Cards
from deckkit.errors import ArgumentError
from deckkit.randomness import RngLike
from deckkit.tricks._hand_record import knowledge_in
from deckkit.tricks._trick import Trick

if TYPE_CHECKING:
    from deckkit.tricks._game import TrickGame

RulesT = TypeVar("RulesT")
ChoiceT = TypeVar("ChoiceT")


@never_changes
@attrs.frozen
class TrickWon:
    """A trick is complete, and this seat took it."""

    seat: int
    trick: Trick


@attrs.frozen
class Drew:
    """A seat drew these cards from the stock. Only that seat sees this."""

    seat: int
    cards: Cards


@never_changes
@attrs.frozen
class Scored:
    """The hand is over, with these points for each seat."""

    points: tuple[int, ...]


@attrs.frozen
class View(Generic[RulesT, ChoiceT]):
    """A frozen snapshot of the game, without anyone else's hidden cards."""

    rules: RulesT
    seat: int | None
    """Whose view this is; ``None`` for a spectator."""
    turn: int | None
    phase: str
    """``"play"``, ``"over"``, or what the game calls a decision of its own."""
    legal_actions: tuple[Card | ChoiceT, ...]
    """Empty unless it is this seat's turn."""
    cards: Cards
    """This seat's hand, sorted."""
    dealer: int
    trick: Trick
    """The trick being played, which also holds the trumps."""
    tricks: tuple[Trick, ...]
    """The tricks finished in this hand."""
    scores: tuple[int, ...]
    """Each seat's total in the match."""
    events: tuple[object, ...]
    """This hand's public events, and those that only this seat saw."""

    @property
    def playable(self) -> Cards:
        """The legal actions that are cards."""
        return Cards([action for action in self.legal_actions if isinstance(action, Card)])

    def picture(self) -> Picture:
        """Return the table as any front end can draw it."""
        kind = knowledge_in(self.events).start.kind
        parts = [*self._common_parts(), *kind._own_picture_parts(self)]
        return Picture(
            self.seat,
            self.turn,
            tuple(part for part in parts if isinstance(part, Area)),
            tuple(part for part in parts if isinstance(part, Fact)),
            tuple(Choice(str(action), tuple(cards_in(action))) for action in self.legal_actions),
        )

    def _common_parts(self) -> Iterator[Area | Fact]:
        known = knowledge_in(self.events)
        if known.start.kind.stock_size > 1:  # One card alone is there to be turned up.
            yield Area("stock", (None,) * known.stock_size, layout="stack")
        yield Area("last trick", tuple(self.tricks[-1].cards) if self.tricks else ())
        if self.trick.trumps.suit is not None:
            yield Fact("trumps", self.trick.trumps.suit.label)
        if self.trick.led is not None:
            yield Fact("led", self.trick.trumps.suit_of(self.trick.led).label)
        yield Fact("dealer", "", self.dealer)
        players = [play.seat for trick in (*self.tricks, self.trick) for play in trick.plays]
        takers = [trick.best.seat for trick in self.tricks]
        for seat, score in enumerate(self.scores):
            held = 0
            if known.holdings:
                held = known.hand_sizes[seat] - players[known.holdings[-1].plays :].count(seat)
            yield Area("hand", tuple(self.cards) if seat == self.seat else (None,) * held, seat)
            played = tuple(play.card for play in self.trick.plays if play.seat == seat)
            yield Area("played", played, seat, "trick")
            yield Fact("tricks", str(takers.count(seat)), seat)
            yield Fact("score", str(score), seat)

    def sample_game(self, rng: RngLike = None) -> TrickGame[RulesT, ChoiceT]:
        """Return a game that fits this view, with the hidden cards :doc:`sampled </sampling>`."""
        game: TrickGame[RulesT, ChoiceT] = knowledge_in(self.events).start.kind.sampled_from(
            self, rng
        )
        return game


def check_view(view: object, rules: type, game: str) -> None:
    """Refuse to let a bot play from anything but a view of its own game."""
    if not (isinstance(view, View) and isinstance(view.rules, rules)):
        raise ArgumentError(f"this bot plays {game}, and needs a view of that game")
