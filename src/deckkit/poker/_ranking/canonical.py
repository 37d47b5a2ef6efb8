"""One spelling for all the deals that differ only in the names of suits or the order of cards.

A deal is made of *groups* of cards: the board, and then each hand. The suits are put in order by
the ranks that they hold in the first group, with each later group breaking ties, and are renamed
spades, hearts, diamonds and clubs in that order. Suits that still tie hold the same ranks
everywhere, so it does not matter which gets which name. Then each group is sorted.

A group has the shape (cards, deals) here, so that NumPy always works along the long axis.
"""

from __future__ import annotations

from functools import cache
from itertools import combinations
from typing import TYPE_CHECKING, TypeAlias

import numpy as np

from deckkit._support import blocks
from deckkit._support.blocks import Progress
from deckkit._support.checks import new_array, whole_number
from deckkit.arrays import Int8Array
from deckkit.batch._boards import reading_deals
from deckkit.batch._rows import BatchLike
from deckkit.cards._notation import BLACK_JOKER, CODES
from deckkit.poker._ranking import card_sums
from deckkit.poker._ranking.card_sums import NATURAL_CARDS, SUITS
from deckkit.poker._ranking.deals import DealRows
from deckkit.poker._ranking.evaluator import MOST_CARDS, hands_at_once
from deckkit.poker._ranking.rankings import Wild

if TYPE_CHECKING:
    from numpy.typing import NDArray

_Group: TypeAlias = "NDArray[np.uint8]"
_Masks: TypeAlias = "NDArray[np.uint64]"

_SUIT_BITS = 2
_SUIT_FIELD = SUITS - 1


def canonical(
    hands: BatchLike,
    *,
    board: BatchLike | None = None,
    workers: int = 1,
    progress: Progress | None = None,
) -> tuple[Int8Array, Int8Array]:
    """Rename suits and sort cards, so that rows which differ only in those ways become equal.

    It takes one hand or any :ref:`batch <batches>`, and returns the codes of the hands and of
    the boards, each with its highest card first. Without ``board``, the boards have no cards.

    >>> from deckkit import format_batch, poker
    >>> hands, boards = poker.canonical(["Kd Ad", "Ac Kc"], board=["2d 7h 9d", "9c 2c 7s"])
    >>> format_batch(hands).tolist(), format_batch(boards).tolist()
    (['As Ks', 'As Ks'], ['9s 7h 2s', '9s 7h 2s'])

    A board is one set of cards: the turn and the river are sorted in with the flop. Jokers stay
    as they are. In a table of players, or an array in shape ``(deals, players, cards)``, the hands
    of a deal are renamed together and keep their seats. A duplicate or an unknown code raises
    :class:`.CardError`, naming the card and its row.
    """
    with reading_deals(hands, board, players_meet=True) as (held, boards):
        held = np.atleast_1d(held)
        has_players = held.ndim > max(2, boards.ndim)
        deals = DealRows(held if has_players else held[..., None, :], boards, Wild())
        whole_number("the number of players", deals.players, 0, MOST_CARDS)
        new_hands = new_array((deals.hands.count, deals.players, deals.held), np.int8)
        new_boards = new_array((deals.hands.count, deals.shared), np.int8)

        def rewrite_block(start: int, stop: int) -> None:
            targets = [new_boards[start:stop], *new_hands[start:stop].swapaxes(0, 1)]
            for group, target in zip(_canonical_groups(deals, start, stop), targets, strict=True):
                for place, cards in enumerate(group):  # Quicker than one transposed copy.
                    target[:, place] = cards

        blocks.run_blocks(rewrite_block, len(new_hands), hands_at_once(workers), workers, progress)
    leading = deals.hands.leading
    row_shape = (deals.players, deals.held) if has_players else (deals.held,)
    return new_hands.reshape(*leading, *row_shape), new_boards.reshape(*leading, deals.shared)


def _canonical_groups(deals: DealRows, start: int, stop: int) -> list[_Group]:
    """Check some deals, and return their canonical boards and then each player's hands."""
    hands, boards = deals.cards(start, stop)
    groups = [np.ascontiguousarray(cards.T) for cards in (boards, *hands.swapaxes(0, 1))]
    masks = [_masks_of(group) for group in groups]
    is_unsound = _sound_cards(groups, masks) != deals.cards_a_deal
    if is_unsound.any():
        deals.raise_for_bad_card(start + int(is_unsound.argmax()))
    new_suits = _new_suits(masks)
    return [_highest_first(_renamed(group, new_suits)) for group in groups]


@cache
def _mask_by_byte() -> _Masks:
    """Return each card's mask, as ``card_sums`` lays it out. Jokers and bad codes have none."""
    masks = np.zeros(256, np.uint64)
    masks[:NATURAL_CARDS] = card_sums.CARD_MASKS
    return masks


def _masks_of(group: _Group) -> _Masks:
    masks = np.zeros(group.shape[1], np.uint64)
    for cards in group:
        masks += _mask_by_byte().take(cards, mode="wrap")  # Quicker than checking each index.
    return masks


def _sound_cards(groups: list[_Group], masks: list[_Masks]) -> NDArray[np.uint8]:
    """Count each deal's cards, less at least one for any duplicate or bad code."""
    count: NDArray[np.uint8] = np.bitwise_count(sum(masks[1:], masks[0]))
    for group in groups:
        if _has_more_than_naturals(group):
            is_joker = (group >= BLACK_JOKER) & (group < CODES)
            count += is_joker.sum(axis=0, dtype=np.uint8)
    return count


def _has_more_than_naturals(group: _Group) -> bool:
    return bool(group.max(initial=0) >= NATURAL_CARDS)


def _new_suits(masks: list[_Masks]) -> NDArray[np.uint8]:
    """Return a byte for each deal, with two bits for each suit's new name, clubs lowest.

    A suit's new name is the number of suits that it comes before, so the first becomes spades.
    """
    rank_sets_by_group = [
        np.ascontiguousarray(card_sums.rank_sets(group_masks)) for group_masks in masks
    ]
    new_suits = np.zeros(len(masks[0]), np.uint8)
    for suit, other in combinations(range(SUITS), 2):
        comes_first = np.zeros(len(new_suits), np.bool_)
        for rank_sets in reversed(rank_sets_by_group):  # An earlier group overrules a later one.
            comes_first &= rank_sets[suit] == rank_sets[other]
            comes_first |= rank_sets[suit] > rank_sets[other]
        # One is added to the field of whichever comes first. np.where is several times as slow.
        new_suits += comes_first.view(np.uint8) << (_SUIT_BITS * suit)
        new_suits += (~comes_first).view(np.uint8) << (_SUIT_BITS * other)
    return new_suits


def _renamed(group: _Group, new_suits: NDArray[np.uint8]) -> _Group:
    old_suit = group & _SUIT_FIELD
    new_suit = (new_suits >> (old_suit * _SUIT_BITS)) & _SUIT_FIELD
    renamed: _Group = group - old_suit + new_suit
    if _has_more_than_naturals(group):
        return np.where(group >= BLACK_JOKER, group, renamed)
    return renamed


def _highest_first(group: _Group) -> _Group:
    """Sort each deal's cards in place, by an insertion sort that steps through all deals at once.

    ``np.sort`` would be called once for each deal, which is far slower for a few cards.
    """
    for newest in range(1, len(group)):
        for place in range(newest, 0, -1):
            left, right = group[place - 1], group[place]
            lower = np.minimum(left, right)
            np.maximum(left, right, out=left)
            right[:] = lower
    return group
