"""Learn blackjack from nothing, on thousands of tables, and score the chart that comes of it.

Each round opens with a random action, and goes on with the best actions known. What it wins is
credited to that first action. Needs the rl extra. Give a number of lessons; the default takes some
seconds.
"""

import sys

import numpy as np

from deckkit import blackjack as bj
from deckkit import envs

# Without a cut card every round comes from a full shoe, as the exact value assumes.
RULES = bj.Rules(decks=6, penetration=0, insurance=False)
TABLES, STEPS_IN_A_LESSON = 8192, 100
HIT, STAND, DOUBLE, SPLIT = range(4)
PHASE, PLAY = 6, 0
SHAPE = 32, 2, 11, 7  # The total, whether it is soft, the upcard, and the action.
MEMORY = 0.9  # Old lessons fade, since their later actions were worse.


def learn(lessons: int) -> np.ndarray:
    """Return the mean win of each action in each situation."""
    env = envs.vector_env("blackjack", TABLES, rules=RULES)
    observations, info = env.reset(seed=1)
    random = np.random.default_rng(1)
    won, tried = np.zeros((2, np.prod(SHAPE)))
    values = np.zeros(SHAPE)
    is_opening, first_choices = np.ones(TABLES, bool), np.zeros(TABLES, int)
    for _ in range(lessons):
        won, tried = MEMORY * won, MEMORY * tried
        for _ in range(STEPS_IN_A_LESSON):
            situations = np.ravel_multi_index(observations.T[:3], SHAPE[:3])
            appeal = values.reshape(-1, SHAPE[3]).take(situations, axis=0)
            appeal[is_opening] = random.random((is_opening.sum(), SHAPE[3]))
            actions = np.where(info["action_mask"], appeal, -np.inf).argmax(axis=1)
            choices = situations * SHAPE[3] + actions
            choices[observations[:, PHASE] != PLAY] = 0  # The deal decided, so no action counts.
            first_choices = np.where(is_opening, choices, first_choices)

            observations, rewards, is_opening, _, info = env.step(actions)
            won += np.bincount(first_choices, rewards, len(won))
            tried += np.bincount(first_choices, is_opening, len(won))
        values = (won / np.maximum(tried, 1)).reshape(SHAPE)
    return values


def chart_of(values: np.ndarray) -> bj.Chart:
    def cell(value: np.ndarray, is_pair: bool) -> str:
        if is_pair and value[SPLIT] > value[:SPLIT].max():
            return "P"
        plain = "H" if value[HIT] > value[STAND] else "S"
        return f"D{plain.lower()}" if value[DOUBLE] > value[:DOUBLE].max() else plain

    hands = {f"hard {total}": (total, 0) for total in range(5, 21)}
    hands |= {f"soft {total}": (total, 1) for total in range(13, 21)}
    hands |= {f"pair {card}": (2 * card, 0) for card in range(2, 11)} | {"pair A": (12, 1)}
    lines = ["hand,A,2,3,4,5,6,7,8,9,T"]
    for name, hand in hands.items():
        cells = [cell(value, name.startswith("pair")) for value in values[hand][1:]]
        lines.append(",".join([name, *cells]))
    return bj.Chart.from_csv("\n".join(lines))


def main() -> None:
    lessons = int(sys.argv[1]) if len(sys.argv) > 1 else 30
    learnt = bj.expected_value(RULES, strategy=chart_of(learn(lessons)))
    basic = bj.expected_value(RULES, strategy=bj.basic_strategy(RULES))
    print(f"Learnt from {lessons * STEPS_IN_A_LESSON * TABLES:,} steps: {learnt:+.3%} a round")
    print(f"Basic strategy: {basic:+.3%}, which is {100 * (basic - learnt):.3f} points better")


if __name__ == "__main__":
    main()
