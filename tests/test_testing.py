"""The public conformance suite fails for games that leak on purpose."""

import copy

import attrs
import pytest

from deckkit import CardGame, Cards, Deck, Zone, move, rummy, solitaire, testing, tricks
from tests.kit.games import Duel
from tests.tricks.own_games import Briscola


@attrs.frozen
class View:
    seat: int | None
    cards: Cards
    leak: object
    game_class: type = attrs.field(eq=False)
    rules = None
    events = ()

    def sample_game(self, rng):
        game = self.game_class(rng=rng)
        game.deal()
        if self.seat is not None:
            game.hands[self.seat] = self.cards
        game.fit(self.leak)
        return game


class HighCard:
    """Two seats each get three cards, and the first ends the round by playing one."""

    def __init__(self, rng=None):
        self.deck, self.turn, self.hands = Deck(rng=rng), None, [Cards(), Cards()]

    def deal(self):
        self.hands, self.turn = list(self.deck.reset().shuffle().deal(2, 3)), 0

    @property
    def legal_actions(self):
        return list(self.hands[0])

    def play(self, _):
        self.turn = None

    def view(self, seat):
        return View(seat, Cards() if seat is None else self.hands[seat], self.leak(), type(self))

    def leak(self):
        return None

    def fit(self, leak):
        """Make a sampled game agree with what has leaked."""


class ShowsEveryHand(HighCard):
    def leak(self):
        return tuple(self.hands)


class ShowsOneHandAsText(HighCard):
    def leak(self):
        return str(self.hands[1])

    def fit(self, leak):
        self.hands[1] = Cards(leak)


class ShowsTheDeck(HighCard):
    def leak(self):
        return copy.copy(self.deck)


class ShowsTheGameId(HighCard):
    def leak(self):
        return self.deck.game_id


def check_for_leaks(game_class):
    class Suite(testing.Conformance):
        seats = 2

        def new_game(self, **source):
            return game_class(**source)

    Suite().test_no_view_leads_to_the_deck_or_the_game()
    Suite().test_each_seat_is_dealt_something_that_no_one_else_knows()


@pytest.mark.parametrize(
    ("game_class", "fault"),
    [
        (ShowsEveryHand, "gives away the hand of seat 0"),
        (ShowsOneHandAsText, "gives away the hand of seat 1"),
        (ShowsTheDeck, "holds a Deck"),
        (ShowsTheGameId, "holds the game ID"),
    ],
)
def test_a_leak_is_found(game_class, fault):
    check_for_leaks(HighCard)
    with pytest.raises(AssertionError, match=fault):
        check_for_leaks(game_class)


class Honest(CardGame):
    """Each seat in turn draws or buries a card, or asks for a rank as in Go Fish."""

    stock = Zone()
    hand = Zone(seen_by="owner", per_seat=True)
    buried = Zone()

    def setup(self):
        self.stock.deal(4, to=self.hand)
        self.moves = 0

    def options(self, seat):
        yield self.draw()
        for card in self.hand[seat]:
            yield from (self.bury(card), self.ask(card.rank))

    @move
    def draw(self, seat):
        self.stock.deal(1, to=self.hand[seat])
        self.go_on(seat)

    @move
    def bury(self, seat, card):
        self.hand[seat].move(card, to=self.buried)
        self.go_on(seat)

    @move
    def ask(self, seat, rank):
        other = self.hand[self.left_of(seat)]
        if cards := [card for card in other if card.rank is rank]:
            other.move(cards, to=self.hand[seat], face_up=True)
        else:
            self.announce("Go fish.")
        self.go_on(seat)

    def go_on(self, seat):
        self.moves += 1
        if self.moves == 12:
            self.end_round([sum(card.code for card in hand) for hand in self.hand])
        self.pass_turn()
        self.leak(seat)

    def leak(self, seat):
        pass


class KeepsTheNextCard(Honest):
    def leak(self, seat):
        self.next_card = self.stock.top


class KeepsDeadwood(Honest):
    def leak(self, seat):
        self._deadwood = sum(card.rank.pips for card in self.hand[1])


class AnnouncesACardLate(Honest):
    def leak(self, seat):
        if self.moves == 11:
            self.announce(f"The bottom card is {self.stock[0]}.")


class AnnouncesAColour(Honest):
    def leak(self, seat):
        if self.stock.top.code % 2:
            self.announce("Feeling lucky?")


class ScoresAHiddenHand(Honest):
    def leak(self, seat):
        self.add_points(0, len({card.suit for card in self.hand[0]}))


class OffersOnlyGoodDraws(Honest):
    def options(self, seat):
        draw, *others = super().options(seat)
        return others if others and self.stock.top.code % 2 else [draw, *others]


class KeepsTheBuriedCard(Honest):
    def leak(self, seat):
        self.last_buried = self.buried[-1:]


class ShowsASecretChoice(Duel):
    def play(self, action):
        super().play(action)
        self.last_stake = action.arguments[1]


@attrs.frozen
class Said:
    what: object


class NamesACardInAHand(Briscola):
    def begin(self):
        self.announce(Said(self.hands[1][0]))
        super().begin()


class CountsTrumps(Briscola):
    def after_trick(self, winner):
        super().after_trick(winner)
        self.announce(Said(sum(card.suit is self.trick.trumps.suit for card in self.hands[0])))


class AnnouncesADiscard(tricks.TrickGame):
    hand_size = 3

    def begin(self):
        self.ask(0, "swap", self.hands[0])

    def decide(self, seat, action):
        self.announce(Said(action))
        self.start_play(0)

    def score(self):
        return [0] * 4


def watch(game_class, *meant):
    class Suite(testing.Conformance):
        game = game_class
        tells = meant

    Suite().test_no_seat_learns_of_cards_that_it_has_not_seen()


@pytest.mark.parametrize(
    ("game_class", "fault"),
    [
        (KeepsTheNextCard, r"seat 0 learns .* after action 1 .* attribute next_card"),
        (KeepsDeadwood, r"seat 0 learns .* attribute _deadwood"),
        (AnnouncesACardLate, r"after action 11 .*The bottom card"),
        (AnnouncesAColour, "Feeling lucky"),
        (ScoresAHiddenHand, r"seat 1 learns .* scores"),
        (OffersOnlyGoodDraws, "its options are"),
        (KeepsTheBuriedCard, r"bury .* attribute last_buried"),
        (ShowsASecretChoice, r"secret choice early: the attribute last_stake"),
        (NamesACardInAHand, r"learns .* at the deal .* Said"),
        (CountsTrumps, r"seat 1 learns .* Said"),
        (AnnouncesADiscard, r"seat 1 learns .* after action 1 .* Said"),
    ],
)
def test_a_leak_of_one_card_or_less_is_found(game_class, fault):
    with pytest.raises(AssertionError, match=fault):
        watch(game_class)


def test_what_is_meant_to_be_told_is_allowed_and_nothing_more():
    class LeaksTwice(KeepsTheNextCard):
        def leak(self, seat):
            super().leak(seat)
            self.bottom = self.stock[0]

    watch(Honest)
    watch(KeepsTheNextCard, "next_card")
    watch(AnnouncesAColour, "draw", "bury", "ask")
    watch(CountsTrumps, "Said")
    with pytest.raises(AssertionError, match="add 'bottom'"):
        watch(LeaksTwice, "next_card")


class Endless(Honest):
    def options(self, seat):
        return [self.ask(card.rank) for card in Cards("2c 3c")]

    def go_on(self, seat):
        self.pass_turn()


class OftenOverAtOnce(Honest):
    """Most deals end the round, and the second round ends the match."""

    @property
    def winners(self):
        return (0,) if self.rounds_dealt == 2 and self.turn is None else ()

    def setup(self):
        super().setup()
        if self.stock.top.code % 3:
            self.end_round([1, 0])


class TestARoundThatNeverEnds(testing.Conformance):
    game = Endless


@pytest.mark.slow
class TestAGameThatRandomPlaySeldomScoresIn(testing.Conformance):
    game = rummy.GinRummy


class TestRoundsAndMatchesThatEndEarly(testing.Conformance):
    game = OftenOverAtOnce


@pytest.mark.slow
class TestOneOfOursFromItsClass(testing.Conformance):
    game = solitaire.Klondike
