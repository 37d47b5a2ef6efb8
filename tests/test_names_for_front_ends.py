"""The public names that the terminal and the browser are built on, as any front end would be."""

import json
import re
from fractions import Fraction

import pytest

from deckkit import ArgumentError, DeckkitError, IllegalActionError, poker
from deckkit import blackjack as bj

LIMITS = bj.Rules(min_bet=5, max_bet=50)
ADA = bj.Player("Ada", chips=40)
CHART = bj.basic_strategy(bj.Rules(surrender="late"))


@pytest.mark.parametrize("bet", [5, "7.10", 7.1, 40])
def test_a_checked_bet_is_the_exact_amount_that_a_table_takes(bet):
    assert bj.check_bet(LIMITS, ADA, bet) == Fraction(str(bet))


@pytest.mark.parametrize("bet", [4, 41, 51, -5, "lots"])
def test_a_bet_is_refused_for_the_same_reason_as_at_the_table(bet):
    with pytest.raises(IllegalActionError) as at_table:
        bj.Table(LIMITS, [ADA]).deal([bet])
    with pytest.raises(IllegalActionError, match=re.escape(str(at_table.value))):
        bj.check_bet(LIMITS, ADA, bet)


def test_a_bet_is_checked_for_a_player_and_not_a_name():
    with pytest.raises(ArgumentError, match="expected a Player"):
        bj.check_bet(LIMITS, "Ada", 10)


def test_unseen_cards_count_every_ten_valued_card_as_a_ten():
    unseen = bj.unseen_cards(bj.Rules(decks=2), "J Qh 10 7")
    assert unseen == dict.fromkeys("A2345689", 8) | {"7": 7, "T": 29}


def test_more_cards_cannot_be_seen_than_the_shoe_has():
    with pytest.raises(DeckkitError, match="5 cards of value 9"):
        bj.unseen_cards(bj.Rules(decks=1), "9 9 9 9 9")


def test_hi_lo_deviations_are_the_published_ones_under_their_own_rules():
    assert bj.hi_lo_deviations(bj.Rules(surrender="late")) == bj.ILLUSTRIOUS_18 + bj.FAB_4


def test_hi_lo_deviations_leave_out_the_plays_that_the_rules_change():
    rules = bj.Rules(hit_soft_17=True)
    deviations = bj.hi_lo_deviations(rules)
    assert set(deviations) < set(bj.ILLUSTRIOUS_18 + bj.FAB_4)
    assert bj.simulate(rules, 100, count="hi-lo", deviations=deviations, rng=1).rounds == 100


@pytest.mark.parametrize(
    ("name", "written", "expected"),
    [
        ("decks", " 2 ", 2),
        ("hit_soft_17", "TRUE", True),
        ("max_split_hands", "Unlimited", None),
        ("max_bet", "none", None),
        ("surrender", "None", "none"),
        ("penetration", 0.5, 0.5),
    ],
)
def test_a_rule_is_read_as_people_write_it(name, written, expected):
    assert bj.Rules.parse_field(name, written) == expected


@pytest.mark.parametrize(
    "rules", [*map(bj.Rules.preset, bj.PRESETS), bj.Rules(min_bet="1/3", blackjack_pays="7:5")]
)
def test_rules_go_through_json_and_come_back(rules):
    fields = json.loads(json.dumps(rules.to_dict()))
    parsed = {name: bj.Rules.parse_field(name, value) for name, value in fields.items()}
    assert bj.Rules().replace(**parsed) == rules


def test_rules_are_described_without_shorthand():
    rules = bj.Rules(decks=2, hit_soft_17=True, blackjack_pays="6:5")
    expected = "2 decks, dealer hits soft 17, double after splitting, blackjack pays 6:5"
    assert rules.describe() == expected


def test_the_glossary_has_just_the_shorthand_that_the_rules_use():
    rules = bj.Rules(hit_soft_17=True, surrender="late")
    assert list(rules.glossary()) == ["H17", "DAS", "LS", "3:2"]
    assert rules.glossary()["H17"] == "dealer hits soft 17"


def test_a_legend_has_just_the_cells_of_its_chart():
    assert set(CHART.legend()) == {"H", "S", "Dh", "Ds", "P", "Rh"}
    assert CHART.replace("17", "A", "Rs").legend()["Rs"] == "surrender, else stand"


def test_cells_with_the_same_first_choice_share_a_colour():
    colors = CHART.colors()
    assert colors.keys() == CHART.legend().keys()
    assert all(re.fullmatch("#[0-9a-f]{6}", color) for color in colors.values())
    assert colors["Dh"] == colors["Ds"]
    assert len(set(colors.values())) == 5


def test_a_chart_in_colour_has_the_same_words_as_a_plain_one():
    colored = CHART.to_text(color=True)
    assert "\x1b[" in colored
    assert re.sub(r"\x1b\[[\d;]*m", "", colored).split() == CHART.to_text().split()


@pytest.mark.parametrize(
    ("text", "action"),
    [
        ("F", poker.Fold()),
        ("call 1", poker.Call()),
        ("Raise  to 6", poker.RaiseTo(6)),
        ("raise 3", poker.RaiseTo(3)),  # Too small to be legal, but an action all the same.
        ("all in", poker.RaiseTo(100)),
        ("draw 2c 7d", poker.Draw("2c 7d")),
        ("check", None),  # There is a bet to call.
        ("call 5", None),
        ("draw nothing", None),
    ],
)
def test_a_poker_action_is_read_from_text(text, action):
    table = poker.Table(poker.Rules().replace(game="holdem", blinds=(1, 2)), [100, 100], rng=1)
    table.deal()
    assert table.view(table.turn).legal_actions.parse(text) == action


@pytest.mark.parametrize(("game", "use"), [("omaha", 2), ("holdem", None), ("draw", None)])
def test_only_omaha_must_use_two_hole_cards(game, use):
    assert poker.Rules().replace(game=game).use == use
