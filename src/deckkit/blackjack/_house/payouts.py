"""What a hand can be paid against each of the dealer's final hands, for solver and simulator.

The solver and the simulator keep a column for each way in which the dealer's hand can end.
They take the list from here, so a rule that singles out a total, as ``push_22`` does,
reaches both without their knowing of it.
"""

from __future__ import annotations

from fractions import Fraction
from functools import lru_cache
from typing import NamedTuple, TypeAlias

from deckkit.blackjack._house import rulings
from deckkit.blackjack._house.bonuses import Bonus
from deckkit.blackjack._house.rules import Rules
from deckkit.blackjack._house.rulings import (
    FREE_SPLIT_STAKE,
    OPENING_STAKE,
    PAID_SPLIT_STAKE,
    VALUE_LABELS,
    Ending,
    Situation,
    Stake,
)


class DealerFinal(NamedTuple):
    """A finished dealer's hand, as the last two arguments that ``settle`` needs."""

    total: int
    blackjack: bool


_BLACKJACK = DealerFinal(21, True)


class DealerFinals(NamedTuple):
    """The distinct finals under some rules."""

    distinct: tuple[DealerFinal, ...]
    """The totals that stand from the lowest up, then a blackjack, then one bust of each kind."""
    places: dict[DealerFinal, int]
    """For every hand that the dealer can end with, its place in ``distinct``."""

    @property
    def blackjack(self) -> int:
        """The place of a blackjack."""
        return self.places[_BLACKJACK]


@lru_cache(maxsize=64)
def dealer_finals(rules: Rules) -> DealerFinals:
    """List the finals. Busts that settle every hand alike are merged into the lowest of them."""
    totals = sorted(_final_totals(rules))
    distinct = [DealerFinal(total, False) for total in totals if total <= 21]
    distinct.append(_BLACKJACK)
    places = {final: place for place, final in enumerate(distinct)}

    place_of_settlements: dict[tuple[object, ...], int] = {}
    for bust in (DealerFinal(total, False) for total in totals if total > 21):
        settlements = tuple(
            rulings.settle(rules, ending, total, *bust) for ending, total in rulings.POSSIBLE_ENDS
        )
        if settlements not in place_of_settlements:
            place_of_settlements[settlements] = len(distinct)
            distinct.append(bust)
        places[bust] = place_of_settlements[settlements]
    return DealerFinals(tuple(distinct), places)


def _final_totals(rules: Rules) -> set[int]:
    """Return every total on which the dealer can stop, by drawing each card to each hand."""
    finals = set()
    drawing = {(0, False)}
    while drawing:
        larger = {rulings.add_card(*hand, value) for hand in drawing for value in VALUE_LABELS}
        drawing = {hand for hand in larger if rulings.dealer_draws(rules, *hand)}
        finals |= {total for total, _ in larger - drawing}
    return finals


Gains: TypeAlias = tuple[Fraction, ...]
"""What one hand gains, in opening bets, against each of the dealer's distinct finals."""


@lru_cache(maxsize=2**14)
def gains(
    rules: Rules, ending: Ending, total: int, stake: Stake, bonus: Bonus | None = None
) -> Gains:
    """Settle one hand against every way in which the dealer's can end."""
    return tuple(
        rulings.settle(rules, ending, total, *final, stake, bonus)[1]
        for final in dealer_finals(rules).distinct
    )


def plain_stake_of_new_hand(rules: Rules, pair: Situation) -> Stake:
    """Return the stake on a split's new hand, or the opening stake if no rule tells them apart.

    Under most rules none does, and an engine then has only one kind of hand to work out.
    """
    stake = rulings.stake_of_new_hand(rules, pair)
    return OPENING_STAKE if _settles_as_the_opening_stake(rules, stake) else stake


@lru_cache(maxsize=128)
def _settles_as_the_opening_stake(rules: Rules, stake: Stake) -> bool:
    doubled = (OPENING_STAKE.doubled(is_free=False), stake.doubled(is_free=False))
    return all(
        gains(rules, ending, total, opening) == gains(rules, ending, total, other)
        for opening, other in ((OPENING_STAKE, stake), doubled)
        for ending, total in rulings.POSSIBLE_ENDS
    )


def possible_stakes(rules: Rules) -> set[Stake]:
    """Return every stake that a hand can end with under these rules, and perhaps a few more."""
    newest = {
        OPENING_STAKE,
        FREE_SPLIT_STAKE if rules.free_splits else OPENING_STAKE,
        PAID_SPLIT_STAKE,
    }
    stakes = set(newest)
    for _ in range(rules.max_doubles):
        newest = {
            stake.doubled(is_free=free) for stake in newest for free in {False, rules.free_doubles}
        }
        stakes |= newest
    return stakes
