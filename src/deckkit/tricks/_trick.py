"""Trumps, following suit, who wins a trick, and partners."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence, Set
from functools import cached_property, lru_cache

import attrs

from deckkit import packs
from deckkit._core.copying import never_changes
from deckkit._support.checks import quote
from deckkit.cards import Card, Cards, CardsLike, Rank, Suit, from_codes, to_codes
from deckkit.errors import ArgumentError, IllegalActionError

CODES_BY_SUIT = [to_codes([Card(rank, suit) for rank in Rank]) for suit in Suit]
"""The codes of each suit's cards, from the lowest up."""


_NOT_COVERED = 255


class TrumpTables:
    """Sorts hands, follows suit and judges tricks. ``cards`` are in the order of a sorted hand.

    The tables hold no rule of their own. Each lookup returns ``None`` if it meets a card that they
    do not cover, such as a joker that is no trump, and the caller then asks the ``Trumps`` itself.
    """

    def __init__(
        self,
        cards: Sequence[Card],
        suit_of: Callable[[Card], Suit],
        power: Callable[[Card, Card], int],
    ) -> None:
        self._covered = bytes([card.code for card in cards])
        # These two are for bytes.translate, which takes a table of 256.
        self._code_at_place = self._covered.ljust(256)
        self._place_of_code = bytes(
            self._covered.index(code) if code in self._covered else _NOT_COVERED
            for code in range(256)
        )
        self._card_at_place = tuple(cards).__getitem__
        self._other_suits: dict[int, bytes] = {}
        """By the card led, the cards that do not follow it."""
        self._powers: dict[int, dict[int, int]] = {}
        """By the card led, the power of each card."""
        for suit in Suit:
            leads = [card for card in cards if suit_of(card) == suit]
            if leads:  # Only the suit of a lead matters, so its cards share their tables.
                others = bytes([card.code for card in cards if card not in leads])
                powers = {card.code: power(card, leads[0]) for card in cards}
                for led in leads:
                    self._other_suits[led.code] = others
                    self._powers[led.code] = powers

    def in_order(self, codes: bytes) -> bytes | None:
        """Return a hand sorted."""
        places = codes.translate(self._place_of_code)
        if _NOT_COVERED in places:
            return None
        return bytes(sorted(places)).translate(self._code_at_place)

    def listed_in_order(self, codes: bytes) -> tuple[Card, ...] | None:
        """Return the cards of a hand, sorted."""
        places = codes.translate(self._place_of_code)
        return None if _NOT_COVERED in places else tuple(map(self._card_at_place, sorted(places)))

    def of_suit_led(self, codes: bytes, led: Card) -> bytes | None:
        """Return the cards of a hand that follow a lead."""
        others = self._other_suits.get(led.code) if type(led) is Card else None
        if others is None or _NOT_COVERED in codes.translate(self._place_of_code):
            return None
        return codes.translate(None, others)

    def winners(self, cards: Sequence[Card], plays: Sequence[Played]) -> list[Card] | None:
        """Return the cards that have more power than any of the plays."""
        try:
            powers = self._powers[plays[0].card.code]
            to_beat = max([powers[play.card.code] for play in plays])
            return [card for card in cards if powers[card.code] > to_beat]
        except (KeyError, AttributeError):  # A card is not covered, or is not a Card at all.
            return None

    def best(self, plays: Sequence[Played]) -> Played | None:
        """Return the first of the plays with the greatest power."""
        best, best_power = None, -1
        try:
            powers = self._powers[plays[0].card.code]
            for play in plays:
                power = powers[play.card.code]
                if power > best_power:
                    best, best_power = play, power
        except (KeyError, AttributeError):  # A card is not covered, or is not a Card at all.
            return None
        return best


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
        codes = hand.code_bytes if type(hand) is Cards else to_codes(hand)
        if led is None:
            return from_codes(codes)
        of_suit = self._tables.of_suit_led(codes, led)
        if of_suit is None:
            suit = self.suit_of(led)
            of_suit = to_codes([card for card in from_codes(codes) if self.suit_of(card) == suit])
        return from_codes(of_suit or codes)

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


@lru_cache(maxsize=1024)
def _played(seat: int, code: int) -> Played:
    """Return the record of a play. Finding one is quicker than making it."""
    return Played(seat, Card(code))


@never_changes
@attrs.frozen
class Trick:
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
        best = self._best_in_tables
        if best is None:
            if not self.plays:
                raise IllegalActionError("no card has been led")
            led = self.plays[0].card
            best = max(self.plays, key=lambda play: self.trumps.power(play.card, led))
        return best

    @cached_property
    def _best_in_tables(self) -> Played | None:
        """The winning play, cached because bots and scores ask about each trick many times."""
        is_in_tables = self.plays and type(self.trumps) is Trumps
        return self.trumps._tables.best(self.plays) if is_in_tables else None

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
        is_usual = type(card) is Card and type(seat) is int
        play = _played(seat, card.code) if is_usual else Played(seat, card)
        return Trick(self.trumps, (*self.plays, play))

    def __deepcopy__(self, memo: object) -> Trick:
        return self  # It never changes, and games are copied often.


def any_played(tricks: Iterable[Trick], codes: bytes) -> bool:
    """Return whether any of the cards with these codes is in one of the tricks."""
    for trick in tricks:
        for play in trick.plays:
            if play.card.code in codes:
                return True
    return False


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
