"""One player's pass over every position and board, to learn or to measure."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from deckkit._support import blocks
from deckkit.poker._ranking.card_sums import NATURAL_CARDS
from deckkit.poker._solver import steps
from deckkit.poker._solver.betting_tree import StreetTree
from deckkit.poker._solver.boards import Block, Hands
from deckkit.poker._solver.showdowns import Floats, Folds, Showdowns, who_can_meet
from deckkit.poker._solver.steps import Discounts

_FLOAT_BYTES = 4
_HOLE_CARDS = 4


class Pass(NamedTuple):
    player: int
    """Whose values are worked out."""
    learn: Discounts | None = None
    """With these, the latest strategies are played and improved. Without, the averages are."""
    best_response: bool = False


def bytes_needed(trees: Sequence[StreetTree], hands: Sequence[Hands], first: Block) -> int:
    """Estimate the memory of a :class:`GameTree` on one thread, less its tables of who wins."""
    sizes = [len(own) for own in hands]
    kept = 0
    working = [0] * len(trees)
    for block in first.with_descendants():
        tree = trees[block.street]
        for_actions = 2 * int(np.dot(tree.action_counts, sizes))
        kept += len(block.boards) * (for_actions + 3 * sum(sizes))
        in_a_pass = 3 * len(block.boards) * len(tree.states) * max(sizes)
        working[block.street] = max(working[block.street], in_a_pass)
    return _FLOAT_BYTES * (kept + sum(working) + 2 * sizes[0] * sizes[1])


def bytes_for_signs(hands: Sequence[Hands], first: Block) -> int:
    boards = sum(len(block.boards) for block in first.with_descendants() if block.is_last)
    return _FLOAT_BYTES * boards * len(hands[0]) * len(hands[1])


class BlockTables:
    """What is kept for one block of boards. Lists are by player."""

    def __init__(self, block: Block, tree: StreetTree, hands: Sequence[Hands]) -> None:
        shapes = [
            (count, len(block.boards), len(own))
            for count, own in zip(tree.action_counts, hands, strict=True)
        ]
        self.regrets = [np.zeros(shape, np.float32) for shape in shapes]
        self.total_reach = [np.zeros(shape, np.float32) for shape in shapes]
        self.locks: steps.Locks = {}
        last_cards = [board[-1] for board in block.boards]
        self.is_live = [1 - own.holds[last_cards] for own in hands]
        """In shape (boards, hands), 0 where the hand has the board's last card."""
        # Values are summed over every symmetry of the previous board. That counts a card once for
        # each symmetry that leaves it unchanged, so its chance is divided by their number.
        repeats = np.array([len(kept) for kept in block.symmetries], np.float32)[:, None]
        cards_left = NATURAL_CARDS - _HOLE_CARDS - (len(block.boards[0]) - 1)
        self.chances = [is_live / repeats / cards_left for is_live in self.is_live]


class GameTree:
    """The whole tree, with the two players' strategies."""

    def __init__(
        self, trees: list[StreetTree], hands: list[Hands], first: Block, *, keep_signs: bool
    ) -> None:
        self.trees, self.hands, self.first = trees, hands, first
        self.can_meet = who_can_meet(hands)
        self._folds = [Folds(*hands), Folds(*hands[::-1])]
        self.tables: dict[Block, BlockTables] = {}
        self._showdowns: dict[Block, Showdowns] = {}
        for block in first.with_descendants():
            self.tables[block] = BlockTables(block, trees[block.street], hands)
            if block.is_last:
                self._showdowns[block] = Showdowns(
                    block.boards, hands, self.can_meet, keep_signs=keep_signs
                )
        self.workers = 1
        self.uses_kernels = False

    def mean_value(self, how: Pass) -> float:
        """Make a whole pass, and return the player's value for a deal, in first pots."""
        own, other = self.hands[how.player].weights, self.hands[1 - how.player].weights
        values = self.walk(self.first, how, other[None, None])[0, 0]
        deals = self.hands[0].weights @ self.can_meet @ self.hands[1].weights
        return float(values.astype(float) @ own / deals)

    def walk(self, block: Block, how: Pass, other_reach: Floats) -> Floats:
        """Return the values at a block's positions, given the other player's reach at its roots."""
        tree, tables = self.trees[block.street], self.tables[block]
        player, other = how.player, 1 - how.player
        boards = len(block.boards)
        strategies = tables.regrets if how.learn else tables.total_reach
        reach = np.empty(
            (tree.roots + tree.action_counts[other], boards, len(self.hands[other])), np.float32
        )
        np.multiply(other_reach, tables.is_live[other], out=reach[: tree.roots])
        values = np.empty((len(tree.states), boards, len(self.hands[player])), np.float32)
        steps.spread_reach(tree, other, strategies[other], tables.locks, reach)
        if how.learn:
            tables.total_reach[other] += reach[tree.roots :] * how.learn.weight
        sign = -1 if player else 1
        rows = tree.reach_rows[other]
        if tree.folds:
            met = self._folds[player].reach_met(reach.take(rows[tree.folds], axis=0))
            met *= sign * tree.fold_stakes[:, None, None]
            values[tree.folds] = met
        at_ends = reach.take(rows[tree.ends], axis=0)
        if block.is_last:
            won = self._showdowns[block].first_wins(player, at_ends)
            won *= sign * tree.end_stakes[:, None, None]
            values[tree.ends] = won
        else:
            values[tree.ends] = self._after_next_card(block, how, at_ends)
        steps.gather_values(
            tree,
            player,
            strategies[player],
            tables.locks,
            values,
            learn=how.learn,
            best_response=how.best_response,
        )
        return values

    def _root_values(self, block: Block, how: Pass, other_reach: Floats) -> Floats:
        tree, tables = self.trees[block.street], self.tables[block]
        if not self.uses_kernels or not block.is_last or tables.locks:
            return self.walk(block, how, other_reach)[: tree.roots]
        from deckkit.poker._solver import kernels  # Importing it loads Numba.

        other = 1 - how.player
        return kernels.walk_river(
            tree,
            self._showdowns[block],
            self._folds[how.player].twins,
            how.player,
            tables.regrets if how.learn else tables.total_reach,
            tables.total_reach[other],
            np.multiply(other_reach, tables.is_live[other], order="C"),
            how.learn,
            how.best_response,
        )

    def _after_next_card(self, block: Block, how: Pass, other_reach: Floats) -> Floats:
        """Return the values at the ends of a street, as the mean over the next card."""
        ends, boards, _ = other_reach.shape
        values = np.zeros((ends, boards, len(self.hands[how.player])), np.float32)

        def deal_to(board: int, _stop: int) -> None:
            following, reach = block.following[board], other_reach[:, board, None]
            if how.learn or reach.any():
                by_card = self._root_values(following, how, reach)
                chances = self.tables[following].chances[how.player]
                dealt = np.einsum("ebh,bh->eh", by_card, chances)
                for symmetry in block.symmetries[board]:
                    values[:, board] += dealt.take(symmetry.hands[how.player], axis=1)

        blocks.run_blocks(deal_to, boards, 1, self.workers)
        return values
