"""What the games share in undoing and saving a round.

A game notes how it stood before each deal, and the actions since. To undo, it goes back and plays
all but the last of them again. A save holds the same two things, and loading plays the actions
through the game's own rules, so it can reach no position that play could not.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable
from typing import Any

from deckkit._seating import Seating
from deckkit.errors import ArgumentError, DeckkitError, FormatError, IllegalActionError

NOTHING_TO_UNDO = "no action has been taken in this round"
DECK_WAS_CHANGED = "the deck has been changed from outside the game since the deal"


def obstacle_to_undo(has_actions: bool, seating: Seating[Any]) -> str | None:
    """Say why a table cannot undo, or return ``None`` if it can."""
    if not has_actions:
        return NOTHING_TO_UNDO
    if seating.names_at_deal is not None:
        return "players have joined, left or added chips since the round ended"
    return None


def refuse_undo(obstacle: str | None) -> None:
    if obstacle is not None:
        raise IllegalActionError(f"cannot undo: {obstacle}")


def refuse_save(obstacle: str | None) -> None:
    if obstacle is not None:
        raise ArgumentError(f"cannot save the game: {obstacle}")


def play_saved(actions: Iterable[str], play: Callable[[str], None]) -> None:
    """Play a save's actions, naming the first that is not legal."""
    for number, action in enumerate(actions, 1):
        try:
            play(action)
        except DeckkitError as error:
            raise FormatError(f"action {number} of the round cannot be played: {error}") from None
