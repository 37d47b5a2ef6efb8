"""The rounds of a hand that is down to two players, read from a view's events."""

from __future__ import annotations

from typing import NamedTuple

from deckkit.cards import Cards
from deckkit.poker._bots.habits import Habit, habit_of
from deckkit.poker._bots.round_games import RoundStart
from deckkit.poker._play.actions import RaiseTo
from deckkit.poker._play.events import Acted, Drew, Posted
from deckkit.poker._play.view import View
from deckkit.poker._solver.small_game import Line

_LONGEST_LINE = 8


class Round(NamedTuple):
    """What the two players did in a round. Player 0 is the first from the button's left."""

    street: int
    board: Cards
    draws: tuple[int, ...]
    """How many cards each exchanged before it, if there was a draw."""
    start: RoundStart | None
    """``None`` if it cannot be solved, since others took part or it went on too long."""
    line: Line
    actors: tuple[int, ...]
    habits: tuple[Habit, ...]


def seats_in_hand(view: View) -> list[int]:
    """List those who have not folded, from the button's left."""
    left = (view.button or 0) + 1
    seats = [number for number, seat in enumerate(view.seats) if seat and seat.in_hand]
    return sorted(seats, key=lambda number: (number - left) % len(view.seats))


def read_rounds(view: View) -> tuple[int, tuple[Round, ...]] | None:
    """Return which player the viewer is, and each round; or ``None`` with more than two players."""
    seats = seats_in_hand(view)
    if len(seats) != 2 or view.seat is None:
        return None
    rounds = tuple(_read_round(view, seats, street) for street in range(view.street + 1))
    return seats.index(view.seat), rounds


def _read_round(view: View, seats: list[int], street: int) -> Round:
    since = [event for event in view.events if type(event) is Acted and event.street >= street]
    during = [acted for acted in since if acted.street == street]
    line: list[int | str] = []
    actors, habits = [], []
    is_raised = False
    for acted in during:
        action = acted.action
        if acted.seat in seats:
            line.append(action.amount if isinstance(action, RaiseTo) else "call")
            actors.append(seats.index(acted.seat))
            habits.append(habit_of(acted, is_raised=is_raised))
        is_raised |= isinstance(action, RaiseTo)

    start = None
    if len(line) <= _LONGEST_LINE and all(acted.seat in seats for acted in since):
        posted = [event for event in view.events if type(event) is Posted and street == 0]
        blinds = [
            sum(post.amount for post in posted if post.seat == seat and post.kind == "blind")
            for seat in seats
        ]
        chips_now = {number: seat.chips for number, seat in enumerate(view.seats) if seat}
        stacks = [
            chips_now[seat] + blind + sum(acted.paid for acted in since if acted.seat == seat)
            for seat, blind in zip(seats, blinds, strict=True)
        ]
        first = actors[0] if actors else int(view.turn == seats[1])
        pot = (during[0].pot if during else view.pot) - sum(blinds)
        start = RoundStart(street, first, pot, (stacks[0], stacks[1]), (blinds[0], blinds[1]))

    drew = {event.seat: event.count for event in view.events if type(event) is Drew}
    draws = tuple(drew[seat] for seat in seats) if street and drew else ()
    shown = sum(earlier.board for earlier in view.rules.variant.streets[: street + 1])
    return Round(
        street, view.board[:shown], draws, start, tuple(line), tuple(actors), tuple(habits)
    )
