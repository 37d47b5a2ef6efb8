"""A weighted set of two-card hands."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from typing import Any

import numpy as np

from deckkit._support import frames
from deckkit._support.checks import list_at_most, quote
from deckkit.arrays import FloatArray
from deckkit.cards import Cards, CardsLike, Rank, from_codes, to_codes
from deckkit.errors import CardError
from deckkit.poker._ranges import notation, writing
from deckkit.poker._ranges.starting_hands import COMBOS, combo_of, combos_of, grid_cell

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
        smaller = Range(self)
        smaller._weights = np.where(is_blocked, 0.0, self._weights)
        return smaller

    def __len__(self) -> int:
        return int(np.count_nonzero(self._weights))

    def __iter__(self) -> Iterator[Cards]:
        return (from_codes(row.tobytes()) for row in COMBOS[self._weights > 0])

    def __contains__(self, hand: CardsLike) -> bool:
        return all(self._weights[combo] > 0 for combo in _combos_named(hand))

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Range):
            return NotImplemented
        return bool((self._weights == other._weights).all())

    def __hash__(self) -> int:
        return hash(self._weights.tobytes())

    def __str__(self) -> str:
        return writing.write(self._weights)

    def __repr__(self) -> str:
        return f"Range('{self}')"

    def _repr_html_(self) -> str:
        def cell(row: int, column: int) -> str:
            kind = grid_cell(row, column)
            filled = f"{self._weights[combos_of(kind)].mean():.0%}"
            empty = "#dfe3ea" if row == column else "#f4f4f4"
            style = (
                f"background:linear-gradient(to top,#6cc58a {filled},{empty} {filled});color:#111;"
                "border:1px solid #fff;padding:0;width:32px;height:26px;text-align:center"
            )
            return f'<td style="{style}" title="{filled}">{kind}</td>'

        grid = range(len(Rank))
        rows = "".join(f"<tr>{''.join(cell(row, column) for column in grid)}</tr>" for row in grid)
        return (
            f'<table style="border-collapse:collapse;font:11px sans-serif">{rows}</table>'
            f"<div>{len(self):,} combinations, {self.share:.1%} of hands</div>"
        )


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
            weights[notation.read(hands) > 0] = weight
        else:
            weights[_combo(hands)] = weight
    return weights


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
