"""Seats, deals and the clock, for any game."""

import pytest

from deckkit import Deck
from deckkit.web.limits import RefusedError
from tests.web.rooms import Table


def test_bots_fill_the_empty_seats_when_everyone_is_ready():
    table = Table("hearts", "Ada", "Bob")
    table.send("Ada", "add_bot", kind="hard")
    table.ready("Ada")
    assert table.state()["round"] == 0
    assert table.outcome["deadline"] == table.now + 30
    table.ready("Bob")
    assert [seat["player"]["bot"] for seat in table.state()["seats"]] == [
        None,
        None,
        "hard",
        "hard",
    ]
    assert len(table.choices("Ada")) == 286


def test_partners_can_sit_opposite_before_a_match_and_not_after():
    table = Table("spades", "Ada", "Bob")
    with pytest.raises(RefusedError, match="taken"):
        table.send("Bob", "move", seat=0)
    assert table.send("Bob", "move", seat=2)["you"]["seat"] == 2
    table.ready("Ada", "Bob")
    with pytest.raises(RefusedError, match="before a match"):
        table.send("Bob", "move", seat=1)


def test_a_bot_plays_for_someone_who_keeps_another_waiting():
    table = Table("gin", "Ada", "Bob")
    table.ready("Ada", "Bob")
    assert table.state()["seconds"] == 30
    step = table.state()["step"]
    table.tick()
    assert table.state()["step"] == step + 1
    assert "a bot played for you" in table.state("Ada")["you"]["notice"]


def test_no_clock_runs_unless_someone_is_kept_waiting():
    table = Table("gin", "Ada", "Bob")
    table.ready("Ada", "Bob")
    table.go("Bob")
    assert table.outcome["deadline"] is None
    table.now += 500
    table.come("Bob")
    assert table.state()["seconds"] == 30
    table.go("Ada")
    assert table.state()["seconds"] == 15
    table.go("Bob")
    assert table.outcome["deadline"] is None


def test_a_reload_does_not_wind_the_clock_back():
    table = Table("gin", "Ada", "Bob")
    table.ready("Ada", "Bob")
    table.now += 20
    table.go("Ada")
    table.come("Ada")
    assert table.state()["seconds"] == 10


def test_a_table_that_wakes_days_later_gives_everyone_time_and_keeps_their_seats():
    table = Table("gin", "Ada", "Bob")
    table.ready("Ada", "Bob")
    table.here -= {"Ada", "Bob"}
    table.now += 3 * 86400
    table.send("", "wake")
    table.come("Bob")
    assert table.state()["seconds"] == 15
    assert not table.state()["has_free_seat"]


def test_a_late_or_repeated_action_does_nothing():
    table = Table("klondike", "Ada")
    table.ready("Ada")
    step = table.state()["step"]
    for _ in range(2):
        table.send("Ada", "act", action="draw", step=step)
    assert len(table.room().game.actions) == 1


def test_a_newcomer_does_not_see_the_cards_of_the_seat_until_the_next_deal():
    table = Table("gin", "Ada")
    table.ready("Ada")
    table.sit("Eve")
    assert table.state("Eve")["you"]["seat"] == 1
    assert table.state("Eve")["areas"] == table.state()["areas"]
    table.act("Ada", "pass")
    assert table.choices("Eve") == []
    assert table.outcome["needs_bot"]


def test_a_seat_can_be_taken_only_from_someone_who_is_long_away():
    table = Table("gin", "Ada", "Bob")
    table.go("Bob")
    for attempt in (lambda: table.sit("Cy"), lambda: table.send("Ada", "send_away", name="Bob")):
        with pytest.raises(RefusedError):
            attempt()
    table.now += 600
    table.sit("Cy")
    assert table.outcome["seated"] == ["Ada", "Cy"]


@pytest.mark.parametrize("name", ["👨\u200d💻", "می\u200cشود", "<b>Bob</b>", "x" * 20])
def test_names_that_people_have(name):
    assert Table("gin", name).player(name)


@pytest.mark.parametrize(
    ("name", "cause"),
    [
        *((blank, "blank") for blank in ("", "  ", "\u200d", "\u3164", 7, None)),
        *((name, "printable") for name in ("x" * 21, "\x1b[2J", "a\u202eb", "\ud800")),
        *((name, "already") for name in ("ADA", "A\u200bda", "\uff21da")),
    ],
    ids=ascii,
)
def test_names_that_are_refused(name, cause):
    with pytest.raises(RefusedError, match=cause) as refusal:
        Table("gin", "Ada").send("new", "sit", name=name)
    assert refusal.value.field == "name"


def test_a_won_match_is_followed_by_a_new_one():
    table = Table("cribbage", "Ada", rules={"target": "5"})
    while not table.state()["winners"]:
        if table.state()["turn"] is None:
            table.ready("Ada")
        elif choices := table.choices("Ada"):
            table.act("Ada", choices[0])
        else:
            table.tick()
    table.ready("Ada")
    assert (table.state()["round"], table.room().game.scores) == (1, (0, 0))


def test_only_someone_who_plays_alone_can_undo():
    alone, with_others = Table("klondike", "Ada"), Table("gin", "Ada")
    alone.ready("Ada")
    before = alone.state()["areas"]
    alone.act("Ada", "draw")
    assert alone.send("Ada", "undo")["areas"] == before
    with_others.ready("Ada")
    with_others.act("Ada", "take")
    with pytest.raises(RefusedError, match="take back"):
        with_others.send("Ada", "undo")


def test_an_endless_round_is_given_up():
    table = Table("klondike", "Ada", deck=Deck(rng=1), moves_per_round=5)
    table.ready("Ada")
    for _ in range(5):
        table.act("Ada", "draw")
    assert "given up after 5" in table.state("Ada")["you"]["notice"]
    assert table.state()["turn"] is None


def test_a_finished_trick_stays_on_the_table_with_its_winner_marked():
    table = Table("hearts", "Ada", rules={"passing": False})
    table.ready("Ada")
    while not table.room().game.tricks:
        table.act("Ada", table.choices("Ada")[0]) if table.choices("Ada") else table.tick()
    played = [area for area in table.state()["areas"] if area["layout"] == "trick"]
    assert [len(area["cards"]) for area in played] == [1] * 4
    assert [area["seat"] for area in played if area["is_marked"]] == [table.state()["turn"]]
