"""Exact equity before the flop, by counting boards instead of listing them.

Flushes apart, only a board's ranks matter, and there are 6,175 patterns of them. A flush needs
three board cards of its suit, which only one suit can have; so the boards that make one are counted
by that suit's ranks and the pattern of the other cards, and what their flushes change is added.
"""

from __future__ import annotations

from collections.abc import Sequence
from functools import cache, lru_cache
from itertools import combinations_with_replacement
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from deckkit._support import blocks
from deckkit._support.blocks import Progress
from deckkit.poker._equity import packed_bits, pot_shares
from deckkit.poker._equity.question import BOARD_SIZE, Holdings, Question
from deckkit.poker._ranking import card_sums, lookup_tables
from deckkit.poker._ranking.evaluator import Evaluator, choices
from deckkit.poker._ranking.hand_order import HAND_SIZE

if TYPE_CHECKING:
    from numpy.typing import NDArray

_FROM_HAND = 2
_RANK_KEYS = np.array(card_sums.RANK_KEYS)
_SECONDS_A_PLAYER = 0.15e-3
_HANDS_AT_ONCE = 32
OMAHA_SLOWDOWN = 15
"""About how many times longer than :func:`seconds` says a long job takes with ``use=2``."""


def applies(question: Question) -> bool:
    """Whether a flush takes at most two of a player's cards, and is never to be avoided."""
    plain = not any(
        evaluator.is_wild or evaluator.hand_order.avoids_flushes
        for evaluator in question.evaluators
    )
    return (
        plain
        and question.missing == BOARD_SIZE
        and (question.hand_size if question.use is None else question.use) == _FROM_HAND
    )


def seconds(question: Question, holdings: Sequence[Holdings], matchups: int) -> float:
    return matchups * len(holdings) * len(question.evaluators) * _SECONDS_A_PLAYER


class _Patterns:
    """The multisets of ``size`` ranks."""

    def __init__(self, size: int) -> None:
        every = [
            ranks
            for ranks in combinations_with_replacement(range(card_sums.RANKS), size)
            if size < 5 or ranks[0] != ranks[4]
        ]
        self.ranks = np.array(every, np.intp).reshape(len(every), size)
        self.keys = _RANK_KEYS[self.ranks].sum(axis=1)
        repeats = np.tril(self.ranks[:, :, None] == self.ranks[:, None, :], -1).sum(axis=2)
        self._factors = np.ascontiguousarray((self.ranks * 4 + repeats).T)

    def ways(self, live: NDArray[np.intp]) -> NDArray[np.float64]:
        """In how many ways each can be dealt, for each row of live cards by rank."""
        factors = np.maximum(live[:, :, None] - np.arange(4), 0) / np.arange(1, 5)
        each = factors.reshape(len(live), -1).take(self._factors, axis=1, mode="wrap")
        ways: NDArray[np.float64] = each.prod(axis=1).round()
        return ways


class _Suited(NamedTuple):
    """The boards with some number of cards in one suit."""

    masks: NDArray[np.intp]
    """Padded to whole words with repeats, which ``is_listed`` leaves out."""
    is_listed: NDArray[np.bool_]
    triples: NDArray[np.intp]
    """The masks of each three of those cards."""
    others: _Patterns
    pattern: NDArray[np.intp]
    """By pattern of the others and mask, the whole board's pattern."""


@cache
def _shapes() -> tuple[_Patterns, dict[int, _Suited]]:
    boards = _Patterns(BOARD_SIZE)
    by_key = boards.keys.argsort()
    suited = {}
    for size in range(HAND_SIZE - _FROM_HAND, BOARD_SIZE + 1):
        ranks, others = choices(card_sums.RANKS, size), _Patterns(BOARD_SIZE - size)
        is_listed = np.arange(packed_bits.padded(len(ranks))) < len(ranks)
        ranks = np.resize(ranks, (len(is_listed), size))
        keys = others.keys[:, None] + _RANK_KEYS[ranks].sum(axis=1)
        pattern = by_key[np.searchsorted(boards.keys, keys, sorter=by_key)]
        triples = (1 << ranks[:, choices(size, 3)]).sum(axis=2).T
        suited[size] = _Suited((1 << ranks).sum(axis=1), is_listed, triples, others, pattern)
    return boards, suited


def figures(
    question: Question,
    holdings: Sequence[Holdings],
    picks: NDArray[np.int32],
    detail: bool,
    workers: int,
    progress: Progress | None,
) -> NDArray[np.float64]:
    """Return shape (players, match-ups, figures), summed over the boards that each allows."""
    counter = _Counter(question, detail)

    def some_matchups(start: int, stop: int) -> NDArray[np.float64]:
        chosen = zip(holdings, picks[:, start:stop], strict=True)
        return counter.figures(np.array([own.cards[rows] for own, rows in chosen], np.intp))

    block = _HANDS_AT_ONCE // len(holdings)
    parts = blocks.in_blocks(some_matchups, picks.shape[1], block, workers, progress)
    return np.concatenate(list(parts), axis=1)


class _Counter:
    def __init__(self, question: Question, detail: bool) -> None:
        self._question, self._hand_order = (
            question,
            question.evaluators[0].hand_order if detail else None,
        )
        self._boards, self._suited = _shapes()
        self._flushes = lookup_tables.suited_table(question.evaluators[0].hand_order)
        self._unsuited = lru_cache(4096)(self._rank_patterns)

    def _rank_patterns(self, evaluator: Evaluator, ranks: tuple[int, ...]) -> NDArray[np.int16]:
        own, shared = _RANK_KEYS[list(ranks)], self._boards.keys[None]
        if self._question.use is not None:
            shared = _RANK_KEYS[self._boards.ranks.T[choices(BOARD_SIZE, 3)]].sum(axis=1)
        pairs = np.unique(own[choices(len(ranks), _FROM_HAND)].sum(axis=1))
        best: NDArray[np.int16] = np.max(
            [evaluator.unsuited(shared + pair, self._question.size) for pair in pairs], axis=(0, 1)
        )
        return best

    def _best_flushes(self, own: NDArray[np.intp], shape: _Suited) -> NDArray[np.int16]:
        """``own`` has, along its last axis, each card's bit if it is of the suit."""
        if self._question.use is None:
            held: NDArray[np.intp] = shape.masks | own.sum(axis=-1, keepdims=True)
            return self._flushes.take(held, mode="wrap")
        pairs = own[..., choices(own.shape[-1], _FROM_HAND)].sum(axis=-1)
        best: NDArray[np.int16] = self._flushes.take(shape.triples | pairs[..., None, None]).max(
            axis=(-3, -2)
        )
        return best

    def figures(self, hands: NDArray[np.intp]) -> NDArray[np.float64]:
        """``hands`` has shape (players, match-ups, cards)."""
        is_live = np.zeros((hands.shape[1], 52), np.intp)
        is_live[:, self._question.live] = 1
        is_live[np.arange(len(is_live))[:, None], hands] = 0
        by_suit = is_live.reshape(len(is_live), -1, 4).swapaxes(1, 2)
        live = by_suit.sum(axis=1)
        ranks = np.sort(hands // 4).reshape(-1, hands.shape[2]).tolist()
        kinds: dict[tuple[int, ...], int] = {}
        kind = np.reshape(
            [kinds.setdefault(tuple(own), len(kinds)) for own in ranks], hands.shape[:2]
        )
        tables = [
            np.array([self._unsuited(evaluator, own) for own in kinds])
            for evaluator in self._question.evaluators
        ]
        ways = self._boards.ways(live)
        found = pot_shares.figures(
            [table.take(kind, axis=0) for table in tables],
            lambda marked: np.einsum("pmb,mb->pm", marked, ways),
            ways.sum(axis=1),
            self._hand_order,
        )

        own = np.where(
            hands[:, :, None] % 4 == np.arange(4)[:, None], 1 << hands[:, :, None] // 4, 0
        )
        most = np.count_nonzero(own, axis=-1).max(axis=0)
        for size, shape in self._suited.items() if self._flushes[-1] else ():
            rows, suits = (
                most >= (_FROM_HAND if self._question.use else HAND_SIZE - size)
            ).nonzero()
            if len(rows):
                changes = self._flush_changes(
                    shape,
                    [table.take(shape.pattern, axis=1, mode="wrap") for table in tables],
                    kind[:, rows],
                    own[:, rows, suits],
                    by_suit[rows, suits],
                    live[rows],
                )
                np.add.at(found.swapaxes(0, 1), rows, changes.swapaxes(0, 1))
        return np.maximum(found, 0)  # Thirds that cancel may leave a speck below zero.

    def _flush_changes(
        self,
        shape: _Suited,
        tables: list[NDArray[np.int16]],
        kind: NDArray[np.intp],
        own: NDArray[np.intp],
        in_suit: NDArray[np.intp],
        live: NDArray[np.intp],
    ) -> NDArray[np.float64]:
        """For some pairs of a match-up and a suit: the figures with flushes, less those without."""
        strengths = [table.take(np.stack([kind, kind], axis=1), axis=0) for table in tables]
        with_flushes = strengths[0][:, 0]
        np.maximum(with_flushes, self._best_flushes(own, shape)[:, :, None], out=with_flushes)
        gone = ((1 - in_suit) << np.arange(card_sums.RANKS)).sum(axis=1, keepdims=True)
        allowed = packed_bits.words(((shape.masks & gone) == 0) & shape.is_listed)[:, None]
        ways = shape.others.ways(live - in_suit)

        def change(marked: NDArray[np.bool_]) -> NDArray[np.float64]:
            boards = packed_bits.count(allowed, marked)
            total: NDArray[np.float64] = ((boards[:, 0] - boards[:, 1]) * ways).sum(axis=-1)
            return total

        return pot_shares.figures(strengths, change, 0, self._hand_order)
