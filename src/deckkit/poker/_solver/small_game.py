"""CFR for one round of betting between classes of hands, in a few matrix products an iteration.

A player's *sequence* is the list of their own actions that leads somewhere. Each array has a row
for each of a player's sequences, from the empty one, and a column for each class.
"""

from __future__ import annotations

from collections.abc import Hashable, Sequence
from typing import NamedTuple, TypeAlias

import numpy as np

from deckkit.arrays import FloatArray
from deckkit.poker._solver.steps import Discounts, discounts_at

Line: TypeAlias = tuple[Hashable, ...]

_LEAST_REGRET = 1e-25
"""Keeps every action just possible, so that a reach can be divided by."""


class Ending(NamedTuple):
    stake: float
    """What player 0 wins: outright, or at a showdown for each unit of edge."""
    showdown: int | None = None
    """Which table of edges applies, unless someone has folded."""


class Choice(NamedTuple):
    player: int
    options: tuple[tuple[Hashable, Choice | Ending], ...]
    """Each action, and where it leads."""


def solve_small_game(
    game: Choice, meetings: FloatArray, edges: Sequence[FloatArray], iterations: int
) -> dict[Line, dict[Hashable, FloatArray]]:
    """Return, for the actions that lead to each choice, how often each class takes each option.

    ``meetings`` and ``edges`` have a row for each class of player 0 and a column for each of player
    1. They say how likely the two are to meet, and how much more often player 0 wins than loses.
    """
    layout = _Layout(game)
    tables = np.array([meetings, *(meetings * edge for edge in edges)])
    stakes = np.zeros((*map(len, layout.paths), len(tables)))
    for first, second, ending in layout.endings:
        stakes[first, second, 0 if ending.showdown is None else 1 + ending.showdown] += ending.stake
    stakes /= abs(stakes).max() or 1
    players = [
        _Player(layout, 0, stakes, tables.transpose(2, 0, 1)),
        _Player(layout, 1, -stakes.swapaxes(0, 1), tables.swapaxes(0, 1)),
    ]
    for iteration in range(1, iterations + 1):
        discounts = discounts_at(iteration)
        players[0].learn(players[1].reach, discounts)
        players[1].learn(players[0].reach, discounts)
    averages = [player.average_strategy() for player in players]
    return {
        line: {action: averages[player][row] for action, row in rows.items()}
        for line, (player, rows) in layout.choices.items()
    }


class _Layout:
    """Numbers the sequences of a game."""

    def __init__(self, game: Choice) -> None:
        self.paths: list[list[tuple[int, ...]]] = [[(0,)], [(0,)]]
        """By player and sequence, the sequences that lead to it, and then itself."""
        self.choices: dict[Line, tuple[int, dict[Hashable, int]]] = {}
        """By line, who chooses, and the sequence of each option."""
        self.endings: list[tuple[int, int, Ending]] = []
        self._add(game, (), [0, 0])

    def _add(self, node: Choice | Ending, line: Line, sequences: list[int]) -> None:
        if isinstance(node, Ending):
            self.endings.append((sequences[0], sequences[1], node))
            return
        paths = self.paths[node.player]
        rows: dict[Hashable, int] = {}
        self.choices[line] = node.player, rows
        for action, following in node.options:
            after = sequences.copy()
            rows[action] = after[node.player] = len(paths)
            paths.append((*paths[sequences[node.player]], len(paths)))
            self._add(following, (*line, action), after)


class _Player:
    """One side's regrets. Each matrix adds up some rows of an array, for every sequence at once."""

    def __init__(
        self, layout: _Layout, player: int, stakes: FloatArray, tables: FloatArray
    ) -> None:
        paths = layout.paths[player]
        self._siblings = np.eye(len(paths))
        for chooser, rows in layout.choices.values():
            if chooser == player:
                options = np.array(list(rows.values()))
                self._siblings[options[:, None], options] = 1
        self._descendants = np.zeros((len(paths), len(paths)))
        longest = max(map(len, paths))
        self._paths = np.array([(0,) * (longest - len(path)) + path for path in paths]).T[1:]
        self._descendants[self._paths, np.arange(len(paths))] = 1
        self._stakes = stakes.reshape(len(paths), -1)
        self._tables = tables.reshape(len(tables), -1)
        self._regrets = np.zeros((len(paths), tables.shape[-1]))
        self._total_reach = np.zeros_like(self._regrets)
        self._match_regrets()

    def _match_regrets(self) -> None:
        self._positive = np.maximum(self._regrets, _LEAST_REGRET)
        self._strategy = self._positive / self._siblings.dot(self._positive)
        self.reach = np.multiply.reduce(self._strategy.take(self._paths, axis=0))

    def learn(self, other_reach: FloatArray, discounts: Discounts) -> None:
        against_each = other_reach.dot(self._tables).reshape(-1, self.reach.shape[1])
        at_endings = self._stakes.dot(against_each)
        values = self._descendants.dot(at_endings * self.reach) / self.reach
        values -= self._siblings.dot(values * self._strategy)
        self._regrets *= discounts.negative
        self._regrets += values + (discounts.positive - discounts.negative) * self._positive
        self._match_regrets()
        self._total_reach += discounts.weight * self.reach

    def average_strategy(self) -> FloatArray:
        return np.asarray(self._total_reach / self._siblings.dot(self._total_reach))
