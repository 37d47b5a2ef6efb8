"""The events of a round of blackjack, all of which are public, and the result of a hand."""

from __future__ import annotations

from fractions import Fraction
from typing import TypeAlias

import attrs

from deckkit._core.made_events import SeveralEvents
from deckkit._support.money import Amount, to_exact
from deckkit.blackjack._house.bonuses import Bonus
from deckkit.blackjack._house.enums import Action, Outcome
from deckkit.blackjack._house.hand import Hand
from deckkit.cards import CARDS, Card


@attrs.frozen
class SideResult:
    """How one side bet ended."""

    name: str
    bet: Fraction
    outcome: str
    """The line of the pay table that it won, or else ``"lose"`` or ``"void"``."""
    net: Fraction


@attrs.frozen(slots=False)  # A frozen class without slots is quicker to make.
class Result:
    """How one hand ended."""

    outcome: Outcome
    net: Fraction
    """Chips won or lost. A seat's insurance and side bets are counted in with its first hand."""
    hand: Hand
    bet: Fraction
    """The player's own stake, doubles included."""
    insurance: Fraction
    """The part of ``net`` that came from insurance."""
    free_bet: Fraction = attrs.field(default=Fraction(0), repr=False)
    """What the house staked on the hand, by a free double or split."""
    bonus: Bonus | None = attrs.field(default=None, repr=False)
    """The bonus that the hand was paid."""
    side_bets: tuple[SideResult, ...] = attrs.field(default=(), repr=False)
    """With a seat's first hand, its side bets."""


@attrs.frozen
class Shuffled:
    """The shoe was shuffled, or with ``mid_round`` it ran out and the discards came back."""

    mid_round: bool


@attrs.frozen
class BetPlaced:
    """A seat made its opening bet."""

    seat: int
    amount: Fraction


@attrs.frozen
class CardDealt:
    """A card was dealt face up to one of a seat's hands, or to the dealer (seat ``None``)."""

    seat: int | None
    hand_index: int
    card: Card


@attrs.frozen
class Acted:
    """A seat made a decision."""

    seat: int
    hand_index: int
    action: Action


@attrs.frozen
class DealerPeeked:
    """The dealer checked the hole card."""

    blackjack: bool


@attrs.frozen
class HoleCardRevealed:
    """The dealer turned the hole card over."""

    card: Card


@attrs.frozen
class Settled:
    """A hand was paid, lost or returned."""

    seat: int
    hand_index: int
    result: Result


Event: TypeAlias = (
    Shuffled | BetPlaced | CardDealt | Acted | DealerPeeked | HoleCardRevealed | Settled
)

Payout: TypeAlias = tuple[
    Outcome, Amount, Hand, Amount, Amount, Amount, Bonus | None, tuple[SideResult, ...]
]
"""The fields of a :class:`Result`, in their order, as a round keeps them."""


def result_of(payout: Payout) -> Result:
    outcome, net, hand, bet, insurance, free_bet, bonus, side_bets = payout
    return Result(
        outcome,
        to_exact(net),
        hand,
        to_exact(bet),
        to_exact(insurance),
        to_exact(free_bet),
        bonus,
        side_bets,
    )


# A round holds card codes and plain amounts. The event log calls these to make events of them.


def round_opened(shuffled: bool, bets: dict[int, Amount], face_up: bytes) -> SeveralEvents:
    """Make the events that start a round: any shuffle, each seat's bet, and the face-up cards."""
    events: list[Event] = []
    if shuffled:
        events.append(Shuffled(mid_round=False))
    for seat, bet in bets.items():
        events.append(BetPlaced(seat, to_exact(bet)))
    receivers = [*bets, None, *bets]  # Each seat, the dealer, and each seat again.
    for receiver, code in zip(receivers, face_up, strict=True):
        events.append(card_dealt(receiver, 0, code))
    return SeveralEvents(events)


def card_dealt(seat: int | None, hand_index: int, code: int) -> CardDealt:
    return CardDealt(seat, hand_index, CARDS[code])


def hole_card_revealed(code: int) -> HoleCardRevealed:
    return HoleCardRevealed(CARDS[code])


def settled(seat: int, hand_index: int, payout: Payout) -> Settled:
    return Settled(seat, hand_index, result_of(payout))
