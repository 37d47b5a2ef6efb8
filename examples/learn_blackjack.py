"""Learn blackjack with a table of Q-values, and score what was learnt against the exact value.

Needs the rl extra. Give a number of rounds to learn from; the default takes some seconds.
"""

import random
import sys
from collections import defaultdict

from deckkit import blackjack as bj
from deckkit import envs
from deckkit.arrays import Int8Array, IntArray

# Without a cut card every round comes from a full shoe, as the exact value assumes.
RULES = bj.Rules(decks=6, penetration=0)
EXPLORING = 0.2


def situation(observation: IntArray, info: dict[str, Int8Array]) -> tuple[bytes, list[int]]:
    """Return the total, its softness, the upcard and any pair; and the legal actions."""
    return observation[:4].tobytes(), info["action_mask"].nonzero()[0].tolist()


def main() -> None:
    rounds = int(sys.argv[1]) if len(sys.argv) > 1 else 100_000
    env = envs.gymnasium_env("blackjack", rules=RULES)
    env.reset(seed=1)
    chooser = random.Random(1)
    values: defaultdict[tuple[bytes, int], float] = defaultdict(float)
    visits: defaultdict[tuple[bytes, int], int] = defaultdict(int)

    def play_round(*, learning: bool) -> float:
        state, legal = situation(*env.reset())
        won = 0.0
        while legal:
            action = max(legal, key=lambda action: values[state, action])
            if learning and chooser.random() < EXPLORING:
                action = chooser.choice(legal)
            observation, reward, _, _, info = env.step(action)
            taken, won = (state, action), won + reward
            state, legal = situation(observation, info)
            if learning:
                later = max((values[state, following] for following in legal), default=0)
                visits[taken] += 1
                values[taken] += (reward + later - values[taken]) / visits[taken]
        return won

    for _ in range(rounds):
        play_round(learning=True)
    results = [play_round(learning=False) for _ in range(rounds)]
    mean = sum(results) / rounds
    margin = 1.96 * (sum((won - mean) ** 2 for won in results) / (rounds - 1) / rounds) ** 0.5
    print(f"Learnt from {rounds:,} rounds: {mean:+.2%} a round, give or take {margin:.2%}")
    print(f"Best play, exactly: {bj.expected_value(RULES):+.2%}")


if __name__ == "__main__":
    main()
