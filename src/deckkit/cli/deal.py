"""``deckkit deal``, which shuffles a deck and deals some hands."""

from enum import StrEnum
from typing import Annotated

import typer

from deckkit import packs
from deckkit._support.checks import unknown_name
from deckkit.cards import Cards
from deckkit.cli.shared import options
from deckkit.cli.shared.output import print_json
from deckkit.cli.shared.terminal import Terminal
from deckkit.deck import Deck
from deckkit.errors import ArgumentError

_PACKS = {
    name.lower().replace("_", "-"): getattr(packs, name)
    for name in packs.__all__
    if isinstance(getattr(packs, name), Cards)
}


class ShuffleChoice(StrEnum):
    FISHER_YATES = "fisher-yates"
    SWAP = "swap"
    RIFFLE = "riffle"


def deal(
    hands: Annotated[int, typer.Option(min=1, help="How many hands.")] = 4,
    cards: Annotated[int, typer.Option(min=1, help="Cards in each hand.")] = 5,
    pack: Annotated[str, typer.Option(help=f"One of: {', '.join(_PACKS)}.")] = "standard",
    decks: Annotated[int, typer.Option(help="Copies of the pack.")] = 1,
    jokers: Annotated[int, typer.Option(help="Jokers for each copy.")] = 0,
    shuffle: Annotated[
        ShuffleChoice, typer.Option(help="How to shuffle.")
    ] = ShuffleChoice.FISHER_YATES,
    game_id: options.GameId = None,
    text_suits: options.TextSuits = None,
    as_json: options.Json = False,
) -> None:
    """Shuffle a deck and deal hands from the top."""
    if pack not in _PACKS:
        raise ArgumentError(unknown_name("pack", pack, _PACKS))
    deck = Deck(_PACKS[pack], decks=decks, jokers=jokers, rng=game_id)
    dealt = deck.shuffle(shuffle.value).deal(hands, cards)
    if as_json:
        # As text, since many JSON readers would round a 128-bit number.
        print_json(
            {"game_id": str(deck.game_id), "hands": [list(map(str, hand)) for hand in dealt]}
        )
        return
    terminal = Terminal(text_suits=bool(text_suits))
    for number, hand in enumerate(dealt, 1):
        terminal.show_cards((f"Hand {number}:", "bold"), hand)
    terminal.say(f"Game ID: {deck.game_id}")
