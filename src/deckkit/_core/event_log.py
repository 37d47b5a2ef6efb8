"""The record of one round's events, which every game keeps in the same way.

In a simulation most rounds are never read, and making event objects would be much of their cost.
So a game logs only how to make each event, and the log makes it when it is first read::

    log.append((EVERYONE, Acted, seat, action))     # Acted(seat, action), for all to see
    log.append((seat, Received, seat, cards))       # Received(seat, cards), for that seat alone
"""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, Final, Generic, TypeAlias, TypeVar

EventT = TypeVar("EventT")

EVERYONE: Final = None
"""The audience of a public event."""

Entry: TypeAlias = tuple[int | None, Callable[..., Any], *tuple[object, ...]]
"""The audience (one seat, or ``EVERYONE``), the function that makes the event, and its arguments.

The arguments must not change afterwards. The function must be a class or be defined at the top of
a module, so that the game can be pickled.
"""


class SeveralEvents(list[EventT]):
    """What an entry's function returns if the entry stands for more than one event."""


class EventLog(list[Entry], Generic[EventT]):
    """A list of entries that can be read as events.

    It is a list, with no ``__init__`` of its own, so that starting a log and appending to it run no
    Python code. ``tuple(log)`` is a snapshot, which ``EventLog(snapshot)`` can read. A snapshot
    holds the private entries too, so it belongs in a view only if the game has none.
    """

    _made: _MadeEvents[EventT] | None = None
    """``None`` until the log is first read."""

    def append_event(self, audience: int | None, event: EventT) -> None:
        """Log an event that is already made."""
        self.append((audience, _unchanged, event))

    def seen_by(self, seat: int | None) -> tuple[EventT, ...]:
        """Return the public events and the seat's own; for a spectator, only the public ones."""
        return self._up_to_date().seen_by(seat)

    def with_secrets(self) -> tuple[EventT, ...]:
        """Return every event, whoever it is for."""
        return tuple([event for _, event in self._up_to_date().events])

    def truncate(self, length: int) -> None:
        """Take back all but the first ``length`` entries."""
        del self[length:]
        self._made = None

    def _up_to_date(self) -> _MadeEvents[EventT]:
        """Make the events of any new entries, and return all that have been made."""
        made = self._made
        if made is None:
            made = self._made = _MadeEvents([], 0, {})
        if made.entries < len(self):
            made.add(self[made.entries :])
        return made

    def __copy__(self) -> EventLog[EventT]:
        """Return a log that goes on by itself, and shares the entries and events so far."""
        twin: EventLog[EventT] = EventLog(self)
        made = self._made
        if made is not None:
            twin._made = _MadeEvents(made.events.copy(), made.entries, made.last_seen.copy())
        return twin


class _MadeEvents(Generic[EventT]):
    """The events of the entries that have been read, kept so that no read repeats the work."""

    def __init__(
        self,
        events: list[tuple[int | None, EventT]],
        entries: int,
        last_seen: dict[int | None, tuple[int, tuple[EventT, ...]]],
    ) -> None:
        self.events = events
        """Each event, with its audience."""
        self.entries = entries
        """How many of the log's entries these came from."""
        self.last_seen = last_seen
        """By seat: how many events there were when it last looked, and those that it saw."""

    def add(self, entries: list[Entry]) -> None:
        """Make the events of the log's next entries."""
        new_events = []
        for entry in entries:
            audience = entry[0]
            made = entry[1](*entry[2:])  # Slicing is quicker than unpacking with a star.
            if type(made) is SeveralEvents:
                new_events += [(audience, event) for event in made]
            else:
                new_events.append((audience, made))
        self.events += new_events
        self.entries += len(entries)

    def seen_by(self, seat: int | None) -> tuple[EventT, ...]:
        """Add the events since a seat last looked to those that it saw then."""
        looked_at, seen = self.last_seen.get(seat, (0, ()))
        total = len(self.events)
        if looked_at < total:
            for_seat = [
                event
                for audience, event in self.events[looked_at:total]
                if audience is EVERYONE or audience == seat
            ]
            seen += tuple(for_seat)
            self.last_seen[seat] = total, seen
        return seen


def _unchanged(event: EventT) -> EventT:
    return event
