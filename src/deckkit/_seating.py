"""Setting up a table: who sits in which seat with how many chips, and which deck is dealt.

A seat is an index that its player keeps while others come and go. Each table adds its own
conditions, such as how many players its deck can serve.
"""

from __future__ import annotations

from collections.abc import Container
from itertools import count
from typing import Generic, TypeVar

from deckkit._support.checks import is_integer, quote
from deckkit._support.money import Amount
from deckkit.deck import Deck
from deckkit.errors import ArgumentError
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

    def count_players(self) -> int:
        return len(self.names) - self.names.count(None)

    def first_empty_seat(self) -> int:
        """Return the seat that the next player gets, which is a new one if none is empty."""
        return self.names.index(None) if None in self.names else len(self.names)

    def join(self, seat: int, name: str, chips: ChipsT) -> None:
        """Put a player in the seat that :meth:`first_empty_seat` gave."""
        if seat == len(self.names):
            self.names.append(name)
            self.stacks.append(chips)
        else:
            self.names[seat] = name
            self.stacks[seat] = chips

    def leave(self, seat: int) -> tuple[str, ChipsT]:
        """Empty a seat, and return the name and the chips of the player who had it."""
        name = self.name_at(seat)
        chips = self.stacks[seat]
        self.names[seat] = None
        self.stacks[seat] = 0
        return name, chips

    def name_at(self, seat: int) -> str:
        """Return the name of the player in a seat, or raise if no one is there."""
        is_whole_number = type(seat) is int or is_integer(seat)  # The first test is the quick one.
        if is_whole_number and 0 <= seat < len(self.names):
            name = self.names[seat]
            if name is not None:
                return name
        raise ArgumentError(f"no one is in seat {quote(seat)}")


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
