"""Blackjack as numbers: one player, who bets one unit a round."""

from __future__ import annotations

from collections.abc import Mapping
from fractions import Fraction
from typing import TYPE_CHECKING

import numpy as np

from deckkit import blackjack as bj
from deckkit._support.checks import quote
from deckkit.cards import Rank
from deckkit.envs._coding import Coding
from deckkit.errors import ArgumentError

if TYPE_CHECKING:
    from numpy.typing import NDArray

_NUMBERS = {action: number for number, action in enumerate(bj.Action)}
_PHASES = {bj.Phase.PLAY: 0, bj.Phase.INSURANCE: 1, bj.Phase.EARLY_SURRENDER: 2, bj.Phase.OVER: 3}
_MOST_TOTAL, _MOST_CARDS = 31, 7
_CHIPS = 10**15


class BlackjackCoding(Coding):
    actions = len(_NUMBERS)
    counts = (_MOST_TOTAL + 1, 2, 11, 11, _MOST_CARDS + 1, 2, len(_PHASES))
    observation_size = len(counts)

    def __init__(self, rules: object) -> None:
        if not isinstance(rules, bj.Rules | None):
            raise ArgumentError(f"expected blackjack Rules, not {quote(rules)}")
        self._rules = (rules or bj.Rules()).replace(min_bet=None, max_bet=None)

    def next_round(self, last: bj.Table | None, game_id: int) -> bj.Table:
        table = last or bj.Table(self._rules, [bj.Player("Agent", Fraction(_CHIPS))], rng=game_id)
        while table.turn is not None:  # The last episode was cut short.
            table.play(
                bj.Action.STAND
                if bj.Action.STAND in table.legal_actions
                else table.legal_actions[-1]
            )
        table.deal([1])
        return table

    def choices(self, view: bj.View) -> dict[int, object]:
        # A round that the deal has decided still takes a step, so that its reward is paid.
        return {_NUMBERS[action]: action for action in view.legal_actions or [bj.Action.STAND]}

    def stand_in(self, choices: Mapping[int, object]) -> int:
        stand = _NUMBERS[bj.Action.STAND]
        return stand if stand in choices else _NUMBERS[bj.Action.DECLINE]

    def observe(self, view: bj.View) -> NDArray[np.int64]:
        hand = view.hand
        may_split = bj.Action.SPLIT in view.legal_actions
        return np.array([
            min(hand.total, _MOST_TOTAL),
            hand.soft,
            _value(view.upcard.rank),
            _value(hand.cards[0].rank) if may_split else 0,
            min(len(hand.cards), _MOST_CARDS),
            hand.from_split,
            _PHASES[view.phase],
        ], np.int64)  # fmt: skip

    def describe(self, view: bj.View) -> str:
        return f"Dealer: {view.dealer.cards}\nYou: {view.hand.cards} ({view.hand.total})"


def _value(rank: Rank) -> int:
    """Return 1 for an ace, and otherwise what the card counts."""
    return 1 if rank is Rank.ACE else min(rank + 2, 10)
