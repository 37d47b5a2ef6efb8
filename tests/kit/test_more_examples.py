"""Go Fish and Golf, which use parts of the kit that Crazy Eights does not."""

from deckkit import Deck, SearchBot, packs, testing
from tests.kit.games import example

GoFish = example("go_fish").GoFish
Golf = example("golf").Golf


class TestGoFish(testing.Conformance):
    game = GoFish


class TestGolf(testing.Conformance):
    game = Golf


def test_a_golfer_knows_the_cards_peeked_at_and_swapped_in_and_no_others():
    game = Golf(deck=Deck.stacked(packs.STANDARD))
    game.deal()
    first, second, *_ = game.row[0]
    upcard = game.pile.top
    game.play("take")
    game.play("swap 3")
    assert game.view(0).zone("row") == (first, second, None, upcard)
    assert game.view(1).zone("row", 0) == (None, None, None, upcard)
    assert game.view(0).sample_game(1).row[0][3] == upcard


def test_a_small_search_finds_the_knock_that_is_listed_last():
    game, bot = Golf(rng=1), SearchBot(5, rng=1)
    game.deal()
    for _ in range(100):
        if game.turn is not None:
            game.play(bot(game.view(game.turn)))
    assert game.turn is None
