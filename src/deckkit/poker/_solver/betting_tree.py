"""The betting of a solve, a street at a time.

A street has one *root* for each way that the betting before it can end without a fold. Every
*position* that follows is numbered, so that the options of a decision are neighbours.
"""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from deckkit.errors import ArgumentError

MOST_POSITIONS = 100_000


class Sizes(NamedTuple):
    """A street's choices. An infinite one is all in."""

    bets: Sequence[float]
    """As shares of the pot."""
    raises: Sequence[float]
    """As multiples of the bet that is raised."""


class State(NamedTuple):
    """The chips at a position."""

    added: tuple[int, int]
    """What each player has put in since the solve began."""
    player: int = 0
    """Whose turn it is or would be."""


class Decision(NamedTuple):
    position: int
    player: int
    actions: tuple[str, ...]
    options: slice
    """The positions that the actions lead to."""
    rows: slice
    """Their rows among all the actions of this player on this street."""


class StreetTree:
    """One street's positions. A parent always comes before its children."""

    def __init__(self, roots: Sequence[int], pot: int, stack: int, sizes: Sizes) -> None:
        """``roots`` has what each player has added so far, after each way to get here."""
        self._pot, self._stack, self._sizes = pot, stack, sizes
        self.roots = len(roots)
        self.states = [State((added, added)) for added in roots]
        self.decisions: dict[int, Decision] = {}
        """By position."""
        self.action_counts = [0, 0]
        self.folds: list[int] = []
        self.ends: list[int] = []
        """The positions at which the street is over without a fold."""
        self._reach_rows = [list(range(self.roots)), list(range(self.roots))]
        waiting = [(root, added) for root, added in enumerate(roots)]
        for position, added_before in waiting:  # The list grows as the decisions are added.
            if added_before == stack:
                self.ends.append(position)
            else:
                waiting += [(option, added_before) for option in self._add(position, added_before)]
            if len(self.states) > MOST_POSITIONS:
                raise ArgumentError(
                    f"a street would have more than {MOST_POSITIONS:,} positions: give fewer "
                    "sizes, larger ones, or a shorter stack"
                )
        self.reach_rows = np.array(self._reach_rows)
        """By player and position, the row that has their reach: a root, or their last action."""
        self.fold_stakes = np.array([self._won_by_first(fold) for fold in self.folds], np.float32)
        self.end_stakes = np.array([self._at_stake(end, 0) for end in self.ends], np.float32)

    def _at_stake(self, position: int, player: int) -> float:
        """Return what a player stands to lose, in first pots."""
        return 0.5 + self.states[position].added[player] / self._pot

    def _won_by_first(self, fold: int) -> float:
        winner = self.states[fold].player
        return self._at_stake(fold, 1) if winner == 0 else -self._at_stake(fold, 0)

    def _add(self, position: int, added_before: int) -> list[int]:
        """Add a decision and its options, and return those that are decisions too."""
        added, player = self.states[position]
        own_bet, other_bet = added[player] - added_before, added[1 - player] - added_before
        most = self._stack - added_before
        if other_bet:
            bets = {"fold": own_bet, "call": other_bet}
            least = 2 * other_bet - own_bet
            wanted = [size * other_bet for size in self._sizes.raises] if other_bet < most else []
        else:
            bets, least = {"check": 0}, 1
            wanted = [size * (self._pot + sum(added)) for size in self._sizes.bets]
        for amount in sorted({_whole_chips(chips, least, most) for chips in wanted}):
            bets[f"raise to {amount}" if other_bet else f"bet {amount}"] = amount

        options = range(len(self.states), len(self.states) + len(bets))
        rows = range(self.action_counts[player], self.action_counts[player] + len(bets))
        self.action_counts[player] = rows.stop
        self.decisions[position] = Decision(
            position, player, tuple(bets), _as_slice(options), _as_slice(rows)
        )
        goes_on = []
        for (action, bet), option, row in zip(bets.items(), options, rows, strict=True):
            own = added_before + bet
            self.states.append(State((added[0], own) if player else (own, added[1]), 1 - player))
            self._reach_rows[player].append(self.roots + row)
            self._reach_rows[1 - player].append(self._reach_rows[1 - player][position])
            if action == "fold":
                self.folds.append(option)
            elif action == "call" or (action == "check" and player == 1):
                self.ends.append(option)
            else:
                goes_on.append(option)
        return goes_on


def _as_slice(numbers: range) -> slice:
    return slice(numbers.start, numbers.stop)


def _whole_chips(wanted: float, least: int, most: int) -> int:
    """Round half up to a legal amount."""
    if wanted >= most:
        return most
    return min(max(math.floor(round(wanted, 6) + 0.5), least), most)


def street_trees(pot: int, stack: int, sizes: Sequence[Sizes]) -> list[StreetTree]:
    """Lay out each street, given its sizes."""
    trees: list[StreetTree] = []
    roots = [0]
    for street_sizes in sizes:
        tree = StreetTree(roots, pot, stack, street_sizes)
        trees.append(tree)
        roots = [tree.states[end].added[0] for end in tree.ends]
    return trees
