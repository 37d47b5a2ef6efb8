"""Ranking one hand at a time.

High hands of five to seven cards go to ``high_lookup``, and every other hand to the ``Evaluator``.

Python runs that module's loop slowly, so in the pure build ``strength`` first tries a shortcut for
seven codes. In it, a card's mask and key (see ``card_sums``) are packed into one integer, so that a
card takes one addition. The *total* of a hand is laid out like this::

    bits  48 and up   32-47                           0-30
          the mask    12 less the cards of each suit  the key's two fields of ranks

The suits count down so that each loses its top bit, worth 8, at its fifth card. One count of bits
then shows both that a hand is sound and that it has no flush.
"""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from functools import partial, update_wrapper
from itertools import combinations

from deckkit._support.build import IS_COMPILED
from deckkit.cards import CardsLike, from_codes, to_codes
from deckkit.errors import CardError, NotEnoughCardsError
from deckkit.poker._ranking import badugi, card_sums, high_lookup, lookup_tables
from deckkit.poker._ranking.card_sums import (
    FLUSH_BITS,
    HIGH_FIELD,
    LOW_BITS,
    LOW_FIELD,
    RANK_SET_BITS,
    SUIT_COUNT_BITS,
    SUIT_SHIFT,
)
from deckkit.poker._ranking.deals import read_hand, read_hands, read_shared_cards
from deckkit.poker._ranking.evaluator import MOST_CARDS, checked_use, evaluator_for
from deckkit.poker._ranking.hand import Hand, too_few_for_strength
from deckkit.poker._ranking.hand_order import HAND_SIZE
from deckkit.poker._ranking.high_lookup import NOT_FOUND, strength_of_codes
from deckkit.poker._ranking.rankings import HIGH, Ranking, checked_ranking

_MASK_SHIFT = 48
_EMPTY_TOTAL: int = 12 * sum(card_sums.SUIT_KEYS)
_MASK_AND_FLUSH_BITS = (sum(card_sums.CARD_MASKS) << _MASK_SHIFT) | FLUSH_BITS
_HIGH_FIELD_BITS: int = HIGH_FIELD << LOW_BITS


def _packed_card(code: int) -> int:
    rank, suit = divmod(code, card_sums.SUITS)
    mask = card_sums.CARD_MASKS[code] << _MASK_SHIFT
    return mask - card_sums.SUIT_KEYS[suit] + card_sums.RANK_KEYS[rank]


# These are filled on first use. Globals are the quickest place to read from, and in a dict, unlike
# a list, -1 does not wrap round to a card.
_two_cards: dict[int, dict[int, int]] = {}
"""By two codes, the sum of their packed cards."""
_last_card: dict[int, int] = {}
"""By code, the packed card with the empty total already added."""
_low_starts: list[int] = []
_high_offsets: list[int] = []
_unsuited: Sequence[int] = ()
_suited: Sequence[int] = ()


def _load_tables() -> None:
    global _last_card, _two_cards, _low_starts, _high_offsets, _unsuited, _suited
    index = card_sums.rank_index(lookup_tables.USUAL_SIZE)
    _low_starts = index.low_starts.tolist()
    _high_offsets = index.high_offsets.tolist()
    # Indexing an array's memoryview gives a plain int.
    _unsuited = lookup_tables.unsuited_table(HIGH._hand_order, lookup_tables.USUAL_SIZE).data
    _suited = lookup_tables.suited_table(HIGH._hand_order).data
    packed = [_packed_card(code) for code in range(card_sums.NATURAL_CARDS)]
    _two_cards = {
        code: {other_code: card + other_card for other_code, other_card in enumerate(packed)}
        for code, card in enumerate(packed)
    }
    # This comes last, since another thread takes it as the sign that all the tables are loaded.
    _last_card = {code: card + _EMPTY_TOTAL for code, card in enumerate(packed)}


def best_strength(
    codes: bytes, shared: bytes, ranking: Ranking, use: int | None
) -> tuple[bytes, int]:
    """Check a hand and its board, and return the cards that it may play and its strength.

    With ``use``, those are the best five. Fewer than five cards have strength 0, but in badugi.
    """
    together = codes + shared
    if ranking is HIGH and use is None:
        found = strength_of_codes(together)
        if found != NOT_FOUND:
            return together, found
    checked_ranking(ranking)._check(together)
    if len(together) > MOST_CARDS:
        raise CardError(f"a hand has at most {MOST_CARDS} cards, not {len(together):,}")
    if ranking._order.is_badugi:
        badugi.check_size(len(together), use)
        return badugi.best_of(together)
    if use is not None:
        use = checked_use(use, len(codes), len(shared))
        board_parts = list(combinations(shared, HAND_SIZE - use))
        options = [bytes(own + part) for own in combinations(codes, use) for part in board_parts]
    elif len(together) >= HAND_SIZE:
        options = [together]
    else:
        return together, 0
    strengths = evaluator_for(ranking).strengths_of_codes(options)
    best = strengths.argmax()
    return options[best], int(strengths[best])


def _flush_strength(total: int) -> int:
    """Return the strength of the total of a sound hand that holds a flush."""
    flush_bit = ~total & FLUSH_BITS
    suit = (flush_bit.bit_length() - 1 - SUIT_SHIFT) // SUIT_COUNT_BITS
    return _suited[(total >> (_MASK_SHIFT + RANK_SET_BITS * suit)) & 0xFFFF]


def _any_strength(
    cards: CardsLike, board: CardsLike | None, ranking: Ranking, use: int | None
) -> int:
    codes, result = best_strength(read_hand(cards), read_shared_cards(board), ranking, use)
    if len(codes) < HAND_SIZE and not result:
        raise too_few_for_strength(len(codes))
    return result


# Its options are not keyword-only, since Python would then take a tenth longer to call it.
def strength(
    cards: CardsLike,
    board: CardsLike | None = None,
    ranking: Ranking = HIGH,
    use: int | None = None,
) -> int:
    """Return just the strength of :func:`evaluate`, for five or more cards.

    A list or tuple of seven integer codes takes the quickest path.

    >>> from deckkit import poker
    >>> poker.strength([51, 47, 43, 39, 35, 0, 1])
    7462
    """
    # The quickest path is written out in full: a loop or a call would cost as much as the lookup.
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
                # Seven different cards, and four suits that each have fewer than five.
                if (total & _MASK_AND_FLUSH_BITS).bit_count() == 7 + 4:
                    return _unsuited[
                        _low_starts[total & LOW_FIELD]
                        + _high_offsets[(total & _HIGH_FIELD_BITS) >> LOW_BITS]
                    ]
                if (total >> _MASK_SHIFT).bit_count() == 7:
                    return _flush_strength(total)
        except ValueError:
            pass  # There are not seven cards.
        except KeyError:  # One is no card, or else the tables are not loaded yet.
            if not _last_card:
                _load_tables()
    return high_lookup.strength(_any_strength, cards, board, ranking, use)


if IS_COMPILED:
    # Just calling a Python function would take longer than the compiled lookup does. So callers go
    # straight to that, which is dressed in this one's name, signature and docstring.
    _strength_in_python = strength
    strength = update_wrapper(partial(high_lookup.strength, _any_strength), _strength_in_python)
    _strength_in_python.__qualname__ = "_strength_in_python"  # So that pickle can find it.


def evaluate(
    cards: CardsLike,
    *,
    board: CardsLike | None = None,
    ranking: Ranking = HIGH,
    use: int | None = None,
) -> Hand:
    """Return the best hand that 1 to 52 cards, ``board`` included, can make.

    With ``use``, exactly that many come from ``cards`` and the rest from the board; Omaha is 2.

    >>> from deckkit import poker
    >>> poker.evaluate("Ks Kd 5h 5c Kh 2d 9s")
    <Hand: full house, kings over fives (Ks Kd Kh 5h 5c)>
    """
    codes, result = best_strength(read_hand(cards), read_shared_cards(board), ranking, use)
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

    >>> from deckkit import poker
    >>> poker.winners(["Ah 2d", "3h 2c"], board="5c 6d 7h 8s 9c")
    (0, 1)
    """
    held = read_hands(hands)
    shared = from_codes(read_shared_cards(board))
    checked_ranking(ranking)._check(to_codes([*held, shared]))
    ranked = [evaluate(hand, board=shared, ranking=ranking, use=use) for hand in held]
    best = max(ranked)
    return tuple(index for index, hand in enumerate(ranked) if hand == best and hand.qualifies)
