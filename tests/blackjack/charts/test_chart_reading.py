import re
from random import Random

import pytest
from hypothesis import strategies as st

from deckkit import ArgumentError, FormatError
from deckkit import blackjack as bj
from tests.blackjack.charts.chart_styles import (
    HANDS,
    UPCARDS,
    as_text,
    plain_csv,
    random_chart,
    styled_lines,
    styles,
    surrender_styles,
    take_out_surrenders,
)
from tests.sampling import given_some

CHART = bj.basic_strategy(bj.Rules(hit_soft_17=True, surrender="late"))
TEXT = CHART.to_csv()
HITS, STANDS = ",H" * 10 + "\n", ",S" * 10 + "\n"
HEADING = ",2,3,4,5,6,7,8,9,T,A\n"


def cells_of(chart):
    return {
        (kind, hand): [chart[f"{kind} {hand}", upcard] for upcard in UPCARDS]
        for kind, hand in HANDS
    }


@given_some(20, 300, styles, st.integers())
def test_any_chart_in_any_style_reads_the_same(style, seed):
    random = Random(seed)
    chart = random_chart(random)
    text = as_text(styled_lines(chart, style, random), style)
    assert cells_of(bj.Chart.from_csv(text)) == chart


def with_surrender_table(style, surrender_style, seed):
    random = Random(seed)
    chart, rest, table = take_out_surrenders(random_chart(random), surrender_style, random)
    lines = styled_lines(rest, style, random)
    return chart, as_text(table + lines if surrender_style["comes_first"] else lines + table, style)


@given_some(15, 200, styles, st.sampled_from(["down", "stacked"]), surrender_styles, st.integers())
def test_a_table_of_surrenders_in_any_style_is_played(style, layout, surrender_style, seed):
    chart, text = with_surrender_table(style | {"layout": layout}, surrender_style, seed)
    assert cells_of(bj.Chart.from_csv(text)) == chart


@given_some(
    15, 200, styles, st.sampled_from(["beside", "across", "long"]), surrender_styles, st.integers()
)
def test_a_table_of_surrenders_is_never_lost_in_silence(style, layout, surrender_style, seed):
    chart, text = with_surrender_table(style | {"layout": layout}, surrender_style, seed)
    try:
        found = bj.Chart.from_csv(text)
    except FormatError:
        return
    assert cells_of(found) == chart


@given_some(15, 300, styles, st.integers(), st.sampled_from(["blank", "garble", "drop", "double"]))
def test_a_damaged_file_is_the_same_chart_or_an_error(style, seed, damage):
    random = Random(seed)
    chart = random_chart(random)
    lines = styled_lines(chart, style, random)
    line = random.choice([line for line in lines if line])
    column = random.randrange(len(line))
    replacements = {"blank": [""], "garble": ["?"], "drop": [], "double": [line[column]] * 2}
    line[column : column + 1] = replacements[damage]
    try:
        found = bj.Chart.from_csv(as_text(lines, style))
    except FormatError:
        return
    assert cells_of(found) == chart


def without(rows, text=TEXT):
    return re.sub(rf"(?m)^(?:{rows}),.*\n", "", text)


def one_column(text=TEXT, pair=r"\1,\1"):
    text = re.sub(r"pair,(\w)", pair, text).replace("kind,", "").replace("hard,", "")
    return re.sub(r"soft,(\d+)", lambda found: f"A,{int(found[1]) - 11}", text)


def with_notes(heading, note):
    text = TEXT.replace(",A\n", f",A,{heading}\n", 1)
    return re.sub(r"(hard,16,.*)", rf"\1,{note}", text)


def long_form(heading="kind,hand,upcard,action", line="{kind},{hand},{upcard},{cell}"):
    lines = [
        line.format(
            kind=kind,
            hand=hand,
            upcard=upcard,
            cell=cell,
            soft=kind == "soft",
            pair=int(kind == "pair"),
        )
        for (kind, hand), cells in cells_of(CHART).items()
        for upcard, cell in zip(UPCARDS, cells, strict=True)
    ]
    return "\n".join([heading, *lines]) + "\n"


def pairs_by_total(text=TEXT):
    totals = {"T": 20, "A": 22}
    return re.sub(r"pair,(\w)", lambda m: f"pair,{totals.get(m[1]) or 2 * int(m[1])}", text)


def in_four_tables():
    """Pairs that say only whether to split, and the surrenders in a table of their own."""
    totals, pairs = TEXT.replace("Rh", "H").replace("Rs", "S").split("pair,", 1)
    pairs = re.sub(r",(H|S|Dh)\b", ",N", re.sub(r",(P|Rp)\b", ",Y", "pair," + pairs))
    surrenders = '15,,,,,,,,,SUR,SUR\n16,N,N,N,N,N,N,N,Y,Y,Y\n17,,,,,,,,,,R\n"8,8",,,,,,,,,,R\n'
    return f"{totals}{pairs}Late surrender{HEADING}{surrenders}Insurance,,,,,,,,,,N\n"


NO_SURRENDERS = TEXT.replace("Rh", "H").replace("Rs", "S").replace("Rp", "P")
SHORT_TABLE = 'Surrender,9,10,A\n17,,,R\n16,R,R,R\n15,,R,R\n"8,8",,,R\n'
ANSWERS = "Surrender,9,10,A\n17,N,N,Y\n16,Y,Y,Y\n15,N,Y,Y\n8-8,N,N,Y\n"


def soft_by_kicker(text=TEXT):
    return re.sub(r"soft,(\d+)", lambda found: f"soft,{int(found[1]) - 11}", text)


IN_ONE_COLUMN = one_column(pair=r"\1\1").replace("\nA,", "\nA")
FORMS = {
    "a short table of surrenders": NO_SURRENDERS + SHORT_TABLE,
    "a short table between the rows": NO_SURRENDERS.replace("soft,13", SHORT_TABLE + "soft,13"),
    "a short table with no corner": NO_SURRENDERS + ANSWERS.replace("Surrender,", "Surrender\n"),
    "a short table of plays": NO_SURRENDERS
    + "Surrender,9,10,A\n17,S,S,Rs\n16,Rh,Rh,Rh\n15,H,Rh,Rh\n8-8,P,P,Rp\n",
    "one upcard, marked with 1": "Surrender,10\n16,1\n14,0\n" + TEXT.replace("Rh,Rh,Rh", "Rh,H,Rh"),
    "a short table in spaces": (NO_SURRENDERS.replace("kind,", "") + ANSWERS).replace(",", " "),
    "a count among the rows": TEXT.replace("hard,9", "Decks,6\nhard,9"),
    "a footer that the chart repeats": TEXT + "Surrender 16 vs 9, 10 and A\nStand on 13 v 2-6\n",
    "runs of kickers": without("soft,(3|10)", soft_by_kicker())
    .replace("soft,2,", "soft,2-3,")
    .replace("soft,9,", "soft,9+,"),
    "drawn with boxes": "┌──┬──┐\n" + re.sub(r"(?m)^(?=.)|,|(?<=.)$", " │ ", TEXT) + "└──┴──┘\n",
    "printed": str(CHART),
    "markdown": re.sub(r"(?m)^(\w+),(\w+)(.*)", r"| \1 | **\2**\3 |", TEXT).replace(",", " | "),
    "labels without quotes": one_column(),
    "no corner": one_column(pair=r"\1\1").replace("hand,", ""),
    "spaces in labels": TEXT.replace("kind,", "").replace(",", " "),
    "a number in the notes": with_notes("notes", "4"),
    "a number in an unnamed column": with_notes("", "4"),
    "a kind in an unnamed column": with_notes("", "soft hands differ"),
    "a word in the notes": with_notes("notes", "the worst hand"),
    "a note that its row repeats": with_notes("notes", "surrender vs 9 10 A"),
    "reminders in short": TEXT + "16 vs 10: R\nA7 v 2 = Ds\nSur 15 against a ten or an ace\n",
    "house rules at the side": with_notes("", ",Double after split; late surrender"),
    "a legend with a heading": with_notes(",Key", ",P,Split"),
    "labels on both sides": re.sub(r"(?m)^(\w+),.*", r"\g<0>,\1", IN_ONE_COLUMN),
    "a printed frame": "\n".join(
        f"{at if at >= 0 else ''} {line}".replace(",", "  ")
        for at, line in enumerate(IN_ONE_COLUMN.split(), -1)
    ),
    "house rules in words": "6 decks; dealer hits soft 17; double on 9-11; split to 4 hands\n"
    + TEXT
    + "Double after split, late surrender, hit soft 17\nBlackjack pays 3:2\n",
    "a rule about pairs": "Pairs may be resplit\n" + one_column(),
    "any name over the hands": TEXT.replace("kind,hand", "Hand type,Vous"),
    "reminders in words": TEXT + "Always split aces and eights. Never split 5s or 10s\n",
    "legends": "H = hit; S = stand; Dh = double, else hit\nHit (H), Stand (S)\n"
    + TEXT
    + "H,Hit,S,Stand,P,Split,Rs,Surrender\n",
    "bare doubles and surrenders": re.sub(r"\b([DR])[hsp]\b", r"\1", TEXT),
    "rows that start with split": TEXT.replace("pair,", "split,"),
    "rows that start with surrender": NO_SURRENDERS
    + "".join(
        f"Surrenders,{hand}{',N' * (10 - upcards)}{',Y' * upcards}\n"
        for hand, upcards in [("15", 2), ("16", 3), ("17", 1), ("8-8", 1)]
    ),
    "a legend at the side": with_notes("", ",P,Split"),
    "a legend on top": "Hit\nStand\nSplit\n" + one_column(),
    "a rule among the hands": TEXT.replace("soft,17", "Surrender,late\n,17"),
    "a reminder": one_column() + "8 or less,hit\n",
    "totals beside the cards": re.sub(
        r"(?m)^soft,(\d+)",
        lambda m: f"{m[1]},A{int(m[1]) - 11}",
        re.sub(r"hard,(\d+)", r"\1,", TEXT),
    ),
    "rules as notes": TEXT + "H17,yes\nDAS,Y\n1,A footnote\n",
    "trimmed": without("hard,(5|6|7|19|20|21)|soft,21"),
    "totals that never decide": TEXT + f"hard,2{HITS}soft,12{HITS}hard,22{STANDS},BJ{STANDS}",
    "aces among the soft hands": TEXT.replace("pair,A", 'soft,"A,A"'),
    "pairs by total": pairs_by_total(),
    "cards of a hard total": TEXT.replace("hard,16", 'hard,"10,6"'),
    "lists": without("hard,14|soft,14|pair,3")
    .replace("hard,13", 'hard,"13,14"')
    .replace("soft,13", "soft,A2/A3")
    .replace("pair,2", 'pair,"2,2 and 3,3"'),
    "four tables": in_four_tables(),
    "flags": long_form(
        "total,dealer_card,is_soft,pair,best move", "{hand},{upcard},{soft},{pair},{cell}"
    ),
    "letters for kinds": re.sub(r"(?m)^([hsp])\w+", r"\1", TEXT),
    "a run of upcards": without("hard,13,[2-6]", long_form()) + "hard,13,2-6,S\n",
}


@pytest.mark.parametrize("form", FORMS)
def test_forms_of_one_chart(form):
    assert bj.Chart.from_csv(FORMS[form]) == CHART


def test_a_pair_split_only_with_das_falls_back_on_its_total():
    text = in_four_tables().replace("pair,6,Y,Y,Y", "pair,6,Y/N,Y,Y/N")
    assert bj.Chart.from_csv(text) == CHART.replace("6 6", "2", "Ph").replace("6 6", "4", "Ps")


def across():
    lines = [line.split(",") for line in IN_ONE_COLUMN.split()]
    return "".join(",".join(line) + "\n" for line in zip(*lines, strict=True))


def with_courts(text=TEXT):
    return re.sub(r"(?m),(\w+),(\w+)$", r",\1,\1,\1,\1,\2", text).replace("T,T,T,T", "10,J,Q,K")


@pytest.mark.parametrize(
    ("text", "line", "message"),
    [
        (without("hard,[5-8]"), None, "the row for hard 8 is missing"),
        (without("hard,(18|19|20|21)"), None, "the row for hard 18 is missing"),
        (without("soft,2[01]"), None, "the row for soft 20 is missing"),
        (without("hard,14"), None, "the row for hard 14 is missing"),
        (without("pair,5"), None, "the row for pair 5 is missing"),
        (without("hard,9,4", long_form()), None, "hard 9 against 4 is missing"),
        (long_form().replace("hard,5,3,", "hard,5,12,"), 3, "'12' is not an upcard"),
        (long_form("hand,upcard,action,move"), None, "one heading each"),
        (with_courts().replace("Rh,Rh,Rh,Rh", "Rh,H,Rh,Rh", 1), 12, "given twice, and is 'Rh'"),
        (TEXT.replace("hard,6,H", "hard,6,"), 3, "hard 6 against 2 is empty"),
        (TEXT.replace("hard,9,H,Dh,Dh,Dh,Dh,H,H,H,H,H", "hard,9"), 6, "hard 9 needs a cell"),
        (without("AA", IN_ONE_COLUMN) + "AA,Always split,,,,\n", 37, "pair A needs a cell"),
        (TEXT.replace("pair,2,", "pair,2-Feb,"), 28, "made a date.*'pair 2' for 2-2"),
        (with_notes("Surrender", "9 10 A"), 13, "column 'Surrender', which is not understood"),
        (
            re.sub("(?m)^(?=.)", ",", TEXT)
            .replace(",kind", "LS,kind")
            .replace(",hard,16", "9-A,hard,16"),
            13,
            "column 'LS'",
        ),
        (
            long_form("kind,hand,upcard,action,unless", "{kind},{hand},{upcard},{cell},+3"),
            2,
            "column 'unless'",
        ),
        (with_notes("Notes", "surrender vs 8 9 10"), 13, "gives a play"),
        (with_notes("Notes", "stand with three cards"), 13, "gives a play"),
        (with_notes("", ",R"), 13, "gives a play"),
        (TEXT.replace("hard,5,", "hard,8-May,"), 2, "made a date"),
        (TEXT.replace("hard,5,", "hard,1-7,"), 2, "'hard 1-7' is not a hand"),
        (TEXT.replace("soft,13", "soft,11"), 19, "'soft 11' is not a hand"),
        (TEXT.replace("soft,", "hard,"), 19, "'S' on line 10.*'soft 18'"),
        (TEXT.replace("hard,5,H", "hard,5,Y"), 2, "is 'Y'"),
        (TEXT.replace("hard,5,H", "hard,5,H*"), 2, r"is 'H\*'.* footnote"),
        (TEXT.replace("hard,5,H", "hard,5,H[1]"), 2, "footnote"),
        (NO_SURRENDERS + "Surrender,9,10\n16,Y,Y,Y\n", 39, "more cells than"),
        (NO_SURRENDERS + "Surrender,9,10,A\n16,oui,oui,oui\n", 39, "16 against 9 is 'oui'"),
        (NO_SURRENDERS + "Surrender,9,10,A\n16,Y,X,N\n", 39, "16 against T is 'X'"),
        (NO_SURRENDERS + "Surrender,9,10,A\n15,S,R,R\n", 39, "does not go with H"),
        (NO_SURRENDERS + "Extras,9,10,A\nhard 16,R,R,R\n", 39, "hard 16"),
        (
            (TEXT.replace("kind,", "") + SHORT_TABLE).replace(",", " "),
            39,
            "write R to surrender and -",
        ),
        (TEXT.replace("pair,2,P", "pair,2,stand or split"), 28, "is 'stand or split'"),
        (TEXT.replace("pair,2,P", "pair,2,split if allowed else hit"), 28, "is 'split if"),
        (across().replace("\n3,H", "\n3,H,H"), 3, "more cells than hands"),
        (in_four_tables().replace("\n16,N", "\n16 but not 88,N"), 40, "is not a hand"),
        (HEADING.strip() * 7, None, "at most 6 tables"),
        (TEXT + "x," * 201, 38, "at most 200 fields"),
        (HEADING, None, "hard 5 is missing"),
        (in_four_tables().replace("17,,,,,,,,,,R", "17,,,,,,,,,,Rh"), 41, "does not go with S"),
        (re.sub(r",[HSDPR]\w?\b", ",0", TEXT), 2, "is '0'"),
        (re.sub(r"(?m)^\w+,\w+,", "", TEXT), 2, "no hand beside them"),
        (re.sub(r"(?m)^(\w+,\w+),(.*)", r"\2,\1", TEXT), 2, "no hand beside them"),
        (bj.Rules().to_toml(), None, "expected a strategy chart"),
        ("Mine\n" + TEXT.replace(",P", ",S").replace("Rp", "S"), 35, "could mean split"),
        (re.sub(r"(?m)^pair.*", lambda m: re.sub("H|Dh", "S", m[0]), "Mine\n" + TEXT), 29, "N or"),
        (TEXT + "S = surrender\n", 38, "legend gives 'S' another meaning"),
        ("Key: P - pass, S - Split the pair\n" + TEXT, 1, "legend"),
        (TEXT + "S,Split\n", 38, "legend"),
        (TEXT + "Split (S)\n", 38, "legend"),
        (TEXT + "Ds = double, else hit\n", 38, "legend"),
        (TEXT + ",14 at +3,,,,,,,,,R,\n", 38, "is not a hand"),
        (TEXT + "Insurance,,,,,,,,,,,Y\n", 38, "is not a hand"),
        (TEXT + "Never split 4s\n", 38, "gives a play"),
        (TEXT + "Stand on 16 with three or more cards\n", 38, "gives a play"),
        (TEXT + "12 vs 3: stand\n", 38, "gives a play"),
        (with_notes("", ",stand on 16 vs 10 if it has three cards"), 13, "gives a play"),
        (NO_SURRENDERS + "Surrender 16 vs 9, 10, A\n", 38, "gives a play"),
        (NO_SURRENDERS + "Surrender\n16 vs 9, 10, A\n", 39, "gives a play"),
        ("Give up: surrender 15 against a ten\n" + NO_SURRENDERS, 1, "gives a play"),
        ("16,R,R,R\n" + NO_SURRENDERS, 1, "gives a play"),
        (NO_SURRENDERS + "hard,16,,,,,,,,?,?,?\n", 38, "is empty"),
        (NO_SURRENDERS + "hard,16,,,,,,,,give up\n", 38, "is empty"),
        (NO_SURRENDERS + "Surrender\n,16,9-A\n", 39, "among the surrenders"),
        (NO_SURRENDERS + "hard,12,stand\n", 38, "gives a play"),
        (NO_SURRENDERS + "Surrender\n,16,Y,Y,Y\n", 39, "their own upcards"),
        (NO_SURRENDERS + "Rescue,9,10,A\n16,R,R,R\n", 39, "hard 16"),
        (TEXT + "Surrender,9,10,A\n16,N,Y,Y\n", 39, "does not go with Rh"),
        (
            re.sub(r"(hard,6,.*)\n(.*)", r"\1,,Surrender,9,T\n\2,,16,R,R", NO_SURRENDERS),
            *(3, "gives a play"),
        ),
    ],
    ids=lambda value: "" if "\n" in str(value) else None,
)
def test_what_is_unclear_is_refused(text, line, message):
    with pytest.raises(FormatError, match=message) as caught:
        bj.Chart.from_csv(text)
    assert caught.value.line == line


@pytest.mark.parametrize(
    "note",
    [
        "LS: 16 v 9, 10, A; 15 v 10",
        "Sur 16 v 9,T,A",
        "16 vs 10: R",
        "16v10 R",
        "16 gegen 10: R",
        '"16: 9, 10, A"',
        "Give up 16 against a ten",
        "Give up 16",
        "Late surrender 16",
        "16: late surrender",
        "16 vs 10: S",
        "A7 vs 7: Ds",
        "Exception: 11 vs A = H",
        "Double 9 when the dealer shows a 2",
        "Double 8 with one deck",
        "Split 4s if you feel lucky",
        "Never split aces in Reno",
        "Dealer hits soft 17 so surrender 17",
        "Some words. " * 40 + "And so " * 60 + "15 v 10",
    ],
    ids=lambda note: note[:30],
)
@pytest.mark.parametrize("is_above", [True, False])
def test_a_play_outside_the_rows_is_refused_however_it_is_worded(note, is_above):
    text = f"{note}\n{NO_SURRENDERS}" if is_above else f"{NO_SURRENDERS}{note}\n"
    with pytest.raises(FormatError) as caught:
        bj.Chart.from_csv(text)
    assert caught.value.line == (1 if is_above else 38)


def test_a_bare_double_hits_where_the_chart_or_its_legend_says_so():
    bare = TEXT.replace("Ds", "D")
    assert bj.Chart.from_csv(bare + "D = double, otherwise hit\n")["soft 18", "3"] == "Dh"
    assert bj.Chart.from_csv(TEXT.replace("Ds", "D", 1))["soft 18", "2"] == "Dh"
    assert CHART.replace("soft 18", "7", "D")["soft 18", "7"] == "Ds"


def test_a_row_for_aces_that_are_not_split_is_played():
    chart = bj.Chart.from_csv(TEXT + "soft,12,H,H,H,H,Dh,H,H,H,H,H\n")
    assert chart["soft 12", "6"] == "Dh"
    assert bj.Chart.from_csv(chart.to_csv()) == bj.Chart.from_csv(str(chart)) == chart
    for rules, gains in (bj.Rules(max_split_hands=1), True), (bj.Rules(), False):
        values = [bj.expected_value(rules, strategy=played) for played in (chart, CHART)]
        assert (values[0] > values[1]) == gains


def test_whatever_a_chart_writes_is_read_back():
    cells = {hand: ["S"] * 10 for hand in HANDS}
    assert cells_of(bj.Chart.from_csv(plain_csv(cells))) == cells


@pytest.mark.parametrize(
    "text",
    [
        without("hard,[678]").replace("hard,5", "hard,5\xa0–\xa08"),
        one_column(pair='\xa0"\\1,\\1"'),
        TEXT.replace(",", "\xa0"),
        "Stratégie – José\n" + with_notes("Notes", "très rare"),
    ],
    ids=lambda text: "",
)
def test_windows_1252_needs_its_name(text, tmp_path):
    path = tmp_path / "chart.csv"
    path.write_text(text, "cp1252")
    with pytest.raises(FormatError, match="encoding="):
        bj.Chart.read(path)
    assert bj.Chart.read(path, encoding="cp1252") == CHART


def test_what_strays_between_tables_side_by_side_is_refused():
    heading, *lines = TEXT.splitlines()
    pairs = [f"{left},,{right}" for left, right in zip(lines[:18], lines[18:], strict=True)]
    text = "\n".join([f"{heading},,{heading}", *pairs])
    assert bj.Chart.from_csv(text) == CHART
    with pytest.raises(FormatError, match="line 21: "):
        bj.Chart.from_csv(f"{text}\nSurrender{',' * 11}9,T,A\n16{',' * 11}Y,Y,Y\n")
    with pytest.raises(FormatError, match="line 13: hard 16 has more cells"):
        bj.Chart.from_csv(
            text.replace("hard,16,S", "hard,16,S,S").replace("Rh,,pair,3", "Rh,pair,3")
        )


def test_a_look_up_may_not_name_the_cards_of_a_hard_total():
    with pytest.raises(ArgumentError, match="not a chart's row"):
        CHART.replace("10,6", "T", "S")


def test_the_plain_form_is_what_a_chart_writes():
    assert plain_csv(cells_of(CHART)) == TEXT
