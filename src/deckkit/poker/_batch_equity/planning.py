"""Choosing how to work out spots exactly, and finding those that need be worked out only once."""

from __future__ import annotations

from functools import partial
from typing import TYPE_CHECKING

import numpy as np

from deckkit.poker._batch_equity.against_random import AgainstRandom
from deckkit.poker._batch_equity.against_ranges import AgainstRanges
from deckkit.poker._batch_equity.counted import Counted
from deckkit.poker._batch_equity.listed import Listed
from deckkit.poker._batch_equity.one_by_one import OneByOne
from deckkit.poker._batch_equity.spots import Method, Setting, Spots
from deckkit.poker._ranking.canonical import canonical

if TYPE_CHECKING:
    from numpy.typing import NDArray

_SECONDS_WORTH_PLANNING = 2e-3
"""Estimating what ``equity`` takes is itself too slow for a job that is quicker than this."""


def quickest_method(setting: Setting, example: Spots, rows: int, workers: int) -> Method:
    """Return the method for ``rows`` spots like the example. The workers play no part in that."""
    cards_to_come = example.cards_to_come
    for_known_hands = _methods_for_known_hands(setting, cards_to_come)
    methods: list[Method] = []
    if not setting.ranges:
        methods += for_known_hands
    elif AgainstRandom.applies(setting):
        return AgainstRandom(setting, cards_to_come, rows)
    elif for_known_hands and AgainstRanges.applies(setting):
        methods.append(AgainstRanges(setting, rows, partial(_quickest, for_known_hands)))
    if all(method.seconds(rows) > _SECONDS_WORTH_PLANNING for method in methods):
        methods.append(OneByOne(setting, example, workers))
    return _quickest(methods, rows)


def _methods_for_known_hands(setting: Setting, cards_to_come: int) -> list[Method]:
    return [
        method(setting, cards_to_come)
        for method in (Listed, Counted)
        if method.applies(setting, cards_to_come)
    ]


def _quickest(methods: list[Method], rows: int) -> Method:
    return min(methods, key=lambda method: method.seconds(rows))


def distinct_spots(setting: Setting, spots: Spots) -> tuple[NDArray[np.intp], NDArray[np.intp]]:
    """Sort spots into classes that fare alike. Return the first of each, and each spot's class."""
    if setting.treats_suits_alike:
        hands, boards = canonical(spots.hands, board=spots.boards)
        spots = Spots(hands.view(np.uint8), boards.view(np.uint8))
    else:
        spots = Spots(np.sort(spots.hands), np.sort(spots.boards))
    cards = spots.known_cards()
    if not cards.size:
        return np.zeros(1, np.intp), np.zeros(spots.rows, np.intp)
    # As one value of so many bytes, a row is sorted far sooner than with axis=0.
    as_bytes = np.ascontiguousarray(cards).view(f"V{cards.shape[1]}")[:, 0]
    _, firsts, classes = np.unique(as_bytes, return_index=True, return_inverse=True)
    return firsts, classes
