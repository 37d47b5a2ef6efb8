"""The verbs of a deck, written once for ``Deck`` and ``CustomDeck``.

A deck keeps its piles as short numbers, called codes, and turns them into cards only when it hands
them out. Each kind of deck says what its codes mean. A pile is never changed in place, so copies of
a deck can share it.
"""

from __future__ import annotations

from abc import ABC, abstractmethod
from array import array
from collections.abc import Iterable, Iterator, Sequence
from copy import copy
from typing import TYPE_CHECKING, Generic, Self, TypeAlias, TypeVar

from deckkit import packs
from deckkit._support.checks import plural, whole_number
from deckkit._support.saved import Saved
from deckkit._system_shuffles import SystemShuffle, order_from
from deckkit.errors import ArgumentError, FormatError, NotEnoughCardsError
from deckkit.randomness import Position, RandomStream, RngLike, first_position, to_game_id
from deckkit.shuffles import _methods
from deckkit.shuffles._methods import Shuffle, ShuffleName

if TYPE_CHECKING:
    WideCodes: TypeAlias = array[int]
else:
    WideCodes = array  # It takes a subscript only from Python 3.12.

CardT = TypeVar("CardT")
HandT = TypeVar("HandT", bound=Sequence[object])
"""What several cards come out as."""
GivenT = TypeVar("GivenT")
"""What cards may be given as."""
CodesT = TypeVar("CodesT", bytes, WideCodes)

DeckMark: TypeAlias = tuple[CodesT, CodesT, Position, SystemShuffle | None, CodesT, int]
"""What ``mark`` notes: the cards left, the discards, and where the next shuffle comes from. The
whole pack and the game ID follow, so that another deck's mark can be refused."""


class BaseDeck(ABC, Generic[CardT, HandT, GivenT, CodesT]):
    """A pack of cards, each of which is in the deck, in its discard pile, or out."""

    _next_shuffle: SystemShuffle | None = None
    """Set if shuffles come from the operating system, and not from the game ID."""

    def __init__(self, codes: CodesT, rng: RngLike) -> None:
        self._all: CodesT = codes
        self._left: CodesT = codes
        """The top of the deck is the first of these."""
        self._discards: CodesT = codes[:0]
        self._game_id = to_game_id(rng)
        self._random = RandomStream._at(first_position(self._game_id))
        self._is_stacked = False

    @abstractmethod
    def _card(self, code: int) -> CardT:
        """Return the card that a code stands for."""

    @abstractmethod
    def _hand(self, codes: CodesT) -> HandT:
        """Return the cards that some codes stand for."""

    @abstractmethod
    def _pile(self, codes: Iterable[int]) -> CodesT:
        """Put codes into the form in which this deck keeps its piles."""

    @abstractmethod
    def _find_left(self, cards: GivenT) -> tuple[CodesT, CodesT]:
        """Return the codes of the topmost copies of these cards, and of the rest of the deck."""

    @abstractmethod
    def _find_out(self, cards: GivenT) -> CodesT:
        """Return the codes of cards that are coming back, or raise unless they are all out."""

    @property
    def game_id(self) -> int:
        """The number that, given as ``rng``, makes a deck that shuffles just as this one does."""
        return self._game_id

    @property
    def is_stacked(self) -> bool:
        """Whether the deck came from :meth:`stacked`."""
        return self._is_stacked

    @property
    def all_cards(self) -> HandT:
        """Every card of the deck, wherever it is now, in the order that a new deck has."""
        return self._hand(self._all)

    @property
    def cards(self) -> HandT:
        """The cards left, top card first."""
        return self._hand(self._left)

    @property
    def discards(self) -> HandT:
        """The discard pile, with the latest card last."""
        return self._hand(self._discards)

    def use_system_entropy(self) -> Self:
        """Take fresh entropy from the operating system for each later shuffle; return the deck.

        No shuffle can then be predicted from others, or from the game ID. Going back to a mark, as
        undo does, still repeats the shuffles since, and so do saves.
        """
        self._next_shuffle = self._next_shuffle or SystemShuffle()
        return self

    def shuffle(self, shuffle: ShuffleName | Shuffle = "fisher-yates") -> Self:
        """Shuffle the cards left, and return the deck."""
        self._left = self._shuffled(self._left, shuffle)
        return self

    def shuffle_in_discards(self, shuffle: ShuffleName | Shuffle = "fisher-yates") -> Self:
        """Put the discard pile under the cards left, shuffle them all, and return the deck."""
        self._left = self._shuffled(self._left + self._discards, shuffle)
        self._discards = self._discards[:0]
        return self

    def turn_over_discards(self) -> Self:
        """Put the discard pile under the cards left, earliest card first, and return the deck."""
        self._left = self._left + self._discards
        self._discards = self._discards[:0]
        return self

    def reset(self) -> Self:
        """Gather every card, put them in the order of a new deck, and return the deck.

        The random stream goes on, so the next shuffle is a new one.
        """
        self._left = self._all
        self._discards = self._discards[:0]
        return self

    def cut(self, count: int | None = None) -> Self:
        """Move ``count`` cards from the top to the bottom, and return the deck.

        Without a count, the cut is at a random place that leaves a card in each part.
        """
        if count is None:
            self._checked_count(2, "cut")
            count = 1 + self._random.below(len(self) - 1)
        count = self._checked_count(count, "cut")
        self._left = self._left[count:] + self._left[:count]
        return self

    def draw(self) -> CardT:
        """Take the top card."""
        if not self._left:
            raise NotEnoughCardsError("cannot draw: the deck is empty")
        return self._card(self._take_codes(1)[0])

    def take(self, count: int) -> HandT:
        """Take ``count`` cards from the top."""
        return self._hand(self._take_codes(self._checked_count(count, "take")))

    def peek(self, count: int = 1) -> HandT:
        """Look at the top ``count`` cards, leaving them in place."""
        return self._hand(self._left[: self._checked_count(count, "peek at")])

    def deal(self, hands: int, cards: int, *, round_robin: bool = False) -> tuple[HandT, ...]:
        """Deal hands in blocks off the top, or one card at a time with ``round_robin``."""
        # Good counts are told apart quickly, and only the rest are checked one by one.
        are_plain_counts = type(hands) is int and type(cards) is int and hands > 0 and cards > 0
        if not (are_plain_counts and hands * cards <= len(self._left)):
            hands = whole_number("hands", hands, 0, packs.MOST_CARDS)
            cards = whole_number("cards", cards)
            self._checked_count(hands * cards, "deal")
        dealt = self._take_codes(hands * cards)
        make_hand = self._hand
        if round_robin or not cards:
            return tuple([make_hand(dealt[hand::hands]) for hand in range(hands)])
        starts = range(0, len(dealt), cards)
        return tuple([make_hand(dealt[start : start + cards]) for start in starts])

    def remove(self, cards: GivenT) -> HandT:
        """Take out the topmost copy of each card named, and return those cards."""
        removed, self._left = self._find_left(cards)
        return self._hand(removed)

    def put_top(self, cards: GivenT) -> None:
        """Put cards back on top; the first of them is drawn next."""
        self._left = self._find_out(cards) + self._left

    def put_bottom(self, cards: GivenT) -> None:
        """Put cards back underneath; the last of them is drawn last."""
        codes = self._find_out(cards)  # First, since an iterator may draw from this very deck.
        self._left = self._left + codes

    def discard(self, cards: GivenT) -> None:
        """Add cards that are out to the discard pile."""
        codes = self._find_out(cards)
        self._discards = self._discards + codes

    def take_discards(self, count: int = 1) -> HandT:
        """Take ``count`` cards off the top of the discard pile, with the latest discard last."""
        count = whole_number("count", count)
        kept = len(self._discards) - count
        if kept < 0:
            raise NotEnoughCardsError(
                f"cannot take {plural(count, 'discard')}: the pile has {len(self._discards):,}"
            )
        taken = self._discards[kept:]
        self._discards = self._discards[:kept]
        return self._hand(taken)

    def arrange(self, cards: GivenT, discards: GivenT | None = None) -> Self:
        """Put exactly these cards in the deck and in its discard pile, and return the deck.

        The rest of the pack is out. This sets up a position, as for a game that is sampled.
        """
        mark = self.mark()
        self._left = self._discards = self._all[:0]
        try:
            self.put_top(cards)
            if discards is not None:
                self.discard(discards)
        except Exception:
            self.go_back_to(mark)
            raise
        return self

    def mark(self) -> DeckMark[CodesT]:
        """Note how the deck stands, for :meth:`go_back_to`. It is cheap enough for every deal."""
        position = self._random._tell()
        return self._left, self._discards, position, self._next_shuffle, self._all, self._game_id

    def go_back_to(self, mark: DeckMark[CodesT]) -> None:
        """Return to how the deck stood at a :meth:`mark`, so that later shuffles repeat too.

        The mark may come from this deck or from a copy of it.
        """
        if not isinstance(mark, tuple) or mark[4:] != (self._all, self._game_id):
            raise ArgumentError("expected what mark() returned, for this deck or a copy of it")
        self._left, self._discards, position, self._next_shuffle, _, _ = mark
        self._random._seek(position)

    def _take_codes(self, count: int) -> CodesT:
        top = self._left[:count]
        self._left = self._left[count:]
        return top

    def _checked_count(self, count: int, verb: str) -> int:
        """Return ``count`` as an int, or raise if the deck has too few cards to ``verb`` them."""
        count = whole_number("count", count)
        if count > len(self._left):
            raise NotEnoughCardsError(
                f"cannot {verb} {plural(count, 'card')}: the deck has {len(self._left):,}"
            )
        return count

    def _shuffled(self, codes: CodesT, shuffle: ShuffleName | Shuffle) -> CodesT:
        """Return the codes in a shuffled order. A shuffle that fails leaves the stream as it is."""
        is_default = isinstance(shuffle, str) and shuffle == "fisher-yates"
        if self._next_shuffle is not None:
            seed, following = self._next_shuffle.make()
            if is_default:
                places = order_from(seed, len(codes))
            else:
                stream = RandomStream(int.from_bytes(seed))
                places = _methods.one_order(_methods.resolve(shuffle), len(codes), stream).tolist()
            self._next_shuffle = following
            return self._pile(map(codes.__getitem__, places))
        if is_default:  # Games shuffle for every hand, so it takes a short cut.
            return self._pile(_methods.fisher_yates(list(codes), self._random))
        method = _methods.resolve(shuffle)
        # A user's shuffle may fail half way, so it works on a copy of the stream.
        random = self._random if isinstance(shuffle, str) else copy(self._random)
        order = _methods.one_order(method, len(codes), random)
        self._random = random
        return self._pile(map(codes.__getitem__, order.tolist()))

    def _saved_shuffling(self) -> dict[str, object]:
        """Return the fields of a save that decide the later shuffles."""
        fields = {"game_id": self._game_id, "random": self._random, "stacked": self._is_stacked}
        if self._next_shuffle is not None:
            fields["system_seeds"] = self._next_shuffle.seeds()
        return fields

    def _load_shuffling(self, saved: Saved) -> None:
        """Read the fields of :meth:`_saved_shuffling` into a new deck."""
        self._game_id = to_game_id(saved.get("game_id", int))
        self._random = copy(saved.get("random", RandomStream))
        self._is_stacked = saved.get("stacked", bool)
        if (seeds := saved.optional("system_seeds", list[str])) is not None:
            self._next_shuffle = SystemShuffle.with_seeds(seeds)
        if not self._random._is_stream_of(self._game_id):
            raise FormatError("its random numbers are not those of its game ID")

    def __len__(self) -> int:
        return len(self._left)

    def __iter__(self) -> Iterator[CardT]:
        return map(self._card, self._left)

    def __contains__(self, card: object) -> bool:
        return card in self.cards

    def __copy__(self) -> Self:
        duplicate = object.__new__(type(self))
        duplicate.__dict__ = self.__dict__.copy()
        duplicate._random = self._random.__copy__()
        return duplicate

    def _describe(self) -> str:
        discarded = f", {len(self._discards):,} discarded" if self._discards else ""
        return f"{len(self):,} of {plural(len(self._all), 'card')} left{discarded}"
