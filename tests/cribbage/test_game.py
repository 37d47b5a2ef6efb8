"""The rules of Cribbage, in hands that are worked out on paper."""

import random

import pytest

from deckkit import Cards, Deck, RulesError, dumps, kit, loads, packs, play_bots, testing
from deckkit.cribbage import Cribbage, CribbageRules

PLAY = ["Ks", "Qd", "5h", "5d", "go", "go", "Th", "9c", "8s", "go", "7d"]


class TestTwo(testing.Conformance):
    game = Cribbage


class TestThree(TestTwo):
    rules = CribbageRules(players=3, target=31)


class TestFour(TestTwo):
    rules = CribbageRules(players=4)


def played(starter="Js", **rules):
    """Play a hand whose crib is four clubs, as far as the game lasts."""
    top = Cards(f"Ks 5h Th 8s 2c 4c  Qd 5d 9c 7d 6c Qc  {starter}")
    game = Cribbage(CribbageRules(**rules), deck=Deck.stacked(top + (packs.STANDARD - top)))
    game.deal()
    for action in ["4c 2c", "6c Qc", *PLAY]:
        if game.turn is not None:
            game.play(action)
    return game


def scored(game):
    return [(e.seat, e.points, e.reason) for e in game.events if isinstance(e, kit.Scored)]


def announced(game):
    return [event.text for event in game.events if isinstance(event, kit.Announced)]


def test_a_hand_is_scored_in_order_with_its_reasons():
    assert scored(played()) == [
        (1, 2, "his heels"),
        (1, 2, "a pair"),
        (1, 1, "the go"),
        (0, 3, "a run of 3"),
        (0, 1, "the go"),
        (1, 1, "the last card"),
        (0, 6, "fifteens"),
        (1, 4, "fifteens"),
    ]


@pytest.mark.parametrize(
    ("target", "winner", "scores"), [(2, 1, (0, 2)), (5, 1, (0, 5)), (10, 0, (10, 6))]
)
def test_the_game_is_won_the_moment_that_the_target_is_reached(target, winner, scores):
    game = played(target=target)
    assert (game.turn, game.winners, game.scores) == (None, (winner,), scores)
    assert len(game.view(0).known("crib")) == 2


@pytest.mark.parametrize(
    ("rules", "scores"),
    [
        ({"his_heels": 0}, (10, 8)),
        ({"short_crib_flush": True}, (10, 14)),
        ({"head_start": 3}, (13, 10)),
        ({"heels_can_win": False}, (10, 10)),
        ({"heels_can_win": False, "target": 1}, (0, 2)),
    ],
)
def test_house_rules(rules, scores):
    game = played(**rules)
    assert game.scores == scores
    assert ((1, 2, "his heels") in scored(game)) == ("his_heels" not in rules and scores != (0, 2))


@pytest.mark.parametrize(
    ("skunk", "said"), [(None, []), (5, []), (4, ["is skunked"]), (2, ["is double skunked"])]
)
def test_a_skunk(skunk, said):
    assert announced(played(target=5, skunk=skunk)) == [f"A score of 0 {text}." for text in said]


def test_a_head_start_cannot_win():
    with pytest.raises(RulesError, match="head_start"):
        CribbageRules(head_start=121)


def test_the_facts_give_the_crib_and_the_count():
    game = Cribbage(deck=Deck.stacked(packs.STANDARD.sorted()))
    game.deal()
    for action in ("3c 3d", "4h 4s", "2c", "3h"):
        game.play(action)
    assert Cribbage.facts(game.view(1)) == {"whose crib": "yours", "count": "5 (2c 3h)"}


@pytest.mark.parametrize(("players", "winners"), [(2, 1), (3, 1), (4, 2)])
def test_a_game_is_saved_by_name_and_won_by_one_side(players, winners):
    game = Cribbage(CribbageRules(players=players, target=61), rng=1)
    while not game.winners:
        game.deal()
        play_bots(game, Cribbage.bot)
        game = loads(dumps(game))
    assert game.winners == game.rules.side_of(game.winners[0])
    assert sum(score >= 61 for score in game.scores) == winners
    assert loads(dumps(game.rules)) == game.rules


def test_the_bot_beats_random_play():
    chooser, wins = random.Random(1), 0
    for game_id in range(10):
        game = Cribbage(rng=game_id)
        while not game.winners:
            game.deal()
            play_bots(game, [lambda view: chooser.choice(view.legal_actions), Cribbage.bot])
        wins += game.winners == (1,)
    assert wins >= 8
