"""Klondike as numbers."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np

from deckkit._core.base_game import rules_for_game
from deckkit._core.coding import CARDS, Coding, mark_cards
from deckkit.solitaire._actions import Draw, GiveUp, KlondikeAction, Move
from deckkit.solitaire._klondike import Klondike
from deckkit.solitaire._rules import KlondikeRules
from deckkit.solitaire._view import KlondikeView

if TYPE_CHECKING:
    from numpy.typing import NDArray

_COLUMNS = 7
_PLACES = _COLUMNS + 1
"""Where a card can go: a column, or its foundation."""
_DRAW, _GIVE_UP = CARDS * _PLACES, CARDS * _PLACES + 1
_ROWS = _COLUMNS + 4
_MOST_FACE_DOWN, _STOCK, _MOST_PASSES = 6, 24, 10


class KlondikeCoding(Coding):
    is_for_one = True
    actions = _GIVE_UP + 1
    observation_size = _ROWS * CARDS + _COLUMNS + 2

    def __init__(self, rules: object) -> None:
        self._rules = rules_for_game(KlondikeRules, rules)

    def next_round(self, last: Klondike | None, game_id: int) -> Klondike:
        game = last or Klondike(self._rules, rng=game_id)
        if game.turn is not None:
            game.play(GiveUp())
        game.deal()
        return game

    def choices(self, view: KlondikeView) -> dict[int, object]:
        return {_number_of(action): action for action in view.legal_actions}

    def observe(self, view: KlondikeView) -> NDArray[np.float32]:
        observation = np.zeros(self.observation_size, np.float32)
        *columns, foundations, waste_top, waste, stock = observation[: _ROWS * CARDS].reshape(
            _ROWS, -1
        )
        for row, column in zip(columns, view.tableau, strict=True):
            mark_cards(row, column.face_up)
        for pile in view.foundations:
            mark_cards(foundations, pile)
        mark_cards(waste_top, view.waste[-1:])
        for row, cards in ((waste, view.waste), (stock, view.known_stock)):
            row[cards.codes] = np.arange(1, len(cards) + 1) / _STOCK
        observation[_ROWS * CARDS :] = [
            *(column.face_down / _MOST_FACE_DOWN for column in view.tableau),
            view.stock_size / _STOCK,
            min(view.pass_number, _MOST_PASSES) / _MOST_PASSES,
        ]
        return observation

    def describe(self, view: KlondikeView) -> str:
        tops = " ".join(str(pile[-1:]) or "--" for pile in view.foundations)
        columns = [
            f"{number}: {'?? ' * column.face_down}{column.face_up}"
            for number, column in enumerate(view.tableau, 1)
        ]
        return "\n".join(
            [f"Stock: {view.stock_size}  Waste: {view.waste[-3:]}  Up: {tops}", *columns]
        )


def _number_of(action: KlondikeAction) -> int:
    if isinstance(action, Move):
        return action.card.code * _PLACES + (_COLUMNS if action.column is None else action.column)
    return _DRAW if isinstance(action, Draw) else _GIVE_UP
