"""``deckkit play FILE``, and the screen of any kit game."""

import re
import shlex
import signal
import sys
from pathlib import Path

import pytest

from deckkit import Cards, cribbage, loads, play_bots, rummy
from deckkit.cli.shared import interrupts
from tests.cli.keyboard import lines
from tests.kit.games import CrazyEights, EightsRules
from tests.programs import EXAMPLES

EIGHTS = EXAMPLES / "crazy_eights.py"
KIT_GAMES = Path(__file__).parents[1] / "kit" / "games.py"
ADA = ["--player", "Ada", "--game-id", 1]
TINY = """\
from deckkit import CardGame, Zone, move

class Tiny(CardGame):
    stock = Zone()
    hand = Zone(seen_by="owner", per_seat=True)

    def setup(self):
        self.stock.deal(2, to=self.hand)

    def options(self, seat):
        return [self.bid(count) for count in range(3)]

    @move
    def bid(self, seat, count):
        self.announce("As two 8s are out, so be it.")
        self.pass_turn()

    @staticmethod
    def bot(view):
        return "bid 0"
"""
WHIST = """\
import attrs
from deckkit import GameRules, tricks

@attrs.frozen
class WhistRules(GameRules):
    worth: int = 1

class Whist(tricks.TrickGame[WhistRules, int]):
    seats, hand_size = 2, 2

    def score(self):
        return [self.rules.worth] * 2
"""


@pytest.fixture(autouse=True)
def _in_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", sys.path.copy())
    # Running KIT_GAMES loads this module anew, and other tests need the first one back.
    monkeypatch.setitem(sys.modules, "crazy_eights", sys.modules["crazy_eights"])


def written(text, name="game.py"):
    Path(name).write_text(text)
    return name


def saved_game(*types):
    return loads(Path("save.json").read_text(), types=types)["game"]


def test_a_turn_shows_the_table_and_tells_what_happened(deckkit):
    out = deckkit("play", EIGHTS, *ADA, typed=lines(1, "hint", 9, "2d", 2)).out
    game = CrazyEights(rng=1)
    game.deal()
    assert (
        f"North: score 0; dealer; hand (5 cards)\nStock: 41 cards\nPile: {game.pile.top.symbol}"
        in out
    )
    assert re.search(r"Your hand: .*\[1\]5♠ \[2\]K♠\n", out)
    assert "Hint: shed " in out
    assert "Give one of the numbers" in out
    assert "'2d' is not legal" in out
    assert "Ada sheds K♠.\nNorth " in out


@pytest.mark.parametrize("answer", ["2", "ks", "K♠", "shed Ks", "SHED king of spades"])
def test_an_action_is_chosen_by_number_or_in_any_notation(deckkit, answer):
    assert "Ada sheds K♠." in deckkit("play", EIGHTS, *ADA, typed=lines(1, answer)).out


def test_a_match_is_played_to_its_end(deckkit):
    out = deckkit("play", EIGHTS, *ADA, "--target", 1, typed=lines(*[1] * 100)).out
    winner, points = re.search(r"(\w+) scores (\d+) for going out\.", out).groups()
    assert f"{winner} wins the match." in out
    assert re.search(rf"This round .*\b{points}\b", out)
    assert "North draws a card from the stock." in out
    assert re.search(r"Press Enter: 1\nAda draws \w+. from the stock\.", out)


def test_a_wild_card_alone_is_asked_about_and_with_its_suit_is_played(deckkit):
    def has_eight(game_id):
        game = CrazyEights(rng=game_id)
        game.deal()
        return "8s" in map(str, game.hand[0])

    game_id = next(filter(has_eight, range(100)))
    typed = lines(1, "8s", "8s hearts")
    out = deckkit("play", EIGHTS, "--player", "Ada", "--game-id", game_id, typed=typed).out
    assert re.search(r"'8s' could be \[\d\] go wild 8♠ clubs, ", out)
    assert 'Ada chooses "go wild 8♠ hearts".' in out


@pytest.mark.parametrize("answer", ["3 1", "1,3", "9c kd", "discard 1 Kd"])
def test_many_sets_are_chosen_by_their_cards(deckkit, answer):
    out = deckkit("cribbage", *ADA, "--save", "save.json", typed=lines(1, answer)).out
    assert "[1]9♣ [2]J♦ [3]K♦" in out
    assert "North discards 2 cards to the crib." in out
    assert Cards(saved_game().view(0).known("crib")).sorted() == Cards("9c Kd")


def test_a_number_is_itself_where_actions_have_numbers(deckkit):
    out = deckkit("play", written(TINY), *ADA, typed=lines(1, 1, 3)).out
    assert "Ada bids 1.\nAs two 8s are out, so be it.\nNorth bids 0." in out
    assert "'3' is not legal" in out
    assert "[1]" not in out


def test_items_of_a_custom_pack_are_text_and_are_saved(deckkit):
    command = ["play", f"{KIT_GAMES}:Duel"]
    out = deckkit(*command, *ADA, "--save", "save.json", typed=lines(1)).out
    beast = re.search(r"Your hand: (\w+), \w+, \w+\n", out)[1]
    out = deckkit(*command, "--resume", "save.json", typed=lines(f"{beast} 2")).out
    assert f'West chooses in secret.\nEast chooses in secret.\nAda chooses "send {beast} 2".' in out


def test_every_kind_of_event_is_a_sentence_without_hidden_cards(deckkit):
    typed = lines(1, "steal", "mix", "peek 0", "lift 0")
    out = deckkit("play", f"{KIT_GAMES}:Jumble", *ADA, "--moves", 12, typed=typed).out
    assert re.search(r"West's hand is shuffled\.\nAda gets \d. from West's hand\.", out)
    assert re.search(r"\d. is shown from Ada's row\.", out)
    assert not re.search(r"None|ZoneName|=", out)


def test_a_shared_screen_keeps_nothing_private(deckkit, monkeypatch):
    monkeypatch.setenv("TTY_COMPATIBLE", "1")
    monkeypatch.setenv("TERM", "xterm")
    options = ["--players", "Ada,Bob", "--game-id", 1, "--text-suits", "--save", "save.json"]
    typed = lines(1, "", "pass", "", "pass", "", "", "hint", 1, "", "draw")
    out = deckkit("gin", *options, "--no-color", typed=typed).out
    shared = " ".join(re.sub(r"\x1b\[\?1049h.*?\x1b\[\?1049l", "", out, flags=re.DOTALL).split())
    assert re.findall(r"keyboard to (\w+)", shared) == ["Ada", "Bob", "Ada", "Bob"]
    assert "Bob draws a card from the stock." in shared
    game = saved_game()
    assert game.pile.top.name in shared
    assert f"Bob draws {game.hand[1].top.name}" in out
    assert not [card for hand in game.hand for card in hand if card.name in shared]


@pytest.mark.parametrize("kind", [rummy.GinRummy, cribbage.Cribbage])
def test_a_listed_game_s_round_is_told_with_all_its_points(deckkit, kind):
    game, answers = kind(rng=2), []

    def ada(view):
        answers.append(kind.bot(view))
        return answers[-1]

    game.deal()
    play_bots(game, [ada, kind.bot])
    options = ["--player", "Ada", "--game-id", 2]
    out = deckkit(
        "play", f"{kind.__module__}:{kind.__name__}", *options, typed=lines(1, *answers)
    ).out
    told = [re.findall(rf"{name} scores (\d+)", out) for name in ("Ada", "North")]
    assert tuple(sum(map(int, points)) for points in told) == game.scores != (0, 0)


def test_the_help_lists_an_option_for_each_rule(deckkit):
    out = deckkit("play", EIGHTS, "--help").out
    for option in ("--seats", "--players", "--wild", "--queens-skip", "--level", "--rules"):
        assert option in out
    assert "deckkit play FILE --help" in " ".join(deckkit("play", "--help").out.split())


@pytest.mark.parametrize(
    ("options", "seats"),
    [("--seats 4", 4), ("--players 3", 3), ("--players 2 --seats 5", 5), ("--rules six.toml", 6)],
)
def test_the_seats_follow_the_rules_and_grow_for_the_people(deckkit, options, seats):
    written("players = 6", "six.toml")
    assert deckkit("play", EIGHTS, *options.split(), "--save", "save.json").status == 0
    assert saved_game(CrazyEights).rules == EightsRules(players=seats)


@pytest.mark.parametrize(
    ("options", "words"), [("--players 3 --seats 2", "seats 2"), ("--players 8", "2 to 7")]
)
def test_too_many_people_are_refused(deckkit, options, words):
    run = deckkit("play", EIGHTS, *options.split())
    assert run.status == 2
    assert words in run.err


@pytest.mark.parametrize(("text", "options"), [(TINY, []), (WHIST, ["--worth", 7])])
def test_a_game_is_resumed_by_the_command_that_is_printed(deckkit, text, options):
    command = ["play", written(text, "my game.py"), *ADA, *options, "--save"]
    deckkit(*command, "whole.json", typed=lines(1, 1, 1))
    out = deckkit(*command, "cut.json", typed=lines(1)).out
    _, *words = shlex.split(re.search("To go on: (.*)", out)[1])
    out = deckkit(*words, typed=lines(1, 1)).out
    assert Path("cut.json").read_text() == Path("whole.json").read_text()
    assert bool(re.search(r"This hand +7 +7", out)) == (text == WHIST)


def test_a_save_of_another_game_imports_nothing(deckkit):
    written(f"{TINY}\nwith open('imported', 'a') as file: file.write('x')", "tiny.py")
    deckkit("play", "tiny.py", "--save", "save.json")
    run = deckkit("play", EIGHTS, "--resume", "save.json")
    assert "'Tiny', which is not part of crazy-eights" in run.err
    assert Path("imported").read_text() == "x"


def test_a_module_is_found_in_the_current_folder(deckkit):
    written(TINY, "tiny_module.py")
    assert "Tiny." in deckkit("play", "tiny_module:Tiny").out
    del sys.modules["tiny_module"]


@pytest.mark.parametrize(
    ("source", "words"),
    [
        ("gone.py", "gone.py: No such file"),
        ("gone:Game", "neither a .py file nor a module"),
        ("save.json", "neither a .py file nor a module"),
        (f"{KIT_GAMES}", "games.py:Duel or "),
        (f"{KIT_GAMES}:Dual", "unknown game 'Dual'"),
    ],
)
def test_a_game_that_cannot_be_found_gets_one_line(deckkit, source, words):
    status, out, err = deckkit("play", source)
    assert (status, out, err.count("\n")) == (2, "", 1)
    assert words in err


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("x = 1", "it has no subclass of CardGame"),
        ("import gone", "line 1: ModuleNotFoundError"),
        (TINY.replace("setup(self):", "setup(self)"), "line 7: SyntaxError"),
        (TINY.replace("deal(2", "deal(30"), "line 8: in setup: cannot deal 30 cards"),
        (TINY.replace("pass_turn", "pas_turn"), "line 16: in bid: AttributeError"),
        (TINY.replace("range(3)", "()"), "line 10: it is seat 0's turn"),
        (TINY.replace("options(self, seat)", "options(self)"), "line 10: TypeError"),
        (TINY.replace("def options", "def choices"), "line 3: Tiny must have options"),
        (TINY.replace("bid 0", "bid 9"), "line 18: the bot's choice 'bid 9' is not legal"),
        (WHIST.replace("(GameRules)", ""), "line 4: make WhistRules a GameRules"),
        (WHIST + "    def __init__(self, a, b): ...", "line 13: the game must be made by"),
    ],
    ids=lambda value: value[-20:],
)
def test_an_author_s_mistake_gets_one_line_with_its_place(deckkit, text, words):
    status, _, err = deckkit("play", written(text), *ADA, typed=lines(1, 1))
    assert (status, err.count("\n")) == (2, 1)
    assert err.startswith(f"deckkit: game.py: {words}")


def test_a_second_ctrl_c_stops_a_move_that_is_stuck(deckkit, monkeypatch, request):
    # A job that a shell starts in the background ignores Ctrl-C.
    inherited = signal.signal(signal.SIGINT, signal.default_int_handler)
    request.addfinalizer(lambda: signal.signal(signal.SIGINT, inherited))
    monkeypatch.setattr(interrupts, "_SECONDS_TO_BE_STUCK", -1)
    stuck = f"for _ in 'ab': __import__('signal').raise_signal({signal.SIGINT:d})"
    game = written(TINY.replace("self.pass_turn()", stuck))
    assert (
        "line 16: in bid: the game was stopped" in deckkit("play", game, *ADA, typed="1\n1\n").err
    )
