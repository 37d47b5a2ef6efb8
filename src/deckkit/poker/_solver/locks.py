"""Fixing how a player acts at some decisions, so that the solver finds the counter to it."""

from __future__ import annotations

from collections.abc import Mapping
from typing import TypeAlias

import numpy as np

from deckkit._support.checks import quote
from deckkit.cards import from_codes
from deckkit.errors import ArgumentError
from deckkit.poker._ranges.range import Range
from deckkit.poker._solver.lines import action_index, follow
from deckkit.poker._solver.walk import Game

LocksLike: TypeAlias = Mapping[tuple[str, ...], Mapping[str, Range | str]]

_ROUNDING = 1e-4


def apply_locks(game: Game, locks: LocksLike, stack: int) -> None:
    """Fix the strategies in a game that merges no suits."""
    for line, strategy in locks.items():
        if not isinstance(line, tuple) or not isinstance(strategy, Mapping):
            raise ArgumentError(
                "locks must give a strategy for each tuple of actions, as in "
                f"{{('bet 50',): {{'call': 'TT+'}}}}, not {quote({line: strategy})}"
            )
        place, board, _ = follow(game, line, stack)
        decision, tree = place.decision, game.trees[place.block.street]
        hands = game.hands[decision.player]
        is_possible = ~np.isin(hands.cards, board.codes).any(axis=1)
        fixed = np.zeros((len(decision.actions), len(hands)))
        unnamed = list(range(len(decision.actions)))
        for action, frequencies in strategy.items():
            index = action_index(tree, decision, action, stack)
            given = Range(frequencies)
            fixed[index] += given._weights[hands.combos]
            if given and not given._weights[hands.combos[is_possible]].any():
                raise ArgumentError(
                    f"in the lock at {quote(line)}, the player never holds {quote(str(given))}: "
                    "name hands of the range that acts there, or '' for an action never taken"
                )
            unnamed = [other for other in unnamed if other != index]
        left_over = 1 - fixed.sum(axis=0)
        is_wrong = is_possible & ((-left_over if unnamed else abs(left_over)) > _ROUNDING)
        if is_wrong.any():
            hand = is_wrong.argmax()
            cards = from_codes(hands.cards[hand].tobytes())
            raise ArgumentError(
                f"in the lock at {quote(line)}, the frequencies of "
                f"{cards} add up to {1 - left_over[hand]:g}, not 1"
            )
        fixed[unnamed[0] if unnamed else 0] += np.maximum(left_over, 0)
        by_board = game.tables[place.block].locks.setdefault(decision.position, {})
        by_board[place.board] = (fixed / fixed.sum(axis=0)).astype(np.float32)
