"""The two players' hands, and the boards that can follow the first, merged by suit.

Renaming the suits changes nothing if it leaves the board and both ranges as they were. Of the cards
that such *symmetries* turn into each other, only the lowest is dealt.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import permutations
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from deckkit.poker._ranges.range import Range
from deckkit.poker._ranges.starting_hands import COMBO_INDEX, COMBOS
from deckkit.poker._ranking.card_sums import NATURAL_CARDS, SUITS
from deckkit.poker._ranking.hand_order import HAND_SIZE

if TYPE_CHECKING:
    from numpy.typing import NDArray

_CARDS = np.arange(NATURAL_CARDS)


class Hands:
    """The combinations in one player's range."""

    def __init__(self, hands: Range) -> None:
        self.combos = hands._weights.nonzero()[0]
        self.cards = COMBOS[self.combos]
        self.index_of_combo = np.full(len(COMBOS), -1, np.intp)
        self.index_of_combo[self.combos] = np.arange(len(self.combos))
        self.given_weights = hands._weights[self.combos]
        self.weights = (self.given_weights / self.given_weights.max()).astype(np.float32)
        self.holds = (self.cards[:, :, None] == _CARDS).any(axis=1).T.astype(np.float32)
        """In shape (cards, hands), 1 where the hand has the card."""

    def __len__(self) -> int:
        return len(self.combos)


class Symmetry(NamedTuple):
    cards: NDArray[np.intp]
    """What each card becomes."""
    hands: list[NDArray[np.intp]]
    """By player, the index of what each hand becomes."""


def symmetries(board: bytes, ranges: Sequence[Range]) -> list[Symmetry]:
    """List the renamings of suits that change nothing. The first renames none."""
    found = []
    for suits in permutations(range(SUITS)):
        cards = _CARDS - _CARDS % SUITS + np.take(suits, _CARDS % SUITS)
        if set(cards[list(board)].tolist()) != set(board):
            continue
        combos = COMBO_INDEX[cards[COMBOS[:, 0]], cards[COMBOS[:, 1]]]
        if all((hands._weights[combos] == hands._weights).all() for hands in ranges):
            held = [hands._weights.nonzero()[0] for hands in ranges]
            found.append(Symmetry(cards, [np.searchsorted(own, combos[own]) for own in held]))
    return found


class Block:
    """Boards that are walked together: the first alone, or those that one more card makes."""

    def __init__(
        self, boards: list[bytes], street: int, unchanged_by: list[list[Symmetry]]
    ) -> None:
        self.boards = boards
        self.street = street
        """Counted from 0, which is the street on which the solve starts."""
        self.symmetries = unchanged_by
        """By board, the symmetries that leave it unchanged."""
        self.is_last = len(boards[0]) == HAND_SIZE
        self.following = [] if self.is_last else list(map(self._after, range(len(boards))))
        """By board, the block of its next cards."""

    def _after(self, index: int) -> Block:
        board, renamings = self.boards[index], self.symmetries[index]
        images = np.array([renaming.cards for renaming in renamings]).T.tolist()
        dealt = [
            card for card in _CARDS.tolist() if card == min(images[card]) and card not in board
        ]
        remaining = [
            [own for own, image in zip(renamings, images[card], strict=True) if image == card]
            for card in dealt
        ]
        return Block([board + bytes([card]) for card in dealt], self.street + 1, remaining)

    def with_descendants(self) -> Iterator[Block]:
        yield self
        for block in self.following:
            yield from block.with_descendants()
