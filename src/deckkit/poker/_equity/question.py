"""Reading and checking one spot: its players, its board and its game."""

from __future__ import annotations

import re
from collections.abc import Iterable
from functools import cached_property, lru_cache
from typing import TYPE_CHECKING, Any, TypeAlias

import numpy as np

from deckkit._support import frames
from deckkit._support.checks import plural, quote
from deckkit.cards import Cards, CardsLike, from_codes, to_codes
from deckkit.cards._notation import BLACK_JOKER, CODES, read
from deckkit.errors import ArgumentError, CardError, NotEnoughCardsError
from deckkit.poker._ranges.range import Range
from deckkit.poker._ranges.starting_hands import COMBO_BITS
from deckkit.poker._ranking.deals import MANY_DEALS, listed_hands, read_hand, read_shared_cards
from deckkit.poker._ranking.evaluator import Evaluator, checked_use, evaluator_for, ways_to_pick
from deckkit.poker._ranking.hand_order import HAND_SIZE
from deckkit.poker._ranking.rankings import HIGH, Ranking, check_high_low

if TYPE_CHECKING:
    from numpy.typing import NDArray

HoldingLike: TypeAlias = CardsLike | Range

BOARD_SIZE = 5
_EVERY_HAND = Range("random")
_PLAIN_PLAYERS = frozenset({str, Cards, Range, list, tuple})
"""The types that cannot be a column."""
_PLAYER_COUNTS = range(2, 11)
_LENGTHS_WORTH_KEEPING = range(len("As Kd") + 1, 10_000)
_TURN_AND_RIVER = 2
_MOST_OMAHA_CARDS = 6
_HAND_SIZES = frozenset(range(2, _MOST_OMAHA_CARDS + 1))
_NATURALS = bytes(range(BLACK_JOKER))
_JOKERS = bytes(range(BLACK_JOKER, CODES))


class Question:
    """The arguments of ``equity``, checked.

    Its cards are bytes, since making arrays takes longer than answering a small question does.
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
        given = _listed_players(hands)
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
                self.is_random.append(hand is _EVERY_HAND or hand == _EVERY_HAND)
            else:
                self.is_random.append(False)
                self.known_hands.append(hand.code_bytes)
        range_count = len(self.players) - len(self.known_hands)
        self.hand_size = self._hand_size(use, range_count)
        self.use = None if use is None else checked_use(use, self.hand_size, BOARD_SIZE)
        self.ranked_size = self.hand_size + BOARD_SIZE if use is None else HAND_SIZE

        self.dead = to_codes(dead)
        self.known_codes = b"".join(self.known_hands) + self.board_codes + self.dead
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
    def live(self) -> NDArray[np.uint8]:
        """The codes of the cards that are left for the ranges and the board, lowest first."""
        return live_cards(self.ranking, self.known_codes)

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
    def combos(self) -> dict[int, NDArray[np.intp]]:
        """By player who has a range, the rows of ``COMBOS`` that they can hold."""
        live = _rest_of_pack(self.ranking, self.known_codes)
        return {
            player: possible_combos(hand, live)
            for player, hand in enumerate(self.players)
            if isinstance(hand, Range)
        }

    def _check_ranges(self) -> None:
        for player, combos in self.combos.items():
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

    @property
    def lookups(self) -> int:
        """How many hands are ranked for one player on one board."""
        return ways_to_pick(self.use, self.hand_size, BOARD_SIZE) * len(self.evaluators)


def _listed_players(hands: Iterable[HoldingLike]) -> list[HoldingLike]:
    """List the players of one deal, and refuse the columns of many deals."""
    # The checks below take as long as a small question does, and the usual input passes them all.
    if type(hands) is list or type(hands) is tuple:  # noqa: SIM102
        if len(hands) in _PLAYER_COUNTS and _PLAIN_PLAYERS.issuperset(map(type, hands)):
            return list(hands)
    if isinstance(hands, Range):
        raise ArgumentError(f"expected a list of hands or ranges, not {quote(hands)}")
    given: Any = frames.in_memory(hands)
    if frames.is_table(given):
        if len(given) != 1:
            raise ArgumentError(MANY_DEALS)
        given = [frames.cells_of(column)[0] for _, column in frames.named_columns(given)]
    players = listed_hands(given, _PLAYER_COUNTS[-1])
    if len(players) not in _PLAYER_COUNTS:
        raise ArgumentError(f"equity takes 2 to 10 players, not {len(players)}")
    return players


def read_player(hand: HoldingLike, use: int | None) -> Cards | Range:
    """Read one player as cards if that is possible, and otherwise as a range."""
    if isinstance(hand, Range):
        return hand
    if not isinstance(hand, str):
        try:
            return from_codes(read_hand(hand))
        except CardError as error:
            if "Range(" in error.reason:
                raise
            raise CardError(f"{error}; a list is one hand unless it is passed to Range()") from None
    if hand == "random":
        return _EVERY_HAND
    may_be_kept = len(hand) in _LENGTHS_WORTH_KEEPING and (use is None or type(use) is int)
    return _read_and_keep(hand, use) if may_be_kept else _read_text(hand, use)


def _read_text(hand: str, use: int | None) -> Cards | Range:
    try:
        codes = read(hand)
    except CardError:
        return Range(hand)
    if len(codes) == 2:
        return from_codes(codes)
    if hand.strip().lower() == "jk":  # King-jack, not a joker.
        return Range(hand)
    # Pairs of cards are a range if commas part them, and one hand if spaces do and use= is set.
    has_commas = bool(re.search("[,;]", hand))
    counts = len(re.findall(r"[^\s,;]+", hand)), len(re.findall("[^,;]+", hand.strip()))
    if not codes or len(codes) / 2 not in counts:
        return from_codes(codes)
    could_be_one_hand = len(codes) <= _MOST_OMAHA_CARDS and len(set(codes)) == len(codes)
    if could_be_one_hand and has_commas == (use is not None):
        pairs = re.findall("....", str(from_codes(codes)).replace(" ", ""))
        raise CardError(
            f"{quote(hand)} could be one Omaha hand or a range of {len(pairs)} hold'em hands: "
            f"write {''.join(pairs)!r} with use=2 for the hand, or {','.join(pairs)!r} without "
            "use= for the range"
        )
    return Range(hand) if use is None or has_commas else from_codes(codes)


# A loop over spots gives the same range each time, and reading it takes longer than a river does.
_read_and_keep = lru_cache(maxsize=256)(_read_text)


def evaluators_for(ranking: Ranking, low: Ranking | None) -> list[Evaluator]:
    """Return an evaluator for the ranking, and a second for the low if there is one."""
    check_high_low(ranking, low)
    rankings = [ranking] if low is None else [ranking, low]
    return list(map(evaluator_for, rankings))


def live_cards(ranking: Ranking, known: bytes) -> NDArray[np.uint8]:
    """Check the known cards, and return the rest of the ranking's pack. Jokers are all alike."""
    _check_known_cards(ranking, known)
    return np.frombuffer(bytearray(_rest_of_pack(ranking, known)), np.uint8)


def _rest_of_pack(ranking: Ranking, known: bytes) -> bytes:
    pack = ranking.pack.code_bytes
    naturals = pack.translate(None, delete=known + _JOKERS)
    jokers = _jokers_among(pack)[len(_jokers_among(known)) :]
    return naturals + jokers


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


def possible_combos(hands: Range, live: bytes) -> NDArray[np.intp]:
    """Return the rows of ``COMBOS`` that are in a range, and whose cards are both live."""
    gone = sum([1 << code for code in _NATURALS.translate(None, delete=live)])
    held = (hands._weights > 0).nonzero()[0]
    combos: NDArray[np.intp] = held[COMBO_BITS.take(held) & gone == 0]
    return combos
