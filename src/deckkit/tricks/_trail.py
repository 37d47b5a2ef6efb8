"""What a seat knows of a hand besides its events, so that a game can be sampled from its view.

The engine keeps a ``Trail``, which has secrets. A view gets the ``Origin`` for its seat, which has
none: how the match stood before the deal, who has made a decision when, and the seat's own cards
and decisions.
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


class Start(NamedTuple):
    """The match before a deal."""

    kind: type[Any]
    hands_dealt: int
    scores: tuple[int, ...]
    attributes: dict[str, object] | str
    """The game's own, or else why they could not be copied. Never changed."""


class Moment(NamedTuple):
    """A point at which hooks have run, and may have moved cards."""

    plays: int
    """How many cards have been played to tricks."""
    decider: int | None
    """Whose decision led here, if anyone's did."""
    action: object
    hands: tuple[Cards, ...]


class Origin(NamedTuple):
    start: Start
    moments: tuple[Moment, ...]
    """From the cards as they were dealt. Each has only this seat's hand, and a spectator's none."""


class Trail:
    """The moments of one hand. It never changes, so copies of a game share it."""

    __slots__ = ("_last_events", "_origins", "moments", "start")

    def __init__(self, start: Start | None = None, moments: tuple[Moment, ...] = ()) -> None:
        self.start = start
        self.moments = moments
        self._origins: dict[int | None, Origin] = {}
        self._last_events: dict[int | None, tuple[tuple[object, ...], EventsWithOrigin]] = {}

    def events_for(
        self, seat: int | None, start: Start, seen: tuple[object, ...]
    ) -> EventsWithOrigin:
        """Return a view's events. Views of one turn share them, and so share a sample's plan."""
        last_seen, events = self._last_events.get(seat, (None, None))
        if events is None or last_seen is not seen or events.origin.start is not start:
            events = with_origin(seen, self._origin_for(seat, start))
            self._last_events[seat] = seen, events
        return events

    def _origin_for(self, seat: int | None, start: Start) -> Origin:
        origin = self._origins.get(seat)
        if origin is None or origin.start is not start:
            known = [
                Moment(
                    plays,
                    decider,
                    action if decider == seat else Marker.HIDDEN,
                    () if seat is None else (hands[seat],),
                )
                for plays, decider, action, hands in self.moments
            ]
            origin = self._origins[seat] = Origin(start, tuple(known))
        return origin

    def __reduce__(self) -> tuple[Any, ...]:
        return Trail, (self.start, self.moments)


class EventsWithOrigin(tuple[object, ...]):
    """A view's events. They carry its origin, so that a game's own kind of view has it too."""

    origin: Origin
    plan: Any = None
    """What the last sample worked out, which the next one may use again."""

    def __deepcopy__(self, memo: dict[int, Any]) -> EventsWithOrigin:
        return with_origin(deepcopy(tuple(self), memo), self.origin)

    def __reduce__(self) -> tuple[Any, ...]:
        try:
            pickle.dumps(self.origin)
        except (pickle.PicklingError, AttributeError, TypeError):
            return tuple, (tuple(self),)  # Such a view is still good for all but sampling.
        return with_origin, (tuple(self), self.origin)


def origin_of(events: tuple[object, ...]) -> Origin:
    """Return the origin that a view's events carry, or raise if they came from no game."""
    if not isinstance(events, EventsWithOrigin):
        raise ArgumentError(
            "only a view that came from a game, with its own events, can be sampled"
        )
    return events.origin


def with_origin(events: tuple[object, ...], origin: Origin) -> EventsWithOrigin:
    carrier = EventsWithOrigin(events)
    carrier.origin = origin
    return carrier
