"""An equity question, checked and put into arrays."""

from __future__ import annotations

from collections.abc import Iterable
from math import comb
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from deckkit._support.checks import plural, quote
from deckkit.cards import Cards, CardsLike, to_codes
from deckkit.cards._notation import BLACK_JOKER
from deckkit.errors import ArgumentError, CardError, NotEnoughCardsError
from deckkit.poker._equity.players import (
    HoldingLike,
    is_column_of_hands,
    listed_players,
    read_player,
    warn_of_doubts,
)
from deckkit.poker._equity.subsets import subsets
from deckkit.poker._ranges.range import Range
from deckkit.poker._ranges.starting_hands import COMBOS
from deckkit.poker._ranking.evaluator import Evaluator, checked_use, evaluator_for, ways_to_pick
from deckkit.poker._ranking.hand_order import HAND_SIZE
from deckkit.poker._ranking.rankings import Ranking, check_high_low

if TYPE_CHECKING:
    from numpy.typing import NDArray

BOARD_SIZE = 5
_HAND_SIZES = range(2, 7)
_MOST_LISTED = 300_000
_ANYTHING = Range("random")


class Holdings(NamedTuple):
    """The hands that a player may have."""

    cards: NDArray[np.uint8]
    weights: NDArray[np.float64]
    places: NDArray[np.uint64]
    """A bit for each of the question's live cards that the hand takes."""


class Question:
    """Known cards are set aside; the *live* ones are left for ranges and the board."""

    def __init__(
        self,
        hands: Iterable[HoldingLike],
        board: CardsLike | None,
        dead: CardsLike,
        ranking: Ranking,
        use: int | None,
        low: Ranking | None,
    ) -> None:
        given = listed_players(hands)
        self.players = [read_player(hand, use) for hand in given]
        self.evaluators = evaluators_for(ranking, low)
        self.board = np.frombuffer(to_codes(() if board is None else board), np.uint8)
        if len(self.board) > BOARD_SIZE:
            hint = ": call equity for each row" if is_column_of_hands(board) else ""
            raise CardError(f"a board has at most {BOARD_SIZE} cards, not {len(self.board)}{hint}")
        self.missing = BOARD_SIZE - len(self.board)
        self.is_random = [hand == _ANYTHING for hand in self.players]
        self.hand_size = self._hand_size(use)
        self.use = None if use is None else checked_use(use, self.hand_size, BOARD_SIZE)
        self.size = self.hand_size + BOARD_SIZE if use is None else HAND_SIZE

        known = to_codes([hand for hand in self.players if isinstance(hand, Cards)])
        self.live = live_cards(ranking, known + self.board.tobytes() + to_codes(dead))
        needed = self.missing + self.hand_size * sum(
            isinstance(hand, Range) for hand in self.players
        )
        if needed > len(self.live):
            raise NotEnoughCardsError(
                f"the deal needs {plural(needed, 'more card')}, but {len(self.live)} are left"
            )
        self.holdings = [self._holdings(player) for player in range(len(self.players))]
        """None for a random hand with too many holdings to list."""
        warn_of_doubts(given, self.players, self.hand_size, use)

    def _hand_size(self, use: int | None) -> int:
        sizes = {
            len(hand) if isinstance(hand, Cards) else 2
            for hand, is_random in zip(self.players, self.is_random, strict=True)
            if not is_random
        } or {2 if use is None else 4}
        if len(sizes) > 1 or not sizes <= set(_HAND_SIZES):
            if sizes == {1}:
                hint = "each item of the list is read as a player"
            else:
                hint = (
                    "every range but 'random' is of two-card hands, and a list is one hand "
                    "unless it is passed to Range()"
                )
            raise CardError(
                f"all hands need the same number of cards, from 2 to 6, not {sorted(sizes)}; {hint}"
            )
        if use is None and min(sizes) > 3:
            raise ArgumentError(
                f"hands of {min(sizes)} cards need use=2 (Omaha), since equity deals a board; "
                "for a choice of two-card hands, pass a Range"
            )
        return sizes.pop()

    def _holdings(self, player: int) -> Holdings | None:
        hand = self.players[player]
        if isinstance(hand, Cards):
            return Holdings(hand.codes.view(np.uint8)[None], np.ones(1), np.zeros(1, np.uint64))
        if self.is_random[player]:
            if comb(len(self.live), self.hand_size) > _MOST_LISTED:
                return None
            picks = subsets(np.arange(len(self.live), dtype=np.uint8), self.hand_size)[:, ::-1]
            return Holdings(self.live[picks], np.ones(len(picks)), place_bits(picks))
        place = np.full(256, 255, np.uint8)
        place[self.live] = np.arange(len(self.live))
        possible = (hand._weights > 0) & (np.maximum(*place[COMBOS.T]) < len(self.live))
        if not possible.any():
            raise CardError(
                f"player {player} can hold no hand of {quote(str(hand))} from the cards left"
            )
        weights = hand._weights[possible]
        return Holdings(
            COMBOS[possible], weights / weights.max(), place_bits(place[COMBOS[possible]])
        )

    @property
    def lookups(self) -> int:
        """How many hands are ranked for one player on one board."""
        return ways_to_pick(self.use, self.hand_size, BOARD_SIZE) * len(self.evaluators)


def evaluators_for(ranking: Ranking, low: Ranking | None) -> list[Evaluator]:
    check_high_low(ranking, low)
    return [evaluator_for(each) for each in (ranking, low) if each is not None]


def live_cards(ranking: Ranking, known: bytes) -> NDArray[np.uint8]:
    """The ranking's pack less the known cards. Its jokers are all alike."""
    ranking._check(known)
    pack = ranking.pack._codes
    jokers, named = ([code for code in codes if code >= BLACK_JOKER] for codes in (pack, known))
    if len(named) > len(jokers):
        raise CardError(
            f"the pack has {plural(len(jokers), 'joker')}: use Wild(jokers={len(named)})"
        )
    naturals = [code for code in pack if code < BLACK_JOKER and code not in known]
    return np.array(naturals + jokers[len(named) :], np.uint8)


def place_bits(picks: NDArray[np.uint8]) -> NDArray[np.uint64]:
    bits = np.zeros(len(picks), np.uint64)
    for column in picks.T:
        bits |= np.uint64(1) << column
    return bits
