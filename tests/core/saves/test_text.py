"""Damaged, edited, oversized and hostile texts."""

import json
import sys
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from deckkit import ArgumentError, CustomDeck, Deck, FormatError, dumps, loads, poker
from deckkit._core.saves._kinds import class_of_kind, kind_of_class
from tests.core.saves.forging import sealed, with_fields
from tests.programs import run

KINDS = """
CustomDeck Deck Pile RandomStream Rank Suit packs.TarotCard blackjack.Action blackjack.Bonus
blackjack.Outcome blackjack.Player blackjack.Rules blackjack.Stats blackjack.Table poker.Call
poker.CustomRanking poker.Draw poker.Fold poker.RaiseTo poker.Ranking poker.Rules poker.ShortDeck
poker.Street poker.Table poker.Variant poker.Wild solitaire.Column solitaire.Draw solitaire.Drew
solitaire.Ended solitaire.Finishing solitaire.GiveUp solitaire.Klondike solitaire.KlondikeRules
solitaire.KlondikeView solitaire.Move solitaire.Moved solitaire.TurnedOver solitaire.TurnedUp
tricks.BagsPaid tricks.Bid tricks.Called tricks.CardsPassed tricks.Dealt tricks.Drew tricks.Euchre
tricks.EuchreRules tricks.Hearts tricks.HeartsRules tricks.PassCards tricks.Played tricks.Scored
tricks.Spades tricks.SpadesRules tricks.Trick tricks.TrickWon tricks.TricksBid tricks.Trumps
""".split()  # noqa: SIM905
DECK = Deck("2c 3c 4c", rng=2**100).shuffle()
TEXT = dumps(DECK)


def cards(text):
    return {"type": "Cards", "text": text}


@pytest.mark.parametrize(
    "resave",
    [
        lambda text: json.dumps(json.loads(text), indent=2, sort_keys=True).replace("\n", "\r\n"),
        lambda text: "\ufeff" + text + "\n",
        lambda text: text.encode("utf-8-sig"),
        lambda text: text.encode("utf-16"),
    ],
)
def test_layout_and_encoding_make_no_difference(resave):
    assert dumps(loads(resave(TEXT))) == TEXT


def test_a_program_that_has_only_floats_can_pass_a_save_on():
    value = [2**100, 2**53 + 1, 1.0, 0.1, 7, DECK]

    def as_javascript_does(written):
        number = float(written)
        return int(number) if number.is_integer() else number

    passed_on = json.loads(
        dumps(value), parse_int=as_javascript_does, parse_float=as_javascript_does
    )
    assert repr(loads(json.dumps(passed_on))) == repr(value)


@given(st.integers(0, len(TEXT) - 1), st.sampled_from('0a"{]x'))
def test_any_changed_character_or_lost_end_is_refused(position, character):
    with pytest.raises(FormatError):
        loads(TEXT[:position])
    if TEXT[position] != character:
        with pytest.raises(FormatError):
            loads(TEXT[:position] + character + TEXT[position + 1 :])


def doubling(levels):
    """A short text that stands for a list of 2**levels items."""
    shared = [[{"type": "same", "as": level}] * 2 for level in range(levels)]
    return sealed([[0], *shared])


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "empty"),
        ("game.json", "not a saved game: it reads 'game.json'"),
        ("[1]", "not a saved game"),
        ('{"format": 1, "name": "Ada"}', "not a saved game"),
        (b"\xff\xfe\xfd", "damaged"),
        (TEXT[:-9], "cut short"),
        (TEXT.replace("2c", "As"), "damaged or edited"),
        (TEXT.replace('"format":1', '"format":2'), "format 2 needs a newer deckkit"),
        (TEXT.replace('"format":1', '"format":true'), "damaged"),
        (TEXT + " " * 2**24, "at most 16,777,216 characters"),
        ("[" * 100_000, "damaged"),
        ("9" * 100_000, "damaged"),
        (sealed(json.loads("[" * 60 + "]" * 60)), "nested more than 50"),
        (doubling(60), "at most 2,000,000 values"),
        (sealed({"type": "same", "as": 0}), "has not come yet"),
        (sealed({"type": "Fraction", "items": [1, 0]}), "'Fraction' is not valid"),
        (sealed({"type": "array", "of": "object", "shape": [0], "items": []}), "numbers"),
        (sealed({"type": "bridge.Table", "fields": {}}), "needs a newer deckkit"),
        (with_fields(TEXT, cards=cards("2c 2c")), "duplicate card 2c"),
        (with_fields(TEXT, discards=cards("2c")), "duplicate card 2c"),
        (with_fields(TEXT, cards=cards("As")), "As is not in this pack"),
        (with_fields(TEXT, game_id=5), "not those of its game ID"),
        (with_fields(TEXT, stacked="yes"), "'stacked' should be bool, not 'yes'"),
        (with_fields(TEXT, burned=3), "unknown fields.*'burned'"),
        (with_fields(TEXT, "random", increment=2), "not a state of PCG64"),
        (with_fields(dumps(CustomDeck([1, 2], rng=1)), discards=[0]), "a card twice"),
        (with_fields(dumps(CustomDeck([1, 2], rng=1)), cards=[-1]), "not in its pack"),
        (with_fields(dumps(poker.Rules()), ante=-1), "ante must be"),
    ],
    ids=lambda value: str(value)[-12:],
)
def test_a_bad_text_is_refused_with_its_cause(text, message):
    with pytest.raises(FormatError, match=message):
        loads(text)


@pytest.mark.parametrize("key", ["type", "class"])
@pytest.mark.parametrize("name", ["this", "this.s", "os.system", "cli.main", "plot", "dumps"])
def test_nothing_that_a_text_names_is_imported(key, name):
    loads(TEXT)
    loaded_before = set(sys.modules)
    with pytest.raises(FormatError, match="the save holds a"):
        loads(sealed({key: name, "fields": {}}))
    assert set(sys.modules) == loaded_before


def test_saving_a_deck_loads_no_game():
    program = "import deckkit as d, sys; d.loads(d.dumps(d.Deck())); print(*sys.modules)"
    loaded = run("-c", program).stdout.split()
    assert {"deckkit.poker", "deckkit.blackjack", "deckkit.tricks"} & set(loaded) == set()


def test_every_name_of_format_1_stands_for_a_class():
    assert [kind_of_class(class_of_kind(kind)) for kind in KINDS] == list(KINDS)


def test_the_wrong_kind_of_save_is_named():
    assert loads(TEXT, expect=Deck).cards == DECK.cards
    with pytest.raises(FormatError, match=r"holds a Deck, not a poker\.Table"):
        loads(TEXT, expect=poker.Table)


@pytest.mark.parametrize(
    ("text", "options", "message"),
    [
        (Path("game.json"), {}, "for a file, read it first"),
        (TEXT, {"types": Deck}, "list of classes"),
        (TEXT, {"types": ["OhHell"]}, "holds classes"),
        (TEXT, {"types": [Path]}, "no save can hold a Path"),
        (TEXT, {"expect": "Deck"}, "expect is a class"),
    ],
    ids=lambda value: str(value)[-20:],
)
def test_bad_arguments_are_refused(text, options, message):
    with pytest.raises(ArgumentError, match=message):
        loads(text, **options)
