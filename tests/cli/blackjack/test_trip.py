import json
import re

from deckkit import blackjack as bj

QUICK = ["--rounds", "1M", "--game-id", 1]


def test_a_plan_fits_on_a_card(deckkit):
    table = ["--min-bet", 15, "--max-bet", 300, "--chip", 5, "--seats", 4, "--deviations", "i18"]
    status, out, _ = deckkit("plan", *table, "--bankroll", 30000, *QUICK)
    assert status == 0
    assert len(out.splitlines()) <= 24
    assert max(map(len, out.splitlines())) <= 80
    for expected in "insurance: +3", "2 x ", "an hour", "N0", "Risk of ever losing 30,000":
        assert expected in out


def test_a_plan_that_cannot_be_met_is_refused(deckkit):
    table = ["--min-bet", 25, "--deviations", "i18", "--stay", "--max-hands", 1]
    status, _, error = deckkit("plan", *table, "--bankroll", 500, *QUICK)
    assert status == 2
    assert re.search(r"that takes [\d,]+", " ".join(error.split()))


def test_an_edited_file_of_indices_is_played_on_a_trip(deckkit, tmp_path):
    path = tmp_path / "plays.csv"
    deckkit("indices", "--decks", 1, "--top", 3, "--output", path)
    path.write_text(path.read_text() + "T T,6,-1,split,stand\n")
    trip = ["--bets", "2:4", "--hands", "2:2", "--leave-below", -1, "--side-bet", "21+3=1"]
    command = ["simulate", "--decks", 1, "--count", "hi-lo", "--deviations", path, "--json"]
    report = json.loads(deckkit(*command, *trip, *QUICK).out)
    expected = bj.simulate(
        bj.Rules(decks=1),
        1_000_000,
        count="hi-lo",
        deviations=bj.read_deviations(path),
        bets=bj.Ramp({2: 4}, hands={2: 2}),
        leave_below=-1,
        side_bets={"21+3": 1},
        rng=1,
    )
    assert report["mean"] == expected.mean


def test_a_scored_chart_is_set_beside_the_best(deckkit, tmp_path):
    rules = bj.Rules(decks=1)
    bj.basic_strategy(rules).replace("11", "6", "H").write(tmp_path / "mine.csv")
    out = deckkit("edge", "--decks", 1, "--chart", tmp_path / "mine.csv").out
    assert f"{bj.house_edge(rules, strategy=bj.basic_strategy(rules)):.4%}" in out
    assert re.search(r"11 v 6 +H +Dh", out)


def test_advice_for_a_doubled_hand_and_the_side_bets(deckkit):
    out = deckkit("advise", 5, 6, 2, "v", "T", "--doubled", "--rules", "spanish-21").out
    assert "Best: rescue" in out
    assert "house edge 2.656%" in deckkit("side-bets", "lucky-lucky").out
