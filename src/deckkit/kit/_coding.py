"""Any kit game as numbers. Seats are counted from the observer, to the left."""

from __future__ import annotations

import inspect
from collections.abc import Iterator, Sequence
from contextlib import suppress
from enum import Enum
from types import NoneType, UnionType
from typing import Annotated, Any, Literal, Union, get_args, get_origin, get_type_hints

from deckkit._core.numbering import MOST_VALUES, Place, RulesCoding, Token
from deckkit.cards import Card, Cards
from deckkit.errors import RulesError
from deckkit.kit._actions import Action
from deckkit.kit._view import View

_MOST_PLACES = 12
"""So many of a row of face-down cards are observed one by one."""


class ClassCoding(RulesCoding):
    """The numbers of a :class:`~deckkit.CardGame`."""

    def _declared_arguments(self) -> dict[Place, list[Any]]:
        declared: dict[Place, list[Any]] = {}
        self._places: dict[str, list[Place]] = {}
        for name, method in self._class._moves.items():
            hints = _hints_of(method)
            parameters = list(inspect.signature(method).parameters)[2:]
            self._places[name] = [(name, parameter) for parameter in parameters]
            if not parameters:
                declared[name,] = [None]
            for parameter in parameters:
                values = self._values_of(hints[parameter]) if parameter in hints else []
                if values is None:
                    raise RulesError(
                        f"an environment cannot number the move {name}: "
                        f"{self._cure((name, parameter))}"
                    )
                declared[name, parameter] = values
        return declared

    def _declared_facts(self) -> dict[Place, list[Any]]:
        declared: dict[Place, list[Any]] = {}
        for name, zone in self._class._declared_zones.items():
            for owner in range(self.seats) if zone.per_seat else [None]:
                declared["zone", name, owner] = [Token.ANY_CARD]
        for base in reversed(self._class.__mro__):
            if not base.__module__.startswith(("deckkit.kit.", "deckkit._core.")):
                # The kit's own annotations are no state, and some are only for type checkers.
                own = {"__annotations__": inspect.get_annotations(base)}
                alone = type(base.__name__, (), own | {"__module__": base.__module__})
                for name, hint in _hints_of(alone).items():
                    values = self._values_of(hint) or []
                    declared["state", name] = [
                        value for value in values if type(value) is not int and value != Token.DONE
                    ]
        return declared

    def _values_of(self, hint: Any) -> list[Any] | None:
        """List what an annotation allows, or return ``None`` if there is no end to that."""
        origin, inner = get_origin(hint), get_args(hint)
        if origin is Annotated:
            bounds = next((note for note in inner[1:] if isinstance(note, range)), None)
            if bounds is None:
                return self._values_of(inner[0])
            return None if bounds[MOST_VALUES:] else list(bounds)
        if origin is Literal:
            return list(inner)
        if origin in (Union, UnionType, tuple, frozenset):
            each = [self._values_of(kind) for kind in inner if kind is not ...]
            if None in each:
                return None
            values = [value for some in each for value in some or ()]
            return [*values, Token.DONE] if origin in (tuple, frozenset) else values
        if hint is int:
            return list(range(self._copies.total() + 1))
        if hint is Card or any(type(card) is hint for card in self._copies):
            return [Token.ANY_CARD]
        if isinstance(hint, type) and issubclass(hint, Enum):
            return list(hint)
        fixed: dict[object, list[Any]] = {
            Cards: [Token.ANY_CARD, Token.DONE],
            bool: [False, True],
            NoneType: [None],
        }
        return fixed.get(hint)

    def _cure(self, place: Place) -> str:
        return (
            f"annotate {place[-1]} in {self._class.__name__}.{place[0]} with all that it can be: a "
            "card, Cards, an enum, bool, Literal[...], Annotated[int, range(...)] or a tuple "
            "of those"
        )

    def _arguments_of(self, action: Action) -> Sequence[tuple[Place, object]]:
        places = self._places[action.name]
        return list(zip(places, action.arguments, strict=True)) or [((action.name,), None)]

    def _facts_of(self, view: View[Any, Any]) -> Iterator[tuple[Place, object]]:
        for name, zone in self._class._declared_zones.items():
            for owner in range(self.seats) if zone.per_seat else [None]:
                place = "zone", name, self._from_observer(view, owner)
                cards = view.zone(name, owner)
                yield from ((place, card) for card in cards if card is not None)
                yield (*place, "size"), float(len(cards))
                if zone.seen_by == "no one" and zone.fanned:  # Its cards are picked by place.
                    for index, card in enumerate(cards[:_MOST_PLACES]):
                        yield (*place, index), Token.ANY_CARD if card is None else card
                elif zone.seen_by != "owner" and cards and cards[-1] is not None:
                    yield (*place, "top"), cards[-1]
        for seat, points in enumerate(view.points):
            yield ("points", self._from_observer(view, seat)), float(points)
        for name, value in view.state.items():
            yield from self._leaves(("state", name), value)
        if view.secret_choice is not None:
            for parameter, argument in self._arguments_of(view.secret_choice):
                yield from ((("secret", *parameter), part) for part in self._parts(argument))

    def describe(self, view: View[Any, Any]) -> str:
        picture = view.picture()
        lines = [
            (
                area.seat,
                area.name,
                " ".join("??" if card is None else str(card) for card in area.cards),
            )
            for area in picture.areas
        ]
        lines += [(fact.seat, fact.name, fact.text) for fact in picture.facts]
        return "\n".join(
            f"{'' if seat is None else f'player_{seat} '}{name}: {text}".rstrip(": ")
            for seat, name, text in lines
        )


def _hints_of(annotated: object) -> dict[str, Any]:
    """Return the annotations, or none if they name what only a type checker can see."""
    with suppress(NameError):
        return get_type_hints(annotated, include_extras=True)
    return {}
