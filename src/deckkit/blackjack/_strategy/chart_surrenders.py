"""Tables that only mark where to surrender, and leave the second choice to the other tables."""

from __future__ import annotations

from collections.abc import Iterator

from deckkit._support.checks import listing, quote
from deckkit.blackjack._house.rulings import ACE, TEN, VALUE_LABELS
from deckkit.blackjack._strategy.chart_cells import COLUMNS, Row
from deckkit.blackjack._strategy.chart_fields import Field
from deckkit.blackjack._strategy.chart_hands import Hand
from deckkit.blackjack._strategy.chart_words import (
    CROSSES,
    DASHES,
    TICKS,
    lacks_second_choice,
    read_answer,
    read_cell,
)
from deckkit.errors import FormatError

_WITH_SURRENDER_FIRST = {"H": "Rh", "S": "Rs", "P": "Rp", "Rh": "Rh", "Rs": "Rs", "Rp": "Rp"}


class Surrenders:
    """The hands of a file's tables of surrenders."""

    def __init__(self, hands: list[Hand], *, is_spaced: bool) -> None:
        """``is_spaced`` says that spaces set the columns apart, so that no cell can be empty."""
        self._hands = hands
        if is_spaced:
            for hand in hands:
                _check_every_cell_filled(hand)
        answers = {_answer(field.text) for hand in hands for _, field in hand.cells}
        # A cross takes whichever meaning the other marks leave for it.
        self._cross_answer: bool | None = None
        if True not in answers:
            self._cross_answer = True
        elif False not in answers:
            self._cross_answer = False

    def applied_to(self, row: Row, cells: tuple[str, ...]) -> tuple[str, ...]:
        """Return a row's cells, with a surrender put first wherever one is marked."""
        codes = dict(zip(COLUMNS, cells, strict=True))
        answers: dict[int, bool] = {}
        for upcard, field in self._cells_of(row):
            surrenders = self._surrenders(field)
            if surrenders is None:
                raise _fault(row, upcard, field, "write R to surrender, or leave it empty")
            if answers.setdefault(upcard, surrenders) != surrenders:
                raise _fault(row, upcard, field, "it is also given the other way, so keep one")
            code = _merged_code(field, surrenders, codes[upcard])
            if code is None:
                clash = f"that does not go with {codes[upcard]} in its own row, so keep one"
                raise _fault(row, upcard, field, clash)
            codes[upcard] = code
        return tuple(codes.values())

    def doubts(self) -> Iterator[str]:
        """Describe marks that are all under low upcards, as they are under the wrong heading."""
        cells = [cell for hand in self._hands for cell in hand.cells]
        marked = {upcard: field for upcard, field in cells if self._surrenders(field)}
        if marked and marked.keys().isdisjoint((9, TEN, ACE)):
            line = min(field.line for field in marked.values())
            upcards = listing([VALUE_LABELS[upcard] for upcard in sorted(marked)], "and")
            yield (
                f"line {line} of the chart: the table of surrenders has marks only under "
                f"{upcards}; if it means other upcards, give it a heading such as Surrender,9,10,A"
            )

    def _cells_of(self, row: Row) -> list[tuple[int, Field]]:
        return [cell for hand in self._hands if row in hand.rows for cell in hand.cells]

    def _surrenders(self, field: Field) -> bool | None:
        return self._cross_answer if field.text.lower() in CROSSES else _answer(field.text)


def _answer(text: str) -> bool | None:
    """Whether a mark says to surrender; ``None`` for a cross, or for text that is no mark."""
    if code := read_cell(text):
        return code.startswith("R")
    if text in TICKS or read_answer(text) == "yes":
        return True
    if text in ("", "0", *DASHES) or read_answer(text) == "no":
        return False
    return None


def _merged_code(field: Field, surrenders: bool, own_code: str) -> str | None:
    """Join a mark to the code in the hand's own row, or return ``None`` if they disagree."""
    play, less_than, limit = own_code.partition("<")
    code: str | None = own_code
    if surrenders:
        surrender_first = _WITH_SURRENDER_FIRST.get(play)
        code = surrender_first and surrender_first + less_than + limit
    written = read_cell(field.text)
    if written is None or (surrenders and lacks_second_choice(field.text)):
        return code
    return code if written == code else None


def _check_every_cell_filled(hand: Hand) -> None:
    texts = [field.text for _, field in hand.cells]
    if any(texts) and not all(texts):
        raise FormatError(
            f"among the surrenders, {quote(hand.label.text)} has fewer marks than upcards, and "
            "spaces do not show which are left out; write - for each of those",
            line=hand.label.line,
        )


def _fault(row: Row, upcard: int, field: Field, advice: str) -> FormatError:
    return FormatError(
        f"among the surrenders, {row} against {VALUE_LABELS[upcard]} is {quote(field.text)}; "
        f"{advice}",
        line=field.line,
    )
