"""A blackjack hand and its total."""

from __future__ import annotations

from functools import cache, lru_cache

from deckkit.blackjack._house import rulings
from deckkit.blackjack._house.rules import Rules
from deckkit.blackjack._house.rulings import ACE, VALUE_LABELS, VALUE_OF_CODE, Situation, Stake
from deckkit.cards import Cards, CardsLike, from_codes, to_codes
from deckkit.cards._notation import BLACK_JOKER
from deckkit.errors import CardError


class Hand:
    """Some cards, counted as in blackjack. Immutable.

    >>> from deckkit import blackjack as bj
    >>> hand = bj.Hand("As 6d")
    >>> hand.total, hand.soft, str(hand)
    (17, True, 'soft 17')

    Integers are card codes, as everywhere in deckkit, and not values: ``Hand([10, 11])`` holds two
    fours. To give values, write each as a rank (``A`` for 1 or 11) with any suit:

    >>> bj.Hand([10, 11]).total, bj.Hand("10s As").total
    (8, 21)
    >>> values = [10, 11]
    >>> bj.Hand([f"{'A' if value in (1, 11) else value}s" for value in values]).total
    21
    """

    __slots__ = ("_codes", "_from_split", "_soft", "_total")
    _PLAIN_PROPERTIES = ("cards", "total", "soft", "blackjack", "bust", "from_split")

    _codes: bytes
    _from_split: bool
    _soft: bool
    _total: int

    def __new__(cls, cards: CardsLike = (), *, from_split: bool = False) -> Hand:
        codes = to_codes(cards)
        refuse_jokers(codes)
        return hand_of(codes, bool(from_split))

    @property
    def cards(self) -> Cards:
        """The cards, in the order dealt."""
        return from_codes(self._codes)

    @property
    def total(self) -> int:
        """The best total: an ace counts eleven where that does not bust."""
        return self._total

    @property
    def soft(self) -> bool:
        """Whether an ace counts as eleven."""
        return self._soft

    @property
    def from_split(self) -> bool:
        """Whether the hand was made by splitting."""
        return self._from_split

    @property
    def blackjack(self) -> bool:
        """Whether this is 21 in two cards, without a split."""
        return rulings.is_blackjack(self._total, len(self._codes), self._from_split)

    @property
    def bust(self) -> bool:
        """Whether the total is over 21."""
        return self._total > 21

    def __len__(self) -> int:
        return len(self._codes)

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Hand):
            return NotImplemented
        return (self._codes, self._from_split) == (other._codes, other._from_split)

    def __hash__(self) -> int:
        return hash((self._codes, self._from_split))

    def __str__(self) -> str:
        if self.blackjack:
            return "blackjack"
        if self.bust:
            return f"{self._total}, bust"
        return f"soft {self._total}" if self._soft else str(self._total)

    def __repr__(self) -> str:
        if self._from_split:
            return f"Hand('{self.cards}', from_split=True)"
        return f"Hand('{self.cards}')"

    def _repr_html_(self) -> str:
        return f"<div>{self.cards.svg()}<div>{self}</div></div>"


add_card = cache(rulings.add_card)


def with_card(hand: Hand, card: bytes) -> Hand:
    """Return a hand with one more card. It is quicker than adding all the cards up again."""
    longer = object.__new__(Hand)
    longer._codes, longer._from_split = hand._codes + card, hand._from_split
    longer._total, longer._soft = add_card(hand._total, hand._soft, VALUE_OF_CODE[card[0]])
    return longer


def hand_of(codes: bytes, from_split: bool = False) -> Hand:
    """Make a hand of card codes that are known to be valid, without checking them again."""
    values = codes.translate(VALUE_OF_CODE)
    hand = object.__new__(Hand)
    hand._codes = codes
    hand._from_split = from_split
    hand._total, hand._soft = rulings.best_total(sum(values), ACE in values)
    return hand


def situation_of_hand(rules: Rules, hand: Hand, upcard: int, hands: int, stake: Stake) -> Situation:
    """Describe a hand in play against the value of an upcard."""
    codes = hand._codes
    pair = len(codes) == 2 and rulings.is_pair(rules, codes[0] // 4, codes[1] // 4)
    return _situation_of_values(codes.translate(VALUE_OF_CODE), upcard, pair, hands, stake)


@lru_cache(maxsize=2**14)  # A chart asks at every decision.
def _situation_of_values(
    values: bytes, upcard: int, pair: bool, hands: int, stake: Stake
) -> Situation:
    return Situation.of_cards(values, upcard, pair=pair, hands=hands, stake=stake)


def refuse_jokers(codes: bytes) -> None:
    if codes and max(codes) >= BLACK_JOKER:
        raise CardError("a joker has no value in blackjack")


def starting_hand(first: int, second: int) -> str:
    """Name two card values as strategy charts do."""
    total, soft = rulings.best_total(first + second, ACE in (first, second))
    if first == second:
        return f"pair {VALUE_LABELS[first]}"
    if total == 21:
        return "blackjack"
    return f"soft {total}" if soft else f"hard {total}"
