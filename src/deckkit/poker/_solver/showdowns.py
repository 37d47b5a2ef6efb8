"""What each hand wins against all of the other player's hands, at a fold or at a showdown.

Reaches and values are in shape (positions, boards, hands). Two hands that share a card never meet.
"""

from __future__ import annotations

from collections.abc import Sequence
from functools import cached_property
from typing import TYPE_CHECKING, TypeAlias

import numpy as np

from deckkit.poker._ranking.evaluator import evaluator_for
from deckkit.poker._ranking.hand_order import HAND_SIZE
from deckkit.poker._ranking.rankings import HIGH
from deckkit.poker._solver.boards import Hands

if TYPE_CHECKING:
    from numpy.typing import NDArray

Floats: TypeAlias = "NDArray[np.float32]"

_SIGNS_IN_CACHE = 2**17


def who_can_meet(hands: Sequence[Hands]) -> Floats:
    """Return 1 for each hand of player 0 and each of player 1 that share no card."""
    return np.asarray(hands[0].holds.T @ hands[1].holds == 0, np.float32)


class Folds:
    """Adds up, for each hand of one player, the reach of the other's hands that it can meet.

    That is their whole reach, less that of the hands which hold either of its cards.
    """

    def __init__(self, own: Hands, other: Hands) -> None:
        self.twins = other.index_of_combo[own.combos]
        """For each hand, the other player's hand of the same two cards, or -1."""
        self._by_card = np.ascontiguousarray(other.holds.T)
        # Every hand has two cards, so half of the sum over all cards is the whole reach.
        self._by_hand = 0.5 - own.holds
        self._has_twin = (self.twins >= 0).astype(np.float32)

    def reach_met(self, reach: Floats) -> Floats:
        rows = reach.reshape(-1, reach.shape[-1])
        met = rows.take(self.twins, axis=1)  # A twin is taken away twice, so it is put back once.
        met *= self._has_twin
        met += rows @ self._by_card @ self._by_hand
        return met.reshape(*reach.shape[:-1], -1)


class Showdowns:
    """The hands' strengths on some whole boards."""

    def __init__(
        self, boards: list[bytes], hands: Sequence[Hands], can_meet: Floats, *, keep_signs: bool
    ) -> None:
        evaluator = evaluator_for(HIGH)
        cards = np.frombuffer(b"".join(boards), np.uint8).reshape(-1, HAND_SIZE)
        board_parts = evaluator.parts(cards, None)[:, :, None]
        # A hand that has a card of the board gets some strength too, but it has no reach there.
        self.strengths = [
            evaluator.best(evaluator.parts(own.cards, None)[:, None], board_parts, HAND_SIZE + 2)
            .astype(np.float32)
            for own in hands
        ]  # fmt: skip
        self.hands = hands
        self._can_meet = can_meet
        self._kept = self._signs(slice(None)) if keep_signs else None

    @cached_property
    def orders(self) -> list[NDArray[np.uint16]]:
        """By player and board, the hands from the weakest up."""
        return [strengths.argsort(axis=1).astype(np.uint16) for strengths in self.strengths]

    def _signs(self, boards: slice) -> Floats:
        """Return shape (boards, first's hands, second's): 1 where the first wins, -1 for a loss."""
        first, second = self.strengths
        signs = first[boards, :, None] - second[boards, None]
        np.clip(signs, -1, 1, out=signs)
        signs *= self._can_meet
        return signs

    def first_wins(self, player: int, reach: Floats) -> Floats:
        """For each hand of ``player``, weigh player 0's wins less losses by the other's reach."""
        positions, boards, _ = reach.shape
        values = np.empty((positions, *self.strengths[player].shape), np.float32)
        at_once = max(1, _SIGNS_IN_CACHE // self._can_meet.size) if self._kept is None else boards
        for start in range(0, boards, at_once):
            some = slice(start, start + at_once)
            signs = self._signs(some) if self._kept is None else self._kept
            if player:
                np.matmul(reach[:, some].swapaxes(0, 1), signs, out=values[:, some].swapaxes(0, 1))
            else:  # This is quicker than multiplying by the signs transposed.
                values[:, some] = (signs @ reach[:, some].transpose(1, 2, 0)).transpose(2, 0, 1)
        return values
