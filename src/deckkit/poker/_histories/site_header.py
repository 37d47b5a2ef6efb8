"""The first line of a hand from PokerStars or GGPoker, and the amounts that both write."""

from __future__ import annotations

import datetime
import re
from decimal import Decimal
from functools import lru_cache
from typing import NamedTuple

from deckkit._support.checks import quote
from deckkit._support.money import WITH_THOUSANDS
from deckkit.errors import FormatError
from deckkit.poker._histories.phh_fields import Amount

HAND_START = re.compile(
    r"(?:(PokerStars)[\w \xa0]{0,30}?[ \xa0](?:Hand|Game)|Poker[ \xa0]Hand)[ \xa0]#(\w{1,40})"
)
"""The groups are the site, unless it is GGPoker, and the hand's number."""

AMOUNT = r"[^\d\s()/-]{0,4}(\d[\d,]{0,24}(?:\.\d{1,8})?)[^\d\s()/.,|]{0,3}"
"""A number with any sign of a currency before or after it. The group is the number."""

_STAKES = re.compile(rf"{AMOUNT}/{AMOUNT}")
_CAP = re.compile(rf"{AMOUNT} Cap\b")
_TIME = re.compile(
    r"(\d{4})/(\d\d?)/(\d\d?)(?:[ -]+(\d\d?):(\d\d)(?::(\d\d))?)?(?: ([A-Z]{2,5})\b)?"
)
_TOURNAMENT = re.compile(r"Tournament #(\d+)")
_CURRENCY_CODE = re.compile(r"\b([A-Z]{3})\)")
_CURRENCY_OF_SIGN = {"$": "USD", "€": "EUR", "£": "GBP", "₹": "INR", "¥": "CNY"}
_GAME = re.compile(
    r"(?P<short>6\+ |Short ?Deck )?(?:(?P<cards>[56]) Card )?"
    r"(?:(?P<holdem>Hold['\u2019]?em)|Omaha|(?P<plo>PLO)(?:-?(?P<plo_cards>[56]))?)"
    r"(?P<low> Hi/Lo| H/L)?(?: ?\(?(?P<limit>No Limit|Pot Limit|(?:Fixed )?Limit|NL\b))?"
)
_OTHER_GAME = re.compile(
    r"(?:7 Card Stud(?: Hi/Lo)?|Razz|Badugi|Courchevel|(?:Triple|Single|5 Card) Draw|ShortDeck"
    r"|(?:Swap|Showtime|Split|Unfold) (?:Hold'em|Omaha)|Fusion)(?=.{0,25}Limit)"
)
_LIMIT_LETTERS = {"No Limit": "N", "NL": "N", "Pot Limit": "P", "Limit": "F", "Fixed Limit": "F"}
_LONGEST_HEADER = 1000


@lru_cache(maxsize=4096)
def read_amount(number: str) -> Amount:
    """Read the group of :data:`AMOUNT`."""
    if "," in number:
        if not WITH_THOUSANDS.fullmatch(number):
            raise FormatError(f"the comma in {quote(number)} does not separate thousands")
        number = number.replace(",", "")
    return Decimal(number) if "." in number else int(number)


class Header(NamedTuple):
    variant: str
    """Its code in PHH."""
    hole_cards: int
    stakes: tuple[Amount, Amount]
    """The blinds, or at fixed limit perhaps the bets."""
    cap: Amount | None
    fields: dict[str, object]
    """What it says besides, as fields of PHH."""


def read_header(line: str) -> Header:
    start = HAND_START.match(line)
    if start is None or len(line) > _LONGEST_HEADER:
        raise FormatError(f"{quote(line)} does not start a hand")
    number = start[2]
    fields: dict[str, object] = {
        "venue": start[1] or "GGPoker",
        "hand": int(number) if number.isascii() and number.isdecimal() else number,
    }
    description = line[start.end() :]
    if times := list(_TIME.finditer(description)):
        description = description[: times[0].start()]
        # After the player's own time, PokerStars gives its own, which is the same in every export.
        fields |= _time_fields(times[-1])
    stakes = _STAKES.findall(description)
    variant, hole_cards = _game(description)
    if not stakes:
        raise FormatError("its first line has no stakes, such as ($0.05/$0.10)")
    if tournament := _TOURNAMENT.search(description):
        fields["event"] = f"Tournament #{tournament[1]}"
    else:
        fields |= _currency_fields(description)
    cap = _CAP.search(description)
    small, big = map(read_amount, stakes[-1])
    return Header(variant, hole_cards, (small, big), read_amount(cap[1]) if cap else None, fields)


def _time_fields(time: re.Match[str]) -> dict[str, object]:
    fields: dict[str, object] = {"year": int(time[1]), "month": int(time[2]), "day": int(time[3])}
    if time[4]:
        try:
            fields["time"] = datetime.time(int(time[4]), int(time[5]), int(time[6] or 0))
        except ValueError:
            raise FormatError(f"the time {quote(time[0])} is impossible") from None
    if time[7]:
        fields["time_zone_abbreviation"] = time[7]
    return fields


def _currency_fields(description: str) -> dict[str, object]:
    """Read the currency's code, or the sign beside the stakes. Play money has neither."""
    if code := _CURRENCY_CODE.search(description):
        return {"currency": code[1]}
    *_, stakes = _STAKES.finditer(description)
    sign = stakes[0].partition("/")[2].strip("0123456789.,")
    if sign in _CURRENCY_OF_SIGN:
        return {"currency": _CURRENCY_OF_SIGN[sign]}
    return {"currency_symbol": sign} if sign else {}


def _game(description: str) -> tuple[str, int]:
    """Return the game's code, and how many cards a player gets."""
    if other := _OTHER_GAME.search(description):
        raise FormatError(f"it is {other[0]}, but only hold'em and Omaha are read from sites")
    # A tournament's own name comes first, and may name a game too.
    games = [game for game in _GAME.finditer(description) if game["limit"] or game["plo"]]
    if not games:
        raise FormatError(
            "its first line names no hold'em or Omaha game, which are all that are read"
        )
    game = games[-1]
    letter = _LIMIT_LETTERS[game["limit"]] if game["limit"] else "P"
    cards = game["cards"] or game["plo_cards"] or ""
    if game["holdem"]:
        return letter + ("S" if game["short"] else "T"), 2
    return f"{letter}O{cards}{'/8' if game['low'] else ''}", int(cards or 4)
