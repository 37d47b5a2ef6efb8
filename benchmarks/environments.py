"""Steps a second of the learning environments, with random legal actions and every observation.

The single environments run the manual's own loops. In PettingZoo's, the steps that only deliver a
finished hand's rewards take time too, and only decisions are counted.
"""

from measure import Work, alone, compare, heading

# isort: split
import random

import gymnasium
import numpy as np
import pyspiel
import rlcard

from deckkit import envs, poker

STEPS = 3000
GAMES, STEPS_OF_ALL = 4096, 50
HOLDEM = (
    "universal_poker(betting=nolimit,bettingAbstraction=fchpa,numPlayers={seats},numRounds=4,"
    "blind={blinds},firstPlayer={first},numSuits=4,numRanks=13,numHoleCards=2,"
    "numBoardCards=0 3 1 1,stack={stacks})"
)


def in_turns(name: str) -> Work:
    env = envs.pettingzoo_env(name)
    env.reset(seed=1)

    def steps() -> None:
        left = STEPS
        while True:
            env.reset()
            for _ in env.agent_iter():
                observation, _, is_over, is_cut_short, _ = env.last()
                if is_over or is_cut_short:
                    env.step(None)
                    continue
                env.step(random.choice(observation["action_mask"].nonzero()[0].tolist()))
                if not (left := left - 1):
                    return

    return Work(name, steps, STEPS)


def alone_at(name: str, env: gymnasium.Env) -> Work:
    """In blackjack both sides hit or stand, which are actions 0 and 1."""

    def steps() -> None:
        _, info = env.reset()
        for _ in range(STEPS):
            legal = info["action_mask"].nonzero()[0].tolist() if info else [0, 1]
            _, _, is_over, is_cut_short, info = env.step(random.choice(legal[:2]))
            if is_over or is_cut_short:
                _, info = env.reset()

    return Work(name, steps, STEPS)


def at_once(name: str, env: gymnasium.vector.VectorEnv, *, hit_or_stand: bool = False) -> Work:
    """Picking the actions is timed too. Gymnasium's own blackjack can only hit or stand."""
    picker = np.random.default_rng(1)

    def steps() -> None:
        _, info = env.reset()
        for _ in range(STEPS_OF_ALL):
            if hit_or_stand:
                actions = picker.integers(2, size=env.num_envs)
            else:
                mask = info["action_mask"]
                actions = (picker.random(mask.shape, np.float32) + mask).argmax(axis=1)
            *_, info = env.step(actions)

    return Work(name, steps, STEPS_OF_ALL * env.num_envs)


def rlcard_holdem() -> Work:
    env = rlcard.make("no-limit-holdem", config={"seed": 1})

    def steps() -> None:
        state, _ = env.reset()
        for _ in range(STEPS):
            if env.is_over():
                state, _ = env.reset()
            state, _ = env.step(random.choice(list(state["legal_actions"])))

    return Work("RLCard", steps, STEPS)


def open_spiel_holdem(seats: int) -> Work:
    """The same five actions. Its cards are dealt by the quickest way, as random legal actions."""
    game = pyspiel.load_game(
        HOLDEM.format(
            seats=seats,
            blinds="2 1" if seats == 2 else "1 2" + " 0" * (seats - 2),
            first="2 1 1 1" if seats == 2 else "3 1 1 1",
            stacks=" ".join(["200"] * seats),
        )
    )

    def steps() -> None:
        state = game.new_initial_state()
        for _ in range(STEPS):
            while state.current_player() < 0:
                if state.is_terminal():
                    state.returns()
                    state = game.new_initial_state()
                state.apply_action(random.choice(state.legal_actions()))
            state.observation_tensor()
            state.apply_action(random.choice(state.legal_actions()))

    return Work("OpenSpiel", steps, STEPS)


def main() -> None:
    heading("Environments")
    heads_up = open_spiel_holdem(2)
    compare(at_once("vector, heads-up hold'em", envs.vector_env("poker", GAMES)), heads_up, 15)
    six = envs.vector_env("poker", GAMES, stacks=[200] * 6)
    compare(at_once("vector, hold'em for six", six), open_spiel_holdem(6))
    rules = poker.Rules.preset("omaha")
    omaha = envs.vector_env("poker", GAMES, rules=rules, stacks=[range(40, 401)] * 6)
    alone(at_once("vector, pot-limit Omaha for six", omaha))
    theirs = at_once("Gymnasium", gymnasium.make_vec("Blackjack-v1", 64, "sync"), hit_or_stand=True)
    blackjack = envs.vector_env("blackjack", GAMES)
    compare(at_once("vector, blackjack, hit or stand", blackjack, hit_or_stand=True), theirs, 100)
    compare(at_once("vector, blackjack, any action", blackjack), theirs, 100)

    compare(in_turns("poker"), heads_up)
    compare(in_turns("poker"), rlcard_holdem())
    theirs = alone_at("Gymnasium", gymnasium.make("Blackjack-v1").unwrapped)
    compare(alone_at("blackjack", envs.gymnasium_env("blackjack")), theirs, 1)
    for name in ("hearts", "euchre", "spades"):
        alone(in_turns(name))
    alone(alone_at("klondike", envs.gymnasium_env("klondike")))


if __name__ == "__main__":
    main()
