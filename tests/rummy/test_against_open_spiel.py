"""Gin Rummy, move for move against OpenSpiel's.

OpenSpiel has no big gin and no undercut on a tie, and offers the last upcard: those are rules here.
It also lets a player discard the card just taken, so that move is left out of its lists.
"""

import random
from collections import Counter

import pytest

from deckkit import Cards, Deck, kit, packs
from deckkit.rummy import GinRules, GinRummy, deadwood

pyspiel = pytest.importorskip("pyspiel", reason="OpenSpiel is in the dev extra")

TAKE, DRAW, PASS, KNOCK, FIRST_MELD = range(52, 57)
UTILS = pyspiel.gin_rummy.GinRummyUtils(13, 4, 10)
RULES = GinRules(target=10**6, big_gin_bonus=None, tie_undercuts=False, last_upcard=True)


def number(card):
    return "scdh".index(str(card)[1]) * 13 + card.rank.pips - 1


NUMBERED = {number(card): card for card in packs.STANDARD}


def knocks(state, taken):
    if KNOCK not in state.legal_actions():
        return set()
    cards = [NUMBERED[action] for action in state.child(KNOCK).legal_actions()]
    return {f"knock {card}" for card in cards if card != taken}


def their_actions(state, game):
    legal = state.legal_actions()
    if game.phase == "last upcard":
        return {"pass", "take"} if knocks(state, game.pile.top) else {"pass"}
    names = {TAKE: "take", DRAW: "draw", PASS: "pass"}
    names |= {at: f"discard {card}" for at, card in NUMBERED.items() if card != game.taken}
    return {names[action] for action in legal if action in names} | knocks(state, game.taken)


def misses_a_knock(state, game):
    """Whether OpenSpiel refuses a knock that its own count of the ten cards left allows.

    It chooses the melds of eleven cards first and the discard after, which is not always best.
    """
    if game.phase != "discard" or KNOCK in state.legal_actions():
        return False
    hand = set(state.legal_actions())
    return any(UTILS.min_deadwood(list(hand - {card})) <= game.knock_limit for card in hand)


def lay_down(state, game, knocker):
    """Lay the knocker's melds, which OpenSpiel takes in pieces of up to five cards."""
    route = ("hand", knocker), ("melds", knocker)
    for event in game.events:
        if isinstance(event, kit.Moved) and (event.source, event.target) == route:
            cards = sorted(map(number, event.cards))
            while cards:
                size = 3 if len(cards) > 5 else 5
                state.apply_action_with_legality_check(FIRST_MELD + UTILS.meld_to_int(cards[:size]))
                del cards[:size]
    state.apply_action_with_legality_check(PASS)


def best_defence(state, knocker):
    """Try every way to lay off and meld, and return the least that the knocker can gain."""
    if state.is_terminal():
        return state.returns()[knocker]
    return min(best_defence(state.child(action), knocker) for action in state.legal_actions())


def compare(seed):
    """Play a hand in both, and return how it ended."""
    chooser, oklahoma = random.Random(seed), seed % 3 == 0
    cards = chooser.sample(list(packs.STANDARD), 52)
    game = GinRummy(RULES.replace(oklahoma=oklahoma), deck=Deck.stacked(cards))
    game.deal()
    state = pyspiel.load_game("gin_rummy", {"oklahoma": oklahoma}).new_initial_state()
    stock, skill = map(number, cards), chooser.choice([0.5, 0.9, 1])
    patient_seats = range(seed // 3 % 3)
    while (seat := game.turn) is not None:
        while state.is_chance_node():
            state.apply_action(next(stock))
        is_at_wall = game.phase == "last upcard"
        assert state.current_player() == seat
        if state.current_phase() == pyspiel.gin_rummy.KNOCK:  # It took the last upcard.
            offered = {NUMBERED[action] for action in state.legal_actions()} - {game.taken}
            assert set(game.legal_actions) == set(map(game.knock, offered))
        elif misses_a_knock(state, game):
            return "missed knock"
        else:
            assert set(map(str, game.legal_actions)) == their_actions(state, game)
        is_careful = chooser.random() < skill
        action = game.bot(game.view(seat)) if is_careful else chooser.choice(game.legal_actions)
        may_wait = seat in patient_seats and action.name == "knock" and len(game.stock) > 4
        if may_wait and deadwood(Cards(list(game.hand[seat])) - action.arguments):
            action = game.discard(*action.arguments)  # Waiting leads to gins and undercuts.
        game.play(action)
        if action.name == "knock" and KNOCK in state.legal_actions():
            state.apply_action(KNOCK)
        plain = {"take": KNOCK if is_at_wall else TAKE, "draw": DRAW, "pass_": PASS}
        theirs = plain.get(action.name) or number(*action.arguments)
        state.apply_action_with_legality_check(theirs)
    if action.name != "knock":
        assert state.is_terminal()
        assert tuple(state.returns()) == game.scores == (0, 0)
        return "wall"
    knocker = [event.seat for event in game.events if isinstance(event, kit.Acted)][-1]
    lay_down(state, game, knocker)
    assert best_defence(state, knocker) == game.scores[knocker] - game.scores[1 - knocker]
    reasons = [event.reason for event in game.events if isinstance(event, kit.Scored)]
    return reasons[-1] if reasons else "tie"


@pytest.mark.parametrize("hands", [50, pytest.param(600, marks=pytest.mark.slow)])
def test_the_same_moves_are_legal_and_score_the_same(hands):
    endings = Counter(map(compare, range(hands)))
    assert endings.keys() >= {"wall", "deadwood", "gin", "undercut"}
    assert endings["missed knock"] < hands / 40
