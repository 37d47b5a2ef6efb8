"""NumPy and Numba give the same bits, and Numba loads only when it pays."""

import pickle
from importlib.util import find_spec

import numpy as np
import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from deckkit import ArgumentError, CardError, RandomStream, deal_batch, packs, poker
from deckkit import blackjack as bj
from deckkit._compiled import engine_choice
from tests.blackjack.strategies import any_rules
from tests.poker.ranking.odd_orders import FLUSH_BELOW_EVERY_MADE_HAND
from tests.programs import run

needs_numba = pytest.mark.skipif(not find_spec("numba"), reason="needs the fast extra")

RANKINGS = [
    poker.HIGH,
    poker.SHORT_DECK,
    poker.ACE_TO_FIVE,
    poker.EIGHT_OR_BETTER,
    poker.DEUCE_TO_SEVEN,
    poker.Wild(ranks="2 3", jokers=8),
    poker.Wild(bug=True),
    FLUSH_BELOW_EVERY_MADE_HAND,
]


def on_both_engines(call):
    """Return what the call gives with NumPy, and then with Numba."""
    results = []
    for engine in ("numpy", "numba"):
        with pytest.MonkeyPatch.context() as patch:
            patch.setenv("DECKKIT_ENGINE", engine)
            results.append(call())
    return results


@needs_numba
@given(st.integers(0, 2**64 - 1), st.integers(0, 2**64 - 1))
@example(2**64 - 1, 2**64 - 1)
@example(2**63, 0)
def test_word_operations_agree_with_pythons_integers(first, second):
    from deckkit._compiled.numba_tools import bit_count, high_product

    assert bit_count(np.uint64(first).view(np.int64)) == first.bit_count()
    assert high_product(np.uint64(first), np.uint64(second)) == first * second >> 64


@needs_numba
@pytest.mark.parametrize("size", [0, 1, 3, 4, 5, 1023, 1025, 70_001])
@pytest.mark.parametrize("bound", [1, 2, 3, 52, 255, 256, 1000, 1024, 1025, 5200, 65_535])
def test_kernels_draw_the_same_numbers_and_leave_the_same_stream(bound, size):
    from deckkit._compiled.random_kernels import fill_below, lent

    for_kernel, for_numpy = RandomStream(bound), RandomStream(bound)
    drawn = np.empty(size, np.uint8 if bound <= 256 else np.uint16)
    with lent(for_kernel) as state:
        fill_below(state, bound, drawn)
    assert drawn.tolist() == for_numpy.integers(bound, size).tolist()
    assert for_kernel.below(2**32) == for_numpy.below(2**32)


@needs_numba
@given(
    st.sampled_from([0, 1, 1025, 3000]),
    st.integers(0, 24),
    st.sampled_from(["fisher-yates", "swap"]),
    st.sampled_from([{}, {"dead": "2c As"}, {"pack": packs.EUCHRE}, {"decks": 4, "jokers": 12}]),
)
@example(600_000, 7, "fisher-yates", {})
@example(90_000, 52, "fisher-yates", {})
@example(40_000, 52, "swap", {})
@example(100, 5, "fisher-yates", {"decks": 6})
def test_dealing(rows, cards, shuffle, options):
    assert np.array_equal(
        *on_both_engines(lambda: deal_batch(rows, cards, shuffle=shuffle, rng=1, **options))
    )


@needs_numba
@pytest.mark.parametrize("ranking", RANKINGS, ids=str)
@pytest.mark.parametrize(
    "rank",
    [
        lambda c, **k: poker.evaluate_batch(c[:, :5], **k),
        lambda c, **k: poker.evaluate_batch(c[:, :7].copy(), workers=2, **k),
        lambda c, **k: poker.evaluate_batch(c[::-1, :10].astype(">i4"), **k),
        lambda c, **k: poker.evaluate_batch(c[:200, :12], **k),
        lambda c, **k: poker.evaluate_batch(c[:, 5:7], board=c[:, :5], **k),
        lambda c, **k: poker.evaluate_batch(c[:, 5:9], board=c[:, :5], use=2, **k),
        lambda c, **k: poker.evaluate_batch(c[:, 5:7], board=c[:, :5], use=0, **k),
        lambda c, **k: poker.winners_batch(c[:, 5:].reshape(-1, 6, 2), board=c[:, :5], **k),
        lambda c, **k: poker.winners_batch(c[:, 5:].reshape(-1, 2, 6), board=c[:, :4], use=2, **k),
    ],
)
def test_ranking(rank, ranking):
    codes = deal_batch(20_000, 17, pack=ranking.pack, rng=1)
    assert np.array_equal(*on_both_engines(lambda: rank(codes, ranking=ranking)))


@needs_numba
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


@needs_numba
@pytest.mark.parametrize(
    ("hands", "options"),
    [
        (["AhKh", "QsQc"], {"trials": 300_000}),
        (["AA", "random", "22+:0.3,AK", "30%", "40%"], {"board": "2c7dJh", "dead": "9s"}),
        (["AhKh", "JJ+"], {"board": "2c7dJh4s5s"}),
        (["As2sKd3h", "random"], {"use": 2, "low": poker.EIGHT_OR_BETTER, "board": "4s5d9h"}),
        (["random", "KK"], {"ranking": poker.Wild(ranks="2", jokers=2)}),
        (["random", "AKs"], {"ranking": poker.SHORT_DECK}),
    ],
)
def test_sampled_equity(hands, options):
    def figures():
        result = poker.equity(hands, **{"trials": 20_000} | options, exact=False, rng=1)
        return pickle.loads(pickle.dumps(result)), result.categories, result.by_combination(1)

    with_numpy, with_numba = on_both_engines(figures)
    assert with_numpy == with_numba


def assert_simulations_agree(rules, seats, count):
    chart = bj.basic_strategy(bj.Rules(surrender="early")).replace("pair T", "6", "P")
    counting = {}
    if count is not None:
        counting = {"deviations": bj.ILLUSTRIOUS_18 + bj.FAB_4, "bets": {0: 0, 2: 1.1}}
    with_numpy, with_numba = on_both_engines(
        lambda: bj.simulate(
            rules, 30_000, strategy=chart, seats=seats, count=count, rng=1, **counting
        )
    )
    assert with_numpy == with_numba


@needs_numba
@pytest.mark.parametrize(
    ("rules", "seats", "count"),
    [
        (bj.Rules(), 1, None),
        (bj.Rules(decks=1, penetration=1, max_split_hands=None), 7, bj.Count()),
        (bj.Rules(decks=1, penetration=1, surrender="early"), 3, bj.Count("ko")),
    ],
)
@pytest.mark.filterwarnings("ignore:the indices of:deckkit.DeckkitWarning")
def test_simulation(rules, seats, count):
    assert_simulations_agree(rules, seats, count)


@needs_numba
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
@pytest.mark.filterwarnings("ignore:the indices of:deckkit.DeckkitWarning")
def test_simulation_under_any_rules(rules, seats, count):
    assert_simulations_agree(rules, seats, count)


def loads_numba(code, engine=""):
    program = f"from deckkit import *; import sys; {code}; print('numba' in sys.modules)"
    return {"True\n": True, "False\n": False}[run("-c", program, DECKKIT_ENGINE=engine).stdout]


@needs_numba
@pytest.mark.parametrize("repeats", [10, pytest.param(1200, marks=pytest.mark.slow)])
def test_small_jobs_do_not_load_numba(repeats):
    assert not loads_numba(
        f"[poker.evaluate_batch(deal_batch(10**5, 7)) for _ in range({repeats})]; "
        "poker.equity(['AhKh', 'random']); blackjack.simulate(blackjack.Rules(), 10**6)"
    )


def test_small_jobs_never_add_up_to_a_large_one(monkeypatch):
    monkeypatch.delenv("DECKKIT_ENGINE", raising=False)
    assert not any(engine_choice.wants_kernels("tiny", 0.004) for _ in range(1200))


@needs_numba
def test_a_large_job_loads_numba():
    assert loads_numba("deal_batch(3 * 10**6, 52, shuffle='swap')")


@needs_numba
def test_medium_jobs_add_up_to_a_large_one():
    assert loads_numba("[deal_batch(10**5, 52, shuffle='swap') for _ in range(30)]")


@needs_numba
def test_the_engine_can_be_forced():
    assert not loads_numba("deal_batch(3 * 10**6, 52, shuffle='swap')", "numpy")
    assert loads_numba("deal_batch(1, 5)", "numba")


@needs_numba
def test_single_hands_never_load_numba():
    assert not loads_numba("poker.evaluate(Deck().shuffle().take(7))", "numba")


def test_without_numba_large_jobs_use_numpy_and_forcing_it_says_what_to_install():
    program = """
import os, sys
sys.modules["numba"] = None
from deckkit import MissingExtraError, deal_batch
from deckkit._compiled import engine_choice
print(engine_choice.wants_kernels("dealing", 100))
os.environ["DECKKIT_ENGINE"] = "numba"
try:
    deal_batch(1, 5)
except MissingExtraError as error:
    print(error)
"""
    assert run("-c", program, DECKKIT_ENGINE="").stdout.splitlines() == [
        "False",
        'this needs numba; install it with: pip install "deckkit[fast]"',
    ]


def test_an_executor_whose_workers_lack_numba_uses_numpy(monkeypatch):
    expected = bj.simulate(bj.Rules(), 1000, rng=1)
    monkeypatch.setattr(engine_choice, "wants_kernels", lambda *_: True)
    monkeypatch.setattr(engine_choice, "numba_works", lambda: False)
    assert bj.simulate(bj.Rules(), 1000, rng=1) == expected


def test_an_unknown_engine_is_refused(monkeypatch):
    monkeypatch.setenv("DECKKIT_ENGINE", "cuda")
    with pytest.raises(ArgumentError, match="must be numpy, numba or auto, not 'cuda'"):
        deal_batch(1, 5)
