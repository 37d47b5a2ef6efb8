"""What a seat at a blackjack table may know."""

from __future__ import annotations

from collections.abc import Sequence
from fractions import Fraction
from typing import ClassVar, Final, TypeAlias

import attrs

from deckkit._event_log import Entry, EventLog
from deckkit._support.money import Amount, to_exact
from deckkit.blackjack._house.enums import Action, Phase
from deckkit.blackjack._house.hand import Hand, hand_of
from deckkit.blackjack._house.rules import Rules
from deckkit.blackjack._house.rulings import VALUE_LABELS
from deckkit.blackjack._house.shoe import Counts, count_values
from deckkit.blackjack._play.events import Event, Payout, Result, result_of
from deckkit.cards import CARDS, Card, Cards, from_codes
from deckkit.errors import IllegalActionError

RawSeat: TypeAlias = tuple[
    str, Amount, tuple[Hand, ...], tuple[Amount, ...], Amount, tuple[Payout, ...]
]
"""The fields of a :class:`Seat` as a round keeps them: name, chips, hands, bets, insurance and
payouts. It is a plain tuple because one is made for every seat at every decision."""
_HANDS: Final = 2  # Where a RawSeat has its hands.


@attrs.frozen
class Seat:
    """A player's place at the table, as everyone sees it."""

    name: str
    chips: Fraction
    """Chips that are not at stake."""
    hands: tuple[Hand, ...]
    """Empty if the seat is not in the round."""
    bets: tuple[Fraction, ...]
    """The stake on each hand, doubled if the hand was."""
    insurance: Fraction
    """The insurance bet."""
    results: tuple[Result, ...]
    """Empty until the round is over."""


def _seat_of(raw: RawSeat) -> Seat:
    name, chips, hands, bets, insurance, payouts = raw
    return Seat(
        name=name,
        chips=to_exact(chips),
        hands=hands,
        bets=tuple(map(to_exact, bets)),
        insurance=to_exact(insurance),
        results=tuple(map(result_of, payouts)),
    )


# A bot gets a view for every decision, so a view holds raw state and converts what is asked for.
@attrs.frozen(slots=False)
class View:
    """A frozen snapshot of the table, without the hole card or the order of the shoe.

    >>> from deckkit import Deck
    >>> from deckkit import blackjack as bj
    >>> deck = Deck.stacked("Tc 9h 6d Ks")
    >>> table = bj.Table(bj.Rules(), [bj.Player("Ada")], deck=deck)
    >>> table.deal([10])
    >>> view = table.view(0)
    >>> view.hand, view.upcard, view.unseen["T"]
    (Hand('Tc 6d'), Card('9h'), 95)
    """

    _PLAIN_PROPERTIES: ClassVar = ("seats", "dealer", "events", "discards", "unseen")

    rules: Rules
    seat: int | None
    """Whose view this is; ``None`` for a spectator."""
    turn: int | None
    phase: Phase
    hand_index: int
    """Which of the acting seat's hands is being played."""
    legal_actions: tuple[Action, ...]
    """Empty unless it is this seat's turn."""
    shuffle_due: bool
    """Between rounds, whether the next one starts with a shuffle."""
    _places: Sequence[RawSeat | None] = attrs.field(repr=False)
    """The raw state of each seat; ``None`` if it is empty."""
    _dealer: bytes = attrs.field(repr=False)
    """The codes of the dealer's face-up cards."""
    _shoe: Counts = attrs.field(repr=False)
    """How many cards of each value the whole shoe has."""
    _discarded: bytes = attrs.field(repr=False)
    _face_up: bytes = attrs.field(repr=False)
    _log: Sequence[Entry] = attrs.field(repr=False, hash=False)

    @property
    def seats(self) -> tuple[Seat | None, ...]:
        """Everyone's chips, hands and results; ``None`` marks an empty seat."""
        return tuple(None if raw is None else _seat_of(raw) for raw in self._places)

    @property
    def dealer(self) -> Hand:
        """The dealer's face-up cards."""
        return hand_of(self._dealer)

    @property
    def hand(self) -> Hand:
        """This seat's hand: the one being played, or else its first."""
        raw = None if self.seat is None else self._places[self.seat]
        if raw is None or not raw[_HANDS]:
            raise IllegalActionError("this seat has no hand in the round")
        return raw[_HANDS][self.hand_index if self.turn == self.seat else 0]

    @property
    def upcard(self) -> Card:
        """The dealer's first card."""
        if not self._dealer:
            raise IllegalActionError("no round has been dealt")
        return CARDS[self._dealer[0]]

    @property
    def events(self) -> tuple[Event, ...]:
        """This round's events so far."""
        return EventLog[Event](self._log).seen_by(self.seat)

    @property
    def discards(self) -> Cards:
        """The cards of finished rounds since the last shuffle."""
        return from_codes(self._discarded)

    @property
    def seen(self) -> Cards:
        """The discards, and then this round's face-up cards."""
        return from_codes(self._discarded + self._face_up)

    @property
    def unseen(self) -> dict[str, int]:
        """How many cards of each value, ``"A"`` to ``"T"``, are in the shoe or the hole."""
        seen = count_values(self._discarded + self._face_up)
        return {  # A stacked deck may repeat a card more often than any shoe could.
            label: max(0, total - gone)
            for label, total, gone in zip(VALUE_LABELS.values(), self._shoe, seen, strict=True)
        }
