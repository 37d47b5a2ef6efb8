"""Sampled trick games are uniform, and know nothing that their seat does not."""

import copy
import pickle
import random
from collections import Counter
from itertools import permutations

import attrs
import pytest

from deckkit import ArgumentError, Card, Cards, Deck, IllegalActionError, packs, tricks
from tests.tricks.own_games import AskingPinochle


class Tiny(tricks.TrickGame):
    """Three cards each, and one that stays in the pack."""

    seats, hand_size, pack = 3, 3, Cards("2c 3c 4c 2d 3d 4d 2h 3h 4h 2s")

    def score(self):
        return [sum(trick.best.seat == seat for trick in self.tricks) for seat in range(self.seats)]


def assert_even(counts, outcomes):
    """Pearson's statistic stays within four standard deviations of its mean."""
    assert set(counts) == set(outcomes)
    expected = counts.total() / len(outcomes)
    statistic = sum((count - expected) ** 2 / expected for count in counts.values())
    assert statistic < len(outcomes) + 4 * (2 * len(outcomes)) ** 0.5


def test_hidden_cards_are_uniform_among_the_deals_that_fit():
    def played(cards):
        game = Tiny(None, deck=Deck.stacked(cards))
        game.deal()
        for card in ("2c", "2d", "3c"):  # Seat 1 shows that it has no club.
            game.play(card)
        return game

    def hidden(game):
        return frozenset(game.hands[1]), frozenset(game.hands[2])

    fitting = set()
    for order in permutations(Cards("4c 3d 4d 4h 2s")):
        try:
            fitting.add(hidden(played(["2c", "2d", "3c", "2h", *order[:2], "3h", *order[2:]])))
        except IllegalActionError:
            continue
    view = played("2c 2d 3c 2h 3d 4c 3h 4d 4h 2s").view(0)
    assert len(fitting) == 18
    assert_even(Counter(hidden(view.sample_game(rng)) for rng in range(1800)), fitting)


def test_passed_cards_stay_where_they_went_and_the_leader_has_the_deuce():
    game = tricks.Hearts(rng=3)
    game.deal()
    passed = game.legal_actions[-1].cards
    for _ in range(4):
        game.play(game.legal_actions[-1])
    assert game.turn != 0
    for rng in range(20):
        world = game.view(0).sample_game(rng)
        assert set(passed) <= set(world.hands[1])
        assert Card("2c") in world.hands[game.turn]
        assert Cards(world.hands).sorted() == packs.STANDARD.sorted()


def test_the_dealer_keeps_the_upcard():
    game = tricks.Euchre(rng=1)
    game.deal()
    game.play("order up")
    game.play(game.legal_actions[0])
    assert all(game.stock[0] in game.view(0).sample_game(rng).hands[3] for rng in range(20))


@attrs.frozen
class CalledFor:
    card: Card


class CallAnAce(Tiny):
    """Seat 0 names a card, whose holder stays a secret. Then seat 1 makes a secret bid."""

    def begin(self):
        self.ask(0, "call", Cards("4c 4d 4h"))

    def decide(self, seat, action):
        if seat == 0:
            self.announce(CalledFor(action))
            self.ask(1, "bid", [0, 1, 2])
        else:
            self.secret_bid = action
            self.start_play(0)


def test_a_named_card_and_a_secret_bid_are_not_given_away():
    game = CallAnAce(None, deck=Deck.stacked("2c 4c 3c 2d 3d 4d 2h 3h 4h 2s"))
    game.deal()
    game.play("4c")
    game.play(2)
    view = game.view(2)
    worlds = [view.sample_game(rng) for rng in range(300)]
    assert_even(Counter(world.secret_bid for world in worlds), [0, 1, 2])
    assert 0.3 < sum(Card("4c") in world.hands[1] for world in worlds) / 300 < 0.55


def test_a_game_with_two_of_each_card_and_a_stock():
    game = AskingPinochle(None, rng=1)
    game.deal()
    chooser = random.Random(1)
    while game.turn is not None:
        assert game.view(0).sample_game(1).view(0) == game.view(0)
        game.play(chooser.choice(game.legal_actions))


@pytest.mark.parametrize("clone", [copy.deepcopy, lambda view: pickle.loads(pickle.dumps(view))])
def test_a_copy_of_a_view_gives_the_same_sample(clone):
    game = tricks.Spades(rng=1)
    game.deal()
    assert clone(game.view(0)).sample_game(1).hands == game.view(0).sample_game(1).hands


def test_a_view_without_its_own_events_is_refused():
    with pytest.raises(ArgumentError, match="came from a game"):
        attrs.evolve(tricks.Spades(rng=1).view(0), events=()).sample_game()


def test_copies_that_part_ways_do_not_share_what_a_sample_worked_out():
    game = tricks.Spades(rng=1)
    game.deal()
    for bid in (3, 3, 3, 3):
        game.play(bid)
    twin = copy.copy(game)
    game.play(game.legal_actions[0])
    twin.play(twin.legal_actions[-1])
    for one in (game, twin, game):
        assert one.view(1).sample_game(5).view(1) == one.view(1)
    unshared = pickle.loads(pickle.dumps(twin))
    assert twin.view(1).sample_game(5).hands == unshared.view(1).sample_game(5).hands


def test_a_sampled_hearts_offers_every_pass_that_is_still_to_come():
    game = tricks.Hearts(rng=1)
    game.deal()
    game.play(game.legal_actions[0])
    world = game.view(0).sample_game(1)
    assert len(world.legal_actions) == 286
    while world.turn is not None:
        world.play(world.legal_actions[0])
    world.deal()
    assert len(world.legal_actions) == 286
