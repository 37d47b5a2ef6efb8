"""Finding what a view gives away, by playing a round beside a *twin* with other hidden cards.

The twin has the same game ID, but some cards of its pack have changed places. It takes the same
actions while they are legal, and while a seat sees the same cards go to the same places. So far,
nothing has happened on the table to tell the two apart, and the seat's views must be equal.
"""

from __future__ import annotations

import copy
import io
import pickle
from collections.abc import Callable, Collection, Iterator, Sequence
from itertools import zip_longest
from random import Random
from typing import Any

import attrs

from deckkit import kit
from deckkit.cards import Card, Cards
from deckkit.custom_deck import CustomDeck
from deckkit.deck import Deck

_TWINS = 12
_MOST_ACTIONS = 80


def objects_in(value: object, *, apart_from: object = None) -> list[object]:
    """List everything that a value leads to, as pickling it would."""
    found: list[object] = []

    class Collector(pickle.Pickler):
        def persistent_id(self, item: object) -> str | None:
            if item is apart_from or isinstance(item, type):
                return "left out"
            found.append(item)
            return None

    Collector(io.BytesIO()).dump(value)
    return found


def cards_among(items: Sequence[object]) -> set[Card]:
    several = (item for item in items if isinstance(item, Cards))
    return {item for item in items if isinstance(item, Card)}.union(*several)


class LeakFinder:
    """Plays one round of a kit game or a trick game at random, watching one seat's view."""

    def __init__(
        self,
        make: Callable[..., Any],
        choose: Callable[[Any, Random], Any],
        tells: Collection[str],
        game_id: int,
        seat: int | None,
    ) -> None:
        self._make, self._choose, self._tells = make, choose, tells
        self._game_id, self._seat, self._random = game_id, seat, Random(game_id)
        self._pack = make(rng=game_id).pack
        self._actions: list[Any] = []
        self._views: list[Any] = []
        self._seen: list[set[Any]] = []
        """At each turn, the cards that the seat has rightly seen so far."""

    def leaks(self) -> Iterator[str]:
        """Say what the seat learns, and where."""
        yield from self._play_round()
        for twin in range(_TWINS if self._views else 0):
            # Many changes show an early leak at once, and a few let a twin last until a late one.
            seen = self._seen[self._random.randrange(len(self._seen)) if twin % 3 else -(twin > 0)]
            places = [place for place, card in enumerate(self._pack) if card not in seen]
            if len(places) < 2:
                places = list(range(len(self._pack)))
            self._random.shuffle(places)
            places = places[: max(2, len(places) >> twin // 4)]
            pack = list(self._pack)
            for place, other in zip(places, places[1:] + places[:1], strict=True):
                pack[place] = self._pack[other]
            yield from self._play_twin(pack)

    def _dealt_from(self, pack: Sequence[Any]) -> Any:
        kind: Any = Deck if isinstance(self._pack, Cards) else CustomDeck
        return self._make(deck=kind(pack, rng=self._game_id))

    def _play_round(self) -> Iterator[str]:
        game = self._dealt_from(self._pack)
        seen: set[Any] = set()
        held_by_others: set[Card] = set()
        while game.turn is not None and len(self._actions) < _MOST_ACTIONS:
            view = game.view(self._seat)
            news = view.events[len(self._views[-1].events) if self._views else 0 :]
            if isinstance(view, kit.View):
                seen = seen.union(*map(_cards_shown_by, news))
            else:  # An event may turn up a card of the stock, but may not name one in a hand.
                held_by_others.update(*(hand for hand in game.hands if hand is not self._own(game)))
                seen = seen.union(view.cards, cards_among(objects_in(news)) - held_by_others)
                seen.update(*(trick.cards for trick in (*view.tricks[-1:], view.trick)))
            self._views.append(view)
            self._seen.append(seen)
            self._actions.append(self._choose(game, self._random))
            before = copy.deepcopy(game) if isinstance(view, kit.View) else None
            game.play(self._actions[-1])
            if before and before.turn != self._seat and _awaits_secrets(game):
                yield from self._choose_otherwise(before, game.view(self._seat))

    def _own(self, game: Any) -> object:
        return None if self._seat is None else game.hands[self._seat]

    def _choose_otherwise(self, twin: Any, view: Any) -> Iterator[str]:
        chooser = twin.turn
        twin.play(self._random.choice(twin.legal_actions))
        for _, difference in _differences(view, twin.view(self._seat)):
            yield f"{self._who} learns of seat {chooser}'s secret choice early: {difference}"

    def _play_twin(self, pack: Sequence[Any]) -> Iterator[str]:
        twin = self._dealt_from(pack)
        renamed = dict(zip(map(str, self._pack), map(str, pack), strict=True))
        cause, where = "setup", "at the deal"
        for number, (view, action) in enumerate(zip(self._views, self._actions, strict=True), 1):
            other = twin.view(self._seat)
            if twin.turn is None:  # A round's end may tell anything.
                return
            if view != other:
                if cause not in self._tells and _on_the_table(view) == _on_the_table(other):
                    yield from (
                        f"{self._who} learns of cards that it has not seen, {where} of game ID "
                        f"{self._game_id}: with other hidden cards, {difference}. "
                        f"If that is meant, show the cards, or add {name!r} to the test's tells"
                        for about, difference in _differences(view, other)
                        if (name := about or cause) not in self._tells
                    )
                return
            words = _words_of(action)
            is_own = view.turn == self._seat
            meant = (
                [words] if is_own else [words, sorted(renamed.get(word, word) for word in words)]
            )
            if action in twin.legal_actions:
                twin.play(action)
            elif alike := [each for each in twin.legal_actions if _words_of(each) in meant]:
                twin.play(alike[0])
            else:  # What a seat does, such as a forced draw, tells of its cards by right.
                return
            cause = action.name if isinstance(action, kit.Action) else view.phase
            where = f"after action {number} (seat {view.turn}: {action})"

    @property
    def _who(self) -> str:
        return "a spectator" if self._seat is None else f"seat {self._seat}"


def _awaits_secrets(game: Any) -> bool:
    return isinstance(game.events[-1], kit.ChoseInSecret) and game.turn is not None


def _cards_shown_by(event: object) -> Sequence[Any]:
    if isinstance(event, kit.Acted):
        return event.action.values() if event.action else ()
    return getattr(event, "cards", None) or ()


def _words_of(action: object) -> list[str]:
    if isinstance(action, kit.Action):
        return sorted([action.name, *map(str, action.values())])
    return sorted(str(action).split())


def _on_the_table(view: Any) -> object:
    """Return what a seat sees happen, as against what the game works out and tells it."""
    if isinstance(view, kit.View):
        return [event for event in view.events if not isinstance(event, kit.Announced | kit.Scored)]
    # The turn counts too, since the holder of a certain card may have to lead.
    return view.turn, view.cards, view.trick, view.tricks


def _differences(view: Any, other: Any) -> Iterator[tuple[str | None, str]]:
    """Describe what differs. An attribute, or an event of a game's own, comes with its name."""
    for field in attrs.fields(type(view)):
        ours, theirs = getattr(view, field.name), getattr(other, field.name)
        if not field.eq or ours == theirs:
            continue
        if field.name == "state":
            for name in {**ours, **theirs}:
                if (one := ours.get(name)) != (two := theirs.get(name)):
                    yield name, f"the attribute {name} is {two!r} and not {one!r}"
        elif field.name == "events":
            one, two = next(pair for pair in zip_longest(ours, theirs) if pair[0] != pair[1])
            kind = (
                None if isinstance(view, kit.View) else type(two if one is None else one).__name__
            )
            yield kind, f"it is told {two!r} and not {one!r}"
        elif field.name == "legal_actions":
            yield None, f"its options are {list(map(str, theirs))} and not {list(map(str, ours))}"
        else:
            yield None, f"its view's {field.name} is {theirs!r} and not {ours!r}"
