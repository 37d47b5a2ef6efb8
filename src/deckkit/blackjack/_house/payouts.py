"""What a hand can be paid, tabulated from ``settle`` for the solver and the simulator."""

from __future__ import annotations

from fractions import Fraction
from functools import lru_cache
from typing import TypeAlias

from deckkit.blackjack._house import rulings
from deckkit.blackjack._house.bonuses import Bonus
from deckkit.blackjack._house.dealer_finals import dealer_finals
from deckkit.blackjack._house.rules import Rules
from deckkit.blackjack._house.rulings import Ending, Situation
from deckkit.blackjack._house.stakes import FREE_SPLIT_STAKE, OPENING_STAKE, PAID_SPLIT_STAKE, Stake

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
