"""What the games share in undoing and saving a round.

A game notes how it stood before each deal, and the actions since. To undo, it goes back and plays
all but the last of them again. A save holds the same two things, and loading plays the actions
through the game's own rules, so it can reach no position that play could not.
"""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable
from copy import copy
from typing import Any, Generic, TypeVar

from deckkit._seating import Seating
from deckkit.errors import ArgumentError, DeckkitError, FormatError, IllegalActionError

ActionT = TypeVar("ActionT")

NOTHING_TO_UNDO = "cannot undo: no action has been taken in this round"
DECK_WAS_CHANGED = "its deck has been changed from outside the game"
WAS_SAMPLED = "this round was sampled from a view; use copy.copy to keep a position"


class ReplayingTable(ABC, Generic[ActionT]):
    """The part of a poker or blackjack table that undoes an action, by replaying the round."""

    _seating: Seating[Any]
    _is_sampled = False
    """Whether the round was made up from a view, so that the deck cannot deal it again."""

    @abstractmethod
    def _played(self) -> list[ActionT]:
        """List this round's actions."""

    @abstractmethod
    def _play_again(self, actions: list[ActionT]) -> None:
        """Go back to before the deal, deal the same round, and play these actions."""

    @abstractmethod
    def _position(self) -> object:
        """Return the deck and the events, in a form that can be compared."""

    @property
    def can_undo(self) -> bool:
        """Whether there is an action for :meth:`undo` to take back."""
        return not self._is_sampled and self._seating.names_at_deal is None and bool(self._played())

    def undo(self) -> None:
        """Take back the last action of this round, even one that ended it.

        That is possible until the next deal, or until someone joins, leaves or adds chips.
        """
        if self._is_sampled:
            raise IllegalActionError(f"cannot undo: {WAS_SAMPLED}")
        actions = self._played()
        if not actions:
            raise IllegalActionError(NOTHING_TO_UNDO)
        if self._seating.names_at_deal is not None:
            raise IllegalActionError(
                "cannot undo: players have joined, left or added chips since the round ended"
            )
        if not self._replays_to_here():
            raise IllegalActionError(f"cannot undo the round: {DECK_WAS_CHANGED}")
        self._play_again(actions[:-1])

    def _refuse_to_save_a_sample(self) -> None:
        if self._is_sampled:
            raise ArgumentError(f"cannot save the table: {WAS_SAMPLED}")

    def _saved_actions(self) -> list[str]:
        """Return this round's actions as text, or raise if loading would not lead back here."""
        if not self._replays_to_here():
            raise ArgumentError(f"cannot save the table: {DECK_WAS_CHANGED}")
        return [str(action) for action in self._played()]

    def _replays_to_here(self) -> bool:
        """Whether a replay ends in this position, as it does unless someone has used the deck."""
        trial = copy(self)
        try:
            trial._play_again(self._played())
        except DeckkitError:
            return False
        return trial._position() == self._position()


def play_saved(actions: Iterable[str], play: Callable[[str], None]) -> None:
    """Play a save's actions, naming the first that is not legal."""
    for number, action in enumerate(actions, 1):
        try:
            play(action)
        except DeckkitError as error:
            raise FormatError(f"action {number} of the round cannot be played: {error}") from None
