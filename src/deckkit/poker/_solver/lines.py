"""Following a line of actions and cards through a game, to the decision that it leads to."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from deckkit._support.checks import listing, quote
from deckkit.cards import Card, Cards, from_codes
from deckkit.errors import ArgumentError, CardError
from deckkit.poker._solver.betting_tree import Decision, StreetTree
from deckkit.poker._solver.boards import Block
from deckkit.poker._solver.walk import Game

if TYPE_CHECKING:
    from numpy.typing import NDArray


class Place(NamedTuple):
    """A decision on one board, as the game stores it: perhaps with its suits renamed."""

    block: Block
    board: int
    decision: Decision
    stored_hands: list[NDArray[np.intp]]
    """By player, the index under which each of their hands is stored there."""


class Followed(NamedTuple):
    place: Place
    board: Cards
    taken: list[tuple[Place, int]]
    """Each decision on the way, and the index of its action."""


def follow(game: Game, line: Sequence[object], stack: int) -> Followed:
    """Follow a line, or raise saying what could have come next."""
    block, index, position = game.first, 0, 0
    board = block.boards[0]
    stored_cards = block.symmetries[0][0].cards
    stored_hands = block.symmetries[0][0].hands
    taken = []
    for step in line:
        tree = game.trees[block.street]
        if decision := tree.decisions.get(position):
            action = action_index(tree, decision, step, stack)
            taken.append((Place(block, index, decision, stored_hands), action))
            position = decision.options.start + action
            continue
        if block.is_last or position in tree.folds:
            raise ArgumentError(f"the hand is over before {quote(step)}")
        card = _next_card(step, board)
        board += bytes([card])
        symmetry = min(block.symmetries[index], key=lambda each: each.cards[stored_cards[card]])
        stored_cards = symmetry.cards[stored_cards]
        stored_hands = [new[old] for new, old in zip(symmetry.hands, stored_hands, strict=True)]
        block, position = block.following[index], tree.ends.index(position)
        index = [stored[-1] for stored in block.boards].index(stored_cards[card])
    tree = game.trees[block.street]
    if position not in tree.decisions:
        is_over = block.is_last or position in tree.folds or stack in tree.states[position].added
        why = "the betting is over" if is_over else "a card comes next, such as '2c'"
        raise ArgumentError(f"no one acts after {quote(list(line))}: {why}")
    place = Place(block, index, tree.decisions[position], stored_hands)
    return Followed(place, from_codes(board), taken)


def action_index(tree: StreetTree, decision: Decision, text: object, stack: int) -> int:
    """Find an action by its text, by its first word if that is enough, or as ``"all in"``."""
    words = " ".join(str(text).lower().replace("-", " ").split())
    last = len(decision.actions) - 1
    if words == "all in" and tree.states[decision.options.stop - 1].added[decision.player] == stack:
        return last
    if words == "call" and "check" in decision.actions:  # As a table writes a check.
        words = "check"
    found = [
        index
        for index, action in enumerate(decision.actions)
        if words in (action, action.split()[0], action.replace(" to", ""))
        or words == action.replace("bet", "raise to")
    ]
    if len(found) != 1:
        choices = listing(map(repr, decision.actions))
        raise ArgumentError(f"{quote(text)} is not one action of the tree here: choose {choices}")
    return found[0]


def _next_card(step: object, board: bytes) -> int:
    try:
        card = Card(str(step))
    except CardError:
        raise ArgumentError(f"a card comes next, such as '2c', not {quote(step)}") from None
    if card.is_joker or card.code in board:
        raise CardError(f"{card} cannot be dealt to the board {from_codes(board)}")
    return card.code
