"""The thirteen piles on the table, and what each action does to them.

A layout never changes. An action makes a new one, with copies of the two piles that it touches
and the very same piles elsewhere. So copies of a game, and the positions that undo keeps, can share
a layout at no cost.
"""

from __future__ import annotations

from typing import NamedTuple

from deckkit import packs
from deckkit.cards import Card, Cards, Suit
from deckkit.deck import Deck
from deckkit.pile import Pile
from deckkit.solitaire._actions import Move
from deckkit.solitaire._piles import RestingColumn, RestingFoundation, RestingPile, bits_of
from deckkit.solitaire._rules import COLUMNS, KlondikeRules, cards_within_reach, has_another_pass
from deckkit.solitaire._view import (
    Drew,
    Event,
    Finishing,
    KlondikeView,
    Moved,
    Place,
    TurnedOver,
    TurnedUp,
)

_PACK_SIZE = len(packs.STANDARD)
_NO_CARDS = Cards()
_NO_PILE = RestingPile(Pile())
_NO_FOUNDATIONS = tuple(RestingFoundation(Pile(), suit) for suit in Suit)
_NO_TABLEAU = tuple(RestingColumn(Pile(), index) for index in range(COLUMNS))


class Layout(NamedTuple):
    """Where every card lies. It holds the secrets, so it never leaves the game."""

    rules: KlondikeRules
    tableau: tuple[RestingColumn, ...] = _NO_TABLEAU
    foundations: tuple[RestingFoundation, ...] = _NO_FOUNDATIONS
    """Indexed by suit."""
    stock: RestingPile = _NO_PILE
    waste: RestingPile = _NO_PILE
    pass_number: int = 1

    @classmethod
    def dealt(cls, rules: KlondikeRules, cards: Cards) -> tuple[Layout, list[Event]]:
        """Deal a pack, given top first, in rows that each start one column further right."""
        stock = Pile(cards[::-1], face_down=len(cards))
        piles: list[Pile[Card]] = [Pile() for _ in range(COLUMNS)]
        events: list[Event] = []
        for row in range(COLUMNS):
            for pile in piles[row:]:
                stock.deal(1, to=pile, face_down=True)
            events.append(_turn_up(piles[row], row))
        tableau = tuple(RestingColumn(pile, index) for index, pile in enumerate(piles))
        return cls(rules, tableau, stock=RestingPile(stock)), events

    @classmethod
    def seen_in(cls, view: KlondikeView, deck: Deck) -> Layout:
        """Lay out what a view shows, with the rest of a shuffled deck face down."""
        runs = [column.face_up for column in view.tableau]
        deck.remove(sum([*runs, *view.foundations], view.waste + view.known_stock))
        tableau = [
            RestingColumn(
                Pile(deck.take(column.face_down) + column.face_up, face_down=column.face_down),
                index,
            )
            for index, column in enumerate(view.tableau)
        ]
        foundations = [RestingFoundation(Pile(view.foundations[suit]), suit) for suit in Suit]
        stock = view.known_stock[::-1] or deck.take(view.stock_size)
        piles = RestingPile(Pile(stock, face_down=len(stock))), RestingPile(Pile(view.waste))
        return cls(view.rules, tuple(tableau), tuple(foundations), *piles, view.pass_number)

    # What can be seen and done

    @property
    def on_foundations(self) -> int:
        """How many cards the foundations hold."""
        clubs, diamonds, hearts, spades = self.foundations
        return clubs.size + diamonds.size + hearts.size + spades.size

    @property
    def is_won(self) -> bool:
        return self.on_foundations == _PACK_SIZE

    @property
    def is_tableau_face_up(self) -> bool:
        # The last column hides the most cards, and a loop is quicker than any().
        for column in reversed(self.tableau):  # noqa: SIM110
            if column.pile.face_down:
                return False
        return True

    @property
    def is_stock_known(self) -> bool:
        """Whether the player has seen every card of the stock, as they have after one pass."""
        return self.pass_number > 1 or not self.stock.size

    @property
    def known_stock(self) -> Cards:
        """The stock in the order of drawing, or no cards if the player has not seen them."""
        return Cards(self.stock.pile.cards[::-1]) if self.is_stock_known else _NO_CARDS

    @property
    def can_draw(self) -> bool:
        if self.stock.size:
            return True
        return self.waste.size > 0 and has_another_pass(self.rules, self.pass_number)

    def moves(self) -> list[Move]:
        """Return the legal moves: those to the foundations, then those to each column in turn."""
        moves = self.moves_to_foundations()
        movable = self.waste.top_bit
        for foundation in self.foundations:
            movable |= foundation.top_bit
        for column in self.tableau:
            movable |= column.face_up_bits
        for column in self.tableau:
            for bit, move in column.moves_here:
                if bit & movable and (column.size or not self._starts_a_column(bit)):
                    moves.append(move)
        return moves

    def moves_to_foundations(self) -> list[Move]:
        uncovered = self.waste.top_bit
        for column in self.tableau:
            uncovered |= column.top_bit
        return [
            move
            for foundation in self.foundations
            for bit, move in foundation.moves_here
            if bit & uncovered
        ]

    def may_draw_one_of(self, wanted: int) -> bool:
        """Return whether drawing could bring up one of these cards, for all the player knows."""
        if not self.is_stock_known:
            return True
        within_reach = cards_within_reach(
            self.rules, self.pass_number, self.waste.pile.cards, self.stock.pile.cards[::-1]
        )
        return bool(wanted & bits_of(within_reach))

    def wanted_anywhere(self) -> int:
        """Return the cards that a column or a foundation would take, as :func:`bits_of` does."""
        wanted = self.wanted_on_foundations()
        for column in self.tableau:
            for bit, _ in column.moves_here:
                wanted |= bit
        return wanted

    def wanted_on_foundations(self) -> int:
        """Return the cards that a foundation would take, as :func:`bits_of` does."""
        wanted = 0
        for foundation in self.foundations:
            for bit, _ in foundation.moves_here:
                wanted |= bit
        return wanted

    def _starts_a_column(self, bit: int) -> bool:
        """Return whether a card has none under it, so that an empty column is no better."""
        for column in self.tableau:
            if bit & column.face_up_bits:
                return bit == bits_of(column.pile[:1])
        return False

    # What an action leads to. These take it that the action is legal.

    def after_draw(self) -> tuple[Layout, list[Event]]:
        """Draw from the stock or, if it is empty, turn the waste over."""
        stock, waste = self.stock.to_change(), self.waste.to_change()
        pass_number = self.pass_number
        event: Event
        if self.stock.size:
            count = min(self.rules.draw, self.stock.size)
            stock.deal(count, to=waste)
            event = Drew(Cards(waste.cards[-count:]))
        else:
            waste.deal(len(waste), to=stock, face_down=True)
            pass_number += 1
            event = TurnedOver(pass_number)
        piles = self.tableau, self.foundations, RestingPile(stock), RestingPile(waste)
        return Layout(self.rules, *piles, pass_number), [event]

    def after_move(self, move: Move) -> tuple[Layout, list[Event]]:
        """Move a card with those that lie on it, and turn up the card that this uncovers."""
        suit = move.card.suit
        source = self._place_of(move.card)
        target: Place = "foundation" if move.column is None else move.column
        from_pile = self._pile_at(source, suit).to_change()
        to_pile = self._pile_at(target, suit).to_change()
        face_up = from_pile.face_up
        run = face_up[face_up.index(move.card) :]
        from_pile.move(len(run), to=to_pile)
        events: list[Event] = [Moved(Cards(run), source, target)]
        if isinstance(source, int) and len(run) == len(face_up) and from_pile.face_down:
            events.append(_turn_up(from_pile, source))

        tableau, foundations, waste = list(self.tableau), list(self.foundations), self.waste
        for place, pile in ((source, from_pile), (target, to_pile)):
            if isinstance(place, int):
                tableau[place] = RestingColumn(pile, place)
            elif place == "waste":
                waste = RestingPile(pile)
            else:
                foundations[suit] = RestingFoundation(pile, suit)
        layout = Layout(
            self.rules, tuple(tableau), tuple(foundations), self.stock, waste, self.pass_number
        )
        return layout, events

    def _pile_at(self, place: Place, suit: Suit) -> RestingPile:
        if isinstance(place, int):
            return self.tableau[place]
        return self.waste if place == "waste" else self.foundations[suit]

    def _place_of(self, card: Card) -> Place:
        """Return where a card that can be moved lies."""
        if card is self.waste.top:
            return "waste"
        bit = 1 << card.code
        for index, column in enumerate(self.tableau):
            if bit & column.face_up_bits:
                return index
        return "foundation"


def _turn_up(pile: Pile[Card], column: int) -> TurnedUp:
    pile.flip()
    return TurnedUp(pile.cards[-1], column)


def certain_finish(layout: Layout) -> tuple[Layout, list[Event]] | None:
    """Return the won layout and the way to it, if draws and moves to the foundations alone win.

    A tableau that is all face up is not enough. Drawing three can bury a card that is needed, and
    a limit on passes can run out. So the finish is tried, and is kept only if it wins.
    """
    if not layout.is_tableau_face_up or layout.is_won or _depends_on_unseen_cards(layout):
        return None
    events: list[Event] = [Finishing()]
    while not layout.is_won:
        if moves := layout.moves_to_foundations():
            lowest = min(moves, key=lambda move: move.card.rank.pips)
            layout, happened = layout.after_move(lowest)
        elif layout.may_draw_one_of(layout.wanted_on_foundations()):
            layout, happened = layout.after_draw()
        else:
            return None
        events += happened
    return layout, events


def _depends_on_unseen_cards(layout: Layout) -> bool:
    """Return whether a finish, or the lack of one, would tell the player about the stock."""
    every_card_comes_up = layout.rules.draw == 1 and layout.rules.passes is None
    return not (layout.is_stock_known or every_card_comes_up)
