"""One decision in a kit game: what is numbered, and what an answer means."""

from collections import Counter
from itertools import chain
from typing import Any

from rich.columns import Columns
from rich.text import Text

from deckkit import kit
from deckkit._frontends.games.kit import action_text
from deckkit._frontends.wording import Wording, as_words
from deckkit._support.checks import listing, quote
from deckkit.cli.shared.drawing import LABEL_STYLE, Drawing, in_sight
from deckkit.cli.shared.terminal import Terminal
from deckkit.errors import IllegalActionError
from deckkit.kit._actions import action_meant_by

_MOST_SETS_LISTED = 13
_MOST_LISTED = 40


class KitQuestion:
    """A turn in a kit game. A number in the answer has only ever one meaning.

    It is itself if any action has a number, such as a bid. It is a card if there are many sets of
    cards to choose from. Otherwise it is an action, marked under its card or in a list.
    """

    def __init__(self, view: kit.View[Any, Any], terminal: Terminal, wording: Wording) -> None:
        self._terminal = terminal
        self._wording = wording
        self._picture = picture = view.picture()
        self._legal = legal = view.legal_actions
        cards_of = {action: one.cards for action, one in zip(legal, picture.choices, strict=True)}
        areas = sorted(picture.areas, key=lambda area: area.seat != view.seat)
        named = set(chain(*cards_of.values()))
        cards = [card for card in dict.fromkeys(chain(*map(in_sight, areas))) if card in named]

        self._numbered: list[kit.Action] = []
        self._marked: list[object] = []
        """The cards that have a number under them, in its order."""
        self._by_cards: list[kit.Action] = []
        """The actions that those numbers give, and that the list can therefore leave out."""
        has_numbers = any(word.isdecimal() for action in legal for word in str(action).split())
        if not has_numbers:
            self._number(cards, cards_of)
        self._listed = [
            action for action in self._numbered or legal if action not in self._by_cards
        ]

    def _number(self, cards: list[object], cards_of: dict[kit.Action, tuple[object, ...]]) -> None:
        on_show = [action for action, own in cards_of.items() if own and set(own) <= set(cards)]
        sets = [action for action in on_show if len(cards_of[action]) > 1]
        if len(sets) > _MOST_SETS_LISTED or len(self._legal) > _MOST_LISTED:
            self._marked, self._by_cards = cards, on_show
            return
        singles = [action for action in on_show if len(action.values()) == 1]
        for usual, _ in Counter(action.name for action in singles).most_common(1):
            action_for = {cards_of[action][0]: action for action in singles if action.name == usual}
            self._marked = [card for card in cards if card in action_for]
            self._by_cards = [action_for[card] for card in self._marked]
        self._numbered = list(dict.fromkeys([*self._by_cards, *self._legal]))

    def show(self) -> None:
        """Draw the table with its numbers, and list the other actions."""
        labels = {card: f"[{number}]" for number, card in enumerate(self._marked, 1)}
        Drawing(self._picture, self._terminal, self._wording, labels).show()
        lines = [self.describe(action) for action in self._listed[:_MOST_LISTED]]
        if more := len(self._listed) - len(lines):
            lines.append(Text(f"and {more:,} more"))
        if lines and len(self._legal) > 1:
            self._terminal.show(Columns(lines, padding=(0, 3)))

    @property
    def text(self) -> str:
        """The question itself."""
        if len(self._legal) == 1:
            return f"Your only move is {self.describe(self._legal[0])}. Press Enter:"
        if not self._by_cards:
            return "Your move? Give its number or type it:" if self._numbered else "Type your move:"
        verbs = listing(dict.fromkeys(as_words(action.name) for action in self._by_cards))
        if not self._numbered:
            example = self._example()
            return f"{verbs.capitalize()} which cards? Give them or their numbers, as in {example}:"
        otherwise = ", or another move" if self._listed else ""
        return f"{verbs.capitalize()} which card? Give its number or the card{otherwise}:"

    def _example(self) -> str:
        """Write an action with each card as its number, and its name only if that is needed."""
        action = self._by_cards[0]
        words = [
            str(self._marked.index(value) + 1 if value in self._marked else _typed(value))
            for value in action.values()
        ]
        is_only_move = all(other.name == action.name for other in self._by_cards)
        return " ".join(words if is_only_move else [as_words(action.name), *words])

    def describe(self, action: object) -> Text:
        """Write an action, with its number if it is in the list."""
        meant = action_meant_by(action, self._legal)  # A bot may answer in text.
        text = self._terminal.text(action_text(meant, self._wording))
        if len(self._numbered) > 1 and meant in self._listed:
            return Text.assemble((f"[{self._numbered.index(meant) + 1}] ", LABEL_STYLE), text)
        return text

    def read(self, answer: str) -> kit.Action:
        """Return the legal action that an answer names, or raise saying why it will not do."""
        if not answer and len(self._legal) == 1:
            return self._legal[0]
        if self._numbered and (answer.isdecimal() or not answer):
            by_number = {str(number): action for number, action in enumerate(self._numbered, 1)}
            if answer not in by_number:
                raise IllegalActionError(self._advice())
            return by_number[answer]
        words = answer.replace(",", " ").split()
        if self._marked and "of" not in answer.lower().split():  # The 2 of "2 of clubs" is a rank.
            cards = {str(number): _typed(card) for number, card in enumerate(self._marked, 1)}
            words = [cards.get(word, word) for word in words]
        try:
            return action_meant_by(" ".join(words), self._legal)
        except IllegalActionError:
            if len(meant := self._like(words)) == 1:
                return meant[0]
            if meant and len(meant) <= _MOST_SETS_LISTED:
                choices = listing(self.describe(action).plain for action in meant)
                raise IllegalActionError(f"{quote(answer)} could be {choices}") from None
            raise IllegalActionError(f"{quote(answer)} is not legal: {self._advice()}") from None

    def _like(self, words: list[str]) -> list[kit.Action]:
        """List the actions that the words give: as on screen, in any order, or without the end."""
        text, like = " ".join(words), []
        for action in self._legal if words else ():
            shown = self._terminal.text(action_text(action, self._wording)).plain.casefold()
            starts = [
                kit.Action(action.name, action.arguments[:count])
                for count in range(len(action.arguments) + 1)
            ]
            in_any_order = Counter(" ".join(map(_typed, action.values())).split()) == Counter(words)
            if text.casefold() == shown or in_any_order or any(_is(text, one) for one in starts):
                like.append(action)
        return like

    def _advice(self) -> str:
        if self._numbered:
            return "give one of the numbers in brackets, or type its card or its move"
        if self._by_cards:
            return f"give marked cards or their numbers, as in {self._example()}"
        return f"type a move from the list, such as {quote(str(self._legal[0]))}"


def _typed(value: object) -> str:
    """Write a card or another argument as the game reads it."""
    return str(kit.Action("", (value,)))


def _is(text: str, action: kit.Action) -> bool:
    try:
        action_meant_by(text, [action])
    except IllegalActionError:
        return False
    return True
