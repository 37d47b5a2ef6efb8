"""``equity`` reads a spot as people write it, or says what is wrong with it."""

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest

from deckkit import (
    ArgumentError,
    CardError,
    Cards,
    DeckkitError,
    NotEnoughCardsError,
    RulesError,
    poker,
)


@pytest.mark.parametrize(
    ("text", "combos"), [("AhKh,QsQd", 2), ("JK", 16), ("Ah Kh", 1), ("AKs", 4)]
)
def test_text_is_read_as_a_hand_or_a_range(text, combos):
    assert len(poker.equity([text, "2c2d"], board="3c 4c 8d 9d 9h").by_combination(0)) == combos


@pytest.mark.parametrize(
    ("hands", "options", "error", "message"),
    [
        (["AA"] * 3, {}, CardError, "players 0, 1 and 2 cannot all"),
        (["AA"] * 3, {"exact": False}, CardError, "cannot all"),
        (["random", "AA", "AA", "AA", "random"], {}, CardError, "players 1, 2 and 3"),
        (["TT+,AT+,KT+,QT+,JT"] * 10, {}, CardError, "overlap too much"),
        (["AhKh", "AhQh"], {}, CardError, "duplicate card Ah"),
        (["AhKh", "AKs"], {"dead": "Ac Ad As"}, CardError, "player 1 can hold no hand"),
        (["AhKh", "QQ,junk"], {}, CardError, "'junk'"),
        (["AhKh"], {}, ArgumentError, "2 to 10"),
        ("AhKh QQ", {}, ArgumentError, "list of hands"),
        (["AhKh", "QQ"], {"board": range(6)}, CardError, "at most 5"),
        (["AhKhQhJh", "QQ"], {"use": 2}, CardError, "same number of cards"),
        (["AhKhQhJh", "2c2d3c3d"], {}, ArgumentError, "need use="),
        (
            ["AhKh", "QsQc"],
            {"dead": range(37), "ranking": poker.SHORT_DECK},
            CardError,
            "not in this pack",
        ),
        (["AhKhQhJh9h8h", *["random"] * 7], {"use": 2}, NotEnoughCardsError, "47 more cards"),
        (["XbXr", "QQ"], {"ranking": poker.Wild()}, CardError, "jokers=2"),
        (["AhKh", "QQ"], {"low": poker.HIGH}, RulesError, "high-low"),
        (["random"] * 3, {"exact": True}, ArgumentError, "match-ups"),
        (["AhKh", "QQ"], {"trials": 0}, ArgumentError, "trials"),
    ],
)
def test_impossible_questions(hands, options, error, message):
    with pytest.raises(error, match=message):
        poker.equity(hands, **options)


RIVER = "3c 4c 8d 9d 9h"


COLUMNS = [pd.Series, pd.Index, pd.Categorical, pl.Series, pa.array, np.array]


@pytest.mark.parametrize(
    ("hands", "use", "advice"),
    [
        (["AhKh QsQd", "JJ"], None, "'AhKhQsQd' with use=2.*'AhKh,QsQd' without"),
        (["AhKh QsQd 7c7d", "JJ"], None, "one Omaha hand or a range of 3"),
        (["AhKh,QsQd", "2c2dJcJd"], 2, "one Omaha hand or a range of 2"),
        (["Ah Kh, Qs Qd", "2c2dJcJd"], 2, "one Omaha hand or a range of 2"),
        ([["AhKh", "QsQd"], "2c2dJcJd"], 2, "look like 2 hands"),
        (["KK", "random"], 2, "neither Omaha nor hold'em"),
        (["AhKh", "QsQd"], 2, "neither Omaha nor hold'em"),
    ],
)
def test_what_could_be_omaha_or_holdem_is_refused(hands, use, advice):
    with pytest.raises(DeckkitError, match=advice):
        poker.equity(hands, board=RIVER, use=use)


@pytest.mark.parametrize(
    ("written", "meant", "use"),
    [
        ("AhKh QsQd", Cards("AhKhQsQd"), 2),
        ("Ah, Kh, Qs, Qd", Cards("AhKhQsQd"), 2),
        ("AhKh,QsQd", poker.Range("AhKh,QsQd"), None),
        ("Ah Kh, Qs Qd", poker.Range("AhKh,QsQd"), None),
        ("AhKh AhQh", poker.Range("AhKh,AhQh"), None),  # No one hand has a card twice.
    ],
)
def test_omaha_and_ranges_of_single_hands_can_each_be_written(written, meant, use):
    results = [poker.equity([hand, "random"], board=RIVER, use=use) for hand in (written, meant)]
    assert results[0] == results[1]


def test_both_of_two_cards_can_be_made_to_play():
    hands = [Cards("Ah 2h"), Cards("Kd Ks")]
    assert poker.equity(hands, board="3h 7h 9h Jh Qh").equity == (1, 0)
    assert poker.equity(hands, board="Ac As Ad 2c 2d", use=2).equity == (1, 0)
    assert poker.equity([Cards("Ah 4c"), hands[1]], board="3h 7h 9h Jh Qh", use=2).equity == (0, 1)


@pytest.mark.parametrize("use", [None, 2])
@pytest.mark.parametrize("column", COLUMNS)
@pytest.mark.parametrize(
    ("question", "advice"), [(poker.equity, "equity_batch"), (poker.outs, "each row")]
)
def test_columns_of_hands_are_never_merged(question, advice, column, use):
    players = [column(["AhKh", "QsQd"]), column(["2c2d", "JcJd"])]
    with pytest.raises(ArgumentError, match=advice):
        question(players, board="3c 4c 8d", use=use)


@pytest.mark.parametrize("column", [pd.Series, pl.Series, pa.array, np.array])
@pytest.mark.parametrize("cells", [[["Ah", "Kh"], ["Qs", "Qd"]], [[0, 1], [2, 3]], ["AA", "KQs"]])
def test_columns_of_lists_and_of_ranges_are_refused_too(column, cells):
    with pytest.raises(ArgumentError, match="equity_batch"):
        poker.equity([column(cells), "random"], use=2)


@pytest.mark.parametrize("column", [pd.Series, pl.Series, np.array])
@pytest.mark.parametrize("cells", [["Ah", "Kh"], ["AhKh"], Cards("AhKh").codes.tolist()])
def test_a_column_may_hold_the_cards_of_one_hand(column, cells):
    result = poker.equity([column(cells), "QQ"], board=RIVER)
    assert result == poker.equity(["AhKh", "QQ"], board=RIVER)


@pytest.mark.parametrize("table", [pd.DataFrame, pl.DataFrame])
def test_the_rows_of_a_table_are_never_merged(table):
    with pytest.raises(ArgumentError, match="equity_batch"):
        poker.equity(table({"first": ["Ah", "Qs"], "second": ["Kh", "Qd"]}))


@pytest.mark.parametrize("question", [poker.equity, poker.outs, poker.winners])
@pytest.mark.parametrize("names", [("Ann", "Bob"), ("AD", "KC"), ("JhTh", "7s7d"), (1, 2)])
def test_players_in_a_dict_or_a_set_are_refused(question, names):
    hands = dict(zip(names, ["AsAd", "KsKd"], strict=True))
    with pytest.raises(ArgumentError, match=r"\.values\(\) or its \.keys\(\)"):
        question(hands, board="3c 4c 8d")
    with pytest.raises(ArgumentError, match="in order"):
        question(set(hands.values()), board="3c 4c 8d")
    expected = question(["AsAd", "KsKd"], board="3c 4c 8d")
    assert question(hands.values(), board="3c 4c 8d") == expected


@pytest.mark.parametrize(
    "choice",
    [
        ["TT", "99"],
        ("AQs+",),
        {"TT", "AsQs"},
        ["TsTd", "7s7d"],
        {"TT": 1, "99": 0.5},
        pd.Series({"TT": 1, "99": 0.5}),
    ],
)
def test_a_collection_of_hands_for_one_player_says_to_use_range(choice):
    with pytest.raises(DeckkitError, match=r"to Range\(\)"):
        poker.equity(["JhJd", choice])


def test_a_misspelt_card_in_a_list_is_named():
    with pytest.raises(CardError, match="cannot read 'Tz'"):
        poker.equity(["JhJd", ["Ts", "Tz"]])


@pytest.mark.parametrize("cards", [["Jh", "Th"], Cards("Jh Th").codes, list(Cards("Jh Th"))])
def test_the_cards_of_one_hand_are_not_taken_for_players_in_silence(cards):
    with pytest.raises(NotEnoughCardsError, match=r"read as a player.*\['Jh Th'\]"):
        poker.outs(cards, board="3c 4c 8d")
    with pytest.raises(CardError, match="read as a player"):
        poker.equity(cards)
    with pytest.raises(NotEnoughCardsError, match="read as a player"):
        poker.outs(cards, board="3c 4c 8d 2s")
    assert poker.outs([Cards("Jh"), Cards("Th")], board="3c 4c 8d 2s")[1] == Cards("Tc Td Ts")


@pytest.mark.parametrize("table", [pd.DataFrame, pl.DataFrame, pa.table])
def test_a_table_of_one_row_is_a_deal(table):
    result = poker.equity(table({"hero": ["AhKh"], "villain": ["QsQd"]}), board=RIVER)
    assert result == poker.equity(["AhKh", "QsQd"], board=RIVER)
