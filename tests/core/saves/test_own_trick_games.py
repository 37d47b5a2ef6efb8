"""A user's trick game gets saving and undo without writing any, or is told why it cannot."""

import enum
import random
import threading
from itertools import count

import pytest

from deckkit import (
    ArgumentError,
    FormatError,
    IllegalActionError,
    dumps,
    loads,
    play_bots,
    tricks,
)
from deckkit.tricks._attributes import attributes_of
from tests.core.saves.forging import with_fields
from tests.tricks.own_games import OhHell


def first(view):
    return view.legal_actions[0]


class Plain(tricks.TrickGame):
    hand_size = 2

    def score(self):
        return [0] * 4


def after_a_card(cls, **attributes):
    game = cls(None, rng=1)
    vars(game).update(attributes)
    game.deal()
    game.play(game.legal_actions[0])
    return game


def test_the_engine_knows_its_own_attributes():
    assert attributes_of(after_a_card(Plain)) == {}


def test_the_class_must_be_admitted():
    with pytest.raises(FormatError, match="holds a 'OhHell'"):
        loads(dumps(OhHell(10)))


def test_undo_takes_back_the_games_own_attributes():
    game = OhHell(10, rng=1)
    game.deal()
    game.play(0)
    game.undo()
    assert game.bids == {}
    assert not game.someone_bid_nothing


def test_attributes_set_from_outside_are_kept():
    game = after_a_card(Plain, note="before")
    game.title = "final"
    assert loads(dumps(game), expect=Plain).title == "final"
    game.undo()
    assert game.title == "final"
    play_bots(game, first)
    game.note = "after"
    assert loads(dumps(game), expect=Plain).note == "after"


class Ledger:
    def __init__(self, game):
        self.game = game
        self.winners = []


class WithHelper(Plain):
    def begin(self):
        self.ledger = Ledger(self)
        super().begin()

    def after_trick(self, winner):
        self.ledger.winners.append(winner)


def test_undo_needs_no_attribute_to_be_saveable():
    game = after_a_card(WithHelper)
    play_bots(game, first)
    game.deal()
    play_bots(game, first)
    game.undo()
    assert len(game.ledger.winners) == 1
    assert game.ledger.game is game
    with pytest.raises(ArgumentError, match="cannot hold a Ledger"):
        dumps(game)


class OwnRandomness(Plain):
    def begin(self):
        self.announce(random.random())
        super().begin()


@pytest.mark.parametrize("odd_one_out", [1, 2])
def test_a_hook_that_only_sometimes_differs_is_caught(odd_one_out):
    class Fickle(Plain):
        def begin(self):
            self.set_trumps("spades" if next(deals) == odd_one_out else "hearts")
            super().begin()

    deals = count()
    game = after_a_card(Fickle)
    before = game.view(game.turn)
    with pytest.raises(IllegalActionError, match="leads elsewhere"):
        game.undo()
    assert game.view(game.turn) == before
    deals = count()
    with pytest.raises((ArgumentError, FormatError), match="leads elsewhere"):
        loads(dumps(after_a_card(Fickle)), expect=Fickle)


def test_a_save_from_before_the_code_changed_is_refused(monkeypatch):
    text = dumps(after_a_card(Plain))
    monkeypatch.setattr(Plain, "hand_size", 3)
    with pytest.raises(FormatError, match="code has changed"):
        loads(text, expect=Plain)


class Call(enum.Enum):
    PASS = 1


class Choosing(Plain):
    def begin(self):
        self.ask(0, "pick", [None, Call.PASS])

    def decide(self, seat, action):
        self.choice = action
        self.start_play(seat)


@pytest.mark.parametrize(("given", "meant"), [(None, None), ("None", None), ("pass", Call.PASS)])
def test_none_and_enums_can_be_chosen_and_saved(given, meant):
    game = Choosing(None, rng=1)
    game.deal()
    game.play(given)
    assert loads(dumps(game), expect=Choosing).choice is meant


def swap_hands(game):
    game.hands.reverse()
    return game


def change_note(game):
    game.note = "changed"
    return game


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: after_a_card(OwnRandomness), "no random numbers but the deck's"),
        (lambda: swap_hands(after_a_card(Plain)), "change only in its hooks"),
        (lambda: change_note(after_a_card(Plain, note="")), "'note' another value"),
        (lambda: after_a_card(Plain, lock=threading.Lock()), "'lock' cannot be copied"),
        (lambda: after_a_card(Plain, log=[0] * 1001), "'log' has more than 1,000 items"),
    ],
)
def test_a_game_that_cannot_be_replayed_says_why_and_plays_on(make, message):
    game = make()
    before = game.view(game.turn)
    with pytest.raises(IllegalActionError, match=message):
        game.undo()
    with pytest.raises(ArgumentError, match=message):
        dumps(game)
    assert game.view(game.turn) == before


def test_unsaved_attributes_are_left_alone():
    class WithWindow(Plain):
        unsaved = ("window",)

    window = threading.Lock()
    game = after_a_card(WithWindow, window=window)
    assert not hasattr(loads(dumps(game), expect=WithWindow), "window")
    game.undo()
    assert game.window is window


def test_a_subclass_of_hearts_keeps_its_attributes_whatever_it_leaves_unsaved():
    class Club(tricks.Hearts):
        unsaved = ("window",)

    game = Club(rng=1)
    game.members = ["Ada"]
    for _ in range(2):
        game.deal()
        play_bots(game, first)
    assert loads(dumps(game), expect=Club).members == ["Ada"]


def attributes(**values):
    return {"type": "dict", "items": [list(pair) for pair in values.items()]}


@pytest.mark.parametrize(
    ("game", "changes", "message"),
    [
        (Plain(None), {"attributes": attributes(score=1)}, "cannot set 'score'"),
        (Plain(None), {"attributes": attributes(_deck=1)}, "cannot set '_deck'"),
        (Plain(None), {"attributes": attributes(__class__=1)}, "cannot set '__class__'"),
        (Plain(None), {"scores": [0]}, "each of the 4 seats"),
        (after_a_card(Plain, a=1), {"later_attributes": attributes(a=2)}, "middle of a hand"),
        (tricks.Hearts(), {"attributes": attributes(hand_size=1)}, "not those of Hearts"),
        (tricks.Hearts(), {"rules": None}, "should be HeartsRules"),
        (tricks.Hearts(), {"rules": 7}, "should be HeartsRules"),
        (tricks.Euchre(), {"scores": [10, 0, 10, 0], "actions": []}, "match is over"),
    ],
)
def test_an_impossible_game_is_refused(game, changes, message):
    with pytest.raises(FormatError, match=message):
        loads(with_fields(dumps(game), **changes), types=[Plain])


def test_a_card_twice_in_the_deck_is_refused():
    twice = {"type": "Cards", "text": "As " * 52}
    for game in Plain(None), after_a_card(Plain):
        with pytest.raises(FormatError, match="repeats a card"):
            loads(with_fields(dumps(game), "deck", pack=twice, cards=twice), types=[Plain])
