"""TOML that is written as Python or as plain words gets a message that says how to write it."""

import pytest

from deckkit import FormatError, poker
from deckkit import blackjack as bj
from deckkit._support import toml


def refusal(read, text):
    with pytest.raises(FormatError, match="not valid TOML") as caught:
        read(text)
    return caught.value


@pytest.mark.parametrize(
    ("line", "advice"),
    [
        ("hit_soft_17 = True", "write true, in lower case"),
        ("hit_soft_17=FALSE  # S17", "write false, in lower case"),
        ("hit_soft_17 = yes", "write true, or 'yes' in quotes if it is text"),
        ("hit_soft_17 = Off", "write false, or 'Off' in quotes if it is text"),
        ("surrender = late", "text needs quotes, as in 'late'"),
        ("preset = vegas strip  # my table", "text needs quotes, as in 'vegas strip'"),
        ("blackjack_pays = 6:5", "text needs quotes, as in '6:5'"),
    ],
)
@pytest.mark.parametrize("ending", ["", "\n", "\r\nmin_bet = 5\r\n"])
def test_a_rules_file_is_told_how_to_write_a_bare_value(line, advice, ending):
    error = refusal(bj.Rules.from_toml, f"decks = 2\n{line}{ending}")
    assert error.line == 2
    assert error.reason.endswith(f"; {advice}")


def test_a_rules_file_that_follows_the_advice_opens():
    rules = bj.Rules.from_toml("hit_soft_17 = true\nsurrender = 'late'\nblackjack_pays = '6:5'")
    assert rules == bj.Rules(hit_soft_17=True, surrender="late", blackjack_pays="6:5")


def test_a_hand_history_gets_the_same_advice():
    error = refusal(poker.parse_phh, "variant = NT\n")
    assert error.reason.endswith("; text needs quotes, as in 'NT'")


@pytest.mark.parametrize(
    ("text", "advice"),
    [
        ("players = ['Ada', Bob]", "as in 'Bob'"),
        ("actions = [\n  p1 cbr 6,\n]", "as in 'p1 cbr 6'"),
        ("stakes = [1/2]", "as in '1/2'"),
        ("seat = {away = False}", "write false, in lower case"),
        ("depth = infinite", "as in 'infinite'"),
    ],
)
def test_a_bare_value_is_found_wherever_it_stands(text, advice):
    assert refusal(toml.parse, text).reason.endswith(advice)


@pytest.mark.parametrize(
    "text",
    ["a =\n", "a = .75", "a = 0,75", "a = 'b' c", "a = b'", "a b", "[a] b", "a = 1 b = 2"],
)
def test_other_faults_get_no_advice_about_quotes(text):
    assert "quotes" not in refusal(toml.parse, text).reason


def test_advice_about_a_long_value_stays_short():
    assert len(str(refusal(toml.parse, "a = " + "b " * 100_000))) < 200


@pytest.mark.parametrize("text", ["a = [1,000, 2,000]", "a = [500, 1,050]", "a = 12,500"])
def test_commas_inside_numbers_are_named(text):
    assert "drop the commas" in refusal(toml.parse, text).reason
