"""Blackjack under the house rules that you choose: a table, exact analysis and simulation."""

from deckkit._support.money import Money
from deckkit.blackjack._charts.chart import Chart
from deckkit.blackjack._counting.count_tags import COUNTS, Tags, TagsLike
from deckkit.blackjack._counting.counting import (
    Count,
    CountLike,
    DeckEstimate,
    Ramp,
    RampLike,
    Rounding,
)
from deckkit.blackjack._counting.index_files import read_deviations, write_deviations
from deckkit.blackjack._counting.index_plays import (
    FAB_4,
    ILLUSTRIOUS_18,
    CardCounter,
    Deviation,
    hi_lo_deviations,
    mimic_dealer,
)
from deckkit.blackjack._counting.indices import indices
from deckkit.blackjack._exact.advice import Advice, advise
from deckkit.blackjack._exact.analysis import (
    DealerOutcomes,
    action_values,
    dealer_outcomes,
    effects_of_removal,
    expected_value,
    house_edge,
)
from deckkit.blackjack._exact.basic_strategy import basic_strategy
from deckkit.blackjack._exact.chart_costs import chart_costs
from deckkit.blackjack._house.bonuses import Bonus, BonusesLike, BonusSuits
from deckkit.blackjack._house.enums import Action, Outcome, Phase
from deckkit.blackjack._house.hand import Hand
from deckkit.blackjack._house.parsing import RanksLike, unseen_cards
from deckkit.blackjack._house.rules import PRESETS, DoubleOn, Preset, Rules, Surrender
from deckkit.blackjack._house.rulings import INSURANCE_PAYS, INSURANCE_STAKE
from deckkit.blackjack._house.side_bets import SIDE_BETS, SideBet, side_bet
from deckkit.blackjack._play.events import (
    Acted,
    BetPlaced,
    CardDealt,
    DealerPeeked,
    Event,
    HoleCardRevealed,
    Result,
    Settled,
    Shuffled,
    SideResult,
)
from deckkit.blackjack._play.player import Player, SideBetsLike, check_bet
from deckkit.blackjack._play.stats import Stats
from deckkit.blackjack._play.table import Table
from deckkit.blackjack._play.view import Seat, View
from deckkit.blackjack._simulation.result import Simulation
from deckkit.blackjack._simulation.simulate import simulate
from deckkit.blackjack._simulation.tactics import SideRampsLike
from deckkit.blackjack._simulation.trip import TripPlan, plan_trip

__all__ = [
    "COUNTS",
    "FAB_4",
    "ILLUSTRIOUS_18",
    "INSURANCE_PAYS",
    "INSURANCE_STAKE",
    "PRESETS",
    "SIDE_BETS",
    "Acted",
    "Action",
    "Advice",
    "BetPlaced",
    "Bonus",
    "BonusSuits",
    "BonusesLike",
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
    "SideBet",
    "SideBetsLike",
    "SideRampsLike",
    "SideResult",
    "Simulation",
    "Stats",
    "Surrender",
    "Table",
    "Tags",
    "TagsLike",
    "TripPlan",
    "View",
    "action_values",
    "advise",
    "basic_strategy",
    "chart_costs",
    "check_bet",
    "dealer_outcomes",
    "effects_of_removal",
    "expected_value",
    "hi_lo_deviations",
    "house_edge",
    "indices",
    "mimic_dealer",
    "plan_trip",
    "read_deviations",
    "side_bet",
    "simulate",
    "unseen_cards",
    "write_deviations",
]
