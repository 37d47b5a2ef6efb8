"""The rows of a strategy chart, and what its cells mean."""

from __future__ import annotations

from functools import cache
from typing import Literal, NamedTuple, TypeAlias

from deckkit.blackjack._house.enums import Action
from deckkit.blackjack._house.rules import Rules
from deckkit.blackjack._house.rulings import ACE, TEN, VALUE_LABELS, Situation, best_total

Kind: TypeAlias = Literal["hard", "soft", "pair"]
ExtraKind: TypeAlias = Literal["free hard", "free soft", "doubled hard", "doubled soft"]

COLUMNS = (*range(2, TEN + 1), ACE)
"""Card values in the order that charts list them."""


class Row(NamedTuple):
    """A line of a chart, such as hard 16, soft 18 or a pair of eights."""

    kind: Kind | ExtraKind
    number: int
    """The total, or for a pair the value of each card."""

    @property
    def hand(self) -> str:
        return VALUE_LABELS[self.number] if self.kind == "pair" else str(self.number)

    @property
    def is_soft(self) -> bool:
        return self.kind.endswith("soft")

    @property
    def is_free(self) -> bool:
        return self.kind.startswith("free")

    @property
    def is_doubled(self) -> bool:
        return self.kind.startswith("doubled")

    def __str__(self) -> str:
        return f"{self.kind} {self.hand}"


ROWS = (
    *(Row("hard", total) for total in range(5, 22)),
    *(Row("soft", total) for total in range(13, 22)),
    *(Row("pair", value) for value in COLUMNS),
)
"""The rows that every chart has."""
EXTRA_ROWS = (
    Row("hard", 4),
    Row("soft", 12),
    *(Row("free hard", total) for total in range(5, 21)),
    *(Row("free soft", total) for total in range(13, 21)),
    *(Row("doubled hard", total) for total in range(6, 21)),
    *(Row("doubled soft", total) for total in range(13, 21)),
)
"""The rows that a chart may have, for twos and aces that may not be split, the new hand of a free
split, and a hand that has doubled. Without its row the first hits, the second plays like any other
hand, and the third stands."""
HITS, STANDS = ("H",) * len(COLUMNS), ("S",) * len(COLUMNS)
_EXTRA_ROW_OF = {(row.kind.split()[0], row.is_soft, row.number): row for row in EXTRA_ROWS}

CARD_LIMITS = range(3, 10)
"""The 4 of a cell such as ``S<4``, which stands with fewer than four cards and otherwise hits."""

PREFERENCES: dict[str, tuple[Action, ...]] = {
    "H": (Action.HIT,),
    "S": (Action.STAND,),
    "Dh": (Action.DOUBLE, Action.HIT),
    "Ds": (Action.DOUBLE, Action.STAND),
    "P": (Action.SPLIT,),
    "Ph": (Action.HIT,),
    "Ps": (Action.STAND,),
    "Pd": (Action.DOUBLE, Action.HIT),
    "Rh": (Action.SURRENDER, Action.HIT),
    "Rs": (Action.SURRENDER, Action.STAND),
    "Rp": (Action.SURRENDER, Action.SPLIT),
}
"""The actions that each cell asks for, best first, where a split hand may not double."""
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


@cache
def split_limit(cell: str) -> tuple[str, int | None]:
    """Take a cell such as ``"S<4"`` apart into its play and any limit on cards."""
    play, _, limit = cell.partition("<")
    return play, int(limit) if limit else None


def preferences(cell: str, rules: Rules) -> tuple[Action, ...]:
    """Return the actions that a cell asks for under these rules, best first, below any limit."""
    play, _ = split_limit(cell)
    if play in _SPLIT_IF_DOUBLING and rules.double_after_split:
        return PREFERENCES["P"]
    return PREFERENCES[play]


def has_too_many_cards(cell: str, cards: int) -> bool:
    """Whether a hand has reached a cell's limit on cards, and so hits."""
    _, limit = split_limit(cell)
    return limit is not None and cards >= limit


def extra_row(word: str, row: Row) -> Row | None:
    """Return the "free" or "doubled" form of the row for a total, if it can have one."""
    return None if row.kind == "pair" else _EXTRA_ROW_OF.get((word, row.is_soft, row.number))


@cache
def total_row(total: int, soft: bool) -> Row:
    return Row("soft" if soft else "hard", total)


def pair_row(situation: Situation) -> Row:
    """Return the row of a hand that is a pair. Two aces are the only soft one."""
    return Row("pair", ACE if situation.soft else situation.total // 2)


def row_of_total(row: Row) -> Row:
    """Return the row that a pair plays by when it is not split. Any other row is its own."""
    if row.kind != "pair":
        return row
    return total_row(*best_total(2 * row.number, row.number == ACE))


def row_for(rules: Rules, situation: Situation, legal: tuple[Action, ...]) -> Row:
    """Return the row that a hand plays by. A pair that may not be split plays as its total."""
    if Action.DECLINE in legal:
        # An offer lists no other action, so only the rules can tell whether a split could follow.
        may_split = situation.pair and rules.max_split_hands != 1
    else:
        may_split = situation.pair and Action.SPLIT in legal
    if may_split:
        return pair_row(situation)
    row = total_row(situation.total, situation.soft)
    if situation.stake.doubles:
        return extra_row("doubled", row) or row
    if not situation.stake.own:
        return extra_row("free", row) or row
    return row


def first_legal(wanted: tuple[Action, ...], legal: tuple[Action, ...]) -> Action:
    """Return the first wanted action that is legal. Failing that, decline an offer or stand."""
    for action in wanted:
        if action in legal:
            return action
    return Action.DECLINE if Action.DECLINE in legal else Action.STAND
