"""``deckkit drill``."""

import re

import pytest

from deckkit import blackjack as bj
from tests.cli.quick import slow_but

QUICK_RULES = ("--decks", 2, "--max-split-hands", 1)


def test_the_strategy_drill_lists_what_the_chart_does_otherwise(deckkit):
    out = deckkit("drill", "--game-id", 1, "--questions", 40, typed="what\n" + "s\n" * 40).out
    assert "'what' is not one of the choices" in out
    mistakes = re.findall(r"^(.+) v (\w) +stand +(\w+) *$", out, re.MULTILINE)
    assert f"{40 - len(mistakes)} of 40 right" in out
    assert len(mistakes) > 15
    chart = bj.basic_strategy(bj.Rules())
    for hand, upcard, right in mistakes:
        assert chart[hand, upcard][0] == {"hit": "H", "double": "D", "split": "P"}[right]


@pytest.mark.parametrize("rules", slow_but([*bj.PRESETS, None], None))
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
