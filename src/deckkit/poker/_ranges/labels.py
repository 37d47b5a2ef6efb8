"""Naming batches of two-card hands as ranges name them."""

from __future__ import annotations

import numpy as np

from deckkit.arrays import StrArray
from deckkit.batch import _code_arrays
from deckkit.batch._rows import BatchLike, reading
from deckkit.cards import Cards
from deckkit.cards._notation import BLACK_JOKER
from deckkit.errors import CardError
from deckkit.poker._ranges.starting_hands import BEST_FIRST, COMBO_INDEX, COMBOS, combos_of


def starting_hands(codes: BatchLike) -> StrArray:
    """Name hands of two cards as ranges do: shape ``(..., 2)`` gives shape ``(...)``.

    >>> from deckkit import poker
    >>> poker.starting_hands(["Ks As", "7c 7d", "2c 7d"]).tolist()
    ['AKs', '77', '72o']
    """
    with reading(codes) as unchecked:
        cards = np.atleast_1d(_code_arrays.checked(unchecked))
        if not cards.size and not len(cards):
            return np.empty(0, "U3")
        if cards.shape[-1] != 2:
            raise CardError(f"a starting hand has two cards, not {cards.shape[-1]}")
        first, second = cards[..., 0], cards[..., 1]
        is_bad = (first == second) | (np.maximum(first, second) >= BLACK_JOKER)
        if is_bad.any():
            row = int(is_bad.argmax())
            raise CardError(
                "a starting hand has two different cards and no joker, "
                f"not {Cards(cards.reshape(-1, 2)[row])}",
                row=_code_arrays.Rows(cards).index_of(row),
            )
    names = np.empty(len(COMBOS), "U3")
    for kind in BEST_FIRST:
        names[combos_of(kind)] = str(kind)
    return np.asarray(names[COMBO_INDEX[first, second]])
