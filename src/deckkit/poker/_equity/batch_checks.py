"""Checking every row of a batch, so that a bad one is named before any long work starts.

Arrays find the rows that may be bad. The checks of ``equity`` then say what is wrong with them.
"""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np

from deckkit._support import frames
from deckkit.cards import Cards, CardsLike
from deckkit.errors import ArgumentError, CardError
from deckkit.poker._equity.batch_rows import Batch, in_column
from deckkit.poker._equity.question import Question, live_cards
from deckkit.poker._equity.sampled.dealer import Dealer
from deckkit.poker._equity.setting import Setting, Spots, to_place_bits
from deckkit.poker._ranking.rankings import Ranking, check_high_low
from deckkit.poker._ranking.reading import is_column_of_hands
from deckkit.randomness import RandomStream

if TYPE_CHECKING:
    from numpy.typing import NDArray

_ROWS_AT_ONCE = 2**15
_EXAMPLE_DEALS = 4096
_EXAMPLES_AT_ONCE = 16


def checked_dead(batch: Batch, dead: CardsLike, ranking: Ranking, low: Ranking | None) -> Cards:
    """Check the cards that all the rows share, and return those that are dead."""
    check_high_low(ranking, low)
    has_a_cell_a_row = frames.is_column(dead) and len(frames.cells_of(dead)) == batch.rows > 1
    if has_a_cell_a_row or is_column_of_hands(dead):
        raise ArgumentError(
            "dead= is the same for every row, and cannot be a column: make a call for each set "
            "of dead cards, or join them with Cards(...)"
        )
    dead = Cards(dead)
    live_cards(ranking, dead.code_bytes + batch.shared_cards)
    return dead


def checked_setting(
    batch: Batch, dead: Cards, ranking: Ranking, use: int | None, low: Ranking | None
) -> Setting:
    """Check the game and every row of a batch that has some, and return what they share."""
    try:
        first = Question(batch.first_players(), batch.board(0), dead, ranking, use, low)
    except CardError as error:
        _check_cards_of_row(batch, 0, dead, ranking)  # It can name the column too.
        raise error._placed(row=0) from None
    setting = Setting(first, is_for_batch=True)
    examples = _example_deals(setting)
    for start in range(0, batch.rows, _ROWS_AT_ONCE):
        doubtful = [
            rows[_may_be_bad(setting, batch.spots(rows, setting.hand_size), examples)]
            for rows in batch.streets(start, start + _ROWS_AT_ONCE)
        ]
        for row in np.sort(np.concatenate(doubtful)).tolist():
            _check_cards_of_row(batch, row, dead, ranking)
            _check_ranges_of_row(batch, row, setting)
    return setting


def _example_deals(setting: Setting) -> NDArray[np.uint64]:
    """Return the place bits of some ways to deal the ranges. A row needs to allow only one."""
    if not setting.ranges:
        return np.zeros(1, np.uint64)
    if len(setting.ranges) == 1:
        [own] = setting.ranges.values()
        return own.place_bits
    dealer = Dealer(setting, RandomStream(0))
    return dealer.places_of(dealer.deal_ranges(_EXAMPLE_DEALS, RandomStream(0)))


def _may_be_bad(setting: Setting, spots: Spots, examples: NDArray[np.uint64]) -> NDArray[np.bool_]:
    """Mark the rows that repeat a card, hold one that is not in the pack, or allow no example."""
    places = setting.places_taken(spots)
    bits = to_place_bits(places) & np.uint64(2 ** len(setting.live) - 1)
    is_doubtful: NDArray[np.bool_] = np.bitwise_count(bits) != len(places)

    blocked_rows = np.arange(spots.rows if setting.ranges else 0)
    for start in range(0, len(examples), _EXAMPLES_AT_ONCE):
        if not len(blocked_rows):
            break
        clashes = examples[start : start + _EXAMPLES_AT_ONCE, None] & bits[blocked_rows]
        blocked_rows = blocked_rows[clashes.all(axis=0)]
    is_doubtful[blocked_rows] = True
    return is_doubtful


def _check_cards_of_row(batch: Batch, row: int, dead: Cards, ranking: Ranking) -> None:
    """Raise for a row's first bad card. Shared cards go first, so that a column is named."""
    known = dead.code_bytes + batch.shared_cards
    parts: list[tuple[bytes, object, str | None]]
    parts = [(column.cards[row].tobytes(), column.name, None) for column in batch.columns]
    if batch.shared_board is None:
        parts.append((batch.board(row).code_bytes, batch.board_name, "board"))
    for codes, column, argument in parts:
        known += codes
        try:
            live_cards(ranking, known)
        except CardError as error:
            raise in_column(error._placed(row=row), column, argument) from None


def _check_ranges_of_row(batch: Batch, row: int, setting: Setting) -> None:
    """Raise unless the ranges can be dealt from what a row leaves. Making a dealer finds out."""
    try:
        question = setting.question_at(batch.spots(np.array([row]), setting.hand_size), 0)
        Dealer(Setting(question), RandomStream(0))
    except CardError as error:
        raise error._placed(row=row) from None
