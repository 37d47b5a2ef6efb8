"""When and where a hand was played, and for what."""

from __future__ import annotations

from datetime import date, datetime, time
from typing import NamedTuple

from deckkit.poker._histories.faults import FieldError
from deckkit.poker._histories.phh_fields import Fields
from deckkit.poker._histories.phh_variants import game_of

KINDS = ("cash", "play", "tournament")
_PLAY_MONEY = ("XPM", "PPC")


class Setting(NamedTuple):
    time: datetime | None
    site: str
    game: str
    currency: str
    """Empty for chips that are not money."""
    kind: str


def setting_of(fields: Fields) -> Setting:
    event = str(fields.get("event", ""))
    currency = str(fields.get("currency") or fields.get("currency_symbol") or "").upper()
    # A tournament's currency is that of its buy-in, and a cash game can be an event too.
    if "level" in fields or event.startswith("Tournament #") or (event and not currency):
        currency, kind = "", "tournament"
    elif currency in ("", *_PLAY_MONEY):
        currency, kind = "", "play"
    else:
        kind = "cash"
    return Setting(_time(fields), str(fields.get("venue", "")), game_of(fields), currency, kind)


def _time(fields: Fields) -> datetime | None:
    if not {"year", "month", "day"}.issubset(fields):
        return None
    try:
        day = date(*(int(str(fields[key])) for key in ("year", "month", "day")))
        clock = time.fromisoformat(str(fields.get("time", "00:00")))
    except (ValueError, OverflowError) as error:
        raise FieldError("day", f"its date and time are impossible: {error}") from None
    return datetime.combine(day, clock, tzinfo=None)
