"""The rules of a user's own game, which have annotations and perhaps no validators."""

from __future__ import annotations

import enum
from fractions import Fraction
from typing import Literal

import attrs
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from deckkit import (
    ArgumentError,
    Card,
    Cards,
    FormatError,
    GameRules,
    Rank,
    RulesError,
    Suit,
    tricks,
)


class Scoring(enum.Enum):
    EXACT_BID = 1
    AT_LEAST = 2


@attrs.frozen
class OhHellRules(GameRules):
    bonus: int = 10
    decks: int = attrs.field(default=1, validator=attrs.validators.ge(1))
    hook: bool = True
    share: float = 0.5
    stake: Fraction = Fraction(1, 3)
    title: str = "Oh Hell"
    order: Literal["up", "up-and-down"] = "up"
    scoring: Scoring = Scoring.EXACT_BID
    trumps: Suit | None = None
    top_rank: Rank = Rank.ACE
    top_card: Card = attrs.field(default=Card("As"))
    left_out: Cards = attrs.field(default=Cards())
    sizes: tuple[int, ...] = (7, 6)
    prize: tuple[str, int] = ("cup", 1)
    barred: frozenset[Suit] = frozenset()


cards = st.integers(0, 53).map(lambda code: Cards([code])[0])
texts = st.text('aZ 1é♠#="\\\r\n\t\0\x7f\xa0\ufeff\ufffd')


@settings(max_examples=50)
@given(
    st.builds(
        OhHellRules,
        bonus=st.integers(-(10**18), 10**18),
        hook=st.booleans(),
        share=st.floats(allow_nan=False),
        stake=st.fractions(-1000, 1000, max_denominator=1000),
        title=texts,
        order=st.sampled_from(["up", "up-and-down"]),
        scoring=st.sampled_from(Scoring),
        trumps=st.none() | st.sampled_from(Suit),
        top_rank=st.sampled_from(Rank),
        top_card=cards,
        left_out=st.lists(cards).map(Cards),
        sizes=st.lists(st.integers(0, 99)).map(tuple),
        prize=st.tuples(texts, st.integers(0, 99)),
        barred=st.frozensets(st.sampled_from(Suit)),
    )
)
def test_every_kind_of_field_round_trips(rules):
    assert OhHellRules.from_toml(rules.to_toml()) == rules


@pytest.mark.parametrize(
    ("line", "value"),
    [
        ("bonus = '-5'", -5),
        ("hook = 'False'", False),
        ("share = 1", 1.0),
        ("stake = 0.1", Fraction(1, 10)),
        ("title = '12'", "12"),
        ("order = 'Up and down'", "up-and-down"),
        ("scoring = 'at least'", Scoring.AT_LEAST),
        ("trumps = 'C'", Suit.CLUBS),
        ("trumps = 'None'", None),
        ("top_rank = 10", Rank.TEN),
        ("left_out = ['2c', '2d']", Cards("2c 2d")),
    ],
)
def test_values_as_people_write_them(line, value):
    assert repr(getattr(OhHellRules.from_toml(line), line.split()[0])) == repr(value)


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("bonus = 2.5", "bonus must be a whole number, not 2.5"),
        ("bonus = true", "bonus must be a whole number, not True"),
        ("decks = 0", "'decks' must be >= 1: 0$"),
        ("hook = 'no'", "hook must be true or false"),
        ("title = 5", "title must be text"),
        ("order = 'down'", "order must be 'up' or 'up-and-down'"),
        ("scoring = 1", "scoring must be 'exact_bid' or 'at_least'"),
        ("trumps = 2", "trumps must be 'clubs', .* or 'none'"),
        ("top_card = 12", "top_card must be a card"),
        ("left_out = [2, 3]", "left_out must be cards"),
        ("sizes = [7, 'six']", "sizes must be a list in which each item is a whole number"),
        ("prize = ['cup']", "prize must be a list of 2 items"),
    ],
)
def test_a_value_of_the_wrong_kind_is_refused(line, message):
    with pytest.raises(FormatError, match=f"^line 2: {message}"):
        OhHellRules.from_toml(f"share = 0.25\n{line}")


def test_its_file_is_not_taken_for_another_games():
    @attrs.frozen
    class WhistRules(GameRules):
        target: int = 5

    with pytest.raises(FormatError, match="rules for 'Whist', not for 'Hearts'"):
        tricks.HeartsRules.from_toml(WhistRules().to_toml())


@attrs.frozen
class Sized(GameRules):
    rules_for = "sized"
    seats: int = attrs.field(validator=attrs.validators.le(7))
    rounds: int = 3


def test_a_field_without_a_default_must_be_set():
    with pytest.raises(FormatError, match="it must set seats"):
        Sized.from_toml("rounds = 2")


def test_a_field_without_a_default_is_found_at_fault():
    with pytest.raises(FormatError, match="line 1: 'seats' must be <= 7"):
        Sized.from_toml("seats = 8\nrounds = 2")


def test_a_type_that_is_local_is_taken_from_the_default():
    class Speed(enum.Enum):
        SLOW = 1
        FAST = 2

    @attrs.frozen
    class Local(GameRules):
        speed: Speed = Speed.SLOW

    assert Local.from_toml("speed = 'fast'") == Local(Speed.FAST)


def test_a_subclass_reads_its_own_fields_and_its_parents():
    @attrs.frozen(kw_only=True)
    class Omnibus(tricks.HeartsRules):
        moon: int = 26

    assert Omnibus.from_toml("moon = 52\ntarget = 9") == Omnibus(moon=52, target=9)


@attrs.frozen
class Loose(GameRules):
    anything: object = 0
    motto: str | None = None
    count: int = 0


@pytest.mark.parametrize(
    "changes",
    [{"anything": len}, {"anything": (1, 2)}],
    ids=str,
)
def test_what_would_not_come_back_is_not_written(tmp_path, changes):
    path = tmp_path / "rules.toml"
    Loose().write(path)
    with pytest.raises(ArgumentError, match=f"{next(iter(changes))} cannot be written"):
        Loose(**changes).write(path)
    assert Loose.read(path) == Loose()


def test_a_class_without_attrs_is_told_what_it_needs():
    class Plain(GameRules):
        bonus: int = 10

    with pytest.raises(ArgumentError, match=r"decorate it with @attrs\.frozen"):
        Plain().to_toml()


def test_a_field_cannot_take_the_name_of_the_heading():
    @attrs.frozen
    class Clashing(GameRules):
        format: int = 3

    with pytest.raises(ArgumentError, match="rename the field 'format'"):
        Clashing().to_toml()


@pytest.mark.parametrize("slots", [True, False])
def test_python_values_mean_what_they_do_in_a_file(slots):
    @attrs.frozen(slots=slots)
    class EightsRules(GameRules):
        wild: Rank = 8
        players: int = attrs.field(default=2, validator=attrs.validators.ge(2))

    from_file = EightsRules.from_toml("wild = 8\nplayers = '3'")
    assert (from_file.wild, from_file.players) == (Rank.EIGHT, 3)
    assert EightsRules(wild=8, players="3") == EightsRules(8, 3) == from_file
    assert EightsRules().wild is EightsRules().replace(wild=8).wild is Rank.EIGHT
    assert EightsRules(Rank.TEN).wild is Rank.TEN
    with pytest.raises(RulesError, match="players must be a whole number"):
        EightsRules(players="three")
    with pytest.raises(TypeError, match="multiple values"):
        EightsRules(8, wild=9)


def test_a_python_value_is_made_unchangeable_as_its_annotation_says():
    rules = OhHellRules(sizes=[3, "2"], trumps="hearts", left_out="2c 2d")
    assert (rules.sizes, rules.trumps, rules.left_out) == ((3, 2), Suit.HEARTS, Cards("2c 2d"))
