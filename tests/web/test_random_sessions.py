"""Every game under random comings, goings and moves, with a restart after each."""

from fractions import Fraction
from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from deckkit import poker
from deckkit.web.jobs import WATCHERS, Jobs
from deckkit.web.limits import RefusedError
from tests.web.rooms import HOSTS, OWN_GAMES, Table, text_of

NAMES = ["Ada", "Bob", "Cy"]
PRESETS = [("poker", poker.Rules.preset(name).to_dict()) for name in poker.Rules.presets]
GAMES = [*((name, {}) for name in {*HOSTS, *OWN_GAMES} - {"poker"}), *PRESETS]
GAMES.sort(key=lambda game: game[0])


def do_something(table, random):
    name, turn = random.choice(NAMES), table.state()["turn"]
    roll = random.random()
    if name not in table.outcome["seated"]:
        table.sit(name)
    elif roll < 0.03:
        table.send(name, "leave")
    elif roll < 0.08:
        table.go(name) if name in table.here else table.come(name)
    elif roll < 0.1:
        table.send(name, "add_bot", kind=next(iter(table.host.entry.bots)))
    elif roll < 0.15:
        table.send(name, random.choice(["buy_in", "withdraw", "undo"]))
    elif turn is None and roll < 0.9:
        table.send(name, "ready", wager=random.choice([{"bet": "7.5", "21+3": 1}] * 5 + [None]))
    else:
        states = table.outcome["states"].items()
        for actor, state in states:
            if state["you"] and state["you"]["choices"]:
                table.act(actor, text_of(random.choice(state["you"]["choices"]), random))
                return
        if (deadline := table.outcome["deadline"]) is not None:
            table.now = max(table.now, deadline)
            table.send(WATCHERS, "tick", thought=None)  # As if the bot had failed, which is quick.


def check_chips(table):
    """Each player's chips are whole buy-ins, and what they have won."""
    buy_in = table.host.buy_in(table.room().game.rules)
    for _, chips, net, *_ in table.state()["scores"][1:]:
        assert (Fraction(chips) - Fraction(net)) % buy_in == 0


@pytest.mark.parametrize(("game", "rules"), GAMES, ids=[game for game, _ in GAMES])
@settings(max_examples=2, deadline=None, derandomize=True)
@given(seed=st.integers(0, 2**32))
def test_a_restart_at_any_moment_changes_nothing(game, rules, seed):
    table, random = Table(game, "Ada", rules=rules), Random(seed)
    for _ in range(70):
        try:
            do_something(table, random)
        except RefusedError:
            continue
        arguments = table.text, {"type": "look"}, WATCHERS, list(table.here), table.now
        restarted = Jobs(table.host, table.limits).step(*arguments)
        assert restarted == table.jobs.step(*arguments)
        if game in ("poker", "blackjack") and table.state()["turn"] is None:
            check_chips(table)


def test_a_shuffle_in_mid_round_survives_a_restart():
    rules = poker.Rules.preset("triple-draw").to_dict()
    names = [f"Player {number}" for number in range(6)]
    table = Table("poker", *names, rules=rules)
    table.ready(*names)
    drawn = 0
    while (turn := table.state()["turn"]) is not None:
        choices = table.choices(names[turn])
        is_draw = len(choices) > 3
        drawn += 5 * is_draw
        table.act(names[turn], choices[-1] if is_draw else choices["fold" in choices])
        table.jobs = Jobs(table.host, table.limits)
        assert table.state(names[turn]) == table.send(names[turn], "look")
    assert drawn > 52
