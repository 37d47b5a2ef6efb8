"""The equilibrium of heads-up hold'em when the small blind may only go all in or fold."""

from __future__ import annotations

from functools import lru_cache

import attrs
import numpy as np

from deckkit._support.checks import real_number
from deckkit.errors import ArgumentError
from deckkit.poker._ranges.range import Range
from deckkit.poker._ranges.starting_hands import kind_by_combo
from deckkit.poker._solver.small_game import Choice, Ending, solve_small_game
from deckkit.poker._tournaments import preflop_equities

_DEEPEST = 200
_SMALL_BLIND = 0.5
_ITERATIONS = 800
_DECIMALS = 2
"""Frequencies are rounded to this many, which makes most of them 0 or 1."""


@attrs.frozen
class PushFold:
    """What :func:`push_fold` returns. Amounts are in big blinds."""

    push: Range
    """The hands with which the small blind goes all in."""
    call: Range
    """Those with which the big blind calls."""
    value: float
    """The small blind's mean net."""
    exploitability: float
    """The mean of what the two players could each gain by a best response."""


def push_fold(stack: float, *, ante: float = 0) -> PushFold:
    """Solve heads-up push-or-fold, in chips and with the effect of the cards that each holds.

    :param stack: the shorter stack in big blinds, before the blinds and antes are posted.
    :param ante: what each player posts, in big blinds.

    >>> from deckkit import poker
    >>> ten = poker.push_fold(10)
    >>> f"{ten.push.share:.0%} push, and {ten.call.share:.0%} call"
    '58% push, and 37% call'
    """
    stack = real_number("stack, in big blinds,", stack, 1, _DEEPEST)
    ante = real_number("ante, in big blinds,", ante, 0, _DEEPEST)
    if stack < 1 + ante:
        raise ArgumentError(
            f"a stack of {stack:g} cannot post the big blind and an ante of {ante:g}"
        )
    return solved_push_fold(stack, ante)


@lru_cache(maxsize=256)
def solved_push_fold(stack: float, ante: float, iterations: int = _ITERATIONS) -> PushFold:
    meetings, edges = preflop_equities.meetings(), preflop_equities.edges()
    given_up, stolen = _SMALL_BLIND + ante, 1 + ante
    facing_push = Choice(1, (("fold", Ending(stolen)), ("call", Ending(stack, showdown=0))))
    game = Choice(0, (("fold", Ending(-given_up)), ("push", facing_push)))
    frequencies = solve_small_game(game, meetings, [edges], iterations)
    push = frequencies[()]["push"].round(_DECIMALS)
    call = frequencies["push",]["call"].round(_DECIMALS)

    # What the small blind wins by pushing, and by folding, weighted by how often hands meet.
    pushing = meetings @ (stolen * (1 - call)) + (meetings * edges) @ (stack * call)
    folding = -given_up * meetings.sum(axis=1)
    best_for_small_blind = np.maximum(pushing, folding).sum()
    if_called, if_not = stack * push @ (meetings * edges), stolen * push @ meetings
    against_best_caller = (1 - push) @ folding + np.minimum(if_called, if_not).sum()
    return PushFold(
        Range.from_weights(push[kind_by_combo()]),
        Range.from_weights(call[kind_by_combo()]),
        value=float(push @ pushing + (1 - push) @ folding),
        exploitability=max(0.0, float(best_for_small_blind - against_best_caller) / 2),
    )
