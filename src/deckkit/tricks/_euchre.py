"""The game of Euchre: its options, the bidding for trumps, and the points."""

from __future__ import annotations

from collections.abc import Iterator
from functools import cache
from typing import ClassVar, TypeAlias

import attrs

from deckkit import packs
from deckkit._core.copying import never_changes
from deckkit._core.picture import Area, Fact
from deckkit._core.rules.fields import rule
from deckkit._core.rules.game_rules import GameRules
from deckkit.cards import Card, Cards, Rank, Suit
from deckkit.tricks._game import TrickGame
from deckkit.tricks._trick import Trumps, partner, read_suit, team
from deckkit.tricks._view import View

_TRICKS_TO_MAKE = 3
_POINTS_FOR_MAKING = 1
_POINTS_FOR_ALL_TRICKS = 2
_POINTS_FOR_ALL_TRICKS_ALONE = 4
_POINTS_FOR_DEFENDERS = 2


@never_changes
@attrs.frozen(kw_only=True)
class EuchreRules(GameRules):
    """The options of :class:`Euchre`."""

    rules_for = "Euchre"

    stick_the_dealer: bool = rule(False, "The dealer must name trumps if the others pass twice.")
    target: int = rule(10, "The points that win the match.", least=1, most=10**6)


@never_changes
@attrs.frozen
class Bid:
    """The action of naming trumps in :class:`Euchre`, or with no suit, of passing."""

    suit: Suit | None = attrs.field(default=None, converter=read_suit)
    alone: bool = False

    def __str__(self) -> str:
        if self.suit is None:
            return "pass"
        return f"{self.suit.label} alone" if self.alone else self.suit.label


@never_changes
@attrs.frozen
class TurnedUp:
    """A card was turned up to propose its suit as trumps."""

    card: Card


@never_changes
@attrs.frozen
class Called:
    """A seat bid or passed."""

    seat: int
    bid: Bid


@never_changes
@attrs.frozen
class Discarded:
    """The dealer took the upcard and discarded this card. Only the dealer sees this."""

    seat: int
    card: Card


EuchreView: TypeAlias = View[EuchreRules, Bid]


def euchre_trumps(suit: Suit) -> Trumps:
    """Return a trump suit headed by its jack and the other jack of its colour: the bowers.

    >>> from deckkit import Suit, tricks
    >>> tricks.euchre_trumps(Suit.HEARTS).top
    Cards('Jh Jd')
    """
    same_color = next(other for other in Suit if other.color == suit.color and other != suit)
    return Trumps(suit, [Card(Rank.JACK, suit), Card(Rank.JACK, same_color)])


_trumps_of = cache(euchre_trumps)  # Every hand needs one of the four.


@cache
def _bids(turned_up: Suit, is_first_round: bool, may_pass: bool) -> tuple[Bid, ...]:
    """List the bids that a seat may make."""
    suits = [turned_up] if is_first_round else [suit for suit in Suit if suit != turned_up]
    bids = [Bid(suit, alone) for suit in suits for alone in (False, True)]
    return (Bid(), *bids) if may_pass else tuple(bids)


class Euchre(TrickGame[EuchreRules, Bid]):
    """Euchre with 24 cards: seats 0 and 2 against 1 and 3. The card after the hands is turned up.

    In the first round of bidding a seat may make the upcard's suit trumps, and the dealer takes it
    and discards another card. In the second it may name any other suit. The makers score 1 for
    three or four tricks, 2 for all five, and 4 for all five alone; otherwise the defenders score 2.

    >>> from deckkit import tricks
    >>> game = tricks.Euchre(rng=1)
    >>> game.deal()
    >>> [str(bid) for bid in game.legal_actions]
    ['pass', 'hearts', 'hearts alone']
    """

    rules_class: ClassVar[type] = EuchreRules
    pack: ClassVar[Cards] = packs.EUCHRE
    hand_size: ClassVar[int] = 5
    stock_size: ClassVar[int] = 1
    unsaved: ClassVar[tuple[str, ...]] = ("_calls",)

    _saved_attributes = ()
    _calls: list[Called]
    """This hand's bidding. Once trumps are made, the last call is the maker's."""

    @property
    def winners(self) -> tuple[int, ...]:
        return tuple(seat for seat, score in enumerate(self.scores) if score >= self.rules.target)

    @property
    def _upcard(self) -> Card:
        return self.stock[0]

    def begin(self) -> None:
        self._calls = []
        self.announce(TurnedUp(self._upcard))
        self._ask_for_bid(self.left_of(self.dealer))

    def _ask_for_bid(self, seat: int) -> None:
        is_first_round = len(self._calls) < self.seats
        is_stuck = self.rules.stick_the_dealer and not is_first_round and seat == self.dealer
        self.ask(seat, "bid", _bids(self._upcard.suit, is_first_round, not is_stuck))

    def decide(self, seat: int, action: Card | Bid) -> None:
        if isinstance(action, Card):
            self.hands[seat] -= action
            self.announce(Discarded(seat, action), only=seat)
            self._lead()
            return
        call = Called(seat, action)
        self._calls.append(call)
        self.announce(call)
        if action.suit is not None:
            self._make_trumps(action.suit)
        elif len(self._calls) < 2 * self.seats:
            self._ask_for_bid(self.left_of(seat))
        else:  # Everyone has passed twice.
            self.end_hand([0] * self.seats)

    def _make_trumps(self, suit: Suit) -> None:
        self.set_trumps(_trumps_of(suit))
        if suit == self._upcard.suit:
            # The options are listed before the upcard joins the hand, so it cannot be discarded.
            self.ask(self.dealer, "discard", self.trick.trumps.sorted(self.hands[self.dealer]))
            self.hands[self.dealer] += self.stock
        else:
            self._lead()

    def _lead(self) -> None:
        maker = self._calls[-1]
        sitting_out = [partner(maker.seat)] if maker.bid.alone else []
        self.start_play(self.left_of(self.dealer), sitting_out=sitting_out)

    @staticmethod
    def _own_picture_parts(view: EuchreView) -> Iterator[Area | Fact]:
        is_refused = sum(isinstance(event, Called) for event in view.events) >= len(view.scores)
        for event in view.events:
            if isinstance(event, TurnedUp) and view.phase == "bid":
                yield Area("turned down" if is_refused else "turned up", (event.card,))
            elif isinstance(event, Called) and event.bid.suit is not None:
                yield Fact("called", str(event.bid), event.seat)

    def read(self, text: str) -> Card | Bid | None:
        words = text.lower().split()
        alone = words[-1:] == ["alone"]
        if alone:
            words.pop()
        call = " ".join(words)
        is_bidding = isinstance(self.legal_actions[0], Bid)
        if not is_bidding:
            return Card(call.removeprefix("discard"))
        if call in ("pass", "p") and not alone:
            return Bid()
        if call in ("order", "order up", "pick up", "o") or (alone and not call):
            return Bid(self._upcard.suit, alone)
        return Bid(call, alone)

    def score(self) -> list[int]:
        maker = self._calls[-1]
        makers = team(maker.seat)
        taken = sum(1 for trick in self.tricks if team(trick.best.seat) == makers)
        makers_points = defenders_points = 0
        if taken < _TRICKS_TO_MAKE:
            defenders_points = _POINTS_FOR_DEFENDERS
        elif taken < self.hand_size:
            makers_points = _POINTS_FOR_MAKING
        elif maker.bid.alone:
            makers_points = _POINTS_FOR_ALL_TRICKS_ALONE
        else:
            makers_points = _POINTS_FOR_ALL_TRICKS
        return [
            makers_points if team(seat) == makers else defenders_points
            for seat in range(self.seats)
        ]
