"""The 169 kinds of two-card hand, and the 1,326 combinations that they group."""

from __future__ import annotations

from functools import cache
from itertools import accumulate, combinations, product
from typing import NamedTuple

import numpy as np

from deckkit.arrays import FloatArray, IntArray, StrArray
from deckkit.batch import _code_arrays
from deckkit.batch._rows import BatchLike, reading
from deckkit.cards import Cards, Rank
from deckkit.cards._notation import BLACK_JOKER, RANK_LETTERS
from deckkit.errors import CardError

COMBOS = np.array(list(combinations(range(51, -1, -1), 2)), np.uint8)
"""Every two cards, the higher first."""
COMBO_BITS = (1 << COMBOS.astype(np.int64)).sum(axis=1)
"""By row of ``COMBOS``, a bit for each of its two codes."""
COMBO_INDEX = np.zeros((52, 52), np.intp)
"""By the codes of two cards in either order, their row in ``COMBOS``."""
COMBO_INDEX[COMBOS[:, 0], COMBOS[:, 1]] = np.arange(len(COMBOS))
COMBO_INDEX[COMBOS[:, 1], COMBOS[:, 0]] = np.arange(len(COMBOS))


def combo_of(codes: bytes) -> int | None:
    """Return the row in ``COMBOS`` of two different cards, or None for any other cards."""
    if len(codes) != 2 or codes[0] == codes[1] or max(codes) >= BLACK_JOKER:
        return None
    return int(COMBO_INDEX[codes[0], codes[1]])


class Kind(NamedTuple):
    """Two ranks, and whether they are suited: ``AKs``, ``AKo``, ``AK`` or ``QQ``."""

    high: int
    low: int
    suits: str
    """``"s"`` or ``"o"``; empty for a pair, or for both."""

    def __str__(self) -> str:
        return RANK_LETTERS[self.high] + RANK_LETTERS[self.low] + self.suits


@cache
def combos_of(kind: Kind) -> list[int]:
    """Return the rows in ``COMBOS`` of a kind's combinations."""
    combos = set()
    for high_suit, low_suit in product(range(4), repeat=2):
        high, low = kind.high * 4 + high_suit, kind.low * 4 + low_suit
        suits = "s" if high_suit == low_suit else "o"
        if high != low and kind.suits in ("", suits):
            combos.add(int(COMBO_INDEX[high, low]))
    return sorted(combos)


def grid_cell(row: int, column: int) -> Kind:
    """Return the kind in a cell of the usual 13 by 13 chart.

    Aces come first, with suited hands above the diagonal and offsuit hands below.
    """
    row_rank, column_rank = Rank.ACE - row, Rank.ACE - column
    if row < column:
        return Kind(row_rank, column_rank, "s")
    if row > column:
        return Kind(column_rank, row_rank, "o")
    return Kind(row_rank, column_rank, "")


# By exact all-in equity against one random hand, best first. A slow test works it out again.
_BEST_FIRST = """
AA KK QQ JJ TT 99 88 AKs 77 AQs AJs AKo ATs AQo AJo KQs 66 A9s ATo KJs A8s KTs KQo A7s A9o KJo 55
QJs K9s A5s A6s A8o KTo QTs A4s A7o K8s A3s QJo K9o A5o A6o Q9s K7s JTs A2s QTo 44 A4o K6s K8o Q8s
A3o K5s J9s Q9o JTo K7o A2o K4s Q7s K6o K3s T9s J8s 33 Q6s Q8o K5o J9o K2s Q5s T8s K4o J7s Q4s Q7o
T9o J8o K3o Q6o Q3s 98s T7s J6s K2o 22 Q2s Q5o J5s T8o J7o Q4o 97s J4s T6s J3s Q3o 98o 87s T7o J6o
96s J2s Q2o T5s J5o T4s 97o 86s J4o T6o 95s T3s 76s J3o 87o T2s 85s 96o J2o T5o 94s 75s T4o 93s 86o
65s 84s 95o T3o 92s 76o 74s T2o 54s 85o 64s 83s 94o 75o 82s 73s 93o 65o 53s 63s 84o 92o 43s 74o 72s
54o 64o 52s 62s 83o 42s 82o 73o 53o 63o 32s 43o 72o 52o 62o 42o 32o
"""
# By all-in equity against three random hands, from 10,000,000 sampled deals each.
_BEST_FIRST_MULTIWAY = """
AA KK QQ JJ TT AKs 99 AQs AKo AJs KQs 88 ATs KJs AQo QJs KTs AJo KQo QTs A9s 77 ATo JTs KJo A8s K9s
QJo KTo A7s Q9s A5s 66 QTo A6s J9s A9o A4s T9s K8s JTo A3s K7s A8o Q8s K9o A2s J8s K6s 55 T8s A7o
98s Q9o K5s A5o J9o Q7s T9o K4s A6o A4o K8o J7s Q6s T7s K3s 97s 87s A3o 44 Q5s K7o K2s Q8o Q4s J8o
A2o T8o K6o J6s 76s T6s 98o Q3s 86s 96s J5s K5o Q2s J4s 33 Q7o 65s K4o 75s J7o J3s T5s T7o Q6o 85s
87o 95s 97o K3o T4s J2s 54s Q5o 64s T3s K2o 22 74s Q4o T2s 84s 76o J6o 94s 86o T6o 53s 96o 93s Q3o
J5o 63s 43s 92s Q2o 73s J4o 65o 83s 75o 52s 82s 85o T5o J3o 95o 42s 54o 62s T4o J2o 72s 64o 32s T3o
74o 84o T2o 94o 53o 93o 63o 43o 92o 73o 83o 52o 82o 42o 62o 72o 32o
"""


def _kinds(names: str) -> tuple[Kind, ...]:
    return tuple(
        Kind(RANK_LETTERS.index(name[0]), RANK_LETTERS.index(name[1]), name[2:])
        for name in names.split()
    )


BEST_FIRST = _kinds(_BEST_FIRST)
ORDERS = {"heads-up": BEST_FIRST, "multiway": _kinds(_BEST_FIRST_MULTIWAY)}


@cache
def _running_sizes(order: str) -> FloatArray:
    """Return how many combinations the best 0, 1, 2, ... kinds hold."""
    return np.array([0, *accumulate(len(combos_of(kind)) for kind in ORDERS[order])], np.float64)


def best_kinds(percent: float, order: str = "heads-up") -> tuple[Kind, ...]:
    """Return the best kinds that come nearest to a percentage of hands; above 0, at least one."""
    nearest = int(abs(_running_sizes(order) - percent * len(COMBOS) / 100).argmin())
    return ORDERS[order][: max(nearest, 1) if percent > 0 else nearest]


@cache
def kind_by_combo() -> IntArray:
    """Return the index in ``BEST_FIRST`` of each combination's kind."""
    kinds = np.zeros(len(COMBOS), np.int64)
    for index, kind in enumerate(BEST_FIRST):
        kinds[combos_of(kind)] = index
    return kinds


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
    names = np.array(list(map(str, BEST_FIRST)))
    return np.asarray(names[kind_by_combo()[COMBO_INDEX[first, second]]])
