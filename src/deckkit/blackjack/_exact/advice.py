"""Advice at the table, from what a seat can see."""

from __future__ import annotations

import attrs
import numpy as np

from deckkit.arrays import IntArray
from deckkit.blackjack._charts.chart import situation_of
from deckkit.blackjack._exact import analysis
from deckkit.blackjack._exact.hand_tree import ONE_CARD
from deckkit.blackjack._house import rulings
from deckkit.blackjack._house.enums import Action, Phase
from deckkit.blackjack._house.rulings import TEN
from deckkit.blackjack._house.shoe import count_values, full_shoe
from deckkit.blackjack._play.view import View
from deckkit.errors import CardError, NotEnoughCardsError


@attrs.frozen
class Advice:
    """The value of each legal action, for each unit of opening bet."""

    values: dict[Action, float]
    """For insurance, these are the values of the side bet alone."""

    @property
    def best(self) -> Action:
        """The action of greatest value; in a tie, the last."""
        return max(reversed(self.values), key=self.values.__getitem__)

    def cost(self, action: Action) -> float:
        """Return what an action gives up against the best."""
        return self.values[self.best] - self.values[action]


def advise(view: View) -> Advice:
    """Work out the exact value of each of a seat's legal actions, from the cards it has seen.

    If the shoe may run dry, the discards are counted in, and then if need be fresh packs.

    >>> from deckkit import Deck
    >>> from deckkit import blackjack as bj
    >>> deck = Deck.stacked("Tc 9h 6d Ks")
    >>> table = bj.Table(bj.Rules(), [bj.Player("Ada")], deck=deck)
    >>> table.deal([10])
    >>> advice = bj.advise(table.view(0))
    >>> advice.best, round(advice.cost(bj.Action.STAND), 3)
    (Action.HIT, 0.038)
    """
    upcard = situation_of(view).upcard
    unseen = np.array(list(view.unseen.values()))
    if view.phase is Phase.INSURANCE:
        return Advice({Action.INSURE: _insurance(unseen), Action.DECLINE: 0.0})
    reserve = np.array(count_values(view._discarded))
    fresh_packs = np.array(full_shoe(view.rules.replace(decks=1)))
    while True:
        try:
            return Advice(_values(view, unseen, upcard))
        except (NotEnoughCardsError, CardError):
            # Add the discards first, then one pack, two packs, four packs and so on.
            unseen = unseen + reserve
            reserve = fresh_packs
            fresh_packs = 2 * fresh_packs


def _insurance(unseen: IntArray) -> float:
    ten_chance = float(unseen[TEN - 1] / max(1, unseen.sum()))
    return analysis.insurance_value(ten_chance)


def _values(view: View, unseen: IntArray, upcard: int) -> dict[Action, float]:
    """Return the values of a decision in play, or of an offer of early surrender."""
    situation = view._situation()
    hand = view.hand
    values = analysis.hand_values(
        view.rules,
        unseen + count_values(hand._codes) + ONE_CARD[upcard - 1],
        tuple(card.rank for card in hand.cards),
        upcard,
        hands=situation.hands,
        before_peek=view.phase is Phase.EARLY_SURRENDER,
        can_pay=view._can_pay(),
        stake=situation.stake,
        held=tuple(hand.cards),
    )
    if view.phase is Phase.PLAY:
        return values
    # Declining leads on to the offer of insurance, and then to the best of the other actions.
    surrender = values.pop(Action.SURRENDER)
    may_insure = Phase.INSURANCE in rulings.offers(view.rules, upcard)
    side_bet = max(0.0, _insurance(unseen)) if may_insure else 0.0
    return {Action.SURRENDER: surrender, Action.DECLINE: max(values.values()) + side_bet}
