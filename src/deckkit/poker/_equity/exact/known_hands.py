"""Exact equity of known hold'em hands after the flop, in plain loops that mypyc compiles well.

This is the method of ``patterns`` without NumPy, whose calls cost more than one spot's work does.
A flop has up to 990 run-outs, but only 91 patterns. Each pattern is played once. The run-outs that
could give someone a flush are then played again, by only those who are drawing to one.
"""

from __future__ import annotations

from functools import cache
from typing import TYPE_CHECKING, Final

import numpy as np

from deckkit.poker._equity.exact import patterns as all_patterns
from deckkit.poker._equity.pot_shares import PARTS_OF_A_POT
from deckkit.poker._ranking import card_sums, high_lookup
from deckkit.poker._ranking.evaluator import evaluator_for
from deckkit.poker._ranking.rankings import HIGH

if TYPE_CHECKING:
    from mypy_extensions import i64
    from numpy.typing import NDArray

_RANKS: Final = card_sums.RANKS
_SUITS: Final = card_sums.SUITS
_FLUSH_SIZE: Final = 5
_BOARD_SIZE: Final = 5
_PARTS_OF_A_POT: Final[int] = PARTS_OF_A_POT
_RANK_KEYS: Final = card_sums.RANK_KEYS
_RANK_BITS: Final = [1 << rank for rank in range(_RANKS)]
_KEY_OF_CODE: Final = [key for key in _RANK_KEYS for _ in range(_SUITS)]
"""Of the card's rank alone."""

_PAIRS: Final[list[tuple[int, int]]] = list(map(tuple, all_patterns.ranks(2).tolist()))
"""The patterns of two cards. The pattern of one card is its rank."""
_PATTERN_OF_PAIR: Final = [
    [_PAIRS.index((min(first, second), max(first, second))) for second in range(_RANKS)]
    for first in range(_RANKS)
]


class _FlushRunOuts:
    """The run-outs that have at least ``needed`` cards of a suit, as three lists of one length."""

    def __init__(self, left: list[int], known_set: int, to_come: int, needed: int) -> None:
        """``left`` counts the live cards by rank. ``known_set`` is what has gone from the suit."""
        suited_ranks: list[int] = []
        left_in_other_suits = left.copy()
        for rank, bit in enumerate(_RANK_BITS):
            if not known_set & bit:
                suited_ranks.append(rank)
                left_in_other_suits[rank] -= 1

        # First, those whose cards are all of the suit. Each can be dealt in one way.
        if to_come == 1:
            patterns, rank_sets = suited_ranks, [_RANK_BITS[rank] for rank in suited_ranks]
        else:
            patterns, rank_sets = [], []
            for position, high in enumerate(suited_ranks):
                pattern_with, bit = _PATTERN_OF_PAIR[high], _RANK_BITS[high]
                for low in suited_ranks[:position]:
                    patterns.append(pattern_with[low])
                    rank_sets.append(bit + _RANK_BITS[low])
        ways = [1] * len(patterns)

        if to_come == 2 and needed <= 1:  # One card of the suit, and one of another.
            for rank in suited_ranks:
                patterns += _PATTERN_OF_PAIR[rank]
                rank_sets += [_RANK_BITS[rank]] * _RANKS
                ways += left_in_other_suits
        if needed <= 0:  # No card of the suit.
            ways_without = _ways_by_pattern(left_in_other_suits, to_come)
            patterns += range(len(ways_without))
            rank_sets += [0] * len(ways_without)
            ways += ways_without

        self.patterns = patterns
        self.rank_sets = rank_sets
        """The ranks that each has in the suit."""
        self.ways = ways


class _Showdowns:
    """Counts run-outs by who wins them. A set of winners has a bit for each player."""

    def __init__(self, strengths: list[list[int]], ways: list[int]) -> None:
        """Play each pattern, given each player's strength on it and the ways to deal it."""
        best = self._best = strengths[0].copy()
        leaders = self._leaders = [1] * len(ways)
        for player in range(1, len(strengths)):
            bit = 1 << player
            for pattern, strength in enumerate(strengths[player]):
                if strength > best[pattern]:
                    best[pattern], leaders[pattern] = strength, bit
                elif strength == best[pattern]:
                    leaders[pattern] = leaders[pattern] | bit
        # Here and below, += on an item would be slower once compiled.
        counts = self._counts = [0] * (1 << len(strengths))
        for pattern, winners in enumerate(leaders):
            counts[winners] = counts[winners] + ways[pattern]
        self._players = len(strengths)

    def add_flushes(self, held: list[bytes], known: bytes, left: list[int], to_come: int) -> None:
        """Move each run-out that a flush wins from its pattern's winners to its own."""
        suit_counts = [_suit_counts(cards) for cards in held]
        # A flush needs three of its suit on the board, so no run-out is played for two suits.
        for suit in range(_SUITS):
            most_held = 0
            drawing: list[tuple[int, int]] = []
            for player, counts in enumerate(suit_counts):
                if counts[suit] + to_come >= _FLUSH_SIZE:
                    most_held = max(most_held, counts[suit])
                    drawing.append((1 << player, _rank_set(held[player], suit)))
            if drawing:
                needed = _FLUSH_SIZE - most_held
                self._play(_FlushRunOuts(left, _rank_set(known, suit), to_come, needed), drawing)

    def _play(self, run_outs: _FlushRunOuts, drawing: list[tuple[int, int]]) -> None:
        """``drawing`` has the bit of each player who may make the flush, and their ranks in it."""
        suited, counts = high_lookup.TABLES.suited, self._counts
        rank_sets, ways = run_outs.rank_sets, run_outs.ways
        for index, pattern in enumerate(run_outs.patterns):
            count, rank_set = ways[index], rank_sets[index]
            if not count:
                continue
            # Seven cards with a flush hold no full house, so a flush only ever improves a hand.
            best, winners = self._best[pattern], 0
            for bit, held_set in drawing:
                flush = ord(suited[held_set | rank_set])
                if flush > best:
                    best, winners = flush, bit
                elif flush == best:  # It may tie with the finished hand of a pattern's leader.
                    winners = (winners or self._leaders[pattern]) | bit
            if winners:
                leaders = self._leaders[pattern]
                counts[leaders] = counts[leaders] - count
                counts[winners] = counts[winners] + count

    def chances(self) -> list[list[float]]:
        by_winners = {winners: count for winners, count in enumerate(self._counts) if count}
        return chances(by_winners, self._players)


def shares(hands: list[bytes], board: bytes, known: bytes) -> list[list[float]]:
    """Return the players' equities, their chances to win, and their chances to tie.

    Each hand has two cards and the board has three to five. ``known`` is all of those and the dead
    cards, which must be different natural cards.
    """
    held = [hand + board for hand in hands]
    to_come = _BOARD_SIZE - len(board)
    if not to_come:
        return _Showdowns([[high_lookup.strength_of_codes(cards)] for cards in held], [1]).chances()
    left = _left_by_rank(known)
    strengths = [_strengths_by_pattern(cards, left, to_come) for cards in held]
    showdowns = _Showdowns(strengths, _ways_by_pattern(left, to_come))
    showdowns.add_flushes(held, known, left, to_come)
    return showdowns.chances()


def river_shares_against_random(
    hand: bytes, board: bytes, known: bytes, hand_is_first: bool
) -> list[list[float]]:
    """Do what :func:`shares` does, for one hand against a random one on a full board."""
    # The random hand's two cards join the board's five just as a run-out would join a player's.
    left = _left_by_rank(known)
    own = [high_lookup.strength_of_codes(hand + board)] * len(_PAIRS)
    showdowns = _Showdowns([_strengths_by_pattern(board, left, 2), own], _ways_by_pattern(left, 2))
    showdowns.add_flushes([board], known, left, 2)
    return [row[::-1] if hand_is_first else row for row in showdowns.chances()]


def _left_by_rank(known: bytes) -> list[int]:
    left = [_SUITS] * _RANKS
    for code in known:
        left[code // _SUITS] = left[code // _SUITS] - 1
    return left


def _rank_set(codes: bytes, suit: int) -> int:
    """Return the ranks that the cards have in one suit."""
    rank_set = 0
    for code in codes:
        if code % _SUITS == suit:
            rank_set += _RANK_BITS[code // _SUITS]
    return rank_set


def _suit_counts(codes: bytes) -> list[int]:
    counts = [0] * _SUITS
    for code in codes:
        suit = code % _SUITS
        counts[suit] = counts[suit] + 1
    return counts


def _ways_by_pattern(left: list[int], size: int) -> list[int]:
    """Count the ways to deal each pattern of one or two cards, given the cards left by rank."""
    if size == 1:
        return left.copy()
    return [
        left[high] * left[low] if high != low else left[high] * (left[high] - 1) // 2
        for low, high in _PAIRS
    ]


def _strengths_by_pattern(held: bytes, left: list[int], to_come: int) -> list[int]:
    """Return what some cards make with each pattern, flushes apart.

    The strength on a pattern that cannot be dealt means nothing.
    """
    if not high_lookup.TABLES.unsuited:
        high_lookup.load_tables()
    key: i64 = 0
    for code in held:
        key += _KEY_OF_CODE[code]
    if to_come == 2:
        row_of_key, table = _strengths_with_pairs()
        row: list[int] = table[row_of_key[key]].tolist()
        return row
    # A rank that has no card left might make five of a kind, which has no key.
    return [
        high_lookup.unsuited_strength(key + rank_key) if left[rank] else 0
        for rank, rank_key in enumerate(_RANK_KEYS)
    ]


@cache
def _strengths_with_pairs() -> tuple[dict[int, int], NDArray[np.object_]]:
    """Return a row number for the key of any five cards, and those rows of strengths by pattern.

    Reading a row takes a tenth of the time of 91 lookups in the pure build. The rows share one
    Python integer for each strength, so that reading them makes none.
    """
    keys = all_patterns.keys(_BOARD_SIZE).tolist()
    table = all_patterns.unsuited_strengths(evaluator_for(HIGH), None)
    strengths = np.arange(table.max() + 1).astype(object)
    return {key: row for row, key in enumerate(keys)}, strengths.take(table)


def chances(by_winners: dict[int, int], players: int) -> list[list[float]]:
    """Turn counts of deals into what ``shares`` returns. A key has a bit for each winner."""
    parts_won, wins, ties = [0] * players, [0] * players, [0] * players
    for winners, count in by_winners.items():
        sharing = winners.bit_count()
        outcomes = wins if sharing == 1 else ties
        for player in range(players):
            if (winners >> player) & 1:
                parts_won[player] = parts_won[player] + count * (_PARTS_OF_A_POT // sharing)
                outcomes[player] = outcomes[player] + count
    total = sum(by_winners.values())
    return [
        [parts / (total * _PARTS_OF_A_POT) for parts in parts_won],
        [own / total for own in wins],
        [own / total for own in ties],
    ]
