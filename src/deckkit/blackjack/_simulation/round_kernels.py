"""The Numba twins of ``round_batch.play_rounds`` and ``tally.add_rounds``.

Rounds are played a *tile* at a time, so that the work stays in the processor's cache. A *row* is a
round's index in its tile.

Cards are random, so a processor would guess wrong at most branches. Each step therefore runs over a
list of the rows that need it, and such a list is made without a branch. Every row is written, but
the list grows only past the wanted ones::

    rows[listed] = row
    listed += is_wanted

An index is cast to ``np.uintp`` to spare Numba's test for a negative one.
"""

from __future__ import annotations

from typing import TYPE_CHECKING, NamedTuple, TypeAlias

import numpy as np

from deckkit._numba.numba_tools import kernel, step
from deckkit.blackjack._simulation.encoding import STRIDE
from deckkit.blackjack._simulation.round_batch import Played
from deckkit.blackjack._simulation.shoe_kernels import (
    TILE_SIZE,
    KernelShoes,
    ShoeArrays,
    card_at,
    count_at,
)
from deckkit.blackjack._simulation.tally import Sums
from deckkit.blackjack._simulation.transition_tables import (
    NO_HAND,
    DealerTables,
    PlayerTables,
    Tables,
)
from deckkit.blackjack._simulation.whole_shoes import Rounds

if TYPE_CHECKING:
    from numpy.typing import NDArray

_Index: TypeAlias = "NDArray[np.intp]"
_Rows: TypeAlias = "NDArray[np.uint16]"
_Points: TypeAlias = "NDArray[np.signedinteger]"
_Extras: TypeAlias = "NDArray[np.int32]"
"""A seat's stakes besides its unsplit hands: pairs of a row and a split hand's node."""
_INSURANCE = -1
"""Takes the node's place in an extra that is an insurance bet."""


class _Tile(NamedTuple):
    """Some rounds in play, and the hands of the seat whose turn it is."""

    starts: _Index
    places: _Index
    """Where each round's next card is."""
    dealer_cards: NDArray[np.uint16]
    """``upcard * STRIDE + hole card``."""
    needs_dealer: NDArray[np.bool_]
    rows: _Rows
    """Room for a list of rows."""
    spare_rows: _Rows
    """Room for a second list."""
    split_cards: _Index
    """Room for the first card of each hand that waits after a split."""
    openings: NDArray[np.uint16]
    nodes: _Index


def play_rounds(tables: Tables, shoes: KernelShoes, starts: _Index, hands: int) -> Played:
    """Play the rounds that start at these places. All seats but the player's play alike."""
    players, seats = tables.players, len(tables.players) + hands - 1
    return _play(players[0], players[-1], hands, seats, tables.dealer, shoes.arrays(), starts)


@kernel
def _play(
    first_player: PlayerTables,
    other_player: PlayerTables,
    hands: int,
    seats: int,
    dealer: DealerTables,
    shoes: ShoeArrays,
    starts: _Index,
) -> Played:
    ends = np.empty_like(starts)
    points = np.empty(len(starts), first_player.points.dtype)
    openings = np.empty(len(starts), np.uint16)
    further = np.zeros(len(starts) * (hands > 1), np.int64)

    # Only the player's seats are scored. The others take turns with the last set of arrays.
    more_points = np.empty(TILE_SIZE, first_player.points.dtype)
    extras_made = np.empty(hands + 1, np.intp)
    other_openings = np.empty(TILE_SIZE, np.uint16)
    nodes = np.empty((hands + 1, TILE_SIZE), np.intp)
    most_hands = min(first_player.most_hands, shoes.size // 3 + 1)  # No value has more cards.
    extras = np.empty((hands + 1, TILE_SIZE * (most_hands + 1), 2), np.int32)
    dealer_cards = np.empty(TILE_SIZE, np.uint16)
    needs_dealer = np.empty(TILE_SIZE, np.bool_)
    lists = np.empty((2, TILE_SIZE), np.uint16)
    split_cards = np.empty(shoes.size, np.intp)
    lap = (seats + 1) * shoes.lanes  # How far one card each, the dealer's last, moves a place.

    for start in range(0, len(starts), TILE_SIZE):
        part = slice(start, start + TILE_SIZE)
        size = min(TILE_SIZE, len(starts) - start)
        shared = (starts[part], ends[part], dealer_cards, needs_dealer, lists[0], lists[1])
        first_tile = _Tile(*shared, split_cards, openings[part], nodes[0, :size])
        for seat in range(seats):
            # Steps are inlined, so one call for all seats keeps the kernel small.
            player, own = first_player if seat < hands else other_player, min(seat, hands)
            own_openings = other_openings[:size] if seat else openings[part]
            tile = _Tile(*shared, split_cards, own_openings, nodes[own, :size])
            _deal(shoes, tile, seat, lap, player.width)
            extras_made[own] = _play_seat(player, dealer, shoes, tile, lap, extras[own])
        finals = nodes[hands, :size]  # The other seats are done with it.
        _play_dealer(dealer, shoes, first_tile, finals)
        for seat in range(hands):
            scored = more_points[:size] if seat else points[part]
            _score(first_player, nodes[seat], extras[seat, : extras_made[seat]], finals, scored)
            for row in range(size * (seat > 0)):
                further[start + row] += scored[row]
    return ends, points, openings, further


@step
def _deal(shoes: ShoeArrays, tile: _Tile, seat: int, lap: int, width: int) -> None:
    """Read a seat's openings. With the first seat, also read the dealer's cards and start afresh.

    The opening deal is always within the dealt cards, so these reads need no clipping.
    """
    firsts = shoes.cards[seat * shoes.lanes :]
    seconds = shoes.cards[seat * shoes.lanes + lap :]
    if seat:
        for row in range(len(tile.starts)):
            start = np.uintp(tile.starts[row])
            upcard = tile.dealer_cards[row] // STRIDE
            tile.openings[row] = (firsts[start] * width + seconds[start]) * width + upcard
        return
    upcards = shoes.cards[lap - shoes.lanes :]
    holes = shoes.cards[2 * lap - shoes.lanes :]
    for row in range(len(tile.starts)):
        start = np.uintp(tile.starts[row])
        upcard = upcards[start]
        tile.dealer_cards[row] = upcard * STRIDE + holes[start]
        tile.openings[row] = (firsts[start] * width + seconds[start]) * width + upcard
    for row in range(len(tile.starts)):
        tile.places[row] = tile.starts[row] + 2 * lap
        tile.needs_dealer[row] = False


@step
def _play_seat(
    player: PlayerTables,
    dealer: DealerTables,
    shoes: ShoeArrays,
    tile: _Tile,
    lap: int,
    extras: _Extras,
) -> int:
    """Play one seat's hands to their end in every round, and return how many extras that made."""
    nodes, rows = tile.nodes, tile.rows
    for row in range(len(nodes)):
        table = player.after_peek if dealer.peek_ends[tile.dealer_cards[row]] else player.first
        nodes[row] = table[tile.openings[row]]
    extras_made = 0
    if player.takes_offers:
        extras_made = _take_offers(player, shoes, tile, lap, extras)
    if len(player.indices):
        undecided = _list_all_from(nodes, player.first_undecided, rows)
        _decide_rows(player, shoes, tile, rows[:undecided])

    drawing = splitting = 0
    for row in range(len(nodes)):
        rows[np.uintp(drawing)] = row
        tile.spare_rows[np.uintp(splitting)] = row
        drawing += nodes[row] > player.split
        splitting += nodes[row] == player.split
    for row in tile.spare_rows[:splitting]:
        extras_made = _play_splits(player, shoes, tile, row, extras, extras_made)
    while drawing:
        drawing = _draw(player.after_card, player.split, shoes, tile, nodes, drawing)
        if len(player.indices):
            undecided = _list_from(nodes, player.first_undecided, rows[:drawing], tile.spare_rows)
            _decide_rows(player, shoes, tile, tile.spare_rows[:undecided])
            drawing = _list_from(nodes, player.split, rows[:drawing], rows)

    needs_dealer = tile.needs_dealer.view(np.uint8)
    for row in range(len(nodes)):
        needs_dealer[row] |= player.needs_dealer[np.uintp(nodes[row])]
    return extras_made


@step
def _take_offers(
    player: PlayerTables, shoes: ShoeArrays, tile: _Tile, lap: int, extras: _Extras
) -> int:
    """Surrender early and insure where the player would, and return how many extras that made."""
    offered = 0
    for row in range(len(tile.openings)):
        tile.rows[np.uintp(offered)] = row
        offered += player.has_offer[tile.dealer_cards[row] // STRIDE]
    insured = 0
    for row in tile.rows[:offered]:
        # Offers come before any seat draws, so they go by the count just after the deal.
        level = _level(player, shoes, tile.starts[row] + 2 * lap, _hole(tile, row))
        if player.surrenders[level, tile.openings[row]]:
            tile.nodes[row] = player.surrendered
        extras[insured, 0] = row
        extras[insured, 1] = _INSURANCE
        insured += player.insures[level, tile.openings[row]]
    return insured


@step
def _play_splits(
    player: PlayerTables,
    shoes: ShoeArrays,
    tile: _Tile,
    row: int,
    extras: _Extras,
    extras_made: int,
) -> int:
    """Play one round's split hands, add each to the extras, and return how many there then are.

    Splits are rare, so plain branches serve here.
    """
    place = tile.places[row]
    hole = _hole(tile, row)
    upcard = tile.dealer_cards[row] // STRIDE
    stack = tile.split_cards  # The hand to play is on top.
    stack[1], stack[0] = divmod(tile.openings[row] // player.width, player.width)
    hands = 2
    finished = 0
    while finished < hands:
        top = hands - finished - 1
        own_card, new_card = stack[top], card_at(shoes, place)
        place += shoes.lanes
        opening = (own_card * player.width + new_card) * player.width + upcard
        node = player.after_split[int(finished == 0), int(hands >= player.most_hands), opening]
        node = _decide(player, shoes, node, place, hole)
        if node == player.split:
            stack[top], stack[top + 1] = new_card, own_card
            hands += 1
            continue
        while node > player.split:
            node = player.after_card[np.uintp(node + card_at(shoes, place))]
            place += shoes.lanes
            node = _decide(player, shoes, node, place, hole)
        tile.needs_dealer[row] |= player.needs_dealer[node]
        extras[extras_made + finished, 0] = row
        extras[extras_made + finished, 1] = node
        finished += 1
    tile.places[row] = place
    tile.nodes[row] = NO_HAND
    return extras_made + finished


@step
def _play_dealer(dealer: DealerTables, shoes: ShoeArrays, tile: _Tile, finals: _Index) -> None:
    """Draw where a hand needs it, and write the place of each round's final."""
    nodes = finals  # It holds the dealer's nodes until the last loop.
    needs_dealer = tile.needs_dealer.view(np.uint8)
    drawing = 0
    for row in range(len(nodes)):
        node = dealer.first[tile.dealer_cards[row]]
        nodes[row] = node
        tile.rows[np.uintp(drawing)] = row
        drawing += needs_dealer[row] & (node >= dealer.first_drawing)
    while drawing:
        drawing = _draw(dealer.after_card, dealer.first_drawing, shoes, tile, nodes, drawing)
    # A dealer who had no need to draw counts as the last final: any but a blackjack would do.
    last_final = dealer.first_drawing - STRIDE
    for row in range(len(nodes)):
        nodes[row] = min(nodes[row], last_final) // STRIDE


@step
def _score(
    player: PlayerTables, nodes: _Index, extras: _Extras, finals: _Index, points: _Points
) -> None:
    """Write what a seat gains in each round, on all its hands and on insurance."""
    for row in range(len(points)):
        points[row] = player.points[np.uintp(nodes[row] + finals[row])]
    for extra in range(len(extras)):
        row, node = extras[extra, 0], extras[extra, 1]
        if node == _INSURANCE:
            points[row] += player.insurance_points[finals[row]]
        else:
            points[row] += player.points[node + finals[row]]


@step
def _draw(
    after_card: _Index, least_node: int, shoes: ShoeArrays, tile: _Tile, nodes: _Index, listed: int
) -> int:
    """Deal a card to each of the first ``listed`` rows of ``tile.rows``.

    Keep on the list those whose node is then ``least_node`` or more, and return how many they are.
    """
    rows, places = tile.rows, tile.places
    kept = 0
    for index in range(listed):
        row = rows[index]
        place = places[row]
        node = after_card[np.uintp(nodes[row] + card_at(shoes, place))]
        nodes[row] = node
        places[row] = place + shoes.lanes
        rows[np.uintp(kept)] = row
        kept += node >= least_node
    return kept


@step
def _list_all_from(nodes: _Index, least_node: int, out: _Rows) -> int:
    """List every row whose node is ``least_node`` or more, and return how many there are."""
    listed = 0
    for row in range(len(nodes)):
        out[np.uintp(listed)] = row
        listed += nodes[row] >= least_node
    return listed


@step
def _list_from(nodes: _Index, least_node: int, rows: _Rows, out: _Rows) -> int:
    """List those of ``rows`` whose node is ``least_node`` or more, and return how many they are."""
    listed = 0
    for row in rows:
        out[np.uintp(listed)] = row
        listed += nodes[row] >= least_node
    return listed


@step
def _decide_rows(player: PlayerTables, shoes: ShoeArrays, tile: _Tile, rows: _Rows) -> None:
    """Make the decision that each of these rows is waiting for, by the count."""
    for row in rows:
        level = _level(player, shoes, tile.places[row], _hole(tile, row))
        tile.nodes[row] = player.decided[np.uintp(level), np.uintp(tile.nodes[row] // STRIDE)]


@step
def _decide(player: PlayerTables, shoes: ShoeArrays, node: int, place: int, hole: int) -> int:
    """Return the node that one hand goes on to, after any decision that depends on the count."""
    if node >= player.first_undecided:
        node = player.decided[_level(player, shoes, place, hole), node // STRIDE]
    return node


@step
def _level(player: PlayerTables, shoes: ShoeArrays, place: int, hole: int) -> int:
    """Return the level of the count that a player has reached at a place."""
    if not len(player.indices):
        return 0
    index = count_at(shoes, place, hole) - player.indices[0] + 1
    clipped = max(0, min(index, len(player.level_of_count) - 1))
    level: int = player.level_of_count[np.uintp(clipped)]
    return level


@step
def _hole(tile: _Tile, row: int) -> int:
    hole: int = tile.dealer_cards[row] % STRIDE
    return hole


@kernel
def add_rounds(sums: Sums, rounds: Rounds) -> None:
    """Add one round of each of some shoes to the sums."""
    for row in range(len(rounds.shoes)):
        count = np.uintp(rounds.counts[row] - sums.least_count)
        outcome = np.uintp(rounds.outcomes[row] - sums.least_outcome)
        if sums.fills_by_count:
            sums.by_count[count, outcome] += 1
        sums.by_opening[np.uintp(rounds.points[row] - sums.least_points), rounds.openings[row]] += 1
        sums.by_shoe[np.uintp(rounds.shoes[row])] += sums.net[count, outcome]
