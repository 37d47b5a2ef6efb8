"""A blackjack player, and the opening bets that a table takes from one."""

from __future__ import annotations

from fractions import Fraction

import attrs

from deckkit._core.seats import checked_name
from deckkit._support.checks import quote
from deckkit._support.money import Amount, Money, money_text, simplest, to_exact, to_money
from deckkit.blackjack._house.cached_rulings import Rulebook, rulebook
from deckkit.blackjack._house.rules import Rules, checked_rules
from deckkit.errors import ArgumentError, IllegalActionError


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
