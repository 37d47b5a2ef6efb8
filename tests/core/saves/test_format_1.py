"""The files in format_1/ were written by the first release that had saves. Never write them again.

Each must load as the game that its function here makes, and go on in the same way.
"""

import dataclasses
import enum
from collections import Counter, defaultdict, deque
from fractions import Fraction
from pathlib import Path

import numpy as np
import pytest

from deckkit import (
    Card,
    Cards,
    CustomDeck,
    Deck,
    Pile,
    Suit,
    loads,
    packs,
    poker,
    solitaire,
    tricks,
)
from deckkit import blackjack as bj
from tests.tricks.own_games import OhHell

FOLDER = Path(__file__).with_name("format_1")
GAME_ID = 2**100 + 1


def take_turns(game, count):
    """Play by a rule that depends on no bot, nor on the order in which actions are listed."""
    for _ in range(count):
        if game.turn is not None:
            game.play(
                min(game.legal_actions, key=lambda action: ("give" in str(action), str(action)))
            )
    return game


def dealt_from(deck):
    deck.shuffle().discard(deck.take(5)[:3])
    return deck


def blackjack():
    players = [bj.Player("Ada", 500), bj.Player("Zoë", "97.5")]
    table = bj.Table(bj.Rules(decks=1, blackjack_pays="6:5", min_bet=1), players, rng=GAME_ID)
    for _ in range(12):
        table.play_round([5, "1.5"], lambda view: view.legal_actions[1])
    table.deal([5, 2])
    table.play("stand")
    return table


def blackjack_between_rounds():
    table = take_turns(blackjack(), 99)
    table.leave(1)
    table.join(bj.Player("Bo"))
    return table


def poker_table(rules):
    table = poker.Table(rules, [40, 25, 60], names=["Ada", "Bo", "Cy"], rng=GAME_ID)
    table.deal()
    take_turns(table, 99).deal()
    table.play("raise to 6")
    return take_turns(table, 4)


def second_hand(game):
    game.deal()
    take_turns(game, 99).deal()
    return take_turns(game, 7)


def klondike():
    game = solitaire.Klondike(solitaire.KlondikeRules(draw=3), rng=GAME_ID)
    game.deal()
    return take_turns(game, 9)


class Element(enum.Enum):
    FIRE = 1


@dataclasses.dataclass
class Spell:
    element: Element


def values():
    shared = [1]
    return {
        "cards": (Card("Qh"), Cards("As Xr"), Suit.CLUBS),
        "numbers": [2**80, 1.0, 0.25, Fraction(1, 3), np.arange(4).reshape(2, 2), range(3)],
        "containers": [{1}, Counter("aa"), defaultdict(list, a=shared), deque([shared], 2)],
        7: Spell(Element.FIRE),
    }


DECKS = {
    "deck": lambda: dealt_from(Deck(decks=2, jokers=1, rng=GAME_ID)),
    "tarot_deck": lambda: dealt_from(CustomDeck(packs.TAROT, rng=GAME_ID)),
}
GAMES = {
    "blackjack": blackjack,
    "blackjack_between_rounds": blackjack_between_rounds,
    "holdem": lambda: poker_table(poker.Rules(ante=1)),
    "wild_draw": lambda: poker_table(poker.Rules(game="draw", ranking=poker.Wild(jokers=2))),
    "hearts": lambda: second_hand(tricks.Hearts(rng=GAME_ID)),
    "euchre": lambda: second_hand(tricks.Euchre(rng=GAME_ID)),
    "spades": lambda: second_hand(tricks.Spades(rng=GAME_ID)),
    "oh_hell": lambda: second_hand(OhHell(bonus=5, rng=GAME_ID)),
    "klondike": klondike,
}
OTHERS = {"pile": lambda: Pile(Cards("9c 8h 7s"), face_down=1), "values": values}


def sample(name):
    return loads((FOLDER / f"{name}.json").read_bytes(), types=[OhHell, Spell])


def test_every_sample_is_tested():
    assert {path.stem for path in FOLDER.glob("*.json")} == {*DECKS, *GAMES, *OTHERS}


@pytest.mark.parametrize("name", DECKS)
def test_a_deck_goes_on(name):
    loaded, expected = sample(name), DECKS[name]()
    assert loaded.discards == expected.discards
    assert loaded.shuffle_in_discards().cards == expected.shuffle_in_discards().cards


@pytest.mark.parametrize("name", GAMES)
def test_a_game_goes_on(name):
    loaded, expected = sample(name), GAMES[name]()
    assert loaded.view(0) == expected.view(0)
    assert loaded.can_undo == expected.can_undo
    for game in loaded, expected:
        if isinstance(game, solitaire.Klondike):
            game.play("give up")
        take_turns(game, 99)
        if isinstance(game, bj.Table):
            for _ in range(5):
                game.play_round([1, 1], lambda view: view.legal_actions[1])
        else:
            game.deal()
    assert loaded.view(0) == expected.view(0)
    assert getattr(loaded, "stats", None) == getattr(expected, "stats", None)


@pytest.mark.parametrize("name", OTHERS)
def test_a_value_is_the_same(name):
    assert repr(sample(name)) == repr(OTHERS[name]())


def test_a_shared_list_is_still_shared():
    *_, by_key, queue = sample("values")["containers"]
    assert by_key["a"] is queue[0]
