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

_UNIT = Fraction(5)


class BotKind(StrEnum):
    BASIC = "basic"
    COUNTER = "counter"
    DEALER = "dealer"


def make_bot(kind: BotKind, rules: Rules, chart: Chart) -> Bot[View, Action]:
    if kind is BotKind.COUNTER:
        return CardCounter(chart, deviations=hi_lo_deviations(rules), bets={2: 2, 3: 4, 4: 6})
    return chart if kind is BotKind.BASIC else mimic_dealer


def bot_bet(bot: Bot[View, Action], view: View) -> Fraction | None:
    units = bot.bet(view) if isinstance(bot, CardCounter) else 1
    seat = view.seats[view.seat or 0]
    if not units or seat is None:
        return None
    return nearest_bet(view.rules, (view.rules.min_bet or _UNIT) * Fraction(units), seat.chips)
