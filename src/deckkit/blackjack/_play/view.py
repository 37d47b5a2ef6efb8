"""What a seat at a blackjack table may know."""

from __future__ import annotations

from collections.abc import Sequence
from fractions import Fraction
from typing import TYPE_CHECKING, ClassVar, Final, TypeAlias

import attrs

from deckkit._core.catalog import entry_named
from deckkit._core.event_log import Entry, EventLog
from deckkit._core.picture import Picture
from deckkit._support.money import Amount, to_exact
from deckkit.blackjack._house import rulings
from deckkit.blackjack._house.enums import Action, Phase
from deckkit.blackjack._house.hand import Hand, hand_of, situation_of_hand
from deckkit.blackjack._house.rules import Rules
from deckkit.blackjack._house.rulings import VALUE_LABELS, VALUE_OF_CODE, Situation, Stake
from deckkit.blackjack._house.shoe import Counts, count_values
from deckkit.blackjack._play.events import Event, Payout, Result, result_of
from deckkit.blackjack._play.picture import picture_of
from deckkit.blackjack._play.player import Wagers
from deckkit.cards import CARDS, Card, Cards, from_codes
from deckkit.errors import IllegalActionError
from deckkit.randomness import RngLike

if TYPE_CHECKING:
    from deckkit.blackjack._play.table import Table

RawSeat: TypeAlias = tuple[
    str, Amount, tuple[Hand, ...], tuple[Stake, ...], Amount, Amount, Wagers, tuple[Payout, ...]
]
"""A :class:`Seat` as a round keeps it: name, chips, hands, stakes, opening bet, insurance, side
bets and payouts. It is a plain tuple because one is made for every seat at every decision."""
# Where a RawSeat has some of those.
_CHIPS: Final = 1
_HANDS: Final = 2
_STAKES: Final = 3
_OPENING_BET: Final = 4


@attrs.frozen
class Seat:
    """A player's place at the table, as everyone sees it."""

    name: str
    chips: Fraction
    """Chips that are not at stake."""
    hands: tuple[Hand, ...]
    """Empty if the seat is not in the round."""
    bets: tuple[Fraction, ...]
    """The player's own stake on each hand, doubles included."""
    insurance: Fraction
    """The insurance bet."""
    results: tuple[Result, ...]
    """Empty until the round is over."""
    opening_bet: Fraction = attrs.field(default=Fraction(0), repr=False)
    """0 if the seat is not in the round."""
    free_bets: tuple[Fraction, ...] = attrs.field(default=(), repr=False)
    """What the house has staked on each hand, by free doubles and splits."""
    doubles: tuple[int, ...] = attrs.field(default=(), repr=False)
    """How often each hand has doubled."""
    side_bets: tuple[tuple[str, Fraction], ...] = attrs.field(default=(), repr=False)
    """The name and the amount of each side bet."""


def _seat_of(raw: RawSeat) -> Seat:
    name, chips, hands, stakes, bet, insurance, side_bets, payouts = raw
    return Seat(
        name=name,
        chips=to_exact(chips),
        hands=hands,
        bets=tuple(to_exact(bet * stake.own) for stake in stakes),
        insurance=to_exact(insurance),
        results=tuple(map(result_of, payouts)),
        opening_bet=to_exact(bet),
        free_bets=tuple(to_exact(bet * stake.free) for stake in stakes),
        doubles=tuple(stake.doubles for stake in stakes),
        side_bets=tuple((side_bet.name, to_exact(amount)) for side_bet, amount in side_bets),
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
    _raw_seats: Sequence[RawSeat | None] = attrs.field(repr=False)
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
        return tuple(None if raw is None else _seat_of(raw) for raw in self._raw_seats)

    @property
    def dealer(self) -> Hand:
        """The dealer's face-up cards."""
        return hand_of(self._dealer)

    @property
    def hand(self) -> Hand:
        """This seat's hand: the one being played, or else its first."""
        raw = None if self.seat is None else self._raw_seats[self.seat]
        if raw is None or not raw[_HANDS]:
            raise IllegalActionError("this seat has no hand in the round")
        return raw[_HANDS][self.hand_index if self.turn == self.seat else 0]

    @property
    def free_actions(self) -> tuple[Action, ...]:
        """Those of the legal actions that the house would stake: a free double or split."""
        if not self.legal_actions:
            return ()
        situation = self._situation()
        return tuple(
            action
            for action in self.legal_actions
            if rulings.is_free(self.rules, situation, action)
        )

    def picture(self) -> Picture:
        """Return the table as any front end can draw it."""
        return picture_of(self)

    def sample_game(self, rng: RngLike = None) -> Table:
        """Return a table that fits this view, with the hidden cards :doc:`sampled </sampling>`."""
        table: Table = entry_named("blackjack").game_class.sampled_from(self, rng)
        return table

    def _acting_seat(self) -> RawSeat:
        raw = self._raw_seats[self.seat] if self.legal_actions and self.seat is not None else None
        if raw is None:
            raise IllegalActionError("it is not this seat's turn")
        return raw

    def _situation(self) -> Situation:
        """Describe the hand that this seat is to play."""
        raw = self._acting_seat()
        hands, stake = raw[_HANDS], raw[_STAKES][self.hand_index]
        upcard = VALUE_OF_CODE[self._dealer[0]]
        return situation_of_hand(self.rules, hands[self.hand_index], upcard, len(hands), stake)

    def _can_pay(self) -> bool:
        """Whether this seat's chips cover the stake on its hand again."""
        raw = self._acting_seat()
        return raw[_CHIPS] >= raw[_OPENING_BET] * raw[_STAKES][self.hand_index].size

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
