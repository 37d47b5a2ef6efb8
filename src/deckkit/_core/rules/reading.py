"""The steps of reading a rules file that are the same for every game. Faults name their line."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import TypeVar

from deckkit._core.rules.fields import fields_of, missing_from, reason_of
from deckkit._core.rules.values import plain_word
from deckkit._support import toml
from deckkit._support.checks import listing, quote
from deckkit.errors import FormatError

FILE_FORMAT = 1
FORMAT_KEY = "format"
GAME_KEY = "rules_for"  # Not "game", which is one of poker's rules.

_Rules = TypeVar("_Rules")
# What converters and validators raise, attrs' own among them. A RulesError is a ValueError.
REFUSALS = (ValueError, TypeError)


def written_rules(text: str, game: str) -> dict[str, object]:
    """Return the rules as the text writes them, after checking its format and its game."""
    written = toml.parse(text)
    named_game = written.pop(GAME_KEY, game)
    if plain_word(str(named_game)) != plain_word(game):
        raise FormatError(
            f"this is a file of rules for {quote(named_game)}, not for {game!r}",
            line=_line_of(GAME_KEY, text),
        )
    version = written.pop(FORMAT_KEY, FILE_FORMAT)
    if str(version) != str(FILE_FORMAT):
        raise FormatError(f"format {quote(version)} needs a newer deckkit")
    return written


@contextmanager
def faults_placed_at(key: str, text: str) -> Iterator[None]:
    """Turn a refusal in the block into a :class:`FormatError` on the line that sets ``key``."""
    try:
        yield
    except REFUSALS as error:
        raise FormatError(reason_of(error), line=_line_of(key, text)) from None


def build(kind: type[_Rules], values: Mapping[str, object], text: str) -> _Rules:
    """Return ``kind(**values)``, or raise naming the line of the value that it refuses.

    The values go in together, since one may make sense only with another: poker's blinds may be
    zero only if there is an ante.
    """
    if missing := missing_from(kind, values):
        raise FormatError(f"it must set {listing(missing, 'and')}")
    try:
        return kind(**values)
    except REFUSALS as error:
        key = key_at_fault(kind, values, error)
        raise FormatError(reason_of(error), line=_line_of(key, text) if key else None) from None


def key_at_fault(kind: type, values: Mapping[str, object], refusal: Exception) -> str | None:
    """Find the last key without which a refusal goes away, or else one that it names."""
    reason = reason_of(refusal)
    named = [key for key in values if re.search(rf"\b{re.escape(key)}\b", reason)]
    unnamed = [key for key in values if key not in named]
    for key in reversed(unnamed + named):
        if fields_of(kind)[key].is_required:
            continue
        try:
            kind(**{other: value for other, value in values.items() if other != key})
        except REFUSALS as error:
            if reason_of(error) == reason:
                continue
        return key
    return named[0] if named else None


def _line_of(key: str, text: str) -> int | None:
    """Return the number of the line that starts with a key, bare, quoted or as a table's name."""
    found = re.search(rf"^[ \t\[\"']*{re.escape(key)}\b", text, re.MULTILINE)
    return text.count("\n", 0, found.start()) + 1 if found else None
