"""Gymnasium's interface, for many games that step together."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import numpy as np
from gymnasium import spaces
from gymnasium.vector import AutoresetMode, VectorEnv
from gymnasium.vector.utils import batch_space

from deckkit._core.coding import Coding, ManyGames
from deckkit._support.checks import is_integer, quote
from deckkit.arrays import IntArray
from deckkit.envs._gymnasium import observation_space_of
from deckkit.errors import ArgumentError, IllegalActionError
from deckkit.randomness import to_game_id

if TYPE_CHECKING:
    from numpy.typing import NDArray


class ManyGamesEnv(VectorEnv[Any, Any, Any]):
    """A finished game is dealt again in the same step, so every row always has a choice."""

    metadata = {"autoreset_mode": AutoresetMode.SAME_STEP, "render_modes": []}  # noqa: RUF012

    def __init__(self, coding: Coding, games: ManyGames, num_envs: int) -> None:
        self.num_envs = num_envs
        self.single_action_space = spaces.Discrete(coding.actions)
        self.single_observation_space = observation_space_of(coding)
        self.action_space = batch_space(self.single_action_space, num_envs)
        self.observation_space = batch_space(self.single_observation_space, num_envs)
        self._coding, self._games = coding, games
        self._has_started = False

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[NDArray[Any], dict[str, Any]]:
        if options:
            raise ArgumentError("this reset takes no options: give them to vector_env")
        if seed is not None and not (is_integer(seed) and seed >= 0):
            raise ArgumentError(f"one seed of 0 or more serves all the games, not {quote(seed)}")
        super().reset(seed=None if seed is None else to_game_id(seed))
        self._games.start(self.np_random)
        self._has_started = True
        return self._games.observe(), self._games.info()

    def step(
        self, actions: Any
    ) -> tuple[NDArray[Any], NDArray[Any], NDArray[Any], NDArray[Any], dict[str, Any]]:
        self._require_start()
        rewards, is_over, more_info = self._games.step(self._checked(actions))
        info = self._games.info() | more_info
        if "final_obs" in info:  # Gymnasium's wrappers look for these beside it.
            info |= {"_final_obs": is_over, "final_info": {}, "_final_info": is_over}
        return self._games.observe(), rewards, is_over, np.zeros_like(is_over), info

    def state(self) -> NDArray[Any]:
        """Return every seat's observation, side by side in order of seat."""
        self._require_start()
        return np.hstack([self._games.observe(seat) for seat in range(self._coding.seats)])

    def action_masks(self) -> NDArray[np.bool_]:
        self._require_start()
        return np.asarray(self._games.info()["action_mask"], np.bool_)

    def _require_start(self) -> None:
        if not self._has_started:
            raise IllegalActionError("no game is in play: call reset first")

    def _checked(self, actions: object) -> IntArray:
        numbers = np.asarray(actions)
        if numbers.shape != (self.num_envs,) or numbers.dtype.kind not in "iu":
            raise ArgumentError(
                f"actions must be {self.num_envs:,} whole numbers, one for each game, not "
                f"{numbers.dtype} in shape {numbers.shape}"
            )
        if numbers.min() < 0 or numbers.max() >= self._coding.actions:
            game = int(((numbers < 0) | (numbers >= self._coding.actions)).argmax())
            raise ArgumentError(
                f"an action is from 0 to {self._coding.actions - 1}, not "
                f"{quote(int(numbers[game]))} as in game {game}"
            )
        return numbers.astype(np.int64, copy=False)
