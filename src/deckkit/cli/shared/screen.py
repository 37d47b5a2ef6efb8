"""How a game is shown and how its moves are typed: the plain way, which a game may improve on."""

from collections.abc import Callable, Mapping, Sequence
from copy import copy
from typing import Any, ClassVar, Protocol

from rich.table import Table
from rich.text import Text

from deckkit._frontends.chips import chips_text
from deckkit._frontends.wording import Wording, as_words, how_to_play
from deckkit._support.checks import listing, quote
from deckkit.cli.shared.drawing import Drawing
from deckkit.cli.shared.players import Players, TablePlayers
from deckkit.cli.shared.question import Question
from deckkit.cli.shared.terminal import Answer, signed
from deckkit.errors import ArgumentError, DeckkitError, IllegalActionError

_MOST_SEATS_ACROSS = 5
"""With more seats than this, a table gives each a row, so that it fits the screen."""
_WORDS = {
    "help": "these rules and keys",
    "hint": "what a good player would do",
    "undo": "take back your last choice",
    "quit": "stop playing",
}


class Ask(Protocol):
    """Asks until ``read`` accepts an answer, and sees to help, hint, undo and quit."""

    def __call__(self, question: str, read: Callable[[str], Answer], /) -> Answer: ...


class Screen:
    """Shows any game from its views and events alone, and reads moves by their text or cards."""

    round_name = "round"
    asks_for_only_move = False
    """Whether a person is asked even if there is no choice."""
    has_turns_of_several_moves = False
    """Whether a person who is to move again keeps the keyboard, without being asked to take it."""
    short_forms: ClassVar[Mapping[str, str]] = {"?": "help", "u": "undo", "q": "quit"}
    """A letter may be added only where it cannot be taken for a move."""
    keys: ClassVar[Mapping[str, str]] = {
        "3": "the card or the choice that is marked [3], or else the number itself",
        "Qs, 10h": "a card by its rank and suit; any other move is typed as it is listed",
    }
    """What the help says can be typed for a move, and what it does."""

    def __init__(self, players: Players) -> None:
        self.players = players
        self.game = players.game
        self.terminal = players.people.terminal
        self.is_private = len(players.people.names) > 1
        """Whether people who share the keyboard must not see each other's turns."""

    def saved_fields(self) -> dict[str, object]:
        """Return any state of the screen's own, as plain values."""
        return {}

    @property
    def wording(self) -> Wording:
        return Wording(self.players.names())

    def note(self, remark: Text) -> None:
        """Reply to something that was typed, and was not a move."""
        self.terminal.say(remark)

    # Around the rounds

    def title(self) -> str:
        return f"{as_words(self.players.entry.name).replace('-', ' ').title()}."

    def show_title(self) -> None:
        self.terminal.say(("\n".join([self.title(), *self.players.greetings]), "bold"))
        self.terminal.say(("At any question you can type help (or ?), hint, undo or quit.", "dim"))

    def show_help(self) -> None:
        """Say how to play, what scores, and what can be typed."""
        text = how_to_play(self.players.entry, self.game.rules)
        keys = Table.grid(padding=(0, 0, 0, 2), pad_edge=True)
        for typed, meaning in self.keys.items():
            keys.add_row(Text(typed, "bold"), meaning)
        for word, meaning in _WORDS.items():
            short = [form for form, meant in self.short_forms.items() if meant == word]
            keys.add_row(Text(", ".join([word, *short]), "bold"), meaning)
        self.terminal.say(f"\n{text}\n")
        self.terminal.show(keys)

    def wants_round(self, ask: Ask) -> bool:
        """Between rounds, return whether the people want another."""
        return ask("Enter 1 to play, 2 to exit:", _read_menu)

    def start_round(self) -> None:
        """Head a round that is about to be dealt, or to be told from its start."""
        self.terminal.rule(f"{self.round_name.capitalize()} {self.players.rounds + 1}")

    def deal(self, ask: Ask) -> bool:
        """Deal, after any questions that come first, and return whether anyone is playing."""
        self.game.deal()
        return True

    def score_rows(self) -> dict[str, Sequence[object]]:
        """Return how the match stands, as labelled rows with a figure for each seat."""
        return {"Score": self.game.scores} if hasattr(self.game, "scores") else {}

    def result_rows(self) -> dict[str, Sequence[object]]:
        return {f"This {self.round_name}": self.game.payoffs}

    def show_standing(self) -> None:
        """Show where a game stands that is resumed between rounds."""
        self.show_rows(self.score_rows())

    def show_result(self) -> None:
        self.terminal.say()
        self.show_rows(self.result_rows() | self.score_rows())
        if winners := [self.players.names()[seat] for seat in getattr(self.game, "winners", ())]:
            verb = "wins" if len(winners) == 1 and winners != ["You"] else "win"
            self.terminal.say((f"{listing(winners, 'and')} {verb} the match.", "bold green"))

    def show_summary(self) -> None:
        """Show whatever is due when the people stop."""

    def show_rows(self, rows: Mapping[str, Sequence[object]]) -> None:
        names = self.players.names().values()
        lines = [["", *names], *([label, *map(str, row)] for label, row in rows.items())]
        if len(names) > _MOST_SEATS_ACROSS:
            lines = [list(column) for column in zip(*lines, strict=True)]
        if rows:
            self.terminal.table(lines[0], lines[1:])

    # Events

    def events(self) -> Sequence[object]:
        """Return the round's events that everyone at the keyboard may know of."""
        seats = self.players.own_seats()
        events: Sequence[object] = self.game.view(seats[0] if len(seats) == 1 else None).events
        return events

    def tell(self, events: Sequence[object]) -> None:
        for event in events:
            self.tell_event(event)

    def tell_event(self, event: object) -> None:
        self.terminal.tell(self.wording.event(event))

    # A person's turn

    def show_turn(self, view: Any) -> None:
        """Show all that a person needs to choose a move."""
        if self.is_private:
            public = self.events()
            self.tell([event for event in view.events if event not in public])
        self.terminal.say()
        self.show_position(view)
        self.choices(view).show()

    def show_position(self, view: Any) -> None:
        """Show the table, but for the person's hand, which comes with the question."""
        Drawing(view.picture(), self.terminal, self.wording, {}).show(left_out=["hand"])

    def choices(self, view: Any) -> Question:
        return Question(view, self.terminal, self.wording)

    def question(self, view: Any) -> str:
        return self.choices(view).text

    def read(self, view: Any, answer: str) -> object:
        """Return the legal action that an answer names, or raise saying why it will not do."""
        try:
            return self.choices(view).read(answer)
        except IllegalActionError:
            # The game may have other words for a move, but a number means what the screen says.
            if any(map(str.isalpha, answer)) and self._is_playable(answer):
                return answer
            raise

    def _is_playable(self, text: str) -> bool:
        try:
            copy(self.game).play(text)
        except DeckkitError:
            return False
        return True

    def describe(self, view: Any, action: object) -> Text:
        """Write one of a view's legal actions, such as ``play Q♠``."""
        return self.choices(view).describe(action)

    def show_hint(self, view: Any) -> None:
        make_bot = next(iter(self.players.entry.bots.values()), None)
        if make_bot is None:
            raise IllegalActionError("this game has no bot to give a hint")
        action = make_bot(self.game.rules, 0)(view)
        self.note(Text.assemble("Hint: ", self.describe(view, action), "."))


class TableScreen(Screen):
    """The plain screen of a game that is played for chips."""

    players: TablePlayers
    round_name = "hand"

    def show_standing(self) -> None:
        stacks = self.game.stacks
        if rows := [
            [name, chips_text(stacks[seat])] for seat, name in self.players.names().items()
        ]:
            self.terminal.say()
            self.terminal.table(["Player", "Chips"], rows)

    def show_result(self) -> None:
        stacks, payoffs = self.game.stacks, self.game.payoffs
        rows: list[list[str | Text]] = [
            [name, signed(payoffs[seat]), chips_text(stacks[seat])]
            for seat, name in self.players.names().items()
            if payoffs[seat] or stacks[seat]  # Or else they were out before this hand.
        ]
        self.terminal.say()
        self.terminal.table(["Player", "Net", "Chips"], rows)

    def show_summary(self) -> None:
        if self.game.turn is not None and self.players.people.saves is not None:
            self.terminal.say("The chips at stake stay on the table until you resume.")
        if self.players.rounds or self.game.turn is not None:
            self.show_records()

    def show_records(self) -> None:
        rows: list[list[str | Text]] = []
        for person, name in enumerate(self.players.people.names):
            account = self.players.account(person)
            counts = [str(account.counts.get(count, 0)) for count in ("hands", "wins")]
            rows.append([name, *counts, signed(account.net)])
        self.terminal.table(["Player", "Hands", "Won", "Net"], rows)


def _read_menu(answer: str) -> bool:
    """Return whether the answer is to play another round."""
    if answer.lower() in ("", "1", "y", "yes", "play", "deal"):
        return True
    if answer.lower() in ("2", "n", "no"):
        return False
    raise ArgumentError(f"{quote(answer)} is neither 1 nor 2")
