"""A computer player for Euchre, which values each card by the tricks that it is likely to take."""

from __future__ import annotations

from collections.abc import Iterable

from deckkit.cards import Card, Cards, Rank, Suit
from deckkit.errors import IllegalActionError
from deckkit.tricks._euchre import Bid, Called, EuchreRules, EuchreView, TurnedUp, euchre_trumps
from deckkit.tricks._trick import Trumps, partner, team
from deckkit.tricks._view import check_view

# Roughly how many tricks a card is worth.
_BOWER_TRICKS = (1.0, 0.85)  # The right bower, and the left.
_TRUMP_TRICKS = 0.55
_SIDE_ACE_TRICKS = 0.4
_RANKS_TO_A_TRICK = 50  # Each rank above the nine adds a little to any card but a bower.

# How many tricks a hand must be worth.
_TO_BID = 2.25
_TO_GO_ALONE = 3.1


def euchre_bot(view: EuchreView) -> Card | Bid:
    """A bot that bids on its likely tricks, draws trumps as a maker and never beats its partner.

    It goes alone on a strong hand, and passes the upcard to do so in another suit.

    >>> from deckkit import tricks
    >>> game = tricks.Euchre(rng=1)
    >>> game.deal()
    >>> print(tricks.euchre_bot(game.view(0)))
    pass
    """
    check_view(view, EuchreRules, "Euchre")
    if view.seat is None or not view.legal_actions:
        raise IllegalActionError("it is not this seat's turn")
    if view.phase == "bid":
        return _bid(view, view.seat)
    if view.phase == "discard":
        return _weakest(view.playable, view.trick.trumps)
    if not view.trick.plays:
        return _lead(view, view.seat)
    return _follow(view, view.seat)


def _worth(card: Card, trumps: Trumps) -> float:
    """Return roughly how many tricks a card takes."""
    if card in trumps.top:
        return _BOWER_TRICKS[trumps.top.index(card)]
    for_rank = (card.rank - Rank.NINE) / _RANKS_TO_A_TRICK
    if card.suit == trumps.suit:
        return for_rank + _TRUMP_TRICKS
    if card.rank is Rank.ACE:
        return for_rank + _SIDE_ACE_TRICKS
    return for_rank


def _weakest(cards: Iterable[Card], trumps: Trumps) -> Card:
    return min(cards, key=lambda card: _worth(card, trumps))


def _strongest(cards: Iterable[Card], trumps: Trumps) -> Card:
    return max(cards, key=lambda card: _worth(card, trumps))


def _upcard(view: EuchreView) -> Card:
    return next(event.card for event in view.events if isinstance(event, TurnedUp))


def _makers_call(view: EuchreView) -> Called:
    """Return the call that made trumps, which is the last of the bidding."""
    return next(event for event in reversed(view.events) if isinstance(event, Called))


def _lead(view: EuchreView, seat: int) -> Card:
    """Draw trumps as a maker. Otherwise lead an ace of a side suit, or the weakest card."""
    trumps = view.trick.trumps
    playable = view.playable
    strongest = _strongest(playable, trumps)
    is_maker = team(_makers_call(view).seat) == team(seat)
    if is_maker and trumps.suit_of(strongest) == trumps.suit:
        return strongest
    side_aces = [card for card in playable if card.rank is Rank.ACE and card.suit != trumps.suit]
    return side_aces[0] if side_aces else _weakest(playable, trumps)


def _follow(view: EuchreView, seat: int) -> Card:
    """Try to take a trick that the partner is not winning, as cheaply as is safe."""
    trick = view.trick
    trumps = trick.trumps
    playable = view.playable
    winners = [card for card in playable if trick.would_win(card)]
    if trick.best.seat == partner(seat) or not winners:
        return _weakest(playable, trumps)
    players = 3 if _makers_call(view).bid.alone else 4
    is_last = len(trick.plays) == players - 1
    is_ruffing = trumps.suit_of(winners[0]) != trumps.suit_of(trick.plays[0].card)
    return _weakest(winners, trumps) if is_last or is_ruffing else _strongest(winners, trumps)


def _own_tricks(view: EuchreView, seat: int, suit: Suit) -> float:
    """Return what the seat's best five cards are worth, with the upcard if it would take that."""
    trumps = euchre_trumps(suit)
    upcard = _upcard(view)
    hand = view.cards
    if upcard.suit == suit and seat == view.dealer:
        hand += Cards(upcard)
    worths = sorted(_worth(card, trumps) for card in hand)
    return sum(worths[-len(view.cards) :])


def _likely_tricks(view: EuchreView, seat: int, suit: Suit) -> float:
    """Return the seat's own tricks, allowing for an upcard that goes to another player."""
    tricks = _own_tricks(view, seat, suit)
    upcard = _upcard(view)
    if upcard.suit == suit and seat != view.dealer:
        share = 0.5 if team(seat) == team(view.dealer) else -0.5
        tricks += share * _worth(upcard, euchre_trumps(suit))
    return tricks


def _bid(view: EuchreView, seat: int) -> Bid:
    """Name the best suit on offer if it is good enough, or if passing is not allowed."""
    offered = {bid.suit for bid in view.legal_actions if isinstance(bid, Bid)}
    tricks = {suit: _likely_tricks(view, seat, suit) for suit in Suit if suit in offered}
    best = max(tricks, key=lambda suit: tricks[suit])
    if tricks[best] < _TO_BID and Bid() in view.legal_actions:
        return Bid()
    if _own_tricks(view, seat, best) >= _TO_GO_ALONE:
        return Bid(best, alone=True)
    is_first_round = best == _upcard(view).suit
    if is_first_round and any(_own_tricks(view, seat, suit) >= _TO_GO_ALONE for suit in Suit):
        return Bid()  # Wait for the second round, to go alone in the other suit.
    return Bid(best)
