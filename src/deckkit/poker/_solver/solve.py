"""``solve``: checking what is asked, and running CFR until it is accurate enough."""

from __future__ import annotations

import math
from collections.abc import Iterable, Mapping, Sequence
from typing import TypeAlias

from deckkit._numba import engine_choice
from deckkit._support.blocks import Progress
from deckkit._support.checks import (
    list_at_most,
    quote,
    real_number,
    unknown_name,
    warn,
    whole_number,
)
from deckkit.cards import Cards, CardsLike
from deckkit.errors import ArgumentError, CardError
from deckkit.poker._equity.question import HoldingLike
from deckkit.poker._play.rules import MOST_CHIPS
from deckkit.poker._ranges.breakdown import read_board
from deckkit.poker._ranges.range import Range
from deckkit.poker._solver.betting_tree import Sizes, street_trees
from deckkit.poker._solver.boards import Block, Hands, symmetries
from deckkit.poker._solver.lines import apply_locks
from deckkit.poker._solver.showdowns import who_can_meet
from deckkit.poker._solver.solution import Solution
from deckkit.poker._solver.steps import discounts_at
from deckkit.poker._solver.walk import GameTree, Pass, bytes_for_signs, bytes_needed

_GivenSizes: TypeAlias = Iterable[float | str] | Mapping[str, Iterable[float | str]]

_STREETS = ("flop", "turn", "river")
_MOST_SIZES = 20
_LARGEST_BET = 20
_MEGABYTE = 10**6
_MOST_BYTES_FOR_SIGNS = 500 * _MEGABYTE
_SECONDS_A_BYTE = 5e-8
"""About how long NumPy takes over a solve, for each byte that it needs."""
_STEPS_OF_PROGRESS = 1000
_FIRST_MEASURE = 20
_CONVERGENCE = 1.7
"""Exploitability falls with about this power of the iterations."""


def solve(
    ranges: Sequence[HoldingLike],
    *,
    board: CardsLike,
    pot: int,
    stack: int,
    bets: Iterable[float | str] | Mapping[str, Iterable[float | str]] = (0.75,),
    raises: Iterable[float | str] | Mapping[str, Iterable[float | str]] = (3,),
    accuracy: float = 0.005,
    locks: Mapping[tuple[str, ...], Mapping[str, Range | str]] | None = None,
    max_iterations: int = 5000,
    max_megabytes: int = 2000,
    workers: int = 1,
    progress: Progress | None = None,
) -> Solution:
    """Find an equilibrium of heads-up no-limit hold'em, from the flop, the turn or the river.

    :param ranges: that of the player who acts first on every street, and then the other's.
    :param stack: the chips that each has behind.
    :param bets: as shares of the pot, or ``"all-in"``. A dict gives each street its own list.
    :param raises: likewise, as multiples of the bet that is raised.
    :param accuracy: the exploitability to reach, as a share of the pot.
    :param locks: for some lines, a strategy that the player must follow there.
    :param max_iterations: after which it stops, with a warning if ``accuracy`` is not reached.
    :param max_megabytes: a tree that would need more memory is refused.
    :param progress: is called with how near to ``accuracy`` it is, out of a total.

    >>> from deckkit import poker
    >>> solution = poker.solve(["AA,65s", "QQ"], board="2c3d7h8sKd", pot=100, stack=100, bets=[1])
    >>> round(solution.value), round(solution.strategy("bet 100").overall()["call"], 1)
    (90, 0.5)
    """
    cards = read_board(board)
    possible = _possible_ranges(ranges, cards)
    pot = whole_number("pot", pot, 1, MOST_CHIPS)
    stack = whole_number("stack", stack, 0, MOST_CHIPS)
    accuracy = real_number("accuracy, a share of the pot,", accuracy, 1e-6, 1)
    max_iterations = whole_number("max_iterations", max_iterations, 1, 10**6)
    most_bytes = whole_number("max_megabytes", max_megabytes, 1) * _MEGABYTE
    if locks is not None and not isinstance(locks, Mapping):
        raise ArgumentError(f"locks must be a dict of lines and strategies, not {quote(locks)}")
    if progress is not None and not callable(progress):
        raise ArgumentError(f"progress must be a function of done and total, not {quote(progress)}")
    streets = _STREETS[len(cards) - 3 :]
    sizes = map(Sizes, _sizes("bets", bets, streets), _sizes("raises", raises, streets))
    trees = street_trees(pot, stack, list(sizes))

    hands = [Hands(own) for own in possible]
    if not who_can_meet(hands).any():
        raise CardError("the two ranges cannot be dealt together: their hands all share a card")
    renamings = symmetries(cards.code_bytes, possible)
    first = Block([cards.code_bytes], 0, [renamings[:1] if locks else renamings])
    needed = bytes_needed(trees, hands, first)
    if needed > most_bytes:
        raise ArgumentError(
            f"this tree needs about {needed / _MEGABYTE:,.0f} MB, and max_megabytes is "
            f"{max_megabytes:,}: give fewer sizes or narrower ranges, or raise that limit"
        )
    has_rivers_to_deal = len(streets) > 1
    uses_kernels = has_rivers_to_deal and engine_choice.wants_kernels(
        "solver", needed * _SECONDS_A_BYTE
    )
    room = min(_MOST_BYTES_FOR_SIGNS, most_bytes - needed)
    keep_signs = not uses_kernels and bytes_for_signs(hands, first) <= room
    game = GameTree(trees, hands, first, keep_signs=keep_signs)
    game.uses_kernels = uses_kernels
    game.workers = whole_number("workers", workers, 1, 1024)
    apply_locks(game, locks or {}, stack)

    exploitability, iterations = _train(game, accuracy, max_iterations, progress)
    if exploitability > accuracy:
        warn(
            f"after max_iterations={max_iterations:,} the exploitability is "
            f"{exploitability:.2g} of the pot, which is more than accuracy={accuracy:g}"
        )
    return Solution._of(game, pot, stack, exploitability, iterations)


def _possible_ranges(ranges: Sequence[HoldingLike], board: Cards) -> list[Range]:
    if not isinstance(ranges, list | tuple) or len(ranges) != 2:
        raise ArgumentError(f"expected a list of two ranges, not {quote(ranges)}")
    possible = [Range(hands).without(board) for hands in ranges]  # type: ignore[arg-type]
    for whose, hands in zip(("first", "second"), possible, strict=True):
        if not hands:
            raise CardError(f"the {whose} range has no hand that is possible on {board}")
    return possible


def _sizes(name: str, given: _GivenSizes, streets: Sequence[str]) -> list[list[float]]:
    """Return each street's sizes, with all in as infinity."""
    if not isinstance(given, Mapping):
        return [_street_sizes(name, given)] * len(streets)
    for street in given:
        if street not in _STREETS:
            raise ArgumentError(unknown_name("street", street, _STREETS))
    for street in streets:
        if street not in given:
            raise ArgumentError(f"{name} has nothing for the {street}; for no sizes, give it []")
    return [_street_sizes(name, given[street]) for street in streets]


def _street_sizes(name: str, given: Iterable[float | str]) -> list[float]:
    if not isinstance(given, Iterable) or isinstance(given, str | bytes):
        raise ArgumentError(f"{name} must be a list, such as [2, 'all-in'], not {quote(given)}")
    what, least = ("shares of the pot", 0.01) if name == "bets" else ("multiples of the bet", 1.01)
    return [
        math.inf
        if isinstance(size, str) and size.lower() in ("all-in", "all in", "allin")
        else real_number(f"each of the {name}, which are {what},", size, least, _LARGEST_BET)
        for size in list_at_most(name, given, _MOST_SIZES)
    ]


def _exploitability(game: GameTree) -> float:
    gains = [game.mean_value(Pass(player, best_response=True)) for player in (0, 1)]
    return max(0.0, sum(gains) / 2)


def _train(
    game: GameTree, accuracy: float, max_iterations: int, progress: Progress | None
) -> tuple[float, int]:
    """Iterate until the average strategies are accurate. Return how much so, and the iterations."""
    next_measure = min(_FIRST_MEASURE, max_iterations)
    likely_total = 4.0 * _FIRST_MEASURE
    done = 0
    for iteration in range(1, max_iterations + 1):
        for player in (0, 1):
            game.mean_value(Pass(player, discounts_at(iteration)))
        if iteration == next_measure:
            exploitability = _exploitability(game)
            if exploitability <= accuracy:
                break
            # Measuring costs nearly an iteration, so it waits until it may well succeed.
            likely_total = iteration * (exploitability / accuracy) ** (1 / _CONVERGENCE)
            wait = max(3, min(iteration, int(0.7 * (likely_total - iteration))))
            next_measure = min(iteration + wait, max_iterations)
        if progress is not None:
            share = iteration / max(min(likely_total, max_iterations), next_measure + 1)
            done = max(done, int(_STEPS_OF_PROGRESS * share))
            progress(done, _STEPS_OF_PROGRESS)
    if progress is not None:
        progress(_STEPS_OF_PROGRESS, _STEPS_OF_PROGRESS)
    return exploitability, iteration
