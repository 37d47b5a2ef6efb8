"""A computer player for Hearts, which plays by rules of thumb."""

from __future__ import annotations

from bisect import bisect
from collections.abc import Iterable
from typing import cast

from deckkit.cards import SUIT_OF_CODE, Card, Rank, Suit
from deckkit.errors import IllegalActionError
from deckkit.tricks._hearts import (
    JACK_OF_DIAMONDS,
    PASSED_CARDS,
    QUEEN_OF_SPADES,
    HeartsRules,
    HeartsView,
    PassCards,
    penalty,
)
from deckkit.tricks._trick import CODES_BY_SUIT
from deckkit.tricks._trump_tables import any_played
from deckkit.tricks._view import check_view

# An ordinary card's danger is about its rank, from 0 for a two to 12 for an ace. These are not.
_DANGER_OF_QUEEN = 40
_DANGER_OF_SPADE_ABOVE_QUEEN = 30
_DANGER_OF_JACK = -11
_DANGER_OF_DIAMOND_ABOVE_JACK = -10
_WORTH_OF_GUARD = 8
"""Taken off the danger of a low spade, which can be played in place of a high one."""

# The risk of a lead is about the chance that it wins the trick. These leads are worse than any.
_RISK_OF_SURE_WINNER = 2
_RISK_OF_TAKING_QUEEN = 2


def hearts_bot(view: HeartsView) -> Card | PassCards:
    """A bot that passes its riskiest cards, ducks tricks, sheds points and never shoots the moon.

    >>> from deckkit import tricks
    >>> game = tricks.Hearts(rng=1)
    >>> game.deal()
    >>> print(tricks.hearts_bot(game.view(0)))
    pass Jh Kd Ks
    """
    check_view(view, HeartsRules, "Hearts")
    if not view.legal_actions:
        raise IllegalActionError("it is not this seat's turn")
    if view.phase == "pass":
        return PassCards(_worst_first(view, view.cards)[:PASSED_CARDS])
    playable = list(cast("tuple[Card, ...]", view.legal_actions))
    led = view.trick.led
    if led is None:
        played = bytes([play.card.code for trick in view.tricks for play in trick.plays])
        unseen = [codes.translate(None, played + view.cards.code_bytes) for codes in CODES_BY_SUIT]
        queen_is_played = QUEEN_OF_SPADES.code in played
        return min(playable, key=lambda card: _risk_of_leading(card, unseen, queen_is_played))
    if playable[0].suit == led.suit:
        return _follow_suit(view, playable)
    return _worst_first(view, playable)[0]


def _worst_first(view: HeartsView, cards: Iterable[Card]) -> list[Card]:
    queen_is_played = any_played((*view.tricks, view.trick), bytes([QUEEN_OF_SPADES.code]))
    return sorted(cards, key=lambda card: -_danger(view, card, queen_is_played))


def _danger(view: HeartsView, card: Card, queen_is_played: bool) -> float:
    """Return how much the bot wants to be rid of a card."""
    if card.suit is Suit.SPADES and not queen_is_played:
        if card == QUEEN_OF_SPADES:
            return _DANGER_OF_QUEEN
        if card.rank > Rank.QUEEN:
            return _DANGER_OF_SPADE_ABOVE_QUEEN
        return card.rank - _WORTH_OF_GUARD
    if view.rules.jack_of_diamonds and card.suit is Suit.DIAMONDS and card.rank >= Rank.JACK:
        return _DANGER_OF_JACK if card == JACK_OF_DIAMONDS else _DANGER_OF_DIAMOND_ABOVE_JACK
    # Points add to the danger. A long suit lessens it, since there are other cards to play.
    suit_length = view.cards.code_bytes.translate(SUIT_OF_CODE).count(card.suit)
    return card.rank + 2 * penalty(card) - suit_length / 2


def _risk_of_leading(card: Card, unseen_by_suit: list[bytes], queen_is_played: bool) -> float:
    """Return a number that is greater the likelier a lead is to take the trick, or the queen."""
    unseen = unseen_by_suit[card.suit]
    risk = bisect(unseen, card.code) / len(unseen) if unseen else _RISK_OF_SURE_WINNER
    if card.suit is Suit.SPADES and card.rank >= Rank.QUEEN and not queen_is_played:
        risk += _RISK_OF_TAKING_QUEEN
    # Between like risks, prefer the suit that more players can follow.
    return risk - len(unseen) / 50


def _follow_suit(view: HeartsView, playable: list[Card]) -> Card:
    """Choose among cards of the suit led: as a rule, the highest that loses the trick."""
    trick = view.trick
    winners, losers = trick._winners_and_losers(playable)
    if QUEEN_OF_SPADES in losers:
        return QUEEN_OF_SPADES
    winners = [card for card in winners if card != QUEEN_OF_SPADES]
    is_last = len(trick.plays) == len(view.scores) - 1
    if winners and view.rules.jack_of_diamonds and QUEEN_OF_SPADES not in trick.cards:
        if is_last and JACK_OF_DIAMONDS in winners:
            return JACK_OF_DIAMONDS
        if JACK_OF_DIAMONDS in trick.cards:
            return max(winners)

    # Be rid of a high card when the trick can hold no points, or must be taken anyway.
    is_first_trick = not view.tricks
    has_points = any(penalty(play.card) for play in trick.plays)
    if winners and (is_first_trick or (is_last and not (has_points and losers))):
        return max(winners)
    if losers:
        return max(losers, key=lambda card: (card != JACK_OF_DIAMONDS, card))  # Keep the jack.
    return min(winners or playable)
