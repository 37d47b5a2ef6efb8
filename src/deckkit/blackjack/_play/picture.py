"""A blackjack view as a picture of the table."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

from deckkit._core.picture import Area, Choice, Fact, Picture
from deckkit._support.money import money_text

if TYPE_CHECKING:
    from deckkit.blackjack._play.view import Seat, View


def picture_of(view: View) -> Picture:
    dealer = view.dealer
    hole = (None,) if len(dealer) == 1 else ()
    areas = [Area("dealer", (*dealer.cards, *hole))]
    facts = [Fact("dealer has", str(dealer))] if len(dealer) else []
    for number, seat in enumerate(view.seats):
        if seat is None:
            continue
        facts.append(Fact("chips", money_text(seat.chips), number))
        for index, hand in enumerate(seat.hands):
            name = f"hand {index + 1}" if len(seat.hands) > 1 else "hand"
            areas.append(Area(name, tuple(hand.cards), number))
            facts.append(Fact(name, ", ".join(_about_hand(seat, index)), number))
        if number == view.turn and len(seat.hands) > 1:
            facts.append(Fact("playing", f"hand {view.hand_index + 1}", number))
        for name, amount in (("insurance", seat.insurance), *seat.side_bets):
            if amount:
                facts.append(Fact(name, money_text(amount), number))
    choices = tuple(Choice(action.value) for action in view.legal_actions)
    return Picture(view.seat, view.turn, tuple(areas), tuple(facts), choices)


def _about_hand(seat: Seat, index: int) -> Iterator[str]:
    """List a hand's total, what is staked on it, and what it has won."""
    yield str(seat.hands[index])
    if seat.bets[index]:
        yield f"bet {money_text(seat.bets[index])}"
    if seat.free_bets[index]:
        yield f"free bet {money_text(seat.free_bets[index])}"
    if seat.results:
        yield f"net {money_text(seat.results[index].net, signed=True)}"
