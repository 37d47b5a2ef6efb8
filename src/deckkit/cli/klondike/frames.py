"""The boards within a finish, which the game plays in one step and so gives no views of."""

import attrs

from deckkit import Cards
from deckkit.solitaire import Column, Drew, KlondikeView, Moved, TurnedOver, TurnedUp


def view_after(view: KlondikeView, event: object) -> KlondikeView:
    """Return a view whose piles are as an event leaves them."""
    match event:
        case Drew(cards):
            return attrs.evolve(
                view,
                waste=view.waste + cards,
                stock_size=view.stock_size - len(cards),
                known_stock=view.known_stock[len(cards) :],
            )
        case TurnedOver(pass_number):
            return attrs.evolve(
                view,
                waste=Cards(),
                stock_size=len(view.waste),
                known_stock=view.waste,
                pass_number=pass_number,
            )
        case TurnedUp(card, column):
            tableau = list(view.tableau)
            tableau[column] = Column(tableau[column].face_down - 1, Cards(card))
            return attrs.evolve(view, tableau=tuple(tableau))
        case Moved():
            return _after_move(view, event)
    return view


def _after_move(view: KlondikeView, move: Moved) -> KlondikeView:
    tableau, foundations, waste = list(view.tableau), list(view.foundations), view.waste
    suit = move.cards[0].suit
    if move.source == "waste":
        waste -= move.cards
    elif move.source == "foundation":
        foundations[suit] -= move.cards
    else:
        column = tableau[move.source]
        tableau[move.source] = Column(column.face_down, column.face_up - move.cards)
    if isinstance(move.target, int):
        column = tableau[move.target]
        tableau[move.target] = Column(column.face_down, column.face_up + move.cards)
    else:
        foundations[suit] += move.cards
    return attrs.evolve(view, tableau=tuple(tableau), foundations=tuple(foundations), waste=waste)
