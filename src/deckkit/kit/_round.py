"""One round of a :class:`~deckkit.CardGame`: its zones, whose turn it is, and the points."""

from __future__ import annotations

from collections.abc import Callable
from operator import add
from typing import Any

from deckkit._base_deck import BaseDeck
from deckkit._core.base_game import checked_seat
from deckkit._core.copying import copy_of, shallow_copy
from deckkit._support.checks import quote
from deckkit.errors import RulesError
from deckkit.kit._actions import Action, action_meant_by
from deckkit.kit._events import Acted, ChoseInSecret, Moved, ZoneName
from deckkit.kit._log import EVERYONE, TableLog, is_in_audience
from deckkit.kit._view import SecretTurn, View
from deckkit.kit._zones import ZoneCards

AnyDeck = BaseDeck[Any, Any, Any, Any]


class RoundOver(BaseException):
    """Leaves a move once it has ended the round. An author's ``except Exception`` lets it by."""


class KitRound:
    """The state of a round, apart from the game's own attributes. ``game`` is the ``CardGame``."""

    def __init__(self, game: Any, deck: AnyDeck, number: int, scores: tuple[int, ...]) -> None:
        self.number = number
        """How many rounds have been dealt, with this one."""
        self.scores_before = scores
        self.points = (0,) * len(scores)
        self.lowest_wins: bool = game.lowest_wins
        self.turn: int | None = None
        self.legal: tuple[Action, ...] = ()
        self.secret_turn: SecretTurn | None = None
        self.secret_choices: tuple[Action, ...] = ()
        self.log = TableLog()
        self.log.has_equal_cards = game._has_equal_cards
        self.zones: list[ZoneCards[Any]] = [
            ZoneCards(ZoneName(name, owner), zone.audience(owner), [], self.log, deck)
            for name, zone in game._declared_zones.items()
            for owner in (range(len(scores)) if zone.per_seat else [None])
        ]

    @property
    def scores(self) -> tuple[int, ...]:
        return tuple(map(add, self.scores_before, self.points))

    def payoffs(self) -> tuple[int, ...]:
        return tuple(-points for points in self.points) if self.lowest_wins else self.points

    def copy(self, deck: Any) -> KitRound:
        twin = shallow_copy(self)
        twin.log = log = self.log.copy()
        twin.zones = [
            ZoneCards(zone.name, zone._audience, zone._cards.copy(), log, deck)
            for zone in self.zones
        ]
        return twin

    def view(self, seat: int | None, game: Any) -> View[Any, Any]:
        if seat is not None:
            seat = checked_seat(seat, len(self.points))
        memory = self.log.memory_of(seat)
        choosers = self.secret_turn.seats if self.secret_turn else ()
        return View(
            game.rules,
            seat,
            self.turn,
            self.legal if seat == self.turn else (),
            copy_of(game._own_attributes(), {}),
            game.dealer,
            self.number,
            self.scores,
            self.points,
            dict(zip(choosers, self.secret_choices, strict=False)).get(
                -1 if seat is None else seat
            ),
            memory.events,
            {
                zone.name: tuple(zone._cards)
                for zone in self.zones
                if is_in_audience(seat, zone._audience)
            },
            self.secret_turn,
            memory,
            type(game),
        )

    def play(self, given: object, game: Any) -> Action:
        for action in self.legal:
            if action is given:  # It is usually one that was listed, and comparing is slower.
                break
        else:
            action = action_meant_by(given, self.legal)
        try:
            if self.secret_turn is None:
                self._make_move(self.turn or 0, action, game)
            else:
                self._choose_in_secret(self.secret_turn, action, game)
        except RoundOver:
            self._end()
        else:
            if self.secret_turn is None:  # The usual case, without a call.
                self.legal = options_of(game, self.turn or 0)
            else:
                self.list_options(game)
        return action

    def run(self, method: Callable[[], None], game: Any) -> None:
        """Run the game's set-up, and go on to the first turn unless it ends the round."""
        try:
            method()
        except RoundOver:
            self._end()
        else:
            self.list_options(game)

    def list_options(self, game: Any) -> None:
        if self.secret_turn is not None:
            self.turn = self.secret_turn.seats[len(self.secret_choices)]
        self.legal = options_of(game, self.turn or 0)

    def _end(self) -> None:
        self.turn, self.legal, self.secret_turn, self.secret_choices = None, (), None, ()

    def _make_move(self, seat: int, action: Action, game: Any) -> None:
        log = self.log
        index = len(log)
        log.append((EVERYONE, Acted, seat, action.name, action))
        try:
            game._moves[action.name](game, seat, *action.arguments)
        finally:
            if action.arguments:
                for entry in log[index + 1 :]:
                    if entry[0] != EVERYONE:
                        self._hide_action(index, seat, action)
                        break

    def _hide_action(self, index: int, seat: int, action: Action) -> None:
        """Keep an action from whoever did not see a card that it names move, or get shown."""
        named, audience = action.values(), EVERYONE
        for seen_by, kind, *details in self.log[index + 1 :]:
            if seen_by != EVERYONE:
                cards = details[3] if kind is Moved else details[2]
                if any(card in named for card in cards):
                    audience &= seen_by | 1 << seat
        self.log.narrow(index, audience)

    def _choose_in_secret(self, secret_turn: SecretTurn, action: Action, game: Any) -> None:
        self.log.append((EVERYONE, ChoseInSecret, self.turn))
        self.secret_choices += (action,)
        if len(self.secret_choices) < len(secret_turn.seats):
            return
        choices = self.secret_choices
        self.secret_turn, self.secret_choices, self.turn = None, (), secret_turn.seats[0]
        for seat, choice in zip(secret_turn.seats, choices, strict=True):
            self._make_move(seat, choice, game)
        if secret_turn.then is not None:
            getattr(game, secret_turn.then)()


def options_of(game: Any, seat: int) -> tuple[Action, ...]:
    """Return a seat's legal actions, each once, or raise if the game's ``options`` is at fault."""
    try:
        options = tuple(game.options(seat))
    except TypeError as error:
        if "unhashable" not in str(error):
            raise
        raise RulesError(
            f"{type(game).__name__}.options() gave a move an argument that can change ({error}): "
            "give several cards as Cards or a tuple"
        ) from error
    for option in options:
        if type(option) is not Action:
            raise RulesError(
                f"{type(game).__name__}.options() must give actions, such as self.draw() for a "
                f"method marked with @move, not {quote(option)}"
            )
    if not options:
        raise RulesError(
            f"it is seat {seat}'s turn, but {type(game).__name__}.options() gives it no move: "
            "offer a pass, give the turn to another seat, or call end_round"
        )
    # Equal actions are nearly always one object, and addresses are quick to tell apart.
    if len(options) == 1 or len(set(map(id, options))) == len(options):
        return options
    return tuple(dict.fromkeys(options))
