"""What a seat may know."""

from __future__ import annotations

from fractions import Fraction
from typing import TypeAlias

import attrs

from deckkit._support.money import Amount, to_exact
from deckkit.blackjack._house.enums import Action, Phase
from deckkit.blackjack._house.hand import Hand, hand_of
from deckkit.blackjack._house.rules import Rules
from deckkit.blackjack._house.rulings import VALUE_LABELS
from deckkit.blackjack._house.shoe import Counts, count_values
from deckkit.blackjack._play.events import Event, LogEntry, Result, read_log
from deckkit.blackjack._play.round import Payout, result_of
from deckkit.cards import CARDS, Card, Cards, from_codes
from deckkit.errors import IllegalActionError

Place: TypeAlias = tuple[
    str, Amount, tuple[Hand, ...], tuple[Amount, ...], Amount, tuple[Payout, ...]
]


@attrs.frozen
class Seat:
    """A player's place at the table, as everyone sees it."""

    name: str
    chips: Fraction
    """Chips that are not at stake."""
    hands: tuple[Hand, ...]
    """Empty if the seat is not in the round."""
    bets: tuple[Fraction, ...]
    """On each hand, doubled if the hand was."""
    insurance: Fraction
    """The insurance bet."""
    results: tuple[Result, ...]
    """Empty until the round is over."""


def _seat(place: Place) -> Seat:
    name, chips, hands, stakes, insurance, payouts = place
    results = tuple(map(result_of, payouts))
    return Seat(
        name, to_exact(chips), hands, tuple(map(to_exact, stakes)), to_exact(insurance), results
    )


# A bot gets a view for every decision, so a view holds raw state and converts what is asked for.
@attrs.frozen(slots=False)
class View:
    """A frozen snapshot of the table, without the hole card or the order of the shoe.

    >>> table = bj.Table(bj.Rules(), [bj.Player("Ada")], deck=Deck.stacked("Tc 9h 6d Ks"))
    >>> table.deal([10])
    >>> view = table.view(0)
    >>> view.hand, view.upcard, view.unseen["T"]
    (Hand('Tc 6d'), Card('9h'), 95)
    """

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
    _places: tuple[Place | None, ...] = attrs.field(repr=False)
    _dealer: bytes = attrs.field(repr=False)
    _shoe: Counts = attrs.field(repr=False)
    _discarded: bytes = attrs.field(repr=False)
    _face_up: bytes = attrs.field(repr=False)
    _log: tuple[LogEntry, ...] = attrs.field(repr=False, hash=False)

    @property
    def seats(self) -> tuple[Seat | None, ...]:
        """Everyone's chips, hands and results; ``None`` marks an empty seat."""
        return tuple(None if place is None else _seat(place) for place in self._places)

    @property
    def dealer(self) -> Hand:
        """The dealer's face-up cards."""
        return hand_of(self._dealer)

    @property
    def hand(self) -> Hand:
        """This seat's hand: the one being played, or else its first."""
        place = None if self.seat is None else self._places[self.seat]
        if place is None or not place[2]:
            raise IllegalActionError("this seat has no hand in the round")
        return place[2][self.hand_index if self.turn == self.seat else 0]

    @property
    def upcard(self) -> Card:
        """The dealer's first card."""
        if not self._dealer:
            raise IllegalActionError("no round has been dealt")
        return CARDS[self._dealer[0]]

    @property
    def events(self) -> tuple[Event, ...]:
        """This round's events so far."""
        return read_log(self._log)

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
            label: max(0, held - gone)
            for label, held, gone in zip(VALUE_LABELS.values(), self._shoe, seen, strict=True)
        }
