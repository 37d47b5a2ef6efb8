"""The seats and the log of a view, without copying them all for each decision at a large table.

A bot gets a view at every decision. If each view copied every seat, a round would cost the square
of its players. But a phase goes once round the table: the seats before the turn have finished with
it, and those after the turn have not begun. So all the views of a phase share two lists of seats,
and the log, to which things are only ever added.
"""

from __future__ import annotations

from abc import abstractmethod
from collections.abc import Sequence
from typing import Any, Final, TypeVar

from deckkit._core.event_log import Entry
from deckkit._core.seats import Seats
from deckkit._support.money import Amount
from deckkit.blackjack._house.enums import Phase
from deckkit.blackjack._play.box import Box
from deckkit.blackjack._play.view import RawSeat

ItemT = TypeVar("ItemT")

MOST_SEATS_COPIED: Final = 7
"""Up to this many seats, it is quicker for each view to copy them."""


def _raw_seat(seating: Seats[Amount], box: Box) -> RawSeat:
    name, chips = seating.names[box.seat] or "", seating.stacks[box.seat]
    return name, chips, box.hands, box.stakes, box.bet, box.insurance, box.side_bets, box.payouts


def raw_seats(seating: Seats[Amount], boxes: list[Box]) -> tuple[RawSeat | None, ...]:
    """Return every seat as it stands; ``None`` if it is empty."""
    names, stacks = seating.names, seating.stacks
    seats: list[RawSeat | None] = [None] * len(names)
    for box in boxes:
        seats[box.seat] = _raw_seat(seating, box)
    if len(boxes) < len(names):  # Some seats are empty or sit out.
        for seat, name_or_none in enumerate(names):
            if name_or_none is not None and seats[seat] is None:
                seats[seat] = name_or_none, stacks[seat], (), (), 0, 0, (), ()
    return tuple(seats)


class PhaseSnapshots:
    """Takes the snapshots of the seats in one phase of a round, or between two rounds."""

    def __init__(self, seating: Seats[Amount], boxes: list[Box], phase: Phase) -> None:
        self.phase = phase
        self._at_start = raw_seats(seating, boxes)
        self._finished: list[RawSeat | None] = []
        """The seats before the turn."""
        self._next_box = 0
        """The first box that is not among them."""

    def seats(
        self, seating: Seats[Amount], boxes: list[Box], acting: int | None
    ) -> Sequence[RawSeat | None]:
        """Return what :func:`raw_seats` would, when it is the turn of the box ``acting``."""
        if acting is None:
            return self._at_start
        turn = boxes[acting].seat
        for box in boxes[self._next_box : acting + 1]:
            self._finished += self._at_start[len(self._finished) : box.seat]  # Those with no bet.
            latest = _raw_seat(seating, box)
            if box.seat != turn:
                self._finished.append(latest)
        self._next_box = acting
        return _SeatsAtTurn(self._finished, turn, latest, self._at_start)


class _Snapshot(Sequence[ItemT]):
    """Stands for a tuple that is costly to make. It compares, hashes and pickles as that tuple."""

    @abstractmethod
    def _whole(self) -> tuple[ItemT, ...]:
        """Make the tuple."""

    def __getitem__(self, index: Any) -> Any:
        return self._whole()[index]

    def __iter__(self) -> Any:
        return iter(self._whole())

    def __eq__(self, other: object) -> bool:
        return self._whole() == (other._whole() if isinstance(other, _Snapshot) else other)

    def __hash__(self) -> int:
        return hash(self._whole())

    def __reduce__(self) -> tuple[Any, ...]:
        return tuple, (self._whole(),)


class _SeatsAtTurn(_Snapshot[RawSeat | None]):
    def __init__(
        self,
        finished: list[RawSeat | None],
        turn: int,
        acting: RawSeat,
        at_start: tuple[RawSeat | None, ...],
    ) -> None:
        self._finished = finished
        self._turn = turn
        self._acting = acting
        self._at_start = at_start

    def _whole(self) -> tuple[RawSeat | None, ...]:
        return *self._finished[: self._turn], self._acting, *self._at_start[self._turn + 1 :]

    def __getitem__(self, seat: Any) -> Any:
        if isinstance(seat, slice) or seat < 0:
            return self._whole()[seat]
        if seat == self._turn:
            return self._acting
        return self._finished[seat] if seat < self._turn else self._at_start[seat]

    def __len__(self) -> int:
        return len(self._at_start)


class LogSoFar(_Snapshot[Entry]):
    """The entries that a log has now, whatever is added later."""

    def __init__(self, log: list[Entry]) -> None:
        self._log = log
        self._length = len(log)

    def _whole(self) -> tuple[Entry, ...]:
        return tuple(self._log[: self._length])

    def __len__(self) -> int:
        return self._length
