"""Side bets: their odds against every deal counted one by one, and placing them at a table."""

from collections import Counter
from fractions import Fraction
from itertools import permutations

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from deckkit import (
    ArgumentError,
    CardError,
    Deck,
    IllegalActionError,
    NotEnoughCardsError,
    dumps,
    loads,
    packs,
    to_plain,
)
from deckkit import blackjack as bj
from deckkit.blackjack._house.side_bet_lines import LINES


# Six decks, as Wizard of Odds publishes them.
@pytest.mark.parametrize(
    ("name", "percent", "within"),
    [("21+3", 3.238572, 1e-6), ("Perfect Pairs", 6.109325, 1e-6), ("lucky-ladies", 24.71, 0.005)],
)
def test_published_edges(name, percent, within):
    assert 100 * bj.side_bet(name, decks=6).house_edge == pytest.approx(percent, abs=within)


def lines_of(first, second, upcard, hole):
    """Every line that a deal fits, from the cards' text."""
    ranks = "".join(
        sorted((card[0] for card in (first, second, upcard)), key="23456789TJQKA".index)
    )
    total = bj.Hand([first, second]).total
    hard = sum(1 if card[0] == "A" else bj.Hand(card).total for card in (first, second))
    pair, suited = first[0] == second[0], first[1] == second[1]
    one_color = (first[1] in "dh") == (second[1] in "dh")
    flush = suited and upcard[1] == first[1]
    straight = ranks in "23456789TJQKA" or ranks == "23A"
    trips = len(set(ranks)) == 1
    queens = first == second == "Qh"
    three = bj.Hand([first, second, upcard]).total
    matches = [card == upcard for card in (first, second) if card[0] == upcard[0]]
    fits = {
        "suited three of a kind": trips and flush,
        "straight flush": straight and flush,
        "three of a kind": trips,
        "straight": straight,
        "flush": flush,
        "suited 7-7-7": ranks == "777" and flush,
        "suited 6-7-8": ranks == "678" and flush,
        "7-7-7": ranks == "777",
        "6-7-8": ranks == "678",
        "suited three-card 21": three == 21 and flush,
        "three-card 21": three == 21,
        "three-card 20": three == 20,
        "three-card 19": three == 19,
        "two suited matches": matches == [True, True],
        "suited and unsuited matches": sorted(matches) == [False, True],
        "suited match": matches == [True],
        "two unsuited matches": matches == [False, False],
        "unsuited match": matches == [False],
        "queens of hearts and dealer blackjack": queens and bj.Hand([upcard, hole]).blackjack,
        "queens of hearts": queens,
        "matched 20": total == 20 and first == second,
        "suited 20": total == 20 and suited,
        "any 20": total == 20,
        "perfect pair": first == second,
        "colored pair": pair and one_color,
        "mixed pair": pair and not one_color,
        "any pair": pair,
        "royal match": suited and {first[0], second[0]} == {"K", "Q"},
        "suited blackjack": suited and total == 21,
        "blackjack": total == 21,
        "suited": suited,
        "over 13": hard > 13,
        "under 13": hard < 13,
    }
    assert list(fits) == list(LINES)
    return [line for line, fit in fits.items() if fit]


some_cards = st.lists(
    st.sampled_from("Qh Qh Qh Qd Qs Kh Ah As 2h 3h 3c 9h Jd Th 4h 6h 7h 7h 7h 7c 8h".split()),  # noqa: SIM905
    min_size=4,
    max_size=8,
)


@settings(max_examples=40)
@given(some_cards, st.lists(st.sampled_from(list(LINES)), min_size=1, unique=True))
def test_odds_agree_with_every_deal(cards, lines):
    pays = {line: odds for odds, line in enumerate(lines, 1)}
    deals = list(permutations(cards, 4))
    best = Counter(
        max(set(lines_of(*deal)) & set(pays), key=pays.get, default="lose") for deal in deals
    )
    bet = bj.side_bet("mine", pays=pays, unseen=cards)
    outcomes = bet.outcomes()
    expected = [best[name] / len(deals) for name in outcomes["outcome"]]
    assert outcomes["probability"].tolist() == pytest.approx(expected)
    net = sum(pays.get(name, -1) * times for name, times in best.items())
    assert bet.house_edge == pytest.approx(-net / len(deals))


def test_a_shoe_can_be_given_in_several_ways():
    left = packs.STANDARD + packs.STANDARD - "Qh 5c"
    bet = bj.side_bet("lucky-ladies", decks=2, seen="Qh 5c")
    assert bet == bj.side_bet("lucky-ladies", unseen=left)
    assert bet == bj.side_bet("lucky-ladies", unseen=Counter(left), decks=2)
    assert bet.outcomes()["probability"][:2].tolist() == [0, 0]
    spanish = bj.side_bet("21+3", rules=bj.Rules(ten_spots=False, decks=1))
    assert spanish == bj.side_bet("21+3", unseen=packs.SPANISH_21)


def test_the_standard_deviation():
    bet = bj.side_bet("even", pays={"suited": 1}, unseen="2c 3c 4c 5d")
    assert bet.house_edge == pytest.approx(0)
    assert bet.std == pytest.approx(1)


@pytest.mark.parametrize(
    ("options", "error", "message"),
    [
        ({"name": "perfect pears"}, ArgumentError, "did you mean 'perfect-pairs'"),
        ({"name": None}, ArgumentError, "must be text"),
        ({"pays": {"flsh": 9}}, ArgumentError, "did you mean 'flush'"),
        ({"pays": {"flush": -1}}, ArgumentError, r"pays\['flush'\] must be like"),
        ({"pays": {"flush": 1, "Flush": 2}}, ArgumentError, "twice"),
        ({"pays": [9]}, ArgumentError, "pays must map"),
        ({"decks": 0}, ArgumentError, "decks must"),
        ({"decks": 2, "rules": bj.Rules()}, ArgumentError, "not both"),
        ({"unseen": bj.unseen_cards(bj.Rules())}, CardError, "with their suits"),
        ({"unseen": "As Kd 2c"}, NotEnoughCardsError, "3 cards"),
        ({"decks": 1, "seen": "As As"}, CardError, "As is named 2 times"),
        ({"decks": 1, "unseen": "As As 2c 3c"}, CardError, "As is named 2 times"),
    ],
)
def test_bad_questions(options, error, message):
    with pytest.raises(error, match=message):
        bj.side_bet(**{"name": "21+3"} | options)


def table_with(cards, chips=100):
    return bj.Table(bj.Rules(), [bj.Player("Ada", chips)], deck=Deck.stacked(cards))


def test_side_bets_are_taken_at_the_deal_and_settled_with_the_first_hand():
    table = table_with("8h 8d 8c Ks 3c 2c")
    own = bj.side_bet("Suits", pays={"suited": "5:2"})
    table.deal([10], side_bets=[{"21+3": 5, "perfect-pairs": 1, own: "0.5"}])
    assert table.stacks == (Fraction("83.5"),)
    assert table.view(0).seats[0].side_bets == (("21+3", 5), ("perfect-pairs", 1), ("Suits", 0.5))
    table = loads(dumps(table))
    for action in ("split", "stand", "stand"):
        table.play(action)
    table.undo()
    table.play("stand")
    first, second = table.results[0]
    paid = [(bet.outcome, bet.net) for bet in first.side_bets]
    assert paid == [("three of a kind", 45), ("mixed pair", 6), ("lose", -0.5)]
    assert second.side_bets == ()
    assert table.stacks[0] - 100 == first.net + second.net == table.stats["Ada"].net == 30.5
    assert table.by_starting_hand()["mean"].tolist() == [-2]
    assert to_plain(first)["side_bets"][0]["name"] == "21+3"


def test_the_jackpot_needs_the_dealers_blackjack():
    table = table_with("Qh Kc Qh As")
    table.deal([1], side_bets=[{"lucky-ladies": 1}])
    assert table.stacks == (1099,)


def test_a_void_round_returns_side_bets():
    table = table_with("8h 8d 8c 2s")
    table.play_round([1], lambda view: "stand", side_bets=[{"21+3": 5}])
    assert table.results[0][0].side_bets[0].outcome == "void"
    assert table.stacks == (100,)


def test_a_table_pays_what_the_odds_say():
    table = bj.Table(bj.Rules(decks=2), [bj.Player("Ada", 10**6)], rng=1)
    bet = bj.side_bet("21+3", decks=2)
    nets = [
        table.play_round([1], bj.mimic_dealer, side_bets=[{bet: 1}])[0][0].side_bets[0].net
        for _ in range(10_000)
    ]
    assert float(sum(nets)) / 10_000 == pytest.approx(-bet.house_edge, abs=4 * bet.std / 100)


@pytest.mark.parametrize(
    ("bets", "side_bets", "error", "message"),
    [
        ([8, 1], [{"21+3": 3}, None], IllegalActionError, "has only 10"),
        ([1, None], [None, {"21+3": 1}], IllegalActionError, "without a main bet"),
        ([1, 1], [{"21+3": 1}], IllegalActionError, "1 seat of 2"),
        ([1, 1], [{"21+3": 0}, None], IllegalActionError, "more than zero"),
        ([1, 1], {"21+3": 1}, ArgumentError, "an item a seat"),
        ([1, 1], [5, None], ArgumentError, "write a seat's side bets"),
        ([1, 1], [{"21+4": 1}, None], ArgumentError, "unknown side bet"),
    ],
)
def test_a_refused_side_bet_changes_nothing(bets, side_bets, error, message):
    table = bj.Table(bj.Rules(), [bj.Player(name, 10) for name in "AB"], rng=1)
    before = dumps(table)
    with pytest.raises(error, match=message):
        table.deal(bets, side_bets=side_bets)
    assert dumps(table) == before


def test_lucky_lucky_has_its_published_edge():
    assert 100 * bj.side_bet("lucky-lucky").house_edge == pytest.approx(2.65565, abs=5e-6)


def test_match_the_dealer_is_worth_its_two_cards_one_by_one():
    # Of the other 311 cards, 5 match the upcard in suit for 11, and 18 in rank alone for 4.
    wins = 2 * (5 * 11 + 18 * 4) / 311
    loses = 288 * 287 / (311 * 310)
    assert bj.side_bet("match-the-dealer").house_edge == pytest.approx(loses - wins)


def test_a_line_of_ones_own_is_counted_paid_and_saved():
    def all_red(first, second, upcard):
        return all(str(card)[1] in "dh" for card in (first, second, upcard))

    bet = bj.side_bet("Reds", pays={"all red": 7}, lines={"all red": all_red}, decks=1)
    assert bet.house_edge == pytest.approx(1 - 8 * (26 * 25 * 24) / (52 * 51 * 50))
    table = bj.Table(bj.Rules(), [bj.Player("Ada")], deck=Deck.stacked("9h Jd Th 9c"))
    table.deal([10], side_bets=[{bet: 2}])
    table = loads(dumps(table))
    table.play("stand")
    assert [(side.outcome, side.net) for side in table.results[0][0].side_bets] == [("all red", 14)]
