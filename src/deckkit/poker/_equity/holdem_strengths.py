"""The strength of many hold'em holdings on every *run-out*: the cards that complete the board.

Few hands are ranked to do it. The run-outs are laid out as a grid, with a row for each choice of
suits and a column for each choice of ranks. For one card to come that is::

    2c 3c 4c ... Ac
    2d 3d 4d ... Ad
    2h 3h 4h ... Ah
    2s 3s 4s ... As

Flushes apart, every row gives the same strengths, so one is looked up and copied. For flushes in a
suit, rows are alike if the same cards of theirs are in that suit. Holdings are grouped likewise.

The grid is for a whole pack, so nothing about it is worked out for a question. The strength of a
holding on a run-out that it does not *allow* means nothing.
"""

from __future__ import annotations

from functools import cache
from itertools import combinations_with_replacement, product
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from deckkit.poker._equity import packed_bits
from deckkit.poker._equity.question import Question
from deckkit.poker._ranges.starting_hands import COMBOS
from deckkit.poker._ranking.card_sums import NATURAL_CARDS, RANK_KEYS, RANKS, SUITS
from deckkit.poker._ranking.hand_order import HAND_SIZE

if TYPE_CHECKING:
    from numpy.typing import NDArray

_HELD = 2
_COLUMNS = (1, 16, 92)
"""By cards to come. With the 13 and 91 choices of ranks padded so, a grid fills whole words."""


class _Grouping(NamedTuple):
    """The different values among some items, and which of them each item has."""

    values: NDArray[np.intp]
    groups: NDArray[np.intp]


def _grouped(items: NDArray[np.intp]) -> _Grouping:
    values, groups = np.unique(items, axis=0, return_inverse=True)
    return _Grouping(values, groups.reshape(-1))


def _keys(cards: NDArray[np.intp]) -> NDArray[np.intp]:
    """Return the key of the ranks of the cards along the last axis."""
    keys: NDArray[np.intp] = np.take(RANK_KEYS, cards // SUITS).sum(axis=-1)
    return keys


def _lanes(cards: NDArray[np.intp], suit: int) -> NDArray[np.intp]:
    """Return the ranks that the cards along the last axis have in one suit."""
    rank_bits = np.where(cards % SUITS == suit, 1 << (cards // SUITS), 0)
    lanes: NDArray[np.intp] = np.bitwise_or.reduce(rank_bits, axis=-1)
    return lanes


class _Combos:
    """The rows of ``COMBOS``, grouped by their ranks, and by their ranks in each suit."""

    def __init__(self) -> None:
        cards = COMBOS.astype(np.intp)
        self.by_key = _grouped(_keys(cards))
        self.by_lane = [_grouped(_lanes(cards, suit)) for suit in range(SUITS)]
        self.suit_counts = [(cards % SUITS == suit).sum(axis=1) for suit in range(SUITS)]


class _Grid:
    """The run-outs of none, one or two cards."""

    def __init__(self, size: int) -> None:
        suits = np.array(list(product(range(SUITS), repeat=size)), np.intp)
        ranks = np.array(list(combinations_with_replacement(range(RANKS), size)), np.intp)
        padded_ranks = np.resize(ranks, (_COLUMNS[size], size))
        cards = padded_ranks * SUITS + suits[:, None]  # In shape (rows, columns, cards).
        self.row_count = len(suits)
        self.keys = _keys(cards[0])
        """By column."""
        self.rows_by_lanes = [_grouped(_lanes(cards, suit)) for suit in range(SUITS)]
        """For each suit, the rows grouped by the ranks that their run-outs have in it."""
        if not size:
            return

        # A pair of one rank is in the grid in both orders, and also as the same card twice.
        is_in_order = (np.diff(cards) > 0).all(axis=-1)
        is_real = is_in_order & (np.arange(len(padded_ranks)) < len(ranks))
        lacks_card = (cards != np.arange(NATURAL_CARDS)[:, None, None, None]).all(axis=-1)
        self.allowed_by_card = packed_bits.pack((lacks_card & is_real).reshape(NATURAL_CARDS, -1))
        self.allowed_by_combo = np.bitwise_and.reduce(self.allowed_by_card[COMBOS.T])


_combos = cache(_Combos)
_grid = cache(_Grid)


def allowed(question: Question, combos: NDArray[np.intp]) -> NDArray[np.uint64]:
    """Return packed bits for the run-outs that each holding allows, with cards still to come.

    Those are the ones that have none of its cards, and no known card.
    """
    grid = _grid(question.cards_to_come)
    known = np.frombuffer(question.known_codes, np.uint8)
    by_holding: NDArray[np.uint64] = grid.allowed_by_combo.take(combos, axis=0)
    by_holding &= np.bitwise_and.reduce(grid.allowed_by_card.take(known, axis=0))
    return by_holding


def strengths(question: Question, combos: NDArray[np.intp]) -> NDArray[np.int16]:
    """Rank these rows of ``COMBOS`` on every run-out, in shape (holdings, run-outs)."""
    [evaluator] = question.evaluators
    held, grid = _combos(), _grid(question.cards_to_come)
    board_key = 0
    board_lanes = [0] * SUITS
    for code in question.board_codes:
        rank, suit = divmod(code, SUITS)
        board_key += RANK_KEYS[rank]
        board_lanes[suit] |= 1 << rank

    keys = held.by_key.values[:, None, None] + (grid.keys + board_key)
    by_key = evaluator.unsuited(keys, question.ranked_size).repeat(grid.row_count, axis=1)
    best = by_key.take(held.by_key.groups.take(combos), axis=0)

    for suit, board_lane in enumerate(board_lanes):
        must_hold = HAND_SIZE - board_lane.bit_count() - question.cards_to_come
        if must_hold > _HELD:
            continue
        drawing = (held.suit_counts[suit].take(combos) >= must_hold).nonzero()[0]
        own, dealt = held.by_lane[suit], grid.rows_by_lanes[suit]
        groups = own.groups.take(combos.take(drawing))
        is_few = len(groups) < len(own.values)  # Then it is quicker not to rank every group.
        lanes = own.values.take(groups) if is_few else own.values
        flushes = evaluator.suited.take(lanes[:, None, None] | (dealt.values | board_lane))
        flushes = flushes.take(dealt.groups, axis=1)
        if not is_few:
            flushes = flushes.take(groups, axis=0)
        best[drawing] = np.maximum(flushes, best.take(drawing, axis=0), out=flushes)
    return best.reshape(len(combos), -1)
