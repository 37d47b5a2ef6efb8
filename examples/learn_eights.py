"""Learn Crazy Eights against a random player, with a linear policy. It needs the rl extra."""

from typing import Any

import numpy as np
from crazy_eights import CrazyEights

from deckkit import envs, packs

ROUNDS_TO_LEARN, ROUNDS_TO_TEST, LEARNING_RATE = 500, 2000, 0.3

env = envs.pettingzoo_env(CrazyEights)
random = np.random.default_rng(1)

# Luck decides most rounds, so a weight for every card would take hours to learn. Here there are
# two: for playing a wild card, and for each card held in the suit that an action leaves to follow.
is_wild = np.array([name.startswith("go_wild card") for name in env.action_names])
follows = np.zeros((len(env.action_names), len(env.observation_names)))
for card in packs.STANDARD:
    held = env.observation_names.index(f"zone hand 0: {card}")
    follows[env.action_names.index(f"go_wild suit: {card.suit}"), held] = 1
    for other in packs.STANDARD:
        follows[env.action_names.index(f"shed card: {other}"), held] = other.suit is card.suit
weights = np.zeros(2)


def play_round(seed: int, *, is_learning: bool) -> bool:
    """Play a round in one seat, and return whether it was won. Learn by REINFORCE."""
    env.reset(seed=seed)
    learner = env.agents[seed % 2]
    gradient: Any = 0
    while not (env.terminations[learner] or env.truncations[learner]):
        actions = env.view(env.agent_selection).legal_actions
        if env.agent_selection != learner or len(actions) == 1:
            env.play(actions[random.integers(len(actions))])
            continue
        seen = env.observe(learner)
        legal = seen["action_mask"].nonzero()[0]
        features = np.column_stack([is_wild[legal], follows[legal] @ seen["observation"]])
        chances = np.exp(features @ weights)
        chances /= chances.sum()
        pick = random.choice(len(legal), p=chances) if is_learning else chances.argmax()
        gradient += features[pick] - chances @ features
        env.step(legal[pick])
    has_won = bool(env.rewards[learner] > 0)
    if is_learning:
        weights[:] += LEARNING_RATE * (has_won - 0.5) * gradient
    return has_won


for seed in range(ROUNDS_TO_LEARN):
    play_round(seed, is_learning=True)
new_deals = range(ROUNDS_TO_LEARN, ROUNDS_TO_LEARN + ROUNDS_TO_TEST)
share = np.mean([play_round(seed, is_learning=False) for seed in new_deals])
margin = 1.96 * np.sqrt(share * (1 - share) / ROUNDS_TO_TEST)
print(f"Weights: {weights[0]:.1f} for a wild card, {weights[1]:.1f} for each card in the suit.")
print(f"After {ROUNDS_TO_LEARN} rounds it wins {share:.1%} ± {margin:.1%}; random play wins half.")
