"""Small games that between them use every part of the kit."""

import importlib.util
import sys
from enum import Enum

import attrs

from deckkit import CardGame, Cards, GameRules, Zone, move, packs
from tests.programs import EXAMPLES


def example(name):
    """Import a file of the examples folder under its own name, so that its classes pickle."""
    spec = importlib.util.spec_from_file_location(name, EXAMPLES / f"{name}.py")
    module = sys.modules[name] = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    return module


crazy_eights = example("crazy_eights")
CrazyEights, EightsRules = crazy_eights.CrazyEights, crazy_eights.EightsRules


@attrs.frozen
class JumbleRules(GameRules):
    players: int = 3
    copies: int = 1
    ranks: int = 4
    moves: int = 30


class Jumble(CardGame[JumbleRules]):
    """Cards go every way that they can, in sight and out of it."""

    stock = Zone()
    pile = Zone(seen_by="all")
    hand = Zone(seen_by="owner", per_seat=True)
    row = Zone(per_seat=True)

    @property
    def pack(self):
        return Cards([packs.STANDARD[: 4 * self.rules.ranks]] * self.rules.copies)

    def setup(self):
        self.stock.deal(2, to=self.hand)
        self.stock.deal(1, to=self.row)
        self.left = self.rules.moves

    def options(self, seat):
        yield from (self.draw(), self.refill(), self.steal(), self.mix())
        for card in self.hand[seat]:
            yield from (self.lay(card), self.hide(card), self.give(card), self.flash(card))
        if self.pile:
            yield from (self.take(), self.bury())
        for place in range(len(self.row[seat])):
            yield from (self.peek(place), self.lift(place))

    def go_on(self):
        self.left -= 1
        if not self.left:
            self.end_round([sum(card.code for card in hand) for hand in self.hand])
        self.pass_turn()

    @move
    def draw(self, seat):
        self.stock.deal(min(1, len(self.stock)), to=self.hand[seat])
        self.go_on()

    @move
    def refill(self, seat):
        self.stock.refill_from(self.pile, keep=1)
        self.go_on()

    @move
    def steal(self, seat):
        other = self.hand[self.left_of(seat)]
        other.shuffle()
        other.deal(min(1, len(other)), to=self.hand[seat])
        self.go_on()

    @move
    def mix(self, seat):
        self.row[seat].shuffle()
        self.go_on()

    @move
    def lay(self, seat, card):
        self.hand[seat].move(card, to=self.pile)
        self.go_on()

    @move
    def hide(self, seat, card):
        self.hand[seat].move(card, to=self.row[seat], into=0)
        self.go_on()

    @move
    def give(self, seat, card):
        self.hand[seat].move(card, to=self.hand[self.left_of(seat)])
        self.go_on()

    @move
    def flash(self, seat, card):
        self.hand[seat].show(card, to=self.left_of(seat))
        self.go_on()

    @move
    def take(self, seat):
        self.pile.deal(1, to=self.hand[seat])
        self.go_on()

    @move
    def bury(self, seat):
        self.pile.move(self.pile.top, to=self.stock, into=0)
        self.go_on()

    @move
    def peek(self, seat, place):
        self.row[seat].show(at=place, to=seat)
        self.go_on()

    @move
    def lift(self, seat, place):
        self.row[seat].move(at=place, to=self.hand[seat])
        self.go_on()


class Beast(Enum):
    MOUSE = 1
    CAT = 2
    WOLF = 3
    BEAR = 4


@attrs.frozen
class DuelRules(GameRules):
    players: int = 3
    target: int = 1000


class Duel(CardGame[DuelRules, Beast]):
    """Everyone picks a beast in secret. Each scores the strength of theirs, times its stake."""

    stock = Zone()
    hand = Zone(seen_by="owner", per_seat=True)
    arena = Zone(seen_by="all", per_seat=True)
    pack = list(Beast) * 4

    def setup(self):
        self.stock.deal(3, to=self.hand)
        self.stakes = []
        self.choose_in_secret(then=self.fight)

    def options(self, seat):
        return [self.send(beast, stake) for beast in self.hand[seat] for stake in (1, 2)]

    @move
    def send(self, seat, beast, stake):
        self.hand[seat].move(beast, to=self.arena[seat])
        self.stakes.append(stake)
        self.add_points(seat, beast.value * stake, "strength")

    def fight(self):
        if not self.hand[0]:
            self.end_round()
        self.choose_in_secret(then=self.fight)
