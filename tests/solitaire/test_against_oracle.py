"""The game and a plain rendering of its rules are played side by side."""

import random
from collections import Counter

import pytest

from deckkit import Cards, Deck, solitaire
from tests.solitaire.deals import at_random, dealt
from tests.solitaire.oracle import PlainKlondike

RULES = [(1, None), (3, None), (1, 1), (3, 3)]


def check_same(view, plain):
    assert sorted(map(str, view.legal_actions)) == sorted(plain.legal_actions())
    assert [column.face_up for column in view.tableau] == list(map(Cards, plain.shown))
    assert [column.face_down for column in view.tableau] == list(map(len, plain.hidden))
    assert list(view.foundations) == list(map(Cards, plain.homes.values()))
    assert view.waste == Cards(plain.waste)
    assert view.stock_size == len(plain.stock)
    assert view.known_stock == Cards(plain.stock if plain.pass_number > 1 else [])
    assert view.pass_number == plain.pass_number
    assert (view.outcome == "won") == plain.is_won()


def play_side_by_side(game_id, draw, passes, share_at_random):
    """Return the game, after checking each of its positions."""
    game = dealt(rng=game_id, draw=draw, passes=passes, auto_finish=False)
    plain = PlainKlondike(Deck(rng=game_id).shuffle(), draw, passes)
    chooser = random.Random(game_id)
    for _ in range(300):
        view = game.view(0)
        check_same(view, plain)
        if view.turn is None:
            break
        if chooser.random() < share_at_random:
            action = at_random(view.legal_actions, chooser)
        else:
            action = solitaire.klondike_hint(view)
        if action == solitaire.GiveUp():
            break
        game.play(action)
        plain.play(str(action))
    return game


def kind_of(move):
    if move.source == "foundation":
        return "from a foundation"
    return "run" if len(move.cards) > 1 else "card"


@pytest.mark.parametrize(("draw", "passes"), RULES)
@pytest.mark.parametrize("deals", [5, pytest.param(100, marks=pytest.mark.slow)])
def test_random_and_hinted_games_agree_with_the_plain_rules(draw, passes, deals):
    kinds = Counter()
    for game_id in range(deals):
        for share_at_random in (0, 0.2, 1):
            game = play_side_by_side(game_id, draw, passes, share_at_random)
            kinds.update(kind_of(move) for move in game.events if isinstance(move, solitaire.Moved))
    assert set(kinds) == {"card", "run", "from a foundation"}


@pytest.mark.parametrize(("draw", "passes"), [(1, None), (3, None), (1, 3), (3, 5)])
def test_every_step_of_a_finish_is_legal(draw, passes):
    games = (dealt(rng=game_id, draw=draw, passes=passes) for game_id in range(200))
    for game in games:
        while game.turn is not None:
            game.play(solitaire.klondike_hint(game.view(0)))
        if solitaire.Finishing() in game.events:
            break
    plain = PlainKlondike(Deck(rng=game.game_id).shuffle(), draw, passes)
    for event in game.events:
        match event:
            case solitaire.Drew() | solitaire.TurnedOver():
                action = "draw"
            case solitaire.Moved(cards, _, target):
                action = str(solitaire.Move(cards[0], None if target == "foundation" else target))
            case _:
                continue
        assert action in plain.legal_actions()
        plain.play(action)
    assert plain.is_won()
