"""Sampling at the tables and in Klondike, and the bot that searches."""

from collections import Counter

import pytest

from deckkit import (
    ArgumentError,
    Cards,
    Deck,
    IllegalActionError,
    Rank,
    SearchBot,
    packs,
    poker,
    solitaire,
    tricks,
)
from deckkit import blackjack as bj
from tests.poker.play.test_table import table_after
from tests.tricks.test_sampling import Tiny, assert_even


def blackjack(cards, **rules):
    table = bj.Table(bj.Rules(decks=1, **rules), [bj.Player("Ada")], deck=Deck.stacked(cards))
    table.deal([10])
    return table


def test_after_a_peek_the_hole_card_is_any_but_an_ace():
    view = blackjack("9c Td 7c 5h").view(0)
    holes = Counter()
    for rng in range(2000):
        world = view.sample_game(rng)
        world.play("stand")
        holes[world.view(0).dealer.cards[1]] += 1
    assert_even(holes, [card for card in packs.STANDARD - "9c Td 7c" if card.rank != Rank.ACE])


def test_an_opponent_may_hold_any_unseen_card():
    view = table_after([9, 9], "c, c", ["AsAd", "KsKd"], "2c7d9h").view(0)
    held = Counter(card for rng in range(1000) for card in view.sample_game(rng).view(1).cards)
    assert_even(held, list(packs.STANDARD - "AsAd 2c7d9h"))


@pytest.mark.parametrize("preset", ["draw", "triple-draw", "badugi", "stud"])
def test_a_full_table_is_sampled_even_when_the_deck_runs_out(preset):
    seats = {"draw": 9, "stud": 8}.get(preset, 6)
    table = poker.Table(poker.Rules.preset(preset), [99] * seats, rng=2)
    table.deal()
    while table.turn is not None:
        legal = table.legal_actions
        table.play(legal[-1] if legal.draws else "call")
        world = table.view(0).sample_game(1)
        assert world.view(0) == table.view(0)
        held = Cards([world.view(seat).cards for seat in range(seats)]) + world._deck.cards
        assert len(set(held)) == len(held)


def test_a_hand_whose_seats_have_changed_is_refused():
    table = table_after([9, 9, 9], "f, f")
    table.leave(0)
    with pytest.raises(ArgumentError, match="seats have changed"):
        table.view(1).sample_game()


def test_klondike_hides_a_stock_only_until_it_has_been_seen():
    game = solitaire.Klondike(rng=1)
    game.deal()

    def first_draws():
        worlds = [game.view(0).sample_game(rng) for rng in range(5)]
        for world in worlds:
            world.play("draw")
        return {world.view(0).waste for world in worlds}

    assert len(first_draws()) > 1
    for _ in range(25):
        game.play("draw")
    assert len(first_draws()) == 1


def test_payoffs_are_better_when_more():
    table = blackjack("Tc 9d Td 8h")
    assert table.payoffs == (0,)
    table.play("stand")
    assert table.payoffs == (10,)
    game = tricks.Hearts(rng=1)
    game.deal()
    while game.turn is not None:
        game.play(game.legal_actions[0])
    assert game.payoffs == tuple(-points for points in game.results)


def test_the_search_finds_clear_plays():
    bot = SearchBot(400, rng=1)
    assert bot(blackjack("Tc 6d Td 8h").view(0)) is bj.Action.STAND
    nuts = table_after([10**12] * 2, "c,c,c,c,c,c,c,all in", ["AsKs", "2c2d"], "QsJsTs3h4h")
    assert bot(nuts.view(0)) == poker.Call()


def test_the_search_overrules_a_bad_policy_and_always_answers_alike():
    bot = SearchBot(200, policy=lambda view: "hit", rng=1)
    view = blackjack("Tc 6d Td 8h").view(0)
    assert bot(view) is bot(view) is bj.Action.STAND


def test_refusals():
    with pytest.raises(IllegalActionError, match="not this seat's turn"):
        SearchBot()(Tiny(None).view(0))
    with pytest.raises(ArgumentError, match="expected a view"):
        SearchBot()(Tiny(None))
    with pytest.raises(ArgumentError, match="rollouts"):
        SearchBot(0)
