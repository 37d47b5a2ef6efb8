"""What the house rules mean. Each is decided here and nowhere else.

The table, the exact analysis and the simulator all ask these functions, so they cannot disagree.

A card's *value* is 1 for an ace and 10 for a ten or a court card. A hand's *hard total* is the sum
of its values, and the hand is *soft* while one of its aces can count as eleven.
"""

from __future__ import annotations

import math
from collections.abc import Sequence
from enum import IntEnum
from fractions import Fraction
from typing import NamedTuple

from deckkit.blackjack._house.enums import Action, Outcome, Phase
from deckkit.blackjack._house.rules import Rules
from deckkit.cards import Rank

ACE, TEN = 1, 10
VALUE_OF_RANK = tuple(min(rank.pips, TEN) for rank in Rank)
VALUE_OF_CODE = bytes(VALUE_OF_RANK[code // 4] if code < 52 else 0 for code in range(256))
"""A table for ``bytes.translate``, which turns card codes into values."""
VALUE_LABELS = dict(enumerate("A23456789T", ACE))

INSURANCE_STAKE = Fraction(1, 2)
INSURANCE_PAYS = 2

_DOUBLING_TOTALS = {"9-11": (9, 10, 11), "10-11": (10, 11), "none": ()}


def best_total(hard: int, has_ace: bool) -> tuple[int, bool]:
    """Return a hand's total, and whether an ace counts as eleven in it."""
    return (hard + 10, True) if has_ace and hard <= 11 else (hard, False)


def add_card(total: int, soft: bool, value: int) -> tuple[int, bool]:
    """Return a hand's total, and whether it is soft, after one more card."""
    hard = total - 10 if soft else total
    return best_total(hard + value, soft or value == ACE)


def is_blackjack(total: int, cards: int, from_split: bool = False) -> bool:
    return total == 21 and cards == 2 and not from_split


def is_pair(rules: Rules, rank: int, other: int) -> bool:
    """Whether cards of these two ranks are alike enough to be split."""
    return rank == other if rules.split_by_rank else VALUE_OF_RANK[rank] == VALUE_OF_RANK[other]


def dealer_draws(rules: Rules, total: int, soft: bool) -> bool:
    return total < 17 or (total == 17 and soft and rules.hit_soft_17)


def dealer_peeks(rules: Rules, upcard: int) -> bool:
    """Whether the dealer checks the hole card for a blackjack before anyone plays."""
    return rules.dealer_peeks and upcard in (ACE, TEN)


def offers(rules: Rules, upcard: int) -> tuple[Phase, ...]:
    """Return the decisions that the players are offered before the peek, in order."""
    phases = []
    if rules.surrender == "early" and upcard in (ACE, TEN):
        phases.append(Phase.EARLY_SURRENDER)
    if rules.insurance and upcard == ACE:
        phases.append(Phase.INSURANCE)
    return tuple(phases)


def cut_card(rules: Rules, shoe_size: int) -> int:
    """Return how many cards must have left the shoe for the next round to start with a shuffle."""
    # Going by the decimal digits keeps a share such as 0.1 exact, which a float does not.
    return math.ceil(Fraction(str(rules.penetration)) * shoe_size)


class Ending(IntEnum):
    """How a player's hand finished, before the dealer plays.

    Only ``STOOD`` makes the dealer draw. The two ``INSTANT`` endings come from ``any_21_wins``.
    """

    STOOD = 0
    BUST = 1
    BLACKJACK = 2
    INSTANT_21 = 3
    INSTANT_BLACKJACK = 4
    CHARLIE = 5
    SURRENDERED = 6


def forced_ending(rules: Rules, total: int, cards: int, from_split: bool) -> Ending | None:
    """Return the ending that a hand has reached by itself, or ``None`` if it is still in play."""
    if total > 21:
        return Ending.BUST
    if is_blackjack(total, cards, from_split):
        return Ending.INSTANT_BLACKJACK if rules.any_21_wins else Ending.BLACKJACK
    if total == 21 and rules.any_21_wins:
        return Ending.INSTANT_21
    if rules.charlie is not None and cards >= rules.charlie:
        return Ending.CHARLIE
    return Ending.STOOD if total == 21 else None


def may_take(offer: Phase, ending: Ending | None) -> bool:
    """Whether a two-card hand with this ending is asked about an offer."""
    return ending is None or (offer is Phase.INSURANCE and ending is Ending.BLACKJACK)


class Situation(NamedTuple):
    """An unfinished hand against an upcard: all that its legal actions depend on.

    Build one with :meth:`of_cards` or :meth:`of_total`.
    """

    total: int
    soft: bool
    two_cards: bool
    pair: bool
    upcard: int
    hands: int
    """How many hands the player holds; more than one after a split."""
    split_aces: bool

    @staticmethod
    def of_cards(values: Sequence[int], upcard: int, *, pair: bool, hands: int = 1) -> Situation:
        """Describe a hand from its cards' values. After a split, the split card comes first.

        The caller says whether it is a ``pair``, since that may depend on ranks.
        """
        total, soft = best_total(sum(values), ACE in values)
        split_aces = hands > 1 and values[0] == ACE
        return Situation(total, soft, len(values) == 2, pair, upcard, hands, split_aces)

    @staticmethod
    def of_total(total: int, soft: bool, upcard: int, *, two_cards: bool = False) -> Situation:
        """Describe a hand that is known only by its total, and is neither a pair nor split.

        It also serves for a split hand that has hit, to which no rule about splits still applies.
        """
        return Situation(total, soft, two_cards, False, upcard, hands=1, split_aces=False)


def legal_actions(rules: Rules, situation: Situation, can_pay: bool = True) -> tuple[Action, ...]:
    """Return what a hand may do in play. ``can_pay`` says whether the chips cover one more bet."""
    actions = [Action.HIT, Action.STAND] if _may_hit(rules, situation) else [Action.STAND]
    if situation.two_cards:
        if can_pay and _may_double(rules, situation):
            actions.append(Action.DOUBLE)
        if can_pay and _may_split(rules, situation):
            actions.append(Action.SPLIT)
        if _may_surrender(rules, situation):
            actions.append(Action.SURRENDER)
    return tuple(actions)


def _may_hit(rules: Rules, situation: Situation) -> bool:
    if situation.hands > 1 and rules.one_card_after_split:
        return False
    return rules.hit_split_aces or not situation.split_aces


def _may_double(rules: Rules, situation: Situation) -> bool:
    if not _may_hit(rules, situation):
        return False
    if situation.hands > 1 and not rules.double_after_split:
        return False
    if rules.double_on == "any":
        return True
    return not situation.soft and situation.total in _DOUBLING_TOTALS[rules.double_on]


def _may_split(rules: Rules, situation: Situation) -> bool:
    if not situation.pair:
        return False
    if situation.split_aces and not rules.resplit_aces:
        return False
    return rules.max_split_hands is None or situation.hands < rules.max_split_hands


def _may_surrender(rules: Rules, situation: Situation) -> bool:
    if rules.surrender == "none" or situation.hands > 1:
        return False
    # A player who has turned down an early surrender is not asked again.
    return Phase.EARLY_SURRENDER not in offers(rules, situation.upcard)


_WON, _PUSHED, _LOST, _HALF_LOST = Fraction(1), Fraction(0), Fraction(-1), Fraction(-1, 2)


def settle(
    rules: Rules, ending: Ending, total: int, dealer_total: int, dealer_blackjack: bool
) -> tuple[Outcome, Fraction]:
    """Return a hand's outcome, and its gain for each unit staked on it."""
    if ending is Ending.BUST:
        return Outcome.BUST, _LOST
    if ending is Ending.INSTANT_21:
        return Outcome.WIN, _WON
    if ending is Ending.BLACKJACK and dealer_blackjack:
        return Outcome.PUSH, _PUSHED
    if ending in (Ending.BLACKJACK, Ending.INSTANT_BLACKJACK):
        return Outcome.BLACKJACK, rules.blackjack_pays
    if ending is Ending.SURRENDERED and (rules.surrender == "early" or not dealer_blackjack):
        return Outcome.SURRENDER, _HALF_LOST
    if dealer_blackjack:
        return Outcome.LOSE, _LOST
    if ending is Ending.CHARLIE:
        return Outcome.CHARLIE, _WON
    if dealer_total > 21 or total > dealer_total:
        return Outcome.WIN, _WON
    return (Outcome.PUSH, _PUSHED) if total == dealer_total else (Outcome.LOSE, _LOST)
