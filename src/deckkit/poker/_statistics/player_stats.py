"""``player_stats``: the usual figures of each player, or of each position."""

from __future__ import annotations

import math
from collections import defaultdict
from collections.abc import Callable, Iterable
from typing import Literal

from deckkit._support.checks import quote
from deckkit.arrays import Columns
from deckkit.errors import ArgumentError, FormatError
from deckkit.poker._histories.phh import History
from deckkit.poker._histories.replay import Replay
from deckkit.poker._play.actions import Fold, RaiseTo
from deckkit.poker._play.events import Acted, Won
from deckkit.poker._statistics.all_in_luck import adjusted_nets
from deckkit.poker._statistics.replayed import POSITIONS, as_columns, replayed

HABITS = ("vpip", "pfr", "three_bet", "continuation_bet", "went_to_showdown", "won_at_showdown")
"""Each is a share of the hands in which the player had the chance."""


def habits_in(replay: Replay) -> list[dict[str, bool]]:
    """For each seat, say of each habit that it had the chance to show whether it did."""
    habits: list[dict[str, bool]] = [{} for _ in replay.nets]
    decisions = [event for event in replay.events if type(event) is Acted]
    last_raiser = _note_first_round(habits, zip(decisions, replay.could_raise, strict=True))
    for acted in decisions:
        if acted.street == 1:
            is_bet = type(acted.action) is RaiseTo
            if acted.seat == last_raiser:
                habits[acted.seat]["continuation_bet"] = is_bet
            if is_bet or acted.seat == last_raiser:
                break

    street_of_fold = {acted.seat: acted.street for acted in decisions if type(acted.action) is Fold}
    saw_flop = [seat for seat in range(len(habits)) if street_of_fold.get(seat) != 0]
    if len(saw_flop) > 1:
        has_showdown = len(habits) - len(street_of_fold) > 1
        winners = {event.seat for event in replay.events if type(event) is Won}
        for seat in saw_flop:
            habits[seat]["went_to_showdown"] = has_showdown and seat not in street_of_fold
            if habits[seat]["went_to_showdown"]:
                habits[seat]["won_at_showdown"] = seat in winners
    return habits


def _note_first_round(
    habits: list[dict[str, bool]], decisions: Iterable[tuple[Acted, bool]]
) -> int | None:
    """Note the habits before the flop, and return the seat that raised last."""
    raises = 0
    last_raiser = None
    for acted, could_raise in decisions:
        if acted.street > 0:
            break
        own = habits[acted.seat]
        is_raise = type(acted.action) is RaiseTo
        if could_raise or acted.to_call:
            own["vpip"] = own.get("vpip") or acted.paid > 0
        if could_raise:
            own["pfr"] = own.get("pfr") or is_raise
            if raises == 1:
                own["three_bet"] = is_raise
        if is_raise:
            raises += 1
            last_raiser = acted.seat
    return last_raiser


_FIGURES = ("bb_per_100", "bb_per_100_stderr", "adjusted_bb_per_100", "adjusted_bb_per_100_stderr")


class _Winnings:
    """The sums for the mean of some results, and for its error."""

    def __init__(self) -> None:
        self._total = self._squares = 0.0

    def add(self, big_blinds: float) -> None:
        self._total += big_blinds
        self._squares += big_blinds * big_blinds

    def per_100(self, hands: int) -> tuple[float, float]:
        """Return the mean of 100 hands, and its standard error."""
        mean = self._total / hands
        if hands < 2:
            return 100 * mean, math.nan
        variance = max(0.0, self._squares - hands * mean * mean) / (hands - 1)
        return 100 * mean, 100 * math.sqrt(variance / hands)


class _Totals:
    """The running counts of one row."""

    def __init__(self) -> None:
        self.hands = 0
        self.chances = dict.fromkeys(HABITS, 0)
        self.times = dict.fromkeys(HABITS, 0)
        self.actual, self.adjusted = _Winnings(), _Winnings()

    def figures(self) -> tuple[float, ...]:
        shares = [
            self.times[habit] / self.chances[habit] if self.chances[habit] else math.nan
            for habit in HABITS
        ]
        return (
            self.hands,
            *shares,
            *self.actual.per_100(self.hands),
            *self.adjusted.per_100(self.hands),
        )


def player_stats(
    histories: History | Iterable[History],
    *,
    by: Literal["player", "position"] = "player",
    player: str | None = None,
    on_error: Callable[[FormatError], object] | None = None,
) -> Columns:
    """Tabulate the :ref:`statistics <poker-statistics>` of each player, most hands first.

    A player has a row for each ``game``, ``kind`` and ``currency``, so that figures never mix them.
    Players whose names are unknown have none.

    :param by: ``"position"`` gives a row for each position instead.
    :param player: counts only this player's hands.
    :param on_error: is given the fault of each hand or file that cannot be counted, which is then
        left out. Without it, the first one raises :class:`~deckkit.FormatError`.

    The hands are read once, and are not kept.

    >>> from deckkit import poker
    >>> table = poker.Table(poker.Rules(), [200, 200], names=["Ada", "Bob"], rng=1)
    >>> table.deal()
    >>> table.play("fold")
    >>> stats = poker.player_stats([table.history()])
    >>> stats["player"].tolist(), stats["bb_per_100"].tolist()
    (['Ada', 'Bob'], [50.0, -50.0])
    """
    if by not in ("player", "position"):
        raise ArgumentError(f"by must be 'player' or 'position', not {quote(by)}")
    rows: defaultdict[tuple[str, ...], _Totals] = defaultdict(_Totals)
    has_hands = False
    for hand in replayed(histories, on_error, player):
        has_hands = True
        played_for = hand.setting.game, hand.setting.kind, hand.setting.currency
        keys = hand.names if by == "player" else hand.positions
        adjusted = adjusted_nets(hand)
        for seat, habits in enumerate(habits_in(hand.replay)):
            if player not in (None, hand.names[seat]) or (by == "player" and not keys[seat]):
                continue
            totals = rows[keys[seat], *played_for]
            totals.hands += 1
            totals.actual.add(float(hand.replay.nets[seat]) / hand.big_blind)
            totals.adjusted.add(adjusted[seat] / hand.big_blind)
            for habit, is_shown in habits.items():
                totals.chances[habit] += 1
                totals.times[habit] += is_shown
    if has_hands and not rows:
        raise ArgumentError("the hands name no player; give by='position', or --by-position")
    if by == "player":
        in_order = sorted(rows, key=lambda key: (-rows[key].hands, key))
    else:
        in_order = sorted(rows, key=lambda key: (key[1:], POSITIONS.index(key[0])))
    types: dict[str, type] = {
        **dict.fromkeys((by, "game", "kind", "currency"), str),
        "hands": int,
        **dict.fromkeys(HABITS + _FIGURES, float),
    }
    return as_columns([(*key, *rows[key].figures()) for key in in_order], types)
