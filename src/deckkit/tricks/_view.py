"""What a seat in a trick game may know, and the events that all such games share."""

from __future__ import annotations

from typing import TYPE_CHECKING, Generic, TypeVar

import attrs

from deckkit._core.copying import never_changes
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
