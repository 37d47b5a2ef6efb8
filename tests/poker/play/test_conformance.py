"""Every variant does what every game must."""

import copy

from deckkit import Cards, poker
from deckkit._core.event_log import EventLog
from tests.conformance import Conformance
from tests.poker.play.test_table import PINEAPPLE, random_action


class TestHoldem(Conformance):
    seats = 3
    rules = poker.Rules()

    def new_game(self, **source):
        return poker.Table(self.rules, [60] * self.seats, **source)

    def deal(self, game):
        for seat, chips in enumerate(game.stacks):
            if chips < 20:
                game.add_chips(seat, 20)
        game.deal()

    def choose(self, actions, chooser):
        return random_action(actions, chooser)

    def change_secrets(self, game, seat):
        hand = game._this_round
        deck = game._deck
        for player, hole in enumerate(hand.holes):
            if hand.seats[player] != seat:
                cards = bytearray(hole)
                for place, card in enumerate(hole):
                    if card not in hand.face_up[player] and deck._left:
                        cards[place] = deck._left[0]
                        deck._left = deck._left[1:] + bytes([card])
                hand.holes[player] = bytes(cards)

    def cards_in_sight(self, game, seat):
        hand = game._this_round
        own = b"" if seat is None else hand.holes[hand.seats.index(seat)]
        return Cards(list(b"".join([own, hand.board, *hand.face_up, *hand.shown.values()])))

    def test_a_leak_of_private_events_would_be_caught(self, monkeypatch):
        monkeypatch.setattr(EventLog, "seen_by", lambda log, seat: log.with_secrets())
        assert self.leaked_cards(seed=8)

    def test_the_bot_does_not_depend_on_what_it_cannot_see(self):
        bot = poker.Opponent(rng=2)
        for game, _ in self._turns(1, rounds=2):
            twin = copy.deepcopy(game)
            self.change_secrets(twin, game.turn)
            assert twin._this_round.holes != game._this_round.holes
            assert bot.decide(twin.view(game.turn)) == bot.decide(game.view(game.turn))


class TestDraw(TestHoldem):
    rules = poker.Rules(game="draw", limit="fixed-limit", ranking=poker.Wild())


class TestShortDeck(TestHoldem):
    rules = poker.Rules.preset("short-deck")


class TestOmahaHighLow(TestHoldem):
    rules = poker.Rules.preset("omaha-8")


class TestStud(TestHoldem):
    rules = poker.Rules.preset("stud")


class TestStudHighLow(TestHoldem):
    rules = poker.Rules.preset("stud-8").replace(half_bet_reopens=True)


class TestRazz(TestHoldem):
    rules = poker.Rules.preset("razz")


class TestSingleDraw(TestHoldem):
    rules = poker.Rules.preset("single-draw")


class TestTripleDraw(TestHoldem):
    seats = 2
    rules = poker.Rules.preset("triple-draw")


class TestBadugi(TestHoldem):
    rules = poker.Rules.preset("badugi")


class TestPineapple(TestHoldem):
    rules = poker.Rules(game=PINEAPPLE, ranking=poker.CustomRanking(ace="high"))
