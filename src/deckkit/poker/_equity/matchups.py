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


class Matchups(NamedTuple):
    players: list[int]
    picks: NDArray[np.int32]
    """By player and match-up, an index into that player's holdings."""
    weights: NDArray[np.float64]
    places: NDArray[np.uint64]


def groups(holdings: dict[int, Holdings], most: int) -> list[Matchups]:
    """Join the players, narrowest first, into as few lists as trying ``most`` pairs allows."""
    joined: list[Matchups] = []
    for player in sorted(holdings, key=lambda player: len(holdings[player].weights)):
        own = holdings[player]
        if not joined or len(joined[-1].weights) * len(own.weights) > most:
            everything = np.arange(len(own.weights), dtype=np.int32)[None]
            joined.append(Matchups([player], everything, own.weights, own.places))
            continue
        last = joined.pop()
        rows, picks = ((last.places[:, None] & own.places) == 0).nonzero()
        if not len(rows):
            players = listing(sorted([*last.players, player]), "and")
            raise CardError(f"players {players} cannot all hold a hand of their ranges at once")
        weights = last.weights[rows] * own.weights[picks]
        joined.append(
            Matchups(
                [*last.players, player],
                np.vstack([last.picks[:, rows], picks.astype(np.int32)]),
                weights / weights.max(),
                last.places[rows] | own.places[picks],
            )
        )
    return joined


def merge_suits(
    question: Question, holdings: Sequence[Holdings], picks: NDArray[np.int32]
) -> tuple[NDArray[np.intp], NDArray[np.intp]]:
    """Return one of each set of match-ups that differ only by suit names, and each one's set."""
    if picks.shape[1] == 1:
        return np.arange(1), np.arange(1)
    wild = [code for code in question.evaluators[0].ranking._wild if code < BLACK_JOKER]
    fixed = [
        _MASKS[cards].sum() for cards in (question.board, question.live, np.array(wild, np.intp))
    ]
    kinds = card_sums.lanes(np.array(fixed)).tolist()
    suits = np.array([[kinds.index(kind)] for kind in kinds])
    if len(set(suits.flat)) == len(suits):
        return np.arange(picks.shape[1]), np.arange(picks.shape[1])
    for own, chosen in zip(holdings, picks, strict=True):
        if suits.max() >= 2**48:
            suits = _renumbered(suits)
        suits = suits << card_sums.RANKS | card_sums.lanes(_MASKS[own.cards].sum(axis=1)[chosen])
    suits = np.sort(_renumbered(suits), axis=0)
    halves = _renumbered(suits[:2] << 31 | suits[2:])
    _, firsts, sets = np.unique(halves[0] << 31 | halves[1], return_index=True, return_inverse=True)
    return firsts, sets


def _renumbered(values: NDArray[np.intp]) -> NDArray[np.intp]:
    return np.unique(values, return_inverse=True)[1].reshape(values.shape)
