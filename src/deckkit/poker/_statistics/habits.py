"""What each player did with the chances that a hand gave them."""

from __future__ import annotations

from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from deckkit.poker._histories.referee import Decision
from deckkit.poker._play.events import Won
from deckkit.poker._statistics.replayed import ReplayedHand

HABITS = (
    *("vpip", "pfr", "three_bet", "continuation_bet", "went_to_showdown", "won_at_showdown"),
    *("fold_to_three_bet", "four_bet", "steal", "fold_to_continuation_bet", "aggression"),
)
COUNTS = (*HABITS, *(f"{habit}_chances" for habit in HABITS), "calls")
"""The columns of :func:`counts_in`: how often each habit was shown, its chances, and the calls
after the first round."""

_COLUMN = {name: column for column, name in enumerate(COUNTS)}
_STEALING = ("CO", "BTN", "SB")


def counts_in(hand: ReplayedHand) -> NDArray[np.int32]:
    """Return a row of :data:`COUNTS` for each seat. The array is shared: do not change it."""
    referee = hand.referee
    winners: tuple[int, ...] = ()
    if len(referee.hand.betting.active) > 1:
        winners = tuple([entry[2] for entry in referee.hand.log if entry[1] is Won])  # type: ignore[misc]
        winners += tuple(referee.hand.unpaid_winners)
    return _counts(tuple(referee.decisions), hand.positions, winners)


class _Chances:
    def __init__(self, players: int) -> None:
        self.counts = [[0] * len(COUNTS) for _ in range(players)]

    def note(self, seat: int, habit: str, is_taken: bool) -> None:
        """Note a chance that counts once in a hand, however often it comes."""
        own, column = self.counts[seat], _COLUMN[habit]
        own[column] |= is_taken
        own[column + len(HABITS)] = 1

    def add(self, seat: int, name: str) -> None:
        self.counts[seat][_COLUMN[name]] += 1


@lru_cache(maxsize=2**12)  # Most hands go as many have gone before.
def _counts(
    decisions: tuple[Decision, ...], positions: tuple[str, ...], winners: tuple[int, ...]
) -> NDArray[np.int32]:
    chances = _Chances(len(positions))
    last_raiser = _note_first_round(chances, decisions, positions)
    _note_continuation(chances, decisions, last_raiser)
    street_of_fold = {}
    for seat, street, deed, _ in decisions:
        if deed in ("fold", "forfeit"):
            street_of_fold[seat] = street
        if street and deed not in ("check", "forfeit"):
            chances.add(seat, "aggression_chances")
            if deed != "fold":
                chances.add(seat, "aggression" if deed == "raise" else "calls")

    saw_flop = [seat for seat in range(len(positions)) if street_of_fold.get(seat) != 0]
    if len(saw_flop) > 1:
        has_showdown = len(positions) - len(street_of_fold) > 1
        for seat in saw_flop:
            is_in_showdown = has_showdown and seat not in street_of_fold
            chances.note(seat, "went_to_showdown", is_in_showdown)
            if is_in_showdown:
                chances.note(seat, "won_at_showdown", seat in winners)
    return np.array(chances.counts, np.int32)


def _note_first_round(
    chances: _Chances, decisions: tuple[Decision, ...], positions: tuple[str, ...]
) -> int | None:
    """Note the habits before the flop, and return the seat that raised last."""
    raisers: list[int] = []
    is_folded_to = True
    for seat, street, deed, could_raise in decisions:
        if street > 0:
            break
        if deed == "forfeit":
            continue
        is_raise = deed == "raise"
        if could_raise or deed != "check":
            chances.note(seat, "vpip", is_raise or deed == "call")
        if len(raisers) == 2 and seat == raisers[0]:
            chances.note(seat, "fold_to_three_bet", deed == "fold")
        if could_raise:
            chances.note(seat, "pfr", is_raise)
            if len(raisers) in (1, 2):
                chances.note(seat, "three_bet" if len(raisers) == 1 else "four_bet", is_raise)
            if is_folded_to and positions[seat] in _STEALING and "BB" in positions:
                chances.note(seat, "steal", is_raise)
        is_folded_to &= deed == "fold"
        if is_raise:
            raisers.append(seat)
    return raisers[-1] if raisers else None


def _note_continuation(
    chances: _Chances, decisions: tuple[Decision, ...], last_raiser: int | None
) -> None:
    """Note whether the last raiser was the first to bet the flop, and who folded to that bet."""
    is_facing_it = False
    for seat, street, deed, _ in decisions:
        if street != 1 or deed == "forfeit":
            continue
        if is_facing_it:
            chances.note(seat, "fold_to_continuation_bet", deed == "fold")
        elif seat == last_raiser:
            is_facing_it = deed == "raise"
            chances.note(seat, "continuation_bet", is_facing_it)
            if is_facing_it:
                continue
            return
        if deed == "raise":
            return
