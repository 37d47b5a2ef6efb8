"""The time, site, game, currency and kind of a hand, and how the tables go by them."""

from datetime import datetime

import pytest

from deckkit import FormatError, plot, poker
from deckkit.poker._histories.phh_variants import VARIANTS, game_name
from tests.poker.histories.site_writer import random_hand
from tests.poker.histories.test_history import DEALT, phh
from tests.poker.histories.test_reading import numbered
from tests.poker.histories.test_sites import RAKED

FOLDS = [*DEALT, "p3 f", "p1 f"]
CHIPS = RAKED.replace("$", "").replace(" USD", "")
TOURNAMENT = CHIPS.replace(" Hold'em", "Tournament #9, $1+$0.10 USD Hold'em")
EUROS = RAKED.replace("$", "€").replace(" USD", "")


@pytest.fixture
def read(tmp_path):
    def read_texts(*texts):
        for number, text in enumerate(texts):
            (tmp_path / f"{number}.txt").write_text(numbered(number, text=text), "utf-8")
        return poker.read_hands(tmp_path)

    return read_texts


@pytest.mark.parametrize(
    ("text", "setting"),
    [
        (RAKED, ("PokerStars", "USD", "cash")),
        (EUROS.replace("PokerStars Hand", "Poker Hand"), ("GGPoker", "EUR", "cash")),
        (EUROS.replace("€", "C$"), ("PokerStars", "C$", "cash")),
        (CHIPS, ("PokerStars", "", "play")),
        (TOURNAMENT, ("PokerStars", "", "tournament")),
        (phh(FOLDS), ("", "", "play")),
        (phh(FOLDS, currency="'XPM'"), ("", "", "play")),
        (phh(FOLDS, currency="'GBP'", venue="'Club'", event="'Friday'"), ("Club", "GBP", "cash")),
        (phh(FOLDS, currency="'GBP'", level=3), ("", "", "tournament")),
        (phh(FOLDS, event="'Final table'"), ("", "", "tournament")),
    ],
)
@pytest.mark.parametrize("tabulate", [poker.hand_results, poker.action_table])
def test_where_and_for_what(read, tabulate, text, setting):
    table = tabulate(read(text))
    assert (table["site"][0], table["currency"][0], table["kind"][0]) == setting


def test_no_two_games_share_a_name():
    assert len(set(map(game_name, VARIANTS))) == len(VARIANTS)


def test_games_kinds_and_currencies_are_never_added_together(read):
    omaha, cents = random_hand(99, "Omaha Pot Limit")
    table = poker.player_stats(read(RAKED, RAKED, EUROS, CHIPS, TOURNAMENT, omaha), player="Ada")
    columns = [table[name].tolist() for name in ("game", "kind", "currency", "hands", "bb_per_100")]
    assert list(zip(*columns, strict=True)) == [
        ("no-limit hold'em", "cash", "USD", 2, 4850),
        ("no-limit hold'em", "cash", "EUR", 1, 4850),
        ("no-limit hold'em", "play", "", 1, 4850),
        ("no-limit hold'em", "tournament", "", 1, 4850),
        ("pot-limit Omaha", "cash", "USD", 1, pytest.approx(10 * cents["Ada"])),
    ]


def test_hands_come_in_order_of_time_on_the_sites_own_clock(read):
    undated = phh(FOLDS, players=["Ada", "Bob", "Cy"])
    abroad = RAKED.replace(
        "2024/03/01 20:15:00 ET", "2024/03/02 1:00:00 CET [2024/03/01 19:00:00 ET]"
    )
    dated = undated + "year = 2024\nmonth = 3\nday = 1\ntime = 20:00:00"
    assert poker.hand_results(read(undated, RAKED, abroad, dated), player="Ada")[
        "time"
    ].tolist() == [
        datetime(2024, 3, 1, 19),
        datetime(2024, 3, 1, 20),
        datetime(2024, 3, 1, 20, 15),
        None,
    ]


@pytest.mark.parametrize(("old", "new"), [("/03/", "/13/"), ("20:15", "25:15")])
def test_an_impossible_time_is_refused(read, old, new):
    with pytest.raises(FormatError, match=r"line 1: .*impossible"):
        poker.hand_results(read(RAKED.replace(old, new)))


def test_the_plot_keeps_money_apart_from_chips(read):
    figure = pytest.importorskip("matplotlib.figure").Figure()
    results = poker.hand_results(read(RAKED, TOURNAMENT, RAKED), player="Bob")
    axes = plot.winnings(results, ax=figure.subplots())
    curves = {line.get_label(): list(line.get_ydata()) for line in axes.get_lines()}
    assert curves["no-limit hold'em, cash, USD"] == [0, -50, -100]
    assert curves["no-limit hold'em, tournament"] == [0, -50]


@pytest.mark.parametrize("library", ["pandas", "polars"])
def test_frames_take_the_times(read, library):
    frame = pytest.importorskip(library).DataFrame(poker.hand_results(read(RAKED, phh(FOLDS))))
    assert frame["time"][0] == datetime(2024, 3, 1, 20, 15)
