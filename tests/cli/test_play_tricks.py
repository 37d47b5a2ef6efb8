"""``play_tricks`` with games that the terminal has never seen."""

import dataclasses
import enum
import io
import itertools
import re
import sys

import attrs
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from deckkit import ArgumentError, Card, Cards, IllegalActionError, Suit, packs, tricks
from deckkit.cli import play_tricks
from tests.cli.keyboard import lines
from tests.tricks.deals import first_card

ANY_NUMBER = list(range(1, 14))


@pytest.fixture
def play(monkeypatch, capsys):
    """Deal a hand and type these answers, and return what was shown."""
    monkeypatch.setenv("COLUMNS", "80")
    for name in ("FORCE_COLOR", "TTY_COMPATIBLE"):
        monkeypatch.delenv(name, raising=False)

    def run(game, *answers, bots=first_card, player="Ada"):
        monkeypatch.setattr(sys, "stdin", io.StringIO(lines(1, *answers)))
        play_tricks(game, bots, player=player)
        return capsys.readouterr().out

    return run


class OneHand(tricks.TrickGame):
    """A point for each trick, and a match of one hand."""

    hand_size = 3

    def __init__(self):
        super().__init__(None, rng=1)

    def score(self):
        takers = [trick.best.seat for trick in self.tricks]
        return [takers.count(seat) for seat in range(self.seats)]

    @property
    def winners(self):
        best = max(self.scores)
        return tuple(seat for seat, score in enumerate(self.scores) if score == best > 0)


@attrs.frozen
class Promised:
    seat: int
    count: int


class OhHell(OneHand):
    seats, hand_size, stock_size = 3, 7, 1

    def begin(self):
        self.set_trumps(tricks.Trumps(self.stock[0].suit))
        self.ask(self.left_of(self.dealer), "bid", range(8))

    def decide(self, seat, action):
        self.announce(Promised(seat, action))
        if seat == self.dealer:
            self.start_play(self.left_of(seat))
        else:
            self.ask(self.left_of(seat), "bid", range(8))


class Briscola(OneHand):
    seats, hand_size, stock_size = 2, 3, 34
    pack = Cards([card for card in packs.STANDARD if str(card)[0] not in "89T"])

    def begin(self):
        self.announce(tricks.TurnedUp(self.stock[-1]))
        self.set_trumps(tricks.Trumps(self.stock[-1].suit, order="A 3 K Q J 7 6 5 4 2"))
        self.start_play(self.left_of(self.dealer))

    def playable(self, seat):
        return self.hands[seat]

    def after_trick(self, winner):
        for seat in (winner, self.left_of(winner)):
            self.draw_from_stock(seat)


class Pinochle(OneHand):
    pack, hand_size = packs.PINOCHLE, 12

    def begin(self):
        self.ask(0, "trumps", Suit)

    def decide(self, seat, action):
        self.set_trumps(tricks.Trumps(action, order="A T K Q J 9"))
        self.start_play(seat)


def offering(options, phase="call", events=()):
    """Return a game that first asks seat 0 to choose among ``options(hand)``."""

    class Offer(OneHand):
        hand_size = 7
        chosen = None

        def begin(self):
            for event in events:
                self.announce(event)
            self.ask(0, phase, options(self.view(0).cards))

        def decide(self, seat, action):
            self.chosen = action
            self.start_play(seat)

    return Offer()


def test_oh_hell(play):
    game = OhHell()
    out = play(game, 9, 2, *ANY_NUMBER * 7)
    assert out.startswith("Oh Hell.")
    assert "'9' is not legal: choose 0 to 7." in out
    assert "Ada: promised 2.\nWest: promised 0.\nEast: promised 0." in out
    assert f"Trumps: {game.stock[0].suit.label}\n" in out
    assert "the match." in out


def test_briscola_shows_the_stock_and_only_the_persons_draws(play):
    out = play(Briscola(), *[1] * 20)
    assert re.findall(r"Stock: (\d+)", out) == [str(count) for count in range(34, 0, -2)]
    assert out.count("You draw") == 17
    assert out.count("draw") == 17
    assert out.count("takes it.") == 20


def test_pinochle_shows_the_hand_in_its_own_order(play):
    game = Pinochle()
    out = play(game, "hearts", *ANY_NUMBER * 12)
    hand = re.findall(r"(\w+)([♣♦♥♠])", re.findall("Your cards: (.*)", out)[1])
    assert hand == sorted(hand, key=lambda card: ("♣♦♠♥".index(card[1]), "9JQK10A".index(card[0])))
    assert len(game.tricks) == 12


@pytest.mark.parametrize("seats", [1, 2, 5, 6, 17])
def test_any_number_of_seats(play, seats):
    game = type("Crowd", (OneHand,), {"seats": seats})()
    out = play(game, *ANY_NUMBER * 3)
    assert out.count("takes it.") == 3
    assert "Trumps" not in out


def test_a_large_table_has_a_row_for_each_seat(play):
    game = type("Crowd", (OneHand,), {"seats": 17})()
    assert re.search(r"\nBot 16 +0 +0\b", play(game))


def test_the_person_may_have_any_seat(play):
    out = play(OhHell(), 3, bots=[first_card, None, first_card])
    assert "East: promised 0." in out[: out.index("Your bid")]
    assert "Ada: promised 3." in out


def test_a_game_that_was_left_goes_on(play):
    game = OhHell()
    play(game, 2, "q")
    assert "the match." in play(game, *ANY_NUMBER * 7)


def test_help_and_hints_come_from_the_docstring_and_the_bot(play):
    out = play(OneHand(), "help", "hint", bots=lambda view: str(view.playable[-1]))
    assert "A point for each trick, and a match of one hand." in out
    assert re.search(r"\[3\](\S+)\n(?s:.*)Hint: play \1\.", out)


def test_undo_in_a_users_game(play):
    game = OhHell()
    out = play(game, "undo", 2, 1, "undo", "undo", 5)
    assert out.count("nothing to undo in this hand") == 1
    assert game.events[0] == Promised(0, 5)


def test_undo_leaves_the_bots_actions_if_the_person_has_made_none(play):
    game = OhHell()
    out = play(game, "undo", bots=[first_card, first_card, None])
    assert "nothing to undo" in out
    assert game.turn == 2


class Call(enum.Enum):
    PASS = 1
    NO_TRUMPS = 2


@attrs.frozen
class Bury:
    cards: Cards


@dataclasses.dataclass(frozen=True)
class Contract:
    level: int
    suit: Suit


def pairs(hand):
    return [Bury(Cards(pair)) for pair in itertools.combinations(hand, 2)]


@pytest.mark.parametrize(
    ("options", "shown", "answer", "position"),
    [
        (lambda hand: ["Pass", "Play on"], "Your call: Pass or Play on?", "play  ON", 1),
        (lambda hand: ["pass", *range(20, 61)], "pass or 20 to 60?", "21", 2),
        (lambda hand: Call, "[2] no trumps", "2", 1),
        (lambda hand: Call, "[2] no trumps", "No Trumps", 1),
        (lambda hand: [False, True], "[2] yes", "yes", 1),
        (
            lambda hand: [Contract(1, Suit.CLUBS), None],
            "[1] contract (level 1; suit clubs)",
            "1",
            0,
        ),
        (lambda hand: ["stay", "quit"], "[2] quit", "2", 1),  # Typing it would end the session.
        (lambda hand: ["hint", "u", "?"], "[2] u", "2", 1),
        (lambda hand: [*hand, "keep"], "or the card, or answer keep:", "3", 2),
        (lambda hand: [*hand, 1, 2], "[9] 2", "9", 8),  # A number could be a place or an action.
        (pairs, "Call which two cards?", "3, 1", 1),
        (lambda hand: (packs.STANDARD - hand)[:2], "[2] ", "2", 1),  # Cards on the table.
    ],
)
def test_any_kind_of_action_can_be_chosen(play, options, shown, answer, position):
    game = offering(options)
    out = play(game, "nonsense", answer)
    assert shown in out
    assert "'nonsense' is not legal: choose " in out
    assert game.chosen == list(options(game.view(0).cards))[position]


def test_a_read_hook_that_fails_on_a_typo_is_a_refusal(play):
    game = OhHell()
    game.read = int
    assert "'two' is not legal" in play(game, "two")


@attrs.frozen
class MeldShown:
    seat: int
    cards: Cards
    is_doubled: bool


@attrs.frozen
class Redealt:
    pass


@pytest.mark.parametrize(
    ("event", "line"),
    [
        (MeldShown(2, Cards("Qs Jd"), False), "North: meld shown (cards Q♠ J♦; is doubled no)."),
        (Contract(3, Suit.HEARTS), "Contract (level 3; suit hearts)."),
        (Redealt(), "Redealt."),
        (Promised(99, 1), "Promised (seat 99; count 1)."),
        ("The kitty is empty.", "The kitty is empty."),
        (("kitty", Card("2c")), "kitty, 2♣"),
        ({"pot": 3}, "pot: 3"),
        (Call.NO_TRUMPS, "no trumps"),
    ],
)
def test_any_event_is_shown_readably(play, event, line):
    assert f"\n{line}\n" in play(offering(list, events=[event]))


def test_a_users_text_stays_text(play):
    text = "[bold]x[/bold]\x1b[2J\u202e"
    game = offering(lambda hand: [text, "other"], phase=text, events=[text, Promised(0, text)])
    out = play(game, "nonsense", player=text)
    assert "\x1b" not in out
    assert "\u202e" not in out
    assert "[bold]x[/bold]?[2J?: promised [bold]x[/bold]?[2J?." in out


@settings(max_examples=25, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(
    st.sampled_from([OhHell, Briscola, Pinochle, lambda: offering(pairs), tricks.Hearts]),
    st.lists(st.text(max_size=6) | st.sampled_from([*"123", "1 2", "As", "undo"]), max_size=8),
)
def test_no_answer_crashes_the_terminal(play, new_game, answers):
    assert "Game ID" in play(new_game(), *answers)


@pytest.mark.parametrize(
    ("game", "bots", "message"),
    [
        (OhHell, first_card, "expected a game"),
        (OhHell(), [None, first_card], "has 3 seats"),
        (OhHell(), [first_card] * 3, "exactly one None"),
        (OhHell(), [None, None, first_card], "exactly one None"),
        (OhHell(), None, "expected a bot"),
    ],
)
def test_bad_arguments_are_refused(game, bots, message):
    with pytest.raises(ArgumentError, match=message):
        play_tricks(game, bots)


def test_a_finished_match_is_refused():
    game = OneHand()
    game.end_hand([1, 0, 0, 0])
    with pytest.raises(IllegalActionError, match="match is over"):
        play_tricks(game, first_card)
