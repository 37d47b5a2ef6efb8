import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from deckkit import CardError, Cards, poker
from deckkit.poker._starting_hands import BEST_FIRST, COMBOS, combos_of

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
        ("T9s+", 4, "T9s"),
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
    assert (len(Range(text)), str(Range(text))) == (size, written)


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


pieces = st.sampled_from(
    [*map(str, BEST_FIRST), "QQ+", "A2+", "K7o+", "AhKh", "7c7d", "30%", "random"]
)


@given(st.dictionaries(pieces, st.sampled_from([1, 0, 0.5, 1 / 3, 1e-7]), max_size=12))
def test_what_is_written_reads_back(weights):
    hands = Range(weights)
    assert {Range(str(hands)), Range({hand: hands.weight(hand) for hand in hands})} == {hands}


def test_a_range_is_a_collection():
    hands = Range("AA,KQs:0.5")
    assert ("Qh Kh" in hands, "Qh Kd" in hands, hands.weight("KsQs")) == (True, False, 0.5)
    assert hands.share == pytest.approx(8 / 1326)
    assert set(hands.without("As Ah Kc Kd Kh")) == {Cards("Ad Ac"), Cards("Ks Qs")}
    cells = re.findall(r'title="(\d+)%">(\w+)<', hands._repr_html_())
    assert (len(cells), cells[:2], cells[13], cells[15]) == (
        169,
        [("100", "AA"), ("0", "AKs")],
        ("0", "AKo"),
        ("50", "KQs"),
    )


def test_top_percentages_are_near_their_size():
    assert all(abs(100 * Range(f"{percent}%").share - percent) < 0.5 for percent in range(101))


@pytest.mark.slow
def test_the_top_order_is_by_exact_equity_against_a_random_hand():
    equities = poker.equity(["random", "random"], exact=True).by_combination(0)
    found = [equities[Cards(COMBOS[combos_of(kind)[0]])] for kind in BEST_FIRST]
    assert (len(set(BEST_FIRST)), found) == (169, sorted(found, reverse=True))
