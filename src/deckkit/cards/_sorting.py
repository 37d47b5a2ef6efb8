"""Putting card codes in order, for :meth:`Cards.sorted`."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from deckkit.cards._notation import BLACK_JOKER, CODES
from deckkit.cards._rank_and_suit import Rank, Suit
from deckkit.errors import CardError

_FIRST_ACE = Rank.ACE * 4
_JOKERS = bytes(range(BLACK_JOKER, CODES))

# Each order lists every code, from the lowest card to the highest.
ACE_LOW_ORDER = bytes(range(_FIRST_ACE, BLACK_JOKER)) + bytes(range(_FIRST_ACE)) + _JOKERS
SUIT_ORDER = bytes(rank * 4 + suit for suit in Suit for rank in Rank) + _JOKERS


def by_key(codes: bytes, key: Callable[[int], Any], reverse: bool) -> bytes:
    """Sort stably by a user's key. Jokers that it cannot place count as the highest cards."""
    keyed = []
    jokers = bytearray()
    for code in codes:
        try:
            keyed.append((key(code), code))
        except CardError:  # For a joker, this means that the key asked for a rank or a suit.
            if code < BLACK_JOKER:
                raise
            jokers.append(code)
    keyed.sort(key=lambda pair: pair[0], reverse=reverse)
    in_order = bytes(code for _, code in keyed)
    return bytes(jokers) + in_order if reverse else in_order + bytes(jokers)
