"""Exact equity of known hold'em hands and one range after the flop, for the compiled build.

This is the method of ``known_hands``, with one more loop for the range's holdings. Every deal is
first played as if there were no flushes, so only ranks matter. Then, suit by suit, the run-outs
that could give someone a flush are taken back and played again. In each pass the cards and the
holdings that play alike are played once.

Uncompiled, these loops are slower than the NumPy methods, so the pure build takes those.
"""

from __future__ import annotations

from math import frexp
from typing import TYPE_CHECKING, Final

from deckkit.poker._equity.exact.known_hands import chances
from deckkit.poker._ranges.starting_hands import COMBOS
from deckkit.poker._ranking import card_sums
from deckkit.poker._ranking.card_sums import RANKS, SUITS
from deckkit.poker._ranking.high_lookup import TABLES, load_tables, unsuited_strength

if TYPE_CHECKING:
    from mypy_extensions import i64

_BOARD_SIZE: Final = 5
_FLUSH_SIZE: Final = 5
_NO_SUIT: Final = SUITS
_RANK_KEYS: Final = card_sums.RANK_KEYS
_COMBO_CODES: Final = COMBOS.tobytes()
_ALL_WEIGHT: Final = 2.0**50
"""Weights are whole numbers that add up to this or less, so that a deal is taken back exactly.
Times the number of run-outs, they still fit in 62 bits."""


class _Hand:
    """Two cards as one suit sees them, and the weight of all the holdings that it stands for."""

    def __init__(self, first: i64, second: i64, suit: i64, weight: i64) -> None:
        self.first = first
        self.second = second
        self.weight = weight
        self.key: i64 = _key(first) + _key(second)
        self.rank_set: i64 = _rank_bit(first, suit) | _rank_bit(second, suit)


class _Choice:
    """The live cards of one rank that play alike, as one card of a run-out."""

    def __init__(self, card_bits: i64, count: i64, key: i64, rank_set: i64) -> None:
        self.card_bits = card_bits
        self.count = count
        self.key = key
        self.rank_set = rank_set

    def count_without(self, hand: _Hand) -> i64:
        bits = self.card_bits
        return self.count - ((bits >> hand.first) & 1) - ((bits >> hand.second) & 1)


class _Tally:
    """The weight of the deals in which certain known hands are the best of those that are known."""

    def __init__(self) -> None:
        self.range_wins: i64 = 0
        self.range_ties: i64 = 0
        self.range_loses: i64 = 0

    def add(self, lead_of_range: i64, weight: i64) -> None:
        if lead_of_range > 0:
            self.range_wins += weight
        elif lead_of_range < 0:
            self.range_loses += weight
        else:
            self.range_ties += weight


def shares(
    hands: list[bytes], board: bytes, known: bytes, combos: list[int], weights: list[float]
) -> list[list[float]]:
    """Do what ``known_hands.shares`` does, with one more player, who comes last.

    That player's holdings are rows of ``COMBOS`` without any known card, and each has a weight.
    """
    if not TABLES.unsuited:
        load_tables()
    spot = _Spot(hands, board, known, _holdings(combos, weights))
    spot.play(_NO_SUIT)
    for suit in range(SUITS):
        spot.play(suit)

    range_bit = 1 << len(hands)
    by_winners = {range_bit: 0}
    for leaders, tally in enumerate(spot.tallies):
        by_winners[range_bit] += tally.range_wins
        if tally.range_ties:
            by_winners[leaders + range_bit] = tally.range_ties
        if tally.range_loses:
            by_winners[leaders] = tally.range_loses
    return chances(by_winners, len(hands) + 1)


def _holdings(combos: list[int], weights: list[float]) -> list[_Hand]:
    total = 0.0
    for weight in weights:
        total += weight
    # Scaling by a power of two leaves weights such as 1 and 0.5 in their exact ratio.
    bound: float = 2.0 ** frexp(total)[1]
    holdings = []
    for index, combo in enumerate(combos):
        first, second = _COMBO_CODES[2 * combo], _COMBO_CODES[2 * combo + 1]
        holdings.append(_Hand(first, second, _NO_SUIT, int(weights[index] / bound * _ALL_WEIGHT)))
    return holdings


class _Spot:
    """Plays the passes, and keeps a tally for each set of known hands, a bit for each."""

    def __init__(
        self, hands: list[bytes], board: bytes, known: bytes, holdings: list[_Hand]
    ) -> None:
        self._hands = hands
        self._board = board
        self._holdings = holdings
        self._to_come: i64 = _BOARD_SIZE - len(board)
        self._known_bits: i64 = 0
        code: i64
        for code in known:
            self._known_bits |= 1 << code
        self.tallies = [_Tally() for _ in range(1 << len(hands))]

    def play(self, suit: i64) -> None:
        """Play every deal by its ranks alone for ``_NO_SUIT``, or else put one suit right."""
        board_key: i64 = 0
        board_set: i64 = 0
        lacking: i64 = _FLUSH_SIZE
        code: i64
        for code in self._board:
            board_key += _key(code)
            board_set |= _rank_bit(code, suit)
            lacking -= _count_in_suit(code, suit)
        if suit != _NO_SUIT and lacking > 2 + self._to_come:
            return

        hands = [_Hand(hand[0], hand[1], suit, 0) for hand in self._hands]
        most_held: i64 = 0
        for hand in hands:
            most_held = max(most_held, _held_in_suit(hand, suit))
        # For a run-out with none, one or two cards of the suit: the holdings whose result it may
        # change. That is all of them if a known hand makes a flush.
        by_cards_dealt: list[list[_Hand]] = []
        dealt: i64
        for dealt in range(self._to_come + 1 if suit != _NO_SUIT else 1):
            must_hold = lacking - dealt
            is_for_all = suit == _NO_SUIT or most_held >= must_hold
            by_cards_dealt.append(self._grouped_holdings(suit, 0 if is_for_all else must_hold))

        choices = self._choices(suit) if self._to_come else [_NO_CARD]
        for place, first in enumerate(choices):
            for second in choices[place:] if self._to_come == 2 else [_NO_CARD]:
                holdings = by_cards_dealt[(first.rank_set != 0) + (second.rank_set != 0)]
                if holdings and _ways(first, second, first.count, second.count):
                    key = board_key + first.key + second.key
                    rank_set = board_set | first.rank_set | second.rank_set
                    self._play_run_out(hands, holdings, first, second, key, rank_set)

    def _play_run_out(
        self,
        hands: list[_Hand],
        holdings: list[_Hand],
        first: _Choice,
        second: _Choice,
        key: i64,
        rank_set: i64,
    ) -> None:
        """Add these deals to a tally, and if they have a suit take them out of their first one."""
        best_by_ranks, leaders_by_ranks = _best_known(hands, key, 0)
        best, leaders = _best_known(hands, key, rank_set)
        first_tally, tally = self.tallies[leaders_by_ranks], self.tallies[leaders]
        suited = TABLES.suited
        for holding in holdings:
            ways = _ways(first, second, first.count_without(holding), second.count_without(holding))
            if not ways:
                continue
            weight = holding.weight * ways
            strength = unsuited_strength(key + holding.key)
            if rank_set:
                first_tally.add(strength - best_by_ranks, -weight)
                # A flush is best where there is one: seven cards cannot also hold a full house.
                flush: i64 = ord(suited[rank_set | holding.rank_set])
                strength = flush or strength
            tally.add(strength - best, weight)

    def _grouped_holdings(self, suit: i64, must_hold: i64) -> list[_Hand]:
        """Return one holding of each kind that has enough of the suit, with the kind's weight."""
        groups: list[_Hand] = []
        if must_hold > 2:
            return groups
        by_kind: list[_Hand | None] = [None] * (2 * RANKS) ** 2
        for holding in self._holdings:
            if _held_in_suit(holding, suit) >= must_hold:
                kind = _kind_of(holding.first, suit) * 2 * RANKS + _kind_of(holding.second, suit)
                group = by_kind[kind]
                if group is None:
                    group = by_kind[kind] = _Hand(holding.first, holding.second, suit, 0)
                    groups.append(group)
                group.weight += holding.weight
        return groups

    def _choices(self, suit: i64) -> list[_Choice]:
        """List, for each rank, its live card of the suit and then its other live cards."""
        choices = []
        rank: i64
        for rank in range(RANKS):
            others = _Choice(0, 0, _key(rank * SUITS), 0)
            code: i64
            for code in range(rank * SUITS, (rank + 1) * SUITS):
                if (self._known_bits >> code) & 1:
                    continue
                if _count_in_suit(code, suit):
                    choices.append(_Choice(1 << code, 1, others.key, 1 << rank))
                else:
                    others.card_bits |= 1 << code
                    others.count += 1
            if others.count:
                choices.append(others)
        return choices


_NO_CARD: Final = _Choice(0, 1, 0, 0)
"""Stands for the turn or the river once it is on the board. There is one way to deal it."""


def _ways(first: _Choice, second: _Choice, first_count: i64, second_count: i64) -> i64:
    """Count the run-outs of two choices, which have so many cards left."""
    if first is second and first.card_bits:
        return (first_count * (first_count - 1)) >> 1
    return first_count * second_count


def _best_known(hands: list[_Hand], key: i64, rank_set: i64) -> tuple[i64, i64]:
    """Return the best strength of the known hands on a board, and a bit for each that has it."""
    best: i64 = 0
    leaders: i64 = 0
    bit: i64 = 1
    for hand in hands:
        flush: i64 = ord(TABLES.suited[rank_set | hand.rank_set])
        strength = flush or unsuited_strength(key + hand.key)
        if strength > best:
            best, leaders = strength, bit
        elif strength == best:
            leaders |= bit
        bit <<= 1
    return best, leaders


def _key(code: i64) -> i64:
    """Return the key of a card's rank alone."""
    return _RANK_KEYS[code >> 2]


def _count_in_suit(code: i64, suit: i64) -> i64:
    return 1 if (code & 3) == suit else 0


def _rank_bit(code: i64, suit: i64) -> i64:
    return _count_in_suit(code, suit) << (code >> 2)


def _held_in_suit(hand: _Hand, suit: i64) -> i64:
    return _count_in_suit(hand.first, suit) + _count_in_suit(hand.second, suit)


def _kind_of(code: i64, suit: i64) -> i64:
    """Number a card by its rank and by whether it is of the suit."""
    return 2 * (code >> 2) + _count_in_suit(code, suit)
