"""The rows of a strategy chart, and what its cells mean."""

from __future__ import annotations

import re
from typing import Literal, NamedTuple, TypeAlias

from deckkit.blackjack._rules import Rules
from deckkit.blackjack._rulings import ACE, TEN, VALUE_LABELS, Spot, best_total
from deckkit.blackjack._terms import Action

Kind: TypeAlias = Literal["hard", "soft", "pair"]

COLUMNS = (*range(2, TEN + 1), ACE)
"""Card values in the order that charts list them."""


class Row(NamedTuple):
    kind: Kind
    number: int
    """The total, or for a pair the value of each card."""

    @property
    def hand(self) -> str:
        return VALUE_LABELS[self.number] if self.kind == "pair" else str(self.number)

    def __str__(self) -> str:
        return f"{self.kind} {self.hand}"


ROWS = (
    *(Row("hard", total) for total in range(5, 22)),
    *(Row("soft", total) for total in range(13, 22)),
    *(Row("pair", value) for value in COLUMNS),
)
ALWAYS_HIT = (Row("hard", 4), Row("soft", 12))
"""Pairs that cannot be split, for which charts have no row."""

_H, _S, _D, _P, _R = Action.HIT, Action.STAND, Action.DOUBLE, Action.SPLIT, Action.SURRENDER
PREFERENCES: dict[str, tuple[Action, ...]] = {
    "H": (_H,), "S": (_S,), "Dh": (_D, _H), "Ds": (_D, _S), "P": (_P,),
    "Ph": (_H,), "Ps": (_S,), "Pd": (_D, _H), "Rh": (_R, _H), "Rs": (_R, _S), "Rp": (_R, _P),
}  # fmt: skip
_SPLIT_IF_DOUBLING = ("Ph", "Ps", "Pd")
LEGEND = {
    "H": "hit",
    "S": "stand",
    "Dh": "double, else hit",
    "Ds": "double, else stand",
    "P": "split",
    "Ph": "split if DAS, else hit",
    "Ps": "split if DAS, else stand",
    "Pd": "split if DAS, else double",
    "Rh": "surrender, else hit",
    "Rs": "surrender, else stand",
    "Rp": "surrender, else split",
}
_SPELLINGS = {cell.lower(): cell for cell in PREFERENCES} | {
    "hit": "H", "stand": "S", "st": "S", "d": "Dh", "double": "Dh", "sp": "P", "split": "P",
    "r": "Rh", "su": "Rh", "sur": "Rh", "surrender": "Rh",
}  # fmt: skip
_VALUES = {label.lower(): value for value, label in VALUE_LABELS.items()} | {
    "10": TEN, "ten": TEN, "j": TEN, "q": TEN, "k": TEN, "1": ACE, "11": ACE, "ace": ACE,
}  # fmt: skip


def preferences(cell: str, rules: Rules) -> tuple[Action, ...]:
    """The actions to try, in order."""
    return (_P,) if cell in _SPLIT_IF_DOUBLING and rules.double_after_split else PREFERENCES[cell]


def total_row(total: int, soft: bool) -> Row:
    return Row("soft" if soft else "hard", total)


def row_for(rules: Rules, spot: Spot, legal: tuple[Action, ...]) -> Row:
    """A pair that may not be split plays as its total."""
    # An offer of early surrender lists no other action, so the rules tell if a split could follow.
    may_split = spot.pair and rules.max_split_hands != 1 if Action.DECLINE in legal else _P in legal
    if may_split:
        return Row("pair", ACE if spot.soft else spot.total // 2)
    return total_row(spot.total, spot.soft)


def first_legal(wanted: tuple[Action, ...], legal: tuple[Action, ...]) -> Action:
    passive = Action.DECLINE if Action.DECLINE in legal else _S
    return next((action for action in wanted if action in legal), passive)


def read_cell(text: str) -> str | None:
    return _SPELLINGS.get(re.sub(r"[\s/]", "", text.lower()))


def read_card(text: str) -> int | None:
    """The value of a column heading, or of a pair's row."""
    return _VALUES.get(re.sub(r"[.,]0+$", "", text.strip().lower()))


def read_rows(label: str, kind: Kind | None = None) -> list[Row]:
    """The rows that a label such as "16", "soft 18", "A,7", "8 8", "17+" or "5-8" names."""
    text = label.lower().strip()
    for word in ("hard", "soft", "pair"):
        if word in text:
            kind, text = word, re.sub(rf"{word}s?( totals?| of)?", "", text).strip()
    text = re.sub(r"[.,]0+$", "", text)
    if kind == "pair" and (value := read_card(text.removesuffix("s"))):
        return [Row("pair", value)]
    if span := re.fullmatch(r"(\d\d?) ?(?:(\+)|[-–] ?(\d\d?))?", text):
        low, high = int(span[1]), 21 if span[2] else int(span[3] or span[1])
        if kind != "pair" and high <= 21 and (low < high or not span[3]):
            rows = [total_row(total, kind == "soft") for total in range(low, high + 1)]
            return rows if all(row in ROWS or row in ALWAYS_HIT for row in rows) else []
        if text.isdecimal() and kind != "pair":  # A bare 22 is a total that is out of range.
            return []
    cards = re.fullmatch(r"(10|11|\w)[\s,;/-]*(10|11|\w)", text)
    first, second = (read_card(cards[1]), read_card(cards[2])) if cards else (None, None)
    if first is None or second is None:
        return []
    if first == second and (kind != "soft" or first != ACE):
        return [Row("pair", first)]
    return [total_row(*best_total(first + second, True))] if ACE in (first, second) else []
