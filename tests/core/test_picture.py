"""Every game's views give a picture of the same kind."""

import json
from copy import copy
from random import Random

import pytest

from deckkit import Card, Cards, Deck, blackjack, packs, poker, rummy, solitaire, to_plain, tricks
from deckkit._core.catalog import PACKAGE_OF_GAME, entry_named
from deckkit.kit import Area, Choice, Fact
from tests.tricks.own_games import AskingPinochle, Briscola, OhHell

MOST_TURNS = 40


class Wordless(AskingPinochle):
    """Its ``read`` knows only cards."""

    def read(self, text):
        return Card(text)


OWN_GAMES = {
    "oh hell": lambda rng: OhHell(10, rng=rng),
    "briscola": lambda rng: Briscola(rng=rng),
    "wordless": lambda rng: Wordless(rng=rng),
}
STREETS = [poker.Street(down=3), poker.Street(discard=1, board=3), poker.Street(board=2)]
VARIANTS = {
    "poker": poker.Rules(),
    "draw": poker.Rules(game="draw"),
    "stud": poker.Rules.preset("stud"),
    "pineapple": poker.Rules(game=poker.Variant(name="pineapple", streets=STREETS)),
}
each_game = pytest.mark.parametrize("name", list(PACKAGE_OF_GAME | OWN_GAMES | VARIANTS))


def dealt(name, rng):
    if name == "blackjack":
        players = [blackjack.Player("Ada"), blackjack.Player("Bob")]
        game = blackjack.Table(blackjack.Rules(), players, rng=rng)
        game.deal([10, 5])
        return game
    if name in VARIANTS:
        game = poker.Table(VARIANTS[name], [20, 12, 30], rng=rng)
    else:
        game = OWN_GAMES[name](rng) if name in OWN_GAMES else entry_named(name).game_class(rng=rng)
    game.deal()
    return game


def positions(name, rounds=1):
    """Yield the game at each turn of random play, and once the round is over."""
    for rng in range(rounds):
        game, random = dealt(name, rng), Random(rng)
        for _ in range(MOST_TURNS):
            yield game
            if game.turn is None:
                break
            legal = [action for action in game.legal_actions if str(action) != "give up"]
            game.play(random.choice(legal[:3] if isinstance(game, poker.Table) else legal))


def after(game, action):
    twin = copy(game)
    twin.play(action)
    return repr([twin.view(seat).events for seat in (game.turn, None)]), twin.view(game.turn)


def hand_in(picture, seat):
    return [card for area in picture.areas if area.seat == seat for card in area.cards]


@each_game
def test_the_choices_are_the_legal_actions(name):
    for game in positions(name):
        if game.turn is None:
            continue
        picture, texts = game.view(game.turn).picture(), []
        for choice in picture.choices:
            assert set(choice.cards) <= {card for area in picture.areas for card in area.cards}
            assert choice.to in (None, *(area.name for area in picture.areas))
            if choice.amounts is None:
                texts.append(choice.text)
            else:
                least, most = choice.amounts
                texts += [f"{choice.text} {amount}" for amount in range(least, most + 1)]
        pairs = list(zip(texts, game.legal_actions, strict=True))
        for text, action in pairs[:: 1 + len(pairs) // 20]:
            assert after(game, text) == after(game, action)
        assert game.view(None).picture().choices == ()


@each_game
def test_a_picture_is_plain_data_and_does_not_change_with_the_hidden_cards(name):
    for turn, game in enumerate(positions(name)):
        for seat in (game.turn or 0, None) if turn % 3 == 0 or game.turn is None else ():
            view = game.view(seat)
            plain = json.dumps(to_plain(view.picture()))
            assert json.dumps(to_plain(view.sample_game(turn).view(seat).picture())) == plain


@pytest.mark.parametrize("name", ["hearts", "euchre", *OWN_GAMES, *VARIANTS])
def test_another_seat_s_hand_has_as_many_cards_as_it_holds(name):
    for game in positions(name, rounds=4):
        picture = game.view(None).picture()
        for seat in range(len(game.payoffs)) if game.turn is not None else ():
            view = game.view(seat)
            if name not in VARIANTS:
                assert Area("hand", (None,) * len(view.cards), seat) in picture.areas
            elif view.seats[seat].in_hand:
                assert len(hand_in(picture, seat)) == len(view.cards)
                assert sorted(hand_in(view.picture(), seat)) == sorted(view.cards)
                public = view.seats[seat].shown or view.seats[seat].up
                assert set(hand_in(picture, seat)) - {None} == set(public)
        if name == "briscola":
            assert picture.areas[0].cards == (None,) * len(game.stock)


def test_stud_that_runs_out_of_cards_shares_the_last():
    table = poker.Table(VARIANTS["stud"], [100] * 8, rng=1)
    table.deal()
    while not table.view(None).board:
        table.play("call")
    picture = table.view(None).picture()
    assert (len(hand_in(picture, None)), len(hand_in(picture, 0))) == (1, 6)


def test_a_raise_is_one_choice_however_deep_the_stacks():
    table = poker.Table(poker.Rules(), [10**12] * 2, rng=1)
    table.deal()
    choices = to_plain(table.view(table.turn).picture())["choices"]
    assert [(choice["text"], choice["amounts"]) for choice in choices] == [
        ("fold", None),
        ("call 1", None),
        ("raise to", [4, 10**12]),
    ]


def test_blackjack_hides_the_hole_card_and_names_split_hands():
    deck = Deck.stacked("8c 9h 8d Ks 3c Td 2d 2h")
    table = blackjack.Table(blackjack.Rules(), [blackjack.Player("Ada")], deck=deck)
    table.deal([10])
    table.play("split")
    picture = table.view(0).picture()
    assert picture.areas[:2] == (
        Area("dealer", (Card("9h"), None)),
        Area("hand 1", tuple(Cards("8c 3c")), 0),
    )
    assert {Fact("hand 1", "11, bet 10", 0), Fact("playing", "hand 1", 0)} <= set(picture.facts)


def test_klondike_has_every_card_and_says_where_a_move_leads():
    seen = set()
    for game in positions("klondike"):
        view = game.view(0)
        assert len(hand_in(view.picture(), None)) == 52
        for choice, action in zip(view.picture().choices, view.legal_actions, strict=True):
            if isinstance(action, solitaire.Move):
                areas = after(game, action)[1].picture().areas
                assert action.card in next(area.cards for area in areas if area.name == choice.to)
                seen.add(choice.to.split()[-1] == "foundation")
    assert seen == {False, True}


def test_trick_games_add_their_own_facts():
    spades, euchre, hearts = (dealt(name, 1) for name in ("spades", "euchre", "hearts"))
    spades.play(0)
    assert Fact("bid", "nil", 0) in spades.view(1).picture().facts
    assert Area("turned up", tuple(euchre.stock)) in euchre.view(1).picture().areas
    picture, cards = hearts.view(0).picture(), hearts.legal_actions[0].cards
    assert Fact("passing", "left") in picture.facts
    assert picture.choices[0] == Choice(f"pass {cards}", tuple(cards))


def test_there_is_a_picture_before_the_first_deal():
    games = [tricks.Spades(), solitaire.Klondike(), poker.Table(poker.Rules(), [9, 9])]
    for game in (*games, blackjack.Table(blackjack.Rules(), [blackjack.Player("Ada")])):
        assert not any(area.cards for area in game.view(0).picture().areas)


def test_a_game_with_low_aces_draws_each_before_its_suit():
    dealt_first = Cards("2s 3s 4s 5s As 6s 7s 8s 9s Ts")
    rest = [card for card in packs.STANDARD if card not in dealt_first]
    game = rummy.GinRummy(deck=Deck.stacked([*dealt_first, *rest]))
    game.deal()
    (hand,) = [area for area in game.view(0).picture().areas if area.seat == 0 and area.cards]
    assert Cards(hand.cards) == Cards("As 2s 3s 4s 5s 6s 7s 8s 9s Ts")
