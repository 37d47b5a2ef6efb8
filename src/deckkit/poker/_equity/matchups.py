"""Listing the match-ups of some players, and finding the deals that differ only by suit."""

from __future__ import annotations

from bisect import bisect
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, NamedTuple, TypeAlias

import numpy as np

from deckkit._support.checks import listing
from deckkit.errors import CardError
from deckkit.poker._equity.setting import Holdings, Setting
from deckkit.poker._ranking.card_sums import NATURAL_CARDS, RANKS, SUITS, rank_sets_of

if TYPE_CHECKING:
    from numpy.typing import NDArray

Classes: TypeAlias = "tuple[NDArray[np.intp], NDArray[np.intp]]"
"""The first deal of each class, and the class of each deal."""


class Matchups(NamedTuple):
    """Every match-up among some of the players."""

    players: list[int]
    """In order of their seats."""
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
    players = sorted([*group.players, player])
    if not len(rows):
        names = listing(players, "and")
        raise CardError(f"players {names} cannot all hold a hand of their ranges at once")
    weights = group.weights[rows] * own.weights[picks]
    position = bisect(group.players, player)
    return Matchups(
        players,
        np.insert(group.picks[:, rows], position, picks, axis=0),
        weights / weights.max(),  # So that a product of many small weights does not reach zero.
        group.place_bits[rows] | own.place_bits[picks],
    )


def of_everyone(setting: Setting, most: int) -> Matchups | None:
    """List the match-ups of all the players, or return None if ``most`` does not allow it."""
    if len(setting.holdings) < setting.players:
        return None
    everyone, *others = in_groups(setting.holdings, most)
    return None if others else everyone


def hands_of(setting: Setting, picks: NDArray[np.int32]) -> NDArray[np.uint8]:
    """Return the cards of everyone's picks, in shape (match-ups, players, cards)."""
    by_player = zip(setting.holdings.values(), picks, strict=True)
    return np.stack([own.cards.take(chosen, axis=0) for own, chosen in by_player], axis=1)


def suit_classes(suit_kinds: Sequence[int], groups: Iterable[NDArray[np.uint8]]) -> Classes:
    """Sort deals into classes that differ only by the names of suits, and so fare alike.

    Each of the ``groups`` is one hand or the board of every deal, in shape (deals, cards). Suits
    can trade names only if they are of one kind.

    In each deal, each suit gets a *signature*: a number that stands for its kind and for the ranks
    that each group holds in it. Deals are in one class if they have the same four in any order.
    """
    signatures = np.array(suit_kinds)[:, None]
    for cards in groups:
        signatures = _joined(signatures, rank_sets_of(cards.T))
    signatures = np.sort(signatures, axis=0)
    # Fold the four into two and then one, since np.unique is far quicker on numbers than on rows.
    halves = _joined(signatures[:2], signatures[2:])
    whole = _joined(halves[0], halves[1])
    _, firsts, classes = np.unique(whole, return_index=True, return_inverse=True)
    return firsts, classes


def kinds_of_suit(
    setting: Setting, board: bytes = b"", ranges: Iterable[Holdings] = ()
) -> list[int]:
    """Number the suits, alike if swapping two of them changes nothing that the deals share.

    That is the live cards and the wild cards, and any board or ranges that are given.
    """
    groups = board, setting.live, setting.question.ranking._wild
    by_group = [rank_sets_of(np.array(list(codes), np.uint8)).tolist() for codes in groups]
    by_suit = list(zip(*by_group, strict=True))
    weight_tables = []
    for own in ranges:
        weights = np.zeros((NATURAL_CARDS, NATURAL_CARDS))
        weights[own.cards[:, 0], own.cards[:, 1]] = own.weights
        weight_tables.append((weights + weights.T).reshape(RANKS, SUITS, RANKS, SUITS))

    def are_alike(first: int, second: int) -> bool:
        swapped = list(range(SUITS))
        swapped[first], swapped[second] = second, first
        return by_suit[first] == by_suit[second] and all(
            (table[:, swapped][..., swapped] == table).all() for table in weight_tables
        )

    return [next(kind for kind in range(SUITS) if are_alike(kind, suit)) for suit in range(SUITS)]


def _joined(first: NDArray[np.integer], second: NDArray[np.integer]) -> NDArray[np.intp]:
    """Return one number for each pair of numbers. They sort as the pairs do."""
    first, second = _within_half_a_word(first), _within_half_a_word(second)
    joined: NDArray[np.intp] = (first << int(second.max()).bit_length()) | second
    return joined


def _within_half_a_word(values: NDArray[np.integer]) -> NDArray[np.integer]:
    """Replace values that are too large with their order of size."""
    if values.max() < 2**31:
        return values
    return np.unique(values, return_inverse=True)[1].reshape(values.shape)
