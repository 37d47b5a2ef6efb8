"""A copy of a game shares what never changes, and nothing else."""

import copy
from dataclasses import dataclass

import attrs
import pytest

from deckkit import Cards, poker, solitaire, tricks
from deckkit import blackjack as bj
from deckkit._core.copying import can_be_shared

GAMES = {
    tricks.Hearts: {},
    tricks.Spades: {},
    tricks.Euchre: {},
    solitaire.Klondike: {},
    poker.Table: {"rules": poker.Rules(), "stacks": [100, 100]},
    bj.Table: {"rules": bj.Rules(), "players": [bj.Player("Ada", 100)]},
}


@dataclass(frozen=True)
class FrozenRecord:
    held: object


@attrs.frozen
class FrozenAttrs:
    held: object


@attrs.define
class Changeable:
    held: object


def new(kind, subclass=None):
    return (subclass or kind)(**copy.deepcopy(GAMES[kind]), rng=1)


@pytest.mark.parametrize("wrap", [FrozenRecord, FrozenAttrs, lambda held: (1, held)])
def test_a_frozen_record_is_shared_only_if_all_within_it_is_frozen(wrap):
    assert can_be_shared(wrap(Cards("As")))
    assert not can_be_shared(wrap([]))
    assert not can_be_shared(wrap(wrap(Changeable(1))))


@pytest.mark.parametrize("kind", GAMES)
def test_the_rules_are_shared(kind):
    game = new(kind)
    assert copy.deepcopy(game).rules is game.rules


@pytest.mark.parametrize("copier", [copy.copy, copy.deepcopy])
@pytest.mark.parametrize("kind", GAMES)
def test_what_a_user_adds_is_copied_in_full(kind, copier):
    game = new(kind)
    game.log = [[1]]
    game.same_log = game.log
    game.notes = {"game": game, "record": FrozenRecord([2])}
    twin = copier(game)
    twin.log[0].append(3)
    twin.notes["record"].held.append(3)
    assert game.log == [[1]]
    assert game.notes["record"].held == [2]
    assert twin.same_log is twin.log
    assert twin.notes["game"] is twin


@pytest.mark.parametrize("kind", [kind for kind in GAMES if not hasattr(kind, "__final__")])
def test_a_subclass_keeps_its_slots(kind):
    class WithSlots(kind):
        __slots__ = ("log",)

    game = new(kind, WithSlots)
    game.log = [1]
    twin = copy.copy(game)
    assert twin.log == [1]
    assert twin.log is not game.log


def test_a_subclass_may_leave_things_out_of_its_copies():
    class Logged(tricks.Hearts):
        def __getstate__(self):
            return {**vars(self), "lines": None}

    game = Logged(rng=1)
    game.lines = (line for line in "ab")  # A generator cannot be copied.
    assert copy.deepcopy(game).lines is None
