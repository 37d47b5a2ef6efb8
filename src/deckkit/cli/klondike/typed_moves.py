"""Reading the short moves that people type, such as ``w 3``, ``35`` or ``7h 8s``.

A move says what is moved and, if it likes, where to. It is matched against the legal moves, so no
rule is decided here.
"""

import re
from collections.abc import Sequence

from deckkit import Card, CardError, IllegalActionError, Rank
from deckkit._support.checks import listing, quote
from deckkit.cli.shared.terminal import Terminal
from deckkit.solitaire import KlondikeView, Move

_WORD = re.compile(r"\w+ of \w+|[^\s,>-]+")
_TWO_PILES = re.compile(r"[1-7wf][1-7f]")
_FILLER = {"move", "from", "the", "to", "on", "onto", "column", "col"}
_WASTE = {"w", "waste"}
_FOUNDATIONS = {"f", "foundation", "foundations"}
_COLUMNS = {str(column + 1): column for column in range(7)}


def as_typed(move: Move) -> str:
    """Return what to type for a move."""
    card = move.card.symbol[:-1] + move.card.suit.letter
    return f"{card} {'f' if move.column is None else move.column + 1}"


class MoveReader:
    """Finds the legal move that an answer means, or raises saying why there is none."""

    def __init__(self, terminal: Terminal, view: KlondikeView) -> None:
        self._terminal = terminal
        self._view = view
        self._moves = [action for action in view.legal_actions if isinstance(action, Move)]

    def read(self, answer: str) -> Move:
        words = [word for word in _WORD.findall(answer.lower()) if word not in _FILLER]
        if len(words) == 1 and _TWO_PILES.fullmatch(words[0]):
            words = list(words[0])
        try:
            match words:
                case [word] if word in _FOUNDATIONS:
                    return self._any_to_foundation()
                case [source]:
                    return self._to_best_place(self._cards_at(source))
                case [source, target]:
                    return self._to(self._cards_at(source), self._column_at(target))
        except CardError:
            pass
        raise IllegalActionError(
            f"{quote(answer)} is not a move: try 3 5, w f or 7h, or ? for help"
        )

    def _cards_at(self, word: str) -> Sequence[Card]:
        """Return the cards that the first word of a move may stand for, bottom first."""
        view = self._view
        foundation_tops = [cards[-1] for cards in view.foundations if cards]
        cards: Sequence[Card]
        if word in _WASTE:
            cards, if_empty = view.waste[-1:], "the waste is empty"
        elif word in _FOUNDATIONS:
            cards, if_empty = foundation_tops, "the foundations are empty"
        elif word in _COLUMNS:
            cards, if_empty = view.tableau[_COLUMNS[word]].face_up, f"column {word} is empty"
        else:
            card = _card(word)
            in_tableau = any(card in column.face_up for column in view.tableau)
            if not (in_tableau or card in view.waste[-1:] or card in foundation_tops):
                raise IllegalActionError(f"the {self._name(card)} is covered or face down")
            return [card]
        if not cards:
            raise IllegalActionError(if_empty)
        return cards

    def _column_at(self, word: str) -> int | None:
        """Return the column that the second word stands for, or ``None`` for a foundation."""
        view = self._view
        if word in _FOUNDATIONS:
            return None
        if word in _COLUMNS:
            return _COLUMNS[word]
        if word in _WASTE:
            raise IllegalActionError("no card can be moved to the waste: u takes a move back")
        card = _card(word)
        tops = [column.top for column in view.tableau]
        if card in tops:
            return tops.index(card)
        if any(card in cards[-1:] for cards in view.foundations):
            return None
        raise IllegalActionError(f"the {self._name(card)} is not on top of a column or foundation")

    def _any_to_foundation(self) -> Move:
        moves = [move for move in self._moves if move.column is None]
        if not moves:
            raise IllegalActionError("no card can go to a foundation")
        return min(moves, key=lambda move: move.card.rank.pips)

    def _to_best_place(self, cards: Sequence[Card]) -> Move:
        """Choose the foundation if it can be, or else the longest run and the leftmost column."""
        moves = [move for move in self._moves if move.card in cards]
        if not moves:
            what = f"the {self._name(cards[0])}" if len(cards) == 1 else "that run"
            raise IllegalActionError(f"{what} has nowhere to go")
        return min(moves, key=lambda move: (move.column is not None, cards.index(move.card)))

    def _to(self, cards: Sequence[Card], column: int | None) -> Move:
        moves = [move for move in self._moves if move.card in cards and move.column == column]
        if not moves:
            raise IllegalActionError(self._why_not(cards, column))
        if len(moves) > 1:  # Two foundations of one colour can stand at the same height.
            raise IllegalActionError(f"say which card: {listing(map(as_typed, moves))}")
        return moves[0]

    def _why_not(self, cards: Sequence[Card], column: int | None) -> str:
        if column is None:
            return self._why_not_on_foundation(cards[-1])
        target = self._view.tableau[column]
        place = f"column {column + 1}"
        if cards[0] in target.face_up:
            return f"that is in {place} already"
        if target.top is None:
            return f"{place} is empty, and takes only a king that does not start a column already"
        if target.top.rank is Rank.ACE:
            return f"{place} ends in an ace, which takes no card"
        color = "black" if target.top.color == "red" else "red"
        rank = _rank_with(target.top.rank.pips - 1)
        return f"{place} ends in the {self._name(target.top)}, so it takes a {color} {rank.label}"

    def _why_not_on_foundation(self, card: Card) -> str:
        foundation = self._view.foundations[card.suit]
        if card in foundation:
            return f"the {self._name(card)} is on its foundation already"
        wanted = Card(_rank_with(len(foundation) + 1), card.suit)
        if card == wanted:
            return f"the {self._name(card)} is covered"
        return f"the {self._name(card)} must wait: its foundation takes the {self._name(wanted)}"

    def _name(self, card: Card) -> str:
        return self._terminal.cards([card]).plain


def _card(word: str) -> Card:
    card = Card(word)
    if card.is_joker:
        raise CardError("Klondike has no jokers")
    return card


def _rank_with(pips: int) -> Rank:
    return next(rank for rank in Rank if rank.pips == pips)
