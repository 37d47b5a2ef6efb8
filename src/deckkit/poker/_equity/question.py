"""An equity question, checked and put into arrays."""

from __future__ import annotations

from collections.abc import Iterable
from functools import cached_property
from math import comb
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from deckkit._support.checks import plural, quote
from deckkit.cards import Cards, CardsLike, to_codes
from deckkit.cards._notation import BLACK_JOKER, CODES
from deckkit.errors import ArgumentError, CardError, NotEnoughCardsError
from deckkit.poker._equity.players import EVERY_HAND, HoldingLike, listed_players, read_player
from deckkit.poker._equity.subsets import subsets
from deckkit.poker._ranges.range import Range
from deckkit.poker._ranges.starting_hands import COMBOS
from deckkit.poker._ranking.evaluator import Evaluator, checked_use, evaluator_for, ways_to_pick
from deckkit.poker._ranking.hand_order import HAND_SIZE
from deckkit.poker._ranking.rankings import HIGH, Ranking, check_high_low
from deckkit.poker._ranking.reading import read_shared_cards

if TYPE_CHECKING:
    from numpy.typing import NDArray

BOARD_SIZE = 5
_TURN_AND_RIVER = 2
_HAND_SIZES = frozenset(range(2, 7))
_MOST_HOLDINGS = 300_000
_HIGHER_CARDS, _LOWER_CARDS = np.ascontiguousarray(COMBOS.T, np.intp)
_NATURALS = bytes(range(BLACK_JOKER))
_JOKERS = bytes(range(BLACK_JOKER, CODES))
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
    """The arguments of ``equity``, checked, in the form that every way of answering it needs.

    Every check is made at once. The arrays are made on first use, since that takes longer than
    answering a small question does.
    """

    board_codes: bytes
    known_codes: bytes
    """The known hands, the board and the dead cards."""
    live_count: int
    ranked_size: int
    """How many cards are looked up together: a hand and the board, or just five with ``use``."""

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
        check_high_low(ranking, low)
        for used in (ranking, low):
            if used is not None and used._order.is_badugi:
                raise ArgumentError(
                    "equity deals a board and ranks five cards, so it is not for badugi"
                )
        self.ranking = ranking
        self.low = low
        self.board_codes = read_shared_cards(board)
        shown = len(self.board_codes)
        if shown > BOARD_SIZE:
            raise CardError(f"a board has at most {BOARD_SIZE} cards, not {shown}")
        self.cards_to_come = BOARD_SIZE - shown

        self.known_hands: list[bytes] = []
        self.is_random: list[bool] = []
        for hand in self.players:
            if isinstance(hand, Range):
                self.is_random.append(hand is EVERY_HAND or hand == EVERY_HAND)
            else:
                self.is_random.append(False)
                self.known_hands.append(hand.code_bytes)
        range_count = len(self.players) - len(self.known_hands)
        self.hand_size = self._hand_size(use, range_count)
        self.use = None if use is None else checked_use(use, self.hand_size, BOARD_SIZE)
        self.ranked_size = self.hand_size + BOARD_SIZE if use is None else HAND_SIZE

        self.known_codes = b"".join(self.known_hands) + self.board_codes + to_codes(dead)
        _check_known_cards(ranking, self.known_codes)
        self.live_count = len(ranking.pack.code_bytes) - len(self.known_codes)
        self.cards_in_ranges = self.hand_size * range_count
        needed = self.cards_to_come + self.cards_in_ranges
        if needed > self.live_count:
            raise NotEnoughCardsError(
                f"the deal needs {plural(needed, 'more card')}, but {self.live_count} are left"
            )
        if range_count > self.is_random.count(True):
            self._check_ranges()
        if use == self.hand_size == 2 and not all(
            isinstance(hand, Cards | Range) for hand in given
        ):
            raise ArgumentError(
                "use=2 with two cards is neither Omaha nor hold'em: give four cards, as in "
                "'AsAhKd7c', for Omaha, or leave out use= for hold'em; for a game in which both "
                "cards must play, give every hand as Cards or a Range"
            )

    @cached_property
    def evaluators(self) -> list[Evaluator]:
        """One for the ranking, and a second if the pot is split with a low."""
        return evaluators_for(self.ranking, self.low)

    @cached_property
    def board(self) -> NDArray[np.uint8]:
        return np.frombuffer(self.board_codes, np.uint8)

    @cached_property
    def live(self) -> NDArray[np.uint8]:
        """The codes of the cards that are left for the ranges and the board, lowest first."""
        return _rest_of_pack(self.ranking, self.known_codes)

    @cached_property
    def holdings(self) -> list[Holdings | None]:
        """By player; None for a random hand that has too many holdings to list."""
        return [self._holdings(player) for player in range(len(self.players))]

    @property
    def is_holdem_after_flop(self) -> bool:
        """Whether this is plain hold'em, for high hands alone, with the flop known."""
        return (
            self.cards_to_come <= _TURN_AND_RIVER
            and self.hand_size == 2
            and self.use is None
            and self.low is None
            and self.ranking == HIGH
        )

    @cached_property
    def possible_combos(self) -> dict[int, NDArray[np.intp]]:
        """By player who has a range, the rows of ``COMBOS`` in it whose cards are both live."""
        is_live = np.zeros(CODES, np.bool_)
        is_live.put(self.live, True)
        both_are_live = is_live.take(_HIGHER_CARDS) & is_live.take(_LOWER_CARDS)
        return {
            player: (both_are_live & (hand._weights > 0)).nonzero()[0]
            for player, hand in enumerate(self.players)
            if isinstance(hand, Range)
        }

    def _check_ranges(self) -> None:
        for player, combos in self.possible_combos.items():
            if not len(combos) and not self.is_random[player]:
                hands = quote(str(self.players[player]))
                raise CardError(f"player {player} can hold no hand of {hands} from the cards left")

    def _hand_size(self, use: int | None, range_count: int) -> int:
        """Return how many cards each player holds. A random hand holds as many as the others."""
        sizes = set(map(len, self.known_hands))
        if range_count > self.is_random.count(True):
            sizes.add(2)
        if not sizes:
            return 2 if use is None else 4
        if len(sizes) > 1 or not sizes <= _HAND_SIZES:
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
        combos = self.possible_combos[player]
        cards = COMBOS[combos]
        weights = hands._weights[combos]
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
    _check_known_cards(ranking, known)
    return _rest_of_pack(ranking, known)


def _rest_of_pack(ranking: Ranking, known: bytes) -> NDArray[np.uint8]:
    pack = ranking.pack.code_bytes
    naturals = pack.translate(None, delete=known + _JOKERS)
    jokers = _jokers_among(pack)[len(_jokers_among(known)) :]
    return np.frombuffer(bytearray(naturals + jokers), np.uint8)


def _check_known_cards(ranking: Ranking, known: bytes) -> None:
    """Raise unless the ranking's pack has all these cards."""
    ranking._check(known)
    known_jokers = len(_jokers_among(known))
    if known_jokers:
        jokers = len(_jokers_among(ranking.pack.code_bytes))
        if known_jokers > jokers:
            raise CardError(
                f"the pack has {plural(jokers, 'joker')}: use Wild(jokers={known_jokers})"
            )


def _jokers_among(codes: bytes) -> bytes:
    return codes.translate(None, delete=_NATURALS)


def to_place_bits(places: NDArray[np.uint8]) -> NDArray[np.uint64]:
    """Turn each row of places into one word, with a bit set for each."""
    bits = np.zeros(len(places), np.uint64)
    for column in places.T:
        bits |= np.uint64(1) << column
    return bits
