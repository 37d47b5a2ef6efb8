"""One decision of the person's: how it is put to them, and what their answer means."""

from collections import Counter
from collections.abc import Callable, Sequence
from typing import Any

from rich.text import Text

from deckkit._core.picture import cards_in
from deckkit._frontends.wording import Wording, as_words, has_own_text, printable
from deckkit._support.checks import listing, quote
from deckkit.cards import Card, Cards
from deckkit.cli.shared.terminal import Terminal
from deckkit.errors import DeckkitError, IllegalActionError

_TERMINALS_WORDS = ("", "?", "help", "hint", "u", "undo", "q", "quit", "exit")
_MOST_CHOICES_LISTED = 13
_FEWEST_NUMBERS_IN_A_SPAN = 4
_COUNTS = {2: "two", 3: "three", 4: "four", 5: "five", 6: "six"}


def _plain(text: object) -> str:
    """Return text in the form in which answers are compared."""
    return " ".join(str(text).lower().split())


def _can_be_typed(choices: Sequence[object]) -> bool:
    """Whether each choice has text of its own, which the terminal would not take for another."""
    texts = [_plain(choice) for choice in choices]
    return (
        all(has_own_text(choice) and not isinstance(choice, Card | Cards) for choice in choices)
        and len(set(texts)) == len(texts)
        and all(text not in _TERMINALS_WORDS and printable(text) == text for text in texts)
    )


def with_spans(choices: Sequence[object]) -> list[str]:
    """Return the choices' texts, with each long run of numbers as one: ``0 to 13``."""
    runs: list[list[object]] = []
    for choice in choices:
        previous = runs[-1][-1] if runs else None
        if type(previous) is int and type(choice) is int and choice == previous + 1:
            runs[-1].append(choice)
        else:
            runs.append([choice])
    texts = []
    for run in runs:
        is_long = len(run) >= _FEWEST_NUMBERS_IN_A_SPAN
        texts += [f"{run[0]} to {run[-1]}"] if is_long else [printable(str(item)) for item in run]
    return texts


class Question:
    """A turn in any game. A number in the answer has only ever one meaning.

    It is a place in the hand if cards are to be chosen, a line of the menu if the actions have no
    text that can be typed, and otherwise an action itself, such as a bid.
    """

    def __init__(
        self,
        view: Any,
        terminal: Terminal,
        wording: Wording,
        read_action: Callable[[str], object] = Card,
    ) -> None:
        """``read_action`` is the game's own way to read a move, if it takes more than cards."""
        self._view = view
        self._wording = wording
        self._terminal = terminal
        self._read_action = read_action
        self._legal = list(view.legal_actions)
        self._hand = cards_in(getattr(view, "cards", None))
        self._phase = as_words(str(getattr(view, "phase", "play")))

        self._cards = [action for action in self._legal if self._is_held(action)]
        """The actions that are a card in the hand."""
        others = [action for action in self._legal if not self._is_held(action)]
        self._sets_of_cards = self._if_chosen_by_cards(others)
        """The actions that are named by their cards, such as the 286 passes in Hearts."""
        self._choices = [
            action for action in others if not (self._sets_of_cards and cards_in(action))
        ]
        """The rest, which are named by their text."""

        has_numbers = any(
            word.isdecimal() for choice in self._choices for word in str(choice).split()
        )
        needs_menu = not _can_be_typed(self._choices) or (
            has_numbers and bool(self._cards or self._sets_of_cards)
        )
        self.menu: list[Text] = []
        """The text of each legal action, if they are chosen from a numbered list."""
        self.numbered: set[Card] = set()
        """The cards in the hand that are chosen by their place."""
        if needs_menu:
            self.menu = [terminal.text(wording.value(action)) for action in self._legal]
        else:
            self.numbered = set(cards_in([*self._cards, *self._sets_of_cards]))

    def _is_held(self, action: object) -> bool:
        return isinstance(action, Card) and action in self._hand

    def _if_chosen_by_cards(self, actions: Sequence[object]) -> list[object]:
        """Return the actions that hold cards, if they are many and their cards tell them apart."""
        with_cards = [action for action in actions if cards_in(action)]
        card_sets = [cards_in(action) for action in with_cards]
        are_held = all(card in self._hand for cards in card_sets for card in cards)
        # Two copies of a card give equal actions, which need not be told apart.
        first_with: dict[tuple[Card, ...], object] = {(card,): card for card in self._cards}
        are_distinct = all(
            first_with.setdefault(tuple(sorted(cards)), action) == action
            for cards, action in zip(card_sets, with_cards, strict=True)
        )
        are_many = len(with_cards) > _MOST_CHOICES_LISTED
        return with_cards if are_many and are_held and are_distinct else []

    @property
    def text(self) -> str:
        """The question itself."""
        if self.menu:
            return f"Your {self._phase}: which number?"
        if not self.numbered:
            return f"Your {self._phase}: {self._choices_text()}?"
        otherwise = f", or answer {self._choices_text()}" if self._choices else ""
        verb = self._phase.capitalize()
        if self._sets_of_cards:
            wanted = f"{self._count_text()}cards"
            return f"{verb} which {wanted}? Give their numbers or the cards{otherwise}:"
        return f"{verb} which card? Give a marked number or the card{otherwise}:"

    def _choices_text(self) -> str:
        return listing(with_spans(self._choices))

    def _count_text(self) -> str:
        """Return how many cards are to be chosen, such as ``three``, if that is fixed."""
        counts = {len(cards_in(action)) for action in [*self._cards, *self._sets_of_cards]}
        count = counts.pop()
        return f"{_COUNTS[count]} " if not counts and count in _COUNTS else ""

    def show(self) -> None:
        """Show the person's cards, with a number on each that they may choose, and any menu."""
        terminal = self._terminal
        labels = [
            f"[{place}]" if card in self.numbered else ""
            for place, card in enumerate(self._hand, 1)
        ]
        if terminal.draws_cards:
            for start in range(0, len(labels), terminal.cards_per_row):
                row = slice(start, start + terminal.cards_per_row)
                terminal.say(terminal.picture(self._hand[row]))
                if any(labels[row]):
                    terminal.say((" ".join(f"{label:^5}" for label in labels[row]), "bold green"))
        elif self._hand:
            cards = (
                Text.assemble(label, terminal.cards([card]))
                for label, card in zip(labels, self._hand, strict=True)
            )
            terminal.say("Your cards: ", Text(", " if terminal.text_suits else " ").join(cards))
        for number, text in enumerate(self.menu, 1):
            terminal.say((f"[{number}] ", "bold green"), text)

    def describe(self, action: object) -> Text:
        """Write an action so that a person knows what to type for it."""
        if isinstance(action, str) and action not in self._legal:  # A bot may answer in text.
            action = self._read_by_game(action) or action
        if self.menu and action in self._legal:
            line = self._legal.index(action)
            return Text.assemble(f"[{line + 1}] ", self.menu[line])
        if action in self._cards or action in self._sets_of_cards:
            return Text.assemble(f"{self._phase} ", self._terminal.cards(cards_in(action)))
        return (
            Text(f"{self._phase} {action}")
            if type(action) is int
            else self._terminal.text(self._wording.value(action))
        )

    def read(self, answer: str) -> object:
        """Return the legal action that an answer names, or raise saying why it will not do."""
        legal = self._legal
        named = self._from_menu(answer) if self.menu else self._named_by(answer)
        if named is None or named not in legal:
            raise IllegalActionError(self._refusal(answer, named))
        return legal[legal.index(named)]

    def _from_menu(self, answer: str) -> object:
        lines = list(zip(self.menu, self._legal, strict=True))
        if answer.isdecimal():
            return {str(number): action for number, (_, action) in enumerate(lines, 1)}.get(answer)
        matching = [action for text, action in lines if _plain(text) == _plain(answer)]
        return matching[0] if len(matching) == 1 else self._read_by_game(answer)

    def _named_by(self, answer: str) -> object:
        for choice in self._choices:
            if _plain(choice) == _plain(answer):
                return choice
        text = self._with_places_as_cards(answer) if self.numbered else answer
        named = self._read_by_game(text)
        if named in self._legal:
            return named
        try:
            cards = Counter(Cards(text))
        except DeckkitError:
            return named
        by_cards = [
            action for action in self._legal if isinstance(action, Card)
        ] + self._sets_of_cards
        return next((action for action in by_cards if Counter(cards_in(action)) == cards), named)

    def _with_places_as_cards(self, answer: str) -> str:
        words = answer.replace(",", " ").split()
        if "of" in answer.lower().split():  # The number in "2 of clubs" is a rank.
            return answer
        by_place = {str(place): str(card) for place, card in enumerate(self._hand, 1)}
        return " ".join(by_place.get(word, word) for word in words)

    def _read_by_game(self, text: str) -> object:
        try:
            return self._read_action(text)
        except (DeckkitError, ValueError, LookupError):  # A user's hook may be just int(text).
            return None

    def _refusal(self, answer: str, named: object) -> str:
        """Say why an answer will not do, with the cards written as they are on screen."""
        advice = self._advice()
        if self._phase != "play" or not isinstance(named, Card):
            return f"{quote(answer)} is not legal: {advice}" if answer else advice
        card = self._terminal.cards([named])
        if named not in self._hand:
            return f"you do not hold the {card}: {advice}"
        return f"the {card} is not legal{self._reason_against(named)}: {advice}"

    def _advice(self) -> str:
        if self.menu:
            return f"choose {listing(with_spans(range(1, len(self.menu) + 1)))}"
        ways = [
            f"[{place}]{self._terminal.cards([card])}"
            for place, card in enumerate(self._hand, 1)
            if card in self._cards
        ]
        if self._sets_of_cards:
            example = self._places_of(cards_in(self._sets_of_cards[0]))
            ways = [f"{self._count_text()}different cards from your hand, such as {example}"]
        if self._choices:
            ways.append(self._choices_text())
        return f"choose {listing(ways)}"

    def _places_of(self, cards: Sequence[Card]) -> str:
        wanted = Counter(cards)
        places = []
        for place, card in enumerate(self._hand, 1):
            if wanted[card]:
                wanted[card] -= 1
                places.append(str(place))
        return " ".join(places)

    def _reason_against(self, card: Card) -> str:
        """Return the end of the sentence that refuses a card in the hand."""
        return " now"
