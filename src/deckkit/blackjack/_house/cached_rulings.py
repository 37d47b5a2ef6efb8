"""The rulings for one set of rules, remembered so that a round can ask them quickly."""

from __future__ import annotations

from collections.abc import Callable
from functools import cache, lru_cache, partial

from deckkit._support.money import Amount, simplest
from deckkit.blackjack._house import rulings
from deckkit.blackjack._house.enums import Action, Outcome
from deckkit.blackjack._house.hand import Hand, hand_of
from deckkit.blackjack._house.rules import Rules
from deckkit.blackjack._house.rulings import ACE, VALUE_OF_CODE, Ending, Spot


class Rulebook:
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

    def _settle(
        self, ending: Ending, total: int, dealer_total: int, dealer_blackjack: bool
    ) -> tuple[Outcome, Amount]:
        outcome, gain = rulings.settle(self.rules, ending, total, dealer_total, dealer_blackjack)
        return outcome, simplest(gain)

    def _opening(self, codes: bytes) -> tuple[Hand, Ending | None]:
        hand = hand_of(codes)
        return hand, self.forced_ending(hand.total, 2, False)

    def _two_card_choices(
        self, rank: int, other: int, upcard: int, hands: int, can_pay: bool
    ) -> tuple[Action, ...]:
        hand = hand_of(bytes([rank * 4, other * 4]))
        pair = rulings.is_pair(self.rules, rank, other)
        split_aces = hands > 1 and VALUE_OF_CODE[rank * 4] == ACE
        spot = Spot(hand.total, hand.soft, True, pair, upcard, hands, split_aces)
        return rulings.legal_actions(self.rules, spot, can_pay)

    def _later_choices(self, total: int, soft: bool, upcard: int) -> tuple[Action, ...]:
        return rulings.legal_actions(self.rules, Spot(total, soft, False, False, upcard))

    def __reduce__(self) -> tuple[Callable[[Rules], Rulebook], tuple[Rules]]:
        return rulebook, (self.rules,)


@lru_cache(maxsize=32)
def rulebook(rules: Rules) -> Rulebook:
    return Rulebook(rules)
