"""Amounts as people write them."""

from fractions import Fraction

import pytest

from deckkit import FormatError
from deckkit import blackjack as bj


@pytest.mark.parametrize(
    ("written", "amount"),
    [("$10", 10), ("1,000", 1000), ("£1,250.50", Fraction(2501, 2)), ("25 €", 25)],
)
def test_a_limit_may_have_a_currency_sign_and_thousands(written, amount):
    rules = bj.Rules.from_toml(f"min_bet = '{written}'\nmax_bet = '{written}'")
    assert rules.min_bet == rules.max_bet == bj.Rules(max_bet=written).max_bet == amount


@pytest.mark.parametrize("written", ["7,50", "€1.000", "1.000,50", "1,00,000", "0,500", "1 000"])
def test_an_amount_with_two_meanings_is_refused_with_the_cure(written):
    with pytest.raises(FormatError, match="write it as in 1000"):
        bj.Rules.from_toml(f"max_bet = '{written}'")
