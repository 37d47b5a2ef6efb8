"""Ranking one hand at a time, in plain Python: NumPy's cost per call would dominate."""

from __future__ import annotations

from collections.abc import Iterable, Sequence

import numpy as np

from deckkit._checks import quote
from deckkit._notation import BLACK_JOKER
from deckkit.cards import CARDS, Cards, CardsLike, to_codes
from deckkit.errors import ArgumentError, CardError, NotEnoughCardsError
from deckkit.poker import _keys, _tables
from deckkit.poker._hand import Hand, too_few_for_strength
from deckkit.poker._keys import FLUSH_BITS, HIGH_FIELD, LOW_BITS, LOW_FIELD, SUIT_SHIFT
from deckkit.poker._ladder import HAND_SIZE, high_ladder

# A card's mask and key share one int here. Suits count down from twelve, so a suit's top bit is
# lost at its fifth card: one bit count then rules out duplicates and flushes together.
_MASK_SHIFT = 48
_START: int = FLUSH_BITS | FLUSH_BITS >> 1
_COUNTED_BITS = sum(_keys.CARD_MASKS) << _MASK_SHIFT | FLUSH_BITS
_HIGH_BITS: int = HIGH_FIELD << LOW_BITS
_SUMMANDS: list[int] = [
    (mask << _MASK_SHIFT) + (key & 2**SUIT_SHIFT - 1) - (key >> SUIT_SHIFT << SUIT_SHIFT)
    for mask, key in zip(_keys.CARD_MASKS, _keys.CARD_KEYS, strict=True)
] + [0, 0]

# Filled on first use. Globals are the quickest place to read from, and in a dict, unlike a list,
# -1 does not wrap round to a card.
_last_card: dict[int, int] = {}
_two_cards: dict[int, dict[int, int]] = {}
_low_starts: list[int] = []
_high_places: list[int] = []
_unsuited: Sequence[int] = ()
_suited: Sequence[int] = ()


def _load_tables() -> None:
    global _last_card, _two_cards, _low_starts, _high_places, _unsuited, _suited
    ladder, index = high_ladder(), _keys.rank_index(_tables.USUAL_SIZE)
    _low_starts, _high_places = index.low_starts.tolist(), index.high_places.tolist()
    _unsuited = _tables.unsuited_table(ladder, _tables.USUAL_SIZE).data
    _suited = _tables.suited_table(ladder).data
    cards = dict(enumerate(_SUMMANDS[:BLACK_JOKER]))
    _two_cards = {a: {b: one + two for b, two in cards.items()} for a, one in cards.items()}
    _last_card = {code: one + _START for code, one in cards.items()}  # Last: it means "loaded".


def check_distinct(codes: bytes) -> None:
    """Raise for the first joker or duplicate."""
    seen = set()
    for code in codes:
        if code >= BLACK_JOKER:
            raise CardError(f"{CARDS[code]} is a joker, which has no place in a high hand")
        if code in seen:
            raise CardError(f"duplicate card {CARDS[code]}")
        seen.add(code)


def _strength(codes: bytes) -> int:
    """Check and rank any number of cards; fewer than five give 0."""
    if HAND_SIZE <= len(codes) <= _tables.USUAL_SIZE:
        total = _START
        for code in codes:
            total += _SUMMANDS[code]
        if (total >> _MASK_SHIFT).bit_count() == len(codes):
            if not _last_card:
                _load_tables()
            return _look_up(total)
    check_distinct(codes)
    if len(codes) < HAND_SIZE:
        return 0
    sums = _keys.add_up(np.frombuffer(codes, np.uint8)[None])
    return int(_tables.strengths(high_ladder(), sums, len(codes))[0])


def _look_up(total: int) -> int:
    if flush := ~total & FLUSH_BITS:  # Seven cards cannot also hold a full house or quads.
        suit = (flush.bit_length() - 1 - SUIT_SHIFT) // 4
        return _suited[total >> _MASK_SHIFT + _keys.LANE_BITS * suit & 0xFFFF]
    return _unsuited[
        _low_starts[total & LOW_FIELD] + _high_places[(total & _HIGH_BITS) >> LOW_BITS]
    ]


def strength(cards: CardsLike, board: CardsLike | None = None) -> int:
    """Return the strength of the best five of 5 to 52 cards, from 1 to 7,462.

    A list or tuple of seven integer codes takes the quickest path.

    >>> poker.strength([51, 47, 43, 39, 35, 0, 1])
    7462
    """
    if (type(cards) is list or type(cards) is tuple) and board is None:
        try:
            a, b, c, d, e, f, g = cards
            # Exact types, since True, 1.0 and Rank.THREE would all pass for 1 in a lookup.
            if (
                type(a) is int and type(b) is int and type(c) is int and type(d) is int
                and type(e) is int and type(f) is int and type(g) is int
            ):  # fmt: skip
                total = _two_cards[a][b] + _two_cards[c][d] + _two_cards[e][f] + _last_card[g]
                if (total & _COUNTED_BITS).bit_count() == 11:  # Seven cards, four suits.
                    return _unsuited[
                        _low_starts[total & LOW_FIELD]
                        + _high_places[(total & _HIGH_BITS) >> LOW_BITS]
                    ]
                if (total >> _MASK_SHIFT).bit_count() == 7:
                    return _look_up(total)
        except (ValueError, KeyError):
            pass
    codes = to_codes(cards) if board is None else to_codes(cards) + to_codes(board)
    result = _strength(codes)
    if not result:
        raise too_few_for_strength(len(codes))
    return result


def evaluate(cards: CardsLike, *, board: CardsLike | None = None) -> Hand:
    """Return the best hand that 1 to 52 cards, ``board`` included, can make.

    >>> poker.evaluate("Ks Kd 5h 5c Kh 2d 9s")
    <Hand: full house, kings over fives (Ks Kd Kh 5h 5c)>
    """
    codes = to_codes(cards) if board is None else to_codes(cards) + to_codes(board)
    if not codes:
        raise NotEnoughCardsError("a hand needs at least one card")
    return Hand(codes, _strength(codes))


def winners(hands: Iterable[CardsLike], *, board: CardsLike | None = None) -> tuple[int, ...]:
    """Return the index of the best hand, or of each hand that ties for best.

    No card may appear twice among the hands and the board.

    >>> poker.winners(["Ah 2d", "3h 2c"], board="5c 6d 7h 8s 9c")
    (0, 1)
    """
    if isinstance(hands, str | Cards) or not isinstance(hands, Iterable):
        raise ArgumentError(f"expected a list of hands, not {quote(hands)}")
    held, shared = [Cards(hand) for hand in hands], Cards(() if board is None else board)
    if not held:
        raise ArgumentError("there must be at least one hand")
    check_distinct(to_codes([*held, shared]))
    ranked = [evaluate(hand, board=shared) for hand in held]
    best = max(ranked)
    return tuple(index for index, hand in enumerate(ranked) if hand == best)
