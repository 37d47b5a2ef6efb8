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

from deckkit._event_log import Entry
from deckkit._seating import Seating
from deckkit._support.money import Amount
from deckkit.blackjack._play.round import Box, Round
from deckkit.blackjack._play.view import RawSeat

ItemT = TypeVar("ItemT")

MOST_SEATS_COPIED: Final = 7
"""Up to this many seats, it is quicker for each view to copy them."""


def _raw_seat(seating: Seating[Amount], box: Box) -> RawSeat:
    name, chips = seating.names[box.seat] or "", seating.stacks[box.seat]
    return name, chips, box.hands, box.stakes, box.bet, box.insurance, box.side_bets, box.payouts


def raw_seats(seating: Seating[Amount], current: Round) -> tuple[RawSeat | None, ...]:
    """Return every seat as it stands; ``None`` if it is empty."""
    names, stacks = seating.names, seating.stacks
    seats: list[RawSeat | None] = [None] * len(names)
    for box in current.boxes:
        seats[box.seat] = _raw_seat(seating, box)
    if len(current.boxes) < len(names):  # Some seats are empty or sit out.
        for seat, name_or_none in enumerate(names):
            if name_or_none is not None and seats[seat] is None:
                seats[seat] = name_or_none, stacks[seat], (), (), 0, 0, (), ()
    return tuple(seats)


class PhaseSnapshots:
    """Takes the snapshots of one phase of a round, or of the time between two rounds."""

    def __init__(self, seating: Seating[Amount], current: Round) -> None:
        self._log = current.log
        self._phase = current.phase
        self._at_start = raw_seats(seating, current)
        self._finished: list[RawSeat | None] = []
        """The seats before the turn."""
        self._next_box = 0
        """The first box that is not among them."""

    def is_for(self, current: Round) -> bool:
        """Whether the round is still in this phase. Each deal and each undo starts a new log."""
        return current.log is self._log and current.phase is self._phase

    def seats(self, seating: Seating[Amount], current: Round) -> Sequence[RawSeat | None]:
        """Return what :func:`raw_seats` would."""
        if current.turn is None:
            return self._at_start
        for box in current.boxes[self._next_box : current.box_index + 1]:
            seat = box.seat
            self._finished += self._at_start[len(self._finished) : seat]  # Those with no bet.
            latest = _raw_seat(seating, box)
            if seat != current.turn:
                self._finished.append(latest)
        self._next_box = current.box_index
        return _SeatsAtTurn(self._finished, current.turn, latest, self._at_start)

    def log(self) -> Sequence[Entry]:
        """Return the log so far."""
        return _LogSoFar(self._log)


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


class _LogSoFar(_Snapshot[Entry]):
    def __init__(self, log: list[Entry]) -> None:
        self._log = log
        self._length = len(log)

    def _whole(self) -> tuple[Entry, ...]:
        return tuple(self._log[: self._length])

    def __len__(self) -> int:
        return self._length
