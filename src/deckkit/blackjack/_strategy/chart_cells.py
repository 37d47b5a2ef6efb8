"""The rows of a strategy chart, and what its cells mean."""

from __future__ import annotations

from typing import Literal, NamedTuple, TypeAlias

from deckkit.blackjack._house.enums import Action
from deckkit.blackjack._house.rules import Rules
from deckkit.blackjack._house.rulings import ACE, TEN, VALUE_LABELS, Spot, best_total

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


def preferences(cell: str, rules: Rules) -> tuple[Action, ...]:
    """The actions to try, in order."""
    return (_P,) if cell in _SPLIT_IF_DOUBLING and rules.double_after_split else PREFERENCES[cell]


def total_row(total: int, soft: bool) -> Row:
    return Row("soft" if soft else "hard", total)


def row_of_total(row: Row) -> Row:
    """The row that a pair plays by when it is not split; any other row itself."""
    if row.kind != "pair":
        return row
    return total_row(*best_total(2 * row.number, row.number == ACE))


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
