"""Histories replayed one at a time, each with the names that the tables give its players."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from datetime import date, datetime, time
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from deckkit._support.checks import quote
from deckkit.arrays import Columns
from deckkit.errors import ArgumentError, FormatError
from deckkit.poker._histories.parsed_hands import SeenHands
from deckkit.poker._histories.phh import History
from deckkit.poker._histories.phh_fields import FieldError, Fields, amounts
from deckkit.poker._histories.replay import Replay
from deckkit.poker._play.rules import least_bet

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


POSITIONS = (
    "UTG",
    *(f"UTG+{gap}" for gap in range(1, 20)),
    "LJ",
    "HJ",
    "CO",
    "BTN",
    "SB",
    "BB",
    "",
)
"""In the order of play before the flop. The last is for stud, which has none."""


class ReplayedHand(NamedTuple):
    history: History
    replay: Replay
    setting: Setting
    names: Sequence[str]
    """Empty for a player who is unknown."""
    positions: Sequence[str]
    unit: float
    """The amount that one chip of the replay's events stands for."""
    big_blind: float
    """Or in a game without blinds, the least bet."""


def replayed(
    histories: History | Iterable[History],
    on_error: Callable[[FormatError], object] | None,
    player: str | None = None,
) -> Iterator[ReplayedHand]:
    """Yield each hand once, or only those of a player.

    One that does not replay to its end goes to ``on_error``. Without that it raises, since totals
    that lack it would be wrong.
    """
    if isinstance(histories, History):
        histories = [histories]
    if isinstance(histories, str) or not isinstance(histories, Iterable):
        raise ArgumentError(f"expected histories, as from read_hands(path), not {quote(histories)}")
    seen = SeenHands()
    has_player = player is None
    for history in histories:
        if not isinstance(history, History):
            raise ArgumentError(f"expected a History, not {quote(history)}")
        is_of_others = (
            player is not None and history.error is None and player not in _names(history)
        )
        if is_of_others or seen.is_duplicate(history._parsed and history._parsed.fingerprint):
            continue
        has_player |= history.error is None
        try:
            hand = _replayed(history)
        except FormatError as fault:
            if on_error is None:
                reason = f"{fault.reason}; to leave out what cannot be counted, give on_error=print"
                raise FormatError(reason, path=fault.path, line=fault.line) from None
            on_error(fault)
            continue
        yield hand
    if not has_player:
        raise ArgumentError(
            f"there is no hand of {quote(player)}; a name must match exactly, in case too"
        )


def _names(history: History) -> list[str | None]:
    """Return each seat's name, or ``None`` if it is blank or shared, and so is no one's."""
    names = history.players
    return [name if name.strip() and names.count(name) == 1 else None for name in names]


def _replayed(history: History) -> ReplayedHand:
    replay = history.replay()
    if not replay.finished:
        raise history._placed(FormatError("the history does not say how it ended"))
    try:
        setting = setting_of(history)
    except FieldError as fault:
        raise history._placed(fault) from None
    players = len(replay.nets)
    names = [name or "" for name in _names(history)] or [""] * players
    rules, unit = replay.rules, float(replay.unit)
    positions: Sequence[str] = [""] * players
    if not rules.variant.has_bring_in:
        first, second = amounts(history.fields, "blinds_or_straddles")[:2]
        positions = _positions(
            players, blinds=int(first > 0) + int(second > 0), starts_with_blind=first > 0
        )
    big_blind = (
        least_bet(rules) if "_rake" in history.fields else rules.blinds[1] or least_bet(rules)
    )
    return ReplayedHand(
        history, replay, setting, names, positions, unit, float(big_blind * replay.unit)
    )


@lru_cache(maxsize=256)
def _positions(players: int, blinds: int, starts_with_blind: bool) -> tuple[str, ...]:
    """Name the positions from the button's left. A hand may lack its small blind."""
    if players == 2:
        return "BB", "BTN"
    in_the_blinds = (
        ["BB"] if blinds == 1 and starts_with_blind else ["SB", "BB"][: 2 * bool(blinds)]
    )
    others = players - len(in_the_blinds)
    late = ["HJ", "CO", "BTN"][-others:] if others <= 4 else ["LJ", "HJ", "CO", "BTN"]
    return *in_the_blinds, *POSITIONS[: others - len(late)], *late


def in_order_of_time(
    hands: Iterable[ReplayedHand],
    rows_of: Callable[[ReplayedHand], Iterable[tuple[object, ...]]],
    types: Mapping[str, type],
) -> Columns:
    """Tabulate the rows of each hand, followed by its setting.

    Hands of the same second go by their numbers. Those without a date come last, as they came.
    """
    tables = []
    for hand in hands:
        time = hand.setting.time
        number = str(hand.history.fields.get("hand", "")) if time else ""
        rows = [row + hand.setting for row in rows_of(hand)]
        tables.append(((time or datetime.max, len(number), number), rows))
    tables.sort(key=lambda table: table[0])
    return as_columns([row for _, rows in tables for row in rows], {**types, **SETTING_TYPES})


def as_columns(rows: Sequence[tuple[object, ...]], types: Mapping[str, type | str]) -> Columns:
    """Turn rows into columns of these names and types."""
    columns = zip(*rows, strict=True) if rows else [()] * len(types)
    return {
        name: np.array(items, kind)
        for (name, kind), items in zip(types.items(), columns, strict=True)
    }
