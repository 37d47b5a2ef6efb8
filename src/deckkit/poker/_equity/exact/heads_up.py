"""Exact equity of two hold'em players after the flop, where either or both may have a range.

Each holding of one player is compared with all of the other's at once, on every run-out. No
match-ups or boards are listed, and few hands are ranked. The run-outs are laid out as a grid, with
a row for each choice of suits and a column for each pattern. For one card to come that is::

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

from collections.abc import Callable
from functools import cache, partial
from itertools import product
from math import comb
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from deckkit._support import blocks
from deckkit.poker._equity import pot_shares
from deckkit.poker._equity.exact import patterns
from deckkit.poker._equity.question import Question
from deckkit.poker._ranges.range import Range
from deckkit.poker._ranges.starting_hands import COMBO_BITS, COMBO_INDEX, COMBOS
from deckkit.poker._ranking.card_sums import NATURAL_CARDS, RANK_KEYS, SUITS, rank_sets_of
from deckkit.poker._ranking.hand_order import HAND_SIZE

if TYPE_CHECKING:
    from numpy.typing import NDArray

_COMPARISONS_AT_ONCE = 2**19
"""Few enough to stay in cache."""
_COLUMNS = (1, 16, 92)
"""By cards to come. With the 13 and 91 patterns padded so, a grid fills whole words."""


class _Holdings(NamedTuple):
    combos: NDArray[np.intp]
    """Rows of ``COMBOS``."""
    weights: NDArray[np.float64]


def plan(
    question: Question, most_matchups: int, workers: int
) -> Callable[[], list[list[float]]] | None:
    """Return a function that counts the players' equities, wins and ties.

    Return None if there are too many match-ups to try, or if none of them can be dealt.
    """
    first, second = _holdings(question, 0), _holdings(question, 1)
    if len(first.combos) * len(second.combos) > most_matchups:
        return None
    # NumPy is quickest with the longer axis last.
    narrow_is_first = len(first.combos) <= len(second.combos)
    narrow, wide = (first, second) if narrow_is_first else (second, first)
    weights = narrow.weights[:, None] * wide.weights
    if not question.known_hands:  # A range has already lost the holdings that a known hand blocks.
        shared_cards = COMBO_BITS.take(narrow.combos)[:, None] & COMBO_BITS.take(wide.combos)
        np.putmask(weights, shared_cards, 0)
        if not np.count_nonzero(weights):
            return None
    combos = np.concatenate([narrow.combos, wide.combos])
    return partial(_shares, question, combos, weights, narrow_is_first, workers)


def _holdings(question: Question, player: int) -> _Holdings:
    hand = question.players[player]
    if not isinstance(hand, Range):
        first, second = hand.code_bytes
        return _Holdings(COMBO_INDEX[first, second : second + 1], np.ones(1))
    combos = question.combos[player]
    weights = hand._weights.take(combos)
    return _Holdings(combos, weights / weights[weights.argmax()])  # Quicker than max().


def _shares(
    question: Question,
    combos: NDArray[np.intp],
    weights: NDArray[np.float64],
    narrow_is_first: bool,
    workers: int,
) -> list[list[float]]:
    """Play the narrower range against the wider. ``combos`` has their holdings in that order.

    ``weights`` says how likely each match-up is, in shape (narrow, wide).
    """
    strengths = _strengths(question, combos)
    narrow_count = len(weights)
    narrow, wide = strengths[:narrow_count, None], strengths[narrow_count:]
    counts = np.empty((3, *weights.shape))
    wins, losses, ties = counts  # By match-up, how many run-outs end so for the narrower range.
    if question.cards_to_come:
        allowed = _allowed(question, combos)
        narrow_allows, wide_allows = allowed[:narrow_count, None], allowed[narrow_count:]

        def compare(start: int, stop: int) -> None:
            rows = slice(start, stop)
            both_allow = narrow_allows[rows] & wide_allows
            wins[rows] = pot_shares.count_allowed(both_allow, narrow[rows] > wide)
            ties[rows] = pot_shares.count_allowed(both_allow, narrow[rows] == wide)

        step = max(1, _COMPARISONS_AT_ONCE // wide.size)
        blocks.run_blocks(compare, narrow_count, step, workers)
    else:
        wins[:] = (narrow > wide)[..., 0]
        ties[:] = (narrow == wide)[..., 0]
    run_outs = comb(question.live_count - question.cards_in_ranges, question.cards_to_come)
    losses[:] = run_outs - wins - ties

    counts *= weights
    won, lost, tied = np.add.reduce(counts, axis=(1, 2)).tolist()
    if not narrow_is_first:
        won, lost = lost, won
    total = won + lost + tied
    return [
        [(won + tied / 2) / total, (lost + tied / 2) / total],
        [won / total, lost / total],
        [tied / total, tied / total],
    ]


class _Grouping(NamedTuple):
    """The different values among some items, and which of them each item has."""

    values: NDArray[np.intp]
    groups: NDArray[np.intp]


def _grouped(items: NDArray[np.integer]) -> _Grouping:
    values, groups = np.unique(items.astype(np.intp), axis=0, return_inverse=True)
    return _Grouping(values, groups.reshape(-1))


class _Combos:
    """The rows of ``COMBOS``, grouped by their ranks, and by their ranks in each suit."""

    def __init__(self) -> None:
        by_suit = rank_sets_of(COMBOS.T)
        self.by_key = _grouped(patterns.keys_of(COMBOS.T))
        self.by_rank_set = list(map(_grouped, by_suit))
        self.suit_counts = np.bitwise_count(by_suit)


class _Grid:
    """The run-outs of none, one or two cards."""

    def __init__(self, size: int) -> None:
        suits = np.array(list(product(range(SUITS), repeat=size)), np.intp)
        ranks = patterns.ranks(size)
        padded_ranks = np.resize(ranks, (_COLUMNS[size], size))
        cards = padded_ranks * SUITS + suits[:, None]  # In shape (rows, columns, cards).
        self.row_count = len(suits)
        self.keys = patterns.keys_of(cards[0].T)
        """By column."""
        self.rows_by_rank_sets = list(map(_grouped, rank_sets_of(np.moveaxis(cards, -1, 0))))
        """For each suit, the rows grouped by the ranks that their run-outs have in it."""
        if not size:
            return

        # A pair of one rank is in the grid in both orders, and also as the same card twice.
        is_in_order = (np.diff(cards) > 0).all(axis=-1)
        is_real = is_in_order & (np.arange(len(padded_ranks)) < len(ranks))
        lacks_card = (cards != np.arange(NATURAL_CARDS)[:, None, None, None]).all(axis=-1)
        self.allowed_by_card = pot_shares.pack((lacks_card & is_real).reshape(NATURAL_CARDS, -1))
        self.allowed_by_combo = np.bitwise_and.reduce(self.allowed_by_card[COMBOS.T])


_combos = cache(_Combos)
_grid = cache(_Grid)


def _allowed(question: Question, combos: NDArray[np.intp]) -> NDArray[np.uint64]:
    """Return packed bits for the run-outs that each holding allows, with cards still to come.

    Those are the ones that have none of its cards, and no known card.
    """
    grid = _grid(question.cards_to_come)
    known = np.frombuffer(question.known_codes, np.uint8)
    by_holding: NDArray[np.uint64] = grid.allowed_by_combo.take(combos, axis=0)
    by_holding &= np.bitwise_and.reduce(grid.allowed_by_card.take(known, axis=0))
    return by_holding


def _strengths(question: Question, combos: NDArray[np.intp]) -> NDArray[np.int16]:
    """Rank these rows of ``COMBOS`` on every run-out, in shape (holdings, run-outs)."""
    [evaluator] = question.evaluators
    held, grid = _combos(), _grid(question.cards_to_come)
    board_key = 0
    board_sets = [0] * SUITS
    for code in question.board_codes:
        rank, suit = divmod(code, SUITS)
        board_key += RANK_KEYS[rank]
        board_sets[suit] |= 1 << rank

    keys = held.by_key.values[:, None, None] + (grid.keys + board_key)
    by_key = evaluator.unsuited(keys, question.ranked_size).repeat(grid.row_count, axis=1)
    best = by_key.take(held.by_key.groups.take(combos), axis=0)

    for suit, board_set in enumerate(board_sets):
        must_hold = HAND_SIZE - board_set.bit_count() - question.cards_to_come
        if must_hold > patterns.PAIR:
            continue
        drawing = (held.suit_counts[suit].take(combos) >= must_hold).nonzero()[0]
        own, dealt = held.by_rank_set[suit], grid.rows_by_rank_sets[suit]
        groups = own.groups.take(combos.take(drawing))
        is_few = len(groups) < len(own.values)  # Then it is quicker not to rank every group.
        rank_sets = own.values.take(groups) if is_few else own.values
        flushes = evaluator.suited.take(rank_sets[:, None, None] | (dealt.values | board_set))
        flushes = flushes.take(dealt.groups, axis=1)
        if not is_few:
            flushes = flushes.take(groups, axis=0)
        best[drawing] = np.maximum(flushes, best.take(drawing, axis=0), out=flushes)
    return best.reshape(len(combos), -1)
