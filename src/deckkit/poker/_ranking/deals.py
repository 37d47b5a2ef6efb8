"""Hands that share a board make a *deal*. This reads one deal, and numbers the rows of many.

A call that takes one deal must never mistake a frame of many for it.
"""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING, Any

import numpy as np

from deckkit._support import frames
from deckkit._support.checks import is_integer, list_at_most, quote
from deckkit.batch._code_arrays import Rows, checked
from deckkit.batch._containers import is_one_card
from deckkit.batch._rows import reading
from deckkit.cards import Card, Cards, CardsLike, as_one_row, from_codes, to_codes
from deckkit.cards._notation import read
from deckkit.cards._numbered_columns import check_row
from deckkit.errors import ArgumentError, CardError
from deckkit.poker._ranking.evaluator import MOST_CARDS
from deckkit.poker._ranking.hand import Hand
from deckkit.poker._ranking.rankings import Ranking

if TYPE_CHECKING:
    from numpy.typing import NDArray

MANY_DEALS = (
    "this takes one deal, but a column has a deal in each row: "
    "call it for each row, or use evaluate_batch, winners_batch or equity_batch"
)
_CELLS_TO_LOOK_AT = 100
_MOST_CARDS_TO_EXPLAIN = 10 * MOST_CARDS


def read_hand(cards: CardsLike) -> bytes:
    """Return the codes of one hand, refusing what could be several."""
    if type(cards) is str:  # The usual cases, without the slower tests.
        return read(cards)
    if type(cards) is Cards:
        return cards.code_bytes
    if type(cards) is list or type(cards) is tuple:
        parts: Any = cards
        if parts and type(parts[0]) is not Card and len(set(map(type, parts))) > 1:
            check_row(parts)
    else:
        parts = as_one_row(_without_keys(cards))
        if not isinstance(cards, np.ndarray):
            check_row(parts)
    codes = to_codes(parts)
    # A hand and its board differ in size.
    if len(codes) > len(parts) > 1 and len({len(to_codes(part)) for part in parts}) == 1:
        raise CardError(
            f"these look like {len(parts):,} hands: rank each, compare them with winners(), or "
            "pass a player's choice to Range(); join the parts of one hand with Cards()"
        )
    return codes


def read_shared_cards(board: CardsLike | None) -> bytes:
    """Return the codes of one board, which may come in parts as a hand may."""
    if board is None:
        return b""
    if type(board) is not str and is_column_of_hands(board):
        raise ArgumentError(f"{MANY_DEALS}; join the parts of one board with Cards()")
    return read_hand(board)


def listed_hands(hands: Any, most: int) -> list[Any]:
    """List the players of one deal as they were given, and refuse the columns of many deals."""
    if type(hands) is not list:
        hands = frames.in_memory(_without_keys(hands))
        if isinstance(hands, str | Cards | set | frozenset) or not isinstance(hands, Iterable):
            raise ArgumentError(f"expected a list of hands, in order, not {quote(hands)}")
        hands = frames.cells_of(hands) if frames.is_column(hands) else hands
    listed = list_at_most("hands", hands, most)
    if any(map(is_column_of_hands, listed)):
        raise ArgumentError(f"{MANY_DEALS}; for a choice of hands, pass one to Range()")
    return listed


def read_hands(hands: Iterable[CardsLike]) -> list[Cards]:
    """Return the hands of one deal."""
    listed = listed_hands(_hands_in_table(hands) if frames.is_table(hands) else hands, MOST_CARDS)
    if any(isinstance(hand, Hand) for hand in listed):
        raise CardError(
            "give each hand's cards; evaluated hands compare directly, as in max(hands)"
        )
    if not listed:
        raise ArgumentError("there must be at least one hand")
    if any(map(is_integer, listed)):  # Such as the seat or the index in a row of a frame.
        check_row(listed)
    return [from_codes(read_hand(hand)) for hand in listed]


def is_column_of_hands(value: object) -> bool:
    """Whether an array, or a column of any frame library, holds more than one hand's cards."""
    if type(value) is str or not hasattr(value, "__array__"):
        return False
    cells = np.asarray(value)
    if cells.ndim == 0 or len(cells) < 2 or (cells.ndim == 1 and cells.dtype.kind in "iu"):
        return False
    return not any(map(is_one_card, cells[:_CELLS_TO_LOOK_AT].tolist()))


def _without_keys(given: Any) -> Any:
    """Refuse a dict. Looping over one gives its keys, and a name such as "AD" passes for a card."""
    if isinstance(given, Mapping):
        raise ArgumentError(
            "a dict could have its cards as keys or as values: give its .values() or its .keys(), "
            "or pass weights of hands to Range()"
        )
    return given


def _hands_in_table(table: object) -> object:
    """Read a table that has a hand in each row, or that has one row with a hand in each column."""
    with reading(table) as codes:
        if codes.ndim == 2:
            return checked(codes)
        if codes.ndim == 3 and 1 in codes.shape[:2]:
            return checked(codes).reshape(-1, codes.shape[-1])
    raise ArgumentError(MANY_DEALS)


class DealRows:
    """Hands (..., players, cards) and boards (..., cards), broadcast to one row each a deal.

    Only their number of cards is checked here. Whoever finds a deal unsound calls
    :meth:`raise_for_bad_card`, which looks for a card that ``ranking`` has no place for.
    """

    def __init__(
        self, hands: NDArray[np.integer], boards: NDArray[np.integer], ranking: Ranking
    ) -> None:
        self._ranking = ranking
        self.hands, self.boards = _paired_rows(hands, boards)
        self.players, self.held = hands.shape[-2:]
        self.shared = boards.shape[-1]
        self.cards_a_deal = self.players * self.held + self.shared
        if self.hands.count and self.cards_a_deal > MOST_CARDS:
            if self.cards_a_deal <= _MOST_CARDS_TO_EXPLAIN:
                self.raise_for_bad_card(0)  # Naming a duplicate says more than the count does.
            raise CardError(f"a deal has at most {MOST_CARDS} cards, not {self.cards_a_deal:,}")

    def cards(self, start: int, stop: int) -> tuple[NDArray[np.uint8], NDArray[np.uint8]]:
        """Return the hands and the boards of some deals."""
        return self.hands.as_bytes(start, stop), self.boards.as_bytes(start, stop)

    def raise_for_bad_card(self, row: int) -> None:
        """Raise what the one-hand functions would for an unsound deal, and name its row."""
        hands = self.hands.raw(row, row + 1).reshape(-1)
        board = self.boards.raw(row, row + 1).reshape(-1)
        try:
            self._ranking._check(to_codes(hands) + to_codes(board))
        except CardError as error:
            raise CardError(error, row=self.hands.index_of(row)) from None


def _paired_rows(hands: NDArray[np.integer], boards: NDArray[np.integer]) -> tuple[Rows, Rows]:
    """Broadcast hands (..., players, cards) and boards (..., cards) to one row each a deal."""
    # Boards line up with the first axes, so that all the hands of a deal share its board.
    missing_axes = max(0, hands.ndim - 1 - boards.ndim)
    board_axes = boards.shape[:-1] + (1,) * missing_axes
    boards = boards.reshape(*board_axes, boards.shape[-1])
    try:
        leading = np.broadcast_shapes(hands.shape[:-2], board_axes)
    except ValueError:
        raise ArgumentError(
            f"boards in shape {board_axes} do not fit rows in shape {hands.shape[:-2]}"
        ) from None
    return (
        Rows(np.broadcast_to(hands, leading + hands.shape[-2:]), row_axes=2),
        Rows(np.broadcast_to(boards, leading + boards.shape[-1:])),
    )
