"""Exact equity before the flop, by counting boards instead of listing them.

Flushes apart, only a board's ranks matter, and there are 6,175 patterns of them. A flush needs
three board cards of its suit, which only one suit can have; so the boards that make one are counted
by that suit's ranks and the pattern of the other cards, and taken off their pattern's count.
"""

from __future__ import annotations

from collections.abc import Sequence
from functools import cache
from itertools import combinations_with_replacement
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from deckkit import _work
from deckkit._work import Progress
from deckkit.poker import _keys, _showdown, _tables
from deckkit.poker._evaluator import Evaluator, choices
from deckkit.poker._ladder import HAND_SIZE
from deckkit.poker._spot import BOARD_SIZE, Holdings, Spot

if TYPE_CHECKING:
    from numpy.typing import NDArray

_FROM_HAND = 2
_RANK_KEYS = np.array(_keys.RANK_KEYS)
_SECONDS_A_PLAYER = 0.5e-3
_MATCHUPS_AT_ONCE = 16


def applies(spot: Spot) -> bool:
    """Whether a flush takes at most two of a player's cards, and is never to be avoided."""
    plain = not any(
        judge.is_wild or (judge.ladder.order.lowest_wins and len(judge.ladder.suited))
        for judge in spot.judges
    )
    return (
        plain
        and spot.missing == BOARD_SIZE
        and (spot.hand_size if spot.use is None else spot.use) == _FROM_HAND
    )


def seconds(spot: Spot, holdings: Sequence[Holdings], matchups: int) -> float:
    return matchups * len(holdings) * len(spot.judges) * _SECONDS_A_PLAYER


class _Patterns:
    """The multisets of ``size`` ranks."""

    def __init__(self, size: int) -> None:
        every = [
            ranks
            for ranks in combinations_with_replacement(range(_keys.RANKS), size)
            if size < 5 or ranks[0] != ranks[4]
        ]
        self.ranks = np.array(every, np.intp).reshape(len(every), size)
        self.keys = _RANK_KEYS[self.ranks].sum(axis=1)
        repeats = np.tril(self.ranks[:, :, None] == self.ranks[:, None, :], -1).sum(axis=2)
        self._factors = np.ascontiguousarray((self.ranks * 4 + repeats).T)

    def ways(self, live: NDArray[np.intp]) -> NDArray[np.float64]:
        """In how many ways each can be dealt, with this many live cards of each rank."""
        factors = np.maximum(live[:, None] - np.arange(4), 0) / np.arange(1, 5)
        ways: NDArray[np.float64] = factors.take(self._factors).prod(axis=0).round()
        return ways


class _Suited(NamedTuple):
    """The boards with some number of cards in one suit."""

    masks: NDArray[np.intp]
    triples: NDArray[np.intp]
    """The masks of each three of those cards."""
    others: _Patterns
    pattern: NDArray[np.intp]
    """By mask and pattern of the others, the whole board's pattern."""


@cache
def _shapes() -> tuple[_Patterns, dict[int, _Suited]]:
    boards = _Patterns(BOARD_SIZE)
    by_key = boards.keys.argsort()
    suited = {}
    for size in range(HAND_SIZE - _FROM_HAND, BOARD_SIZE + 1):
        ranks, others = choices(_keys.RANKS, size), _Patterns(BOARD_SIZE - size)
        keys = _RANK_KEYS[ranks].sum(axis=1)[:, None] + others.keys
        pattern = by_key[np.searchsorted(boards.keys, keys, sorter=by_key)]
        triples = (1 << ranks[:, choices(size, 3)]).sum(axis=2)
        suited[size] = _Suited((1 << ranks).sum(axis=1), triples, others, pattern)
    return boards, suited


def figures(
    spot: Spot,
    holdings: Sequence[Holdings],
    picks: NDArray[np.int32],
    detail: bool,
    workers: int,
    progress: Progress | None,
) -> NDArray[np.float64]:
    """Return shape (players, match-ups, figures), summed over the boards that each allows."""
    counter = _Counter(spot, detail)

    def some_matchups(start: int, stop: int) -> list[NDArray[np.float64]]:
        return [
            counter.figures(
                [own.cards[pick].tolist() for own, pick in zip(holdings, chosen, strict=True)]
            )
            for chosen in picks.T[start:stop]
        ]

    parts = _work.in_blocks(some_matchups, picks.shape[1], _MATCHUPS_AT_ONCE, workers, progress)
    return np.stack([one for part in parts for one in part], axis=1)


class _Counter:
    def __init__(self, spot: Spot, detail: bool) -> None:
        self._spot, self._ladder = spot, spot.judges[0].ladder if detail else None
        self._boards, self._suited = _shapes()
        self._flushes = _tables.suited_table(spot.judges[0].ladder)
        self._unsuited = cache(self._rank_patterns)

    def _rank_patterns(self, judge: Evaluator, ranks: tuple[int, ...]) -> NDArray[np.int16]:
        own, shared = _RANK_KEYS[list(ranks)], self._boards.keys[None]
        if self._spot.use is not None:
            shared = _RANK_KEYS[self._boards.ranks.T[choices(BOARD_SIZE, 3)]].sum(axis=1)
        pairs = np.unique(own[choices(len(ranks), _FROM_HAND)].sum(axis=1))
        best: NDArray[np.int16] = np.max(
            [judge.unsuited(shared + pair, self._spot.size) for pair in pairs], axis=(0, 1)
        )
        return best

    def _best_flushes(
        self, own: list[int], shape: _Suited, rows: NDArray[np.intp]
    ) -> NDArray[np.int16]:
        """``own`` are the bits of the hand's ranks in the suit."""
        if self._spot.use is None:
            return self._flushes.take(shape.masks[rows] | sum(own))
        if len(own) < _FROM_HAND:
            return np.zeros(len(rows), np.int16)
        pairs = np.array(own)[choices(len(own), _FROM_HAND)].sum(axis=1)
        best: NDArray[np.int16] = self._flushes[shape.triples[rows].T | pairs[:, None, None]].max(
            axis=(0, 1)
        )
        return best

    def figures(self, hands: list[list[int]]) -> NDArray[np.float64]:
        is_live = np.zeros(52, np.intp)
        is_live[self._spot.live] = 1
        is_live[hands] = 0
        by_suit = is_live.reshape(-1, 4).T
        live = by_suit.sum(axis=0)
        main, *low = (
            np.array(
                [self._unsuited(judge, tuple(sorted(code // 4 for code in hand))) for hand in hands]
            )
            for judge in self._spot.judges
        )
        plain = self._boards.ways(live)
        weights, mains, patterns = [plain], [main], [np.arange(len(plain))]
        for suit, in_suit in enumerate(by_suit if self._flushes[-1] else ()):
            gone = int(((1 - in_suit) << np.arange(_keys.RANKS)).sum())
            owns = [[1 << code // 4 for code in hand if code % 4 == suit] for hand in hands]
            most = min(_FROM_HAND, max(map(len, owns)))
            if self._spot.use is not None and most < _FROM_HAND:
                continue
            for size in range(HAND_SIZE - most, BOARD_SIZE + 1):
                shape = self._suited[size]
                rows = ((shape.masks & gone) == 0).nonzero()[0]
                pattern = shape.pattern[rows]
                flushes = np.array([self._best_flushes(own, shape, rows) for own in owns])
                mains.append(
                    np.maximum(main.take(pattern, axis=1), flushes[:, :, None]).reshape(
                        len(hands), -1
                    )
                )
                weights.append(np.tile(shape.others.ways(live - in_suit), len(rows)))
                patterns.append(pattern.reshape(-1))
                plain -= np.bincount(patterns[-1], weights[-1], len(plain))
        weight = np.concatenate(weights)
        strengths = [
            np.concatenate(mains, axis=1),
            *(table.take(np.concatenate(patterns), axis=1) for table in low),
        ]
        return _showdown.figures(
            strengths, lambda marked: marked.astype(np.float64) @ weight, weight.sum(), self._ladder
        )
