"""The arithmetic of one street, on NumPy: reaches go down the tree, and values come back up.

Every array is in shape (rows, boards, hands). A *table* has a row for each of a player's actions,
and is either their regrets or their total reach so far. Both give a strategy in the same way.
"""

from __future__ import annotations

from typing import NamedTuple, TypeAlias

import numpy as np

from deckkit.poker._solver.betting_tree import Decision, StreetTree
from deckkit.poker._solver.showdowns import Floats

Locks: TypeAlias = "dict[int, dict[int, Floats]]"
"""By position and board, a fixed strategy in shape (actions, hands)."""


class Discounts(NamedTuple):
    """How discounted CFR forgets its early iterations (Brown and Sandholm, 2019)."""

    positive: float
    """What the positive regrets so far are multiplied by."""
    negative: float
    weight: float
    """How much this iteration's strategy counts in the average."""


def discounts_at(iteration: int) -> Discounts:
    """Return the discounts of an iteration, counted from 1, with the exponents 1.5, 0 and 3."""
    age = iteration**1.5
    return Discounts(age / (age + 1), 0.5, float(iteration) ** 3)


def strategy_at(decision: Decision, table: Floats, locks: Locks) -> Floats:
    """Share each hand out between the actions, by their positive entries in a table."""
    strategy = np.maximum(table[decision.rows], 0)
    total = np.add.reduce(strategy)
    if not total.all():
        strategy += total == 0
        total = np.add.reduce(strategy)
    strategy /= total
    for board, fixed in locks.get(decision.position, {}).items():
        strategy[:, board] = fixed
    return strategy


def spread_reach(tree: StreetTree, player: int, table: Floats, locks: Locks, reach: Floats) -> None:
    """Fill in a player's reach after each of their actions, from that at the roots."""
    after_action = reach[tree.roots :]
    for decision in tree.decisions.values():
        if decision.player == player:
            before = reach[tree.reach_rows[player, decision.position]]
            np.multiply(
                strategy_at(decision, table, locks), before, out=after_action[decision.rows]
            )


def gather_values(
    tree: StreetTree,
    player: int,
    table: Floats,
    locks: Locks,
    values: Floats,
    *,
    learn: Discounts | None = None,
    best_response: bool = False,
) -> None:
    """Fill in a player's values at each decision, from those at the folds and the ends.

    With ``learn``, the table is their regrets, and is updated.
    """
    for decision in reversed(tree.decisions.values()):
        options, value = values[decision.options], values[decision.position]
        if decision.player != player:
            np.add.reduce(options, out=value)
        elif best_response:
            np.maximum.reduce(options, out=value)
            for board, fixed in locks.get(decision.position, {}).items():
                value[board] = (fixed * options[:, board]).sum(axis=0)
        else:
            weighted = strategy_at(decision, table, locks)
            weighted *= options
            np.add.reduce(weighted, out=value)
            if learn is not None:
                regrets = table[decision.rows]
                # The positive discount is the larger, so the greater product is the right one.
                np.multiply(regrets, learn.negative, out=weighted)
                regrets *= learn.positive
                np.maximum(regrets, weighted, out=regrets)
                regrets += np.subtract(options, value, out=weighted)
