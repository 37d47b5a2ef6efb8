"""A Monte Carlo player for any game whose views can be sampled."""

from __future__ import annotations

import math
import zlib
from collections.abc import Callable, Collection, Sequence
from copy import copy
from random import Random
from typing import Any

import numpy as np

from deckkit._support.checks import quote, whole_number
from deckkit.errors import ArgumentError, IllegalActionError
from deckkit.game import ActionT, SearchableView
from deckkit.randomness import RngLike, to_game_id

_MOST_ROLLOUTS = 10**7
_ROLLOUTS_AN_ACTION = 8
"""The budget is spread over no more actions than can each have about this many."""
_LONGEST_ROLLOUT = 2000
"""After so many actions a round is scored as it stands, in case it would never end."""
_HARD_ROLLOUTS = 120
"""The hard level's rollouts. The longest searches then take about half a second."""
_STANDARD_ERRORS_TO_OVERRULE = 1.0


class SearchBot:
    """A bot that tries its actions in games sampled from its view, and takes the best.

    Each *rollout* takes an action in a sampled game and plays the round out. It scores the seat's
    payoff less the mean of the others'. All actions are tried in the same games, and the worse half
    is dropped in stages. The same view always gets the same answer.

    :param rollouts: how many it may play for one decision.
    :param policy: a bot that plays every seat in the rollouts; by default they play at random. The
        policy's own action is kept unless another does clearly better.

    >>> from deckkit import SearchBot, play_bots, tricks
    >>> game = tricks.Euchre(rng=1)
    >>> game.deal()
    >>> search = SearchBot(rollouts=50, policy=tricks.euchre_bot, rng=1)
    >>> play_bots(game, [search, tricks.euchre_bot] * 2)
    >>> game.turn is None
    True
    """

    def __init__(
        self,
        rollouts: int = 200,
        *,
        policy: Callable[[Any], object] | None = None,
        rng: RngLike = None,
    ) -> None:
        if policy is not None and not callable(policy):
            raise ArgumentError(f"policy must be a bot, not {quote(policy)}")
        self._rollouts = whole_number("rollouts", rollouts, 2, _MOST_ROLLOUTS)
        self._policy = policy
        self._seed = to_game_id(rng)

    def __repr__(self) -> str:
        return f"SearchBot(rollouts={self._rollouts})"

    def __call__(self, view: SearchableView[ActionT], /) -> ActionT:
        if not hasattr(view, "sample_game"):
            raise ArgumentError(f"expected a view with sample_game, not {quote(view)}")
        options = view.legal_actions
        if not options:
            raise IllegalActionError("it is not this seat's turn")
        legal = _indexable(options)
        if len(legal) == 1:
            return legal[0]
        situation = f"{view.seat}/{len(view.events)}/{view.events[-3:]}/{legal[0]}/{legal[-1]}"
        random = Random(self._seed << 32 | zlib.crc32(situation.encode(errors="replace")))
        actions: list[ActionT] = self._candidates(view, legal, random)
        return actions[self._best(view, actions, random)]

    def _candidates(
        self, view: SearchableView[Any], legal: Sequence[Any], random: Random
    ) -> list[Any]:
        """List the actions to try, with the policy's first."""
        most = max(2, self._rollouts // _ROLLOUTS_AN_ACTION)
        if len(legal) <= most:
            actions = list(legal)
        else:  # Lists tend to start with the plain actions, and to end with the largest.
            # Half the places are left to chance, so that no action is always passed over.
            ends = [0, 1, 2, len(legal) - 1][: most // 2]
            places = dict.fromkeys([*ends, *random.sample(range(len(legal)), most)])
            actions = [legal[place] for place in list(places)[:most]]
        if self._policy is None:
            return actions
        usual = self._policy(view)
        return [usual, *(action for action in actions if str(action) != str(usual))][:most]

    def _best(self, view: SearchableView[Any], actions: list[Any], random: Random) -> int:
        scores: list[list[float]] = [[] for _ in actions]
        left = list(range(len(actions)))
        budget = self._rollouts
        stages = math.ceil(math.log2(len(actions)))
        for stages_left in range(stages, 0, -1):
            worlds = max(budget // stages_left // len(left), int(stages_left == stages))
            budget -= worlds * len(left)
            for _ in range(worlds):
                world, luck = view.sample_game(random.getrandbits(64)), random.getrandbits(64)
                for index in left:
                    scores[index].append(
                        self._roll_out(world, view.seat or 0, actions[index], luck)
                    )
            left.sort(key=lambda index: -sum(scores[index]))
            best = left[0]
            left = left[: math.ceil(len(left) / 2)]
            if self._policy is not None and 0 not in left:
                left.append(0)  # It is what the winner must beat.
        if self._policy is None or best == 0:
            return best
        gains = np.subtract(scores[best], scores[0])
        error = gains.std() / math.sqrt(max(1, len(gains) - 1))
        return best if gains.mean() > _STANDARD_ERRORS_TO_OVERRULE * error else 0

    def _roll_out(self, world: Any, seat: int, action: object, luck: int) -> float:
        game, policy = copy(world), self._policy
        game.play(action)
        chance = Random(luck).random
        for _ in range(_LONGEST_ROLLOUT):
            if game.turn is None:
                break
            legal = _indexable(game.legal_actions)
            if policy is None or len(legal) == 1:
                game.play(legal[int(chance() * len(legal))])
            else:
                game.play(policy(game.view(game.turn)))
        payoffs = list(map(float, game.payoffs))
        own = payoffs.pop(seat)
        return own - sum(payoffs) / len(payoffs) if payoffs else own


def normal_and_hard(
    bot: Callable[[Any], object],
) -> dict[str, Callable[[Any, RngLike], Callable[[Any], object]]]:
    """Return a game's two levels, for its record: a bot, and a search that is guided by it."""
    return {
        "normal": lambda _rules, _rng: bot,
        "hard": lambda _rules, rng: SearchBot(_HARD_ROLLOUTS, policy=bot, rng=rng),
    }


def _indexable(actions: Collection[ActionT]) -> Sequence[ActionT]:
    return actions if type(actions) is tuple or isinstance(actions, Sequence) else list(actions)
