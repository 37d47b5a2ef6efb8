"""Tables, at which players come and go with their chips between rounds.

A seat is an index that its player keeps while others come and go. Each table adds its own
conditions, such as how many players its deck can serve.
"""

from __future__ import annotations

from abc import abstractmethod
from collections.abc import Container
from heapq import heappop, heappush
from itertools import count
from typing import Any, Generic, Protocol, TypeVar

from deckkit._core.base_game import ActionT, BaseGame, EventT, LegalT, PayoffT, Round, RulesT, ViewT
from deckkit._support.checks import is_integer, quote
from deckkit._support.money import Amount
from deckkit._support.saved import Saved
from deckkit.errors import ArgumentError, FormatError

ChipsT = TypeVar("ChipsT", int, Amount)

_LONGEST_NAME = 100


class Seats(Generic[ChipsT]):
    """The name and the chips in each seat. Each round has its own, and passes a copy on."""

    __slots__ = ("_empty", "_shares_names", "have_changed", "names", "stacks", "vacated")

    def __init__(self, names: list[str | None], stacks: list[ChipsT]) -> None:
        self.names = names
        """``None`` marks an empty seat."""
        self.stacks: list[ChipsT] = stacks
        """Each seat's chips, which the round changes in place. An empty seat has 0."""
        self.have_changed = False
        """Whether anyone has come, gone or bought chips since the deal."""
        self.vacated: set[int] | None = None
        """The seats that players have left since the deal."""
        self._empty = [seat for seat, name in enumerate(names) if name is None]
        """A heap, so that seating a player takes no search, however large the table."""
        self._shares_names = False
        """Whether a copy has the very same ``names``, ``vacated`` and ``_empty``."""

    def for_next_round(self) -> Seats[ChipsT]:
        """Return the same players and chips, as a new round starts with them."""
        twin: Seats[ChipsT] = object.__new__(Seats)
        twin.names, twin.stacks, twin._empty = self.names, self.stacks.copy(), self._empty
        twin.have_changed, twin.vacated = False, None
        twin._shares_names = self._shares_names = True
        return twin

    def copy(self) -> Seats[ChipsT]:
        """Return seats that change independently of these."""
        twin = self.for_next_round()
        twin.have_changed, twin.vacated = self.have_changed, self.vacated
        return twin

    def count_players(self) -> int:
        return len(self.names) - len(self._empty)

    def first_empty(self) -> int:
        """Return the seat that the next player gets, which is a new one if none is empty."""
        return self._empty[0] if self._empty else len(self.names)

    def join(self, name: str, chips: ChipsT) -> int:
        """Put a player in the first empty seat, and return it."""
        self._prepare_to_change()
        if not self._empty:
            self.names.append(name)
            self.stacks.append(chips)
            return len(self.names) - 1
        seat = heappop(self._empty)
        self.names[seat], self.stacks[seat] = name, chips
        return seat

    def leave(self, seat: int) -> ChipsT:
        """Empty a seat that is taken, and return its chips."""
        self._prepare_to_change()
        chips = self.stacks[seat]
        self.vacated = self.vacated or set()
        self.vacated.add(seat)
        heappush(self._empty, seat)
        self.names[seat], self.stacks[seat] = None, 0
        return chips

    def add_chips(self, seat: int, chips: ChipsT) -> None:
        """Add to the chips of a seat that is taken."""
        self.have_changed = True
        self.stacks[seat] += chips

    def taken(self, seat: object) -> int:
        """Return a seat as a plain ``int``, or raise if no one is in it."""
        if is_integer(seat) and 0 <= seat < len(self.names) and self.names[seat] is not None:
            return int(seat)
        raise ArgumentError(f"no one is in seat {quote(seat)}")

    def _prepare_to_change(self) -> None:
        self.have_changed = True
        if self._shares_names:
            self.names, self._empty = self.names.copy(), self._empty.copy()
            self.vacated = set(self.vacated or ())
            self._shares_names = False


class TableRound(Round, Protocol):
    """A round at a table."""

    seating: Seats[Any]

    def vacate(self, seat: int) -> None:
        """Forget a seat's part in the finished round, so that its next player is not shown it."""


class BaseTable(BaseGame[RulesT, ViewT, ActionT, LegalT, EventT, PayoffT]):
    """A game whose seats may change between rounds. After a change, undo is refused."""

    _this_round: TableRound

    @abstractmethod
    def _saved_chips(self, chips: object) -> Any:
        """Return a stack from a save, or raise if it is no amount of this game's chips."""

    @abstractmethod
    def _check_seats(self, seats: Seats[Any]) -> None:
        """Refuse loaded seats that could not have been filled by joining."""

    def _empty_seat(self, seat: int) -> Any:
        """Empty a seat that is taken, and return its chips."""
        self._this_round.vacate(seat)
        return self._this_round.seating.leave(seat)

    def _why_no_undo(self) -> str | None:
        if self._actions_so_far and self._this_round.seating.have_changed:
            return "players have joined, left or added chips since the round ended"
        return super()._why_no_undo()

    def _seats_to_save(self, at_deal: Seats[Any] | None) -> dict[str, object]:
        """Return the seats at the deal, if there has been one, and now if they have changed."""
        now = self._this_round.seating
        first = at_deal or now
        fields: dict[str, object] = {"names": list(first.names), "stacks": list(first.stacks)}
        if at_deal is not None and now.have_changed:
            fields["vacated"] = sorted(now.vacated or ())
            fields["later_names"], fields["later_stacks"] = list(now.names), list(now.stacks)
        return fields

    def _load_seats(self, saved: Saved, prefix: str = "") -> None:
        names = saved.get(f"{prefix}names", list[str | None])
        stacks = [self._saved_chips(chips) for chips in saved.get(f"{prefix}stacks", list[object])]
        if len(names) != len(stacks):
            raise FormatError("it does not have one stack for each seat")
        for name, chips in zip(names, stacks, strict=True):
            if name is not None:
                checked_name(name)
            elif chips:
                raise FormatError("an empty seat has chips")
        self._this_round.seating = Seats(list(names), stacks)
        self._check_seats(self._this_round.seating)

    def _load_after_actions(self, saved: Saved) -> None:
        """Repeat the comings and goings since the round ended."""
        is_over = self._last_deal is not None and self._this_round.turn is None
        vacated = saved.optional("vacated", list[int]) if is_over else None
        if vacated is None:
            return
        seats = self._this_round.seating
        for seat in vacated:
            # A seat that was empty at the deal may have been taken and left since.
            if seat < len(seats.names) and seats.names[seat] is not None:
                self._empty_seat(seats.taken(seat))
        self._load_seats(saved, prefix="later_")
        later = self._this_round.seating
        later.have_changed, later.vacated = True, set(vacated)
        kept = [name in (None, now) for name, now in zip(seats.names, later.names, strict=False)]
        if len(kept) < len(seats.names) or not all(kept):
            raise FormatError("a player is gone who never left")


def checked_name(name: str) -> str:
    """Return a player's name unchanged, or raise if it is blank, too long or not text."""
    if not isinstance(name, str) or not name.strip() or len(name) > _LONGEST_NAME:
        raise ArgumentError(f"a name is text of 1 to {_LONGEST_NAME} characters, not {quote(name)}")
    return name


def bot_name(kind: str, taken: Container[str]) -> str:
    """Return the first free name among "Tight bot", "Tight bot 2" and so on."""
    plain = f"{kind.capitalize()} bot"
    if plain not in taken:
        return plain
    numbered = (f"{plain} {number}" for number in count(2))
    return next(name for name in numbered if name not in taken)
