"""Keeping the hands of ``deckkit poker`` in a PHH file, as each one ends."""

import os
import re
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import filelock

from deckkit import poker
from deckkit.errors import ArgumentError, DeckkitError

_OWNER_ONLY = 0o600  # A record holds everyone's cards, as a save does.
_SECONDS_TO_WAIT = 10
_HEADING = re.compile(rb"^(?:\xef\xbb\xbf)?\[(\d+)\]", re.MULTILINE)


class Recorder:
    """Adds whole hands to a ``.phhs`` file, after any that it has. Games can share a file."""

    def __init__(self, path: Path, rules: poker.Rules) -> None:
        """Refuse a game or a file that will not do, before anyone plays."""
        if path.suffix.lower() != ".phhs":
            raise ArgumentError(f"--record needs a file whose name ends in .phhs, not {path}")
        _try_writing(rules)
        self._path = path
        self._last_number = 0
        self._bytes_seen = 0
        """How much of the file has been searched for the numbers in use."""
        path.touch(_OWNER_ONLY)
        with self._locked():
            if (content := path.read_bytes()).strip():
                numbers = [number.decode() for number in _HEADING.findall(content)]
                hands = poker.read_phh(path) if numbers else []
                if not numbers or numbers != [hand.error or hand.name for hand in hands]:
                    raise ArgumentError(f"{path} has more than numbered PHH hands; name a new file")
        with suppress(OSError):  # Some file systems have no permissions to set.
            path.chmod(_OWNER_ONLY)

    def add(self, history: poker.History) -> None:
        """Add a hand under the next number. If it cannot be written whole, none of it stays."""
        with self._locked():
            self._path.touch(_OWNER_ONLY)
            with self._path.open("r+b", buffering=0) as file:
                file.seek(self._bytes_seen)
                numbers = map(int, _HEADING.findall(file.readall()))  # Other games add hands too.
                self._last_number = max([self._last_number, *numbers])
                self._bytes_seen = file.seek(0, os.SEEK_END)
                unwritten = f"\n[{self._last_number + 1}]\n{history.to_phh()}".encode()
                try:
                    while unwritten:  # A disk that is nearly full takes a part, and then raises.
                        unwritten = unwritten[file.write(unwritten) :]
                    os.fsync(file.fileno())
                except OSError as error:
                    raise OSError(error.errno, error.strerror, str(self._path)) from None
                finally:
                    if unwritten:
                        file.truncate(self._bytes_seen)

    @contextmanager
    def _locked(self) -> Iterator[None]:
        target = self._path.resolve()
        try:
            with filelock.FileLock(target.with_name(f".{target.name}.lock"), _SECONDS_TO_WAIT):
                yield
        except filelock.Timeout:
            raise DeckkitError(
                f"another game has kept {self._path} locked for {_SECONDS_TO_WAIT} seconds"
            ) from None


def _try_writing(rules: poker.Rules) -> None:
    """Raise if the game has no form in PHH, by writing a hand of it."""
    table = poker.Table(rules, [1, 1], rng=0)
    table.deal()
    while table.turn is not None:
        table.play(table.legal_actions[0])
    table.history()
