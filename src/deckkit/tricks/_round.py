"""One hand of a trick game: whose turn it is, the cards played, and who takes each trick.

What differs between games is asked of the game's *hooks*, such as ``decide`` and ``score``.

mypyc compiles this module, and compiled code refuses a value that is not of its declared type. So
whatever a hook may supply is typed as ``Any``: a seat may be one of NumPy's integers, for example.
"""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Set
from contextlib import suppress
from functools import lru_cache
from numbers import Number
from typing import Any, Final, TypeAlias

import numpy as np

from deckkit._core.base_game import checked_seat
from deckkit._core.event_log import EVERYONE, EventLog, unchanged
from deckkit._support.checks import list_at_most, listing, plural, quote
from deckkit.cards import Card, Cards, from_codes
from deckkit.cards._notation import CODES
from deckkit.errors import ArgumentError, DeckkitError, IllegalActionError, RulesError
from deckkit.tricks._hand_record import HandRecord, Holdings
from deckkit.tricks._trick import Played, Trick, Trumps
from deckkit.tricks._view import TrickWon, View

Seat: TypeAlias = Any

_MOST_ACTIONS_LISTED: Final = 13
"""A refusal lists the legal actions only if there are this few."""
_MOST_SCORES: Final = 10_000
"""How much of a user's iterable of points is read, in case it never ends."""
_NO_ACTION: Final = object()
_NO_CARDS: Final = Cards()
_NO_TRICK: Final = Trick()
_NO_RECORD: Final = HandRecord()
_ONE_CODE: Final = [bytes([code]) for code in range(CODES)]

# Finding the record of a play is quicker than making it.
_played: Final = lru_cache(maxsize=1024, typed=True)(lambda seat, code: Played(seat, Card(code)))


class Choice:
    """An action taken, with its place among the options, since a user's may not define ``==``."""

    def __init__(self, place: int, action: object) -> None:
        self.place = place
        self.action = action

    def __str__(self) -> str:
        return str(self.action)

    def __reduce__(self) -> tuple[object, ...]:
        # A compiled class can be made only through its constructor.
        return Choice, (self.place, self.action)


class TrickRound:
    """The state of one hand, and of the match so far. ``game`` is always the ``TrickGame``."""

    def __init__(self, hands_dealt: Any, scores: tuple[Any, ...], lowest_wins: object) -> None:
        self.hands_dealt = hands_dealt
        self.scores = scores
        self.lowest_wins = lowest_wins
        self.results: tuple[Any, ...] = (0,) * len(scores)
        self.hands: Any = [_NO_CARDS] * len(scores)
        self.stock: Any = _NO_CARDS
        self.trick = _NO_TRICK
        self.tricks: tuple[Trick, ...] = ()
        self.log: EventLog[object] = EventLog()
        self.playing: tuple[int, ...] = ()
        """The seats that play to the tricks of this hand."""
        self.turn: Seat | None = None
        self.legal: tuple[Any, ...] = ()
        self.phase: Any = "over"
        self.requests = 0
        """How often a seat has been asked or the hand ended, to tell whether a hook did either."""
        self.record = _NO_RECORD
        self.can_share_records = True
        """Whether this hand's events and options are all immutable, so copies can share them."""

    def copy(self, _deck: object = None) -> TrickRound:
        twin = TrickRound(self.hands_dealt, self.scores, self.lowest_wins)
        twin.results, twin.hands, twin.stock = self.results, self.hands.copy(), self.stock
        twin.trick, twin.tricks, twin.playing = self.trick, self.tricks, self.playing
        twin.turn, twin.legal, twin.phase = self.turn, self.legal, self.phase
        twin.log, twin.record, twin.requests = self.log.__copy__(), self.record, self.requests
        twin.can_share_records = self.can_share_records
        return twin

    def __reduce__(self) -> tuple[object, ...]:
        return TrickRound, (self.hands_dealt, self.scores, self.lowest_wins), self.__getstate__()

    def payoffs(self) -> tuple[Any, ...]:
        return tuple([-points for points in self.results]) if self.lowest_wins else self.results

    def deal(self, cards: Cards, game: Any) -> None:
        """Deal one card at a time from the dealer's left, and let the game begin."""
        seats = game.seats
        in_hands, first_seat = seats * game.hand_size, game.dealer + 1
        codes = cards.code_bytes
        self.hands = [
            from_codes(codes[(seat - first_seat) % seats : in_hands : seats])
            for seat in range(seats)
        ]
        self.stock = from_codes(codes[in_hands:])
        self._note_holdings()
        game.begin()
        self._require_request(game, "begin", requests_before=0)
        self._note_holdings()

    def play(self, action: object, game: Any) -> Choice:
        seat = self.turn or 0
        chosen = action if type(action) is Card else _action_meant_by(action, game)
        place = self._place_of(chosen)
        if place is None:
            if len(self.legal) <= _MOST_ACTIONS_LISTED:
                choices = listing(self.legal)
            else:
                choices = f"an action like '{self.legal[0]}' from your own cards, each named once"
            raise IllegalActionError(f"{quote(str(action))} is not legal: choose {choices}")
        choice = Choice(place, self.legal[place])
        if self.phase == "play" and isinstance(chosen, Card):
            self.play_card(seat, chosen, game)
        else:
            requests_before = self.requests
            game.decide(seat, chosen)
            self._require_request(game, "decide", requests_before)
            self._note_holdings(seat, choice.action)
        return choice

    def view(self, seat: Seat | None, game: Any) -> View[Any, Any]:
        return View(*self.fields_of_view(seat, game))

    def fields_of_view(self, seat: Seat | None, game: Any) -> tuple[Any, ...]:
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

    def following(self, seat: Seat) -> Any:
        """Return a seat's cards of the suit led, or all of them if it has none or is to lead."""
        hand, plays, trumps = self.hands[seat], self.trick.plays, self.trick.trumps
        if type(hand) is Cards and type(trumps) is Trumps:  # The usual case, without a call.
            if not plays:
                return hand
            of_suit = trumps._tables.of_suit_led(hand.code_bytes, plays[0].card)
            if of_suit is not None:
                return from_codes(of_suit) if of_suit else hand
        return trumps.following(hand, self.trick.led)

    def ask_for_card(self, seat: Seat, game: Any) -> None:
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

    def play_card(self, seat: Seat, card: Card, game: Any) -> None:
        """Play a legal card, and finish the trick and the hand if it is their last."""
        hand_before, trick_before, log_length_before = self.hands[seat], self.trick, len(self.log)
        self.hands[seat] = _without(hand_before, card)
        play = _played(seat, card.code)
        plays = (*trick_before.plays, play)
        self.trick = trick = Trick(trick_before.trumps, plays)
        self.log.append((EVERYONE, unchanged, play))
        if len(plays) < len(self.playing):
            self.ask_for_card(game.left_of(seat), game)
            return

        best: Any = trick.best
        winner = best.seat
        self.trick = Trick(trick.trumps)
        self.tricks += (trick,)
        self.log.append((EVERYONE, TrickWon, winner, trick))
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

    def _go_on_after_trick(self, winner: Seat, last_to_play: Seat, game: Any) -> None:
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

    def _note_holdings(self, decider: Seat | None = None, action: object = None) -> None:
        plays = len(self.trick.plays)
        for trick in self.tricks:
            plays += len(trick.plays)
        held = Holdings(plays, decider, action, tuple(self.hands))
        self.record = HandRecord(self.record.start, (*self.record.holdings, held), len(self.stock))

    def _place_of(self, action: object) -> int | None:
        """Return an action's place among the legal ones, or ``None`` if it is not legal."""
        legal = self.legal
        # Comparing records is slow, and the action is usually the very one that was listed.
        for place, option in enumerate(legal):
            if option is action:
                return place
        return legal.index(action) if action in legal else None


def _action_meant_by(action: object, game: Any) -> object:
    """Return the action that some text names, or what was given if it is no text."""
    if not isinstance(action, (str, Cards)):
        return action
    text = str(action)
    with suppress(DeckkitError):  # Text that cannot be read is refused like any other action.
        chosen = game.read(text)
        # A game may offer None as a choice, but it is also how read() says "no action".
        if chosen is not None or text.strip().lower() == "none":
            return chosen
    # A picture offers each action by its str, which the game's read() may not know.
    return next((legal for legal in game.legal_actions if str(legal) == text), _NO_ACTION)


def checked_points(points: object, seats: Any, demand: str) -> tuple[Any, ...]:
    """Return one number for each seat, or raise with a message that starts with ``demand``."""
    if isinstance(points, (list, tuple)) and list(map(type, points[: seats + 1])) == [int] * seats:
        return tuple(points)  # The usual case, without the slow tests of abstract classes.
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


def _without(hand: Any, card: Card) -> Any:
    """Return ``hand - card``, by a short cut when the card is there, as it nearly always is."""
    if type(hand) is Cards:
        codes = hand.code_bytes
        left = codes.replace(_ONE_CODE[card.code], b"", 1)
        if len(left) < len(codes):
            return from_codes(left)
    return hand - card
