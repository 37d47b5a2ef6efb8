"""Simulating at a real table, for a bot or a game that the lookup tables cannot play."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence
from fractions import Fraction
from typing import NamedTuple

import numpy as np

from deckkit.blackjack._counting.counting import Count
from deckkit.blackjack._house.enums import Action
from deckkit.blackjack._house.rules import Rules
from deckkit.blackjack._house.rulings import VALUE_OF_CODE
from deckkit.blackjack._play.events import Result
from deckkit.blackjack._play.player import Player
from deckkit.blackjack._play.table import Table
from deckkit.blackjack._play.view import View
from deckkit.blackjack._simulation.encoding import BY_VALUE, points_for
from deckkit.blackjack._simulation.tactics import Outcomes, Tactics
from deckkit.blackjack._simulation.whole_shoes import Rounds
from deckkit.game import Bot
from deckkit.randomness import RandomStream

_ENDLESS_CHIPS = 10**12


class _Round(NamedTuple):
    shoe: int
    points: int
    opening: int
    count_before: int
    outcome: int
    is_barred: bool
    leaves: bool


def play_at_a_table(
    rules: Rules,
    bots: Sequence[Bot[View, Action]],
    count: Count | None,
    tactics: Tactics,
    rounds: int,
    random: RandomStream,
) -> list[Rounds]:
    """Play shoe after shoe, and return the rounds grouped as ``play_shoes`` yields them.

    Their openings are in the symbols of ``BY_VALUE``.
    """
    ramp, own_seats = tactics.ramp, tactics.ramp.most_hands
    bots = [*[bots[0]] * own_seats, *bots[1:]]
    players = [Player(f"seat {seat}", _ENDLESS_CHIPS) for seat in range(len(bots))]
    # A seat that is sat out is played by someone else, so the table need bar no one.
    open_rules = rules.replace(min_bet=None, max_bet=None, mid_shoe_entry=True)
    table = Table(open_rules, players, rng=random.below_each([2**32] * 4))
    points, outcomes = points_for(rules), Outcomes(rules, tactics)
    unit_side_bets = {bet: 1 for bet, _ in tactics.side_bets}
    by_number: defaultdict[int, list[_Round]] = defaultdict(list)
    shoe, number, has_sat_out = -1, 0, False  # The number is that of the round within its shoe.
    for _ in range(rounds):
        if table.view(0).shuffle_due:
            table._this_round.shoe.must_shuffle = True  # Even if fewer hands could still be dealt.
            shoe, number, has_sat_out = shoe + 1, 0, False
        count_before = 0 if count is None else count(table.view(0))
        is_barred = has_sat_out and not rules.mid_shoe_entry
        has_sat_out |= not ramp(count_before)
        hands = 1 if is_barred else ramp.hands_at(count_before)
        bets = [None if hands <= seat < own_seats else 1 for seat in range(len(bots))]
        side_bets = [unit_side_bets if seat < hands else None for seat in range(len(bots))]
        own = table.play_round(bets, bots, side_bets=side_bets)[:hands]

        main = [points.of(_main_net(results)) for results in own]
        side_points = [
            np.array(int(sum(first.side_bets[place].net for first, *_ in own) * digit.per_bet))
            for place, digit in enumerate(outcomes.digits)
        ]
        outcome = int(outcomes.packed(np.array(sum(main)), side_points))
        leaves = _leaves(table, count, tactics.leave_below)
        played = _Round(
            shoe, main[0], _last_opening(table), count_before, outcome, is_barred, leaves
        )
        by_number[number].append(played)
        table._this_round.shoe.must_shuffle |= leaves
        number += 1
    return list(map(_as_columns, by_number.values()))


def _main_net(results: Sequence[Result]) -> Fraction:
    side_nets = [side.net for side in results[0].side_bets]
    return sum((result.net for result in results), Fraction(0)) - sum(side_nets)


def _leaves(table: Table, count: Count | None, leave_below: int | None) -> bool:
    if count is None or leave_below is None:
        return False
    view = table.view(0)
    return not view.shuffle_due and count(view) < leave_below


def _last_opening(table: Table) -> int:
    """Return the first seat's opening in the round that has just been played."""
    codes = table._this_round.boxes[0].first_cards + table._this_round.dealer[:1]
    first, second, upcard = codes.translate(VALUE_OF_CODE)
    return ((first - 1) * BY_VALUE.width + second - 1) * BY_VALUE.width + upcard - 1


def _as_columns(rounds: list[_Round]) -> Rounds:
    shoes, points, openings, counts, outcomes, is_barred, leaves = np.array(rounds).T
    return Rounds(
        shoes, points, openings, counts, outcomes, is_barred.nonzero()[0], shoes[leaves > 0]
    )
