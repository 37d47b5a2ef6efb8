"""The commands for counters: ``indices``, and the bet sheet of ``simulate``."""

import json
import re

import pytest

from deckkit import blackjack as bj

QUICK_RULES = ("--decks", 2, "--max-split-hands", 1)
QUICK = bj.Rules(decks=2, max_split_hands=1)
SHEET = ("simulate", "--decks", 2, "--count", "hi-lo", "--rounds", "2M", "--game-id", 1)


def test_indices(deckkit):
    rows = json.loads(deckkit("indices", *QUICK_RULES, "--count", "zen", "--json").out)["indices"]
    plays = [bj.Deviation(**row) for row in rows]
    shown = deckkit("indices", *QUICK_RULES, "--count", "zen", "--top", 3).out
    insurance = next(play for play in plays if play.hand == "insurance")
    assert re.search(rf"insurance +insure +decline +\+{insurance.index} ", shown)
    assert f"These 3 of {len(plays)} plays" in shown


@pytest.mark.slow
def test_the_indices_are_the_librarys(deckkit):
    rows = json.loads(deckkit("indices", *QUICK_RULES, "--count", "zen", "--json").out)["indices"]
    assert [bj.Deviation(**row) for row in rows] == list(bj.indices(QUICK, "zen"))


@pytest.mark.slow
def test_the_quality_of_a_count(deckkit):
    shown = deckkit("indices", *QUICK_RULES, "--count", "zen", "--quality").out
    assert "Insurance correlation: 0.85" in shown


def test_the_bet_sheet(deckkit):
    options = (*SHEET, "--spread", 8, "--min-bet", 10, "--bankroll", 20_000, "--hours", 20)
    flat = bj.simulate(bj.Rules(decks=2), 2_000_000, count="hi-lo", rng=1)
    ramp = flat.optimal_ramp(8, bankroll=20_000, min_bet=10)
    result = flat.with_bets(ramp)
    sheet = deckkit(*options).out
    assert re.search(rf"\+{max(ramp.steps)} or more +{ramp(99):g}\b", sheet)
    assert re.search(rf"Win an hour \(80 rounds\) +\+{80 * result.mean:.2f}", sheet)
    assert re.search(rf"Risk of ever losing 20,000 +{result.risk_of_ruin(20_000):.1%}", sheet)
    assert len(sheet.splitlines()) < 30
    report = json.loads(deckkit(*options, "--json").out)
    assert report["ramp"]["steps"] == {str(count): bet for count, bet in ramp.steps.items()}
    assert report["trip_risk_of_ruin"] == result.risk_of_ruin(20_000, rounds=1600)


def test_the_sheet_keeps_to_the_tables_maximum_and_may_sit_out(deckkit):
    sheet = deckkit(*SHEET, "--spread", 12, "--sit-out", "--min-bet", 25, "--max-bet", 100).out
    assert re.search(r"or less +sit out", sheet)
    assert re.search(r"or more +100\b", sheet)


def test_a_count_that_starts_below_zero_says_so(deckkit):
    options = ("--rules", "spanish-21", "--count", "hi-lo", "--rounds", 1000, "--max-bet", 5)
    run = deckkit("simulate", *options, "--bets", "0:5")
    assert "running count starts at -24" in run.out


@pytest.mark.slow
def test_simulate_works_the_indices_out(deckkit):
    options = ("--count", "ko", "--deviations", "auto", "--rounds", "50k", "--game-id", 1, "--json")
    report = json.loads(deckkit("simulate", *QUICK_RULES, *options).out)
    plays = bj.indices(QUICK, "ko")
    assert report["mean"] == bj.simulate(QUICK, 50_000, count="ko", deviations=plays, rng=1).mean


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (("simulate", "--spread", 8), "need a count"),
        ((*SHEET, "--spread", 8, "--bets", "1:2"), "not both"),
        ((*SHEET, "--sit-out"), "needs --spread"),
        ((*SHEET, "--risk", 5), "--risk must"),
        ((*SHEET, "--hours", 0), "--hours must"),
        ((*SHEET, "--spread", 8, "--unit", 5, "--min-bet", 10), "below the table minimum"),
        ((*SHEET, "--bets", "2:4", "--unit", 25), "below your --unit of 25"),
        ((*SHEET, "--bets", "2:4", "--min-bet", 10), "in chips, and 4 is below"),
        ((*SHEET, "--bets", "2:500", "--max-bet", 100), "above the table maximum"),
        (("indices", "--bets", "2:500", "--max-bet", 100), "above the table maximum"),
        ((*SHEET, "--spread", 8, "--bankroll", 50), "that takes"),
        (("simulate", "--count", "zen", "--deviations", "i18"), "--deviations auto"),
        (("indices", "--penetration", 0), "follows a shuffle"),
        (("drill", "count", "--chart", "mine.csv"), "for the strategy drill"),
    ],
)
def test_refusals(deckkit, arguments, message):
    run = deckkit(*arguments)
    assert run.status == 2
    assert message in run.err
