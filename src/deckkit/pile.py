"""A pile of cards on the table, of which the lowest may be face down."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import Any, Generic, Self, TypeVar, overload

from deckkit._support.checks import as_sequence, in_order, plural, quote, whole_number
from deckkit._support.saved import Saved
from deckkit.errors import ArgumentError, CardError, IllegalActionError, NotEnoughCardsError

ItemT = TypeVar("ItemT")


class Pile(Generic[ItemT]):
    """Cards, or any items, lying one on another. They are listed from the bottom up.

    Face-down cards always lie under the face-up ones. A call that raises changes nothing.

    :param cards: the bottom card first.
    :param face_down: how many of them are face down, or ``True`` for all.

    >>> from deckkit import Cards, Pile
    >>> column = Pile(Cards("9c 8h 7s"), face_down=1)
    >>> other = Pile(Cards("9s"))
    >>> column.move(2, to=other)
    >>> column, other
    (<Pile: 1 face down>, <Pile: 9s 8h 7s>)
    >>> column.flip()
    >>> column.face_up
    (Card('9c'),)
    """

    __slots__ = ("_cards", "_face_down")

    def __init__(self, cards: Iterable[ItemT] = (), face_down: int = 0) -> None:
        self._cards = list(as_sequence(in_order("a pile", cards)))
        if isinstance(face_down, bool):
            face_down = len(self._cards) if face_down else 0
        self._face_down = whole_number("face_down", face_down, 0, len(self._cards))

    @property
    def cards(self) -> tuple[ItemT, ...]:
        """Every card, the face-down ones too."""
        return tuple(self._cards)

    @property
    def face_up(self) -> tuple[ItemT, ...]:
        """The cards that a player can see."""
        return tuple(self._cards[self._face_down :])

    @property
    def face_down(self) -> int:
        """How many cards are face down."""
        return self._face_down

    @property
    def top(self) -> ItemT | None:
        """The top card, whichever way up it is, or ``None`` if the pile is empty."""
        return self._cards[-1] if self._cards else None

    def add(self, card: ItemT) -> None:
        """Put one card on top, face up."""
        self._cards.append(card)

    def extend(self, cards: Iterable[ItemT]) -> None:
        """Put cards on top, face up, with the last of them uppermost."""
        self._cards += as_sequence(in_order("the argument of extend()", cards))

    def take(self, count: int) -> tuple[ItemT, ...]:
        """Take cards off the top, whichever way up they are. The top card comes last."""
        count = _checked_count(count, "take", len(self._cards), "")
        return tuple(self._lift(count))

    def remove(self, card: ItemT) -> None:
        """Take out the topmost face-up card that equals this one, as from a hand."""
        for position in reversed(range(self._face_down, len(self._cards))):
            if self._cards[position] == card:
                del self._cards[position]
                return
        raise CardError(f"{quote(card)} is not among the pile's face-up cards")

    def move(self, count: int, to: Pile[ItemT]) -> None:
        """Move face-up cards from the top onto another pile, as a block that keeps its order."""
        self._check_other(to)
        count = _checked_count(count, "move", len(self._cards) - self._face_down, " face up")
        to._cards += self._lift(count)

    def deal(self, count: int, to: Pile[ItemT], *, face_down: bool = False) -> None:
        """Deal cards one at a time onto another pile, which reverses their order.

        They may lie either way up, and they land face up unless ``face_down`` is true. So this
        turns cards from a stock onto a waste pile, and turns the waste over to make a new stock.
        """
        self._check_other(to)
        count = _checked_count(count, "deal", len(self._cards), "")
        if face_down and count:
            if to._face_down < len(to._cards):
                raise IllegalActionError("cannot deal cards face down onto face-up cards")
            to._face_down += count
        to._cards += reversed(self._lift(count))

    def flip(self, count: int = 1) -> None:
        """Turn up the highest of the face-down cards, leaving them in place."""
        self._face_down -= _checked_count(count, "flip", self._face_down, " face down")

    def turn_down(self, count: int = 1) -> None:
        """Turn down the lowest of the face-up cards, leaving them in place. It undoes a flip."""
        face_up = len(self._cards) - self._face_down
        self._face_down += _checked_count(count, "turn down", face_up, " face up")

    def to_saved(self) -> dict[str, object]:
        return {"cards": list(self._cards), "face_down": self._face_down}

    @classmethod
    def from_saved(cls, saved: Saved) -> Self:
        pile = object.__new__(cls)
        Pile.__init__(pile, saved.get("cards", list[Any]), saved.get("face_down", int))
        return pile

    def _lift(self, count: int) -> list[ItemT]:
        """Remove the top cards, which are known to be there, and return them."""
        kept = len(self._cards) - count
        lifted = self._cards[kept:]
        del self._cards[kept:]
        self._face_down = min(self._face_down, kept)
        return lifted

    def _check_other(self, other: object) -> None:
        if not isinstance(other, Pile):
            raise ArgumentError(f"cards go to another Pile, not to {quote(other)}")
        if other is self:
            raise ArgumentError("cards cannot go from a pile to the same pile")

    def __len__(self) -> int:
        return len(self._cards)

    def __iter__(self) -> Iterator[ItemT]:
        return iter(self.cards)

    @overload
    def __getitem__(self, index: int) -> ItemT: ...
    @overload
    def __getitem__(self, index: slice) -> tuple[ItemT, ...]: ...
    def __getitem__(self, index: int | slice) -> ItemT | tuple[ItemT, ...]:
        return tuple(self._cards[index]) if isinstance(index, slice) else self._cards[index]

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Pile):
            return NotImplemented
        return self._face_down == other._face_down and self._cards == other._cards

    def __copy__(self) -> Self:
        duplicate = object.__new__(type(self))
        duplicate._cards = self._cards.copy()
        duplicate._face_down = self._face_down
        if hasattr(self, "__dict__"):  # A subclass's own attributes.
            vars(duplicate).update(vars(self))
        return duplicate

    def __repr__(self) -> str:
        parts = []
        if self._face_down:
            parts.append(f"{self._face_down:,} face down")
        names = [str(card) for card in self.face_up]
        if names:
            separator = ", " if any(" " in name for name in names) else " "
            parts.append(separator.join(names))
        return f"<Pile: {', then '.join(parts) or 'empty'}>"


def _checked_count(count: int, verb: str, available: int, which: str) -> int:
    """Return ``count`` as an int, or raise if too few cards are available to ``verb`` them."""
    count = whole_number("count", count)
    if count > available:
        raise NotEnoughCardsError(
            f"cannot {verb} {plural(count, 'card')}: the pile has {available:,}{which}"
        )
    return count
