"""What each cell of a chart costs, beside basic strategy."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Mapping
from itertools import zip_longest

import numpy as np

from deckkit._support import blocks
from deckkit._support.blocks import Progress
from deckkit._support.checks import quote
from deckkit.arrays import Columns, FloatArray
from deckkit.blackjack._charts.chart import Chart
from deckkit.blackjack._exact import analysis
from deckkit.blackjack._exact.analysis import UPCARDS
from deckkit.blackjack._exact.basic_strategy import basic_strategy
from deckkit.blackjack._house.parsing import shoe_with
from deckkit.blackjack._house.rules import Rules, checked_rules
from deckkit.blackjack._house.rulings import VALUE_LABELS
from deckkit.errors import ArgumentError

_ROUNDING = 1e-12


def chart_costs(
    rules: Rules,
    chart: Chart,
    *,
    unseen: Mapping[str, int] | None = None,
    progress: Progress | None = None,
) -> Columns:
    """Tabulate the cells in which a chart loses to :func:`basic_strategy`, the costliest first.

    The columns are ``kind``, ``hand``, ``upcard``, the chart's ``play``, the ``best`` one, and the
    ``cost``: exactly what that one cell adds to the house edge, with every other cell right.

    >>> from deckkit import blackjack as bj
    >>> rules = bj.Rules()
    >>> costs = bj.chart_costs(rules, bj.basic_strategy(rules).replace("11", "6", "H"))
    >>> print(costs["hand"][0], costs["best"][0], f"{costs['cost'][0]:.3%}")
    11 Dh 0.142%
    """
    if not isinstance(chart, Chart):
        raise ArgumentError(f"expected a Chart, not {quote(chart)}")
    shoe = shoe_with(checked_rules(rules), unseen, ())
    best = basic_strategy(rules, unseen=unseen)
    cells = chart.differences(best)
    by_upcard: defaultdict[str, list[int]] = defaultdict(list)
    for cell, upcard in enumerate(cells["upcard"].tolist()):
        by_upcard[upcard].append(cell)
    # One upcard's cells do not bear on another's, so each trial changes one cell of every upcard.
    trials = [
        [cell for cell in row if cell is not None] for row in zip_longest(*by_upcard.values())
    ]
    trials.insert(0, [])

    def values_by_upcard(number: int, _stop: int) -> dict[str, float]:
        changed = best
        for cell in trials[number]:
            kind, hand, upcard, play = (
                str(cells[name][cell]) for name in ("kind", "hand", "upcard", "this")
            )
            changed = changed.replace(f"{kind} {hand}", upcard, play)
        values = analysis.values_by_upcard(rules, shoe, changed)
        return dict(zip(map(VALUE_LABELS.__getitem__, UPCARDS), values.tolist(), strict=True))

    right, *wrong = blocks.in_blocks(values_by_upcard, len(trials), 1, progress=progress)
    costs: FloatArray = np.zeros(len(cells["upcard"]))
    for trial, values in zip(trials[1:], wrong, strict=True):
        for cell in trial:
            upcard = str(cells["upcard"][cell])
            costs[cell] = right[upcard] - values[upcard]
    order = np.argsort(-costs, kind="stable")[: np.count_nonzero(costs > _ROUNDING)]
    names = {"kind": "kind", "hand": "hand", "upcard": "upcard", "play": "this", "best": "other"}
    return {name: cells[own][order] for name, own in names.items()} | {"cost": costs[order]}
