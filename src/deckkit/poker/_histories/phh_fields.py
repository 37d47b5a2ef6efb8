"""The fields of a PHH hand, checked and turned into a ``Record``."""

from __future__ import annotations

import re
from collections.abc import Iterable, Mapping, Sequence
from decimal import Decimal
from functools import lru_cache
from itertools import repeat
from operator import sub
from typing import TypeAlias

from deckkit._support.checks import LARGEST_NUMBER, listing, plural, quote
from deckkit.poker._histories.faults import FieldError
from deckkit.poker._histories.phh_variants import STANDARD, VARIANTS
from deckkit.poker._histories.record import (
    EXACT,
    MOST_PLACES,
    UNKNOWN_STACK,
    Amount,
    Record,
    SiteTerms,
    Words,
    in_chips,
    rules_for,
)
from deckkit.poker._play.positions import Stakes

Fields: TypeAlias = Mapping[str, object]

_SITE_LISTS = ("finishing_stacks", "_dead_blinds", "_cash_outs")
_SITE_AMOUNTS = ("_rake", "_cap", "_cash_drop", "_unawarded", "_small_blind")
_MOST_ITEMS_QUOTED = 30
_NUMBER = re.compile(r"(?:\d{1,30}(?:\.\d{0,40})?|\.\d{1,40})(?:[eE][+-]?\d{1,2})?")
# How far sums of binary floats stray: a fixed amount, or a share of a large value.
_NOISE = Decimal("1e-10")
_RELATIVE_NOISE = Decimal("2e-15")


def amounts(fields: Fields, key: str, count: int | None = None) -> list[Amount]:
    """Read a list of amounts, one for each of ``count`` players."""
    values = fields.get(key)
    if values is None:
        raise FieldError(key, f"{key} is missing")
    if not isinstance(values, list | tuple) or count not in (None, len(values)):
        raise FieldError(key, f"{key} must list an amount for each player, not {_shown(values)}")
    # Whole amounts are the usual case, and need no more than this test.
    return [
        value if type(value) is int and 0 <= value <= LARGEST_NUMBER else checked_amount(key, value)
        for value in values
    ]


def checked_amount(key: str, value: object) -> Amount:
    """Check one amount of the field ``key``. Few can be negative, and only a stack infinite."""
    if value is None:
        raise FieldError(key, f"{key} is missing")
    if isinstance(value, float):
        value = Decimal(str(value))
    is_nan = isinstance(value, Decimal) and value.is_nan()
    if isinstance(value, int | Decimal) and not isinstance(value, bool) and not is_nan:
        if -LARGEST_NUMBER <= value <= LARGEST_NUMBER:
            amount = _without_noise(value)
            if amount >= 0 or key in ("blinds_or_straddles", "_cash_outs"):
                return amount
        elif key.endswith("stacks") and value == UNKNOWN_STACK:
            return value
    raise FieldError(key, f"{key} cannot be {_shown(value)}")


def _shown(value: object) -> str:
    """Quote a field's value as the file has it, without Python's ``Decimal(...)``."""
    if isinstance(value, list | tuple):
        return quote([_decimal_as_float(item) for item in value[:_MOST_ITEMS_QUOTED]])
    return quote(_decimal_as_float(value))


def _decimal_as_float(value: object) -> object:
    return float(value) if isinstance(value, Decimal) else value


def _places(amount: Amount) -> int:
    """Return how many decimal places an amount is written with; 0 for an infinite one."""
    exponent = 0 if isinstance(amount, int) else amount.as_tuple().exponent
    return max(0, -exponent) if isinstance(exponent, int) else 0


def _without_noise(amount: Amount) -> Amount:
    """Read 0.6000000000000001, which a program that adds floats writes, as 0.6."""
    if isinstance(amount, int) or _places(amount) <= MOST_PLACES:
        return amount
    tolerance = max(_NOISE, EXACT.multiply(amount.copy_abs(), _RELATIVE_NOISE))
    for places in range(MOST_PLACES + 1):
        rounded = EXACT.quantize(amount, Decimal(f"1e-{places}"))
        if EXACT.subtract(amount, rounded).copy_abs() <= tolerance:
            return rounded
    return amount


@lru_cache(maxsize=4096)
def raise_amount(text: str) -> Amount | None:
    """Read the amount of a ``cbr`` action, or return ``None`` if it is not one."""
    if not _NUMBER.fullmatch(text) or Decimal(text) > LARGEST_NUMBER:
        return None
    return int(text) if text.isdecimal() else _without_noise(Decimal(text))


def _action_words(fields: Fields) -> list[Words]:
    """Split each action into words, leaving out its comment."""
    actions = fields.get("actions")
    if actions is None:
        raise FieldError("actions", "actions is missing")
    if not isinstance(actions, list | tuple) or not all(map(isinstance, actions, repeat(str))):
        raise FieldError("actions", f"actions must be a list of text, not {quote(actions)}")
    return list(map(_words, actions))


@lru_cache(maxsize=2**14)  # Most actions come again and again.
def _words(action: str) -> Words:
    return tuple(action.partition("#")[0].split())


def record_of(fields: Fields) -> Record:
    """Count a hand's fields in chips of the smallest unit that they write."""
    variant = _variant(fields)
    stacks = amounts(fields, "starting_stacks")
    actions = _action_words(fields)
    is_stud = VARIANTS[variant]["game"] == "stud"
    is_from_site = "_rake" in fields
    lists = ["antes"] if is_stud else ["antes", "blinds_or_straddles"]
    bet_keys = ["small_bet", "big_bet"] if variant.startswith("F") else ["min_bet"]
    singles = [*bet_keys, "bring_in"] if is_stud else bet_keys.copy()
    # Some programs write winnings of 0 for everyone when they do not know them.
    if is_from_site or ("winnings" in fields and any(amounts(fields, "winnings"))):
        lists.append("winnings")
    if is_from_site:
        lists += [key for key in _SITE_LISTS if key in fields]
        singles += [key for key in _SITE_AMOUNTS if key in fields]
    written = {"starting_stacks": stacks}
    for key in lists:
        written[key] = amounts(fields, key, len(stacks))
    for key in singles:
        written[key] = [checked_amount(key, fields.get(key))]
    places = max(_most_places(written), _places_in_raises(actions))
    chips = {
        key: [
            value if type(value) is int and not places else in_chips(value, places)
            for value in values
        ]
        for key, values in written.items()
    }

    bet_sizes = [chips[key][0] for key in bet_keys]
    if 0 in bet_sizes:
        key = bet_keys[bet_sizes.index(0)]
        raise FieldError(key, f"{key} must be more than 0")
    names = _names(fields, stacks)
    antes, blinds = chips["antes"], chips.get("blinds_or_straddles") or [0] * len(stacks)
    bring_in, cap = chips.get("bring_in", [0])[0], chips.get("_cap", [0])[0]
    whole_stacks = chips["starting_stacks"]
    in_play = [min(stack, cap) for stack in whole_stacks] if cap else whole_stacks
    return Record(
        rules_for(variant, tuple(antes), tuple(blinds), bet_sizes[0], bet_sizes[-1], bring_in),
        in_play,
        list(map(sub, whole_stacks, in_play)),
        Stakes(antes, blinds, antes_are_dead=fields.get("ante_trimming_status") is not True),
        actions,
        chips.get("winnings", []),
        _site_terms(fields, chips) if is_from_site else None,
        names,
        places,
    )


def _places_in_raises(actions: list[Words]) -> int:
    most = 0
    for index, words in enumerate(actions):
        if len(words) == 3 and words[1] == "cbr" and not words[2].isdecimal():
            most = max(most, _places(raise_amount(words[2]) or 0))
            if most > MOST_PLACES:
                action = f"action {index + 1} {quote(' '.join(words))}"
                fault = f"amounts have more than {MOST_PLACES} decimal places"
                raise FieldError("actions", f"{action}: {fault}", index)
    return most


def posted_small_blind(blinds: Sequence[int]) -> int:
    """Return the small blind among the blinds of PHH, or 0 if the hand has none."""
    return blinds[0] if 0 < blinds[0] <= blinds[1] else 0


def _site_terms(fields: Fields, chips: Mapping[str, list[int]]) -> SiteTerms:
    boards = fields.get("_other_boards", [])
    if not isinstance(boards, list) or not all(isinstance(board, str) for board in boards):
        raise FieldError("_other_boards", f"_other_boards must list text, not {quote(boards)}")
    nothing = [0] * len(chips["starting_stacks"])
    posted = posted_small_blind(chips.get("blinds_or_straddles", nothing))
    return SiteTerms(
        rake=chips["_rake"][0],
        cash_drop=chips.get("_cash_drop", nothing)[0],
        unawarded=chips.get("_unawarded", nothing)[0],
        dead_blinds=chips.get("_dead_blinds", nothing),
        cash_outs=chips.get("_cash_outs", nothing),
        finishing_stacks=chips.get("finishing_stacks", []),
        other_boards=boards,
        small_blind=chips.get("_small_blind", [posted])[0],
        is_bomb_pot=fields.get("_bomb_pot") is True,
    )


def _variant(fields: Fields) -> str:
    variant = fields.get("variant")
    if variant is None:
        raise FieldError("variant", "variant is missing")
    if not isinstance(variant, str) or variant not in VARIANTS:
        raise FieldError(
            "variant", f"variant {quote(variant)} is not one of {listing(STANDARD, 'and')}"
        )
    return variant


def _most_places(written: Mapping[str, Iterable[Amount]]) -> int:
    """Return the most decimal places of any amount, or raise if a field has too many."""
    most = 0
    for key, values in written.items():
        for value in values:
            if type(value) is not int:
                most = max(most, _places(value))
        if most > MOST_PLACES:
            raise FieldError(key, f"{key}: amounts have more than {MOST_PLACES} decimal places")
    return most


def _names(fields: Fields, stacks: Sequence[Amount]) -> list[str]:
    """Return the players' names, once it is known that they and the stacks make a hand."""
    names = fields.get("players")
    if isinstance(names, list | tuple) and len(names) != len(stacks):
        counts = f"{plural(len(names), 'name')} for {plural(len(stacks), 'stack')}"
        raise FieldError("players", f"players has {counts}")
    if len(stacks) < 2 or min(stacks) <= 0:
        raise FieldError(
            "starting_stacks",
            f"starting_stacks cannot be {_shown(stacks)}: a hand needs two players or more, "
            "all with chips",
        )
    return list(map(str, names)) if isinstance(names, list | tuple) else []
