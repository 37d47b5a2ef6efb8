"""The rulings for one set of rules, remembered so that a round can ask them quickly."""

from __future__ import annotations

from collections.abc import Callable
from functools import cache, lru_cache, partial

from deckkit._support.money import Amount, simplest
from deckkit.blackjack._house import rulings
from deckkit.blackjack._house.bonuses import Bonus
from deckkit.blackjack._house.enums import Action, Outcome
from deckkit.blackjack._house.hand import Hand, hand_of
from deckkit.blackjack._house.rules import Rules
from deckkit.blackjack._house.rulings import (
    VALUE_OF_CODE,
    VALUE_OF_RANK,
    BonusHand,
    Ending,
    Situation,
    Stake,
)
from deckkit.cards import Suit


class Rulebook:
    """The functions of ``rulings.py`` with the rules filled in, each with a cache of its own."""

    def __init__(self, rules: Rules) -> None:
        self.rules = rules
        self.min_bet = None if rules.min_bet is None else simplest(rules.min_bet)
        self.max_bet = None if rules.max_bet is None else simplest(rules.max_bet)
        self.offers = cache(partial(rulings.offers, rules))
        self.dealer_peeks = cache(partial(rulings.dealer_peeks, rules))
        self.dealer_draws = cache(partial(rulings.dealer_draws, rules))
        self.forced_ending = cache(partial(rulings.forced_ending, rules))
        self.settle = cache(self._settle)
        self.opening = cache(self._opening)
        self.two_card_choices = lru_cache(2**16)(self._two_card_choices)
        self.later_choices = cache(self._later_choices)
        self.has_bonuses = bool(rules.bonuses)

    def _settle(
        self,
        ending: Ending,
        total: int,
        dealer_total: int,
        dealer_blackjack: bool,
        stake: Stake,
        bonus: Bonus | None,
    ) -> tuple[Outcome, Amount]:
        """Settle a hand. A whole gain comes back as an int, which is quicker than a Fraction."""
        dealer = dealer_total, dealer_blackjack
        outcome, gain = rulings.settle(self.rules, ending, total, *dealer, stake, bonus)
        return outcome, simplest(gain)

    def bonus(self, hand: Hand, stake: Stake) -> Bonus | None:
        """Return the bonus that a hand would earn by winning, if any."""
        suits = {code % 4 for code in hand._codes}
        suit = Suit(suits.pop()) if len(suits) == 1 else None
        values = tuple(sorted(hand._codes.translate(VALUE_OF_CODE)))
        described = BonusHand(hand.total, len(hand), hand.from_split, values, suit)
        return rulings.bonus_for(self.rules, described, stake)

    def _opening(self, codes: bytes) -> tuple[Hand, Ending | None]:
        """Return the hand that two cards make, and its ending if it is a blackjack."""
        hand = hand_of(codes)
        return hand, self.forced_ending(hand.total, cards=2, from_split=False)

    def _two_card_choices(
        self, rank: int, other: int, upcard: int, hands: int, can_pay: bool
    ) -> tuple[Action, ...]:
        """Return the legal actions of a hand whose two cards have these ranks."""
        values = (VALUE_OF_RANK[rank], VALUE_OF_RANK[other])
        pair = rulings.is_pair(self.rules, rank, other)
        situation = Situation.of_cards(values, upcard, pair=pair, hands=hands)
        return rulings.legal_actions(self.rules, situation, can_pay)

    def _later_choices(
        self, total: int, soft: bool, upcard: int, hands: int, stake: Stake, can_pay: bool
    ) -> tuple[Action, ...]:
        """Return the legal actions of a hand that has hit or doubled."""
        situation = Situation.of_total(total, soft, upcard, hands=hands, stake=stake)
        return rulings.legal_actions(self.rules, situation, can_pay)

    def __reduce__(self) -> tuple[Callable[[Rules], Rulebook], tuple[Rules]]:
        """Pickle and copy the rules alone, and leave the caches behind."""
        return rulebook, (self.rules,)


@lru_cache(maxsize=32)
def rulebook(rules: Rules) -> Rulebook:
    """Return the rulebook that all tables with these rules share."""
    return Rulebook(rules)
