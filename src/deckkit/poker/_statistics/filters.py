"""Choosing the hands, and the seats in them, that a table counts."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from datetime import date, datetime
from decimal import Decimal
from typing import TypeAlias, TypedDict, TypeVar

import numpy as np

from deckkit._support.checks import quote, unknown_name
from deckkit._support.money import read_amount
from deckkit.cards import from_codes
from deckkit.errors import ArgumentError
from deckkit.poker._histories.phh_variants import VARIANTS, game_name
from deckkit.poker._histories.setting import KINDS, Setting
from deckkit.poker._ranges.range import Range
from deckkit.poker._statistics.habits import HABITS, counts_in
from deckkit.poker._statistics.replayed import POSITIONS, ReplayedHand

_Read = TypeVar("_Read")
_Names: TypeAlias = str | Sequence[str] | None


class HandFilters(TypedDict, total=False):
    """The keywords that :ref:`choose hands <poker-filters>` for a table. ``None`` is no filter."""

    player: str | None
    since: str | date | None
    until: str | date | None
    month: _Names
    site: _Names
    game: _Names
    kind: _Names
    currency: _Names
    stake: str | float | Sequence[str | float] | None
    position: _Names
    cards: str | Range | None
    could: _Names
    did: _Names
    did_not: _Names


_PERIOD = re.compile(r"\d{4}(?:-\d\d(?:-\d\d(?:[T ]\d\d:\d\d(?::\d\d)?)?)?)?")
_LIMITS = ("no-limit", "pot-limit", "fixed-limit")
_OWN_GAMES = ("Split hold'em", "Courchevel", "Courchevel high-low")
_GAMES = [
    *map(game_name, VARIANTS),
    *(f"{limit} {game}" for limit in _LIMITS for game in _OWN_GAMES),
]


class Filter:
    """Some :class:`HandFilters`, checked. An empty set stands for anything."""

    def __init__(self, given: HandFilters) -> None:
        for name in given:
            if name not in HandFilters.__annotations__:
                raise ArgumentError(unknown_name("filter", name, HandFilters.__annotations__))
        self.player = given.get("player")
        if not isinstance(self.player, str | None):
            raise ArgumentError(f"player must be a name, not {quote(self.player)}")
        since, until = given.get("since"), given.get("until")
        self._start = datetime.min if since is None else _period("since", since)[0]
        self._end = datetime.max if until is None else _period("until", until)[1]
        if self._start >= self._end:
            raise ArgumentError(f"since={quote(since)} is later than until={quote(until)}")
        self._months = _each(given, "month", _month)
        self._is_timed = since is not None or until is not None or bool(self._months)
        self.sites = _each(given, "site", lambda site: str(site).casefold())
        self._currencies = _each(given, "currency", lambda code: str(code).upper())
        self._games = {game for games in _each(given, "game", _games_called) for game in games}
        self._kinds = _each(given, "kind", lambda kind: _one_of("kind", kind, KINDS))
        self._stakes = _each(given, "stake", _stake)
        self._positions = _each(
            given, "position", lambda one: _one_of("position", one, POSITIONS[-2::-1])
        )
        cards = given.get("cards")
        self._cards = None if cards is None else Range(cards)
        self._could, self._did, self._did_not = (
            [
                HABITS.index(name)
                for name in _each(given, key, lambda one: _one_of("figure", one, HABITS))
            ]
            for key in ("could", "did", "did_not")
        )
        self._could += self._did_not

    def takes(self, setting: Setting) -> bool:
        time = setting.time
        if self._is_timed and not (
            time
            and self._start <= time < self._end
            and (not self._months or (time.year, time.month) in self._months)
        ):
            return False
        return (
            (not self.sites or setting.site.casefold() in self.sites)
            and (not self._currencies or setting.currency in self._currencies)
            and (not self._games or setting.game in self._games)
            and (not self._kinds or setting.kind in self._kinds)
        )

    def seats_in(self, hand: ReplayedHand) -> Sequence[int]:
        """Return the seats that pass, in a hand whose setting does."""
        if self._stakes and not self._is_at_stake(hand):
            return ()
        seats: Sequence[int] = range(len(hand.names))
        if self.player is not None:
            seats = [hand.names.index(self.player)]
        if self._positions:
            seats = [seat for seat in seats if hand.positions[seat] in self._positions]
        if self._cards is not None:
            holes = hand.referee.hand.holes if hand.referee.record.rules.game == "holdem" else []
            known = [seat for seat in seats if holes and len(holes[seat]) == 2]
            seats = [seat for seat in known if from_codes(holes[seat]) in self._cards]
        if self._could or self._did:
            times, chances = np.split(counts_in(hand), [len(HABITS)], axis=1)
            seats = [
                seat
                for seat in seats
                if all(chances[seat, self._could])
                and all(times[seat, self._did])
                and not any(times[seat, self._did_not])
            ]
        return seats

    def _is_at_stake(self, hand: ReplayedHand) -> bool:
        stake = tuple(map(Decimal, hand.stake.split("/"))) if hand.stake else ()
        return stake in self._stakes or stake[-1:] in self._stakes


def _each(given: Mapping[str, object], key: str, read: Callable[[object], _Read]) -> set[_Read]:
    """Read a filter that is one value, or several of which any will do."""
    value = given.get(key)
    if value is None:
        return set()
    values = list(value) if isinstance(value, Iterable) and not isinstance(value, str) else [value]
    if not values:
        raise ArgumentError(f"{key} is empty; give None for any")
    return set(map(read, values))


def _plain(name: object) -> str:
    return re.sub(r"[^a-z0-9+/]", "", str(name).lower())


def _one_of(what: str, name: object, known: Sequence[str]) -> str:
    for one in known:
        if _plain(one) == _plain(name):
            return one
    raise ArgumentError(unknown_name(what, name, known))


def _games_called(name: object) -> tuple[str, ...]:
    """Return the games that a name means: one, or without a limit the three."""
    if name in VARIANTS:
        return (game_name(name),)
    short = {game: game.partition(" ")[2] for game in _GAMES}
    games = tuple(game for game in _GAMES if _plain(name) in (_plain(game), _plain(short[game])))
    if not games:
        raise ArgumentError(unknown_name("game", name, dict.fromkeys(short.values())))
    return games


def _stake(stake: object) -> tuple[Decimal, ...]:
    amounts = [read_amount(part.strip("€£ ")) for part in str(stake).split("/")]
    if len(amounts) > 2 or not all(amounts):
        raise ArgumentError(
            f"stake must be the blinds, as in '0.05/0.10', or the big one alone, not {quote(stake)}"
        )
    return tuple(Decimal(one.numerator) / one.denominator for one in amounts if one)


def _month(month: object) -> tuple[int, int]:
    if not re.fullmatch(r"\d{4}-\d\d", str(month)):
        raise ArgumentError(f"month must be written as '2026-11', not {quote(month)}")
    start, _ = _period("month", month)
    return start.year, start.month


def _period(what: str, period: object) -> tuple[datetime, datetime]:
    """Return the start of a year, a month, a day or a time, and the start of the next."""
    text = period.isoformat(timespec="seconds") if isinstance(period, datetime) else str(period)
    try:
        if not _PERIOD.fullmatch(text):
            raise ValueError
        start = np.datetime64(text)
    except ValueError:
        raise ArgumentError(
            f"{what} must be a year, a month, a day or a time without a zone, as in '2026', "
            f"'2026-11', '2026-11-03' or '2026-11-03 20:00', not {quote(period)}"
        ) from None
    following = start + np.ones((), f"timedelta64[{np.datetime_data(start.dtype)[0]}]")
    first, after = (one.astype("datetime64[s]").item() for one in (start, following))
    return first if isinstance(first, datetime) else datetime.min, after if isinstance(
        after, datetime
    ) else datetime.max
