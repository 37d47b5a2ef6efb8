"""Mistakes in a user's own trick game."""

import numpy as np
import pytest

from deckkit import ArgumentError, RulesError, tricks


def before_last_card(points):
    class OneTrick(tricks.TrickGame):
        hand_size = 1

        def score(self):
            return points

    game = OneTrick(None, rng=1)
    game.deal()
    for _ in range(3):
        game.play(game.legal_actions[0])
    return game


@pytest.mark.parametrize(
    ("points", "given"),
    [([1, 0], "2 values"), ([0] * 5, "5 values"), (None, "None"), (7, "7"), ("1234", "'1234'")],
)
def test_a_bad_score_is_named_and_changes_nothing(points, given):
    game = before_last_card(points)
    before = game.view(game.turn)
    message = rf"OneTrick.score\(\) must return a number for each of the 4 seats, not {given}"
    with pytest.raises(ArgumentError, match=message):
        game.play(game.legal_actions[0])
    assert game.view(game.turn) == before
    assert game.results == (0, 0, 0, 0)


@pytest.mark.parametrize("points", [(0, 1, 2, 3), range(4), np.arange(4), [0.0, 1.0, 2.0, 3.0]])
def test_a_score_is_any_sequence_of_numbers(points):
    game = before_last_card(points)
    game.play(game.legal_actions[0])
    assert game.scores == (0, 1, 2, 3)


@pytest.mark.parametrize("points", [{0: 5, 1: 0, 2: 0, 3: 0}, {5, 6, 7, 8}])
def test_a_score_that_is_not_in_the_order_of_the_seats_is_refused(points):
    game = before_last_card(points)
    with pytest.raises(ArgumentError, match="order of the seats"):
        game.play(game.legal_actions[0])
    assert game.scores == (0, 0, 0, 0)


def test_ending_a_hand_with_too_few_points_changes_nothing():
    game = before_last_card(None)
    with pytest.raises(ArgumentError, match=r"end_hand\(\) must be given .* not 3 values"):
        game.end_hand([1, 2, 3])
    assert game.results == (0, 0, 0, 0)


@pytest.mark.parametrize(
    ("hooks", "message"),
    [
        ({"begin": lambda game: None}, r"begin\(\) did not say"),
        (
            {"begin": lambda game: game.ask(0, "bid", [1]), "decide": lambda *_: None},
            r"decide\(\) did not say",
        ),
        ({"playable": lambda game, seat: ""}, "nothing to choose"),
        ({"begin": lambda game: game.ask(0, "bid", [])}, "nothing to choose"),
    ],
)
def test_a_hook_that_leaves_the_game_stuck_is_refused(hooks, message):
    def first_turn(game):
        game.deal()
        for action in game.legal_actions[:1]:
            game.play(action)

    kind = type("Stuck", (tricks.TrickGame,), {"score": lambda game: [0] * 4, **hooks})
    with pytest.raises(RulesError, match=message):
        first_turn(kind(None, rng=1))
