"""The values that a save can hold, and users' own classes."""

import dataclasses
import enum
import json
import random
from collections import Counter, OrderedDict, defaultdict, deque
from decimal import Decimal
from typing import NamedTuple

import attrs
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from deckkit import (
    ArgumentError,
    Card,
    Cards,
    CustomDeck,
    FormatError,
    Pile,
    RandomStream,
    Rank,
    Suit,
    dumps,
    loads,
    tricks,
)
from deckkit import blackjack as bj
from tests.blackjack.strategies import any_rules
from tests.core.saves.forging import sealed, with_fields

SIMPLE = st.one_of(
    st.none(),
    st.booleans(),
    st.integers(),
    st.floats(),
    st.text(st.characters(), max_size=5),
    st.fractions(),
    st.sampled_from([Card("Qh"), Card("Xr"), Cards(), Cards("As As"), Rank.TEN, Suit.CLUBS]),
    st.sampled_from([Decimal("1.50"), range(1, 9, 2), bj.Action.HIT, tricks.Bid("hearts", True)]),
)
VALUES = st.recursive(
    SIMPLE,
    lambda inner: st.one_of(
        st.lists(inner, max_size=3),
        st.lists(inner, max_size=3).map(tuple),
        st.lists(inner, max_size=3).map(Pile),
        st.dictionaries(SIMPLE, inner, max_size=3),
    ),
)


@given(VALUES)
def test_a_value_comes_back_with_its_types(value):
    assert repr(loads(dumps(value))) == repr(value)


@pytest.mark.parametrize(
    "value",
    [
        {3, 1},
        frozenset([("a", 1)]),
        Counter("aab"),
        OrderedDict(b=1, a=2),
        defaultdict(list, {1: [2]}),
        deque([1, 2], maxlen=3),
        np.array([[1, 2], [3, 4]], np.int8),
        np.array([0.1, 2, np.nan], np.float32),
        {"type": "Card", "text": "As"},
    ],
    ids=repr,
)
def test_a_container_comes_back(value):
    assert repr(loads(dumps(value))) == repr(value)


@given(any_rules)
def test_blackjack_rules_come_back(rules):
    assert loads(dumps(rules)) == rules


def test_a_random_stream_goes_on():
    stream = RandomStream(5)
    stream.integers(7, 3)
    assert loads(dumps(stream)).below_each([52] * 9) == stream.below_each([52] * 9)


def test_what_was_shared_stays_shared():
    won = Pile()
    first, _, partner, other = loads(dumps([won, (1, [2]), {"won": won}, Pile()]))
    assert partner["won"] is first
    assert other is not first


class Colour(enum.Enum):
    RED = Decimal(1)
    BLUE = Decimal(2)


class Face(NamedTuple):
    colour: Colour
    number: int


@dataclasses.dataclass
class Creature:
    face: Face
    wounds: int = dataclasses.field(default=0, init=False)


@attrs.frozen
class Spell:
    _cost: int = attrs.field(converter=lambda cost: cost * 10, validator=attrs.validators.ge(0))


def test_a_users_classes_must_be_admitted_and_bring_those_of_their_fields():
    creature = Creature(Face(Colour.RED, 7))
    creature.wounds = 2
    deck = CustomDeck([creature, Spell(3)], decks=2, rng=1).shuffle()
    with pytest.raises(FormatError, match=r"holds a 'Spell'.*add it to the types"):
        loads(dumps(deck), types=[Creature])
    assert loads(dumps(deck), types=[Creature, Spell]).cards == deck.cards


def test_a_users_validators_run():
    with pytest.raises(FormatError, match="'Spell' raised ValueError: '_cost' must be >= 0"):
        loads(with_fields(dumps(Spell(1)), _cost=-1), expect=Spell)


def test_a_users_card_is_not_taken_for_deckkits():
    own_card = dataclasses.make_dataclass("Card", ["text"], frozen=True)
    value = [own_card("As"), Card("As")]
    assert loads(dumps(value), types=[own_card]) == value


@dataclasses.dataclass
class Team:
    name: str

    def __post_init__(self):
        self.points = 0


class NamedPile(Pile):
    pass


class NamedDeck(CustomDeck):
    pass


class NamedTable(bj.Table):
    pass


@pytest.mark.parametrize(
    "value", [Team("red"), NamedPile([1]), NamedDeck([1]), NamedTable(bj.Rules())], ids=range(4)
)
def test_attributes_beyond_the_fields_are_kept(value):
    value.points = 5
    assert loads(dumps(value), expect=type(value)).points == 5


@pytest.mark.parametrize("name", ["_left", "draw", "__class__"])
def test_attributes_cannot_replace_a_decks_own(name):
    node = json.loads(dumps(NamedDeck([1])))["value"] | {"attributes": {name: [0, 0]}}
    with pytest.raises(FormatError, match="cannot set"):
        loads(sealed(node), expect=NamedDeck)


def test_flags_may_be_combined():
    powers = enum.Flag("Powers", "FLY SWIM")
    assert loads(dumps(powers.FLY | powers.SWIM), expect=powers) == powers.FLY | powers.SWIM


@dataclasses.dataclass
class NeedsMore:
    seed: dataclasses.InitVar[int]


def holding_itself():
    items = []
    items.append(items)
    return items


@pytest.mark.parametrize(
    ("value", "message"),
    [
        (Pile([random.Random()]), "cannot save Pile.cards: a save cannot hold a Random"),
        ({"a": [1, {"when": object()}]}, r"the value\['a'\]\['when'\]"),
        (lambda: 1, "cannot hold a function"),
        (defaultdict(lambda: 1), "default must be bool, int"),
        (tricks.Hearts().view(0), "use to_plain"),
        (NeedsMore(1), "not made from its fields alone"),
        ([Spell(1), dataclasses.make_dataclass("Spell", [])()], "two different classes"),
        (holding_itself(), "holds itself"),
        (2**9000, "8,192 bits"),
        ("x" * 2**24, "at most 16,777,216 characters"),
    ],
    ids=range(10),
)
def test_what_could_not_be_loaded_is_not_saved(value, message):
    with pytest.raises(ArgumentError, match=message):
        dumps(value)
