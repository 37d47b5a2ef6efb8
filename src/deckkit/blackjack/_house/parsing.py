"""Reading hands, upcards and shoes for the analysis functions, where suits may be left out."""

from __future__ import annotations

import re
from collections.abc import Iterable, Mapping
from typing import TypeAlias

import numpy as np

from deckkit._support.checks import quote, whole_number
from deckkit.arrays import IntArray
from deckkit.blackjack._house.hand import Hand, refuse_jokers
from deckkit.blackjack._house.rules import Rules, checked_rules
from deckkit.blackjack._house.rulings import VALUE_LABELS, VALUE_OF_RANK
from deckkit.blackjack._house.shoe import counts_of, full_shoe
from deckkit.cards import Card, Rank, _notation, as_one_row, from_codes, to_codes
from deckkit.errors import ArgumentError, CardError
from deckkit.packs import MOST_CARDS

RanksLike: TypeAlias = str | Card | Rank | Hand | Iterable[str | Card | Rank]

_BARE_RANKS = re.compile("(10|[2-9tjqka])+")
_SEPARATORS = re.compile(r"[\s,;+-]+")


def read_ranks(cards: object) -> tuple[int, ...]:
    """Return the ranks of some cards, whose suits may be left out."""
    if isinstance(cards, Rank):
        return (int(cards),)
    if isinstance(cards, str):
        return _read_text(cards)
    if isinstance(cards, Hand):
        return _ranks_of(to_codes(cards.cards))
    if isinstance(cards, Card):
        return _ranks_of(to_codes(cards))
    if isinstance(cards, Iterable) and not isinstance(cards, bytes):
        return tuple(rank for card in as_one_row(cards) for rank in read_ranks(card))
    raise CardError(
        f"write a card as text, such as '6', not {quote(cards)}: a number is a card's code"
    )


def _read_text(text: str) -> tuple[int, ...]:
    words = [word for word in _SEPARATORS.split(text.lower()) if word]
    if "of" in words:  # A name such as "ace of spades" cannot be read word by word.
        return _ranks_of(to_codes(text))
    return tuple(rank for word in words for rank in _read_word(word))


def _read_word(word: str) -> tuple[int, ...]:
    """Read a rank ("ten"), ranks run together ("t6") or cards with suits ("kh6d")."""
    if word in _notation.RANK_SPELLINGS:
        return (_notation.RANK_SPELLINGS[word],)
    if _BARE_RANKS.fullmatch(word):
        return tuple(_notation.RANK_SPELLINGS[text] for text in re.findall("10|.", word))
    try:
        codes = to_codes(word)
    except CardError:
        raise CardError(
            f"cannot read {quote(word)}: write cards like 'T 6', 'A 7' or 'Kh 6d'"
        ) from None
    return _ranks_of(codes)


def _ranks_of(codes: bytes) -> tuple[int, ...]:
    refuse_jokers(codes)
    return tuple(code // 4 for code in codes)


def read_value(card: object) -> int:
    """Return the value of exactly one card."""
    ranks = read_ranks(card)
    if len(ranks) != 1:
        raise CardError(f"expected one card, but {quote(card)} has {len(ranks)}")
    return VALUE_OF_RANK[ranks[0]]


def suited_card(card: object) -> Card | None:
    """Return the card that :func:`read_value` has accepted, or ``None`` if it has no suit."""
    if isinstance(card, Rank):
        return None
    try:
        codes = to_codes(card)
    except CardError:
        return None
    return from_codes(codes)[0]


def unseen_cards(rules: Rules, seen: RanksLike = ()) -> dict[str, int]:
    """Count the cards of each value that are left in a full shoe, in the form of ``unseen=``.

    >>> from deckkit import blackjack as bj
    >>> bj.unseen_cards(bj.Rules(decks=1), "A K 5 5")
    {'A': 3, '2': 4, '3': 4, '4': 4, '5': 2, '6': 4, '7': 4, '8': 4, '9': 4, 'T': 15}
    """
    values = tuple(VALUE_OF_RANK[rank] for rank in read_ranks(seen))
    left = shoe_with(checked_rules(rules), None, values) - counts_of(values)
    return dict(zip(VALUE_LABELS.values(), left.tolist(), strict=True))


def shoe_with(rules: Rules, unseen: Mapping[str, int] | None, shown: tuple[int, ...]) -> IntArray:
    """Return the counts by value of the unseen cards together with the ``shown`` values.

    Without ``unseen`` that is a full shoe, which must hold the shown cards.
    """
    if unseen is None:
        shoe = np.array(full_shoe(rules))
        for label, held, named in zip(VALUE_LABELS.values(), shoe, counts_of(shown), strict=True):
            if named > held:
                raise CardError(
                    f"{named} cards of value {label} are named, but the shoe has {held}"
                )
        return shoe
    if not hasattr(unseen, "items"):
        raise ArgumentError(f"unseen must map 'A', '2', ... 'T' to counts, not {quote(unseen)}")
    shoe = counts_of(shown)
    for label, count in unseen.items():
        shoe[read_value(label) - 1] += whole_number(f"unseen[{label!r}]", count, 0, MOST_CARDS)
    return shoe
