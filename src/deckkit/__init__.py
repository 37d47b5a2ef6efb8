"""Playing cards on NumPy: objects for people, arrays for speed, one card code for both."""

from typing import TYPE_CHECKING

from deckkit import arrays, packs, shuffles
from deckkit._core.catalog import PACKAGE_OF_GAME
from deckkit._support.blocks import Progress
from deckkit._support.lazy_imports import lazy_names
from deckkit._support.saved import Saveable, Saved
from deckkit.batch import deal_batch, encode, format_batch, ranks, suits
from deckkit.batch._rows import BatchLike, parse_batch
from deckkit.batch._screening import count_batch
from deckkit.cards import Card, CardLike, Cards, CardsLike, CardStyle, Color, Rank, Suit
from deckkit.custom_deck import CustomDeck
from deckkit.deck import Deck
from deckkit.errors import (
    ArgumentError,
    CardError,
    DeckkitError,
    DeckkitWarning,
    FormatError,
    IllegalActionError,
    MissingExtraError,
    NotEnoughCardsError,
    RulesError,
)
from deckkit.game import Bot, Game, SearchableGame, SearchableView, play_bots
from deckkit.pile import Pile
from deckkit.randomness import RandomStream, RngLike
from deckkit.shuffles._methods import Shuffle, ShuffleName

if TYPE_CHECKING:
    from deckkit import blackjack, classic, cribbage, kit, plot, poker, rummy, solitaire, tricks
    from deckkit import envs as envs
    from deckkit import testing as testing
    from deckkit._core.rules.fields import rule
    from deckkit._core.rules.game_rules import GameRules
    from deckkit._core.saves import dumps, loads, to_plain
    from deckkit._core.search import SearchBot
    from deckkit.kit import CardGame, Zone, move
    from deckkit.matches import MatchResult, duplicate_match
else:
    # These are imported on first use, so that ``import deckkit`` loads no game.
    __getattr__, __dir__ = lazy_names(
        __name__,
        {
            "_core.rules.fields": "rule",
            "_core.rules.game_rules": "GameRules",
            "classic": "classic",
            "cli": "cli",
            "envs": "envs",
            "kit": "kit CardGame Zone move",
            "matches": "MatchResult duplicate_match",
            "plot": "plot",
            "_core.saves": "dumps loads to_plain",
            "_core.search": "SearchBot",
            "testing": "testing",
            **{package: package for package in PACKAGE_OF_GAME.values()},
        },
    )

__version__ = "0.3.0"

__all__ = [
    "ArgumentError",
    "BatchLike",
    "Bot",
    "Card",
    "CardError",
    "CardGame",
    "CardLike",
    "CardStyle",
    "Cards",
    "CardsLike",
    "Color",
    "CustomDeck",
    "Deck",
    "DeckkitError",
    "DeckkitWarning",
    "FormatError",
    "Game",
    "GameRules",
    "IllegalActionError",
    "MatchResult",
    "MissingExtraError",
    "NotEnoughCardsError",
    "Pile",
    "Progress",
    "RandomStream",
    "Rank",
    "RngLike",
    "RulesError",
    "Saveable",
    "Saved",
    "SearchBot",
    "SearchableGame",
    "SearchableView",
    "Shuffle",
    "ShuffleName",
    "Suit",
    "Zone",
    "arrays",
    "blackjack",
    "classic",
    "count_batch",
    "cribbage",
    "deal_batch",
    "dumps",
    "duplicate_match",
    "encode",
    "format_batch",
    "kit",
    "loads",
    "move",
    "packs",
    "parse_batch",
    "play_bots",
    "plot",
    "poker",
    "ranks",
    "rule",
    "rummy",
    "shuffles",
    "solitaire",
    "suits",
    "to_plain",
    "tricks",
]
