"""Ranks and suits: their names, their codes, and sorting by them."""

from __future__ import annotations

from collections.abc import Callable
from enum import IntEnum
from typing import Any, Literal, TypeAlias

from deckkit._support.checks import is_integer, quote
from deckkit.cards import _notation
from deckkit.cards._notation import BLACK_JOKER, CODES
from deckkit.errors import CardError

# The last character of a format, such as "02d", that asks for a number.
_NUMBER_FORMATS = tuple("bdoxXneEfFgG%")


class Labelled(IntEnum):
    """An ``IntEnum`` whose members print as words, unless the format asks for a number.

    The numbers would mislead: a king is rank 11, which people would read as a jack.
    """

    @property
    def label(self) -> str:
        """The name in lower-case words."""
        return self.name.lower().replace("_", " ")

    def __str__(self) -> str:
        return self.label

    def __format__(self, spec: str) -> str:
        if spec.endswith(_NUMBER_FORMATS):
            return format(int(self), spec)
        return format(self.label, spec)


Color: TypeAlias = Literal["black", "red"]


class Rank(Labelled):
    """The thirteen ranks, from 0 (``TWO``, also called ``DEUCE``) to 12 (``ACE``).

    Like :class:`Suit`, it is an ``IntEnum`` that prints as its :attr:`label`. Its number is not the
    one on the card: rank 10 is the queen, and the deuce is false. Compare a rank with a member such
    as ``Rank.TEN``, or use :attr:`pips`.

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

    Clubs are 0 and so are false: test for a missing suit with ``is None``.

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


_RANK_NUMBERS = frozenset(range(len(Rank)))
_SUIT_NUMBERS = frozenset(range(len(Suit)))


def code_of(rank: object, suit: object) -> int:
    """Return the code of a card, given its rank and its suit as text, members or numbers."""
    # The two usual cases, without further calls.
    if type(rank) is Rank and type(suit) is Suit:
        return rank * 4 + suit
    if type(rank) is int and type(suit) is int and rank in _RANK_NUMBERS and suit in _SUIT_NUMBERS:
        return rank * 4 + suit

    rank_number = _rank_number(rank)
    suit_number = _suit_number(suit)
    if rank_number is None or suit_number is None:
        raise CardError(_why_no_card(rank, suit))
    # A NumPy integer comes from an array of ranks, but a plain one may have been typed as printed.
    is_typed_beside_member = type(rank) is int and isinstance(suit, Suit)
    if is_typed_beside_member or (isinstance(suit, str) and not isinstance(rank, str | Rank)):
        raise CardError(_ambiguous_number(rank_number, suit))
    return rank_number * 4 + suit_number


def _rank_number(rank: object) -> int | None:
    if is_integer(rank) and rank in _RANK_NUMBERS and type(rank) is not Suit:
        return int(rank)
    if isinstance(rank, str):
        return _notation.RANK_SPELLINGS.get(_spelling(rank))
    return None


def _suit_number(suit: object) -> int | None:
    if is_integer(suit) and suit in _SUIT_NUMBERS and type(suit) is not Rank:
        return int(suit)
    if isinstance(suit, str):
        return _notation.SUIT_SPELLINGS.get(_spelling(suit))
    return None


def _why_no_card(rank: object, suit: object) -> str:
    """Say which of the two cannot be read, and how to write it."""
    if _rank_number(rank) is not None:
        return f"{quote(suit)} is not a suit: give a Suit, text such as 'h' or 'hearts', or 0 to 3"
    if isinstance(rank, str | Suit) and _suit_number(rank) is not None:
        return f"{quote(rank)} is not a rank but a suit: give the rank first, as in Card('Q', 'h')"
    if isinstance(suit, str):  # Beside a suit in text, a number would be refused.
        return f"{quote(rank)} is not a rank: give a Rank, or text such as '10', 'Q' or 'queen'"
    return f"{quote(rank)} is not a rank: give a Rank, text such as '10' or 'queen', or 0 to 12"


def _ambiguous_number(number: int, suit: object) -> str:
    """Explain that the 10 of ``Card(10, "h")`` may be a ten, or rank 10, which is the queen."""
    as_numbered = Rank(number)
    written = f"Suit.{suit.name}" if isinstance(suit, Suit) else quote(suit)
    message = (
        f"the number {number} is unclear beside a named suit, since ranks count from 0: "
        f"write Card(Rank({number}), {written}) for the {as_numbered}"
    )
    for as_printed in Rank:
        if as_printed.pips == number:
            index = _notation.RANK_INDICES[as_printed]
            message += f", or Card({index!r}, {written}) for the {as_printed}"
    return message


def _look_up(kind: str, text: object, spellings: dict[str, int]) -> int:
    """Return the number of the rank or suit that ``text`` spells."""
    if isinstance(text, str):
        spelling = _spelling(text)
        if spelling in spellings:
            return spellings[spelling]
    raise CardError(f"cannot read {quote(text)} as a {kind}")


def _spelling(text: str) -> str:
    """Put text in the form that the tables of spellings use."""
    return text.strip().rstrip(_notation.PRESENTATION_SELECTORS).lower()


_FIRST_ACE = Rank.ACE * 4
_JOKERS = bytes(range(BLACK_JOKER, CODES))

# Each order lists every code, from the lowest card to the highest.
ACE_LOW_ORDER = bytes(range(_FIRST_ACE, BLACK_JOKER)) + bytes(range(_FIRST_ACE)) + _JOKERS
SUIT_ORDER = bytes(rank * 4 + suit for suit in Suit for rank in Rank) + _JOKERS


def by_key(codes: bytes, key: Callable[[int], Any], reverse: bool) -> bytes:
    """Sort stably by a user's key. Jokers that it cannot place count as the highest cards."""
    keyed = []
    jokers = bytearray()
    for code in codes:
        try:
            keyed.append((key(code), code))
        except CardError:  # For a joker, this means that the key asked for a rank or a suit.
            if code < BLACK_JOKER:
                raise
            jokers.append(code)
    keyed.sort(key=lambda pair: pair[0], reverse=reverse)
    in_order = bytes(code for _, code in keyed)
    return bytes(jokers) + in_order if reverse else in_order + bytes(jokers)
