"""A deck of ordinary playing cards, with its discard pile."""

from __future__ import annotations

from collections.abc import Iterable
from copy import deepcopy
from typing import Self

import numpy as np

from deckkit import packs
from deckkit._base_deck import BaseDeck
from deckkit._support.checks import plural
from deckkit._support.saved import Saved
from deckkit.arrays import Int8Array, IntArray
from deckkit.cards import CARDS, Card, Cards, CardsLike, from_codes, to_codes, without
from deckkit.errors import ArgumentError, CardError
from deckkit.randomness import RngLike

_FEW_CARDS = 16
"""Up to this many cards are quicker to check one by one than all at once."""
_ATTRIBUTES = 6
"""How many attributes ``BaseDeck`` sets."""


class Deck(BaseDeck[Card, Cards, CardsLike, bytes]):
    """One or more packs of cards, in order until shuffled.

    Every card is in the deck, in its discard pile, or out. Only cards that are out can be put
    back or discarded, so a deck never gains one. A call that raises changes nothing.

    :param pack: one of :mod:`deckkit.packs`, or your own cards.
    :param decks: how many copies of the pack. The whole deck holds at most 65,000 cards.
    :param jokers: jokers to add to each copy, black and red in turn.
    :param rng: a game ID, a NumPy ``Generator``, or ``None`` for a random ID.

    >>> from deckkit import Deck
    >>> deck = Deck(rng=12345).shuffle()
    >>> deck.take(3), len(deck)
    (Cards('4d 7s Ts'), 49)
    """

    def __init__(
        self,
        pack: CardsLike = packs.STANDARD,
        *,
        decks: int = 1,
        jokers: int = 0,
        rng: RngLike = None,
    ) -> None:
        is_one_plain_pack = type(decks) is int and type(jokers) is int and decks == 1 and not jokers
        if is_one_plain_pack and type(pack) is Cards and len(pack.code_bytes) <= packs.MOST_CARDS:
            codes = pack.code_bytes  # The usual case, which needs no building.
        else:
            codes = packs.build(pack, decks, jokers).code_bytes
        super().__init__(codes, rng)

    @classmethod
    def stacked(cls, cards: CardsLike, *, rng: RngLike = None) -> Self:
        """Make a deck of exactly these cards, top first, which games deal without shuffling."""
        deck = cls(cards if isinstance(cards, list | tuple) else Cards(cards), rng=rng)
        deck._is_stacked = True
        return deck

    @property
    def codes(self) -> Int8Array:
        """The codes of the cards left, as a read-only snapshot."""
        return self.cards.codes

    @property
    def ranks(self) -> Int8Array:
        """The ranks of the cards left, as a read-only snapshot with -1 for a joker."""
        return self.cards.ranks

    @property
    def suits(self) -> Int8Array:
        """The suits of the cards left, as a read-only snapshot with -1 for a joker."""
        return self.cards.suits

    def take_codes(self, count: int) -> bytes:
        """Take up to ``count`` cards as ``bytes`` of codes, which is quicker than :meth:`take`."""
        if count < 0:
            raise ArgumentError(f"cannot take {count} cards")
        left = self._left
        self._left = left[count:]
        return left[:count]

    def discard_codes(self, codes: bytes) -> None:
        """Discard codes from :meth:`take_codes`. For speed, only how many they are is checked."""
        discards = self._discards + codes
        if len(self._left) + len(discards) > len(self._all):
            raise CardError(f"cannot discard {plural(len(codes), 'card')}: fewer are out")
        self._discards = discards

    def to_saved(self) -> dict[str, object]:
        piles = {"pack": self.all_cards, "cards": self.cards, "discards": self.discards}
        return {**piles, **self._saved_shuffling()}

    @classmethod
    def from_saved(cls, saved: Saved) -> Self:
        deck = object.__new__(cls)
        Deck.__init__(deck, saved.get("pack", Cards), rng=0)
        deck._load_shuffling(saved)
        deck.arrange(saved.get("cards", Cards), saved.get("discards", Cards))
        return deck

    def _card(self, code: int) -> Card:
        return CARDS[code]

    # It is called for every hand that is dealt, so no method stands in between.
    _hand = staticmethod(from_codes)

    def _pile(self, codes: Iterable[int]) -> bytes:
        return bytes(codes)

    def _find_left(self, cards: CardsLike) -> tuple[bytes, bytes]:
        codes = to_codes(cards)
        return codes, without(self._left, codes, "the deck")

    def _find_out(self, cards: CardsLike) -> bytes:
        codes = to_codes(cards)
        after_return = self._left + self._discards + codes
        if len(codes) > _FEW_CARDS and (_copies(after_return) <= _copies(self._all)).all():
            return codes
        for code in dict.fromkeys(codes):
            copies_in_pack = self._all.count(code)
            if not copies_in_pack:
                raise CardError(
                    f"{CARDS[code]} is not in this pack; for a player's pile, use a Pile"
                )
            if after_return.count(code) > copies_in_pack:
                raise CardError(
                    f"duplicate card {CARDS[code]}: it is already in the deck or its discards"
                )
        return codes

    def __deepcopy__(self, memo: dict[int, object]) -> Self:
        duplicate = memo[id(self)] = self.__copy__()
        if type(self) is not Deck or len(vars(self)) > _ATTRIBUTES:  # It holds more than bytes.
            duplicate.__dict__ = deepcopy(vars(self), memo)
        return duplicate

    def __repr__(self) -> str:
        return f"<Deck: {self._describe()}>"


def _copies(codes: bytes) -> IntArray:
    """Count each card."""
    return np.bincount(np.frombuffer(codes, np.uint8), minlength=len(CARDS))
