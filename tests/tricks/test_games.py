import random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from deckkit import (
    ArgumentError,
    Card,
    CardError,
    Cards,
    Deck,
    IllegalActionError,
    NotEnoughCardsError,
    RulesError,
    Suit,
    duplicate_match,
    packs,
    play_bots,
    tricks,
)
from tests.conformance import Conformance
from tests.tricks.deals import dealt_game, first_card


@pytest.mark.parametrize(
    ("trumps", "cards", "winner"),
    [
        (tricks.Trumps(), "9c Ah Tc 2c", 2),
        (tricks.Trumps("clubs"), "Ah Kh 2c 3s", 2),
        (tricks.euchre_trumps(Suit.HEARTS), "Ah Jd Ad Kh", 1),
        (tricks.euchre_trumps(Suit.HEARTS), "Jd Ad Jh Ah", 2),
        (tricks.euchre_trumps(Suit.CLUBS), "Js As Ac 9c", 0),
        (tricks.Trumps("spades", top="Xr"), "As Xr", 1),
        (tricks.Trumps(), "Ah Ah", 0),
    ],
)
def test_who_wins_a_trick(trumps, cards, winner):
    trick = tricks.Trick(trumps)
    for seat, card in enumerate(Cards(cards)):
        assert trick.would_win(card) == (trick.plus(seat, card).best.seat == seat)
        trick = trick.plus(seat, card)
    assert trick.best.seat == winner


BY_SUIT = [packs.STANDARD[suit::4] for suit in Suit]


@pytest.mark.parametrize(("jack", "points"), [(False, (0, 26, 26, 26)), (True, (-10, 26, 26, 26))])
def test_shooting_the_moon(jack, points):
    game = dealt_game(
        tricks.Hearts, tricks.HeartsRules(passing=False, jack_of_diamonds=jack, target=26), BY_SUIT
    )
    game.play("2c")
    game.play("2d")
    # The hand is nothing but hearts, so a point may go on the first trick.
    assert len(game.legal_actions) == 13
    game.play("2h")
    assert Card("Qs") not in game.legal_actions
    play_bots(game, first_card)
    assert game.results == points
    assert game.winners == (0,)
    with pytest.raises(IllegalActionError, match="match is over"):
        game.deal()


def test_passes_rotate_and_stay_secret_until_all_have_chosen():
    game = tricks.Hearts(tricks.HeartsRules(target=999), rng=1)
    for receiver in (1, 3, 2, None, 1):
        game.deal()
        if receiver:
            cards = game.view(0).cards[:3]
            game.play(cards if receiver == 3 else f"{cards[::-1]:symbol}")
            assert str(cards[0]) not in repr(game.view(receiver))
            for _ in range(3):
                game.play(game.legal_actions[0])
            assert set(cards) < set(game.view(receiver).cards)
        assert game.legal_actions == (Card("2c"),)
        play_bots(game, tricks.hearts_bot)


def test_a_tie_for_lowest_plays_on():
    game = tricks.Hearts()
    game.end_hand([100, 7, 7, 40])
    assert game.winners == ()


STRONG = ["Jh Jd Ah Kh Qh", "9c Tc Jc Qc Kc", "9s Ts Js Qs Ks", "9d Td Qd Kd Ad"]


@pytest.mark.parametrize(
    ("actions", "points"),
    [
        ("order up, 9d", (2, 0, 2, 0)),
        ("hearts alone, discard 9d", (4, 0, 4, 0)),
        ("pass, hearts, 9d", (2, 0, 2, 0)),
        ("p, p, alone, 9d", (0, 2, 0, 2)),
        ("p, p, p, p, p, c alone", (0, 1, 0, 1)),
        ("p, p, p, p, p, p, p, p", (0, 0, 0, 0)),
    ],
)
def test_euchre_endings(actions, points):
    game = dealt_game(tricks.Euchre, None, STRONG, "9h")
    for action in actions.split(","):
        game.play(action)
    play_bots(game, first_card)
    assert game.results == points


def test_the_dealer_can_be_stuck_and_never_discards_the_upcard():
    game = dealt_game(tricks.Euchre, tricks.EuchreRules(stick_the_dealer=True), STRONG, "9h")
    for _ in range(7):
        game.play("pass")
    for wrong in ("pass", "hearts", "order up"):
        with pytest.raises(IllegalActionError, match="choose clubs, clubs alone, diamonds"):
            game.play(wrong)
    game = dealt_game(tricks.Euchre, None, STRONG, "9h")
    game.play(tricks.Bid("hearts"))
    assert game.turn == 3
    assert game.view(3).playable == Cards(STRONG[3])
    assert len(game.view(3).cards) == 6
    game.play("9d")
    assert "9d" not in repr(game.view(1))


def test_bad_decks_and_rules():
    with pytest.raises(CardError, match="pack lacks"):
        tricks.Euchre(deck=Deck()).deal()
    with pytest.raises(NotEnoughCardsError):
        tricks.Hearts(deck=Deck.stacked("2c 3c")).deal()
    with pytest.raises(RulesError, match="target"):
        tricks.HeartsRules(target=0)


@settings(max_examples=12)
@given(st.booleans(), st.booleans(), st.integers(0, 999))
def test_bots_finish_a_match(is_hearts, option, seed):
    if is_hearts:
        game = tricks.Hearts(tricks.HeartsRules(jack_of_diamonds=option, target=40), rng=seed)
        bot = tricks.hearts_bot
    else:
        game = tricks.Euchre(tricks.EuchreRules(stick_the_dealer=option), rng=seed)
        bot = tricks.euchre_bot
    total = [0] * 4
    while not game.winners:
        game.deal()
        play_bots(game, bot)
        total = [old + new for old, new in zip(total, game.results, strict=True)]
    assert list(game.scores) == total
    assert total[game.winners[0]] == (min if is_hearts else max)(total)


@pytest.mark.parametrize(
    ("kind", "bot", "sign"),
    [
        (tricks.Hearts, tricks.hearts_bot, -1),
        (tricks.Euchre, tricks.euchre_bot, 1),
        (tricks.Spades, tricks.spades_bot, 1),
    ],
)
def test_bots_beat_random_play(kind, bot, sign):
    chooser = random.Random(1)

    def deal(game_id):
        game = kind(rng=game_id)
        game.deal()
        return game

    def margins(game):
        return [sign * (game.results[seat] - game.results[seat - 1]) for seat in range(4)]

    bots = [bot, lambda view: chooser.choice(view.legal_actions)] * 2
    assert duplicate_match(deal, bots, margins, 30, rng=1).interval()[0] > 0


class TestHearts(Conformance):
    seats = 4

    def new_game(self, **source):
        return tricks.Hearts(tricks.HeartsRules(target=999), **source)

    def deal(self, game):
        game.deal()

    def change_secrets(self, game, seat):
        others = [other for other in range(4) if other != seat]
        hidden = Cards([game.hands[other] for other in others])[::-1]
        for other in others:
            size = len(game.hands[other])
            game.hands[other], hidden = hidden[:size], hidden[size:]

    def cards_in_sight(self, game, seat):
        own = Cards() if seat is None else game.hands[seat]
        played = [trick.cards for trick in (*game.tricks, game.trick)]
        # Euchre's stock is its upcard, and everyone knows which cards are the top trumps.
        return Cards([own, *played, game.stock, game.trick.trumps.top])

    def test_a_private_event_made_public_would_be_caught(self, monkeypatch):
        announce = tricks.TrickGame.announce
        monkeypatch.setattr(
            tricks.TrickGame, "announce", lambda game, event, only=None: announce(game, event)
        )
        assert self.leaked_cards(seed=8)


class TestEuchre(TestHearts):
    def new_game(self, **source):
        return tricks.Euchre(tricks.EuchreRules(target=999), **source)


class TestSpades(TestHearts):
    test_a_private_event_made_public_would_be_caught = None  # Spades has no private events.

    def new_game(self, **source):
        return tricks.Spades(tricks.SpadesRules(target=9999), **source)


@pytest.mark.parametrize(
    ("kind", "bot"),
    [
        (tricks.Hearts, tricks.hearts_bot),
        (tricks.Euchre, tricks.euchre_bot),
        (tricks.Spades, tricks.spades_bot),
    ],
)
def test_a_game_id_keeps_its_cards(kind, bot):
    game = kind(rng=12345)
    deck = Deck(kind.pack, rng=12345)
    for first_seat in (0, 1):
        game.deal()
        dealt = deck.reset().shuffle().take(4 * kind.hand_size)
        assert game.view(first_seat).cards.sorted() == dealt[::4].sorted()
        play_bots(game, bot)


def test_a_bot_refuses_another_game():
    game = tricks.Hearts(tricks.HeartsRules().replace(passing=False), rng=1)
    game.deal()
    with pytest.raises(ArgumentError, match="plays Euchre"):
        tricks.euchre_bot(game.view(game.turn))
