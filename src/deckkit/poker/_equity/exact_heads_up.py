"""Exact equity of two hold'em players after the flop, where either or both may have a range.

Each holding of one player is compared with all of the other's at once, on every run-out. Unlike
``exact_enumerated``, this lists no match-ups and no boards, which is most of a small job.
"""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from math import comb
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from deckkit._support import blocks
from deckkit.poker._equity import holdem_strengths, packed_bits
from deckkit.poker._equity.question import Question
from deckkit.poker._equity.run_out_counts import heads_up_chances
from deckkit.poker._ranges.range import Range
from deckkit.poker._ranges.starting_hands import COMBO_INDEX, COMBOS

if TYPE_CHECKING:
    from numpy.typing import NDArray

_CARD_BITS = (1 << COMBOS.astype(np.int64)).sum(axis=1)
"""By row of ``COMBOS``, a bit for each of its two codes."""
_COMPARISONS_AT_ONCE = 2**19
"""Few enough to stay in cache."""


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
        shared_cards = _CARD_BITS.take(narrow.combos)[:, None] & _CARD_BITS.take(wide.combos)
        weights[shared_cards != 0] = 0
        if not weights.any():
            return None
    combos = np.concatenate([narrow.combos, wide.combos])
    return partial(_shares, question, combos, weights, narrow_is_first, workers)


def _holdings(question: Question, player: int) -> _Holdings:
    hand = question.players[player]
    if not isinstance(hand, Range):
        first, second = hand.code_bytes
        return _Holdings(COMBO_INDEX[first, second : second + 1], np.ones(1))
    combos = question.possible_combos[player]
    weights = hand._weights.take(combos)
    return _Holdings(combos, weights / weights.max())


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
    strengths = holdem_strengths.strengths(question, combos)
    narrow_count = len(weights)
    narrow, wide = strengths[:narrow_count, None], strengths[narrow_count:]
    counts = np.empty((3, *weights.shape))
    wins, losses, ties = counts  # By match-up, how many run-outs end so for the narrower range.
    if question.cards_to_come:
        allowed = holdem_strengths.allowed(question, combos)
        narrow_allows, wide_allows = allowed[:narrow_count, None], allowed[narrow_count:]

        def compare(start: int, stop: int) -> None:
            rows = slice(start, stop)
            both_allow = narrow_allows[rows] & wide_allows
            wins[rows] = packed_bits.count_allowed(both_allow, narrow[rows] > wide)
            ties[rows] = packed_bits.count_allowed(both_allow, narrow[rows] == wide)

        step = max(1, _COMPARISONS_AT_ONCE // wide.size)
        blocks.run_blocks(compare, narrow_count, step, workers)
    else:
        wins[:] = (narrow > wide)[..., 0]
        ties[:] = (narrow == wide)[..., 0]
    run_outs = comb(question.live_count - question.cards_in_ranges, question.cards_to_come)
    losses[:] = run_outs - wins - ties

    counts *= weights
    won, lost, tied = counts.reshape(len(counts), -1).sum(axis=1).tolist()
    if narrow_is_first:
        return heads_up_chances(won, lost, tied)
    return heads_up_chances(lost, won, tied)
