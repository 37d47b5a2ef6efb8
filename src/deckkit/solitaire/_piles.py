"""Piles that never change, so that their legal moves and their views are worked out once.

An action changes two piles at most, so the answers for the other eleven are still good.
"""

from __future__ import annotations

from collections.abc import Iterable
from functools import cache

from deckkit.cards import Card, Cards, Suit
from deckkit.pile import Pile
from deckkit.solitaire._actions import Move
from deckkit.solitaire._rules import cards_that_fit_on, next_on_foundation
from deckkit.solitaire._view import Column


class RestingPile:
    """A :class:`~deckkit.Pile` that will never be changed again."""

    def __init__(self, pile: Pile[Card]) -> None:
        self.pile = pile
        self.size = len(pile)
        self.top = top = pile.top
        self.top_bit = 0 if top is None else 1 << top.code
        """The top card as a set of cards; see :func:`bits_of`."""
        self._column: Column | None = None

    @property
    def column(self) -> Column:
        """The pile as the player sees it. It is made when a view first needs it."""
        if self._column is None:
            self._column = Column(self.pile.face_down, Cards(self.pile.face_up))
        return self._column

    def to_change(self) -> Pile[Card]:
        """Return a copy of the pile, since earlier layouts share the pile itself."""
        return self.pile.__copy__()


class RestingColumn(RestingPile):
    """A pile of the tableau, any of whose face-up cards may move."""

    def __init__(self, pile: Pile[Card], index: int) -> None:
        super().__init__(pile)
        self.face_up_bits = bits_of(pile.face_up)
        self.moves_here = _moves_onto(self.top, index)
        """For each card that would fit here, its bit and its move."""


class RestingFoundation(RestingPile):
    """The foundation of a suit."""

    def __init__(self, pile: Pile[Card], suit: Suit) -> None:
        super().__init__(pile)
        self.moves_here = _moves_up(suit, self.size)
        """The bit and the move of the next card, unless the foundation is complete."""


def bits_of(cards: Iterable[Card]) -> int:
    """Return a set of cards as a number, with the bit ``1 << card.code`` for each.

    Joining such sets with ``|`` and testing them with ``&`` is far quicker than using a ``set``.
    """
    bits = 0
    for card in cards:
        bits |= 1 << card.code
    return bits


@cache
def _moves_onto(top: Card | None, column: int) -> tuple[tuple[int, Move], ...]:
    return tuple((bits_of([card]), Move(card, column)) for card in cards_that_fit_on(top))


@cache
def _moves_up(suit: Suit, height: int) -> tuple[tuple[int, Move], ...]:
    card = next_on_foundation(suit, height)
    return () if card is None else ((bits_of([card]), Move(card)),)
