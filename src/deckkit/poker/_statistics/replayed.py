"""Histories replayed one at a time, each with the names that the tables give its players."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from deckkit._support.checks import quote, warn
from deckkit._support.left_out import LeftOut
from deckkit.arrays import Columns
from deckkit.errors import ArgumentError, FormatError
from deckkit.poker._histories.phh import History
from deckkit.poker._histories.phh_fields import amounts
from deckkit.poker._histories.replay import Replay
from deckkit.poker._play.rules import least_bet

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
    names: Sequence[str]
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
    """Yield each hand that replays to its end, and that has the player if one is named.

    Without ``on_error``, warn once of those that do not replay.
    """
    if isinstance(histories, History):
        histories = [histories]
    if isinstance(histories, str) or not isinstance(histories, Iterable):
        raise ArgumentError(f"expected histories, as from read_hands(path), not {quote(histories)}")
    left_out, first_fault = LeftOut(), None
    has_player = player is None
    for history in histories:
        if not isinstance(history, History):
            raise ArgumentError(f"expected a History, not {quote(history)}")
        try:
            hand = _replayed(history)
        except FormatError as fault:
            if on_error is not None:
                on_error(fault)
            left_out.add(fault)
            first_fault = first_fault or fault
            continue
        if player is None or player in hand.names:
            has_player = True
            yield hand
    if not has_player:
        warn(f"no hand has the player {quote(player)}; a name must match exactly, in case too")
    if left_out and on_error is None:
        warn(f"{left_out} left out; give on_error= to see each. The first: {first_fault}")


def _replayed(history: History) -> ReplayedHand:
    replay = history.replay()
    if not replay.finished:
        raise history._placed(FormatError("the history does not say how it ended"))
    players = len(replay.nets)
    names = history.players or [f"p{number}" for number in range(1, players + 1)]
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
    return ReplayedHand(history, replay, names, positions, unit, float(big_blind * replay.unit))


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


def as_columns(rows: Sequence[tuple[object, ...]], types: dict[str, type]) -> Columns:
    """Turn rows into columns of these names and types."""
    columns = zip(*rows, strict=True) if rows else [()] * len(types)
    return {
        name: np.array(items, kind)
        for (name, kind), items in zip(types.items(), columns, strict=True)
    }
