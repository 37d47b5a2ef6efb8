"""Reading the players of an equity question, each of whom is given as a hand or a range."""

from __future__ import annotations

import re
from collections.abc import Iterable
from typing import Any, TypeAlias

from deckkit._support import frames
from deckkit._support.checks import quote
from deckkit.cards import Cards, CardsLike, from_codes, to_codes
from deckkit.errors import ArgumentError, CardError
from deckkit.poker._ranges.range import Range
from deckkit.poker._ranking.reading import MANY_DEALS, listed_hands, read_hand

HoldingLike: TypeAlias = CardsLike | Range

EVERY_HAND = Range("random")

_PLAIN_PLAYERS = frozenset({str, Cards, Range, list, tuple})
"""The types that cannot be a column."""
_PLAYER_COUNTS = range(2, 11)
_MOST_OMAHA_CARDS = 6


def listed_players(hands: Iterable[HoldingLike]) -> list[HoldingLike]:
    """List the players of one deal, and refuse the columns of many deals."""
    # The checks below take as long as a small question does, and the usual input passes them all.
    if type(hands) is list or type(hands) is tuple:  # noqa: SIM102
        if len(hands) in _PLAYER_COUNTS and _PLAIN_PLAYERS.issuperset(map(type, hands)):
            return list(hands)
    if isinstance(hands, Range):
        raise ArgumentError(f"expected a list of hands or ranges, not {quote(hands)}")
    given: Any = frames.in_memory(hands)
    if frames.is_table(given):
        if len(given) != 1:
            raise ArgumentError(MANY_DEALS)
        given = [frames.cells_of(column)[0] for _, column in frames.named_columns(given)]
    players = listed_hands(given, _PLAYER_COUNTS[-1])
    if len(players) not in _PLAYER_COUNTS:
        raise ArgumentError(f"equity takes 2 to 10 players, not {len(players)}")
    return players


def read_player(hand: HoldingLike, use: int | None) -> Cards | Range:
    """Read one player as cards if that is possible, and otherwise as a range."""
    if isinstance(hand, Range):
        return hand
    if not isinstance(hand, str):
        try:
            return from_codes(read_hand(hand))
        except CardError as error:
            if "Range(" in error.reason:
                raise
            raise CardError(f"{error}; a list is one hand unless it is passed to Range()") from None
    if hand == "random":
        return EVERY_HAND
    try:
        codes = to_codes(hand)
    except CardError:
        return Range(hand)
    if len(codes) == 2:
        return from_codes(codes)
    if hand.strip().lower() == "jk":  # King-jack, not a joker.
        return Range(hand)
    # Pairs of cards are a range if commas part them, and one hand if spaces do and use= is set.
    has_commas = bool(re.search("[,;]", hand))
    counts = len(re.findall(r"[^\s,;]+", hand)), len(re.findall("[^,;]+", hand.strip()))
    if not codes or len(codes) / 2 not in counts:
        return from_codes(codes)
    could_be_one_hand = len(codes) <= _MOST_OMAHA_CARDS and len(set(codes)) == len(codes)
    if could_be_one_hand and has_commas == (use is not None):
        pairs = re.findall("....", str(from_codes(codes)).replace(" ", ""))
        raise CardError(
            f"{quote(hand)} could be one Omaha hand or a range of {len(pairs)} hold'em hands: "
            f"write {''.join(pairs)!r} with use=2 for the hand, or {','.join(pairs)!r} without "
            "use= for the range"
        )
    return Range(hand) if use is None or has_commas else from_codes(codes)
