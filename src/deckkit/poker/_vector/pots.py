"""Paying the main pots and side pots of many hands. Arrays are by position and then by hand."""

from __future__ import annotations

import numpy as np

from deckkit.arrays import BoolArray, Int8Array, IntArray
from deckkit.poker._play.rules import Rules
from deckkit.poker._ranking.evaluate_batch import evaluate_batch
from deckkit.poker._ranking.rankings import Ranking

_MORE_THAN_ANY_STACK = 2**62


def strengths(
    rules: Rules, ranking: Ranking, holes: Int8Array, boards: Int8Array, in_hand: BoolArray
) -> IntArray:
    """Rank the hands that reach a showdown, and give the others 0. ``holes`` is by hand first."""
    positions, hands = (in_hand & (in_hand.sum(axis=0, dtype=np.uint8) > 1)).nonzero()
    ranked = np.zeros(in_hand.shape, np.int64)
    if len(hands):
        own = holes.reshape(-1, holes.shape[2]).take(hands * len(in_hand) + positions, axis=0)
        shared = boards.take(hands, axis=0)
        if rules.use is None:
            ranked[positions, hands] = evaluate_batch(np.hstack([own, shared]), ranking=ranking)
        else:
            ranked[positions, hands] = evaluate_batch(
                own, board=shared, ranking=ranking, use=rules.use
            )
    return ranked


def winnings(
    put_in: IntArray, dead_money: IntArray, in_hand: BoolArray, high: IntArray, low: IntArray | None
) -> IntArray:
    """Return what each position takes. Each total that a live hand has put in closes a pot."""
    won = np.zeros_like(put_in)
    floor = np.zeros_like(dead_money)
    contenders, extra = in_hand, dead_money
    while contenders.any():
        total = np.where(contenders, put_in, _MORE_THAN_ANY_STACK).min(axis=0)
        later = contenders & (put_in > total)
        # The last pot also takes what a folded player put in beyond everyone else.
        ceiling = np.where(later.any(axis=0), total, _MORE_THAN_ANY_STACK)
        pot = np.maximum(np.minimum(put_in, ceiling) - floor, 0).sum(axis=0) + extra
        if low is not None:
            low_half = pot // 2 * (low * contenders).any(axis=0)
            won += _shared(low_half, low, contenders)
            pot -= low_half
        won += _shared(pot, high, contenders)
        contenders, floor, extra = later, ceiling, np.zeros_like(extra)
    return won


def _shared(pot: IntArray, strength: IntArray, contenders: BoolArray) -> IntArray:
    """Split pots between their best hands. The odd chips go one each to the first of them."""
    wins = contenders & (strength == (strength * contenders).max(axis=0))
    shares: IntArray = wins * pot
    split = (wins.sum(axis=0, dtype=np.uint8) > 1).nonzero()[0]
    winners = wins.take(split, axis=1)
    winners_so_far = winners.cumsum(axis=0)
    each, odd_chips = np.divmod(pot.take(split), winners_so_far[-1])
    shares[:, split] = winners * (each + (winners_so_far <= odd_chips))
    return shares
