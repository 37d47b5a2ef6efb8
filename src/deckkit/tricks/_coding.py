"""Trick games as numbers. Seats are counted from the observer, to the left."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from enum import Enum
from typing import TYPE_CHECKING, Any

import attrs
import numpy as np

from deckkit._core.coding import CARDS, Coding, mark_cards
from deckkit._core.numbering import Place, RulesCoding, Token
from deckkit.cards import Card, Cards, Suit
from deckkit.tricks._euchre import Bid, Called, Discarded, Euchre, TurnedUp
from deckkit.tricks._game import TrickGame
from deckkit.tricks._hearts import CardsPassed, Hearts, PassCards, Passing
from deckkit.tricks._spades import Spades, TricksBid
from deckkit.tricks._trick import Played
from deckkit.tricks._view import TrickWon, View

if TYPE_CHECKING:
    from numpy.typing import NDArray

_SEATS = 4
# The rows of cards. The last three each have one for every seat.
_HAND, _GIVEN_UP, _SHOWN, _IN_TRICK, _PLAYED, _TAKEN, _ROWS = 0, 1, 2, 3, 7, 11, 15
# The rows of four that follow them.
_TRUMPS, _DEALER, _LEADER, _PASSING_TO, _FOURS = range(5)


class TrickCoding(Coding):
    """The numbers of a trick game for four. A subclass names the game and its bids."""

    seats = _SEATS
    _kind: type[TrickGame[Any, Any]]
    _every_bid: tuple[object, ...] = ()

    def __init__(self, rules: object) -> None:
        self._rules = rules
        self._kind(rules, rng=0)  # This checks the rules.
        self._bids = {bid: number for number, bid in enumerate(self._every_bid)}
        self.actions = CARDS + len(self._bids)
        self.observation_size = _ROWS * CARDS + _FOURS * 4 + _SEATS * len(self._bids)
        self._picked: list[Card] = []
        """The part of a pass that has been chosen. A pass takes a step for each card."""
        self._pass_size = 0

    def next_round(self, last: TrickGame[Any, Any] | None, game_id: int) -> Any:
        self._picked = []
        goes_on = last is not None and last.turn is None and not last.winners
        game = last if last is not None and goes_on else self._kind(self._rules, rng=game_id)
        game.deal()
        return game

    def choices(self, view: View[Any, Any]) -> dict[int, object]:
        first = view.legal_actions[0]
        self._pass_size = len(first.cards) if isinstance(first, PassCards) else 0
        return {
            action.code if isinstance(action, Card) else CARDS + self._bids[action]: action
            for action in (view.cards - self._picked if self._pass_size else view.legal_actions)
        }

    def completed(self, choice: object) -> tuple[object, ...]:
        if not self._pass_size or not isinstance(choice, Card):
            return (choice,)
        self._picked.append(choice)
        if len(self._picked) < self._pass_size:
            return ()
        cards, self._picked = Cards(self._picked), []
        return (PassCards(cards),)

    def drop_part(self) -> None:
        self._picked = []

    def observe(self, view: View[Any, Any]) -> NDArray[np.float32]:
        observation = np.zeros(self.observation_size, np.float32)
        rows = observation[: _ROWS * CARDS].reshape(_ROWS, CARDS)
        fours = observation[rows.size : rows.size + _FOURS * 4].reshape(_FOURS, 4)
        bids = observation[rows.size + fours.size :].reshape(_SEATS, len(self._bids))
        own = view.seat or 0
        place = [(seat - own) % _SEATS for seat in range(_SEATS)]
        mark_cards(rows[_HAND], view.cards)
        mark_cards(rows[_GIVEN_UP], self._picked if view.legal_actions else [])
        for play in view.trick.plays:
            rows[_IN_TRICK + place[play.seat], play.card.code] = 1
        for event in view.events:
            match event:
                case Played():
                    pass
                case TrickWon(taker, trick):
                    for play in trick.plays:
                        rows[_PLAYED + place[play.seat], play.card.code] = 1
                        rows[_TAKEN + place[taker], play.card.code] = 1
                case CardsPassed(giver, _, cards):
                    mark_cards(rows[_GIVEN_UP if giver == own else _SHOWN], cards)
                case Discarded(_, card):
                    rows[_GIVEN_UP, card.code] = 1
                case TurnedUp(card):
                    rows[_SHOWN, card.code] = 1
                case Passing(steps):
                    fours[_PASSING_TO, steps] = 1
                case Called(seat, bid):
                    bids[place[seat], self._bids[bid]] = 1
                case TricksBid(seat, count):
                    bids[place[seat], count] = 1
        if view.trick.trumps.suit is not None:
            fours[_TRUMPS, view.trick.trumps.suit] = 1
        fours[_DEALER, place[view.dealer]] = 1
        if view.trick.plays:
            fours[_LEADER, place[view.trick.plays[0].seat]] = 1
        return observation

    def describe(self, view: View[Any, Any]) -> str:
        return _described(view)


class HeartsCoding(TrickCoding):
    _kind = Hearts


class EuchreCoding(TrickCoding):
    _kind = Euchre
    _every_bid = (Bid(), *(Bid(suit, alone) for suit in Suit for alone in (False, True)))


class SpadesCoding(TrickCoding):
    _kind = Spades
    _every_bid = tuple(range(14))


class ClassCoding(RulesCoding):
    """The numbers of any :class:`TrickGame`. The cards of its pack come first."""

    def _declared_arguments(self) -> dict[Place, list[Any]]:
        declared: dict[Place, list[Any]] = {("play", "card"): [Token.ANY_CARD]}
        for decision in getattr(self._class, "every_decision", ()):
            for place, argument in self._arguments_of(decision):
                done = [Token.DONE] * self._is_several(argument)
                declared.setdefault(place, []).extend([*self._parts(argument), *done])
        return declared

    def _declared_facts(self) -> dict[Place, list[Any]]:
        rows = [(row, seat) for row in ("trick", "played", "taken") for seat in range(self.seats)]
        return {place: [Token.ANY_CARD] for place in [("hand",), *rows]}

    def _cure(self, place: Place) -> str:
        return f"list every choice but the cards in {self._class.__name__}.every_decision"

    def _arguments_of(self, action: Any) -> Sequence[tuple[Place, object]]:
        if isinstance(action, Card):
            return [(("play", "card"), action)]
        kind = type(action).__name__
        if attrs.has(type(action)) and not isinstance(action, Cards):
            fields = attrs.asdict(action, recurse=False).items()
            return [((kind, name), _plain(value)) for name, value in fields] or [((kind,), None)]
        return [(("choose", kind), _plain(action))]

    def _facts_of(self, view: View[Any, Any]) -> Iterator[tuple[Place, object]]:
        yield from ((("hand",), card) for card in view.cards)
        for play in view.trick.plays:
            yield ("trick", self._from_observer(view, play.seat)), play.card
        if view.trick.plays:
            yield ("leader",), self._from_observer(view, view.trick.plays[0].seat)
        yield ("trumps",), view.trick.trumps.suit
        yield ("phase",), view.phase
        for event in view.events:
            if isinstance(event, TrickWon):
                taker = self._from_observer(view, event.seat)
                for play in event.trick.plays:
                    yield ("played", self._from_observer(view, play.seat)), play.card
                    yield ("taken", taker), play.card
            elif not isinstance(event, Played):
                seat = getattr(event, "seat", None)
                whose = self._from_observer(view, seat if isinstance(seat, int) else None)
                yield from self._leaves(("event", type(event).__name__, whose), event)
        for field in attrs.fields(type(view))[len(attrs.fields(View)) :]:
            yield from self._leaves(("view", field.name), getattr(view, field.name))

    def describe(self, view: View[Any, Any]) -> str:
        return _described(view)


def _plain(value: object) -> object:
    """Return a decision's value, or its text if it may not compare equal to another like it."""
    if isinstance(value, list | tuple):
        return tuple(map(_plain, value))
    return value if isinstance(value, Card | Cards | Enum | int | None) else str(value)


def _described(view: View[Any, Any]) -> str:
    trumps = view.trick.trumps.suit
    trick = ", ".join(f"player_{play.seat} {play.card}" for play in view.trick.plays)
    return (
        f"Phase: {view.phase}  Trumps: {'none' if trumps is None else trumps.label}  "
        f"Scores: {list(view.scores)}\nTrick: {trick}\nplayer_{view.seat}: {view.cards}"
    )
