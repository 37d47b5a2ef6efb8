"""Numbers for the actions and views of any game, found from its rules alone.

A *place* is one parameter of one move, or one thing that a view tells. Each value that a place can
take has a number. The values come from annotations or, failing those, from a trial of random play,
widened to their whole kind: one card stands for the pack, and one suit for all four. The trial has
game IDs of its own, so the numbers never depend on an environment's seed.
"""

from __future__ import annotations

from abc import abstractmethod
from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Iterator, Mapping, Sequence
from enum import Enum
from random import Random
from typing import TYPE_CHECKING, Any

import attrs
import numpy as np

from deckkit._core.coding import Coding
from deckkit._support.checks import quote
from deckkit.cards import Card, Cards
from deckkit.errors import RulesError

if TYPE_CHECKING:
    from numpy.typing import NDArray

Place = tuple[Hashable, ...]
Steps = tuple[tuple[int, ...], ...]
"""What is left to choose of an action: groups in order, each of numbers in any order."""

MOST_VALUES = 10_000
_TRIAL_GAMES, _TRIAL_TURNS = 16, 100
_LONGEST_LIST = 20
_HALF_WAY = 10
"""The amount that is observed half way between that of 0 and the greatest."""


class Token(Enum):
    DONE = "done"
    """Ends an argument of several values. Among a place's values, it says that it has several."""
    ANY_CARD = "any card"
    """Stands for the pack among a place's values, and for a face-down card in a view."""
    AMOUNT = "amount"
    """Has the entry of an observation that holds an amount."""


class RulesCoding(Coding):
    """The numbers of a game's class. A subclass takes its actions and views apart."""

    pays_during_round = True

    def __init__(self, game_class: Any, rules: object) -> None:
        self._class, self._rules = game_class, rules
        game = game_class(rules, rng=0)
        self.seats, self.is_for_one = game.seats, game.seats == 1
        pack = game.pack
        in_order = sorted(pack, key=lambda card: card.code) if isinstance(pack, Cards) else pack
        self._copies = Counter(in_order)
        self._picked: list[int] = []
        self._open: list[tuple[object, Steps]] = []
        """The legal actions that begin with what has been picked."""

        arguments, facts = self._declared_arguments(), self._declared_facts()
        seen_arguments, seen_facts = self._trial()
        for place, values in seen_arguments.items():
            if not arguments.get(place):
                arguments[place] = self._widened(values)
        # Of a move that the trial never met, the best guess is that it names a card.
        arguments = {place: values or [Token.ANY_CARD] for place, values in arguments.items()}
        for place, values in seen_facts.items():
            facts[place] = [*facts.get(place, ()), *self._widened(values)]
        self._action_numbers = self._numbered(arguments)
        self._entries = self._numbered(facts)
        self.actions = len(self._action_numbers)
        self.observation_size = len(self._entries) + self.actions
        self.action_names = tuple(_name_of(*key) for key in self._action_numbers)
        picked = [f"picked {name}" for name in self.action_names]
        self.observation_names = (*(_name_of(*key) for key in self._entries), *picked)

    @abstractmethod
    def _declared_arguments(self) -> dict[Place, list[Any]]:
        """Return the values of the parameters that are known without playing."""

    @abstractmethod
    def _declared_facts(self) -> dict[Place, list[Any]]:
        """Return the values of the parts of a view that are known without playing."""

    @abstractmethod
    def _arguments_of(self, action: Any) -> Sequence[tuple[Place, object]]:
        """Take an action apart. One without arguments has one place, whose value is ``None``."""

    @abstractmethod
    def _facts_of(self, view: Any) -> Iterator[tuple[Place, object]]:
        """Take apart what is particular to this kind of view. An amount is a ``float``."""

    @abstractmethod
    def _cure(self, place: Place) -> str:
        """Say how an author gives a parameter its values."""

    def next_round(self, last: Any, game_id: int) -> Any:
        self.drop_part()
        goes_on = last is not None and last.turn is None and not last.winners
        game = last if goes_on else self._class(self._rules, rng=game_id)
        game.deal()
        return game

    def choices(self, view: Any) -> dict[int, object]:
        if not self._picked:
            legal = view.legal_actions
            steps = [self._steps_of(action) for action in legal]
            if len({tuple(tuple(sorted(group)) for group in each) for each in steps}) < len(legal):
                # Some differ only in the order of their values, so that must be chosen too.
                steps = [tuple((number,) for group in each for number in group) for each in steps]
            self._open = list(zip(legal, steps, strict=True))
        return {number: number for _, steps in self._open for number in steps[0]}

    def completed(self, choice: Any) -> tuple[object, ...]:
        self._picked.append(choice)
        self._open = [
            (action, _after(steps, choice)) for action, steps in self._open if choice in steps[0]
        ]
        action, steps = self._open[0]
        if steps and len(self._open) > 1:
            return ()
        self.drop_part()
        return (action,)

    def drop_part(self) -> None:
        self._picked = []

    def observe(self, view: Any) -> NDArray[np.float32]:
        observation = np.zeros(self.observation_size, np.float32)
        entries, copies = self._entries, self._copies
        for place, value in self._all_facts(view):
            if type(value) is float:
                if (entry := entries.get((place, Token, Token.AMOUNT))) is not None:
                    observation[entry] = 0.5 + 0.5 * value / (abs(value) + _HALF_WAY)
            elif (entry := entries.get((place, type(value), value))) is not None:
                observation[entry] += 1 / copies.get(value, 1)
        if view.legal_actions:
            for number in self._picked:
                observation[len(entries) + number] = 1
        return np.minimum(observation, 1, out=observation)

    def _from_observer(self, view: Any, seat: int | None) -> int | None:
        return None if seat is None else int(seat - (view.seat or 0)) % self.seats

    def _all_facts(self, view: Any) -> Iterator[tuple[Place, object]]:
        yield from self._facts_of(view)
        yield ("seat",), view.seat  # A game's own state names seats by their numbers.
        if view.turn is not None:
            yield ("turn",), self._from_observer(view, view.turn)
        yield ("dealer",), self._from_observer(view, view.dealer)
        for seat, score in enumerate(view.scores):
            yield ("score", self._from_observer(view, seat)), float(score)

    def _steps_of(self, action: object) -> Steps:
        numbers = self._action_numbers
        steps: list[tuple[int, ...]] = []
        for place, argument in self._arguments_of(action):
            try:
                group = tuple(numbers[place, type(part), part] for part in self._parts(argument))
            except KeyError:
                raise RulesError(
                    f"an environment has no number for {quote(str(action))}: {self._cure(place)}"
                ) from None
            if group:
                steps.append(group)
            if (done := numbers.get((place, Token, Token.DONE))) is not None:
                steps.append((done,))
        return tuple(steps)

    def _is_several(self, argument: object) -> bool:
        return isinstance(argument, Cards | tuple | frozenset) and argument not in self._copies

    def _parts(self, argument: Any) -> list[Any]:
        if self._is_several(argument):
            return [part for item in argument for part in self._parts(item)]
        return [int(argument) if isinstance(argument, np.integer) else argument]

    def _trial(self) -> tuple[dict[Place, list[Any]], dict[Place, list[Any]]]:
        """Play at random, and return the values that arguments and facts took."""
        arguments: dict[Place, dict[Any, None]] = defaultdict(dict)
        facts: dict[Place, dict[Any, None]] = defaultdict(dict)
        for game_id in range(_TRIAL_GAMES):
            game, random = self._class(self._rules, rng=game_id), Random(game_id)
            for _ in range(_TRIAL_TURNS):
                if game.turn is None:
                    if game.winners:
                        break
                    game.deal()
                for place, value in self._all_facts(game.view(random.randrange(self.seats))):
                    fact = Token.AMOUNT if type(value) is float else value
                    facts[place][type(fact), fact] = None
                for action in game.legal_actions:
                    for place, argument in self._arguments_of(action):
                        parts = self._parts(argument)
                        if self._is_several(argument):
                            parts.append(Token.DONE)
                        arguments[place].update({(type(part), part): None for part in parts})
                if game.turn is not None:
                    game.play(random.choice(game.legal_actions))
        for values in arguments.values():  # A number may well be a place in a zone.
            if whole := [value for kind, value in values if kind is int]:
                span = range(min(0, *whole), max(self._copies.total(), *whole) + 1)
                values.update({(int, number): None for number in span[:MOST_VALUES]})
        for place in ("seat",), ("turn",), ("dealer",):
            facts[place].update({(int, seat): None for seat in range(self.seats)})
        return _values_by_place(arguments), _values_by_place(facts)

    def _widened(self, values: list[Any]) -> list[Any]:
        wider: list[Any] = []
        for value in values:
            if type(value) is Card or (type(value) is not int and value in self._copies):
                wider += [Token.ANY_CARD, value]
            elif isinstance(value, Enum) and type(value) is not Token:
                wider += [*type(value), value]
            else:
                wider += [False, True] if type(value) is bool else [value]
        return wider

    def _numbered(self, values_at: Mapping[Place, list[Any]]) -> dict[tuple[Place, type, Any], int]:
        """Give the numbers. A key has the value's type, since ``True`` equals 1."""
        numbers: dict[tuple[Place, type, Any], int] = {}
        for place, values in values_at.items():
            pack = list(self._copies) if any(value is Token.ANY_CARD for value in values) else []
            for value in [*pack, *values]:
                if value is not Token.ANY_CARD:
                    numbers.setdefault((place, type(value), value), len(numbers))
        return numbers

    def _leaves(self, place: Place, value: Any) -> Iterator[tuple[Place, object]]:
        """Take apart a value of a game's own. What is of no kind known here is left out."""
        if value is None or isinstance(value, Card | Enum | bool | str):
            yield place, value
        elif isinstance(value, int | float | np.number):
            if np.isfinite(amount := float(value)):
                yield place, amount
        elif attrs.has(type(value)) and not isinstance(value, Cards):
            if any(value == card for card in self._copies if type(card) is type(value)):
                yield place, value
            else:
                for name, field in attrs.asdict(value, recurse=False).items():
                    yield from self._leaves((*place, name), field)
        elif isinstance(value, Mapping):
            for key, item in value.items():
                yield from self._leaves((*place, key), item)
        elif isinstance(value, Cards | set | frozenset):
            yield from ((place, item) for item in sorted(value, key=str))
        elif isinstance(value, list | tuple):
            yield (*place, "length"), float(len(value))
            for index, item in enumerate(value):
                if type(item) is Card:
                    yield place, item
                elif index < _LONGEST_LIST:
                    yield from self._leaves((*place, index), item)
            if value and type(value[-1]) is Card:
                yield (*place, "last"), value[-1]


def _values_by_place(keys_at: Mapping[Place, Iterable[tuple[type, Any]]]) -> dict[Place, list[Any]]:
    """Sort what a trial met, since the order of a set's items differs from run to run."""
    return {
        place: [value for _, value in sorted(keys_at[place], key=_in_order)]
        for place in sorted(keys_at, key=str)
    }


def _in_order(key: tuple[type, Any]) -> tuple[str, int, str]:
    kind, value = key
    return kind.__name__, value if kind is int else 0, str(value)


def _after(steps: Steps, number: int) -> Steps:
    place = steps[0].index(number)
    left = steps[0][:place] + steps[0][place + 1 :]
    return (left, *steps[1:]) if left else steps[1:]


def _name_of(place: Place, _kind: type, value: object) -> str:
    words = " ".join(str(part) for part in place if part is not None)
    if value is Token.AMOUNT or (value is None and len(place) == 1):
        return words
    return f"{words}: {value.value if type(value) is Token else value}"
