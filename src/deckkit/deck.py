"""A deck of cards, with its discard pile."""

from __future__ import annotations

from collections.abc import Iterator
from copy import copy
from typing import Self

from deckkit import packs
from deckkit._support.checks import plural, whole_number
from deckkit.arrays import Int8Array
from deckkit.cards import CARDS, Card, Cards, CardsLike, from_codes, to_codes, without
from deckkit.errors import CardError, NotEnoughCardsError
from deckkit.randomness import RandomStream, RngLike, to_game_id
from deckkit.shuffles import _methods
from deckkit.shuffles._methods import Shuffle, ShuffleName


class Deck:
    """One or more packs of cards, in order until shuffled.

    Every card is in the deck, in its discard pile, or out. Only cards that are out can be put
    back or discarded, so a deck never gains one. A call that raises changes nothing.

    :param pack: one of :mod:`deckkit.packs`, or your own cards.
    :param decks: how many copies of the pack. The whole deck holds at most 65,000 cards.
    :param jokers: jokers to add to each copy, black and red in turn.
    :param rng: a game ID, a NumPy ``Generator``, or ``None`` for a random ID.

    >>> from deckkit import Deck
    >>> deck = Deck(rng=12345).shuffle()
    >>> deck.take(3), len(deck)
    (Cards('4d 7s Ts'), 49)
    """

    def __init__(
        self,
        pack: CardsLike = packs.STANDARD,
        *,
        decks: int = 1,
        jokers: int = 0,
        rng: RngLike = None,
    ) -> None:
        # The piles are bytes of card codes. The top of the deck is the first of those left.
        self._all = to_codes(packs.build(pack, decks, jokers))
        self._left = self._all
        self._discards = b""
        self._game_id = to_game_id(rng)
        self._random = RandomStream(self._game_id)
        self._is_stacked = False

    @classmethod
    def stacked(cls, cards: CardsLike, *, rng: RngLike = None) -> Self:
        """Make a deck of exactly these cards, top first, which games deal without shuffling."""
        deck = cls(Cards(cards), rng=rng)
        deck._is_stacked = True
        return deck

    @property
    def game_id(self) -> int:
        """The number that, given as ``rng``, makes a deck that shuffles just as this one does."""
        return self._game_id

    @property
    def is_stacked(self) -> bool:
        """Whether the deck came from :meth:`stacked`."""
        return self._is_stacked

    @property
    def all_cards(self) -> Cards:
        """Every card of the deck, wherever it is now, in the first order."""
        return from_codes(self._all)

    @property
    def cards(self) -> Cards:
        """The cards left, top card first."""
        return from_codes(self._left)

    @property
    def discards(self) -> Cards:
        """The discard pile, with the latest card last."""
        return from_codes(self._discards)

    @property
    def codes(self) -> Int8Array:
        """The codes of the cards left, as a read-only snapshot."""
        return self.cards.codes

    @property
    def ranks(self) -> Int8Array:
        """The ranks of the cards left, as a read-only snapshot with -1 for a joker."""
        return self.cards.ranks

    @property
    def suits(self) -> Int8Array:
        """The suits of the cards left, as a read-only snapshot with -1 for a joker."""
        return self.cards.suits

    def shuffle(self, shuffle: ShuffleName | Shuffle = "fisher-yates") -> Self:
        """Shuffle the cards left, and return the deck."""
        self._left = self._shuffled(self._left, shuffle)
        return self

    def shuffle_in_discards(self, shuffle: ShuffleName | Shuffle = "fisher-yates") -> Self:
        """Put the discard pile under the cards left, shuffle them all, and return the deck."""
        self._left = self._shuffled(self._left + self._discards, shuffle)
        self._discards = b""
        return self

    def turn_over_discards(self) -> Self:
        """Put the discard pile under the cards left, earliest card first, and return the deck."""
        self._left += self._discards
        self._discards = b""
        return self

    def reset(self) -> Self:
        """Gather every card into the first order, and return the deck.

        The random stream goes on, so the next shuffle is a new one.
        """
        self._left = self._all
        self._discards = b""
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

    def draw(self) -> Card:
        """Take the top card."""
        if not self._left:
            raise NotEnoughCardsError("cannot draw: the deck is empty")
        return CARDS[self._draw_codes(1)[0]]

    def take(self, count: int) -> Cards:
        """Take ``count`` cards from the top."""
        return from_codes(self._draw_codes(self._checked_count(count, "take")))

    def peek(self, count: int = 1) -> Cards:
        """Look at the top ``count`` cards, leaving them in place."""
        return from_codes(self._left[: self._checked_count(count, "peek at")])

    def deal(self, hands: int, cards: int, *, round_robin: bool = False) -> tuple[Cards, ...]:
        """Deal hands in blocks off the top, or one card at a time with ``round_robin``."""
        hands = whole_number("hands", hands, 0, packs.MOST_CARDS)
        cards = whole_number("cards", cards)
        dealt = self.take(self._checked_count(hands * cards, "deal"))
        if round_robin:
            return tuple(dealt[hand::hands] for hand in range(hands))
        return tuple(dealt[hand * cards : (hand + 1) * cards] for hand in range(hands))

    def remove(self, cards: CardsLike) -> Cards:
        """Take out the topmost copy of each card named, and return those cards."""
        codes = to_codes(cards)
        self._left = without(self._left, codes, "the deck")
        return from_codes(codes)

    def put_top(self, cards: CardsLike) -> None:
        """Put cards back on top; the first of them is drawn next."""
        self._left = self._codes_to_return(cards) + self._left

    def put_bottom(self, cards: CardsLike) -> None:
        """Put cards back underneath; the last of them is drawn last."""
        codes = self._codes_to_return(cards)
        self._left += codes

    def discard(self, cards: CardsLike) -> None:
        """Add cards that are out to the discard pile."""
        self._discard_dealt(self._codes_to_return(cards))

    def _draw_codes(self, count: int) -> bytes:
        """Take up to ``count`` cards unchecked, for deckkit's games, which need the speed."""
        top = self._left[:count]
        self._left = self._left[count:]
        return top

    def _discard_dealt(self, codes: bytes) -> None:
        """Discard cards unchecked, for deckkit's games, which hand back only what they drew."""
        self._discards += codes

    def _checked_count(self, count: int, verb: str) -> int:
        """Return ``count`` as an int, or raise if the deck has too few cards to ``verb`` them."""
        count = whole_number("count", count)
        if count > len(self._left):
            raise NotEnoughCardsError(
                f"cannot {verb} {plural(count, 'card')}: the deck has {len(self._left):,}"
            )
        return count

    def _codes_to_return(self, cards: CardsLike) -> bytes:
        """Return the codes of cards that are coming back, or raise unless they are all out."""
        codes = to_codes(cards)
        after_return = self._left + self._discards + codes
        for code in dict.fromkeys(codes):
            copies_in_pack = self._all.count(code)
            if not copies_in_pack:
                raise CardError(
                    f"{CARDS[code]} is not in this pack; for a player's pile, use a list"
                )
            if after_return.count(code) > copies_in_pack:
                raise CardError(
                    f"duplicate card {CARDS[code]}: it is already in the deck or its discards"
                )
        return codes

    def _shuffled(self, codes: bytes, shuffle: ShuffleName | Shuffle) -> bytes:
        """Return the codes in a shuffled order. A shuffle that fails leaves the stream as it is."""
        # Games shuffle for every hand, so the default takes a short cut.
        if isinstance(shuffle, str) and shuffle == "fisher-yates":
            return bytes(_methods.fisher_yates(list(codes), self._random))
        method = _methods.resolve(shuffle)
        # A user's shuffle may fail half way, so it works on a copy of the stream.
        random = self._random if isinstance(shuffle, str) else copy(self._random)
        order = _methods.one_order(method, len(codes), random)
        self._random = random
        return from_codes(codes).codes.take(order).tobytes()

    def __len__(self) -> int:
        return len(self._left)

    def __iter__(self) -> Iterator[Card]:
        return iter(self.cards)

    def __contains__(self, card: object) -> bool:
        return card in self.cards

    def __copy__(self) -> Self:
        duplicate = object.__new__(type(self))
        vars(duplicate).update(vars(self))
        duplicate._random = copy(self._random)
        return duplicate

    def __repr__(self) -> str:
        discarded = f", {len(self._discards):,} discarded" if self._discards else ""
        return f"<Deck: {len(self):,} of {plural(len(self._all), 'card')} left{discarded}>"
