"""Everything that reaches the screen or comes from the keyboard."""

import os
import re
import sys
import textwrap
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import TypeVar

from rich import box
from rich.console import Console, RenderableType
from rich.progress import Progress
from rich.table import Table
from rich.text import Text

from deckkit._frontends.chips import chips_text
from deckkit._frontends.wording import FACE_DOWN, Line, printable
from deckkit._support.money import Amount
from deckkit.cards import CARDS, Card
from deckkit.cli.shared.interrupts import Interrupts
from deckkit.errors import DeckkitError

Answer = TypeVar("Answer")

_LONGEST_ANSWER = 1000
_ROOM_TO_ANSWER = 8
_CARD_COLUMNS = 6  # A drawn card and the space after it.
_CARD_OF_CHARACTER = {FACE_DOWN: None} | {card.unicode: card for card in CARDS}
_RUN_OF_CARDS = re.compile(f"([{''.join(_CARD_OF_CHARACTER)}]+)")
_STYLE_OF_TONE = {"plain": "", "minor": "dim", "major": "bold", "win": "bold green"}
_SYMBOLS = "♣♦♥♠╭─╮│╰╯░▶"


class Quit(Exception):
    """The person is done: end of input, or "quit"."""


def refusal(error: DeckkitError) -> Text:
    """Write an error as the sentence that turns an answer down."""
    reason = printable(str(error))
    return Text(f"{reason[:1].upper()}{reason[1:]}.", "yellow")


def signed(amount: Amount) -> Text:
    """Write a gain in green, or a loss in red, with its sign."""
    text = chips_text(amount, signed=True)
    if amount == 0:
        return Text(text)
    return Text(text, "green" if amount > 0 else "red")


class Terminal:
    """Shows text, tables and cards, and asks questions. No string is ever read as markup."""

    def __init__(self, *, text_suits: bool = False, color: bool = True) -> None:
        colorless = not color or bool(os.environ.get("NO_COLOR"))
        self.console = Console(
            markup=False, highlight=False, emoji=False, color_system=None if colorless else "auto"
        )
        encoding = self.console.encoding
        self.has_symbols = _SYMBOLS.encode(encoding, "ignore").decode(encoding) == _SYMBOLS
        self.text_suits = text_suits or not self.has_symbols
        self.draws_cards = self.console.is_terminal and not self.text_suits
        self.interrupts = Interrupts()
        """While a game holds interrupts back, they get through only at a question."""

    def say(self, *parts: str | Text | tuple[str, str]) -> None:
        """Print one line, from text and (text, style) pairs."""
        self.console.print(Text.assemble(*parts), soft_wrap=not self.console.is_terminal)

    def text(self, sentence: str) -> Text:
        """Write a sentence, with the characters that stand for cards as this terminal has them."""
        pieces = enumerate(_RUN_OF_CARDS.split(sentence))
        return Text.assemble(
            *(self.cards(map(_CARD_OF_CHARACTER.get, one)) if at % 2 else one for at, one in pieces)
        )

    def tell(self, line: Line | None) -> None:
        """Print what happened, if there is anything to tell."""
        if line is not None and line.cards:
            self.show_cards((line.text, _STYLE_OF_TONE[line.tone]), line.cards)
        elif line is not None:
            self.say(Text.assemble(self.text(line.text), style=_STYLE_OF_TONE[line.tone]))

    def show(self, picture: RenderableType) -> None:
        self.console.print(picture)

    def rule(self, title: str) -> None:
        """Print a line across the screen, with a title in it."""
        self.say()
        self.console.rule(
            Text(title, "bold"), style="green", characters="─" if self.has_symbols else "-"
        )

    def table(
        self,
        headers: Sequence[str],
        rows: Iterable[Sequence[str | Text]],
        *,
        left: int = 1,
        is_tight: bool = False,
    ) -> None:
        """Print a table whose first ``left`` columns are text and the rest figures."""
        table = Table(
            box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, padding=(0, 0 if is_tight else 1)
        )
        for index, header in enumerate(headers):
            table.add_column(
                Text(header), justify="left" if index < left else "right", overflow="fold"
            )
        for row in rows:
            table.add_row(*(Text.assemble(cell) for cell in row))
        self.show(table)

    @contextmanager
    def progress(self, label: str) -> Iterator[Callable[[int, int], None]]:
        """Show a bar on standard error, if that is a terminal, while the block runs."""
        console = Console(stderr=True, no_color=self.console.color_system is None)
        with Progress(console=console, transient=True, disable=not console.is_terminal) as bar:
            task = bar.add_task(label, total=None)
            yield lambda done, total: bar.update(task, completed=done, total=total)

    @contextmanager
    def private_screen(self, wanted: bool) -> Iterator[None]:
        """Use a screen that vanishes afterwards, leaving nothing to scroll back to."""
        is_switched = wanted and self.console.set_alt_screen(True)
        try:
            yield
        finally:
            if is_switched:
                self.console.clear()
                self.console.set_alt_screen(False)

    def ask(self, question: str, read: Callable[[str], Answer]) -> Answer:
        """Ask until ``read`` accepts the answer; its error says why not."""
        if self.console.is_terminal:  # Break it between words, and leave room for the answer.
            question = textwrap.fill(question, max(1, self.console.width - _ROOM_TO_ANSWER))
        with self.interrupts.allowed():
            while True:
                self.console.print(Text(question + " ", "bold"), end="", soft_wrap=True)
                answer = self._next_line()
                if answer.lower() in ("q", "quit", "exit"):
                    raise Quit
                try:
                    return read(answer)
                except DeckkitError as error:
                    self.say(refusal(error))

    def _next_line(self) -> str:
        """Read an answer, dropping the rest of a line that is too long."""
        line = sys.stdin.readline(_LONGEST_ANSWER) if sys.stdin else ""
        if not line:
            self.say()
            raise Quit
        piece = line
        while len(piece) == _LONGEST_ANSWER and not piece.endswith("\n"):
            piece = sys.stdin.readline(_LONGEST_ANSWER)
        answer = line.lstrip("\ufeff").strip()
        if not sys.stdin.isatty():  # Nothing echoed it, and a transcript should read well.
            self.say(printable(answer))
        return answer

    def cards(self, cards: Iterable[Card | None], *, face_down: int = 0) -> Text:
        """Write cards on one line. ``None`` is one that lies face down."""
        words = map(self._card_text, [*cards, *[None] * face_down])
        return Text(", " if self.text_suits else " ").join(words)

    def _card_text(self, card: Card | None) -> Text:
        if card is None:
            return Text("a face-down card" if self.text_suits else "??")
        text = card.name if self.text_suits else card.symbol
        return Text(text, "red" if card.color == "red" else "")

    def show_cards(self, label: str | tuple[str, str], cards: Sequence[Card | None]) -> None:
        """Print a label with cards: drawn below it, or else written after it."""
        gap = "\n" if self.draws_cards else " "
        self.say(label, gap, self.picture(cards))

    @property
    def cards_per_row(self) -> int:
        return max(1, self.console.width // _CARD_COLUMNS)

    def picture(self, cards: Sequence[Card | None], *, face_down: int = 0) -> Text:
        """Draw cards as cards where the terminal can, or else write them."""
        if not self.draws_cards:
            return self.cards(cards, face_down=face_down)
        faces = [_BACK if card is None else _face(card) for card in cards] + [_BACK] * face_down
        per_row = self.cards_per_row
        return Text("\n").join(
            Text(" ").join(line)
            for start in range(0, len(faces), per_row)
            for line in zip(*faces[start : start + per_row], strict=True)
        )


def _framed(top: str, bottom: str, style: str) -> tuple[Text, ...]:
    """Return the four lines of a drawn card, from the two inside its frame."""
    return (
        Text("╭───╮"),
        *(Text.assemble("│", (line, style), "│") for line in (top, bottom)),
        Text("╰───╯"),
    )


def _face(card: Card) -> tuple[Text, ...]:
    index, pip = ("JK", "*") if card.is_joker else (card.symbol[:-1], card.suit.symbol)
    ink = "red3" if card.color == "red" else "grey0"
    return _framed(f"{index:<3}", f"{pip:^3}", f"{ink} on bright_white")


_BACK = _framed("░░░", "░░░", "blue")
