"""The tags of the named counting systems, and reading a user's own."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterable, Mapping
from fractions import Fraction
from itertools import islice
from typing import TypeAlias

from deckkit._support.checks import listing, quote, unknown_name, warn
from deckkit._support.money import Money, to_fraction
from deckkit.blackjack._house.parsing import read_value, suited_card
from deckkit.blackjack._house.rulings import VALUE_LABELS
from deckkit.cards import Card, Rank
from deckkit.errors import ArgumentError

Tags: TypeAlias = tuple[Fraction, ...]
"""Ten tags, from the ace to the ten."""
TagsLike: TypeAlias = str | Mapping[str, Money] | Iterable[Money]

_SUITS = 4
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


def _check_suits(system: Mapping[str, Money]) -> None:
    """Refuse or warn of tags that are for some suits only, since a count sees at most colours."""
    values_without_suit = set()
    suited_keys: dict[str, Card] = {}
    for key, tag in system.items():
        if to_fraction(tag) == 0:
            continue
        card = suited_card(key)
        if card is None:
            values_without_suit.add(read_value(key))
        else:
            suited_keys[key] = card
    keys_of_rank: dict[Rank | None, dict[Card, str]] = {}
    for key, card in suited_keys.items():
        if read_value(key) not in values_without_suit:
            keys_of_rank.setdefault(card.rank, {})[card] = key
    incomplete = [list(keys.values()) for keys in keys_of_rank.values() if len(keys) < _SUITS]
    # "5s" is as likely to mean the fives as the five of spades.
    incomplete = [keys for keys in incomplete if len(keys) > 1 or not _is_plural(keys[0])]
    if not incomplete:
        return
    keys = max(incomplete, key=len)
    label = VALUE_LABELS[read_value(keys[0])]
    named = listing(map(quote, keys), "and")
    # A mapping with one card of each rank throughout is using those cards to name their ranks.
    if values_without_suit or any(len(keys) > 1 for keys in keys_of_rank.values()):
        raise ArgumentError(
            f"a count cannot tag {named} apart from the other suits; write {label!r} to tag all "
            f"four, or 'red {label}' or 'black {label}' for one colour"
        )
    warn(
        f"the tag for {named} counts in every suit; write {label!r} to say so, with a quarter of "
        "the tag to stand in for one suit"
    )


def _is_plural(key: object) -> bool:
    return isinstance(key, str) and key.endswith("s")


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
    color_of_key = _colors_of_whole_pairs(system)
    plain = {}
    tags: dict[tuple[str | None, int], object] = {}
    for key, tag in system.items():
        color, card = color_of_key.get(key), key
        if isinstance(key, str) and key.lower().startswith(_COLORS):
            color = "red" if key.lower().startswith("red") else "black"
            card = key[len(color) :].lstrip(" _-")
        if color is None:
            plain[key] = tag
        if tags.setdefault((color, read_value(card)), tag) != tag:
            raise ArgumentError(
                f"{quote(key)} has two tags; the suits of a colour share one, as do all "
                "ten-valued cards"
            )
    _check_suits(plain)
    black, red = (
        [tags.get((color, value), tags.get((None, value), 0)) for value in VALUE_LABELS]
        for color in _COLORS
    )
    return black, red


def _colors_of_whole_pairs(system: Mapping[str, Money]) -> dict[str, str]:
    """Find the keys that tag a colour by naming both its suits, as "7h" and "7d" do."""
    cards_of_rank: defaultdict[Rank | None, dict[str, Card]] = defaultdict(dict)
    for key in system:
        if (card := suited_card(key)) is not None:
            cards_of_rank[card.rank][key] = card
    color_of_key: dict[str, str] = {}
    for cards in cards_of_rank.values():
        colors = [card.color for card in set(cards.values())]
        has_whole_colors = all(colors.count(color) == 2 for color in colors)
        is_whole_rank = len(colors) == _SUITS and len({system[key] for key in cards}) == 1
        if has_whole_colors and not is_whole_rank:
            color_of_key |= {key: str(card.color) for key, card in cards.items()}
    return color_of_key
