"""A kernel for the usual batch: seven cards a row, none of them wild.

The kernels of ``kernels`` look up each card in a table, one hand at a time. This one sorts each
hand instead, which takes only comparisons of bytes, and so is done for 16 or 32 hands in one
instruction. In a sorted hand a duplicate is beside its twin, and the ranks spell out a key.

The rows go through three passes, a *strip* at a time:

1. The cards are copied into seven *columns*: all the first cards, then all the second, and so on.
2. Each hand is sorted and checked, and its key is written.
3. The keys are looked up.

A key has a *digit* of four bits for each card, in rising order: 1 for a deuce to 13 for an ace::

    byte     0       1       2       3
    bits   0-3 4-7 0-3 4-7 0-3 4-7 0-3 4
    card    0   1   2   3   4   5   6  whether it is a flush
           (the low half)  (the high half)

In the orders that ``can_rank`` accepts, seven cards that hold a flush hold nothing better outside
its suit. So in a flush, a card of another suit repeats the digit before it, or is 0 if it comes
first, and the key names only the flush.

The second pass is fast only while LLVM can vectorise it. That is why it has no branches, and why
each result is cast back to a byte: Numba would widen it to 64 bits.
"""

from __future__ import annotations

from functools import lru_cache
from itertools import chain, combinations_with_replacement
from math import comb
from typing import TYPE_CHECKING, NamedTuple, TypeAlias

import numpy as np
from numpy import uint8

from deckkit._numba.numba_tools import kernel, step
from deckkit._numba.transposing import TILE_ROWS, transpose_tile
from deckkit.poker._ranking.card_sums import NATURAL_CARDS, RANK_KEYS, RANKS, SUITS
from deckkit.poker._ranking.evaluator import Evaluator
from deckkit.poker._ranking.hand_order import HAND_SIZE, Category

if TYPE_CHECKING:
    from numpy.typing import NDArray

_Bytes: TypeAlias = "NDArray[np.uint8]"
_Strengths: TypeAlias = "NDArray[np.int16]"
_Hand: TypeAlias = tuple[uint8, uint8, uint8, uint8, uint8, uint8, uint8]

CARDS = 7
_STRIP_ROWS = 256
_DIGIT_BITS = 4
_DIGITS = RANKS + 1
_LOW_CARDS = 4
_KEY_BYTES = 4
_POSSIBLE_BESIDE_A_FLUSH = {
    Category.PAIR,
    Category.TWO_PAIR,
    Category.THREE_OF_A_KIND,
    Category.STRAIGHT,
}


class _Tables(NamedTuple):
    """A key's strength is ``strengths[by_low_half[low half] + by_high_half[high half]]``."""

    by_low_half: NDArray[np.uint16]
    by_high_half: NDArray[np.uint32]
    strengths: _Strengths
    lowest_code: int
    """The pack runs from this card up to the ace of spades."""
    flush_size: int
    """How many cards of a suit make a flush: more than a hand has, if flushes do not count."""


def can_rank(evaluator: Evaluator) -> bool:
    """Whether no card is wild, and a flush beats whatever else its seven cards could make."""
    if evaluator.is_wild:
        return False
    categories = evaluator.hand_order.order.categories
    if Category.FLUSH not in categories:
        return True
    return _POSSIBLE_BESIDE_A_FLUSH.isdisjoint(categories[categories.index(Category.FLUSH) :])


def rank(evaluator: Evaluator, hands: _Bytes, boards: _Bytes, out: _Strengths) -> int:
    """Rank rows of hands and boards into ``out``, and return how many were ranked.

    It stops before the first strip that has an unsound row.
    """
    hand_width, board_width = (0,) * hands.shape[1], (0,) * boards.shape[1]
    return _rank_strips(_tables_for(evaluator), hands, hand_width, boards, board_width, out)


@lru_cache(maxsize=32)
def _tables_for(evaluator: Evaluator) -> _Tables:
    """Rearrange an evaluator's strengths by key: first without a flush, then with one."""
    every_run = combinations_with_replacement(range(_DIGITS), CARDS)
    digits = np.frombuffer(bytes(chain.from_iterable(every_run)), uint8).reshape(-1, CARDS)

    # The combinatorial number system numbers rising runs of digits without gaps, by adding up a
    # term for each digit. So each half of a key can look up its own part of that sum.
    term_table = [[comb(digit + at, at + 1) for digit in range(_DIGITS)] for at in range(CARDS)]
    terms = np.array(term_table)[np.arange(CARDS), digits]
    low_part, high_part = terms[:, :_LOW_CARDS].sum(axis=1), terms[:, _LOW_CARDS:].sum(axis=1)
    by_low_half, by_high_half = np.zeros(2**16, np.uint16), np.zeros(2**16, np.uint32)
    for is_flush in (0, 1):
        fields = np.column_stack([digits, np.full(len(digits), is_flush, uint8)])
        keys = np.ascontiguousarray(fields[:, ::2] | fields[:, 1::2] << _DIGIT_BITS)
        low_half, high_half = keys.view("<u2").T
        by_low_half[low_half] = low_part
        by_high_half[high_half] = high_part + is_flush * len(digits)

    # A run that no sound hand gives gets a strength that means nothing, and is never read.
    rank_keys = np.array([0, *RANK_KEYS])[digits].sum(axis=1)
    rank_bits = np.array([0, *(1 << rank for rank in range(RANKS))])[digits]
    strengths = np.zeros((2, len(digits)), np.int16)
    strengths[0, low_part + high_part] = evaluator.unsuited(rank_keys, CARDS)
    strengths[1, low_part + high_part] = evaluator.suited[np.bitwise_or.reduce(rank_bits, axis=1)]
    return _Tables(
        by_low_half,
        by_high_half,
        strengths.reshape(-1),
        lowest_code=min(evaluator.ranking.pack.code_bytes),
        flush_size=HAND_SIZE if len(evaluator.hand_order.suited) else CARDS + 1,
    )


@kernel
def _rank_strips(
    tables: _Tables,
    hands: _Bytes,
    hand_width: tuple[int, ...],
    boards: _Bytes,
    board_width: tuple[int, ...],
    out: _Strengths,
) -> int:
    """Run the three passes over each strip. A width is a tuple with an item for each card."""
    columns = np.empty(CARDS * _STRIP_ROWS, uint8)
    board_columns = columns[len(hand_width) * _STRIP_ROWS :]
    keys = np.empty(_KEY_BYTES * _STRIP_ROWS, uint8)
    halves = np.empty(2 * _STRIP_ROWS, np.uint16)
    for start in range(0, len(out), _STRIP_ROWS):
        stop = min(start + _STRIP_ROWS, len(out))
        _copy_to_columns(hands[start:stop], hand_width, columns)
        _copy_to_columns(boards[start:stop], board_width, board_columns)
        if not _write_keys(tables, columns, stop - start, keys):
            return start
        _look_up(tables, keys, halves, out[start:stop])
    return len(out)


@step
def _copy_to_columns(cards: _Bytes, width: tuple[int, ...], columns: _Bytes) -> None:
    is_contiguous = cards.strides == (len(width), 1)
    if is_contiguous and len(cards) == _STRIP_ROWS:
        for row in range(0, _STRIP_ROWS, TILE_ROWS):
            transpose_tile(cards[row:], width, columns[row:], _STRIP_ROWS)
    else:
        for row in range(len(cards)):
            for card in range(len(width)):
                columns[card * _STRIP_ROWS + row] = cards[row, card]


@step
def _write_keys(tables: _Tables, columns: _Bytes, rows: int, keys: _Bytes) -> bool:
    """Write the keys, as a column for each byte, and return whether all the rows are sound."""
    lowest_code, flush_size = uint8(tables.lowest_code), uint8(tables.flush_size)
    any_unsound: bool | np.bool_ = False
    for row in range(rows):
        hand = _sorted_hand(columns, row)
        any_unsound |= _is_unsound(hand, lowest_code)
        suit = _majority_suit(hand)
        is_flush = _count_of_suit(hand, suit) >= flush_size

        digit = uint8(0)
        for pair in range(_KEY_BYTES - 1):
            first = _next_digit(digit, hand[2 * pair], suit, is_flush)
            digit = _next_digit(first, hand[2 * pair + 1], suit, is_flush)
            keys[pair * _STRIP_ROWS + row] = first | digit << _DIGIT_BITS
        last = _next_digit(digit, hand[-1], suit, is_flush)
        keys[(_KEY_BYTES - 1) * _STRIP_ROWS + row] = last | uint8(is_flush) << _DIGIT_BITS
    return not any_unsound


@step
def _look_up(tables: _Tables, keys: _Bytes, halves: NDArray[np.uint16], out: _Strengths) -> None:
    """Join the keys' bytes into halves, which can be vectorised, and then look the halves up."""
    for half in range(2):
        start = 2 * half * _STRIP_ROWS
        for row in range(_STRIP_ROWS):
            low_byte, high_byte = keys[start + row], keys[start + _STRIP_ROWS + row]
            halves[half * _STRIP_ROWS + row] = low_byte | high_byte << 8
    for row in range(len(out)):
        index = tables.by_low_half[halves[row]] + tables.by_high_half[halves[_STRIP_ROWS + row]]
        out[row] = tables.strengths[index]


@step
def _sorted_hand(columns: _Bytes, row: int) -> _Hand:
    """Return a row's cards in rising order, by a sorting network of 16 comparisons."""
    a, g = _in_order(columns[row], columns[row + _STRIP_ROWS])
    c, d = _in_order(columns[row + 2 * _STRIP_ROWS], columns[row + 3 * _STRIP_ROWS])
    e, f = _in_order(columns[row + 4 * _STRIP_ROWS], columns[row + 5 * _STRIP_ROWS])
    b = columns[row + 6 * _STRIP_ROWS]
    (a, c), (b, e), (d, g) = _in_order(a, c), _in_order(b, e), _in_order(d, g)
    (a, b), (c, f), (d, e) = _in_order(a, b), _in_order(c, f), _in_order(d, e)
    (b, c), (e, g) = _in_order(b, c), _in_order(e, g)
    (c, d), (e, f) = _in_order(c, d), _in_order(e, f)
    (b, c), (d, e), (f, g) = _in_order(b, c), _in_order(d, e), _in_order(f, g)
    return a, b, c, d, e, f, g


@step
def _in_order(first: uint8, second: uint8) -> tuple[uint8, uint8]:
    return min(first, second), max(first, second)


@step
def _is_unsound(hand: _Hand, lowest_code: uint8) -> np.bool_:
    """Whether a sorted hand has a duplicate, or a code that is not in the pack."""
    is_unsound = (hand[0] < lowest_code) | (hand[-1] >= uint8(NATURAL_CARDS))
    for card in range(CARDS - 1):
        is_unsound |= hand[card] == hand[card + 1]
    return is_unsound


@step
def _majority_suit(hand: _Hand) -> uint8:
    """Return the suit that most of the cards have, or any suit if there is none.

    Each of its two bits is the one that most of the cards have.
    """
    low_bits = high_bits = uint8(0)
    for card in range(CARDS):
        low_bits = uint8(low_bits + (hand[card] & 1))
        high_bits = uint8(high_bits + (hand[card] & 2))
    # A count of four or more out of seven has its third bit set.
    return uint8((low_bits & 4 | high_bits & 8) >> 2)


@step
def _count_of_suit(hand: _Hand, suit: uint8) -> uint8:
    count = uint8(0)
    for card in range(CARDS):
        count = uint8(count + (_suit_of(hand[card]) == suit))
    return count


@step
def _suit_of(code: uint8) -> uint8:
    return uint8(code & (SUITS - 1))


@step
def _next_digit(previous: uint8, code: uint8, suit: uint8, is_flush: np.bool_) -> uint8:
    """Return a card's digit, or the one before it if the card is no part of the hand's flush."""
    is_left_out = is_flush & (_suit_of(code) != suit)
    return previous if is_left_out else uint8((code >> 2) + 1)
