"""PettingZoo's interface, for a game whose seats take turns."""

from __future__ import annotations

from typing import Any

import numpy as np
from gymnasium import spaces
from pettingzoo import AECEnv  # type: ignore[import-untyped]

from deckkit._core.coding import RENDER_MODES, Coding, checked_render_mode, rendered
from deckkit._support.checks import unknown_name
from deckkit.errors import ArgumentError, IllegalActionError
from deckkit.randomness import to_game_id


class TurnTakingEnv(AECEnv):  # type: ignore[misc]
    def __init__(self, name: str, coding: Coding, max_steps: int, render_mode: str | None) -> None:
        super().__init__()
        self.metadata = {
            "name": f"deckkit_{name}_v1",
            "render_modes": RENDER_MODES,
            "is_parallelizable": False,
        }
        self.render_mode = checked_render_mode(render_mode)
        self.possible_agents = [f"player_{seat}" for seat in range(coding.seats)]
        self.agents: list[str] = []
        self.agent_selection = self.possible_agents[0]
        self.action_spaces = {
            agent: spaces.Discrete(coding.actions) for agent in self.possible_agents
        }
        self.observation_spaces = {
            agent: spaces.Dict(
                observation=spaces.Box(0, 1, (coding.observation_size,), np.float32),
                action_mask=spaces.Box(0, 1, (coding.actions,), np.int8),
            )
            for agent in self.possible_agents
        }
        self.state_space = spaces.Box(0, 1, (coding.seats * coding.observation_size,), np.float32)
        self.action_names = coding.action_names
        self.observation_names = coding.observation_names
        """What each number and each entry means, in a game that is numbered from its class."""
        self._coding, self._max_steps = coding, max_steps
        self._steps = 0
        self._paid = [0.0] * coding.seats
        self._seats = {agent: seat for seat, agent in enumerate(self.possible_agents)}
        self._game: Any = None
        self.np_random = np.random.default_rng()
        """Gives the game IDs, apart from a seed's own."""
        self._source: object = None
        """The ``np_random`` that the game came from."""
        self._turn_view: Any = None
        self._choices: dict[int, object] = {}

    def observation_space(self, agent: str) -> spaces.Dict:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> spaces.Discrete[Any]:
        return self.action_spaces[agent]

    def reset(self, seed: int | None = None, options: dict[str, Any] | None = None) -> None:
        chosen = self._coding.checked_options(options)
        random = self.np_random if seed is None else np.random.default_rng(to_game_id(seed))
        game_id = int(random.bit_generator.random_raw()) if seed is None else to_game_id(seed)
        last = self._game if random is self._source else None
        self._game = self._coding.next_round(last, game_id, **chosen)
        self.np_random = self._source = random
        self.agents = self.possible_agents.copy()
        self.rewards = dict.fromkeys(self.agents, 0.0)
        self._cumulative_rewards = dict.fromkeys(self.agents, 0.0)
        self.terminations = dict.fromkeys(self.agents, False)
        self.truncations = dict.fromkeys(self.agents, False)
        self.infos: dict[str, dict[str, Any]] = {agent: {} for agent in self.agents}
        self.agent_selection = self.agents[0]
        self._steps, self._paid = 0, [0.0] * len(self.agents)
        if self._game.turn is None:  # An episode must have a step, even if the deal has ended it.
            self._turn_view, self._choices = None, {0: None}
        else:
            self._ask(self._game.turn)
        if self.render_mode == "human":
            self.render()

    def view(self, agent: str) -> Any:
        """Return an agent's own view, for one of deckkit's bots."""
        if self._game is None:
            raise IllegalActionError("no episode is in play: call reset first")
        seat = self._seats.get(agent)
        if seat is None:
            raise ArgumentError(unknown_name("agent", agent, self._seats))
        return self._turn_view if seat == self._game.turn else self._game.view(seat)

    def observe(self, agent: str) -> dict[str, Any]:
        view = self.view(agent)
        choices = self._choices if agent == self.agent_selection else ()
        return {
            "observation": self._coding.observe(view),
            "action_mask": self._coding.mask(choices),
        }

    def state(self) -> Any:
        """Return every agent's observation, side by side, for a critic that may see them all."""
        views = map(self.view, self.possible_agents)
        return np.concatenate(list(map(self._coding.observe, views)))

    def step(self, action: Any) -> None:
        if not self.agents:
            raise IllegalActionError("no episode is in play: call reset first")
        if self.terminations[self.agent_selection] or self.truncations[self.agent_selection]:
            self._was_dead_step(action)
            return
        number = self._coding.number_of(action)
        if number not in self._choices:
            raise IllegalActionError(
                f"action {number} is masked: choose from {sorted(self._choices)}"
            )
        if self._game.turn is not None:
            for whole in self._coding.completed(self._choices[number]):
                self._game.play(whole)
        self._go_on()

    def play(self, action: object) -> None:
        """Step with one of the game's own actions, such as a bot's, in place of a number."""
        self.view(self.possible_agents[0])  # This raises if there is no game yet.
        if not self._choices:
            raise IllegalActionError("the episode is over: call reset first")
        self._game.play(action)
        self._coding.drop_part()
        self._go_on()

    def _go_on(self) -> None:
        seat = self._game.turn
        self._steps += 1
        if seat is None or self._coding.pays_during_round:
            self._pay()
        if seat is None:
            self._turn_view, self._choices = None, {}
            self.terminations = dict.fromkeys(self.agents, True)
        else:
            self._ask(seat)
            if self._steps >= self._max_steps:
                self._choices = {}
                self.truncations = dict.fromkeys(self.agents, True)
        if self.render_mode == "human":
            self.render()

    def _ask(self, seat: int) -> None:
        self.agent_selection = self.possible_agents[seat]
        self._turn_view = self._game.view(seat)
        self._choices = self._coding.choices(self._turn_view)

    def _pay(self) -> None:
        """Reward each agent with what it has gained since the last step."""
        unit = self._coding.reward_unit()
        earned = [float(payoff / unit) for payoff in self._game.payoffs]
        self._cumulative_rewards[self.agent_selection] = 0.0
        for agent, total, paid in zip(self.agents, earned, self._paid, strict=True):
            self.rewards[agent] = total - paid
            self._cumulative_rewards[agent] += total - paid
        self._paid = earned

    def render(self) -> str | None:
        return rendered(self._coding.describe(self.view(self.agent_selection)), self.render_mode)

    def close(self) -> None:
        """Do nothing, since nothing is held open."""
