"""The site, game, stakes and time in a hand's first line, which all rooms word much alike."""

from __future__ import annotations

import re
from datetime import datetime
from functools import lru_cache

from deckkit._support.checks import quote
from deckkit.errors import FormatError
from deckkit.poker._histories.faults import HistoryError
from deckkit.poker._histories.phh_variants import VARIANTS, game_name
from deckkit.poker._histories.rooms.layouts import AMOUNT
from deckkit.poker._histories.rooms.site_hand import Game, read_amount
from deckkit.poker._histories.setting import setting_of

_TIME = re.compile(
    r"(\d{4})/(\d\d?)/(\d\d?)(?:[ -]+(\d\d?):(\d\d)(?::(\d\d))?)?(?: \(?([A-Z]{2,5})\b)?"
)
_STAKES = re.compile(rf"(?:{AMOUNT}/)?{AMOUNT}/{AMOUNT}")  # The first is an ante.
_BUTTON_BLIND = re.compile(rf"Button Blind {AMOUNT}|\({AMOUNT}\)")
_CAP = re.compile(rf"{AMOUNT} Cap\b")
_TOURNAMENT = re.compile(r"(?i)Tournament #(\d+)")
_CURRENCY_CODE = re.compile(r"\b([A-Z]{3})\)")
_CURRENCY_OF_SIGN = {"$": "USD", "€": "EUR", "£": "GBP", "₹": "INR", "Rs": "INR", "¥": "CNY"}

_HOLDEM = "Hold['\u2019]?em"
_GAMES = {
    rf"6\+ {_HOLDEM}|Short ?Deck(?: {_HOLDEM})?": ("S", ""),
    rf"Split {_HOLDEM}": ("T", "Split hold'em"),
    _HOLDEM: ("T", ""),
    "5 Card Omaha|PLO-?5": ("O5", ""),
    "6 Card Omaha|PLO-?6": ("O6", ""),
    "Omaha|PLO": ("O", ""),
    "Courchevel": ("O5", "Courchevel"),
    "7[ -]?(?:Card )?Stud": ("7S", ""),
    "Razz": ("R", ""),
    "5[ -]Card Draw": ("5D", ""),
    "Single Draw 2-7 Lowball|2-7 Single Draw": ("2L1D", ""),
    "Triple Draw 2-7 Lowball|2-7 Triple Draw|Lowball27": ("2L3D", ""),
    "Badugi": ("B", ""),
}
"""The game in PHH, and its own name if only its money can be replayed as that game's."""
_LIMITS = {
    "(?:Pot Limit Pre-Flop, )?No Limit|NL\\b": "N",
    "Pot Limit": "P",
    "(?:Fixed )?Limit": "F",
}
_GAME = re.compile(
    rf"(?i)({'|'.join(_GAMES)})( Hi/Lo| H/L)?(?: ?\(?({'|'.join(_LIMITS)}))?",
)
_OTHER_GAME = re.compile(
    rf"(?:(?:Swap|Showtime|Unfold) (?:{_HOLDEM}|Omaha)|Fusion)(?=.{{0,25}}Limit)"
)
_LONGEST_HEADING = 1000


def read_heading(site: str, event: str, rest: str) -> tuple[Game, datetime | None, str]:
    """Return the game, the time and its zone. ``rest`` is what follows the hand's number."""
    if len(rest) > _LONGEST_HEADING:
        raise FormatError(f"its first line is longer than {_LONGEST_HEADING:,} characters")
    first = _TIME.search(rest)
    if first is None:
        return _game(site, event, rest), None, ""
    # After the player's own time, PokerStars gives its own, which is the same in every export.
    last = _TIME.search(rest, first.end()) or first
    year, month, day, hour, minute, second, zone = last.groups("")
    try:
        time = datetime(
            int(year), int(month), int(day), int(hour or 0), int(minute or 0), int(second or 0)
        )
    except ValueError:
        raise FormatError(f"the time {quote(last[0])} is impossible") from None
    return _game(site, event, rest[: first.start()]), time, zone


@lru_cache(maxsize=1024)
def _game(site: str, event: str, description: str) -> Game:
    variant, own_name = _variant(description)
    fields: dict[str, object] = {"variant": variant, "venue": _site_name(site)}
    if own_name:
        fields["_game"] = own_name
    if written := [*_STAKES.finditer(description)]:
        stakes = read_amount(written[-1][2]), read_amount(written[-1][3])
    elif written := [*_BUTTON_BLIND.finditer(description)]:
        stakes = 0, read_amount(written[-1][1] or written[-1][2])
    else:
        raise FormatError("its first line has no stakes, such as ($0.05/$0.10)")
    if tournament := _TOURNAMENT.search(description):
        event = f"Tournament #{tournament[1]}"
    fields |= {"event": event} if event else _currency_fields(description, written[-1][0])
    cap = _CAP.search(description)
    return Game(variant, stakes, read_amount(cap[1]) if cap else 0, fields, setting_of(fields))


def _site_name(written: str) -> str:
    if written.lower().startswith("pokerstars"):
        return "PokerStars"
    return "GGPoker" if written == "Poker" else re.sub(r" (?:Rush|Zoom)$", "", written)


def _currency_fields(description: str, stakes: str) -> dict[str, object]:
    """Read the currency's code, or the sign beside the stakes. Play money has neither."""
    if code := _CURRENCY_CODE.search(description):
        return {"currency": code[1]}
    sign = stakes.rpartition("/")[2].removeprefix("Button Blind").strip("0123456789.,() ")
    if sign in _CURRENCY_OF_SIGN:
        return {"currency": _CURRENCY_OF_SIGN[sign]}
    return {"currency_symbol": sign} if sign else {}


def _variant(description: str) -> tuple[str, str]:
    """Return the game's code in PHH, and any name of its own."""
    if other := _OTHER_GAME.search(description):
        raise HistoryError(f"it is {other[0]}, which deckkit does not play", "game not read")
    # A tournament's own name comes first, and may name a game too.
    named = [game for game in _GAME.findall(description) if game[2] or game[0].startswith("PLO")]
    if named:
        words, low, limit = named[-1]
        code, own_name = next(_GAMES[game] for game in _GAMES if re.fullmatch(game, words, re.I))
        letter = next((_LIMITS[one] for one in _LIMITS if re.fullmatch(one, limit, re.I)), "P")
        if (variant := letter + code + "/8" * bool(low)) in VARIANTS:
            limit_name = game_name(variant).partition(" ")[0]
            return variant, own_name and f"{limit_name} {own_name}{' high-low' * bool(low)}"
    raise HistoryError("its first line names no game that deckkit plays", "game not read")
