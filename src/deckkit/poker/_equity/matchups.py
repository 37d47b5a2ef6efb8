"""The ways to deal every player one of their holdings, with no card twice."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from deckkit._support.checks import listing
from deckkit.cards._notation import BLACK_JOKER
from deckkit.errors import CardError
from deckkit.poker._equity.question import Holdings, Question
from deckkit.poker._ranking import card_sums

if TYPE_CHECKING:
    from numpy.typing import NDArray

_MASKS = np.array([*card_sums.CARD_MASKS, 0, 0], np.uint64)
"""By card code. The two jokers have no suit."""
_TOO_LARGE_FOR_ANOTHER_LANE = 2**48
_HALF_WORD = 31


class Matchups(NamedTuple):
    """Every match-up among some of the players."""

    players: list[int]
    picks: NDArray[np.int32]
    """In shape (players, match-ups), an index into that player's holdings."""
    weights: NDArray[np.float64]
    """How likely each match-up is, relative to the others."""
    place_bits: NDArray[np.uint64]
    """The live cards that each match-up takes."""


def in_groups(holdings: dict[int, Holdings], most: int) -> list[Matchups]:
    """List the match-ups of the players, in as few groups of players as ``most`` allows.

    Players join a group narrowest range first. One who would take more than ``most`` trials of a
    match-up against a holding starts a new group instead.
    """
    groups: list[Matchups] = []
    for player in sorted(holdings, key=lambda player: len(holdings[player].weights)):
        own = holdings[player]
        if groups and len(groups[-1].weights) * len(own.weights) <= most:
            groups[-1] = _with_player(groups[-1], player, own)
        else:
            every_holding = np.arange(len(own.weights), dtype=np.int32)[None]
            groups.append(Matchups([player], every_holding, own.weights, own.place_bits))
    return groups


def _with_player(group: Matchups, player: int, own: Holdings) -> Matchups:
    """Extend each match-up by each of a player's holdings that shares no card with it."""
    rows, picks = ((group.place_bits[:, None] & own.place_bits) == 0).nonzero()
    if not len(rows):
        players = listing(sorted([*group.players, player]), "and")
        raise CardError(f"players {players} cannot all hold a hand of their ranges at once")
    weights = group.weights[rows] * own.weights[picks]
    return Matchups(
        [*group.players, player],
        np.vstack([group.picks[:, rows], picks.astype(np.int32)]),
        weights / weights.max(),  # So that a product of many small weights does not reach zero.
        group.place_bits[rows] | own.place_bits[picks],
    )


def merge_suits(
    question: Question, holdings: Sequence[Holdings], picks: NDArray[np.int32]
) -> tuple[NDArray[np.intp], NDArray[np.intp]]:
    """Sort match-ups into classes that differ only by the names of suits, and so fare alike.

    Return the first match-up of each class, and the class of each match-up.

    In each match-up, each suit gets a *signature*: a number that stands for the suit's known cards
    and for the ranks that each player holds in it. Two match-ups are in one class if they have the
    same four signatures in any order.
    """
    count = picks.shape[1]
    if count == 1:
        return np.arange(count), np.arange(count)
    signatures = _signatures_of_known_cards(question)
    if len(set(signatures.flat)) == card_sums.SUITS:  # No two suits can trade names.
        return np.arange(count), np.arange(count)
    for own, chosen in zip(holdings, picks, strict=True):
        if signatures.max() >= _TOO_LARGE_FOR_ANOTHER_LANE:
            signatures = _renumbered(signatures)
        ranks_by_suit = card_sums.lanes(_MASKS[own.cards].sum(axis=1)[chosen])
        signatures = (signatures << card_sums.RANKS) | ranks_by_suit
    signatures = np.sort(_renumbered(signatures), axis=0)
    # Fold the four into two and then one, since np.unique is far quicker on numbers than on rows.
    halves = _renumbered((signatures[:2] << _HALF_WORD) | signatures[2:])
    whole = (halves[0] << _HALF_WORD) | halves[1]
    _, firsts, classes = np.unique(whole, return_index=True, return_inverse=True)
    return firsts, classes


def _signatures_of_known_cards(question: Question) -> NDArray[np.intp]:
    """Number the suits, in shape (4, 1): alike if their board, live and wild ranks are alike."""
    wild = [code for code in question.evaluators[0].ranking._wild if code < BLACK_JOKER]
    masks = [
        _MASKS[cards].sum() for cards in (question.board, question.live, np.array(wild, np.intp))
    ]
    ranks_by_suit = card_sums.lanes(np.array(masks)).tolist()
    return np.array([[ranks_by_suit.index(ranks)] for ranks in ranks_by_suit])


def _renumbered(values: NDArray[np.intp]) -> NDArray[np.intp]:
    """Replace the values with small numbers that are equal exactly where they were."""
    return np.unique(values, return_inverse=True)[1].reshape(values.shape)
