"""How often a round comes to each hand of the tree. Hands that come from splits are left out."""

from __future__ import annotations

from collections.abc import Callable

import numpy as np

from deckkit.arrays import FloatArray, IntArray
from deckkit.blackjack._exact import analysis
from deckkit.blackjack._exact.analysis import Start
from deckkit.blackjack._exact.hand_rulings import CODE_OF
from deckkit.blackjack._exact.solver import Solver
from deckkit.blackjack._house.enums import Action


def after_hits(
    solver: Solver, first_hits: Callable[[Start], bool], choices: IntArray
) -> FloatArray:
    """Return the chance of hitting to each hand, by row and column, before any peek.

    ``first_hits`` says whether two cards hit, and ``choices`` what larger hands do.
    """
    tree = solver.tree
    hitting = np.zeros(choices.shape)
    for start in analysis.starts(solver):
        if solver.ending(start.row) is None and first_hits(start):
            hitting[start.row, start.column] += start.chance

    reached = np.zeros((len(tree) + 1, len(solver.upcards)))  # The extra row collects the busts.
    for rows in reversed(tree.layers):
        hitting[rows] += reached[rows] * (choices[rows] == CODE_OF[Action.HIT])
        by_card = hitting[rows, None] * solver.sweep.card_chances(rows)
        for card, larger_hands in enumerate(tree.after_card[rows].T):
            reached[larger_hands] += by_card[:, card]
    return reached[:-1]
