import io
import re

import attrs
import pytest
from rich.console import Console

from deckkit import Cards, dumps, play_bots, solitaire
from deckkit.cli.klondike.board import show_board, view_after
from deckkit.cli.klondike.typed_moves import as_typed
from deckkit.cli.shared.terminal import Terminal
from tests.cli.keyboard import lines
from tests.solitaire.deals import SCRIPTED, WINNING_SCRIPT, dealt, played, up

AFTER_THE_STOCK = WINNING_SCRIPT[:52]


@pytest.fixture
def scripted(deckkit, tmp_path):
    """Type answers at the scripted deal, after some actions, and return the output."""

    def run(*answers, after=(), options=()):
        path = tmp_path / "scripted.json"
        path.write_text(dumps(played(dealt(SCRIPTED), after)), "utf-8")
        status, out, err = deckkit("klondike", "--resume", path, *options, typed=lines(*answers))
        assert status == 0, err
        return out

    return run


def last_board(out):
    return out[out.rindex("Klondike, draw") :].partition("\n\n\n")[0]


def test_the_board(scripted):
    assert last_board(scripted("d", "7c")).splitlines()[:8] == [
        "Klondike, draw 1: pass 1, 2 moves",
        "stock 23 waste 1           foundations",
        "[░░░]    [ A♣]              -♣-      -♦-      -♥-      -♠- ",
        "",
        "  1        2        3        4        5        6        7",
        "  -      [░░░]    [░░░]    [░░░]    [░░░]    [░░░]    [░░░]",
        "         ( 8♦)    [░░░]    [░░░]    [░░░]    [░░░]    [░░░]",
        "         [ 7♣]    [ 9♠]    [░░░]    [░░░]    [░░░]    [░░░]",
    ]


def test_the_tallest_board_leaves_room_on_a_screen_of_24_lines():
    view = dealt(SCRIPTED).view(0)
    tallest = solitaire.Column(6, Cards("Ks Qh Js Th 9s 8h 7s 6h 5s 4h 3s 2h As"))
    terminal = Terminal()
    terminal.console = Console(file=io.StringIO(), width=80, height=24)
    show_board(terminal, attrs.evolve(view, tableau=(*view.tableau[:6], tallest)), 0)
    board = terminal.console.file.getvalue()
    assert board.count("\n") <= 21
    assert "[░6░]" in board


def test_suits_as_words_give_a_line_to_each_pile(scripted):
    out = scripted("d", "1 2", options=["--text-suits"])
    assert "Waste: ace of clubs on top\n" in out
    assert "Column 1: empty\nColumn 2: 1 face down, eight of diamonds, seven of clubs\n" in out
    assert out.isascii()


@pytest.mark.parametrize(
    "typed",
    [
        *["1 2", "12", "1-2", "1,2", "1 > 2", "1", "7c", "7C 2", "7♣ 8♦", "7c on 8d"],
        *["move 7c to column 2", "seven of clubs onto the eight of diamonds"],
    ],
)
def test_a_move_can_be_typed_as_people_would_guess(scripted, typed):
    assert "Moved 7♣ to column 2." in scripted(typed)


@pytest.mark.parametrize("typed", ["w f", "wf", "w", "f", "ac", "waste to foundation"])
def test_a_card_goes_up_from_the_waste(scripted, typed):
    assert "Moved A♣ to the foundation." in scripted("", typed)


@pytest.mark.parametrize(
    ("after", "typed", "news"),
    [
        (WINNING_SCRIPT[:3], "2 4", "Moved 8♦ and 1 more to column 4. Turned up K♣."),
        ([*AFTER_THE_STOCK, *up("7h")], "4 5", "Moved 7♣ to column 5."),
        (AFTER_THE_STOCK, "6h 4", "Moved 6♥ to column 4."),
        ([*AFTER_THE_STOCK, *up("7d")], "f 4", "Moved 6♥ to column 4."),
        (AFTER_THE_STOCK, "7c 6c", "Moved 7♣ to the foundation."),
    ],
)
def test_runs_parts_of_runs_and_foundations(scripted, after, typed, news):
    assert news in scripted(typed, after=after)


@pytest.mark.parametrize(
    ("after", "typed", "reason"),
    [
        ([], "1 3", "Column 3 ends in the 9♠, so it takes a red eight."),
        ([], "1 1", "That is in column 1 already."),
        ([], "1 f", "The 7♣ must wait: its foundation takes the A♣."),
        ([], "w 1", "The waste is empty."),
        ([], "1 w", "No card can be moved to the waste"),
        ([], "f 1", "The foundations are empty."),
        ([], "f", "No card can go to a foundation."),
        ([], "kc", "The K♣ is covered or face down."),
        ([], "7c 8h", "The 8♥ is not on top of a column or foundation."),
        ([], "4", "The 10♥ has nowhere to go."),
        ([], "u", "There is nothing to undo"),
        ([], "1 8", "'1 8' is not a move"),
        ([], "joker", "'joker' is not a move"),
        ([], "1 2 3", "'1 2 3' is not a move"),
        (WINNING_SCRIPT[:1], "1 2", "Column 1 is empty."),
        (WINNING_SCRIPT[:1], "3 1", "Column 1 is empty, and takes only a king"),
        (AFTER_THE_STOCK, "f 4", "Say which card: 6d 4 or 6h 4."),
        (AFTER_THE_STOCK, "d", "The stock is empty, and so is the waste."),
    ],
)
def test_a_refusal_says_why_and_leaves_the_board(scripted, after, typed, reason):
    out = scripted(typed, after=after)
    assert reason in out
    assert out.count("Klondike, draw") == 1


def test_what_is_typed_cannot_steer_the_screen(scripted):
    assert "\x1b" not in scripted("\x1b[2J[bold]")


def test_the_last_pass_is_the_last(deckkit):
    out = deckkit("klondike", "--draw", 3, "--passes", 1, "--game-id", 1, typed="\n" * 9).out
    assert "pass 1 of 1, 8 moves" in out
    assert "that was your last pass" in out


def test_help_and_a_hint_change_nothing(scripted):
    out = scripted("?", "h")
    assert "from column 3 to column 5" in out
    assert "Hint: 7♠ to column 2. Type 7s 2." in out
    assert out.count("Klondike, draw") == 1


def test_a_finish_is_announced_and_can_be_undone(scripted):
    out = scripted("qd", "d", "u", after=WINNING_SCRIPT[:-1])
    assert "the game played 7 cards for you" in out
    assert f"You won in {len(WINNING_SCRIPT)} moves!" in out
    assert "This game is over." in out
    assert "Back to your last choice.\nYour move:" in out


def test_typing_the_hints_wins_what_the_library_wins(deckkit):
    games = (dealt(rng=game_id, draw=3) for game_id in range(100))
    for game in games:
        play_bots(game, solitaire.klondike_hint)
        if game.outcome == "won":
            break
    typed = [as_typed(each) if isinstance(each, solitaire.Move) else "" for each in game.actions]
    out = deckkit("klondike", "--draw", 3, "--game-id", game.game_id, typed=lines(*typed)).out
    assert f"You won in {len(typed)} moves!" in out
    assert out.endswith(f"Game ID: {game.game_id}\n")


@pytest.mark.parametrize("game_id", range(4))
def test_the_boards_within_a_finish_follow_the_game(game_id):
    game = dealt(rng=game_id)
    view = game.view(0)
    while game.turn is not None:
        events_before = len(game.events)
        game.play(solitaire.klondike_hint(game.view(0)))
        for event in game.events[events_before:]:
            view = view_after(view, event)
        for pile in ("tableau", "foundations", "waste", "stock_size", "known_stock", "pass_number"):
            assert getattr(view, pile) == getattr(game.view(0), pile)


def test_a_new_game_asks_before_it_drops_one_that_is_under_way(deckkit):
    out = deckkit("klondike", "--game-id", 1, typed=lines("d", "n", "what", "n", "u")).out
    assert "Answer y or n." in out
    assert "Back to your last choice." in out
    out = deckkit("klondike", "--game-id", 1, typed=lines("d", "n", "y")).out
    assert "pass 1, 0 moves" in last_board(out)
    assert last_board(out) not in out[: out.index("Leave this game?")]


def test_a_stacked_deck_with_no_more_cards_keeps_its_game(scripted):
    out = scripted("n", "1 2")
    assert "the deck has 0" in out
    assert "Moved 7♣ to column 2." in out


def test_giving_up(scripted):
    assert "You gave up. Type n for a new game" in scripted("give up")


@pytest.mark.parametrize("typed", ["", "q\n", "d\nquit\nd\n"])
def test_quitting_and_the_end_of_input_are_clean(deckkit, typed):
    status, out, err = deckkit("klondike", typed=typed)
    assert status == 0
    assert err == ""
    assert re.search(r"\nGame ID: \d+\n$", out)


def test_ctrl_c_shows_the_game_id(deckkit):
    class Interrupted(io.StringIO):
        def readline(self, size=-1):
            raise KeyboardInterrupt

    status, out, _ = deckkit("klondike", "--game-id", 5, typed=Interrupted())
    assert status == 130
    assert out.endswith("\nGame ID: 5\n")


@pytest.mark.parametrize(("option", "value"), [("--draw", 2), ("--passes", 0)])
def test_a_bad_option_is_named_as_it_was_typed(deckkit, option, value):
    status, _, err = deckkit("klondike", option, value)
    assert status == 2
    assert f"{option} must be" in err


def test_a_resumed_game_goes_on_as_if_never_left(deckkit, tmp_path):
    path = tmp_path / "game.json"
    start = ["klondike", "--draw", 3, "--game-id", 4]
    first = ["d", "n", "y", "d", "d", "d", "u"]
    assert "--resume" in deckkit(*start, "--save", path, typed=lines(*first)).out
    for then in (["u"], ["u", "n", "y"]):
        copied = tmp_path / f"copy{len(then)}.json"
        resumed = deckkit("klondike", "--resume", path, "--save", copied, typed=lines(*then)).out
        unbroken = deckkit(*start, typed=lines(*first, *then)).out
        assert (
            last_board(resumed).split("Your move")[0] == last_board(unbroken).split("Your move")[0]
        )


def test_an_option_that_contradicts_the_save_is_refused(deckkit, tmp_path):
    path = tmp_path / "game.json"
    deckkit("klondike", "--save", path)
    status, _, err = deckkit("klondike", "--resume", path, "--draw", 3)
    assert status == 2
    assert "--draw differs" in err
