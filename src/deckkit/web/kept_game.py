"""A game together with the text that brings it back."""

from typing import Any

from deckkit import dumps, loads
from deckkit._core.base_game import next_system_shuffle
from deckkit._core.saves._kinds import is_deckkits
from deckkit._frontends.hosts.host import Host
from deckkit._frontends.own_game import classes_with


class KeptGame:
    """Keeps a game as a save and the actions since, because a save takes milliseconds to write."""

    def __init__(self, host: Host, game: Any, save: str = "") -> None:
        self._host = host
        self.game = game
        self.save = save or dumps(game)
        self.actions: list[str] = []

    @classmethod
    def restored(cls, host: Host, save: str, actions: list[str]) -> "KeptGame":
        kept = cls(host, loads(save, types=classes_with(host.entry.game_class)), save)
        for text in actions:
            host.play(kept.game, text)
        kept.actions = actions
        return kept

    def play(self, text: str) -> None:
        game, upcoming = self.game, next_system_shuffle(self.game)
        self._host.play(game, text)
        # Only a save holds a new shuffle. And only a save checks that a user's game would come to
        # the same position again.
        if next_system_shuffle(game) is upcoming and is_deckkits(type(game)):
            self.actions.append(text)
        else:
            self.save_again()

    def save_again(self) -> None:
        """Catch up with a change that was not made by :meth:`play`."""
        self.save, self.actions = dumps(self.game), []
