"""The public conformance suite fails for games that leak on purpose."""

import copy

import attrs
import pytest

from deckkit import Cards, Deck, testing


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
