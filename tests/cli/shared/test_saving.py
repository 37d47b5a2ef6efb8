"""``--save`` and ``--resume``: the file, and what is refused."""

import json
import stat
from pathlib import Path

import pytest
import typer

from deckkit import Deck, dumps, loads, poker
from deckkit import blackjack as bj
from deckkit._support import files
from deckkit.cli.app import make_app
from tests.cli.keyboard import Keyboard, lines
from tests.cli.quick import slow_but
from tests.cli.shared.test_interrupts import posix_only

SAMPLES = Path(__file__).parent / "saves"
NEW_GAME = {
    "blackjack": ["blackjack", "--players", "Ada", "--game-id", 3],
    "poker": ["poker", "--players", "Ada", "--bots", 2, "--game", "holdem", "--game-id", 1],
}
INTO_A_ROUND = {"blackjack": lines(1, 30), "poker": lines(1)}
each_game = pytest.mark.parametrize("game", NEW_GAME)


@pytest.fixture
def path(tmp_path):
    return tmp_path / "game.json"


@pytest.fixture
def begin(deckkit, path):
    """Save a game in the middle of its first round, and return the file's text."""

    def begin(game):
        deckkit(*NEW_GAME[game], "--save", path, typed=INTO_A_ROUND[game])
        return path.read_text()

    return begin


def assert_refused(run, words):
    assert run.status == 2
    assert words in run.err
    assert run.err.count("\n") == 1
    assert run.out == ""


@each_game
def test_a_program_gets_the_game_out_with_plain_loads(begin, game):
    table = loads(begin(game))["game"]
    assert table.view(None).seats[table.turn].name == "Ada"


@each_game
def test_leaving_says_how_to_go_on(deckkit, path, game):
    out = deckkit(*NEW_GAME[game], "--save", path).out
    assert f"To go on: deckkit {game} --resume " in out


@posix_only
def test_only_the_owner_can_read_a_save(deckkit, begin, path):
    begin("poker")
    assert stat.S_IMODE(path.stat().st_mode) == 0o600
    path.chmod(0o644)
    deckkit("poker", "--resume", path, typed=lines("c"))
    assert stat.S_IMODE(path.stat().st_mode) == 0o600


@pytest.mark.parametrize("content", [b"my notes\n", b"\x00\x01", b"\n"])
def test_save_replaces_no_file(deckkit, path, content):
    path.write_bytes(content)
    assert_refused(deckkit("poker", "--save", path), "already exists")
    assert path.read_bytes() == content


def test_save_replaces_no_other_game(deckkit, begin, path):
    text = begin("poker")
    assert_refused(deckkit(*NEW_GAME["poker"], "--save", path), "--resume")
    assert path.read_text() == text


def test_save_takes_an_empty_file(deckkit, path):
    path.touch()
    deckkit("poker", "--save", path)
    assert isinstance(loads(path.read_text())["game"], poker.Table)


@pytest.mark.parametrize(("name", "words"), [("", "is a folder"), ("no/game.json", "its folder")])
def test_an_unwritable_path_is_refused_before_play(deckkit, tmp_path, name, words):
    assert_refused(deckkit("blackjack", "--save", tmp_path / name), words)


def test_resuming_into_another_file_leaves_the_first(deckkit, begin, path, tmp_path):
    text = begin("blackjack")
    deckkit("blackjack", "--resume", path, "--save", tmp_path / "fork.json", typed=lines("s"))
    assert path.read_text() == text
    assert loads((tmp_path / "fork.json").read_text())["game"].turn is None


def test_save_may_name_the_resumed_file(deckkit, begin, path):
    begin("blackjack")
    deckkit("blackjack", "--resume", path, "--save", path, typed=lines("s"))
    assert loads(path.read_text())["game"].turn is None


def test_a_file_that_changes_during_play_is_kept(deckkit, begin, path, tmp_path):
    begin("blackjack")
    keyboard = Keyboard(["s"], before_each=lambda: path.write_text("another game"))
    run = deckkit("blackjack", "--resume", path, typed=keyboard)
    assert path.read_text() == "another game"
    assert "game-2.json" in run.err
    assert loads((tmp_path / "game-2.json").read_text())["game"].turn is None


def test_a_save_that_fails_leaves_the_last_one(deckkit, begin, path, monkeypatch):
    text = begin("blackjack")

    def fill_the_disk(_):
        raise OSError(28, "No space left on device")

    keyboard = Keyboard(["s"], lambda: monkeypatch.setattr(files.os, "fsync", fill_the_disk))
    run = deckkit("blackjack", "--resume", path, typed=keyboard)
    assert run.status == 2
    assert "No space left" in run.err
    assert path.read_text() == text


def newer(text):
    return json.dumps(json.loads(text) | {"format": 2})


@pytest.mark.parametrize(
    ("spoil", "words"),
    [
        (lambda text: "", "game.json: "),
        (lambda text: text[: len(text) // 2], "game.json: "),
        (lambda text: text.replace("Ada", "Eve"), "game.json: "),
        (lambda text: text + " " * 2**24, "larger than the limit"),
        (newer, "newer"),
        (lambda text: "decks = 6\n", "game.json: "),
        (lambda text: dumps(Deck(rng=1)), "a saved Deck, not a game of poker"),
        (lambda text: dumps(bj.Table(bj.Rules())), "a game of blackjack, not a game of poker"),
    ],
)
def test_a_bad_file_is_named_and_left_alone(deckkit, begin, path, spoil, words):
    text = spoil(begin("poker"))
    path.write_text(text)
    assert_refused(deckkit("poker", "--resume", path), words)
    assert path.read_text() == text


def test_a_missing_file_is_named_and_not_made(deckkit, path):
    assert_refused(deckkit("poker", "--resume", path), "game.json")
    assert not path.exists()


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_save_that_an_editor_has_written_again_resumes(deckkit, begin, path, encoding):
    text = begin("blackjack")
    path.write_text(json.dumps(json.loads(text), indent=4), encoding, newline="\r\n")
    deckkit("blackjack", "--resume", path)
    assert path.read_text() == text


@each_game
@pytest.mark.parametrize("wrong", slow_but(["missing", -1, "x", [7], {"x": 1}], "missing", -1))
def test_every_field_of_the_terminal_is_checked(deckkit, begin, path, game, wrong):
    saved = loads(begin(game))
    for name in saved["terminal"]:
        if name == "key" and wrong in ("x", "missing"):  # Only profiles have a use for it.
            continue
        if (name, wrong) == ("side_bets", "missing"):  # Saves of 0.2.0 have none.
            continue
        fields = saved["terminal"] | {name: wrong}
        if wrong == "missing":
            del fields[name]
        path.write_text(dumps(saved | {"terminal": fields}))
        assert_refused(deckkit(game, "--resume", path), "fields are damaged")


@pytest.mark.parametrize(
    ("game", "changes"),
    [
        ("blackjack", {"people": ["Eve"]}),
        ("blackjack", {"bots": [None, None]}),
        ("blackjack", {"accounts": {}}),
        ("blackjack", {"bets": ["5"]}),
        ("blackjack", {"dealing": True}),
        ("poker", {"people": []}),
        ("poker", {"bots": ["tight", "tight", "tight"]}),
        ("poker", {"accounts": []}),
    ],
)
def test_fields_must_fit_the_game(deckkit, begin, path, game, changes):
    saved = loads(begin(game))
    path.write_text(dumps(saved | {"terminal": saved["terminal"] | changes}))
    assert_refused(deckkit(game, "--resume", path), "fields are damaged")


CONTRADICTIONS = {
    "blackjack": """
        --players Bob; --players 2; --profile Ada; --chips 50; --bot dealer; --game-id 2;
        --rules single-deck; --decks 3; --hit-soft-17; --blackjack-pays 6:5; --double-on none;
        --no-double-after-split; --max-split-hands 3; --no-resplit-aces; --no-hit-split-aces;
        --no-dealer-peeks; --surrender early; --insurance; --charlie 7; --penetration 0.3;
        --split-by-rank; --one-card-after-split; --any-21-wins; --min-bet 2; --max-bet 90;
        --no-ten-spots; --original-bets-only; --double-any-cards; --max-doubles 2; --double-rescue;
        --push-22; --free-doubles; --free-splits; --blackjack-always-wins; --no-bonuses-after-split;
        --bonuses 7-7-7_pays_2:1; --no-mid-shoe-entry""",
    "poker": """
        --players Ada,Bob; --profile Ada; --chips 50; --bots 3; --style tight; --game-id 2;
        --rules other.toml; --game draw; --limit pot-limit; --blinds 2/4; --blinds 1/2/4; --ante 1;
        --max-draw 5; --ranking short-deck; --wild 2; --wild-cards Js; --jokers 1; --bug;
        --high-low; --min-bet 3; --straddles 4; --big-blind-ante 2; --cap 2; --omaha-cards 5;
        --no-draw-four-to-ace; --no-half-bet-reopens; --low eight-or-better""",
}


@each_game
def test_each_option_that_contradicts_the_game_is_named(deckkit, begin, path, monkeypatch, game):
    monkeypatch.chdir(path.parent)
    Path("other.toml").write_text("cap = 3\n")
    text = begin(game)
    for option in CONTRADICTIONS[game].split(";"):
        flag = option.split()[0].replace("--no-", "--")
        words = [word.replace("_", " ") for word in option.split()]
        assert_refused(deckkit(game, "--resume", path, *words), f"{flag} differs")
    assert path.read_text() == text


@each_game
def test_no_option_is_left_out_of_the_contradictions(game):
    tried = set(CONTRADICTIONS[game].replace("--no-", "--").replace(";", " ").split())
    offered = {
        option.opts[0] for option in typer.main.get_command(make_app()).commands[game].params
    }
    # The first three are no part of a game. No-limit hold'em refuses the others sooner.
    assert offered - tried - {"--trainer", "--record", "--encoding", "--bring-in", "--big-bet"} == {
        "--save",
        "--resume",
        "--text-suits",
        "--color",
    }


@each_game
def test_the_options_that_began_a_game_may_be_repeated(deckkit, begin, path, game):
    begin(game)
    assert deckkit(*NEW_GAME[game], "--resume", path, "--text-suits").status == 0


@pytest.mark.parametrize(
    ("game", "question", "answers", "outcome"),
    [
        ("blackjack", "Bob: (H)it", ["s", "s"], "Bob win +5 112.5 Ada win +15 135"),
        ("poker", "Ada: (C)heck", ["c"] * 3, "Ada +10 209 Balanced bot -8 188"),
    ],
)
def test_format_1_opens(deckkit, path, game, question, answers, outcome):
    """These files stand for those that people keep, so they are never written again."""
    sample = SAMPLES / f"{game}.json"
    run = deckkit(game, "--resume", sample, "--save", path, typed=lines(*answers))
    assert run.status == 0
    assert question in run.out
    assert outcome in " ".join(run.out.split())


@pytest.mark.parametrize("game", ["blackjack", "poker", "hearts", "euchre", "spades", "klondike"])
def test_the_id_of_a_game_that_can_go_on_is_shown_only_to_whoever_gave_it(deckkit, tmp_path, game):
    path = tmp_path / "game.json"
    typed = "" if game == "klondike" else "1\nAda\n"
    shown = deckkit(game, "--save", path, typed=typed).out + deckkit(game, "--resume", path).out
    game_id = loads(path.read_text())["game"].game_id
    assert "Saved." in shown
    assert str(game_id) not in shown
    assert f"Game ID: {game_id}" in deckkit(game, "--resume", path, "--game-id", game_id).out
    assert "Game ID: " in deckkit(game, typed=typed).out


@pytest.mark.parametrize("game", ["poker", "hearts"])
def test_a_rules_file_in_another_encoding(deckkit, tmp_path, game):
    path = tmp_path / "rules.toml"
    path.write_bytes(b"# M\xfcller\n" + (b"ante = 1" if game == "poker" else b"target = 50"))
    assert "--encoding" in deckkit(game, "--rules", path).err
    assert deckkit(game, "--rules", path, "--encoding", "cp1252").status == 0
