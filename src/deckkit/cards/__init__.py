"""Ranks, suits, single cards and sequences of cards.

Underneath, a card is its code, ``rank * 4 + suit``, and a sequence of cards is ``bytes`` of codes.
The functions at the end turn whatever a user gives into those codes.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import total_ordering
from typing import Literal, NoReturn, SupportsIndex, TypeAlias, overload

import numpy as np

from deckkit._support import frames
from deckkit._support.checks import as_sequence, is_integer, plural, quote, unknown_name
from deckkit._support.labelled_enum import Labelled
from deckkit.arrays import Int8Array
from deckkit.cards import _notation
from deckkit.cards._notation import BLACK_JOKER, CODES
from deckkit.errors import ArgumentError, CardError

Color: TypeAlias = Literal["black", "red"]
CardStyle: TypeAlias = Literal["short", "symbol", "unicode", "name"]

# Tables for bytes.translate; 255 reads as -1 in an int8 array.
RANK_OF_CODE = bytes(code // 4 if code < BLACK_JOKER else 255 for code in range(256))
SUIT_OF_CODE = bytes(code % 4 if code < BLACK_JOKER else 255 for code in range(256))


class Rank(Labelled):
    """The thirteen ranks, from 0 (``TWO``, also called ``DEUCE``) to 12 (``ACE``).

    Like :class:`Suit`, it is an ``IntEnum`` that prints as its :attr:`label`.

    >>> from deckkit import Rank
    >>> Rank.parse("10"), Rank.TEN.pips, Rank.ACE > Rank.KING
    (<Rank.TEN: 8>, 10, True)
    """

    TWO = DEUCE = 0
    THREE = 1
    FOUR = 2
    FIVE = 3
    SIX = 4
    SEVEN = 5
    EIGHT = 6
    NINE = 7
    TEN = 8
    JACK = 9
    QUEEN = 10
    KING = 11
    ACE = 12

    @classmethod
    def parse(cls, text: str) -> Rank:
        """Read ``"T"``, ``"10"`` or ``"ten"``, in any case."""
        return cls(_look_up("rank", text, _notation.RANK_SPELLINGS))

    @property
    def letter(self) -> str:
        """One character of ``23456789TJQKA``."""
        return _notation.RANK_LETTERS[self]

    @property
    def label(self) -> str:
        """The rank in words, from ``"deuce"`` to ``"ace"``."""
        return _notation.RANK_WORDS[self]

    @property
    def pips(self) -> int:
        """The rank as a number: ace 1, deuce 2, up to ten 10, jack 11, queen 12 and king 13."""
        return 1 if self is Rank.ACE else self + 2


class Suit(Labelled):
    """The four suits, in alphabetical order from 0.

    >>> from deckkit import Suit
    >>> Suit.parse("h"), Suit.HEARTS.label
    (<Suit.HEARTS: 2>, 'hearts')
    """

    CLUBS = 0
    DIAMONDS = 1
    HEARTS = 2
    SPADES = 3

    @classmethod
    def parse(cls, text: str) -> Suit:
        """Read ``"h"``, ``"♥"`` or ``"hearts"``, in any case."""
        return cls(_look_up("suit", text, _notation.SUIT_SPELLINGS))

    @property
    def letter(self) -> str:
        """One character of ``cdhs``."""
        return _notation.SUIT_LETTERS[self]

    @property
    def symbol(self) -> str:
        """One character of ``♣♦♥♠``."""
        return _notation.SUIT_SYMBOLS[self]

    @property
    def label(self) -> str:
        """The suit in words, such as ``"clubs"``."""
        return _notation.SUIT_WORDS[self]

    @property
    def color(self) -> Color:
        """``"red"`` or ``"black"``."""
        return _notation.SUIT_COLORS[self]


_RANKS = tuple(Rank)
_SUITS = tuple(Suit)


def _look_up(kind: str, text: object, spellings: dict[str, int]) -> int:
    """Return the number of the rank or suit that ``text`` spells."""
    if isinstance(text, str):
        spelling = text.strip().rstrip(_notation.PRESENTATION_SELECTORS).lower()
        if spelling in spellings:
            return spellings[spelling]
    raise CardError(f"cannot read {quote(text)} as a {kind}")


def _format(codes: bytes, spec: str) -> str:
    """Write cards by a format such as ``symbol``, ``>5`` or ``symbol:>5``."""
    style, _, padding = spec.partition(":")
    if style in _notation.STYLES:
        return format(_notation.write(codes, style), padding)
    if style.isalpha() and style != "s":  # A lone "s" is Python's own format for text.
        raise ArgumentError(unknown_name("card format", style, _notation.STYLES))
    return format(_notation.write(codes), spec)


@total_ordering
class Card:
    """One playing card, made from text, a code, or a rank and a suit.

    >>> from deckkit import Card, Rank, Suit
    >>> Card("Th") == Card(34) == Card(Rank.TEN, Suit.HEARTS)
    True

    Cards are immutable and order by code: rank first, then suit, with the jokers last. The
    format styles are ``short``, ``symbol``, ``unicode`` and ``name``; padding follows a colon.

    >>> f"{Card('Th'):symbol:>5}"
    '  10♥'
    """

    __slots__ = ("code",)

    code: int
    """``rank * 4 + suit``; 52 is the black joker and 53 the red."""

    def __new__(cls, card: CardLike, suit: int | np.integer | None = None, /) -> Card:
        if suit is None:
            return CARDS[to_code(card)]
        if isinstance(card, Suit) or not is_integer(card) or not 0 <= card <= Rank.ACE:
            raise CardError(f"{quote(card)} is not a rank: give a Rank, or 0 to 12")
        if isinstance(suit, Rank) or not is_integer(suit) or not 0 <= suit <= Suit.SPADES:
            raise CardError(f"{quote(suit)} is not a suit: give a Suit, or 0 to 3")
        return CARDS[int(card) * 4 + int(suit)]

    @property
    def rank(self) -> Rank:
        """The rank. A joker has none, and raises :class:`CardError`."""
        if self.code >= BLACK_JOKER:
            raise CardError(f"the {self.name} has no rank")
        return _RANKS[self.code // 4]

    @property
    def suit(self) -> Suit:
        """The suit. A joker has none, and raises :class:`CardError`."""
        if self.code >= BLACK_JOKER:
            raise CardError(f"the {self.name} has no suit")
        return _SUITS[self.code % 4]

    @property
    def is_joker(self) -> bool:
        """Whether this is one of the two jokers."""
        return self.code >= BLACK_JOKER

    @property
    def color(self) -> Color:
        """``"red"`` or ``"black"``, for jokers too."""
        return _notation.color_of(self.code)

    @property
    def name(self) -> str:
        """The card in words, such as ``"deuce of clubs"``."""
        return _notation.NAMES[self.code]

    @property
    def symbol(self) -> str:
        """The card with a suit symbol, such as ``"10♥"``."""
        return _notation.SYMBOLS[self.code]

    @property
    def unicode(self) -> str:
        """The card's own character in Unicode's Playing Cards block."""
        return _notation.UNICODE[self.code]

    def svg(self) -> str:
        """Draw the card as a self-contained SVG image."""
        return Cards(self).svg()

    def _repr_svg_(self) -> str:
        return self.svg()

    def __str__(self) -> str:
        return _notation.SHORT[self.code]

    def __repr__(self) -> str:
        return f"Card('{self}')"

    def __format__(self, spec: str) -> str:
        return _format(bytes([self.code]), spec)

    # There is one object per code, so equality is identity.
    def __hash__(self) -> int:
        return self.code

    def __lt__(self, other: Card) -> bool:
        return self.code < other.code if isinstance(other, Card) else NotImplemented

    def __reduce__(self) -> tuple[type[Card], tuple[int]]:
        return Card, (self.code,)

    def __setattr__(self, name: str, value: object) -> NoReturn:
        raise AttributeError("a Card cannot be changed")

    def __delattr__(self, name: str) -> NoReturn:
        raise AttributeError("a Card cannot be changed")


def _make_card(code: int) -> Card:
    """Make the one object for a code. ``Card(...)`` only looks these up."""
    card = object.__new__(Card)
    object.__setattr__(card, "code", code)
    return card


CARDS = tuple(_make_card(code) for code in range(CODES))

CardLike: TypeAlias = Card | str | int | np.integer
CardsLike: TypeAlias = CardLike | Iterable[CardLike]


@total_ordering
class Cards(Sequence[Card]):
    """An immutable, ordered sequence of :class:`Card`. Repeats are allowed.

    ``+`` appends cards, and ``-`` takes out one copy of each card named. Like tuples, two
    sequences are equal when they hold the same cards in the same order, and ``<`` compares card
    by card (it is not poker strength). The format styles are those of :class:`Card`.

    >>> from deckkit import Cards
    >>> Cards("As Kd") + "2c" - "Kd"
    Cards('As 2c')
    """

    __slots__ = ("_codes",)

    _codes: bytes

    # Makes ``array + cards`` join cards, where NumPy would add up their codes.
    __array_priority__ = 100

    def __init__(self, cards: CardsLike = (), /) -> None:
        self._codes = to_codes(cards)

    @property
    def codes(self) -> Int8Array:
        """The card codes, as a read-only array."""
        return np.frombuffer(self._codes, np.int8)

    @property
    def ranks(self) -> Int8Array:
        """The ranks, as a read-only array with -1 for a joker."""
        return np.frombuffer(self._codes.translate(RANK_OF_CODE), np.int8)

    @property
    def suits(self) -> Int8Array:
        """The suits, as a read-only array with -1 for a joker."""
        return np.frombuffer(self._codes.translate(SUIT_OF_CODE), np.int8)

    def sorted(self, *, by: Literal["rank", "suit"] = "rank", reverse: bool = False) -> Cards:
        """Return the cards from low to high, or grouped by suit, with any jokers last."""
        if by not in ("rank", "suit"):
            raise ArgumentError(unknown_name("order", by, ("rank", "suit")))
        key = _suit_then_rank if by == "suit" else None
        return from_codes(bytes(sorted(self._codes, key=key, reverse=reverse)))

    def svg(self) -> str:
        """Draw the cards as a self-contained SVG image, thirteen to a row."""
        from deckkit.cards._svg import draw

        return draw(self._codes)

    def _repr_svg_(self) -> str:
        return self.svg()

    def count(self, value: CardLike) -> int:
        """Return the number of copies of a card."""
        return self._codes.count(to_code(value))

    def index(self, value: CardLike, start: int = 0, stop: int | None = None) -> int:
        """Return the position of a card's first copy, or raise :class:`CardError`."""
        position = self._codes.find(to_code(value), start, stop)
        if position < 0:
            raise CardError(f"{Card(value)} is not in {quote(str(self[start:stop]))}")
        return position

    def __len__(self) -> int:
        return len(self._codes)

    def __iter__(self) -> Iterator[Card]:
        return map(CARDS.__getitem__, self._codes)

    @overload
    def __getitem__(self, index: SupportsIndex) -> Card: ...
    @overload
    def __getitem__(self, index: slice) -> Cards: ...
    def __getitem__(self, index: SupportsIndex | slice) -> Card | Cards:
        if isinstance(index, slice):
            return from_codes(self._codes[index])
        return CARDS[self._codes[index]]

    def __contains__(self, card: object) -> bool:
        return to_code(card) in self._codes

    def __add__(self, other: CardsLike) -> Cards:
        return from_codes(self._codes + to_codes(other))

    def __radd__(self, other: CardsLike) -> Cards:
        if type(other) is int:  # sum() starts from 0, which is also the deuce of clubs.
            raise CardError(f"cannot add cards to the number {other}: Cards(hands) joins hands")
        return from_codes(to_codes(other) + self._codes)

    def __sub__(self, other: CardsLike) -> Cards:
        return from_codes(without(self._codes, to_codes(other), quote(str(self))))

    def __eq__(self, other: object) -> bool:
        return self._codes == other._codes if isinstance(other, Cards) else NotImplemented

    def __lt__(self, other: Cards) -> bool:
        return self._codes < other._codes if isinstance(other, Cards) else NotImplemented

    def __hash__(self) -> int:
        return hash(self._codes)

    def __str__(self) -> str:
        return _notation.write(self._codes)

    def __repr__(self) -> str:
        return f"Cards('{self}')"

    def __format__(self, spec: str) -> str:
        return _format(self._codes, spec)

    def __reduce__(self) -> tuple[Callable[[bytes], Cards], tuple[bytes]]:
        return from_codes, (self._codes,)


def _suit_then_rank(code: int) -> tuple[int, int]:
    return SUIT_OF_CODE[code], code


def from_codes(codes: bytes) -> Cards:
    """Wrap codes that are known to be valid."""
    cards = object.__new__(Cards)
    cards._codes = codes
    return cards


def to_code(card: object) -> int:
    """Return the code of anything that stands for exactly one card."""
    if isinstance(card, Card):
        return card.code
    if isinstance(card, str):
        codes = _notation.read(card)
        if len(codes) != 1:
            raise CardError(f"expected one card, but {quote(card)} has {len(codes)}")
        return codes[0]
    if isinstance(card, Rank | Suit):
        raise CardError(f"{type(card).__name__}.{card.name} is not a card: use Card(rank, suit)")
    if not is_integer(card):
        raise CardError(f"{quote(card)} is not a card")
    if not 0 <= card < CODES:
        raise CardError(f"{quote(card)} is not a card code: codes run from 0 to {CODES - 1}")
    return int(card)


def to_codes(cards: object) -> bytes:
    """Return the codes of anything :data:`CardsLike`."""
    if isinstance(cards, str):
        return _notation.read(cards)
    if isinstance(cards, Cards):
        return cards._codes
    if isinstance(cards, Card):
        return bytes([cards.code])
    row = cards if isinstance(cards, list | tuple) else as_one_row(cards)
    codes = bytearray()
    for card in row:
        if type(card) is int and 0 <= card < CODES:  # The usual case, without a call.
            codes.append(card)
        elif isinstance(card, str | Cards):
            codes += to_codes(card)
        else:
            codes.append(to_code(card))
    return bytes(codes)


def as_one_row(cards: object) -> Sequence[object]:
    """List the cards of an array, a column, any other iterable, or a single card."""
    if not isinstance(cards, np.ndarray | int):
        cards = frames.in_memory(cards)
        if frames.is_table(cards):
            raise CardError(
                "expected one row of cards, not a table: pick a row, or use a function for "
                "batches, such as poker.evaluate_batch"
            )
        if frames.is_column(cards):
            cards = frames.cells_of(cards)
    if isinstance(cards, np.ndarray):
        if cards.ndim > 1:
            raise CardError(f"expected one row of cards, not an array of shape {cards.shape}")
        if cards.dtype.kind in "mM":  # Dates and time spans, which tolist can turn into ints.
            raise CardError(f"an array of {cards.dtype} does not hold cards")
        return list(cards.reshape(-1).tolist())
    if isinstance(cards, bytes | bytearray):
        raise CardError(f"{quote(cards)} is bytes: decode it to text first")
    if isinstance(cards, Iterable) and not isinstance(cards, str):
        return as_sequence(cards, CardError)
    return [cards]


def without(codes: bytes, unwanted: bytes, place: str) -> bytes:
    """Remove the first copy of each unwanted card; ``place`` names ``codes`` in an error."""
    for code in dict.fromkeys(unwanted):
        asked = unwanted.count(code)
        held = codes.count(code)
        if not held:
            raise CardError(f"{CARDS[code]} is not in {place}")
        if held < asked:
            raise CardError(
                f"{CARDS[code]} is named {asked} times but is in {place} {plural(held, 'time')}"
            )
        codes = codes.replace(bytes([code]), b"", asked)
    return codes
