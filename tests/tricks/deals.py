"""Trick games with cards of the tests' choosing."""

from deckkit import Cards, Deck


def in_dealing_order(hands):
    """Return the cards that deal these hands, the first to the dealer's left."""
    return Cards([card for cards in zip(*map(Cards, hands), strict=True) for card in cards])


def dealt_game(kind, rules, hands, rest=""):
    game = kind(rules, deck=Deck.stacked(in_dealing_order(hands) + rest))
    game.deal()
    return game


def first_card(view):
    return view.legal_actions[0]
