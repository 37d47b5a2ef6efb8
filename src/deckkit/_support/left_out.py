"""Counting the hands, and the whole files, that could not be read."""

from deckkit._support.checks import plural
from deckkit.errors import FormatError


class UnreadableFileError(FormatError):
    """No hand of a file can be read, so how many it holds is not known."""


class LeftOut:
    """A count of faults, which reads as "2 hands and 1 file"."""

    def __init__(self) -> None:
        self._counts = {"hand": 0, "file": 0}

    def add(self, fault: FormatError) -> None:
        self._counts["file" if isinstance(fault, UnreadableFileError) else "hand"] += 1

    def __len__(self) -> int:
        return sum(self._counts.values())

    def __str__(self) -> str:
        return " and ".join(plural(count, noun) for noun, count in self._counts.items() if count)
