"""What each player did in one hand, as far as the usual statistics count it."""

from __future__ import annotations

from collections.abc import Iterable

from deckkit.poker._histories.replay import Replay
from deckkit.poker._play.actions import Fold, RaiseTo
from deckkit.poker._play.events import Acted, Won

HABITS = ("vpip", "pfr", "three_bet", "continuation_bet", "went_to_showdown", "won_at_showdown")
"""Each is a share of the hands in which the player had the chance."""


def habits_in(replay: Replay) -> list[dict[str, bool]]:
    """For each seat, say of each habit that it had the chance to show whether it did."""
    habits: list[dict[str, bool]] = [{} for _ in replay.nets]
    decisions = [event for event in replay.events if type(event) is Acted]
    last_raiser = _note_first_round(habits, zip(decisions, replay.could_raise, strict=True))
    for acted in decisions:
        if acted.street == 1:
            is_bet = type(acted.action) is RaiseTo
            if acted.seat == last_raiser:
                habits[acted.seat]["continuation_bet"] = is_bet
            if is_bet or acted.seat == last_raiser:
                break

    street_of_fold = {acted.seat: acted.street for acted in decisions if type(acted.action) is Fold}
    saw_flop = [seat for seat in range(len(habits)) if street_of_fold.get(seat) != 0]
    if len(saw_flop) > 1:
        has_showdown = len(habits) - len(street_of_fold) > 1
        winners = {event.seat for event in replay.events if type(event) is Won}
        for seat in saw_flop:
            habits[seat]["went_to_showdown"] = has_showdown and seat not in street_of_fold
            if habits[seat]["went_to_showdown"]:
                habits[seat]["won_at_showdown"] = seat in winners
    return habits


def _note_first_round(
    habits: list[dict[str, bool]], decisions: Iterable[tuple[Acted, bool]]
) -> int | None:
    """Note the habits before the flop, and return the seat that raised last."""
    raises = 0
    last_raiser = None
    for acted, could_raise in decisions:
        if acted.street > 0:
            break
        own = habits[acted.seat]
        is_raise = type(acted.action) is RaiseTo
        if could_raise or acted.to_call:
            own["vpip"] = own.get("vpip") or acted.paid > 0
        if could_raise:
            own["pfr"] = own.get("pfr") or is_raise
            if raises == 1:
                own["three_bet"] = is_raise
        if is_raise:
            raises += 1
            last_raiser = acted.seat
    return last_raiser
