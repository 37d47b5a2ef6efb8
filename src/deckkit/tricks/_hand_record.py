"""What a seat knows of a hand besides its events, so that a game can be sampled from its view.

A hand keeps a ``HandRecord``, which has secrets. A view gets the ``SeatKnowledge`` of its seat,
which has none: how the match stood before the deal, who has made a decision when, and the seat's
own cards and decisions.
"""

from __future__ import annotations

import pickle
from copy import deepcopy
from enum import Enum
from typing import Any, NamedTuple

from deckkit.cards import Cards
from deckkit.errors import ArgumentError


class Marker(Enum):
    HIDDEN = "another seat's decision, which may be a secret"


class MatchBeforeDeal(NamedTuple):
    """The match before a deal."""

    kind: type[Any]
    hands_dealt: int
    scores: tuple[int, ...]
    attributes: dict[str, object] | str
    """A copy of the game's own attributes, never changed, or the reason why none could be made."""


class Holdings(NamedTuple):
    """What each seat holds after hooks have run, since they may have moved cards."""

    plays: int
    """How many cards have been played to tricks."""
    decider: int | None
    """Whose decision led here, if anyone's did."""
    action: object
    hands: tuple[Cards, ...]


class SeatKnowledge(NamedTuple):
    """One seat's part of a :class:`HandRecord`."""

    start: MatchBeforeDeal
    holdings: tuple[Holdings, ...]
    """Every change since the deal, showing only this seat's hand, or no hand for a spectator."""
    hand_sizes: tuple[int, ...]
    """How many cards each seat had at the last of the holdings."""
    stock_size: int


class HandRecord:
    """Every change of holdings in one hand. It never changes, so copies of a game share it."""

    __slots__ = ("_knowledge_by_seat", "_last_events", "holdings", "start", "stock_size")

    def __init__(
        self,
        start: MatchBeforeDeal | None = None,
        holdings: tuple[Holdings, ...] = (),
        stock_size: int = 0,
    ) -> None:
        self.start = start
        self.holdings = holdings
        self.stock_size = stock_size
        self._knowledge_by_seat: dict[int | None, SeatKnowledge] = {}
        self._last_events: dict[int | None, tuple[tuple[object, ...], EventsWithKnowledge]] = {}

    def events_for(
        self, seat: int | None, start: MatchBeforeDeal, seen: tuple[object, ...]
    ) -> EventsWithKnowledge:
        """Return a view's events. Views of one turn share them, and so share a sample's plan."""
        last_seen, events = self._last_events.get(seat, (None, None))
        if events is None or last_seen is not seen or events.knowledge.start is not start:
            events = with_knowledge(seen, self._knowledge_of(seat, start))
            self._last_events[seat] = seen, events
        return events

    def _knowledge_of(self, seat: int | None, start: MatchBeforeDeal) -> SeatKnowledge:
        knowledge = self._knowledge_by_seat.get(seat)
        if knowledge is None or knowledge.start is not start:
            known = [
                Holdings(
                    plays,
                    decider,
                    action if decider == seat else Marker.HIDDEN,
                    () if seat is None else (hands[seat],),
                )
                for plays, decider, action, hands in self.holdings
            ]
            sizes = tuple(map(len, self.holdings[-1].hands)) if self.holdings else ()
            knowledge = SeatKnowledge(start, tuple(known), sizes, self.stock_size)
            self._knowledge_by_seat[seat] = knowledge
        return knowledge

    def __reduce__(self) -> tuple[Any, ...]:
        return HandRecord, (self.start, self.holdings, self.stock_size)


class EventsWithKnowledge(tuple[object, ...]):
    """A view's events. They carry the seat's knowledge, so a game's own view has it too."""

    knowledge: SeatKnowledge
    plan: Any = None
    """What the last sample worked out, which the next one may use again."""

    def __deepcopy__(self, memo: dict[int, Any]) -> EventsWithKnowledge:
        return with_knowledge(deepcopy(tuple(self), memo), self.knowledge)

    def __reduce__(self) -> tuple[Any, ...]:
        try:
            pickle.dumps(self.knowledge)
        except (pickle.PicklingError, AttributeError, TypeError):
            return tuple, (tuple(self),)  # Such a view is still good for all but sampling.
        return with_knowledge, (tuple(self), self.knowledge)


def knowledge_in(events: tuple[object, ...]) -> SeatKnowledge:
    """Return the knowledge that a view's events carry, or raise if they came from no game."""
    if not isinstance(events, EventsWithKnowledge):
        raise ArgumentError(
            "only a view that came from a game, with its own events, can be sampled"
        )
    return events.knowledge


def with_knowledge(events: tuple[object, ...], knowledge: SeatKnowledge) -> EventsWithKnowledge:
    carrier = EventsWithKnowledge(events)
    carrier.knowledge = knowledge
    return carrier
