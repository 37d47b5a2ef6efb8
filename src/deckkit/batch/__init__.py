"""Many deals at once, as arrays of card codes."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np

from deckkit import packs
from deckkit._numba import engine_choice
from deckkit._support import blocks
from deckkit._support.blocks import Progress
from deckkit._support.checks import new_array, plural, unknown_name, whole_number
from deckkit.arrays import Int8Array, StrArray
from deckkit.batch import _code_arrays
from deckkit.batch._code_arrays import read_numbers
from deckkit.batch._rows import BatchLike, reading
from deckkit.cards import CardsLike, CardStyle, Rank, Suit, _notation, to_codes, without
from deckkit.cards._notation import BLACK_JOKER
from deckkit.errors import ArgumentError, CardError, NotEnoughCardsError
from deckkit.randomness import Purpose, RngLike, side_stream, to_game_id
from deckkit.shuffles import _methods
from deckkit.shuffles._methods import Shuffle, ShuffleName

if TYPE_CHECKING:
    from numpy.typing import ArrayLike, NDArray

_MOST_COLUMNS_COPIED_SINGLY = 16
_BYTES_PER_CHARACTER = np.dtype("U1").itemsize


def deal_batch(
    n: int,
    cards: int,
    *,
    shuffle: ShuffleName | Shuffle = "fisher-yates",
    pack: CardsLike = packs.STANDARD,
    decks: int = 1,
    jokers: int = 0,
    dead: CardsLike = (),
    rng: RngLike = None,
    workers: int = 1,
    progress: Progress | None = None,
) -> Int8Array:
    """Return the top ``cards`` of ``n`` shuffled decks, in shape ``(n, cards)``.

    ``pack``, ``decks`` and ``jokers`` are as for :class:`Deck`; ``dead`` cards are taken out before
    shuffling. The same arguments give the same array within a release, for any ``workers``.

    >>> from deckkit import deal_batch
    >>> deal_batch(1000, 7, dead="As Ks", rng=1).shape
    (1000, 7)
    """
    n = whole_number("n", n)
    cards = whole_number("cards", cards)
    method = _methods.resolve(shuffle)
    live = without(to_codes(packs.build(pack, decks, jokers)), to_codes(dead), "the pack")
    if cards > len(live):
        raise NotEnoughCardsError(
            f"cannot deal {plural(cards, 'card')}: the deck has {len(live):,}"
        )
    dealt = new_array((n, cards), np.int8)
    game_id = to_game_id(rng)
    seconds = _methods.numpy_seconds_per_deck(method, len(live), cards)
    uses_kernels = seconds is not None and engine_choice.wants_kernels("dealing", n * seconds)

    def deal_block(start: int, stop: int) -> None:
        random = side_stream(game_id, Purpose.BATCH, start)
        if uses_kernels:
            from deckkit.shuffles import _kernels

            _kernels.deal(method, live, random, dealt[start:stop])
        else:
            orders = _methods.many_orders(method, stop - start, len(live), cards, random)
            _copy_rows(_cards_at(orders, live), dealt[start:stop])

    block = _methods.rows_per_block(method, len(live), cards)
    rows_to_fill = n if cards else 0
    blocks.run_blocks(deal_block, rows_to_fill, block, workers, progress)
    return dealt


def _cards_at(orders: NDArray[np.integer], live: bytes) -> NDArray[np.integer]:
    """Return the card at each of these positions in the deck ``live``."""
    if live == bytes(range(min(len(live), 256))):  # In a plain pack, a position is its own code.
        return orders
    # The fast shuffles return transposed arrays, and take is quicker in the order of memory.
    return np.frombuffer(live, np.int8).take(orders.T).T


def _copy_rows(source: NDArray[np.integer], target: Int8Array) -> None:
    """Do ``target[:] = source``, by the faster way for the length of the rows."""
    if source.shape[1] > _MOST_COLUMNS_COPIED_SINGLY:
        target[:] = source
        return
    # NumPy would loop over the short axis innermost, which takes several times as long.
    for column in range(source.shape[1]):
        target[:, column] = source[:, column]


def _checked_cards(batch: BatchLike) -> Int8Array:
    """Read any batch as an array of valid card codes."""
    with reading(batch) as codes:
        return _code_arrays.checked(codes)


def _blank_jokers(parts: NDArray[np.integer], cards: Int8Array) -> Int8Array:
    """Put -1 in the ranks or suits of ``cards`` wherever the card is a joker."""
    result = np.asarray(parts, np.int8)  # Arithmetic on a single card gives a scalar.
    if cards.size and cards.max() >= BLACK_JOKER:
        result[cards >= BLACK_JOKER] = -1
    return result


def ranks(codes: BatchLike) -> Int8Array:
    """Return the rank of each card, in the same shape, with -1 for a joker.

    >>> from deckkit import parse_batch, ranks
    >>> ranks(parse_batch(["As Kd", "2c joker"])).tolist()
    [[12, 11], [0, -1]]
    """
    cards = _checked_cards(codes)
    return _blank_jokers(cards // 4, cards)


def suits(codes: BatchLike) -> Int8Array:
    """Return the suit of each card, in the same shape, with -1 for a joker.

    >>> from deckkit import parse_batch, suits
    >>> suits(parse_batch(["As Kd", "2c joker"])).tolist()
    [[3, 1], [0, -1]]
    """
    cards = _checked_cards(codes)
    return _blank_jokers(cards & 3, cards)  # The same as % 4, and faster.


def encode(ranks: ArrayLike, suits: ArrayLike) -> Int8Array:
    """Return the codes for ranks and suits: the inverse of :func:`ranks` and :func:`suits`.

    The two broadcast against each other. A joker's -1 does not tell which joker it was, so it
    raises :class:`CardError`.

    >>> from deckkit import Suit, encode
    >>> encode([8, 12], Suit.HEARTS)
    array([34, 50], dtype=int8)
    """
    rank_numbers, suit_numbers = read_numbers({"rank": ranks, "suit": suits}, CardError)
    rank_part = _checked_part("rank", rank_numbers, Rank.ACE)
    suit_part = _checked_part("suit", suit_numbers, Suit.SPADES)
    try:
        return np.asarray(rank_part * 4 + suit_part, np.int8)
    except ValueError:
        raise ArgumentError(
            f"ranks of shape {rank_part.shape} do not fit suits of shape {suit_part.shape}"
        ) from None


def _checked_part(kind: str, array: NDArray[np.integer], most: int) -> Int8Array:
    """Return ranks or suits as int8, or raise for the first that is not from 0 to ``most``."""
    if not _code_arrays.within(array, 0, int(most)):
        position = _code_arrays.first_outside(array, 0, int(most))
        # In a single column, each number is a row of its own.
        shape = array.shape if array.ndim > 1 else (*array.shape, 1)
        raise CardError(
            f"{array.flat[position]} is not a {kind}: {kind}s run from 0 to {most:d}",
            row=_code_arrays.row_at(position, shape),
        )
    return array.astype(np.int8, copy=False)


def format_batch(codes: BatchLike, style: CardStyle = "short") -> StrArray:
    """Write each row of cards as text: the inverse of :func:`parse_batch`.

    >>> from deckkit import format_batch
    >>> format_batch([[51, 45], [34, 0]]).tolist()
    ['As Kd', 'Th 2c']
    """
    if style not in _notation.STYLES:
        raise ArgumentError(unknown_name("card style", style, _notation.STYLES))
    cards = np.atleast_1d(_checked_cards(codes))
    if style in ("short", "unicode") and cards.size:
        return _join_equal_names(cards, _notation.STYLES[style])
    rows = _code_arrays.Rows(cards)
    lines = [_notation.write(row, style) for row in rows.raw(0, rows.count).tolist()]
    return np.array(lines, np.str_).reshape(rows.leading)


def _join_equal_names(cards: Int8Array, names: tuple[str, ...]) -> StrArray:
    """Write rows of cards whose names all have one length, without a loop in Python.

    The names of a row lie side by side in memory, so they can be viewed as one longer text.
    """
    cells = np.array([name + " " for name in names]).take(cards)
    row_length = cells.itemsize // _BYTES_PER_CHARACTER * cards.shape[-1]
    lines = cells.view(f"U{row_length}").reshape(cards.shape[:-1])
    return lines.astype(f"U{row_length - 1}")  # Drops the space after the last card.
