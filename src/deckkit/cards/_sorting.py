"""Putting card codes in order, for :meth:`Cards.sorted`."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from deckkit.cards._notation import BLACK_JOKER, CODES
from deckkit.cards._rank_and_suit import Rank
from deckkit.errors import CardError

_FIRST_ACE = Rank.ACE * 4
# The aces, then the deuces to the kings, then the jokers.
_ACE_LOW_ORDER = bytes(
    [*range(_FIRST_ACE, BLACK_JOKER), *range(_FIRST_ACE), *range(BLACK_JOKER, CODES)]
)


def by_rank(codes: bytes, ace_low: bool, reverse: bool) -> bytes:
    """Sort by rank and then suit, with the jokers last."""
    return bytes(sorted(codes, key=_ACE_LOW_ORDER.index if ace_low else None, reverse=reverse))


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
