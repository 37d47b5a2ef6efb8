"""What two hole cards add to a board: one made hand, and any draws."""

from __future__ import annotations

from functools import cache
from typing import TYPE_CHECKING

import numpy as np

from deckkit._support import blocks
from deckkit._support.blocks import Progress
from deckkit._support.checks import plural, quote
from deckkit.arrays import BoolArray
from deckkit.batch._boards import reading_deals
from deckkit.batch._rows import BatchLike
from deckkit.cards import Cards, CardsLike, Rank
from deckkit.errors import CardError
from deckkit.poker._ranking.card_sums import RANKS, SUITS
from deckkit.poker._ranking.deals import DealRows
from deckkit.poker._ranking.evaluator import evaluator_for, hands_at_once
from deckkit.poker._ranking.hand_order import HAND_SIZE, Category
from deckkit.poker._ranking.rankings import HIGH

if TYPE_CHECKING:
    from numpy.typing import NDArray

MADE_HANDS = (
    "straight flush", "four of a kind", "full house", "flush", "straight", "set", "trips",
    "two pair", "overpair", "top pair", "middle pair", "weak pair", "ace high", "nothing",
)  # fmt: skip
DRAWS = (
    "flush draw", "nut flush draw", "backdoor flush draw", "straight draw", "gutshot", "overcards"
)  # fmt: skip
HOLDINGS = MADE_HANDS + DRAWS
_FLOP = 3
_STRONG_CATEGORIES = (
    Category.STRAIGHT_FLUSH,
    Category.FOUR_OF_A_KIND,
    Category.FULL_HOUSE,
    Category.FLUSH,
    Category.STRAIGHT,
)


def read_board(board: CardsLike) -> Cards:
    """Return a flop, turn or river of hold'em, or raise."""
    cards = Cards(board)
    if not _FLOP <= len(cards) <= HAND_SIZE:
        raise CardError(f"a board has 3, 4 or 5 cards, but {quote(str(cards))} has {len(cards)}")
    HIGH._check(cards.code_bytes)
    return cards


def breakdown_batch(
    hands: BatchLike, *, board: BatchLike, workers: int = 1, progress: Progress | None = None
) -> dict[str, BoolArray]:
    """Say which of the :ref:`holdings <holdings>` each hold'em hand has, with a column for each.

    ``board`` is one board, or one for each row, all of the same length.

    >>> from deckkit import poker
    >>> holds = poker.breakdown_batch(["AhKd", "7s7d", "QhJh"], board="Kh 7h 2c")
    >>> holds["top pair"].tolist(), holds["flush draw"].tolist()
    ([True, False, False], [False, False, True])
    """
    with reading_deals(hands, board) as (held, boards):
        held = np.atleast_1d(held)
        deals = DealRows(held[..., None, :], boards, HIGH)
        if deals.hands.count and deals.held != 2:
            raise CardError(f"a hold'em hand has 2 cards, not {deals.held}")
        if deals.hands.count and not _FLOP <= deals.shared <= HAND_SIZE:
            raise CardError(f"a board has 3, 4 or 5 cards, not {plural(deals.shared, 'card')}")
        marks = np.empty((len(HOLDINGS), deals.hands.count), np.bool_)
        evaluator = evaluator_for(HIGH)

        def mark_block(start: int, stop: int) -> None:
            holes, shared = deals.cards(start, stop)
            holes = holes.reshape(-1, 2)
            shared = np.broadcast_to(shared, (len(holes), deals.shared))
            cards = np.hstack([holes, shared])
            is_unsound = evaluator.sound_cards(evaluator.add_up(cards)) != cards.shape[1]
            if is_unsound.any():
                deals.raise_for_bad_card(start + int(is_unsound.argmax()))
            marks[:, start:stop] = marks_of(holes, shared)

        blocks.run_blocks(mark_block, marks.shape[1], hands_at_once(workers), workers, progress)
    return {
        name: column.reshape(deals.hands.leading)
        for name, column in zip(HOLDINGS, marks, strict=True)
    }


def marks_of(holes: NDArray[np.uint8], boards: NDArray[np.uint8]) -> BoolArray:
    """Return shape (holdings, rows) for rows of checked hole cards, with a board for each."""
    strengths = _strengths(np.hstack([holes, boards]))
    categories = HIGH._hand_order.category_array[strengths]
    made = _made_hands(holes // SUITS, boards, strengths, categories)
    marks = np.zeros((len(HOLDINGS), len(holes)), np.bool_)
    marks[made, np.arange(len(holes))] = True
    if boards.shape[1] < HAND_SIZE:
        is_over = (holes // SUITS).min(axis=1) > (boards // SUITS).max(axis=1)
        marks[len(MADE_HANDS) :] = [
            *_flush_draws(holes, boards) & (categories < Category.FLUSH),
            *_straight_draws(holes, boards) & (categories < Category.STRAIGHT),
            is_over & (made >= MADE_HANDS.index("ace high")),
        ]
    return marks


def _strengths(cards: NDArray[np.uint8]) -> NDArray[np.int16]:
    evaluator = evaluator_for(HIGH)
    return evaluator.strengths(evaluator.add_up(np.ascontiguousarray(cards)), cards.shape[1])


def _made_hands(
    ranks: NDArray[np.uint8],
    boards: NDArray[np.uint8],
    strengths: NDArray[np.int16],
    categories: NDArray[np.integer],
) -> NDArray[np.intp]:
    """Return each row's index in ``MADE_HANDS``: the first whose test it passes."""
    board_ranks = boards // SUITS
    # These have a column for each hole card.
    matches = (ranks[:, :, None] == board_ranks[:, None]).sum(axis=2)
    on_board = _rank_bits(boards)
    ranks_above = np.bitwise_count(on_board[:, None] >> (ranks + 1))
    is_pocket_pair = ranks[:, 0] == ranks[:, 1]

    copies = (board_ranks[:, :, None] == board_ranks[:, None]).sum(axis=2)
    board_is_enough = (copies == SUITS).any(axis=1)  # Hole cards can add only a kicker.
    if boards.shape[1] == HAND_SIZE:
        board_is_enough |= (strengths == _strengths(boards)) & (categories >= Category.STRAIGHT)
    adds = ~board_is_enough
    # A pair below two on the board does not play.
    pairs_above = ((copies == 2)[:, None] & (board_ranks[:, None] > ranks[:, :, None])).sum(axis=2)
    pairs = adds[:, None] & ((matches > 0) | is_pocket_pair[:, None]) & (pairs_above < 4)
    tests = [
        *(adds & (categories == category) for category in _STRONG_CATEGORIES),
        adds & is_pocket_pair & (matches[:, 0] > 0),
        adds & (matches == 2).any(axis=1),
        adds & (matches > 0).all(axis=1) & _both_pairs_play(ranks, board_ranks, copies),
        is_pocket_pair & (pairs & (ranks_above == 0)).any(axis=1),
        (pairs & (ranks_above == 0)).any(axis=1),
        (pairs & (ranks_above == 1)).any(axis=1),
        pairs.any(axis=1),
        adds & (ranks == Rank.ACE).any(axis=1),
        np.ones_like(adds),
    ]
    return np.asarray(np.argmax(tests, axis=0))


def _both_pairs_play(
    ranks: NDArray[np.uint8], board_ranks: NDArray[np.uint8], copies: NDArray[np.intp]
) -> BoolArray:
    """Whether the board has no pair of its own above the lower hole card."""
    return np.asarray(~((copies > 1) & (board_ranks > ranks.min(axis=1)[:, None])).any(axis=1))


def _rank_bits(cards: NDArray[np.uint8], counts: BoolArray | bool = True) -> NDArray[np.intp]:
    """Return each row's rank set, leaving out the cards for which ``counts`` is false."""
    bits = (1 << (cards // SUITS).astype(np.intp)) * counts
    return np.asarray(np.bitwise_or.reduce(bits, axis=1))


def _flush_draws(holes: NDArray[np.uint8], boards: NDArray[np.uint8]) -> BoolArray:
    """Mark the flush draws, the nut flush draws and the backdoor flush draws."""
    marks = np.zeros((3, len(holes)), np.bool_)
    for suit in range(SUITS):
        own = _rank_bits(holes, holes % SUITS == suit)
        shared = _rank_bits(boards, boards % SUITS == suit)
        count = np.bitwise_count(own | shared) * (own > 0)
        unseen = (1 << RANKS) - 1 - own - shared
        marks[0] |= count == 4
        marks[1] |= (count == 4) & (own > unseen)  # It has the highest card that is not shared.
        marks[2] |= (count == 3) & (boards.shape[1] == _FLOP)
    return marks


def _straight_draws(holes: NDArray[np.uint8], boards: NDArray[np.uint8]) -> BoolArray:
    """Mark the straight draws, which two or more ranks complete, and then the gutshots."""
    with_each_rank = _rank_bits(boards)[:, None] | (1 << np.arange(RANKS))
    heights = _straight_heights()
    is_out = heights[with_each_rank | _rank_bits(holes)[:, None]] > heights[with_each_rank]
    outs = is_out.sum(axis=1)
    return np.array([outs > 1, outs == 1])


@cache
def _straight_heights() -> NDArray[np.int8]:
    """By a set of ranks, the top rank of its best straight, or 0 if it has none."""
    sets = np.arange(1 << RANKS)
    heights = np.zeros(len(sets), np.int8)
    for top in range(Rank.FIVE, RANKS):
        run = sum(1 << ((top - below) % RANKS) for below in range(HAND_SIZE))
        heights[sets & run == run] = top
    return heights
