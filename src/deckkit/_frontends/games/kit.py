"""Telling the events of a kit game as sentences."""

from collections.abc import Iterator, Sequence

from deckkit import kit
from deckkit._frontends.wording import Line, Wording, as_words, printable, with_cards_marked

_TAKING = ("draw", "take")
_DONE_WITH = ("attack", "defend", "knock")
_VERBS = (
    *_TAKING, *_DONE_WITH, "ask", "bet", "bid", "call", "discard", "flip", "fold", "give",
    "lay", "lead", "meld", "pass", "pick", "play", "shed", "stand", "swap", "turn",
)  # fmt: skip
"""A move whose name starts with one of these makes a sentence. Any other name is quoted."""
_MOST_CARDS_NAMED = 13


def action_text(action: kit.Action, wording: Wording) -> str:
    """Write an action as it can be typed."""
    return " ".join([as_words(action.name), *map(wording.value, action.values())])


class Narrator:
    """Words events. ``own_seat`` is the listener's, if there is just one."""

    def __init__(self, wording: Wording, own_seat: int | None) -> None:
        self._wording = wording
        self._own_seat = own_seat

    def lines(self, events: Sequence[object]) -> Iterator[Line]:
        """Word some events, which start with the deal or with a move."""
        is_dealing, in_last_move, told = False, [], -1
        for index, event in enumerate(events):
            text = ""
            match event:
                case kit.Dealt(dealer):
                    is_dealing, text = True, self._does(dealer, "deal")
                case kit.Acted(action=action):
                    is_dealing, in_last_move = False, action.values() if action else []
                    text = self._move_with_cards(event, *events[index + 1 : index + 2])
                    told = index + bool(text)
                    text = text or self._move(event)
                case kit.Moved(cards=cards):
                    is_in_move = cards is not None and all(card in in_last_move for card in cards)
                    is_routine = is_dealing and (cards is None or event.target.seat is not None)
                    if not (index == told or is_in_move or is_routine):
                        text = self._moved(event)
                case kit.ChoseInSecret(seat) if seat != self._own_seat:
                    text = f"{self._does(seat, 'choose')} in secret"
                case kit.Shown(zone, count, cards) if count:
                    shown = self._cards(cards, count, starts=True)
                    text = f"{shown} {'is' if count == 1 else 'are'} shown from {self._place(zone)}"
                case kit.Shuffled(zone):
                    text = f"{self._place(zone, starts=True)} is shuffled"
                case kit.Scored(seat, points, reason):
                    what = self._does(seat, "score" if points > 0 else "lose")
                    why = f" for {printable(reason)}" if reason else ""
                    yield Line(f"{what} {abs(points)}{why}.", "major")
                case kit.Announced(announcement):
                    yield Line(with_cards_marked(announcement))
            if text:
                yield Line(f"{text}.")

    def _does(self, seat: int, verb: str) -> str:
        name = self._wording.names[seat]
        ending = "" if name == "You" else "es" if verb.endswith("s") else "s"
        return f"{name} {verb}{ending}"

    def _move(self, event: kit.Acted) -> str:
        text = action_text(event.action or kit.Action(event.name), self._wording)
        verb = text.partition(" ")[0]
        if verb in _VERBS:
            link = " with" if verb in _DONE_WITH and event.action and event.action.arguments else ""
            return self._does(event.seat, verb) + link + text[len(verb) :]
        return f'{self._does(event.seat, "choose")} "{text}"'

    def _move_with_cards(self, event: kit.Acted, moved: object = None) -> str:
        """Word a move that names no card together with the cards that it moved, if that reads."""
        verb = as_words(event.name)
        if not isinstance(moved, kit.Moved) or (event.action and event.action.arguments):
            return ""
        start = f"{self._does(event.seat, verb)} {self._cards(moved.cards, moved.count)}"
        if verb in _TAKING and moved.target.seat == event.seat:
            return f"{start} from {self._place(moved.source)}"
        if verb in _VERBS and event.action is None and moved.source.seat == event.seat:
            return f"{start} to {self._place(moved.target)}"
        return ""

    def _moved(self, event: kit.Moved) -> str:
        source = self._place(event.source)
        if event.target.seat is not None and event.target.name == "hand":
            cards = self._cards(event.cards, event.count)
            return f"{self._does(event.target.seat, 'get')} {cards} from {source}"
        cards = self._cards(event.cards, event.count, starts=True)
        verb = "goes" if event.count == 1 else "go"
        return f"{cards} {verb} from {source} to {self._place(event.target)}"

    def _cards(self, cards: Sequence[object] | None, count: int, *, starts: bool = False) -> str:
        if cards is not None and count <= _MOST_CARDS_NAMED:
            return self._wording.cards(cards)
        return f"{count} cards" if count != 1 else "A card" if starts else "a card"

    def _place(self, zone: kit.ZoneName, *, starts: bool = False) -> str:
        owner = "The" if starts else "the"
        if zone.seat is not None:
            name = self._wording.names[zone.seat]
            owner = f"{name}'s" if name != "You" else "Your" if starts else "your"
        return f"{owner} {as_words(zone.name)}"
