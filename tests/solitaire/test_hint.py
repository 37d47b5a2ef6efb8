import random

import pytest

from deckkit import ArgumentError, play_bots, solitaire
from deckkit.solitaire import Draw, GiveUp, Move, klondike_hint
from tests.solitaire.deals import SCRIPTED, WINNING_SCRIPT, at_random, dealt, played


def position(view):
    return view.tableau, view.foundations, view.waste, view.stock_size, view.pass_number > 1


@pytest.mark.parametrize(("draw", "passes"), [(1, None), (3, None), (3, 2)])
@pytest.mark.parametrize("deals", [30, pytest.param(500, marks=pytest.mark.slow)])
def test_following_hints_from_anywhere_never_repeats_a_position(draw, passes, deals):
    for game_id in range(deals):
        game = dealt(rng=game_id, draw=draw, passes=passes, auto_finish=False)
        chooser = random.Random(game_id)
        for _ in range(chooser.randrange(80)):
            if game.turn is not None:
                game.play(at_random(game.legal_actions, chooser))
        met = set()
        while game.turn is not None:
            view = game.view(0)
            assert position(view) not in met
            met.add(position(view))
            game.play(klondike_hint(view))


def test_the_hint_wins_a_fair_share_of_deals():
    games = [dealt(rng=game_id) for game_id in range(50)]
    for game in games:
        play_bots(game, klondike_hint)
    assert sum(game.outcome == "won" for game in games) >= 12


def test_the_hint_digs_where_most_is_hidden():
    # The seven of spades hides five cards, and the nine of spades only two.
    assert klondike_hint(dealt(SCRIPTED).view(0)) == Move("7s", 1)


def test_the_hint_draws_when_the_tableau_offers_nothing():
    game = played(dealt(SCRIPTED), WINNING_SCRIPT[:4])
    while isinstance(hint := klondike_hint(game.view(0)), Move):
        game.play(hint)
    assert hint == Draw()


def test_the_hint_gives_up_only_when_no_draw_brings_a_card_that_can_be_played():
    given_up = 0
    for game_id in range(25):
        game = dealt(rng=game_id, draw=3)
        play_bots(game, klondike_hint)
        if game.actions[-1] != GiveUp():
            continue
        given_up += 1
        game.undo()
        for _ in range(20):
            top = game.view(0).waste[-1:]
            moves = [action for action in game.legal_actions if isinstance(action, Move)]
            assert [move for move in moves if move.card in top] == []
            if Draw() in game.legal_actions:
                game.play(Draw())
    assert given_up > 0


def test_the_hint_needs_a_players_view_of_a_round_in_play():
    game = dealt(rng=1)
    for wrong in (game, game.view(None), solitaire.Klondike().view(0)):
        with pytest.raises(ArgumentError, match="a hint needs"):
            klondike_hint(wrong)
