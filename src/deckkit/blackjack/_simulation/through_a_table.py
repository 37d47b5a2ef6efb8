"""Simulating at a real ``Table``, for a bot or a game that cannot be put into lookup tables."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence
from fractions import Fraction

import numpy as np

from deckkit.blackjack._house.enums import Action
from deckkit.blackjack._house.rules import Rules
from deckkit.blackjack._house.rulings import VALUE_OF_CODE
from deckkit.blackjack._play.player import Player
from deckkit.blackjack._play.table import Table
from deckkit.blackjack._play.view import View
from deckkit.blackjack._simulation.encoding import BY_VALUE, points_for
from deckkit.blackjack._simulation.whole_shoes import Rounds
from deckkit.blackjack._strategy.counting import Count
from deckkit.game import Bot
from deckkit.randomness import RandomStream

_ENDLESS_CHIPS = 10**12


def play(
    rules: Rules,
    bots: Sequence[Bot[View, Action]],
    count: Count | None,
    rounds: int,
    random: RandomStream,
) -> list[Rounds]:
    """Play shoe after shoe, and return the rounds grouped as ``play_shoes`` yields them.

    Their openings are in the symbols of ``BY_VALUE``.
    """
    players = [Player(f"seat {seat}", _ENDLESS_CHIPS) for seat in range(len(bots))]
    seed = random.below_each([2**32] * 4)
    table = Table(rules.replace(min_bet=None, max_bet=None), players, rng=seed)
    by_number: defaultdict[int, list[tuple[int, int, int, int]]] = defaultdict(list)
    points = points_for(rules)
    shoe = -1
    number = 0  # Of the round within its shoe.
    for _ in range(rounds):
        before = table.view(0)
        if before.shuffle_due:
            shoe += 1
            number = 0
        results = table.play_round([1] * len(bots), bots)[0]
        count_before = 0 if count is None else count(before)
        net = points.of(sum((result.net for result in results), Fraction(0)))
        by_number[number].append((shoe, net, _last_opening(table), count_before))
        number += 1
    return [Rounds(*np.array(rows).T) for rows in by_number.values()]


def _last_opening(table: Table) -> int:
    """Return the first seat's opening in the round that has just been played."""
    codes = table._this_round.boxes[0].first_cards + table._this_round.dealer[:1]
    first, second, upcard = codes.translate(VALUE_OF_CODE)
    return ((first - 1) * BY_VALUE.width + second - 1) * BY_VALUE.width + upcard - 1
