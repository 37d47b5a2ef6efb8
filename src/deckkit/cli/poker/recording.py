"""Keeping the hands of ``deckkit poker`` in a PHH file, as each one ends."""

from pathlib import Path

from deckkit import poker
from deckkit.errors import ArgumentError


class Recorder:
    """Adds hands to a ``.phhs`` file, after any that it has."""

    def __init__(self, path: Path, rules: poker.Rules) -> None:
        """Refuse a game or a file that will not do, before anyone plays."""
        if path.suffix.lower() != ".phhs":
            raise ArgumentError(f"--record needs a file whose name ends in .phhs, not {path}")
        _try_writing(rules)
        self._path = path
        self._last_number = 0
        if path.exists() and path.stat().st_size:
            for history in poker.read_hands(path):
                if history.error or not history.name.isdecimal() or "_rake" in history.fields:
                    raise ArgumentError(f"{path} has more than numbered PHH hands; name a new file")
                self._last_number = max(self._last_number, int(history.name))
        path.touch()

    def add(self, history: poker.History) -> None:
        self._last_number += 1
        with self._path.open("a", encoding="utf-8") as file:
            file.write(f"\n[{self._last_number}]\n{history.to_phh()}")


def _try_writing(rules: poker.Rules) -> None:
    """Raise if the game has no form in PHH, by writing a hand of it."""
    table = poker.Table(rules, [1, 1], rng=0)
    table.deal()
    while table.turn is not None:
        table.play(table.legal_actions[0])
    table.history()
