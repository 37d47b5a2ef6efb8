"""The river on Numba: what ``steps`` and ``showdowns`` do, for one board at a time.

In place of a table of who beats whom, a showdown goes through both players' hands in order of
strength with running sums, and many endings go side by side in *lanes*. The sums round
differently, so the two engines agree only to within the accuracy of a solve.
"""

from __future__ import annotations

from functools import lru_cache
from typing import TYPE_CHECKING, NamedTuple, TypeAlias

import numpy as np

from deckkit._numba.numba_tools import LANES, add_lanes, kernel, step
from deckkit.poker._ranking.card_sums import NATURAL_CARDS
from deckkit.poker._solver.betting_tree import StreetTree
from deckkit.poker._solver.showdowns import Showdowns
from deckkit.poker._solver.steps import Discounts

if TYPE_CHECKING:
    from numpy.typing import NDArray

Floats: TypeAlias = "NDArray[np.float32]"
Indices: TypeAlias = "NDArray[np.intp]"

_FOLLOW, _LEARN, _RESPOND = range(3)
_ZERO, _ONE = np.float32(0), np.float32(1)
_ALL_CARDS = NATURAL_CARDS
"""The row of the running sums that follows those of the single cards."""


class _Layout(NamedTuple):
    """A tree as arrays, for one player's pass."""

    decisions: Indices
    """Rows of the position, whether it is the player's, its first option, its first row in a table,
    its number of actions, and the row of the other player's reach."""
    folds: Indices
    """Rows of the position, and the row of the other player's reach."""
    ends: Indices
    fold_stakes: Floats
    end_stakes: Floats
    roots: int


class _Side(NamedTuple):
    """One player's hands. Unsigned indices spare Numba its test for negative ones."""

    cards: NDArray[np.uint8]
    strengths: Floats
    """By board and hand."""
    weakest_first: NDArray[np.uint16]


@lru_cache(maxsize=8)
def _layout(tree: StreetTree, player: int) -> _Layout:
    rows = tree.reach_rows[1 - player]
    decisions = [
        (position, chooser == player, options.start, own.start, len(actions), rows[position])
        for position, chooser, actions, options, own in tree.decisions.values()
    ]
    return _Layout(
        np.array(decisions, np.intp).reshape(-1, 6),
        np.array([(fold, rows[fold]) for fold in tree.folds], np.intp).reshape(-1, 2),
        np.array([(end, rows[end]) for end in tree.ends], np.intp),
        -tree.fold_stakes if player else tree.fold_stakes,
        tree.end_stakes,
        tree.roots,
    )


def walk_river(
    tree: StreetTree,
    showdowns: Showdowns,
    twins: Indices,
    player: int,
    strategies: list[Floats],
    other_total_reach: Floats,
    root_reach: Floats,
    learn: Discounts | None,
    best_response: bool,
) -> Floats:
    """Return a player's values at the roots of a block of rivers."""
    sides = [
        _Side(showdowns.hands[side].cards, showdowns.strengths[side], showdowns.orders[side])
        for side in (player, 1 - player)
    ]
    values = np.empty((tree.roots, *sides[0].strengths.shape), np.float32)
    _walk_boards(
        _layout(tree, player),
        sides[0],
        sides[1],
        twins,
        strategies[player],
        strategies[1 - player],
        other_total_reach,
        root_reach,
        values,
        _LEARN if learn else _RESPOND if best_response else _FOLLOW,
        np.array(learn or Discounts(1, 1, 0), np.float32),
    )
    return values


@kernel
def _walk_boards(
    layout: _Layout,
    own: _Side,
    other: _Side,
    twins: Indices,
    own_table: Floats,
    other_table: Floats,
    other_total_reach: Floats,
    root_reach: Floats,
    root_values: Floats,
    mode: int,
    discounts: Floats,
) -> None:
    own_hands, other_hands = len(own.cards), len(other.cards)
    reach = np.empty((layout.roots + len(other_table), other_hands), np.float32)
    values = np.empty((layout.roots + len(own_table) + len(other_table), own_hands), np.float32)
    own_totals, other_totals = np.empty(own_hands, np.float32), np.empty(other_hands, np.float32)
    met, won = np.zeros((other_hands, LANES), np.float32), np.zeros((own_hands, LANES), np.float32)
    sums = np.empty((NATURAL_CARDS + 1, LANES), np.float32)
    for board in range(root_reach.shape[1]):
        for root in range(layout.roots):
            for hand in range(other_hands):
                reach[root, hand] = root_reach[root, board, hand]
        for index in range(len(layout.decisions)):
            _, is_own, _, first_row, actions, reach_row = layout.decisions[index]
            if not is_own:
                table = other_table[first_row : first_row + actions]
                after = reach[layout.roots + first_row :]
                _spread_reach(table, board, reach[reach_row], after, other_totals)
        if mode == _LEARN:
            for row in range(len(other_table)):
                _add(other_total_reach[row, board], reach[layout.roots + row], discounts[2])

        for start in range(0, len(layout.folds), LANES):
            endings = layout.folds[start : start + LANES]
            _into_lanes(endings, reach, met, won)
            _add_everyone_met(own, other, twins, met, won, sums)
            _out_of_lanes(endings, layout.fold_stakes[start:], won, values)
        for start in range(0, len(layout.ends), LANES):
            endings = layout.ends[start : start + LANES]
            _into_lanes(endings, reach, met, won)
            _sweep(own, other, board, 1, met, won, sums)
            _sweep(own, other, board, -1, met, won, sums)
            _out_of_lanes(endings, layout.end_stakes[start:], won, values)

        for index in range(len(layout.decisions) - 1, -1, -1):
            position, is_own, first_option, first_row, actions, _ = layout.decisions[index]
            options, value = values[first_option : first_option + actions], values[position]
            if is_own and mode != _RESPOND:
                table = own_table[first_row : first_row + actions]
                _weigh_options(table, board, options, value, own_totals)
                if mode == _LEARN:
                    _add_regrets(table, board, options, value, discounts)
            else:
                _combine_options(options, value, is_own != 0)
        for root in range(layout.roots):
            for hand in range(own_hands):
                root_values[root, board, hand] = values[root, hand]


@step
def _add(target: Floats, source: Floats, times: np.float32) -> None:
    for hand in range(len(target)):
        target[hand] += times * source[hand]


@step
def _positive_totals(table: Floats, board: int, totals: Floats) -> None:
    """Add up each hand's positive entries. A hand without any gets a total below 0."""
    totals[:] = 0
    for action in range(len(table)):
        entries = table[action, board]
        for hand in range(len(totals)):
            totals[hand] += max(entries[hand], _ZERO)
    even = np.float32(-len(table))
    for hand in range(len(totals)):
        totals[hand] = totals[hand] if totals[hand] > 0 else even


@step
def _frequency(entry: np.float32, total: np.float32) -> np.float32:
    return (max(entry, _ZERO) if total > 0 else np.float32(-1)) / total


@step
def _spread_reach(table: Floats, board: int, before: Floats, after: Floats, totals: Floats) -> None:
    _positive_totals(table, board, totals)
    for action in range(len(table)):
        entries, target = table[action, board], after[action]
        for hand in range(len(before)):
            target[hand] = before[hand] * _frequency(entries[hand], totals[hand])


@step
def _weigh_options(
    table: Floats, board: int, options: Floats, value: Floats, totals: Floats
) -> None:
    _positive_totals(table, board, totals)
    value[:] = 0
    for action in range(len(table)):
        entries, option = table[action, board], options[action]
        for hand in range(len(value)):
            value[hand] += option[hand] * _frequency(entries[hand], totals[hand])


@step
def _add_regrets(
    table: Floats, board: int, options: Floats, value: Floats, discounts: Floats
) -> None:
    positive, negative = discounts[0], discounts[1]
    for action in range(len(table)):
        regrets, option = table[action, board], options[action]
        for hand in range(len(value)):
            kept = regrets[hand] * (positive if regrets[hand] > 0 else negative)
            regrets[hand] = kept + (option[hand] - value[hand])


@step
def _combine_options(options: Floats, value: Floats, takes_best: bool) -> None:
    value[:] = -np.inf if takes_best else 0
    for action in range(len(options)):
        option = options[action]
        for hand in range(len(value)):
            both = value[hand] + option[hand]
            value[hand] = max(value[hand], option[hand]) if takes_best else both


@step
def _into_lanes(endings: Indices, reach: Floats, met: Floats, won: Floats) -> None:
    _clear(won)
    for lane in range(len(endings)):
        row = reach[endings[lane, 1]]
        for hand in range(len(row)):
            met[hand, lane] = row[hand]


@step
def _out_of_lanes(endings: Indices, stakes: Floats, won: Floats, values: Floats) -> None:
    for lane in range(len(endings)):
        value, stake = values[endings[lane, 0]], stakes[lane]
        for hand in range(len(value)):
            value[hand] = stake * won[hand, lane]


@step
def _clear(lanes: Floats) -> None:
    for row in range(len(lanes)):
        for lane in range(LANES):
            lanes[row, lane] = 0


@step
def _count_in(cards: NDArray[np.uint8], hand: int, met: Floats, sums: Floats) -> None:
    add_lanes(sums, _ALL_CARDS, met, hand, _ONE)
    add_lanes(sums, cards[hand, 0], met, hand, _ONE)
    add_lanes(sums, cards[hand, 1], met, hand, _ONE)


@step
def _pay(cards: NDArray[np.uint8], hand: int, sums: Floats, sign: np.float32, won: Floats) -> None:
    """Give a hand all that has been counted in, less the hands that have one of its cards."""
    add_lanes(won, hand, sums, _ALL_CARDS, sign)
    add_lanes(won, hand, sums, cards[hand, 0], -sign)
    add_lanes(won, hand, sums, cards[hand, 1], -sign)


@step
def _add_everyone_met(
    own: _Side, other: _Side, twins: Indices, met: Floats, won: Floats, sums: Floats
) -> None:
    _clear(sums)
    for rival in range(len(met)):
        _count_in(other.cards, rival, met, sums)
    for hand in range(len(won)):
        _pay(own.cards, hand, sums, _ONE, won)
        if twins[hand] >= 0:  # The same two cards were taken away twice.
            add_lanes(won, hand, met, twins[hand], _ONE)


@step
def _sweep(
    own: _Side, other: _Side, board: int, direction: int, met: Floats, won: Floats, sums: Floats
) -> None:
    """Add the weaker hands that each hand meets, or going down take away the stronger ones."""
    _clear(sums)
    sign = np.float32(direction)
    own_order, other_order = own.weakest_first[board], other.weakest_first[board]
    own_strengths, other_strengths = own.strengths[board], other.strengths[board]
    passed = 0
    for step_number in range(len(won)):
        hand = own_order[np.uintp(step_number if direction > 0 else len(won) - 1 - step_number)]
        while passed < len(met):
            rival = other_order[np.uintp(passed if direction > 0 else len(met) - 1 - passed)]
            if sign * other_strengths[rival] >= sign * own_strengths[hand]:
                break
            _count_in(other.cards, rival, met, sums)
            passed += 1
        _pay(own.cards, hand, sums, sign, won)
