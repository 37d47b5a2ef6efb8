"""Random hands, step for step beside OpenSpiel."""

import random

import pytest

from deckkit import Card, Rank, Suit, tricks

pyspiel = pytest.importorskip("pyspiel", reason="OpenSpiel is in the dev extra")

SIZES = [range(40), pytest.param(range(40, 2500), marks=pytest.mark.slow)]


# OpenSpiel's numbers for the actions of Euchre that are not cards.
PASS = 24
FIRST_SUIT = 25
GO_ALONE = 29
WITH_PARTNER = 30


def bid_number(bid):
    return PASS if bid.suit is None else FIRST_SUIT + bid.suit


def play_out(game, state, chooser, offset=0):
    while game.turn is not None:
        assert state.current_player() == game.turn
        assert state.legal_actions() == sorted(card.code - offset for card in game.legal_actions)
        card = chooser.choice(game.legal_actions)
        game.play(card)
        state.apply_action(card.code - offset)
    assert state.is_terminal()


@pytest.mark.parametrize("seeds", SIZES, ids=["some", "thousands"])
def test_hearts(seeds):
    for seed in seeds:
        chooser = random.Random(seed)
        queen, jack, passing = (chooser.random() < chance for chance in (0.5, 0.5, 0.8))
        rules = tricks.HeartsRules(
            queen_breaks_hearts=queen, jack_of_diamonds=jack, passing=passing
        )
        game = tricks.Hearts(rules, rng=seed)
        game.hands_dealt = seed % 4
        game.deal()
        state = pyspiel.load_game(
            "hearts", {"qs_breaks_hearts": queen, "jd_bonus": jack}
        ).new_initial_state()
        state.apply_action([1, 3, 2, 0][seed % 4] if passing else 0)
        for place in range(52):
            state.apply_action(game.view(place % 4).cards[place // 4].code)
        while game.view(None).phase == "pass":
            assert state.current_player() == game.turn
            assert set(state.legal_actions()) == {
                card.code for action in game.legal_actions for card in action.cards
            }
            action = chooser.choice(game.legal_actions)
            game.play(action)
            for card in action.cards:
                state.apply_action(card.code)
        play_out(game, state, chooser)
        assert [26 - points for points in state.returns()] == list(game.results), seed


@pytest.mark.parametrize("seeds", SIZES, ids=["some", "thousands"])
def test_euchre(seeds):
    offset = Card(Rank.NINE, Suit.CLUBS).code
    for seed in seeds:
        chooser = random.Random(seed)
        stuck = chooser.random() < 0.5
        game = tricks.Euchre(tricks.EuchreRules(stick_the_dealer=stuck), rng=seed)
        game.hands_dealt = seed % 4
        game.deal()
        state = pyspiel.load_game("euchre", {"stick_the_dealer": stuck}).new_initial_state()
        state.apply_action(game.dealer)
        for place in range(20):
            state.apply_action(game.view((game.dealer + place) % 4).cards[place // 4].code - offset)
        state.apply_action(game.events[0].card.code - offset)
        while game.view(None).phase == "bid":
            assert state.current_player() == game.turn
            assert set(state.legal_actions()) == set(map(bid_number, game.legal_actions))
            bid = (
                game.legal_actions[0]
                if chooser.random() < 0.7
                else chooser.choice(game.legal_actions)
            )
            maker = game.turn
            game.play(bid)
            state.apply_action(bid_number(bid))
        if game.view(None).phase == "discard":
            assert state.legal_actions() == sorted(
                card.code - offset for card in game.legal_actions
            )
            card = chooser.choice(game.legal_actions)
            game.play(card)
            state.apply_action(card.code - offset)
        if bid.suit is not None:  # OpenSpiel asks about going alone as a step of its own.
            assert state.current_player() == maker
            assert state.legal_actions() == [GO_ALONE, WITH_PARTNER]
            state.apply_action(GO_ALONE if bid.alone else WITH_PARTNER)
        play_out(game, state, chooser, offset)
        assert state.returns() == [
            game.results[seat] - game.results[seat - 1] for seat in range(4)
        ], seed
