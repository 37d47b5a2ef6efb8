"""What the house rules mean. Each is decided here and nowhere else.

A card's *value* is 1 for an ace and 10 for a ten or a court card.
"""

from __future__ import annotations

from enum import IntEnum
from fractions import Fraction
from typing import NamedTuple

from deckkit.blackjack._house.enums import Action, Outcome, Phase
from deckkit.blackjack._house.rules import Rules
from deckkit.cards import Rank

ACE, TEN = 1, 10
VALUE_OF_RANK = tuple(min(rank.pips, TEN) for rank in Rank)
VALUE_OF_CODE = bytes(VALUE_OF_RANK[code // 4] if code < 52 else 0 for code in range(256))
VALUE_LABELS = dict(enumerate("A23456789T", ACE))

INSURANCE_STAKE = Fraction(1, 2)
INSURANCE_PAYS = 2

_DOUBLING_TOTALS = {"9-11": (9, 10, 11), "10-11": (10, 11), "none": ()}


def best_total(hard: int, has_ace: bool) -> tuple[int, bool]:
    """Return a hand's total, and whether an ace counts as eleven in it."""
    return (hard + 10, True) if has_ace and hard <= 11 else (hard, False)


def add_card(total: int, soft: bool, value: int) -> tuple[int, bool]:
    return best_total(total - 10 * soft + value, soft or value == ACE)


def is_blackjack(total: int, cards: int, from_split: bool = False) -> bool:
    return total == 21 and cards == 2 and not from_split


def is_pair(rules: Rules, rank: int, other: int) -> bool:
    return rank == other if rules.split_by_rank else VALUE_OF_RANK[rank] == VALUE_OF_RANK[other]


def dealer_draws(rules: Rules, total: int, soft: bool) -> bool:
    return total < 17 or (total == 17 and soft and rules.hit_soft_17)


def dealer_peeks(rules: Rules, upcard: int) -> bool:
    return rules.dealer_peeks and upcard in (ACE, TEN)


def offers(rules: Rules, upcard: int) -> tuple[Phase, ...]:
    """The decisions that come before the peek, in order."""
    early = rules.surrender == "early" and upcard in (ACE, TEN)
    return (Phase.EARLY_SURRENDER,) * early + (Phase.INSURANCE,) * (
        rules.insurance and upcard == ACE
    )


def cut_card(rules: Rules, shoe_size: int) -> int:
    """The shoe is shuffled before a round once this many cards have left it."""
    return -int(-Fraction(str(rules.penetration)) * shoe_size // 1)


class Ending(IntEnum):
    """How a player's hand stands before the dealer plays. Only ``STOOD`` makes the dealer draw."""

    STOOD = 0
    BUST = 1
    BLACKJACK = 2
    INSTANT_21 = 3
    INSTANT_BLACKJACK = 4
    CHARLIE = 5
    SURRENDERED = 6


def forced_ending(rules: Rules, total: int, cards: int, from_split: bool) -> Ending | None:
    """How the hand ends by itself, if it does."""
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


class Spot(NamedTuple):
    """All that the choice of actions for an unfinished hand depends on."""

    total: int
    soft: bool
    two_cards: bool
    pair: bool
    upcard: int
    hands: int = 1
    """How many hands the player has, by splitting."""
    split_aces: bool = False


def legal_actions(rules: Rules, spot: Spot, can_pay: bool = True) -> tuple[Action, ...]:
    """What a hand may do in play; ``can_pay`` says whether the chips cover one more bet."""
    from_split = spot.hands > 1
    may_hit = not from_split or not (
        rules.one_card_after_split or (spot.split_aces and not rules.hit_split_aces)
    )
    may_double = (
        may_hit
        and (rules.double_after_split or not from_split)
        and (
            rules.double_on == "any"
            or (not spot.soft and spot.total in _DOUBLING_TOTALS[rules.double_on])
        )
    )
    may_split = (
        spot.pair
        and (rules.max_split_hands is None or spot.hands < rules.max_split_hands)
        and (rules.resplit_aces or not spot.split_aces)
    )
    may_surrender = rules.surrender != "none" and Phase.EARLY_SURRENDER not in offers(
        rules, spot.upcard
    )
    allowed = {
        Action.HIT: may_hit,
        Action.STAND: True,
        Action.DOUBLE: spot.two_cards and can_pay and may_double,
        Action.SPLIT: spot.two_cards and can_pay and may_split,
        Action.SURRENDER: spot.two_cards and not from_split and may_surrender,
    }
    return tuple(action for action, is_allowed in allowed.items() if is_allowed)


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
