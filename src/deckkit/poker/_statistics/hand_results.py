"""``hand_results``: what each player won in each hand."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator

from deckkit.arrays import Columns
from deckkit.errors import FormatError
from deckkit.poker._histories.phh import History
from deckkit.poker._statistics.all_in_luck import adjusted_nets
from deckkit.poker._statistics.replayed import ReplayedHand, in_order_of_time, replayed

_TYPES: dict[str, type] = {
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

    return in_order_of_time(replayed(histories, on_error, player), rows_of, _TYPES)
