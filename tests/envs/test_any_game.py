"""Environments that are made from a game's class alone."""

import copy
import random
import warnings
from functools import partial
from itertools import permutations
from typing import Annotated, Literal

import pytest

from deckkit import ArgumentError, Card, CardGame, Cards, RulesError, Zone, envs, move, tricks
from tests.kit.games import CrazyEights, Duel, Jumble, JumbleRules
from tests.programs import EXAMPLES, run
from tests.tricks.own_games import AskingPinochle, Briscola, OhHell

pytest.importorskip("pettingzoo")


class Patience(CardGame):
    """Each card laid costs a point. A club as the first card ends the round at the deal."""

    seats = 1
    stock = Zone()
    hand = Zone(seen_by="owner", per_seat=True)
    pile = Zone(seen_by="all")

    def setup(self):
        self.stock.deal(3, to=self.hand)
        if self.hand[0][0].code % 4 == 0:
            self.end_round([5] * self.seats)

    def options(self, seat):
        yield from (self.wait(how, 100) for how in ("idly", "keenly"))
        for count in (1, 2):
            yield from (self.lay(Cards(cards)) for cards in permutations(self.hand[seat], count))

    @move
    def wait(self, seat, how: Literal["idly", "keenly"], time: Annotated[int, range(99, 102)]):
        self.pass_turn()

    @move
    def lay(self, seat, cards: Cards):
        self.hand[seat].move(cards, to=self.pile)
        self.add_points(seat, -len(cards))
        if not self.hand[seat]:
            self.end_round()
        self.pass_turn()


class PatienceForTwo(Patience):
    seats = 2


class OwnHearts(tricks.Hearts):
    pass


GAMES = {
    "eights": (CrazyEights, None),
    "jumble": (Jumble, JumbleRules(copies=2, moves=12)),
    "duel": (Duel, None),
    "patience": (PatienceForTwo, None),
    "oh hell": (OhHell, 10),
    "briscola": (Briscola, None),
    "pinochle": (AskingPinochle, None),
    "gin": ("gin", None),
    "cribbage": ("cribbage", None),
    "hearts": pytest.param((OwnHearts, None), marks=pytest.mark.slow),
}


@pytest.fixture(scope="module", params=GAMES.values(), ids=GAMES)
def unused_env(request):
    game, rules = request.param
    return envs.pettingzoo_env(game, rules=rules, max_steps=150, render_mode="ansi")


def legal_numbers(env):
    return env.observe(env.agent_selection)["action_mask"].nonzero()[0].tolist()


def positions(env, seed, steps=12):
    chooser = random.Random(seed)
    env.reset(seed=seed)
    for _ in range(steps):
        if env._game.turn is not None:
            yield env._game
            env.play(chooser.choice(env._game.legal_actions))


def test_pettingzoos_own_tests(unused_env):
    with warnings.catch_warnings(action="ignore"):  # It advises against masks in a dict.
        from pettingzoo.test import api_test, seed_test

        api_test(copy.deepcopy(unused_env), num_cycles=100)
        seed_test(partial(copy.deepcopy, unused_env), num_cycles=30)


def test_gymnasiums_own_checks():
    from gymnasium.utils.env_checker import check_env

    with warnings.catch_warnings(action="ignore"):  # It has no entry in Gymnasium's registry.
        check_env(envs.gymnasium_env(Patience, render_mode="ansi"))


def test_the_masks_lead_to_every_legal_action_and_no_other(unused_env):
    env = copy.deepcopy(unused_env)

    def reached(coding, view):
        for choice in coding.choices(view).values():
            branch = copy.copy(coding)
            branch._picked = coding._picked.copy()
            yield from branch.completed(choice) or reached(branch, view)

    for seed in range(3):
        for game in positions(env, seed):
            assert set(reached(env._coding, game.view(game.turn))) == set(game.legal_actions)


def test_an_observation_does_not_change_with_the_hidden_cards(unused_env):
    env = copy.deepcopy(unused_env)
    observations = set()
    for game in positions(env, 2, steps=6):
        seen = env.observe(env.agent_selection)["observation"].tobytes()
        other = game.view(game.turn).sample_game(1).view(game.turn)
        assert env._coding.observe(other).tobytes() == seen
        observations.add(seen)
    assert len(observations) > 1


def test_a_wild_card_takes_two_steps_and_only_its_player_sees_the_first():
    env = envs.pettingzoo_env(CrazyEights, render_mode="ansi")
    wild = env.action_names.index("go_wild card: 8h")
    for seed in range(200):
        env.reset(seed=seed)
        if wild in legal_numbers(env):
            break
    assert env.action_names[Card("7d").code] == "shed card: 7d"
    before = [env.observe(agent)["observation"] for agent in env.agents]
    held = [env.observation_names[entry] for entry in before[0].nonzero()[0]]
    assert {name for name in held if name.startswith("zone hand") and ":" in name} == {
        f"zone hand 0: {card}" for card in env.view("player_0").known("hand")
    }
    assert "player_1 hand: ?? ?? ?? ?? ??" in env.render()
    env.step(wild)
    after = [env.observe(agent)["observation"] for agent in env.agents]
    assert [(old != new).sum() for old, new in zip(before, after, strict=True)] == [1, 0]
    assert len(legal_numbers(env)) == 4
    env.step(legal_numbers(env)[0])
    assert env.view("player_1").known("pile")[-1] == Card("8h")


def test_rewards_add_up_to_the_payoffs_even_if_the_deal_ends_the_round():
    env, chooser, totals = envs.pettingzoo_env(PatienceForTwo), random.Random(1), set()
    for seed in range(20):
        env.reset(seed=seed)
        earned = dict.fromkeys(env.agents, 0)
        assert not any(env.terminations.values())
        for agent in env.agent_iter():
            _, reward, is_over, _, _ = env.last()
            earned[agent] += reward
            env.step(None if is_over else chooser.choice(legal_numbers(env)))
        assert tuple(earned.values()) == env._game.payoffs
        totals.add(env._game.payoffs)
    assert (5, 5) in totals
    assert len(totals) > 1


def test_a_masked_action_pays_what_a_legal_one_does():
    masked, legal = envs.gymnasium_env(Patience), envs.gymnasium_env(Patience)
    totals = set()
    for seed in range(20):
        _, info = masked.reset(seed=seed)
        legal.reset(seed=seed)
        total, is_over = 0, False
        while not is_over:
            mask = info["action_mask"]
            _, reward, is_over, _, info = masked.step(int(mask.argmin()))
            assert info["illegal_action"]
            assert (reward, is_over) == legal.step(int(mask.nonzero()[0][-1]))[1:3]
            total += reward
        totals.add(total)
    assert totals == {5, -3}


def test_a_round_that_never_ends_is_truncated_and_the_next_has_new_cards():
    alone, in_turns = (
        envs.gymnasium_env(Patience, max_steps=3),
        envs.pettingzoo_env(PatienceForTwo, max_steps=3),
    )
    hands = set()
    for episode in range(12):
        alone.reset(seed=None if episode else 1)
        in_turns.reset(seed=None if episode else 1)
        hands.add(alone.view.zone("hand"))
        if alone.view.turn is not None:
            assert [alone.play("wait idly 100")[3] for _ in range(3)] == [False, False, True]
        if in_turns.view("player_0").turn is not None:
            for _ in range(3):
                in_turns.step(0)
            assert all(in_turns.truncations.values())
    assert len(hands) == 12


def test_what_cannot_be_numbered_names_the_move_and_the_cure():
    class Talker(PatienceForTwo):
        @move
        def say(self, seat, words: str): ...

    class Slow(PatienceForTwo):
        def options(self, seat):
            return [self.wait("idly", 500)]

    with pytest.raises(RulesError, match=r"annotate words in Talker\.say .* Literal"):
        envs.pettingzoo_env(Talker)
    with pytest.raises(RulesError, match=r"wait idly 500.*annotate time"):
        list(positions(envs.pettingzoo_env(Slow), 1)) + list(
            positions(envs.pettingzoo_env(Slow), 2)
        )


def test_the_numbers_are_the_same_in_every_process(tmp_path):
    program = tmp_path / "names.py"
    program.write_text(
        f"import sys; sys.path.append({str(EXAMPLES.parent)!r})\n"
        "from deckkit import envs\nfrom tests.kit.games import Duel\n"
        "env = envs.pettingzoo_env(Duel)\nprint(env.observation_names)"
    )
    first, second = (run(program, PYTHONHASHSEED=seed).stdout for seed in "12")
    assert "send stake: 2" in first
    assert first == second


def test_a_trick_game_may_list_its_decisions():
    class Listed(AskingPinochle):
        every_decision = ("go on", "stop", "rarely")

    assert envs.pettingzoo_env(Listed).action_names[-1] == "choose str: rarely"


def test_our_own_class_has_the_environment_of_its_name():
    by_class, by_name = envs.pettingzoo_env(tricks.Euchre), envs.pettingzoo_env("euchre")
    assert by_class.observation_spaces == by_name.observation_spaces


@pytest.mark.parametrize(
    ("game", "message"),
    [(Patience, "use gymnasium_env"), (dict, "CardGame or TrickGame"), (Duel(), "its class")],
)
def test_refusals(game, message):
    with pytest.raises(ArgumentError, match=message):
        envs.pettingzoo_env(game)


@pytest.mark.slow
def test_the_example_learns_to_beat_random_play():
    out = run(EXAMPLES / "learn_eights.py").stdout
    assert float(out.split("After")[1].split("wins ")[1].partition("%")[0]) > 54
