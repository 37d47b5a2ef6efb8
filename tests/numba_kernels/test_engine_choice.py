"""Numba loads only when it pays, and NumPy does the work without it."""

import pytest

from deckkit import ArgumentError, deal_batch
from deckkit import blackjack as bj
from deckkit._numba import engine_choice
from tests.numba_kernels.engines import needs_numba
from tests.programs import run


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
from deckkit._numba import engine_choice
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
