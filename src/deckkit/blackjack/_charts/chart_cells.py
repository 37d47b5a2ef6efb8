"""A chart's rows and cells: what each means, and showing them as text or HTML."""

from __future__ import annotations

from collections.abc import Mapping
from functools import cache
from html import escape
from itertools import groupby
from typing import Literal, NamedTuple, TypeAlias

from deckkit.blackjack._house.enums import Action
from deckkit.blackjack._house.rules import Rules
from deckkit.blackjack._house.rulings import ACE, TEN, VALUE_LABELS, Situation, best_total

OPTIONS = (Action.SURRENDER, Action.SPLIT, Action.DOUBLE)
"""A player considers these in this order, and hits or stands if none is taken."""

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
def play_and_limit(cell: str) -> tuple[str, int | None]:
    """Take a cell such as ``"S<4"`` apart into its play and any limit on cards."""
    play, _, limit = cell.partition("<")
    return play, int(limit) if limit else None


def preferences(cell: str, rules: Rules) -> tuple[Action, ...]:
    """Return the actions that a cell asks for under these rules, best first, below any limit."""
    play, _ = play_and_limit(cell)
    if play in _SPLIT_IF_DOUBLING and rules.double_after_split:
        return PREFERENCES["P"]
    return PREFERENCES[play]


def has_too_many_cards(cell: str, cards: int) -> bool:
    """Whether a hand has reached a cell's limit on cards, and so hits."""
    _, limit = play_and_limit(cell)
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


HEADINGS = tuple(VALUE_LABELS[upcard] for upcard in COLUMNS)
_LEAST_CELL_WIDTH = 3


class _Color(NamedTuple):
    html: str
    terminal: int
    """The nearest of a terminal's 256 colours."""


# By a cell's first letter.
_COLORS = {
    "H": _Color("#f4f4f4", 255),
    "S": _Color("#ffe08a", 222),
    "D": _Color("#8fd19e", 114),
    "P": _Color("#9ecbff", 153),
    "R": _Color("#f5a3a3", 217),
}


def html_color(cell: str) -> str:
    return _COLORS[cell[0]].html


def legend(rows: Mapping[Row, tuple[str, ...]]) -> dict[str, str]:
    """Return the meaning of each kind of cell that is used."""
    used = {cell for cells in rows.values() for cell in cells}
    in_order = sorted(used, key=lambda cell: (list(LEGEND).index(play_and_limit(cell)[0]), cell))
    return {cell: _meaning(cell) for cell in in_order}


def _meaning(cell: str) -> str:
    play, limit = play_and_limit(cell)
    return LEGEND[play] if limit is None else f"{LEGEND[play]}; hit with {limit} or more cards"


def as_text(rows: Mapping[Row, tuple[str, ...]], color: bool) -> str:
    meanings = legend(rows)
    width = max(_LEAST_CELL_WIDTH, *map(len, meanings))
    has_extra_rows = len(rows) > len(ROWS)
    margin = max(len(str(row)) for row in rows) if has_extra_rows else len("hard")

    lines = []
    for kind, of_kind in groupby(rows, lambda row: row.kind):
        is_extra = " " in kind  # Such a row has its whole label, so that it can be read back.
        title = "" if is_extra else kind
        lines.append(f"{title:<{margin}} " + "".join(f" {text:<{width}}" for text in HEADINGS))
        for row in of_kind:
            label = str(row) if is_extra else row.hand
            cells = "".join(_text_cell(cell, width, color) for cell in rows[row])
            lines.append(f"{label:>{margin}} {cells}")
    lines.append("")
    lines += [f"     {_text_cell(cell, width, color)} {text}" for cell, text in meanings.items()]
    return "\n".join(line.rstrip() for line in lines)


def _text_cell(cell: str, width: int, color: bool) -> str:
    text = f" {cell:<{width}}"
    if not color:
        return text
    black_on_color = f"\x1b[38;5;16;48;5;{_COLORS[cell[0]].terminal}m"
    return f"{black_on_color}{text}\x1b[0m"


def as_html(rows: Mapping[Row, tuple[str, ...]]) -> str:
    tables = []
    for kind, of_kind in groupby(rows, lambda row: row.kind):
        heading = "".join(
            f'<th style="text-align:center">{text}</th>' for text in (kind, *HEADINGS)
        )
        body = "".join(
            f"<tr><th>{row.hand}</th>{''.join(map(_html_cell, rows[row]))}</tr>" for row in of_kind
        )
        tables.append(f"<table><tr>{heading}</tr>{body}</table>")
    key = "; ".join(f"<b>{escape(cell)}</b> {text}" for cell, text in legend(rows).items())
    layout = "display:flex;flex-wrap:wrap;gap:1em;align-items:flex-start"
    return f'<div style="{layout}">{"".join(tables)}</div><p>{key}</p>'


def _html_cell(cell: str) -> str:
    style = f"background:{html_color(cell)};color:#111;text-align:center;padding:1px 4px"
    return f'<td style="{style}" title="{_meaning(cell)}">{escape(cell)}</td>'
