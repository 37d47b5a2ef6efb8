"""The ranking options that the poker commands share."""

from enum import StrEnum
from pathlib import Path
from typing import Annotated, NamedTuple

import typer

from deckkit import poker
from deckkit.errors import RulesError


class RankingChoice(StrEnum):
    HIGH = "high"
    ACE_TO_FIVE = "ace-to-five"
    DEUCE_TO_SEVEN = "deuce-to-seven"
    EIGHT_OR_BETTER = "eight-or-better"
    BADUGI = "badugi"
    SHORT_DECK = "short-deck"
    SHORT_DECK_TRIPS = "short-deck-trips"


Ranking = Annotated[
    RankingChoice,
    typer.Option(metavar="NAME", help=f"{', '.join(RankingChoice)} (where trips beat a straight)."),
]
WildRanks = Annotated[str, typer.Option("--wild", metavar="RANKS", help="Wild ranks, such as 2.")]
WildCards = Annotated[str, typer.Option(metavar="CARDS", help="Wild cards, such as 'Js Jh'.")]
Jokers = Annotated[int | None, typer.Option(help="Wild jokers in the pack.", show_default=False)]
Bug = Annotated[
    bool, typer.Option("--bug", help="A joker is only an ace or fills a straight or flush.")
]
Use = Annotated[
    int | None, typer.Option(help="Use exactly this many of a hand's cards: 2 for Omaha.")
]
HighLow = Annotated[
    bool, typer.Option("--high-low", help="Split the pot with an eight-or-better low.")
]
Board = Annotated[str, typer.Option(metavar="CARDS", help="Shared cards.")]
Histories = Annotated[
    Path, typer.Argument(help="A file, a folder or a zip of PokerStars, GGPoker or PHH hands.")
]


class RankingOptions(NamedTuple):
    """The options that together choose how hands rank."""

    choice: RankingChoice
    wild_ranks: str
    wild_cards: str
    jokers: int | None
    bug: bool

    def ranking(self) -> poker.Ranking:
        if self.wild_ranks or self.wild_cards or self.jokers or self.bug:
            if self.choice is not RankingChoice.HIGH:
                raise RulesError(f"wild cards go with the high ranking, not {self.choice}")
            return poker.Wild(
                ranks=self.wild_ranks, cards=self.wild_cards, jokers=self.jokers, bug=self.bug
            )
        if self.choice is RankingChoice.SHORT_DECK_TRIPS:
            return poker.ShortDeck(trips_beat_straight=True)
        ranking: poker.Ranking = getattr(poker, self.choice.name)  # Such as poker.ACE_TO_FIVE.
        return ranking
