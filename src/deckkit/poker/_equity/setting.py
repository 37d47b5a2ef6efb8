"""Spots as plain arrays, and the setting that they share. Every method works from these two."""

from __future__ import annotations

from functools import cached_property
from math import comb
from typing import TYPE_CHECKING, NamedTuple, TypeAlias

import numpy as np

from deckkit.cards import from_codes
from deckkit.cards._notation import BLACK_JOKER, CODES
from deckkit.poker._equity.question import BOARD_SIZE, Question, live_cards, possible_combos
from deckkit.poker._ranges.range import Range
from deckkit.poker._ranges.starting_hands import COMBOS
from deckkit.poker._ranking.hand_order import HAND_SIZE

if TYPE_CHECKING:
    from numpy.typing import NDArray

Places: TypeAlias = "NDArray[np.uint8]"
"""Indices into the live cards, in shape (cards, deals)."""
Parts: TypeAlias = "NDArray[np.uint64]"
"""The sums of each way to use some cards, in shape (ways, ..., 2): see ``Evaluator.parts``."""

_MOST_HOLDINGS = 300_000
_PLAIN_PACK = bytes(range(BLACK_JOKER))
_NOT_LIVE = 64
"""The place of a card that has none. Its bit falls off the end of a word."""


class Holdings(NamedTuple):
    """The hands that a player may have."""

    cards: NDArray[np.uint8]
    """Card codes, in shape (holdings, cards)."""
    weights: NDArray[np.float64]
    """How likely each is, relative to the others."""
    place_bits: NDArray[np.uint64]
    """A bit for each live card that the holding takes."""


class Spots(NamedTuple):
    """Some spots whose boards have one size, a spot a row."""

    hands: NDArray[np.uint8]
    """In shape (rows, players with known hands, cards)."""
    boards: NDArray[np.uint8]
    """In shape (rows, cards)."""

    @property
    def rows(self) -> int:
        return len(self.boards)

    @property
    def cards_to_come(self) -> int:
        return BOARD_SIZE - int(self.boards.shape[1])

    def select(self, rows: slice | NDArray[np.intp]) -> Spots:
        return Spots(self.hands[rows], self.boards[rows])


class Setting:
    """The game and the ranges of a question, for its spot alone or for any row of a batch."""

    live: NDArray[np.uint8]
    """The codes of the live cards, lowest first. Any jokers come last."""
    spot: Spots
    """The question's own spot."""

    def __init__(self, question: Question, *, is_for_batch: bool = False) -> None:
        self.question = question
        self.use = question.use
        self.board_use = None if self.use is None else HAND_SIZE - self.use
        self.evaluators = question.evaluators
        self.hand_size = question.hand_size
        self.players = len(question.players)
        seats = range(self.players)
        self.known_seats = [seat for seat in seats if not isinstance(question.players[seat], Range)]
        self.random_seats = [seat for seat in seats if question.is_random[seat]]
        hands = np.frombuffer(b"".join(question.known_hands), np.uint8)
        board = np.frombuffer(question.board_codes, np.uint8)
        self.spot = Spots(hands.reshape(1, -1, self.hand_size), board[None])

        self._is_for_batch = is_for_batch
        self.live = live_cards(question.ranking, question.dead) if is_for_batch else question.live
        self._place_by_code = np.full(CODES, _NOT_LIVE, np.uint8)
        self._place_by_code[self.live] = np.arange(len(self.live))
        self._place_by_code[BLACK_JOKER:] = np.searchsorted(self.live, BLACK_JOKER)

    def cards_left(self, cards_to_come: int) -> int:
        """Count the cards that are left once every player has a hand, on a board of some size."""
        question = self.question
        left_in_question = question.live_count - question.cards_in_ranges
        return left_in_question + cards_to_come - question.cards_to_come

    def run_out_count(self, cards_to_come: int) -> int:
        return comb(self.cards_left(cards_to_come), cards_to_come)

    def places_taken(self, spots: Spots) -> Places:
        """Return the places of each row's known cards. One spot's are already not live."""
        if not self._is_for_batch:
            return np.empty((0, spots.rows), np.uint8)
        codes = np.concatenate([spots.hands.reshape(spots.rows, -1).T, spots.boards.T])
        if self.live.tobytes() == _PLAIN_PACK:  # The usual case, in which a place is a code.
            return codes
        places = self._place_by_code.take(codes, mode="wrap")
        is_joker = codes >= BLACK_JOKER
        if is_joker.any():  # Jokers are all alike, so a row's take the first of their places.
            places += is_joker * (is_joker.cumsum(axis=0, dtype=np.uint8) - 1)
        return places

    @cached_property
    def ranges(self) -> dict[int, Holdings]:
        """By player, the holdings of each range that is not ``"random"``."""
        ranges = {}
        for seat, hands in enumerate(self.question.players):
            if isinstance(hands, Range) and seat not in self.random_seats:
                combos = possible_combos(hands, self.live.tobytes())
                cards, weights = COMBOS[combos], hands._weights[combos]
                bits = to_place_bits(self._place_by_code[cards.T])
                ranges[seat] = Holdings(cards, weights / weights.max(), bits)
        return ranges

    @cached_property
    def holdings(self) -> dict[int, Holdings]:
        """By player, for all but the random hands that have too many holdings to list.

        A known hand is the one in the question's spot, and takes no place.
        """
        holdings = dict(self.ranges)
        for seat, cards in zip(self.known_seats, self.spot.hands[0], strict=True):
            holdings[seat] = Holdings(cards[None], np.ones(1), np.zeros(1, np.uint64))
        if self.random_seats and comb(len(self.live), self.hand_size) <= _MOST_HOLDINGS:
            places = subsets(len(self.live), self.hand_size)[::-1]  # The higher card comes first.
            cards = np.ascontiguousarray(self.live[places].T)
            every_hand = Holdings(cards, np.ones(len(cards)), to_place_bits(places))
            holdings |= dict.fromkeys(self.random_seats, every_hand)
        return dict(sorted(holdings.items()))

    def hand_parts(self, hands: NDArray[np.uint8]) -> list[Parts]:
        """Return each ranking's parts of hands in shape (..., cards)."""
        return self._parts(hands, self.use)

    def board_parts(self, boards: NDArray[np.uint8]) -> list[Parts]:
        """Return each ranking's parts of whole boards in shape (..., cards)."""
        return self._parts(boards, self.board_use)

    def _parts(self, cards: NDArray[np.uint8], use: int | None) -> list[Parts]:
        *shape, size = cards.shape
        flat = cards.reshape(-1, size)
        return [evaluator.parts(flat, use).reshape(-1, *shape, 2) for evaluator in self.evaluators]

    def question_at(self, spots: Spots, row: int) -> Question:
        """Check one row of a batch as ``equity`` would, and return it as a question."""
        game = self.question
        players = list(game.players)
        for seat, hand in zip(self.known_seats, spots.hands[row], strict=True):
            players[seat] = from_codes(hand.tobytes())
        board = from_codes(spots.boards[row].tobytes())
        return Question(players, board, from_codes(game.dead), game.ranking, game.use, game.low)


def to_place_bits(places: Places) -> NDArray[np.uint64]:
    """Turn the places of each deal into one word, with a bit set for each."""
    bits = np.zeros(places.shape[1], np.uint64)
    for place_by_deal in places:
        bits |= np.uint64(1) << place_by_deal
    return bits


def subsets(items: int | NDArray[np.uint8], size: int) -> NDArray[np.uint8]:
    """Return each way to pick ``size`` items, or places below a number, in shape (size, ways).

    This is far quicker than ``itertools.combinations``. Subsets that end on an earlier item come
    first, so each size is made by adding a last item to a leading slice of the size before.
    """
    choice = np.arange(items, dtype=np.uint8) if isinstance(items, int) else items
    columns = np.zeros((0, 1), np.uint8)  # At first there is just the empty subset.
    for picked in range(size):
        # For each item, how many of the subsets so far end before it.
        lengths = [comb(last, picked) for last in range(len(choice))]
        earlier = np.concatenate([columns[:, :length] for length in lengths], axis=1)
        columns = np.vstack([earlier, choice.repeat(lengths)])
    return columns
