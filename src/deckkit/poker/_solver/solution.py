"""What :func:`solve` returns, and reading any of its decisions."""

from __future__ import annotations

from collections.abc import Mapping
from itertools import accumulate, cycle, pairwise
from typing import Self

import attrs
import numpy as np

from deckkit.arrays import Columns, FloatArray
from deckkit.batch import format_batch
from deckkit.cards import Card, Cards
from deckkit.poker._ranges import display
from deckkit.poker._ranges.range import Range
from deckkit.poker._ranges.starting_hands import COMBOS, Kind, combos_of
from deckkit.poker._solver.lines import Location, follow
from deckkit.poker._solver.steps import strategy_at
from deckkit.poker._solver.walk import GameTree, Pass

_PASSIVE_COLOURS = {"fold": "#8fb8de", "check": "#6cc58a", "call": "#6cc58a"}
_BET_COLOURS = ("#f8c291", "#f08a6c", "#d9596b", "#c27ba0")


class Strategy(dict[str, Range]):
    """For each action's text, how often each hand takes it. In a notebook it draws itself.

    >>> from deckkit import poker
    >>> solution = poker.solve(["AA,65s", "QQ"], board="2c3d7h8sKd", pot=100, stack=100, bets=[1])
    >>> round(solution.strategy()["bet 100"].weight("AA"), 1)
    1.0
    """

    def __init__(self, frequencies: Mapping[str, Range], hands: Range) -> None:
        super().__init__(frequencies)
        self.hands = hands
        """The player's range at this decision."""

    def overall(self, hands: Range | str = "random") -> dict[str, float]:
        """Return how often each action is taken by the whole range, or by some of its hands."""
        return self._shares(self.hands._weights * Range(hands)._weights)

    def _shares(self, weights: FloatArray) -> dict[str, float]:
        total = weights.sum() or 1
        return {action: float(taken._weights @ weights / total) for action, taken in self.items()}

    @property
    def colors(self) -> dict[str, str]:
        """The colour in which each action is drawn."""
        for_bets = cycle(_BET_COLOURS)
        return {action: _PASSIVE_COLOURS.get(action) or next(for_bets) for action in self}

    def _repr_html_(self) -> str:
        colours = self.colors
        is_possible = sum(taken._weights for taken in self.values()) > np.zeros(len(COMBOS))
        heaviest = self.hands._weights.max() or 1

        def paint(kind: Kind) -> tuple[str, str]:
            """Give each action its share of the width, up to the height of the hand's weight."""
            weights = np.zeros(len(COMBOS))
            weights[combos_of(kind)] = self.hands._weights[combos_of(kind)]
            empty = display.empty_colour(kind)
            if not weights.any():
                return empty, "not in the range"
            shares = self._shares(weights)
            edges = pairwise([0, *accumulate(shares.values())])
            bands = ",".join(
                f"{colours[action]} {left:.0%} {right:.0%}"
                for action, (left, right) in zip(shares, edges, strict=True)
            )
            height = weights.sum() / is_possible[combos_of(kind)].sum() / heaviest
            return (
                f"linear-gradient(to right,{bands}) bottom/100% {height:.0%} no-repeat {empty}",
                ", ".join(f"{action} {share:.0%}" for action, share in shares.items()),
            )

        key = " ".join(
            f'<span style="background:{colours[action]};color:#111;padding:1px 6px">'
            f"{action} {share:.0%}</span>"
            for action, share in self._shares(self.hands._weights).items()
        )
        return f'{display.html_grid(paint)}<div style="margin-top:4px">{key}</div>'


@attrs.frozen(eq=False)
class Node:
    """One decision of a :class:`Solution`. Pairs are the first player's and the second's."""

    player: int
    """Who acts: 0 or 1."""
    board: Cards
    pot: int
    """All the chips at stake, this street's bets included."""
    to_call: int
    ranges: tuple[Range, Range] = attrs.field(repr=False)
    """Each hand's first weight, times the chance that it plays so as to get here."""
    strategy: Strategy = attrs.field(repr=False)
    values: tuple[Columns, Columns] = attrs.field(repr=False)
    """A row for each combination: its ``hand``, its ``weight`` here, and its ``value``.

    That is what it takes from the pot on average, less what it adds from here on, so a fold is
    worth 0. The player who acts also has a column with the value of each action.
    """


class Solution:
    """Both players' strategies for a whole tree.

    A *line* is the actions and cards that lead to a decision, such as ``"check", "bet 50", "call",
    "7h"``. ``"bet"`` or ``"raise"`` is enough where there is only one, and so is ``"all in"``.
    """

    value: float
    """The chips that the first player takes from the pot on average, less those they add."""
    exploitability: float
    """The mean of the chips that each player would gain by a best response to the other."""
    iterations: int
    _game: GameTree
    _pot: int
    _stack: int

    @classmethod
    def _of(
        cls, game: GameTree, pot: int, stack: int, exploitability: float, iterations: int
    ) -> Self:
        solution = cls()
        solution._game, solution._pot, solution._stack = game, pot, stack
        solution.value = pot * (0.5 + game.mean_value(Pass(0)))
        solution.exploitability, solution.iterations = pot * exploitability, iterations
        return solution

    def __repr__(self) -> str:
        return f"<Solution: value {self.value:.2f}, exploitability {self.exploitability:.2f}>"

    def strategy(self, *line: str | Card) -> Strategy:
        """Return the strategy of the player who acts after a line."""
        location, board, taken = follow(self._game, line, self._stack)
        return self._strategy(location, board, self._reaches(board, taken))

    def node(self, *line: str | Card) -> Node:
        """Return all about the decision after a line, with the value of each combination."""
        location, board, taken = follow(self._game, line, self._stack)
        reaches = self._reaches(board, taken)
        added, player = self._game.trees[location.block.street].states[location.decision.position]
        first, second = (self._values(location, board, taken, reaches, whose) for whose in (0, 1))
        return Node(
            player,
            board,
            pot=self._pot + sum(added),
            to_call=max(added) - added[player],
            ranges=(self._range(0, reaches[0]), self._range(1, reaches[1])),
            strategy=self._strategy(location, board, reaches),
            values=(first, second),
        )

    def _frequencies(self, location: Location) -> FloatArray:
        """Return shape (actions, hands)."""
        tables, player = self._game.tables[location.block], location.decision.player
        stored = strategy_at(location.decision, tables.total_reach[player], tables.locks)
        return stored[:, location.board, location.stored_hands[player]].astype(float)

    def _is_possible(self, player: int, board: Cards) -> FloatArray:
        return np.asarray(self._game.hands[player].holds[board.codes].sum(axis=0) == 0, float)

    def _reaches(self, board: Cards, taken: list[tuple[Location, int]]) -> list[FloatArray]:
        reaches = [
            hands.given_weights * self._is_possible(player, board)
            for player, hands in enumerate(self._game.hands)
        ]
        for location, action in taken:
            reaches[location.decision.player] *= self._frequencies(location)[action]
        return reaches

    def _range(self, player: int, weights: FloatArray) -> Range:
        by_combo = np.zeros(len(COMBOS))
        by_combo[self._game.hands[player].combos] = weights
        return Range.from_weights(by_combo)

    def _strategy(self, location: Location, board: Cards, reaches: list[FloatArray]) -> Strategy:
        player = location.decision.player
        frequencies = self._frequencies(location) * self._is_possible(player, board)
        by_action = zip(location.decision.actions, frequencies, strict=True)
        return Strategy(
            {action: self._range(player, taken) for action, taken in by_action},
            self._range(player, reaches[player]),
        )

    def _values(
        self,
        location: Location,
        board: Cards,
        taken: list[tuple[Location, int]],
        reaches: list[FloatArray],
        player: int,
    ) -> Columns:
        """Walk the location's block with reach on its board alone, and return values in chips."""
        game, other = self._game, 1 - player
        tree = game.trees[location.block.street]
        earlier = [step for step in taken if step[0].block is not location.block]
        root = (taken[len(earlier)][0] if len(earlier) < len(taken) else location).decision.position
        at_root = self._reaches(board, earlier)[other]
        scale = at_root.max() or 1
        other_reach = np.zeros((tree.roots, len(location.block.boards), len(at_root)), np.float32)
        other_reach[root, location.board, location.stored_hands[other]] = at_root / scale
        values = game.walk(location.block, Pass(player), other_reach)[:, location.board]

        decision = location.decision
        positions = {"value": decision.position}
        if player == decision.player:
            positions |= {
                action: option
                for option, action in enumerate(decision.actions, decision.options.start)
            }
        met = (game.can_meet.T if player else game.can_meet) @ reaches[other] / scale
        met[met == 0] = np.nan  # The other player never gets here against this hand.
        at_stake = self._pot / 2 + tree.states[decision.position].added[player]
        shown = self._is_possible(player, board) > 0
        columns: Columns = {
            "hand": format_batch(game.hands[player].cards[shown]),
            "weight": reaches[player][shown],
        }
        for name, position in positions.items():
            in_pots = values[position, location.stored_hands[player]] / met
            columns[name] = (self._pot * in_pots + at_stake)[shown]
        return columns
