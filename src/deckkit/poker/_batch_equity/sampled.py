"""Equity from random deals, for many rows at once.

A trial deals the ranges first, and then the *rest* from the cards that they leave: the run-out,
followed by each random hand. Ranges are dealt from the whole pack, and dealt again wherever they
take one of the row's cards, which favours no hand.
"""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np

from deckkit.poker._batch_equity.one_by_one import ask_equity
from deckkit.poker._batch_equity.spots import Figures, Setting, Spots
from deckkit.poker._equity.question import BOARD_SIZE
from deckkit.poker._ranking import high_low
from deckkit.randomness import RandomStream
from deckkit.shuffles._methods import strike_out

if TYPE_CHECKING:
    from numpy.typing import NDArray

# These decide which deals a row gets, so changing them changes what a game ID gives.
_LOOKUPS_AT_ONCE = 2**16
_MOST_TRIALS_TOGETHER = 2**15
_MOST_ROUNDS = 48


class Sampled:
    """Samples each row with trials of its own."""

    def __init__(self, setting: Setting, trials: int, workers: int) -> None:
        self._setting = setting
        self._trials = trials
        self.goes_one_by_one = trials > _MOST_TRIALS_TOGETHER
        """With this many trials a row is a job by itself, which the workers share."""
        self._workers = workers if self.goes_one_by_one else 1
        self._deals_at_once = _LOOKUPS_AT_ONCE // min(len(setting.seats) * setting.lookups, 16)
        self.rows_at_once = max(1, self._deals_at_once // trials)

    def figures(self, spots: Spots, random: RandomStream) -> Figures:
        if self.goes_one_by_one:
            return self._ask_equity(spots, random)
        range_hands, is_dealt = self._deal_ranges(spots, random)
        if is_dealt.all():
            return self._play(spots, range_hands, random)
        # The other rows leave so little of the ranges that it is quicker to list what they do.
        figures = np.empty((len(self._setting.seats), spots.rows, 4))
        if is_dealt.any():
            rows = is_dealt.nonzero()[0]
            figures[:, rows] = self._play(spots.select(rows), range_hands[:, :, rows], random)
        for row in (~is_dealt).nonzero()[0]:
            span = slice(row, row + 1)
            figures[:, span] = self._ask_equity(spots.select(span), random)
        return figures

    def _ask_equity(self, spot: Spots, random: RandomStream) -> Figures:
        game_id = (random.below(2**32) << 32) | random.below(2**32)
        return ask_equity(self._setting, spot, self._workers, self._trials, game_id)

    def _deal_ranges(
        self, spots: Spots, random: RandomStream
    ) -> tuple[NDArray[np.uint8], NDArray[np.bool_]]:
        """Return the ranges' cards as (players, 2, rows, trials), and the rows dealt fully."""
        ranges = self._setting.listed_ranges
        cards = np.zeros((len(ranges), 2, spots.rows, self._trials), np.uint8)
        is_dealt = np.ones(spots.rows, np.bool_)
        if not ranges:
            return cards, is_dealt
        known_bits = spots.known_bits().repeat(self._trials)
        picks = np.empty((len(ranges), len(known_bits)), np.intp)
        waiting = np.arange(len(known_bits))
        for _ in range(_MOST_ROUNDS):
            dealt, _ = self._setting.dealer.deal(len(waiting), 0, random)
            wanted = np.zeros(len(waiting), np.uint64)
            for own_picks, (player, own) in zip(picks, ranges.items(), strict=True):
                own_picks[waiting] = dealt[player]
                wanted |= own.place_bits.take(dealt[player])
            waiting = waiting[(wanted & known_bits.take(waiting)) != 0]
            if not len(waiting):
                break
        is_dealt[waiting // self._trials] = False
        for own_cards, own_picks, own in zip(cards, picks, ranges.values(), strict=True):
            own_cards[:] = own.cards.T.take(own_picks, axis=1).reshape(own_cards.shape)
        return cards, is_dealt

    def _deal_rest(
        self, spots: Spots, range_hands: NDArray[np.uint8], random: RandomStream
    ) -> NDArray[np.uint8]:
        """Return the codes of the rest of each deal, in shape (cards, rows, trials)."""
        setting = self._setting
        live = setting.live_cards(spots)
        shape = (spots.rows, self._trials)
        taken = range_hands.reshape(-1, *shape)
        size = spots.cards_to_come + setting.hand_size * setting.is_random.count(True)
        rest = strike_out(spots.rows * self._trials, live.shape[1] - len(taken), size, random)
        places = rest.view(np.uint8).reshape(size, *shape)
        if len(taken) and size:
            _step_over(places, _places_of(taken, spots, setting))
        row_starts = np.arange(spots.rows)[:, None] * live.shape[1]
        codes: NDArray[np.uint8] = live.reshape(-1).take(row_starts + places, mode="wrap")
        return codes

    def _play(self, spots: Spots, range_hands: NDArray[np.uint8], random: RandomStream) -> Figures:
        setting = self._setting
        shape = (spots.rows, self._trials)
        rest = self._deal_rest(spots, range_hands, random)
        run_outs, after_board = rest[: spots.cards_to_come], rest[spots.cards_to_come :]
        boards = _last_axis([*spots.boards.T[:, :, None], *run_outs], shape)
        shared = setting.board_parts(boards.reshape(-1, BOARD_SIZE))

        hands = list(spots.hands.swapaxes(0, 1)[:, :, None])
        random_hands = iter(after_board.reshape(-1, setting.hand_size, *shape))
        listed_hands = iter(range_hands)
        for is_random in setting.is_random:
            hands.append(_last_axis(list(next(random_hands if is_random else listed_hands)), shape))

        strengths = np.empty((len(setting.evaluators), len(hands), *shape), np.int16)
        for player, cards in enumerate(hands):
            held = setting.hand_parts(cards)
            for index, evaluator in enumerate(setting.evaluators):
                board_parts = shared[index].reshape(-1, *shape, 2)
                best = evaluator.best(held[index], board_parts, setting.ranked_size)
                strengths[index, player] = best
        return _figures_of_trials(strengths)


def _last_axis(columns: list[NDArray[np.uint8]], shape: tuple[int, int]) -> NDArray[np.uint8]:
    """Stack cards along a new last axis. Filling a long column at a time is the quickest way."""
    cards = np.empty((*shape, len(columns)), np.uint8)
    for place, column in enumerate(columns):
        cards[:, :, place] = column
    return cards


def _places_of(cards: NDArray[np.uint8], spots: Spots, setting: Setting) -> NDArray[np.uint8]:
    """Return the places among their row's live cards of codes in shape (cards, rows, trials)."""
    pack_bits = np.bitwise_or.reduce(np.uint64(1) << setting.pack)
    live_bits = pack_bits & ~spots.known_bits()
    lower_bits = (np.uint64(1) << cards) - np.uint64(1)
    places: NDArray[np.uint8] = np.bitwise_count(lower_bits & live_bits[:, None])
    return places


def _step_over(rest: NDArray[np.uint8], taken: NDArray[np.uint8]) -> None:
    """Turn indices among the cards that the ranges left into places, as ``RangeDealer`` does."""
    for card in range(len(taken) - 1):
        later = taken[card + 1 :]
        later -= (later > taken[card]).view(np.uint8)
    for place in taken[::-1]:
        rest += (rest >= place).view(np.uint8)


def _figures_of_trials(strengths: NDArray[np.int16]) -> Figures:
    """Average strengths in shape (rankings, players, rows, trials) into figures."""
    rankings, players, rows, trials = strengths.shape
    halves = high_low.half_winners(list(strengths.reshape(rankings, players, -1)))
    # Most pots go whole to one player and are just counted. Only the others need dividing.
    is_split = high_low.is_split(halves)
    takes_all = (halves[0] & ~is_split).view(np.uint8).reshape(players, rows, trials)
    wins = np.add.reduce(takes_all, axis=2, dtype=np.uint16)
    split_trials = is_split.nonzero()[0]
    shares = high_low.shares([won.take(split_trials, axis=1) for won in halves])
    split_rows = split_trials // trials

    def total(values: NDArray[np.generic]) -> NDArray[np.float64]:
        return np.array([np.bincount(split_rows, own, rows) for own in values], np.float64)

    equity = (wins + total(shares)) / trials
    variance = np.maximum((wins + total(shares * shares)) / trials - equity**2, 0)
    stderr = np.sqrt(variance / (trials - 1))
    return np.stack([equity, wins / trials, total(shares > 0) / trials, stderr], axis=-1)
