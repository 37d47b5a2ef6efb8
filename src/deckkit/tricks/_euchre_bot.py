"""A computer player for Euchre."""

from __future__ import annotations

from deckkit.cards import Card, Cards, Rank, Suit
from deckkit.errors import IllegalActionError
from deckkit.tricks._euchre import Bid, Called, EuchreRules, EuchreView, TurnedUp, euchre_trumps
from deckkit.tricks._trick import Trumps, partner, team
from deckkit.tricks._view import check_view

# Rough tricks that a card is worth: the bowers, the other trumps, and an ace of a side suit.
_BOWER_TRICKS, _TRUMP_TRICKS, _ACE_TRICKS = (1.0, 0.85), 0.55, 0.5
_TO_BID, _TO_GO_ALONE = 2.25, 3.1


def euchre_bot(view: EuchreView) -> Card | Bid:
    """A bot that bids on its likely tricks, draws trumps as a maker and never beats its partner.

    It goes alone on a strong hand, and passes the upcard to do so in another suit.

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
    trumps, cards = view.trick.trumps, view.playable
    weakest = min(cards, key=lambda card: _worth(card, trumps))
    if view.phase == "discard":
        return weakest
    calls = [event for event in view.events if isinstance(event, Called)]
    if not view.trick.plays:
        is_maker = team(calls[-1].seat) == team(view.seat)
        best = max(cards, key=lambda card: _worth(card, trumps))
        aces = [card for card in cards if card.rank is Rank.ACE and card.suit != trumps.suit]
        return best if is_maker and trumps.suit_of(best) == trumps.suit else (aces or [weakest])[0]
    winners = [card for card in cards if view.trick.would_win(card)]
    if view.trick.best.seat == partner(view.seat) or not winners:
        return weakest
    is_last = len(view.trick.plays) == len(view.scores) - 1 - calls[-1].bid.alone
    is_ruffing = trumps.suit_of(winners[0]) != trumps.suit_of(view.trick.plays[0].card)
    return (min if is_last or is_ruffing else max)(winners, key=lambda card: _worth(card, trumps))


def _worth(card: Card, trumps: Trumps) -> float:
    if card in trumps.top:
        return _BOWER_TRICKS[trumps.top.index(card)]
    height = (card.rank - Rank.NINE) / 50
    return height + (
        _TRUMP_TRICKS if card.suit == trumps.suit else (_ACE_TRICKS - 0.1) * (card.rank is Rank.ACE)
    )


def _upcard(view: EuchreView) -> Card:
    return next(event.card for event in view.events if isinstance(event, TurnedUp))


def _own_tricks(view: EuchreView, seat: int, suit: Suit) -> float:
    """What the seat's best five cards are worth, with the upcard if it would take that."""
    trumps, upcard = euchre_trumps(suit), _upcard(view)
    hand = view.cards + (Cards(upcard) if upcard.suit == suit and seat == view.dealer else ())
    return sum(sorted(_worth(card, trumps) for card in hand)[-len(view.cards) :])


def _likely_tricks(view: EuchreView, seat: int, suit: Suit) -> float:
    """The seat's own tricks, allowing for an upcard that goes to its partner or an opponent."""
    tricks, upcard = _own_tricks(view, seat, suit), _upcard(view)
    if upcard.suit == suit and seat != view.dealer:
        share = 0.5 if team(seat) == team(view.dealer) else -0.5
        tricks += share * _worth(upcard, euchre_trumps(suit))
    return tricks


def _bid(view: EuchreView, seat: int) -> Bid:
    offered = {bid.suit for bid in view.legal_actions if isinstance(bid, Bid)}
    tricks = {suit: _likely_tricks(view, seat, suit) for suit in Suit if suit in offered}
    best = max(tricks, key=lambda suit: tricks[suit])
    if tricks[best] < _TO_BID and Bid() in view.legal_actions:
        return Bid()
    if _own_tricks(view, seat, best) >= _TO_GO_ALONE:
        return Bid(best, alone=True)
    is_first_round = best == _upcard(view).suit
    if is_first_round and any(_own_tricks(view, seat, suit) >= _TO_GO_ALONE for suit in Suit):
        return Bid()
    return Bid(best)
