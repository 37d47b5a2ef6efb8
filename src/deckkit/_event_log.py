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

    _made: tuple[tuple[int | None, EventT], ...] = ()
    """The events that have been made so far, each with its audience."""
    _entries_made = 0

    def append_event(self, audience: int | None, event: EventT) -> None:
        """Log an event that is already made."""
        self.append((audience, _unchanged, event))

    def seen_by(self, seat: int | None) -> tuple[EventT, ...]:
        """Return the public events and the seat's own; for a spectator, only the public ones."""
        if self._entries_made < len(self):
            self._make_new_events()
        return tuple(
            [event for audience, event in self._made if audience is EVERYONE or audience == seat]
        )

    def with_secrets(self) -> tuple[EventT, ...]:
        """Return every event, whoever it is for."""
        self._make_new_events()
        return tuple([event for _, event in self._made])

    def truncate(self, length: int) -> None:
        """Take back all but the first ``length`` entries."""
        del self[length:]
        self._made = ()
        self._entries_made = 0

    def _make_new_events(self) -> None:
        new_events = []
        for audience, make, *arguments in self[self._entries_made :]:
            made = make(*arguments)
            if type(made) is SeveralEvents:
                new_events += [(audience, event) for event in made]
            else:
                new_events.append((audience, made))
        self._made += tuple(new_events)
        self._entries_made = len(self)


def _unchanged(event: EventT) -> EventT:
    return event
