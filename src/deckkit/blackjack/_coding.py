"""Blackjack as numbers: one player, who bets one unit a round."""

from __future__ import annotations

from collections.abc import Mapping
from fractions import Fraction
from typing import TYPE_CHECKING

import numpy as np

from deckkit._core.base_game import rules_for_game
from deckkit._core.coding import Coding
from deckkit.blackjack._house.enums import Action, Phase
from deckkit.blackjack._house.rules import Rules
from deckkit.blackjack._play.player import Player
from deckkit.blackjack._play.table import Table
from deckkit.blackjack._play.view import View
from deckkit.cards import Rank

if TYPE_CHECKING:
    from numpy.typing import NDArray

NUMBERS = {action: number for number, action in enumerate(Action)}
PHASES = {Phase.PLAY: 0, Phase.INSURANCE: 1, Phase.EARLY_SURRENDER: 2, Phase.OVER: 3}
MOST_TOTAL, MOST_CARDS = 31, 7
_CHIPS = 10**15


class BlackjackCoding(Coding):
    is_for_one = True
    actions = len(NUMBERS)
    counts = (MOST_TOTAL + 1, 2, 11, 11, MOST_CARDS + 1, 2, len(PHASES))
    observation_size = len(counts)

    def __init__(self, rules: object) -> None:
        self.rules = rules_for_game(Rules, rules).replace(min_bet=None, max_bet=None)

    def next_round(self, last: Table | None, game_id: int) -> Table:
        table = last or Table(self.rules, [Player("Agent", Fraction(_CHIPS))], rng=game_id)
        while table.turn is not None:  # The last episode was cut short.
            table.play(
                Action.STAND if Action.STAND in table.legal_actions else table.legal_actions[-1]
            )
        table.deal([1])
        return table

    def choices(self, view: View) -> dict[int, object]:
        # A round that the deal has decided still takes a step, so that its reward is paid.
        return {NUMBERS[action]: action for action in view.legal_actions or [Action.STAND]}

    def stand_in(self, choices: Mapping[int, object]) -> int:
        stand = NUMBERS[Action.STAND]
        return stand if stand in choices else NUMBERS[Action.DECLINE]

    def observe(self, view: View) -> NDArray[np.int64]:
        hand = view.hand
        may_split = Action.SPLIT in view.legal_actions
        return np.array([
            min(hand.total, MOST_TOTAL),
            hand.soft,
            _value(view.upcard.rank),
            _value(hand.cards[0].rank) if may_split else 0,
            min(len(hand.cards), MOST_CARDS),
            hand.from_split,
            PHASES[view.phase],
        ], np.int64)  # fmt: skip

    def describe(self, view: View) -> str:
        return f"Dealer: {view.dealer.cards}\nYou: {view.hand.cards} ({view.hand.total})"


def _value(rank: Rank) -> int:
    """Return 1 for an ace, and otherwise what the card counts."""
    return 1 if rank is Rank.ACE else min(rank + 2, 10)
