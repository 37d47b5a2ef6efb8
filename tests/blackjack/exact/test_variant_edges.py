"""Spanish 21, Free Bet and the rarer table rules, against published figures, and their charts."""

import pandas as pd
import pytest

from deckkit import ArgumentError, FormatError
from deckkit import blackjack as bj
from tests.blackjack.play.test_table import dealt
from tests.sampling import slow

SPANISH = bj.Rules.preset("spanish-21")
FREE_BET = bj.Rules.preset("free-bet")


# In percent, as Wizard of Odds publishes them.
@pytest.mark.parametrize(
    ("rules", "edge"),
    [
        (SPANISH, 0.37),
        slow(SPANISH.replace(decks=8), 0.38),
        slow(SPANISH.replace(hit_soft_17=True), 0.78),
        slow(SPANISH.replace(hit_soft_17=True, decks=8), 0.80),
        slow(SPANISH.replace(hit_soft_17=True, max_doubles=3), 0.42),
        slow(SPANISH.replace(hit_soft_17=True, max_doubles=3, decks=8), 0.45),
        (FREE_BET, 1.02),
    ],
    ids=str,
)
def test_published_edges(rules, edge):
    assert 100 * bj.house_edge(rules) == pytest.approx(edge, abs=0.01)
    assert 100 * bj.house_edge(rules, strategy=bj.basic_strategy(rules)) < edge + 0.03


@pytest.mark.parametrize("rule", [{"surrender": "early-ten"}, {"double_any_cards": True}])
def test_published_effects_of_rules(rule):
    gain = bj.expected_value(bj.Rules(**rule)) - bj.expected_value(bj.Rules())
    assert 100 * gain == pytest.approx(0.24, abs=0.015)


def test_losing_only_the_original_bet_is_as_good_as_a_peek():
    rules = bj.Rules(dealer_peeks=False, original_bets_only=True)
    assert bj.expected_value(rules) == pytest.approx(bj.expected_value(bj.Rules()), abs=1e-12)
    assert bj.basic_strategy(rules) == bj.basic_strategy(bj.Rules())


def test_a_22_that_pushes_from_an_endless_shoe():
    rules = bj.Rules(push_22=True, hit_soft_17=True)
    endless = dict.fromkeys("A23456789", 16_000) | {"T": 64_000}
    values = bj.action_values(rules, "T 2", "4", unseen=endless)
    assert values["stand"] == pytest.approx(-0.301161, abs=2e-5)
    assert values["hit"] == pytest.approx(-0.279823, abs=2e-5)
    dealer = bj.dealer_outcomes(rules, "4", unseen=endless)
    assert 2 * dealer.bust - dealer.push_22 - 1 == pytest.approx(-0.301161, abs=2e-5)


# From the charts that Wizard of Odds publishes.
@pytest.mark.parametrize(
    ("rules", "hand", "upcard", "cell"),
    [
        (SPANISH, "15", "2", "S<4"),
        (SPANISH, "17", "9", "S<6"),
        (SPANISH, "17", "A", "Rh"),
        (SPANISH, "11", "T", "Dh<3"),
        (SPANISH, "soft 18", "4", "Ds<4"),
        (SPANISH, "doubled 16", "8", "Rs"),
        (SPANISH, "doubled 16", "7", "S"),
        (SPANISH, "doubled 17", "A", "Rs"),
        (FREE_BET, "9", "A", "Dh"),
        (FREE_BET, "4 4", "T", "P"),
        (FREE_BET, "17", "8", "S"),
        (FREE_BET, "free 17", "8", "H"),
        (FREE_BET, "free soft 20", "6", "Ds"),
    ],
)
def test_published_cells(rules, hand, upcard, cell):
    assert bj.basic_strategy(rules)[hand, upcard] == cell


def test_a_chart_plays_by_the_number_of_cards_and_rescues():
    chart = bj.basic_strategy(SPANISH)
    table, _ = dealt("23", "27", "462")
    played = []
    while table.turn is not None and len(played) < 3:
        played.append(chart(table.view(0)))
        table.play(played[-1])
    assert played == ["hit"] * 3  # The last is a 15 of four cards.
    table, _ = dealt("65", "97", "4", double_rescue=True)
    table.play("double")
    assert chart(table.view(0)) == "surrender"
    assert bj.advise(table.view(0)).values["surrender"] == pytest.approx(-1)


def frame_of(chart):
    return pd.DataFrame(chart.columns())


@pytest.mark.parametrize("rules", [SPANISH.replace(max_doubles=3), FREE_BET], ids=str)
@pytest.mark.parametrize(
    "saved",
    [
        bj.Chart.to_csv,
        bj.Chart.to_text,
        lambda chart: chart.to_csv().upper().replace(",", ";").replace("\n", "\r\n"),
        lambda chart: frame_of(chart).to_csv(),
        lambda chart: frame_of(chart).iloc[::-1].to_csv(sep="\t", index=False, quoting=1),
        lambda chart: frame_of(chart)[["kind", "hand", *"AT98765432"]].to_csv(index=False),
        lambda chart: (
            frame_of(chart)
            .melt(["kind", "hand"], var_name="upcard", value_name="action")
            .to_csv(index=False)
        ),
    ],
)
def test_extra_rows_and_limits_are_read_back(rules, saved):
    chart = bj.basic_strategy(rules)
    assert bj.Chart.from_csv(saved(chart)) == chart


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("doubled hard,16,H,S,S,S,S,S,S,S,S,S", "a doubled hand cannot hit"),
        ("doubled hard,16,S,S,S,S,S,S,S,S,S", "line 38"),
        ("doubled hard,sixteenish,S,S,S,S,S,S,S,S,S,S", "line 38"),
        ("free pair,8,P,P,P,P,P,P,P,P,P,P", "'free pair 8' is not a hand"),
        ("Double down rescue,8,9,10,A\n12-16,R,R,R,R", "line 39: .* doubled hard 16"),
        ("free hard,16,S<=3,S,S,S,S,S,S,S,S,S", "as in S<4"),
        ("free hard,16,P,S,S,S,S,S,S,S,S,S", "only a pair can split"),
        ("free hard,16,S4,S,S,S,S,S,S,S,S,S", "S<4, which hits with 4 or more"),
        ("free hard,16,H<4,S,S,S,S,S,S,S,S,S", "changes nothing"),
    ],
)
def test_faults_in_extra_rows_are_named(line, message):
    with pytest.raises(FormatError, match=message):
        bj.Chart.from_csv(bj.basic_strategy(bj.Rules()).to_csv() + line)


def test_a_doubled_row_needs_no_second_choice():
    text = bj.basic_strategy(bj.Rules()).to_csv() + "doubled hard,12-13,S,S,S,S,S,D,R,R,rescue,R"
    chart = bj.Chart.from_csv(text)
    assert [chart["doubled 13", upcard] for upcard in "678T"] == ["S", "Ds", "Rs", "Rs"]


def test_extra_rows_as_columns_are_refused():
    turned = frame_of(bj.basic_strategy(FREE_BET)).set_index(["kind", "hand"]).T
    with pytest.raises(FormatError, match="is not a hand"):
        bj.Chart.from_csv(turned.to_csv())


def test_differences_include_extra_rows_where_the_rules_use_them():
    chart = bj.basic_strategy(bj.Rules())
    other = chart.replace("doubled 16", "T", "Rs").replace("free 17", "8", "H")
    assert chart.differences(other)["kind"].tolist() == ["free hard", "doubled hard"]
    assert chart.differences(other, bj.Rules())["kind"].tolist() == []
    assert chart.differences(other, SPANISH)["kind"].tolist() == ["doubled hard"]
    with pytest.raises(ArgumentError, match="not a chart's row"):
        chart["doubled 8 8", "T"]


def test_a_limit_is_text_in_html():
    assert ">S&lt;4</td>" in bj.basic_strategy(SPANISH)._repr_html_()


@pytest.mark.parametrize("cards", [slow(4), 5, slow(6)])
def test_the_chart_counts_cards_for_a_charlie(cards):
    rules = bj.Rules(charlie=cards)
    by_chart = bj.expected_value(rules, strategy=bj.basic_strategy(rules))
    assert by_chart == pytest.approx(bj.expected_value(rules), abs=5e-5)


def test_the_suits_of_a_hand_count_towards_its_bonus():
    spanish = bj.Rules.preset("spanish-21")

    def value(hand, action="hit", rules=spanish):
        return bj.action_values(rules, hand, "6")[bj.Action(action)]

    # Of 285 unseen cards, four more sevens of the suit pay 3:1 or 2:1 instead of 3:2.
    assert value("7s 7s") - value("7h 7s") == pytest.approx(4 / 285 * 1.5)
    assert value("7h 7h") - value("7h 7s") == pytest.approx(4 / 285 * 0.5)
    assert value("7h 7s") < value("7 7") < value("7h 7h")
    assert value("6s 7s 8s", "stand") == pytest.approx(3)
    suited = bj.Rules(bonuses="suited blackjack pays 2:1")
    assert value("As Ks", "stand", suited) == pytest.approx(2)
    assert value("As Kd", "stand", suited) == pytest.approx(1.5)
