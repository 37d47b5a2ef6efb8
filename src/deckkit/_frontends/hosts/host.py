"""The plain way to run a table of any game, which the host of a kind of game may improve on."""

import secrets
from abc import ABC, abstractmethod
from collections.abc import Iterator, Mapping, Sequence
from fractions import Fraction
from typing import Any, NamedTuple, TypeAlias

from deckkit._core.base_game import use_system_entropy
from deckkit._core.catalog import GameEntry
from deckkit._core.picture import Choice, Picture
from deckkit._frontends.wording import Line, Wording, as_words, how_to_play
from deckkit.kit._entry import NoRules

LINES_SENT = 60
"""A page is sent so many of a round's last lines."""

Wager: TypeAlias = dict[str, str]
"""What a player stakes before a deal, as exact amounts by name. It is empty in most games."""


class Control(NamedTuple):
    """A choice as a person is offered it."""

    choice: Choice
    label: str
    key: str = ""
    """A key that makes the choice."""
    sizes: Sequence[tuple[str, int]] = ()
    """The usual amounts, by name, for a choice that takes one."""


class Host:
    """Runs a game whose seats are fixed, from its record, its picture and its events alone.

    All that a seat is shown must come from the methods that are given nothing but its view.
    """

    round_name = "round"

    def __init__(self, entry: GameEntry) -> None:
        self.entry = entry

    @property
    def title(self) -> str:
        return as_words(self.entry.game_class.__name__).title()

    # Setting a table

    def new_game(self, rules: Any) -> Any:
        """Return a game whose deals cannot be predicted."""
        make: Any = self.entry.game_class
        game = make(*[] if isinstance(rules, NoRules) else [rules], rng=None)
        use_system_entropy(game)
        return game

    def count_seats(self, game: Any) -> int:
        return getattr(game, "seats", None) or self.entry.seats or 0

    def summary(self, rules: Any) -> str:
        """Say in a line what is particular to these rules. It may take some analysis."""
        return "" if rules is None or isinstance(rules, NoRules) else str(rules.describe())

    def rules_in_full(self, rules: Any) -> list[str]:
        """Say how to play, in paragraphs."""
        return list(filter(None, how_to_play(self.entry, rules).split("\n\n")))

    # What a seat is shown

    def picture(self, view: Any) -> Picture:
        picture: Picture = view.picture()
        return picture

    def controls(self, view: Any, picture: Picture, wording: Wording) -> Iterator[Control]:
        for choice, action in zip(picture.choices, view.legal_actions, strict=True):
            yield Control(choice, self.label(view, action, wording))

    def label(self, view: Any, action: Any, wording: Wording) -> str:
        """Name a legal action."""
        return wording.value(action)

    def prompt(self, view: Any) -> str:
        """Say anything that the seat to act should know, besides its choices."""
        return ""

    def lines(self, view: Any, wording: Wording) -> Iterator[Line | None]:
        """Tell the round so far."""
        return map(wording.event, view.events)

    def hint(self, view: Any, wording: Wording) -> tuple[str, str]:
        """Return advice in words, and the text of the action that it advises."""
        action = self.bot(None, view.rules)(view)
        words = action if isinstance(action, str) else self.label(view, action, wording)
        return f"Hint: {words}.", str(action)

    # What everyone is shown

    def results(self, game: Any) -> Sequence[object]:
        """Return each seat's figure for the round that has ended."""
        payoffs: Sequence[object] = game.payoffs
        return payoffs

    def scores(self, game: Any) -> Mapping[str, Sequence[object]]:
        """Return the columns of the score sheet, with a figure for each seat."""
        return {"Score": game.scores} if hasattr(game, "scores") else {}

    # Playing

    def play(self, game: Any, text: str) -> None:
        """Play the text of a choice. A game need not be able to read its own actions' text."""
        game.play(next((action for action in game.legal_actions if str(action) == text), text))

    def bot(self, kind: str | None, rules: Any) -> Any:
        """Make a bot; for ``None``, the usual one."""
        return self.entry.bots[kind or next(iter(self.entry.bots))](rules, None)

    def plain_move(self, view: Any) -> str:
        """Return a legal action that takes no thought, for when a bot fails."""
        return str(secrets.choice(view.legal_actions))


class Entrant(NamedTuple):
    """A player at a table for chips, as a round is about to be dealt."""

    chips: Fraction
    wager: Wager | None
    """``None`` sits the round out."""
    is_new: bool
    """Whether the seat has changed hands since the last deal."""


class ChipsHost(Host, ABC):
    """Runs a game whose players come and go with chips.

    Every seat of its game is always filled, if only with no chips. A player can then be put in any
    seat, and no one's name need be known to the game.
    """

    fewest_players = 1
    takes_wagers = False
    """Whether players stake something before the deal."""

    @property
    def title(self) -> str:
        return self.entry.name.title()

    def count_seats(self, game: Any) -> int:
        return len(game.stacks)

    def scores(self, game: Any) -> Mapping[str, Sequence[object]]:
        return {}

    def play(self, game: Any, text: str) -> None:
        game.play(text)

    @abstractmethod
    def buy_in(self, rules: Any) -> Fraction:
        """Return the chips that a player starts with."""

    @abstractmethod
    def least_chips(self, rules: Any) -> Fraction:
        """Return the fewest chips that a player can be dealt in with."""

    @abstractmethod
    def deal(self, game: Any, entrants: Mapping[int, Entrant]) -> None:
        """Bring the game's seats into line with its players, and deal."""

    @abstractmethod
    def plain_move(self, view: Any) -> str:
        """Return the action that stakes nothing more. It is also played for one who has left."""

    def must_wait(self, game: Any, seat: int, is_new: bool) -> bool:
        """Whether the rules keep a seat from being dealt in beside those who are playing."""
        return False

    def wager_fields(self, rules: Any) -> list[dict[str, str]]:
        """List the ``name`` and ``help`` of each thing that can be staked, the main one first."""
        return []

    def usual_wager(self, rules: Any, chips: Fraction, last: Wager | None) -> Wager:
        """Return the wager to suggest."""
        return {}

    def read_wager(self, rules: Any, name: str, chips: Fraction, typed: Mapping[str, Any]) -> Wager:
        """Return the wager that a person typed, or raise saying why it cannot be placed."""
        return {}

    def bot_wager(self, bot: Any, view: Any, chips: Fraction) -> Wager | None:
        """Return what a bot stakes, given a spectator's view."""
        return {}
