"""Drawing any game's picture of the table."""

from collections.abc import Collection, Mapping, Sequence

from rich.columns import Columns
from rich.text import Text

from deckkit._core.picture import Area, Fact, Picture
from deckkit._frontends.wording import Wording, are_playing_cards, printable, with_cards_marked
from deckkit._support.checks import plural
from deckkit.cards import Card
from deckkit.cli.shared.terminal import Terminal

LABEL_STYLE = "bold green"


def in_sight(area: Area) -> tuple[object, ...]:
    """Return the cards of an area that are drawn."""
    return area.cards[-1:] if area.layout == "stack" else area.cards


class Drawing:
    """Gives each other seat a line, and draws the middle of the table and the viewer's cards."""

    def __init__(
        self, picture: Picture, terminal: Terminal, wording: Wording, labels: Mapping[object, str]
    ) -> None:
        """``labels`` has a mark, such as ``[3]``, for each card that can be chosen by one."""
        self._picture = picture
        self._wording = wording
        self._terminal = terminal
        self._labels = labels

    def show(self, *, left_out: Collection[str] = ()) -> None:
        """Show it all, but for any of the viewer's own areas that are named."""
        own = self._picture.seat
        for seat in self._wording.names:
            if seat != own:
                self._show_seat(seat, self._areas_of(seat))
        self._show_areas(self._areas_of(None))
        for fact in self._picture.facts:
            if fact.seat is None:
                self._terminal.say(self._fact_text(fact, is_heading=True))
        if own is not None:
            self._show_seat(own, [])
            self._show_areas([area for area in self._areas_of(own) if area.name not in left_out])

    def _areas_of(self, seat: int | None) -> list[Area]:
        return [area for area in self._picture.areas if area.seat == seat and area.cards]

    def _show_seat(self, seat: int, areas: Sequence[Area]) -> None:
        parts = [self._fact_text(fact) for fact in self._picture.facts if fact.seat == seat]
        parts += [Text.assemble(printable(area.name), " ", self._written(area)) for area in areas]
        if parts:
            self._terminal.say((f"{self._wording.names[seat]}: ", "bold"), Text("; ").join(parts))

    def _fact_text(self, fact: Fact, *, is_heading: bool = False) -> Text:
        name = printable(fact.name)
        if is_heading:
            name = name[:1].upper() + name[1:] + ":" * bool(fact.text)
        text = self._terminal.text(with_cards_marked(fact.text))
        return Text.assemble((name, "bold" * is_heading), " " * bool(text), text)

    def _show_areas(self, areas: Sequence[Area]) -> None:
        drawn = []
        for area in areas:
            is_hand = area.seat is not None and area.name == "hand"
            name = "Your hand" if is_hand else printable(area.name.capitalize())
            cards = [card for card in in_sight(area) if card is None or isinstance(card, Card)]
            if self._terminal.draws_cards and len(cards) == len(in_sight(area)):
                count = f" ({len(area.cards)})" if len(area.cards) > len(cards) else ""
                drawn.append(Text("\n").join([Text(name + count, "bold"), *self._rows(cards)]))
            else:
                self._terminal.say((f"{name}: ", "bold"), self._written(area))
        if drawn:
            self._terminal.show(Columns(drawn, padding=(0, 3)))

    def _rows(self, cards: Sequence[Card | None]) -> list[Text]:
        rows, per_row = [], self._terminal.cards_per_row
        for start in range(0, len(cards), per_row):
            row = cards[start : start + per_row]
            rows.append(self._terminal.picture(row))
            if any(labels := [self._labels.get(card, "") for card in row]):
                rows.append(Text(" ".join(f"{label:^5}" for label in labels), LABEL_STYLE))
        return rows

    def _written(self, area: Area) -> Text:
        """Write an area on a line. Where it matters, each face-down card keeps its place."""
        cards, count = in_sight(area), plural(len(area.cards), "card")
        if all(card is None for card in cards):
            return Text(f"({count})" if area.seat not in (None, self._picture.seat) else count)
        words = [
            Text.assemble(
                (self._labels.get(card, ""), LABEL_STYLE),
                self._terminal.text(self._wording.card(card)),
            )
            for card in cards
        ]
        are_short = are_playing_cards(cards) and not self._terminal.text_suits
        text = Text(" " if are_short else ", ").join(words)
        return Text.assemble(text, f" (top of {count})" if len(area.cards) > len(cards) else "")
