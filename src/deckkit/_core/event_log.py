"""The record of one round's events, which every game keeps in the same way.

In a simulation most rounds are never read, and making event objects would be much of their cost.
So a game logs only how to make each event, and the log makes it when it is first read::

    log.append((EVERYONE, Acted, seat, action))     # Acted(seat, action), for all to see
    log.append((seat, Received, seat, cards))       # Received(seat, cards), for that seat alone
"""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, Final, Generic, TypeAlias, TypeVar

from deckkit._core.made_events import MadeEvents

EventT = TypeVar("EventT")

EVERYONE: Final = None
"""The audience of a public event."""

Entry: TypeAlias = tuple[int | None, Callable[..., Any], *tuple[object, ...]]
"""The audience (one seat, or ``EVERYONE``), the function that makes the event, and its arguments.

The arguments must not change afterwards. The function must be a class or be defined at the top of
a module, so that the game can be pickled. It may return ``SeveralEvents``.
"""


class EventLog(list[Entry], Generic[EventT]):
    """A list of entries that can be read as events.

    It is a list, with no ``__init__`` of its own, so that starting a log and appending to it run no
    Python code. ``tuple(log)`` is a snapshot, which ``EventLog(snapshot)`` can read. A snapshot
    holds the private entries too, so it belongs in a view only if the game has none.
    """

    _made: MadeEvents | None = None
    """``None`` until the log is first read."""

    def append_event(self, audience: int | None, event: EventT) -> None:
        """Log an event that is already made."""
        self.append((audience, unchanged, event))

    def seen_by(self, seat: int | None) -> tuple[EventT, ...]:
        """Return the public events and the seat's own; for a spectator, only the public ones."""
        return (self._made or self._start_making()).seen_by(seat, self)

    def with_secrets(self) -> tuple[EventT, ...]:
        """Return every event, whoever it is for."""
        return (self._made or self._start_making()).with_secrets(self)

    def truncate(self, length: int) -> None:
        """Take back all but the first ``length`` entries."""
        del self[length:]
        self._made = None

    def _start_making(self) -> MadeEvents:
        self._made = MadeEvents([], [], 0, {})
        return self._made

    def __copy__(self) -> EventLog[EventT]:
        """Return a log that goes on by itself, and shares the entries and events so far."""
        twin: EventLog[EventT] = EventLog(self)
        if self._made is not None:
            twin._made = self._made.copy()
        return twin


def unchanged(event: EventT) -> EventT:
    """Serve as the function of an entry whose event is already made."""
    return event
