"""The hands that some filters choose: as histories, or with a row for each seat or decision."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from typing import TYPE_CHECKING, Unpack

import numpy as np

from deckkit.arrays import Columns
from deckkit.cards import Cards
from deckkit.poker._histories.phh import History
from deckkit.poker._histories.replay import replay_of
from deckkit.poker._play.actions import Fold, RaiseTo
from deckkit.poker._play.events import Acted, BoardDealt, Posted, Received, Returned
from deckkit.poker._statistics.filters import Filter, HandFilters
from deckkit.poker._statistics.reading import (
    Chosen,
    Histories,
    OnError,
    blocks_of_rows,
    chosen_histories,
)
from deckkit.poker._statistics.replayed import ReplayedHand
from deckkit.poker._statistics.seat_rows import TIME, as_results, in_order_of_time, seat_rows

if TYPE_CHECKING:
    from concurrent.futures import Executor


def find_hands(
    histories: Histories, *, on_error: OnError = None, **filters: Unpack[HandFilters]
) -> Iterator[History]:
    """Yield the hands that :ref:`the filters <poker-filters>` choose: those behind a figure.

    ``on_error`` is as in :func:`player_stats`.

    >>> from deckkit import poker
    >>> table = poker.Table(poker.Rules(), [200, 200], names=["Ada", "Bob"], rng=1)
    >>> table.deal()
    >>> table.play("fold")
    >>> [hand.name for hand in poker.find_hands([table.history()], player="Bob", did_not="steal")]
    ['1']
    """
    return chosen_histories(histories, Filter(filters), on_error)


def hand_results(
    histories: Histories,
    *,
    on_error: OnError = None,
    workers: int = 1,
    executor: Executor | None = None,
    **filters: Unpack[HandFilters],
) -> Columns:
    """Tabulate a row for each player of each hand, in order of time.

    The columns are ``hand``, ``player``, ``position`` and ``cards``; in the history's own amounts
    ``big_blind``, ``net`` and ``adjusted_net``, which is without the luck of an all-in; whether the
    player went to the ``showdown``; and the hand's :ref:`setting <poker-setting>`: ``stake``,
    ``time``, ``site``, ``game``, ``currency`` and ``kind``. The options are as in
    :func:`player_stats`.

    >>> from deckkit import poker
    >>> table = poker.Table(poker.Rules(), [200, 200], rng=1)
    >>> table.deal()
    >>> table.play("fold")
    >>> poker.hand_results([table.history()])["net"]
    array([ 1., -1.])
    """
    blocks = blocks_of_rows(histories, seat_rows, Filter(filters), on_error, workers, executor)
    return in_order_of_time(list(map(as_results, blocks)))


_ACTION_COLUMNS: dict[str, type | str] = {
    "place": int,
    **dict.fromkeys(("hand", "player", "position", "street", "action"), object),
    **dict.fromkeys(("amount", "to_call", "pot", "stack", "big_blind"), float),
    **dict.fromkeys(("cards", "board", "stake"), object),
    "time": TIME,
    **dict.fromkeys(("site", "game", "currency", "kind"), object),
}
_PLACES = 8  # The most that an amount has. Rounding to them drops the noise of floats.


def action_table(
    histories: Histories,
    *,
    on_error: OnError = None,
    workers: int = 1,
    executor: Executor | None = None,
    **filters: Unpack[HandFilters],
) -> Columns:
    """Tabulate a row for each fold, check, call, bet and raise. Forced bets and draws have none.

    The columns are ``hand``, ``player``, ``position``, ``street`` and ``action``; in the history's
    own amounts the ``amount`` put in, ``to_call``, the ``pot`` and the ``stack`` before it, and
    ``big_blind``; and the player's known ``cards`` and the ``board``. The order of the hands, the
    six last columns and the options are as in :func:`hand_results`.

    >>> from deckkit import poker
    >>> table = poker.Table(poker.Rules(), [200, 200], rng=1)
    >>> table.deal()
    >>> table.play("raise to 6")
    >>> table.play("fold")
    >>> actions = poker.action_table([table.history()])
    >>> actions["action"].tolist(), actions["amount"].tolist(), actions["pot"].tolist()
    (['raise', 'fold'], [5.0, 0.0], [3.0, 8.0])
    """
    blocks = blocks_of_rows(histories, _action_rows, Filter(filters), on_error, workers, executor)
    table = in_order_of_time(list(blocks))
    del table["place"]
    return table


def _action_rows(hands: Iterable[Chosen]) -> Columns:
    rows = [
        (place, *row, hand.stake, *hand.setting)
        for place, hand, seats in hands
        for row in _rows_of(hand, seats)
    ]
    columns = zip(*rows, strict=True) if rows else [()] * len(_ACTION_COLUMNS)
    return {
        name: np.array(items, kind)
        for (name, kind), items in zip(_ACTION_COLUMNS.items(), columns, strict=True)
    }


def _rows_of(hand: ReplayedHand, seats: Sequence[int]) -> Iterator[tuple[object, ...]]:
    replay = replay_of(hand.referee)
    unit = float(replay.unit)
    variant = replay.rules.variant
    starting_stacks = list(map(float, hand.history.starting_stacks))
    paid = [0] * len(starting_stacks)
    # With a board, a hand never changes, so cards that were shown later were held all along.
    cards = list(replay.cards) if variant.board_cards else [Cards()] * len(paid)
    board = Cards()
    street_with_a_bet = -1
    for event in replay.events:
        if type(event) is Acted:
            seat = event.seat
            action = _action_word(event, follows_a_bet=street_with_a_bet == event.street)
            stack = starting_stacks[seat] - paid[seat] * unit
            amounts = (
                *(chips * unit for chips in (event.paid, event.to_call, event.pot)),
                stack,
            )
            is_drawn_to = variant.has_draw and event.street > 0
            is_last = event.street + 1 == len(variant.streets)
            held = (replay.cards[seat] if is_last else "") if is_drawn_to else cards[seat]
            if seat in seats:
                yield (
                    *(hand.history.name, hand.names[seat], hand.positions[seat]),
                    *(variant.streets[event.street].name, action),
                    *(round(amount, _PLACES) for amount in amounts),
                    *(hand.big_blind, str(held), str(board)),
                )
            paid[seat] += event.paid
            if type(event.action) is RaiseTo:
                street_with_a_bet = event.street
        elif type(event) is Posted:
            paid[event.seat] += event.amount
            if event.kind in ("blind", "bring-in"):
                street_with_a_bet = 0
        elif type(event) is Returned:
            paid[event.seat] -= event.amount
        elif type(event) is BoardDealt:
            board += event.cards
        elif type(event) is Received and not variant.board_cards:
            cards[event.seat] += event.cards


def _action_word(acted: Acted, *, follows_a_bet: bool) -> str:
    if type(acted.action) is RaiseTo:
        return "raise" if follows_a_bet else "bet"
    if type(acted.action) is Fold:
        return "fold"
    return "call" if acted.paid else "check"
