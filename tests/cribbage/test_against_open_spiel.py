"""Cribbage, move for move against OpenSpiel's.

There the first seat deals, and a seat with no cards passes too. OpenSpiel scores a flush in the
crib without the starter, which is a house rule here.
"""

import random

import pytest

from deckkit import Cards, Deck, packs
from deckkit.cribbage import Cribbage, CribbageRules

pyspiel = pytest.importorskip("pyspiel", reason="OpenSpiel is in the dev extra")


def number(card):
    return card.suit * 13 + card.rank.pips - 1


def their_actions(state):
    """Return the legal actions by their cards. A pass has none."""
    return {
        frozenset(Cards(state.action_to_string(action).split()[1:])): action
        for action in state.legal_actions()
    }


def their_scores(state):
    line = next(line for line in str(state).splitlines() if line.startswith("Scores:"))
    dealers, *others = map(int, line.split()[1:])
    return (*others, dealers)


def compare(players, seed):
    chooser = random.Random(seed)
    cards = chooser.sample(list(packs.STANDARD), 52)
    game = Cribbage(CribbageRules(players=players, short_crib_flush=True), deck=Deck.stacked(cards))
    game.deal()
    state = pyspiel.load_game("cribbage", {"players": players}).new_initial_state()
    for zone in (game.hand[-1], *game.hand[:-1], game.crib):
        for card in zone:
            state.apply_action_with_legality_check(number(card))
    choices = []
    for _ in range(players):
        action = chooser.choice(game.legal_actions)
        choices.append((game.legal_actions, action))
        game.play(action)
    for legal, action in (choices[-1], *choices[:-1]):
        theirs = their_actions(state)
        assert theirs.keys() == {frozenset(each.values()) for each in legal}
        state.apply_action(theirs[frozenset(action.values())])
    state.apply_action_with_legality_check(number(game.starter.top))
    while game.turn is not None:
        action = chooser.choice(game.legal_actions)
        if action.name == "lay":
            pass_while_forced(state)
            assert state.current_player() == (game.turn + 1) % players
            assert their_scores(state) == game.scores
            theirs = their_actions(state)
            assert theirs.keys() == {frozenset(each.values()) for each in game.legal_actions}
            state.apply_action(theirs[frozenset(action.values())])
        game.play(action)
    pass_while_forced(state)
    assert "Round: 1" in str(state)
    assert their_scores(state) == game.scores


def pass_while_forced(state):
    while not state.is_chance_node() and state.action_to_string(state.legal_actions()[0]) == "Pass":
        state.apply_action(state.legal_actions()[0])


@pytest.mark.parametrize("players", [2, 3, 4])
@pytest.mark.parametrize("hands", [50, pytest.param(1000, marks=pytest.mark.slow)])
def test_the_same_moves_are_legal_and_score_the_same(players, hands):
    for seed in range(hands):
        compare(players, seed)
