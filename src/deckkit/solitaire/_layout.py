"""The thirteen piles on the table, and what each action does to them.

A layout never changes. An action makes a new one, with copies of the two piles that it touches
and the very same piles elsewhere. So keeping every layout of a round is cheap, undo is a step back
to the one before, and copies of a game can share them all.
"""

from __future__ import annotations

from collections.abc import Iterable
from copy import copy
from functools import cache

import attrs

from deckkit import Card, Cards, Pile, Suit, packs
from deckkit.solitaire._actions import Move
from deckkit.solitaire._events import Drew, Event, Moved, Place, TurnedOver, TurnedUp
from deckkit.solitaire._rules import (
    COLUMNS,
    KlondikeRules,
    cards_that_fit_on,
    cards_within_reach,
    has_another_pass,
    next_on_foundation,
)

_SUITS = tuple(Suit)
_move = cache(Move)
"""Makes each of the 416 moves only once, since they are listed after every action."""


@attrs.frozen
class Layout:
    """Where every card lies. It holds the secrets, so it never leaves the game."""

    rules: KlondikeRules
    tableau: tuple[Pile[Card], ...]
    foundations: tuple[Pile[Card], ...]
    """Indexed by suit."""
    stock: Pile[Card]
    waste: Pile[Card]
    pass_number: int

    @classmethod
    def empty(cls, rules: KlondikeRules) -> Layout:
        """Make the table as it is before the first deal."""
        return cls(
            rules,
            tableau=tuple(Pile() for _ in range(COLUMNS)),
            foundations=tuple(Pile() for _ in _SUITS),
            stock=Pile(),
            waste=Pile(),
            pass_number=1,
        )

    @classmethod
    def dealt(cls, rules: KlondikeRules, cards: Cards) -> tuple[Layout, list[Event]]:
        """Deal a pack, given top first, in rows that each start one column further right."""
        layout = attrs.evolve(cls.empty(rules), stock=Pile(cards[::-1], face_down=len(cards)))
        events: list[Event] = []
        for row in range(COLUMNS):
            for pile in layout.tableau[row:]:
                layout.stock.deal(1, to=pile, face_down=True)
            events.append(_turn_up(layout.tableau[row], row))
        return layout, events

    # What can be seen and done

    @property
    def is_won(self) -> bool:
        return sum(map(len, self.foundations)) == len(packs.STANDARD)

    @property
    def is_tableau_face_up(self) -> bool:
        return not any(pile.face_down for pile in self.tableau)

    @property
    def is_stock_known(self) -> bool:
        """Whether the player has seen every card of the stock, as they have after one pass."""
        return self.pass_number > 1 or not self.stock

    @property
    def known_stock(self) -> Cards:
        """The stock in the order of drawing, or no cards if the player has not seen them."""
        return Cards(self.stock.cards[::-1] if self.is_stock_known else ())

    @property
    def can_draw(self) -> bool:
        if self.stock:
            return True
        return bool(self.waste) and has_another_pass(self.rules, self.pass_number)

    def moves(self) -> list[Move]:
        """Return the legal moves: those to the foundations, then those to each column in turn."""
        moves = self.moves_to_foundations()
        movable = {pile.top for pile in (self.waste, *self.foundations)}
        for pile in self.tableau:
            movable.update(pile.face_up)
        for column, pile in enumerate(self.tableau):
            top = pile.top
            for card in cards_that_fit_on(top):
                if card in movable and (top is not None or not self._starts_a_column(card)):
                    moves.append(_move(card, column))
        return moves

    def moves_to_foundations(self) -> list[Move]:
        uncovered = {pile.top for pile in (self.waste, *self.tableau)}
        return [_move(card, None) for card in self.wanted_on_foundations() if card in uncovered]

    def may_draw_one_of(self, wanted: Iterable[Card]) -> bool:
        """Return whether drawing could bring up one of these cards, for all the player knows."""
        if not self.is_stock_known:
            return True
        within_reach = cards_within_reach(
            self.rules, self.pass_number, self.waste.cards, self.known_stock
        )
        return not set(wanted).isdisjoint(within_reach)

    def wanted_anywhere(self) -> list[Card]:
        on_tableau = [card for pile in self.tableau for card in cards_that_fit_on(pile.top)]
        return on_tableau + self.wanted_on_foundations()

    def wanted_on_foundations(self) -> list[Card]:
        wanted = map(next_on_foundation, _SUITS, map(len, self.foundations))
        return [card for card in wanted if card is not None]

    def _starts_a_column(self, card: Card) -> bool:
        """Return whether a card has none under it, so that an empty column is no better."""
        return any(pile.cards[:1] == (card,) for pile in self.tableau)

    # What an action leads to. These take it that the action is legal.

    def after_draw(self) -> tuple[Layout, list[Event]]:
        """Draw from the stock or, if it is empty, turn the waste over."""
        stock, waste = copy(self.stock), copy(self.waste)
        pass_number = self.pass_number
        event: Event
        if stock:
            count = min(self.rules.draw, len(stock))
            stock.deal(count, to=waste)
            event = Drew(Cards(waste.cards[-count:]))
        else:
            waste.deal(len(waste), to=stock, face_down=True)
            pass_number += 1
            event = TurnedOver(pass_number)
        layout = Layout(self.rules, self.tableau, self.foundations, stock, waste, pass_number)
        return layout, [event]

    def after_move(self, move: Move) -> tuple[Layout, list[Event]]:
        """Move a card with those that lie on it, and turn up the card that this uncovers."""
        tableau, foundations, waste = list(self.tableau), list(self.foundations), self.waste
        suit = move.card.suit

        def pile_to_change(place: Place) -> Pile[Card]:
            """Put a copy in place of a pile, since earlier layouts share the pile itself."""
            nonlocal waste
            if place == "waste":
                waste = copy(waste)
                return waste
            if place == "foundation":
                foundations[suit] = copy(foundations[suit])
                return foundations[suit]
            tableau[place] = copy(tableau[place])
            return tableau[place]

        source = self._place_of(move.card)
        target: Place = "foundation" if move.column is None else move.column
        pile = pile_to_change(source)
        run = pile.face_up[pile.face_up.index(move.card) :]
        pile.move(len(run), to=pile_to_change(target))
        events: list[Event] = [Moved(Cards(run), source, target)]
        if isinstance(source, int) and pile.face_down and not pile.face_up:
            events.append(_turn_up(pile, source))
        layout = Layout(
            self.rules, tuple(tableau), tuple(foundations), self.stock, waste, self.pass_number
        )
        return layout, events

    def _place_of(self, card: Card) -> Place:
        """Return where a card that can be moved lies."""
        if card == self.waste.top:
            return "waste"
        for column, pile in enumerate(self.tableau):
            if card in pile.face_up:
                return column
        return "foundation"


def _turn_up(pile: Pile[Card], column: int) -> TurnedUp:
    pile.flip()
    return TurnedUp(pile.cards[-1], column)
