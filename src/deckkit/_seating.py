"""Setting up a table: who sits in which seat with how many chips, and which deck is dealt.

A seat is an index that its player keeps while others come and go. Each table adds its own
conditions, such as how many players its deck can serve.
"""

from __future__ import annotations

from collections.abc import Callable, Container
from heapq import heappop, heappush
from itertools import count
from typing import Generic, TypeVar

from deckkit._support.checks import is_integer, quote
from deckkit._support.money import Amount
from deckkit._support.saved import Saved
from deckkit.deck import Deck
from deckkit.errors import ArgumentError, FormatError
from deckkit.randomness import RngLike

ChipsT = TypeVar("ChipsT", int, Amount)

_LONGEST_NAME = 100


class Seating(Generic[ChipsT]):
    """The name and the chips in each seat of a table."""

    def __init__(self) -> None:
        self.names: list[str | None] = []
        """``None`` marks an empty seat."""
        self.stacks: list[ChipsT] = []
        """Each seat's chips, which the game changes in place. An empty seat has 0."""
        self.names_at_deal: list[str | None] | None = None
        """Who was in each seat at the last deal; ``None`` if no one came, went or bought chips."""
        self.vacated: set[int] = set()
        """The seats that players have left since the last deal."""
        self._empty_seats: list[int] = []
        """A heap, so that seating a player takes no search, however large the table."""

    def forget_changes(self) -> None:
        """Take the seats as they now stand to be those of the last deal."""
        self.names_at_deal = None
        self.vacated.clear()

    def fill(self, names: list[str | None], stacks: list[ChipsT]) -> None:
        """Seat these players, at a table that has had none."""
        self.names[:], self.stacks[:] = names, stacks
        self._empty_seats = [seat for seat, name in enumerate(names) if name is None]

    def count_players(self) -> int:
        return len(self.names) - len(self._empty_seats)

    def first_empty_seat(self) -> int:
        """Return the seat that the next player gets, which is a new one if none is empty."""
        return self._empty_seats[0] if self._empty_seats else len(self.names)

    def join(self, seat: int, name: str, chips: ChipsT) -> None:
        """Put a player in the seat that :meth:`first_empty_seat` gave."""
        self._note_change()
        if seat == len(self.names):
            self.names.append(name)
            self.stacks.append(chips)
        else:
            heappop(self._empty_seats)
            self.names[seat] = name
            self.stacks[seat] = chips

    def leave(self, seat: int) -> tuple[str, ChipsT]:
        """Empty a seat, and return the name and the chips of the player who had it."""
        name = self.name_at(seat)
        seat = int(seat)
        chips = self.stacks[seat]
        self._note_change()
        self.vacated.add(seat)
        heappush(self._empty_seats, seat)
        self.names[seat] = None
        self.stacks[seat] = 0
        return name, chips

    def add_chips(self, seat: int, chips: ChipsT) -> None:
        """Add to the chips of a seat that is known to be taken."""
        self._note_change()
        self.stacks[seat] += chips

    def name_at(self, seat: int) -> str:
        """Return the name of the player in a seat, or raise if no one is there."""
        is_whole_number = type(seat) is int or is_integer(seat)  # The first test is the quick one.
        if is_whole_number and 0 <= seat < len(self.names):
            name = self.names[seat]
            if name is not None:
                return name
        raise ArgumentError(f"no one is in seat {quote(seat)}")

    def saved_fields(self, stacks_at_deal: list[ChipsT] | None) -> dict[str, object]:
        """Return the seats at the last deal, and now if that differs. ``None`` is no deal yet."""
        if stacks_at_deal is None:
            return {"names": list(self.names), "stacks": list(self.stacks)}
        if self.names_at_deal is None:
            return {"names": list(self.names), "stacks": list(stacks_at_deal)}
        return {
            "names": list(self.names_at_deal),
            "stacks": list(stacks_at_deal),
            "vacated": sorted(self.vacated),
            "later_names": list(self.names),
            "later_stacks": list(self.stacks),
        }

    def load(self, saved: Saved, read_chips: Callable[[object], ChipsT], prefix: str = "") -> None:
        """Fill the seats from the ``names`` and ``stacks`` of :meth:`saved_fields`."""
        names = saved.get(f"{prefix}names", list[str | None])
        stacks = [read_chips(chips) for chips in saved.get(f"{prefix}stacks", list[object])]
        if len(names) != len(stacks):
            raise FormatError("it does not have one stack for each seat")
        for name, chips in zip(names, stacks, strict=True):
            if name is not None:
                checked_name(name)
            elif chips:
                raise FormatError("an empty seat has chips")
        self.names = list(names)
        self._empty_seats = [seat for seat, name in enumerate(names) if name is None]
        self.stacks[:] = stacks  # In place, since the game shares the list.

    def load_changes(
        self, saved: Saved, read_chips: Callable[[object], ChipsT], leave: Callable[[int], object]
    ) -> None:
        """Repeat the comings and goings since the last round. ``leave`` empties a seat."""
        vacated = saved.optional("vacated", list[int])
        if vacated is None:
            return
        self._note_change()
        for seat in vacated:
            # A seat that was empty at the deal may have been taken and left since.
            if seat < len(self.names) and self.names[seat] is not None:
                leave(seat)
        stayed = self.names
        self.load(saved, read_chips, prefix="later_")
        self.vacated = set(vacated)
        kept = [name in (None, now) for name, now in zip(stayed, self.names, strict=False)]
        if len(kept) < len(stayed) or not all(kept):
            raise FormatError("a player is gone who never left")

    def _note_change(self) -> None:
        if self.names_at_deal is None:
            self.names_at_deal = list(self.names)

    def __copy__(self) -> Seating[ChipsT]:
        """Return seats that change independently of these."""
        twin: Seating[ChipsT] = object.__new__(Seating)
        twin.names = self.names.copy()
        twin.stacks = self.stacks.copy()
        twin.names_at_deal = self.names_at_deal  # It is replaced, but never changed.
        twin.vacated = self.vacated.copy()
        twin._empty_seats = self._empty_seats.copy()
        return twin


def checked_name(name: str) -> str:
    """Return a player's name unchanged, or raise if it is blank, too long or not text."""
    if not isinstance(name, str) or not name.strip() or len(name) > _LONGEST_NAME:
        raise ArgumentError(f"a name is text of 1 to {_LONGEST_NAME} characters, not {quote(name)}")
    return name


def bot_name(kind: str, taken: Container[str]) -> str:
    """Return the first name that is not taken of "Tight bot", "Tight bot 2" and so on."""
    plain = f"{kind.capitalize()} bot"
    if plain not in taken:
        return plain
    numbered = (f"{plain} {number}" for number in count(2))
    return next(name for name in numbered if name not in taken)


def given_deck(deck: Deck | None, rng: RngLike) -> Deck | None:
    """Return a game's ``deck=`` argument, or raise if it is no deck or comes with an ``rng=``."""
    if deck is not None and not isinstance(deck, Deck):
        raise ArgumentError(f"deck must be a Deck, such as Deck.stacked(...), not {quote(deck)}")
    if deck is not None and rng is not None:
        raise ArgumentError("give rng or deck, not both: a deck has its own rng")
    return deck
