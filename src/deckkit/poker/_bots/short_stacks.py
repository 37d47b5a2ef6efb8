"""Push-or-fold between the blinds in no-limit hold'em, when a stack is short."""

from __future__ import annotations

import numpy as np

from deckkit.poker._bots.decisions import Decision
from deckkit.poker._bots.round_games import seats_in_hand
from deckkit.poker._play.actions import CALL, FOLD, RaiseTo
from deckkit.poker._play.events import Acted
from deckkit.poker._play.view import View
from deckkit.poker._ranges.range import Range
from deckkit.poker._ranges.starting_hands import COMBO_INDEX, kind_by_combo
from deckkit.poker._ranking.rankings import HIGH
from deckkit.poker._tournaments import preflop_equities
from deckkit.poker._tournaments.push_fold import solved_push_fold
from deckkit.randomness import RandomStream

SHORT_STACK = 10
"""In big blinds."""
_ITERATIONS = 150


def decide_by_push_fold(view: View, random: RandomStream) -> Decision | None:
    """Decide as the small blind, or against its all-in; or return ``None`` in any other spot."""
    rules, legal = view.rules, view.legal_actions
    small_blind, big_blind = rules.blinds
    game = (rules.game, rules.limit, rules.ranking, rules.low, rules.straddles)
    if view.street or game != ("holdem", "no-limit", HIGH, None, ()) or not small_blind:
        return None
    in_hand = seats_in_hand(view)
    if len(in_hand) != 2 or 2 * small_blind != big_blind:
        return None
    seats = {number: seat for number, seat in enumerate(view.seats) if seat and number in in_hand}
    own, other = seats.pop(view.seat or 0), seats.popitem()[1]
    stack = min(own.chips + own.bet, other.chips + other.bet)
    bets = [event for event in view.events if type(event) is Acted and event.paid]
    is_first = not bets and (own.bet, other.bet) == (small_blind, big_blind)
    faces_push = len(bets) == 1 and own.bet == big_blind and other.bet >= stack
    if not big_blind < stack <= SHORT_STACK * big_blind or not (is_first or faces_push):
        return None

    # Rounding lets a few solutions serve for every stack.
    ante = round((view.pot - own.bet - other.bet) / 2 / big_blind, 1)
    solution = solved_push_fold(round(4 * stack / big_blind) / 4 + ante, ante, _ITERATIONS)
    playable = solution.push if is_first else solution.call
    plays = random.below(100) < 100 * playable.weight(view.cards)
    equity = _equity(view, Range("random") if is_first else solution.push)
    if not plays:
        return Decision(FOLD, "fold", equity)
    if faces_push or legal.max_raise_to is None:
        return Decision(CALL, "call", equity)
    return Decision(RaiseTo(legal.max_raise_to), "value" if equity >= 0.5 else "bluff", equity)


def _equity(view: View, against: Range) -> float:
    kind = kind_by_combo()[COMBO_INDEX[view.cards[0].code, view.cards[1].code]]
    edges = preflop_equities.edges()[kind, kind_by_combo()]
    return float(1 + np.average(edges, weights=against.without(view.cards)._weights + 1e-9)) / 2
