"""One hand of a trick game: whose turn it is, the cards played, and who takes each trick.

What differs between games is asked of the game's *hooks*, such as ``decide`` and ``score``.
"""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Set
from contextlib import suppress
from numbers import Number
from operator import indexOf
from typing import Any, NamedTuple

import numpy as np

from deckkit._core.base_game import checked_seat
from deckkit._core.copying import shallow_copy
from deckkit._core.event_log import EVERYONE, EventLog
from deckkit._support.checks import list_at_most, listing, plural, quote
from deckkit.cards import Card, Cards, from_codes
from deckkit.errors import ArgumentError, DeckkitError, IllegalActionError, RulesError
from deckkit.tricks._hand_record import HandRecord, Holdings
from deckkit.tricks._trick import Trick
from deckkit.tricks._view import TrickWon, View

_MOST_ACTIONS_LISTED = 13
"""A refusal lists the legal actions only if there are this few."""
_MOST_SCORES = 10_000
"""How much of a user's iterable of points is read, in case it never ends."""
_NO_ACTION = object()
_NO_CARDS = Cards()
_NO_TRICK = Trick()
_NO_RECORD = HandRecord()
_QUICK_TO_COMPARE = (Card, int, str)


class Choice(NamedTuple):
    """An action taken, with its place among the options, since a user's may not define ``==``."""

    place: int
    action: object

    def __str__(self) -> str:
        return str(self.action)


class TrickRound:
    """The state of one hand, and of the match so far. ``game`` is always the ``TrickGame``."""

    def __init__(self, hands_dealt: int, scores: tuple[int, ...], lowest_wins: bool) -> None:
        self.hands_dealt = hands_dealt
        self.scores = scores
        self.lowest_wins = lowest_wins
        self.results = (0,) * len(scores)
        self.hands = [_NO_CARDS] * len(scores)
        self.stock = _NO_CARDS
        self.trick = _NO_TRICK
        self.tricks: tuple[Trick, ...] = ()
        self.log: EventLog[object] = EventLog()
        self.playing: tuple[int, ...] = ()
        """The seats that play to the tricks of this hand."""
        self.turn: int | None = None
        self.legal: tuple[Any, ...] = ()
        self.phase = "over"
        self.requests = 0
        """How often a seat has been asked or the hand ended, to tell whether a hook did either."""
        self.record = _NO_RECORD
        self.can_share_records = True
        """Whether this hand's events and options are all immutable, so copies can share them."""

    def copy(self, _deck: object = None) -> TrickRound:
        twin = shallow_copy(self)
        twin.hands = self.hands.copy()
        twin.log = self.log.__copy__()
        return twin

    def payoffs(self) -> tuple[int, ...]:
        return tuple(-points for points in self.results) if self.lowest_wins else self.results

    def deal(self, cards: Cards, game: Any) -> None:
        """Deal one card at a time from the dealer's left, and let the game begin."""
        seats = game.seats
        in_hands, first_seat = seats * game.hand_size, game.dealer + 1
        self.hands = [
            cards[(seat - first_seat) % seats : in_hands : seats] for seat in range(seats)
        ]
        self.stock = cards[in_hands:]
        self._note_holdings()
        game.begin()
        self._require_request(game, "begin", requests_before=0)
        self._note_holdings()

    def play(self, action: object, game: Any) -> Choice:
        seat = self.turn or 0
        chosen: object = action
        place: int | None
        if type(action) is Card and action in self.legal:  # The usual case, without a call.
            place = self.legal.index(action)
        else:
            chosen = _action_meant_by(action, game)
            place = self._place_of(chosen)
        if place is None:
            if len(self.legal) <= _MOST_ACTIONS_LISTED:
                choices = listing(self.legal)
            else:
                choices = f"an action like '{self.legal[0]}' from your own cards, each named once"
            raise IllegalActionError(f"{quote(str(action))} is not legal: choose {choices}")
        choice = tuple.__new__(Choice, (place, self.legal[place]))  # Choice() takes twice as long.
        if self.phase == "play" and isinstance(chosen, Card):
            self.play_card(seat, chosen, game)
        else:
            requests_before = self.requests
            game.decide(seat, chosen)
            self._require_request(game, "decide", requests_before)
            self._note_holdings(seat, choice.action)
        return choice

    def view(self, seat: int | None, game: Any) -> View[Any, Any]:
        return View(*self.fields_of_view(seat, game))

    def fields_of_view(self, seat: int | None, game: Any) -> tuple[Any, ...]:
        """Return the arguments of a :class:`View` in order, to which a game may add its own."""
        if seat is not None and seat is not self.turn:  # The seat to act needs no check.
            seat = checked_seat(seat, len(self.scores))
        events = self.log.seen_by(seat)
        return (
            game.rules,
            seat,
            self.turn,
            self.phase,
            self.legal if seat == self.turn else (),
            _NO_CARDS if seat is None else self.trick.trumps.sorted(self.hands[seat]),
            game.dealer,
            self.trick,
            self.tricks,
            self.scores,
            self.record.events_for(seat, self.record.start or game._start_of_next_hand(), events),
        )

    def ask_for_card(self, seat: int, game: Any) -> None:
        """Give the turn to a seat or, if it sits out, to the next one that plays."""
        while seat not in self.playing:
            seat = game.left_of(seat)
        playable, trumps = game.playable(seat), self.trick.trumps
        if type(playable) is Cards and (
            legal := trumps._tables.listed_in_order(playable.code_bytes)
        ):
            self.turn, self.phase, self.legal = seat, "play", legal
            self.requests += 1
        else:  # Anything unusual goes the long way, which checks it.
            game.ask(seat, "play", trumps.sorted(playable))

    def play_card(self, seat: int, card: Card, game: Any) -> None:
        """Play a legal card, and finish the trick and the hand if it is their last."""
        hand_before, trick_before, log_length_before = self.hands[seat], self.trick, len(self.log)
        self.hands[seat] = _without(hand_before, card)
        self.trick = trick = self.trick.plus(seat, card)
        self.log.append_event(EVERYONE, trick.plays[-1])
        if len(trick.plays) < len(self.playing):
            self.ask_for_card(game.left_of(seat), game)
            return

        winner = trick.best.seat
        self.trick = Trick(trick.trumps)
        self.tricks += (trick,)
        self.log.append_event(EVERYONE, TrickWon(winner, trick))
        hands_before_hooks, stock_before_hooks = list(self.hands), self.stock
        try:
            self._go_on_after_trick(winner, seat, game)
        except Exception:  # Take the card back, or the seat would be asked for one it lacks.
            self.hands, self.stock = hands_before_hooks, stock_before_hooks
            self.hands[seat] = hand_before
            self.trick, self.tricks = trick_before, self.tricks[:-1]
            self.log.truncate(log_length_before)
            raise
        if self.hands != hands_before_hooks:
            self._note_holdings()

    def score_hand(self, game: Any) -> None:
        demand = f"{type(game).__name__}.score() must return"
        game.end_hand(checked_points(game.score(), game.seats, demand))

    def _go_on_after_trick(self, winner: int, last_to_play: int, game: Any) -> None:
        requests_before = self.requests
        game.after_trick(winner)
        if self.requests != requests_before:  # The hook has said what comes next.
            return
        if self.hands[last_to_play]:
            self.ask_for_card(winner, game)
        else:
            self.score_hand(game)

    def _require_request(self, game: object, hook: str, requests_before: int) -> None:
        if self.requests == requests_before:
            raise RulesError(
                f"{type(game).__name__}.{hook}() did not say what comes next: end it with ask, "
                "start_play or end_hand"
            )

    def _note_holdings(self, decider: int | None = None, action: object = None) -> None:
        plays = len(self.trick.plays)
        for trick in self.tricks:
            plays += len(trick.plays)
        held = Holdings(plays, decider, action, tuple(self.hands))
        self.record = HandRecord(self.record.start, (*self.record.holdings, held), len(self.stock))

    def _place_of(self, action: object) -> int | None:
        """Return an action's place among the legal ones, or ``None`` if it is not legal."""
        legal = self.legal
        if len(legal) > _MOST_ACTIONS_LISTED and type(action) not in _QUICK_TO_COMPARE:
            # Comparing records is slow, and the action is usually the very one that was listed.
            with suppress(ValueError):
                return indexOf(map(id, legal), id(action))
        return legal.index(action) if action in legal else None


def _action_meant_by(action: object, game: Any) -> object:
    """Return the action that some text names, or what was given if it is no text."""
    if not isinstance(action, str | Cards):
        return action
    text = str(action)
    with suppress(DeckkitError):  # Text that cannot be read is refused like any other action.
        chosen = game.read(text)
        # A game may offer None as a choice, but it is also how read() says "no action".
        if chosen is not None or text.strip().lower() == "none":
            return chosen
    # A picture offers each action by its str, which the game's read() may not know.
    return next((legal for legal in game.legal_actions if str(legal) == text), _NO_ACTION)


def checked_points(points: object, seats: int, demand: str) -> tuple[int, ...]:
    """Return one number for each seat, or raise with a message that starts with ``demand``."""
    wanted = f"{demand} a number for each of the {seats} seats"
    if isinstance(points, Mapping | Set):
        raise ArgumentError(f"{wanted}, listed in the order of the seats, not {quote(points)}")
    if not isinstance(points, Iterable):
        raise ArgumentError(f"{wanted}, not {quote(points)}")
    listed = tuple(list_at_most("scores", points, _MOST_SCORES))
    if len(listed) != seats:
        raise ArgumentError(f"{wanted}, not {plural(len(listed), 'value')}: {quote(listed)}")
    if not all(isinstance(value, Number | np.bool_) for value in listed):
        raise ArgumentError(f"{wanted}, not {quote(points)}")
    return listed


def _without(hand: Cards, card: Card) -> Cards:
    """Return ``hand - card``, by a short cut when the card is there, as it nearly always is."""
    if type(hand) is Cards and (place := hand.code_bytes.find(card.code)) >= 0:
        return from_codes(hand.code_bytes[:place] + hand.code_bytes[place + 1 :])
    return hand - card
