"""The tags of the named counting systems, and reading a user's own."""

from __future__ import annotations

import re
from collections.abc import Iterable, Mapping
from fractions import Fraction
from itertools import islice
from typing import TypeAlias

from deckkit._support.checks import quote, unknown_name
from deckkit._support.money import Money, to_fraction
from deckkit.blackjack._house.parsing import read_value, suited_card
from deckkit.blackjack._house.rulings import VALUE_LABELS
from deckkit.errors import ArgumentError

Tags: TypeAlias = tuple[Fraction, ...]
"""Ten tags, from the ace to the ten."""
TagsLike: TypeAlias = str | Mapping[str, Money] | Iterable[Money]

_COLORS = ("black", "red")
_LARGEST_TAG = 100
_TAG_DENOMINATOR = 100  # Tags come in hundredths.

# Tags from the ace to the ten, as their authors published them.
_SYSTEMS = {
    "hi-lo": (-1, 1, 1, 1, 1, 1, 0, 0, 0, -1),
    "ko": (-1, 1, 1, 1, 1, 1, 1, 0, 0, -1),
    "hi-opt-i": (0, 0, 1, 1, 1, 1, 0, 0, 0, -1),
    "hi-opt-ii": (0, 1, 1, 2, 2, 1, 1, 0, 0, -2),
    "omega-ii": (0, 1, 1, 2, 2, 2, 1, 0, -1, -2),
    "zen": (-1, 1, 1, 2, 2, 2, 1, 0, 0, -2),
    "wong-halves": (-1, 0.5, 1, 1, 1.5, 1, 0.5, 0, -0.5, -1),
    "red-seven": (-1, 1, 1, 1, 1, 1, 0, 0, 0, -1),
}
_RED_CARDS_OF_SYSTEM = {"red-seven": (-1, 1, 1, 1, 1, 1, 1, 0, 0, -1)}
COUNTS = tuple(_SYSTEMS)


def read_tags(system: TagsLike) -> tuple[Tags, Tags]:
    """Read a system's name, a mapping or a list as the tags of the black cards and of the red."""
    black: list[object] = []
    red = black
    if isinstance(system, str):
        name = _known_name(system)
        black, red = list(_SYSTEMS[name]), list(_RED_CARDS_OF_SYSTEM.get(name, _SYSTEMS[name]))
    elif isinstance(system, Mapping):
        black, red = _mapped_tags(system)
    elif isinstance(system, Iterable):
        black += islice(system, len(VALUE_LABELS) + 1)  # One more shows that it is too long.
    return _checked(black, system), _checked(red, system)


def name_of(black: Tags, red: Tags) -> str | None:
    """Return the name of the system that has these tags, if there is one."""
    return next((name for name in COUNTS if read_tags(name) == (black, red)), None)


def _checked(given: list[object], system: object) -> Tags:
    tags = [tag for tag in map(to_fraction, given) if tag is not None and _is_allowed_tag(tag)]
    if len(given) != len(VALUE_LABELS) or len(tags) != len(given):
        raise ArgumentError(
            f"a count needs ten tags, from the ace to the ten, each in hundredths and at most "
            f"{_LARGEST_TAG} in size, not {quote(system)}"
        )
    return tuple(tags)


def _is_allowed_tag(tag: Fraction) -> bool:
    return abs(tag) <= _LARGEST_TAG and _TAG_DENOMINATOR % tag.denominator == 0


def _known_name(name: str) -> str:
    for known in _SYSTEMS:
        if _letters_of(known) == _letters_of(name):
            return known
    raise ArgumentError(unknown_name("counting system", name, _SYSTEMS))


def _letters_of(name: str) -> str:
    """Reduce a system's name to its letters, so that "Hi Opt 2" matches "hi-opt-ii"."""
    in_letters = name.lower().replace("1", "i").replace("2", "ii").replace("7", "seven")
    return re.sub("[^a-z]", "", in_letters)


def _mapped_tags(system: Mapping[str, Money]) -> tuple[list[object], list[object]]:
    """Return the black cards' tags and the red cards'. A colour's tag outweighs its value's."""
    cards = {key: card for key in system if (card := suited_card(key)) is not None}
    tags: dict[tuple[str | None, int], object] = {}
    lone_suits = []
    for key, tag in system.items():
        color, name = None, key
        if key in cards:
            card = cards[key]
            color = str(card.color)
            if len({c for c in cards.values() if (c.rank, c.color) == (card.rank, card.color)}) < 2:
                lone_suits.append((key, color))
                continue
        elif isinstance(key, str) and key.lower().startswith(_COLORS):
            color = "red" if key.lower().startswith("red") else "black"
            name = key[len(color) :].lstrip(" _-")
        if tags.setdefault((color, read_value(name)), tag) != tag:
            raise ArgumentError(
                f"{quote(key)} has two tags; the suits of a colour share one, as do all "
                "ten-valued cards"
            )

    def tag_of(color: str, value: int) -> object:
        return tags.get((color, value), tags.get((None, value), 0))

    for key, color in lone_suits:
        if system[key] != tag_of(color, read_value(key)):
            label = VALUE_LABELS[read_value(key)]
            raise ArgumentError(
                f"a count cannot tag {quote(key)} apart from the other suits; write {label!r} to "
                f"tag all four, or '{color} {label}' for its colour"
            )
    black, red = ([tag_of(color, value) for value in VALUE_LABELS] for color in _COLORS)
    return black, red
