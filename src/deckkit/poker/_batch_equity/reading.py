"""Reading the players and boards of a batch, each of which is a column or the same in all rows."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from deckkit._support import frames
from deckkit._support.checks import list_at_most, plural, quote, warn
from deckkit.batch._code_arrays import checked
from deckkit.batch._containers import Column, Table, as_text, labels_of, unpack
from deckkit.batch._reading import _naming_labels, _question_column_of_codes, _read
from deckkit.batch._uneven import Boards, read_boards
from deckkit.cards import Cards, from_codes
from deckkit.errors import ArgumentError, CardError
from deckkit.poker._batch_equity.spots import Spots
from deckkit.poker._equity.players import HoldingLike, read_player
from deckkit.poker._ranges.range import Range

if TYPE_CHECKING:
    from numpy.typing import NDArray

_FEWEST_PLAYERS = 2
_MOST_PLAYERS = 10
_HOW_TO_GIVE_ROWS = "give rows of hands as a frame, or as an array in shape (rows, players, cards)"


class HandColumn(NamedTuple):
    """A player who has a hand in each row."""

    cards: NDArray[np.int8]
    """In shape (rows, cards)."""
    name: object
    """The column's name or else the player's number, for messages."""
    is_text: bool = False


class Batch:
    """The rows that the user gave. Each card is valid, but a row may still hold one twice."""

    players: list[HandColumn | HoldingLike]
    """A column, or else the one hand or range as it was given."""
    shared_board: Cards | None
    """The board of every row, unless each has its own."""
    shared_cards: bytes
    """The codes of the hands and the board that are the same in every row."""
    known_hands: list[HandColumn]
    """The players who have no range. One hand stands in every row."""
    labels: Any
    """The rows' pandas index, or None."""

    def __init__(self, hands: object, board: object, use: int | None) -> None:
        self.players, indexes = _read_players(hands)
        self.columns = [player for player in self.players if isinstance(player, HandColumn)]
        lengths = [(_title(column.name), len(column.cards)) for column in self.columns]

        unpacked = unpack(() if board is None else board)
        self.board_name = _name_of(board)
        with _placing_errors(labels_of(unpacked), self.board_name, argument="board"):
            boards = read_boards(unpacked)
        if isinstance(boards, Boards):
            lengths.append(("board", len(boards.sizes)))
            indexes.append(labels_of(unpacked))
        elif isinstance(unpacked, Column) and self.columns:
            _question_column_of_codes(len(boards), len(self.columns[0].cards))
        self.rows = _shared_length(lengths)
        self.labels = frames.shared_labels(indexes)

        self.shared_board = None
        if not isinstance(boards, Boards):
            self.shared_board = from_codes(boards.tobytes())
            sizes = np.broadcast_to(np.uint8(len(boards)), self.rows)
            boards = Boards(np.broadcast_to(boards, (self.rows, len(boards))), sizes)
        self.boards = boards

        self.shared_cards = b"" if self.shared_board is None else self.shared_board._codes
        self.known_hands = []
        for seat, player in enumerate(self.players):
            if isinstance(player, HandColumn):
                self.known_hands.append(player)
            elif isinstance(hand := read_player(player, use), Cards):
                self.shared_cards += hand._codes
                in_every_row = np.broadcast_to(hand.codes, (self.rows, len(hand)))
                self.known_hands.append(HandColumn(in_every_row, seat))

    def first_players(self) -> list[HoldingLike]:
        """Return the players of the first row, each as text if it was given so."""
        players: list[HoldingLike] = []
        for player in self.players:
            if isinstance(player, HandColumn):
                hand = from_codes(player.cards[0].tobytes())
                players.append(str(hand) if player.is_text else hand)
            else:
                players.append(player)
        return players

    def board(self, row: int) -> Cards:
        return from_codes(self.boards.cards[row, : self.boards.sizes[row]].tobytes())

    def streets(self, start: int, stop: int) -> Iterator[NDArray[np.intp]]:
        """Split a run of rows by the size of their boards, and yield the rows of each size."""
        sizes = self.boards.sizes[start:stop]
        for size in np.bincount(sizes).nonzero()[0]:
            yield start + (sizes == size).nonzero()[0]

    def spots(self, rows: NDArray[np.intp], hand_size: int) -> Spots:
        """Gather some rows whose boards have one size."""
        hands = np.empty((len(rows), len(self.known_hands), hand_size), np.uint8)
        for player, column in enumerate(self.known_hands):
            hands[:, player] = column.cards[rows]
        boards = self.boards.cards[rows, : self.boards.sizes[rows[0]]]
        return Spots(hands, boards.view(np.uint8))


def _read_players(hands: Any) -> tuple[list[HandColumn | HoldingLike], list[Any]]:
    """Return the players, and the pandas indexes of those that are columns."""
    hands = frames.in_memory(hands)
    has_players = isinstance(hands, Iterable) or frames.is_table(hands)
    if not has_players or isinstance(hands, str | bytes | Cards | Range):
        raise ArgumentError(f"expected a list of players, or a table of hands, not {quote(hands)}")
    named: Iterable[tuple[object, object]]
    if frames.is_table(hands):
        named = frames.named_columns(hands)
    elif isinstance(hands, Mapping):
        named = hands.items()
    elif hasattr(hands, "__array__") or _starts_with_a_record(hands):
        named = _columns_of_deals(hands)
    elif isinstance(hands, set | frozenset):
        raise ArgumentError("a set of players has no order: give a list")
    else:
        named = ((_name_of(player) or seat, player) for seat, player in enumerate(hands))
    given = list_at_most(f"players; {_HOW_TO_GIVE_ROWS}", named, _MOST_PLAYERS)
    if len(given) < _FEWEST_PLAYERS:
        raise ArgumentError(
            f"equity_batch takes 2 to 10 players, not {len(given)}: each item of the list is a "
            f"player; {_HOW_TO_GIVE_ROWS}"
        )
    players = []
    indexes = []
    for name, player in given:
        unpacked = player if isinstance(player, Range | Column) else unpack(player)
        with _placing_errors(labels_of(unpacked), name):
            players.append(_read_player(unpacked, name))
        if isinstance(players[-1], HandColumn):
            indexes.append(labels_of(unpacked))
        elif frames.is_table(hands):
            raise CardError(
                "has a card in each cell, but each column of the table is read as a player: "
                "give a list with a table for each, as in [frame[['a', 'b']], frame[['c', 'd']]]",
                column=name,
            )
    if all(map(_could_be_a_row, (player for _, player in given), players)):
        warn(
            "each tuple is read as one player's column of hands, and not as a row: give lists if "
            f"you mean that, or else {_HOW_TO_GIVE_ROWS}"
        )
    return players, indexes


def _could_be_a_row(given: object, player: HandColumn | HoldingLike) -> bool:
    """``zip(heroes, villains)`` gives a tuple a row, and a few such rows can pass for players."""
    return (
        isinstance(player, HandColumn)
        and isinstance(given, tuple)
        and _FEWEST_PLAYERS <= len(given) <= _MOST_PLAYERS
    )


def _starts_with_a_record(hands: object) -> bool:
    return isinstance(hands, list | tuple) and bool(hands) and isinstance(hands[0], Mapping)


def _columns_of_deals(deals: object) -> Iterator[tuple[object, object]]:
    """Split an array, or a column with several hands in each cell, into a column a player."""
    unpacked = unpack(deals)
    with _naming_labels(labels_of(unpacked)):
        codes = _read(unpacked)
    if codes.ndim != 3:
        raise ArgumentError(
            f"an array or a column of deals must have the shape (rows, players, cards), not "
            f"{codes.shape}; for a column of one player's hands, write [hands, 'random']"
        )
    names = unpacked.names if isinstance(unpacked, Table) else range(codes.shape[1])
    for name, cards in zip(names, codes.swapaxes(0, 1), strict=True):
        yield name, Column(cards, labels_of(unpacked))


def _read_player(unpacked: object, name: object) -> HandColumn | HoldingLike:
    if isinstance(unpacked, str | bytes | Cards | Range):
        player: HoldingLike = as_text(unpacked)  # type: ignore[assignment]
        return player
    try:
        codes = np.atleast_1d(checked(_read(unpacked)))
    except CardError as error:
        raise _with_hint_for_ranges(error, unpacked) from None
    if codes.ndim > 2:
        raise CardError(f"has hands in shape {codes.shape}, but a player needs (rows, cards)")
    if not len(codes):
        return HandColumn(codes.reshape(0, 0), name)
    if codes.ndim == 1:
        return from_codes(codes.tobytes())
    return HandColumn(codes, name, is_text=isinstance(_cell(unpacked, 0), str))


def _cell(unpacked: object, row: object) -> object:
    """Return one cell of a column or a list, or None if there is no such cell."""
    cells = unpacked.cells if isinstance(unpacked, Column) else unpacked
    return cells[row] if isinstance(cells, list | tuple) and isinstance(row, int) else None


def _with_hint_for_ranges(error: CardError, unpacked: object) -> CardError:
    """Say that a cell cannot hold a range, if that is why it could not be read."""
    cell = _cell(unpacked, error.row)
    with suppress(CardError):
        if isinstance(cell, str) and cell.strip():
            cell = read_player(cell, use=None)
    if not isinstance(cell, Range):
        return error
    return CardError(
        "a column holds single hands, not ranges: give one range for all the rows, and make a "
        "call for each range",
        row=error.row,
    )


def _name_of(column: object) -> object:
    return (getattr(column, "name", None) or None) if frames.is_column(column) else None


def _title(name: object) -> str:
    return f"player {name}" if isinstance(name, int) else f"column {quote(name)}"


def _shared_length(lengths: list[tuple[str, int]]) -> int:
    """Return the length that all the titled columns have. With no column, there is one row."""
    if not lengths:
        return 1
    (first, expected), *others = lengths
    for title, length in others:
        if length != expected:
            raise ArgumentError(
                f"{title} has {plural(length, 'row')}, but {first} has {expected:,}; "
                "give a hand or a board that all the rows share by itself, not in a list"
            )
    return expected


@contextmanager
def _placing_errors(labels: Any, column: object, argument: str | None = None) -> Iterator[None]:
    """Give a :class:`CardError` in the block its row's label, its column and its argument."""
    try:
        with _naming_labels(labels):
            yield
    except CardError as error:
        has_named_column = error.column is not None and not isinstance(error.column, int)
        if has_named_column or column is None:
            column = error.column
        raise in_column(error, column, argument) from None


def in_column(error: CardError, column: object, argument: str | None = None) -> CardError:
    """Place a fault in a column. A player's column that has no name goes by their number."""
    if argument is None and isinstance(column, int):
        return error._placed(argument=f"player {column}")
    return error._placed(column=column, argument=argument)
