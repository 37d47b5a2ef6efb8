import re
import signal
import subprocess
import sys

import pytest

from deckkit import Deck, poker
from tests.programs import EXAMPLES, run

DEAL_HANDS = EXAMPLES / "deal_hands.py"


@pytest.mark.parametrize("shuffle", ["swap", "fisher-yates"])
def test_deal_hands_deals_blocks_and_names_the_winner(shuffle):
    options = [] if shuffle == "swap" else ["--shuffle", shuffle]
    output = run(DEAL_HANDS, "--hands", 3, "--cards", 7, "--game-id", 12345, *options).stdout
    hands = Deck(rng=12345).shuffle(shuffle).deal(3, 7)
    for number, hand in enumerate(hands, 1):
        lines = [card.name for card in hand] + [f"Category: {poker.evaluate(hand).category.label}"]
        assert f"Hand {number}:\n" + "\n".join(lines) in output
    assert f"Hand {poker.winners(hands)[0] + 1} wins" in output
    assert output.endswith("Game ID: 12345\n")


def test_deal_hands_asks_again_and_names_a_tie():
    output = run(DEAL_HANDS, typed="many\n0\n5\n-2\n-2\n11\n5\n52\n1\n").stdout
    assert output.count("How many hands?") == 5
    assert "needs 55 cards" in output
    assert re.search(r"Hands \d+, \d+, \d+ and \d+ tie: ace high.\nGame ID: \d{5}\n$", output)


def test_deal_hands_prints_any_author_as_text():
    done = run(DEAL_HANDS, "--author", "Łu\x1b[2J", "--author-id", 7, PYTHONIOENCODING="cp1252")
    assert done.returncode == 0
    assert done.stdout.splitlines()[0] == "?u?[2J, ID 7"


@pytest.mark.parametrize("options", [("--hands", 0), ("--cards", 53), ("--game-id", -1)])
def test_deal_hands_refuses_bad_options(options):
    done = run(DEAL_HANDS, *options)
    assert done.returncode == 2
    assert options[0] in done.stderr.splitlines()[-1]


@pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX signals")
def test_deal_hands_exits_quietly_on_ctrl_c():
    with subprocess.Popen(
        [sys.executable, "-u", DEAL_HANDS],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as process:
        process.stdout.readline()
        process.send_signal(signal.SIGINT)
        process.wait(30)
        assert process.returncode == 130
        assert process.stderr.read() == b""


def test_blackjack_game_plays_until_told_to_stop():
    typed = "Ada\nwhat\nstay\ny\nHIT\nstand\nno\nno\n"
    output = run(EXAMPLES / "blackjack_game.py", "--game-id", 1, typed=typed).stdout
    assert "Please answer hit or stay." in output
    assert len(re.findall(r"Ada wins!|The dealer wins\.|It's a tie\.", output)) == 2
    assert output.endswith("Game ID: 1\n")


@pytest.mark.slow
def test_six_to_five_answers_both_questions():
    output = run(EXAMPLES / "six_to_five.py", "--rounds", 3_000_000).stdout
    assert re.findall(r"loses (\d\.\d\d)%", output) == ["0.62", "1.98"]
    assert re.findall(r"Counting (wins|loses)", output) == ["wins", "loses"]


def test_equity_example():
    output = run(EXAMPLES / "equity.py", "AhKh", "QsQc", "--board", "").stdout
    assert "46.2% (exactly)" in output
    assert re.search(r"Qs Qc +53.8%", output)


def test_five_card_draw():
    output = run(EXAMPLES / "five_card_draw.py", "--game-id", 12345, typed="As\n4d 3c\n").stdout
    assert "You have 4d Ts Ad 9d 3c" in output
    assert "choose a draw of" in output
    assert re.search(r"You show Ts Ad 9d .*\nThe computer shows .*\n.*(win|tie)", output)
