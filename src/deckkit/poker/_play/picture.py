"""A poker view as a picture of the table."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from typing import TYPE_CHECKING

from deckkit._core.picture import Area, Choice, Fact, Picture
from deckkit.cards import Card
from deckkit.poker._play.betting import pots_of
from deckkit.poker._play.events import Acted, Discarded, Posted, Returned, Showed, Won
from deckkit.poker._play.positions import stakes_of

if TYPE_CHECKING:
    from deckkit.poker._play.view import Seat, View

_FEWEST_PLAYERS = 2


def picture_of(view: View) -> Picture:
    streets = view.rules.variant.streets
    has_board = bool(view.board) or any(street.board for street in streets)
    areas = [Area("board", tuple(view.board))] if has_board else []
    facts = [] if view.button is None else [Fact("dealer", "", view.button)]
    if view.turn is not None:
        facts += _pots(view)
    for number, seat in enumerate(view.seats):
        if seat is not None:
            areas.append(Area("hand", _dealt_face_down(view, number, seat), number))
            if any(street.up for street in streets):
                areas.append(Area("face up", tuple(seat.up) if seat.in_hand else (), number))
            facts += _facts_of(view, number, seat)
    return Picture(view.seat, view.turn, tuple(areas), tuple(facts), tuple(_choices(view)))


def _pots(view: View) -> list[Fact]:
    """Return the pot or, where players are all in for less than others, each of the pots."""
    put_in, dead_money = [0] * len(view.seats), 0
    antes_are_dead = stakes_of(view.rules, _FEWEST_PLAYERS).antes_are_dead
    for event in view.events:
        match event:
            case Posted(_, "ante", amount) if antes_are_dead:
                dead_money += amount
            case Posted(seat, _, amount) | Acted(seat, _, amount):
                put_in[seat] += amount
            case Returned(seat, amount):
                put_in[seat] -= amount
    # Anyone with chips may yet match the largest bet, so only those who are all in close a pot.
    all_in = [at for at, seat in enumerate(view.seats) if seat and seat.in_hand and not seat.chips]
    main, *sides = pots_of(put_in, [*all_in, put_in.index(max(put_in))], dead_money) or [(0, [])]
    named = [Fact(f"side pot {number}", str(pot[0])) for number, pot in enumerate(sides, 1)]
    return [Fact("main pot" if sides else "pot", str(main[0])), *named]


def _dealt_face_down(view: View, number: int, seat: Seat) -> tuple[Card | None, ...]:
    if not seat.in_hand:
        return ()
    if known := (view.cards if number == view.seat else seat.shown):
        return tuple(sorted((Counter(known) - Counter(seat.up)).elements(), reverse=True))
    if Showed(number, seat.shown) in view.events:  # The cards were mucked.
        return ()
    so_far = view.rules.variant.streets[: view.street + 1]
    # When the pack runs short in stud, a shared card takes the place of each player's own.
    dealt = sum(street.down + street.up + street.board for street in so_far) - len(view.board)
    gone = sum(one.count for one in view.events if type(one) is Discarded and one.seat == number)
    return (None,) * (dealt - gone - len(seat.up))


def _facts_of(view: View, number: int, seat: Seat) -> Iterator[Fact]:
    yield Fact("chips", str(seat.chips), number)
    if view.turn is None:
        if won := sum(one.amount for one in view.events if type(one) is Won and one.seat == number):
            yield Fact("won", str(won), number)
        return
    if seat.bet:
        yield Fact("bet", str(seat.bet), number)
    if not (seat.in_hand and seat.chips):
        yield Fact("all in" if seat.in_hand else "out of the hand", "", number)


def _choices(view: View) -> Iterator[Choice]:
    legal = view.legal_actions
    if legal.can_fold:
        yield Choice("fold")
    if legal.can_call:
        verb = "bring in" if legal.is_bring_in else "call"
        yield Choice(f"{verb} {legal.to_call}" if legal.to_call else "check")
    if legal.min_raise_to is not None and legal.max_raise_to is not None:
        is_open = any(seat and seat.bet for seat in view.seats)
        yield Choice("raise to" if is_open else "bet", (), (legal.min_raise_to, legal.max_raise_to))
    for draw in legal.draws:
        yield Choice(f"discard {draw.cards}" if draw.cards else str(draw), tuple(draw.cards))
