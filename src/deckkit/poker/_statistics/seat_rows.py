"""A row for each seat of some hands, from which both the results and the statistics are made.

Text is kept in arrays of objects, which share each string, until a table is handed over.
"""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from operator import sub
from typing import Any

import numpy as np
from numpy.typing import NDArray

from deckkit.cards import from_codes
from deckkit.poker._statistics.all_in_luck import adjusted_nets
from deckkit.poker._statistics.habits import COUNTS, counts_in
from deckkit.poker._statistics.reading import Chosen, Rows

TIME = "datetime64[ms]"  # polars does not take seconds.
SETTING = ("time", "site", "game", "currency", "kind")
_OF_A_HAND = ("place", "hand", "stake", "big_blind", "scale", *SETTING)
_TYPES: dict[str, type | str] = {"place": int, "big_blind": float, "scale": float, "time": TIME}
_RESULTS = (
    *("hand", "player", "position", "cards", "big_blind", "net", "adjusted_net"),
    *("showdown", "stake", *SETTING),
)


def seat_rows(hands: Iterable[Chosen]) -> Rows:
    """Tabulate the seats that count. The column ``counts`` has a row of habits for each."""
    of_hands: list[tuple[object, ...]] = []
    sizes: list[int] = []
    names: list[str] = []
    positions: list[str] = []
    holes: list[bytes] = []
    nets: list[int] = []
    counts = [np.zeros((0, len(COUNTS)), np.int32)]
    chosen: list[int] = []
    all_ins: dict[int, list[float]] = {}
    for place, hand, seats in hands:
        first_row, state = len(names), hand.referee.hand
        chosen += map(first_row.__add__, seats)
        of_hands.append(
            (place, hand.history.name, hand.stake, hand.big_blind, hand.chips_in_one, *hand.setting)
        )
        sizes.append(len(hand.names))
        names += hand.names
        positions += hand.positions
        holes += state.holes
        nets += map(sub, state.betting.stacks, state.starting_stacks)
        counts.append(counts_in(hand))
        if len(state.betting.active) > 1 and (adjusted := adjusted_nets(hand, seats)):
            all_ins[first_row] = adjusted

    columns = zip(*of_hands, strict=True) if of_hands else [()] * len(_OF_A_HAND)
    rows: Rows = {
        name: np.array(column, _TYPES.get(name, object)).repeat(sizes)
        for name, column in zip(_OF_A_HAND, columns, strict=True)
    }
    for name, items in (("player", names), ("position", positions), ("cards", holes)):
        rows[name] = np.array(items, object)
    rows["counts"] = np.concatenate(counts)
    rows["net"] = np.array(nets, float) / rows.pop("scale")
    rows["adjusted_net"] = rows["net"].copy()
    for first_row, adjusted in all_ins.items():
        rows["adjusted_net"][first_row : first_row + len(adjusted)] = adjusted
    if len(chosen) < len(names):
        return {name: column[chosen] for name, column in rows.items()}
    return rows


def as_results(rows: Rows) -> Rows:
    """Return the columns of ``hand_results``."""
    texts = {codes: str(from_codes(codes)) for codes in set(rows["cards"])}
    worked_out = {
        "cards": np.array([texts[codes] for codes in rows["cards"]], object),
        "showdown": rows["counts"][:, COUNTS.index("went_to_showdown")] > 0,
    }
    return {name: (rows | worked_out)[name] for name in _RESULTS}


def in_order_of_time(blocks: Sequence[Rows]) -> Rows:
    """Join blocks of rows, with text as text.

    Hands of the same second go by their numbers. Those without a date come last, as they came.
    """
    times = np.concatenate([block["time"] for block in blocks])
    numbers = np.concatenate([block["hand"] for block in blocks]).astype(str)
    numbers[np.isnat(times)] = ""
    order = np.lexsort((numbers, np.strings.str_len(numbers), times))
    return {
        name: as_text(np.concatenate([one[name] for one in blocks])[order]) for name in blocks[0]
    }


def as_text(column: NDArray[Any]) -> NDArray[Any]:
    return column.astype(str) if column.dtype == object else column
