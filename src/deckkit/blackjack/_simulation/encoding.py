"""The small integers that stand for cards, opening deals and gains in the simulator.

A card is a *symbol*. Cards share one unless the rules or the count tell them apart, so there are
usually ten, from the ace to the ten. Pairs by rank, bonuses in a suit and tags by colour add more.
One further symbol stands for no card, and ``width`` counts that too.

An *opening* is a player's first two cards and the upcard::

    (first * width + second) * width + upcard

A gain is a whole number of *points*. A bet has so many that every payout of the rules is exact.
"""

from __future__ import annotations

import math
from collections import defaultdict
from collections.abc import Iterator
from fractions import Fraction
from functools import lru_cache
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from deckkit.arrays import FloatArray
from deckkit.blackjack._counting.counting import Count, whole_tags
from deckkit.blackjack._house import payouts, rulings
from deckkit.blackjack._house.rules import Rules
from deckkit.blackjack._house.rulings import INSURANCE_PAYS, INSURANCE_STAKE, TEN, VALUE_OF_CODE
from deckkit.blackjack._house.shoe import full_shoe
from deckkit.cards import Card, Suit, to_codes
from deckkit.errors import RulesError

if TYPE_CHECKING:
    from numpy.typing import NDArray

STRIDE = 32
"""The room that a table leaves for one symbol, and so the greatest ``width``."""

_MOST_POINTS = 2**53  # Up to here, floats hold every whole number.
_LEAST_POINTS_IF_ROUNDED = 2**20
_ANY_TEN = Card("Ts").code


class Symbol(NamedTuple):
    """Some cards that play, pay and count alike."""

    code: int
    """One of them."""
    suit: Suit | None
    """Their suit, if a bonus may depend on it."""
    copies: int
    """How many a full shoe has."""
    codes: tuple[int, ...] = ()
    """All of them."""

    @property
    def value(self) -> int:
        return VALUE_OF_CODE[self.code]


class Symbols(NamedTuple):
    """The symbols of one game."""

    kinds: tuple[Symbol, ...]
    """The last is for no card. It is a ten that pairs with nothing, so that every hand ends."""

    @property
    def width(self) -> int:
        return len(self.kinds)

    @property
    def past_the_end(self) -> int:
        """What is read beyond the cards dealt so far."""
        return self.width - 1

    @property
    def values(self) -> tuple[int, ...]:
        return tuple(kind.value for kind in self.kinds)


BY_VALUE = Symbols(
    tuple(Symbol(Card(f"{rank}s").code, None, 0) for rank in (*rulings.VALUE_LABELS.values(), "T"))
)
"""A symbol for each value, for rounds that were played at a table."""


@lru_cache(maxsize=32)
def symbols_for(rules: Rules, count: Count | None) -> Symbols:
    suited_values = {
        value for hand in rulings.named_hands(rules, only_suited=True) for value in hand
    }
    codes = to_codes(rulings.pack(rules))

    def symbol_of(code: int) -> tuple[int, Suit | None]:
        """Return the lowest code of a card that is like this one, and the suit if it matters."""
        if VALUE_OF_CODE[code] in suited_values:
            like_it = (other for other in codes if other % 4 == code % 4)
            return min(other for other in like_it if are_alike(code, other)), Suit(code % 4)
        return min(other for other in codes if are_alike(code, other)), None

    def are_alike(code: int, other: int) -> bool:
        tags = None if count is None else whole_tags(count, rules.ten_spots).by_code
        is_pair = rulings.is_pair(rules, code // 4, other // 4)
        return is_pair and (tags is None or tags[code] == tags[other])

    groups: defaultdict[tuple[int, Suit | None], list[int]] = defaultdict(list)
    for code in codes:
        groups[symbol_of(code)].append(code)
    kinds = [Symbol(*key, rules.decks * len(own), tuple(own)) for key, own in groups.items()]
    kinds.sort(key=lambda kind: (kind.value, kind.code))
    return Symbols((*kinds, Symbol(_ANY_TEN, None, 0)))


class Points(NamedTuple):
    """How gains are counted under some rules."""

    per_bet: int
    dtype: type[np.int16 | np.int64]
    """The narrower type is the faster, where it holds any round's points."""
    most: int
    """No seat's round gains or loses more."""

    def of(self, gain: Fraction) -> int:
        return round(gain * self.per_bet)


@lru_cache(maxsize=32)
def points_for(rules: Rules) -> Points:
    """Find the least number of points to a bet that makes every gain whole.

    A payout such as the float 4/3 would need too many. It is then rounded, about as floats are.
    """
    gains = {INSURANCE_STAKE, INSURANCE_STAKE * INSURANCE_PAYS, *_possible_gains(rules)}
    most_hands = rules.max_split_hands or full_shoe(rules)[TEN - 1]
    largest_round = math.ceil(max(map(abs, gains)) * (most_hands + 1))
    per_bet = math.lcm(*(gain.denominator for gain in gains))
    if per_bet * largest_round > _MOST_POINTS:
        per_bet = _MOST_POINTS >> largest_round.bit_length()
        if per_bet < _LEAST_POINTS_IF_ROUNDED:
            raise RulesError("these rules have a payout that is too large to simulate")
    is_narrow = per_bet * largest_round <= np.iinfo(np.int16).max
    return Points(per_bet, np.int16 if is_narrow else np.int64, per_bet * largest_round)


def _possible_gains(rules: Rules) -> Iterator[Fraction]:
    for stake in payouts.possible_stakes(rules):
        for ending, total in rulings.POSSIBLE_ENDS:
            yield from payouts.gains(rules, ending, total, stake)
        for bonus in rules.bonuses:
            yield from payouts.gains(rules, rulings.Ending.STOOD, 21, stake, bonus)


def gains(rules: Rules, points: NDArray[np.integer]) -> FloatArray:
    """Turn rounds' points into their nets for each unit bet."""
    return np.asarray(points / points_for(rules).per_bet)
