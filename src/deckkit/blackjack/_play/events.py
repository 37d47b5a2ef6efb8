"""The events of a round of blackjack, all of which are public, and the result of a hand."""

from __future__ import annotations

from fractions import Fraction
from typing import TypeAlias

import attrs

from deckkit._event_log import SeveralEvents
from deckkit._support.money import Amount, to_exact
from deckkit.blackjack._house.enums import Action, Outcome
from deckkit.blackjack._house.hand import Hand
from deckkit.cards import CARDS, Card


@attrs.frozen(slots=False)  # A frozen class without slots is quicker to make.
class Result:
    """How one hand ended."""

    outcome: Outcome
    net: Fraction
    """Chips won or lost. A seat's insurance is counted in with its first hand."""
    hand: Hand
    bet: Fraction
    """The stake, doubled if the hand was."""
    insurance: Fraction
    """The part of ``net`` that came from insurance."""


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

Payout: TypeAlias = tuple[Outcome, Amount, Hand, Amount, Amount]
"""The fields of a :class:`Result` as a round keeps them: outcome, net, hand, bet and insurance."""


def result_of(payout: Payout) -> Result:
    outcome, net, hand, bet, insurance = payout
    return Result(outcome, to_exact(net), hand, to_exact(bet), to_exact(insurance))


# A round holds card codes and plain amounts. The event log calls these to make events of them.


def round_opened(shuffled: bool, bets: dict[int, Amount], face_up: bytes) -> SeveralEvents[Event]:
    """Make the events that start a round: any shuffle, each seat's bet, and the face-up cards."""
    events: SeveralEvents[Event] = SeveralEvents()
    if shuffled:
        events.append(Shuffled(mid_round=False))
    for seat, bet in bets.items():
        events.append(BetPlaced(seat, to_exact(bet)))
    receivers = [*bets, None, *bets]  # Each seat, the dealer, and each seat again.
    for receiver, code in zip(receivers, face_up, strict=True):
        events.append(card_dealt(receiver, 0, code))
    return events


def card_dealt(seat: int | None, hand_index: int, code: int) -> CardDealt:
    return CardDealt(seat, hand_index, CARDS[code])


def hole_card_revealed(code: int) -> HoleCardRevealed:
    return HoleCardRevealed(CARDS[code])


def settled(seat: int, hand_index: int, payout: Payout) -> Settled:
    return Settled(seat, hand_index, result_of(payout))
