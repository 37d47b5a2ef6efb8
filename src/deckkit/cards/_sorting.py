"""Putting card codes in order, for :meth:`Cards.sorted`."""

from __future__ import annotations

from collections.abc import Callable
from functools import cache
from typing import Any

from deckkit._support.checks import unknown_name
from deckkit.cards._notation import BLACK_JOKER, CODES
from deckkit.cards._rank_and_suit import Rank, Suit
from deckkit.errors import ArgumentError, CardError


def by_rank_or_suit(codes: bytes, by: str | None, ace_low: bool, reverse: bool) -> bytes:
    """Sort by rank and then suit, or by suit and then rank, with the jokers last."""
    if by not in (None, "rank", "suit"):
        raise ArgumentError(unknown_name("order", by, ("rank", "suit")))
    if by != "suit" and not ace_low:  # Codes are in this order already.
        return bytes(sorted(codes, reverse=reverse))
    place_of_code = _places(suit_first=by == "suit", ace_low=bool(ace_low))
    return bytes(sorted(codes, key=place_of_code.__getitem__, reverse=reverse))


@cache
def _places(*, suit_first: bool, ace_low: bool) -> dict[int, int]:
    """Map each code to its place in a sorted pack."""
    ranks = sorted(Rank, key=lambda rank: rank.pips) if ace_low else list(Rank)
    if suit_first:
        pack = [rank * 4 + suit for suit in Suit for rank in ranks]
    else:
        pack = [rank * 4 + suit for rank in ranks for suit in Suit]
    pack += range(BLACK_JOKER, CODES)
    return {code: place for place, code in enumerate(pack)}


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
