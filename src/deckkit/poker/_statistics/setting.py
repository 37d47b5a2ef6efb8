"""When and where a hand was played, at which game, and for what."""

from __future__ import annotations

from datetime import date, datetime, time
from typing import NamedTuple

from deckkit.poker._histories.phh import History
from deckkit.poker._histories.phh_fields import FieldError, Fields

SETTING_TYPES: dict[str, type | str] = {
    "time": "datetime64[ms]",  # polars does not take seconds.
    **dict.fromkeys(("site", "game", "currency", "kind"), str),
}
_PLAY_MONEY = ("XPM", "PPC")


class Setting(NamedTuple):
    time: datetime | None
    site: str
    game: str
    currency: str
    """Empty for chips that are not money."""
    kind: str


def setting_of(history: History) -> Setting:
    fields = history.fields
    event = str(fields.get("event", ""))
    currency = str(fields.get("currency") or fields.get("currency_symbol") or "").upper()
    # A tournament's currency is that of its buy-in, and a cash game can be an event too.
    if "level" in fields or event.startswith("Tournament #") or (event and not currency):
        currency, kind = "", "tournament"
    elif currency in ("", *_PLAY_MONEY):
        currency, kind = "", "play"
    else:
        kind = "cash"
    site = str(fields.get("venue", ""))
    return Setting(_time(fields), site, history.game, currency, kind)


def _time(fields: Fields) -> datetime | None:
    if not {"year", "month", "day"}.issubset(fields):
        return None
    try:
        day = date(*(int(str(fields[key])) for key in ("year", "month", "day")))
        clock = time.fromisoformat(str(fields.get("time", "00:00")))
    except (ValueError, OverflowError) as error:
        raise FieldError("day", f"its date and time are impossible: {error}") from None
    return datetime.combine(day, clock, tzinfo=None)
