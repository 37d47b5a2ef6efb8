"""The shuffles. Each gives an order: for every new position, the old position of its card.

The one-deck forms decide what a game ID deals, so their steps must never change.
"""

from __future__ import annotations

from collections.abc import Sequence
from functools import lru_cache
from typing import TYPE_CHECKING, Literal, Protocol, TypeAlias, runtime_checkable

import numpy as np

from deckkit._support.checks import is_integer, quote, unknown_name, whole_number
from deckkit.errors import ArgumentError
from deckkit.randomness import RandomStream

if TYPE_CHECKING:
    from numpy.typing import NDArray

ShuffleName: TypeAlias = Literal["fisher-yates", "swap", "riffle"]
_Orders: TypeAlias = np.ndarray[tuple[int, ...], np.dtype[np.uint8 | np.uint16]]

_MOST_PASSES = 1000
_MOST_BYTE_POSITIONS = 256
# Striking out costs keep² per deck, and sorting about size; they meet near this ratio.
_STRIKE_OUT_LIMIT = 52


class Shuffle(Protocol):
    """Your own shuffle: any function or object that can be called like this.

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
    return np.dtype(np.uint8) if size <= _MOST_BYTE_POSITIONS else np.dtype(np.uint16)


class _BuiltIn:
    """Value semantics, written out because importing attrs would slow ``import deckkit``."""

    __slots__ = ()

    def __repr__(self) -> str:
        return f"{type(self).__name__}()"

    def __eq__(self, other: object) -> bool:
        return repr(self) == repr(other) if isinstance(other, _BuiltIn) else NotImplemented

    def __hash__(self) -> int:
        return hash(repr(self))


class FisherYates(_BuiltIn):
    """The default shuffle, ``"fisher-yates"``: every order is exactly as likely as any other.

    >>> Deck(rng=1).shuffle(shuffles.FisherYates()).take(3)
    Cards('Ks Th Jd')
    """

    __slots__ = ()

    def __call__(self, size: int, random: RandomStream, /) -> list[int]:
        return fisher_yates(list(range(size)), random)

    def batch(self, rows: int, size: int, keep: int, random: RandomStream, /) -> _Orders:
        if _is_few(keep, size):
            return strike_out(rows, size, keep, random).T
        return _sort_by_random_keys(rows, size, random)[:, :keep]


def fisher_yates(items: list[int], random: RandomStream) -> list[int]:
    """Shuffle in place."""
    for here, there in enumerate(random._below_each(_falling(len(items)))):
        there += here
        items[here], items[there] = items[there], items[here]
    return items


@lru_cache(maxsize=64)
def _falling(size: int) -> NDArray[np.uint64]:
    return np.arange(2, size + 1, dtype=np.uint64)[::-1].copy()


def _is_few(keep: int, size: int) -> bool:
    return keep * keep <= _STRIKE_OUT_LIMIT * size


def strike_out(rows: int, size: int, keep: int, random: RandomStream) -> _Orders:
    """Fisher and Yates's own form: pick among the cards not yet picked. Shape (keep, rows)."""
    picks = np.empty((keep, rows), _position_type(size))
    for place in range(keep):
        picks[place] = random._narrow_integers(size - place, rows)
    # Working backwards, each later pick steps over the card that an earlier one took.
    steps = np.empty((keep, rows), np.bool_)
    for place in range(keep - 2, -1, -1):
        later = picks[place + 1 :]
        later += np.greater_equal(later, picks[place], out=steps[place + 1 :]).view(np.uint8)
    return picks


def _sort_by_random_keys(rows: int, size: int, random: RandomStream) -> _Orders:
    """Sort positions that ride in the low bits of random keys."""
    width = 4 if size <= 512 else 8
    keys = random._pieces(width, rows * size).reshape(rows, size)
    low_bits = keys.dtype.type(2 ** (size - 1).bit_length() - 1)
    keys &= ~low_bits
    keys |= np.arange(size, dtype=keys.dtype)
    keys.sort(axis=1)
    tied = ((keys[:, 1:] ^ keys[:, :-1]).min(axis=1, initial=~low_bits) <= low_bits).nonzero()[0]
    keys &= low_bits
    orders = keys.astype(_position_type(size))
    if len(tied):  # A tie would favour the old order.
        orders[tied] = _sort_by_random_keys(len(tied), size, random)
    return orders


class Swap(_BuiltIn):
    """The classroom shuffle, ``"swap"``: swap each card in turn with any card, itself included.

    It is biased; :func:`position_matrix` shows how.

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
        orders = np.arange(size, dtype=_position_type(size)).repeat(rows).reshape(size, rows)
        cells, columns = orders.reshape(-1), np.arange(rows)
        for here in orders:
            there = random.integers(size, rows) * rows + columns
            arriving = cells.take(there)
            cells[there] = here.copy()
            here[:] = arriving
        return orders[:keep].T


class Riffle(_BuiltIn):
    """The Gilbert–Shannon–Reeds model of a hand riffle. ``"riffle"`` means seven passes.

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
            sides = random.below_each([2] * size)
            cut = sides.count(0)
            packets = iter(order[:cut]), iter(order[cut:])
            order = [next(packets[side]) for side in sides]
        return order

    def batch(self, rows: int, size: int, keep: int, random: RandomStream, /) -> _Orders:
        # Riffling p times is one riffle of 2**p packets (Bayer and Diaconis, 1992): each new
        # position draws a packet, and sorting those draws tells where each card lands.
        position_bits = max(1, (size - 1).bit_length())
        positions = np.arange(size, dtype=np.uint32)
        starts = np.arange(rows)[:, None] * size
        orders = np.tile(positions.astype(_position_type(size)), (rows, 1))
        passes_left = self._passes
        while passes_left:
            passes = min(passes_left, 32 - position_bits)
            passes_left -= passes
            keys = random._pieces(4, rows * size).reshape(rows, size)
            keys >>= np.uint32(32 - passes)
            keys <<= np.uint32(position_bits)
            keys |= positions
            keys.sort(axis=1)
            keys &= np.uint32(2**position_bits - 1)
            orders.reshape(-1)[keys + starts] = orders.copy()
        return orders[:, :keep]


NAMED: dict[str, BatchShuffle] = {
    "fisher-yates": FisherYates(),
    "swap": Swap(),
    "riffle": Riffle(),
}
_TRUSTED = (FisherYates, Swap, Riffle)


def resolve(shuffle: ShuffleName | Shuffle) -> Shuffle:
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
    if type(shuffle) not in _TRUSTED:
        _check_arguments(shuffle)
    return shuffle


def _check_arguments(shuffle: Shuffle) -> None:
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
    order = shuffle(size, random)
    if type(shuffle) in _TRUSTED:
        return np.array(order, np.intp)
    return _checked(shuffle, order, (size,), size)


def many_orders(
    shuffle: Shuffle, rows: int, size: int, keep: int, random: RandomStream
) -> NDArray[np.integer]:
    if not isinstance(shuffle, BatchShuffle):
        return np.array([one_order(shuffle, size, random)[:keep] for _ in range(rows)])
    orders = shuffle.batch(rows, size, keep, random)
    return orders if type(shuffle) in _TRUSTED else _checked(shuffle, orders, (rows, keep), size)


def rows_per_block(shuffle: Shuffle, size: int, keep: int) -> int:
    """How many decks to shuffle at once: enough to repay each NumPy call, in bounded memory."""
    if _strikes_out(shuffle, size, keep):
        return min(2**18, 2**22 // max(keep, 1))
    return min(2**15, 2**21 // max(size, 1))


def _strikes_out(shuffle: Shuffle, size: int, keep: int) -> bool:
    return type(shuffle) is FisherYates and _is_few(keep, size)


def seconds_a_kernel_could_cut(shuffle: Shuffle, size: int, keep: int) -> float | None:
    """About how long NumPy takes for one deck, or ``None`` if there is no kernel for it."""
    if size > _MOST_BYTE_POSITIONS:
        return None
    if type(shuffle) is Swap:
        return size * 12e-9
    return keep * (2e-9 + keep * 0.08e-9) if _strikes_out(shuffle, size, keep) else None


def _checked(
    shuffle: Shuffle, result: object, shape: tuple[int, ...], size: int
) -> NDArray[np.integer]:
    """Make sure that a user's shuffle neither loses nor invents a card."""
    try:
        orders = np.asarray(result)
    except ValueError:
        orders = np.empty(())
    if orders.shape == shape and not orders.size:
        return orders.astype(np.intp)
    if orders.shape == shape and orders.dtype.kind in "iu":
        ordered = np.sort(orders)
        if ordered.min() >= 0 and ordered.max() < size and np.diff(ordered).all():
            return orders.astype(np.intp)
    raise ArgumentError(
        f"the shuffle {getattr(shuffle, '__name__', type(shuffle).__name__)} must return positions "
        f"from 0 to {size - 1} without repeats, in shape {shape}; it returned {quote(result)}"
    )
