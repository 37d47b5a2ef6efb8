"""Poker: rankings and evaluation, ranges and equity, the table, histories and a bot."""

from typing import TYPE_CHECKING

from deckkit._lazy import lazy_names
from deckkit.poker._batch import evaluate_batch, winners_batch
from deckkit.poker._category import Category
from deckkit.poker._hand import Hand
from deckkit.poker._labels import categories, category_labels, descriptions, starting_hands
from deckkit.poker._rankings import (
    ACE_TO_FIVE,
    DEUCE_TO_SEVEN,
    EIGHT_OR_BETTER,
    HIGH,
    SHORT_DECK,
    Ranking,
    ShortDeck,
    Wild,
)
from deckkit.poker._single import evaluate, strength, winners

# Ranking a hand should not wait for the rest to load.
if TYPE_CHECKING:
    from deckkit.poker._actions import Action, Call, Draw, Fold, LegalActions, RaiseTo
    from deckkit.poker._draws import DrawOdds, draw_odds
    from deckkit.poker._equity import Equity, equity
    from deckkit.poker._events import (
        Acted,
        BoardDealt,
        Drew,
        Event,
        Posted,
        Received,
        Returned,
        Showed,
        Won,
    )
    from deckkit.poker._history import History, parse_phh, read_phh, write_phh
    from deckkit.poker._opponent import Decision, Opponent, Reason, Style
    from deckkit.poker._outs import outs
    from deckkit.poker._players import HoldingLike
    from deckkit.poker._range import Range
    from deckkit.poker._replay import Amount, Replay
    from deckkit.poker._rules import GameName, Limit, Rules
    from deckkit.poker._table import Table
    from deckkit.poker._view import Seat, View
else:
    __getattr__, __dir__ = lazy_names(
        __name__,
        {
            "_actions": "Action Call Draw Fold LegalActions RaiseTo",
            "_draws": "DrawOdds draw_odds",
            "_equity": "Equity equity",
            "_events": "Acted BoardDealt Drew Event Posted Received Returned Showed Won",
            "_history": "History parse_phh read_phh write_phh",
            "_opponent": "Decision Opponent Reason Style",
            "_outs": "outs",
            "_players": "HoldingLike",
            "_range": "Range",
            "_replay": "Amount Replay",
            "_rules": "GameName Limit Rules",
            "_table": "Table",
            "_view": "Seat View",
        },
    )

__all__ = [
    "ACE_TO_FIVE",
    "DEUCE_TO_SEVEN",
    "EIGHT_OR_BETTER",
    "HIGH",
    "SHORT_DECK",
    "Acted",
    "Action",
    "Amount",
    "BoardDealt",
    "Call",
    "Category",
    "Decision",
    "Draw",
    "DrawOdds",
    "Drew",
    "Equity",
    "Event",
    "Fold",
    "GameName",
    "Hand",
    "History",
    "HoldingLike",
    "LegalActions",
    "Limit",
    "Opponent",
    "Posted",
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
    "Style",
    "Table",
    "View",
    "Wild",
    "Won",
    "categories",
    "category_labels",
    "descriptions",
    "draw_odds",
    "equity",
    "evaluate",
    "evaluate_batch",
    "outs",
    "parse_phh",
    "read_phh",
    "starting_hands",
    "strength",
    "winners",
    "winners_batch",
    "write_phh",
]
