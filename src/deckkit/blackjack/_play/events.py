"""What everyone at the table sees happen."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from fractions import Fraction
from typing import TypeAlias

import attrs

from deckkit._support.money import Amount, to_exact
from deckkit.blackjack._house.enums import Action, Outcome
from deckkit.blackjack._house.hand import Hand
from deckkit.cards import CARDS, Card


@attrs.frozen(slots=False)  # Quicker to make.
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

# Most rounds are never read, so a round logs only how to make each event: a function and its
# arguments.
LogEntry: TypeAlias = tuple[Callable[..., Event | list[Event]], *tuple[object, ...]]


def read_log(log: Iterable[LogEntry]) -> tuple[Event, ...]:
    events: list[Event] = []
    for make, *arguments in log:
        made = make(*arguments)
        events += made if isinstance(made, list) else [made]
    return tuple(events)


def opening(shuffled: bool, bets: dict[int, Amount], face_up: bytes) -> list[Event]:
    return [
        *[Shuffled(mid_round=False)] * shuffled,
        *(BetPlaced(seat, to_exact(bet)) for seat, bet in bets.items()),
        *(
            card_dealt(seat, 0, code)
            for seat, code in zip([*bets, None, *bets], face_up, strict=True)
        ),
    ]


def card_dealt(seat: int | None, hand_index: int, code: int) -> CardDealt:
    return CardDealt(seat, hand_index, CARDS[code])


def hole_card(code: int) -> HoleCardRevealed:
    return HoleCardRevealed(CARDS[code])
