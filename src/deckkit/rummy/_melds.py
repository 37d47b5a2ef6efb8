"""Sets, runs and deadwood.

Some cards are a *mask*, with a bit for each: 16 bits a suit, from the ace up. The three spare bits
keep a run from passing from one suit's king to the next suit's ace.
"""

from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from operator import lshift, rshift
from typing import NamedTuple

from deckkit import Card, CardError, Cards, CardsLike, packs

_BIT_OF = {card: 1 << 16 * card.suit + card.rank.pips - 1 for card in packs.STANDARD}
_CARD_OF = {bit: card for card, bit in _BIT_OF.items()}
_VALUE_OF = {bit: min(card.rank.pips, 10) for bit, card in _CARD_OF.items()}
_ACES = 0x0001_0001_0001_0001
_MOST_CARDS = 15


class Layout(NamedTuple):
    """One way to lay out a hand."""

    deadwood: int
    loose: int
    """The cards that are in no meld."""
    melds: tuple[int, ...]


def deadwood(cards: CardsLike) -> int:
    """Return the least that the cards left out of melds can count, in a hand of up to 15.

    An ace is low and counts 1, and a picture counts 10.

    >>> from deckkit import rummy
    >>> rummy.deadwood("As 2s 3s 7h 7d 7c Kd Qd 4c 9h")
    33
    """
    return layouts(_checked(cards))[0].deadwood


def best_melds(cards: CardsLike) -> tuple[Cards, ...]:
    """Return the sets and runs that leave the least :func:`deadwood`.

    >>> from deckkit import rummy
    >>> rummy.best_melds("7c 7d 7h 8h 9h 2s")
    (Cards('7h 8h 9h'),)
    """
    return tuple(Cards(cards_in(meld)) for meld in layouts(_checked(cards))[0].melds)


def mask_of(cards: Iterable[Card]) -> int:
    return sum(map(_BIT_OF.__getitem__, cards))


def cards_in(mask: int) -> list[Card]:
    return [_CARD_OF[bit] for bit in _bits(mask)]


@lru_cache(maxsize=2**12)
def layouts(hand: int, lay_offs: tuple[int, ...] = ()) -> Sequence[Layout]:
    """List every way to lay out a hand, the best first. A lay-off serves as one more meld."""
    found = [Layout(_value(hand), hand, ())]
    for meld in (*_melds_in(hand), *lay_offs):
        value = _value(meld)
        found += [
            Layout(count - value, loose - meld, (*melds, meld))
            for count, loose, melds in found
            if loose & meld == meld
        ]
    return sorted(found, key=lambda layout: (layout.deadwood, len(layout.melds)))


@lru_cache(maxsize=2**12)
def deadwood_without(hand: int) -> dict[Card, int]:
    """Return, for each card, the least deadwood that discarding it leaves."""
    left: dict[Card, int] = {}
    unsettled = hand
    for count, loose, _ in layouts(hand):
        for bit in _bits(loose & unsettled):
            left[_CARD_OF[bit]] = count - _VALUE_OF[bit]
        unsettled &= ~loose
    return left


def lay_offs(hand: int, melds: Iterable[int]) -> tuple[int, ...]:
    """List each card or row of cards in a hand that could be added to one of the melds."""
    found = []
    for meld in melds:
        lowest = meld & -meld
        if meld & lowest << 1:  # It is a run.
            for end, shift in ((1 << meld.bit_length(), lshift), (lowest >> 1, rshift)):
                row, bit = 0, end
                while hand & bit:
                    row, bit = row | bit, shift(bit, 1)
                    found.append(row)
        elif fourth := hand & _ACES << (lowest.bit_length() - 1) % 16:
            found.append(fourth)
    return tuple(found)


def knockers_layout(hand: int, unseen: int) -> Layout:
    """Return the layout with the least deadwood, and of those the hardest to lay off on."""
    least = layouts(hand)[0].deadwood
    return min(
        (layout for layout in layouts(hand) if layout.deadwood == least),
        key=lambda layout: sum(row.bit_count() == 1 for row in lay_offs(unseen, layout.melds)),
    )


def partners(card: Card, hand: int) -> int:
    """Count the other cards of a hand that have this card's rank, or are next to it in its suit."""
    bit = _BIT_OF[card]
    near = _ACES << (bit.bit_length() - 1) % 16 | bit << 1 | bit >> 1
    return (hand & near & ~bit).bit_count()


def _melds_in(hand: int) -> Iterator[int]:
    for lowest in _bits(hand & hand >> 1 & hand >> 2):
        run = lowest * 0b111
        while hand & run == run:
            yield run
            run |= run << 1
    for rank in range(13):
        same = hand & _ACES << rank
        if same.bit_count() >= 3:
            yield same
        if same.bit_count() == 4:
            yield from (same - bit for bit in _bits(same))


def _bits(mask: int) -> Iterator[int]:
    while mask:
        yield (lowest := mask & -mask)
        mask -= lowest


def _value(mask: int) -> int:
    return sum(map(_VALUE_OF.__getitem__, _bits(mask)))


def _checked(cards: CardsLike) -> int:
    hand = Cards(cards)
    if len(hand) > _MOST_CARDS:
        raise CardError(f"a rummy hand has at most {_MOST_CARDS} cards, not {len(hand)}")
    for card in hand:
        if card not in _BIT_OF:
            raise CardError(f"Gin Rummy is played without jokers, but the hand has {card}")
        if hand.count(card) > 1:
            raise CardError(f"the hand has {card} more than once")
    return mask_of(hand)
