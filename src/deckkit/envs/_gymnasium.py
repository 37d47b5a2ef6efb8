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

_MOST_STEPS = 1000


class OnePlayerEnv(gymnasium.Env[Any, Any]):
    """Many trainers know no masks, so a masked action is played as the most passive legal one.

    If it changed nothing, an agent could put off a loss for ever.
    """

    metadata = {"render_modes": RENDER_MODES, "render_fps": 1}  # noqa: RUF012

    def __init__(self, coding: Coding, render_mode: str | None) -> None:
        self.render_mode = checked_render_mode(render_mode)
        self.action_space = gymnasium.spaces.Discrete(coding.actions)
        if coding.counts is None:
            self.observation_space = gymnasium.spaces.Box(
                0, 1, (coding.observation_size,), np.float32
            )
        else:
            self.observation_space = gymnasium.spaces.MultiDiscrete(list(coding.counts))
        self._coding = coding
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
        if self.np_random is not self._source:  # It is new, from a seed or from being set.
            self._source = self.np_random
            game_id = int(self.np_random.integers(2**63)) if seed is None else seed
            self._game = self._coding.next_round(None, game_id)
        else:
            self._game = self._coding.next_round(self._game, 0)
        self._steps, self._paid = 0, 0.0
        return self._look(is_over=False)

    def step(self, action: Any) -> tuple[NDArray[Any], float, bool, bool, dict[str, Any]]:
        if not self._choices:
            raise IllegalActionError("no episode is in play: call reset first")
        game = self._game
        number = self._coding.number_of(action)
        is_legal = number in self._choices
        if game.turn is not None:
            game.play(self._choices[number if is_legal else self._coding.stand_in(self._choices)])
        is_over = game.turn is None
        payoff = float(game.payoffs[0])
        reward, self._paid = payoff - self._paid, payoff
        self._steps += 1
        observation, info = self._look(is_over=is_over)
        info["illegal_action"] = not is_legal
        return observation, reward, is_over, not is_over and self._steps >= _MOST_STEPS, info

    def _look(self, *, is_over: bool) -> tuple[NDArray[Any], dict[str, Any]]:
        coding = self._coding
        self.view = view = self._game.view(0)
        self._choices = {} if is_over else coding.choices(view)
        if self.render_mode == "human":
            self.render()
        return coding.observe(view), {"action_mask": coding.mask(self._choices)}

    def play(self, action: object) -> tuple[NDArray[Any], float, bool, bool, dict[str, Any]]:
        """Step with one of the game's own actions, such as a bot's, in place of a number."""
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
