"""Blackjack with any house rules: a table, exact analysis and simulation."""

from deckkit._money import Money
from deckkit.blackjack._advice import Advice, advise
from deckkit.blackjack._analysis import (
    DealerOutcomes,
    action_values,
    dealer_outcomes,
    effects_of_removal,
    expected_value,
    house_edge,
)
from deckkit.blackjack._basic_strategy import basic_strategy
from deckkit.blackjack._bots import FAB_4, ILLUSTRIOUS_18, CardCounter, Deviation, mimic_dealer
from deckkit.blackjack._chart import Chart
from deckkit.blackjack._counting import (
    COUNTS,
    Count,
    CountLike,
    DeckEstimate,
    Ramp,
    RampLike,
    Rounding,
)
from deckkit.blackjack._events import (
    Acted,
    BetPlaced,
    CardDealt,
    DealerPeeked,
    Event,
    HoleCardRevealed,
    Result,
    Settled,
    Shuffled,
)
from deckkit.blackjack._hand import Hand
from deckkit.blackjack._reading import RanksLike
from deckkit.blackjack._records import Stats
from deckkit.blackjack._rules import PRESETS, DoubleOn, Preset, Rules, Surrender
from deckkit.blackjack._simulate import simulate
from deckkit.blackjack._simulation import Simulation
from deckkit.blackjack._table import Player, Table
from deckkit.blackjack._terms import Action, Outcome, Phase
from deckkit.blackjack._view import Seat, View

__all__ = [
    "COUNTS",
    "FAB_4",
    "ILLUSTRIOUS_18",
    "PRESETS",
    "Acted",
    "Action",
    "Advice",
    "BetPlaced",
    "CardCounter",
    "CardDealt",
    "Chart",
    "Count",
    "CountLike",
    "DealerOutcomes",
    "DealerPeeked",
    "DeckEstimate",
    "Deviation",
    "DoubleOn",
    "Event",
    "Hand",
    "HoleCardRevealed",
    "Money",
    "Outcome",
    "Phase",
    "Player",
    "Preset",
    "Ramp",
    "RampLike",
    "RanksLike",
    "Result",
    "Rounding",
    "Rules",
    "Seat",
    "Settled",
    "Shuffled",
    "Simulation",
    "Stats",
    "Surrender",
    "Table",
    "View",
    "action_values",
    "advise",
    "basic_strategy",
    "dealer_outcomes",
    "effects_of_removal",
    "expected_value",
    "house_edge",
    "mimic_dealer",
    "simulate",
]
