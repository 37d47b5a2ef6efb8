"""Trumps, following suit, who wins a trick, and partners."""

from __future__ import annotations

from collections.abc import Iterable, Set
from functools import cached_property, lru_cache

import attrs

from deckkit import packs
from deckkit._core.copying import never_changes
from deckkit._support.checks import quote
from deckkit.cards import Card, Cards, CardsLike, Rank, Suit, from_codes, to_codes
from deckkit.errors import ArgumentError, IllegalActionError
from deckkit.tricks._trump_tables import TrumpTables

CODES_BY_SUIT = [to_codes([Card(rank, suit) for rank in Rank]) for suit in Suit]
"""The codes of each suit's cards, from the lowest up."""


def _cards(cards: CardsLike) -> Cards:
    return Cards(cards)


def read_suit(suit: Suit | str | None) -> Suit | None:
    """Convert a field that holds a suit, a suit's text or ``None``."""
    return suit if suit is None or isinstance(suit, Suit) else Suit.parse(suit)


def _ranks(order: str | Iterable[Rank | str]) -> tuple[Rank, ...]:
    """Read an order of ranks, such as ``"A T K Q J 9"``, ``"ATKQJ9"`` or a list."""
    if isinstance(order, str):
        words = order.replace(",", " ").split()
        is_run_together = len(words) == 1 and set(words[0].upper()) <= set("AKQJT9876543210")
        order = list(words[0].replace("10", "T")) if is_run_together else words
    elif not isinstance(order, Iterable) or isinstance(order, Set):
        raise ArgumentError(f"order lists ranks, as in 'A T K Q J 9', not {quote(order)}")
    ranks: list[Rank] = []
    for written in order:
        # A number is read as it is printed on a card, since Rank(10) is a queen.
        rank = written if isinstance(written, Rank) else Rank.parse(str(written))
        if rank in ranks:
            raise ArgumentError(f"order names the {rank} twice")
        ranks.append(rank)
    return tuple(ranks)


@lru_cache(maxsize=64)
def _heights(order: tuple[Rank, ...]) -> dict[Rank, int]:
    """Return each rank's place, from 0 for the lowest. Those not in the order go below it."""
    others = [rank for rank in Rank if rank not in order]
    return {rank: height for height, rank in enumerate([*others, *reversed(order)])}


@never_changes
@attrs.frozen
class Trumps:
    """The trump suit, if any, cards that join it above its ace, and the order of the ranks.

    >>> from deckkit import Card, tricks
    >>> trumps = tricks.Trumps("hearts", top="Jh Jd")
    >>> trumps.suit_of(Card("Jd")).label, trumps.following("Jd 9d As", led=Card("Ad"))
    ('hearts', Cards('9d'))
    >>> tricks.Trumps("hearts", order="A T K Q J 9").sorted("Ts Ks 9h As")
    Cards('Ks Ts As 9h')
    """

    suit: Suit | None = attrs.field(default=None, converter=read_suit)
    top: Cards = attrs.field(default=Cards(), converter=_cards)
    """The cards above the ace of trumps, the highest first. A joker must be listed to be played."""
    order: tuple[Rank, ...] = attrs.field(default=(), converter=_ranks)
    """The ranks of every suit, the highest first. Any left out follow, from the ace down."""

    def __attrs_post_init__(self) -> None:
        if self.top and self.suit is None:
            raise ArgumentError("top trumps need a trump suit")

    def suit_of(self, card: Card) -> Suit:
        """Return the suit that a card counts as, both to win a trick and to follow suit."""
        return self.suit if self.suit is not None and card in self.top else card.suit

    def power(self, card: Card, led: Card) -> int:
        """Return a number that is greater for the card that wins; 0 if it cannot win."""
        # There are three bands: the suit led from 1, the trumps above it, and then the top cards.
        band = len(Rank)
        if card in self.top:
            return 2 * band + len(self.top) - self.top.index(card)
        height = _heights(self.order)[card.rank] if self.order else card.rank
        if card.suit == self.suit:
            return band + 1 + height
        if card.suit == self.suit_of(led):
            return 1 + height
        return 0

    def following(self, hand: CardsLike, led: Card | None) -> Cards:
        """Return the cards of the suit led, or the whole hand if it has none or is to lead."""
        cards = hand if type(hand) is Cards else from_codes(to_codes(hand))
        if led is None:
            return cards
        of_suit = self._tables.of_suit_led(cards.code_bytes, led)
        if of_suit is None:
            suit = self.suit_of(led)
            of_suit = to_codes([card for card in cards if self.suit_of(card) == suit])
        return from_codes(of_suit) if of_suit else cards

    def sorted(self, hand: CardsLike) -> Cards:
        """Return the cards by suit with trumps last, each suit from low to high."""
        codes = to_codes(hand)
        in_order = self._tables.in_order(codes)
        if in_order is None:
            return Cards(sorted(from_codes(codes), key=self._place_in_hand))
        return from_codes(in_order)

    def _place_in_hand(self, card: Card) -> tuple[bool, Suit, int]:
        suit = self.suit_of(card)
        return suit == self.suit, suit, self.power(card, led=card)

    @cached_property
    def _tables(self) -> TrumpTables:
        """Tables of the methods' answers. A subclass has none, since its answers may vary."""
        return _tables_of(self) if type(self) is Trumps else _NO_TABLES


@lru_cache(maxsize=256)
def _tables_of(trumps: Trumps) -> TrumpTables:
    cards = {*packs.STANDARD, *trumps.top}
    return TrumpTables(sorted(cards, key=trumps._place_in_hand), trumps.suit_of, trumps.power)


_NO_TABLES = TrumpTables([], Trumps().suit_of, Trumps().power)


@never_changes
@attrs.frozen
class Played:
    """A seat played a card to the trick."""

    seat: int
    card: Card


class _KeepsBest:
    """A place for a trick's winning play that is no field. A ``cached_property`` is slower."""

    __slots__ = ("_best",)


@never_changes
@attrs.frozen
class Trick(_KeepsBest):
    """The cards of one trick, so far.

    >>> from deckkit import Card, tricks
    >>> trick = tricks.Trick(tricks.Trumps("spades"))
    >>> trick = trick.plus(0, Card("Ah")).plus(1, Card("2s"))
    >>> trick.best, trick.would_win(Card("Kh"))
    (Played(seat=1, card=Card('2s')), False)
    """

    trumps: Trumps = Trumps()
    plays: tuple[Played, ...] = ()

    @property
    def cards(self) -> Cards:
        """The cards, in the order played."""
        return Cards([play.card for play in self.plays])

    @property
    def led(self) -> Card | None:
        """The first card, if there is one."""
        return self.plays[0].card if self.plays else None

    @property
    def best(self) -> Played:
        """The play that is winning. Of two equal cards, the first wins."""
        best: Played | None = getattr(self, "_best", None)  # Bots and scores ask many times.
        if best is not None:
            return best
        plays, trumps = self.plays, self.trumps
        if not plays:
            raise IllegalActionError("no card has been led")
        if type(trumps) is Trumps:  # A subclass's answers may vary.
            best = trumps._tables.best(plays)
            object.__setattr__(self, "_best", best)
        return best or max(plays, key=lambda play: trumps.power(play.card, plays[0].card))

    def would_win(self, card: Card) -> bool:
        """Return whether a card would beat all those played so far."""
        led = self.led
        return led is None or self.trumps.power(card, led) > self.trumps.power(self.best.card, led)

    def _winners_and_losers(self, cards: list[Card]) -> tuple[list[Card], list[Card]]:
        """Split cards into those that :meth:`would_win` and the rest, in one quick pass."""
        if not self.plays:
            return cards, []
        is_in_tables = type(self.trumps) is Trumps
        winners = self.trumps._tables.winners(cards, self.plays) if is_in_tables else None
        if winners is None:
            winners = [card for card in cards if self.would_win(card)]
        return winners, [card for card in cards if card not in winners]

    def plus(self, seat: int, card: Card) -> Trick:
        """Return the trick with one more card."""
        return Trick(self.trumps, (*self.plays, Played(seat, card)))

    def __deepcopy__(self, memo: object) -> Trick:
        return self  # It never changes, and games are copied often.


def avoiding(cards: Cards, codes: bytes) -> Cards:
    """Leave out the cards that have these codes, unless that would leave none."""
    others = to_codes(cards).translate(None, codes)
    return from_codes(others) if others else cards


def partner(seat: int) -> int:
    """Return the seat opposite, at a table of four.

    >>> from deckkit import tricks
    >>> tricks.partner(3)
    1
    """
    return (seat + 2) % 4


def team(seat: int) -> int:
    """Return 0 for seats 0 and 2, and 1 for seats 1 and 3.

    >>> from deckkit import tricks
    >>> tricks.team(3)
    1
    """
    return seat % 2
