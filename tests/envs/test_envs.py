import warnings
from functools import partial

import numpy as np
import pytest

from deckkit import ArgumentError, Card, IllegalActionError, envs, poker, solitaire, tricks
from deckkit import blackjack as bj
from tests.programs import EXAMPLES, run
from tests.sampling import slow

pytest.importorskip("pettingzoo")

IN_TURNS = {
    "hearts": partial(envs.pettingzoo_env, "hearts"),
    "euchre": partial(envs.pettingzoo_env, "euchre"),
    "spades": partial(envs.pettingzoo_env, "spades"),
    "holdem": partial(envs.pettingzoo_env, "poker", stacks=[50, 200, 90], bets=[0.3, 1, 2]),
    "razz": partial(envs.pettingzoo_env, "poker", rules=poker.Rules.preset("razz")),
    "wild draw": partial(
        envs.pettingzoo_env, "poker", rules=poker.Rules(game="draw", ranking=poker.Wild(jokers=4))
    ),
}
ALONE = {
    "blackjack": partial(envs.gymnasium_env, "blackjack"),
    "spanish-21": partial(envs.gymnasium_env, "blackjack", rules=bj.Rules.preset("spanish-21")),
    "klondike": partial(envs.gymnasium_env, "klondike", rules=solitaire.KlondikeRules(draw=3)),
}


@pytest.mark.parametrize("make", IN_TURNS.values(), ids=IN_TURNS)
def test_pettingzoos_own_tests(make):
    with warnings.catch_warnings(action="ignore"):  # It advises against masks in a dict.
        from pettingzoo.test import api_test, render_test, seed_test

        api_test(make(), num_cycles=300)
        seed_test(make, num_cycles=100)
        render_test(make)


@pytest.mark.parametrize("make", ALONE.values(), ids=ALONE)
def test_gymnasiums_own_checks(make):
    from gymnasium.utils.env_checker import check_env

    with warnings.catch_warnings(action="ignore"):  # It has no entry in Gymnasium's registry.
        check_env(make(render_mode="ansi"))


def test_an_episode_of_hearts_is_the_game_of_its_seed():
    env, game = envs.pettingzoo_env("hearts"), tricks.Hearts(rng=5)
    env.reset(seed=5)
    game.deal()
    while game.turn is not None:
        view = game.view(game.turn)
        hand = env.observe(f"player_{game.turn}")["observation"][:52]
        assert hand.nonzero()[0].tolist() == sorted(view.cards.codes)
        action = tricks.hearts_bot(view)
        game.play(action)
        for card in [action] if isinstance(action, Card) else action.cards:
            env.step(card.code)
    assert tuple(env.rewards.values()) == game.payoffs


def test_poker_sizes_and_rewards_in_big_blinds():
    env = envs.pettingzoo_env("poker", bets=[0.5, 1])
    env.reset(seed=1)
    assert env.observe("player_1")["action_mask"].tolist() == [1, 1, 1, 1, 1]
    assert not env.observe("player_0")["action_mask"].any()
    env.step(3)
    assert env.view("player_0").legal_actions.to_call == 4
    env.step(0)
    assert env.rewards == {"player_0": -1, "player_1": 1}


def test_blackjack_pays_what_a_table_does():
    env, table = (
        envs.gymnasium_env("blackjack"),
        bj.Table(bj.Rules(), [bj.Player("Ada", 999)], rng=3),
    )
    chart = bj.basic_strategy(bj.Rules())
    for episode in range(300):
        env.reset(seed=None if episode else 3)
        table.play_round([1], chart)
        is_over = False
        while not is_over:
            action = chart(env.view) if env.view.legal_actions else bj.Action.STAND
            _, reward, is_over, _, _ = env.step(list(bj.Action).index(action))
        assert reward == table.payoffs[0]


def test_a_masked_action_in_blackjack_pays_what_standing_does():
    stalling, standing = envs.gymnasium_env("blackjack"), envs.gymnasium_env("blackjack")
    for episode in range(200):
        _, info = stalling.reset(seed=None if episode else 1)
        standing.reset(seed=None if episode else 1)
        is_over = False
        while not is_over:
            passive = 1 if info["action_mask"][1] else 6
            _, reward, is_over, _, info = stalling.step(4)  # These rules have no surrender.
            assert info["illegal_action"]
            assert (reward, is_over) == standing.step(passive)[1:3]


def test_a_masked_action_gives_up_in_klondike_and_raises_among_several_players():
    env = envs.gymnasium_env("klondike")
    _, info = env.reset(seed=1)
    _, reward, is_over, _, info = env.step(int(info["action_mask"].argmin()))
    assert (reward, is_over, info["illegal_action"]) == (0, True, True)
    in_turns = envs.pettingzoo_env("spades")
    in_turns.reset(seed=1)
    with pytest.raises(IllegalActionError, match="masked"):
        in_turns.step(0)


def test_a_poker_observation_tells_who_raised_and_how_often():
    lines = [
        "raise to 18, call",
        "call, raise to 18, call",
        "raise to 6, raise to 18, call",
        "call, raise to 6, raise to 18, call",
        "raise to 4, raise to 6, raise to 18, call",
    ]
    observations = set()
    for line in lines:
        env = envs.pettingzoo_env("poker")
        env.reset(seed=1)
        for action in line.split(", "):
            env.play(action)
        observations.add(env.observe("player_0")["observation"].tobytes())
    assert len(observations) == len(lines)


def test_a_reset_takes_stacks_for_one_episode():
    env = envs.pettingzoo_env("poker")
    env.reset(seed=1, options={"stacks": [20, 50]})
    assert [seat.chips + seat.bet for seat in env.view("player_0").seats] == [20, 50]
    env.reset()
    assert [seat.chips + seat.bet for seat in env.view("player_0").seats] == [200, 200]
    with pytest.raises(ArgumentError, match="each of the 2 seats"):
        env.reset(options={"stacks": [20, 50, 70]})


@pytest.mark.parametrize("make", [IN_TURNS["hearts"], ALONE["blackjack"]])
def test_an_option_that_would_be_ignored_is_refused(make):
    with pytest.raises(ArgumentError, match="no option 'stacks'"):
        make().reset(options={"stacks": [20, 50]})


@pytest.mark.parametrize("name", ["hearts", "holdem", "klondike"])
def test_setting_np_random_decides_the_next_deals(name):
    def view_after(first_seed, generator_seed):
        env = (IN_TURNS | ALONE)[name]()
        env.reset(seed=first_seed)
        env.np_random = np.random.default_rng(generator_seed)
        env.reset()
        return env.view("player_0") if name in IN_TURNS else env.view

    assert view_after(1, 7) == view_after(2, 7) != view_after(1, 8)


def test_asking_gymnasium_for_pictures_raises_what_trainers_catch():
    import gymnasium

    spec = gymnasium.envs.registration.EnvSpec(
        "Twenty-v0", partial(envs.gymnasium_env, "blackjack")
    )
    with pytest.raises(TypeError, match="render_mode must be"):
        gymnasium.make(spec, render_mode="rgb_array")


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: envs.pettingzoo_env("blackjack"), "use gymnasium_env"),
        (lambda: envs.gymnasium_env("blackjak"), "did you mean 'blackjack'"),
        (lambda: envs.pettingzoo_env("hearts", rules=bj.Rules()), "expected HeartsRules"),
        (lambda: envs.vector_env("poker", 2, rules=bj.Rules()), "expected Rules for poker"),
        (lambda: envs.pettingzoo_env("hearts", bets=[1]), "hearts takes no bets"),
        (lambda: envs.pettingzoo_env("poker", stacks=[5]), "two or more seats"),
        (lambda: envs.gymnasium_env("klondike", render_mode="rgb_array"), "render_mode"),
    ],
)
def test_refusals(call, message):
    with pytest.raises(ArgumentError, match=message):
        call()


@pytest.mark.parametrize(("lessons", "most"), [(8, 1), slow(30, 0.1)])
def test_the_example_learns_to_within_some_points_of_basic_strategy(lessons, most):
    out = run(EXAMPLES / "learn_blackjack.py", lessons).stdout
    assert 0 <= float(out.split("which is ")[1].partition(" ")[0]) < most


def test_a_bot_can_take_a_turn():
    env = envs.pettingzoo_env("spades")
    env.reset(seed=1)
    while not env.terminations[env.agent_selection]:
        env.play(tricks.spades_bot(env.view(env.agent_selection)))
    assert any(env.rewards.values())
    with pytest.raises(ArgumentError, match="unknown agent 0"):
        env.view(0)
    alone = envs.gymnasium_env("klondike")
    alone.reset(seed=1)
    assert not alone.play(solitaire.klondike_hint(alone.view))[-1]["illegal_action"]


@pytest.mark.parametrize("method", ["last", "render"])
def test_looking_before_the_first_episode_says_to_reset(method):
    with pytest.raises(IllegalActionError, match="call reset first"):
        getattr(envs.pettingzoo_env("poker"), method)()
