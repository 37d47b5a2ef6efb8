"""Dealing hands from weighted ranges, then more cards from those left, and ranking the deals.

Dealing one player and then the next from what remains would favour the first player's range. So
ranges are drawn independently, and the whole *attempt* is thrown away if two of them clash over a
card. To waste fewer attempts, players are put in groups whose match-ups are listed beforehand;
only draws from different groups can clash.
"""

from __future__ import annotations

from collections.abc import Callable
from itertools import combinations, product
from typing import TYPE_CHECKING, TypeAlias

import numpy as np

from deckkit.errors import CardError
from deckkit.poker._equity import matchups
from deckkit.poker._equity.matchups import Matchups
from deckkit.poker._equity.setting import Holdings, Parts, Places, Setting
from deckkit.poker._ranking.evaluator import Evaluator, hands_at_once
from deckkit.randomness import RandomStream, word_pieces

if TYPE_CHECKING:
    from numpy.typing import NDArray

Picks: TypeAlias = "dict[int, NDArray[np.int32]]"
"""By player and deal, an index into that player's holdings."""
DrawNumbers: TypeAlias = "Callable[[int, int, int, RandomStream], NDArray[np.integer]]"
"""For each of some deals, draws different numbers below a size, as ``strike_out`` does."""

FEWEST_TRIALS = 2_000
USUAL_ATTEMPTS = 20_000_000
"""Ranges are refused if this many attempts would not give the fewest trials."""
_MOST_JOINED = 2**19
_ATTEMPTS_AT_ONCE = 2**18
# Measuring how often attempts succeed stops at enough successes, or else at the most probes.
_PROBES_AT_ONCE = 2**14
_ENOUGH_SUCCESSES = 200
_MOST_PROBES = USUAL_ATTEMPTS // 10
_MOST_ROUNDS = 48
_RANDOM_BYTES = 4
_RANDOM_VALUES = 256**_RANDOM_BYTES


class _Group:
    """The match-ups of some players, to be drawn at random by weight.

    A weighted draw maps a random number through the running total of the weights. With the
    match-ups in order of weight, that map is a straight line across each run of equal weights. So
    ``np.interp`` needs only a corner for each distinct weight, of which there are few.
    """

    def __init__(self, listed: Matchups) -> None:
        self.players = listed.players
        self.picks = listed.picks
        self.place_bits = listed.place_bits
        self._corners = None
        if np.ptp(listed.weights) > 0:
            order = listed.weights.argsort(kind="stable")
            self.picks = self.picks.take(order, axis=1)
            self.place_bits = self.place_bits[order]
            distinct, counts = np.unique(listed.weights, return_counts=True)
            running_weight = np.append(0, distinct * counts).cumsum()
            # Less a half, so that even the largest random number falls short of the last corner.
            random_values = running_weight * (_RANDOM_VALUES / running_weight[-1]) - 0.5
            self._corners = random_values, np.append(0.0, counts).cumsum()

    def draw(self, count: int, random: RandomStream) -> NDArray[np.intp]:
        """Return the rows of ``count`` random match-ups."""
        if self._corners is None:
            return random.integers(len(self.place_bits), count)
        numbers = word_pieces(random, _RANDOM_BYTES, count)
        return np.asarray(np.interp(numbers, *self._corners), np.intp)


class Dealer:
    """Deals the cards of a setting that are not known."""

    success_rate: float
    """The share of attempts in which the ranges do not clash."""

    def __init__(self, setting: Setting, random: RandomStream) -> None:
        live, ranges = setting.live, setting.ranges
        self._live_count = len(live)
        self._ranges = ranges
        self._groups = [_Group(listed) for listed in matchups.in_groups(ranges, _MOST_JOINED)]
        self._packed_places = {player: _packed_places(live, own) for player, own in ranges.items()}
        self.success_rate = self._measure_success_rate(random) if len(self._groups) > 1 else 1.0

    def _measure_success_rate(self, random: RandomStream) -> float:
        successes = attempts = 0
        while successes < _ENOUGH_SUCCESSES and attempts < _MOST_PROBES:
            successes += len(self._attempt(_PROBES_AT_ONCE, random)[0])
            attempts += _PROBES_AT_ONCE
        if successes / attempts < FEWEST_TRIALS / USUAL_ATTEMPTS:
            raise CardError(
                f"the ranges overlap too much: {successes} of {attempts:,} random deals gave "
                "everyone a hand. Widen them, or name some of the hands"
            )
        return successes / attempts

    def deal_ranges(self, count: int, random: RandomStream) -> Picks:
        """Deal the ranges ``count`` times."""
        batches = []
        missing = count
        while self._groups and missing > 0:
            attempts = min(_ATTEMPTS_AT_ONCE, int(missing / self.success_rate))
            rows_by_group = self._attempt(attempts, random)
            batches.append(rows_by_group)
            missing -= len(rows_by_group[0])
        picks: Picks = {}
        for index, group in enumerate(self._groups):
            rows = np.concatenate([batch[index] for batch in batches])[:count]
            by_player = group.picks.take(rows, axis=1, mode="wrap")
            picks.update(zip(group.players, by_player, strict=True))
        return picks

    def places_of(self, picks: Picks) -> NDArray[np.uint64]:
        """Return the bits of the cards that the ranges take in each deal."""
        by_player = [self._ranges[player].place_bits.take(own) for player, own in picks.items()]
        bits: NDArray[np.uint64] = np.bitwise_or.reduce(by_player)
        return bits

    def deal_ranges_around(
        self, taken: NDArray[np.uint64], trials: int, random: RandomStream
    ) -> tuple[Picks, NDArray[np.bool_]]:
        """Deal the ranges ``trials`` times for each row of a batch, avoiding the row's cards.

        A deal that wants one of those is made again, which favours no hand. A row that leaves too
        little for that is given up. Return the deals of the other rows, and mark those rows.
        """
        is_dealt = np.ones(len(taken), np.bool_)
        if not self._ranges:
            return {}, is_dealt
        picks = self.deal_ranges(len(taken) * trials, random)
        taken = taken.repeat(trials)
        waiting = np.flatnonzero(self.places_of(picks) & taken)
        for _ in range(_MOST_ROUNDS):
            if not len(waiting):
                return picks, is_dealt
            again = self.deal_ranges(len(waiting), random)
            for player, chosen in again.items():
                picks[player][waiting] = chosen
            waiting = waiting[(self.places_of(again) & taken.take(waiting)) != 0]
        is_dealt[waiting // trials] = False
        is_kept = is_dealt.repeat(trials)
        return {player: chosen[is_kept] for player, chosen in picks.items()}, is_dealt

    def deal_rest(
        self, known: Places, picks: Picks, size: int, draw: DrawNumbers, random: RandomStream
    ) -> Places:
        """Deal ``size`` more cards in each deal, from what the known cards and the ranges leave."""
        count = known.shape[1]
        taken = np.empty((2 * len(picks) + len(known), count), np.uint8)
        taken[2 * len(picks) :] = known
        for index, (player, chosen) in enumerate(picks.items()):
            packed = self._packed_places[player].take(chosen, mode="wrap")
            taken[2 * index] = packed  # Only its low byte fits.
            taken[2 * index + 1] = packed >> 8
        rest = draw(count, self._live_count - len(taken), size, random).view(np.uint8)
        if size:
            _step_over(taken, rest)
        return rest

    def _attempt(self, count: int, random: RandomStream) -> list[NDArray[np.intp]]:
        """Make ``count`` attempts, and return each group's rows in those that had no clash."""
        first, *others = self._groups
        rows_by_group = [first.draw(count, random)]
        if not others:
            return rows_by_group
        taken = first.place_bits.take(rows_by_group[0], mode="wrap")
        for group in others:
            rows_by_group.append(group.draw(len(taken), random))
            wanted = group.place_bits.take(rows_by_group[-1], mode="wrap")
            kept = ((taken & wanted) == 0).nonzero()[0]
            rows_by_group = [rows.take(kept, mode="wrap") for rows in rows_by_group]
            if group is not others[-1]:
                taken = (taken | wanted).take(kept, mode="wrap")
        return rows_by_group


def _step_over(taken: Places, rest: Places) -> None:
    """Turn ``rest`` from indices among the cards that are not taken into places.

    Think of the taken cards as removed from the live cards one by one, and then put back in
    the opposite order. Each card that goes back moves up by one every index at or above it.
    """
    # Comparisons are added as bytes, since a masked update is many times slower. Going a card at
    # a time keeps them in cache.
    for earlier, later in combinations(taken, 2):
        later -= (later > earlier).view(np.uint8)
    for card, place in product(rest, taken[::-1]):
        card += (card >= place).view(np.uint8)


def _packed_places(live: NDArray[np.uint8], own: Holdings) -> NDArray[np.uint16]:
    """Return each holding's two places as the bytes of one number, so one lookup gets both."""
    places = np.searchsorted(live, own.cards).astype(np.uint8, order="C")
    return places.view(np.uint16)[:, 0]


class Ranker:
    """Adds up and ranks dealt cards, under one ranking. ``NumbaRanker`` gives the same results."""

    hands_at_once = staticmethod(hands_at_once)

    def __init__(self, evaluator: Evaluator, setting: Setting) -> None:
        self._evaluator = evaluator
        self._live = setting.live
        self._ranked_size = setting.question.ranked_size

    def parts(self, places: Places, known: NDArray[np.uint8], use: int | None) -> Parts:
        """Return the parts of each deal's cards: some by place, and the known ones by code."""
        cards = np.empty((places.shape[1], len(places) + len(known)), np.uint8)
        # Filling one long column at a time is quicker than filling many short rows.
        for column, place_by_deal in enumerate(places):
            cards[:, column] = self._live.take(place_by_deal, mode="wrap")
        for column, code_by_deal in enumerate(known, start=len(places)):
            cards[:, column] = code_by_deal
        return self._evaluator.parts(cards, use)

    def rank(
        self, held: Parts, picks: NDArray[np.int32] | None, shared: Parts, out: NDArray[np.int16]
    ) -> None:
        """Write one player's strength in each deal to ``out``.

        With ``picks``, ``held`` has a row for each of the player's holdings. Without, it has a row
        for each deal, or one row for them all.
        """
        if picks is not None:
            held = held.take(picks, axis=1, mode="wrap")
        out[:] = self._evaluator.best(held, shared, self._ranked_size)
