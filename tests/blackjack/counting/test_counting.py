import pickle

import attrs
import pytest

from deckkit import ArgumentError, Card, Deck
from deckkit import blackjack as bj
from deckkit.blackjack._counting.index_plays import choice_of, fitted_to
from tests.blackjack.play.test_table import dealt, spades
from tests.blackjack.reference import rows
from tests.sampling import slow


def view_after(seen, hand="T6", dealer="T7", **rules):
    """A first decision, once ``seen`` has been discarded."""
    table, _ = dealt(hand, dealer, **rules)
    table._this_round.shoe.discarded = bytes(spades(seen).codes)
    return table.view(0)


def test_reference_tags_and_indices(reference):
    for row in rows(reference, "count_tags"):
        assert bj.Count(row["system"]).tags == tuple(float(row[label]) for label in "A23456789T")
    for name, built_in in (("I18", bj.ILLUSTRIOUS_18), ("Fab4", bj.FAB_4)):
        assert set(built_in) == {
            bj.Deviation(
                row["hand"],
                row["upcard"],
                int(row["index_common"]),
                row["action_at_or_above"],
                row["action_below"],
            )
            for row in rows(reference, "hilo_indices")
            if row["set"] == name
        }


@pytest.mark.parametrize(
    ("seen", "options", "expected"),
    [
        ("2" * 8, {"deck_estimate": "exact"}, 3),  # 7 with 93 cards unseen
        ("2" * 8, {"deck_estimate": "exact", "rounding": "nearest"}, 4),
        ("2" * 8, {"deck_estimate": "quarter"}, 4),
        ("2" * 8, {}, 3),
        ("T" * 4, {}, -3),  # -5 with two packs
        ("T" * 4, {"rounding": "truncate"}, -2),
        ("T" * 4, {"rounding": "nearest"}, -2),
        ("2" * 4 + "8" * 25, {"deck_estimate": "full"}, 3),  # 3 with 72 cards
        ("2" * 4 + "8" * 25, {}, 2),
    ],
)
def test_true_counts(seen, options, expected):
    assert bj.Count("hi-lo", **options)(view_after(seen, decks=2)) == expected


def test_running_counts():
    assert bj.Count("Wong Halves").running(view_after("529")) == 0.5
    assert bj.Count("KO").balanced is False
    assert bj.Count("KO")(view_after("77")) == -19
    assert bj.Count({"5": 1, "K": -0.25}).running(view_after("5")) == 0.5


def test_the_count_starts_again_when_a_shuffle_is_due():
    table = bj.Table(bj.Rules(penetration=0), [bj.Player("Ada")], rng=1)
    table.play_round([1], bj.mimic_dealer)
    assert len(table.view(0).seen) >= 4
    assert bj.Count([1] * 10).running(table.view(0)) == -260


@pytest.mark.parametrize(
    ("hand", "dealer", "count", "surrender", "action"),
    [
        ("T6", "T7", 1, "late", "surrender"),
        ("T6", "T7", 0, "none", "stand"),
        ("T6", "T7", -1, "none", "hit"),
        ("88", "T7", 5, "none", "split"),
        ("T5", "T7", -1, "late", "hit"),
        ("T5", "T7", 4, "late", "surrender"),
        ("T5", "T7", 4, "none", "stand"),
        ("T4", "T7", 3, "late", "surrender"),
        ("TK", "67", 4, "none", "split"),
        ("TK", "67", 3, "none", "stand"),
        ("55", "T7", 4, "none", "double"),
        ("T9", "A7", 3, "none", "insure"),
        ("T9", "A7", 2, "none", "decline"),
    ],
)
def test_index_plays(hand, dealer, count, surrender, action):
    chart = bj.basic_strategy(bj.Rules(surrender="late"))
    sevens_less_deuces = bj.Count({"7": 1, "2": -1}, deck_estimate="full")
    as_my_own = [attrs.evolve(play) for play in bj.ILLUSTRIOUS_18 + bj.FAB_4]
    counter = bj.CardCounter(chart, count=sevens_less_deuces, deviations=as_my_own)
    seen = "7" * count if count > 0 else "2" * -count
    view = view_after(seen, hand, dealer, decks=1, surrender=surrender)
    assert counter.count(view) == count
    assert counter(view) == action


def test_ramps():
    counts = (-5, 0, 1, 2, 7)
    assert list(map(bj.Ramp({2: 4, 1: 2}), counts)) == [1, 1, 2, 4, 4]
    assert list(map(bj.Ramp({0: None, 1: 2}), counts)) == [0, 0, 2, 2, 2]
    assert list(map(bj.Ramp({2: 4}, base=0), counts)) == [0, 0, 0, 4, 4]
    counter = bj.CardCounter(bj.basic_strategy(bj.Rules()), bets=bj.Ramp({1: 3}, base=0))
    assert counter.bet(view_after("")) is None
    assert counter.bet(view_after("2" * 9)) == 3


def test_mimic_dealer():
    table = bj.Table(
        bj.Rules(hit_soft_17=True), [bj.Player("Ada")], deck=Deck.stacked(spades("AA67T"))
    )
    assert table.play_round([1], bj.mimic_dealer)[0][0].hand.cards == spades("A6T")


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: bj.Count("high-low"), "did you mean 'hi-lo'"),
        (lambda: bj.Count([1, 2]), "ten tags"),
        (lambda: bj.Count([1 / 3] * 10), "hundredths"),
        (lambda: bj.Count({"T": 1, "K": 2}), "two tags"),
        (lambda: bj.Count(rounding="up"), "rounding must"),
        (lambda: bj.Ramp({1.5: 2}), "a count must"),
        (lambda: bj.Ramp({1: -2}), "a bet must"),
        (lambda: bj.Ramp([1, 2]), "must map"),
        (lambda: bj.Deviation("16", "T", 0, "split", "hit"), "no choice"),
        (lambda: bj.Deviation("26", "T", 0, "stand", "hit"), "not a chart's row"),
        (lambda: bj.CardCounter(bj.mimic_dealer), "need a Chart"),
    ],
)
def test_nonsense_is_refused(call, message):
    with pytest.raises(ArgumentError, match=message):
        call()


HI_LO = dict.fromkeys("23456", 1) | {"T": -1, "A": -1}


@pytest.mark.parametrize(
    "tags",
    [
        HI_LO | {"7h": 1, "7c": 1},
        HI_LO | {Card("7c"): 1},
        HI_LO | {"seven of hearts": 1, "7♦": 2},
        {"Kh": -1, "Kd": -1, "Kc": -1},
        {"Ah": -1, "5c": 1},
        HI_LO | {"7s": 1},
    ],
)
def test_tags_for_some_suits_are_refused(tags):
    with pytest.raises(ArgumentError, match="suits"):
        bj.Count(tags)


@pytest.mark.parametrize("sevens", [{f"7{suit}": 1 for suit in "cdhs"}, {"7": 1, "7h": 1, "8d": 0}])
def test_tags_for_whole_ranks_may_name_suits(sevens):
    assert bj.Count(HI_LO | sevens) == bj.Count("ko")


H17 = bj.Rules(hit_soft_17=True, surrender="late")
BOTH_SETS = bj.ILLUSTRIOUS_18 + bj.FAB_4


def simulated(rules, count, plays):
    return bj.simulate(rules, 100, count=count, deviations=plays, rng=1).rounds


def simulated_as_a_bot(rules, count, plays):
    counter = bj.CardCounter(bj.basic_strategy(bj.Rules()), count=count, deviations=plays)
    return bj.simulate(rules, 100, strategy=counter, rng=1).rounds


def played_at_a_table(rules, count, plays):
    counter = bj.CardCounter(bj.basic_strategy(bj.Rules()), count=count, deviations=plays)
    table = bj.Table(rules, [bj.Player("Ada", 10_000)], rng=1)
    return len([table.play_round([1], counter) for _ in range(100)])


WAYS_TO_PLAY = [simulated, simulated_as_a_bot, played_at_a_table]


@pytest.mark.parametrize("apply", WAYS_TO_PLAY)
@pytest.mark.parametrize(
    ("rules", "count", "plays", "message"),
    [
        (bj.Rules(), "ko", bj.ILLUSTRIOUS_18, "for Hi-Lo, .*'ko'"),
        (bj.Rules(), "zen", pickle.loads(pickle.dumps(bj.FAB_4[:2])), "FAB_4 .* for Hi-Lo"),
        (bj.Rules.preset("spanish-21"), "hi-lo", bj.FAB_4, "a 21 always wins"),
        (bj.Rules.preset("free-bet"), "hi-lo", BOTH_SETS, "22 pushes"),
        (bj.Rules(charlie=5), "hi-lo", BOTH_SETS, "5 cards wins"),
    ],
)
def test_published_indices_are_refused_for_another_count_or_game(
    apply, rules, count, plays, message
):
    with pytest.raises(ArgumentError, match=rf"{message}.* indices\(rules, count\)"):
        apply(rules, count, plays)


@pytest.mark.parametrize("apply", WAYS_TO_PLAY)
@pytest.mark.parametrize(
    ("rules", "count", "plays"),
    [
        (bj.Rules(surrender="late"), bj.Count(HI_LO, rounding="truncate"), BOTH_SETS),
        (H17, "hi-lo", [play for play in BOTH_SETS if play.hand not in ("11", "15")]),
        (H17, "hi-lo", [*bj.ILLUSTRIOUS_18, bj.Deviation("hard 11", "A", -1, "double", "hit")]),
        (
            bj.Rules.preset("spanish-21"),
            "hi-lo",
            bj.hi_lo_deviations(bj.Rules.preset("spanish-21")),
        ),
        (H17, "zen", [bj.Deviation("16", "T", 0, "stand", "hit")]),
    ],
)
def test_indices_that_fit_are_played(apply, rules, count, plays):
    assert apply(rules, count, plays) == 100


@pytest.mark.parametrize(
    ("rules", "hand", "dealer", "seen", "action"),
    [
        ({}, "74", "A7", "", "hit"),
        ({"hit_soft_17": True}, "74", "A7", "", "double"),
        ({"hit_soft_17": True}, "74", "A7", "T" * 6, "hit"),
        ({"hit_soft_17": True, "surrender": "late"}, "T5", "A7", "22", "surrender"),
        ({}, "64", "T7", "2" * 12, "double"),
        ({"dealer_peeks": False}, "64", "T7", "2" * 12, "hit"),
        ({"surrender": "early"}, "T4", "T7", "22", "surrender"),
    ],
)
def test_published_indices_follow_the_tables_rules(rules, hand, dealer, seen, action):
    view = view_after(seen, hand, dealer, decks=3, insurance=False, **rules)
    counter = bj.CardCounter(bj.basic_strategy(view.rules), deviations=BOTH_SETS)
    assert counter(view) == action


@pytest.mark.parametrize(
    "rules",
    [
        slow(H17.replace(max_split_hands=2)),
        slow(H17),
        slow(bj.Rules(surrender="early")),
        slow(bj.Rules(surrender="late", dealer_peeks=False)),
    ],
)
def test_fitted_indices_are_within_a_point_of_those_worked_out(rules):
    worked_out = {choice_of(play): play.index for play in bj.indices(rules)}
    fitted = fitted_to(rules, BOTH_SETS)
    assert {*map(choice_of, fitted)} == worked_out.keys() & map(choice_of, BOTH_SETS)
    assert all(abs(play.index - worked_out[choice_of(play)]) <= 1 for play in fitted)
    results = [
        bj.simulate(rules, 50_000, count="hi-lo", deviations=plays, rng=1)
        for plays in (BOTH_SETS, map(attrs.evolve, fitted))
    ]
    assert results[0] == results[1]


@pytest.mark.parametrize(
    "sevens", [{"red 7": 1}, {"7h": 1, "7d": 1}, {"7": 1, "Black seven": 0}, {"7": 0, "red-7": 1}]
)
def test_tags_by_color(sevens):
    hi_lo = dict.fromkeys("23456", 1) | {"T": -1, "A": -1}
    assert bj.Count(hi_lo | sevens) == bj.Count("red-seven")


def test_red_seven_counts_only_red_sevens():
    table = bj.Table(bj.Rules(), [bj.Player("Ada")], deck=Deck.stacked("7h 7s 7d 9c"))
    count = bj.Count("red-seven")
    assert not count.balanced
    assert count(table.view(0)) == -10
    table.deal([1])
    assert count(table.view(0)) == -8
    assert eval(repr(bj.Count({"black 2": 1})), vars(bj)) == bj.Count({"2s": 1, "2c": 1})


def test_without_ten_spots_a_count_starts_as_if_it_had_seen_them():
    view = bj.Table(bj.Rules(ten_spots=False), [bj.Player("Ada")]).view(0)
    assert bj.Count("hi-lo").running(view) == -24
    assert bj.Count("hi-lo")(view) == -5
    assert bj.Count([0, 0, 1, 1, 1, 0, 0, 0, 0, -1]).running(view) == 0
