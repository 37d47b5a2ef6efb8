"""A round's events, and what each seat has made of them so far.

As in ``EventLog``, an entry says only how to make its event, since most rounds are never read.
Here every seat learns of every event, and an entry's *audience* is who also sees its cards.
"""

from __future__ import annotations

from typing import Any, Final

import attrs

from deckkit.kit._events import Acted, Event
from deckkit.kit._knowledge import Knowledge

EVERYONE: Final = -1
"""An audience has a bit for each seat. Only this one includes spectators."""
NO_ONE: Final = 0


def is_in_audience(seat: int | None, audience: int) -> bool:
    return audience == EVERYONE or (seat is not None and bool(audience >> seat & 1))


class Memory:
    """The events that a seat has seen up to some point. Views and copies of a game share it."""

    def __init__(
        self,
        events: tuple[Event, ...],
        audiences: tuple[int, ...],
        worked_out: tuple[int, Knowledge],
    ) -> None:
        self.events = events
        self.audiences = audiences
        self.worked_out: tuple[int, Knowledge] = worked_out
        """What follows from so many of the events. That knowledge is never changed."""

    def knowledge(self) -> Knowledge:
        """Return what follows from all the events. The caller must not change it."""
        done, knowledge = self.worked_out
        if done < len(self.events):
            knowledge = knowledge.copy()
            for event in self.events[done:]:
                knowledge.follow(event)
            self.worked_out = len(self.events), knowledge
        return knowledge


class TableLog(list[tuple[Any, ...]]):
    """A list of entries: the audience, the function that makes the event, and its arguments."""

    has_equal_cards = False
    _memories: dict[int | None, Memory] = {}  # noqa: RUF012 (It is replaced, and never changed.)

    def seen_by(self, seat: int | None) -> tuple[Event, ...]:
        return self.memory_of(seat).events

    def memory_of(self, seat: int | None) -> Memory:
        memory = self._memories.get(seat) or Memory((), (), (0, Knowledge(self.has_equal_cards)))
        if new := self[len(memory.events) :]:
            events = tuple([_event_for(seat, entry) for entry in new])
            audiences = tuple([entry[0] for entry in new])
            memory = Memory(memory.events + events, memory.audiences + audiences, memory.worked_out)
            self._memories = {**self._memories, seat: memory}
        return memory

    def narrow(self, index: int, audience: int) -> None:
        """Give an entry a smaller audience."""
        self[index] = audience, *self[index][1:]
        if any(len(memory.events) > index for memory in self._memories.values()):
            self._memories = {}

    def copy(self) -> TableLog:
        twin = TableLog(self)
        twin.has_equal_cards, twin._memories = self.has_equal_cards, self._memories
        return twin

    def take_over(self, seat: int | None, memory: Memory) -> None:
        """Fill an empty log with what a seat has seen, for a game that is sampled from its view."""
        self += zip(memory.audiences, [_unchanged] * len(memory.events), memory.events, strict=True)
        self._memories = {seat: memory}


def _event_for(seat: int | None, entry: tuple[Any, ...]) -> Event:
    event: Any = entry[1](*entry[2:])
    if is_in_audience(seat, entry[0]):
        return event  # type: ignore[no-any-return]
    secret = "action" if type(event) is Acted else "cards"
    return attrs.evolve(event, **{secret: None})  # type: ignore[no-any-return]


def _unchanged(event: Event) -> Event:
    return event
