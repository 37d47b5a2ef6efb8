"""Sizes past the limits in docs/promises.rst are refused, with the limit named."""

from fractions import Fraction
from itertools import repeat

import numpy as np
import pytest

from deckkit import (
    ArgumentError,
    Cards,
    Deck,
    DeckkitError,
    RandomStream,
    deal_batch,
    packs,
    parse_batch,
    poker,
    shuffles,
)
from deckkit import blackjack as bj

HUGE = 10**5000
DOTTED = "a." * 100_000 + "a = 1"


def simulate(**options):
    return bj.simulate(bj.Rules(), 100, **{"count": "hi-lo"} | options)


@pytest.mark.parametrize(
    ("call", "limit"),
    [
        (lambda: Deck(decks=1251), "65,000"),
        (lambda: Deck().take(HUGE), "1,000,000,000,000,000,000"),
        (lambda: deal_batch(HUGE, 7), "1,000,000,000,000,000,000"),
        (lambda: Cards("As " * 666_667), "2,000,000"),
        (lambda: parse_batch(["As", "x" * 2_000_001]), "row 1: .* 2,000,000"),
        (lambda: RandomStream([1] * 10_001), "10,000"),
        (lambda: RandomStream().integers(5, 10**12), "1,000,000,000"),
        (lambda: RandomStream().below_each(range(1, 10**12)), "1,000,000,000"),
        (lambda: shuffles.measure_position_matrix("swap", trials=10**13), "1,000,000,000,000"),
        (lambda: poker.evaluate_batch(np.broadcast_to(np.int8(range(7)), (10**18, 7))), "memory"),
        (lambda: poker.winners_batch(np.broadcast_to(0, (1, 10**9, 7))), "60"),
        (lambda: poker.winners(repeat("As")), "60"),
        (lambda: poker.equity(repeat("random")), "10"),
        (lambda: poker.outs(repeat("AsKs"), board="2c3c4c"), "60"),
        (lambda: poker.Range("AA," * 33_334), "100,000"),
        (lambda: poker.Range("1" * 50_000), "100 characters"),
        (lambda: poker.Wild(ranks=repeat("2")), "1,000"),
        (lambda: poker.Table(poker.Rules(), [9] * 24), "23"),
        (lambda: poker.Table(poker.Rules(), repeat(9)), "100"),
        (lambda: poker.Rules(straddles=repeat(4)), "100"),
        (lambda: poker.RaiseTo(HUGE), "1,000,000,000,000,000,000"),
        (lambda: poker.parse_phh(DOTTED), "200 dots"),
        (lambda: bj.Rules.from_toml(DOTTED), "200 dots"),
        (lambda: bj.Rules.from_toml("#" * 2**21), "1,048,576"),
        (lambda: bj.Rules(min_bet=Fraction(HUGE)), "min_bet"),
        (lambda: bj.Chart.from_csv("hard,5,H\n" * 2001), "2,000"),
        (lambda: bj.Table(bj.Rules(), [bj.Player("Ada")]).deal(repeat(1)), "65,000"),
        (lambda: bj.Count(repeat(1)), "ten tags"),
        (lambda: simulate(deviations=repeat(bj.FAB_4[0])), "2,000"),
        (
            lambda: simulate(
                deviations=[bj.Deviation("16", "T", at, "stand", "hit") for at in range(201)]
            ),
            "200",
        ),
        (lambda: simulate(count=[100] * 10), "10,000"),
    ],
)
def test_past_a_limit_comes_a_short_refusal(call, limit):
    with pytest.raises(DeckkitError, match=limit) as refusal:
        call()
    assert len(str(refusal.value)) < 300


def test_the_largest_real_texts_are_within_the_limits():
    largest = Deck(packs.STANDARD, decks=1250).cards
    assert Cards(f"{largest:name}") == largest
    weighted = poker.Range({hand: 1 / at for at, hand in enumerate(poker.Range("random"), 1)})
    assert poker.Range(str(weighted)) == weighted
    chart = bj.basic_strategy(bj.Rules())
    assert bj.Chart.from_csv(chart.to_csv() + ",,,,,,,,,,,\n" * 5000) == chart


def test_a_whole_float_is_told_how_to_write_itself():
    with pytest.raises(ArgumentError, match="write 1_000_000"):
        deal_batch(1e6, 7)
