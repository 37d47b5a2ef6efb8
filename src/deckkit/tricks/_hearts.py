"""Hearts."""

from __future__ import annotations

from functools import cache
from itertools import combinations
from typing import TypeAlias

import attrs

from deckkit._support.checks import quote
from deckkit._support.rule_fields import in_range, is_bool, plain_bool, plain_int, replace
from deckkit.cards import Card, Cards, CardsLike, Suit
from deckkit.deck import Deck
from deckkit.errors import ArgumentError
from deckkit.randomness import RngLike
from deckkit.tricks._game import TrickGame
from deckkit.tricks._view import View

QUEEN, JACK, OPENING_LEAD = Cards("Qs Jd 2c")
ALL_POINTS, JACK_POINTS, PASSED_CARDS = 26, -10, 3
_PASS_STEPS = (1, 3, 2, 0)


@attrs.frozen(kw_only=True)
class HeartsRules:
    """The options of :class:`Hearts`."""

    queen_breaks_hearts: bool = attrs.field(default=False, converter=plain_bool, validator=is_bool)
    """Whether hearts may be led once the queen of spades has been played."""
    jack_of_diamonds: bool = attrs.field(default=False, converter=plain_bool, validator=is_bool)
    """Whether it counts -10. It is not needed to shoot the moon."""
    passing: bool = attrs.field(default=True, converter=plain_bool, validator=is_bool)
    """Whether three cards are passed: left, right, across and then not at all."""
    target: int = attrs.field(default=100, converter=plain_int, validator=in_range(1, 10**6))
    """The match ends once a score reaches this and one player alone is lowest."""

    def replace(self, /, **changes: object) -> HeartsRules:
        """Return a copy with some fields changed."""
        return replace(self, changes)


def _sorted(cards: CardsLike) -> Cards:
    return Cards(cards).sorted()


@attrs.frozen
class PassCards:
    """The action of passing three cards in :class:`Hearts`."""

    cards: Cards = attrs.field(converter=_sorted)

    def __str__(self) -> str:
        return f"pass {self.cards}"


_pass_of = cache(PassCards)  # Every turn lists 286 of them.


@attrs.frozen
class Passing:
    """Each seat passes to the one this many places to its left; 0 means that no one does."""

    steps: int


@attrs.frozen
class CardsPassed:
    """Cards changed hands. Only the two seats see this, and the receiver once all have chosen."""

    seat: int
    to: int
    cards: Cards


HeartsView: TypeAlias = View[HeartsRules, PassCards]


def penalty(card: Card) -> int:
    return 13 if card == QUEEN else int(card.suit is Suit.HEARTS)


class Hearts(TrickGame[HeartsRules, PassCards]):
    """Hearts for four. Each heart costs a point and the queen of spades 13; the lowest score wins.

    Seats choose their passes from seat 0 on. The deuce of clubs leads. No point may be played to
    the first trick, nor a heart led until one has been played, unless the hand holds nothing else.
    A player who takes all 26 points scores none, and the others 26 each.

    >>> game = tricks.Hearts(rng=1)
    >>> game.deal()
    >>> play_bots(game, tricks.hearts_bot)
    >>> sum(game.scores)
    26
    """

    def __init__(
        self, rules: HeartsRules | None = None, *, rng: RngLike = None, deck: Deck | None = None
    ) -> None:
        if not isinstance(rules, HeartsRules | None):
            raise ArgumentError(f"expected HeartsRules, not {quote(rules)}")
        super().__init__(rules or HeartsRules(), rng=rng, deck=deck)
        self._passes: list[CardsPassed] = []

    @property
    def winners(self) -> tuple[int, ...]:
        lowest = min(self.scores)
        is_over = max(self.scores) >= self.rules.target and self.scores.count(lowest) == 1
        return (self.scores.index(lowest),) * is_over

    @property
    def _steps(self) -> int:
        return _PASS_STEPS[(self.hands_dealt - 1) % len(_PASS_STEPS)] * self.rules.passing

    def begin(self) -> None:
        self._passes = []
        self.announce(Passing(self._steps))
        self._pass_or_lead()

    def _pass_or_lead(self) -> None:
        if self._steps and (seat := len(self._passes)) < self.seats:
            self.ask(
                seat,
                "pass",
                map(_pass_of, combinations(sorted(self.hands[seat]._codes), PASSED_CARDS)),
            )
            return
        for passed in self._passes:
            self.hands[passed.to] += passed.cards
            self.announce(passed, only=passed.to)
        self.start_play(next(seat for seat, hand in enumerate(self.hands) if OPENING_LEAD in hand))

    def decide(self, seat: int, action: Card | PassCards) -> None:
        cards = action.cards if isinstance(action, PassCards) else Cards(action)
        self.hands[seat] -= cards
        self._passes.append(CardsPassed(seat, (seat + self._steps) % self.seats, cards))
        self.announce(self._passes[-1], only=seat)
        self._pass_or_lead()

    def read(self, text: str) -> Card | PassCards | None:
        cards = Cards(text.lower().strip().removeprefix("pass"))
        return Card(text) if len(cards) == 1 else PassCards(cards)

    def playable(self, seat: int) -> Cards:
        cards, is_leading = super().playable(seat), not self.trick.plays
        if not self.tricks:
            allowed = (
                [OPENING_LEAD] if is_leading else [card for card in cards if not penalty(card)]
            )
        elif is_leading and not self._hearts_are_broken():
            allowed = [card for card in cards if card.suit is not Suit.HEARTS]
        else:
            return cards
        return Cards(allowed) or cards

    def _hearts_are_broken(self) -> bool:
        played = (play.card for trick in self.tricks for play in trick.plays)
        return any(
            penalty(card) and (card != QUEEN or self.rules.queen_breaks_hearts) for card in played
        )

    def score(self) -> list[int]:
        points = [0] * self.seats
        for trick in self.tricks:
            points[trick.best.seat] += sum(map(penalty, trick.cards))
        if ALL_POINTS in points:
            points = [ALL_POINTS - taken for taken in points]
        for trick in self.tricks:
            points[trick.best.seat] += JACK_POINTS * (
                self.rules.jack_of_diamonds and JACK in trick.cards
            )
        return points
