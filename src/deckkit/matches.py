"""Duplicate-deal matches between bots, for any game."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import TypeVar, cast

import attrs
import numpy as np

from deckkit._support import blocks
from deckkit._support.blocks import Progress
from deckkit._support.checks import whole_number
from deckkit.arrays import FloatArray
from deckkit.errors import ArgumentError
from deckkit.game import ActionT, Bot, Game, ViewT, play_bots
from deckkit.randomness import Purpose, RngLike, side_stream, to_game_id

GameT = TypeVar("GameT")

_DEALS_AT_ONCE = 16
_STANDARD_ERRORS_FOR_95_PERCENT = 1.96


@attrs.frozen
class MatchResult:
    """The result of :func:`duplicate_match`: each bot's mean score a round, over all seats."""

    deals: int
    """How many different deals were played."""
    mean: tuple[float, ...]
    """Each bot's mean score, in the order that the bots were given."""
    stderr: tuple[float, ...]
    """The standard error of each mean."""
    game_id: int
    """The ``rng`` that deals this match again."""

    def interval(self, bot: int = 0) -> tuple[float, float]:
        """Return the 95% interval of a bot's mean."""
        margin = _STANDARD_ERRORS_FOR_95_PERCENT * self.stderr[bot]
        return self.mean[bot] - margin, self.mean[bot] + margin


def duplicate_match(
    deal: Callable[[int], GameT],
    bots: Sequence[Bot[ViewT, ActionT]],
    score: Callable[[GameT], Sequence[float]],
    deals: int,
    *,
    rng: RngLike = None,
    workers: int = 1,
    progress: Progress | None = None,
) -> MatchResult:
    """Play each deal once for each rotation of the bots round the seats, so that luck cancels.

    :param deal: given a game ID, returns a :class:`Game` with one round dealt.
    :param score: given the finished game, returns each seat's score.

    >>> from deckkit import duplicate_match, tricks
    >>> def deal(game_id):
    ...     game = tricks.Euchre(rng=game_id)
    ...     game.deal()
    ...     return game
    >>> bots = [tricks.euchre_bot, lambda view: view.legal_actions[0]] * 2
    >>> result = duplicate_match(deal, bots, lambda game: game.results, deals=20, rng=1)
    >>> result.mean[0] > result.mean[1]
    True
    """
    deals = whole_number("deals", deals, 2, blocks.MOST_TRIALS)
    game_id = to_game_id(rng)
    if not isinstance(bots, Sequence) or len(bots) < 2 or not all(map(callable, bots)):
        raise ArgumentError("a match needs a list of two or more bots")

    def play_seating(deal_id: int, shift: int) -> FloatArray:
        """Play a deal with bot number ``shift`` in seat 0, and return each bot's score."""
        game = deal(deal_id)
        playing = cast("Game[ViewT, ActionT]", game)
        if playing.turn is None and not playing.events:
            raise ArgumentError("deal must return a game whose round has been dealt")
        play_bots(playing, [*bots[shift:], *bots[:shift]])
        scores = np.array(score(game), np.float64)
        if scores.shape != (len(bots),):
            raise ArgumentError(f"there are {len(bots)} bots, but {scores.size} scores")
        return np.roll(scores, shift)

    def play_deal(deal_id: int) -> FloatArray:
        """Return each bot's mean score over every seating of one deal."""
        seatings = np.array([play_seating(deal_id, shift) for shift in range(len(bots))])
        mean_scores: FloatArray = seatings.mean(axis=0)
        return mean_scores

    def play_block(start: int, stop: int) -> FloatArray:
        """Return two rows: the sum of each bot's scores, and the sum of their squares."""
        scores = np.array([play_deal(deal_id) for deal_id in _deal_ids(game_id, start, stop)])
        return np.array([scores.sum(axis=0), (scores**2).sum(axis=0)])

    sums = np.zeros((2, len(bots)))
    for block_sums in blocks.in_blocks(play_block, deals, _DEALS_AT_ONCE, workers, progress):
        sums += block_sums
    mean, mean_square = sums / deals
    variance = np.maximum(mean_square - mean**2, 0)  # Rounding could take it below zero.
    stderr = np.sqrt(variance / (deals - 1))
    return MatchResult(deals, tuple(mean.tolist()), tuple(stderr.tolist()), game_id)


def _deal_ids(game_id: int, start: int, stop: int) -> list[int]:
    """Return a 64-bit game ID for each deal in a block of the match."""
    halves = side_stream(game_id, Purpose.MATCH, start).integers(2**32, 2 * (stop - start))
    return [high << 32 | low for high, low in halves.reshape(-1, 2).tolist()]
