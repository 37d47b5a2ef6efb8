"""The Tarot example, refereed from what it prints, without the library's cards."""

import re
import runpy
import sys

import pytest

from deckkit import RandomStream
from deckkit.packs import TarotCard
from tests.programs import EXAMPLES, run

EXAMPLE = runpy.run_path(str(EXAMPLES / "tarot.py"))
SUIT_ORDER = "ace two three four five six seven eight nine ten jack knight queen king"
OUDLERS = {"1 of trumps", "21 of trumps", "Excuse"}


def suit(name):
    return name.partition(" of ")[2]


def height(name):
    word = name.split()[0]
    return int(word) if word.isdigit() else SUIT_ORDER.split().index(word)


def worth(name):
    """Count as players do: the honours' whole values, less half a point for each card."""
    honours = {"king": 5, "queen": 4, "knight": 3, "jack": 2}
    return (5 if name in OUDLERS else honours.get(name.split()[0], 1)) - 0.5


def offence(name, hand, before):
    """Name the rule that playing this card breaks, if it breaks one."""
    before = [other for other in before if other != "Excuse"]
    if name == "Excuse" or not before:
        return None
    led, held = suit(before[0]), {suit(other) for other in hand}
    if led in held and suit(name) != led:
        return "did not follow suit"
    if led not in held and "trumps" in held and suit(name) != "trumps":
        return "did not trump"
    if suit(name) == "trumps":
        to_beat = max([0] + [height(other) for other in before if suit(other) == "trumps"])
        best = max(height(other) for other in hand if suit(other) == "trumps")
        if height(name) < to_beat < best:
            return "did not overtrump"
    return None


@pytest.fixture(params=range(40))
def output(request, monkeypatch, capsys):
    monkeypatch.setattr(sys, "argv", ["tarot.py", "--game-id", str(request.param)])
    EXAMPLE["main"]()
    return capsys.readouterr().out


def test_a_hand_is_played_and_counted_by_the_rules(output):
    lines = re.findall(r"Trick +\d+  (.*)\. Seat (\d) wins", output)
    tricks = [(re.findall(r"(\d): ([^,]+)", plays), winner) for plays, winner in lines]
    dog = re.search(r"The dog: (.*)\.", output)[1].split(", ")
    hands = {seat: [dict(plays)[seat] for plays, _ in tricks] for seat in "0123"}
    assert len(tricks) == 18
    assert len(set(dog).union(*hands.values())) == 78

    leader = "0"
    takers_cards = list(dog)
    exchanged = 0
    for number, (plays, winner) in enumerate(tricks):
        names = [name for _, name in plays]
        assert "".join(seat for seat, _ in plays) == "0123012"[int(leader) :][:4]
        for place, (seat, name) in enumerate(plays):
            assert offence(name, hands[seat][number:], names[:place]) is None
        suits = [suit(name) for name in names if name != "Excuse"]
        winning_suit = "trumps" if "trumps" in suits else suits[0]
        best = max((name for name in names if suit(name) == winning_suit), key=height)
        assert dict(plays)[winner] == best
        leader = winner
        if winner == "0":
            takers_cards += names
        if "Excuse" in names and number < 17:
            taker_played_it = dict(plays)["0"] == "Excuse"
            if taker_played_it:
                takers_cards.append("Excuse")
                exchanged = -0.5
            elif winner == "0":
                takers_cards.remove("Excuse")
                exchanged = 0.5

    taker, defenders = re.search(r"has (\S+) points, and the defenders (\S+)\.", output).groups()
    assert float(taker) == sum(map(worth, takers_cards)) + exchanged
    assert float(taker) + float(defenders) == 91
    needed = {0: 56, 1: 51, 2: 41, 3: 36}[len(OUDLERS & set(takers_cards))]
    assert f"needs {needed}, and {'wins' if float(taker) >= needed else 'loses'}." in output


@pytest.mark.parametrize("seed", range(5))
def test_every_card_that_breaks_no_rule_may_be_played(seed):
    for game_id in range(100 * seed, 100 * seed + 100):
        deck = EXAMPLE["CustomDeck"](EXAMPLE["packs"].TAROT, rng=game_id).shuffle()
        hand, before = list(deck.take(5)), deck.take(game_id % 4)
        names, names_before = list(map(str, hand)), list(map(str, before))
        legal = EXAMPLE["legal_cards"](hand, dict(enumerate(before)))
        allowed = {name for name in names if offence(name, names, names_before) is None}
        assert set(map(str, legal)) == allowed


class FirstChoice(RandomStream):
    def below(self, bound):
        return 0


@pytest.mark.parametrize(
    ("first_lead", "winners"), [("king of clubs", [0, 0]), ("ace of clubs", [3, 3])]
)
def test_the_excuse_wins_the_last_trick_only_to_complete_a_slam(first_lead, winners):
    names = [[first_lead, "Excuse"]]
    names += [[f"{rank} of clubs", f"{rank} of hearts"] for rank in (2, 3, 4)]
    hands = [[TarotCard(name) for name in hand] for hand in names]
    assert [winner for _, winner in EXAMPLE["play_tricks"](hands, FirstChoice(0))] == winners


def test_it_runs_as_a_program():
    assert run(EXAMPLES / "tarot.py", "--game-id", 7).stdout.endswith("Game ID: 7\n")
