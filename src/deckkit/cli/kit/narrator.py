"""Telling the events of a kit game as sentences."""

from collections.abc import Iterator, Sequence

from rich.text import Text

from deckkit import kit
from deckkit.cli.shared.drawing import with_cards_shown
from deckkit.cli.shared.terminal import printable
from deckkit.cli.shared.wording import Wording, as_words

_TAKING = ("draw", "take")
_DONE_WITH = ("attack", "defend", "knock")
_VERBS = (
    *_TAKING, *_DONE_WITH, "ask", "bet", "bid", "call", "discard", "flip", "fold", "give",
    "lay", "lead", "meld", "pass", "pick", "play", "shed", "stand", "swap", "turn",
)  # fmt: skip
"""A move whose name starts with one of these makes a sentence. Any other name is quoted."""

_Part = str | Text


def action_text(action: kit.Action, wording: Wording) -> Text:
    """Write an action as it can be typed."""
    return Text(" ").join([Text(as_words(action.name)), *map(wording.value, action.values())])


class Narrator:
    """Words events for those at the keyboard. ``own_seat`` is theirs, if they are one person."""

    def __init__(self, wording: Wording, own_seat: int | None) -> None:
        self._wording = wording
        self._own_seat = own_seat

    def sentences(self, events: Sequence[object]) -> Iterator[Text]:
        """Word some events, which start with the deal or with a move."""
        is_dealing, in_last_move, told = False, [], -1
        for index, event in enumerate(events):
            parts: list[_Part] = []
            match event:
                case kit.Dealt(dealer):
                    is_dealing, parts = True, [self._does(dealer, "deal")]
                case kit.Acted(action=action):
                    is_dealing, in_last_move = False, action.values() if action else []
                    parts = self._move_with_cards(event, *events[index + 1 : index + 2])
                    told = index + bool(parts)
                    parts = parts or self._move(event)
                case kit.Moved(cards=cards):
                    is_in_move = cards is not None and all(card in in_last_move for card in cards)
                    is_routine = is_dealing and (cards is None or event.target.seat is not None)
                    if not (index == told or is_in_move or is_routine):
                        parts = self._moved(event)
                case kit.ChoseInSecret(seat) if seat != self._own_seat:
                    parts = [self._does(seat, "choose"), " in secret"]
                case kit.Shown(zone, count, cards) if count:
                    verb = "is" if count == 1 else "are"
                    parts = [self._cards(cards, count), f" {verb} shown from {self._place(zone)}"]
                case kit.Shuffled(zone):
                    parts = [f"{self._place(zone, starts=True)} is shuffled"]
                case kit.Scored(seat, points, reason):
                    what = self._does(seat, "score" if points > 0 else "lose")
                    why = f" for {printable(reason)}" if reason else ""
                    yield Text(f"{what} {abs(points)}{why}.", "bold")
                case kit.Announced(text):
                    yield with_cards_shown(text, self._wording)
            if parts:
                parts[0] = "A card" if parts[0] == Text("a card") else parts[0]
                yield Text.assemble(*parts, ".")

    def _does(self, seat: int, verb: str) -> str:
        name = self._wording.names[seat]
        ending = "" if name == "You" else "es" if verb.endswith("s") else "s"
        return f"{name} {verb}{ending}"

    def _move(self, event: kit.Acted) -> list[_Part]:
        text = action_text(event.action or kit.Action(event.name), self._wording)
        verb = text.plain.partition(" ")[0]
        if verb in _VERBS:
            link = " with" if verb in _DONE_WITH and event.action and event.action.arguments else ""
            return [self._does(event.seat, verb), link, text[len(verb) :]]
        return [self._does(event.seat, "choose"), ' "', text, '"']

    def _move_with_cards(self, event: kit.Acted, moved: object = None) -> list[_Part]:
        """Word a move that names no card together with the cards that it moved, if that reads."""
        verb = as_words(event.name)
        if not isinstance(moved, kit.Moved) or (event.action and event.action.arguments):
            return []
        start: list[_Part] = [
            self._does(event.seat, verb),
            " ",
            self._cards(moved.cards, moved.count),
        ]
        if verb in _TAKING and moved.target.seat == event.seat:
            return [*start, f" from {self._place(moved.source)}"]
        if verb in _VERBS and event.action is None and moved.source.seat == event.seat:
            return [*start, f" to {self._place(moved.target)}"]
        return []

    def _moved(self, event: kit.Moved) -> list[_Part]:
        cards, source = self._cards(event.cards, event.count), self._place(event.source)
        if event.target.seat is not None and event.target.name == "hand":
            return [self._does(event.target.seat, "get"), " ", cards, f" from {source}"]
        verb = "goes" if event.count == 1 else "go"
        return [cards, f" {verb} from {source} to {self._place(event.target)}"]

    def _cards(self, cards: Sequence[object] | None, count: int) -> Text:
        if cards is None or count > self._wording.terminal.cards_per_row:
            return Text("a card" if count == 1 else f"{count} cards")
        return self._wording.gap_between(cards).join(map(self._wording.card, cards))

    def _place(self, zone: kit.ZoneName, *, starts: bool = False) -> str:
        owner = "The" if starts else "the"
        if zone.seat is not None:
            name = self._wording.names[zone.seat]
            owner = f"{name}'s" if name != "You" else "Your" if starts else "your"
        return f"{owner} {as_words(zone.name)}"
