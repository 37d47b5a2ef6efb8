"""The shortcuts for hold'em after the flop, against playing every deal one by one."""

import copy
import pickle
from itertools import combinations, product
from math import comb

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from deckkit import ArgumentError, CardError, Cards, Deck, NotEnoughCardsError, packs, poker
from deckkit.poker._equity.exact.planning import against_one_range
from deckkit.poker._equity.question import Question
from tests.poker.equity.brute_force import PACKS, brute_force
from tests.poker.ranking.oracle import rank_five

spots = {
    "pack": st.sampled_from(PACKS),
    "shown": st.sampled_from([3, 3, 4, 5]),
    "dead_count": st.sampled_from([0, 0, 1, 4, 20, 35]),
    "seed": st.integers(0, 10**9),
}


def deal(pack, shown, dead_count, seed, players):
    """Return the hands, the board, the dead cards and the live ones. At least six are live."""
    deck = Deck(pack, rng=seed).shuffle()
    board = deck.take(shown)
    hands = [deck.take(2) for _ in range(min(players, len(deck) // 2))]
    rest = Deck(packs.STANDARD - board - Cards(hands), rng=seed).shuffle()
    dead = rest.take(min(dead_count, len(rest) - 6))
    return hands, board, dead, rest.cards


def chances(result):
    return np.array([result.equity, result.win, result.tie])


def chances_by_listing(first, second, board, live):
    """Play every deal of two players, each of whom is a mapping of hands to weights."""
    run_outs = list(combinations(live.codes.tolist(), 5 - len(board)))
    boards = np.array([[*board.codes, *more] for more in run_outs])

    def strengths(hand):
        is_allowed = ~np.isin(boards, hand.codes).any(axis=1)
        row = np.zeros(len(boards))
        row[is_allowed] = poker.evaluate_batch(hand, board=boards[is_allowed])
        return row

    rows = {hand: strengths(hand) for hand in [*first, *second]}
    wins = losses = ties = 0
    for own, other in product(first, second):
        if set(own).isdisjoint(other):
            leads = (rows[own] - rows[other])[(rows[own] > 0) & (rows[other] > 0)]
            weight = first[own] * second[other]
            wins += weight * np.count_nonzero(leads > 0)
            losses += weight * np.count_nonzero(leads < 0)
            ties += weight * np.count_nonzero(leads == 0)
    counts = [[wins + ties / 2, losses + ties / 2], [wins, losses], [ties, ties]]
    return np.array(counts) / (wins + losses + ties)


def check_known_hands(pack, shown, dead_count, seed, players):
    hands, board, dead, live = deal(pack, shown, dead_count, seed, players)
    expected, _, _ = brute_force([{hand: 1} for hand in hands], board, live)
    result = poker.equity(hands, board=board, dead=dead)
    np.testing.assert_allclose(chances(result), expected, rtol=0, atol=1e-12)


def check_against_random(pack, shown, dead_count, seed):
    [hand], board, dead, live = deal(pack, shown, dead_count, seed, 1)
    every_hand = dict.fromkeys(map(Cards, combinations(live, 2)), 1)
    expected = chances_by_listing({hand: 1}, every_hand, board, live)
    first = poker.equity([hand, "random"], board=board, dead=dead)
    np.testing.assert_allclose(chances(first), expected, rtol=0, atol=1e-12)
    second = poker.equity(["random", hand], board=board, dead=dead)
    np.testing.assert_allclose(chances(second), expected[:, ::-1], rtol=0, atol=1e-12)


def check_ranges(pack, shown, dead_count, seed, sizes):
    """A size of 0 stands for a known hand."""
    hands, board, dead, live = deal(pack, shown, dead_count, seed, 2)
    live += Cards([hand for hand, size in zip(hands, sizes, strict=True) if size])
    rng = np.random.default_rng(seed)
    choices = list(map(Cards, combinations([card for card in live if card in pack], 2)))
    holdings = []
    for hand, size in zip(hands, sizes, strict=True):
        picked = [choices[index] for index in rng.permutation(len(choices))[:size]]
        holdings.append({own.sorted(): rng.choice([1, 0.5, 0.01]) for own in [hand, *picked]})
    players = [
        poker.Range(own) if size else hand
        for own, hand, size in zip(holdings, hands, sizes, strict=True)
    ]
    result = poker.equity(players, board=board, dead=dead)
    expected = chances_by_listing(*holdings, board, live)
    np.testing.assert_allclose(chances(result), expected, rtol=0, atol=1e-12)


def check_one_range(pack, shown, dead_count, seed, players, size):
    """The pure build does not take this shortcut by itself, so it is also called directly."""
    hands, board, dead, live = deal(pack, shown, dead_count, seed, players)
    rng = np.random.default_rng(seed)
    player = int(rng.integers(len(hands)))
    live += hands[player]
    choices = list(map(Cards, combinations([card for card in live if card in pack], 2)))
    picked = [choices[index].sorted() for index in rng.permutation(len(choices))[:size]]
    holdings = [{hand: 1} for hand in hands]
    holdings[player] = {own: rng.choice([1, 0.5, 0.3, 1e-6]) for own in picked}
    expected, _, _ = brute_force(holdings, board, live)
    hands[player] = poker.Range(holdings[player])
    direct = against_one_range(Question(hands, board, dead, poker.HIGH, None, None))
    for found in direct, chances(poker.equity(hands, board=board, dead=dead)):
        np.testing.assert_allclose(found, expected, rtol=0, atol=1e-12)
        assert np.array_equal(np.equal(found, 0), expected == 0)


player_counts = st.sampled_from([2, 2, 2, 3, 4, 6, 10])
range_sizes = st.sampled_from([(0, 5), (120, 0), (1, 1), (3, 110), (25, 12)])


@settings(max_examples=80)
@given(**spots, players=player_counts)
def test_known_hands(pack, shown, dead_count, seed, players):
    check_known_hands(pack, shown, dead_count, seed, players)


@settings(max_examples=4)
@given(**spots)
def test_a_hand_against_random(pack, shown, dead_count, seed):
    check_against_random(pack, shown, dead_count, seed)


@settings(max_examples=20)
@given(**spots, sizes=range_sizes)
def test_ranges(pack, shown, dead_count, seed, sizes):
    check_ranges(pack, shown, dead_count, seed, sizes)


@settings(max_examples=50)
@given(**spots, players=player_counts, size=st.sampled_from([1, 6, 40]))
def test_known_hands_and_one_range(pack, shown, dead_count, seed, players, size):
    check_one_range(pack, shown, dead_count, seed, players, size)


@pytest.mark.slow
@settings(max_examples=500)
@given(**spots, players=player_counts, size=st.sampled_from([1, 6, 40, 200]))
def test_many_known_hands_and_one_range(pack, shown, dead_count, seed, players, size):
    check_one_range(pack, shown, dead_count, seed, players, size)


@pytest.mark.parametrize("weight", [1, 0.3, 1e-300, 5e-324])
def test_only_the_ratios_of_a_ranges_weights_matter(weight):
    hands, board = ["AhKh", poker.Range("22+,ATs+") * weight], "2h7dJh"
    direct = against_one_range(Question(hands, board, (), poker.HIGH, None, None))
    expected = chances(poker.equity(["AhKh", "22+,ATs+"], board=board))
    np.testing.assert_allclose(direct, expected, rtol=0, atol=1e-15)


@pytest.mark.slow
@settings(max_examples=3000)
@given(**spots, players=player_counts)
def test_many_known_hands(pack, shown, dead_count, seed, players):
    check_known_hands(pack, shown, dead_count, seed, players)


@pytest.mark.slow
@settings(max_examples=200)
@given(**spots)
def test_many_hands_against_random(pack, shown, dead_count, seed):
    check_against_random(pack, shown, dead_count, seed)


@pytest.mark.slow
@settings(max_examples=600)
@given(**spots, sizes=range_sizes)
def test_many_ranges(pack, shown, dead_count, seed, sizes):
    check_ranges(pack, shown, dead_count, seed, sizes)


@pytest.mark.parametrize(
    ("hands", "board"),
    [
        (["AhKh", "9h8h"], "Th 7h 2c"),  # A better flush draw against a straight flush draw.
        (["AhKh", "QsJs"], "Th 7s 2h 3s"),  # A draw in each of two suits.
        (["2h3h", "4c4d"], "Th Jh Qh"),  # The board can outdo a made flush.
        (["Ah2c", "7s7d"], "7h 8h 9h"),  # A flush against a full house or quads.
        (["AcAd", "2c2d"], "Ah As 2h"),  # No ace is left.
        (["8c8d", "5h4h"], "8h 8s 6h"),  # Only a straight flush beats quads.
        (["AcKd", "AdKh", "AhKs"], "2c 7c 9d"),  # Three ways, unless there is a flush.
        (["2c3d", "2d3c"], "Ts Js Qs Ks"),
    ],
)
def test_awkward_spots_agree_with_the_plain_ranker(hands, board):
    live = packs.STANDARD - Cards(hands) - Cards(board)
    run_outs = list(combinations(live, 5 - len(Cards(board))))
    pots = np.zeros(len(hands))
    for run_out in run_outs:
        sevens = [Cards([hand, board, *run_out]).codes.tolist() for hand in hands]
        values = [max(map(rank_five, combinations(seven, 5))) for seven in sevens]
        has_won = np.array([value == max(values) for value in values])
        pots += has_won / has_won.sum()
    assert poker.equity(hands, board=board).equity == pytest.approx(pots / len(run_outs))


@pytest.mark.parametrize(
    "form",
    [
        Cards,
        str.lower,
        lambda text: str(Cards(text)),
        lambda text: tuple(Cards(text)),
        lambda text: Cards(text).codes,
        lambda text: Cards(text).codes.tolist(),
        lambda text: pd.Series(Cards(text).codes),
    ],
)
def test_every_form_of_cards_gives_the_same_result(form):
    result = poker.equity(iter([form("AhKh"), form("QsQc")]), board=form("2h7dJh"), dead=form("3h"))
    assert result == poker.equity(["AhKh", "QsQc"], board="2h7dJh", dead="3h")


# One question for each shortcut, and the number of boards that it reports.
QUESTIONS = [
    (["AhKh", "QsQc"], "2h7dJh", comb(45, 2)),
    (["AhKh", "QsQc", "9c8c"], "2h7dJh3c", 42),
    (["AhKh", "random"], "2h7dJh3c4c", 1),
    (["AhKh", "random"], "2h7dJh3c", 46),
    (["QQ+,AKs", "22+,ATs+:0.5"], "2h7dJh", comb(49, 2)),
    (["AhKh", "22+,ATs+:0.5"], "2h7dJh", comb(47, 2)),
]
each_shortcut = pytest.mark.parametrize(("hands", "board"), [row[:2] for row in QUESTIONS])


@pytest.mark.parametrize(("hands", "board", "boards"), QUESTIONS)
def test_progress_and_workers_leave_the_result_alone(hands, board, boards):
    calls = []
    result = poker.equity(hands, board=board, workers=2, progress=lambda *call: calls.append(call))
    assert result == poker.equity(hands, board=board)
    assert calls == [(boards, boards)]


@each_shortcut
@pytest.mark.parametrize("duplicate", [copy.deepcopy, lambda own: pickle.loads(pickle.dumps(own))])
def test_a_copy_of_a_result_can_still_give_detail(hands, board, duplicate):
    result = poker.equity(hands, board=board)
    copied = duplicate(result)
    assert copied == result
    assert copied.categories == result.categories
    assert copied.by_combination(1) == result.by_combination(1)


def test_detail_is_of_the_cards_as_they_were_given():
    hand, board, dead = Cards("AhKh").codes.tolist(), ["2h", "7d", "Jh"], []
    result = poker.equity([hand, "QsQc"], board=board, dead=dead)
    hand[0] = 0
    board.append("3h")
    dead.append("4h")
    assert result.by_combination(0) == pytest.approx({Cards("AhKh"): result.equity[0]})


@each_shortcut
@pytest.mark.parametrize(
    ("options", "error", "message"),
    [
        ({"rng": -1}, ArgumentError, "rng must"),
        ({"rng": "seed"}, ArgumentError, "rng must"),
        ({"workers": 0}, ArgumentError, "workers must"),
        ({"workers": True}, ArgumentError, "workers must"),
        ({"workers": 1.0}, ArgumentError, "workers must"),
        ({"progress": 1}, ArgumentError, "progress must"),
        ({"trials": 1}, ArgumentError, "trials must"),
        ({"exact": "yes"}, ArgumentError, "exact must"),
        ({"dead": "Jh"}, CardError, "duplicate card Jh"),
        ({"dead": "Xb"}, CardError, "is a joker"),
    ],
)
def test_arguments_that_a_shortcut_has_no_use_for_are_checked(
    hands, board, options, error, message
):
    with pytest.raises(error, match=message):
        poker.equity(hands, board=board, **options)


def test_too_few_live_cards_are_refused():
    dead = packs.STANDARD - Cards("AhKh QsQc 2h7dJh 3c")
    with pytest.raises(NotEnoughCardsError, match="needs 2 more cards, but 1 are left"):
        poker.equity(["AhKh", "QsQc"], board="2h7dJh", dead=dead)


def test_ranges_that_always_clash_are_refused():
    with pytest.raises(CardError, match="players 0 and 1 cannot all"):
        poker.equity(["AA", "AA"], board="Ah 7d 2c")


def test_a_generator_is_drawn_from_as_much_for_an_exact_answer_as_for_a_sample():
    for_exact, for_sample = np.random.default_rng(1), np.random.default_rng(1)
    poker.equity(["AhKh", "QsQc"], board="2h7dJh", rng=for_exact)
    poker.equity(["AhKh", "QsQc"], board="2h7dJh", rng=for_sample, exact=False, trials=10)
    assert for_exact.random() == for_sample.random()


@pytest.mark.parametrize("board", ["QhJhTh", "QhJhTh2c", "QhJhTh2c2d"])
@pytest.mark.parametrize("other", ["9h8h", "random", "22+:0.3,87s:0.7"])
def test_a_certain_win_is_exactly_one(board, other):
    assert poker.equity(["AhKh", other], board=board).equity == (1, 0)
