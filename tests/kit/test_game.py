"""What a game gets from its rules alone, and what its author is told of a mistake."""

import random
import re
from collections import Counter

import pytest

from deckkit import (
    ArgumentError,
    Card,
    CardError,
    CardGame,
    Cards,
    CustomDeck,
    Deck,
    FormatError,
    IllegalActionError,
    NotEnoughCardsError,
    RulesError,
    Suit,
    Zone,
    dumps,
    kit,
    loads,
    move,
    packs,
    play_bots,
    testing,
)
from tests.kit.games import Beast, CrazyEights, Duel, DuelRules, EightsRules, Jumble, JumbleRules


class TestCrazyEights(testing.Conformance):
    game = CrazyEights
    rules = EightsRules(players=3, hand_size=3)


class TestJumble(testing.Conformance):
    game = Jumble
    rules = JumbleRules(copies=2, moves=12)


class TestDuel(testing.Conformance):
    game = Duel


def eights(top):
    game = CrazyEights(deck=Deck.stacked(Cards(top) + (packs.STANDARD - top)))
    game.deal()
    return game


@pytest.mark.parametrize(
    ("text", "meant"),
    [
        ("shed Th", "shed Th"),
        ("10♥", "shed Th"),
        ("SHED ten of hearts", "shed Th"),
        (Card("Th"), "shed Th"),
        ("8s, d", "go wild 8s diamonds"),
        ("go wild 8♠ ♣", "go wild 8s clubs"),
    ],
)
def test_an_action_is_typed_in_any_notation(text, meant):
    game = eights("Th 8s 2c 3c 4c  5c 6c 7c 9c Jc  Kh")
    game.play(text)
    assert meant in [str(event.action) for event in game.events if isinstance(event, kit.Acted)]


def test_text_that_fits_two_actions_is_refused():
    game = Jumble(deck=Deck.stacked(packs.STANDARD[:16]))
    game.deal()
    with pytest.raises(IllegalActionError, match="more than one action: choose lay 2c, hide 2c"):
        game.play("2c")


def test_a_match_is_played_to_its_target_with_the_deal_moving_left():
    game, dealers, total = CrazyEights(EightsRules(players=3), rng=2), [], Counter()
    while not game.winners:
        game.deal()
        dealers.append(game.dealer)
        play_bots(game, CrazyEights.bot)
        total.update(dict(enumerate(game.payoffs)))
    assert dealers[:4] == [2, 0, 1, 2]
    assert game.scores == (total[0], total[1], total[2])
    assert [game.scores[seat] >= 100 for seat in game.winners] == [True]
    with pytest.raises(IllegalActionError, match="match is over"):
        game.deal()


def test_the_stock_refills_from_all_but_the_top_of_the_pile():
    game, chooser = CrazyEights(EightsRules(players=7, hand_size=7), rng=1), random.Random(1)
    game.deal()
    while not any(isinstance(event, kit.Shuffled) for event in game.events):
        pile = list(game.pile)
        game.play(chooser.choice(game.legal_actions))
    assert list(game.pile) == pile[-1:]
    assert len(game.stock) == len(pile) - 2
    assert set(game.stock) < set(pile)


def test_a_picture_has_the_areas_the_facts_and_each_choice_s_cards():
    picture = eights("Th 8s 2c 3c 4c  5c 6c 7c 9c Jc  Kh").view(0).picture()
    assert picture.areas == (
        kit.Area("stock", (None,) * 41, None, "stack"),
        kit.Area("pile", (Card("Kh"),), None, "stack"),
        kit.Area("hand", tuple(Cards("2c 3c 4c Th 8s")), 0),
        kit.Area("hand", (None,) * 5, 1),
    )
    assert kit.Fact("suit", "hearts") in picture.facts
    assert picture.choices[0] == kit.Choice("shed Th", (Card("Th"),))


def test_items_of_your_own_come_from_a_custom_deck_and_are_saved():
    game = Duel(DuelRules(players=2), deck=CustomDeck.stacked(Duel.pack))
    game.deal()
    game.play("send wolf 2")
    game = loads(dumps(game), types=[Duel])
    game.play("bear 1")
    assert game.scores == (6, 4)
    assert game.view(0).zone("arena", 1) == (Beast.BEAR,)


def one_move_game(carry_out, **more):
    """Make a game whose only move does this, with a card in each hand."""

    def act(self, seat):
        carry_out(self)

    body = {
        "stock": Zone(),
        "hand": Zone(seen_by="owner", per_seat=True),
        "setup": lambda self: self.stock.deal(1, to=self.hand),
        "options": lambda self, seat: [self.act()],
        "act": move(act),
    }
    return type("Faulty", (CardGame,), body | more)(deck=Deck.stacked(packs.STANDARD))


@pytest.mark.parametrize(
    ("mistake", "error", "message"),
    [
        (lambda game: setattr(game, "stock", []), RulesError, "zone stock would lose its cards"),
        (lambda game: game.stock.move(Card("2c"), to=game.hand[0]), CardError, "not in the stock"),
        (lambda game: game.stock.move(to=[]), ArgumentError, "one zone of this round"),
        (lambda game: game.stock.move(at=0, to=game.hand), ArgumentError, r"self.hand\[seat\]"),
        (lambda game: game.stock.deal(30, to=game.hand), NotEnoughCardsError, "the stock has 20"),
        (lambda game: setattr(game, "later", len), RulesError, "Faulty.later .* cannot be saved"),
        (lambda game: setattr(game, "mine", game.hand[0]), RulesError, "cannot be saved"),
        (lambda game: setattr(game, "turn", 2), ArgumentError, "no seat 2"),
        (lambda game: game.end_round({0: 1, 1: 0}), ArgumentError, "each of the 2 seats"),
        (lambda game: game.add_points(0, 0.5), ArgumentError, "whole number"),
        (lambda game: game.choose_in_secret(then=lambda: 0), ArgumentError, "method of the game"),
    ],
)
def test_a_mistake_in_a_move_is_named_and_changes_nothing(mistake, error, message):
    game = one_move_game(mistake)
    game.deal()
    before = game.view(0), list(game.stock)
    with pytest.raises(error, match=message):
        game.play("act")
    assert (game.view(0), list(game.stock)) == before


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (lambda self, seat: [], "gives it no move"),
        (lambda self, seat: ["act"], "must give actions"),
        (lambda self, seat: [self.act(seat)], "leave out the seat"),
        (lambda self, seat: [self.act([])], "as Cards or a tuple"),
    ],
)
def test_a_mistake_in_the_options_is_named_at_the_deal(options, message):
    game = one_move_game(None, options=options)
    with pytest.raises(RulesError, match=message):
        game.deal()
    assert (game.rounds_dealt, len(game.stock)) == (0, 0)


def test_options_that_name_an_unseen_card_are_found_by_sampling():
    def guess(self, seat, card):
        self.end_round()

    game = one_move_game(
        None, guess=move(guess), options=lambda self, seat: [self.guess(self.stock.top)]
    )
    game.deal()
    with pytest.raises(RulesError, match="gives away cards"):
        game.view(0).sample_game(1)


def test_a_name_that_every_game_has_cannot_be_a_move_or_a_zone():
    def play(self, seat):
        self.end_round()

    for body in ({"play": move(play)}, {"deal": Zone()}):
        with pytest.raises(RulesError, match="another name"):
            type("Faulty", (CardGame,), body)


def test_a_game_with_random_numbers_of_its_own_cannot_be_saved_or_undone():
    game = one_move_game(lambda game: setattr(game, "luck", random.SystemRandom().random()))
    game.deal()
    game.play("act")
    luck = game.luck
    with pytest.raises(ArgumentError, match="no random numbers"):
        dumps(game)
    with pytest.raises(IllegalActionError, match="no random numbers"):
        game.undo()
    assert game.luck == luck


def test_a_save_of_a_game_whose_code_has_changed_is_refused():
    game = CrazyEights(rng=1)
    game.deal()

    def setup(self):
        self.stock.deal(1, to=self.pile)
        self.stock.deal(5, to=self.hand)
        self.suit = Suit.CLUBS

    changed = type("CrazyEights", (CrazyEights,), {"setup": setup})
    with pytest.raises(FormatError, match="code has changed"):
        loads(dumps(game), types=[changed])


def test_a_subclass_can_extend_a_move():
    class Charged(CrazyEights):
        @move
        def draw(self, seat):
            self.add_points(seat, -1, "drawing")
            CrazyEights.draw.carry_out(self, seat)

    game = Charged(deck=Deck.stacked(Cards("2c 3c 4c 5c 6c 7c 9c Tc Jc Qc Kh") + (
        packs.STANDARD - "2c 3c 4c 5c 6c 7c 9c Tc Jc Qc Kh"
    )))  # fmt: skip
    game.deal()
    game.play("draw")
    assert (game.scores, len(game.hand[0])) == ((-1, 0), 6)


def test_the_example_is_under_a_hundred_lines_of_public_names():
    from tests.programs import EXAMPLES

    source = (EXAMPLES / "crazy_eights.py").read_text()
    assert source.count("\n") < 100
    assert not re.search(r"\._[a-z]|cast\(|type: ignore", source)
