"""Users' trick games pass the same suite as deckkit's, saving and undo included."""

import attrs
import pytest

from deckkit import ArgumentError, Cards, testing
from tests.conformance import Conformance
from tests.tricks.own_games import Briscola, OhHell


class TestOhHell(Conformance):
    seats = 3
    types = (OhHell,)

    def new_game(self, **source):
        return OhHell(bonus=10, **source)

    def deal(self, game):
        game.deal()

    def change_secrets(self, game, seat):
        others = [other for other in range(self.seats) if other != seat]
        hidden = Cards([game.stock, *(game.hands[other] for other in others)])
        for other in others:
            size = len(game.hands[other])
            game.hands[other], hidden = hidden[:size], hidden[size:]
        game.stock = hidden

    def cards_in_sight(self, game, seat):
        own = Cards() if seat is None else game.hands[seat]
        return Cards([own, *(trick.cards for trick in (*game.tricks, game.trick))])


class TestBriscola(TestOhHell):
    seats = 2
    types = (Briscola,)

    def new_game(self, **source):
        return Briscola(None, **source)


class TestWithThePublicSuiteAlone(testing.Conformance):
    seats = 3

    def new_game(self, **source):
        return OhHell(bonus=10, **source)

    def test_a_view_that_gives_a_card_away_is_caught(self, monkeypatch):
        view = OhHell.view

        def leaking(game, seat):
            honest = view(game, seat)
            return attrs.evolve(honest, cards=honest.cards + game.hands[1][:1])

        monkeypatch.setattr(OhHell, "view", leaking)
        with pytest.raises((AssertionError, ArgumentError)):
            self.test_a_sampled_game_has_the_same_view_and_plays_on()
