import dataclasses
import enum
import json
from fractions import Fraction

import numpy as np
import pytest

from deckkit import ArgumentError, Card, Cards, Deck, Pile, Suit, poker, to_plain, tricks
from deckkit import blackjack as bj


class Colour(enum.Enum):
    RED = 1


@dataclasses.dataclass
class Token:
    colour: Colour
    _secret: int = 0


@pytest.mark.parametrize(
    ("value", "plain"),
    [
        (Card("Qh"), "Qh"),
        (Cards("As Kd"), ["As", "Kd"]),
        ([Suit.CLUBS, bj.Action.HIT], ["clubs", "hit"]),
        ((Fraction(15, 2), Fraction(3), np.int8(2), float("nan")), [7.5, 3, 2, None]),
        ({Suit.HEARTS: {2, 1}, 0: np.arange(2)}, {"hearts": [1, 2], "0": [0, 1]}),
        (Token(Colour.RED), {"type": "Token", "colour": "red"}),
        (poker.Wild(ranks="2"), {"type": "Wild", "name": "wild", "ranks": "2"}),
        (poker.Fold(), {"type": "Fold", "text": "fold"}),
        (tricks.Played(1, Card("2c")), {"type": "Played", "seat": 1, "card": "2c"}),
        (Pile(Cards("9c 8h"), face_down=1), {"type": "Pile", "face_down": 1, "face_up": ["8h"]}),
    ],
)
def test_plain_forms(value, plain):
    assert json.dumps(to_plain(value)) == json.dumps(plain)


def test_a_field_called_type_keeps_its_name():
    spell = dataclasses.make_dataclass("Spell", ["type"])("fire")
    assert to_plain(spell) == {"type": "fire", "class": "Spell"}


def test_a_blackjack_view_shows_the_table_but_not_the_hole_card():
    table = bj.Table(bj.Rules(), [bj.Player("Ada")], deck=Deck.stacked("As 9h 6d Ks"))
    table.deal(["7.5"])
    plain = to_plain(table.view(0))
    seat = plain["seats"][0]
    assert seat["bets"] == [7.5]
    assert seat["hands"][0]["text"] == "soft 17"
    assert plain["dealer"]["cards"] == ["9h"]
    assert plain["legal_actions"] == ["hit", "stand", "double"]
    assert "Ks" not in json.dumps(plain)


def test_poker_raises_are_a_range_however_deep_the_stacks():
    table = poker.Table(poker.Rules(), [10**15] * 2, rng=1)
    table.deal()
    legal = to_plain(table.view(table.turn))["legal_actions"]
    assert legal["max_raise_to"] == 10**15
    assert legal["can_fold"] is True


@pytest.mark.parametrize(
    ("value", "message"),
    [({"deck": Deck()}, "secrets"), (object(), "no plain form"), ({1: 0, "1": 0}, "same text")],
)
def test_what_has_no_plain_form_is_refused(value, message):
    with pytest.raises(ArgumentError, match=message):
        to_plain(value)
