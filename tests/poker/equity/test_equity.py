"""Equity of one spot, against reference figures and brute force."""

from itertools import combinations
from math import comb

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from deckkit import (
    Cards,
    Deck,
    DeckkitWarning,
    poker,
)
from deckkit.poker._equity.exact.listed import ListedMatchups
from tests.poker.equity.brute_force import brute_force

LOW = poker.EIGHT_OR_BETTER


GAMES = [
    (2, {}),
    (2, {"ranking": poker.SHORT_DECK}),
    (2, {"low": LOW}),
    (2, {"ranking": poker.ACE_TO_FIVE}),
    (2, {"ranking": poker.DEUCE_TO_SEVEN}),
    (2, {"ranking": poker.Wild(cards="Js Jh Ad", bug=True)}),
    (3, {}),
    (4, {"use": 2}),
    (5, {"use": 2, "low": LOW}),
    (4, {"use": 2, "ranking": poker.Wild(ranks="Q", jokers=2)}),
]


# The figures on which OMPEval and other programs agree.
@pytest.mark.parametrize(
    ("hands", "options", "expected"),
    [
        (["AhKh", "QsQc"], {}, 0.462144572459),
        (["QQ+,AKs", "22+,ATs+,KQs"], {}, 0.703004027017),
        (["QQ+,AKs", "22+,ATs+,KQs"], {"board": "2c7dJh"}, 0.657822671156),
        (["AsKsQdJd", "2c7cJh9d"], {"use": 2}, 0.638564356800),
    ],
)
def test_reference_equities(hands, options, expected):
    result = poker.equity(hands, **options)
    assert result.equity == pytest.approx((expected, 1 - expected), abs=1e-9)
    assert result.exact is True
    assert result.stderr == (0, 0)
    assert result.trials is None


def category_table(result):
    return [[own.get(category, 0) for category in poker.Category] for own in result.categories]


deals_to_check = given(
    game=st.sampled_from(GAMES),
    shown=st.sampled_from([0, 0, 1, 3, 4, 5]),
    players=st.integers(2, 3),
    seed=st.integers(0, 10**6),
)


@settings(max_examples=25)
@deals_to_check
def test_random_questions_agree_with_brute_force(game, shown, players, seed):
    check_against_brute_force(game, shown, players, seed)


@pytest.mark.slow
@settings(max_examples=150)
@deals_to_check
def test_many_random_questions_agree_with_brute_force(game, shown, players, seed):
    check_against_brute_force(game, shown, players, seed)


def check_against_brute_force(game, shown, players, seed):
    size, options = game
    deck = Deck(options.get("ranking", poker.HIGH).pack, rng=seed).shuffle()
    board = deck.take(shown)
    fixed = deck.deal(players if size > 2 else players - 2, size)
    live = deck.take(15)
    pairs = [
        hand.sorted(reverse=True)
        for hand in map(Cards, combinations(live[:7], 2))
        if max(hand.codes) < 52
    ]
    ranges = [
        dict(zip(pairs[seed % 3 + player :: 4], [1, 0.5, 0.1, 1], strict=False))
        for player in range(players - len(fixed))
    ]
    hands = [*map(poker.Range, ranges), *fixed]
    totals, categories, by_hand = brute_force(
        [*ranges, *({hand: 1} for hand in fixed)], board, live, **options
    )

    result = poker.equity(hands, board=board, dead=deck.cards, exact=True, **options)
    np.testing.assert_allclose([result.equity, result.win, result.tie], totals, atol=1e-12)
    np.testing.assert_allclose(category_table(result), categories, atol=1e-12)
    assert result.by_combination(0) == pytest.approx(by_hand, abs=1e-12)

    sampled = poker.equity(
        hands, board=board, dead=deck.cards, exact=False, trials=6000, rng=seed, **options
    )
    assert sampled.exact is False
    assert sampled.trials == 6000
    assert (
        abs(np.array(sampled.equity) - totals[0]) <= 4.5 * np.array(sampled.stderr) + 1e-3
    ).all()
    np.testing.assert_allclose([sampled.win, sampled.tie], totals[1:], atol=0.03)
    np.testing.assert_allclose(category_table(sampled), categories, atol=0.03)


def test_merging_suits_respects_the_board_dead_and_wild_cards():
    ranking, board, dead = poker.Wild(cards="Qh"), Cards("2c 7c 9d 9s"), Cards("3d")
    ranges = [poker.Range(text).without(board + dead) for text in ("AKs,QJs", "QQ,T8s")]
    live = ranking.pack - board - dead
    totals, _, by_hand = brute_force(
        [dict.fromkeys(own, 1) for own in ranges], board, live, ranking
    )
    result = poker.equity(ranges, board=board, dead=dead, ranking=ranking)
    assert result.equity == pytest.approx(totals[0])
    assert result.by_combination(0) == pytest.approx(by_hand)


def test_weights_scale_combinations():
    queens, deuces = (poker.equity(["AA", pair]).equity[0] for pair in ("QQ", "22"))
    assert poker.equity(["AA", "QQ:0.01,22"]).equity[0] == pytest.approx(
        (0.01 * queens + deuces) / 1.01
    )


@pytest.mark.parametrize(
    ("hands", "options", "matchups", "boards"),
    [
        (["AcKd9h4s", "random"], {"use": 2}, comb(48, 4), comb(44, 5)),
        (
            ["AsKsQd9d", "random"],
            {"use": 2, "board": "2c7dJh", "ranking": poker.Wild(ranks="2")},
            comb(45, 4),
            comb(41, 2),
        ),
        (["22+", "random"], {"ranking": poker.Wild(ranks="2")}, 78 * 1225, comb(48, 5)),
        pytest.param(
            ["random", "random"],
            {"ranking": poker.Wild(ranks="2")},
            1326 * 1225,
            comb(48, 5),
            marks=pytest.mark.slow,
        ),
    ],
)
def test_a_long_exact_job_gives_its_size_before_it_starts(hands, options, matchups, boards):
    def progress(done, total):
        pytest.fail("the work has started")

    # The tests turn warnings into errors.
    with pytest.raises(DeckkitWarning, match=f"{matchups:,} match-ups of hands on {boards:,} "):
        poker.equity(hands, exact=True, progress=progress, **options)


@pytest.mark.parametrize(
    ("wide_range", "board", "exact"),
    [
        pytest.param("10%", "", True, marks=pytest.mark.slow),
        ("TT,AQs", "", True),
        ("10%", "", False),
        ("10%", "2c7dJh", True),
        ("10%", "2c7dJh", False),
    ],
)
def test_threads_do_not_change_the_result(wide_range, board, exact):
    hands = ["JJ+", wide_range, "AhKh"]
    options = {"board": board, "exact": exact, "trials": 300_000, "rng": 1}
    one_thread = poker.equity(hands, workers=1, **options)
    two_threads = poker.equity(hands, workers=2, **options)
    assert one_thread == two_threads
    assert one_thread.categories == two_threads.categories


@pytest.mark.parametrize(
    ("hands", "board", "options"),
    [
        (["AhKh", "QQ+,9h8h:0.5", "JcTc"], "2h 7h 9c", {}),
        (["AhKh", "TT+", "AsKs"], "2h 7h 9s Ts", {"low": LOW}),
        (
            ["Ah2hKs3s", "random"],
            "4h 7h Qs 9s",
            {"use": 2, "low": LOW, "dead": [*range(12, 20), *range(32, 40)]},
        ),
    ],
)
def test_counting_run_outs_gives_what_listing_them_does(monkeypatch, hands, board, options):
    def figures(seconds_to_list):
        monkeypatch.setattr(ListedMatchups, "seconds", lambda *_: seconds_to_list)
        result = poker.equity(hands, board=board, exact=True, **options)
        chances = [result.equity, result.win, result.tie]
        return np.append(chances, category_table(result)), result.by_combination(1)

    for listed, counted in zip(figures(0), figures(np.inf), strict=True):
        assert counted == pytest.approx(listed, abs=1e-12)
