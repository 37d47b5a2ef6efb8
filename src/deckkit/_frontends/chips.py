"""Money as the terminal and the browser take and show it: bets are whole cents.

A ``Table`` itself takes any exact amount.
"""

from collections.abc import Mapping
from fractions import Fraction
from functools import lru_cache
from math import ceil, floor

from deckkit._support.checks import quote, unknown_name
from deckkit._support.money import Amount, money_text, read_amount
from deckkit.blackjack import SIDE_BETS, Action, CardCounter, Player, Rules, View, check_bet
from deckkit.errors import IllegalActionError, RulesError
from deckkit.game import Bot

_CENT = Fraction(1, 100)
_UNIT_WITHOUT_MINIMUM = Fraction(5)


def _whole_cents(amount: Fraction) -> Fraction:
    """Round an amount down to a cent."""
    if _CENT.denominator % amount.denominator == 0:  # The usual case, without the slow division.
        return amount
    return floor(amount / _CENT) * _CENT


# This and least_bet are cached, since the browser table calls them for each player in each message.
@lru_cache(maxsize=1024)
def chips_text(amount: Amount, *, signed: bool = False) -> str:
    """Write an amount exactly, or to the cent if it has no decimal (as a 4:3 payout may not)."""
    exact = money_text(amount, signed=signed)
    if "/" not in exact:
        return exact
    toward_zero = int(amount / _CENT) * _CENT
    return money_text(toward_zero, signed=signed)


@lru_cache(maxsize=256)
def least_bet(rules: Rules) -> Fraction:
    """Return the smallest bet in whole cents that the table takes."""
    return ceil((rules.min_bet or _CENT) / _CENT) * _CENT


def check_limits(rules: Rules) -> None:
    """Refuse table limits that have no whole cent between them, since no one could bet."""
    if rules.max_bet is not None and rules.max_bet < least_bet(rules):
        raise RulesError(
            f"bets are whole cents, so the maximum bet must be at least "
            f"{money_text(least_bet(rules))}, not {money_text(rules.max_bet)}"
        )


def nearest_bet(rules: Rules, wanted: Fraction, chips: Fraction) -> Fraction:
    """Return the bet closest to the one wanted that the limits and the chips allow."""
    return _whole_cents(min(max(wanted, least_bet(rules)), chips, rules.max_bet or chips))


def read_bet(rules: Rules, player: str, chips: Fraction, written: object) -> Fraction:
    """Return the bet that a person wrote, or raise saying why the table will not take it."""
    return check_bet(rules, Player(player, _whole_cents(chips)), _read_cents(written))


def read_side_bets(
    rules: Rules, player: str, chips: Fraction | None, written: Mapping[str, object]
) -> dict[str, Fraction]:
    """Return the side bets that a person wrote, by name. ``chips`` are what the main bet leaves."""
    placed = {}
    for name, text in written.items():
        if name not in SIDE_BETS:
            raise IllegalActionError(unknown_name("side bet", name, SIDE_BETS))
        if str(text).strip() and read_amount(text) != 0:
            placed[name] = _read_cents(text, f"the {name} side bet")
    if rules.max_bet is not None and any(bet > rules.max_bet for bet in placed.values()):
        raise IllegalActionError(f"the table maximum of {chips_text(rules.max_bet)} is for any bet")
    if chips is not None and (total := sum(placed.values(), Fraction(0))) > chips:
        raise IllegalActionError(
            f"the side bets come to {chips_text(total)}, but {player} has only "
            f"{chips_text(chips)} besides the main bet"
        )
    return placed


def _read_cents(written: object, what: str = "a bet") -> Fraction:
    bet = read_amount(written)
    if bet is None or bet <= 0:
        raise IllegalActionError(
            f"{what} must be a number above zero, such as 10 or 7.50, not {quote(written)}"
        )
    if bet != _whole_cents(bet):
        raise IllegalActionError(
            f"{what} must be in whole cents, such as 10 or 7.50, not {quote(written)}"
        )
    return bet


def bot_bet(bot: Bot[View, Action], view: View, chips: Fraction) -> Fraction | None:
    """Return what a bot with these chips bets on the next round, or ``None`` if it sits out."""
    units = bot.bet(view) if isinstance(bot, CardCounter) else 1
    if not units:
        return None
    unit = view.rules.min_bet or _UNIT_WITHOUT_MINIMUM
    return nearest_bet(view.rules, unit * Fraction(units), chips)
