import pickle
import re

import pandas as pd
import pytest

from deckkit import ArgumentError, FormatError, plot
from deckkit import blackjack as bj
from tests.blackjack.play.test_table import dealt


@pytest.fixture(scope="module")
def chart():
    return bj.basic_strategy(bj.Rules(hit_soft_17=True, surrender="late"))


def one_label(text):
    """Rewrite a chart with one label column: 16, A-7 and 8,8."""
    text = re.sub(r"pair,(\w)", r'"\1,\1"', text).replace("kind,hand", "").replace("hard,", "")
    return re.sub(r"soft,(\d+)", lambda total: f"A-{int(total[1]) - 11}", text)


def in_sections(text):
    """Yield a chart's lines with a heading above each kind of hand."""
    heading, *lines = text.splitlines()
    for kind in ("hard", "soft", "pair"):
        yield f"{kind.title()} hands{heading.removeprefix('kind,hand')}\n"
        yield from (line.partition(",")[2] + "\n" for line in lines if line.startswith(kind))


SAVED_FORMS = {
    "semicolons": lambda text: "sep=;\n" + text.replace(",", ";"),
    "tabs": lambda text: text.replace(",", "\t"),
    "bom and crlf": lambda text: "\ufeff" + text.replace("\n", "\r\n"),
    "title and notes": lambda text: f"6 decks, H17,,,\n,,,\n{text}\nH = hit,S = stand\n",
    "blank rows": lambda text: text.replace("\n", "\n,,,,,,,,,,,\n\n"),
    "lower case": str.lower,
    "upper case": str.upper,
    "10 and 11": lambda text: text.replace(",T,", ",10,").replace(",A", ",11"),
    "spaces": lambda text: text.replace(",", " ,\xa0"),
    "quotes": lambda text: re.sub(r"(\w+)", r'"\1"', text),
    "floats": lambda text: re.sub(r"(\d+)", r"\1.0", text),
    "margin": lambda text: re.sub(r"(?m)^(.+)$", r",\1,", text),
    "merged kinds": lambda text: re.sub(r"(?m)^(hard(?!,5,)|soft(?!,13)|pair(?!,2))", "", text),
    "ace first": lambda text: re.sub(r"(?m)^(\w+,\w+),(.*),(\w+)$", r"\1,\3,\2", text),
    "ranges": lambda text: (
        re.sub(r"hard,(6|7|8|19|20|21),.*\n", "", text)
        .replace(",5,H", ",5-8,H")
        .replace("hard,18", "hard,18+")
    ),
    "one label": one_label,
    "sections": lambda text: "".join(in_sections(text)),
}


@pytest.mark.parametrize("form", SAVED_FORMS)
def test_charts_read_as_people_save_them(chart, form, tmp_path):
    (tmp_path / "chart.csv").write_bytes(SAVED_FORMS[form](chart.to_csv()).encode())
    assert bj.Chart.read(tmp_path / "chart.csv") == chart


def test_a_chart_survives_files_pandas_printing_and_pickle(chart, tmp_path):
    chart.write(tmp_path / "chart.csv")
    assert bj.Chart.read(tmp_path / "chart.csv") == chart
    assert bj.Chart.from_csv(pd.DataFrame(chart.columns()).to_csv()) == chart
    assert {pickle.loads(pickle.dumps(chart))} == {chart}


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("hard,9,H,Dh", "hard,9,H,", "line 6: hard 9 against 3 is empty"),
        ("hard,9,H,Dh", "hard,9,H,X", "line 6: hard 9 against 3 is 'X'"),
        ("hard,9,H,Dh", "hard,9,H,P", "only a pair can split"),
        ("hard,9,H,Dh", "hard,9,H", "hard 9 against A is empty"),
        ("hard,9,H,Dh", "hard,9,H,H,Dh", "more cells than"),
        ("hard,9,", "hard,90,", "line 6: 'hard 90' is not a hand"),
        ("hard,9,", "hard,8,", "line 6: hard 8 against 3 .* given twice"),
        ("pair,A,P,P,P,P,P,P,P,P,P,P\n", "", "the row for pair A is missing"),
        (",9,T,A", ",9,,A", "line 1: the column for upcard T is missing"),
        (",9,T,A", ",9,T,A,10", "line 2: hard 5 against T is empty"),
        ("2,3,4,5,6,7,8,9,T,A", "", "no line has the upcards"),
    ],
)
def test_faults_are_named(chart, old, new, message):
    with pytest.raises(FormatError, match=message):
        bj.Chart.from_csv(chart.to_csv().replace(old, new))


def test_looking_up_and_replacing(chart):
    changed = chart.replace("A7", "10", "ds")
    assert chart["soft 18", "T"] == "H"
    assert changed["soft 18", "K"] == "Ds"
    assert chart["pair 8", "A"] == "Rp"
    for call in (
        lambda: chart["22", "T"],
        lambda: chart["16", "X"],
        lambda: chart.replace("16", "T", "P"),
    ):
        with pytest.raises(ArgumentError):
            call()


def test_charts_show_in_colour(chart, capsys):
    chart.show()
    assert capsys.readouterr().out == f"{chart}\n"
    chart.show(color=True)
    painted = capsys.readouterr().out
    assert len(set(re.findall(r"48;5;(\d+)m", painted))) == 5
    assert re.sub(r"\x1b\[.*?m", "", painted).split() == str(chart).split()
    assert chart._repr_html_().count("<td style=") == 360


def test_the_plot_has_every_cell(chart):
    from matplotlib.figure import Figure

    ax = plot.chart(chart, ax=Figure().subplots())
    assert [text.get_text() for text in ax.texts] == re.findall(r",([HSDPR]\w?)", chart.to_csv())


@pytest.mark.parametrize(
    ("hand", "dealer", "draws", "rules", "actions"),
    [
        ("88", "A7", "", {"surrender": "late"}, "decline surrender"),
        ("88", "A7", "", {"surrender": "early"}, "surrender"),
        ("88", "A7", "TT", {}, "decline split stand stand"),
        ("88", "T7", "5", {"max_split_hands": 1}, "hit"),
        ("22", "67", "TT", {"chips": 1}, "hit stand"),
        ("AA", "67", "9T", {"max_split_hands": 1}, "hit"),
        ("A7", "67", "T", {"double_on": "9-11"}, "stand"),
        ("22", "97", "7TT", {}, "hit hit"),
        ("AA", "67", "A999T", {"resplit_aces": True}, "split split"),
    ],
)
def test_a_chart_is_a_bot(chart, hand, dealer, draws, rules, actions):
    table, _ = dealt(hand, dealer, draws, **rules)
    taken = []
    while table.turn is not None:
        taken.append(chart(table.view(0)))
        table.play(taken[-1])
    assert taken == actions.split()


@pytest.mark.parametrize(("doubling", "action"), [(True, "split"), (False, "hit")])
def test_splitting_that_depends_on_doubling(chart, doubling, action):
    view = dealt("44", "57", double_after_split=doubling)[0].view(0)
    assert chart.replace("4 4", "5", "Ph")(view) == action


def test_differences_can_keep_to_those_that_change_the_play():
    chart = bj.basic_strategy(bj.Rules())
    other = chart.replace("9", "3", "H").replace("11", "6", "H").replace("16", "T", "Rh")
    other = other.replace("8 8", "A", "Rp")

    def hands(*rules):
        return chart.differences(other, *rules)["hand"].tolist()

    assert hands() == ["9", "11", "16", "8"]
    assert hands(bj.Rules(double_on="10-11")) == ["11"]
    assert hands(bj.Rules(double_on="none", surrender="early")) == ["16", "8"]
    assert hands(bj.Rules(double_on="none", surrender="late", max_split_hands=1)) == ["16"]
    assert chart.differences(chart)["this"].tolist() == []


def test_csv_is_not_written_under_a_pictures_name(tmp_path):
    with pytest.raises(ArgumentError, match="draws a picture"):
        bj.basic_strategy(bj.Rules()).write(tmp_path / "card.png")
    assert not list(tmp_path.iterdir())
