"""The game of Hearts: its options, the passing of cards, what may be played, and the points."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from itertools import combinations
from typing import Any, ClassVar, TypeAlias

import attrs
import numpy as np

from deckkit import packs
from deckkit._core.copying import never_changes
from deckkit._core.picture import Fact
from deckkit._core.rules.fields import rule
from deckkit._core.rules.game_rules import GameRules
from deckkit.arrays import IntArray
from deckkit.cards import Card, Cards, CardsLike, Suit, to_codes
from deckkit.cards._notation import CODES
from deckkit.tricks._game import TrickGame
from deckkit.tricks._trick import avoiding
from deckkit.tricks._trump_tables import any_played
from deckkit.tricks._view import View

QUEEN_OF_SPADES = Card("Qs")
JACK_OF_DIAMONDS = Card("Jd")
PASSED_CARDS = 3
_OPENING_LEAD = Card("2c")
_QUEEN_POINTS = 13
_JACK_POINTS = -10
_ALL_POINTS = 26
_PASS_STEPS = (1, 3, 2, 0)
"""How many seats to the left the cards go, hand by hand: left, right, across and nowhere."""


@never_changes
@attrs.frozen(kw_only=True)
class HeartsRules(GameRules):
    """The options of :class:`Hearts`."""

    rules_for = "Hearts"

    queen_breaks_hearts: bool = rule(False, "Hearts may be led once the queen of spades is played.")
    jack_of_diamonds: bool = rule(
        False, "The jack of diamonds counts -10. It is not needed to shoot the moon."
    )
    passing: bool = rule(True, "Three cards are passed: left, right, across and then not at all.")
    target: int = rule(
        100, "The score that ends the match, once one player alone is lowest.", least=1, most=10**6
    )


def _sorted(cards: CardsLike) -> Cards:
    return Cards(cards).sorted()


@never_changes
@attrs.frozen
class PassCards:
    """The action of passing three cards in :class:`Hearts`."""

    cards: Cards = attrs.field(converter=_sorted)

    def __str__(self) -> str:
        return f"pass {self.cards}"


@cache
def _pass_of(*codes: int) -> PassCards:
    """Return the pass of these sorted cards. Each turn to pass lists 286, so they are reused."""
    return PassCards(codes)


class _Passes:
    """Lists a hand's passes from an array, which is quicker than finding them one by one."""

    def __init__(self) -> None:
        self._by_codes = np.empty((CODES,) * PASSED_CARDS, object)
        self._is_made = np.zeros(self._by_codes.shape, np.bool_)

    def of_hand(self, hand: Cards) -> list[PassCards]:
        triples = np.sort(hand.codes).take(_places_of_passes(len(hand)))
        numbers = np.ravel_multi_index(tuple(triples), self._by_codes.shape)
        for row in (~self._is_made.take(numbers)).nonzero()[0]:
            codes = tuple(triples[:, row].tolist())
            self._by_codes[codes], self._is_made[codes] = _pass_of(*codes), True
        passes: list[PassCards] = self._by_codes.take(numbers).tolist()
        return passes


_all_passes = cache(_Passes)


@cache
def _places_of_passes(cards: int) -> IntArray:
    """Return each way to pick a pass from so many cards, as a column of places."""
    ways = list(combinations(range(cards), PASSED_CARDS))
    return np.array(ways, np.int64).reshape(-1, PASSED_CARDS).T.copy()


@never_changes
@attrs.frozen
class Passing:
    """Each seat passes to the one this many places to its left; 0 means that no one does."""

    steps: int


@never_changes
@attrs.frozen
class CardsPassed:
    """Cards changed hands. Only the two seats see this, and the receiver once all have chosen."""

    seat: int
    to: int
    cards: Cards


HeartsView: TypeAlias = View[HeartsRules, PassCards]


def penalty(card: Card) -> int:
    """Return the points that a card costs whoever takes it."""
    if card == QUEEN_OF_SPADES:
        return _QUEEN_POINTS
    return 1 if card.suit is Suit.HEARTS else 0


# The same facts by card code, since they are asked for at every turn.
_PENALTY_CARDS = to_codes([card for card in packs.STANDARD if penalty(card)])
_HEARTS = to_codes([card for card in packs.STANDARD if card.suit is Suit.HEARTS])
_HEARTS_AND_QUEEN = _HEARTS + to_codes(QUEEN_OF_SPADES)


class Hearts(TrickGame[HeartsRules, PassCards]):
    """Hearts for four. Each heart costs a point and the queen of spades 13; the lowest score wins.

    Seats choose their passes from seat 0 on. The deuce of clubs leads. No point may be played to
    the first trick, nor a heart led until one has been played, unless the hand holds nothing else.
    A player who takes all 26 points scores none, and the others 26 each.

    >>> from deckkit import play_bots, tricks
    >>> game = tricks.Hearts(rng=1)
    >>> game.deal()
    >>> play_bots(game, tricks.hearts_bot)
    >>> sum(game.scores)
    26
    """

    rules_class: ClassVar[type] = HeartsRules
    lowest_wins: ClassVar[bool] = True
    unsaved: ClassVar[tuple[str, ...]] = ("_passes", "_foreseen")

    _saved_attributes = ()
    _passes: list[CardsPassed]
    _foreseen: tuple[PassCards, ...] = ()
    """The next passes, while a sampled hand is played up to its view."""

    @property
    def winners(self) -> tuple[int, ...]:
        lowest = min(self.scores)
        is_over = max(self.scores) >= self.rules.target and self.scores.count(lowest) == 1
        return (self.scores.index(lowest),) if is_over else ()

    @property
    def _pass_steps(self) -> int:
        """How many seats to the left this hand's cards are passed."""
        if not self.rules.passing:
            return 0
        return _PASS_STEPS[(self.hands_dealt - 1) % len(_PASS_STEPS)]

    @staticmethod
    def _own_picture_parts(view: HeartsView) -> Iterator[Fact]:
        for event in view.events:
            if isinstance(event, Passing) and view.phase == "pass":
                yield Fact("passing", {1: "left", 2: "across", 3: "right"}[event.steps])
        for seat in range(len(view.scores)):
            taken = [
                card for trick in view.tricks if trick.best.seat == seat for card in trick.cards
            ]
            has_jack = view.rules.jack_of_diamonds and JACK_OF_DIAMONDS in taken
            yield Fact("points", str(sum(map(penalty, taken)) + _JACK_POINTS * has_jack), seat)

    def begin(self) -> None:
        self._passes = []
        self.announce(Passing(self._pass_steps))
        self._pass_or_lead()

    def _pass_or_lead(self) -> None:
        """Ask the next seat for its pass. Once all have chosen, hand the cards over and play."""
        next_seat = len(self._passes)
        if self._pass_steps and next_seat < self.seats:
            self.ask(next_seat, "pass", self._passes_for(next_seat))
            return
        for passed in self._passes:
            self.hands[passed.to] += passed.cards
            self.announce(passed, only=passed.to)
        leader = next(seat for seat, hand in enumerate(self.hands) if _OPENING_LEAD in hand)
        self.start_play(leader)

    def _passes_for(self, seat: int) -> Iterable[PassCards]:
        if self._foreseen:  # Listing all 286 would take as long as the rest of the sample.
            only, self._foreseen = self._foreseen[:1], self._foreseen[1:]
            return only
        return _all_passes().of_hand(self.hands[seat])

    def _foresee(self, decisions: Sequence[Any]) -> None:
        if type(self) is Hearts:  # A subclass may have other decisions.
            self._foreseen = tuple(decisions)

    def decide(self, seat: int, action: Card | PassCards) -> None:
        cards = action.cards if isinstance(action, PassCards) else Cards(action)
        passed = CardsPassed(seat, to=(seat + self._pass_steps) % self.seats, cards=cards)
        self.hands[seat] -= cards
        self._passes.append(passed)
        self.announce(passed, only=seat)
        self._pass_or_lead()

    def read(self, text: str) -> Card | PassCards | None:
        cards = Cards(text.lower().strip().removeprefix("pass"))
        if len(cards) == PASSED_CARDS:  # The one that is listed is quicker to find.
            return _pass_of(*sorted(cards.code_bytes))
        return Card(text) if len(cards) == 1 else PassCards(cards)

    def playable(self, seat: int) -> Cards:
        cards = super().playable(seat)
        hand = self._this_round
        is_first_trick, is_leading = not hand.tricks, not hand.trick.plays
        if is_first_trick:
            return Cards(_OPENING_LEAD) if is_leading else avoiding(cards, _PENALTY_CARDS)
        if is_leading and not self._hearts_are_broken():
            return avoiding(cards, _HEARTS)
        return cards

    def _hearts_are_broken(self) -> bool:
        breakers = _HEARTS_AND_QUEEN if self.rules.queen_breaks_hearts else _HEARTS
        return any_played(self.tricks, breakers)

    def score(self) -> list[int]:
        points = [0] * self.seats
        for trick in self.tricks:
            costly = [play.card for play in trick.plays if play.card.code in _PENALTY_CARDS]
            if costly:
                points[trick.best.seat] += sum(map(penalty, costly))
        if _ALL_POINTS in points:  # Someone shot the moon.
            points = [_ALL_POINTS - taken for taken in points]
        if self.rules.jack_of_diamonds:
            for trick in self.tricks:
                if JACK_OF_DIAMONDS in trick.cards:
                    points[trick.best.seat] += _JACK_POINTS
        return points
