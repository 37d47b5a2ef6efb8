"""The choices in a chart that a count could reverse, and what is at stake in each for some shoe.

A *choice* is between two actions in one cell: an option (surrender, split or double) and what the
chart does without it, or else standing and hitting. Insurance is one more. Each is measured over
the unsplit hands that come to it when the chart is followed, of however many cards.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from deckkit.arrays import FloatArray
from deckkit.blackjack._charts import chart_cells
from deckkit.blackjack._charts.chart import Chart
from deckkit.blackjack._charts.chart_cells import OPTIONS, ROWS, Row
from deckkit.blackjack._exact import analysis, hand_rulings
from deckkit.blackjack._exact.analysis import UPCARDS, Start, after_hits
from deckkit.blackjack._exact.hand_rulings import UNFINISHED
from deckkit.blackjack._exact.hand_tree import ONE_CARD, Shoes
from deckkit.blackjack._exact.solver import Solver
from deckkit.blackjack._house import rulings
from deckkit.blackjack._house.enums import Action, Phase
from deckkit.blackjack._house.rules import Rules
from deckkit.blackjack._house.rulings import OPENING_STAKE, Situation

_MOST_SPLIT_HANDS = 4  # Further hands are slow to solve, and too rare to change a choice.


class Choice(NamedTuple):
    row: Row | None
    """``None`` for insurance."""
    upcard: int
    action: Action
    otherwise: Action
    chart_takes_it: bool
    """Whether the chart plays ``action``."""


class Measure(NamedTuple):
    """One choice in one shoe."""

    chance: float
    """How often a round comes to it."""
    margin: float
    """What the action is then worth above the other one."""
    face_up: FloatArray
    """How many cards of each value the hand and the upcard then have, on average."""


def measure_choices(rules: Rules, chart: Chart, shoe: Shoes) -> dict[Choice, Measure]:
    """Measure every choice that a round from this shoe can come to. Later play is the best."""
    pairs = {
        value: min(limit or _MOST_SPLIT_HANDS, _MOST_SPLIT_HANDS)
        for value, limit in analysis.split_limits(rules).items()
    }
    solver = Solver(rules, shoe, UPCARDS, root=(), pairs=pairs)
    parts: defaultdict[Choice, list[Measure]] = defaultdict(list)
    for choice, part in (*_first_choices(solver, chart), *_later_choices(solver, chart)):
        if part.chance > 0:
            parts[choice].append(part)
    return {choice: _combined(of_choice) for choice, of_choice in parts.items()}


def _combined(parts: list[Measure]) -> Measure:
    chances, margins, face_up = (np.array(column) for column in zip(*parts, strict=True))
    shares = chances / chances.sum()
    return Measure(float(chances.sum()), float(shares @ margins), shares @ face_up)


def _choices_for(
    rules: Rules, chart: Chart, situation: Situation, legal: tuple[Action, ...]
) -> Iterator[Choice]:
    """Yield the choices that a hand comes to, in the order in which a player settles them."""
    row = chart_cells.row_for(rules, situation, legal)
    upcard = situation.upcard
    total_row = chart_cells.total_row(situation.total, situation.soft)
    if row not in ROWS or chart_cells.has_too_many_cards(chart._cell(row, upcard), situation.cards):
        return
    played = chart._decide(rules, situation, legal)
    for option in OPTIONS:
        if option in legal:
            legal = tuple(action for action in legal if action is not option)
            otherwise = chart._decide(rules, situation, legal)
            # A pair that is not split follows the indices of its total.
            is_about_the_pair = Action.SPLIT in (option, otherwise)
            own_row = row if is_about_the_pair else total_row
            if own_row in ROWS:
                yield Choice(own_row, upcard, option, otherwise, played is option)
            if played is option:
                return
    if total_row in ROWS and Action.HIT in legal:
        yield Choice(total_row, upcard, Action.STAND, Action.HIT, played is Action.STAND)


def _first_choices(solver: Solver, chart: Chart) -> Iterator[tuple[Choice, Measure]]:
    for start in analysis.starts(solver):
        upcard = start.situation.upcard
        face_up = (solver.tree.counts[start.row] + ONE_CARD[upcard - 1]).astype(float)
        if analysis.is_asked(solver, start.row, start.column, Phase.INSURANCE):
            margin = analysis.insurance_value(solver.blackjack_chance(start.row, start.column))
            insurance = Choice(None, upcard, Action.INSURE, Action.DECLINE, chart_takes_it=False)
            yield insurance, Measure(start.chance, margin, face_up)
        if solver.ending(start.row) is None:
            values = analysis.values_before_peek(solver, start)
            for choice in _choices_for(solver.rules, chart, start.situation, tuple(values)):
                margin = values[choice.action] - values[choice.otherwise]
                yield choice, Measure(start.chance, margin, face_up)


def _later_choices(solver: Solver, chart: Chart) -> Iterator[tuple[Choice, Measure]]:
    rules, tree = solver.rules, solver.tree

    def hits(start: Start) -> bool:
        legal = tuple(analysis.values_before_peek(solver, start))
        return chart._decide(rules, start.situation, legal) is Action.HIT

    by_chart = hand_rulings.later_choices(rules, chart, tree, UPCARDS, 1, OPENING_STAKE)
    reached = after_hits(solver, hits, by_chart)
    in_play = hand_rulings.forced_endings(rules, tree, False) == UNFINISHED
    sizes = np.minimum(tree.sizes, chart._cards_that_matter())
    rows_of_hand = defaultdict(list)
    for row in np.flatnonzero(in_play & reached.any(axis=1)).tolist():
        rows_of_hand[int(tree.totals[row]), bool(tree.soft[row]), int(sizes[row])].append(row)

    by_action = solver.values.by_action
    for (total, soft, cards), rows in rows_of_hand.items():
        for column, upcard in enumerate(UPCARDS):
            chance = float(reached[rows, column].sum())
            if not chance:
                continue
            shares = reached[rows, column] / chance
            face_up = shares @ tree.counts[rows] + ONE_CARD[upcard - 1]
            situation = Situation.of_total(total, soft, upcard, cards=cards)
            for choice in _choices_for(
                rules, chart, situation, rulings.legal_actions(rules, situation)
            ):
                margins = (
                    by_action[choice.action][rows, column]
                    - by_action[choice.otherwise][rows, column]
                )
                yield choice, Measure(chance, float(shares @ margins), face_up)
