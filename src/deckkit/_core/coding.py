"""What an environment needs of a game: numbers for its actions, and an array for its views."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING, Any

import numpy as np

from deckkit._support.checks import is_integer, listing, quote
from deckkit.arrays import BoolArray, FloatArray, IntArray
from deckkit.cards import Card
from deckkit.errors import ArgumentError

if TYPE_CHECKING:
    from numpy.typing import NDArray

CARDS = 52
RENDER_MODES = ["ansi", "human"]


class _RenderModeError(ArgumentError, TypeError):
    """An unknown render mode.

    It is a ``TypeError`` too, since Stable-Baselines3 asks for pictures first, and on that error
    does without them.
    """


class Coding(ABC):
    """Turns one game's actions and views into numbers. Only dealing and rewards use the game."""

    is_for_one = False
    """Whether one player plays alone, as Gymnasium expects. Otherwise it is for PettingZoo."""
    seats = 1
    actions: int
    """How many numbers there are for actions."""
    action_names: tuple[str, ...] = ()
    observation_names: tuple[str, ...] = ()
    """What each number and each entry means, in a game that is numbered from its class."""
    observation_size: int
    pays_during_round = False
    """Whether the payoffs are rewards while a round goes on, and not only at its end."""
    counts: tuple[int, ...] | None = None
    """For an observation of small whole numbers, how many values each can take."""
    options: tuple[str, ...] = ()
    """The keywords that the constructor takes after the rules."""
    reset_options: tuple[str, ...] = ()
    """The keys that ``reset`` takes in its ``options``, which go to :meth:`next_round`."""

    def checked_options(self, options: object) -> dict[str, Any]:
        """Return the ``options`` of a reset, refusing any that would not be obeyed."""
        if not isinstance(options, Mapping | None):
            raise ArgumentError(f"options must be a dict, not {quote(options)}")
        # PettingZoo's own test of every environment passes the key "options".
        given = {key: value for key, value in (options or {}).items() if key != "options"}
        for key in given:
            if key not in self.reset_options:
                known = listing(map(repr, self.reset_options)) or "none"
                raise ArgumentError(f"reset has no option {quote(key)}; this game takes {known}")
        return given

    @abstractmethod
    def next_round(self, last: Any, game_id: int) -> Any:
        """Return a game with a round dealt. ``last`` is the one before, unless there is a seed."""

    @abstractmethod
    def choices(self, view: Any) -> dict[int, object]:
        """Return the legal actions by number."""

    @abstractmethod
    def observe(self, view: Any) -> NDArray[Any]: ...

    @abstractmethod
    def describe(self, view: Any) -> str: ...

    def stand_in(self, choices: Mapping[int, object]) -> int:
        """Return the legal number that is played for a masked one. By default it is the last."""
        return max(choices)

    def completed(self, choice: object) -> tuple[object, ...]:
        """Return the one action to play for a choice, or none if it is only a part of one."""
        return (choice,)

    def drop_part(self) -> None:
        """Forget any part of an action that has been chosen."""
        return

    def reward_unit(self) -> float:
        """Return the payoff that makes a reward of 1."""
        return 1

    def mask(self, choices: Iterable[int]) -> NDArray[np.int8]:
        marks = bytearray(self.actions)
        for number in choices:
            marks[number] = 1
        return np.frombuffer(marks, np.int8)

    def number_of(self, action: object) -> int:
        """Read what an agent gave, which may be an array of no dimensions."""
        if type(action) is int and 0 <= action < self.actions:  # The usual case, checked quickly.
            return action
        number = action.item() if isinstance(action, np.ndarray) and not action.ndim else action
        if not is_integer(number) or not 0 <= number < self.actions:
            raise ArgumentError(f"an action is from 0 to {self.actions - 1}, not {quote(action)}")
        return int(number)


class ManyGames(ABC):
    """Many games of one :class:`Coding`, in arrays with a row for each."""

    @abstractmethod
    def __init__(self, coding: Any, games: int) -> None: ...

    @abstractmethod
    def start(self, random: np.random.Generator) -> None:
        """Begin every game afresh. All later chance comes from ``random``."""

    @abstractmethod
    def step(self, actions: IntArray) -> tuple[FloatArray, BoolArray, dict[str, object]]:
        """Play and deal again where a round ends. Return the rewards, where, and further info."""

    @abstractmethod
    def observe(self, seat: int | None = None) -> NDArray[Any]:
        """Return a seat's observations; by default, those of whoever is to act."""

    @abstractmethod
    def info(self) -> dict[str, object]:
        """Return the ``action_mask``, and the ``seat`` to act where there are several."""


def package_of_base(game_class: type) -> str | None:
    """Return the package of ``CardGame`` or of ``TrickGame``, if a class is built on either.

    It goes by names, so that nothing need load a game that it does not play.
    """
    modules = {base.__module__ for base in game_class.__mro__}
    return next((name for name in ("kit", "tricks") if f"deckkit.{name}._game" in modules), None)


def mark_cards(row: NDArray[np.float32], cards: Iterable[Card]) -> None:
    for card in cards:
        row[card.code] = 1


def checked_render_mode(mode: str | None) -> str | None:
    if mode is not None and mode not in RENDER_MODES:
        raise _RenderModeError(f"render_mode must be 'ansi', 'human' or None, not {quote(mode)}")
    return mode


def rendered(text: str, mode: str | None) -> str | None:
    if mode == "human":
        print(text)
    return text if mode == "ansi" else None
