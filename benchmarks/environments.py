"""Steps a second of the learning environments, with random legal actions and every observation.

The peers are RLCard's no-limit hold'em, and Gymnasium's own blackjack without its wrappers.
"""

from measure import Work, alone, compare, heading

# isort: split
import random

import gymnasium
import rlcard

from deckkit import envs

STEPS = 3000


def in_turns(name: str) -> Work:
    env = envs.pettingzoo_env(name)
    env.reset(seed=1)

    def steps() -> None:
        for _ in range(STEPS):
            if env.terminations[env.agent_selection]:
                env.reset()
            mask = env.observe(env.agent_selection)["action_mask"]
            env.step(random.choice(mask.nonzero()[0].tolist()))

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


def rlcard_holdem() -> Work:
    env = rlcard.make("no-limit-holdem", config={"seed": 1})

    def steps() -> None:
        state, _ = env.reset()
        for _ in range(STEPS):
            if env.is_over():
                state, _ = env.reset()
            state, _ = env.step(random.choice(list(state["legal_actions"])))

    return Work("RLCard", steps, STEPS)


def main() -> None:
    heading("Environments")
    compare(in_turns("poker"), rlcard_holdem(), 2)
    theirs = alone_at("Gymnasium", gymnasium.make("Blackjack-v1").unwrapped)
    compare(alone_at("blackjack", envs.gymnasium_env("blackjack")), theirs, 1)
    for name in ("hearts", "euchre", "spades"):
        alone(in_turns(name))
    alone(alone_at("klondike", envs.gymnasium_env("klondike")))


if __name__ == "__main__":
    main()
