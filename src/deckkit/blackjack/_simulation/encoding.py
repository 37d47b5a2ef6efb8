"""The small integers that stand for cards, opening deals and gains in the simulator.

A card is a *symbol*, which fits in four bits::

    0 to 8     an ace to a nine
    9          a ten, and also a court card unless pairs go by rank
    10 to 12   a jack, a queen and a king, where pairs go by rank
    13         no card: ``PAST_THE_END``

An *opening* is a player's first two cards and the upcard, as three hexadecimal digits::

    (first * STRIDE + second) * STRIDE + upcard

A round's gain is a sum of *points*, at four to the bet. Gains come in half bets, so the sum is
even. That leaves the lowest bit to mark a paid blackjack, whose payout may be any fraction.
"""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np

from deckkit.arrays import FloatArray
from deckkit.blackjack._house.rules import Rules
from deckkit.blackjack._house.rulings import INSURANCE_PAYS, INSURANCE_STAKE, TEN
from deckkit.blackjack._house.shoe import full_shoe
from deckkit.cards import Rank

if TYPE_CHECKING:
    from numpy.typing import NDArray

STRIDE = 16
"""The room that a table leaves for one symbol."""
PAST_THE_END = 13
"""What is read beyond the cards dealt so far: a ten that pairs with nothing, so every hand ends."""
VALUE_OF_SYMBOL = tuple(min(symbol + 1, TEN) for symbol in range(STRIDE))

OPENINGS = STRIDE**3
WITHOUT_SECOND_CARD = 0xF0F
"""The mask that clears the second card of an opening."""

POINTS_PER_BET = 4
BLACKJACK_POINT = 1
INSURANCE_LOST = int(-INSURANCE_STAKE * POINTS_PER_BET)
INSURANCE_WON = int(INSURANCE_PAYS * INSURANCE_STAKE * POINTS_PER_BET)


def symbol_counts(rules: Rules) -> tuple[int, ...]:
    """Return how many cards of each symbol a full shoe has."""
    if rules.split_by_rank:
        return (4 * rules.decks,) * len(Rank)
    return full_shoe(rules)


def gains(rules: Rules, points: NDArray[np.integer]) -> FloatArray:
    """Turn rounds' points into their nets for each unit bet."""
    blackjacks = points & BLACKJACK_POINT
    return np.asarray(
        (points - blackjacks) / POINTS_PER_BET + blackjacks * float(rules.blackjack_pays)
    )
