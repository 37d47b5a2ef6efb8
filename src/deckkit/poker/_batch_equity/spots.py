"""The rows of a batch as plain arrays, what they all share, and what a method does with them."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cached_property
from math import comb
from typing import TYPE_CHECKING, NamedTuple, Protocol, TypeAlias

import numpy as np

from deckkit.cards import Cards, from_codes
from deckkit.cards._notation import BLACK_JOKER, CODES
from deckkit.poker._equity.question import BOARD_SIZE, Holdings, Question, live_cards, to_place_bits
from deckkit.poker._equity.range_dealer import RangeDealer
from deckkit.poker._ranges.range import Range
from deckkit.poker._ranges.starting_hands import COMBOS
from deckkit.poker._ranking.card_sums import NATURAL_CARDS, SUITS
from deckkit.poker._ranking.hand_order import HAND_SIZE
from deckkit.poker._ranking.rankings import Ranking
from deckkit.randomness import RandomStream

if TYPE_CHECKING:
    from numpy.typing import NDArray

Figures: TypeAlias = "NDArray[np.float64]"
"""In shape (players, rows, figures): equity, wins and ties as chances, in ``pot_shares``' order,
and then the standard error if deals were sampled."""

STDERR = 3


class Spots(NamedTuple):
    """Some rows whose boards have one size. Their cards have been checked."""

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

    def known_cards(self) -> NDArray[np.uint8]:
        """Return each row's hands and then its board, in shape (rows, cards)."""
        return np.concatenate([self.hands.reshape(self.rows, -1), self.boards], axis=1)

    def known_bits(self) -> NDArray[np.uint64]:
        """Return a word for each row, with the bit of each known card's code."""
        return to_place_bits(self.known_cards())


class Method(Protocol):
    """A way to work out the exact figures of spots with one size of board."""

    rows_at_once: int

    def seconds(self, rows: int) -> float:
        """Estimate how long this many rows take on one core."""

    def figures(self, spots: Spots) -> Figures:
        """Work out up to ``rows_at_once`` spots."""


class Setting:
    """What all the rows share. It takes the game from the question of any one of them."""

    pack: NDArray[np.uint8]
    """The codes of the ranking's pack, less the dead cards. Any jokers come last."""

    def __init__(
        self, question: Question, ranking: Ranking, low: Ranking | None, dead: Cards
    ) -> None:
        self.ranking = ranking
        self.low = low
        self.dead = dead
        self.use = question.use
        self.evaluators = question.evaluators
        self.hand_size = question.hand_size
        self.ranked_size = question.ranked_size
        self.lookups = question.lookups
        self.pack = live_cards(ranking, dead.code_bytes)
        self.jokers = int(np.count_nonzero(self.pack >= BLACK_JOKER))

        players = question.players
        with_ranges = [seat for seat, hand in enumerate(players) if isinstance(hand, Range)]
        with_hands = [seat for seat in range(len(players)) if seat not in with_ranges]
        self.seats = with_hands + with_ranges
        """The user's number for each player."""
        self.known_count = len(with_hands)
        self.ranges = [hand for hand in players if isinstance(hand, Range)]
        self.is_random = [question.is_random[seat] for seat in with_ranges]

    def live_count(self, cards_to_come: int, hands: int) -> int:
        """Count the cards that a board and some hands leave."""
        return len(self.pack) - hands * self.hand_size - (BOARD_SIZE - cards_to_come)

    def run_out_count(self, cards_to_come: int) -> int:
        """Count the run-outs once every player has a hand."""
        return comb(self.live_count(cards_to_come, len(self.seats)), cards_to_come)

    def live_cards(self, spots: Spots) -> NDArray[np.uint8]:
        """Return the codes of each row's live cards, lowest first, in shape (rows, cards)."""
        known = spots.known_cards()
        is_unknown = np.ones((spots.rows, CODES), np.bool_)
        is_unknown[np.arange(spots.rows)[:, None], known] = False
        is_live = is_unknown.take(self.pack, axis=1)
        if self.jokers:  # They are all alike, so a row's known jokers stand for the first few.
            known_jokers = (known >= BLACK_JOKER).sum(axis=1, keepdims=True)
            is_live[:, -self.jokers :] = np.arange(self.jokers) >= known_jokers
        codes = np.tile(self.pack, spots.rows)
        return codes[is_live.reshape(-1)].reshape(spots.rows, len(self.pack) - known.shape[1])

    def board_parts(self, boards: NDArray[np.uint8]) -> list[NDArray[np.uint64]]:
        """Return each ranking's parts of whole boards, which are in shape (boards, cards)."""
        use = None if self.use is None else HAND_SIZE - self.use
        return [evaluator.parts(boards, use) for evaluator in self.evaluators]

    def hand_parts(self, hands: NDArray[np.uint8]) -> list[NDArray[np.uint64]]:
        """Return each ranking's parts of hands in shape (..., cards), as (ways, ..., 2)."""
        flat = hands.reshape(-1, self.hand_size)
        return [
            evaluator.parts(flat, self.use).reshape(-1, *hands.shape[:-1], 2)
            for evaluator in self.evaluators
        ]

    @cached_property
    def holdings(self) -> list[Holdings]:
        """The two-card hands of each range that are in the pack. A card's bit is its code's."""
        is_in_pack = np.isin(COMBOS, self.pack).all(axis=1)
        listed = []
        for hands in self.ranges:
            is_possible = is_in_pack & (hands._weights > 0)
            cards, weights = COMBOS[is_possible], hands._weights[is_possible]
            listed.append(Holdings(cards, weights / weights.max(), to_place_bits(cards)))
        return listed

    @cached_property
    def listed_ranges(self) -> dict[int, Holdings]:
        """By the user's number, the holdings of each player whose range is not ``"random"``."""
        seats = self.seats[self.known_count :]
        return {
            seat: self.holdings[index]
            for index, seat in enumerate(seats)
            if not self.is_random[index]
        }

    @cached_property
    def dealer(self) -> RangeDealer:
        """Deals the listed ranges from the whole pack, with no regard to any row's cards."""
        return RangeDealer(self.pack, self.listed_ranges, RandomStream(0))

    @cached_property
    def treats_suits_alike(self) -> bool:
        """Whether renaming the suits of a spot never changes its figures."""
        # Swapping two suits and moving all four round can make any renaming between them.
        codes = np.arange(NATURAL_CARDS)
        is_live = np.isin(codes, self.pack)
        is_wild = np.isin(codes, list(self.ranking._wild))
        by_two_cards: list[NDArray[np.generic]] = [is_live[:, None] & is_live]
        by_two_cards.append(is_wild[:, None] | is_wild)
        for hands in self.ranges:
            weights = np.zeros((NATURAL_CARDS, NATURAL_CARDS))
            weights[COMBOS[:, 0], COMBOS[:, 1]] = hands._weights
            by_two_cards.append(weights + weights.T)
        for new_suits in ([1, 0, 2, 3], [1, 2, 3, 0]):
            renamed = codes.reshape(-1, SUITS)[:, new_suits].reshape(-1)
            if any((table[renamed][:, renamed] != table).any() for table in by_two_cards):
                return False
        return True

    def players(
        self, hands: Sequence[NDArray[np.uint8]] | NDArray[np.uint8]
    ) -> list[Cards | Range]:
        """Return the players of one spot in the user's order, as ``equity`` takes them."""
        players: list[Cards | Range] = [from_codes(hand.tobytes()) for hand in hands]
        players += self.ranges
        return [players[self.seats.index(seat)] for seat in range(len(players))]

    def question(self, spots: Spots, row: int) -> Question:
        """Return one spot as a question for the engine of ``equity``."""
        board = from_codes(spots.boards[row].tobytes())
        players = self.players(spots.hands[row])
        return Question(players, board, self.dead, self.ranking, self.use, self.low)
