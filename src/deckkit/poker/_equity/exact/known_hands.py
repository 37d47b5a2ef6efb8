"""Exact equity of known hold'em hands after the flop, in plain loops that mypyc compiles well.

This is the method of ``patterns`` without NumPy, whose calls cost more than one spot's work does.
A flop has up to 990 run-outs, but only 91 patterns. Each pattern is played once. The run-outs that
give someone a flush are then taken out of their patterns, and played by themselves.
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

    def move_out_of_patterns(self, ways: list[int]) -> None:
        """Stop counting these run-outs under their patterns, and count them at the list's end."""
        own_ways = self.ways
        for index, pattern in enumerate(self.patterns):
            ways[pattern] = ways[pattern] - own_ways[index]
        ways += own_ways

    def strengths(self, by_pattern: list[int], held_set: int) -> list[int]:
        """Return a player's strength on each run-out, given their strength by pattern."""
        suited, rank_sets = high_lookup.TABLES.suited, self.rank_sets
        # A flush is best where there is one: seven cards cannot also hold a full house or quads.
        return [
            ord(suited[held_set | rank_sets[index]]) or by_pattern[pattern]
            for index, pattern in enumerate(self.patterns)
        ]

    def unsuited_strengths(self, by_pattern: list[int]) -> list[int]:
        """Do the same, more quickly, for a player who has too few of the suit to make a flush."""
        return [by_pattern[pattern] for pattern in self.patterns]


def shares(hands: list[bytes], board: bytes, known: bytes) -> list[list[float]]:
    """Return the players' equities, their chances to win, and their chances to tie.

    Each hand has two cards and the board has three to five. ``known`` is all of those and the dead
    cards, which must be different natural cards.
    """
    held = [hand + board for hand in hands]
    to_come = _BOARD_SIZE - len(board)
    if to_come:
        strengths, ways = _play_run_outs(held, known, to_come)
    else:
        strengths, ways = [[high_lookup.strength_of_codes(cards)] for cards in held], [1]
    if len(hands) == 2:
        return _heads_up_shares(strengths[0], strengths[1], ways)
    return _shares_of_any_pot(strengths, ways)


def river_shares_against_random(
    hand: bytes, board: bytes, known: bytes, hand_is_first: bool
) -> list[list[float]]:
    """Do what :func:`shares` does, for one hand against a random one on a full board."""
    # The random hand's two cards join the board's five just as a run-out would join a player's.
    strengths, ways = _play_run_outs([board], known, 2)
    own = [high_lookup.strength_of_codes(hand + board)] * len(ways)
    if hand_is_first:
        return _heads_up_shares(own, strengths[0], ways)
    return _heads_up_shares(strengths[0], own, ways)


def _play_run_outs(
    held: list[bytes], known: bytes, to_come: int
) -> tuple[list[list[int]], list[int]]:
    """Return each player's strength on each kind of run-out, and the ways to deal each kind.

    ``held`` has each player's cards so far, which one or two cards to come make up to seven. The
    strengths on a kind that has no ways mean nothing.
    """
    if not high_lookup.TABLES.unsuited:
        high_lookup.load_tables()
    left = [_SUITS] * _RANKS
    for code in known:
        left[code // _SUITS] -= 1
    ways = _ways_by_pattern(left, to_come)
    strengths = [_strengths_by_pattern(cards, left, to_come) for cards in held]

    # A flush needs three of its suit on the board, so no run-out is played for two suits.
    suit_counts = [_suit_counts(cards) for cards in held]
    for suit in range(_SUITS):
        most_held = 0
        for counts in suit_counts:
            if counts[suit] > most_held:
                most_held = counts[suit]
        if most_held + to_come < _FLUSH_SIZE:
            continue
        flushes = _FlushRunOuts(left, _rank_set(known, suit), to_come, _FLUSH_SIZE - most_held)
        flushes.move_out_of_patterns(ways)
        for player, own in enumerate(strengths):
            if suit_counts[player][suit] + to_come < _FLUSH_SIZE:
                own += flushes.unsuited_strengths(own)
            else:
                own += flushes.strengths(own, _rank_set(held[player], suit))
    return strengths, ways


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
        counts[code % _SUITS] += 1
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
    """Return what some cards make with each pattern, flushes apart."""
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


def _heads_up_shares(first: list[int], second: list[int], ways: list[int]) -> list[list[float]]:
    wins = losses = ties = 0
    for index, count in enumerate(ways):
        if first[index] > second[index]:
            wins += count
        elif first[index] < second[index]:
            losses += count
        else:
            ties += count
    return heads_up_chances(wins, losses, ties)


def heads_up_chances(wins: float, losses: float, ties: float) -> list[list[float]]:
    """Turn how often the first of two players wins, loses and ties into what ``shares`` returns."""
    total = wins + losses + ties
    return [
        [(wins + ties / 2) / total, (losses + ties / 2) / total],
        [wins / total, losses / total],
        [ties / total, ties / total],
    ]


def _shares_of_any_pot(strengths: list[list[int]], ways: list[int]) -> list[list[float]]:
    counts = [0] * (1 << len(strengths))
    index: i64
    for index in range(len(ways)):
        count: i64 = ways[index]
        if not count:
            continue
        best: i64 = 0
        winners: i64 = 0
        bit: i64 = 1
        for own in strengths:
            strength: i64 = own[index]
            if strength > best:
                best, winners = strength, bit
            elif strength == best:
                winners |= bit
            bit <<= 1
        counts[winners] = counts[winners] + count  # Compiled, += on an item is slower.
    by_winners = {group: total for group, total in enumerate(counts) if total}
    return chances(by_winners, len(strengths))


def chances(by_winners: dict[int, int], players: int) -> list[list[float]]:
    """Turn counts of deals into what ``shares`` returns. A key has a bit for each winner."""
    parts_won, wins, ties = [0] * players, [0] * players, [0] * players
    for winners, count in by_winners.items():
        sharing = winners.bit_count()
        for player in range(players):
            if (winners >> player) & 1:
                parts_won[player] += count * (_PARTS_OF_A_POT // sharing)
                (wins if sharing == 1 else ties)[player] += count
    total = sum(by_winners.values())
    return [
        [parts / (total * _PARTS_OF_A_POT) for parts in parts_won],
        [own / total for own in wins],
        [own / total for own in ties],
    ]
