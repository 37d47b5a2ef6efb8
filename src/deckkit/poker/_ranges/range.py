"""A weighted set of two-card hands."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping, Sequence, Sized
from typing import Any, Literal

import numpy as np

from deckkit._support import frames
from deckkit._support.checks import list_at_most, quote, real_number, unknown_name
from deckkit.arrays import BoolArray, FloatArray
from deckkit.cards import Cards, CardsLike, from_codes, to_codes
from deckkit.errors import ArgumentError, CardError
from deckkit.poker._ranges import breakdown, display, notation
from deckkit.poker._ranges.starting_hands import (
    COMBOS,
    ORDERS,
    Kind,
    best_kinds,
    combo_of,
    combos_of,
)

_MOST_LISTED = 100_000


class Range:
    """The two-card hands that a player may hold, each with a weight up to 1. Immutable.

    Make one from range notation, from a list or column of notation or single hands, or from a
    mapping of those to weights, which may be a pandas ``Series``. Its length is its number of
    combinations, and it iterates over them as :class:`~deckkit.Cards`. ``"AKs" in hands`` asks
    whether it holds every one of those.

    >>> from deckkit import poker
    >>> hands = poker.Range("aa kk qq, A10s+, KQs@50")
    >>> len(hands), str(hands)
    (38, 'QQ+,ATs+,KQs:0.5')
    """

    __slots__ = ("_weights",)

    _weights: FloatArray
    """By row of ``COMBOS``. Ranges share this array, so it is never changed once it is made."""

    def __init__(
        self,
        hands: str
        | Range
        | Cards
        | Iterable[CardsLike]
        | Mapping[str, float]
        | Mapping[Cards, float],
    ) -> None:
        if isinstance(hands, Range):
            self._weights = hands._weights
        elif isinstance(hands, str):
            self._weights = notation.read(hands)
        elif (pairs := _labelled_weights(hands)) is not None:
            self._weights = _weights_of_pairs(pairs)
        elif isinstance(hands, Iterable) and not _is_bytes_or_table(hands):
            self._weights = _weights_of_list([hands] if isinstance(hands, Cards) else hands)
        else:
            raise CardError(f"expected a range such as 'QQ+,AKs', not {quote(hands)}")

    def weight(self, hand: CardsLike) -> float:
        """Return the weight of two cards, or the mean over notation such as ``"AKs"``.

        A hand that is not in the range weighs 0.
        """
        first, *others = _combos_named(hand)
        # The mean of equal weights can differ from them in the last digit.
        if others and (self._weights[others] != self._weights[first]).any():
            return float(self._weights[[first, *others]].mean())
        return float(self._weights[first])

    @property
    def share(self) -> float:
        """The part of all 1,326 combinations that the range holds, by weight."""
        return float(self._weights.mean())

    def without(self, cards: CardsLike) -> Range:
        """Return the range less the combinations that hold any of these cards."""
        is_blocked = np.isin(COMBOS, Cards(cards).codes).any(axis=1)
        return _sharing(np.where(is_blocked, 0.0, self._weights))

    @property
    def weights(self) -> FloatArray:
        """A new array of all 1,326 weights, in the order of ``list(Range("random"))``."""
        return self._weights.copy()

    @staticmethod
    def from_weights(weights: Sequence[float] | FloatArray) -> Range:
        """Make a range from what :attr:`weights` gives."""
        wanted = f"expected {len(COMBOS):,} weights from 0 to 1"
        if not isinstance(weights, Sized) or len(weights) != len(COMBOS):
            raise ArgumentError(f"{wanted}, not {quote(weights)}")
        array = np.array(weights, dtype=object if isinstance(weights, list | tuple) else None)
        if array.ndim == 1 and array.dtype.kind == "O":
            array = np.array([real_number("a weight", item, 0, 1) for item in array])
        if array.ndim != 1 or array.dtype.kind not in "biuf":
            raise ArgumentError(f"{wanted}, not {quote(weights)}")
        if len(faults := np.flatnonzero(~((array >= 0) & (array <= 1)))):
            raise ArgumentError(f"{wanted}, but item {faults[0]} is {quote(array[faults[0]])}")
        return _sharing(array + np.float64(0))  # Adding also turns -0.0 into 0.0.

    @staticmethod
    def top(percent: float, *, order: Literal["heads-up", "multiway"] = "heads-up") -> Range:
        """Return the best hands, by equity against one random hand or against three.

        ``"heads-up"`` is the order of ``Range("30%")``. ``"multiway"`` values suited and connected
        hands more, and weak aces less.

        >>> from deckkit import poker
        >>> hands = poker.Range.top(30, order="multiway")
        >>> "T9s" in hands, "A3o" in hands
        (True, False)
        """
        if not isinstance(order, str) or order not in ORDERS:
            raise ArgumentError(unknown_name("order", order, ORDERS))
        weights = np.zeros(len(COMBOS))
        for kind in best_kinds(real_number("percent", percent, 0, 100), order):
            weights[combos_of(kind)] = 1
        return _sharing(weights)

    def breakdown(self, board: CardsLike) -> dict[str, float]:
        """Return the share of the range that has each :ref:`holding <holdings>` on a board.

        Hands that the board blocks are left out. The made hands add up to 1; draws overlap them.

        >>> from deckkit import poker
        >>> shares = poker.Range("AK,77").breakdown("Kh 7h 2c")
        >>> shares["top pair"], shares["set"]
        (0.8, 0.2)
        """
        weights, marks = self._marks(board)
        shares = marks @ weights / (weights.sum() or 1)
        return dict(zip(breakdown.HOLDINGS, shares.tolist(), strict=True))

    def filter(self, board: CardsLike, *names: str) -> Range:
        """Return the hands that have any of these :ref:`holdings <holdings>` on a board.

        >>> from deckkit import poker
        >>> poker.Range("AK,77").filter("Kh 7h 2c", "set")
        Range('7s7d,7s7c,7d7c')
        """
        if not names:
            raise ArgumentError("name one or more holdings, as in filter(board, 'top pair', 'set')")
        for name in names:
            if not isinstance(name, str) or name not in breakdown.HOLDINGS:
                raise ArgumentError(unknown_name("holding", name, breakdown.HOLDINGS))
        weights, marks = self._marks(board)
        return _sharing(weights * marks[list(map(breakdown.HOLDINGS.index, names))].any(axis=0))

    def _marks(self, board: CardsLike) -> tuple[FloatArray, BoolArray]:
        """Return the weights that a board leaves, and a row of marks for each holding."""
        cards = breakdown.read_board(board)
        weights = self.without(cards)._weights
        held = weights.nonzero()[0]
        marks = np.zeros((len(breakdown.HOLDINGS), len(COMBOS)), np.bool_)
        boards = np.tile(cards.codes.view(np.uint8), (len(held), 1))
        marks[:, held] = breakdown.marks_of(COMBOS[held], boards)
        return weights, marks

    def __or__(self, other: Range | str) -> Range:
        """Give each combination the greater of its two weights."""
        return _sharing(np.maximum(self._weights, Range(other)._weights))

    def __and__(self, other: Range | str) -> Range:
        """Give each combination the lesser of its two weights."""
        return _sharing(np.minimum(self._weights, Range(other)._weights))

    def __sub__(self, other: Range | str) -> Range:
        """Take the other's weight from each combination, down to 0."""
        return _sharing(np.maximum(self._weights - Range(other)._weights, 0))

    def __mul__(self, factor: float) -> Range:
        """Scale every weight. None may pass 1."""
        scaled = self._weights * abs(real_number("a range's factor", factor, 0, 1e300))
        if scaled.max() > 1:
            raise ArgumentError(f"scaling by {quote(factor)} would take a weight past 1")
        return _sharing(scaled)

    __rmul__ = __mul__
    __array_ufunc__ = None  # So that a NumPy number on the left does not iterate over the range.

    def __len__(self) -> int:
        return int(np.count_nonzero(self._weights))

    def __iter__(self) -> Iterator[Cards]:
        return (from_codes(row.tobytes()) for row in COMBOS[self._weights > 0])

    def __contains__(self, hand: CardsLike) -> bool:
        return all(self._weights[combo] > 0 for combo in _combos_named(hand))

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Range):
            return NotImplemented
        return self._weights.tobytes() == other._weights.tobytes()

    def __hash__(self) -> int:
        return hash(self._weights.tobytes())

    def __str__(self) -> str:
        return display.write(self._weights)

    def __repr__(self) -> str:
        return f"Range('{self}')"

    def _repr_html_(self) -> str:
        def paint(kind: Kind) -> tuple[str, str]:
            filled = f"{self._weights[combos_of(kind)].mean():.0%}"
            stops = f"#6cc58a {filled},{display.empty_colour(kind)} {filled}"
            return f"linear-gradient(to top,{stops})", filled

        summary = f"<div>{len(self):,} combinations, {self.share:.1%} of hands</div>"
        return display.html_grid(paint) + summary


def _sharing(weights: FloatArray) -> Range:
    """Make a range of weights that are sound, and that nothing will change."""
    hands = Range.__new__(Range)
    hands._weights = weights
    return hands


def _labelled_weights(hands: Any) -> Iterable[tuple[Any, object]] | None:
    """Return the hands and weights of a mapping, or of a pandas ``Series`` of numbers by label."""
    if isinstance(hands, Mapping):
        return hands.items()
    labels = frames.row_labels(hands) if frames.is_column(hands) else None
    if labels is None or labels.inferred_type == "integer":
        return None
    cells = frames.cells_of(hands)
    if not any(isinstance(cell, int | float | np.number) for cell in cells):
        return None
    if any(isinstance(cell, str | Iterable) for cell in cells):  # Hands, of which some are NaN.
        return None
    return zip(labels, cells, strict=True)


def _weights_of_pairs(pairs: Iterable[tuple[Any, object]]) -> FloatArray:
    """Return the weights that pairs of hands and a weight give. The later of two holds."""
    weights = np.zeros(len(COMBOS))
    for hands, weight in pairs:
        if not isinstance(weight, int | float | np.number) or not 0 <= weight <= 1:
            raise CardError(
                f"the weight of {quote(hands)} must be from 0 to 1, not {quote(weight)}"
            )
        if isinstance(hands, str):
            named = notation.read(hands)
            if (named % 1).any():
                raise CardError(f"{quote(hands)} has a weight of its own and {quote(weight)}")
            weights[named > 0] = weight
        else:
            weights[_combo(hands)] = weight
    return np.abs(weights)  # Ranges are compared as bytes, in which -0.0 is not 0.0.


def _is_bytes_or_table(hands: object) -> bool:
    return isinstance(hands, bytes | bytearray) or hasattr(type(hands), "columns")


def _weights_of_list(hands: Iterable[CardsLike]) -> FloatArray:
    """Return the weights of a list of hands and notation. Where they overlap, the later holds."""
    weights = np.zeros(len(COMBOS))
    for cell in list_at_most("hands in a list for a range", hands, _MOST_LISTED, CardError):
        hand = cell.as_py() if hasattr(cell, "as_py") else cell  # pyarrow wraps its cells.
        if isinstance(hand, str):
            notation.read_into(weights, hand)
        else:
            weights[_combo(hand)] = 1
    return weights


def _combos_named(hand: CardsLike) -> list[int]:
    """Return the combination of two cards, or all those that range notation names."""
    try:
        return [_combo(hand)]
    except CardError:
        if not isinstance(hand, str):
            raise
    combos: list[int] = notation.read(hand).nonzero()[0].tolist()
    if not combos:
        raise CardError(f"{quote(hand)} names no hand")
    return combos


def _combo(hand: CardsLike) -> int:
    """Return the row in ``COMBOS`` of two cards."""
    combo = combo_of(to_codes(hand))
    if combo is None:
        raise CardError(f"a range holds two different cards and no jokers, not {quote(hand)}")
    return combo
