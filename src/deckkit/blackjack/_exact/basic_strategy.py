"""Basic strategy: the chart of the best actions under some rules, from the exact values."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Mapping
from functools import lru_cache

import numpy as np

from deckkit.blackjack._exact import analysis
from deckkit.blackjack._exact.analysis import Start
from deckkit.blackjack._exact.solver import Solver
from deckkit.blackjack._house.enums import Action
from deckkit.blackjack._house.parsing import shoe_with
from deckkit.blackjack._house.rules import Rules, checked_rules
from deckkit.blackjack._strategy import chart_cells
from deckkit.blackjack._strategy.chart import Chart
from deckkit.blackjack._strategy.chart_cells import COLUMNS, PREFERENCES, ROWS, Row

# The cell that asks for some actions. Reversing lets "H" win over "Ph", which asks for the same.
_CELL_OF = {wanted: cell for cell, wanted in reversed(PREFERENCES.items())}


def basic_strategy(rules: Rules, *, unseen: Mapping[str, int] | None = None) -> Chart:
    """Compute the chart for some rules, on a full shoe or the ``unseen`` cards.

    A cell holds the best action over the two-card hands of its row, weighted by their chances.
    Where the shoe can make none of them, it holds the full shoe's action.

    >>> from deckkit import Deck
    >>> from deckkit import blackjack as bj
    >>> deck = Deck.stacked("Tc 9h 6d Ks")
    >>> table = bj.Table(bj.Rules(), [bj.Player("Ada")], deck=deck)
    >>> table.deal([10])
    >>> chart = bj.basic_strategy(table.rules)
    >>> chart(table.view(0))
    Action.HIT
    """
    return _chart(checked_rules(rules), tuple(shoe_with(rules, unseen, ()).tolist()))


@lru_cache(maxsize=64)
def _chart(rules: Rules, shoe: tuple[int, ...]) -> Chart:
    solver = analysis.solve_round(rules, np.array(shoe))
    starts = _starts_by_cell(solver)

    def cell(row: Row, upcard: int) -> str:
        if row.number == 21:
            return "S"
        if starts[row, upcard]:
            return _best_cell(solver, row, starts[row, upcard])
        return basic_strategy(rules)._cells[row][COLUMNS.index(upcard)]

    return Chart({row: tuple(cell(row, upcard) for upcard in COLUMNS) for row in ROWS})


def _starts_by_cell(solver: Solver) -> defaultdict[tuple[Row, int], list[Start]]:
    """Group the starts that the shoe can make by the row and the upcard that they count towards."""
    may_split = solver.rules.max_split_hands != 1
    starts: defaultdict[tuple[Row, int], list[Start]] = defaultdict(list)
    for start in analysis.starts(solver):
        if not start.chance:
            continue
        situation = start.situation
        total_row = chart_cells.total_row(situation.total, situation.soft)
        if situation.pair:
            starts[chart_cells.pair_row(situation), situation.upcard].append(start)
        plays_as_a_pair = situation.pair and may_split
        # Two tens are the only two cards that make hard 20, so that row needs them too.
        if not plays_as_a_pair or total_row == Row("hard", 20):
            starts[total_row, situation.upcard].append(start)
    return starts


def _best_cell(solver: Solver, row: Row, starts: list[Start]) -> str:
    """Return the cell for the best action, with the best fallback if the action needs one."""
    values: defaultdict[Action, float] = defaultdict(float)
    for start in starts:
        for action, value in analysis.values_before_peek(solver, start).items():
            if action is not Action.SPLIT or row.kind == "pair":
                values[action] += start.chance * value
    # Standing wins a tie.
    best, *others = sorted(values, key=lambda action: (-values[action], action is not Action.STAND))
    if (best,) in _CELL_OF:
        return _CELL_OF[(best,)]
    return next(_CELL_OF[best, other] for other in others if (best, other) in _CELL_OF)
