"""Blackjack's record in the list of games."""

from deckkit._core.catalog import GameEntry
from deckkit.blackjack._coding import BlackjackCoding
from deckkit.blackjack._counting.index_plays import CardCounter, hi_lo_deviations, mimic_dealer
from deckkit.blackjack._exact.basic_strategy import basic_strategy
from deckkit.blackjack._house.rules import Rules
from deckkit.blackjack._play.table import Table
from deckkit.blackjack._vector import BlackjackGames

_COUNTER_UNITS_BY_TRUE_COUNT = {2: 2, 3: 4, 4: 6}


def _counter(rules: Rules, _rng: object) -> CardCounter:
    chart, deviations = basic_strategy(rules), hi_lo_deviations(rules)
    return CardCounter(chart, deviations=deviations, bets=_COUNTER_UNITS_BY_TRUE_COUNT)


def _how_to_play(rules: Rules) -> str:
    pays = rules.blackjack_pays
    return (
        "Bet, and then get closer to 21 than the dealer without going over. Cards count their "
        "number, court cards 10, and an ace 1 or 11; a total with an ace as 11 is soft. The dealer "
        f"plays last, draws to 17, and {'hits' if rules.hit_soft_17 else 'stands on'} a soft 17."
        "\n\nA win pays as much as the bet, and a tie (a push) returns it. A blackjack is 21 in "
        f"the first two cards, and pays {pays.numerator}:{pays.denominator}. "
        f"This table has: {rules.describe()}."
    )


ENTRIES = (
    GameEntry(
        name="blackjack",
        summary="Play blackjack.",
        game_class=Table,
        rules_class=Rules,
        seats=None,
        bots={
            "basic": lambda rules, _rng: basic_strategy(rules),
            "counter": _counter,
            "dealer": lambda _rules, _rng: mimic_dealer,
        },
        saved_names=("Action", "Bonus", "Outcome", "Player", "Stats"),
        coding=BlackjackCoding,
        many_games=BlackjackGames,
        how_to_play=_how_to_play,
    ),
)
