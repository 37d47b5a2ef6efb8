"""Tables with a row for each player in each hand, or for each decision."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator

from deckkit.arrays import Columns
from deckkit.cards import Cards
from deckkit.errors import FormatError
from deckkit.poker._histories.phh import History
from deckkit.poker._play.actions import Fold, RaiseTo
from deckkit.poker._play.events import Acted, BoardDealt, Posted, Received, Returned
from deckkit.poker._statistics.all_in_luck import adjusted_nets
from deckkit.poker._statistics.replayed import ReplayedHand, in_order_of_time, replayed

_RESULT_COLUMNS: dict[str, type] = {
    **dict.fromkeys(("hand", "player", "position", "cards"), str),
    **dict.fromkeys(("big_blind", "net", "adjusted_net"), float),
}


def hand_results(
    histories: History | Iterable[History],
    *,
    player: str | None = None,
    on_error: Callable[[FormatError], object] | None = None,
) -> Columns:
    """Tabulate a row for each player of each hand, in order of time.

    The columns are ``hand``, ``player``, ``position`` and ``cards``; in the history's own amounts
    ``big_blind``, ``net`` and ``adjusted_net``, which is without the luck of an all-in; and the
    hand's :ref:`setting <poker-setting>`: ``time``, ``site``, ``game``, ``currency`` and ``kind``.
    The options are as in :func:`player_stats`.

    >>> from deckkit import poker
    >>> table = poker.Table(poker.Rules(), [200, 200], rng=1)
    >>> table.deal()
    >>> table.play("fold")
    >>> poker.hand_results([table.history()])["net"]
    array([ 1., -1.])
    """

    def rows_of(hand: ReplayedHand) -> Iterator[tuple[object, ...]]:
        adjusted = adjusted_nets(hand)
        for seat, name in enumerate(hand.names):
            if player in (None, name):
                who = hand.history.name, name, hand.positions[seat]
                amounts = hand.big_blind, float(hand.replay.nets[seat]), adjusted[seat]
                yield (*who, str(hand.replay.cards[seat]), *amounts)

    return in_order_of_time(replayed(histories, on_error, player), rows_of, _RESULT_COLUMNS)


_ACTION_COLUMNS: dict[str, type] = {
    **dict.fromkeys(("hand", "player", "position", "street", "action"), str),
    **dict.fromkeys(("amount", "to_call", "pot", "stack", "big_blind"), float),
    **dict.fromkeys(("cards", "board"), str),
}
_PLACES = 8  # The most that an amount has. Rounding to them drops the noise of floats.


def action_table(
    histories: History | Iterable[History],
    *,
    on_error: Callable[[FormatError], object] | None = None,
) -> Columns:
    """Tabulate a row for each fold, check, call, bet and raise. Forced bets and draws have none.

    The columns are ``hand``, ``player``, ``position``, ``street`` and ``action``; in the history's
    own amounts the ``amount`` put in, ``to_call``, the ``pot`` and the ``stack`` before it, and
    ``big_blind``; and the player's known ``cards`` and the ``board``. The order of the hands, the
    five last columns and ``on_error`` are as in :func:`hand_results`.

    >>> from deckkit import poker
    >>> table = poker.Table(poker.Rules(), [200, 200], rng=1)
    >>> table.deal()
    >>> table.play("raise to 6")
    >>> table.play("fold")
    >>> actions = poker.action_table([table.history()])
    >>> actions["action"].tolist(), actions["amount"].tolist(), actions["pot"].tolist()
    (['raise', 'fold'], [5.0, 0.0], [3.0, 8.0])
    """
    return in_order_of_time(replayed(histories, on_error), _rows_of, _ACTION_COLUMNS)


def _rows_of(hand: ReplayedHand) -> Iterator[tuple[object, ...]]:
    replay = hand.replay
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
            stack = starting_stacks[seat] - paid[seat] * hand.unit
            amounts = (
                *(chips * hand.unit for chips in (event.paid, event.to_call, event.pot)),
                stack,
            )
            is_drawn_to = variant.has_draw and event.street > 0
            is_last = event.street + 1 == len(variant.streets)
            held = (replay.cards[seat] if is_last else "") if is_drawn_to else cards[seat]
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
