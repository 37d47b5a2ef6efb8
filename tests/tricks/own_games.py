"""Trick games as users would write them, with nothing about saving or undo."""

import attrs

from deckkit import Cards, packs, tricks


@attrs.frozen
class OhHellRules:
    bonus: int = 10


@attrs.frozen
class Promised:
    seat: int
    count: int


class OhHell(tricks.TrickGame[OhHellRules, int]):
    """The hands get shorter, and a bid that is made twice running earns the bonus twice."""

    seats = 3
    stock_size = 1
    someone_bid_nothing = False

    def __init__(self, bonus, **source):
        super().__init__(OhHellRules(bonus), **source)
        self.made_last_time = set()

    def deal(self):
        if self.turn is None:
            self.hand_size = 4 - self.hands_dealt % 2
        super().deal()

    def begin(self):
        self.bids = {}
        self.set_trumps(tricks.Trumps(self.stock[0].suit))
        self.ask(self.left_of(self.dealer), "bid", range(self.hand_size + 1))

    def decide(self, seat, action):
        self.bids[seat] = action
        if action == 0:
            self.someone_bid_nothing = True
        self.announce(Promised(seat, action))
        if seat == self.dealer:
            self.start_play(self.left_of(seat))
        else:
            self.ask(self.left_of(seat), "bid", range(self.hand_size + 1))

    def score(self):
        takers = [trick.best.seat for trick in self.tricks]
        made = {seat for seat, bid in self.bids.items() if takers.count(seat) == bid}
        points = [takers.count(seat) for seat in range(self.seats)]
        for seat in made:
            points[seat] += self.rules.bonus * (2 if seat in self.made_last_time else 1)
        self.made_last_time = made
        return points


class Briscola(tricks.TrickGame):
    """For two, with 40 cards. No one need follow suit, and each trick is followed by a draw."""

    seats, hand_size, stock_size = 2, 3, 34
    pack = Cards([rank + suit for rank in "234567JQKA" for suit in "cdhs"])

    def begin(self):
        self.set_trumps(tricks.Trumps(self.stock[-1].suit, order="A 3 K Q J 7 6 5 4 2"))
        self.start_play(self.left_of(self.dealer))

    def playable(self, seat):
        return self.hands[seat]

    def after_trick(self, winner):
        self.draw_from_stock(winner)
        self.draw_from_stock(self.left_of(winner))

    def score(self):
        values = {"A": 11, "3": 10, "K": 4, "Q": 3, "J": 2}
        points = [0, 0]
        for trick in self.tricks:
            points[trick.best.seat] += sum(values.get(str(card)[0], 0) for card in trick.cards)
        return points


class AskingPinochle(tricks.TrickGame):
    """Pinochle's pack and order. The winner of each trick, the last too, may end the hand."""

    pack = packs.PINOCHLE
    hand_size = 3

    def begin(self):
        self.set_trumps(tricks.Trumps(order="A T K Q J 9"))
        super().begin()

    def after_trick(self, winner):
        self.ask(winner, "claim", ["go on", "stop"])

    def decide(self, seat, action):
        if action == "stop":
            self.end_hand([-1] * self.seats)
        else:
            self.start_play(seat)

    def score(self):
        return [len(self.tricks)] * self.seats
