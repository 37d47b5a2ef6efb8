"""Strategy charts as CSV, however a person or a spreadsheet has saved them.

``chart_layout`` finds the headings, ``chart_rows`` the hands, and ``chart_words`` says what each
word means. Here the cells are put together, and ``chart_notes`` checks that no play was left out.
"""

from __future__ import annotations

import re
from collections.abc import Collection, Mapping

from deckkit._support import files
from deckkit._support.checks import listing, quote
from deckkit.blackjack._charts.chart_cells import (
    COLUMNS,
    EXTRA_ROWS,
    HITS,
    LEGEND,
    ROWS,
    STANDS,
    Row,
    play_and_limit,
    row_of_total,
)
from deckkit.blackjack._charts.chart_layout import entries_in
from deckkit.blackjack._charts.chart_notes import Note, check_note, legend_in
from deckkit.blackjack._charts.chart_rows import Cell, cells_in
from deckkit.blackjack._charts.chart_words import read_answer, read_cell
from deckkit.blackjack._house.rulings import ACE, TEN, VALUE_LABELS
from deckkit.errors import FormatError

Cells = dict[Row, tuple[str, ...]]
_Given = dict[Row, dict[int, tuple[str, Cell]]]
"""By row and upcard, each cell's code or answer."""

_SOFT_12 = Row("soft", 12)
_HIGHEST_SURE_HIT = 7  # Charts for one deck double hard 8.
_SPLIT_IF_DAS = {"H": "Ph", "S": "Ps", "Dh": "Pd"}
_SURRENDER_FIRST = {"H": "Rh", "S": "Rs", "P": "Rp", "Rh": "Rh", "Rs": "Rs", "Rp": "Rp"}
_AFTER_A_DOUBLE = ("S", "Ds", "Rs")


def write(cells: Mapping[Row, tuple[str, ...]]) -> str:
    """Return a chart as CSV in its plainest form."""
    lines = [("kind", "hand", *(VALUE_LABELS[upcard] for upcard in COLUMNS))]
    lines += [(row.kind, row.hand, *of_row) for row, of_row in cells.items()]
    return "".join(",".join(line) + "\n" for line in lines)


def read(text: str) -> Cells:
    """Return the cells of the chart in a file's text, or raise ``FormatError``."""
    text = files.clean_text(text)
    notes: list[Note] = []
    found = _by_the_legend(cells_in(entries_in(text), notes), notes)
    given = _given([cell for cell in found if not cell.is_surrender_mark])
    surrenders = _surrenders([cell for cell in found if cell.is_surrender_mark])
    cells: Cells = {}
    # The totals come first, since a pair that is not split plays as its total.
    for row in sorted(ROWS + EXTRA_ROWS, key=lambda row: row.kind == "pair"):
        if row in given or row in ROWS:
            codes = _codes(row, given[row], cells) if row in given else _left_out(row, given, notes)
            cells[row] = _with_surrenders(row, codes, surrenders)
    cells = {row: cells[row] for row in ROWS + EXTRA_ROWS if row in cells}
    if text.split() != write(cells).split():  # What a chart wrote itself has only one meaning.
        _check_s_is_stand([cell for cell in found if cell.row.kind == "pair"], cells)
    for note in notes:
        check_note(note, cells)
    return cells


def code_for(row: Row, text: str, written: Collection[str | None] = ()) -> str:
    """Return the code for ``text`` in a row, or raise ``ValueError`` with what is wrong with it.

    A bare D or R falls back on what the hand usually does. But if other cells have ``written`` out
    that fallback, as in Ds, then the chart's bare D must mean "double, else hit".
    """
    if row.is_doubled:
        text = {"rescue": "R", "redouble": "D"}.get(text.lower(), text)
    play, limit = play_and_limit(read_cell(text) or "")
    if play in ("D", "R"):
        total = row_of_total(row)
        usual = play + ("s" if total.number >= (18 if total.is_soft else 17) else "h")
        usual = "Rp" if (play, row) == ("R", Row("pair", 8)) else usual
        play = f"{play}s" if row.is_doubled else f"{play}h" if usual in written else usual
    if not play and re.search(r"(?i)[a-z] ?(\d|[*†‡§#^¹²³⁴\[(<>≤≥])", text):
        raise ValueError(
            "a chart cannot follow a footnote, so write the play that holds under your rules, or "
            "a limit of 3 to 9 cards as in S<4, which hits with 4 or more"
        )
    if not play:
        raise ValueError(f"write {listing(LEGEND)}")
    if row.kind != "pair" and "P" in play.upper():
        raise ValueError("only a pair can split, so label a pair's row as in 'pair 8'")
    if row.is_doubled and (limit or play not in _AFTER_A_DOUBLE):
        raise ValueError(f"a doubled hand cannot hit, so write {listing(_AFTER_A_DOUBLE)}")
    if limit and (row.kind == "pair" or play == "H"):
        raise ValueError("a limit on cards changes nothing there, so leave it out")
    return f"{play}<{limit}" if limit else play


def _fault(cell: Cell, advice: object) -> FormatError:
    text = quote(cell.text) if cell.text.strip() else "empty"
    place = f"{cell.row} against {VALUE_LABELS[cell.upcard]}"
    return FormatError(f"{place} is {text}; {advice}", line=cell.line)


def _by_the_legend(cells: list[Cell], notes: list[Note]) -> list[Cell]:
    """Give a bare D or R the second choice that a legend gives it, and refuse any other meaning."""
    spellings = {cell.text.lower() for cell in cells}
    longer: dict[str, str] = {}
    for note in notes:
        for key, meant in legend_in(note.texts):
            code = longer.get(key) or read_cell(key)
            if key not in spellings or code is None or code.startswith(meant):
                continue
            if code not in ("D", "R") or meant[0] != code:
                raise FormatError(
                    f"the legend gives {quote(key.upper())} another meaning than it has in charts; "
                    f"write {meant} in those cells, or correct the legend",
                    line=note.line,
                )
            longer[key] = meant
    return [cell._replace(text=longer.get(cell.text.lower(), cell.text)) for cell in cells]


def _given(cells: list[Cell]) -> _Given:
    """Check each cell, and that any which is given again is the same."""
    written = {(read_cell(c.text) or "")[:2] for c in cells if not c.row.is_doubled}
    if any(c.row == _SOFT_12 and "P" in (read_cell(c.text) or "").upper() for c in cells):
        # Many charts list the pair of aces among the soft hands.
        cells = [c._replace(row=Row("pair", ACE)) if c.row == _SOFT_12 else c for c in cells]
    given: _Given = {}
    for cell in cells:
        may_be_answer = cell.row.kind == "pair" and cell.text.lower().startswith(tuple("yntf"))
        answer = read_answer(cell.text) if may_be_answer else None
        try:
            code = answer or code_for(cell.row, cell.text, written)
        except ValueError as error:
            raise _fault(cell, error) from None
        first_code, first = given.setdefault(cell.row, {}).setdefault(cell.upcard, (code, cell))
        if code != first_code:
            raise _fault(
                cell,
                f"it is given twice, and is {quote(first.text)} on line {first.line}, "
                "so make them agree, or label another hand as in 'soft 18' or 'pair 8'",
            )
    return given


def _codes(row: Row, given: dict[int, tuple[str, Cell]], totals: Cells) -> tuple[str, ...]:
    """Return the codes of a row, in which a pair that is not split plays as in ``totals``."""
    codes = []
    for upcard, as_total in zip(COLUMNS, totals.get(row_of_total(row), HITS), strict=True):
        if upcard not in given:
            raise FormatError(f"{row} against {VALUE_LABELS[upcard]} is missing; add a cell for it")
        code, cell = given[upcard]
        unsplit, _ = play_and_limit(as_total)  # A pair has only two cards.
        if code == "if DAS" and unsplit not in _SPLIT_IF_DAS:
            raise _fault(cell, f"no cell means split if DAS, else {unsplit}, so write Ph, Ps or Pd")
        of_answer = {"yes": "P", "no": unsplit, "if DAS": _SPLIT_IF_DAS.get(unsplit, "")}
        codes.append(of_answer.get(code, code))
    return tuple(codes)


def _left_out(row: Row, given: _Given, notes: list[Note]) -> tuple[str, ...]:
    """Fill a row that the file lacks, if every chart would have it the same."""
    plays = {
        other.number: {code for code, _ in cells.values()}
        for other, cells in sorted(given.items())
        if other.kind == row.kind
    }
    below = [codes for total, codes in plays.items() if total < row.number]
    above = [codes for total, codes in plays.items() if total > row.number]
    if row.kind == "hard" and row.number <= _HIGHEST_SURE_HIT:
        if plays and all(codes == {"H"} for codes in below):
            return HITS
    elif row.kind != "pair":
        stands = bool(below) and all(codes == {"S"} for codes in (below[-1], *above))
        if stands or row.number == 21:  # The table stands for you at 21.
            return STANDS
    for note in notes:
        if row in note.rows:
            raise FormatError(f"{row} needs a cell under each upcard", line=note.line)
    raise FormatError(f"the row for {row} is missing; add it, labelled '{row}'")


def _surrenders(marks: list[Cell]) -> list[tuple[bool, Cell]]:
    """Return whether each cell of the tables of surrenders says to surrender."""

    def answer(text: str) -> str | None:
        if code := read_cell(text):
            return "yes" if code[0] == "R" else "no"
        return read_answer(text) if text else "no"

    answers = [answer(cell.text) for cell in marks]
    # A cross means yes in a table with no other yes, and no in one with no other no.
    cross = "yes" if "yes" not in answers else "no" if "no" not in answers else None
    answers = [cross if said == "cross" else said for said in answers]
    for said, cell in zip(answers, marks, strict=True):
        if said not in ("yes", "no"):
            raise _fault(cell, "among the surrenders, write R to surrender and - not to")
    marked = [cell for said, cell in zip(answers, marks, strict=True) if said == "yes"]
    if marked and not any(cell.upcard in (9, TEN, ACE) for cell in marked):
        raise _fault(
            marked[0],
            "nothing surrenders against 9, T or A, so head these marks with their own upcards, as "
            "in Surrender,9,10,A, or write Rh in the hand's own row",
        )
    return [(said == "yes", cell) for said, cell in zip(answers, marks, strict=True)]


def _with_surrenders(
    row: Row, codes: tuple[str, ...], surrenders: list[tuple[bool, Cell]]
) -> tuple[str, ...]:
    """Put a surrender first in each cell of a row that is marked for one."""
    by_upcard = dict(zip(COLUMNS, codes, strict=True))
    own = [(yes, cell) for yes, cell in surrenders if cell.row == row and cell.text]
    for yes, cell in sorted(own, key=lambda mark: not mark[0]):  # Any "no" is checked last.
        play, sign, limit = by_upcard[cell.upcard].partition("<")
        merged = _SURRENDER_FIRST.get(play, "") if yes else play
        written = read_cell(cell.text) or ""
        if merged.startswith("R") != yes or not (merged + sign + limit).startswith(written):
            raise _fault(cell, f"that does not go with {play} in its own row, so keep one")
        by_upcard[cell.upcard] = merged + sign + limit
    return tuple(by_upcard.values())


def _check_s_is_stand(pairs: list[Cell], cells: Cells) -> None:
    """Refuse an S among the pairs that may be short for "split", or mean only "do not split"."""
    plays = {code[0] for cell in pairs for code in cells[cell.row]}
    never_splits = not any("P" in code.upper() for cell in pairs for code in cells[cell.row])
    for cell in pairs:
        as_total = cells.get(row_of_total(cell.row), HITS)[COLUMNS.index(cell.upcard)]
        is_doubtful = plays <= {"P", "S", "R"} or (never_splits and cell.row.number in (ACE, 8))
        if cell.text.upper() == "S" and as_total[0] in "HD" and is_doubtful:
            raise _fault(
                cell,
                "among these pairs that could mean split, do not split, or stand, so write P, N "
                "or the word stand",
            )
