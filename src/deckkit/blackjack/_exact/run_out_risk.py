"""The chance that a shoe runs out during a round, which the exact values do not allow for.

It is nil while the shoe has more pips than the hands could hold. Otherwise it is estimated on the
high side: every hand draws to hard 17, from cards that are put back.
"""

from __future__ import annotations

import numpy as np

from deckkit._support.checks import plural
from deckkit.arrays import FloatArray, IntArray
from deckkit.blackjack._exact.hand_tree import VALUES
from deckkit.errors import NotEnoughCardsError

TOLERANCE = 1e-5
_DRAW_TO = 17
_MOST_PLAYER_PIPS, _MOST_DEALER_PIPS = 30, 26
_NEGLIGIBLE = 1e-13


def cards_drawn(shoe: IntArray, hard: int) -> FloatArray:
    """The distribution of how many cards a hand draws."""
    step = np.append(0, shoe / max(1, shoe.sum()))
    drawing = np.zeros(_DRAW_TO)
    drawing[hard : hard + 1] = 1
    still = [1.0]
    for _ in range(_DRAW_TO + 1):
        still.append(drawing.sum())
        drawing = np.convolve(drawing, step)[:_DRAW_TO]
    return -np.diff(still)


def one_hand_risk(shoe: IntArray, hard: int | None, upcard: int, *, draws: int = 0) -> float:
    """For a player's hand (``None`` for no player) that takes at least ``draws`` cards."""
    room = _MOST_DEALER_PIPS - upcard + (0 if hard is None else _MOST_PLAYER_PIPS - hard)
    if shoe @ VALUES >= room:
        return 0.0
    if not shoe.sum():
        return 1.0
    used = cards_drawn(shoe, upcard)
    if hard is not None:
        mine = cards_drawn(shoe, hard)
        mine[draws], mine[:draws] = mine[: draws + 1].sum(), 0
        used = np.convolve(used, mine)
    return float(used[shoe.sum() + 1 :].sum())


def split_risk(
    shoe: IntArray, value: int, upcard: int, limit: int | None, pair_cards: float
) -> float:
    """For a pair that is split whenever it may be; ``shoe`` lacks the pair and the upcard."""
    size, pips = int(shoe.sum()), int(shoe @ VALUES) + 2 * value + upcard
    most = min(limit or size + 2, int(pair_cards) + 3)
    if pips >= most * _MOST_PLAYER_PIPS + _MOST_DEALER_PIPS:
        return 0.0
    if not size:
        return 1.0
    # Counting the pair card that starts each hand, and at least a second card.
    one_hand = np.append(0, cards_drawn(shoe, value))
    used = np.convolve(cards_drawn(shoe, upcard), one_hand)
    risk, reach = 0.0, np.array([1.0, 0.0])
    for hands in range(2, most + 1):
        used = np.convolve(used, one_hand)[: size + 3]
        # ``reach[done]``: the chance of having this many hands, ``done`` of them with second cards.
        ends_here, split_again = reach.sum(), np.zeros(hands + 1)
        if hands < most:
            flow = 0.0
            for done in range(hands):
                pair = min(1, max(0, pair_cards - hands + 2) / max(1, size - hands + 2 - done))
                flow += reach[done]
                split_again[done], flow = flow * pair, flow * (1 - pair)
            ends_here = flow
        if pips < hands * _MOST_PLAYER_PIPS + _MOST_DEALER_PIPS:
            risk += ends_here * (1 - used.sum())
        reach = split_again
        if reach.sum() < _NEGLIGIBLE:
            break
    return risk


def refuse_above_tolerance(risk: float, shoe: IntArray) -> None:
    if risk > TOLERANCE:
        raise NotEnoughCardsError(
            f"a shoe of {plural(int(shoe.sum()), 'card')} may run dry in this round (a chance of "
            f"about {risk:.1g}; exact values allow {TOLERANCE:g}): count the discards in"
        )
