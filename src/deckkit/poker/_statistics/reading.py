"""Taking hands through once: each is filtered, replayed and counted, or left out.

The hands go in blocks, which any worker can tabulate. Copies of a hand may be in different blocks,
so they are dropped afterwards. The blocks do not depend on the workers, so nor does a result.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from itertools import compress, islice
from typing import TYPE_CHECKING, Any, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from deckkit._support.blocks import on_processes
from deckkit._support.checks import listing, quote
from deckkit.errors import ArgumentError
from deckkit.poker._histories.faults import HistoryError
from deckkit.poker._histories.folders import Found, HandReader
from deckkit.poker._histories.parsed_hands import SeenHands, parsed
from deckkit.poker._histories.phh import History, history_from
from deckkit.poker._statistics.filters import Filter
from deckkit.poker._statistics.replayed import ReplayedHand, names_in, replayed, setting_in

if TYPE_CHECKING:
    from concurrent.futures import Executor

Histories: TypeAlias = History | Iterable[History]
OnError: TypeAlias = Callable[[HistoryError], object] | None
Rows: TypeAlias = dict[str, NDArray[Any]]
"""Columns of any kind."""
Chosen: TypeAlias = tuple[int, ReplayedHand, Sequence[int]]
"""A hand's place in its block, the hand, and the seats that count."""
Tabulate: TypeAlias = Callable[[Iterable[Chosen]], Rows]
"""Makes the rows of some hands, with each one's place as the column ``place``."""

_BLOCK = 500


class _Outcome(NamedTuple):
    rows: Rows
    fingerprints: list[bytes | None]
    faults: dict[int, HistoryError]
    has_player: bool
    sites: set[str]


class _Reading:
    """Chooses among some hands, and notes what became of them."""

    def __init__(self, filters: Filter) -> None:
        self._filters = filters
        self.has_player = filters.player is None
        self.sites: set[str] = set()

    def choose(self, history: History) -> tuple[ReplayedHand, Sequence[int]] | None:
        """Return a hand and its seats that pass the filters, or raise if it cannot be counted."""
        filters, names = self._filters, names_in(history)
        if filters.player is not None and history.error is None:
            if not (filters.player and filters.player in names):
                return None
            self.has_player = True
        setting = setting_in(history)
        self.sites.add(setting.site)
        if not filters.takes(setting):
            return None
        hand = replayed(history, setting, names)
        seats = filters.seats_in(hand)
        return (hand, seats) if seats else None

    def check_names(self) -> None:
        """Refuse a player or a site that no hand had, since it is likely to be misspelt."""
        if not self.has_player:
            player = quote(self._filters.player)
            raise ArgumentError(
                f"there is no hand of {player}; a name must match exactly, in case too"
            )
        missing = self._filters.sites - set(map(str.casefold, self.sites))
        if missing and self.sites:
            sites = listing(map(quote, sorted(self.sites)), "and")
            raise ArgumentError(
                f"there is no hand from {quote(min(missing))}, but only from {sites}"
            )


def _histories_in(block: Sequence[History | Found]) -> Iterator[History]:
    for item in block:
        yield from [item] if isinstance(item, History) else map(history_from, parsed([item]))


def _fingerprint(history: History) -> bytes | None:
    return history._parsed.fingerprint if history._parsed else None


def _tabulated(tabulate: Tabulate, filters: Filter, block: Sequence[History | Found]) -> _Outcome:
    reading = _Reading(filters)
    fingerprints: list[bytes | None] = []
    faults: dict[int, HistoryError] = {}

    def chosen() -> Iterator[Chosen]:
        for place, history in enumerate(_histories_in(block)):
            fingerprints.append(_fingerprint(history))
            try:
                if choice := reading.choose(history):
                    yield place, *choice
            except HistoryError as fault:
                faults[place] = fault.with_traceback(None)

    return _Outcome(tabulate(chosen()), fingerprints, faults, reading.has_player, reading.sites)


def _checked(histories: Histories) -> Iterator[History]:
    if isinstance(histories, str) or not isinstance(histories, History | Iterable):
        raise ArgumentError(f"expected histories, as from read_hands(path), not {quote(histories)}")
    if isinstance(histories, HandReader) and histories.is_spent:
        raise ArgumentError(
            "those hands have been read already; call read_hands again, or keep a list"
        )
    for history in [histories] if isinstance(histories, History) else histories:
        if not isinstance(history, History):
            raise ArgumentError(f"expected a History, not {quote(history)}")
        yield history


def _leave_out(fault: HistoryError, on_error: OnError) -> None:
    """Totals that lack a hand are wrong, so that is only on request."""
    if on_error is None:
        reason = f"{fault.reason}; to leave out what cannot be counted, give on_error=print"
        raise HistoryError(reason, fault.cause, path=fault.path, line=fault.line) from None
    on_error(fault)


def blocks_of_rows(
    histories: Histories,
    tabulate: Tabulate,
    filters: Filter,
    on_error: OnError,
    workers: int,
    executor: Executor | None,
) -> Iterator[Rows]:
    """Yield the rows of each block of hands, in order. There is always at least one."""
    items: Iterator[History | Found] = _checked(histories)
    on_duplicate = None
    if isinstance(histories, HandReader) and not (histories.has_started or histories.is_spent):
        items, on_duplicate = histories.found, histories.on_duplicate  # The workers parse them too.
        histories.is_spent = True
    blocks = iter(lambda: list(islice(items, _BLOCK)), [])
    seen, whole = SeenHands(), _Reading(filters)
    work = partial(_tabulated, tabulate, filters)
    for block, outcome in on_processes(work, blocks, workers, executor):
        is_copy = list(map(seen.is_duplicate, outcome.fingerprints))
        whole.has_player |= outcome.has_player
        whole.sites |= outcome.sites
        for place, fault in outcome.faults.items():
            if not is_copy[place]:
                _leave_out(fault, on_error)
        rows = outcome.rows
        if any(is_copy):
            is_kept = ~np.array(is_copy)[rows["place"]]
            rows = {name: column[is_kept] for name, column in rows.items()}
            if on_duplicate is not None:
                for history in compress(_histories_in(block), is_copy):
                    on_duplicate(history)
        yield rows
    whole.check_names()
    yield tabulate([])


def chosen_histories(histories: Histories, filters: Filter, on_error: OnError) -> Iterator[History]:
    """Yield each hand that has a seat which passes the filters, once."""
    reading, seen = _Reading(filters), SeenHands()
    for history in _checked(histories):
        try:
            is_chosen = not seen.is_duplicate(_fingerprint(history)) and reading.choose(history)
        except HistoryError as fault:
            _leave_out(fault, on_error)
            continue
        if is_chosen:
            yield history
    reading.check_names()
