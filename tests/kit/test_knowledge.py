"""What a seat knows is true, is kept in samples, and is all that samples keep."""

import random
from collections import Counter
from itertools import chain

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from deckkit import Card, Cards, Deck, kit, packs
from tests.kit.games import Duel, Jumble, JumbleRules


def zones_of(game):
    return {zone.name: list(zone) for zone in game._this_round.zones}


def agrees(known, cards, name):
    if name.name == "hand":
        return len(known) == len(cards) and not Counter(filter(None, known)) - Counter(cards)
    return all(seen in (None, card) for seen, card in zip(known, cards, strict=True))


def play_at_random(game, chooser, moves):
    for _ in range(moves):
        if game.turn is not None:
            game.play(chooser.choice(game.legal_actions))


@settings(max_examples=60)
@given(st.integers(0, 10**6), st.integers(1, 2), st.integers(0, 29), st.sampled_from([None, 0, 1]))
def test_what_is_known_holds_in_the_game_and_in_every_sample(seed, copies, moves, seat):
    game, chooser = Jumble(JumbleRules(copies=copies), rng=seed), random.Random(seed)
    game.deal()
    play_at_random(game, chooser, moves)
    view = game.view(seat)
    world = view.sample_game(seed)
    assert world.view(seat) == view
    for either in (game, world):
        assert Counter(chain(*zones_of(either).values())) == Counter(game.pack)
        for name, cards in zones_of(either).items():
            assert agrees(view.zone(*name), cards, name)

    # In a sampled game the other seats know less of the past, but nothing that is false.
    play_at_random(world, chooser, 10)
    for other in range(3):
        later = world.view(other)
        assert all(
            agrees(later.zone(*name), cards, name) for name, cards in zones_of(world).items()
        )
        assert later.sample_game(1).view(other) == later


@pytest.mark.parametrize("seed", range(12))
def test_the_real_position_is_one_that_a_sample_can_be(seed):
    game = Jumble(JumbleRules(players=2, ranks=2), rng=seed)
    game.deal()
    play_at_random(game, random.Random(seed), 25)
    view = game.view(0)

    def places(either):
        return {(name, card) for name, cards in zones_of(either).items() for card in cards}

    assert places(game) <= set().union(*(places(view.sample_game(rng)) for rng in range(150)))


def stacked(*actions):
    """Seat 0 holds 2c 2d, seat 1 2h 2s and seat 2 3c 3d. Their rows are 3h, 3s and 4c."""
    game = Jumble(deck=Deck.stacked(packs.STANDARD[:16]))
    game.deal()
    for action in actions:
        game.play(action)
    return game


def zones_holding(card, view):
    worlds = [zones_of(view.sample_game(rng)) for rng in range(120)]
    return Counter(name for world in worlds for name, cards in world.items() if Card(card) in cards)


def test_a_card_taken_from_the_pile_stays_known_in_the_hand():
    view = stacked("lay 2c", "take", "draw", "draw", "lay 2h").view(2)
    assert view.zone("hand", 1) == (Card("2c"), None)
    assert list(zones_holding("2c", view)) == [("hand", 1)]


def test_after_a_secret_discard_a_known_card_is_in_either_place():
    for hidden in ("2c", "2h"):
        view = stacked("lay 2c", "take", "draw", "draw", f"hide {hidden}").view(2)
        assert view.known("hand", 1) == view.known("row", 1) == []
        assert view.events[-2] == kit.Acted(1, "hide", None)
        found = zones_holding("2c", view)
        assert found.keys() == {("hand", 1), ("row", 1)}
        assert 25 < found["row", 1] < 55  # It was one of three cards.


def test_cards_that_were_shuffled_back_are_not_in_an_untouched_hand():
    view = stacked("lay 2c", "lay 2h", "refill", "draw").view(1)
    assert zones_holding("2c", view).keys() == {("stock", None), ("hand", 0)}


def test_a_peek_is_known_by_its_place_to_one_seat_alone():
    game = stacked("peek 0", "draw", "draw", "hide 2d")
    assert game.view(0).zone("row") == tuple(Cards("2d 3h"))
    assert game.view(1).zone("row", 0) == game.view(None).zone("row", 0) == (None, None)


def test_a_secret_choice_is_in_no_other_view_and_is_sampled_afresh():
    games = [Duel(rng=1), Duel(rng=1)]
    for game, place in zip(games, (0, -1), strict=True):
        game.deal()
        game.play(game.legal_actions[place])
    first, last = games
    assert first.view(0).secret_choice != last.view(0).secret_choice
    assert (first.view(1), first.view(None)) == (last.view(1), last.view(None))

    def stakes_of_seat_0(view):
        worlds = [view.sample_game(rng) for rng in range(20)]
        for world in worlds:
            play_at_random(world, random.Random(0), 2)
        return {world.stakes[0] for world in worlds}

    assert stakes_of_seat_0(first.view(0)) == {1}
    assert stakes_of_seat_0(first.view(1)) == {1, 2}
