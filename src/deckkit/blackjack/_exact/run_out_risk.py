"""The chance that a shoe runs out during a round, which the exact values do not allow for.

A shoe's *pips* are the sum of its cards' values. While it has more pips than all the hands could
hold, the chance is nil. Otherwise it is estimated on the high side: every hand draws to hard 17,
and each card is put back after it is drawn.

A distribution here is an array whose item ``n`` is the chance of using ``n`` cards, so convolving
two of them gives the distribution for two hands together.
"""

from __future__ import annotations

from collections.abc import Mapping

import numpy as np

from deckkit._support.checks import plural
from deckkit.arrays import FloatArray, IntArray
from deckkit.blackjack._exact import splits
from deckkit.blackjack._exact.hand_tree import ONE_CARD, VALUES
from deckkit.blackjack._house.rules import Rules
from deckkit.blackjack._house.rulings import VALUE_LABELS
from deckkit.blackjack._house.shoe import cards_to_start
from deckkit.errors import NotEnoughCardsError

TOLERANCE = 1e-5
_DRAW_TO = 17
_MOST_PLAYER_PIPS = 30  # A ten on hard 20.
_MOST_DEALER_PIPS = 26  # A ten on hard 16.
_NEGLIGIBLE = 1e-13


def refuse_above_tolerance(risk: float, shoe: IntArray) -> None:
    if risk > TOLERANCE:
        raise NotEnoughCardsError(
            f"a shoe of {plural(int(shoe.sum()), 'card')} may run dry in this round (a chance of "
            f"about {risk:.1g}; exact values allow {TOLERANCE:g}): count the discards in"
        )


def round_risk(rules: Rules, shoe: IntArray, pairs: Mapping[int, int | None]) -> float:
    """Return the risk of a round not yet dealt. ``pairs`` maps card values to limits on hands."""
    if shoe.sum() < cards_to_start(players=1):
        return 1.0
    shares = shoe / shoe.sum()
    risk = 0.0
    for upcard in VALUE_LABELS:
        if not shoe[upcard - 1]:
            continue
        left = shoe - ONE_CARD[upcard - 1]
        given_upcard = one_hand_risk(left, 0, upcard)
        for value, limit in pairs.items():
            if left[value - 1] >= 2:
                pair_chance = shares[value - 1] ** 2
                given_upcard += pair_chance * split_risk(rules, shoe, value, upcard, limit)
        risk += shares[upcard - 1] * given_upcard
    return min(1.0, risk)


def one_hand_risk(left: IntArray, hard: int | None, upcard: int, *, may_hit: bool = False) -> float:
    """Return the risk for the dealer and a player's hard total, or the dealer alone for ``None``.

    ``left`` lacks the cards that are face up. A hand that ``may_hit`` takes at least one card.
    """
    most_pips_drawn = _MOST_DEALER_PIPS - upcard
    if hard is not None:
        most_pips_drawn += _MOST_PLAYER_PIPS - hard
    if left @ VALUES >= most_pips_drawn:
        return 0.0
    if not left.sum():
        return 1.0
    used = _cards_drawn(left, upcard)
    if hard is not None:
        by_player = _cards_drawn(left, hard)
        if may_hit:
            by_player[1] += by_player[0]
            by_player[0] = 0
        used = np.convolve(used, by_player)
    return float(used[left.sum() + 1 :].sum())


def split_risk(rules: Rules, shoe: IntArray, value: int, upcard: int, limit: int | None) -> float:
    """Return the risk for a pair that is split whenever it may be, up to ``limit`` hands.

    ``shoe`` still holds the pair and the upcard.
    """
    left = np.maximum(shoe - 2 * ONE_CARD[value - 1] - ONE_CARD[upcard - 1], 0)
    size = int(left.sum())
    pair_cards = left[value - 1] * splits.same_rank_chance(rules, value, held=2)
    pips = int(left @ VALUES) + 2 * value + upcard
    # The pair makes two hands, and each pair card one more; their number may need rounding up.
    most_hands = min(size + 2 if limit is None else limit, int(pair_cards) + 3)
    if _is_enough(pips, most_hands):
        return 0.0
    if not size:
        return 1.0

    # Each hand also counts the pair card that starts it, so the supply includes the pair.
    supply = size + 2
    by_one_hand = np.append(0, _cards_drawn(left, value))
    used = np.convolve(_cards_drawn(left, upcard), by_one_hand)
    risk = 0.0
    reached = np.array([1.0, 0.0])
    for hands in range(2, most_hands + 1):
        used = np.convolve(used, by_one_hand)[: supply + 1]
        if hands < most_hands:
            stops_here, reached = _deal_second_cards(reached, pair_cards, size)
        else:
            stops_here = reached.sum()
        if not _is_enough(pips, hands):
            risk += stops_here * (1 - used.sum())
        if reached.sum() < _NEGLIGIBLE:
            break
    return risk


def _is_enough(pips: int, hands: int) -> bool:
    return pips >= hands * _MOST_PLAYER_PIPS + _MOST_DEALER_PIPS


def _deal_second_cards(
    reached: FloatArray, pair_cards: float, size: int
) -> tuple[float, FloatArray]:
    """Give each split hand in turn its second card, until one of them is a pair card.

    ``reached[done]`` is the chance of coming to ``len(reached)`` hands when ``done`` of them have
    their second cards. Return the chance that no pair card comes, and ``reached`` for a hand more.
    """
    hands = len(reached)
    split_again = np.zeros(hands + 1)
    no_pair_yet = 0.0
    for done in range(hands):
        pair_chance = min(1, max(0, pair_cards - hands + 2) / max(1, size - hands + 2 - done))
        no_pair_yet += reached[done]
        split_again[done] = no_pair_yet * pair_chance
        no_pair_yet *= 1 - pair_chance
    return no_pair_yet, split_again


def _cards_drawn(shoe: IntArray, hard: int) -> FloatArray:
    """Return the distribution of how many cards a hand draws to get from ``hard`` to 17."""
    chance_of_value = np.append(0, shoe / max(1, shoe.sum()))
    chance_of_total = np.zeros(_DRAW_TO)  # Only of the totals that draw again.
    if hard < _DRAW_TO:
        chance_of_total[hard] = 1
    draws_at_least = [1.0]
    for _ in range(_DRAW_TO + 1):
        draws_at_least.append(chance_of_total.sum())
        chance_of_total = np.convolve(chance_of_total, chance_of_value)[:_DRAW_TO]
    return -np.diff(draws_at_least)
