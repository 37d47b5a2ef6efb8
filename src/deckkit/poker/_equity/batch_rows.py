"""Reading and checking the rows of a batch, so that a bad one is named before any long work.

Each player, and the board, is a column or else the same in all rows. Arrays find the rows that may
be bad, and the checks of ``question`` then say what is wrong with them.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from deckkit._support import frames
from deckkit._support.checks import as_sequence, list_at_most, plural, quote
from deckkit.batch import _containers
from deckkit.batch._boards import Boards, read_boards
from deckkit.batch._code_arrays import checked
from deckkit.batch._containers import MOST_PLAYERS, Column, Table, as_text, labels_of, unpack
from deckkit.batch._rows import is_column_of_codes, naming_labels, read
from deckkit.cards import Cards, CardsLike, from_codes
from deckkit.errors import ArgumentError, CardError, placed
from deckkit.poker._equity.question import (
    BOARD_SIZE,
    HoldingLike,
    Question,
    live_cards,
    read_player,
)
from deckkit.poker._equity.sampled.dealer import Dealer
from deckkit.poker._equity.setting import Setting, Spots, to_place_bits
from deckkit.poker._ranges.range import Range
from deckkit.poker._ranking.deals import is_column_of_hands
from deckkit.poker._ranking.rankings import Ranking, check_high_low
from deckkit.randomness import RandomStream

if TYPE_CHECKING:
    from numpy.typing import NDArray

_HOW_TO_GIVE_ROWS = "give rows of hands as a frame, or as an array in shape (rows, players, cards)"
_ROWS_AT_ONCE = 2**15
_EXAMPLE_DEALS = 4096
_EXAMPLES_AT_ONCE = 16


class HandColumn(NamedTuple):
    """A player who has a hand in each row."""

    cards: NDArray[np.int8]
    """In shape (rows, cards)."""
    name: object
    """The column's name or else the player's number, for messages."""
    labels: Any = None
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
        unpacked = unpack(() if board is None else board)
        self.board_name = frames.name_of(board)
        with _placing_errors(labels_of(unpacked), self.board_name, argument="board"):
            boards = read_boards(unpacked)
        board_rows = len(boards.sizes) if isinstance(boards, Boards) else None

        self.players = _read_players(hands, board_rows, labels_of(unpacked))
        self.columns = [player for player in self.players if isinstance(player, HandColumn)]
        lengths = [(_title(column.name), len(column.cards)) for column in self.columns]
        self.rows = _shared_length(
            lengths if board_rows is None else [*lengths, ("board", board_rows)]
        )
        indexes = [column.labels for column in self.columns]
        self.labels = frames.shared_labels([*indexes, labels_of(unpacked)])

        self.shared_board = None
        if not isinstance(boards, Boards):
            self.shared_board = from_codes(boards.tobytes())
            sizes = np.broadcast_to(np.uint8(len(boards)), self.rows)
            boards = Boards(np.broadcast_to(boards, (self.rows, len(boards))), sizes)
        self.boards = boards
        self.board_sizes = [size for size in range(BOARD_SIZE + 1) if size in boards.sizes]

        self.shared_cards = b"" if self.shared_board is None else self.shared_board.code_bytes
        self.known_hands = []
        for seat, player in enumerate(self.players):
            if isinstance(player, HandColumn):
                self.known_hands.append(player)
            elif isinstance(hand := read_player(player, use), Cards):
                self.shared_cards += hand.code_bytes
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

    def runs(self, size: int, length: int) -> Iterator[NDArray[np.intp]]:
        """Take ``length`` rows at a time, and yield any whose boards have this size."""
        for start in range(0, self.rows, length):
            rows = (self.boards.sizes[start : start + length] == size).nonzero()[0]
            if len(rows):
                yield start + rows

    def spots(self, rows: NDArray[np.intp], hand_size: int) -> Spots:
        """Gather some rows whose boards have one size."""
        hands = np.empty((len(rows), len(self.known_hands), hand_size), np.uint8)
        for player, column in enumerate(self.known_hands):
            hands[:, player] = column.cards[rows]
        boards = self.boards.cards[rows, : self.boards.sizes[rows[0]]]
        return Spots(hands, boards.view(np.uint8))


def _read_players(
    hands: Any, board_rows: int | None, board_labels: Any
) -> list[HandColumn | HoldingLike]:
    hands = frames.in_memory(hands)
    is_table = hasattr(hands, "__array__")
    has_order = isinstance(hands, Iterable) and not isinstance(hands, set | frozenset)
    if not (is_table or has_order) or isinstance(hands, str | bytes | Cards | Range):
        raise ArgumentError(f"expected a list of players, or a table of hands, not {quote(hands)}")
    if not is_table and not isinstance(hands, Mapping):
        hands = as_sequence(hands)
        is_table = bool(hands) and _containers.is_record(hands[0])
    players: list[HandColumn | HoldingLike]
    if is_table:
        players = [*_players_in_table(unpack(hands))]
    else:
        named = hands.items() if isinstance(hands, Mapping) else _containers.with_names(hands)
        given = list_at_most(f"players; {_HOW_TO_GIVE_ROWS}", named, MOST_PLAYERS)
        players = [_read_player(player, name) for name, player in given]
    if not 2 <= len(players) <= MOST_PLAYERS:
        raise ArgumentError(
            f"equity_batch takes 2 to 10 players, not {len(players)}: each item of the list is a "
            f"player; {_HOW_TO_GIVE_ROWS}"
        )
    is_list = not is_table and not isinstance(hands, Mapping)
    if is_list and all(isinstance(player, HandColumn) for player in players):
        _containers.check_are_columns(hands, board_labels)
        are_bare = all(isinstance(player, list | tuple) for player in hands)
        if are_bare and board_rows in (None, len(hands)):
            lengths = set(map(len, hands))
            if len(lengths) == 1 and 2 <= min(lengths) <= MOST_PLAYERS:
                raise _containers.rows_or_players()
    return players


def _players_in_table(unpacked: object) -> Iterator[HandColumn]:
    """Split a table, an array, or a column with several hands in each cell, into its players."""
    with naming_labels(labels_of(unpacked)):
        codes = checked(read(unpacked))
    if codes.ndim != 3:
        raise ArgumentError(
            f"a table of deals must have the shape (rows, players, cards), not {codes.shape}: "
            "give a list with a column or a table for each player, as in [hands, 'random'] or "
            "[frame[['c1', 'c2']], frame[['c3', 'c4']]]"
        )
    for seat, cards in enumerate(codes.swapaxes(0, 1)):
        name, cells = unpacked.columns[seat] if isinstance(unpacked, Table) else (seat, None)
        yield HandColumn(cards, name, labels_of(unpacked), _is_text(cells))


def _read_player(given: object, name: object) -> HandColumn | HoldingLike:
    if isinstance(given, str | bytes | Cards | Range):
        return as_text(given)  # type: ignore[return-value]
    unpacked = unpack(given)
    with _placing_errors(labels_of(unpacked), name):
        if is_column_of_codes(unpacked):
            raise CardError(
                "a column of codes could be one hand or a card for each row: for one hand give "
                "Cards(column), and for a hand in each row a table, as in frame[['c1', 'c2']]"
            )
        try:
            codes = np.atleast_1d(checked(read(unpacked)))
        except CardError as error:
            if error.reason.startswith("cannot read"):
                error.reason += "; a column holds single hands, and one range is for all the rows"
            raise
        if codes.ndim > 2:
            raise CardError(f"has hands in shape {codes.shape}, but a player needs (rows, cards)")
    if codes.ndim == 1 and len(codes):
        return from_codes(codes.tobytes())
    cells = unpacked.cells if isinstance(unpacked, Column) else unpacked
    cards = codes if len(codes) else codes.reshape(0, 0)
    return HandColumn(cards, name, labels_of(unpacked), _is_text(cells))


def _is_text(cells: object) -> bool:
    return isinstance(cells, list | tuple) and bool(cells) and isinstance(cells[0], str)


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
        with naming_labels(labels):
            yield
    except CardError as error:
        has_named_column = error.column is not None and not isinstance(error.column, int)
        if has_named_column or column is None:
            column = error.column
        raise _in_column(error, column, argument) from None


def _in_column(error: CardError, column: object, argument: str | None = None) -> CardError:
    """Place a fault in a column. A player's column that has no name goes by their number."""
    if argument is None and isinstance(column, int):
        return placed(error, argument=f"player {column}")
    return placed(error, column=column, argument=argument)


def checked_dead(batch: Batch, dead: CardsLike, ranking: Ranking, low: Ranking | None) -> Cards:
    """Check the cards that all the rows share, and return those that are dead."""
    check_high_low(ranking, low)
    has_a_cell_a_row = frames.is_column(dead) and len(frames.cells_of(dead)) == batch.rows > 1
    if has_a_cell_a_row or is_column_of_hands(dead):
        raise ArgumentError(
            "dead= is the same for every row, and cannot be a column: make a call for each set "
            "of dead cards, or join them with Cards(...)"
        )
    dead = Cards(dead)
    live_cards(ranking, dead.code_bytes + batch.shared_cards)
    return dead


def checked_setting(
    batch: Batch, dead: Cards, ranking: Ranking, use: int | None, low: Ranking | None
) -> Setting:
    """Check the game and every row of a batch that has some, and return what they share."""
    try:
        first = Question(batch.first_players(), batch.board(0), dead, ranking, use, low)
    except CardError as error:
        _check_cards_of_row(batch, 0, dead, ranking)  # It can name the column too.
        raise placed(error, row=0) from None
    setting = Setting(first, is_for_batch=True)
    examples = _example_deals(setting)
    doubtful = [
        rows[_may_be_bad(setting, batch.spots(rows, setting.hand_size), examples)]
        for size in batch.board_sizes
        for rows in batch.runs(size, _ROWS_AT_ONCE)
    ]
    for row in map(int, np.sort(np.concatenate(doubtful))):
        _check_cards_of_row(batch, row, dead, ranking)
        try:  # Making a dealer finds out whether the ranges can be dealt from what is left.
            question = setting.question_at(batch.spots(np.array([row]), setting.hand_size), 0)
            Dealer(Setting(question), RandomStream(0))
        except CardError as error:
            raise placed(error, row=row) from None
    return setting


def _example_deals(setting: Setting) -> NDArray[np.uint64]:
    """Return the place bits of some ways to deal the ranges. A row needs to allow only one."""
    if not setting.ranges:
        return np.zeros(1, np.uint64)
    if len(setting.ranges) == 1:
        [own] = setting.ranges.values()
        return own.place_bits
    dealer = Dealer(setting, RandomStream(0))
    return dealer.places_of(dealer.deal_ranges(_EXAMPLE_DEALS, RandomStream(0)))


def _may_be_bad(setting: Setting, spots: Spots, examples: NDArray[np.uint64]) -> NDArray[np.bool_]:
    """Mark the rows that repeat a card, hold one that is not in the pack, or allow no example."""
    places = setting.places_taken(spots)
    bits = to_place_bits(places) & np.uint64(2 ** len(setting.live) - 1)
    is_doubtful: NDArray[np.bool_] = np.bitwise_count(bits) != len(places)

    blocked_rows = np.arange(spots.rows if setting.ranges else 0)
    for start in range(0, len(examples), _EXAMPLES_AT_ONCE):
        if not len(blocked_rows):
            break
        clashes = examples[start : start + _EXAMPLES_AT_ONCE, None] & bits[blocked_rows]
        blocked_rows = blocked_rows[clashes.all(axis=0)]
    is_doubtful[blocked_rows] = True
    return is_doubtful


def _check_cards_of_row(batch: Batch, row: int, dead: Cards, ranking: Ranking) -> None:
    """Raise for a row's first bad card. Shared cards go first, so that a column is named."""
    known = dead.code_bytes + batch.shared_cards
    parts: list[tuple[bytes, object, str | None]]
    parts = [(column.cards[row].tobytes(), column.name, None) for column in batch.columns]
    if batch.shared_board is None:
        parts.append((batch.board(row).code_bytes, batch.board_name, "board"))
    for codes, column, argument in parts:
        known += codes
        try:
            live_cards(ranking, known)
        except CardError as error:
            raise _in_column(placed(error, row=row), column, argument) from None
