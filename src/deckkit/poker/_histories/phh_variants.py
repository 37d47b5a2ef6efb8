"""PHH's codes for games: a letter for the limit, and then the game.

PHH itself has the eleven in ``STANDARD``. The rest follow the same pattern, so that any hand from a
site or a table can be written, but other programs will not know them.
"""

from __future__ import annotations

from collections.abc import Mapping

from deckkit.errors import RulesError
from deckkit.poker._play.rules import Rules
from deckkit.poker._ranking.rankings import (
    ACE_TO_FIVE,
    BADUGI,
    DEUCE_TO_SEVEN,
    EIGHT_OR_BETTER,
    HIGH,
    SHORT_DECK,
)

STANDARD = ("NT", "FT", "NS", "PO", "FO/8", "F7S", "F7S/8", "FR", "N2L1D", "F2L3D", "FB")

_LIMITS = {"N": "no-limit", "P": "pot-limit", "F": "fixed-limit"}
_GAMES: dict[str, tuple[str, dict[str, object]]] = {
    "T": ("hold'em", {"game": "holdem"}),
    "S": ("short-deck hold'em", {"game": "holdem", "ranking": SHORT_DECK}),
    "O": ("Omaha", {"game": "omaha"}),
    "O5": ("five-card Omaha", {"game": "omaha", "omaha_cards": 5}),
    "O6": ("six-card Omaha", {"game": "omaha", "omaha_cards": 6}),
    "7S": ("seven-card stud", {"game": "stud"}),
    "R": ("razz", {"game": "stud", "ranking": ACE_TO_FIVE}),
    "5D": ("five-card draw", {"game": "draw"}),
    "2L1D": ("deuce-to-seven single draw", {"game": "draw", "ranking": DEUCE_TO_SEVEN}),
    "2L3D": ("deuce-to-seven triple draw", {"game": "triple-draw", "ranking": DEUCE_TO_SEVEN}),
    "B": ("badugi", {"game": "badugi", "ranking": BADUGI}),
}
_GAMES |= {
    f"{code}/8": (f"{name} high-low", fields | {"low": EIGHT_OR_BETTER})
    for code, (name, fields) in _GAMES.items()
    if code in ("T", "O", "O5", "O6", "7S")
}

VARIANTS = {
    letter + code: {"limit": limit, "ranking": HIGH, "low": None, "omaha_cards": 4} | fields
    for letter, limit in _LIMITS.items()
    for code, (_, fields) in _GAMES.items()
}
"""For each code, the fields of the rules that it settles."""


def game_name(code: str) -> str:
    """Spell out a code, as in ``pot-limit Omaha high-low``."""
    name, _ = _GAMES[code[1:]]
    return f"{_LIMITS[code[0]]} {name}"


def game_of(fields: Mapping[str, object]) -> str:
    """Name the game of a hand's fields. An unknown code is given as it is."""
    code = str(fields.get("variant", ""))
    return str(fields.get("_game") or (game_name(code) if code in VARIANTS else code))


def code_of(rules: Rules) -> str:
    """Return the code of a game, or raise if it has none."""
    omaha_cards = rules.omaha_cards if rules.game == "omaha" else 4
    settled = {name: getattr(rules, name) for name in ("game", "limit", "ranking", "low")}
    for code, fields in VARIANTS.items():
        if fields == settled | {"omaha_cards": omaha_cards}:
            return code
    raise RulesError(f"a history cannot be written for {rules}: PHH has no such game")
