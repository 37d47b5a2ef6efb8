"""An equity question, checked and put into arrays."""

from __future__ import annotations

from collections.abc import Iterable
from math import comb
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from deckkit._support.checks import plural, quote
from deckkit.cards import Cards, CardsLike, to_codes
from deckkit.cards._notation import BLACK_JOKER, CODES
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
_MOST_HOLDINGS = 300_000
_EVERY_HAND = Range("random")
_NOT_LIVE = 255
"""The place of a card that has none."""


class Holdings(NamedTuple):
    """The hands that a player may have."""

    cards: NDArray[np.uint8]
    """Card codes, in shape (holdings, cards)."""
    weights: NDArray[np.float64]
    """How likely each is, relative to the others."""
    place_bits: NDArray[np.uint64]
    """A bit for each live card that the holding takes. A known hand takes none."""


class Question:
    """The arguments of ``equity``, checked, in the form that every way of answering it needs."""

    evaluators: list[Evaluator]
    """One for the ranking, and a second if the pot is split with a low."""
    ranked_size: int
    """How many cards are looked up together: a hand and the board, or just five with ``use``."""
    live: NDArray[np.uint8]
    """The codes of the cards that are left for the ranges and the board, lowest first."""
    holdings: list[Holdings | None]
    """By player; None for a random hand that has too many holdings to list."""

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
        self.cards_to_come = BOARD_SIZE - len(self.board)
        self.is_random = [hand == _EVERY_HAND for hand in self.players]
        self.hand_size = self._hand_size(use)
        self.use = None if use is None else checked_use(use, self.hand_size, BOARD_SIZE)
        self.ranked_size = self.hand_size + BOARD_SIZE if use is None else HAND_SIZE

        known = to_codes([hand for hand in self.players if isinstance(hand, Cards)])
        self.live = live_cards(ranking, known + self.board.tobytes() + to_codes(dead))
        ranges = [hand for hand in self.players if isinstance(hand, Range)]
        self.cards_in_ranges = self.hand_size * len(ranges)
        needed = self.cards_to_come + self.cards_in_ranges
        if needed > len(self.live):
            raise NotEnoughCardsError(
                f"the deal needs {plural(needed, 'more card')}, but {len(self.live)} are left"
            )
        self.holdings = [self._holdings(player) for player in range(len(self.players))]
        warn_of_doubts(given, self.players, self.hand_size, use)

    def _hand_size(self, use: int | None) -> int:
        """Return how many cards each player holds. A random hand holds as many as the others."""
        sizes = {
            len(hand) if isinstance(hand, Cards) else 2
            for hand, is_random in zip(self.players, self.is_random, strict=True)
            if not is_random
        }
        if not sizes:
            return 2 if use is None else 4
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
            return self._random_holdings()
        return self._range_holdings(player, hand)

    def _random_holdings(self) -> Holdings | None:
        if comb(len(self.live), self.hand_size) > _MOST_HOLDINGS:
            return None
        every_place = np.arange(len(self.live), dtype=np.uint8)
        places = subsets(every_place, self.hand_size)[:, ::-1]  # The higher card comes first.
        return Holdings(self.live[places], np.ones(len(places)), to_place_bits(places))

    def _range_holdings(self, player: int, hands: Range) -> Holdings:
        place_by_code = np.full(CODES, _NOT_LIVE, np.uint8)
        place_by_code[self.live] = np.arange(len(self.live))
        first, second = place_by_code[COMBOS.T]
        is_possible = (hands._weights > 0) & (first != _NOT_LIVE) & (second != _NOT_LIVE)
        if not is_possible.any():
            raise CardError(
                f"player {player} can hold no hand of {quote(str(hands))} from the cards left"
            )
        cards = COMBOS[is_possible]
        weights = hands._weights[is_possible]
        return Holdings(cards, weights / weights.max(), to_place_bits(place_by_code[cards]))

    @property
    def lookups(self) -> int:
        """How many hands are ranked for one player on one board."""
        return ways_to_pick(self.use, self.hand_size, BOARD_SIZE) * len(self.evaluators)


def evaluators_for(ranking: Ranking, low: Ranking | None) -> list[Evaluator]:
    """Return an evaluator for the ranking, and a second for the low if there is one."""
    check_high_low(ranking, low)
    rankings = [ranking] if low is None else [ranking, low]
    return list(map(evaluator_for, rankings))


def live_cards(ranking: Ranking, known: bytes) -> NDArray[np.uint8]:
    """Check the known cards, and return the rest of the ranking's pack. Jokers are all alike."""
    ranking._check(known)
    pack = ranking.pack._codes
    jokers = [code for code in pack if code >= BLACK_JOKER]
    known_jokers = len([code for code in known if code >= BLACK_JOKER])
    if known_jokers > len(jokers):
        raise CardError(
            f"the pack has {plural(len(jokers), 'joker')}: use Wild(jokers={known_jokers})"
        )
    naturals = [code for code in pack if code < BLACK_JOKER and code not in known]
    return np.array(naturals + jokers[known_jokers:], np.uint8)


def to_place_bits(places: NDArray[np.uint8]) -> NDArray[np.uint64]:
    """Turn each row of places into one word, with a bit set for each."""
    bits = np.zeros(len(places), np.uint64)
    for column in places.T:
        bits |= np.uint64(1) << column
    return bits
