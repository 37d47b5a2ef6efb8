"""Single cards and sequences of cards.

Underneath, a card is its code, ``rank * 4 + suit``, and a sequence of cards is ``bytes`` of codes.
The functions at the end turn whatever a user gives into those codes.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import total_ordering
from operator import attrgetter
from typing import TYPE_CHECKING, Literal, NoReturn, SupportsIndex, TypeAlias, overload

import numpy as np

from deckkit._support import frames
from deckkit._support.checks import as_sequence, is_integer, plural, quote, unknown_name
from deckkit.arrays import Int8Array
from deckkit.cards import _notation, _rank_and_suit
from deckkit.cards._notation import BLACK_JOKER, CODES
from deckkit.cards._numbered_columns import check_row
from deckkit.cards._rank_and_suit import Color as Color
from deckkit.cards._rank_and_suit import Rank as Rank
from deckkit.cards._rank_and_suit import Suit as Suit
from deckkit.cards._rank_and_suit import code_of
from deckkit.errors import ArgumentError, CardError

CardStyle: TypeAlias = Literal["short", "symbol", "unicode", "name"]

# Tables for bytes.translate; 255 reads as -1 in an int8 array.
RANK_OF_CODE = bytes(code // 4 if code < BLACK_JOKER else 255 for code in range(256))
SUIT_OF_CODE = bytes(code % 4 if code < BLACK_JOKER else 255 for code in range(256))

_ONE_CODE = tuple(bytes([code]) for code in range(CODES))
# These stop short of the jokers' codes.
_RANK_BY_CODE = tuple(Rank(code // 4) for code in range(BLACK_JOKER))
_SUIT_BY_CODE = tuple(Suit(code % 4) for code in range(BLACK_JOKER))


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
    >>> Card("Th") == Card(34) == Card(Rank.TEN, Suit.HEARTS) == Card("10", "hearts")
    True

    A rank and a suit may each be a member, or text that :meth:`Rank.parse` or :meth:`Suit.parse`
    reads. They may also both be numbers from 0, so ``Card(10, 2)`` is the *queen* of hearts.
    ``Card(10, "h")`` and ``Card(10, Suit.HEARTS)`` look like a ten, and raise :class:`CardError`.

    Cards are immutable and order by code: rank first, then suit, with the jokers last. The
    format styles are ``short``, ``symbol``, ``unicode`` and ``name``; padding follows a colon.

    >>> f"{Card('Th'):symbol:>5}"
    '  10♥'
    """

    __slots__ = ("code",)

    code: int
    """``rank * 4 + suit``; 52 is the black joker and 53 the red."""

    @overload
    def __new__(cls, card: CardLike, suit: None = None, /) -> Card: ...
    @overload
    def __new__(cls, rank: Rank | str, suit: Suit | str, /) -> Card: ...
    @overload
    def __new__(cls, rank: int | np.integer | str, suit: int | np.integer, /) -> Card: ...
    def __new__(cls, card: CardLike, suit: int | np.integer | str | None = None, /) -> Card:
        if suit is None:
            return CARDS[to_code(card)]
        return CARDS[code_of(card, suit)]

    @property
    def rank(self) -> Rank:
        """The rank. A joker has none, and raises :class:`CardError`."""
        try:
            return _RANK_BY_CODE[self.code]
        except IndexError:
            raise CardError(f"the {self.name} has no rank") from None

    @property
    def suit(self) -> Suit:
        """The suit. A joker has none, and raises :class:`CardError`."""
        try:
            return _SUIT_BY_CODE[self.code]
        except IndexError:
            raise CardError(f"the {self.name} has no suit") from None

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

    def svg(self, width: float = 60, *, face_down: bool = False) -> str:
        """Draw the card as a self-contained SVG image, ``width`` pixels wide and 1.4 times as high.

        The image needs no font; :ref:`the guide <pictures>` shows it in pygame and as PNG. Face
        down, every card gives the same SVG.

        >>> from deckkit import Card
        >>> Card("Qh").svg(width=80)
        '<svg ... width="80" height="112" role="img" aria-label="queen of hearts">...</svg>'
        """
        return Cards(self).svg(width, face_down=face_down)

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

    def __deepcopy__(self, memo: object) -> Card:
        return self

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

    if TYPE_CHECKING:

        @property
        def code_bytes(self) -> bytes: ...

    else:  # attrgetter runs no Python code, and the engines ask for every hand.
        code_bytes = property(attrgetter("_codes"), doc="The cards' codes, a byte each.")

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

    def sorted(
        self,
        *,
        by: Literal["rank", "suit"] = "rank",
        ace_low: bool = False,
        key: Callable[[Card], object] | None = None,
        reverse: bool = False,
    ) -> Cards:
        """Return the cards from low to high, or grouped by suit, with any jokers last.

        With ``ace_low``, aces come before deuces. ``reverse`` turns the whole order round, jokers
        included.

        >>> from deckkit import Cards
        >>> Cards("Ks Xb As 2d").sorted(ace_low=True)
        Cards('As 2d Ks Xb')

        ``key`` is a function of a :class:`Card`, as for Python's ``sorted``. It takes the place of
        the order of ranks, so with ``by="suit"`` it orders each suit. Cards with equal keys keep
        their order, or with ``ace_low`` run from the ace up. A joker goes where its key puts it,
        or last if ``key`` asks for its rank or suit.

        >>> Cards("Ks 9h As 2d").sorted(key=lambda card: card.color)
        Cards('Ks As 9h 2d')
        """
        if by not in ("rank", "suit"):
            raise ArgumentError(unknown_name("order", by, ("rank", "suit")))
        if key is None and not ace_low:  # The usual orders need only one pass.
            place = _rank_and_suit.SUIT_ORDER.index if by == "suit" else None
            return from_codes(bytes(sorted(self._codes, key=place, reverse=reverse)))
        if key is not None and not callable(key):
            raise ArgumentError(
                f"key must be a function, such as lambda card: card.rank, not {quote(key)}"
            )

        # Each sort is stable, so the later ones count for more.
        codes = self._codes
        if ace_low:
            codes = bytes(sorted(codes, key=_rank_and_suit.ACE_LOW_ORDER.index, reverse=reverse))
        if key is not None:
            codes = _rank_and_suit.by_key(codes, lambda code: key(CARDS[code]), reverse)
        if by == "suit":
            codes = bytes(sorted(codes, key=SUIT_OF_CODE.__getitem__, reverse=reverse))
        return from_codes(codes)

    def svg(self, width: float = 60, *, face_down: bool | int = False) -> str:
        """Draw the cards as a self-contained SVG image, thirteen to a row.

        ``width`` is the width of each card, in pixels. ``face_down`` is ``True`` for all the cards,
        or a count of the first ones. The SVG does not reveal which those cards are.

        >>> from deckkit import Cards
        >>> Cards("Qh 7s").svg(width=50, face_down=1)
        '<svg ... width="103" height="70" ... aria-label="face-down card, seven of spades">...'
        """
        from deckkit.cards._pictures import draw

        return draw(self._codes, width, face_down)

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
        return from_codes(without(self._codes, to_codes(other)))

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

    def __deepcopy__(self, memo: object) -> Cards:
        return self if type(self) is Cards else from_codes(self._codes)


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
    # Cards is an abstract Sequence, so asking isinstance about it is slow, and is left till last.
    if type(cards) is Cards:
        return cards._codes
    if isinstance(cards, Card):
        return _ONE_CODE[cards.code]
    if isinstance(cards, (list, tuple)):
        row: Sequence[object] = cards
    elif isinstance(cards, Cards):
        return cards._codes
    else:
        row = as_one_row(cards)
    codes = bytearray()
    for card in row:
        if type(card) is int and 0 <= card < CODES:  # The usual cases, without a call.
            codes.append(card)
        elif type(card) is Card:
            codes.append(card.code)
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
            series, cards = cards, frames.cells_of(cards)
            check_row(cards, series)
    if isinstance(cards, np.ndarray):
        if cards.ndim > 1:
            raise CardError(f"expected one row of cards, not an array of shape {cards.shape}")
        if cards.dtype.kind in "mM":  # Dates and time spans, which tolist can turn into ints.
            raise CardError(f"an array of {cards.dtype} does not hold cards")
        cells = list(cards.reshape(-1).tolist())
        if cards.dtype.kind == "O":  # As a row of a frame is, if its columns differ in type.
            check_row(cells)
        return cells
    if isinstance(cards, bytes | bytearray):
        raise CardError(f"{quote(cards)} is bytes: decode it to text first")
    if isinstance(cards, Iterable) and not isinstance(cards, str):
        return as_sequence(cards, CardError)
    return [cards]


def without(codes: bytes, unwanted: bytes, place: str | None = None) -> bytes:
    """Remove the first copy of each unwanted card. ``place`` may name ``codes`` in an error."""
    if len(unwanted) == 1 and unwanted[0] in codes:  # Playing one card is the usual case.
        return codes.replace(unwanted, b"", 1)
    left = codes
    for code in dict.fromkeys(unwanted):
        asked = unwanted.count(code)
        held = left.count(code)
        if held < asked:
            place = place or quote(_notation.write(codes))
            if not held:
                raise CardError(f"{CARDS[code]} is not in {place}")
            raise CardError(
                f"{CARDS[code]} is named {asked} times but is in {place} {plural(held, 'time')}"
            )
        left = left.replace(_ONE_CODE[code], b"", asked)
    return left
