"""From arrays of cards to strengths, for one ranking.

There are two steps. Cards are added up into *sums*: arrays whose last axis holds a hand's mask and
key, as ``card_sums`` describes them. Then the sums are looked up in ``lookup_tables``: every hand
by its ranks, and the few that hold five of a suit by that suit too.

Omaha lets a player use only some of their cards, and only some of the board. The sums of each way
to pick those are called *parts*, and a hand is the best of any of its parts with any of the
board's. Where all the cards may be used there is just one part.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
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
"""A pack with eight jokers."""
SECONDS_A_HAND = 15e-9
"""About what NumPy takes, for deciding whether a job is worth loading the kernels for."""
NUMBA_HANDS_AT_ONCE = 2**20
# One thread is quickest with blocks that stay in cache; several want fewer turns at the GIL.
_HANDS_IN_CACHE = 2**15
_HANDS_A_TURN = 2**17
# Ten cards have 1.1 million multisets of ranks. Beyond that a table is not worth building.
_LARGEST_TABLE = 10
_MOST_WAYS_TO_PICK = 10_000
_BYTE_VALUES = 256


class Evaluator:
    """Adds up and ranks arrays of cards. Get one from :func:`evaluator_for`, which keeps them."""

    sums_by_code: NDArray[np.uint64]
    """The mask and key of each card. Any other byte gets zeros, and so makes a hand unsound."""
    natural_mask: np.uint64
    """The mask of all the cards that are not wild."""
    suited: NDArray[np.int16]
    """The suited tables for 0 to 5 wild cards, end to end, at ``wilds << 13 | rank set``."""

    def __init__(self, ranking: Ranking) -> None:
        self.ranking = ranking
        self.hand_order = ranking._hand_order
        self.is_wild = bool(ranking._wild)

        self.sums_by_code = np.zeros((_BYTE_VALUES, 2), np.uint64)
        natural_mask = 0
        for code in {*ranking.pack.code_bytes, *ranking._wild}:
            if code >= BLACK_JOKER:
                self.sums_by_code[code] = 0, card_sums.JOKER_KEY
            elif code in ranking._wild:
                self.sums_by_code[code] = card_sums.CARD_MASKS[code], card_sums.WILD_KEY
            else:
                self.sums_by_code[code] = card_sums.CARD_MASKS[code], card_sums.CARD_KEYS[code]
                natural_mask |= card_sums.CARD_MASKS[code]
        self.natural_mask = np.uint64(natural_mask)

        two_cards = np.zeros((_BYTE_VALUES, _BYTE_VALUES, 2), np.uint64)
        two_cards[:CODES, :CODES] = self.sums_by_code[:CODES, None] + self.sums_by_code[:CODES]
        self._sums_by_two_codes = two_cards.reshape(-1, 2)

        most_wilds = HAND_SIZE if self.is_wild else 0
        self.suited = np.concatenate(
            [lookup_tables.suited_table(self.hand_order, wilds) for wilds in range(most_wilds + 1)]
        )

    def __reduce__(self) -> tuple[Callable[[Ranking], Evaluator], tuple[Ranking]]:
        return evaluator_for, (self.ranking,)

    def add_up(self, cards: NDArray[np.uint8]) -> NDArray[np.uint64]:
        """Return the sums of rows of cards. Each row must be contiguous in memory."""
        rows, size = cards.shape
        if size % 2:
            sums = self.sums_by_code.take(cards[:, -1], axis=0, mode="wrap")
        else:
            sums = np.zeros((rows, 2), np.uint64)
        if size > 1:
            # Reading two neighbouring cards as one 16-bit number halves the lookups.
            for two_codes in cards[:, : size - size % 2].view(np.uint16).T:
                sums += self._sums_by_two_codes.take(two_codes, axis=0, mode="wrap")
        return sums

    def sound_cards(self, sums: NDArray[np.uint64]) -> NDArray[np.uint8]:
        """Count each row's cards, less at least one for any duplicate or bad code."""
        count: NDArray[np.uint8] = np.bitwise_count(sums[:, 0])
        if self.is_wild:
            count += (sums[:, 1] >> JOKER_SHIFT).astype(np.uint8)
        return count

    def strengths(self, sums: NDArray[np.uint64], size: int) -> NDArray[np.int16]:
        """Rank the sums of hands of ``size`` cards. An unsound row's strength means nothing."""
        masks, keys = sums[:, 0], sums[:, 1].astype(np.int64)
        if size > _LARGEST_TABLE:
            return np.maximum(self._search_unsuited(masks, keys), self._best_flush(masks, keys))
        strengths = self.unsuited(keys, size)
        if len(self.hand_order.suited):
            rows = _flush_rows(keys)
            strengths[rows] = self._with_flushes(masks[rows], keys[rows], strengths[rows])
        return strengths

    def strengths_of_codes(self, hands: Sequence[bytes]) -> NDArray[np.int16]:
        """Rank a few hands that have been checked, and are all of one size."""
        cards = np.frombuffer(b"".join(hands), np.uint8).reshape(len(hands), -1)
        return self.strengths(self.add_up(cards), cards.shape[1])

    def is_plain_lookup(self, size: int) -> bool:
        """Whether a strength is just the greater of two table entries, as the kernels assume."""
        return size <= _LARGEST_TABLE and not (self.ranking._bug or self.hand_order.avoids_flushes)

    def unsuited_table(self, size: int) -> NDArray[np.int16]:
        """Return the unsuited table for hands of ``size`` cards that hold no bug."""
        if self.is_wild:
            return lookup_tables.wild_table(self.hand_order, size, 0)
        return lookup_tables.unsuited_table(self.hand_order, max(size, USUAL_SIZE))

    def unsuited(self, keys: NDArray[np.int64], size: int) -> NDArray[np.int16]:
        """Rank the keys of hands of ``size`` cards as if there were no flushes."""
        index = card_sums.rank_index(max(size, USUAL_SIZE))(keys)
        strengths = self.unsuited_table(size).take(index, mode="wrap")
        if self.ranking._bug:
            rows_with_bugs = (keys >= (1 << JOKER_SHIFT)).nonzero()[0]
            bugs = keys[rows_with_bugs] >> JOKER_SHIFT
            for count in range(1, int(bugs.max(initial=0)) + 1):
                rows = rows_with_bugs[bugs == count]
                table = lookup_tables.wild_table(self.hand_order, size, count)
                strengths[rows] = table.take(index[rows], mode="wrap")
        return strengths

    def _search_unsuited(
        self, masks: NDArray[np.uint64], keys: NDArray[np.int64]
    ) -> NDArray[np.int16]:
        wilds = (keys >> WILD_SHIFT) & COUNT_FIELD if self.is_wild else None
        bugs = (keys >> JOKER_SHIFT) & COUNT_FIELD if self.ranking._bug else None
        return search.best_unsuited(self.hand_order, masks & self.natural_mask, wilds, bugs)

    def _with_flushes(
        self, masks: NDArray[np.uint64], keys: NDArray[np.int64], unsuited: NDArray[np.int16]
    ) -> NDArray[np.int16]:
        """Correct the unsuited strengths of hands that hold five or more of a suit."""
        if self.hand_order.avoids_flushes:
            unsuited = self._avoiding_flushes(masks, unsuited)
        return np.maximum(unsuited, self._best_flush(masks, keys))

    def _best_flush(self, masks: NDArray[np.uint64], keys: NDArray[np.int64]) -> NDArray[np.int16]:
        index: NDArray[np.integer] = card_sums.rank_sets(masks & self.natural_mask)
        if self.is_wild:
            wilds = np.minimum((keys >> WILD_SHIFT) & COUNT_FIELD, HAND_SIZE)
            index = np.add(index, wilds << card_sums.RANKS, order="C")
        best: NDArray[np.int16] = self.suited.take(index, mode="wrap").max(axis=0)
        return best

    def _avoiding_flushes(
        self, masks: NDArray[np.uint64], strengths: NDArray[np.int16]
    ) -> NDArray[np.int16]:
        """Replace each low whose ranks can only be played as a flush with the best that is not."""
        lone = search.lone_ranks(masks)
        needed = search.needed_tallies(self.hand_order)[strengths]
        is_flush = search.must_be_flush(needed, lone.astype(np.uint64))
        strengths[is_flush] = 0
        has_another_suit = np.bitwise_count(lone).max(axis=0) < np.bitwise_count(masks)
        rows = (is_flush & has_another_suit).nonzero()[0]
        strengths[rows] = search.best_unsuited(self.hand_order, masks[rows])
        return strengths

    def parts(self, cards: NDArray[np.uint8], use: int | None) -> NDArray[np.uint64]:
        """Return the sums of each way to pick ``use`` cards of each row: shape (ways, rows, 2)."""
        if use is None:
            return self.add_up(np.ascontiguousarray(cards))[None]
        by_card = self.sums_by_code.take(cards.T, axis=0)
        ways = choices(cards.shape[1], use)
        sums = np.zeros((len(ways), len(cards), 2), np.uint64)
        for picked_card in ways.T:
            sums += by_card[picked_card]
        return sums

    def best(
        self, held: NDArray[np.uint64], shared: NDArray[np.uint64], size: int
    ) -> NDArray[np.int16]:
        """Return the best strength of any part of a hand with any part of a board.

        Both have the shape (ways, ..., 2). The axes in between broadcast, and shape the result.
        """
        shape = np.broadcast_shapes(held.shape[1:-1], shared.shape[1:-1])
        ways = len(held) * len(shared)
        if ways == 1 or ways * prod(shape) <= _HANDS_A_TURN:
            sums = _broadcast_sums(held[:, None], shared[None])
            by_way = self.strengths(sums, size).reshape(ways, *shape)
            best: NDArray[np.int16] = by_way[0] if ways == 1 else by_way.max(axis=0)
            return best
        # All the ways at once would not stay in cache.
        best = np.zeros(shape, np.int16)
        for held_part in held:
            for shared_part in shared:
                strengths = self.strengths(_broadcast_sums(held_part, shared_part), size)
                np.maximum(best, strengths.reshape(shape), out=best)
        return best


@lru_cache(maxsize=32)
def evaluator_for(ranking: Ranking) -> Evaluator:
    return Evaluator(ranking)


def _flush_rows(keys: NDArray[np.int64]) -> NDArray[np.intp]:
    """Return the rows that hold five or more cards of a suit."""
    suits = keys + card_sums.FLUSH_BIAS
    suits &= card_sums.FLUSH_BITS
    return np.flatnonzero(suits != 0)


def _broadcast_sums(first: NDArray[np.uint64], second: NDArray[np.uint64]) -> NDArray[np.uint64]:
    """Add two arrays of sums, and flatten the result to shape (rows, 2)."""
    # With the axis of mask and key left last, NumPy's inner loop would do only two items a step.
    axes = (-1, *range(first.ndim - 1))
    sums: NDArray[np.uint64] = np.add(first.transpose(axes), second.transpose(axes), order="C")
    return sums.reshape(2, -1).T


def hands_at_once(workers: int) -> int:
    """Return how many hands NumPy should rank in one step."""
    return _HANDS_IN_CACHE if workers == 1 else _HANDS_A_TURN


def ways_to_pick(use: int | None, held: int, shared: int) -> int:
    """Count the lookups for a hand of ``held`` cards on a board of ``shared``."""
    return 1 if use is None else comb(held, use) * comb(shared, HAND_SIZE - use)


@cache
def choices(count: int, size: int) -> NDArray[np.intp]:
    """Return each way to pick ``size`` indices below ``count``, in shape (ways, size)."""
    return np.array(list(combinations(range(count), size)), np.intp)


def checked_use(use: int, held: int, shared: int) -> int:
    """Return ``use`` if it suits a hand of ``held`` cards on a board of ``shared``."""
    use = whole_number("use", use, 0, HAND_SIZE)
    if held < use or shared < HAND_SIZE - use:
        raise NotEnoughCardsError(
            f"use={use} needs {plural(use, 'card')} in the hand and {HAND_SIZE - use} on the "
            f"board, not {held} and {shared}"
        )
    if ways_to_pick(use, held, shared) > _MOST_WAYS_TO_PICK:
        raise ArgumentError(
            f"use={use} leaves more than {_MOST_WAYS_TO_PICK:,} ways to pick five cards"
        )
    return use
