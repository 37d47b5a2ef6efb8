"""From arrays of cards to strengths, for one ranking."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from functools import cache, lru_cache
from itertools import combinations
from math import comb, prod
from typing import TYPE_CHECKING

import numpy as np

from deckkit._support.checks import plural, whole_number
from deckkit.cards._notation import BLACK_JOKER, CODES
from deckkit.errors import ArgumentError, NotEnoughCardsError
from deckkit.poker._ranking import card_sums, lookup_tables, search
from deckkit.poker._ranking.card_sums import COUNT_FIELD, JOKER_SHIFT, WILD_SHIFT
from deckkit.poker._ranking.hand_order import HAND_SIZE
from deckkit.poker._ranking.lookup_tables import USUAL_SIZE
from deckkit.poker._ranking.rankings import Ranking

if TYPE_CHECKING:
    from numpy.typing import NDArray

MOST_CARDS = 60
# Ten cards have 1.1 million rank patterns; beyond that a search is the better deal.
_LARGEST_TABLE = 10
_MOST_CHOICES = 10_000
# One thread is quickest with blocks that stay in cache; several want fewer turns at the GIL.
_HANDS_IN_CACHE, _HANDS_A_TURN = 2**15, 2**17
COMPILED_HANDS_AT_ONCE = 2**20
SECONDS_A_HAND = 15e-9


class Evaluator:
    """*Sums* are arrays whose last axis holds a hand's mask and key."""

    def __init__(self, ranking: Ranking) -> None:
        self.ranking, self.hand_order = ranking, ranking._hand_order
        self.is_wild = bool(ranking._wild)
        self.singles = np.zeros((256, 2), np.uint64)
        natural = 0
        for code in {*ranking.pack._codes, *ranking._wild}:
            if code >= BLACK_JOKER:
                self.singles[code] = 0, card_sums.JOKER_KEY
            elif code in ranking._wild:
                self.singles[code] = card_sums.CARD_MASKS[code], card_sums.WILD_KEY
            else:
                self.singles[code] = card_sums.CARD_MASKS[code], card_sums.CARD_KEYS[code]
                natural |= card_sums.CARD_MASKS[code]
        self.natural = np.uint64(natural)
        pairs = np.zeros((256, 256, 2), np.uint64)
        pairs[:CODES, :CODES] = self.singles[:CODES, None] + self.singles[:CODES]
        self._pairs = pairs.reshape(-1, 2)
        self.suited = np.concatenate(
            [
                lookup_tables.suited_table(self.hand_order, wilds)
                for wilds in range(1 + HAND_SIZE * self.is_wild)
            ]
        )

    def __reduce__(self) -> tuple[Callable[[Ranking], Evaluator], tuple[Ranking]]:
        return evaluator_for, (self.ranking,)

    def add_up(self, cards: NDArray[np.uint8]) -> NDArray[np.uint64]:
        """Sum rows of cards, each contiguous. Two neighbouring bytes make one lookup."""
        rows, size = cards.shape
        if size % 2:
            sums = self.singles.take(cards[:, -1], axis=0, mode="wrap")
        else:
            sums = np.zeros((rows, 2), np.uint64)
        if size > 1:
            for pair in cards[:, : size - size % 2].view(np.uint16).T:
                sums += self._pairs.take(pair, axis=0, mode="wrap")
        return sums

    def sound_cards(self, sums: NDArray[np.uint64]) -> NDArray[np.uint8]:
        """Count each row's cards, less at least one for any duplicate or bad code."""
        count: NDArray[np.uint8] = np.bitwise_count(sums[:, 0])
        if self.is_wild:
            count += (sums[:, 1] >> JOKER_SHIFT).astype(np.uint8)
        return count

    def strengths(self, sums: NDArray[np.uint64], size: int) -> NDArray[np.int16]:
        """Rank rows of sums. An unsound row gets some strength that means nothing."""
        masks, keys = sums[:, 0], sums[:, 1].astype(np.int64)
        if size > _LARGEST_TABLE:
            wilds = keys >> WILD_SHIFT & COUNT_FIELD if self.is_wild else None
            bugs = keys >> JOKER_SHIFT & COUNT_FIELD if self.ranking._bug else None
            unsuited = search.best_unsuited(self.hand_order, masks & self.natural, wilds, bugs)
            return np.maximum(unsuited, self._best_flush(masks, keys))
        result = self.unsuited(keys, size)
        if len(self.hand_order.suited):
            rows = _flush_rows(keys)
            result[rows] = self._with_flushes(masks[rows], keys[rows], result[rows])
        return result

    def joined_strengths(self, parts: Iterable[NDArray[np.uint64]], size: int) -> NDArray[np.int16]:
        """Rank several arrays of sums as one.

        Each is done with while it is in cache. Its few flushes wait for the others', since many
        short steps would keep threads queueing at the GIL.
        """
        if size > _LARGEST_TABLE or not len(self.hand_order.suited):
            return np.concatenate([self.strengths(sums, size) for sums in parts])
        found, done = [], 0
        for sums in parts:
            keys = sums[:, 1].astype(np.int64)
            rows = _flush_rows(keys)
            found.append((self.unsuited(keys, size), done + rows, sums.take(rows, axis=0)))
            done += len(keys)
        result: NDArray[np.int16]
        result, rows, sums = map(np.concatenate, zip(*found, strict=True))
        result[rows] = self._with_flushes(sums[:, 0], sums[:, 1].astype(np.int64), result[rows])
        return result

    def _with_flushes(
        self, masks: NDArray[np.uint64], keys: NDArray[np.int64], unsuited: NDArray[np.int16]
    ) -> NDArray[np.int16]:
        if self.hand_order.avoids_flushes:
            unsuited = self._without_flushes(masks, unsuited)
        return np.maximum(unsuited, self._best_flush(masks, keys))

    def is_plain_lookup(self, size: int) -> bool:
        """Whether the better of one unsuited entry and the flush table is all there is to it."""
        return size <= _LARGEST_TABLE and not (self.ranking._bug or self.hand_order.avoids_flushes)

    def unsuited_table(self, size: int) -> NDArray[np.int16]:
        if self.is_wild:
            return lookup_tables.wild_table(self.hand_order, size, 0)
        return lookup_tables.unsuited_table(self.hand_order, max(size, USUAL_SIZE))

    def unsuited(self, keys: NDArray[np.int64], size: int) -> NDArray[np.int16]:
        index = card_sums.rank_index(max(size, USUAL_SIZE))(keys)
        result = self.unsuited_table(size).take(index, mode="wrap")
        if self.ranking._bug:
            rows = (keys >= 1 << JOKER_SHIFT).nonzero()[0]
            bugs = keys[rows] >> JOKER_SHIFT
            for count in range(1, int(bugs.max(initial=0)) + 1):
                some = rows[bugs == count]
                result[some] = lookup_tables.wild_table(self.hand_order, size, count).take(
                    index[some], mode="wrap"
                )
        return result

    def _best_flush(self, masks: NDArray[np.uint64], keys: NDArray[np.int64]) -> NDArray[np.int16]:
        suits: NDArray[np.integer] = card_sums.lanes(masks & self.natural)
        if self.is_wild:
            wilds = np.minimum(keys >> WILD_SHIFT & COUNT_FIELD, HAND_SIZE)
            suits = np.add(suits, wilds << card_sums.RANKS, order="C")
        best: NDArray[np.int16] = self.suited.take(suits, mode="wrap").max(axis=0)
        return best

    def _without_flushes(
        self, masks: NDArray[np.uint64], strengths: NDArray[np.int16]
    ) -> NDArray[np.int16]:
        """Look again where the best ranks are held in one suit only, and so make a flush."""
        lone = search.lone_ranks(masks)
        is_flush = ((search.needs(self.hand_order)[strengths] & ~lone.astype(np.uint64)) == 0).any(
            axis=0
        )
        strengths[is_flush] = 0
        rows = (
            is_flush & (np.bitwise_count(lone).max(axis=0) < np.bitwise_count(masks))
        ).nonzero()[0]
        strengths[rows] = search.best_unsuited(self.hand_order, masks[rows])
        return strengths

    def parts(self, cards: NDArray[np.uint8], use: int | None) -> NDArray[np.uint64]:
        """The sums of each way to pick ``use`` cards from each row, in shape (ways, rows, 2)."""
        if use is None:
            return self.add_up(np.ascontiguousarray(cards))[None]
        singles = self.singles.take(cards.T, axis=0)
        picks = choices(cards.shape[1], use)
        sums = np.zeros((len(picks), len(cards), 2), np.uint64)
        for column in picks.T:
            sums += singles[column]
        return sums

    def best(
        self, held: NDArray[np.uint64], shared: NDArray[np.uint64], size: int
    ) -> NDArray[np.int16]:
        """The best of any part of a hand with any part of a board; their other axes broadcast."""
        shape = np.broadcast_shapes(held.shape[1:], shared.shape[1:])
        ways = len(held) * len(shared)
        if ways == 1 or ways * prod(shape[:-1]) <= _HANDS_A_TURN:
            each = self.strengths(_every_sum(held[:, None], shared[None]), size).reshape(
                ways, *shape[:-1]
            )
            found: NDArray[np.int16] = each[0] if ways == 1 else each.max(axis=0)
            return found
        found = np.zeros(shape[:-1], np.int16)
        for one in held:
            for other in shared:
                strengths = self.strengths(_every_sum(one, other), size)
                np.maximum(found, strengths.reshape(found.shape), out=found)
        return found


def _flush_rows(keys: NDArray[np.int64]) -> NDArray[np.intp]:
    suits = keys + card_sums.FLUSH_BIAS
    suits &= card_sums.FLUSH_BITS
    return np.flatnonzero(suits != 0)


def _every_sum(one: NDArray[np.uint64], other: NDArray[np.uint64]) -> NDArray[np.uint64]:
    """Add and flatten. With the axis of two left last, NumPy would broadcast two items a step."""
    axes = (-1, *range(one.ndim - 1))
    sums: NDArray[np.uint64] = np.add(one.transpose(axes), other.transpose(axes), order="C")
    return sums.reshape(2, -1).T


def hands_at_once(workers: int) -> int:
    return _HANDS_IN_CACHE if workers == 1 else _HANDS_A_TURN


def ways_to_pick(use: int | None, held: int, shared: int) -> int:
    return 1 if use is None else comb(held, use) * comb(shared, HAND_SIZE - use)


@lru_cache(maxsize=32)
def evaluator_for(ranking: Ranking) -> Evaluator:
    return Evaluator(ranking)


@cache
def choices(count: int, size: int) -> NDArray[np.intp]:
    return np.array(list(combinations(range(count), size)), np.intp)


def checked_use(use: int, held: int, shared: int) -> int:
    use = whole_number("use", use, 0, HAND_SIZE)
    if held < use or shared < HAND_SIZE - use:
        raise NotEnoughCardsError(
            f"use={use} needs {plural(use, 'card')} in the hand and {HAND_SIZE - use} on the "
            f"board, not {held} and {shared}"
        )
    if ways_to_pick(use, held, shared) > _MOST_CHOICES:
        raise ArgumentError(f"use={use} leaves more than {_MOST_CHOICES:,} ways to pick five cards")
    return use
