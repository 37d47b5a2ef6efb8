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

from deckkit import packs
from deckkit.blackjack._house.bonuses import BLACKJACK, VALUES_OF_HAND, Bonus
from deckkit.blackjack._house.enums import Action, Outcome, Phase
from deckkit.blackjack._house.rules import DoubleOn, Rules
from deckkit.cards import Cards, Rank, Suit


class Stake(NamedTuple):
    """The bets on a hand. The defaults are those of a hand that has just been dealt."""

    own: int = 1
    """The player's chips."""
    free: int = 0
    """What the house has staked for the player. It wins like the rest, and loses nothing."""
    is_original: bool = True
    """Whether the opening bet is among them. After a split, it stays with the first hand."""
    doubles: int = 0
    """How often the hand has doubled."""
    last_double: int = 0
    """What the player paid for the latest double, which a rescue takes back."""

    @property
    def size(self) -> int:
        """What an even-money win pays, which is also what the next double adds."""
        return self.own + self.free

    def doubled(self, *, is_free: bool) -> Stake:
        """Return the stake after one more double."""
        paid = 0 if is_free else self.size
        free = self.size - paid
        return Stake(self.own + paid, self.free + free, self.is_original, self.doubles + 1, paid)


OPENING_STAKE = Stake()
PAID_SPLIT_STAKE = Stake(is_original=False)
FREE_SPLIT_STAKE = Stake(own=0, free=1, is_original=False)
"""What is put on the new hand of a split. The old hand keeps the stake that it had."""


ACE, TEN = 1, 10
VALUE_OF_RANK = tuple(min(rank.pips, TEN) for rank in Rank)
VALUE_OF_CODE = bytes(VALUE_OF_RANK[code // 4] if code < 52 else 0 for code in range(256))
"""A table for ``bytes.translate``, which turns card codes into values."""
VALUE_LABELS = dict(enumerate("A23456789T", ACE))
IS_RED_SUIT = tuple(suit in (Suit.DIAMONDS, Suit.HEARTS) for suit in Suit)

INSURANCE_STAKE = Fraction(1, 2)
INSURANCE_PAYS = 2

_DOUBLING_TOTALS = {"9-11": (9, 10, 11), "10-11": (10, 11), "none": ()}


def pack(rules: Rules) -> Cards:
    """Return the cards of each pack in the shoe."""
    return packs.STANDARD if rules.ten_spots else packs.SPANISH_21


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
    if rules.surrender != "late" and upcard in (ACE, TEN) and _surrenders_to(rules, upcard):
        phases.append(Phase.EARLY_SURRENDER)
    if rules.insurance and upcard == ACE:
        phases.append(Phase.INSURANCE)
    return tuple(phases)


def _surrenders_to(rules: Rules, upcard: int) -> bool:
    """Whether the first two cards may surrender against this upcard, early or late."""
    return upcard != ACE if rules.surrender == "early-ten" else rules.surrender != "none"


def cut_card(rules: Rules, shoe_size: int) -> int:
    """Return how many cards must have left the shoe for the next round to start with a shuffle."""
    # Going by the decimal digits keeps a share such as 0.1 exact, which a float does not.
    return math.ceil(Fraction(str(rules.penetration)) * shoe_size)


class Ending(IntEnum):
    """How a player's hand finished, before the dealer plays.

    Only ``STOOD`` makes the dealer draw. The two ``INSTANT`` endings win whatever the dealer holds.
    """

    STOOD = 0
    BUST = 1
    BLACKJACK = 2
    INSTANT_21 = 3
    INSTANT_BLACKJACK = 4
    CHARLIE = 5
    SURRENDERED = 6
    RESCUED = 7


POSSIBLE_ENDS = (
    *((Ending.STOOD, total) for total in range(22)),
    *((ending, 0) for ending in Ending if ending is not Ending.STOOD),
)
"""Each ending with each total that :func:`total_that_counts` can give for it."""


def total_that_counts(ending: Ending, total: int) -> int:
    """Return the total that a hand is settled by. Only a hand that stood has one."""
    return total if ending is Ending.STOOD else 0


def forced_ending(rules: Rules, total: int, cards: int, from_split: bool) -> Ending | None:
    """Return the ending that a hand has reached by itself, or ``None`` if it is still in play."""
    if total > 21:
        return Ending.BUST
    if is_blackjack(total, cards, from_split):
        always_wins = rules.any_21_wins or rules.blackjack_always_wins
        return Ending.INSTANT_BLACKJACK if always_wins else Ending.BLACKJACK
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
    cards: int
    pair: bool
    upcard: int
    hands: int
    """How many hands the player holds; more than one after a split."""
    split_aces: bool
    stake: Stake

    @staticmethod
    def of_cards(
        values: Sequence[int],
        upcard: int,
        *,
        pair: bool,
        hands: int = 1,
        stake: Stake = OPENING_STAKE,
    ) -> Situation:
        """Describe a hand from its cards' values. After a split, the split card comes first.

        The caller says whether it is a ``pair``, since that may depend on ranks.
        """
        total, soft = best_total(sum(values), ACE in values)
        split_aces = hands > 1 and values[0] == ACE
        return Situation(total, soft, len(values), pair, upcard, hands, split_aces, stake)

    @staticmethod
    def of_total(
        total: int,
        soft: bool,
        upcard: int,
        *,
        cards: int = 3,
        hands: int = 1,
        stake: Stake = OPENING_STAKE,
    ) -> Situation:
        """Describe a hand that is known only by its total, and is no pair.

        It also serves for split aces that have drawn, since they then play like any split hand.
        """
        return Situation(total, soft, cards, False, upcard, hands, False, stake)


def legal_actions(rules: Rules, situation: Situation, can_pay: bool = True) -> tuple[Action, ...]:
    """Return what a hand may do in play. ``can_pay`` is whether the chips cover its stake again."""
    actions = [Action.HIT, Action.STAND] if _may_hit(rules, situation) else [Action.STAND]
    if _may_double(rules, situation) and (can_pay or is_free(rules, situation, Action.DOUBLE)):
        actions.append(Action.DOUBLE)
    if _may_split(rules, situation) and (can_pay or is_free(rules, situation, Action.SPLIT)):
        actions.append(Action.SPLIT)
    if _may_surrender(rules, situation):
        actions.append(Action.SURRENDER)
    return tuple(actions)


def _may_hit(rules: Rules, situation: Situation) -> bool:
    if situation.stake.doubles:
        return False
    if situation.hands > 1 and rules.one_card_after_split:
        return False
    return rules.hit_split_aces or not situation.split_aces


def _may_double(rules: Rules, situation: Situation) -> bool:
    if situation.stake.doubles:
        return situation.stake.doubles < rules.max_doubles and _has_total(
            situation, rules.double_on
        )
    if not _may_hit(rules, situation):
        return False
    if situation.cards > 2 and not rules.double_any_cards:
        return False
    if situation.hands > 1 and not rules.double_after_split:
        return False
    return _has_total(situation, rules.double_on)


def _has_total(situation: Situation, totals: DoubleOn) -> bool:
    if totals == "any":
        return True
    return not situation.soft and situation.total in _DOUBLING_TOTALS[totals]


def _may_split(rules: Rules, situation: Situation) -> bool:
    if not situation.pair:
        return False
    if situation.split_aces and not rules.resplit_aces:
        return False
    return rules.max_split_hands is None or situation.hands < rules.max_split_hands


def _may_surrender(rules: Rules, situation: Situation) -> bool:
    if situation.stake.doubles:
        # A free double leaves nothing to take back.
        return rules.double_rescue and situation.stake.last_double > 0
    if situation.cards > 2 or situation.hands > 1 or not _surrenders_to(rules, situation.upcard):
        return False
    # A player who has turned down an early surrender is not asked again.
    return Phase.EARLY_SURRENDER not in offers(rules, situation.upcard)


def is_free(rules: Rules, situation: Situation, action: Action) -> bool:
    """Whether the house would stake this hand's double or split."""
    if action is Action.DOUBLE:
        return rules.free_doubles and situation.cards == 2 and _has_total(situation, "9-11")
    return action is Action.SPLIT and rules.free_splits and situation.total != 2 * TEN


def stake_after_double(rules: Rules, situation: Situation) -> Stake:
    return situation.stake.doubled(is_free=is_free(rules, situation, Action.DOUBLE))


def stake_of_new_hand(rules: Rules, situation: Situation) -> Stake:
    """Return the stake on the second hand of a split. The first keeps the pair's stake."""
    return FREE_SPLIT_STAKE if is_free(rules, situation, Action.SPLIT) else PAID_SPLIT_STAKE


def ending_by_surrender(stake: Stake) -> Ending:
    return Ending.RESCUED if stake.doubles else Ending.SURRENDERED


class BonusHand(NamedTuple):
    """A finished hand, as far as bonuses look at it."""

    total: int
    cards: int
    from_split: bool
    values: tuple[int, ...]
    """In rising order. They may be left out where no bonus names them."""
    suit: Suit | None
    """The suit that all the cards share, or ``None`` if they are mixed."""


def bonus_for(rules: Rules, hand: BonusHand, stake: Stake) -> Bonus | None:
    """Return the largest bonus that a hand would earn by winning, if any."""
    if hand.total != 21 or stake.doubles or (hand.from_split and not rules.bonuses_after_split):
        return None
    fitting_suits = ("any",) if hand.suit is None else ("any", "suited", hand.suit.name.lower())
    earned = [
        bonus
        for bonus in rules.bonuses
        if bonus.suits in fitting_suits and _is_bonus_hand(bonus, hand)
    ]
    return max(earned, key=lambda bonus: bonus.pays, default=None)


def _is_bonus_hand(bonus: Bonus, hand: BonusHand) -> bool:
    """Whether cards that make 21 are those that a bonus asks for, whatever their suits."""
    if bonus.hand == BLACKJACK:
        return is_blackjack(hand.total, hand.cards, hand.from_split)
    if bonus.hand in VALUES_OF_HAND:
        return hand.values == VALUES_OF_HAND[bonus.hand]
    return hand.cards >= (bonus.least_cards or 0)


def named_hands(rules: Rules, *, only_suited: bool = False) -> set[tuple[int, ...]]:
    """Return the card values, in rising order, of each hand that a bonus names."""
    return {
        VALUES_OF_HAND[bonus.hand]
        for bonus in rules.bonuses
        if bonus.hand in VALUES_OF_HAND and (bonus.suits != "any" or not only_suited)
    }


def cards_that_matter(rules: Rules) -> int:
    """Return a number of cards from which up all hands of one total play and pay alike."""
    longer_than_named = [len(values) + 1 for values in named_hands(rules)]
    long_21s = [bonus.least_cards or 0 for bonus in rules.bonuses]
    return max(3, rules.charlie or 0, *longer_than_named, *long_21s)


def split_matters_later(rules: Rules) -> bool:
    """Whether a split hand that has drawn may play or pay otherwise than the same cards unsplit."""
    loses_its_double = rules.double_any_cards and not rules.double_after_split
    return loses_its_double or (bool(rules.bonuses) and not rules.bonuses_after_split)


_WINS = (Outcome.WIN, Outcome.BLACKJACK, Outcome.CHARLIE)


def settle(
    rules: Rules,
    ending: Ending,
    total: int,
    dealer_total: int,
    dealer_blackjack: bool,
    stake: Stake = OPENING_STAKE,
    bonus: Bonus | None = None,
) -> tuple[Outcome, Fraction]:
    """Return a hand's outcome, and what it gains in opening bets.

    ``bonus`` is what :func:`bonus_for` gives for it.
    """
    total = total_that_counts(ending, total)
    outcome = _outcome(rules, ending, total, dealer_total, dealer_blackjack)
    if outcome in _WINS:
        usual_odds = rules.blackjack_pays if outcome is Outcome.BLACKJACK else Fraction(1)
        return outcome, stake.size * (usual_odds if bonus is None else bonus.pays)
    if outcome is Outcome.PUSH:
        return outcome, Fraction(0)

    loss = Fraction(stake.own)
    if ending is Ending.RESCUED:
        loss -= stake.last_double
    elif outcome is Outcome.SURRENDER:
        loss /= 2
    if dealer_blackjack and rules.original_bets_only:
        loss = min(loss, Fraction(1 if stake.is_original else 0))
    return outcome, -loss


def _outcome(
    rules: Rules, ending: Ending, total: int, dealer_total: int, dealer_blackjack: bool
) -> Outcome:
    if ending is Ending.BUST:
        return Outcome.BUST
    if ending is Ending.INSTANT_21:
        return Outcome.WIN
    if ending is Ending.BLACKJACK and dealer_blackjack:
        return Outcome.PUSH
    if ending in (Ending.BLACKJACK, Ending.INSTANT_BLACKJACK):
        return Outcome.BLACKJACK
    if ending is Ending.RESCUED:
        return Outcome.SURRENDER
    if ending is Ending.SURRENDERED and (rules.surrender != "late" or not dealer_blackjack):
        return Outcome.SURRENDER
    if dealer_blackjack:
        return Outcome.LOSE
    if ending is Ending.CHARLIE:
        return Outcome.CHARLIE
    if dealer_total == 22 and rules.push_22:
        return Outcome.PUSH
    if dealer_total > 21 or total > dealer_total:
        return Outcome.WIN
    return Outcome.PUSH if total == dealer_total else Outcome.LOSE


def paid_bonus(outcome: Outcome, bonus: Bonus | None) -> Bonus | None:
    """Return a hand's bonus if its outcome earns it."""
    return bonus if outcome in _WINS else None
