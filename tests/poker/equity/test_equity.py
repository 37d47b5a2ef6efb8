import pickle
from collections import Counter
from itertools import combinations, product
from math import comb, prod

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from deckkit import (
    ArgumentError,
    CardError,
    Cards,
    Deck,
    DeckkitError,
    DeckkitWarning,
    NotEnoughCardsError,
    RulesError,
    poker,
)
from tests.poker.ranking.oracle import rank_five, rank_wild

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


def brute_force(holdings, board, live, ranking=poker.HIGH, low=None, use=None):
    """Play every match-up on every board. ``holdings`` has each player's hands and weights.

    Return the players' equities, wins and ties; their categories; and the first player's equity
    with each hand.
    """
    totals = np.zeros((3, len(holdings)))
    categories = np.zeros((len(holdings), 10))
    weight_sum = 0
    by_hand = {}
    for hands in product(*holdings):
        taken = [card for hand in hands for card in hand if not card.is_joker]
        if len(set(taken)) < len(taken):
            continue
        weight = prod(own[hand] for own, hand in zip(holdings, hands, strict=True))
        rest = [card.code for card in live if card not in taken]
        boards = np.array([[*board.codes, *more] for more in combinations(rest, 5 - len(board))])
        won = poker.winners_batch([hands], board=boards, ranking=ranking, use=use)
        shares = won / won.sum(axis=1, keepdims=True)
        if low:
            lows = poker.winners_batch([hands], board=boards, ranking=low, use=use)
            split = lows.any(axis=1)
            shares[split] = (
                shares[split] + lows[split] / lows[split].sum(axis=1, keepdims=True)
            ) / 2
        totals += weight * np.mean([shares, shares == 1, (shares > 0) & (shares < 1)], axis=1)
        weight_sum += weight
        by_hand.setdefault(hands[0], np.zeros(2))[:] += weight * shares[:, 0].mean(), weight
        for row, hand in zip(categories, hands, strict=True):
            strengths = poker.evaluate_batch(hand, board=boards, ranking=ranking, use=use)
            counts = np.bincount(poker.categories(strengths, ranking=ranking), minlength=10)
            row += weight * counts / len(boards)
    equity_by_hand = {hand: share / weight for hand, (share, weight) in by_hand.items()}
    return totals / weight_sum, categories / weight_sum, equity_by_hand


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


def test_sampling_is_unbiased_where_ranges_clash(monkeypatch):
    # Every range is drawn alone.
    monkeypatch.setattr("deckkit.poker._equity.sampled.dealer._MOST_JOINED", 1)
    hands, board = ["AA,77:0.2", "AK,AA", "AQs+,KK"], "Kd 7h 2s 2c"
    exact, sampled = (
        poker.equity(hands, board=board, exact=way, trials=100_000, rng=1) for way in (True, False)
    )
    assert (abs(np.array(sampled.equity) - exact.equity) < 4 * np.array(sampled.stderr)).all()
    assert sampled.by_combination(2) == pytest.approx(exact.by_combination(2), abs=0.02)


@pytest.mark.parametrize(("hand", "use"), [("AhKh", None), ("AhKh9c9d", 2)])
def test_random_hands(hand, use):
    options = {"board": "Kd 7h 2s 2c 8h", "use": use, "trials": 60_000, "rng": 1}
    exact, sampled = (poker.equity([hand, "random"], exact=way, **options) for way in (True, False))
    assert abs(sampled.equity[0] - exact.equity[0]) < 4 * sampled.stderr[0]
    if use is None:  # On the river, each combination's result is certain.
        assert sampled.by_combination(1) == exact.by_combination(1)


def test_the_standard_error_matches_the_spread():
    runs = [poker.equity(["AK", "AQ"], exact=False, trials=500, rng=seed) for seed in range(200)]
    assert np.std([run.equity[0] for run in runs]) == pytest.approx(
        np.mean([run.stderr[0] for run in runs]), rel=0.2
    )


def test_large_questions_are_sampled_and_repeat():
    calls = []
    result = poker.equity(
        ["random"] * 9 + ["20%"],
        trials=40_000,
        rng=1,
        workers=2,
        progress=lambda *c: calls.append(c),
    )
    assert result.exact is False
    assert calls[-1] == (40_000, 40_000)
    assert sum(result.equity) == pytest.approx(1)
    assert result == poker.equity(["random"] * 9 + ["20%"], trials=40_000, rng=1)
    assert pickle.loads(pickle.dumps(result)).categories == result.categories


@pytest.mark.parametrize(
    ("text", "combos"), [("AhKh,QsQd", 2), ("JK", 16), ("Ah Kh", 1), ("AKs", 4)]
)
def test_text_is_read_as_a_hand_or_a_range(text, combos):
    assert len(poker.equity([text, "2c2d"], board="3c 4c 8d 9d 9h").by_combination(0)) == combos


@pytest.mark.parametrize(
    ("hands", "options", "error", "message"),
    [
        (["AA"] * 3, {}, CardError, "players 0, 1 and 2 cannot all"),
        (["AA"] * 3, {"exact": False}, CardError, "cannot all"),
        (["random", "AA", "AA", "AA", "random"], {}, CardError, "players 1, 2 and 3"),
        (["TT+,AT+,KT+,QT+,JT"] * 10, {}, CardError, "overlap too much"),
        (["AhKh", "AhQh"], {}, CardError, "duplicate card Ah"),
        (["AhKh", "AKs"], {"dead": "Ac Ad As"}, CardError, "player 1 can hold no hand"),
        (["AhKh", "QQ,junk"], {}, CardError, "'junk'"),
        (["AhKh"], {}, ArgumentError, "2 to 10"),
        ("AhKh QQ", {}, ArgumentError, "list of hands"),
        (["AhKh", "QQ"], {"board": range(6)}, CardError, "at most 5"),
        (["AhKhQhJh", "QQ"], {"use": 2}, CardError, "same number of cards"),
        (["AhKhQhJh", "2c2d3c3d"], {}, ArgumentError, "need use="),
        (
            ["AhKh", "QsQc"],
            {"dead": range(37), "ranking": poker.SHORT_DECK},
            CardError,
            "not in this pack",
        ),
        (["AhKhQhJh9h8h", *["random"] * 7], {"use": 2}, NotEnoughCardsError, "47 more cards"),
        (["XbXr", "QQ"], {"ranking": poker.Wild()}, CardError, "jokers=2"),
        (["AhKh", "QQ"], {"low": poker.HIGH}, RulesError, "high-low"),
        (["random"] * 3, {"exact": True}, ArgumentError, "match-ups"),
        (["AhKh", "QQ"], {"trials": 0}, ArgumentError, "trials"),
    ],
)
def test_impossible_questions(hands, options, error, message):
    with pytest.raises(error, match=message):
        poker.equity(hands, **options)


RIVER = "3c 4c 8d 9d 9h"
COLUMNS = [pd.Series, pd.Index, pd.Categorical, pl.Series, pa.array, np.array]


@pytest.mark.parametrize(
    ("hands", "use", "advice"),
    [
        (["AhKh QsQd", "JJ"], None, "'AhKhQsQd' with use=2.*'AhKh,QsQd' without"),
        (["AhKh QsQd 7c7d", "JJ"], None, "one Omaha hand or a range of 3"),
        (["AhKh,QsQd", "2c2dJcJd"], 2, "one Omaha hand or a range of 2"),
        (["Ah Kh, Qs Qd", "2c2dJcJd"], 2, "one Omaha hand or a range of 2"),
        ([["AhKh", "QsQd"], "2c2dJcJd"], 2, "look like 2 hands"),
        (["KK", "random"], 2, "neither Omaha nor hold'em"),
        (["AhKh", "QsQd"], 2, "neither Omaha nor hold'em"),
    ],
)
def test_what_could_be_omaha_or_holdem_is_refused(hands, use, advice):
    with pytest.raises(DeckkitError, match=advice):
        poker.equity(hands, board=RIVER, use=use)


@pytest.mark.parametrize(
    ("written", "meant", "use"),
    [
        ("AhKh QsQd", Cards("AhKhQsQd"), 2),
        ("Ah, Kh, Qs, Qd", Cards("AhKhQsQd"), 2),
        ("AhKh,QsQd", poker.Range("AhKh,QsQd"), None),
        ("Ah Kh, Qs Qd", poker.Range("AhKh,QsQd"), None),
        ("AhKh AhQh", poker.Range("AhKh,AhQh"), None),  # No one hand has a card twice.
    ],
)
def test_omaha_and_ranges_of_single_hands_can_each_be_written(written, meant, use):
    results = [poker.equity([hand, "random"], board=RIVER, use=use) for hand in (written, meant)]
    assert results[0] == results[1]


def test_both_of_two_cards_can_be_made_to_play():
    hands = [Cards("Ah 2h"), Cards("Kd Ks")]
    assert poker.equity(hands, board="3h 7h 9h Jh Qh").equity == (1, 0)
    assert poker.equity(hands, board="Ac As Ad 2c 2d", use=2).equity == (1, 0)
    assert poker.equity([Cards("Ah 4c"), hands[1]], board="3h 7h 9h Jh Qh", use=2).equity == (0, 1)


@pytest.mark.parametrize("use", [None, 2])
@pytest.mark.parametrize("column", COLUMNS)
@pytest.mark.parametrize(
    ("question", "advice"), [(poker.equity, "equity_batch"), (poker.outs, "each row")]
)
def test_columns_of_hands_are_never_merged(question, advice, column, use):
    players = [column(["AhKh", "QsQd"]), column(["2c2d", "JcJd"])]
    with pytest.raises(ArgumentError, match=advice):
        question(players, board="3c 4c 8d", use=use)


@pytest.mark.parametrize("column", [pd.Series, pl.Series, pa.array, np.array])
@pytest.mark.parametrize("cells", [[["Ah", "Kh"], ["Qs", "Qd"]], [[0, 1], [2, 3]], ["AA", "KQs"]])
def test_columns_of_lists_and_of_ranges_are_refused_too(column, cells):
    with pytest.raises(ArgumentError, match="equity_batch"):
        poker.equity([column(cells), "random"], use=2)


@pytest.mark.parametrize("column", [pd.Series, pl.Series, np.array])
@pytest.mark.parametrize("cells", [["Ah", "Kh"], ["AhKh"], Cards("AhKh").codes.tolist()])
def test_a_column_may_hold_the_cards_of_one_hand(column, cells):
    result = poker.equity([column(cells), "QQ"], board=RIVER)
    assert result == poker.equity(["AhKh", "QQ"], board=RIVER)


@pytest.mark.parametrize("table", [pd.DataFrame, pl.DataFrame])
def test_the_rows_of_a_table_are_never_merged(table):
    with pytest.raises(ArgumentError, match="equity_batch"):
        poker.equity(table({"first": ["Ah", "Qs"], "second": ["Kh", "Qd"]}))


@pytest.mark.parametrize("question", [poker.equity, poker.outs, poker.winners])
@pytest.mark.parametrize("names", [("Ann", "Bob"), ("AD", "KC"), ("JhTh", "7s7d"), (1, 2)])
def test_players_in_a_dict_or_a_set_are_refused(question, names):
    hands = dict(zip(names, ["AsAd", "KsKd"], strict=True))
    with pytest.raises(ArgumentError, match=r"\.values\(\) or its \.keys\(\)"):
        question(hands, board="3c 4c 8d")
    with pytest.raises(ArgumentError, match="in order"):
        question(set(hands.values()), board="3c 4c 8d")
    expected = question(["AsAd", "KsKd"], board="3c 4c 8d")
    assert question(hands.values(), board="3c 4c 8d") == expected


@pytest.mark.parametrize(
    "choice",
    [
        ["TT", "99"],
        ("AQs+",),
        {"TT", "AsQs"},
        ["TsTd", "7s7d"],
        {"TT": 1, "99": 0.5},
        pd.Series({"TT": 1, "99": 0.5}),
    ],
)
def test_a_collection_of_hands_for_one_player_says_to_use_range(choice):
    with pytest.raises(DeckkitError, match=r"to Range\(\)"):
        poker.equity(["JhJd", choice])


def test_a_misspelt_card_in_a_list_is_named():
    with pytest.raises(CardError, match="cannot read 'Tz'"):
        poker.equity(["JhJd", ["Ts", "Tz"]])


@pytest.mark.parametrize("cards", [["Jh", "Th"], Cards("Jh Th").codes, list(Cards("Jh Th"))])
def test_the_cards_of_one_hand_are_not_taken_for_players_in_silence(cards):
    with pytest.raises(NotEnoughCardsError, match=r"read as a player.*\['Jh Th'\]"):
        poker.outs(cards, board="3c 4c 8d")
    with pytest.raises(CardError, match="read as a player"):
        poker.equity(cards)
    with pytest.raises(NotEnoughCardsError, match="read as a player"):
        poker.outs(cards, board="3c 4c 8d 2s")
    assert poker.outs([Cards("Jh"), Cards("Th")], board="3c 4c 8d 2s")[1] == Cards("Tc Td Ts")


@pytest.mark.parametrize("table", [pd.DataFrame, pl.DataFrame, pa.table])
def test_a_table_of_one_row_is_a_deal(table):
    result = poker.equity(table({"hero": ["AhKh"], "villain": ["QsQd"]}), board=RIVER)
    assert result == poker.equity(["AhKh", "QsQd"], board=RIVER)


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
    ("hand", "board", "options", "count"),
    [  # The counts that players learn for each draw.
        ("AsQs", "3s8sJd", {}, 15),  # A flush draw and two overcards.
        ("AcQd", "3s8hJd", {}, 6),
        ("8s8d", "2c7dJh", {}, 2),
        ("AcQd", "As8h3d", {}, 5),  # A pair, to two pair or trips.
        ("AcQd", "AsQh3d", {}, 4),
        ("8s8d", "8c3dJh", {}, 7),
        ("8s8d", "8c3dJhKs", {}, 10),
        ("9s8d", "7c6dKh", {}, 8 + 6),
        ("AcQd", "7s7h3d", {}, 6),
        ("Ac2d", "5s6h7d8c", {}, 6),  # A straight on the board is everyone's.
        ("AsKs7d7c", "2s9sQh", {"use": 2}, 9 + 1),
        ("Ac2d", "4s9hKdQc", {"ranking": LOW}, 0),
        ("Ac2d", "4s7hKd", {"ranking": LOW}, 16),
    ],
)
def test_outs_with_no_opponent_improve_the_hand(hand, board, options, count):
    (cards,) = poker.outs([hand], board=board, **options)
    assert len(cards) == count


def test_outs_with_no_opponent_count_either_half_and_no_dead_card():
    (cards,) = poker.outs(["Ac2cKhKd"], board="4s 7h Qd", dead="3c 3d 3h", use=2, low=LOW)
    assert Counter(card.rank.letter for card in cards) == {"3": 1, "5": 4, "6": 4, "8": 4, "K": 2}


def test_nearly_impossible_deals_get_a_right_answer():
    result = poker.equity(["QQ+"] * 6, rng=1, trials=30_000)
    assert result.equity == pytest.approx([1 / 6] * 6, abs=0.01)


def test_outs():
    assert poker.outs(["AhKh", "QsQc"], board="2h 7h Jc 3d", dead="4h") == (
        Cards("3h 5h 6h 8h 9h Th Jh Qh Kc Kd Ks Ac Ad As"),
        Cards(),
    )
    lows = poker.outs(["Ac2c9h9d", "KsKdQsQd"], board="Kh 7d 8s Jc", use=2, low=LOW)[0]
    assert Counter(card.rank.letter for card in lows) == dict.fromkeys("3456", 4)
    with pytest.raises(CardError, match="flop or a turn"):
        poker.outs(["AhKh", "QsQc"], board="")


@pytest.mark.parametrize("wild", [False, True])
def test_draws_agree_with_brute_force(wild):
    hand, live = (
        Cards("Ah Kh 7h 2h 9c"),
        Cards("Ac Ad Kc Qh Jh Th 9d 3h 7c") + ("Xb" if wild else "4c"),
    )
    ranking = poker.Wild(cards="2h", jokers=1) if wild else poker.HIGH
    options = poker.draw_odds(hand, dead=ranking.pack - hand - live, ranking=ranking)
    assert len({option.discard for option in options}) == 32
    for option in options:
        ends = [
            (option.keep + more).codes.tolist() for more in combinations(live, len(option.discard))
        ]
        counts = Counter((rank_wild(codes, [2]) if wild else rank_five(codes))[0] for codes in ends)
        assert option.categories == pytest.approx(
            {kind: n / len(ends) for kind, n in counts.items()}
        )


def test_draws_from_a_full_pack_and_their_value():
    options = {str(option.keep): option for option in poker.draw_odds("Ah Kh Qh Jh 9c")}
    assert [option.counts.sum() for option in options.values()] == [
        comb(47, len(o.discard)) for o in options.values()
    ]
    least = {"Jc Jd 4h 3s 2s": 1, "Ac 2d 3h 4s 5s": 4, "7c 5c 4c 3c 2c": 6, "As Ks Qs Js Ts": 800}
    pays = {poker.strength(cards): pay for cards, pay in least.items()}
    assert options["Ah Kh Qh Jh"].value(pays) == pytest.approx((800 + 8 * 6 + 3 * 4 + 12) / 47)
    assert options["Ah Kh Qh Jh 9c"].mean_strength == poker.strength("Ah Kh Qh Jh 9c")


def test_a_sampled_result_can_be_repeated_from_its_game_id():
    result = poker.equity(["AhKh", "QQ+:0.5,JJ"], exact=False, trials=1000)
    assert (
        poker.equity(["AhKh", "QQ+:0.5,JJ"], exact=False, trials=1000, rng=result.game_id) == result
    )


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
