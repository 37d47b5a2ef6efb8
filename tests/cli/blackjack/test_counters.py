"""The commands for counters: ``indices``, the bet sheet of ``simulate``, and ``drill``."""

import json
import re

import pytest

from deckkit import Deck, dumps
from deckkit import blackjack as bj

QUICK_RULES = ("--decks", 2, "--max-split-hands", 1)
QUICK = bj.Rules(decks=2, max_split_hands=1)
SHEET = ("simulate", "--decks", 2, "--count", "hi-lo", "--rounds", "2M", "--game-id", 1)


def test_indices(deckkit):
    plays = bj.indices(QUICK, "zen")
    rows = json.loads(deckkit("indices", *QUICK_RULES, "--count", "zen", "--json").out)["indices"]
    assert [bj.Deviation(**row) for row in rows] == list(plays)
    shown = deckkit("indices", *QUICK_RULES, "--count", "zen", "--top", 3, "--quality").out
    insurance = next(play for play in plays if play.hand == "insurance")
    assert re.search(rf"insurance +insure +decline +\+{insurance.index} ", shown)
    assert f"These 3 of {len(plays)} plays" in shown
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


def test_the_strategy_drill_lists_what_the_chart_does_otherwise(deckkit):
    out = deckkit("drill", "--game-id", 1, "--questions", 40, typed="what\n" + "s\n" * 40).out
    assert "'what' is not one of the choices" in out
    mistakes = re.findall(r"^(.+) v (\w) +stand +(\w+) *$", out, re.MULTILINE)
    assert f"{40 - len(mistakes)} of 40 right" in out
    assert len(mistakes) > 15
    chart = bj.basic_strategy(bj.Rules())
    for hand, upcard, right in mistakes:
        assert chart[hand, upcard][0] == {"hit": "H", "double": "D", "split": "P"}[right]


@pytest.mark.parametrize("rules", [*bj.PRESETS, None])
def test_the_strategy_drill_runs_under_any_rules(deckkit, rules):
    options = ("--rules", rules) if rules else ("--surrender", "early")
    out = deckkit("drill", *options, "--questions", 150, "--game-id", 1, typed="h\n" * 150).out
    assert " of 150 right" in out


def test_the_count_drill_goes_by_the_cards_shown(deckkit):
    options = ("drill", "count", "--decks", 1, "--count", "red-seven", "--game-id", 1)
    out = deckkit(*options, typed="99\n" * 20).out
    running, answers = None, []
    for line in out.partition("0 of 20 right")[0].splitlines():
        if line.startswith("A new shoe"):
            running = 0
        elif cards := re.findall(r"(10|\w)([♣♦♥♠])", line):
            for rank, suit in cards:
                is_low = rank in "23456" or (rank == "7" and suit in "♦♥")
                running += is_low - (rank in ("10", "J", "Q", "K", "A"))
            answers.append(running)
    assert "20 of 20 right" in deckkit(*options, typed="".join(f"{n}\n" for n in answers)).out


def test_the_index_drill_stops_when_asked(deckkit):
    out = deckkit(
        "drill", "indices", *QUICK_RULES, "--top", 1, "--game-id", 1, typed="y\ns\nq\n"
    ).out
    assert re.search(r"true count [-+]\d+: ", out)
    assert " of 1 right" in out


@pytest.mark.parametrize(
    ("preset", "cards", "typed", "shown"),
    [
        (
            "free-bet",
            "8c 6h 8d Kh 3s Ks Qc 6c",
            "p d s",
            ["free s(P)lit", "10 + 10 free", "pushes)"],
        ),
        ("spanish-21", "7s 9h 7s Kh 7s", "h", ["win: spades 7-7-7 pays 3:1", "+30"]),
        ("spanish-21", "6c 9h 5c Kh 2d", "d ? r", ["(S)tand or (R)escue", "Best: rescue", "-10"]),
    ],
)
def test_variants_at_the_terminal(deckkit, tmp_path, preset, cards, typed, shown):
    table = bj.Table(bj.Rules.preset(preset), [bj.Player("Ada")], deck=Deck.stacked(cards))
    table.deal([10])
    (tmp_path / "game.json").write_text(dumps(table))
    answers = "".join(f"{answer}\n" for answer in typed.split())
    out = deckkit("blackjack", "--resume", tmp_path / "game.json", typed=answers).out
    assert [text for text in shown if text not in out] == []
