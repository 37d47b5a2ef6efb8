"""Poker's record in the list of games."""

from collections.abc import Callable

from deckkit._core.catalog import GameEntry
from deckkit.poker._bots.decisions import Style
from deckkit.poker._bots.opponent import Opponent
from deckkit.poker._coding import PokerCoding
from deckkit.poker._play.rules import Rules
from deckkit.poker._table import Table
from deckkit.randomness import RngLike

_STYLES: tuple[Style, ...] = ("balanced", "aggressive", "tight", "loose")


def _opponent(style: Style) -> Callable[[Rules, RngLike], Opponent]:
    return lambda _rules, rng: Opponent(style, rng=rng)


ENTRIES = (
    GameEntry(
        name="poker",
        summary="Play draw, hold'em, Omaha, stud and other poker against the computer.",
        game_class=Table,
        rules_class=Rules,
        seats=None,
        bots={style: _opponent(style) for style in _STYLES},
        saved_names=(
            "Call", "CustomRanking", "Draw", "Fold", "RaiseTo", "Ranking", "ShortDeck", "Street",
            "Variant", "Wild",
        ),
        coding=PokerCoding,
    ),
)  # fmt: skip
