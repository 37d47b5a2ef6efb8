"""Equity by playing every deal, and packs in which the rare hands are common."""

from itertools import combinations, product
from math import prod

import numpy as np

from deckkit import Cards, packs, poker

# Cards dealt from one of the small packs make flushes, straight flushes, quads and ties common.
PACKS = [
    packs.STANDARD,
    Cards([code for code in range(52) if code % 4 < 2]),  # Two suits.
    Cards([code for code in range(52) if code % 4 == 2 or code >= 40]),  # Hearts, queens and up.
    Cards([*range(20), *range(48, 52)]),  # Aces to sixes.
    Cards(range(28, 52)),  # Nines to aces.
]


def brute_force(holdings, board, live, ranking=poker.HIGH, low=None, use=None):
    """Play every match-up on every board. ``holdings`` has each player's hands and weights.

    Return the players' equities, wins and ties; their categories; and the first player's equity
    with each hand.
    """
    totals = np.zeros((3, len(holdings)))
    categories = np.zeros((len(holdings), 10))
    weight_sum = 0
    by_hand = {}
    for hands in product(*holdings):
        taken = [card for hand in hands for card in hand if not card.is_joker]
        if len(set(taken)) < len(taken):
            continue
        weight = prod(own[hand] for own, hand in zip(holdings, hands, strict=True))
        rest = [card.code for card in live if card not in taken]
        boards = np.array([[*board.codes, *more] for more in combinations(rest, 5 - len(board))])
        won = poker.winners_batch([hands], board=boards, ranking=ranking, use=use)
        shares = won / won.sum(axis=1, keepdims=True)
        if low:
            lows = poker.winners_batch([hands], board=boards, ranking=low, use=use)
            split = lows.any(axis=1)
            shares[split] = (
                shares[split] + lows[split] / lows[split].sum(axis=1, keepdims=True)
            ) / 2
        totals += weight * np.mean([shares, shares == 1, (shares > 0) & (shares < 1)], axis=1)
        weight_sum += weight
        by_hand.setdefault(hands[0], np.zeros(2))[:] += weight * shares[:, 0].mean(), weight
        for row, hand in zip(categories, hands, strict=True):
            strengths = poker.evaluate_batch(hand, board=boards, ranking=ranking, use=use)
            counts = np.bincount(poker.categories(strengths, ranking=ranking), minlength=10)
            row += weight * counts / len(boards)
    equity_by_hand = {hand: share / weight for hand, (share, weight) in by_hand.items()}
    return totals / weight_sum, categories / weight_sum, equity_by_hand
