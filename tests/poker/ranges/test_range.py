import re
from itertools import combinations, repeat

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from hypothesis import given
from hypothesis import strategies as st

from deckkit import CardError, Cards, DeckkitWarning, packs, poker
from deckkit.poker._ranges.starting_hands import BEST_FIRST, COMBOS, combos_of

Range = poker.Range


@pytest.mark.parametrize(
    ("text", "size", "written"),
    [
        ("A5s-A2s", 16, "A5s-A2s"),
        ("A2s - A5s", 16, "A5s-A2s"),
        ("22-55", 24, "55-22"),
        ("JTs-76s", 20, "JTs,T9s,98s,87s,76s"),
        ("KTs+", 12, "KTs+"),
        ("AA,AA", 6, "AA"),
        ("AA KK", 12, "KK+"),
        ("aks", 4, "AKs"),
        ("KAs", 4, "AKs"),
        ("AKs+", 4, "AKs"),
        ("AK", 16, "AK"),
        ("AQ+;AJs", 36, "AJs+,AQo+"),
        ("A10o\u2013AQo", 36, "AQo-ATo"),
        ("Axs", 48, "A2s+"),
        ("22+,ATs+,KQs:0.5", 98, "22+,ATs+,KQs:0.5"),
        ("KhAh, 10♠9♠", 2, "AhKh,Ts9s"),
        ("AA@50,KK:25%,\nQQ : .5", 18, "AA:0.5,QQ:0.5,KK:0.25"),
        ("QQ+,KK:0", 12, "AA,QQ"),
        ("Random", 1326, "random"),
        ("100%", 1326, "random"),
        ("top 1%", 12, "KK+"),
        ("0.1%", 6, "AA"),
        ("1%-2%", 12, "QQ-JJ"),
        ("", 0, ""),
    ],
)
def test_notation(text, size, written):
    assert len(Range(text)) == size
    assert str(Range(text)) == written


@pytest.mark.parametrize(
    "piece",
    [
        "junk",
        "AAs",
        "A",
        "AKx",
        "A5s-K2s",
        "A5s-A2o",
        "AA-AK",
        "AK+-AQ",
        "AhAh",
        "Ah",
        "AhKhQh",
        "AhXb",
        "AA:2",
        "AA@150",
        "AA:",
        "AA:-1",
        "AA:nan",
        "101%",
        "top",
        "2x",
        "Ax+",
    ],
)
def test_what_is_not_understood_is_named(piece):
    with pytest.raises(CardError, match=re.escape(repr(piece))):
        Range(f"KK,{piece}")


@pytest.mark.parametrize(
    ("text", "plain"),
    [
        ("KK+,[40]TT,AJs[/40]", "KK+,TT:0.4,AJs:0.4"),
        ("[12.5%]AQo[/12.5%][50.0]99-77[/50]22", "AQo:0.125,99-77:0.5,22"),
        ("[12,5] AhKh, 76s [/12,5], [0.5]22[/]", "AhKh:0.125,76s:0.125,22:0.005"),
        ("KK+,[0]AA[/0]", "KK"),
        ("100: KK, 60: AJs", "KK,AJs:0.6"),
        ("100: KK, QQ\n75: 99, 76s\n25%: 22", "KK,QQ,99:0.75,76s:0.75,22:0.25"),
        ("AA, 50:{KK, QQ}, JJ, {25: TT, 99}, 88", "AA,KK:.5,QQ:.5,JJ,TT:.25,99:.25,88"),
        ("50:22, 75:AK", "22:0.5,AK:0.75"),
        ("75:0.5, 99:1, 88:50%", "75s:0.5,75o:0.5,99,88:0.5"),
        ("QJ-98s", "QJs,JTs,T9s,98s"),
        ("QJo-T9", "QJo,JTo,T9o"),
        ("K2s-4s, Q2-4o", "K2s,K3s,K4s,Q2o,Q3o,Q4o"),
        ("44-, K4s-", "44,33,22,K4s,K3s,K2s"),
        ("AhQh+, 9c8c-7c6c, KQdd", "AhKh,AhQh,9c8c,8c7c,7c6c,KdQd"),
        ("AxQx+, KxQy, JxJy", "AKs,AQs,KQo,JJ"),
        ("QQ+!KK", "AA,QQ"),
        ("AA/KK|AK", "AA,KK,AK"),
        ("AK suited, KQ offsuit, A10 off", "AKs,KQo,ATo"),
        ("Ah Kh, 10s 9s: 0.5", "AhKh,Ts9s:0.5"),
        ('"AA,KK"', "AA,KK"),
        ("['AA', 'Ah Kh']", "AA,AhKh"),
        ('{"AA": 1.0, "KK": 5e-01}', "AA,KK:0.5"),
        ("AA\uff0cKK\u200b,55\u201144", "AA,KK,55,44"),
        ("any two", "random"),
    ],
)
def test_other_programs_and_habits(text, plain):
    assert Range(text) == Range(plain)


@pytest.mark.parametrize(
    ("pattern", "fits"),
    [
        ("K*", lambda a, b: a[0] == "K"),
        ("Kd*", lambda a, b: a == "Kd"),
        ("*h*h", lambda a, b: a[1] == b[1] == "h"),
        ("KdXd", lambda a, b: a == "Kd" and b[1] == "d"),
        ("Kx*x", lambda a, b: a[0] == "K" and a[1] == b[1]),
        ("*x*y", lambda a, b: a[1] != b[1]),
    ],
)
def test_a_star_is_any_rank(pattern, fits):
    deck = [str(card) for card in packs.STANDARD]
    expected = [a + b for a, b in combinations(deck, 2) if fits(a, b) or fits(b, a)]
    assert Range(pattern) == Range(",".join(expected))


@given(
    st.dictionaries(
        st.sampled_from(list(map(str, BEST_FIRST))),
        st.sampled_from([100, 75, 50, 12.5]),
        max_size=8,
    ),
    st.sampled_from(["{0}@{1}", "{0}: {1}%", "[{1}]{0}[/{1}]", "[{1}%] {0} [/{1}%]", "{1}: {0}"]),
    st.sampled_from([",", ", ", ";", "\r\n", "\t"]),
)
def test_every_way_to_give_weights_reads_alike(percents, style, separator):
    percents = {"AA": 100} | percents
    text = separator.join(style.format(*pair) for pair in percents.items())
    assert Range(text) == Range({kind: percent / 100 for kind, percent in percents.items()})


@pytest.mark.parametrize(
    ("text", "cause", "one_meaning", "the_other"),
    [
        ("JJ,KQs:0,25", "decimal comma.*'KQs:0.25'", "JJ,KQs:0.25", "JJ,KQs:0, 25"),
        ("KQs:0,33;JJ", "decimal comma", "KQs:0.33;JJ", "KQs:0, 33;JJ"),
        ("KQs@12,75", "decimal comma", "KQs@12.75", "KQs@12, 75"),
        ("KQs@33,33", "decimal comma", "KQs@33.33", "KQs@33, 33"),
        ("22,5%", "decimal comma", "22.5%", "22, 5%"),
        ("33,3: JJ", "decimal comma", "33.3: JJ", "33, 3: JJ"),
        ("JJ@0.5,72o", "as 50% or as 0.5%", "JJ@50%,72o", "JJ@0.5%,72o"),
        ("AA@1,JJ@0.5", "out of 1 or out of 100", "AA@100%,JJ@50%", "AA@1%,JJ@0.5%"),
        ("[0.5]JJ[/0.5]", "out of 1 or out of 100", "[50%]JJ[/50%]", "[0.5%]JJ[/0.5%]"),
        ("0.5: JJ", "out of 1 or out of 100", "50%: JJ", "0.5%: JJ"),
        ("KQs 30%", "'KQs:30%'.*'KQs, top 30%'", "KQs:30%", "KQs, top 30%"),
        ("30% KQs", "could describe", "KQs:30%", "KQs, top 30%"),
        ("KQs,30%\nKJs,20%", "could describe", "KQs:30%\nKJs:20%", "KQs, top 30%"),
        ('"KQs" "30%"', "could describe", "KQs:30%", "KQs, top 30%"),
        ("AA, KQs 75", "'KQs@75'.*'KQs, 75'", "AA, KQs@75", "AA, KQs, 75"),
        ("85 KQs", "could describe", "KQs@85", "KQs, 85"),
        ("KQs,75\nKJs,25", "could describe", "KQs@75\nKJs@25", "KQs,75,KJs,25"),
        ("any Axs", "'Axs'.*'random'", "Axs", "random"),
        ("76s+", "'76s'.*'76s-AKs'", "76s", "76s-AKs"),
        ("910s+", "'9Ts-AKs'", "9Ts", "9Ts-AKs"),
        ("AKs:0.5,KQs+", "programs differ", "AKs:0.5,KQs", "AKs:0.5,KQs-AKs"),
        ("JJ + AK", r"'JJ\+,AK'.*'JJ,AK'", "JJ+,AK", "JJ,AK"),
        ("AA, 50: JJ, AK", "braces.*'100:AK'", "AA, 50:{JJ,AK}", "AA, 50: JJ, 100:AK"),
    ],
)
def test_text_with_two_meanings_is_refused_and_each_can_be_written(
    text, cause, one_meaning, the_other
):
    with pytest.raises(CardError, match=cause):
        Range(text)
    assert Range(one_meaning) != Range(the_other)


@pytest.mark.parametrize(
    "text",
    [
        "AA:1,99,88",
        "44:0,33:0,22:0.5",
        "QQ+,KK:0,76s,22+",
        "TT@50,99,88",
        "AA@100,KK@0.3",
        "AA@0",
        "15%, 76s",
        "22,15%",
        "top 15% 76s",
        "20% AA:0",
        "AA KK 99 AK 76",
        "ATs+,KJs+,QJs+",
    ],
)
def test_ordinary_text_is_its_pieces_in_turn(text):
    pieces = re.findall(r"(?:top )?[^ ,]+", re.sub(r"(@[\d.]+)", r"\1%", text))
    assert Range(text) == Range(pieces)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("KQs:0,5", "decimal comma.*'KQs:0.5'"),
        ("AA:1,0;KK:1", "decimal comma.*'AA:1.0'"),
        ("KQs:0,125", "decimal comma"),
        ("KQs@12,5", "decimal comma"),
        ("KQs:12,5%", "decimal comma.*'KQs:12.5%'"),
        ("12,5%", "decimal comma"),
        ("KQs 0.5", "if it is a weight"),
        ("KQs (50%)", "if it is a weight"),
        ("KQs (75)", "if it is a weight"),
        ("KQs/75", "cannot read"),
        ("AK/AQs", "cannot read"),
        ("A*s", "cannot read"),
        ("T9s-", "cannot read"),
        ("(AA,KK)@50", "cannot read"),
        ("99:75", "the weight in"),
        ("[25]JJ", "never closed"),
        ("[25]JJ[/50]", "must be closed"),
        ("[25]JJ,[50]TT[/50][/25]", "must be closed"),
        ("JJ[/25]", "not opened"),
        ("[150]JJ[/150]", "from 0 to 100"),
        ("[25]JJ:0.5[/25]", "a weight of its own"),
        ("1 0 0.5 " * 442, "if it is a weight"),
    ],
    ids=lambda value: value[:20],
)
def test_a_refusal_names_its_cause(text, cause):
    with pytest.raises(CardError, match=cause):
        Range(text)


def test_notation_is_in_a_range_that_holds_all_of_it():
    hands = Range("JJ+,AQo:0.1,KhQh")
    assert [name for name in ("AQo", "QQ+", "AQ", "KQs", "TT+") if name in hands] == ["AQo", "QQ+"]
    assert [hands.weight(name) for name in ("AQo", "KQs", "72")] == [0.1, 0.25, 0]


@pytest.mark.parametrize("hand", ["", "Ah", "AhAh", "junk", ["Ah"], 7])
def test_only_hands_can_be_looked_up(hand):
    with pytest.raises(CardError):
        Range("AA").weight(hand)


@pytest.mark.parametrize("container", [list, iter, np.array, pd.Series, pl.Series, pa.array])
@pytest.mark.parametrize("cell", [str, lambda hand: hand.codes.tolist()])
def test_a_range_is_made_from_its_hands(container, cell):
    hands = Range("JJ+,AQo,KhQh")
    assert Range(container([cell(hand) for hand in hands])) == hands


@pytest.mark.parametrize("dtype", [None, "float32", "Float64", object])
@pytest.mark.parametrize("weights", [{"JJ+": 1, "KK": 0.25, "AhQh": 0.5}, {"99": 1, "88": 0}])
def test_a_series_of_weights_is_read_as_its_dict(weights, dtype):
    assert Range(pd.Series(weights, dtype=dtype)) == Range(weights)


@pytest.mark.parametrize("weight", [2, -0.5, None])
def test_a_bad_weight_in_a_series_is_named(weight):
    with pytest.raises(CardError, match="the weight of 'TT'"):
        Range(pd.Series({"JJ": 1, "TT": weight}))


def test_a_key_cannot_have_a_weight_of_its_own():
    with pytest.raises(CardError, match="a weight of its own"):
        Range({"AA:0.5": 1})


def test_a_labelled_series_of_hands_is_a_list():
    assert Range(pd.Series({"AA": "JJ", "KK": "AhQh"})) == Range("JJ,AhQh")


def test_a_list_may_mix_hands_and_notation():
    assert Range([*Range("QQ+"), "AK:0.5", "KK:0"]) == Range("AA,QQ,AK:0.5")


@pytest.mark.parametrize(
    "hands", [b"AA", ["Ah", "Kh"], [None], pd.DataFrame({"AA": [0]}), repeat(Cards("Ah Kh"))]
)
def test_what_is_no_list_of_hands_is_refused(hands):
    with pytest.raises(CardError):
        Range(hands)


pieces = st.sampled_from(
    [*map(str, BEST_FIRST), "QQ+", "A2+", "K7o+", "AhKh", "7c7d", "30%", "random"]
)


@given(st.dictionaries(pieces, st.sampled_from([1, 0, 0.5, 1 / 3, 1e-7]), max_size=12))
def test_what_is_written_reads_back(weights):
    hands = Range(weights)
    assert Range(str(hands)) == hands
    assert Range({hand: hands.weight(hand) for hand in hands}) == hands
    assert hash(Range(str(hands))) == hash(hands)


def test_a_weight_of_minus_zero_is_zero():
    assert {Range({"AA": 1, "KK": -0.0}), Range("AA")} == {Range("AA")}


def test_a_range_is_a_collection():
    hands = Range("AA,KQs:0.5")
    assert "Qh Kh" in hands
    assert "Qh Kd" not in hands
    assert hands.weight("KsQs") == 0.5
    assert hands.share == pytest.approx(8 / 1326)
    assert set(hands.without("As Ah Kc Kd Kh")) == {Cards("Ad Ac"), Cards("Ks Qs")}
    cells = re.findall(r'title="(\d+)%">(\w+)<', hands._repr_html_())
    assert len(cells) == 169
    assert cells[:2] == [("100", "AA"), ("0", "AKs")]
    assert cells[13] == ("0", "AKo")
    assert cells[15] == ("50", "KQs")


def test_top_percentages_are_near_their_size():
    assert all(abs(100 * Range(f"{percent}%").share - percent) < 0.5 for percent in range(101))


@pytest.mark.slow
def test_the_top_order_is_by_exact_equity_against_a_random_hand():
    with pytest.warns(DeckkitWarning, match="match-ups"):
        equities = poker.equity(["random", "random"], exact=True).by_combination(0)
    found = [equities[Cards(COMBOS[combos_of(kind)[0]])] for kind in BEST_FIRST]
    assert len(set(BEST_FIRST)) == 169
    assert found == sorted(found, reverse=True)
