"""Asking ``equity`` for one spot at a time, where no method for many spots is quicker."""

from __future__ import annotations

import numpy as np

from deckkit.cards import from_codes
from deckkit.errors import ArgumentError
from deckkit.poker._batch_equity.spots import Figures, Setting, Spots
from deckkit.poker._equity import exact_enumerated, exact_preflop, matchups
from deckkit.poker._equity.equity import _MOST_MATCHUPS, equity

_SECONDS_A_CALL = 500e-6


class OneByOne:
    """The method for any spots. The workers share each spot, so that Ctrl-C is prompt."""

    rows_at_once = 1

    def __init__(self, setting: Setting, example: Spots, workers: int) -> None:
        self._setting = setting
        self._workers = workers
        self._seconds_a_row = _SECONDS_A_CALL + _exact_seconds(setting, example)

    def seconds(self, rows: int) -> float:
        return rows * self._seconds_a_row

    def figures(self, spots: Spots) -> Figures:
        return ask_equity(self._setting, spots, self._workers)


def ask_equity(
    setting: Setting, spot: Spots, workers: int, trials: int | None = None, game_id: int = 0
) -> Figures:
    """Return the figures of one spot: exact, or else from so many trials."""
    result = equity(
        setting.players(spot.hands[0]),
        board=from_codes(spot.boards[0].tobytes()),
        dead=setting.dead,
        ranking=setting.ranking,
        use=setting.use,
        low=setting.low,
        exact=trials is None,
        trials=trials,
        rng=game_id,
        workers=workers,
    )
    figures = [result.equity, result.win, result.tie]
    if trials is not None:
        figures.append(result.stderr)
    return np.array(figures).T[setting.seats, None]


def _exact_seconds(setting: Setting, spots: Spots) -> float:
    """Estimate what ``equity`` takes for the first spot, or refuse it as ``equity`` would."""
    question = setting.question(spots, 0)
    holdings = [own for own in question.holdings if own is not None]
    groups = []
    if len(holdings) == len(question.players):
        groups = matchups.in_groups(dict(enumerate(holdings)), _MOST_MATCHUPS)
    if len(groups) != 1:
        raise ArgumentError(
            f"an exact answer would take more than {_MOST_MATCHUPS:,} match-ups of hands in a row: "
            "narrow the ranges, or give trials= to sample"
        )
    count = len(groups[0].weights)
    if not exact_preflop.applies(question):
        return exact_enumerated.seconds(question, holdings, count)
    picks = groups[0].picks[np.argsort(groups[0].players)]
    classes, _ = matchups.merge_suits(question, holdings, picks)
    seconds = exact_preflop.seconds(question, holdings, len(classes))
    return seconds if question.use is None else seconds * exact_preflop.OMAHA_SLOWDOWN
