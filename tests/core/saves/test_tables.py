"""Saving and undoing at the two tables, where players come and go and money is counted."""

import copy
import random
from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from deckkit import (
    ArgumentError,
    Deck,
    DeckkitError,
    FormatError,
    IllegalActionError,
    dumps,
    loads,
    play_bots,
    poker,
)
from deckkit import blackjack as bj
from tests.core.saves.forging import with_fields

STEPS = st.lists(
    st.sampled_from(["deal"] * 2 + ["play"] * 8 + ["undo", "join", "leave", "add"]), max_size=40
)


class Blackjack:
    @staticmethod
    def table(**source):
        # So small a shoe is shuffled often, and runs out in the middle of rounds.
        rules = bj.Rules(blackjack_pays="6:5", penetration=1, surrender="early")
        source = source or {"deck": Deck("As 8c 8d 5h Td 6s", decks=3, rng=1)}
        return bj.Table(rules, [bj.Player("Ada", 50), bj.Player("Bo", "7.5")], **source)

    @staticmethod
    def deal(table):
        table.deal([None if player is None else Fraction(4, 3) for player in table.players])

    @staticmethod
    def join(table, name):
        table.join(bj.Player(name, 20))

    @staticmethod
    def totals(table):
        by_hand = {name: column.tolist() for name, column in table.by_starting_hand().items()}
        return table.stats, by_hand


class Poker:
    @staticmethod
    def table(**source):
        return poker.Table(poker.Rules(game="draw"), [9, 30, 14], **(source or {"rng": 1}))

    @staticmethod
    def deal(table):
        table.deal()

    @staticmethod
    def join(table, name):
        table.join(20, name)

    @staticmethod
    def totals(table):
        return table.button


GAMES = pytest.mark.parametrize("game", [Blackjack, Poker])


def state(game, table):
    taken = [seat for seat, player in enumerate(table.view(None).seats) if player]
    views = [table.view(seat) for seat in (None, *taken)]
    return views, table.stacks, table.results, table.can_undo, game.totals(table)


def do(game, table, step, number):
    """Take a step, and return the class of the error if the table refuses."""
    chooser = random.Random(number)
    try:
        if step == "deal":
            game.deal(table)
        elif step == "play":
            table.play(chooser.choice(table.legal_actions or ["nothing"]))
        elif step == "undo":
            table.undo()
        elif step == "join":
            game.join(table, chooser.choice(["Ada", "Cy", "Di"]))
        elif step == "leave":
            table.leave(chooser.randrange(4))
        else:
            table.add_chips(chooser.randrange(3), 5)
    except DeckkitError as error:
        return type(error)
    return None


@GAMES
@settings(max_examples=20)
@given(steps=STEPS)
def test_a_table_that_is_reloaded_at_every_step_keeps_up(game, steps):
    table, reloaded = game.table(), game.table()
    for number, step in enumerate(steps):
        assert do(game, reloaded, step, number) == do(game, table, step, number)
        reloaded = loads(dumps(reloaded))
        assert state(game, reloaded) == state(game, table)


@GAMES
def test_undo_leaves_no_trace_over_many_rounds(game):
    table, fidgeting = game.table(), game.table()
    actions = 0
    for number in range(150):
        step = "deal" if table.turn is None else "play"
        if step == "play":
            do(game, fidgeting, "play", -1 - number)
            fidgeting.undo()
            actions += 1
        elif number % 2:
            step = "add"
        do(game, table, step, number)
        do(game, fidgeting, step, number)
        assert state(game, fidgeting) == state(game, table)
    assert actions > 40


def in_play(game, **source):
    table = game.table(**source)
    while table.turn is None:
        game.deal(table)
    return table


@GAMES
@pytest.mark.parametrize("change", ["join", "leave", "add"])
def test_a_change_of_seats_closes_the_round(game, change):
    table = in_play(game)
    play_bots(table, lambda view: view.legal_actions[0])
    assert table.can_undo
    assert do(game, table, change, 19) is None or do(game, table, change, 2) is None
    assert not table.can_undo
    with pytest.raises(IllegalActionError, match="joined, left or added chips"):
        table.undo()


@GAMES
def test_a_deck_that_someone_else_drew_from_is_noticed(game):
    deck = Deck(rng=3)
    table = in_play(game, deck=deck)
    deck.draw()
    table.play(table.legal_actions[1])
    before = state(game, table)
    with pytest.raises(IllegalActionError, match="changed from outside"):
        table.undo()
    with pytest.raises(ArgumentError, match="changed from outside"):
        dumps(table)
    assert state(game, table) == before


@GAMES
def test_undo_puts_the_cards_back_into_the_callers_deck(game):
    deck = Deck.stacked(Deck(rng=3).shuffle().cards)
    table = in_play(game, deck=deck)
    while table.turn is not None:
        before = deck.cards
        action = table.legal_actions[-1 if game is Poker else 0]
        table.play(action)
        assert state(game, loads(dumps(table))) == state(game, table)
        table.undo()
        assert deck.cards == before
        table.play(action)


def test_a_deal_that_fails_leaves_the_last_round_open_to_undo():
    table = bj.Table(bj.Rules(), [bj.Player("Ada")], deck=Deck.stacked("Tc 9h 9d Ks 2c"))
    table.play_round([5], lambda view: "stand")
    with pytest.raises(DeckkitError, match="need 4 cards"):
        table.deal([5])
    table.undo()
    assert table.stats["Ada"].rounds == 0


def test_a_finished_poker_hand_still_has_its_history():
    table = poker.Table(poker.Rules(), [50, 50, 50], names=["Ada", "Bo", "Cy"], rng=1)
    table.deal()
    play_bots(table, lambda view: "call")
    table.leave(1)
    table.join(10, "Di")
    assert loads(dumps(table)).history() == table.history()


def test_a_blackjack_save_stays_the_same_size_for_thousands_of_rounds():
    table = bj.Table(bj.Rules(), [bj.Player("Ada", 10**6)], rng=1)
    sizes = []
    for rounds in (1, 5000):
        for _ in range(rounds):
            table.play_round([1], lambda view: view.legal_actions[1])
        sizes.append(len(dumps(table)))
    assert sizes[1] < 1.25 * sizes[0]
    loaded = copy.copy(loads(dumps(table)))
    assert np.array_equal(loaded.by_starting_hand()["mean"], table.by_starting_hand()["mean"])


def cards(text):
    return {"type": "Cards", "text": text}


@pytest.mark.parametrize(
    ("game", "path", "changes", "message"),
    [
        (Poker, ["deck"], {"pack": cards("As As Kd"), "cards": cards("")}, "As"),
        (Poker, [], {"stacks": [9, -1, 14]}, "a stack must be"),
        (Poker, [], {"stacks": [9, 30]}, "one stack for each seat"),
        (Poker, [], {"names": [None, "a", "b"]}, "an empty seat has chips"),
        (Poker, [], {"names": ["a"] * 30, "stacks": [9] * 30}, "at most 9 players"),
        (Poker, [], {"button": 7}, "button"),
        (Poker, [], {"actions": ["call", "raise to 999"]}, "action 2 .* not legal"),
        (Poker, [], {"vacated": [0]}, "unknown fields"),
        (Blackjack, [], {"names": ["Ada", "Ada"]}, "same name"),
        (Blackjack, [], {"names": ["Ada", "Eve"]}, "no record"),
        (Blackjack, [], {"stacks": [50, 7.5]}, "not an amount"),
        (Blackjack, [], {"bets": [1000, 1]}, "has only"),
        (Blackjack, [], {"discards_seen": 99}, "discards_seen"),
        (Blackjack, [], {"actions": ["hit"] * 50}, "cannot be played"),
    ],
)
def test_an_impossible_table_is_refused(game, path, changes, message):
    with pytest.raises(FormatError, match=message):
        loads(with_fields(dumps(in_play(game)), *path, **changes))


def test_a_blackjack_table_that_has_paid_half_a_chip_loads():
    table = bj.Table(bj.Rules(), [bj.Player("Ada", 100)], deck=Deck.stacked("As 9c Kd 7h " * 2))
    table.deal([1])
    table.deal([1])
    assert loads(dumps(table)).by_starting_hand()["mean"].tolist() == [1.5]
