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


# OpenSpiel's number for a bid of nil in Spades. The other bids follow it.
NIL = 52


def spades_number(action):
    """Return OpenSpiel's number for an action. In this game it lists the cards suit by suit."""
    return 13 * action.suit + action.rank if isinstance(action, Card) else NIL + action


def spades_player(style, chooser):
    """Return a bot. Uniform bids are nearly always too high, so most styles bid otherwise."""

    def choose(view):
        if view.phase == "play":
            is_careful = style in ("sensible", "nils") and chooser.random() < 0.9
            return tricks.spades_bot(view) if is_careful else chooser.choice(view.legal_actions)
        if style == "sensible":
            return tricks.spades_bot(view)
        if style == "nils" and chooser.random() < 0.5:
            return 0
        return chooser.choice(view.legal_actions if style == "uniform" else view.legal_actions[:4])

    return choose


def spades_state(game):
    """Return OpenSpiel's state for a hand that has just been dealt. Its player 0 bids first."""
    seats = [(game.turn + player) % 4 for player in range(4)]
    state = pyspiel.load_game("spades", {"win_or_loss_bonus": 0}).new_initial_state()
    # It reads the bags from the last digit of a score, which is wrong below zero. So it is given
    # only the digit, worked out here from the score rather than taken from the bags under test.
    state.set_current_scores([game.scores[seat] % 10 for seat in seats[:2]])
    for place in range(52):
        state.apply_action(spades_number(game.hands[seats[place % 4]][place // 4]))
    return state, seats


def legal_in_spades(state):
    """Return OpenSpiel's legal actions, with the one correction that they need.

    Version 2.0.2 never counts spades as broken, so it lists a lead of spades only from a hand of
    nothing else. It does play and score such a lead when it is given one.
    """
    legal = set(state.legal_actions())
    spades = range(spades_number(Card("2s")), NIL)
    dealt = state.history()[:52]
    played = state.history()[56:]  # After the deal and the four bids.
    if len(played) % 4 == 0 and any(card in spades for card in played):
        held = set(dealt[state.current_player() :: 4]) - set(played)
        legal |= held & set(spades)
    return legal


def spades_cases(game):
    """Name what happened in a hand, so that the test can show that it met each case."""
    takers = [trick.best.seat for trick in game.tricks]
    for seat, bid in enumerate(game.bids):
        partner = tricks.partner(seat)
        is_made = takers.count(seat) + takers.count(partner) >= bid + game.bids[partner]
        yield "bid made" if is_made else "set"
        if bid == 0:
            yield "nil failed" if seat in takers else "nil made"
        if bid == game.bids[partner] == 0:
            yield "double nil"
    if any(isinstance(event, tricks.BagsPaid) for event in game.events):
        yield "bags paid"


@pytest.mark.parametrize(
    "seeds",
    [range(8), pytest.param(range(8, 600), marks=pytest.mark.slow)],
    ids=["some", "thousands"],
)
def test_spades(seeds):
    cases = set()
    for seed in seeds:
        style = ["uniform", "low", "sensible", "nils"][seed % 4]
        player = spades_player(style, random.Random(seed))
        game = tricks.Spades(tricks.SpadesRules(target=9999), rng=seed)
        for _ in range(5):
            game.deal()
            state, seats = spades_state(game)
            while game.turn is not None:
                assert seats[state.current_player()] == game.turn
                assert legal_in_spades(state) == set(map(spades_number, game.legal_actions))
                action = player(game.view(game.turn))
                game.play(action)
                state.apply_action(spades_number(action))
            assert state.is_terminal()
            assert state.returns() == [game.results[seat] for seat in seats], seed
            cases.update(spades_cases(game))
    assert cases == {"bid made", "set", "nil made", "nil failed", "double nil", "bags paid"}
