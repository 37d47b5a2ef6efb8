"""Playing heads-up by solving each round of betting, for the whole of both ranges.

The hands are sorted into a few classes, and the round is solved between those. Each action then
narrows its player's range by the solution's own frequencies, which gives the next round's ranges.
The bot looks at its cards only at the very end, to find their class.

All that comes before that is public, so a solved round can be kept for the next decision.
"""

from __future__ import annotations

from collections.abc import Hashable
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from deckkit.arrays import FloatArray, IntArray
from deckkit.poker._bots.beliefs import TRAPS, percentiles
from deckkit.poker._bots.decisions import Decision, Leanings
from deckkit.poker._bots.hand_models import HandModel, StreetHands, model_for
from deckkit.poker._bots.round_games import Round, RoundGame, read_rounds
from deckkit.poker._play.actions import CALL, FOLD, RaiseTo
from deckkit.poker._play.rules import Rules
from deckkit.poker._play.view import View
from deckkit.poker._solver.small_game import Choice, Ending, Line, solve_small_game
from deckkit.randomness import RandomStream

_CLASS_PERCENTILES = np.array([
    5, 11, 18, 25, 32, 39, 45, 51, 57, 62, 67, 72, 76, 80, 84, 87, 90, 92.5, 94.5, 96, 97.3, 98.3,
    99.1, 99.7,
]) / 100  # fmt: skip
"""Where each class ends. They are finer at the top, where large bets are decided."""
_ITERATIONS = 80
_RARE = 0.04
"""An action that is taken less often than this is mostly left over from the early iterations."""
_DOUBT = 0.1
"""The chance, in each round, that the other player's actions say nothing about their hand."""
_LEAST_SHARE = 1e-3
"""Every hand keeps this much of its share of a range, so that each class has a strategy."""
# With betting to come, the better hand wins more than its equity, and so does the last to act.
_EDGE_GROWTH = 1.25
_POSITION_EDGE = 0.07


class _Matchup(NamedTuple):
    """What stays the same through a hand. ``bot`` is 0 or 1, as in ``round_games``."""

    model: HandModel
    rules: Rules
    bot: int
    leanings: Leanings


class _Plan(NamedTuple):
    """A solved round. Lists are by player."""

    lowest_scores: FloatArray
    """Of each class."""
    class_weights: list[FloatArray]
    edges: FloatArray
    frequencies: dict[Line, dict[Hashable, FloatArray]]

    def chance_of(self, played: Round, player: int) -> FloatArray:
        """Return how likely each class is to act as a player has in the round."""
        chances = np.ones(len(self.lowest_scores))
        for index, actor in enumerate(played.actors):
            if actor == player:
                chances *= self.frequencies[played.line[:index]][played.line[index]]
        return chances + 1e-12


def decide_by_solving(view: View, leanings: Leanings, random: RandomStream) -> Decision | None:
    """Decide on a bet, or return ``None`` if this is not a round that it can solve."""
    model = model_for(view.rules)
    found = None if model is None or view.legal_actions.draws else read_rounds(view)
    if model is None or found is None:
        return None
    bot, rounds = found
    matchup = _Matchup(model, view.rules, bot, leanings)
    now = rounds[-1]
    plan = _plan_for(matchup, rounds)
    if plan is None or now.line not in plan.frequencies:
        return None
    score = model.score_of(view.cards, model.hands_on(now.street, now.board))
    own_class = _classes_of(np.array([score]), plan.lowest_scores)[0]
    options = plan.frequencies[now.line]
    up_to = np.cumsum([frequency[own_class] for frequency in options.values()])
    action = list(options)[up_to.searchsorted(up_to[-1] * (random.below(1000) + 0.5) / 1000)]

    against = plan.class_weights[1 - bot] * plan.chance_of(now, 1 - bot)
    edges = -plan.edges[:, own_class] if bot else plan.edges[own_class]
    equity = float(np.clip((1 + edges @ against / against.sum()) / 2, 0, 1))
    legal = view.legal_actions
    if isinstance(action, int) and legal.min_raise_to and legal.max_raise_to:
        amount = min(max(action, legal.min_raise_to), legal.max_raise_to)
        return Decision(RaiseTo(amount), "value" if equity >= 0.5 else "bluff", equity)
    if not legal.to_call:
        return Decision(CALL, "check", equity)
    return Decision(FOLD, "fold", equity) if action == "fold" else Decision(CALL, "call", equity)


def _plan_for(matchup: _Matchup, rounds: tuple[Round, ...]) -> _Plan | None:
    """Solve the last of some rounds, if it had only these two players."""
    *earlier, now = rounds
    if now.start is None:
        return None
    game = RoundGame(matchup.rules, now.start, matchup.bot, matchup.leanings).including(now.line)
    before_any_action = now._replace(line=(), actors=(), habits=())
    return None if game is None else _solved(matchup, (*earlier, before_any_action), game)


@lru_cache(maxsize=512)
def _solved(matchup: _Matchup, rounds: tuple[Round, ...], game: Choice) -> _Plan:
    now = rounds[-1]
    hands = matchup.model.hands_on(now.street, now.board)
    ranges = _ranges_before(matchup, rounds, hands)
    lowest_scores = _lowest_scores(hands, ranges)
    classes = _classes_of(hands.scores, lowest_scores)
    weights = [np.bincount(classes, own).astype(float) for own in ranges]
    edges = matchup.model.edges(hands, classes, ranges)
    realised = np.clip(_EDGE_GROWTH * edges - _POSITION_EDGE * (1 - edges**2), -1, 1)
    frequencies = solve_small_game(
        game, np.outer(weights[0], weights[1]), [edges, realised], _ITERATIONS
    )
    _make_playable(matchup.bot, game, (), frequencies)
    return _Plan(lowest_scores, weights, edges, frequencies)


def _make_playable(
    bot: int,
    choice: Choice,
    line: Line,
    frequencies: dict[Line, dict[Hashable, FloatArray]],
) -> None:
    """Drop the bot's rare actions, and set traps where the solution sees no use for them."""
    following = dict(choice.options)
    if choice.player == bot:
        shares = np.array(list(frequencies[line].values()))
        shares[shares < _RARE] = 0
        passive = following["call"]
        if isinstance(passive, Ending) and passive.showdown:  # A later round can pay a trap off.
            call = list(following).index("call")
            shares[call] += TRAPS * shares[call + 1 :].sum(axis=0)
            shares[call + 1 :] *= 1 - TRAPS
        frequencies[line] = dict(zip(following, shares / shares.sum(axis=0), strict=True))
    for action, after in choice.options:
        if isinstance(after, Choice):
            _make_playable(bot, after, (*line, action), frequencies)


def _ranges_before(
    matchup: _Matchup, rounds: tuple[Round, ...], hands: StreetHands
) -> list[FloatArray]:
    """Return both ranges at the start of the last round. Each adds up to 1."""
    ranges = _ranges_after(matchup, rounds[:-1]) if len(rounds) > 1 else [hands.is_possible] * 2
    if draws := rounds[-1].draws:
        ranges = list(map(matchup.model.after_draw, ranges, draws))
    anything = _LEAST_SHARE * _shares(hands.is_possible)
    return [_shares(_shares(own * hands.is_possible) + anything) for own in ranges]


@lru_cache(maxsize=32)
def _ranges_after(matchup: _Matchup, rounds: tuple[Round, ...]) -> list[FloatArray]:
    now = rounds[-1]
    hands = matchup.model.hands_on(now.street, now.board)
    before = _ranges_before(matchup, rounds, hands)
    after = before.copy()
    plan = _plan_for(matchup, rounds)
    if plan is not None and all(now.line[:end] in plan.frequencies for end in range(len(now.line))):
        classes = _classes_of(hands.scores, plan.lowest_scores)
        after = [own * plan.chance_of(now, player)[classes] for player, own in enumerate(before)]
    else:
        for actor, habit in zip(now.actors, now.habits, strict=True):
            after[actor] = after[actor] * habit.likelihood(percentiles(hands.scores, after[actor]))
    other = 1 - matchup.bot
    after[other] = (1 - _DOUBT) * _shares(after[other]) + _DOUBT * before[other]
    return after


def _shares(weights: FloatArray) -> FloatArray:
    return np.asarray(weights / weights.sum())


def _lowest_scores(hands: StreetHands, ranges: list[FloatArray]) -> FloatArray:
    """Return the lowest score of each class. Hands that tie are in the same one."""
    is_possible = hands.is_possible > 0
    scores, levels = np.unique(hands.scores[is_possible], return_inverse=True)
    at_level = np.bincount(levels, (ranges[0] + ranges[1])[is_possible] / 2)
    classes = _CLASS_PERCENTILES.searchsorted(at_level.cumsum() - at_level / 2)
    return np.asarray(scores[np.unique(classes, return_index=True)[1]])


def _classes_of(scores: FloatArray, lowest_scores: FloatArray) -> IntArray:
    return np.asarray(lowest_scores[1:].searchsorted(scores, side="right"))
