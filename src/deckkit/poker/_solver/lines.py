"""Following a *line* of actions and cards to a decision, and locking how a player acts there.

With a player's strategy locked, the solver finds the counter to it.
"""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, NamedTuple, TypeAlias

import numpy as np

from deckkit._support.checks import listing, quote
from deckkit.cards import Card, Cards, from_codes
from deckkit.errors import ArgumentError, CardError
from deckkit.poker._ranges.range import Range
from deckkit.poker._solver.betting_tree import Decision, StreetTree
from deckkit.poker._solver.boards import Block
from deckkit.poker._solver.walk import GameTree

if TYPE_CHECKING:
    from numpy.typing import NDArray

LocksLike: TypeAlias = Mapping[tuple[str, ...], Mapping[str, Range | str]]

_ROUNDING = 1e-4


class Location(NamedTuple):
    """A decision on one board, as the game stores it: perhaps with its suits renamed."""

    block: Block
    board: int
    decision: Decision
    stored_hands: list[NDArray[np.intp]]
    """By player, the index under which each of their hands is stored there."""


class Followed(NamedTuple):
    location: Location
    board: Cards
    taken: list[tuple[Location, int]]
    """Each decision on the way, and the index of its action."""


def follow(game: GameTree, line: Sequence[object], stack: int) -> Followed:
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
            taken.append((Location(block, index, decision, stored_hands), action))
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
    location = Location(block, index, tree.decisions[position], stored_hands)
    return Followed(location, from_codes(board), taken)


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


def apply_locks(game: GameTree, locks: LocksLike, stack: int) -> None:
    """Fix the strategies in a game that merges no suits."""
    for line, strategy in locks.items():
        if not isinstance(line, tuple) or not isinstance(strategy, Mapping):
            raise ArgumentError(
                "locks must give a strategy for each tuple of actions, as in "
                f"{{('bet 50',): {{'call': 'TT+'}}}}, not {quote({line: strategy})}"
            )
        location, board, _ = follow(game, line, stack)
        decision, tree = location.decision, game.trees[location.block.street]
        hands = game.hands[decision.player]
        is_possible = ~np.isin(hands.cards, board.codes).any(axis=1)
        fixed = np.zeros((len(decision.actions), len(hands)))
        unnamed = list(range(len(decision.actions)))
        for action, frequencies in strategy.items():
            index = action_index(tree, decision, action, stack)
            given = Range(frequencies)
            fixed[index] += given._weights[hands.combos]
            if given and not given._weights[hands.combos[is_possible]].any():
                raise ArgumentError(
                    f"in the lock at {quote(line)}, the player never holds {quote(str(given))}: "
                    "name hands of the range that acts there, or '' for an action never taken"
                )
            unnamed = [other for other in unnamed if other != index]
        left_over = 1 - fixed.sum(axis=0)
        is_wrong = is_possible & ((-left_over if unnamed else abs(left_over)) > _ROUNDING)
        if is_wrong.any():
            hand = is_wrong.argmax()
            cards = from_codes(hands.cards[hand].tobytes())
            raise ArgumentError(
                f"in the lock at {quote(line)}, the frequencies of "
                f"{cards} add up to {1 - left_over[hand]:g}, not 1"
            )
        fixed[unnamed[0] if unnamed else 0] += np.maximum(left_over, 0)
        by_board = game.tables[location.block].locks.setdefault(decision.position, {})
        by_board[location.board] = (fixed / fixed.sum(axis=0)).astype(np.float32)
