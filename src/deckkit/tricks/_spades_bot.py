"""A computer player for Spades, which bids and plays by rules of thumb."""

from __future__ import annotations

from bisect import bisect
from collections.abc import Iterable, Sequence
from functools import cached_property
from typing import cast

from deckkit import packs
from deckkit.cards import CARDS, SUIT_OF_CODE, Card, Rank, Suit, to_codes
from deckkit.errors import IllegalActionError
from deckkit.tricks._spades import (
    NIL,
    TRICKS_IN_A_HAND,
    SpadesRules,
    SpadesView,
    contract_of,
    takers_of,
)
from deckkit.tricks._trick import CODES_BY_SUIT, partner, team
from deckkit.tricks._view import check_view

_SIDE_SUITS = (Suit.CLUBS, Suit.DIAMONDS, Suit.HEARTS)
_ROUNDS_OF_A_SUIT = 3
"""About how often a suit is led before someone has run out of it."""

# The tricks that a high card is worth, by the length of its suit from 1; the last holds for longer
# suits. A high card needs low ones to guard it, but in a long side suit it is likely to be trumped.
_SIDE_HONORS = {
    Rank.ACE: (1.0, 1.0, 1.0, 0.95, 0.9, 0.75, 0.5),
    Rank.KING: (0.2, 0.75, 0.75, 0.65, 0.5, 0.25, 0.0),
    Rank.QUEEN: (0.1, 0.2, 0.35, 0.25, 0.1, 0.0),
}
_SPADE_HONORS = {
    Rank.ACE: (1.0,),
    Rank.KING: (0.5, 0.95),
    Rank.QUEEN: (0.3, 0.45, 0.75),
    Rank.JACK: (0.2, 0.25, 0.4),
}
_LONG_SPADE = 0.9
"""The tricks that each spade after the third is worth."""
_RUFFS = {0: (0.9, 0.7, 0.3), 1: (0.7, 0.35), 2: (0.35,)}
"""By the length of a side suit, the tricks that each spare spade is worth for trumping it."""
_CAUTION = 0.2
"""Taken off the tricks expected, since a trick too few costs far more than a trick too many."""

_LEAST_CHANCE_FOR_NIL = 0.55
_NIL_DANGER_IN_SIDE_SUIT = 0.5
"""A side suit's card is less of a danger than a spade: it can be discarded, or trumped."""
_MOST_SPARE_TRICKS_TO_SET = 2
"""With more tricks than this that no one needs, trying to set the opponents only gathers bags."""


def spades_bot(view: SpadesView) -> Card | int:
    """A bot that bids the tricks it expects, or nil on a safe hand, and plays to make its bid.

    It covers its partner's nil and attacks an opponent's. Once its side's bid is made, it tries to
    set the opponents if they have few tricks to spare, and otherwise avoids bags.

    >>> from deckkit import tricks
    >>> game = tricks.Spades(rng=1)
    >>> game.deal()
    >>> tricks.spades_bot(game.view(0))
    3
    """
    check_view(view, SpadesRules, "Spades")
    if view.seat is None or not view.legal_actions:
        raise IllegalActionError("it is not this seat's turn")
    if view.phase == "bid":
        return _choose_bid(view, view.seat)
    return _CardPlay(view, view.seat).choose()


def _of_suit(cards: Iterable[Card], suit: Suit) -> list[Card]:
    """Return the cards of one suit, from low to high."""
    return [CARDS[code] for code in sorted(to_codes(cards)) if code in CODES_BY_SUIT[suit]]


def _choose_bid(view: SpadesView, seat: int) -> int:
    bids = [bid for bid in view.legal_actions if isinstance(bid, int)]
    expected = _expected_tricks(view.cards)
    may_bid_nil = NIL in bids and view.bids[partner(seat)] != NIL and view.rules.nil_bonus > 0
    if may_bid_nil and _chance_of_nil(view.cards) >= _LEAST_CHANCE_FOR_NIL:
        return NIL
    # A partner's bid of 13 can leave nil as the only bid.
    counts = [bid for bid in bids if bid != NIL] or bids
    return min(counts, key=lambda bid: abs(bid - (expected - _CAUTION)))


def _expected_tricks(hand: Sequence[Card]) -> float:
    """Return about how many tricks a hand takes: by high cards, long spades and trumping."""
    spades = _of_suit(hand, Suit.SPADES)
    side_suits = [_of_suit(hand, suit) for suit in _SIDE_SUITS]
    by_side_honors = sum(sum(_worth_of_each(cards, _SIDE_HONORS)) for cards in side_suits)
    by_length = _LONG_SPADE * max(0, len(spades) - _ROUNDS_OF_A_SUIT)
    # Each of the three highest spades wins as a high card or by trumping, whichever is likelier.
    as_honors = _worth_of_each(spades, _SPADE_HONORS)[-_ROUNDS_OF_A_SUIT:]
    ruffs = sorted(worth for cards in side_suits for worth in _RUFFS.get(len(cards), ()))
    by_top_spades = sum(max(worth, ruffs.pop() if ruffs else 0) for worth in as_honors)
    return by_side_honors + by_length + by_top_spades


def _worth_of_each(suit: Sequence[Card], honors: dict[Rank, tuple[float, ...]]) -> list[float]:
    """Return the tricks that each card of a suit is worth as a high card."""
    rows = [honors.get(card.rank, (0.0,)) for card in suit]
    return [row[min(len(suit), len(row)) - 1] for row in rows]


def _chance_of_nil(hand: Sequence[Card]) -> float:
    """Return a rough chance of taking no trick, from the lowest cards of each suit."""
    if len(_of_suit(hand, Suit.SPADES)) > _ROUNDS_OF_A_SUIT:
        return 0.0
    chance = 1.0
    for suit in Suit:
        cards = _of_suit(hand, suit)
        held_by_others = len(Rank) - len(cards)
        for guards, card in enumerate(cards[:_ROUNDS_OF_A_SUIT]):
            # A card is a danger if the others can play under it, and less so with guards below it.
            share_below = (card.rank - guards) / max(1, held_by_others)
            danger = share_below ** (3 + guards)
            chance *= 1 - (danger if suit is Suit.SPADES else danger * _NIL_DANGER_IN_SIDE_SUIT)
    return chance


_STRENGTHS = {card: (card.suit is Suit.SPADES, card.rank) for card in packs.STANDARD}
"""Orders cards by how likely they are to take a trick: by rank, with the spades on top."""


class _CardPlay:
    """What a seat can work out from its view at one turn, and the card that it chooses."""

    def __init__(self, view: SpadesView, seat: int) -> None:
        self.view = view
        self.seat = seat
        self.partner = partner(seat)
        self.trick = view.trick
        takers = takers_of(view.tricks)
        self.ours = contract_of(team(seat), view.bids, takers, view.rules)
        self.theirs = contract_of(1 - team(seat), view.bids, takers, view.rules)

        self.cards = sorted(
            cast("tuple[Card, ...]", view.legal_actions), key=_STRENGTHS.__getitem__
        )
        """The cards that may be played, the weakest first. So are the next two lists."""
        self.winners, self.losers = self.trick._winners_and_losers(self.cards)

        seats = len(view.bids)
        self.yet_to_play = [(seat + gap) % seats for gap in range(1, seats - len(self.trick.plays))]
        self.opponents_to_play = self.yet_to_play[::2]

        self.seen = view.cards.code_bytes + bytes(
            [play.card.code for trick in (*view.tricks, self.trick) for play in trick.plays]
        )
        """The codes of the cards that are in no other hand."""

    @cached_property
    def voids(self) -> set[tuple[int, Suit]]:
        """The pairs of a seat and a suit that it has failed to follow."""
        voids = set()
        for trick in (*self.view.tricks, self.trick):
            if trick.plays:
                led = trick.plays[0].card.suit
                for play in trick.plays:
                    if play.card.code not in CODES_BY_SUIT[led]:
                        voids.add((play.seat, led))
        return voids

    def _unseen(self, suit: Suit) -> bytes:
        """Return the codes of a suit's cards that are in other hands, from the lowest up."""
        return CODES_BY_SUIT[suit].translate(None, self.seen)

    def choose(self) -> Card:
        """Return the card to play. A nil is worth more than most bids, so nils come first."""
        if len(self.cards) == 1:
            return self.cards[0]
        if self.seat in self.ours.clean_nils:
            return self._duck()
        if self.partner in self.ours.clean_nils:
            return self._cover_partner()
        if self.theirs.clean_nils and (card := self._attack_nil()) is not None:
            return card
        if not self._wants_tricks():
            return self._duck()
        return self._follow_to_win() if self.trick.plays else self._lead_to_win()

    def _tricks_left(self) -> int:
        return TRICKS_IN_A_HAND - len(self.view.tricks)

    def _wants_tricks(self) -> bool:
        """Return whether a trick helps to make our bid or to set theirs, or is only a bag."""
        left = self._tricks_left()
        if 0 < self.ours.needed <= left or not self.view.rules.bag_penalty:
            return True
        if not 0 < self.theirs.needed <= left:
            return False
        we_are_set = self.ours.needed > left  # Then our tricks are not bags.
        return we_are_set or left - self.theirs.needed <= _MOST_SPARE_TRICKS_TO_SET

    def _higher_unseen(self, card: Card) -> int:
        """Count the cards of the same suit, in other hands, that beat this one."""
        unseen = self._unseen(card.suit)
        return len(unseen) - bisect(unseen, card.code)

    def _may_be_trumped(self, suit: Suit) -> bool:
        """Return whether an opponent who is yet to play is likely to trump a lead of this suit."""
        if suit is Suit.SPADES or not self._unseen(Suit.SPADES):
            return False
        is_nearly_gone = len(self._unseen(suit)) < len(self.yet_to_play)
        return any(
            (is_nearly_gone or (other, suit) in self.voids)
            and (other, Suit.SPADES) not in self.voids
            for other in self.opponents_to_play
        )

    def _should_hold(self, card: Card) -> bool:
        """Return whether a card that is winning the trick is likely to take it."""
        suit_led = (self.trick.led or card).suit
        if not self.opponents_to_play:
            return True
        if card.suit is not suit_led and not self._may_be_trumped(suit_led):
            return True
        return not self._higher_unseen(card) and not self._may_be_trumped(card.suit)

    def _length(self, suit: Suit) -> int:
        return self.view.cards.code_bytes.translate(SUIT_OF_CODE).count(suit)

    def _least_useful(self) -> Card:
        """Return the card to give up when tricks are wanted, but not this one."""
        return min(
            self.cards,
            key=lambda card: (card.suit is Suit.SPADES, not self._higher_unseen(card), card.rank),
        )

    def _lead_to_win(self) -> Card:
        sure = [card for card in self.cards if self._should_hold(card)]
        if sure:
            return sure[0]  # Side suits come first, before they can be trumped.
        has_spades = self._length(Suit.SPADES) > 0

        def drawbacks(card: Card) -> tuple[bool, bool, bool, int, Rank]:
            partner_may_trump = (self.partner, card.suit) in self.voids
            # Emptying a short suit lets our own spades trump it.
            length = self._length(card.suit) if has_spades else 0
            is_spade = card.suit is Suit.SPADES
            return (
                is_spade,
                self._may_be_trumped(card.suit),
                not partner_may_trump,
                length,
                card.rank,
            )

        return min(self.cards, key=drawbacks)

    def _follow_to_win(self) -> Card:
        best = self.trick.best
        if not self.winners or (best.seat == self.partner and self._should_hold(best.card)):
            return self._least_useful()
        sure = [card for card in self.winners if self._should_hold(card)]
        if sure:
            return sure[0]
        if self.winners[0].suit is not self.trick.plays[0].card.suit:
            return self.winners[0]
        if self.partner in self.yet_to_play:
            return self._least_useful()  # The partner plays last, and may win it cheaply.
        return self.winners[-1]

    def _chance_of_winning_lead(self, card: Card) -> float:
        in_other_hands = len(self._unseen(card.suit))
        if not in_other_hands:
            return 1.0
        return 1 - self._higher_unseen(card) / in_other_hands

    def _duck(self) -> Card:
        """Lose the trick if possible, and be rid of the most dangerous card in doing so."""
        if not self.trick.plays:
            return min(self.cards, key=self._chance_of_winning_lead)
        if self.losers:
            return self.losers[-1]
        return self.cards[0] if self.yet_to_play else self.cards[-1]

    def _cover_partner(self) -> Card:
        """Keep a partner who bid nil from taking the trick."""
        if not self.trick.plays:
            # Lead a suit on which the partner can discard, or else a card to play under.
            return max(
                self.cards,
                key=lambda card: (
                    (self.partner, card.suit) in self.voids,
                    self._chance_of_winning_lead(card),
                ),
            )
        if not self.winners:
            return self._least_useful()
        best = self.trick.best
        if best.seat == self.partner:
            return self.winners[0]
        if self.partner in self.yet_to_play:
            is_trumping = self.winners[0].suit is not self.trick.plays[0].card.suit
            return self.winners[0] if is_trumping else self.winners[-1]
        return self._follow_to_win() if self.ours.needed else self._least_useful()

    def _attack_nil(self) -> Card | None:
        """Return a card that may leave an opponent's nil with the trick, if there is one."""
        nils = self.theirs.clean_nils
        if self.trick.plays and self.trick.best.seat in nils:
            return self.losers[-1] if self.losers else None
        is_bid_in_danger = 2 * self.ours.needed > self._tricks_left()
        if is_bid_in_danger or not any(seat in self.yet_to_play for seat in nils):
            return None
        if self.trick.plays:
            return None if self.ours.needed else self._duck()
        must_follow = [
            card for card in self.cards if any((seat, card.suit) not in self.voids for seat in nils)
        ]
        return min(must_follow, key=self._chance_of_winning_lead, default=None)
