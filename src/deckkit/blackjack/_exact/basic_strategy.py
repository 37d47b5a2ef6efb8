"""Basic strategy: the chart of the best actions under some rules, from the exact values."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Mapping
from functools import cached_property, lru_cache
from math import comb, prod

import numpy as np

from deckkit.arrays import BoolArray, FloatArray
from deckkit.blackjack._charts import chart_cells
from deckkit.blackjack._charts.chart import Chart
from deckkit.blackjack._charts.chart_cells import (
    CARD_LIMITS,
    COLUMNS,
    EXTRA_ROWS,
    PREFERENCES,
    ROWS,
    Row,
)
from deckkit.blackjack._exact import analysis, hand_rulings
from deckkit.blackjack._exact.analysis import Start, after_hits
from deckkit.blackjack._exact.hand_rulings import UNFINISHED
from deckkit.blackjack._exact.solver import Solver
from deckkit.blackjack._house import rulings
from deckkit.blackjack._house.enums import Action
from deckkit.blackjack._house.parsing import shoe_with
from deckkit.blackjack._house.rules import Rules, checked_rules
from deckkit.blackjack._house.rulings import FREE_SPLIT_STAKE, OPENING_STAKE, Situation

# The cell that asks for some actions. Reversing lets "H" win over "Ph", which asks for the same.
_CELL_OF = {wanted: cell for cell, wanted in reversed(PREFERENCES.items())}
_LEAST_GAIN_OF_A_LIMIT = 1e-8  # For each round. Less is not worth remembering.


def basic_strategy(rules: Rules, *, unseen: Mapping[str, int] | None = None) -> Chart:
    """Compute the chart for some rules, on a full shoe or the ``unseen`` cards.

    A cell holds the best action over the two-card hands of its row, weighted by their chances.
    Where the shoe can make none of them, it holds the full shoe's action. Where the rules call for
    them, cells get :ref:`limits on cards, and there are further rows <extra-rows>`.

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
    longer_hands = _LongerHands(solver)

    def cell(row: Row, upcard: int) -> str:
        if row.number == 21:
            return "S"
        if row.is_doubled:
            return _doubled_cell(solver, row, upcard)
        ordinary_row = chart_cells.total_row(row.number, row.is_soft) if row.is_free else row
        if not starts[ordinary_row, upcard]:
            return basic_strategy(rules)._cell(row, upcard)
        best = _best_cell(_summed_values(solver, row, starts[ordinary_row, upcard]))
        return longer_hands.with_limit(best, row, upcard)

    rows = list(ROWS)
    if rules.free_splits and solver.split_values:
        rows += [row for row in EXTRA_ROWS if row.is_free]
    if rules.double_rescue or rules.max_doubles > 1:
        rows += [row for row in EXTRA_ROWS if row.is_doubled]
    return Chart({row: tuple(cell(row, upcard) for upcard in COLUMNS) for row in rows})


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


def _summed_values(solver: Solver, row: Row, starts: list[Start]) -> dict[Action, float]:
    """Add up each action's value over a cell's two-card hands, weighted by their chances."""
    sums: defaultdict[Action, float] = defaultdict(float)
    for start in starts:
        if row.is_free:
            situation = start.situation._replace(pair=False, hands=2, stake=FREE_SPLIT_STAKE)
            by_action = solver.split_hand_sweep.values(FREE_SPLIT_STAKE).by_action
            # Where a split hand gets only one card, the cell is never used.
            legal = {*rulings.legal_actions(solver.rules, situation), Action.HIT}
            values = {
                action: by_action[action][start.row, start.column] for action in sorted(legal)
            }
        else:
            values = analysis.values_before_peek(solver, start)
        for action, value in values.items():
            if action is not Action.SPLIT or row.kind == "pair":
                sums[action] += start.chance * value
    return sums


def _best_cell(values: Mapping[Action, float]) -> str:
    """Return the cell for the best action, with the best fallback if the action needs one."""
    # Standing wins a tie.
    best, *others = sorted(values, key=lambda action: (-values[action], action is not Action.STAND))
    if (best,) in _CELL_OF:
        return _CELL_OF[(best,)]
    return next(_CELL_OF[best, other] for other in others if (best, other) in _CELL_OF)


def _has_total(solver: Solver, row: Row) -> BoolArray:
    fits: BoolArray = (solver.tree.totals == row.number) & (solver.tree.soft == row.is_soft)
    return fits


def _doubled_cell(solver: Solver, row: Row, upcard: int) -> str:
    """Return the best cell over the three-card hands that have doubled once, at the usual price."""
    stake = OPENING_STAKE.doubled(is_free=False)
    hands = np.flatnonzero(_has_total(solver, row) & (solver.tree.sizes == 3))
    ways = [
        prod(map(comb, solver.shoe.tolist(), solver.tree.counts[hand].tolist())) for hand in hands
    ]
    situation = Situation.of_total(row.number, row.is_soft, upcard, stake=stake)
    by_action = solver.sweep.values(stake).by_action
    column = solver.upcards.index(upcard)
    return _best_cell(
        {
            action: float(by_action[action][hands, column] @ ways)
            for action in rulings.legal_actions(solver.rules, situation)
        }
    )


class _LongerHands:
    """Finds the number of cards from which a hand should hit after all.

    That is looked for only where a long hand wins, earns a bonus or may double.
    """

    def __init__(self, solver: Solver) -> None:
        self._solver = solver
        rules = solver.rules
        self._pays_for_length = rules.charlie or any(bonus.least_cards for bonus in rules.bonuses)

    @cached_property
    def _reached(self) -> FloatArray:
        def hits(start: Start) -> bool:
            values = analysis.values_before_peek(self._solver, start)
            return max(values, key=values.__getitem__) is Action.HIT

        return after_hits(self._solver, hits, self._solver.values.choices)

    def with_limit(self, cell: str, row: Row, upcard: int) -> str:
        """Return the cell with the limit on cards that gains most, if any gains."""
        solver = self._solver
        doubles_later = solver.rules.double_any_cards and cell.startswith("D")
        if row.kind == "pair" or cell == "H" or not (self._pays_for_length or doubles_later):
            return cell
        hands, stake = (2, FREE_SPLIT_STAKE) if row.is_free else (1, OPENING_STAKE)
        situation = Situation.of_total(row.number, row.is_soft, upcard, hands=hands, stake=stake)
        legal = rulings.legal_actions(solver.rules, situation)
        action = chart_cells.first_legal(PREFERENCES[cell], legal)
        by_action = (
            (solver.split_hand_sweep if row.is_free else solver.sweep).values(stake).by_action
        )

        column = solver.upcards.index(upcard)
        gains = (by_action[Action.HIT] - by_action[action])[:, column] * self._reached[:, column]
        in_play = hand_rulings.forced_endings(solver.rules, solver.tree, hands > 1) == UNFINISHED
        gains *= _has_total(solver, row) & in_play
        gain_of_limit = {limit: gains[solver.tree.sizes >= limit].sum() for limit in CARD_LIMITS}
        best = max(gain_of_limit, key=gain_of_limit.__getitem__)
        return f"{cell}<{best}" if gain_of_limit[best] > _LEAST_GAIN_OF_A_LIMIT else cell
