"""Tables without a server: a clock of the test's own, and jobs that run in this process."""

import json
from pathlib import Path

from deckkit import dumps, loads
from deckkit._frontends.own_game import classes_with
from deckkit.web.games import our_games, own_game
from deckkit.web.jobs import WATCHERS, Jobs
from deckkit.web.limits import Limits
from deckkit.web.room import Room

EXAMPLES = Path(__file__).parents[2] / "examples"
OWN_GAMES = {
    "crazy eights": str(EXAMPLES / "crazy_eights.py"),
    "go fish": str(EXAMPLES / "go_fish.py"),
    "golf": str(EXAMPLES / "golf.py"),
    "briscola": "tests.tricks.own_games:Briscola",
    "pinochle": "tests.tricks.own_games:AskingPinochle",
}
HOSTS = {game.name: game.host for game in our_games()}


def host_of(name):
    if name not in HOSTS:
        HOSTS[name] = own_game(OWN_GAMES[name]).host
    return HOSTS[name]


def with_deck(host, text, deck):
    """Return the text of a table that has not dealt yet, with another deck in its game."""
    fields = json.loads(text)
    game = loads(fields["game"], types=classes_with(host.entry.game_class))
    game._deck = deck
    if hasattr(game._this_round, "shoe"):
        game._this_round.shoe = type(game._this_round.shoe)(game.rules, deck)
    return json.dumps(fields | {"game": dumps(game)})


class Table:
    """People are known by their names, which also stand for the hashes of their tokens."""

    def __init__(self, game, *people, deck=None, rules=None, **limits):
        self.host, self.limits = host_of(game), Limits(**limits)
        self.jobs = Jobs(self.host, self.limits)
        self.text = self.jobs.open(rules or {})
        if deck is not None:
            self.text = with_deck(self.host, self.text, deck)
        self.here, self.now = {WATCHERS}, 1000.0
        self.send(WATCHERS, "wake")
        for name in people:
            self.sit(name)

    def send(self, sender, kind, /, **fields):
        message = {"type": kind, "step": getattr(self, "outcome", {}).get("step"), **fields}
        outcome = self.jobs.step(self.text, message, sender, list(self.here), self.now)
        self.outcome = json.loads(json.dumps(outcome))
        self.text = outcome["text"]
        return self.state(sender)

    def sit(self, name):
        self.send(name, "sit", name=name)
        self.come(name)

    def come(self, name):
        self.here.add(name)
        self.send(WATCHERS, "look")

    def go(self, name):
        self.here.remove(name)
        self.send(WATCHERS, "look")

    def ready(self, *names, **wager):
        for name in names:
            self.send(name, "ready", wager=wager)

    def act(self, name, action):
        return self.send(name, "act", action=action)

    def tick(self):
        """Let the time run to the deadline, and do what is due."""
        self.now = max(self.now, self.outcome["deadline"])
        thought = self.jobs.think(self.text) if self.outcome["needs_bot"] else None
        self.send(WATCHERS, "tick", thought=thought)

    def state(self, name=WATCHERS):
        return self.outcome["states"][name]

    def player(self, name):
        players = [seat["player"] for seat in self.state()["seats"] if seat["player"]]
        return next((player for player in players if player["name"] == name), None)

    def choices(self, name):
        return [choice["text"] for choice in self.state(name)["you"]["choices"]]

    def notes(self, seat):
        return [area["note"] for area in self.state()["areas"] if area["seat"] == seat]

    def room(self):
        """Read the room afresh from its text, as a restart would."""
        return Room.from_text(self.host, self.limits, self.text)


def text_of(choice, random):
    """Return what a page would send for a choice."""
    if "amounts" not in choice:
        return choice["text"]
    least, most = choice["amounts"]
    return f"{choice['text']} {random.choice([least, least, most, random.randint(least, most)])}"
