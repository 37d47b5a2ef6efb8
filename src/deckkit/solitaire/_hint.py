"""A hint for Klondike, by rules of thumb and from the view alone.

Following the hints always ends the round. Each move that is hinted makes progress, which is the
first of these that applies, and none of them can go on for ever:

1. a face-down card is turned up;
2. a card leaves the waste;
3. a column that starts with another card than a king is emptied;
4. the foundations grow.

Or else the move prepares for progress, which the very next hint makes. A draw is hinted only while
it leads to a card that is unseen, or that has such a move.
"""

from __future__ import annotations

import reprlib
from collections.abc import Iterator

from deckkit.cards import Card, Rank, Suit
from deckkit.errors import ArgumentError
from deckkit.solitaire._actions import Draw, GiveUp, KlondikeAction, Move
from deckkit.solitaire._rules import cards_that_fit_on, cards_within_reach, next_on_foundation
from deckkit.solitaire._view import Column, KlondikeView


def klondike_hint(view: KlondikeView) -> KlondikeAction:
    """Suggest an action, or :class:`GiveUp` if nothing useful is left.

    This is a :class:`~deckkit.Bot` too, and following it always ends the round. It looks only one
    move ahead, so a round that it would give up can sometimes still be won.

    >>> from deckkit import play_bots, solitaire
    >>> game = solitaire.Klondike(rng=1)
    >>> game.deal()
    >>> print(solitaire.klondike_hint(game.view(0)))
    Ad to foundation
    >>> play_bots(game, solitaire.klondike_hint)
    >>> game.outcome
    'won'
    """
    if not isinstance(view, KlondikeView):
        raise ArgumentError(f"a hint needs a view of Klondike, not {reprlib.repr(view)}")
    if not view.legal_actions:
        raise ArgumentError("a hint needs the player's view of a round that is in play")
    adviser = _Adviser(view)
    move = next(adviser.useful_moves(), None)
    if move is not None:
        return move
    return Draw() if adviser.is_worth_drawing() else GiveUp()


class _Adviser:
    """Judges the legal moves of one view."""

    def __init__(self, view: KlondikeView) -> None:
        self.view = view
        self.waste_top = view.waste[-1] if view.waste else None
        self.column_of = {card: column for column in view.tableau for card in column.face_up}
        self.wanted_on_foundations = {
            next_on_foundation(suit, len(view.foundations[suit])) for suit in Suit
        }
        moves = [action for action in view.legal_actions if isinstance(action, Move)]
        # Where all else is equal, dig into the column that hides the most.
        self.moves = sorted(moves, key=self._cards_hidden_under, reverse=True)

    def useful_moves(self) -> Iterator[Move]:
        """Yield the moves that are worth making, the best first."""
        for is_useful in (
            self._is_safe_on_foundation,
            self._turns_up_a_card,
            self._builds_from_waste,
            self._makes_room_for_a_king,
            self._goes_to_foundation,
            self._frees_a_card_for_foundation,
            self._comes_down_to_hold_a_card,
        ):
            yield from filter(is_useful, self.moves)

    def is_worth_drawing(self) -> bool:
        """Return whether drawing leads to a card that is unseen, or that could be played."""
        view = self.view
        if view.stock_size > len(view.known_stock):
            return True
        playable = set(self.wanted_on_foundations)
        for column in view.tableau:
            playable.update(cards_that_fit_on(column.top))
        for move in filter(self._comes_down, self.moves):
            playable.update(cards_that_fit_on(move.card))
        within_reach = cards_within_reach(
            view.rules, view.pass_number, view.waste, view.known_stock
        )
        return not playable.isdisjoint(within_reach)

    # The kinds of useful move

    def _is_safe_on_foundation(self, move: Move) -> bool:
        """The card goes up, and no card that is left could need it in the tableau."""
        return self._goes_to_foundation(move) and all(
            card.rank is Rank.ACE or card in self.view.foundations[card.suit]
            for card in cards_that_fit_on(move.card)
        )

    def _turns_up_a_card(self, move: Move) -> bool:
        return self._cards_hidden_under(move) > 0

    def _builds_from_waste(self, move: Move) -> bool:
        return move.card == self.waste_top and move.column is not None

    def _makes_room_for_a_king(self, move: Move) -> bool:
        """A column is emptied, when none is empty and a king is waiting for one."""
        view = self.view
        if self._column_started_by(move.card) is None or move.column is None:
            return False
        if any(column.top is None for column in view.tableau):
            return False
        waiting = [*view.waste, *view.known_stock, *self._cards_on_face_down_ones()]
        return any(card.rank is Rank.KING for card in waiting)

    def _goes_to_foundation(self, move: Move) -> bool:
        return move.column is None

    def _frees_a_card_for_foundation(self, move: Move) -> bool:
        """Part of a run moves aside, from a card that can then go up."""
        column = self.column_of.get(move.card)
        if column is None:
            return False
        place = column.face_up.index(move.card)
        return place > 0 and column.face_up[place - 1] in self.wanted_on_foundations

    def _comes_down_to_hold_a_card(self, move: Move) -> bool:
        """A card leaves its foundation, to take the waste's card or one that hides others."""
        if not self._comes_down(move):
            return False
        waiting = [self.waste_top, *self._cards_on_face_down_ones()]
        return any(card in waiting for card in cards_that_fit_on(move.card))

    # Facts about the cards

    def _comes_down(self, move: Move) -> bool:
        return move.card not in self.column_of and move.card != self.waste_top

    def _column_started_by(self, card: Card) -> Column | None:
        """Return the column whose whole run moves with this card, if there is one."""
        column = self.column_of.get(card)
        return column if column is not None and column.face_up[0] == card else None

    def _cards_hidden_under(self, move: Move) -> int:
        """Return how many face-down cards lie right under the card that moves."""
        column = self._column_started_by(move.card)
        return 0 if column is None else column.face_down

    def _cards_on_face_down_ones(self) -> list[Card]:
        return [column.face_up[0] for column in self.view.tableau if column.face_down]
