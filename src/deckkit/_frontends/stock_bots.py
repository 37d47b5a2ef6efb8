"""The computer players that the front ends seat, and what they bet."""

from enum import StrEnum
from fractions import Fraction

from deckkit._frontends.chips import nearest_bet
from deckkit.blackjack import (
    Action,
    CardCounter,
    Chart,
    Rules,
    View,
    hi_lo_deviations,
    mimic_dealer,
)
from deckkit.game import Bot

_UNIT_WITHOUT_MINIMUM = Fraction(5)
_COUNTER_UNITS_BY_TRUE_COUNT = {2: 2, 3: 4, 4: 6}


class BotKind(StrEnum):
    BASIC = "basic"
    COUNTER = "counter"
    DEALER = "dealer"


def make_bot(kind: BotKind, rules: Rules, chart: Chart) -> Bot[View, Action]:
    """Return a computer player. ``chart`` is the basic strategy for the rules."""
    if kind is BotKind.COUNTER:
        deviations = hi_lo_deviations(rules)
        return CardCounter(chart, deviations=deviations, bets=_COUNTER_UNITS_BY_TRUE_COUNT)
    return chart if kind is BotKind.BASIC else mimic_dealer


def bot_bet(bot: Bot[View, Action], view: View) -> Fraction | None:
    """Return what a bot bets on the next round, or ``None`` if it sits out."""
    units = bot.bet(view) if isinstance(bot, CardCounter) else 1
    seat = view.seats[view.seat or 0]
    if not units or seat is None:
        return None
    unit = view.rules.min_bet or _UNIT_WITHOUT_MINIMUM
    return nearest_bet(view.rules, unit * Fraction(units), seat.chips)
