"""The independent chip model: what each stack in a tournament is worth."""

from __future__ import annotations

from collections.abc import Iterable, Mapping

import numpy as np

from deckkit._support.checks import LARGEST_NUMBER, list_at_most, quote, real_number
from deckkit.arrays import FloatArray
from deckkit.errors import ArgumentError

_MOST_PLAYERS = 20
_MOST_PRIZES = 10_000


def icm(stacks: Iterable[float], prizes: Iterable[float]) -> tuple[float, ...]:
    """Return each player's expected prize, exactly, for up to 20 players.

    Each place in turn, from the first, goes to one of those left with a chance in proportion to
    their chips (the Malmuth-Harville model). Players without chips share the last places equally.

    :param prizes: from the first place down, none larger than the one before. Those beyond the
        number of players are already paid.

    >>> from deckkit import poker
    >>> [round(money, 2) for money in poker.icm([5000, 3000, 2000], [50, 30, 20])]
    [38.39, 32.75, 28.86]
    """
    chips = _amounts("stacks", stacks, _MOST_PLAYERS)
    given = _amounts("prizes", prizes, _MOST_PRIZES)
    if not chips.any():
        raise ArgumentError("someone must have chips")
    if (np.diff(given) > 0).any():
        raise ArgumentError(
            "a later prize is larger than an earlier one: give the stacks first, and then the "
            "prizes from the first place down"
        )
    by_place = np.append(given, np.zeros(len(chips)))[: len(chips)]
    is_in = chips > 0
    money = np.zeros(len(chips))
    money[is_in] = _expected_prizes(chips[is_in], by_place[: is_in.sum()])
    if not is_in.all():
        money[~is_in] = by_place[is_in.sum() :].mean()
    return tuple(money.tolist())


def _amounts(name: str, amounts: Iterable[float], most: int) -> FloatArray:
    if not isinstance(amounts, Iterable) or isinstance(amounts, str | bytes | Mapping | set):
        raise ArgumentError(f"{name} must be a list of numbers, not {quote(amounts)}")
    listed = list_at_most(name, amounts, most)
    return np.array(
        [real_number(f"each of the {name}", item, 0, LARGEST_NUMBER) for item in listed]
    )


def _expected_prizes(chips: FloatArray, prizes: FloatArray) -> FloatArray:
    """Go down the places, keeping the chance that each set of players is what is left."""
    chips_of_set = np.zeros(1)  # A set has a bit for each player.
    for stack in chips:
        chips_of_set = np.append(chips_of_set, chips_of_set + stack)
    sizes = np.bitwise_count(np.arange(len(chips_of_set)))
    chances = np.zeros(len(chips_of_set))
    chances[-1] = 1
    money = np.zeros(len(chips))
    for place, prize in enumerate(np.trim_zeros(prizes, "b")):
        sets = np.flatnonzero(sizes == len(chips) - place)
        for player, stack in enumerate(chips):
            with_player = sets[sets & (1 << player) != 0]
            takes_place = chances[with_player] * stack / chips_of_set[with_player]
            money[player] += prize * takes_place.sum()
            chances[with_player - (1 << player)] += takes_place
    return money
