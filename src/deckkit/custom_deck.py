"""A deck of any items, for games that are not played with ordinary cards.

An item's code is its position in the pack, so equal items have different codes, and each comes out
as the very object that went in.
"""

from __future__ import annotations

from array import array
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import cached_property, partial
from typing import Any, Self, TypeVar, cast

import numpy as np

from deckkit import packs
from deckkit._base_deck import BaseDeck, WideCodes
from deckkit._support.checks import in_order, list_at_most, plural, quote, whole_number
from deckkit._support.saved import Saved
from deckkit.arrays import IntArray
from deckkit.errors import ArgumentError, CardError, FormatError
from deckkit.randomness import RngLike

ItemT = TypeVar("ItemT")

_TWO_BYTES = "H"  # Enough to number the cards of the largest deck.
_UNAVAILABLE = -1


class CustomDeck(BaseDeck[ItemT, tuple[ItemT, ...], ItemT | Iterable[ItemT], WideCodes]):
    """A deck of any items, with every verb of :class:`Deck`. Several cards come out as a tuple.

    One game ID shuffles it into the same order as a :class:`Deck` of its size. ``remove``,
    ``discard``, ``put_top`` and ``put_bottom`` take one item or several, and know them by ``==``.

    :param pack: the items, top first. They may repeat, and need not be hashable.
    :param decks: how many times the pack is repeated, with the same objects each time. The whole
        deck holds at most 65,000 items.
    :param rng: a game ID, a NumPy ``Generator``, or ``None`` for a random ID.

    >>> from deckkit import CustomDeck
    >>> deck = CustomDeck(["skip", "wild", ("red", 7)], rng=1).shuffle()
    >>> deck.discard(deck.draw())
    >>> deck.take(2), deck.discards
    (('skip', ('red', 7)), ('wild',))
    """

    def __init__(self, pack: Iterable[ItemT], *, decks: int = 1, rng: RngLike = None) -> None:
        items = list_at_most("cards in a deck", in_order("a pack", pack), packs.MOST_CARDS)
        decks = whole_number("decks", decks, 1, packs.MOST_CARDS)
        size = decks * len(items)
        if size > packs.MOST_CARDS:
            raise ArgumentError(
                f"a deck holds at most {packs.MOST_CARDS:,} cards, not {plural(size, 'card')}"
            )
        self._items = tuple(items) * decks
        super().__init__(self._pile(range(size)), rng)

    @classmethod
    def stacked(cls, cards: Iterable[ItemT], *, rng: RngLike = None) -> Self:
        """Make a deck of exactly these items, top first, and mark it as not to be shuffled."""
        deck = cls(cards, rng=rng)
        deck._is_stacked = True
        return deck

    def to_saved(self) -> dict[str, object]:
        # Each item is written once, in the pack. The piles hold positions in it.
        piles = {"cards": self._left.tolist(), "discards": self._discards.tolist()}
        return {"pack": list(self._items), **piles, **self._saved_shuffling()}

    @classmethod
    def from_saved(cls, saved: Saved) -> Self:
        deck = object.__new__(cls)
        CustomDeck.__init__(deck, saved.get("pack", list[Any]), rng=0)
        deck._load_shuffling(saved)
        left = saved.get("cards", list[int])
        discards = saved.get("discards", list[int])
        if len(set(left + discards) & set(deck._all)) < len(left + discards):
            raise FormatError("it holds a card twice, or one that is not in its pack")
        deck._left = deck._pile(left)
        deck._discards = deck._pile(discards)
        return deck

    def _card(self, code: int) -> ItemT:
        return self._items[code]

    def _hand(self, codes: WideCodes) -> tuple[ItemT, ...]:
        return tuple(map(self._items.__getitem__, codes))

    def _pile(self, codes: Iterable[int]) -> WideCodes:
        return array(_TWO_BYTES, codes)

    def _find_left(self, cards: ItemT | Iterable[ItemT]) -> tuple[WideCodes, WideCodes]:
        named = self._named(cards)
        left = np.asarray(self._left)
        depths = np.full(len(self._all), _UNAVAILABLE)
        depths[left] = np.arange(len(left))
        found = self._pick(named, depths, "{} is not in the deck, or is named too often")
        rest = left[depths[left] != _UNAVAILABLE]
        return found, array(_TWO_BYTES, rest.tobytes())

    def _find_out(self, cards: ItemT | Iterable[ItemT]) -> WideCodes:
        named = self._named(cards)
        order = np.arange(len(self._all))
        order[np.asarray(self._left + self._discards)] = _UNAVAILABLE
        complaint = "duplicate card {}: it is already in the deck or its discards"
        return self._pick(named, order, complaint, same_object_first=True)

    @cached_property
    def _index(self) -> _Index:
        """The index of the pack's items. It is made on first use, since dealing needs none."""
        return _Index(self._items)

    def _named(self, cards: ItemT | Iterable[ItemT]) -> list[ItemT]:
        """List the items that an argument names, which is one item or an iterable of them."""
        as_one = [cast("ItemT", cards)]
        if not isinstance(cards, Iterable) or isinstance(cards, str | bytes | Mapping):
            return as_one
        as_several = list_at_most("cards", cards, packs.MOST_CARDS, CardError)
        is_item = cards in self._index
        are_items = [item in self._index for item in as_several]
        if is_item and as_several and all(are_items):
            raise CardError(
                f"{quote(cards)} could be one card or {len(as_several)}: "
                "put it in a list for one, or in iter() for several"
            )
        # A tuple such as ("red", 70), of which no part is a card, was meant as one.
        if is_item or (isinstance(cards, tuple) and as_several and not any(are_items)):
            return as_one
        return as_several

    def _pick(
        self, named: list[ItemT], order: IntArray, complaint: str, same_object_first: bool = False
    ) -> WideCodes:
        """Pick a different code for each item, or raise an error worded by ``complaint``.

        ``order`` has a number for each code, and of equal items the lowest is picked first. Each
        code that is picked is marked in it as unavailable.
        """
        index = self._index
        # An item that is named again goes on through its copies from where it left off.
        queues: dict[object, Iterator[int]] = {}

        def next_copy(key: object, find_copies: Callable[[], list[int]]) -> int | None:
            if key not in queues:
                codes = np.array(find_copies(), np.intp)
                codes = codes[order[codes] != _UNAVAILABLE]
                queues[key] = iter(codes[order[codes].argsort()].tolist())
            return next((code for code in queues[key] if order[code] != _UNAVAILABLE), None)

        picked = []
        for item in named:
            if item not in index:
                raise CardError(f"{quote(item)} is not in this pack")
            code = None
            if same_object_first:
                code = next_copy(("same", id(item)), partial(index.same_as, item))
            if code is None:
                code = next_copy(index.key_of(item), partial(index.equal_to, item))
            if code is None:
                raise CardError(complaint.format(quote(item)))
            order[code] = _UNAVAILABLE
            picked.append(code)
        return self._pile(picked)

    def __getstate__(self) -> dict[str, object]:
        # The index knows objects by their addresses, which a pickle or a deep copy changes.
        return {name: value for name, value in vars(self).items() if name != "_index"}

    def __repr__(self) -> str:
        return f"<CustomDeck: {self._describe()}>"


class _Index:
    """Where each item stands in a pack. Only an item that cannot be hashed needs a search."""

    def __init__(self, items: Sequence[object]) -> None:
        self._by_address: defaultdict[int, list[int]] = defaultdict(list)
        self._by_value: defaultdict[object, list[int]] = defaultdict(list)
        self._unhashable: list[tuple[int, object]] = []
        for position, item in enumerate(items):
            self._by_address[id(item)].append(position)
            if _is_hashable(item):
                self._by_value[item].append(position)
            else:
                self._unhashable.append((position, item))

    def same_as(self, item: object) -> list[int]:
        """Return the positions that hold this very object."""
        return self._by_address.get(id(item), [])

    def equal_to(self, item: object) -> list[int]:
        """Return the positions that hold this object or an equal one."""
        if _is_hashable(item):
            return self._by_value.get(item, [])
        # An array compares cell by cell and gives no plain answer, so it equals only itself.
        return [
            position
            for position, known in self._unhashable
            if known is item or (type(known) is type(item) and (known == item) is True)
        ]

    def key_of(self, item: object) -> tuple[str, object]:
        """Return a key for a dict, which equal items share if they can be hashed."""
        return ("value", item) if _is_hashable(item) else ("address", id(item))

    def __contains__(self, item: object) -> bool:
        return bool(self.same_as(item) or self.equal_to(item))


def _is_hashable(item: object) -> bool:
    try:
        hash(item)
    except TypeError:
        return False
    return True
