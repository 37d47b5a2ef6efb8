"""Ranking one hand at a time. High hands stay in plain Python, to avoid NumPy's cost per call."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from itertools import combinations

import numpy as np

from deckkit.cards import Cards, CardsLike, to_codes
from deckkit.cards._notation import BLACK_JOKER
from deckkit.errors import CardError, NotEnoughCardsError
from deckkit.poker._ranking import card_sums, lookup_tables
from deckkit.poker._ranking.card_sums import FLUSH_BITS, HIGH_FIELD, LOW_BITS, LOW_FIELD, SUIT_SHIFT
from deckkit.poker._ranking.evaluator import MOST_CARDS, checked_use, evaluator_for
from deckkit.poker._ranking.hand import Hand, too_few_for_strength
from deckkit.poker._ranking.hand_order import HAND_SIZE
from deckkit.poker._ranking.rankings import HIGH, Ranking, checked_ranking
from deckkit.poker._ranking.reading import read_hand, read_hands

# A card's mask and key share one int here. Suits count down from twelve, so a suit's top bit is
# lost at its fifth card: one bit count then rules out duplicates and flushes together.
_MASK_SHIFT = 48
_START: int = FLUSH_BITS | FLUSH_BITS >> 1
_COUNTED_BITS = sum(card_sums.CARD_MASKS) << _MASK_SHIFT | FLUSH_BITS
_HIGH_BITS: int = HIGH_FIELD << LOW_BITS
_SUMMANDS: list[int] = [
    (mask << _MASK_SHIFT) + (key & 2**SUIT_SHIFT - 1) - (key >> SUIT_SHIFT << SUIT_SHIFT)
    for mask, key in zip(card_sums.CARD_MASKS, card_sums.CARD_KEYS, strict=True)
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
    hand_order, index = HIGH._hand_order, card_sums.rank_index(lookup_tables.USUAL_SIZE)
    _low_starts, _high_places = index.low_starts.tolist(), index.high_places.tolist()
    _unsuited = lookup_tables.unsuited_table(hand_order, lookup_tables.USUAL_SIZE).data
    _suited = lookup_tables.suited_table(hand_order).data
    cards = dict(enumerate(_SUMMANDS[:BLACK_JOKER]))
    _two_cards = {a: {b: one + two for b, two in cards.items()} for a, one in cards.items()}
    _last_card = {code: one + _START for code, one in cards.items()}  # Last: it means "loaded".


def best_strength(
    codes: bytes, shared: bytes, ranking: Ranking, use: int | None
) -> tuple[bytes, int]:
    """Check a hand; return the cards it may use and its strength, which is 0 below five cards."""
    together = codes + shared
    if ranking is HIGH and use is None and HAND_SIZE <= len(together) <= lookup_tables.USUAL_SIZE:
        total = _START
        for code in together:
            total += _SUMMANDS[code]
        if (total >> _MASK_SHIFT).bit_count() == len(together):
            if not _last_card:
                _load_tables()
            return together, _look_up(total)
    checked_ranking(ranking)._check(together)
    if len(together) > MOST_CARDS:
        raise CardError(f"a hand has at most {MOST_CARDS} cards, not {len(together):,}")
    options = [together]
    if use is not None:
        use = checked_use(use, len(codes), len(shared))
        rests = list(combinations(shared, HAND_SIZE - use))
        options = [bytes(own + rest) for own in combinations(codes, use) for rest in rests]
    elif len(together) < HAND_SIZE:
        return together, 0
    evaluator, cards = (
        evaluator_for(ranking),
        np.frombuffer(b"".join(options), np.uint8).reshape(len(options), -1),
    )
    strengths = evaluator.strengths(evaluator.add_up(cards), cards.shape[1])
    return options[strengths.argmax()], int(strengths.max())


def _look_up(total: int) -> int:
    if flush := ~total & FLUSH_BITS:  # Seven cards cannot also hold a full house or quads.
        suit = (flush.bit_length() - 1 - SUIT_SHIFT) // 4
        return _suited[total >> _MASK_SHIFT + card_sums.LANE_BITS * suit & 0xFFFF]
    return _unsuited[
        _low_starts[total & LOW_FIELD] + _high_places[(total & _HIGH_BITS) >> LOW_BITS]
    ]


# Its options are not keyword-only, since Python would then take a tenth longer to call it.
def strength(
    cards: CardsLike,
    board: CardsLike | None = None,
    ranking: Ranking = HIGH,
    use: int | None = None,
) -> int:
    """Return just the strength of :func:`evaluate`, for five or more cards.

    A list or tuple of seven integer codes takes the quickest path.

    >>> poker.strength([51, 47, 43, 39, 35, 0, 1])
    7462
    """
    if (
        (type(cards) is list or type(cards) is tuple)
        and board is None
        and ranking is HIGH
        and use is None
    ):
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
    codes, result = best_strength(
        read_hand(cards), b"" if board is None else to_codes(board), ranking, use
    )
    if len(codes) < HAND_SIZE:
        raise too_few_for_strength(len(codes))
    return result


def evaluate(
    cards: CardsLike,
    *,
    board: CardsLike | None = None,
    ranking: Ranking = HIGH,
    use: int | None = None,
) -> Hand:
    """Return the best hand that 1 to 52 cards, ``board`` included, can make.

    With ``use``, exactly that many come from ``cards`` and the rest from the board; Omaha is 2.

    >>> poker.evaluate("Ks Kd 5h 5c Kh 2d 9s")
    <Hand: full house, kings over fives (Ks Kd Kh 5h 5c)>
    """
    codes, result = best_strength(
        read_hand(cards), b"" if board is None else to_codes(board), ranking, use
    )
    if not codes:
        raise NotEnoughCardsError("a hand needs at least one card")
    return Hand(codes, result, ranking)


def winners(
    hands: Iterable[CardsLike],
    *,
    board: CardsLike | None = None,
    ranking: Ranking = HIGH,
    use: int | None = None,
) -> tuple[int, ...]:
    """Return the index of the best hand, or of each hand that ties for best.

    No card may appear twice among the hands and the board. If no low qualifies, no one wins.

    >>> poker.winners(["Ah 2d", "3h 2c"], board="5c 6d 7h 8s 9c")
    (0, 1)
    """
    held, shared = read_hands(hands), Cards(() if board is None else board)
    checked_ranking(ranking)._check(to_codes([*held, shared]))
    ranked = [evaluate(hand, board=shared, ranking=ranking, use=use) for hand in held]
    best = max(ranked)
    return tuple(index for index, hand in enumerate(ranked) if hand == best and hand.qualifies)
