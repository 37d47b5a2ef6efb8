import copy
from functools import cache

import numpy as np
import pytest

from deckkit import (
    ArgumentError,
    CardError,
    Cards,
    Deck,
    IllegalActionError,
    NotEnoughCardsError,
    Rank,
)
from deckkit import blackjack as bj
from deckkit.blackjack._exact import splits
from tests.blackjack.play.test_table import dealt
from tests.blackjack.reference import rows, rules_of, unseen_of
from tests.blackjack.strategies import any_rules
from tests.sampling import given_some


def exact(value):
    """Match a figure, given as a number or as text, to nine decimal places."""
    return pytest.approx(float(value), abs=1e-9)


# Computed with Eric Farmer's analyser (possibly-wrong/blackjack 7.6).
@pytest.mark.parametrize(
    ("rules", "value"),
    [
        (bj.Rules(), -0.00402870236115),
        (bj.Rules(decks=1, max_split_hands=2, double_after_split=False), 0.000242739050495),
        (bj.Rules(resplit_aces=True, surrender="late"), -0.00261401351177),
        (bj.Rules(hit_soft_17=True, surrender="early"), 0.000978160174045),
    ],
)
def test_known_edges(rules, value):
    assert bj.expected_value(rules) == exact(value)
    assert bj.house_edge(rules) == -bj.expected_value(rules)


@pytest.mark.slow
@pytest.mark.parametrize("name", ["expected_value", "early_surrender"])
def test_reference_expected_values(reference, name):
    table = rows(reference, name)
    assert [bj.expected_value(rules_of(row)) for row in table] == [
        exact(row["ev_cdz_minus"]) for row in table
    ]


@pytest.mark.slow
def test_reference_chart_values(reference):
    for row in rows(reference, "chart_value"):
        chart = bj.Chart.read(reference / "blackjack" / row["chart"])
        assert bj.expected_value(rules_of(row), strategy=chart) == exact(row["ev"])


@pytest.mark.slow
def test_reference_effects_of_removal(reference):
    for row in rows(reference, "effects_of_removal"):
        assert bj.effects_of_removal(rules_of(row))[row["removed"]] == exact(row["effect"])


@pytest.mark.slow
def test_wizard_of_odds_edges(reference):
    for row in rows(reference, "published_house_edges"):
        if row["wizard_edge_pct"]:
            assert 100 * bj.house_edge(rules_of(row)) == pytest.approx(
                float(row["wizard_edge_pct"]), abs=0.003
            )


def test_reference_action_values(reference):
    columns = {
        "stand": "ev_stand",
        "hit": "ev_hit",
        "double": "ev_double",
        "split": "ev_split_cdz_minus",
    }
    for row in rows(reference, "action_values"):
        rules, unseen = rules_of(row), unseen_of(row, *row["hand"].split(), row["upcard"])
        values = bj.action_values(rules, row["hand"], row["upcard"], unseen=unseen)
        assert values.pop("surrender", -0.5) == exact(-0.5)
        assert values == {action: exact(row[name]) for action, name in columns.items() if row[name]}


def test_reference_dealer_outcomes(reference):
    for row in rows(reference, "dealer_outcomes"):
        found = bj.dealer_outcomes(
            rules_of(row), row["upcard"], unseen=unseen_of(row, row["upcard"])
        )
        assert found.totals == {total: exact(row[f"p{total}"]) for total in range(17, 22)}
        assert found.blackjack == exact(row["p_blackjack"])
        assert found.bust == exact(row["p_bust"])


@pytest.mark.parametrize("dealer", ["s17", "h17"])
def test_the_standard_charts(reference, dealer):
    standard = (reference / "blackjack" / f"basic_strategy_4to8d_{dealer}_das_ls.csv").read_text()
    assert (
        bj.basic_strategy(bj.Rules(hit_soft_17=dealer == "h17", surrender="late")).to_csv()
        == standard
    )


def test_cases_that_others_get_wrong():
    assert bj.basic_strategy(bj.Rules(surrender="late"))["15", "A"] == "H"
    values = bj.action_values(bj.Rules(dealer_peeks=False), "6 5", "T")
    assert round(values["hit"], 3) == 0.032
    assert round(values["double"], 3) == 0.009


def test_the_peek_is_assumed_only_once_it_has_happened():
    late, early = (
        bj.action_values(bj.Rules(surrender=kind), "T 6", "A") for kind in ("late", "early")
    )
    blackjack = 95 / 309
    assert early["hit"] == exact(late["hit"] * (1 - blackjack) - blackjack)
    assert early["surrender"] == -0.5
    assert late["surrender"] == exact(-0.5)
    no_peek = bj.action_values(bj.Rules(surrender="late", dealer_peeks=False), "T 6", "A")
    assert no_peek["hit"] == exact(early["hit"])
    assert no_peek["surrender"] == exact(-0.5 - blackjack / 2)
    before, after = (bj.dealer_outcomes(bj.Rules(), "A", peeked=peeked) for peeked in (False, True))
    assert after.blackjack == 0
    assert after.bust == exact(before.bust / (1 - before.blackjack))


@pytest.mark.parametrize("limit", [2, 5, 7, None])
def test_any_split_limit_agrees_with_the_table(limit):
    """Against a 7 with only eights and tens about, a split eight stands on 16 or 18."""

    @cache
    def worth(eights, tens, hands, waiting, sixteens):
        size = eights + tens
        if not waiting:  # The dealer makes 17 with a ten, and busts after an eight.
            return tens / size * (hands - 2 * sixteens) + eights / size * hands
        total = tens / size * worth(eights, tens - 1, hands, waiting - 1, sixteens)
        if eights:
            after = (
                (hands, waiting - 1, sixteens + 1)
                if hands == limit
                else (hands + 1, waiting + 1, sixteens)
            )
            total += eights / size * worth(eights - 1, tens, *after)
        return total

    rules = bj.Rules(max_split_hands=limit)
    found = bj.action_values(rules, "8 8", "7", unseen={"8": 25, "T": 120})["split"]
    assert found == exact(worth(25, 120, 2, 2, 0))


def test_unlimited_splits_are_the_limit_of_many():
    rules = bj.Rules.preset("unlimited")
    for pair in ("T T", "A A"):
        few, many, unlimited = (
            bj.action_values(rules.replace(max_split_hands=limit), pair, "6")["split"]
            for limit in (4, 70, None)
        )
        assert few != exact(many)
        assert unlimited == exact(many)


def test_aces_that_may_not_be_resplit_make_two_hands_without_a_limit():
    rules = bj.Rules.preset("unlimited").replace(resplit_aces=False)
    assert splits.most_hands(rules, value=1) == 2
    assert splits.most_hands(rules, value=2) is None


def test_best_play_insures_when_that_pays():
    unseen = dict.fromkeys("A23456789", 8) | {"T": 48}
    insured = bj.expected_value(bj.Rules(), unseen=unseen)
    uninsured = bj.expected_value(bj.Rules(insurance=False), unseen=unseen)
    assert insured - uninsured == exact(8 / 120 * (1.5 * 48 / 119 - 0.5))


def test_effects_of_removal_are_differences():
    rules = bj.Rules.preset("simple")
    calls = []
    unseen = {"A": 4, "6": 9, "T": 20}
    effects = bj.effects_of_removal(
        rules, unseen=unseen, workers=2, progress=lambda *call: calls.append(call)
    )
    assert list(effects) == ["A", "6", "T"]
    assert calls[-1] == (4, 4)
    without_a_six = bj.expected_value(rules, unseen=unseen | {"6": 8})
    assert effects["6"] == without_a_six - bj.expected_value(rules, unseen=unseen)


@pytest.mark.parametrize(
    "hand",
    [
        "T6",
        "10, 6",
        "k 6",
        "Ks 6d",
        "ten six",
        ["Q", "6h"],
        Cards("Jc 6c"),
        bj.Hand("Jc 6c"),
        [Rank.TEN, Rank.SIX],
    ],
)
def test_suits_may_be_left_out(hand):
    assert bj.action_values(bj.Rules(), hand, "10") == bj.action_values(bj.Rules(), "T 6", "T")


@pytest.mark.parametrize(
    ("hand", "upcard", "unseen", "error", "message"),
    [
        ("T 6", 6, None, CardError, "as text"),
        ([10, 6], "6", None, CardError, "as text"),
        (np.array([10, 6]), "6", None, CardError, "as text"),
        ("16", "6", None, CardError, "cannot read '16'"),
        ("T 6", "6 7", None, CardError, "one card"),
        ("T", "6", None, IllegalActionError, "needs two cards"),
        ("T T 2", "6", None, IllegalActionError, "is bust"),
        ("2 2 2 2", "2", None, CardError, "5 cards of value 2"),
        ("T 6", "6", {6: 20}, CardError, "as text"),
        ("T 6", "6", {"T": -1}, ArgumentError, "unseen"),
        ("T 6", "6", [4] * 10, ArgumentError, "unseen must map"),
        ("T 6", "A", {"T": 30}, CardError, "every unseen card"),
        ("T 6", "6", {}, NotEnoughCardsError, "run dry"),
        ("2 3", "2", {"2": 3, "3": 3}, NotEnoughCardsError, "run dry"),
        ("8 8", "6", {"8": 2, "2": 4, "T": 4}, NotEnoughCardsError, "run dry"),
    ],
)
def test_bad_questions(hand, upcard, unseen, error, message):
    with pytest.raises(error, match=message):
        bj.action_values(bj.Rules(decks=1), hand, upcard, unseen=unseen)


def test_odd_shoes():
    assert bj.action_values(bj.Rules(), "T T", "6", unseen={"T": 20}) == {
        "hit": -1, "stand": 1, "double": -2, "split": exact(4),
    }  # fmt: skip
    assert bj.action_values(bj.Rules(), "A K", "T") == {"stand": exact(1.5)}
    assert bj.expected_value(bj.Rules(), unseen={"T": 40}) == exact(0)
    assert bj.basic_strategy(bj.Rules(), unseen={"T": 40, "7": 9})["soft 18", "3"] == "Ds"
    for shoe in ({}, {"2": 9}):
        with pytest.raises(NotEnoughCardsError, match="run dry"):
            bj.expected_value(bj.Rules(), unseen=shoe)
    with pytest.raises(NotEnoughCardsError, match="run dry"):
        bj.action_values(bj.Rules(max_split_hands=None), "T T", "6", unseen={"T": 200, "9": 20})
    with pytest.raises(NotEnoughCardsError, match="run dry"):
        bj.dealer_outcomes(bj.Rules(), "2", unseen={"2": 3})


def test_advice_uses_what_the_seat_sees():
    table, _ = dealt("88", "A7", "3", surrender="early")
    view = table.view(0)
    values = bj.action_values(table.rules, "8 8", "A", unseen=view.unseen)
    assert bj.advise(view).values == {"surrender": -0.5, "decline": values["split"]}
    table.play("decline")
    advice = bj.advise(table.view(0))
    assert advice.best == "decline"
    assert advice.cost(bj.Action.INSURE) == exact(0.5 - 1.5 * 96 / 309)
    table.play("decline")
    table.play("split")
    view = table.view(0)
    assert bj.advise(view).values == bj.action_values(
        table.rules, view.hand, "A", unseen=view.unseen
    )
    with pytest.raises(IllegalActionError, match="turn"):
        bj.advise(table.view(None))


@given_some(3, 20, any_rules)
def test_advice_never_fails_even_as_the_shoe_runs_out(rules):
    table = bj.Table(
        rules.replace(decks=1, penetration=1), [bj.Player(str(n), 6) for n in range(7)], rng=3
    )

    def follow(view):
        advice = bj.advise(copy.copy(view))
        assert set(advice.values) == set(view.legal_actions)
        assert np.isfinite([*advice.values.values()]).all()
        return advice.best

    for _ in range(3):
        table.play_round([min(1, chips) or None for chips in table.stacks], follow)


@pytest.mark.parametrize(
    ("preset", "cards", "actions", "asked"),
    [
        ("spanish-21", "5h Kd 6c 9s 2d", ["double"], {"hand": "5h 6c 2d", "doubles": 1}),
        ("vegas-strip", "8h Kd 8c 9s 3d", ["split"], {"hand": "8h 3d", "split": True}),
    ],
)
def test_a_doubled_or_split_hand_is_valued_as_at_the_table(preset, cards, actions, asked):
    rules = bj.Rules.preset(preset)
    table = bj.Table(rules, [bj.Player("Ada")], deck=Deck.stacked(cards))
    table.deal([1])
    for action in actions:
        table.play(action)
    view = table.view(0)
    values = bj.action_values(rules, upcard="Kd", unseen=view.unseen, **asked)
    assert values == pytest.approx(bj.advise(view).values, abs=2e-3)


def test_a_free_hand_loses_nothing():
    rules = bj.Rules.preset("free-bet")
    values = bj.action_values(rules, "8 8", "T", free=True)
    dealer = bj.action_values(rules, "8 7", "T", free=True)[bj.Action.STAND]
    assert min(values[bj.Action.STAND], values[bj.Action.HIT], dealer) > 0
    with pytest.raises(IllegalActionError, match="no free split"):
        bj.action_values(bj.Rules(), "8 3", "T", free=True)


def test_a_cell_costs_what_it_alone_adds_to_the_edge():
    rules = bj.Rules(decks=1)
    best = bj.basic_strategy(rules)
    faults = [("11", "6", "H"), ("soft 18", "9", "S"), ("pair 8", "6", "S"), ("13", "2", "H")]
    chart = best
    for fault in faults:
        chart = chart.replace(*fault)
    edge = bj.house_edge(rules, strategy=best)
    each = [bj.house_edge(rules, strategy=best.replace(*fault)) - edge for fault in faults]
    assert bj.chart_costs(rules, chart)["cost"] == pytest.approx(sorted(each, reverse=True))
    assert len(bj.chart_costs(rules, best)["cost"]) == 0
