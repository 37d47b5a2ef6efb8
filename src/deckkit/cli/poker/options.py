"""The ranking options that the poker commands share."""

from enum import StrEnum
from typing import Annotated

import typer

from deckkit import poker
from deckkit._support.checks import listing
from deckkit.errors import RulesError


class RankingChoice(StrEnum):
    HIGH = "high"
    ACE_TO_FIVE = "ace-to-five"
    DEUCE_TO_SEVEN = "deuce-to-seven"
    EIGHT_OR_BETTER = "eight-or-better"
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


_RANKING_WORDS = {
    RankingChoice.ACE_TO_FIVE: "lowest hand wins (ace-to-five)",
    RankingChoice.DEUCE_TO_SEVEN: "lowest hand wins (deuce-to-seven)",
    RankingChoice.EIGHT_OR_BETTER: "lowest hand wins (eight or better)",
    RankingChoice.SHORT_DECK: "short deck",
    RankingChoice.SHORT_DECK_TRIPS: "short deck where three of a kind beats a straight",
}


def ranking_words(
    choice: RankingChoice, ranks: str, cards: str, jokers: int | None, bug: bool
) -> str | None:
    """Describe to players the ranking that these options choose; ``None`` for the usual one."""
    wild = []
    if ranks:
        wild.append(f"every {ranks}")
    if cards:
        wild.append(cards)
    if bug:
        wild.append("a joker (only as an ace, or in a straight or flush)")
    elif jokers:
        wild.append("jokers")
    return f"wild: {listing(wild, 'and')}" if wild else _RANKING_WORDS.get(choice)


def ranking_of(
    choice: RankingChoice, ranks: str, cards: str, jokers: int | None, bug: bool
) -> poker.Ranking:
    if ranks or cards or jokers or bug:
        if choice is not RankingChoice.HIGH:
            raise RulesError(f"wild cards go with the high ranking, not {choice}")
        return poker.Wild(ranks=ranks, cards=cards, jokers=jokers, bug=bug)
    if choice is RankingChoice.SHORT_DECK_TRIPS:
        return poker.ShortDeck(trips_beat_straight=True)
    ranking: poker.Ranking = getattr(poker, choice.name)
    return ranking
