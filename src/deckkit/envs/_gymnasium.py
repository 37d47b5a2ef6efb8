"""Gymnasium's interface, for a game of one player."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import gymnasium
import numpy as np

from deckkit._core.coding import RENDER_MODES, Coding, checked_render_mode, rendered
from deckkit._support.checks import quote
from deckkit.errors import IllegalActionError

if TYPE_CHECKING:
    from numpy.typing import NDArray


def observation_space_of(coding: Coding) -> gymnasium.Space[Any]:
    if coding.counts is None:
        return gymnasium.spaces.Box(0, 1, (coding.observation_size,), np.float32)
    return gymnasium.spaces.MultiDiscrete(list(coding.counts))


class OnePlayerEnv(gymnasium.Env[Any, Any]):
    """Many trainers know no masks, so a masked action is played as the most passive legal one.

    If it changed nothing, an agent could put off a loss for ever.
    """

    metadata = {"render_modes": RENDER_MODES, "render_fps": 1}  # noqa: RUF012

    def __init__(self, coding: Coding, max_steps: int, render_mode: str | None) -> None:
        self.render_mode = checked_render_mode(render_mode)
        self.action_space = gymnasium.spaces.Discrete(coding.actions)
        self.observation_space = observation_space_of(coding)
        self.action_names = coding.action_names
        self.observation_names = coding.observation_names
        """What each number and each entry means, in a game that is numbered from its class."""
        self._coding, self._max_steps = coding, max_steps
        self._game: Any = None
        self._source: object = None
        """The ``np_random`` that the game came from."""
        self.view: Any = None
        """The player's own view, for one of deckkit's bots."""
        self._choices: dict[int, object] = {}
        self._steps = 0
        self._paid = 0.0

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[NDArray[Any], dict[str, Any]]:
        if options is not None:
            self._coding.checked_options(options)
        super().reset(seed=seed)
        random = self.np_random  # It is new after a seed, or after being set.
        game_id = int(random.bit_generator.random_raw()) >> 1 if seed is None else seed
        last = self._game if random is self._source else None
        self._game, self._source = self._coding.next_round(last, game_id), random
        self._steps, self._paid = 0, 0.0
        return self._look(is_over=False)

    def step(self, action: Any) -> tuple[NDArray[Any], float, bool, bool, dict[str, Any]]:
        if not self._choices:
            raise IllegalActionError("no episode is in play: call reset first")
        number = self._coding.number_of(action)
        is_legal = number in self._choices
        if self._game.turn is not None:
            choice = self._choices[number if is_legal else self._coding.stand_in(self._choices)]
            for whole in self._coding.completed(choice):
                self._game.play(whole)
        return self._outcome(is_legal=is_legal)

    def _outcome(self, *, is_legal: bool) -> tuple[NDArray[Any], float, bool, bool, dict[str, Any]]:
        game = self._game
        is_over = game.turn is None
        payoff = float(game.payoffs[0])
        reward, self._paid = payoff - self._paid, payoff
        self._steps += 1
        observation, info = self._look(is_over=is_over)
        info["illegal_action"] = not is_legal
        return observation, reward, is_over, not is_over and self._steps >= self._max_steps, info

    def _look(self, *, is_over: bool) -> tuple[NDArray[Any], dict[str, Any]]:
        coding = self._coding
        self.view = view = self._game.view(0)
        # A round that the deal has ended takes one step, since a reset can give no reward.
        self._choices = {} if is_over else coding.choices(view) or {0: None}
        if self.render_mode == "human":
            self.render()
        return coding.observe(view), {"action_mask": coding.mask(self._choices)}

    def play(self, action: object) -> tuple[NDArray[Any], float, bool, bool, dict[str, Any]]:
        """Step with one of the game's own actions, such as a bot's, in place of a number."""
        if self._coding.action_names and self._choices:  # Its choices are parts of actions.
            self._game.play(action)
            self._coding.drop_part()
            return self._outcome(is_legal=True)
        for number, choice in self._choices.items():
            if str(choice) == str(action):
                return self.step(number)
        raise IllegalActionError(f"{quote(str(action))} is not legal now")

    def action_masks(self) -> NDArray[np.bool_]:
        """Return the mask, by the name that Stable-Baselines3's MaskablePPO looks for."""
        return self._coding.mask(self._choices).astype(np.bool_)

    def render(self) -> Any:
        if self.view is None:
            raise IllegalActionError("there is nothing to show: call reset first")
        return rendered(self._coding.describe(self.view), self.render_mode)
