"""Choosing how to work out spots exactly, and playing ranges as match-ups of known hands."""

from __future__ import annotations

from collections.abc import Callable
from functools import cached_property, partial
from math import prod
from typing import TYPE_CHECKING, Protocol, TypeAlias, cast

import numpy as np

from deckkit._support import blocks
from deckkit._support.blocks import Progress
from deckkit._support.build import IS_COMPILED
from deckkit.errors import ArgumentError
from deckkit.poker._equity import matchups
from deckkit.poker._equity.exact import heads_up, known_hands, one_range
from deckkit.poker._equity.exact.against_random import AgainstRandom
from deckkit.poker._equity.exact.counted import Counted, counter_for
from deckkit.poker._equity.exact.listed import Listed, ListedMatchups
from deckkit.poker._equity.matchups import Matchups
from deckkit.poker._equity.pot_shares import EQUITY, Answer, Figures
from deckkit.poker._equity.question import Question
from deckkit.poker._equity.setting import Setting, Spots, to_place_bits
from deckkit.poker._ranges.range import Range
from deckkit.poker._ranking.card_sums import SUITS

if TYPE_CHECKING:
    from numpy.typing import NDArray

QUICK_MATCHUPS = 2**18
"""With more than these, ``equity`` samples unless the user insists."""
LONG_SECONDS = 20.0
"""A spot that takes longer than this gives a warning first."""
_MOST_MATCHUPS = 2**23
_SECONDS_WORTH_PLANNING = 2e-3
"""A quicker job than this would be slowed by making a plan for one spot, just to compare."""

Shortcut: TypeAlias = Callable[[], list[list[float]]]
"""Works out the players' equities, their chances to win, and their chances to tie."""


def shortcut(question: Question, workers: int) -> Shortcut | None:
    """Return a shortcut to the exact answer, if there is one for this question."""
    if not question.is_holdem_after_flop:
        return None
    hands, board, known = question.known_hands, question.board_codes, question.known_codes
    if len(hands) == len(question.players):
        return partial(known_hands.shares, hands, board, known)
    is_heads_up = len(question.players) == 2
    if is_heads_up and hands and any(question.is_random) and not question.cards_to_come:
        hand_is_first = question.is_random[1]
        count = known_hands.river_shares_against_random
        return partial(count, hands[0], board, known, hand_is_first)
    if IS_COMPILED and len(hands) == len(question.players) - 1:
        return partial(against_one_range, question)
    return heads_up.plan(question, QUICK_MATCHUPS, workers) if is_heads_up else None


def against_one_range(question: Question) -> list[list[float]]:
    """Play the known hands against the one player who has a range."""
    [(player, combos)] = question.combos.items()
    weights = cast("Range", question.players[player])._weights.take(combos)
    hands, board, known = question.known_hands, question.board_codes, question.known_codes
    figures = one_range.shares(hands, board, known, combos.tolist(), weights.tolist())
    for row in figures:
        row.insert(player, row.pop())
    return figures


class SpotPlan:
    """The way to work out one spot: play one match-up of each class, and average them all."""

    seconds: float
    """About how long that takes on one core."""

    def __init__(self, setting: Setting, everyone: Matchups) -> None:
        self.matchups = everyone
        self._setting = setting
        firsts = self._classes = np.arange(len(everyone.weights))
        if len(firsts) > 1:
            suit_kinds = matchups.kinds_of_suit(setting, setting.question.board_codes)
            if len(set(suit_kinds)) < SUITS:
                hands = matchups.hands_of(setting, everyone.picks).swapaxes(0, 1)
                firsts, self._classes = matchups.suit_classes(suit_kinds, hands)
        self._picks = everyone.picks[:, firsts]

        self.seconds = ListedMatchups.seconds(setting, len(firsts))
        self._counter = counter_for(setting, setting.spot.cards_to_come)
        if self._counter is not None and self._counter.seconds(len(firsts)) < self.seconds:
            self.seconds = self._counter.seconds(len(firsts))
        else:
            self._counter = None

    def answer(self, workers: int, detail: bool, progress: Progress | None) -> Answer:
        if self._counter is None:
            figures = ListedMatchups(self._setting, self._picks, detail, workers).figures(progress)
        else:
            figures = self._counted(self._counter, workers, detail, progress)
        weights = self.matchups.weights
        by_holding = {}
        if detail:
            for player, chosen in enumerate(self.matchups.picks):
                shares = weights * figures[player, self._classes, EQUITY]
                totals = np.bincount(chosen, weights), np.bincount(chosen, shares)
                by_holding[player] = np.array(totals, float)
        class_chances = np.bincount(self._classes, weights) / weights.sum()
        mean = np.einsum("pcf,c->pf", figures, class_chances)
        return Answer(mean, np.zeros(len(mean)), by_holding)

    def _counted(
        self, counter: Counted, workers: int, detail: bool, progress: Progress | None
    ) -> Figures:
        def count_block(start: int, stop: int) -> Figures:
            hands = matchups.hands_of(self._setting, self._picks[:, start:stop])
            boards = self._setting.spot.boards.repeat(len(hands), axis=0)
            return counter.figures(Spots(hands, boards), detail)

        total = self._picks.shape[1]
        by_block = blocks.in_blocks(count_block, total, counter.rows_at_once, workers, progress)
        return np.concatenate(list(by_block), axis=1)


def plan_spot(setting: Setting, advice: str) -> SpotPlan:
    """Plan one spot however long it takes, or refuse one too large. ``advice`` ends the message."""
    everyone = matchups.of_everyone(setting, _MOST_MATCHUPS)
    if everyone is None:
        raise ArgumentError(
            f"an exact answer would take more than {_MOST_MATCHUPS:,} match-ups of hands{advice}"
        )
    return SpotPlan(setting, everyone)


def duration(seconds: float) -> str:
    """Put the length of a long job into words."""
    if seconds < 90:
        return "a minute"
    if seconds < 2 * 3600:
        return f"{seconds / 60:.0f} minutes"
    return f"{seconds / 3600:,.0f} hours"


class Method(Protocol):
    """A way to work out the rows of a batch whose boards have one size."""

    rows_at_once: int

    def seconds(self, rows: int) -> float:
        """Estimate how long this many rows take on one core."""

    def figures(self, spots: Spots) -> Figures:
        """Work out up to ``rows_at_once`` spots."""


def quickest_method(setting: Setting, example: Spots, rows: int, workers: int) -> Method:
    """Return the method for ``rows`` spots like the example. The workers play no part in that."""
    cards_to_come = example.cards_to_come
    if AgainstRandom.applies(setting):
        return AgainstRandom(setting, cards_to_come, rows)
    listed = Listed(setting, cards_to_come)
    for_known_hands: list[Method] = [listed] if listed.fits_in_memory else []
    if counter := counter_for(setting, cards_to_come):
        for_known_hands.append(counter)
    methods: list[Method] = []
    if len(setting.known_seats) == setting.players:
        methods += for_known_hands
    elif for_known_hands and AgainstRanges.applies(setting):
        methods.append(AgainstRanges(setting, rows, for_known_hands))
    if all(method.seconds(rows) > _SECONDS_WORTH_PLANNING for method in methods):
        methods.append(OneByOne(setting, example, workers))
    return _quickest(methods, rows)


def _quickest(methods: list[Method], rows: int) -> Method:
    return min(methods, key=lambda method: method.seconds(rows))


class AgainstRanges:
    """The method that lists the ranges' match-ups once, and plays those that each row allows."""

    _MOST_MATCHUPS = 2**16
    _MATCHUPS_AT_ONCE = 2**15
    _SECONDS_A_BLOCK = 0.1
    _SECONDS_A_MATCHUP = 100e-9

    @classmethod
    def applies(cls, setting: Setting) -> bool:
        is_listed = len(setting.holdings) == setting.players
        return is_listed and _matchups_at_most(setting) <= cls._MOST_MATCHUPS

    def __init__(self, setting: Setting, rows: int, for_known_hands: list[Method]) -> None:
        self._setting = setting
        self._matchups_a_row = _matchups_at_most(setting)
        self._inner = _quickest(for_known_hands, rows * self._matchups_a_row)
        affordable = int(self._SECONDS_A_BLOCK / self.seconds(1))
        self.rows_at_once = max(1, min(affordable, self._MATCHUPS_AT_ONCE // self._matchups_a_row))

    def seconds(self, rows: int) -> float:
        count = rows * self._matchups_a_row
        return self._inner.seconds(count) + count * self._SECONDS_A_MATCHUP

    @cached_property
    def _listed(self) -> tuple[Matchups, NDArray[np.uint8]]:
        """The match-ups, and their hands."""
        [everyone] = matchups.in_groups(self._setting.holdings, self._MOST_MATCHUPS)
        return everyone, matchups.hands_of(self._setting, everyone.picks)

    def figures(self, spots: Spots) -> Figures:
        everyone, every_hand = self._listed
        taken = to_place_bits(self._setting.places_taken(spots))
        rows, allowed = ((taken[:, None] & everyone.place_bits) == 0).nonzero()
        hands = every_hand.take(allowed, axis=0)
        hands[:, self._setting.known_seats] = spots.hands.take(rows, axis=0)
        dealt = Spots(hands, spots.boards.take(rows, axis=0))
        step = self._inner.rows_at_once
        parts = [
            self._inner.figures(dealt.select(slice(start, start + step)))
            for start in range(0, dealt.rows, step)
        ]
        weights = everyone.weights[allowed]
        firsts = np.searchsorted(rows, np.arange(spots.rows))  # Every row has a match-up.
        totals = np.add.reduceat(np.concatenate(parts, axis=1) * weights[:, None], firsts, axis=1)
        means: Figures = totals / np.add.reduceat(weights, firsts)[:, None]
        return means


def _matchups_at_most(setting: Setting) -> int:
    """Count the match-ups as if no two ranges ever wanted one card."""
    return prod(len(own.weights) for own in setting.holdings.values())


class OneByOne:
    """The method that works out each row as ``equity`` does. The workers share each spot."""

    rows_at_once = 1
    _SECONDS_A_CALL = 500e-6

    def __init__(self, setting: Setting, example: Spots, workers: int) -> None:
        self._setting = setting
        self._workers = workers
        plan = self._plan(setting.question_at(example, 0))
        self._seconds_a_row = self._SECONDS_A_CALL + plan.seconds

    def seconds(self, rows: int) -> float:
        return rows * self._seconds_a_row

    def figures(self, spots: Spots) -> Figures:
        question = self._setting.question_at(spots, 0)
        if count := shortcut(question, self._workers):
            return np.array(count()).T[:, None]
        return self._plan(question).answer(self._workers, False, None).figures[:, None]

    @staticmethod
    def _plan(question: Question) -> SpotPlan:
        advice = " in a row: narrow the ranges, or give trials= to sample"
        return plan_spot(Setting(question), advice)
