"""The built-in shuffles, and how any shuffle is called and checked.

A shuffle moves no cards itself. It gives an *order*: for every new position, the old position of
its card. Each built-in shuffle has two forms. Calling it shuffles one deck; that decides what a
game ID deals, so its steps must never change. Its ``batch`` method shuffles many decks with the
same distribution, by whatever steps are fastest, and returns the top ``keep`` cards of each.
"""

from __future__ import annotations

from collections.abc import Sequence
from functools import lru_cache
from typing import TYPE_CHECKING, Literal, Protocol, TypeAlias, runtime_checkable

import numpy as np

from deckkit._shuffle_steps import swap_onwards
from deckkit._support.checks import is_integer, quote, unknown_name, whole_number
from deckkit.errors import ArgumentError
from deckkit.randomness import RandomStream, below_each_unchecked, narrow_integers, word_pieces

if TYPE_CHECKING:
    from numpy.typing import NDArray

ShuffleName: TypeAlias = Literal["fisher-yates", "swap", "riffle"]
_Orders: TypeAlias = np.ndarray[tuple[int, ...], np.dtype[np.uint8 | np.uint16]]

_MOST_PASSES = 1000
_MOST_BYTE_POSITIONS = 256
# Striking out costs keep² per deck, and sorting about size; they meet near this ratio.
_STRIKE_OUT_LIMIT = 52
# A larger deck would leave too few random bits in a sort key of four bytes, and ties would be many.
_MOST_CARDS_FOR_SHORT_KEYS = 512
_RIFFLE_KEY_BITS = 32

# The most decks in a block, and the most cards in all of them.
_BLOCK_DECKS_STRIKING_OUT = 2**18
_BLOCK_CARDS_STRIKING_OUT = 2**22
_BLOCK_DECKS = 2**15
_BLOCK_CARDS = 2**21

# Rough times of the NumPy forms, for choosing an engine.
_SECONDS_PER_SWAP = 12e-9
_SECONDS_PER_PICK = 2e-9
_SECONDS_PER_PAIR_OF_PICKS = 0.08e-9


class Shuffle(Protocol):
    """Your own shuffle: any function or object that can be called like this.

    >>> from deckkit import Deck
    >>> Deck("2c 3c 4c").shuffle(lambda size, random: list(range(size))[::-1]).cards
    Cards('4c 3c 2c')
    """

    def __call__(self, size: int, random: RandomStream, /) -> Sequence[int] | NDArray[np.integer]:
        """Return, for each new position from the top, the old position of its card."""
        ...


@runtime_checkable
class BatchShuffle(Shuffle, Protocol):
    """A shuffle that can also do many decks at once. Without this, batches go deck by deck."""

    def batch(
        self, rows: int, size: int, keep: int, random: RandomStream, /
    ) -> NDArray[np.integer]:
        """Return the first ``keep`` entries of ``rows`` orders, in shape ``(rows, keep)``."""
        ...


def _position_type(size: int) -> np.dtype[np.uint8 | np.uint16]:
    """Return the smallest type that holds every position in a deck of this size."""
    return np.dtype(np.uint8) if size <= _MOST_BYTE_POSITIONS else np.dtype(np.uint16)


class _BuiltIn:
    """The base of the built-in shuffles, which are equal when they print the same.

    This is written out because importing attrs would slow ``import deckkit``.
    """

    __slots__ = ()

    def __repr__(self) -> str:
        return f"{type(self).__name__}()"

    def __eq__(self, other: object) -> bool:
        return repr(self) == repr(other) if isinstance(other, _BuiltIn) else NotImplemented

    def __hash__(self) -> int:
        return hash(repr(self))


class FisherYates(_BuiltIn):
    """The default shuffle, ``"fisher-yates"``: every order is exactly as likely as any other.

    >>> from deckkit import Deck, shuffles
    >>> Deck(rng=1).shuffle(shuffles.FisherYates()).take(3)
    Cards('Ks Th Jd')
    """

    __slots__ = ()

    def __call__(self, size: int, random: RandomStream, /) -> list[int]:
        return fisher_yates(list(range(size)), random)

    def batch(self, rows: int, size: int, keep: int, random: RandomStream, /) -> _Orders:
        if _striking_out_is_faster(keep, size):
            return strike_out(rows, size, keep, random).T
        return _sort_by_random_keys(rows, size, random)[:, :keep]


def fisher_yates(items: list[int], random: RandomStream) -> list[int]:
    """Shuffle in place, by swapping each item with itself or a later one, and return the list."""
    distances = below_each_unchecked(random, _cards_left_at_each_step(len(items)))
    return swap_onwards(items, distances)


@lru_cache(maxsize=64)
def _cards_left_at_each_step(size: int) -> NDArray[np.uint64]:
    """Return the numbers from ``size`` down to 2. The last card has no choice to make."""
    return np.arange(2, size + 1, dtype=np.uint64)[::-1].copy()


def _striking_out_is_faster(keep: int, size: int) -> bool:
    return keep * keep <= _STRIKE_OUT_LIMIT * size


def strike_out(rows: int, size: int, keep: int, random: RandomStream) -> _Orders:
    """Pick ``keep`` different positions for each of ``rows`` decks, in shape ``(keep, rows)``.

    This is Fisher and Yates's own method: each pick is a position among the cards not yet picked.
    It never touches the rest of the deck, so it is fast when few cards are kept.
    """
    picks = np.empty((keep, rows), _position_type(size))
    for place in range(keep):
        picks[place] = narrow_integers(random, size - place, rows)
    # Turn those into positions in the whole deck by putting the cards back, the last pick first:
    # each later pick at or past the card that comes back steps over it, and so goes up by one.
    steps = np.empty((keep, rows), np.bool_)
    for place in range(keep - 2, -1, -1):
        later = picks[place + 1 :]
        steps_over = np.greater_equal(later, picks[place], out=steps[place + 1 :])
        later += steps_over.view(np.uint8)  # Adding the flags is much faster than a masked add.
    return picks


def _sort_by_random_keys(rows: int, size: int, random: RandomStream) -> _Orders:
    """Shuffle ``rows`` decks by giving each card a random key, and sorting the keys.

    A key is ``random bits | old position``. Carrying the position in the low bits lets us sort the
    keys themselves, which is faster than ``argsort``.
    """
    key_bytes = 4 if size <= _MOST_CARDS_FOR_SHORT_KEYS else 8
    keys = word_pieces(random, key_bytes, rows * size).reshape(rows, size)
    position_mask = keys.dtype.type(2 ** (size - 1).bit_length() - 1)
    keys &= ~position_mask
    keys |= np.arange(size, dtype=keys.dtype)
    keys.sort(axis=1)
    # Two neighbours are tied if they differ only in their positions.
    least_difference = (keys[:, 1:] ^ keys[:, :-1]).min(axis=1, initial=~position_mask)
    tied = np.flatnonzero(least_difference <= position_mask)
    keys &= position_mask
    orders = keys.astype(_position_type(size))
    if len(tied):  # A tie would favour the old order, so those decks are shuffled again.
        orders[tied] = _sort_by_random_keys(len(tied), size, random)
    return orders


class Swap(_BuiltIn):
    """The classroom shuffle, ``"swap"``: swap each card in turn with any card, itself included.

    It is biased; :func:`position_matrix` shows how.

    >>> from deckkit import Deck, shuffles
    >>> Deck(rng=1).shuffle(shuffles.Swap()).take(3)
    Cards('Ks 5d Th')
    """

    __slots__ = ()

    def __call__(self, size: int, random: RandomStream, /) -> list[int]:
        order = list(range(size))
        for here, there in enumerate(random.below_each([size] * size)):
            order[here], order[there] = order[there], order[here]
        return order

    def batch(self, rows: int, size: int, keep: int, random: RandomStream, /) -> _Orders:
        # Each deck is a column, so that one step swaps the same position of every deck.
        orders = np.arange(size, dtype=_position_type(size)).repeat(rows).reshape(size, rows)
        cells = orders.reshape(-1)
        columns = np.arange(rows)
        for cards_here in orders:
            other_cells = random.integers(size, rows) * rows + columns
            arriving = cells.take(other_cells)
            cells[other_cells] = cards_here.copy()
            cards_here[:] = arriving
        return orders[:keep].T


class Riffle(_BuiltIn):
    """The Gilbert–Shannon–Reeds model of a hand riffle. ``"riffle"`` means seven passes.

    >>> from deckkit import Deck, shuffles
    >>> Deck(rng=1).shuffle(shuffles.Riffle(passes=1)).take(6)
    Cards('9d 2c 9h 2d 9s 2h')
    """

    __slots__ = ("_passes",)

    def __init__(self, passes: int = 7) -> None:
        self._passes = whole_number("passes", passes, 1, _MOST_PASSES)

    @property
    def passes(self) -> int:
        """How many times the deck is cut and riffled, from 1 to 1,000."""
        return self._passes

    def __repr__(self) -> str:
        return f"Riffle(passes={self._passes})"

    def __call__(self, size: int, random: RandomStream, /) -> list[int]:
        order = list(range(size))
        for _ in range(self._passes):
            # A coin for each new position says whether it is filled from the top packet (0).
            sides = random.below_each([2] * size)
            cut = sides.count(0)
            packets = iter(order[:cut]), iter(order[cut:])
            order = [next(packets[side]) for side in sides]
        return order

    def batch(self, rows: int, size: int, keep: int, random: RandomStream, /) -> _Orders:
        # Riffling p times is one riffle of 2**p packets (Bayer and Diaconis, 1992): each new
        # position draws a packet, and sorting those draws tells where each card lands.
        # A sort key is ``packet | new position``, so only so many passes fit into one sort.
        position_bits = max(1, (size - 1).bit_length())
        positions = np.arange(size, dtype=np.uint32)
        row_starts = np.arange(rows)[:, None] * size
        orders = np.tile(positions.astype(_position_type(size)), (rows, 1))
        passes_left = self._passes
        while passes_left:
            passes = min(passes_left, _RIFFLE_KEY_BITS - position_bits)
            passes_left -= passes
            keys = word_pieces(random, _RIFFLE_KEY_BITS // 8, rows * size).reshape(rows, size)
            keys >>= np.uint32(_RIFFLE_KEY_BITS - passes)
            keys <<= np.uint32(position_bits)
            keys |= positions
            keys.sort(axis=1)
            keys &= np.uint32(2**position_bits - 1)
            orders.reshape(-1)[keys + row_starts] = orders.copy()
        return orders[:, :keep]


NAMED: dict[str, BatchShuffle] = {
    "fisher-yates": FisherYates(),
    "swap": Swap(),
    "riffle": Riffle(),
}
# Their results need no check. A user's subclass does, so these are tested with type().
_BUILT_IN_TYPES = (FisherYates, Swap, Riffle)


def resolve(shuffle: ShuffleName | Shuffle) -> Shuffle:
    """Return the shuffle that a ``shuffle=`` argument stands for."""
    if isinstance(shuffle, str) and shuffle in NAMED:
        return NAMED[shuffle]
    if isinstance(shuffle, type):
        raise ArgumentError(f"give a shuffle, not its class: write {shuffle.__name__}()")
    if is_integer(shuffle):
        raise ArgumentError(
            f"{quote(shuffle)} is not a shuffle; a seed goes in rng=, as in Deck(rng=1)"
        )
    if not callable(shuffle):
        raise ArgumentError(unknown_name("shuffle", shuffle, NAMED))
    if type(shuffle) not in _BUILT_IN_TYPES:
        _check_arguments(shuffle)
    return shuffle


def _check_arguments(shuffle: Shuffle) -> None:
    """Refuse a function that cannot be called with a size and a random stream."""
    from inspect import signature

    try:
        signature(shuffle).bind(0, None)
    except TypeError:
        raise ArgumentError(
            "a shuffle is a function of (size, random), or a name: the classroom's is 'swap'"
        ) from None
    except ValueError:  # Some compiled functions have no signature.
        pass


def one_order(shuffle: Shuffle, size: int, random: RandomStream) -> NDArray[np.integer]:
    """Shuffle one deck, and return its order."""
    order = shuffle(size, random)
    if type(shuffle) in _BUILT_IN_TYPES:
        return np.array(order, np.intp)
    return _checked_orders(shuffle, order, (size,), size)


def many_orders(
    shuffle: Shuffle, rows: int, size: int, keep: int, random: RandomStream
) -> NDArray[np.integer]:
    """Shuffle ``rows`` decks, and return the first ``keep`` entries of each order."""
    if not isinstance(shuffle, BatchShuffle):
        return np.array([one_order(shuffle, size, random)[:keep] for _ in range(rows)])
    orders = shuffle.batch(rows, size, keep, random)
    if type(shuffle) in _BUILT_IN_TYPES:
        return orders
    return _checked_orders(shuffle, orders, (rows, keep), size)


def rows_per_block(shuffle: Shuffle, size: int, keep: int) -> int:
    """Return how many decks to shuffle at once: many for each NumPy call, in bounded memory."""
    if _uses_strike_out(shuffle, size, keep):
        return min(_BLOCK_DECKS_STRIKING_OUT, _BLOCK_CARDS_STRIKING_OUT // max(keep, 1))
    return min(_BLOCK_DECKS, _BLOCK_CARDS // max(size, 1))


def _uses_strike_out(shuffle: Shuffle, size: int, keep: int) -> bool:
    return type(shuffle) is FisherYates and _striking_out_is_faster(keep, size)


def numpy_seconds_per_deck(shuffle: Shuffle, size: int, keep: int) -> float | None:
    """Estimate NumPy's time for one deck, or return ``None`` if no kernel could replace it."""
    if size > _MOST_BYTE_POSITIONS:
        return None
    if type(shuffle) is Swap:
        return size * _SECONDS_PER_SWAP
    if _uses_strike_out(shuffle, size, keep):
        return keep * (_SECONDS_PER_PICK + keep * _SECONDS_PER_PAIR_OF_PICKS)
    return None


def _checked_orders(
    shuffle: Shuffle, result: object, shape: tuple[int, ...], size: int
) -> NDArray[np.integer]:
    """Return a user's result as an array, or raise if it would lose or invent a card."""
    try:
        orders = np.asarray(result)
    except ValueError:  # Its rows differ in length.
        pass
    else:
        if orders.shape == shape and _are_distinct_positions(orders, size):
            return orders.astype(np.intp)
    name = getattr(shuffle, "__name__", type(shuffle).__name__)
    raise ArgumentError(
        f"the shuffle {name} must return positions from 0 to {size - 1} without repeats, "
        f"in shape {shape}; it returned {quote(result)}"
    )


def _are_distinct_positions(orders: NDArray[np.integer], size: int) -> bool:
    """Whether each row holds only integers below ``size``, and none of them twice."""
    if not orders.size:
        return True
    if orders.dtype.kind not in "iu":
        return False
    ascending = np.sort(orders)
    return bool(ascending.min() >= 0 and ascending.max() < size and np.diff(ascending).all())
