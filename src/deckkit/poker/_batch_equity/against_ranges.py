"""Exact equity against ranges, by playing each of their match-ups as a spot of known hands."""

from __future__ import annotations

from collections.abc import Callable
from functools import cached_property
from math import prod
from typing import TYPE_CHECKING

import numpy as np

from deckkit.poker._batch_equity.spots import Figures, Method, Setting, Spots
from deckkit.poker._equity import matchups
from deckkit.poker._equity.matchups import Matchups

if TYPE_CHECKING:
    from numpy.typing import NDArray

_MOST_MATCHUPS = 2**16
_MATCHUPS_AT_ONCE = 2**15
_SECONDS_A_BLOCK = 0.1
_SECONDS_A_MATCHUP = 100e-9


class AgainstRanges:
    """The method for spots with ranges of two-card hands."""

    @staticmethod
    def applies(setting: Setting) -> bool:
        """A random hand may hold a joker or more than two cards, which no range can list."""
        if any(setting.is_random) and (setting.jokers or setting.hand_size != 2):
            return False
        return bool(setting.ranges) and _matchup_count(setting) <= _MOST_MATCHUPS

    def __init__(
        self, setting: Setting, rows: int, method_for_known_hands: Callable[[int], Method]
    ) -> None:
        self._setting = setting
        self._matchup_count = _matchup_count(setting)
        self._inner = method_for_known_hands(rows * self._matchup_count)
        affordable = int(_SECONDS_A_BLOCK / self.seconds(1))
        self.rows_at_once = max(1, min(affordable, _MATCHUPS_AT_ONCE // self._matchup_count))

    def seconds(self, rows: int) -> float:
        count = rows * self._matchup_count
        return self._inner.seconds(count) + count * _SECONDS_A_MATCHUP

    @cached_property
    def _matchups(self) -> Matchups:
        [everyone] = matchups.in_groups(dict(enumerate(self._setting.holdings)), _MOST_MATCHUPS)
        return everyone

    @cached_property
    def _hands(self) -> NDArray[np.uint8]:
        """The ranges' cards, in shape (match-ups, players, cards)."""
        picks = self._matchups.picks[np.argsort(self._matchups.players)]
        by_player = zip(self._setting.holdings, picks, strict=True)
        return np.stack([own.cards[chosen] for own, chosen in by_player], axis=1)

    def figures(self, spots: Spots) -> Figures:
        is_possible = (spots.known_bits()[:, None] & self._matchups.place_bits) == 0
        rows, picks = is_possible.nonzero()
        hands = np.concatenate([spots.hands.take(rows, 0), self._hands.take(picks, 0)], axis=1)
        dealt = Spots(hands, spots.boards.take(rows, axis=0))
        step = self._inner.rows_at_once
        parts = [
            self._inner.figures(dealt.select(slice(start, start + step)))
            for start in range(0, dealt.rows, step)
        ]
        weights = self._matchups.weights[picks]
        firsts = np.searchsorted(rows, np.arange(spots.rows))  # Every row has a match-up.
        totals = np.add.reduceat(np.concatenate(parts, axis=1) * weights[:, None], firsts, axis=1)
        means: Figures = totals / np.add.reduceat(weights, firsts)[:, None]
        return means


def _matchup_count(setting: Setting) -> int:
    """Count the match-ups as if no two ranges ever wanted one card."""
    return prod(len(own.weights) for own in setting.holdings)
