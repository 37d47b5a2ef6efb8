"""Klondike's record in the list of games."""

from deckkit._core.catalog import GameEntry
from deckkit.solitaire._coding import KlondikeCoding
from deckkit.solitaire._hint import klondike_hint
from deckkit.solitaire._klondike import Klondike
from deckkit.solitaire._rules import KlondikeRules

_HOW_TO_PLAY = (
    "Win by building the four foundations up by suit, from ace to king. Build the columns down, in "
    "alternating colours, to uncover the cards that are face down. Only a king goes to an empty "
    "column. There is no score."
)

ENTRIES = (
    GameEntry(
        name="klondike",
        summary="Play Klondike solitaire.",
        game_class=Klondike,
        rules_class=KlondikeRules,
        seats=1,
        bots={"normal": lambda _rules, _rng: klondike_hint},
        saved_names=(
            "Column", "Draw", "Drew", "Ended", "Finishing", "GiveUp", "KlondikeView", "Move",
            "Moved", "TurnedOver", "TurnedUp",
        ),
        coding=KlondikeCoding,
        how_to_play=lambda _rules: _HOW_TO_PLAY,
    ),
)  # fmt: skip
