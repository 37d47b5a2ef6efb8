"""Moves, which an author writes, and actions, which are moves with their arguments filled in."""

from __future__ import annotations

import inspect
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from enum import Enum
from functools import lru_cache
from typing import Any, Concatenate, Generic, ParamSpec

import attrs

from deckkit._core.copying import never_changes
from deckkit._support.checks import listing, quote
from deckkit.cards import Card, Cards, Rank, Suit
from deckkit.errors import CardError, IllegalActionError, RulesError

Arguments = ParamSpec("Arguments")

_ACTIONS_KEPT = 2**14
_MOST_ACTIONS_LISTED = 13
_LONGEST_TEXT = 200


@never_changes
@attrs.frozen(cache_hash=True)
class Action:
    """A move with its arguments, as ``self.shed(card)`` makes it. Its text is ``shed 7h``."""

    name: str
    """The name of the move's method."""
    arguments: tuple[Any, ...] = ()

    def __str__(self) -> str:
        return " ".join([self.name.replace("_", " "), *map(_written, self.arguments)]).strip()

    def values(self) -> list[Any]:
        """List the arguments, with several cards given one by one."""
        return [value for argument in self.arguments for value in _parts(argument)]


class Move(Generic[Arguments]):
    """A method marked with ``@move``. Calling it makes an :class:`Action`, and plays nothing."""

    def __init__(self, carry_out: Callable[..., None]) -> None:
        self.carry_out = carry_out
        """The method as it was written, for a subclass that extends the move."""
        name = carry_out.__name__
        self.name: str = name
        self.__doc__ = carry_out.__doc__
        signature = inspect.signature(carry_out)
        if len(signature.parameters) < 2:
            raise RulesError(f"the move {name} must take self and the seat that makes it")

        # Every turn lists its options, so the same few actions are asked for again and again.
        @lru_cache(_ACTIONS_KEPT, typed=True)
        def action_for(*in_order: object, **by_name: object) -> Action:
            try:
                bound = signature.bind(None, None, *in_order, **by_name)
            except TypeError as error:
                raise RulesError(f"{name}(): {error}; leave out the seat") from None
            bound.apply_defaults()
            return Action(name, tuple(bound.arguments.values())[2:])

        self.action_for = action_for

    def __call__(self, *in_order: Arguments.args, **by_name: Arguments.kwargs) -> Action:
        return self.action_for(*in_order, **by_name)  # type: ignore[arg-type]


def move(method: Callable[Concatenate[Any, int, Arguments], None]) -> Move[Arguments]:
    """Mark a method of a :class:`~deckkit.CardGame` as something that a seat can do.

    The method takes the seat and then the move's arguments: cards, ``Cards``, ranks, suits, enums,
    numbers, text, or tuples of those. In ``options``, call it without the seat to offer it.

    >>> from deckkit import Card, move
    >>> @move
    ... def discard(self, seat, card):
    ...     self.hand[seat].move(card, to=self.pile)
    >>> print(discard(Card("7h")))
    discard 7h
    """
    return Move(method)


def action_meant_by(given: object, legal: Sequence[Action]) -> Action:
    """Return the legal action that is given or typed, or raise saying which there are.

    Cards may be in any notation and order, and the move's name may be left out.
    """
    if given in legal:
        return legal[legal.index(given)]
    meant: list[Action] = []
    if isinstance(given, str | Card | Cards) and len(text := str(given)) <= _LONGEST_TEXT:
        words = text.replace(",", " ").split()
        meant = [action for action in legal if str(action) == text]
        meant = meant or [action for action in legal if _is_named_in_full(action, words)]
        meant = meant or [action for action in legal if words and _fit(action.arguments, words)]
    if len(meant) == 1:
        return meant[0]
    choices = meant or legal
    if len(choices) > _MOST_ACTIONS_LISTED:
        examples = {action.name: f"'{action}'" for action in reversed(choices)}
        advice = f"an action like {listing(reversed(examples.values()))}"
    else:
        advice = listing(choices)
    fault = "could be more than one action" if meant else "is not legal"
    raise IllegalActionError(f"{quote(str(given))} {fault}: choose {advice}")


def _parts(argument: object) -> Iterable[object]:
    return argument if type(argument) is tuple or isinstance(argument, Cards) else [argument]


def _written(argument: object) -> str:
    if type(argument) is tuple:
        return " ".join(map(_written, argument))
    if isinstance(argument, Enum) and type(argument).__str__ in (Enum.__str__, int.__repr__):
        return str(argument.name).lower().replace("_", " ")
    return str(argument)


def _is_named_in_full(action: Action, words: list[str]) -> bool:
    name = action.name.lower().replace("_", " ").split()
    starts_so = [word.lower() for word in words[: len(name)]] == name
    return starts_so and _fit(action.arguments, words[len(name) :])


def _fit(arguments: Sequence[object], words: list[str]) -> bool:
    """Whether the words can be shared out in order, so that each argument is named by its share."""
    if not arguments:
        return not words
    return any(
        _names(arguments[0], " ".join(words[:taken])) and _fit(arguments[1:], words[taken:])
        for taken in range(len(words) + 1)
    )


def _names(argument: object, text: str) -> bool:
    if isinstance(argument, Card | Cards):
        return _cards_in(text) == Cards(argument).sorted()
    if type(argument) is tuple:
        return _fit(argument, text.split())
    if isinstance(argument, Rank | Suit):
        with suppress(CardError):
            return type(argument).parse(text) is argument
    return text.casefold() == " ".join(_written(argument).replace(",", " ").casefold().split())


@lru_cache(maxsize=256)  # One text is held against every legal action.
def _cards_in(text: str) -> Cards | None:
    try:
        return Cards(text).sorted()
    except CardError:
        return None
