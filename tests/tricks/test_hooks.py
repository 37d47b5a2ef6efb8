"""The order of ranks, and the hook after each trick."""

import copy
import pickle
from fractions import Fraction
from itertools import permutations

import numpy as np
import pytest

from deckkit import (
    ArgumentError,
    Card,
    Cards,
    Deck,
    DeckkitError,
    duplicate_match,
    play_bots,
    tricks,
)
from tests.tricks.own_games import AskingPinochle, Briscola


@pytest.mark.parametrize(
    "order", ["A T K Q J 9", "atkqj9", "A10KQJ9", "A,10,K,Q,J,9", ["ace", 10, "K", "Q", "J", 9]]
)
def test_ranks_win_in_the_order_given(order):
    trumps = tricks.Trumps("hearts", order=order)
    weakest_first = Cards("2s 8s 9s Js Qs Ks Ts As 9h Kh Th Ah")
    assert trumps.sorted(weakest_first[::-1]) == weakest_first
    for led, other in permutations(weakest_first, 2):
        beats = weakest_first.index(other) > weakest_first.index(led)
        assert tricks.Trick(trumps).plus(0, led).would_win(other) == beats


@pytest.mark.parametrize("order", ["A A", "A Z", 7, {"A", "K"}, [11]])
def test_a_bad_order_is_refused(order):
    with pytest.raises(DeckkitError):
        tricks.Trumps(order=order)


def test_briscola_plays_out_the_stock():
    game = Briscola(None, rng=1)
    game.deal()
    first_draws = game.stock[:2]
    play_bots(game, lambda view: view.playable[0])
    assert len(game.tricks) == 20
    assert sum(game.results) == 120
    winner = game.tricks[0].best.seat
    drawn = [event for event in game.view(winner).events if isinstance(event, tricks.Drew)]
    assert drawn[0] == tricks.Drew(winner, first_draws[:1])
    assert len(drawn) == 17
    assert not any(isinstance(event, tricks.Drew) for event in game.events)


@pytest.mark.parametrize(("answer", "points"), [("go on", 3), ("stop", -1)])
def test_the_hook_may_ask_a_question(answer, points):
    game = AskingPinochle(None, deck=Deck.stacked("Ks Ts Ts 9s  Kh Qh Jh 9h  Kd Qd Jd 9d"))
    game.deal()
    for card in Cards("Ks Ts Ts 9s"):
        game.play(card)
    assert game.turn == 1
    play_bots(game, lambda view: view.playable[0] if view.playable else answer)
    assert game.results == (points,) * 4


def test_a_hook_that_raises_takes_the_card_back():
    class Faulty(Briscola):
        def after_trick(self, winner):
            self.draw_from_stock(winner)
            self.draw_from_stock(winner, -1)

    game = Faulty(None, deck=Deck.stacked(Briscola.pack))
    game.deal()
    game.play(Card("2c"))
    before = game.view(0), game.view(1), game.stock
    with pytest.raises(ArgumentError, match="count"):
        game.play(Card("2d"))
    assert (game.view(0), game.view(1), game.stock) == before


def test_a_game_that_deals_without_an_event_can_be_played_in_a_match():
    def deal(game_id):
        game = Briscola(None, rng=game_id)
        game.deal()
        return game

    bots = [lambda view: view.playable[0], lambda view: view.playable[-1]]
    assert sum(duplicate_match(deal, bots, lambda game: game.results, deals=2).mean) == 120


class InNumPysTerms(tricks.TrickGame):
    """Its hooks supply values that compiled code would refuse, if they were typed as the usual."""

    lowest_wins = np.True_
    hand_size = np.int64(3)

    def begin(self):
        self.ask(np.int64(2), np.str_("lead"), np.arange(4))

    def decide(self, seat, action):
        self.start_play(action)

    def left_of(self, seat):
        return np.int64(super().left_of(seat))

    def score(self):
        takers = [trick.best.seat for trick in self.tricks]
        return [Fraction(takers.count(seat), 2) for seat in range(self.seats)]


@pytest.mark.parametrize("duplicate", [copy.copy, lambda game: pickle.loads(pickle.dumps(game))])
def test_hooks_may_supply_any_kind_of_number(duplicate):
    game = InNumPysTerms(None, rng=1)
    game.deal()
    game.play(3)
    game.play(game.view(game.turn).playable[0])
    twin = duplicate(game)
    for each in game, twin:
        play_bots(each, lambda view: view.playable[0])
    assert game.tricks[0].plays[0].seat == 3
    assert sum(game.payoffs) == Fraction(-3, 2)
    assert twin.view(0) == game.view(0)
