"""The French Tarot pack. Its points are those of the Fédération Française de Tarot.

The cards are a plain class, since importing attrs would slow a program that only deals them.
"""

from __future__ import annotations

from functools import total_ordering
from typing import TYPE_CHECKING, final

from deckkit._support.checks import quote
from deckkit.cards import Suit
from deckkit.errors import CardError

if TYPE_CHECKING:
    from deckkit._support.saved import Saved

_RANK_WORDS = (
    "ace", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten",
    "jack", "knight", "queen", "king",
)  # fmt: skip
_TRUMPS = 21
_EXCUSE_RANK = 0
_OUDLER_RANKS = (_EXCUSE_RANK, 1, _TRUMPS)
_OUDLER_POINTS = 4.5
_COURT_POINTS = {11: 1.5, 12: 2.5, 13: 3.5, 14: 4.5}
_PLAIN_POINTS = 0.5


@final
@total_ordering
class TarotCard:
    """One of the 78 cards of :data:`TAROT`: a card of a suit, a trump, or the Excuse.

    Cards are immutable and hashable. They sort into the order of the pack, so within a suit, and
    among trumps, the greater card is the stronger.

    :param name: the card's :attr:`name`, in any case. Ranks up to ten may be digits.

    >>> from deckkit import packs
    >>> knight = packs.TarotCard("knight of hearts")
    >>> knight.suit.label, knight.rank, knight.points
    ('hearts', 12, 2.5)
    >>> [card.name for card in packs.TAROT if card.is_oudler]
    ['1 of trumps', '21 of trumps', 'Excuse']
    """

    __slots__ = ("_position", "_rank", "_suit")
    _PLAIN_PROPERTIES = ("name", "suit", "rank", "points", "is_trump")
    _position: int
    _rank: int
    _suit: Suit | None

    def __new__(cls, name: str) -> TarotCard:
        # Each card exists once, so equality and hashing are those of the object.
        spelling = " ".join(name.lower().split()) if isinstance(name, str) else None
        if spelling not in _CARD_OF_SPELLING:
            raise CardError(
                f"cannot read {quote(name)} as a Tarot card: write one like 'knight of hearts', "
                "'7 of clubs', '21 of trumps' or 'Excuse'"
            )
        return _CARD_OF_SPELLING[spelling]

    @property
    def name(self) -> str:
        """The card in words, which ``str`` gives too: ``"ten of clubs"``, ``"21 of trumps"``."""
        if self._suit is not None:
            return f"{_RANK_WORDS[self._rank - 1]} of {self._suit.label}"
        return "Excuse" if self.is_excuse else f"{self._rank} of trumps"

    @property
    def suit(self) -> Suit | None:
        """The suit, or ``None`` for a trump or the Excuse. Clubs are falsy: test ``is None``."""
        return self._suit

    @property
    def rank(self) -> int:
        """A trump's number, from 1 to 21, or 0 for the Excuse.

        In a suit it is 1 to 10, then 11 for the jack, 12 the knight, 13 the queen and 14 the king.
        """
        return self._rank

    @property
    def is_trump(self) -> bool:
        """Whether it is one of the 21 trumps. The Excuse is not."""
        return self._suit is None and not self.is_excuse

    @property
    def is_excuse(self) -> bool:
        """Whether it is the Excuse, or Fool, which has no suit and is no trump."""
        return self._rank == _EXCUSE_RANK

    @property
    def is_oudler(self) -> bool:
        """Whether it is an oudler, or *bout*: the 1 or the 21 of trumps, or the Excuse."""
        return self._suit is None and self._rank in _OUDLER_RANKS

    @property
    def points(self) -> float:
        """4.5 for an oudler or a king, 3.5 a queen, 2.5 a knight, 1.5 a jack, and otherwise 0.5.

        The pack has 91. A float holds halves exactly, so sums may be compared with ``==``.
        """
        if self._suit is not None:
            return _COURT_POINTS.get(self._rank, _PLAIN_POINTS)
        return _OUDLER_POINTS if self.is_oudler else _PLAIN_POINTS

    def to_saved(self) -> dict[str, object]:
        """Return the card as :func:`~deckkit.dumps` saves it."""
        return {"name": self.name}

    @classmethod
    def from_saved(cls, saved: Saved) -> TarotCard:
        """Return the card that :meth:`to_saved` described."""
        return cls(saved.get("name", str))

    def __lt__(self, other: TarotCard) -> bool:
        if not isinstance(other, TarotCard):
            return NotImplemented
        return self._position < other._position

    def __reduce__(self) -> tuple[type[TarotCard], tuple[str]]:
        return TarotCard, (self.name,)

    def __setattr__(self, name: str, value: object) -> None:
        raise AttributeError("a TarotCard cannot be changed")

    def __delattr__(self, name: str) -> None:
        raise AttributeError("a TarotCard cannot be changed")

    def __str__(self) -> str:
        return self.name

    def __format__(self, spec: str) -> str:
        return format(self.name, spec)

    def __repr__(self) -> str:
        return f"TarotCard({self.name!r})"


def _make_pack() -> tuple[TarotCard, ...]:
    faces: list[tuple[Suit | None, int]] = []
    faces += [(suit, rank) for suit in Suit for rank in range(1, len(_RANK_WORDS) + 1)]
    faces += [(None, rank) for rank in range(1, _TRUMPS + 1)]
    faces.append((None, _EXCUSE_RANK))
    cards = []
    for position, (suit, rank) in enumerate(faces):
        card = object.__new__(TarotCard)
        object.__setattr__(card, "_position", position)
        object.__setattr__(card, "_suit", suit)
        object.__setattr__(card, "_rank", rank)
        cards.append(card)
    return tuple(cards)


def _spellings(card: TarotCard) -> list[str]:
    spellings = [card.name.lower()]
    if card.suit is not None and card.rank not in _COURT_POINTS:
        spellings.append(f"{card.rank} of {card.suit.label}")
    return spellings


TAROT: tuple[TarotCard, ...] = _make_pack()
_CARD_OF_SPELLING = {spelling: card for card in TAROT for spelling in _spellings(card)}
