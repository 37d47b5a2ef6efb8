"""The rules of Gin Rummy, in hands that are worked out on paper."""

import ast
import random
from pathlib import Path

import pytest

import deckkit
from deckkit import Cards, Deck, IllegalActionError, dumps, kit, loads, packs, play_bots, testing
from deckkit.rummy import GinRules, GinRummy, deadwood

GIN = "As 2s 3s 7h 7d 7c 9c Tc Jc Qc"
FIVE_LEFT = "As 2s 3s 7h 7d 7c 9c Tc Jc 5d"
SPADE_UP = "7h 7d 7c 9c Tc Jc 5d As 2s 3s"
SIXTY_FOUR = "Ah 2d 3c 4h 6d 8h Th Jd Qh Ks"


class TestConformance(testing.Conformance):
    seats = 2

    def new_game(self, **source):
        return GinRummy(GinRules(target=10**6, oklahoma=True, last_upcard=True), **source)

    def choose(self, actions, chooser):
        """Discard with some sense, since random play hardly ever knocks."""
        if knocks := [action for action in actions if action.name == "knock"]:
            return chooser.choice(knocks)
        if cards := Cards([card for action in actions for card in action.arguments]):
            return min(actions, key=lambda action: deadwood(cards - action.arguments))
        return super().choose(actions, chooser)


def dealt(first, second, upcard, **rules):
    top = Cards(f"{first} {second} {upcard}")
    game = GinRummy(GinRules(**rules), deck=Deck.stacked(top + (packs.STANDARD - top)))
    game.deal()
    return game


def knocked(kept, other, **rules):
    """Take the last of these cards as the upcard, and knock with the king of diamonds."""
    *held, upcard = kept.split()
    game = dealt(" ".join([*held, "Kd"]), other, upcard, **rules)
    game.play("take")
    game.play("knock Kd")
    return game


def legal(game):
    return [str(action) for action in game.legal_actions]


@pytest.mark.parametrize(
    ("kept", "other", "rules", "scores"),
    [
        (FIVE_LEFT, SIXTY_FOUR, {}, (59, 0)),
        (GIN, SIXTY_FOUR, {}, (89, 0)),
        (GIN, SIXTY_FOUR, {"gin_bonus": 20}, (84, 0)),
        # Nothing is laid off on gin.
        (GIN, "4s 7s 8c Kc 2h 3h 4h Td Jd Qd", {}, (29 + 25, 0)),
        # The four and then the five go on the spades, and the seven on the sevens.
        (FIVE_LEFT, "4s 5s 7s 9d 2h 3h 4h Th Jh Qh", {}, (4, 0)),
        # The fourth four is laid off and not melded, so that the five can follow it.
        (FIVE_LEFT, "4s 4h 4d 4c 5s Ad Th Jh Qh Kh", {}, (0, 4 + 25)),
        (FIVE_LEFT, "5c 2h 3h 4h 9h Th Jh 6s 6d 6c", {}, (0, 25)),
        (FIVE_LEFT, "5c 2h 3h 4h 9h Th Jh 6s 6d 6c", {"tie_undercuts": False}, (0, 0)),
        # The knocker's seven of spades goes with the sevens, which leaves no place for the six.
        ("7c 7d 7h 7s 8s 9s Ts Ac Ad 2c", "6s 2h 3h 4h 9h Th Jh 3d 4d 5d", {}, (2, 0)),
        (SPADE_UP, SIXTY_FOUR, {"spades_double": True, "target": 500}, (118, 0)),
        (FIVE_LEFT, SIXTY_FOUR, {"spades_double": True}, (59, 0)),
        (FIVE_LEFT, SIXTY_FOUR, {"target": 59}, (59 + 200 + 25, 0)),
        (FIVE_LEFT, SIXTY_FOUR, {"target": 59, "shutout_doubles": False}, (59 + 100 + 25, 0)),
    ],
)  # fmt: skip
def test_what_a_knock_scores(kept, other, rules, scores):
    game = knocked(kept, other, **rules)
    assert (game.turn, game.scores) == (None, scores)
    assert game.winners == ((0,) if rules.get("target") == 59 else ())


def test_the_melds_are_chosen_after_the_discard():
    """Two sets or two runs leave 16 of the eleven cards, but only the runs free a six."""
    game = dealt("2s 6s 4c 5c 6c Ad 4d 5d 6d 3h", "Ks Kh Kd Kc Qs Qh Qd Qc Js Jh", "4h")
    game.play("take")
    assert [action for action in legal(game) if "knock" in action] == ["knock 6s"]


def test_big_gin():
    game, without = dealt(GIN, SIXTY_FOUR, "Kc"), dealt(GIN, SIXTY_FOUR, "Kc", big_gin_bonus=None)
    game.play("take")
    game.play("big gin")
    without.play("take")
    assert game.scores == (64 + 31, 0)
    assert "big gin" not in legal(without)


def test_an_upcard_that_both_refuse_cannot_be_taken():
    game = dealt(GIN, SIXTY_FOUR, "Kc")
    for seat in (0, 1):
        assert (game.turn, legal(game)) == (seat, ["take", "pass"])
        game.play("pass")
    assert (game.turn, legal(game)) == (0, ["draw"])


@pytest.mark.parametrize("action", ["discard Kd", "knock Kd"])
def test_the_card_just_taken_stays(action):
    game = dealt(GIN, SIXTY_FOUR, "Kd")
    game.play("take")
    with pytest.raises(IllegalActionError):
        game.play(action)
    assert game.view(1).known("hand", 0) == list(Cards("Kd"))


@pytest.mark.parametrize(("upcard", "limit"), [("Ad", 0), ("4d", 4), ("Kd", 10)])
def test_oklahoma(upcard, limit):
    assert dealt(GIN, SIXTY_FOUR, upcard, oklahoma=True).knock_limit == limit


def test_no_one_scores_at_the_wall():
    game = dealt(GIN, SIXTY_FOUR, "Kd")
    play_bots(game, lambda view: next(a for a in view.legal_actions if a.name != "take"))
    assert (len(game.stock), game.scores, game.hands_won) == (2, (0, 0), (0, 0))


def test_the_facts_are_the_viewers_own():
    game = dealt(FIVE_LEFT, SIXTY_FOUR, "Kd")
    facts = [GinRummy.facts(game.view(seat)) for seat in (0, 1, None)]
    assert [each.get("deadwood") for each in facts] == ["5", "64", None]


def test_a_match_is_saved_by_name_and_pays_for_each_hand_won():
    game = GinRummy(GinRules(big_gin_bonus=None), rng=2)
    while not game.winners:
        game.deal()
        play_bots(game, GinRummy.bot)
        game = loads(dumps(game))
    scored = [event for event in game.events if isinstance(event, kit.Scored)]
    boxes = [event.points for event in scored if event.reason == "hands won"]
    assert boxes == [25 * won for won in game.hands_won if won]
    assert sum(game.hands_won) > 1
    assert loads(dumps(game.rules)) == game.rules


def test_the_bot_beats_random_play():
    chooser, wins = random.Random(1), 0
    for game_id in range(20):
        game = GinRummy(rng=game_id)
        game.deal()
        play_bots(game, [lambda view: chooser.choice(view.legal_actions), GinRummy.bot])
        wins += game.hands_won[1]
    assert wins >= 18


@pytest.mark.parametrize("package", ["rummy", "cribbage"])
def test_the_kits_games_use_only_public_names(package):
    paths = list((Path(deckkit.__file__).parent / package).glob("*.py"))
    assert len(paths) > 2
    for path in paths:
        nodes = list(ast.walk(ast.parse(path.read_text("utf-8"))))
        own = {node.name for node in nodes if isinstance(node, ast.FunctionDef)} | {"_winners"}
        for node in nodes:
            if isinstance(node, ast.Import):
                assert not any(alias.name.startswith("deckkit") for alias in node.names)
            elif isinstance(node, ast.Attribute) and node.attr.startswith("_"):
                assert node.attr in own or node.attr.endswith("__"), path
            elif isinstance(node, ast.ImportFrom) and node.module.startswith("deckkit"):
                names = {alias.name for alias in node.names}
                if node.module == "deckkit":
                    assert names <= set(deckkit.__all__), path
                elif not node.module.startswith(f"deckkit.{package}."):
                    assert (path.name, names) == ("_entries.py", {"entry_for"})
