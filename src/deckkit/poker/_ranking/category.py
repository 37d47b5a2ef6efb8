"""The kinds of poker hand."""

from deckkit.cards._rank_and_suit import Labelled


class Category(Labelled):
    """A kind of poker hand: an ``IntEnum`` that prints as its :attr:`label`.

    A royal flush is the highest ``STRAIGHT_FLUSH``.

    >>> from deckkit import poker
    >>> poker.Category.FLUSH.label, poker.Category.FLUSH > poker.Category.STRAIGHT
    ('flush', True)
    """

    HIGH_CARD = 0
    PAIR = 1
    TWO_PAIR = 2
    THREE_OF_A_KIND = 3
    STRAIGHT = 4
    FLUSH = 5
    FULL_HOUSE = 6
    FOUR_OF_A_KIND = 7
    STRAIGHT_FLUSH = 8
    FIVE_OF_A_KIND = 9

    @property
    def label(self) -> str:
        """The category in words, such as ``"full house"``."""
        return super().label


# The sizes of the groups of like ranks that make each category, kickers left out.
GROUPS: dict[Category, tuple[int, ...]] = {
    Category.HIGH_CARD: (),
    Category.PAIR: (2,),
    Category.TWO_PAIR: (2, 2),
    Category.THREE_OF_A_KIND: (3,),
    Category.FULL_HOUSE: (3, 2),
    Category.FOUR_OF_A_KIND: (4,),
    Category.FIVE_OF_A_KIND: (5,),
}
SUITED = (Category.FLUSH, Category.STRAIGHT_FLUSH)
STRAIGHTS = (Category.STRAIGHT, Category.STRAIGHT_FLUSH)
