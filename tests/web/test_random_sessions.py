"""Random messages, dropped connections and waits never leave a table with no way forward.

The real connection code runs on sockets in memory, under a clock that the test moves.
"""

import asyncio
import json
from functools import cache
from unittest.mock import patch

import pytest
from hypothesis import example, given, seed, settings
from hypothesis import strategies as st

from deckkit import blackjack as bj
from deckkit.web.client import Client
from deckkit.web.limits import Limits
from deckkit.web.live import LiveRoom
from deckkit.web.room import Room, bots_for

LIMITS = Limits(
    seats=4, turn_seconds=4, bot_seconds=1, reload_seconds=2, absent_seconds=20, message_burst=999
)
RULES = [
    bj.Rules(),
    bj.Rules(surrender="early", blackjack_pays="4:3", min_bet="1/3"),
    bj.Rules(min_bet=50, dealer_peeks=False),
]
NAMES = ["Ada", "Bob", "Cy"]
# Far longer than a round takes when every hand waits for the timer.
PATIENCE = 120

bots_of = cache(bots_for)


class SteppedLoop(asyncio.SelectorEventLoop):
    now = 0.0

    def time(self):
        return self.now


async def settle():
    for _ in range(8):
        await asyncio.sleep(0)


async def wait(seconds):
    for _ in range(seconds):
        asyncio.get_running_loop().now += 1
        await settle()


class Browser:
    """Stands for both a page and its socket, and knows only what the server has told it."""

    def __init__(self, live, name):
        self.live = live
        self.name = name
        self.token = self.state = self.connection = None

    async def receive(self):
        return await self.packets.get()

    async def send_text(self, text):
        message = json.loads(text)
        if message["type"] == "state":
            self.state = message
        elif message["type"] == "seated":
            self.token = message["token"]

    async def say(self, message):
        if self.connection is None:
            self.packets = asyncio.Queue()
            self.connection = asyncio.create_task(self.live.serve(Client(self, 999)))
            await self.say({"type": "hello", "token": self.token})
        text = json.dumps({"step": self.state and self.state["step"]} | message)
        self.packets.put_nowait({"type": "websocket.receive", "text": text})
        await settle()
        if self.connection.done():
            self.connection.result()  # Shows what the server crashed on.

    async def drop(self):
        if self.connection is not None:
            self.packets.put_nowait({"type": "websocket.disconnect"})
            await self.connection
            self.connection = None

    async def finishes_a_round(self):
        """Do what a willing player would, while no one else does anything."""
        await self.say({"type": "hello", "token": self.token})
        first_round = self.state["round"]
        for _ in range(PATIENCE):
            you = self.state["you"]
            if you is None:
                await self.say({"type": "sit", "name": self.name})
            elif self.state["phase"] == "over":
                own = next(
                    player for player in self.state["players"] if player["name"] == you["name"]
                )
                if own["hands"] and self.state["round"] > first_round:
                    return True
                if you["broke"]:
                    await self.say({"type": "rebuy"})
                elif own["bet"] is None:
                    await self.say({"type": "bet", "amount": you["first_bet"]})
            await wait(1)
        return False


def messages(kind, /, **fields):
    choices = {name: st.sampled_from(values) for name, values in fields.items()}
    return st.fixed_dictionaries({"type": st.just(kind), **choices})


MOVES = st.one_of(
    messages("bet", amount=[None, 50, 1000, "999.99", "1/3"]),
    messages("bet", amount=[None, 1000]),
    messages("bet", amount=[50], step=[-1, 0, None]),
    messages("act", action=[action.value for action in bj.Action]),
    messages("sit", name=NAMES),
    messages("add_bot", kind=["basic", "counter", "dealer"]),
    messages("remove_bot", name=[None, "Basic bot"]),
    st.sampled_from(["withdraw", "rebuy", "leave", "hello"]).map(lambda kind: {"type": kind}),
    st.just("drop"),
    st.sampled_from([1, 3, 5, 25]),
)


async def play(rules, game_id, seated, script, last):
    loop = asyncio.get_running_loop()
    crashes = []
    loop.set_exception_handler(lambda _, context: crashes.append(context))
    live = LiveRoom(Room(bj.Table(rules, rng=game_id), 0, bots_of(rules), LIMITS), analyst=None)
    browsers = [Browser(live, name) for name in NAMES]
    for browser in browsers[:seated]:
        await browser.say({"type": "sit", "name": browser.name})
    for who, move in script:
        if move == "drop":
            await browsers[who].drop()
        elif isinstance(move, int):
            await wait(move)
        else:
            await browsers[who].say(move)

    # A seat or a name may be held by someone else, who is free to stay.
    player = browsers[last]
    player.name = "Newcomer"
    await player.say({"type": "hello", "token": player.token})
    is_shut_out = player.state["you"] is None and not player.state["free_seats"]
    if is_shut_out:
        for browser in browsers:
            await browser.drop()
    assert await player.finishes_a_round()
    assert not crashes
    for browser in browsers:
        await browser.drop()


def run_with_stepped_clock(game):
    with (
        asyncio.Runner(loop_factory=SteppedLoop) as runner,
        patch("deckkit.web.live.monotonic", runner.get_loop().time),
    ):
        runner.run(game)


given_any_game = given(
    rules=st.sampled_from(RULES),
    game_id=st.integers(0, 99),
    seated=st.integers(1, 3),
    script=st.lists(st.tuples(st.integers(0, 2), MOVES), min_size=5, max_size=40),
    last=st.integers(0, 2),
)


@seed(12)
@settings(max_examples=40, deadline=None, database=None)
@given_any_game
@example(rules=RULES[0], game_id=0, seated=1, script=[(0, {"type": "bet", "amount": None})], last=0)
def test_a_willing_player_always_gets_to_play(rules, game_id, seated, script, last):
    run_with_stepped_clock(play(rules, game_id, seated, script, last))


@pytest.mark.slow
@seed(12)
@settings(max_examples=200, deadline=None, database=None)
@given_any_game
def test_a_willing_player_gets_to_play_in_many_more_games(rules, game_id, seated, script, last):
    run_with_stepped_clock(play(rules, game_id, seated, script, last))
