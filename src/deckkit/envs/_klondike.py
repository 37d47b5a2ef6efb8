"""Klondike as numbers."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np

from deckkit import solitaire
from deckkit._support.checks import quote
from deckkit.envs._coding import CARDS, Coding, mark_cards
from deckkit.errors import ArgumentError

if TYPE_CHECKING:
    from numpy.typing import NDArray

_COLUMNS = 7
_PLACES = _COLUMNS + 1
"""Where a card can go: a column, or its foundation."""
_DRAW, _GIVE_UP = CARDS * _PLACES, CARDS * _PLACES + 1
_ROWS = _COLUMNS + 4
_MOST_FACE_DOWN, _STOCK, _MOST_PASSES = 6, 24, 10


class KlondikeCoding(Coding):
    actions = _GIVE_UP + 1
    observation_size = _ROWS * CARDS + _COLUMNS + 2

    def __init__(self, rules: object) -> None:
        if not isinstance(rules, solitaire.KlondikeRules | None):
            raise ArgumentError(f"expected KlondikeRules, not {quote(rules)}")
        self._rules = rules

    def next_round(self, last: solitaire.Klondike | None, game_id: int) -> solitaire.Klondike:
        game = last or solitaire.Klondike(self._rules, rng=game_id)
        if game.turn is not None:
            game.play(solitaire.GiveUp())
        game.deal()
        return game

    def choices(self, view: solitaire.KlondikeView) -> dict[int, object]:
        return {_number_of(action): action for action in view.legal_actions}

    def observe(self, view: solitaire.KlondikeView) -> NDArray[np.float32]:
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

    def describe(self, view: solitaire.KlondikeView) -> str:
        tops = " ".join(str(pile[-1:]) or "--" for pile in view.foundations)
        columns = [
            f"{number}: {'?? ' * column.face_down}{column.face_up}"
            for number, column in enumerate(view.tableau, 1)
        ]
        return "\n".join(
            [f"Stock: {view.stock_size}  Waste: {view.waste[-3:]}  Up: {tops}", *columns]
        )


def _number_of(action: solitaire.KlondikeAction) -> int:
    if isinstance(action, solitaire.Move):
        return action.card.code * _PLACES + (_COLUMNS if action.column is None else action.column)
    return _DRAW if isinstance(action, solitaire.Draw) else _GIVE_UP
