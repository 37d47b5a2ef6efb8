"""The classroom shuffle-and-deal exercise: a deck as two arrays, a hand as indices into them.

The four functions of the exercise work on lists or NumPy arrays, and return 0 for success or -1
for bad input. After -1 the arrays are as they were.
"""

from __future__ import annotations

from collections.abc import MutableSequence, Sequence
from typing import TYPE_CHECKING, TypeAlias

import numpy as np

from deckkit import packs
from deckkit._support.checks import is_integer, quote
from deckkit.cards import Card, Cards
from deckkit.errors import CardError
from deckkit.randomness import RandomStream, RngLike
from deckkit.shuffles import _methods
from deckkit.shuffles._methods import Shuffle, ShuffleName

if TYPE_CHECKING:
    from numpy.typing import NDArray

__all__ = [
    "Integers",
    "MutableIntegers",
    "cards",
    "create_52_card_deck",
    "print_card",
    "print_hand",
    "shuffle",
]

Integers: TypeAlias = "Sequence[int] | NDArray[np.integer]"
"""A list, tuple or one-dimensional array of integers."""

MutableIntegers: TypeAlias = "MutableSequence[int] | NDArray[np.integer]"
"""A list or writable one-dimensional array of integers."""

_OK = 0
_FAILED = -1


def print_card(rank: int | np.integer, suit: int | np.integer) -> int:
    """Print a card in words. Outside ranks 0 to 12 and suits 0 to 3, print ``ERROR``.

    >>> from deckkit import classic
    >>> classic.print_card(1, 0)
    three of clubs
    0
    """
    try:
        print(_card(rank, suit).name)
    except CardError:
        print("ERROR")
        return _FAILED
    return _OK


def create_52_card_deck(ranks: MutableIntegers, suits: MutableIntegers) -> int:
    """Fill the first 52 places: ``ranks[i] = i // 4`` and ``suits[i] = i % 4``.

    Fails if either array is too short or read-only, or if both are the same array.

    >>> from deckkit import classic
    >>> rank_list, suit_list = [0] * 52, [0] * 52
    >>> classic.create_52_card_deck(rank_list, suit_list), rank_list[:6], suit_list[:6]
    (0, [0, 0, 0, 0, 1, 1], [0, 1, 2, 3, 0, 1])
    """
    if not _can_write(ranks, suits, len(packs.STANDARD)):
        return _FAILED
    for index, card in enumerate(packs.STANDARD):
        ranks[index], suits[index] = int(card.rank), int(card.suit)
    return _OK


def shuffle(
    ranks: MutableIntegers,
    suits: MutableIntegers,
    n_cards: int,
    *,
    rng: RngLike = None,
    shuffle: ShuffleName | Shuffle = "swap",
) -> int:
    """Shuffle the first ``n_cards`` of both arrays in place, by default with the swap shuffle.

    Fails if ``n_cards`` is negative or exceeds either array. ``rng`` and ``shuffle`` are no part
    of the exercise, so a bad one raises :class:`~deckkit.ArgumentError`.

    >>> from deckkit import classic
    >>> rank_list, suit_list = [0, 1, 2, 3], [0, 0, 0, 0]
    >>> classic.shuffle(rank_list, suit_list, 4, rng=1), rank_list
    (0, [3, 1, 0, 2])
    """
    if not _can_write(ranks, suits, n_cards):
        return _FAILED
    order = _methods.one_order(_methods.resolve(shuffle), int(n_cards), RandomStream(rng))
    shuffled = [(ranks[old_index], suits[old_index]) for old_index in order]
    for index, (rank, suit) in enumerate(shuffled):
        ranks[index], suits[index] = rank, suit
    return _OK


def print_hand(
    ranks: Integers, suits: Integers, hand: Integers, n_cards_in_hand: int, n_cards_in_deck: int
) -> int:
    """Print, one to a line, the cards at the first ``n_cards_in_hand`` indices in ``hand``.

    Fails without printing if a count is negative or exceeds its array, or if an index is negative
    or not below ``n_cards_in_deck``. It also fails if :func:`print_card` does.

    >>> from deckkit import classic
    >>> classic.print_hand([12, 0, 8], [3, 0, 2], [2, 0], 2, 3)
    ten of hearts
    ace of spades
    0
    """
    sizes = (ranks, n_cards_in_deck), (suits, n_cards_in_deck), (hand, n_cards_in_hand)
    if not all(_holds(array, count) for array, count in sizes):
        return _FAILED
    indices = [hand[place] for place in range(n_cards_in_hand)]
    if not all(is_integer(index) and 0 <= index < n_cards_in_deck for index in indices):
        return _FAILED
    results = [print_card(ranks[index], suits[index]) for index in indices]
    return _FAILED if _FAILED in results else _OK


def cards(ranks: Integers, suits: Integers, hand: Integers) -> Cards:
    """Turn a hand of indices into :class:`~deckkit.Cards`, or raise :class:`~deckkit.CardError`.

    >>> from deckkit import classic
    >>> classic.cards([12, 0, 8], [3, 0, 2], [2, 0])
    Cards('Th As')
    """
    size = min(len(ranks), len(suits))
    for index in hand:
        if not (is_integer(index) and 0 <= index < size):
            raise CardError(f"{quote(index)} is not an index into a deck of {size}")
    return Cards([_card(ranks[index], suits[index]) for index in hand])


def _card(rank: object, suit: object) -> Card:
    """Return the card of a rank and a suit that are given as numbers."""
    rank = _int_if_whole(rank)
    suit = _int_if_whole(suit)
    if not (is_integer(rank) and is_integer(suit)):
        raise CardError(f"a rank and a suit are whole numbers, not {quote(rank)} and {quote(suit)}")
    return Card(rank, suit)


def _int_if_whole(number: object) -> object:
    """Turn a whole float into an int, since ``np.zeros(52)`` makes an array of floats."""
    if isinstance(number, float | np.floating) and number.is_integer():
        return int(number)
    return number


def _holds(array: object, count: object) -> bool:
    """Whether ``array`` is a sequence or one-dimensional array with at least ``count`` items."""
    if not isinstance(array, Sequence | np.ndarray):
        return False
    if isinstance(array, np.ndarray) and array.ndim != 1:
        return False
    return is_integer(count) and 0 <= count <= len(array)


def _can_write(ranks: object, suits: object, count: object) -> bool:
    """Whether these are two different arrays that can each store ``count`` numbers."""
    if ranks is suits:
        return False
    return all(_holds(array, count) and _is_writable(array) for array in (ranks, suits))


def _is_writable(array: object) -> bool:
    if isinstance(array, np.ndarray):
        stores_numbers = array.dtype.kind in "iufO"  # Integers, floats or Python objects.
        return stores_numbers and array.flags.writeable
    return isinstance(array, MutableSequence)
