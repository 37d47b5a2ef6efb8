"""A blackjack player, and the opening bets and side bets that a table takes from one."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from fractions import Fraction
from functools import cache
from typing import TypeAlias

import attrs

from deckkit._core.seats import Seats, checked_name
from deckkit._support.checks import list_at_most, plural, quote
from deckkit._support.money import Amount, Money, money_text, simplest, to_exact, to_money
from deckkit._support.saved import Saved
from deckkit.blackjack._house.cached_rulings import Rulebook, rulebook
from deckkit.blackjack._house.rules import Rules, checked_rules
from deckkit.blackjack._house.side_bets import SideBet, loaded_side_bet, saved_side_bet, side_bet
from deckkit.errors import ArgumentError, IllegalActionError
from deckkit.packs import MOST_CARDS


def _chips(chips: Money) -> Fraction:
    return to_money("chips", chips, zero=True)


@attrs.frozen
class Player:
    """A name and some chips. It never changes: :attr:`Table.players` has the current chips.

    >>> from deckkit import blackjack as bj
    >>> bj.Player("Ada", chips=7.5)
    Player(name='Ada', chips=Fraction(15, 2))
    """

    name: str = attrs.field(converter=checked_name)
    chips: Fraction = attrs.field(default=Fraction(100), converter=_chips)


def check_bet(rules: Rules, player: Player, bet: Money) -> Fraction:
    """Return an opening bet as an exact amount, if a table with these rules would take it.

    If not, :class:`~deckkit.IllegalActionError` says why. Use it to refuse one player's bet
    before :meth:`Table.deal` takes them all.

    >>> from deckkit import blackjack as bj
    >>> bj.check_bet(bj.Rules(min_bet=5), bj.Player("Ada", chips=100), "7.50")
    Fraction(15, 2)
    """
    if not isinstance(player, Player):
        raise ArgumentError(f"expected a Player, not {quote(player)}")
    return to_exact(checked_bet(rulebook(checked_rules(rules)), player.name, player.chips, bet))


def checked_bet(house: Rulebook, name: str, chips: Amount, bet: object) -> Amount:
    if type(bet) is int and 0 < bet <= chips:  # The usual bet needs no conversion.
        amount: Amount = bet
    else:
        amount = simplest(to_money("a bet", bet, error=IllegalActionError))
    if amount > chips:
        reason = f"has only {money_text(chips)}"
    elif house.min_bet is not None and amount < house.min_bet:
        reason = f"the table minimum is {money_text(house.min_bet)}"
    elif house.max_bet is not None and amount > house.max_bet:
        reason = f"the table maximum is {money_text(house.max_bet)}"
    else:
        return amount
    raise IllegalActionError(f"{quote(name)} bets {money_text(amount)}, but {reason}")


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
    return [{**saved_side_bet(bet), "amount": amount} for bet, amount in wagers]


def loaded_wagers(rows: list[dict[str, object]]) -> dict[SideBet, object]:
    """Turn what :func:`saved_wagers` wrote into one seat's item for :func:`checked_wagers`."""
    return {loaded_side_bet(saved): saved.get("amount", object) for saved in map(Saved, rows)}
