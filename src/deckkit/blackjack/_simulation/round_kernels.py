"""The compiled twins of a lockstep round and of its tally. The tables decide everything.

Cards are random, so a processor would guess wrong at most branches. Each step therefore runs over a
list of the rounds that need it, and shortens that list by arithmetic.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple, TypeAlias

import numpy as np

from deckkit._compiled.numba_tools import kernel, step
from deckkit.blackjack._simulation.round_batch import Played, Rounds
from deckkit.blackjack._simulation.shoe_kernels import CompiledShoes, Dealt, card_at, count_at
from deckkit.blackjack._simulation.tally import Sums
from deckkit.blackjack._simulation.transition_tables import (
    CELLS,
    INSURANCE_POINTS,
    NO_HAND,
    STRIDE,
    Tables,
)

if TYPE_CHECKING:
    from numpy.typing import NDArray

_Nodes: TypeAlias = "NDArray[np.intp]"
_Flags: TypeAlias = "NDArray[np.bool_]"
_Rows: TypeAlias = "NDArray[np.uint16]"
_Points: TypeAlias = "NDArray[np.int16]"
_Extras: TypeAlias = "NDArray[np.int32]"
"""What a seat has at stake besides its first hand: a row, and a split hand's node or insurance."""

_TILE = 1024
_INSURANCE = -1


class _Seat(NamedTuple):
    """The points, and then a ``Machine``'s attributes of the same names."""

    points: _Points
    split: int
    surrendered: int
    first_undecided: int
    most_hands: int
    takes_offers: bool
    first: _Nodes
    after_peek: _Nodes
    after_split: _Nodes
    after_card: _Nodes
    decided: _Nodes
    indices: _Nodes
    level_of_count: _Nodes
    is_live: _Flags
    has_offer: _Flags
    surrenders: _Flags
    insures: _Flags


class _House(NamedTuple):
    first_drawing: int
    first: _Nodes
    after_card: _Nodes
    peek_ends: _Flags


class _Tile(NamedTuple):
    """Some rounds in play, and the seat whose turn it is."""

    starts: _Nodes
    places: _Nodes
    dealers: NDArray[np.uint8]
    """``upcard * STRIDE + hole card``."""
    is_live: _Flags
    cells: NDArray[np.uint16]
    nodes: _Nodes
    rows: _Rows
    more_rows: _Rows


def _seat(tables: Tables) -> _Seat:
    return _Seat(tables.points, *(getattr(tables.machine, name) for name in _Seat._fields[1:]))


def play_rounds(seats: Sequence[Tables], shoes: CompiledShoes, starts: _Nodes) -> Played:
    """All seats but the first play alike."""
    dealer = seats[0].dealer
    house = _House(dealer.first_drawing, dealer.first, dealer.after_card, dealer.peek_ends)
    first, other = (_seat(seat) for seat in (seats[0], seats[-1]))
    return _play(first, other, len(seats), house, shoes.dealt(), starts)


@step
def _level(seat: _Seat, shoes: Dealt, place: int, hole: int) -> int:
    if not len(seat.indices):
        return 0
    above = count_at(shoes, place, hole) - seat.indices[0] + 1
    level: int = seat.level_of_count[np.uintp(max(0, min(above, len(seat.level_of_count) - 1)))]
    return level


@step
def _decide(seat: _Seat, shoes: Dealt, node: int, place: int, hole: int) -> int:
    if node >= seat.first_undecided:
        node = seat.decided[_level(seat, shoes, place, hole), node // STRIDE]
    return node


@step
def _deal(shoes: Dealt, tile: _Tile, seat: int, lap: int) -> None:
    """Read the first cards, which are always within what has been dealt."""
    firsts, seconds = shoes.cards[seat * shoes.lanes :], shoes.cards[seat * shoes.lanes + lap :]
    if seat:
        for row in range(len(tile.starts)):
            start, upcard = np.uintp(tile.starts[row]), tile.dealers[row] // STRIDE
            tile.cells[row] = (firsts[start] * STRIDE + seconds[start]) * STRIDE + upcard
        return
    upcards, holes = shoes.cards[lap - shoes.lanes :], shoes.cards[2 * lap - shoes.lanes :]
    for row in range(len(tile.starts)):
        start = np.uintp(tile.starts[row])
        upcard = upcards[start]
        tile.dealers[row] = upcard * STRIDE + holes[start]
        tile.cells[row] = (firsts[start] * STRIDE + seconds[start]) * STRIDE + upcard
    for row in range(len(tile.starts)):
        tile.places[row], tile.is_live[row] = tile.starts[row] + 2 * lap, False


@step
def _list_from(nodes: _Nodes, least: int, rows: _Rows) -> int:
    count = 0
    for row in range(len(nodes)):
        rows[np.uintp(count)] = row
        count += nodes[row] >= least
    return count


@step
def _take_offers(seat: _Seat, shoes: Dealt, tile: _Tile, lap: int, extras: _Extras) -> int:
    """Return how many extras that made."""
    count = made = 0
    for row in range(len(tile.cells)):
        tile.rows[np.uintp(count)] = row
        count += seat.has_offer[tile.cells[row] % STRIDE]
    for row in tile.rows[:count]:
        level = _level(seat, shoes, tile.starts[row] + 2 * lap, tile.dealers[row] % STRIDE)
        if seat.surrenders[level, tile.cells[row]]:
            tile.nodes[row] = seat.surrendered
        extras[made, 0], extras[made, 1] = row, _INSURANCE
        made += seat.insures[level, tile.cells[row]]
    return made


@step
def _settle_decisions(seat: _Seat, shoes: Dealt, tile: _Tile, rows: _Rows) -> None:
    for row in rows:
        level = _level(seat, shoes, tile.places[row], tile.dealers[row] % STRIDE)
        tile.nodes[row] = seat.decided[np.uintp(level), np.uintp(tile.nodes[row] // STRIDE)]


@step
def _draw(table: _Nodes, least: int, shoes: Dealt, tile: _Tile, nodes: _Nodes, count: int) -> int:
    """Deal to each listed round, and keep listed those whose node is then ``least`` or more."""
    rows, places, kept = tile.rows, tile.places, 0
    for at in range(count):
        row = rows[at]
        place = places[row]
        node = table[np.uintp(nodes[row] + card_at(shoes, place))]
        nodes[row], places[row], rows[np.uintp(kept)] = node, place + shoes.lanes, row
        kept += node >= least
    return kept


@step
def _keep_from(nodes: _Nodes, least: int, rows: _Rows, kept_rows: _Rows) -> int:
    kept = 0
    for row in rows:
        kept_rows[np.uintp(kept)] = row
        kept += nodes[row] >= least
    return kept


@step
def _play_splits(
    seat: _Seat, shoes: Dealt, tile: _Tile, row: int, extras: _Extras, made: int
) -> int:
    place, hole = tile.places[row], tile.dealers[row] % STRIDE
    without_second, held, done = tile.cells[row] & 0xF0F, 2, 0
    while done < held:
        cell = without_second + card_at(shoes, place) * STRIDE + CELLS * (held >= seat.most_hands)
        place += shoes.lanes
        node = _decide(seat, shoes, seat.after_split[cell], place, hole)
        if node == seat.split:
            held += 1
            continue
        while node > seat.split:
            node = seat.after_card[np.uintp(node + card_at(shoes, place))]
            place += shoes.lanes
            node = _decide(seat, shoes, node, place, hole)
        tile.is_live[row] |= seat.is_live[node]
        extras[made + done, 0], extras[made + done, 1] = row, node
        done += 1
    tile.places[row], tile.nodes[row] = place, NO_HAND
    return made + done


@step
def _play_seat(
    seat: _Seat, house: _House, shoes: Dealt, tile: _Tile, lap: int, extras: _Extras
) -> int:
    """Return how many extras that made."""
    nodes, rows, made = tile.nodes, tile.rows, 0
    for row in range(len(nodes)):
        table = seat.after_peek if house.peek_ends[tile.dealers[row]] else seat.first
        nodes[row] = table[tile.cells[row]]
    if seat.takes_offers:
        made = _take_offers(seat, shoes, tile, lap, extras)
    if len(seat.indices):
        _settle_decisions(seat, shoes, tile, rows[: _list_from(nodes, seat.first_undecided, rows)])
    count = splits = 0
    for row in range(len(nodes)):
        rows[np.uintp(count)] = tile.more_rows[np.uintp(splits)] = row
        count, splits = count + (nodes[row] > seat.split), splits + (nodes[row] == seat.split)
    for row in tile.more_rows[:splits]:
        made = _play_splits(seat, shoes, tile, row, extras, made)
    while count:
        count = _draw(seat.after_card, seat.split, shoes, tile, nodes, count)
        if len(seat.indices):
            undecided = _keep_from(nodes, seat.first_undecided, rows[:count], tile.more_rows)
            _settle_decisions(seat, shoes, tile, tile.more_rows[:undecided])
            count = _keep_from(nodes, seat.split, rows[:count], rows)
    is_live = tile.is_live.view(np.uint8)
    for row in range(len(nodes)):
        is_live[row] |= seat.is_live[np.uintp(nodes[row])]
    return made


@step
def _play_dealer(house: _House, shoes: Dealt, tile: _Tile, nodes: _Nodes) -> None:
    """Leave the number of each final hand in ``nodes``."""
    count, is_live = 0, tile.is_live.view(np.uint8)
    for row in range(len(nodes)):
        nodes[row] = node = house.first[tile.dealers[row]]
        tile.rows[np.uintp(count)] = row
        count += is_live[row] & (node >= house.first_drawing)
    while count:
        count = _draw(house.after_card, house.first_drawing, shoes, tile, nodes, count)
    for row in range(len(nodes)):
        nodes[row] = min(nodes[row], house.first_drawing - STRIDE) // STRIDE


@step
def _score(seat: _Seat, nodes: _Nodes, extras: _Extras, finals: _Nodes, out: _Points) -> None:
    for row in range(len(out)):
        out[row] = seat.points[np.uintp(nodes[row] + finals[row])]
    for at in range(len(extras)):
        row, node = extras[at, 0], extras[at, 1]
        if node == _INSURANCE:
            out[row] += INSURANCE_POINTS[int(finals[row] == 0)]
        else:
            out[row] += seat.points[node + finals[row]]


@kernel
def _play(
    first: _Seat, other: _Seat, seats: int, house: _House, shoes: Dealt, starts: _Nodes
) -> Played:
    ends, points = np.empty_like(starts), np.empty(len(starts), np.int16)
    cells, their_cells = np.empty(len(starts), np.uint16), np.empty(_TILE, np.uint16)
    dealers, is_live = np.empty(_TILE, np.uint8), np.empty(_TILE, np.bool_)
    nodes, rows = np.empty((2, _TILE), np.intp), np.empty((2, _TILE), np.uint16)
    most_hands = min(first.most_hands, shoes.size // 3 + 1)  # No value has more cards than that.
    extras = np.empty((2, _TILE * (most_hands + 1), 2), np.int32)
    lap = (seats + 1) * shoes.lanes  # One card each, the dealer's last.
    for start in range(0, len(starts), _TILE):
        some, size = slice(start, start + _TILE), min(_TILE, len(starts) - start)
        shared, made = (starts[some], ends[some], dealers, is_live), 0
        own = _Tile(*shared, cells[some], nodes[0, :size], rows[0], rows[1])
        theirs = _Tile(*shared, their_cells[:size], nodes[1, :size], rows[0], rows[1])
        for at in range(seats):
            seat, tile = (other, theirs) if at else (first, own)
            _deal(shoes, tile, at, lap)
            count = _play_seat(seat, house, shoes, tile, lap, extras[min(at, 1)])
            made = made if at else count
        _play_dealer(house, shoes, own, theirs.nodes)
        _score(first, own.nodes, extras[0, :made], theirs.nodes, points[some])
    return ends, points, cells


@kernel
def add_rounds(sums: Sums, part: Rounds) -> None:
    for at in range(len(part.shoes)):
        count = np.uintp(part.counts[at] - sums.least_count)
        points = np.uintp(part.points[at] - sums.least_points)
        if len(sums.net) > 1:
            sums.by_count[count, points] += 1
        sums.by_cell[points, part.cells[at]] += 1
        sums.by_shoe[np.uintp(part.shoes[at])] += sums.net[count, points]
