"""Poker: rankings and evaluation, ranges and equity, the table, histories and a bot."""

from typing import TYPE_CHECKING

from deckkit._support.lazy_imports import lazy_names
from deckkit.poker._ranking.evaluate_batch import evaluate_batch, winners_batch
from deckkit.poker._ranking.evaluate_one import evaluate, strength, winners
from deckkit.poker._ranking.hand import Hand
from deckkit.poker._ranking.hand_order import Category
from deckkit.poker._ranking.labels import categories, category_labels, descriptions
from deckkit.poker._ranking.rankings import (
    ACE_TO_FIVE,
    BADUGI,
    DEUCE_TO_SEVEN,
    EIGHT_OR_BETTER,
    HIGH,
    SHORT_DECK,
    CustomRanking,
    Ranking,
    ShortDeck,
    Wild,
)

# Ranking a hand should not wait for the rest to load.
if TYPE_CHECKING:
    from deckkit.poker._bots.decisions import Decision, Reason, Style
    from deckkit.poker._bots.opponent import Opponent
    from deckkit.poker._equity.equity import Equity, equity
    from deckkit.poker._equity.equity_batch import EquityBatch, equity_batch
    from deckkit.poker._equity.outs_and_draws import DrawOdds, draw_odds, outs
    from deckkit.poker._equity.question import HoldingLike
    from deckkit.poker._histories.faults import HistoryError
    from deckkit.poker._histories.folders import read_hands
    from deckkit.poker._histories.phh import History, parse_phh, read_phh, write_phh
    from deckkit.poker._histories.replay import Amount, Replay
    from deckkit.poker._play.actions import Action, Call, Draw, Fold, LegalActions, RaiseTo
    from deckkit.poker._play.events import (
        Acted,
        BoardDealt,
        Discarded,
        Drew,
        Event,
        Exposed,
        Posted,
        Received,
        Returned,
        Showed,
        Won,
    )
    from deckkit.poker._play.rules import PRESETS, Limit, Preset, Rules
    from deckkit.poker._play.variants import GameName, Opener, Street, Variant
    from deckkit.poker._play.view import Seat, View
    from deckkit.poker._ranges.breakdown import breakdown_batch
    from deckkit.poker._ranges.range import Range
    from deckkit.poker._ranges.starting_hands import starting_hands
    from deckkit.poker._ranking.canonical import canonical
    from deckkit.poker._solver.solution import Node, Solution, Strategy
    from deckkit.poker._solver.solve import solve
    from deckkit.poker._statistics.filters import HandFilters
    from deckkit.poker._statistics.player_stats import player_stats
    from deckkit.poker._statistics.tables import action_table, find_hands, hand_results
    from deckkit.poker._table import Table
    from deckkit.poker._tournaments.icm import icm
    from deckkit.poker._tournaments.push_fold import PushFold, push_fold
else:
    __getattr__, __dir__ = lazy_names(
        __name__,
        {
            "_bots.decisions": "Decision Reason Style",
            "_bots.opponent": "Opponent",
            "_equity.equity": "Equity equity",
            "_equity.equity_batch": "EquityBatch equity_batch",
            "_equity.outs_and_draws": "DrawOdds draw_odds outs",
            "_equity.question": "HoldingLike",
            "_histories.faults": "HistoryError",
            "_histories.folders": "read_hands",
            "_histories.phh": "History parse_phh read_phh write_phh",
            "_histories.replay": "Amount Replay",
            "_play.actions": "Action Call Draw Fold LegalActions RaiseTo",
            "_play.events": "Acted BoardDealt Discarded Drew Event Exposed Posted Received "
            "Returned Showed Won",
            "_play.rules": "PRESETS Limit Preset Rules",
            "_play.variants": "GameName Opener Street Variant",
            "_play.view": "Seat View",
            "_ranges.breakdown": "breakdown_batch",
            "_ranges.range": "Range",
            "_ranges.starting_hands": "starting_hands",
            "_ranking.canonical": "canonical",
            "_solver.solution": "Node Solution Strategy",
            "_solver.solve": "solve",
            "_statistics.filters": "HandFilters",
            "_statistics.player_stats": "player_stats",
            "_statistics.tables": "action_table find_hands hand_results",
            "_table": "Table",
            "_tournaments.icm": "icm",
            "_tournaments.push_fold": "PushFold push_fold",
        },
    )

__all__ = [
    "ACE_TO_FIVE",
    "BADUGI",
    "DEUCE_TO_SEVEN",
    "EIGHT_OR_BETTER",
    "HIGH",
    "PRESETS",
    "SHORT_DECK",
    "Acted",
    "Action",
    "Amount",
    "BoardDealt",
    "Call",
    "Category",
    "CustomRanking",
    "Decision",
    "Discarded",
    "Draw",
    "DrawOdds",
    "Drew",
    "Equity",
    "EquityBatch",
    "Event",
    "Exposed",
    "Fold",
    "GameName",
    "Hand",
    "HandFilters",
    "History",
    "HistoryError",
    "HoldingLike",
    "LegalActions",
    "Limit",
    "Node",
    "Opener",
    "Opponent",
    "Posted",
    "Preset",
    "PushFold",
    "RaiseTo",
    "Range",
    "Ranking",
    "Reason",
    "Received",
    "Replay",
    "Returned",
    "Rules",
    "Seat",
    "ShortDeck",
    "Showed",
    "Solution",
    "Strategy",
    "Street",
    "Style",
    "Table",
    "Variant",
    "View",
    "Wild",
    "Won",
    "action_table",
    "breakdown_batch",
    "canonical",
    "categories",
    "category_labels",
    "descriptions",
    "draw_odds",
    "equity",
    "equity_batch",
    "evaluate",
    "evaluate_batch",
    "find_hands",
    "hand_results",
    "icm",
    "outs",
    "parse_phh",
    "player_stats",
    "push_fold",
    "read_hands",
    "read_phh",
    "solve",
    "starting_hands",
    "strength",
    "winners",
    "winners_batch",
    "write_phh",
]
