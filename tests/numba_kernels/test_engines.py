"""Every Numba kernel gives what NumPy gives, for every shape and ranking that it serves.

Numba compiles a kernel again for each number of cards, so the sweeps over those are marked slow.
The ``bounds`` stage of ``.ci/run`` runs them all, with bounds checks on.
"""

import os
import pickle
from itertools import product

import attrs
import numpy as np
import pytest
from hypothesis import assume, example, given, settings
from hypothesis import strategies as st

from deckkit import CardError, RandomStream, deal_batch, packs, poker
from deckkit import blackjack as bj
from deckkit.blackjack._simulation.job import fits_the_tables
from deckkit.poker._ranking.evaluator import evaluator_for
from tests.blackjack.strategies import any_rules
from tests.numba_kernels import engines
from tests.numba_kernels.engines import needs_numba, on_both_engines
from tests.poker.ranking.odd_orders import ODD_ORDERS

pytestmark = needs_numba

RANKINGS = [
    poker.HIGH,
    poker.SHORT_DECK,
    poker.ShortDeck(trips_beat_straight=True),
    poker.ACE_TO_FIVE,
    poker.EIGHT_OR_BETTER,
    poker.Wild(),
    poker.Wild(cards="Js Jh"),
    poker.Wild(ranks="2 3", jokers=8),
    poker.CustomRanking(ace="high"),
    poker.CustomRanking(ace="low", lowest_rank="7"),
    poker.CustomRanking(ace="low", lowest_wins=True, qualifier="9"),
    *ODD_ORDERS,
]
RANKINGS_WITHOUT_KERNELS = [
    poker.DEUCE_TO_SEVEN,
    poker.Wild(bug=True),
    poker.CustomRanking(ace="low", lowest_wins=True),
]
SIZES = range(5, 11)
"""How many cards, in a hand and on the board together, the kernels rank."""
USUAL_SHAPES = [(1, 5, 0), (1, 7, 0), (1, 2, 5), (6, 2, 5), (1, 4, 5, 2), (2, 6, 4, 2)]
"""Players, the cards that each holds, the cards of the board, and any ``use``."""


def test_no_kernel_is_left_out_of_the_comparisons():
    """A new kernel needs a test in this file that runs it, and that test's case listed here."""
    engines.compared.clear()
    assert_deals_agree(100, 5, "fisher-yates", {"dead": "2c"})
    assert_deals_agree(100, 5, "swap", {})
    for shape in USUAL_SHAPES:
        assert_strengths_agree(poker.HIGH, *shape)
    test_sampled_equity(*EQUITY_QUESTIONS[0])
    test_solver(*SPOTS[0])
    test_simulation(*GAMES[0])
    left_out = engines.every_compiled_function() - engines.with_their_parts(engines.compared)
    assert not left_out


def test_no_ranking_or_size_is_left_out_of_the_comparisons():
    for ranking in RANKINGS + RANKINGS_WITHOUT_KERNELS:
        served = list(filter(evaluator_for(ranking).is_plain_lookup, range(5, 53)))
        assert served == (list(SIZES) if ranking in RANKINGS else [])
    public = [getattr(poker, name) for name in poker.__all__]
    named = {value for value in public if isinstance(value, poker.Ranking)}
    assert named - {*RANKINGS, *RANKINGS_WITHOUT_KERNELS} == {poker.BADUGI}


@pytest.mark.skipif(os.environ.get("NUMBA_BOUNDSCHECK") != "1", reason="bounds checks are off")
def test_bounds_checks_reach_kernels_and_their_steps():
    from deckkit.shuffles._kernels import look_up, step_over

    room = np.ones((2, 2), np.uint8)
    with pytest.raises(IndexError):
        look_up(room[0, :1], room, room.copy())
    with pytest.raises(IndexError):
        step_over(room[0, :1], room[1])


@pytest.mark.skipif(os.environ.get("NUMBA_BOUNDSCHECK") != "1", reason="bounds checks are off")
def test_bounds_checks_reach_the_intrinsics():
    from numba import njit

    from deckkit._numba.numba_tools import LANES, add_lanes, add_row
    from deckkit._numba.transposing import transpose_tile

    sums, lanes = np.zeros((9, 2), np.int64), np.zeros((9, LANES), np.float32)
    tile, columns = np.zeros((40, 2), np.uint8), np.zeros(99, np.uint8)
    for call, arrays in [
        (lambda rows: add_row((0, 0), rows, 3), [sums[:3]]),
        (lambda rows: add_lanes(rows, 0, rows, 3, np.float32(1)), [lanes[:3]]),
        (lambda rows, out: transpose_tile(rows, (0, 0), out, 32), [tile[:31], columns]),
        (lambda rows, out: transpose_tile(rows, (0, 0), out, 32), [tile, columns[:63]]),
    ]:
        with pytest.raises(IndexError):
            njit(call)(*arrays)


@given(st.integers(0, 2**64 - 1), st.integers(0, 2**64 - 1))
@example(2**64 - 1, 2**64 - 1)
@example(2**63, 0)
def test_word_operations_agree_with_pythons_integers(first, second):
    from deckkit._numba.numba_tools import bit_count, high_product

    assert bit_count(np.uint64(first).view(np.int64)) == first.bit_count()
    assert high_product(np.uint64(first), np.uint64(second)) == first * second >> 64


@pytest.mark.parametrize("size", [0, 1, 3, 4, 5, 1023, 1025, 70_001])
@pytest.mark.parametrize("bound", [1, 2, 3, 52, 255, 256, 1000, 1024, 1025, 5200, 65_535])
def test_kernels_draw_the_same_numbers_and_leave_the_same_stream(bound, size):
    from deckkit._numba.random_kernels import fill_below, lent

    for_kernel, for_numpy = RandomStream(bound), RandomStream(bound)
    drawn = np.empty(size, np.uint8 if bound <= 256 else np.uint16)
    with lent(for_kernel) as state:
        fill_below(state, bound, drawn)
    assert drawn.tolist() == for_numpy.integers(bound, size).tolist()
    assert for_kernel.below(2**32) == for_numpy.below(2**32)


def assert_deals_agree(rows, cards, shuffle, options):
    assert np.array_equal(
        *on_both_engines(lambda: deal_batch(rows, cards, shuffle=shuffle, rng=1, **options))
    )


@pytest.mark.parametrize("shuffle", ["fisher-yates", "swap"])
@pytest.mark.parametrize(
    ("options", "most"),
    [
        ({}, 52),
        ({"dead": "2c As", "jokers": 2}, 52),
        ({"pack": packs.EUCHRE}, 24),
        ({"pack": "As"}, 1),
        ({"decks": 4, "jokers": 12}, 24),  # 256 cards, the most that a byte can number.
    ],
)
def test_dealing_any_number_of_cards(shuffle, options, most):
    for rows, cards in product([1, 1025], range(1, most + 1)):
        assert_deals_agree(rows, cards, shuffle, options)


@pytest.mark.parametrize(
    ("rows", "cards", "shuffle"),
    [(600_000, 7, "fisher-yates"), (90_000, 52, "fisher-yates"), (40_000, 52, "swap")],
)
def test_dealing_several_blocks(rows, cards, shuffle):
    assert_deals_agree(rows, cards, shuffle, {})


def telling_deals(ranking, cards):
    """Deal from the whole pack, and from parts of it in which the rare hands are common."""
    pack = ranking.pack.codes
    is_joker = pack >= 52
    parts = [
        pack,
        pack[(pack % 4 > 1) | is_joker],  # Two suits: flushes, beside pairs and straights.
        pack[(pack % 4 == 0) | (pack >= 44)],  # One suit: flushes, beside three of a kind.
        pack[-20:],  # Few ranks: full houses and better, and any jokers.
        np.concatenate([pack[:20], pack[pack >= 48]]),  # Lows, wheels and wild deuces.
    ]
    random = np.random.default_rng(cards)
    decks = [random.permuted(np.tile(part, (150, 1)), axis=1) for part in parts]
    return np.concatenate([deck[:, :cards] for deck in decks if deck.shape[1] >= cards])


def assert_strengths_agree(ranking, players, held, shared, use=None):
    cards = telling_deals(ranking, players * held + shared)
    boards = cards[:, :shared].copy()
    hands = cards[:, shared:].reshape(len(cards), players, held).copy()
    rank = poker.evaluate_batch if players == 1 else poker.winners_batch
    with_numpy, with_numba = on_both_engines(
        lambda: rank(hands, board=boards, ranking=ranking, use=use)
    )
    assert np.array_equal(with_numpy, with_numba), (ranking, players, held, shared, use)


@pytest.mark.parametrize("ranking", RANKINGS, ids=str)
@pytest.mark.parametrize("shape", USUAL_SHAPES, ids=str)
def test_ranking_the_usual_shapes(ranking, shape):
    assert_strengths_agree(ranking, *shape)


@st.composite
def custom_rankings(draw):
    """Any order that ``CustomRanking`` accepts, with or without straights and flushes."""
    runs_and_suits = draw(st.sampled_from([["straight", "flush"], ["flush"], ["straight"], []]))
    groups = ["pair", "two pair", "three of a kind", "full house", "four of a kind"]
    order = draw(st.permutations(groups + runs_and_suits))
    if len(runs_and_suits) == 2:
        lowest_place = max(map(order.index, runs_and_suits)) + 1
        order.insert(draw(st.integers(lowest_place, len(order))), "straight flush")
    return poker.CustomRanking(
        ["high card", *order],
        ace=draw(st.sampled_from(["both", "high", "low"])),
        lowest_wins="flush" not in order and draw(st.booleans()),  # No kernel avoids flushes.
        lowest_rank=draw(st.sampled_from("269")),
    )


@settings(max_examples=40)
@given(custom_rankings())
def test_ranking_in_any_order_of_categories(ranking):
    for shape in USUAL_SHAPES:
        assert_strengths_agree(ranking, *shape)


@pytest.mark.slow
@pytest.mark.parametrize("size", SIZES)
def test_ranking_every_split_between_hand_and_board(size):
    for ranking, held, players in product(RANKINGS, range(1, size + 1), [1, 3]):
        assert_strengths_agree(ranking, players, held, size - held)


@pytest.mark.parametrize("use", range(6))
def test_ranking_with_every_use(use):
    sizes = product(range(max(use, 1), 7), range(5 - use, 6))
    for ranking, (held, shared), players in product(RANKINGS, sizes, [1, 2]):
        assert_strengths_agree(ranking, players, held, shared, use)


@pytest.mark.parametrize(
    "layout", [np.asarray, np.asfortranarray, np.flipud, lambda cards: cards.astype(">i4")]
)
def test_ranking_any_layout_on_several_threads(layout):
    cards = layout(deal_batch(40_000, 9, rng=1))
    for rank in (
        lambda: poker.evaluate_batch(cards[:, :5], workers=2),
        lambda: poker.winners_batch(cards[:, 5:].reshape(-1, 2, 2), board=cards[:, :5], workers=2),
    ):
        assert np.array_equal(*on_both_engines(rank))


@given(st.integers(0, 99), st.integers(0, 12), st.integers(-128, 127), st.sampled_from([None, 2]))
@settings(max_examples=300)
def test_a_stray_code_gets_the_same_answer_or_error(row, column, code, use):
    codes = deal_batch(100, 13, rng=1)
    codes[row, column:] = code % 54 if code % 2 else code

    def outcome(rank):
        try:
            return rank().tolist()
        except CardError as error:
            return str(error)

    for rank in (
        lambda: poker.evaluate_batch(codes[:, 6:]),
        lambda: poker.evaluate_batch(codes[:, 6:], ranking=poker.Wild()),
        lambda: poker.winners_batch(codes[:, 5:].reshape(-1, 2, 4), board=codes[:, :5], use=use),
    ):
        with_numpy, with_numba = on_both_engines(lambda rank=rank: outcome(rank))
        assert with_numpy == with_numba


EQUITY_QUESTIONS = [
    (["AA", "random", "22+:0.3,AK", "30%", "40%"], {"board": "2c7dJh", "dead": "9s"}),
    (["AhKh", "QsQc"], {"trials": 300_000}),
    (["AhKh", "JJ+"], {"board": "2c7dJh4s5s"}),
    (["random"] * 10, {}),
    (["As2sKd3h", "random"], {"use": 2, "low": poker.EIGHT_OR_BETTER, "board": "4s5d9h"}),
    (["As2s", "20%", "random"], {"low": poker.ACE_TO_FIVE}),
    (["Xb Ah", "random", "KK"], {"ranking": poker.Wild(ranks="2", jokers=2)}),
]


@pytest.mark.parametrize(("hands", "options"), EQUITY_QUESTIONS)
def test_sampled_equity(hands, options):
    def figures():
        result = poker.equity(hands, **{"trials": 20_000} | options, exact=False, rng=1)
        return pickle.loads(pickle.dumps(result)), result.categories, result.by_combination(1)

    with_numpy, with_numba = on_both_engines(figures)
    assert with_numpy == with_numba


@pytest.mark.parametrize("trials", [2, 500, 40_000])
@pytest.mark.parametrize(
    ("others", "options"),
    [(["random", "22+:0.3,AK"], {}), (["AsAd"], {"ranking": poker.Wild(jokers=2)})],
)
def test_sampled_equity_of_a_batch(others, options, trials):
    hands, boards = ["AhKh", "9c9d", "7s2d", "5c5d"], ["2h 7h Jc", "", "Ks Kd 4c", "2c 3c 4c 6h"]
    with_numpy, with_numba = on_both_engines(
        lambda: poker.equity_batch([hands, *others], board=boards, trials=trials, rng=1, **options)
    )
    assert with_numpy == with_numba


@pytest.mark.slow
@pytest.mark.parametrize("ranking", RANKINGS, ids=str)
def test_sampled_equity_of_every_game_on_every_street(ranking):
    games = [(2, None), (3, None), *((held, use) for held in range(2, 7) for use in range(6))]
    for (held, use), shown in product(games, [0, 3, 4, 5]):
        if use is not None and use > held:
            continue
        hand, board = ranking.pack[-held:], ranking.pack[:shown]
        players = [hand, poker.Range("random"), *[poker.Range("TT+,KQs:0.5")] * (held == 2)]

        def figures(players=players, board=board, use=use):
            options = {"ranking": ranking, "use": use, "exact": False, "trials": 300, "rng": 1}
            return poker.equity(players, board=board, **options)

        with_numpy, with_numba = on_both_engines(figures)
        assert with_numpy == with_numba, (held, use, shown)


SPOTS = [
    ("Kh9h4s2s", ["AcKc,AdKd,QhJh", "9c9d:0.3,Ac4c,Ad4d"], [0.5], []),  # Suits are merged.
    ("Qs8d3cJh", ["TT+,AJs+,76s", "JJ-77,AQs,T9s"], [0.3, 1, "all-in"], [2, 3]),  # Many endings.
    ("AsKsQsJs", ["22-44", "33-55"], [1], [3]),  # Ties, and hands that both may hold.
    ("2c7d9hKs", ["AhAd", "random"], [], []),  # One hand, every hand, and no one folds.
    ("Th7h2c", ["AhKh,TsTd", "JJ,9h8h"], [0.75], []),
]


@pytest.mark.parametrize(("board", "ranges", "bets", "raises"), SPOTS)
def test_solver(board, ranges, bets, raises):
    """Compare single passes over the same tables, since training magnifies rounding."""
    from deckkit.poker._solver.steps import discounts_at
    from deckkit.poker._solver.walk import Pass

    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("DECKKIT_ENGINE", "numpy")
        solution = poker.solve(
            ranges, board=board, pot=20, stack=200, bets=bets, raises=raises, accuracy=1
        )
    saved = pickle.dumps(solution._game)
    passes = [{"learn": discounts_at(21)}, {}, {"best_response": True}]
    for player, options in product([0, 1], passes):

        def one_pass(player=player, options=options):
            game = pickle.loads(saved)
            game.uses_kernels = os.environ["DECKKIT_ENGINE"] == "numba"
            reach = game.hands[1 - player].weights[None, None]
            arrays = [game.walk(game.first, Pass(player, **options), reach)]
            for tables in game.tables.values():
                arrays += [*tables.regrets, *tables.total_reach]
            return arrays

        for with_numpy, with_numba in zip(*on_both_engines(one_pass), strict=True):
            rounding = 1e-4 * max(1, np.abs(with_numpy).max(initial=0))
            np.testing.assert_allclose(with_numba, with_numpy, rtol=0, atol=rounding)


GAMES = [
    (bj.Rules(decks=1, penetration=1, max_split_hands=None), 7, bj.Count()),
    (bj.Rules(), 1, None),
    (bj.Rules(decks=1, penetration=1, surrender="early"), 3, bj.Count("ko")),
]


@pytest.mark.parametrize(("rules", "seats", "count"), GAMES)
def test_simulation(rules, seats, count):
    chart = bj.basic_strategy(bj.Rules(surrender="early")).replace("pair T", "6", "P")
    counting = {}
    if count is not None:
        # The published plays suit only Hi-Lo and some rules. Moved by one, they are our own.
        published = [*bj.ILLUSTRIOUS_18, *bj.FAB_4]
        deviations = [attrs.evolve(play, index=play.index + 1) for play in published]
        counting = {"deviations": deviations, "bets": {0: 0, 2: 1.1}}
        if not rules.mid_shoe_entry:  # One who sat out a fresh shoe could never play.
            fresh = count(bj.Table(rules).view(None))
            counting["bets"] = bj.Ramp({fresh + 1: 0, fresh + 3: 1.1}, base=1)
    with_numpy, with_numba = on_both_engines(
        lambda: bj.simulate(
            rules, 30_000, strategy=chart, seats=seats, count=count, rng=1, **counting
        )
    )
    assert with_numpy == with_numba


@pytest.mark.parametrize("mid_shoe_entry", [True, False])
def test_simulation_of_a_trip(mid_shoe_entry):
    with_numpy, with_numba = on_both_engines(
        lambda: bj.simulate(
            bj.Rules(mid_shoe_entry=mid_shoe_entry),
            30_000,
            count="hi-lo",
            deviations=bj.ILLUSTRIOUS_18,
            bets=bj.Ramp({-1: 1, 2: 3}, base=0, hands={2: 2, 3: 3}),
            side_bets={"lucky-lucky": {1: 1}},
            leave_below=-2,
            rounds_to_move=3,
            seats=2,
            rng=1,
        )
    )
    assert with_numpy == with_numba


@pytest.mark.slow  # Numba compiles the kernels again for each width of the shoes' arrays.
@settings(max_examples=30)
@given(
    any_rules,
    st.sampled_from([1, 2, 7]),
    st.none()
    | st.builds(
        bj.Count,
        st.sampled_from(bj.COUNTS),
        rounding=st.sampled_from(["floor", "truncate", "nearest"]),
        deck_estimate=st.sampled_from(["exact", "half"]),
    ),
)
@example(bj.Rules(decks=100, split_by_rank=True), 1, bj.Count({"5": 99.99, "T": -20}))
def test_simulation_under_any_rules(rules, seats, count):
    assume(fits_the_tables(rules, count))  # Otherwise a table plays it, and neither engine.
    test_simulation(rules, seats, count)
