"""Blackjack and poker, as their hosts run them."""

import pytest

from deckkit import Deck, poker
from deckkit import blackjack as bj
from deckkit.web.limits import RefusedError
from tests.web.rooms import Table

SPANISH_21 = bj.Rules.preset("spanish-21").to_dict()
FREE_BET = bj.Rules.preset("free-bet").to_dict()


def blackjack(cards, *people, **options):
    return Table("blackjack", *people or ["Ada"], deck=Deck.stacked(cards), **options)


def facts(table, seat=None):
    return {fact["name"]: fact["text"] for fact in table.state()["facts"] if fact["seat"] == seat}


def test_side_bets_are_paid_and_kept_apart_from_the_hand():
    table = blackjack("Qh Kh Qh 7s")
    table.ready("Ada", **{"bet": "$10", "21+3": "5", "perfect-pairs": "2.50", "lucky-ladies": ""})
    assert facts(table, 0) == {"21+3": "5", "perfect pairs": "2.5"}
    table.act("Ada", "stand")
    flush, pair = (
        bj.side_bet("21+3").pays["flush"],
        bj.side_bet("perfect-pairs").pays["perfect pair"],
    )
    assert table.notes(0) == ["20 · bet 10\nwon 10"]
    assert facts(table, 0)["21+3"] == f"won {5 * flush} (flush)"
    assert float(table.player("Ada")["chips"]) == 1010 + 5 * flush + 2.5 * pair


@pytest.mark.parametrize(
    ("wager", "cause"),
    [
        ({"bet": "1/3"}, "whole cents"),
        ({"bet": "1e999999"}, "a bet must"),
        ({}, "a bet must"),
        ({"bet": 5000}, "has only"),
        ({"bet": 500, "21+3": 300, "lucky-ladies": 300}, "side bets come to 600"),
        ({"bet": 5, "21+3": 501}, "maximum"),
        ({"bet": 5, "21+3": "-1"}, "above zero"),
        ({"bet": 5, "pairs": 5}, "side bet"),
        ([], "JSON object"),
    ],
)
def test_a_wager_that_cannot_be_placed_changes_nothing(wager, cause):
    table = blackjack("Qh Kh Qh 7s", rules={"max_bet": "500"})
    with pytest.raises(RefusedError, match=cause):
        table.send("Ada", "ready", wager=wager)
    assert not table.send("Ada", "look")["seats"][0]["player"]["is_ready"]


@pytest.mark.parametrize("bet", ["1,000", "999.50"])
def test_after_going_broke_or_nearly_so_a_player_buys_in_and_starts_small(bet):
    table = blackjack("Tc Th 6d Ks")
    table.ready("Ada", bet=bet)
    with pytest.raises(RefusedError, match="between rounds"):
        table.send("Ada", "buy_in")
    table.act("Ada", "stand")
    you = table.send("Ada", "buy_in")["you"]
    assert (you["usual_wager"], you["may_buy_in"]) == ({"bet": "10"}, False)
    assert (
        table.state()["scores"][1][2] == f"-{bet.replace(',', '').removesuffix('0' * ('.' in bet))}"
    )


def test_bets_close_after_the_first_and_can_be_taken_back():
    table = blackjack("Tc Th 6d Ks", "Ada", "Bob")
    table.ready("Ada", bet=10)
    table.send("Ada", "withdraw")
    assert table.outcome["deadline"] is None
    table.ready("Ada", bet=20)
    table.tick()
    assert table.notes(0) == ["16 · bet 20"]
    assert "dealt without you" in table.state("Bob")["you"]["notice"]


def test_when_everyone_sits_out_the_bots_play_or_else_no_one_does():
    table = blackjack("Tc Th 9d Ks")
    table.send("Ada", "ready", wager=None)
    assert "No one is playing" in table.state("Ada")["you"]["notice"]
    table.send("Ada", "add_bot", kind="counter")
    table.send("Ada", "ready", wager=None)
    table.tick()
    table.tick()
    assert [row[3] for row in table.state()["scores"]] == ["Rounds", "0", "1"]


def test_whoever_takes_a_seat_in_mid_round_gets_neither_its_hand_nor_its_record():
    table = blackjack("Tc 9c Th 6d 9d 7s", "Ada", "Bob")
    table.ready("Ada", "Bob", bet=10)
    table.send("Ada", "leave")
    table.sit("Cy")
    table.tick()
    table.act("Bob", "stand")
    assert table.notes(0) == ["16 · bet 10\nlost 10"]
    assert table.state()["scores"][1] == ["Cy", "1000", *["0"] * 7]


def test_results_are_in_a_players_words():
    table = blackjack("6c 9h 5c Kh 2d", rules=SPANISH_21)
    assert any("7-7-7 pays 3:1" in text for text in table.room().about["rules"])
    table.ready("Ada", bet=10)
    table.act("Ada", "double")
    assert "rescue" in [choice["label"] for choice in table.state("Ada")["you"]["choices"]]
    table.act("Ada", "surrender")
    assert table.notes(0)[0].endswith("rescued, lost 10")

    table = blackjack("8c Th 8d Kh 9s 9c", rules=FREE_BET)
    table.ready("Ada", bet=10)
    for action in ("split", "stand", "stand"):
        table.act("Ada", action)
    assert [note.split("\n")[1] for note in table.notes(0)] == ["lost 10", "lost the free bet"]
    assert table.state()["scores"][0][4:6] == ["Hands won", "Hands lost"]


def test_a_raise_has_the_usual_sizes_and_is_checked():
    table = Table("poker", "Ada", "Bob", "Cy")
    table.ready("Ada", "Bob", "Cy")
    *_, raise_to = table.state("Cy")["you"]["choices"]
    # After a call the pot is 5, so a pot-sized raise is to 7.
    assert raise_to["sizes"] == [["min", 4], ["¾ pot", 5], ["pot", 7], ["all in", 200]]
    for amount in ("3", "201", "", "1e1", "٧", None):  # noqa: RUF001
        with pytest.raises(RefusedError, match=r"from 4 to 200|choices"):
            table.act("Cy", f"raise to {amount}")


@pytest.mark.parametrize("rules", [{}, {"ante": 1}, {"big_blind_ante": 2}])
def test_the_pots_that_are_shown_are_those_that_are_won(rules):
    table = poker.Table(poker.Rules(**rules), [50, 200, 20, 200], rng=1)
    table.deal()
    for action in ("all in", "raise to 80", "call", "call"):
        table.play(action)
    shown = [int(fact.text) for fact in table.view(None).picture().facts if "pot" in fact.name]
    while table.turn is not None:
        table.play("check")
    won = [0, 0, 0]
    for event in table.events:
        if isinstance(event, poker.Won):
            won[event.pot] += event.amount
    assert shown == won


def test_the_showdown_names_each_hand_and_marks_the_winner():
    table = Table("poker", "Ada", "Bob", deck=Deck.stacked("As Kd Ah Kc 2c 7d 9h Js 3s"))
    table.ready("Ada", "Bob")
    table.act("Bob", "raise to 200")
    table.act("Ada", "call 198")
    hands = [area for area in table.state()["areas"] if area["seat"] is not None]
    assert [(area["note"], area["is_marked"]) for area in hands] == [
        ("pair of aces", True),
        ("pair of kings", False),
    ]
    assert table.state("Bob")["you"]["is_broke"]


def test_someone_who_is_away_from_poker_sits_out_and_keeps_their_chips():
    table = Table("poker", "Ada", "Bob", "Cy")
    table.go("Bob")
    table.ready("Ada", "Cy")
    table.tick()
    table.act("Cy", "fold")
    assert [table.player(name)["chips"] for name in ("Ada", "Bob", "Cy")] == ["201", "200", "199"]


def test_bots_join_someone_who_is_alone_at_poker():
    table = Table("poker", "Ada")
    table.ready("Ada")
    assert len(table.state()["scores"]) == 5


def test_stakes_too_large_for_a_page_are_refused():
    with pytest.raises(RefusedError, match="at most"):
        Table("poker", rules={"blinds": f"{10**13}, {10**13}"})


def test_one_who_sits_a_round_out_waits_for_the_shuffle_where_entry_is_forbidden():
    table = blackjack("Tc Th 9d Ks 9c 8h Td Kd", "Ada", "Bob", rules={"mid_shoe_entry": False})
    table.ready("Ada", bet=10)
    table.tick()
    table.act("Ada", "stand")
    table.ready("Bob", bet=5)
    table.ready("Ada", bet=10)
    assert table.notes(0) == ["19 · bet 10"]
    assert float(table.player("Bob")["chips"]) == 1000
    assert "shuffle" in table.state("Bob")["you"]["notice"]
