"""The engine of every trick game: dealing, turns, tricks, scores and views.

A game is a subclass that adds only its rules. The engine calls the subclass's *hooks*, such as
``begin`` and ``score``. The hooks steer the hand by calling ``ask``, ``start_play`` and the other
methods whose docstrings start "For hooks".
"""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Collection, Iterable, Mapping, Sequence, Set
from contextlib import suppress
from enum import Enum
from numbers import Number
from operator import add, indexOf
from typing import Any, ClassVar, Generic, TypeAlias

import numpy as np

from deckkit import packs
from deckkit._copying import can_all_be_shared, can_be_shared
from deckkit._event_log import EventLog
from deckkit._seating import given_deck
from deckkit._support.checks import (
    is_integer,
    list_at_most,
    listing,
    plural,
    quote,
    whole_number,
)
from deckkit.cards import Card, Cards, Suit, from_codes
from deckkit.deck import Deck
from deckkit.errors import ArgumentError, CardError, DeckkitError, IllegalActionError, RulesError
from deckkit.randomness import RngLike
from deckkit.tricks._trail import Moment, Trail
from deckkit.tricks._trick import Trick, Trumps
from deckkit.tricks._view import ChoiceT, Drew, RulesT, Scored, TrickWon, View

_MOST_ACTIONS_LISTED = 13
"""A refusal lists the legal actions only if there are this few."""
_NO_ACTION = object()
_MOST_SCORES = 10_000
"""How much of a user's iterable of points is read, in case it never ends."""
_NO_CARDS = Cards()
_NO_TRICK = Trick()
_QUICK_TO_COMPARE = (Card, int, str)

Answer: TypeAlias = tuple[int, object, tuple[tuple[Cards, ...], Cards, Trick]]
"""One action of a hand, as it is kept for playing the hand again: its place among those that were
legal, the action, and the hands, the stock and the trick when it was taken."""


class Engine(ABC, Generic[RulesT, ChoiceT]):
    """Plays the hands of a trick game. ``TrickGame`` adds undo and saving to it."""

    seats: ClassVar[int] = 4
    pack: ClassVar[Cards] = packs.STANDARD
    hand_size: ClassVar[int] = 13
    stock_size: ClassVar[int] = 0
    """Cards to take after the hands, such as one to turn up."""
    lowest_wins: ClassVar[bool] = False
    """Whether points are penalties, as in Hearts."""

    def __init__(self, rules: RulesT, *, rng: RngLike = None, deck: Deck | None = None) -> None:
        deck = given_deck(deck, rng)
        self._rules = rules
        self._deck = Deck(self.pack, rng=rng) if deck is None else deck
        self.hands: list[Cards] = [_NO_CARDS] * self.seats
        """Each seat's cards. Hooks change them with ``+=`` and ``-=``."""
        self.stock: Cards = _NO_CARDS
        """The ``stock_size`` cards that came after the hands."""
        self.hands_dealt: int = 0
        """How many hands have been dealt in the match."""
        self._scores = self._results = (0,) * self.seats
        self._trick = _NO_TRICK
        self._tricks: tuple[Trick, ...] = ()
        self._log: EventLog[object] = EventLog()
        self._playing: tuple[int, ...] = ()
        """The seats that play to the tricks of this hand."""
        self._turn: int | None = None
        self._legal: tuple[Card | ChoiceT, ...] = ()
        self._phase = "over"
        self._requests = 0
        """How often a seat has been asked or the hand ended, to tell whether a hook did either."""
        self._answers: list[Answer] = []
        self._trail = Trail()
        self._can_share_records = True
        """Whether none of this hand's events and options can change, so that copies share them."""

    @property
    def rules(self) -> RulesT:
        """The game's options."""
        return self._rules

    @property
    def game_id(self) -> int:
        """The ``rng`` that deals these cards again."""
        return self._deck.game_id

    @property
    def turn(self) -> int | None:
        """The seat to act, or ``None`` when the hand is over."""
        return self._turn

    @property
    def legal_actions(self) -> tuple[Card | ChoiceT, ...]:
        """What that seat may do."""
        return self._legal

    @property
    def events(self) -> tuple[object, ...]:
        """This hand's public events."""
        return self._log.seen_by(None)

    @property
    def dealer(self) -> int:
        """The seat that dealt this hand, or will deal the first."""
        first_dealer = self.seats - 1
        hands_before = max(0, self.hands_dealt - 1)
        return (first_dealer + hands_before) % self.seats

    @property
    def trick(self) -> Trick:
        """The trick being played."""
        return self._trick

    @property
    def tricks(self) -> tuple[Trick, ...]:
        """The tricks finished in this hand."""
        return self._tricks

    @property
    def results(self) -> tuple[int, ...]:
        """Each seat's points for the last hand; all 0 until it is over."""
        return self._results

    @property
    def payoffs(self) -> tuple[int, ...]:
        """The :attr:`results`, or with :attr:`lowest_wins` their negatives, so more is better."""
        return tuple(-points for points in self._results) if self.lowest_wins else self._results

    @property
    def scores(self) -> tuple[int, ...]:
        """Each seat's total in the match."""
        return self._scores

    @property
    def winners(self) -> tuple[int, ...]:
        """Hook: the seats that have won the match; empty while it goes on."""
        return ()

    def deal(self) -> None:
        """Deal the next hand of the match."""
        if self._turn is not None:
            raise IllegalActionError("cannot deal until the hand is over")
        if self.winners:
            raise IllegalActionError("the match is over")
        self._deal_cards(self._take_for_deal(self.seats * self.hand_size + self.stock_size))

    def _deal_cards(self, cards: Cards) -> None:
        in_hands = self.seats * self.hand_size
        self._answers = []
        self.hands_dealt += 1
        first_seat = self.dealer + 1
        positions = [(seat - first_seat) % self.seats for seat in range(self.seats)]
        self.hands = [cards[position : in_hands : self.seats] for position in positions]
        self.stock = cards[in_hands:]
        self._results = (0,) * self.seats
        self._trick = _NO_TRICK
        self._tricks = ()
        self._log = EventLog()
        self._can_share_records = True
        self._trail = Trail(None, (Moment(0, None, None, tuple(self.hands)),))
        requests_before = self._requests
        self.begin()
        self._require_request("begin", requests_before)
        self._note_moment()

    def _require_request(self, hook: str, requests_before: int) -> None:
        if self._requests == requests_before:
            raise RulesError(
                f"{type(self).__name__}.{hook}() did not say what comes next: end it with ask, "
                "start_play or end_hand"
            )

    def _note_moment(self, decider: int | None = None, action: object = None) -> None:
        plays = len(self._trick.plays)
        for trick in self._tricks:
            plays += len(trick.plays)
        moment = Moment(plays, decider, action, tuple(self.hands))
        self._trail = Trail(self._trail.start, (*self._trail.moments, moment))

    def play(self, action: Card | ChoiceT | Cards | str) -> None:
        """Act for the seat whose turn it is, or raise :class:`~deckkit.IllegalActionError`."""
        seat = self._turn
        if seat is None:
            raise IllegalActionError("no hand is in play: deal first")
        chosen = action if type(action) is Card else self._meant_by(action)
        position = self._position_of(chosen)
        if position is None:
            if len(self._legal) <= _MOST_ACTIONS_LISTED:
                choices = listing(self._legal)
            else:
                choices = f"an action like '{self._legal[0]}' from your own cards, each named once"
            raise IllegalActionError(f"{quote(str(action))} is not legal: choose {choices}")
        answer = position, self._legal[position], self._where_cards_are()
        if self._phase == "play" and isinstance(chosen, Card):
            self._play_card(seat, chosen)
        else:
            requests_before = self._requests
            self.decide(seat, chosen)
            self._require_request("decide", requests_before)
            self._note_moment(seat, answer[1])
        self._answers.append(answer)

    def view(self, seat: int | None) -> View[RulesT, ChoiceT]:
        """Return a frozen snapshot of what a seat, or with ``None`` a spectator, may know."""
        return View(*self._fields_of_view(seat))

    def _fields_of_view(self, seat: int | None) -> tuple[Any, ...]:
        """Return the arguments of a :class:`View` in order, to which a game may add its own."""
        if seat is not None:
            is_whole_number = type(seat) is int or is_integer(seat)  # The first test is quicker.
            if not (is_whole_number and 0 <= seat < self.seats):
                raise ArgumentError(f"there is no seat {quote(seat)}")
        legal_actions = self._legal if seat == self._turn else ()
        cards = _NO_CARDS if seat is None else self._trick.trumps.sorted(self.hands[seat])
        return (
            self._rules,
            seat,
            self._turn,
            self._phase,
            legal_actions,
            cards,
            self.dealer,
            self._trick,
            self.tricks,
            self._scores,
            self._events_for(seat),
        )

    def _events_for(self, seat: int | None) -> tuple[object, ...]:
        return self._log.seen_by(seat)

    def begin(self) -> None:
        """Hook: after the deal, call :meth:`ask` or :meth:`start_play`."""
        self.start_play(self.left_of(self.dealer))

    def decide(self, seat: int, action: Card | ChoiceT) -> None:
        """Hook: carry out the answer to :meth:`ask`, then ask again, start play or end the hand."""
        raise NotImplementedError("a game that asks must also decide")

    def playable(self, seat: int) -> Cards:
        """Hook: the cards that a seat may play to the trick; by default it must follow suit."""
        return self._trick.trumps.following(self.hands[seat], self._trick.led)

    def read(self, text: str) -> Card | ChoiceT | None:
        """Hook: the action that some text means; by default any action's ``str``, or a card."""
        words = text.lower().split()
        named = [action for action in self._legal if str(action).lower().split() == words]
        if not named:  # A member of an enum goes by its name too.
            members = [action for action in self._legal if isinstance(action, Enum)]
            named = [member for member in members if [str(member.name).lower()] == words]
        return named[0] if named else Card(text)

    def after_trick(self, winner: int) -> None:
        """Hook: after each trick, such as to draw from the stock. The winner then leads.

        To do something else first, call :meth:`ask`, and later :meth:`start_play`.
        """
        return

    @abstractmethod
    def score(self) -> Sequence[int]:
        """Hook: each seat's points for the hand that has just been played."""

    def left_of(self, seat: int) -> int:
        """Return the next seat in the order of play."""
        return (seat + 1) % self.seats

    def ask(self, seat: int, phase: str, options: Iterable[Card | ChoiceT]) -> None:
        """For hooks: have a seat choose one of the options."""
        legal = tuple(options)
        if not legal:
            raise RulesError(
                f"seat {seat} is asked to {phase}, but has nothing to choose: give it an option or "
                "a card, or name it in start_play's sitting_out"
            )
        self._legal = legal
        if type(options) is not Cards and not can_all_be_shared(self._legal):
            self._can_share_records = False
        self._turn = seat
        self._phase = phase
        self._requests += 1

    def draw_from_stock(self, seat: int, count: int = 1) -> Cards:
        """For hooks: move cards from the front of the stock to a hand, and return them.

        If the stock has fewer, the seat gets what there is. Only that seat is told which they are.
        """
        drawn = self.stock[: whole_number("count", count)]
        self.hands[seat] += drawn
        self.stock = self.stock[len(drawn) :]
        if drawn:
            self.announce(Drew(seat, drawn), only=seat)
        return drawn

    def announce(self, event: object, *, only: int | None = None) -> None:
        """For hooks: record an event for everyone, or for one seat alone."""
        self._log.append_event(only, event)
        if not can_be_shared(event):
            self._can_share_records = False

    def set_trumps(self, trumps: Trumps | Suit | str | None) -> None:
        """For hooks: fix the trumps, or just their suit, before play starts."""
        self._trick = Trick(Trumps(trumps) if isinstance(trumps, Suit | str | None) else trumps)

    def start_play(self, leader: int, *, sitting_out: Collection[int] = ()) -> None:
        """For hooks: begin the tricks, or go on with them. If the leader sits out, the next leads.

        If the last trick has been played, the hand is scored.
        """
        self._playing = tuple([seat for seat in range(self.seats) if seat not in sitting_out])
        if self._tricks and not any(self.hands[seat] for seat in self._playing):
            self._score_hand()
        else:
            self._ask_for_card(leader)

    def end_hand(self, points: Sequence[int]) -> None:
        """For hooks: finish the hand without play, such as when all have passed."""
        self._results = self._checked_points(points, "end_hand() must be given")
        self._scores = tuple(map(add, self._scores, self._results))
        self._turn = None
        self._phase = "over"
        self._legal = ()
        self._requests += 1
        self.announce(Scored(self._results))

    def _meant_by(self, action: object) -> Any:
        """Return the action that some text names, or what was given if it is no text."""
        if not isinstance(action, str | Cards):
            return action
        text = str(action)
        with suppress(DeckkitError):  # Text that cannot be read is refused like any other action.
            chosen = self.read(text)
            # A game may offer None as a choice, but it is also how read() says "no action".
            if chosen is not None or text.strip().lower() == "none":
                return chosen
        return _NO_ACTION

    def _position_of(self, action: object) -> int | None:
        """Return an action's place among the legal ones, or ``None`` if it is not legal."""
        legal = self._legal
        if len(legal) > _MOST_ACTIONS_LISTED and type(action) not in _QUICK_TO_COMPARE:
            # Comparing records is slow, and the action is usually the very one that was listed.
            with suppress(ValueError):
                return indexOf(map(id, legal), id(action))
        return legal.index(action) if action in legal else None

    def _where_cards_are(self) -> tuple[tuple[Cards, ...], Cards, Trick]:
        return tuple(self.hands), self.stock, self._trick

    def _take_for_deal(self, count: int) -> Cards:
        """Shuffle and take a hand's cards, or raise if the deck does not suit the game's pack."""
        deck = self._deck
        # A stacked deck can hold several hands, so only this hand's cards are checked.
        self._check_in_pack(deck.peek(count) if deck.is_stacked else deck.all_cards)
        if not deck.is_stacked:
            deck.reset().shuffle()
        return deck.take(count)

    def _check_in_pack(self, cards: Cards) -> None:
        if cards == self.pack:  # The usual case, which needs no counting.
            return
        try:
            self.pack - cards  # This raises unless the pack has every one of them.
        except CardError:
            raise CardError(
                "the deck repeats a card, or has one that this game's pack lacks"
            ) from None

    def _checked_points(self, points: Sequence[int], demand: str) -> tuple[int, ...]:
        """Return one number for each seat, or raise with a message that starts with ``demand``."""
        wanted = f"{demand} a number for each of the {self.seats} seats"
        if isinstance(points, Mapping | Set):
            raise ArgumentError(f"{wanted}, listed in the order of the seats, not {quote(points)}")
        if not isinstance(points, Iterable):
            raise ArgumentError(f"{wanted}, not {quote(points)}")
        listed = tuple(list_at_most("scores", points, _MOST_SCORES))
        if len(listed) != self.seats:
            raise ArgumentError(f"{wanted}, not {plural(len(listed), 'value')}: {quote(listed)}")
        if not all(isinstance(value, Number | np.bool_) for value in listed):
            raise ArgumentError(f"{wanted}, not {quote(points)}")
        return listed

    def _ask_for_card(self, seat: int) -> None:
        """Give the turn to a seat or, if it sits out, to the next one that plays."""
        while seat not in self._playing:
            seat = self.left_of(seat)
        self.ask(seat, "play", self._trick.trumps.sorted(self.playable(seat)))

    def _play_card(self, seat: int, card: Card) -> None:
        """Play a legal card, and finish the trick and the hand if it is their last."""
        hand_before = self.hands[seat]
        trick_before = self._trick
        log_length_before = len(self._log)

        self.hands[seat] = _without(hand_before, card)
        self._trick = trick = self._trick.plus(seat, card)
        self.announce(trick.plays[-1])
        if len(trick.plays) < len(self._playing):
            self._ask_for_card(self.left_of(seat))
            return

        winner = trick.best.seat
        self._trick = Trick(trick.trumps)
        self._tricks += (trick,)
        self.announce(TrickWon(winner, trick))
        hands_before_hooks, stock_before_hooks = list(self.hands), self.stock
        try:
            self._go_on_after_trick(winner, last_to_play=seat)
        except Exception:  # Take the card back, or the seat would be asked for one it lacks.
            self.hands, self.stock = hands_before_hooks, stock_before_hooks
            self.hands[seat] = hand_before
            self._trick = trick_before
            self._tricks = self._tricks[:-1]
            self._log.truncate(log_length_before)
            raise
        if self.hands != hands_before_hooks:
            self._note_moment()

    def _go_on_after_trick(self, winner: int, last_to_play: int) -> None:
        requests_before = self._requests
        self.after_trick(winner)
        if self._requests != requests_before:  # The hook has said what comes next.
            return
        if self.hands[last_to_play]:
            self._ask_for_card(winner)
        else:
            self._score_hand()

    def _score_hand(self) -> None:
        demand = f"{type(self).__name__}.score() must return"
        self.end_hand(self._checked_points(self.score(), demand))

    def __repr__(self) -> str:
        return f"<{type(self).__name__}: hand {self.hands_dealt}, scores {list(self._scores)}>"


def _without(hand: Cards, card: Card) -> Cards:
    """Return ``hand - card``, by a short cut when the card is there, as it nearly always is."""
    if type(hand) is Cards and (place := hand._codes.find(card.code)) >= 0:
        return from_codes(hand._codes[:place] + hand._codes[place + 1 :])
    return hand - card
