"""The options that poker's commands share. Those for rankings are the ones of its rules."""

from pathlib import Path
from typing import Annotated, cast

import typer

from deckkit import poker
from deckkit._core.rules.fields import Options, fields_of

_RANKING = cast("Options", fields_of(poker.Rules)["ranking"].options)
_HELP = {name: explanation for name, (_, explanation) in _RANKING.described.items()}

Ranking = Annotated[str, typer.Option(metavar="NAME", help=_HELP["ranking"])]
WildRanks = Annotated[str, typer.Option("--wild", metavar="RANKS", help=_HELP["wild"])]
WildCards = Annotated[str, typer.Option(metavar="CARDS", help=_HELP["wild_cards"])]
Jokers = Annotated[int | None, typer.Option(help=_HELP["jokers"], show_default=False)]
Bug = Annotated[bool, typer.Option("--bug", help=_HELP["bug"])]
Use = Annotated[
    int | None, typer.Option(help="Use exactly this many of a hand's cards: 2 for Omaha.")
]
HighLow = Annotated[
    bool, typer.Option("--high-low", help="Split the pot with an eight-or-better low.")
]
Board = Annotated[str, typer.Option(metavar="CARDS", help="Shared cards.")]
Histories = Annotated[Path, typer.Argument(help="A file, a folder or a zip of hand histories.")]


def chosen_ranking(
    ranking: str, wild: str, wild_cards: str, jokers: int | None, bug: bool
) -> poker.Ranking:
    """Return the ranking that these options together ask for."""
    given = {"ranking": ranking, "wild": wild, "wild_cards": wild_cards, "jokers": jokers}
    return cast("poker.Ranking", _RANKING.changes(given | {"bug": bug})["ranking"])
