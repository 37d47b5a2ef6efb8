"""Naming arrays of strengths and of starting hands."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np

from deckkit import _rows
from deckkit._frames import naming_labels
from deckkit._notation import BLACK_JOKER
from deckkit._rows import BatchLike
from deckkit.arrays import Int8Array, StrArray
from deckkit.cards import Cards
from deckkit.errors import ArgumentError, CardError
from deckkit.poker._category import Category
from deckkit.poker._hand import NO_LOW, Hand
from deckkit.poker._rankings import HIGH, Ranking, checked_ranking

if TYPE_CHECKING:
    from numpy.typing import ArrayLike


def categories(strengths: ArrayLike, *, ranking: Ranking = HIGH) -> Int8Array:
    """Return the :class:`Category` value of each strength, in the same shape.

    Give the ranking that the strengths came from. A low that does not qualify is -1.

    >>> poker.categories([1, 7462])
    array([0, 8], dtype=int8)
    """
    if isinstance(strengths, Category):
        raise ArgumentError(
            f"expected a strength, not a Category; its label is {strengths.label!r}"
        )
    ladder, values = checked_ranking(ranking)._ladder, np.asarray(strengths)
    if not values.size:
        return np.empty(values.shape, np.int8)
    if values.dtype.kind == "f" and np.isnan(values).any():
        raise ArgumentError("some strengths are missing: leave those rows out")
    if values.dtype.kind not in "iu":
        raise ArgumentError(f"strengths must be integers, not {values.dtype}")
    least = 0 if ranking._may_not_qualify else 1
    if not _rows.within(values, least, ladder.top):
        prefix, value = _rows.first_outside(values[..., None], least, ladder.top)
        raise ArgumentError(
            f"{prefix}{value} is not a strength under ranking={ranking}, whose strengths run from "
            f"{least} to {ladder.top}"
        )
    return np.asarray(ladder.category_array[values])


def category_labels(strengths: ArrayLike, *, ranking: Ranking = HIGH) -> StrArray:
    """Return the category of each strength in words, in the same shape.

    >>> poker.category_labels([1, 7462]).tolist()
    ['high card', 'straight flush']
    """
    labels = np.array([*(category.label for category in Category), NO_LOW])
    return np.asarray(labels[categories(strengths, ranking=ranking)])


def descriptions(strengths: ArrayLike, *, ranking: Ranking = HIGH) -> StrArray:
    """Describe each strength as ``str`` does a :class:`Hand`, in the same shape.

    >>> poker.descriptions([7276, 7462]).tolist()
    ['full house, kings over fives', 'royal flush']
    """
    shape = categories(strengths, ranking=ranking).shape
    distinct, which = np.unique(np.asarray(strengths).reshape(-1), return_inverse=True)
    texts = [str(Hand(b"", each, ranking)) if each else NO_LOW for each in distinct.tolist()]
    return np.array(texts, np.str_)[which].reshape(shape)


def starting_hands(codes: BatchLike) -> StrArray:
    """Name hands of two cards as ranges do: shape ``(..., 2)`` gives shape ``(...)``.

    >>> poker.starting_hands(["Ks As", "7c 7d", "2c 7d"]).tolist()
    ['AKs', '77', '72o']
    """
    from deckkit.poker._starting_hands import BEST_FIRST, COMBO_INDEX, COMBOS, combos_of

    with naming_labels(codes):
        cards = np.atleast_1d(_rows.checked(_rows.as_code_array(codes)))
        if not cards.size and not len(cards):
            return np.empty(0, "U3")
        if cards.shape[-1] != 2:
            raise CardError(f"a starting hand has two cards, not {cards.shape[-1]}")
        first, second = cards[..., 0], cards[..., 1]
        if (is_bad := (first == second) | (np.maximum(first, second) >= BLACK_JOKER)).any():
            row = int(is_bad.argmax())
            raise CardError(
                f"{_rows.Rows(cards).prefix(row)}a starting hand has two different cards and no "
                f"joker, not {Cards(cards.reshape(-1, 2)[row])}"
            )
    names = np.empty(len(COMBOS), "U3")
    for kind in BEST_FIRST:
        names[combos_of(kind)] = str(kind)
    return np.asarray(names[COMBO_INDEX[first, second]])
