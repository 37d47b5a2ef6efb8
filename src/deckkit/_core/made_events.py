"""Making the events of an ``EventLog`` as it is read. Views do this, so mypyc compiles it."""

from __future__ import annotations

from typing import Any


class SeveralEvents:
    """What an entry's function returns if the entry stands for more than one event."""

    def __init__(self, events: list[Any]) -> None:
        self.events = events


class MadeEvents:
    """The events of the entries that have been read, kept so that no read repeats the work."""

    def __init__(
        self,
        events: list[object],
        audiences: list[object],
        entries: int,
        last_seen: dict[object, tuple[int, tuple[Any, ...]]],
    ) -> None:
        self._events = events
        self._audiences = audiences
        """By event: its one seat, or ``None`` if it is public."""
        self._entries = entries
        """How many of the log's entries these came from."""
        self._last_seen = last_seen
        """By seat: how many events there were when it last looked, and those that it saw."""

    def seen_by(self, seat: object, log: list[tuple[Any, ...]]) -> tuple[Any, ...]:
        """Add the events since a seat last looked to those that it saw then."""
        self._catch_up(log)
        looked_at, seen = self._last_seen.get(seat) or (0, ())
        events, audiences = self._events, self._audiences
        if looked_at < len(events):
            for_seat = [
                events[place]
                for place in range(looked_at, len(events))
                if audiences[place] is None or audiences[place] == seat
            ]
            seen += tuple(for_seat)
            self._last_seen[seat] = len(events), seen
        return seen

    def with_secrets(self, log: list[tuple[Any, ...]]) -> tuple[Any, ...]:
        self._catch_up(log)
        return tuple(self._events)

    def _catch_up(self, log: list[tuple[Any, ...]]) -> None:
        """Make the events of the log's new entries."""
        while self._entries < len(log):
            entry = log[self._entries]
            made = entry[1](*entry[2:])  # Slicing is quicker than unpacking with a star.
            if type(made) is SeveralEvents:
                self._events += made.events
                self._audiences += [entry[0]] * len(made.events)
            else:
                self._events.append(made)
                self._audiences.append(entry[0])
            self._entries += 1

    def copy(self) -> MadeEvents:
        return MadeEvents(
            self._events.copy(), self._audiences.copy(), self._entries, self._last_seen.copy()
        )

    def __reduce__(self) -> tuple[object, ...]:
        # A compiled class can be made only through its constructor.
        return MadeEvents, (self._events, self._audiences, self._entries, self._last_seen)
