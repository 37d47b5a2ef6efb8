"""A history that has been replayed, with the names that the tables give its players and stakes."""

from __future__ import annotations

from collections.abc import Sequence
from decimal import Decimal
from functools import lru_cache
from typing import NamedTuple

from deckkit.poker._histories.faults import FieldError, HistoryError
from deckkit.poker._histories.phh import History
from deckkit.poker._histories.phh_fields import posted_small_blind
from deckkit.poker._histories.record import Record
from deckkit.poker._histories.referee import Referee
from deckkit.poker._histories.setting import Setting, setting_of
from deckkit.poker._play.hand_state import Stage
from deckkit.poker._play.rules import least_bet
from deckkit.poker._ranking.rankings import SHORT_DECK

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
    referee: Referee
    setting: Setting
    names: Sequence[str]
    """Empty for a player who is unknown."""
    positions: tuple[str, ...]
    stake: str
    big_blind: float
    """Or in a game without blinds, the least bet."""
    chips_in_one: int
    """How many of the engine's chips make an amount of 1."""


def names_in(history: History) -> Sequence[str]:
    """Return each seat's name, or an empty one if it is blank or shared, and so is no one's."""
    names = history.players
    if len(set(names)) == len(names) and all(map(str.strip, names)):
        return names
    return [name if name.strip() and names.count(name) == 1 else "" for name in names]


def setting_in(history: History) -> Setting:
    history._require_readable()
    try:
        return (history._parsed and history._parsed.setting) or setting_of(history.fields)
    except FieldError as fault:
        raise history._placed(fault) from None


def replayed(history: History, setting: Setting, names: Sequence[str]) -> ReplayedHand:
    """Replay a hand, or raise if it does not come to an end."""
    referee = history._played()
    if referee.hand.stage is not Stage.OVER:
        raise history._placed(HistoryError("the history does not say how it ended", "cut off"))
    record = referee.record
    rules, terms = record.rules, record.site_terms
    least = least_bet(rules)
    big_blind = least if terms else rules.blinds[1] or least
    if setting.kind == "tournament":
        stake = ""  # Its blinds say nothing of what is at stake.
    elif rules.limit == "fixed-limit":
        stake = stake_text(least, least_bet(rules, -1), record.places)
    else:
        small_blind = terms.small_blind if terms else posted_small_blind(record.stakes.blinds)
        stake = stake_text(small_blind, big_blind, record.places)
    scale = 10**record.places
    names = names or [""] * len(record.stacks)
    return ReplayedHand(
        history, referee, setting, names, _positions_in(record), stake, big_blind / scale, scale
    )


@lru_cache(maxsize=1024)
def stake_text(smaller: int, larger: int, places: int) -> str:
    """Write stakes in one way, whatever the hand's unit: ``1/2`` or ``0.50/1.00``."""
    stakes = [Decimal(f"{chips}e-{places}") for chips in (smaller, larger) if chips]
    needed = max(len(f"{stake:f}".partition(".")[2].rstrip("0")) for stake in stakes)
    return "/".join(f"{stake:.{needed and max(needed, 2)}f}" for stake in stakes)


def _positions_in(record: Record) -> tuple[str, ...]:
    blinds, rules = record.stakes.blinds, record.rules
    if rules.game == "stud":
        return ("",) * len(blinds)
    if record.site_terms and record.site_terms.is_bomb_pot:
        return _positions(len(blinds), blinds=2, starts_with_blind=True)
    if blinds[-1] > 0 and len(blinds) > 2 and rules.ranking == SHORT_DECK:  # A button blind.
        return _positions(len(blinds), blinds=0, starts_with_blind=False)
    return _positions(len(blinds), (blinds[0] > 0) + (blinds[1] > 0), blinds[0] > 0)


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
