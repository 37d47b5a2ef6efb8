"""What the rulings and a chart say about each hand of a tree, as arrays that no shoe changes."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterator
from functools import lru_cache
from math import perm, prod

import numpy as np

from deckkit.arrays import BoolArray, FloatArray, IntArray
from deckkit.blackjack._charts.chart import Chart
from deckkit.blackjack._exact.hand_tree import TOTALS, VALUES, Tree
from deckkit.blackjack._house import payouts, rulings
from deckkit.blackjack._house.enums import Action
from deckkit.blackjack._house.payouts import dealer_finals
from deckkit.blackjack._house.rules import Rules
from deckkit.blackjack._house.rulings import VALUE_OF_CODE, BonusHand, Ending, Situation, Stake
from deckkit.blackjack._house.shoe import full_shoe
from deckkit.cards import Card, Suit
from deckkit.errors import RulesError

UNFINISHED = -1
CODE_OF = {action: code for code, action in enumerate(Action)}
"""The small number that stands for each action in an array."""

_TOTALS_IN_PLAY = (
    *((total, False) for total in range(4, 21)),
    *((total, True) for total in range(12, 21)),
)
_TREES_CACHED = 256


@lru_cache(maxsize=_TREES_CACHED)
def forced_endings(rules: Rules, tree: Tree, from_split: bool) -> IntArray:
    """By hand, the ending that it has reached by itself, or else ``UNFINISHED``."""
    endings: IntArray = _endings_by_total_and_size(rules, from_split)[tree.totals, tree.sizes]
    return endings


@lru_cache(maxsize=64)
def _endings_by_total_and_size(rules: Rules, from_split: bool) -> IntArray:
    endings = [
        [rulings.forced_ending(rules, total, cards, from_split) for cards in TOTALS]
        for total in TOTALS
    ]
    return np.array([[UNFINISHED if end is None else end for end in row] for row in endings])


@lru_cache(maxsize=_TREES_CACHED)
def gains_by_ending(rules: Rules, stake: Stake) -> FloatArray:
    """Tabulate the gain without a bonus by ending, player's total and dealer's final."""
    table = np.empty((len(Ending), len(TOTALS), len(dealer_finals(rules).distinct)))
    for ending, total in rulings.POSSIBLE_ENDS:
        totals = total if ending is Ending.STOOD else slice(None)
        table[ending, totals] = payouts.gains(rules, ending, total, stake)
    return table


def bust_gains(rules: Rules, stake: Stake) -> tuple[float, float]:
    """Return what a bust gains if the dealer has no blackjack, and if the dealer has one."""
    gains = gains_by_ending(rules, stake)[Ending.BUST, 0].tolist()
    against_blackjack = gains.pop(dealer_finals(rules).blackjack)
    if len(set(gains)) > 1:  # The tree has no bust hands, so it has no dealer's odds for them.
        raise RulesError(
            "exact values cannot model a bust whose loss depends on the dealer's total; "
            "use simulate"
        )
    return gains[0], against_blackjack


@lru_cache(maxsize=_TREES_CACHED)
def final_gains(
    rules: Rules, tree: Tree, from_split: bool, stake: Stake, held: tuple[Card, ...] = ()
) -> FloatArray:
    """By hand and dealer's final, the gain if the hand takes no more cards.

    A bonus that needs suits counts by the chance that such cards have them in a full shoe, given
    the cards already ``held``.
    """
    endings = forced_endings(rules, tree, from_split)
    endings = np.where(endings == UNFINISHED, Ending.STOOD, endings)
    gains: FloatArray = gains_by_ending(rules, stake)[endings, tree.totals]
    if not rules.bonuses:
        return gains
    rows_of_hand = defaultdict(list)
    named = rulings.named_hands(rules)
    for row, (total, cards) in enumerate(
        zip(tree.totals.tolist(), tree.sizes.tolist(), strict=True)
    ):
        may_be_named = any(len(values) == cards for values in named)
        values = tuple(VALUES.repeat(tree.counts[row]).tolist()) if may_be_named else ()
        rows_of_hand[total, cards, values if values in named else ()].append(row)
    for (total, cards, values), rows in rows_of_hand.items():
        ending = Ending(endings[rows[0]])
        gains[rows] = 0
        for suit, chance in _suit_chances(rules, values, held):
            bonus = rulings.bonus_for(
                rules, BonusHand(total, cards, from_split, values, suit), stake
            )
            gains[rows] += chance * np.array(
                payouts.gains(rules, ending, total, stake, bonus), float
            )
    return gains


def _suit_chances(
    rules: Rules, values: tuple[int, ...], held: tuple[Card, ...]
) -> list[tuple[Suit | None, float]]:
    """List each suit that cards of these values may all have, or ``None``, with its chance."""
    known = Counter(VALUE_OF_CODE[card.code] for card in held)
    if not known <= Counter(values):  # The hand cannot grow into these cards.
        held, known = (), Counter()
    suits = [suit for suit in Suit if values and all(card.suit is suit for card in held)]
    shoe = full_shoe(rules)
    in_one_suit = prod(
        perm(max(0, shoe[value - 1] // len(Suit) - known[value]), drawn)
        / perm(shoe[value - 1] - known[value], drawn)
        for value, drawn in (Counter(values) - known).items()
    )
    return [(None, 1 - len(suits) * in_one_suit), *((suit, in_one_suit) for suit in suits)]


def _later_situations(
    upcards: tuple[int, ...], cards: int, hands: int, stake: Stake
) -> Iterator[tuple[tuple[int, int, int], Situation]]:
    """Yield each hand of this many cards that is still in play, with its total, soft and column."""
    for total, soft in _TOTALS_IN_PLAY:
        for column, upcard in enumerate(upcards):
            situation = Situation.of_total(
                total, soft, upcard, cards=cards, hands=hands, stake=stake
            )
            yield (total, int(soft), column), situation


@lru_cache(maxsize=_TREES_CACHED)
def later_options(
    rules: Rules, upcards: tuple[int, ...], hands: int, stake: Stake
) -> dict[Action, BoolArray]:
    """For each action that a hand may ever take once it has drawn, tabulate when it may.

    The axes are the total, whether it is soft, and the upcard.
    """
    options: dict[Action, BoolArray] = {}
    for place, situation in _later_situations(upcards, 3, hands, stake):
        for action in rulings.legal_actions(rules, situation):
            if action not in options:
                options[action] = np.zeros((len(TOTALS), 2, len(upcards)), bool)
            options[action][place] = True
    return options


@lru_cache(maxsize=_TREES_CACHED)
def rows_by_doubled_stake(
    rules: Rules, tree: Tree, hands: int, stake: Stake
) -> dict[Stake, IntArray]:
    """Group the hands that may double by the stake that they would then have."""
    is_unfinished = forced_endings(rules, tree, hands > 1) == UNFINISHED
    rows_of_stake = defaultdict(list)
    for cards, has_cards in ((2, tree.sizes == 2), (3, tree.sizes > 2)):
        for (total, soft, _), situation in _later_situations((rulings.TEN,), cards, hands, stake):
            # No rule about doubling depends on the upcard.
            if Action.DOUBLE in rulings.legal_actions(rules, situation):
                fits = is_unfinished & has_cards & (tree.totals == total) & (tree.soft == soft)
                rows_of_stake[rulings.stake_after_double(rules, situation)].append(
                    fits.nonzero()[0]
                )
    return {doubled: np.concatenate(rows) for doubled, rows in rows_of_stake.items()}


def later_choices(
    rules: Rules, chart: Chart, tree: Tree, upcards: tuple[int, ...], hands: int, stake: Stake
) -> IntArray:
    """By hand and upcard, the code of what a chart does with those cards once they have drawn."""
    by_size = _chart_by_size(rules, chart, upcards, hands, stake)
    sizes = tree.sizes.clip(3, len(by_size) - 1)
    choices: IntArray = by_size[sizes, tree.totals, tree.soft.astype(int)]
    return choices


@lru_cache(maxsize=64)
def _chart_by_size(
    rules: Rules, chart: Chart, upcards: tuple[int, ...], hands: int, stake: Stake
) -> IntArray:
    shape = (chart._cards_that_matter() + 1, len(TOTALS), 2, len(upcards))
    choices = np.full(shape, CODE_OF[Action.STAND])
    for cards in range(3, len(choices)):
        for place, situation in _later_situations(upcards, cards, hands, stake):
            action = chart._decide(rules, situation, rulings.legal_actions(rules, situation))
            choices[cards][place] = CODE_OF[action]
    return choices
