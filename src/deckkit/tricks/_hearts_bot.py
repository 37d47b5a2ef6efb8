"""A computer player for Hearts."""

from __future__ import annotations

from deckkit.cards import Card, Cards, Rank, Suit
from deckkit.errors import IllegalActionError
from deckkit.tricks._hearts import (
    JACK,
    PASSED_CARDS,
    QUEEN,
    HeartsRules,
    HeartsView,
    PassCards,
    penalty,
)
from deckkit.tricks._view import check_view


def hearts_bot(view: HeartsView) -> Card | PassCards:
    """A bot that passes its dangers, ducks tricks, sheds points, and never tries for the moon.

    >>> game = tricks.Hearts(rng=1)
    >>> game.deal()
    >>> print(tricks.hearts_bot(game.view(0)))
    pass Jh Kd Ks
    """
    check_view(view, HeartsRules, "Hearts")
    if not view.legal_actions:
        raise IllegalActionError("it is not this seat's turn")
    gone = Cards([card for trick in (*view.tricks, view.trick) for card in trick.cards])
    by_danger = sorted(view.cards, key=lambda card: -_danger(view, card, QUEEN in gone))
    if view.phase == "pass":
        return PassCards(by_danger[:PASSED_CARDS])
    cards, led = view.playable, view.trick.led
    if led is None:
        return min(cards, key=lambda card: _risk_of_leading(view, card, gone))
    if cards[0].suit != led.suit:
        return next(card for card in by_danger if card in cards)
    return _follow(view, cards)


def _danger(view: HeartsView, card: Card, queen_is_gone: bool) -> float:
    if card.suit is Suit.SPADES and not queen_is_gone:  # Low spades guard against the queen.
        return 40 if card == QUEEN else 30 if card.rank > Rank.QUEEN else card.rank - 8
    if view.rules.jack_of_diamonds and card.suit is Suit.DIAMONDS and card.rank >= Rank.JACK:
        return -10 - (card == JACK)
    held = sum(other.suit is card.suit for other in view.cards)
    return card.rank + 2 * penalty(card) - held / 2


def _risk_of_leading(view: HeartsView, card: Card, gone: Cards) -> float:
    suit = [Card(rank, card.suit) for rank in Rank]
    others = [other for other in suit if other not in gone and other not in view.cards]
    wins = sum(other < card for other in others) / len(others) if others else 2
    draws_queen = card.suit is Suit.SPADES and QUEEN not in gone and card.rank >= Rank.QUEEN
    return wins + 2 * draws_queen - len(others) / 50


def _follow(view: HeartsView, cards: Cards) -> Card:
    trick, is_last = view.trick, len(view.trick.plays) == len(view.scores) - 1
    losers = [card for card in cards if not trick.would_win(card)]
    if QUEEN in losers:
        return QUEEN
    winners = [card for card in cards if trick.would_win(card) and card != QUEEN]
    is_clean = not any(map(penalty, trick.cards))
    if winners and view.rules.jack_of_diamonds and QUEEN not in trick.cards:
        if is_last and JACK in winners:
            return JACK
        if JACK in trick.cards:
            return max(winners)
    if winners and (not view.tricks or (is_last and (is_clean or not losers))):
        return max(winners)  # A free chance to be rid of a high card.
    return max(losers, key=lambda card: (card != JACK, card)) if losers else min(winners or cards)
