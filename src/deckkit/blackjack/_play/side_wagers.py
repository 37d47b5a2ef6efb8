"""The side bets that seats place on a round: checking them, and saving them."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from fractions import Fraction
from functools import cache
from typing import TypeAlias

from deckkit._core.seats import Seats
from deckkit._support.checks import list_at_most, plural, quote
from deckkit._support.money import Amount, Money, money_text, simplest, to_money
from deckkit._support.saved import Saved
from deckkit.blackjack._house.side_bets import SideBet, side_bet
from deckkit.errors import ArgumentError, IllegalActionError
from deckkit.packs import MOST_CARDS

Wagers: TypeAlias = tuple[tuple[SideBet, Amount], ...]
"""One seat's side bets, each with its amount."""
SideBetsLike: TypeAlias = (
    Mapping[str, Money] | Mapping[SideBet, Money] | Mapping[str | SideBet, Money]
)

_MOST_FOR_A_SEAT = 20
_usual_side_bet = cache(side_bet)


def checked_wagers(
    given: object, bets: Mapping[int, Amount], seating: Seats[Amount]
) -> dict[int, Wagers]:
    """Return the side bets of each seat that has any, or raise if one cannot be placed."""
    if isinstance(given, str | Mapping) or not isinstance(given, Iterable):
        raise ArgumentError(
            f"side_bets needs an item a seat, as in [{{'21+3': 5}}, None], not {quote(given)}"
        )
    by_seat = list_at_most("side_bets", given, MOST_CARDS)
    if len(by_seat) != len(seating.names):
        raise IllegalActionError(
            f"got side bets for {plural(len(by_seat), 'seat')} of {len(seating.names)}; "
            "None places none"
        )
    placed = {}
    for seat, amounts in enumerate(by_seat):
        wagers = () if amounts is None else _one_seats_wagers(amounts)
        if not wagers:
            continue
        if seat not in bets:
            raise IllegalActionError(f"seat {seat} cannot place a side bet without a main bet")
        total = bets[seat] + sum(amount for _, amount in wagers)
        if total > seating.stacks[seat]:
            raise IllegalActionError(
                f"{quote(seating.names[seat])} bets {money_text(total)} with side bets, but has "
                f"only {money_text(seating.stacks[seat])}"
            )
        placed[seat] = wagers
    return placed


def _one_seats_wagers(amounts: object) -> Wagers:
    if not isinstance(amounts, Mapping):
        raise ArgumentError(f"write a seat's side bets as in {{'21+3': 5}}, not {quote(amounts)}")
    by_name: dict[str, tuple[SideBet, Amount]] = {}
    for kind, amount in list_at_most("side bets", amounts.items(), _MOST_FOR_A_SEAT):
        bet = kind if isinstance(kind, SideBet) else _usual_side_bet(kind)
        if bet.name in by_name:
            raise IllegalActionError(f"a seat has two side bets named {quote(bet.name)}")
        by_name[bet.name] = bet, simplest(to_money("a side bet", amount, error=IllegalActionError))
    return tuple(by_name.values())


def saved_wagers(wagers: Wagers) -> list[dict[str, object]]:
    return [{"name": bet.name, "pays": bet.pays, "amount": amount} for bet, amount in wagers]


def loaded_wagers(rows: list[dict[str, object]]) -> dict[SideBet, object]:
    """Turn what :func:`saved_wagers` wrote into one seat's item for :func:`checked_wagers`."""
    amounts = {}
    for saved in map(Saved, rows):
        bet = side_bet(saved.get("name", str), pays=saved.get("pays", dict[str, int | Fraction]))
        amounts[bet] = saved.get("amount", object)
    return amounts
