"""Putting arrays of strengths into categories and into words."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np

from deckkit.arrays import Int8Array, StrArray
from deckkit.batch import _code_arrays
from deckkit.batch._code_arrays import read_numbers
from deckkit.errors import ArgumentError
from deckkit.poker._ranking.hand import NO_LOW, Hand
from deckkit.poker._ranking.hand_order import Category
from deckkit.poker._ranking.rankings import HIGH, Ranking, checked_ranking

if TYPE_CHECKING:
    from numpy.typing import ArrayLike, NDArray


def categories(strengths: ArrayLike, *, ranking: Ranking = HIGH) -> Int8Array:
    """Return the :class:`Category` value of each strength, in the same shape.

    Give the ranking that the strengths came from. A low that does not qualify is -1.

    >>> from deckkit import poker
    >>> poker.categories([1, 7462])
    array([0, 8], dtype=int8)
    """
    values = _checked_strengths(strengths, ranking)
    if ranking._order.is_badugi:  # No badugi has a pair, a straight or a flush.
        return np.full(values.shape, Category.HIGH_CARD, np.int8)
    return np.asarray(ranking._hand_order.category_array[values])


def _checked_strengths(strengths: ArrayLike, ranking: Ranking) -> NDArray[np.integer]:
    if isinstance(strengths, Category):
        raise ArgumentError(
            f"expected a strength, not a Category; its label is {strengths.label!r}"
        )
    top = checked_ranking(ranking).top
    least = 0 if ranking._may_not_qualify else 1
    [values] = read_numbers({"strength": strengths}, ArgumentError)
    if not _code_arrays.within(values, least, top):
        position = _code_arrays.first_outside(values, least, top)
        row = _code_arrays.row_at(position, (*values.shape, 1))
        where = "" if row is None else f"row {row}: "
        raise ArgumentError(
            f"{where}{values.flat[position]} is not a strength "
            f"under ranking={ranking}, whose strengths run from {least} to {top}"
        )
    return values


def category_labels(strengths: ArrayLike, *, ranking: Ranking = HIGH) -> StrArray:
    """Return the category of each strength in words, in the same shape.

    >>> from deckkit import poker
    >>> poker.category_labels([1, 7462]).tolist()
    ['high card', 'straight flush']
    """
    # A low that does not qualify has category -1, which picks the last label.
    labels = np.array([*(category.label for category in Category), NO_LOW])
    return np.asarray(labels[categories(strengths, ranking=ranking)])


def descriptions(strengths: ArrayLike, *, ranking: Ranking = HIGH) -> StrArray:
    """Describe each strength as ``str`` does a :class:`Hand`, in the same shape.

    >>> from deckkit import poker
    >>> poker.descriptions([7276, 7462]).tolist()
    ['full house, kings over fives', 'royal flush']
    """
    values = _checked_strengths(strengths, ranking)
    distinct, positions = np.unique(values.reshape(-1), return_inverse=True)
    texts = [_describe(strength, ranking) for strength in distinct.tolist()]
    return np.array(texts, np.str_)[positions].reshape(values.shape)


def _describe(strength: int, ranking: Ranking) -> str:
    # A hand's words depend only on its strength, so it needs no cards.
    return str(Hand(b"", strength, ranking)) if strength else NO_LOW
