"""The fields of a PHH hand, checked and turned into whole chips and :class:`Rules`.

An *amount* is a number as the history writes it, such as 0.25. The engine counts whole *chips* of
the smallest unit that the hand uses, so with amounts in cents, 0.25 is 25 chips.
"""

from __future__ import annotations

import re
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from decimal import Context, Decimal
from functools import lru_cache
from itertools import repeat, takewhile
from operator import sub
from typing import NamedTuple, TypeAlias

from deckkit._support.checks import LARGEST_NUMBER, listing, plural, quote
from deckkit.errors import FormatError, RulesError
from deckkit.poker._histories.phh_variants import STANDARD, VARIANTS
from deckkit.poker._play.positions import Stakes
from deckkit.poker._play.rules import MOST_CHIPS, Rules, most_players

Amount: TypeAlias = int | Decimal
Fields: TypeAlias = Mapping[str, object]

UNKNOWN_STACK = Decimal("inf")
_ENDLESS_CHIPS = 10**30
"""What an unknown stack is played with: far more than any hand can win or lose."""
_SITE_LISTS = ("finishing_stacks", "_dead_blinds", "_cash_outs")
_SITE_AMOUNTS = ("_rake", "_cap", "_cash_drop", "_unawarded")
_MOST_PLACES = 8
_MOST_ITEMS_QUOTED = 30
_NUMBER = re.compile(r"(?:\d{1,30}(?:\.\d{0,40})?|\.\d{1,40})(?:[eE][+-]?\d{1,2})?")
# How far sums of binary floats stray: a fixed amount, or a share of a large value.
_NOISE = Decimal("1e-10")
_RELATIVE_NOISE = Decimal("2e-15")
# The caller's decimal context may be too coarse to hold an amount.
EXACT = Context(prec=80)


class FieldError(FormatError):
    """A fault in the field ``key``, or in its ``item`` (from 0). The history knows the line."""

    def __init__(self, key: str, reason: str, item: int | None = None) -> None:
        super().__init__(reason)
        self.key = key
        self.item = item


def amounts(fields: Fields, key: str, count: int | None = None) -> list[Amount]:
    """Read a list of amounts, one for each of ``count`` players."""
    values = fields.get(key)
    if values is None:
        raise FieldError(key, f"{key} is missing")
    if not isinstance(values, list | tuple) or count not in (None, len(values)):
        raise FieldError(key, f"{key} must list an amount for each player, not {_shown(values)}")
    # Whole amounts are the usual case, and need no more than this test.
    return [
        value if type(value) is int and 0 <= value <= LARGEST_NUMBER else _amount(key, value)
        for value in values
    ]


def _amount(key: str, value: object) -> Amount:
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
    if isinstance(amount, int) or _places(amount) <= _MOST_PLACES:
        return amount
    tolerance = max(_NOISE, EXACT.multiply(amount.copy_abs(), _RELATIVE_NOISE))
    for places in range(_MOST_PLACES + 1):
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


def _action_words(fields: Fields) -> list[tuple[str, ...]]:
    """Split each action into words, leaving out its comment."""
    actions = fields.get("actions")
    if actions is None:
        raise FieldError("actions", "actions is missing")
    if not isinstance(actions, list | tuple) or not all(map(isinstance, actions, repeat(str))):
        raise FieldError("actions", f"actions must be a list of text, not {quote(actions)}")
    return list(map(_words, actions))


@lru_cache(maxsize=2**14)  # Most actions come again and again.
def _words(action: str) -> tuple[str, ...]:
    return tuple(action.partition("#")[0].split())


class SiteTerms(NamedTuple):
    """What a site did with a hand besides dealing it, in chips."""

    rake: int
    """With any other fees."""
    cash_drop: int
    """What the house added to the pot."""
    unawarded: int
    """What the house kept because its winner had cashed out."""
    dead_blinds: list[int]
    cash_outs: list[int]
    finishing_stacks: list[int]
    other_boards: list[str]


class Record:
    """What a hand's fields say, counted in chips of the smallest unit that they write."""

    def __init__(self, fields: Fields) -> None:
        variant = _variant(fields)
        stacks = amounts(fields, "starting_stacks")
        self.actions = _action_words(fields)
        """The words of each action."""
        self._names = fields.get("players")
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
            written[key] = [_amount(key, fields.get(key))]
        self._places = max(_most_places(written), self._places_in_raises())
        self._scale: int = 10**self._places
        self.unit: Amount = Decimal(f"1e-{self._places}") if self._places else 1
        """The amount that one chip stands for."""

        chips = {key: self._all_chips(values) for key, values in written.items()}
        cap = chips.get("_cap", [0])[0]
        whole_stacks = chips["starting_stacks"]
        self.stacks = [min(stack, cap) for stack in whole_stacks] if cap else whole_stacks
        """What each player can bet."""
        self.held_back = list(map(sub, whole_stacks, self.stacks))
        """What they have beyond a capped game's limit."""
        self.winnings = chips.get("winnings", [])
        """What each player collects after rake; empty if the history does not say."""
        self.site_terms = _site_terms(fields, chips) if is_from_site else None
        antes_are_dead = fields.get("ante_trimming_status") is not True
        blinds = chips.get("blinds_or_straddles") or [0] * len(stacks)
        self.stakes = Stakes(chips["antes"], blinds, antes_are_dead)
        bet_sizes = [chips[key][0] for key in bet_keys]
        if 0 in bet_sizes:
            key = bet_keys[bet_sizes.index(0)]
            raise FieldError(key, f"{key} must be more than 0")
        _check_players(fields, stacks)
        bring_in = chips.get("bring_in", [0])[0]
        self.rules = _rules(
            variant, tuple(chips["antes"]), tuple(blinds), bet_sizes[0], bet_sizes[-1], bring_in
        )
        _check_deck_serves(self.rules, len(stacks))

    def _all_chips(self, values: list[Amount]) -> list[int]:
        scale = self._scale
        return [value * scale if type(value) is int else self.chips(value) for value in values]

    def name_of(self, player: int) -> str:
        """Name a player for a message."""
        return quote(self._names[player]) if isinstance(self._names, list) else f"p{player + 1}"

    def _places_in_raises(self) -> int:
        most = 0
        for index, words in enumerate(self.actions):
            if len(words) == 3 and words[1] == "cbr" and not words[2].isdecimal():
                most = max(most, _places(raise_amount(words[2]) or 0))
                if most > _MOST_PLACES:
                    fault = f"amounts have more than {_MOST_PLACES} decimal places"
                    raise FieldError("actions", f"{self.action_name(index)}: {fault}", index)
        return most

    def action_name(self, index: int) -> str:
        """Name an action for a message, by its number and its words."""
        return f"action {index + 1} {quote(' '.join(self.actions[index]))}"

    def chips(self, amount: Amount) -> int:
        """Turn one of the history's amounts into chips."""
        if isinstance(amount, int):
            return amount * self._scale
        return _ENDLESS_CHIPS if amount.is_infinite() else int(EXACT.scaleb(amount, self._places))

    def amount(self, chips: int) -> Amount:
        """Turn chips back into the history's own amount."""
        if chips > _ENDLESS_CHIPS // 2:
            return UNKNOWN_STACK
        return EXACT.scaleb(chips, -self._places) if self._places else chips

    def all_amounts(self, chips: Iterable[int]) -> tuple[Amount, ...]:
        counts = tuple(chips)
        if not self._places and max(counts) < _ENDLESS_CHIPS // 2:  # The usual case, and quick.
            return counts
        return tuple(map(self.amount, counts))

    def text(self, chips: int) -> str:
        """Write chips as the history would."""
        return f"{Decimal(self.amount(chips)):f}"


def _site_terms(fields: Fields, chips: Mapping[str, list[int]]) -> SiteTerms:
    boards = fields.get("_other_boards", [])
    if not isinstance(boards, list) or not all(isinstance(board, str) for board in boards):
        raise FieldError("_other_boards", f"_other_boards must list text, not {quote(boards)}")
    nothing = [0] * len(chips["starting_stacks"])
    return SiteTerms(
        rake=chips["_rake"][0],
        cash_drop=chips.get("_cash_drop", nothing)[0],
        unawarded=chips.get("_unawarded", nothing)[0],
        dead_blinds=chips.get("_dead_blinds", nothing),
        cash_outs=chips.get("_cash_outs", nothing),
        finishing_stacks=chips.get("finishing_stacks", []),
        other_boards=boards,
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
        if most > _MOST_PLACES:
            raise FieldError(key, f"{key}: amounts have more than {_MOST_PLACES} decimal places")
    return most


def _check_players(fields: Fields, stacks: Sequence[Amount]) -> None:
    names = fields.get("players")
    if isinstance(names, list) and len(names) != len(stacks):
        counts = f"{plural(len(names), 'name')} for {plural(len(stacks), 'stack')}"
        raise FieldError("players", f"players has {counts}")
    if len(stacks) < 2 or min(stacks) <= 0:
        raise FieldError(
            "starting_stacks",
            f"starting_stacks cannot be {_shown(stacks)}: a hand needs two players or more, "
            "all with chips",
        )


def _check_deck_serves(rules: Rules, players: int) -> None:
    most = most_players(rules, len(rules.ranking.pack))
    if players > most:
        raise FieldError(
            "starting_stacks",
            f"starting_stacks cannot be for {players:,} players: the deck serves {most}",
        )


@lru_cache(maxsize=1024)  # A file's hands share a few stakes.
def _rules(
    variant: str,
    all_antes: tuple[int, ...],
    all_blinds: tuple[int, ...],
    small_bet: int,
    big_bet: int,
    bring_in: int,
) -> Rules:
    """Describe the stakes as nearly as rules can. The hand is played from the stakes themselves."""
    is_stud = VARIANTS[variant]["game"] == "stud"
    antes = [ante for ante in all_antes if ante]
    has_one_ante = len(antes) == 1 and not is_stud
    ante = 0 if has_one_ante else max(antes, default=0)
    blinds = sorted(map(abs, all_blinds[:2]))
    if not any(blinds) and not ante and not bring_in:
        if is_stud:
            raise FieldError("bring_in", "stud needs antes or a bring_in")
        blinds = [0, small_bet]  # Rules must have blinds or an ante.
    if bring_in >= small_bet:
        raise FieldError("bring_in", "bring_in must be less than a bet")
    # Rules work out the default big bet themselves, even one that is too large to be given.
    leave_to_default = big_bet == 2 * small_bet and big_bet > MOST_CHIPS
    rules = Rules().replace(
        **VARIANTS[variant],
        blinds=blinds,
        ante=ante,
        big_blind_ante=antes[0] if has_one_ante else 0,
        bring_in=bring_in,
        min_bet=small_bet,
        big_bet=None if leave_to_default else big_bet,
        half_bet_reopens=False,  # A replay that does not fit this tries the other rule.
        cap=None,  # PHH records no cap, and no limit on a draw.
        max_draw=5 if "D" in variant or variant.endswith("B") else Rules().max_draw,
    )
    straddles = list(takewhile(lambda blind: blind > 0, all_blinds[2:]))
    if straddles:
        with suppress(RulesError):  # A third blind of less than double is no straddle.
            return rules.replace(straddles=straddles)
    return rules
