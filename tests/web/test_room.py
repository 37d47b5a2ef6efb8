"""A room's seats, bets and timers, with the time given by hand."""

from fractions import Fraction

import pytest

from deckkit import Deck, IllegalActionError
from deckkit import blackjack as bj
from deckkit.web import snapshots
from deckkit.web.limits import Limits
from deckkit.web.room import Room, bots_for

BOTS = bots_for(bj.Rules())
LOW_CARDS = "2c 9d 6h 3c Td Qs 4c 5c 8h 7s 2d 3d"


def room_with(*names, cards=LOW_CARDS, **rules):
    room = Room(bj.Table(bj.Rules(**rules), deck=Deck.stacked(cards)), 0, BOTS, Limits())
    return room, *(room.sit(name, 0) for name in names)


def shown(room, index=0):
    """What the page is told about one player."""
    return snapshots.public_state(room, 0)["players"][index]


def test_a_bet_can_be_changed_without_restarting_the_clock():
    room, ada, bob = room_with("Ada", "Bob")
    room.bet(ada, 10, 0, now=0)
    room.bet(ada, 25, 0, now=20)
    assert room.deadline == 30
    room.tick(30)
    assert shown(room)["hands"][0]["stake"] == "25"
    assert "Time ran out before you bet" in bob.notice


def test_taking_back_the_only_bet_stops_the_clock():
    room, ada, bob = room_with("Ada", "Bob")
    room.bet(ada, 10, 0, now=0)
    room.withdraw(ada, 0, now=1)
    assert room.deadline is None
    room.bet(bob, 10, 0, now=50)
    assert room.deadline == 80


def test_a_refused_change_leaves_the_bet():
    room, ada, _ = room_with("Ada", "Bob")
    room.bet(ada, 10, 0, now=0)
    with pytest.raises(IllegalActionError, match="has only"):
        room.bet(ada, 5000, 0, now=1)
    assert ada.bet == 10


def test_a_player_who_has_gone_is_waited_for_only_as_long_as_a_reload():
    room, ada, bob = room_with("Ada", "Bob")
    room.go_away(bob, now=0)
    room.bet(ada, 10, 0, now=1)
    assert room.deadline == 15
    room.tick(15)
    assert room.actor is ada


def test_reloading_again_and_again_does_not_put_off_the_deal():
    room, ada, bob = room_with("Ada", "Bob")
    room.bet(ada, 10, 0, now=0)
    for now in (10, 20, 29):
        room.come_back(bob, now)
        room.go_away(bob, now)
    assert room.deadline == 30


def test_an_absent_players_seat_is_freed_without_any_message():
    room, ada = room_with("Ada")
    room.go_away(ada, now=5)
    assert room.wake_at == 605
    room.tick(605)
    assert room.players == []


def test_names_that_have_left_leave_nothing_behind():
    room, _ = room_with("Ada")
    for number in range(100):
        room.leave(room.sit(f"Guest {number}", 0), 0)
    assert list(room.table.stats) == ["Ada"]
    assert len(room.table.players) == 2


def test_a_name_that_left_during_a_round_starts_afresh():
    room, ada, bob = room_with("Ada", "Bob", cards="As 9c Kd 7h " + LOW_CARDS)
    room.bet(bob, None, room.step, 0)
    room.bet(ada, 10, room.step, 0)
    room.bet(ada, None, room.step, 0)
    room.bet(bob, 10, room.step, 0)
    assert shown(room)["stats"]["net"] == "+15"
    room.leave(ada, 0)
    room.sit("Ada", 0)
    assert shown(room, 1)["stats"]["rounds"] == 0
    room.act(bob, "stand", room.step, 0)
    assert room.table.stats["Ada"] == bj.Stats()


def test_each_removal_takes_another_bot_during_a_round():
    room, ada = room_with("Ada")
    room.add_bot("basic", 0)
    room.add_bot("dealer", 0)
    room.bet(ada, 10, 0, 0)
    room.remove_bot(None, 0)
    room.remove_bot(None, 0)
    assert [player.is_leaving for player in room.players] == [False, True, True]
    with pytest.raises(IllegalActionError, match="no bot left"):
        room.remove_bot(None, 0)


@pytest.mark.parametrize("amount", ["1/3", "0.005", 10.001, "1e-9"])
def test_a_bet_is_whole_cents(amount):
    room, ada = room_with("Ada")
    with pytest.raises(IllegalActionError, match="whole cents"):
        room.bet(ada, amount, 0, 0)


@pytest.mark.parametrize(
    ("typed", "amount"),
    [("$10", 10), ("£ 7.50", 7.5), ("25€", 25), ("1,000", 1000), (" $1,000.00 ", 1000)],
)
def test_a_bet_may_have_a_currency_sign_and_thousands(typed, amount):
    room, ada, _ = room_with("Ada", "Bob")
    room.bet(ada, typed, 0, 0)
    assert ada.bet == amount


@pytest.mark.parametrize("typed", ["1,50", "0,500", "1,0000", "€1.000", "$", "$$5", "$5€", "-$5"])
def test_a_bet_that_could_be_two_amounts_or_none_is_refused(typed):
    room, ada = room_with("Ada")
    with pytest.raises(IllegalActionError, match=r"such as 10 or 7\.50"):
        room.bet(ada, typed, 0, 0)


def test_bots_and_the_first_bet_round_an_odd_minimum_up_to_a_cent():
    room, ada = room_with("Ada", min_bet="31/3")
    room.add_bot("basic", 0)
    assert snapshots.own_state(room, ada)["first_bet"] == "10.34"
    room.bet(ada, None, 0, 0)
    assert shown(room, 1)["hands"][0]["stake"] == "10.34"


def test_a_payout_with_no_decimal_is_kept_exactly_and_shown_to_the_cent():
    room, ada = room_with("Ada", cards="As 9c Kd 7h", blackjack_pays="4:3")
    room.bet(ada, 10, 0, 0)
    assert room.chips(ada) == Fraction(3040, 3)
    assert shown(room)["chips"] == "1013.33"


def test_less_than_a_cent_is_broke():
    room, ada = room_with("Ada", cards="Tc 9h 6d Ks Tc 9h 6d Ks", surrender="late")
    for bet, action in [("999.99", "stand"), ("0.01", "surrender")]:
        room.bet(ada, bet, room.step, 0)
        room.act(ada, action, room.step, 0)
    assert room.chips(ada) == Fraction(1, 200)
    assert room.is_broke(ada)


def test_the_timer_says_what_it_did():
    room, ada = room_with("Ada", cards="Tc Ah 6d 7s")
    room.bet(ada, 10, 0, 0)
    room.tick(30)
    assert ada.notice == "Time ran out, so you declined insurance."
    room.tick(60)
    assert ada.notice == "Time ran out, so you stood on 16."
