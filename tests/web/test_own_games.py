"""Games given with ``--game``: their faults harm only their own tables."""

import re
import sys
import time

import pytest

from tests.web.serving import command, serving

SOURCE = '''
import os, time
from deckkit import CardGame, Zone, move

class Moody(CardGame):
    """Do as you please."""

    stock = Zone()
    hand = Zone(seen_by="owner", per_seat=True)
    mood: str

    def setup(self):
        print("A game may print.")
        self.stock.deal(2, to=self.hand)
        self.mood = "calm"

    def options(self, seat):
        mischief = () if seat else ("raise", "spin", "exit", "tire", "confuse")
        return [self.do(what) for what in ("nothing", *mischief)]

    @move
    def do(self, seat, what):
        self.stock.deal(1, to=self.hand[seat])
        if what == "raise":
            raise KeyError(self.stock.top)
        while what == "spin":
            pass
        if what == "exit":
            os._exit(1)
        self.mood = what
        self.pass_turn()

    @staticmethod
    def bot(view):
        time.sleep(60 * (view.state["mood"] == "tire"))
        return "do something else" if view.state["mood"] == "confuse" else view.legal_actions[0]
'''


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    file = tmp_path_factory.mktemp("game") / "moody.py"
    file.write_text(SOURCE)
    with serving(games=[file], job_seconds=2) as shared:
        yield shared


def dealt(site, game="own-moody"):
    _, ada = site.open_table(game)
    ada.send("ready")
    ada.choices()
    return ada


@pytest.mark.parametrize(
    ("what", "logged"),
    [("raise", "moody.py: line 25: in do: KeyError"), ("spin", "2 seconds"), ("exit", "ended")],
)
def test_a_move_that_fails_changes_nothing_and_holds_up_no_other_table(site, caplog, what, logged):
    ada, others = dealt(site), [dealt(site), dealt(site, "klondike")]
    before = ada.state
    ada.send("act", action=f"do {what}")
    others[1].act("draw")
    assert others[0].act("do nothing")["step"] == before["step"] + 1
    message = ada.wait("error")["message"]
    assert ("code failed" in message, "Card" in message) == (True, False)
    assert logged in caplog.text
    assert [area["count"] for area in ada.act("do nothing")["areas"]] == [47, 3, 2]


def test_a_move_that_hangs_is_located(tmp_path, capfd):
    file = tmp_path / "moody.py"
    file.write_text(SOURCE)
    with serving(games=[file], job_seconds=2) as site:
        assert "code failed" in dealt(site).refusal("act", action="do spin")
    assert re.search(r'moody.py", line 2[67] in do', capfd.readouterr().err)


def is_logged(caplog, text):
    for _ in range(600):
        if text in caplog.text:
            return True
        time.sleep(0.05)
    return False


def test_other_tables_answer_while_a_bot_is_stuck(site, caplog):
    ada, other = dealt(site), dealt(site, "klondike")
    ada.act("do tire")
    other.act("draw")
    assert not caplog.text
    assert is_logged(caplog, "a bot of Moody: it took more than 2 seconds")
    assert "plain move" in ada.until(lambda state: state["you"]["choices"])["you"]["notice"]


def test_a_bot_that_chooses_badly_is_reported(site, caplog):
    dealt(site).act("do confuse")
    assert is_logged(caplog, "the bot's choice")


@pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX signals")
def test_tables_of_a_missing_or_changed_game_are_kept_until_it_is_back(tmp_path):
    path, file = tmp_path / "tables.sqlite3", tmp_path / "moody.py"
    file.write_text(SOURCE)
    with serving(path=path, games=[file]) as site:
        (own, ada), (ours, bob) = site.open_table("own-moody"), site.open_table("gin")
        ada.send("ready")
        cards = ada.until(lambda state: state["round"])["areas"]

    for source, cause in [(None, "not being served"), (SOURCE.replace("(2,", "(3,"), "changed")]:
        file.unlink() if source is None else file.write_text(source)
        with command(path, "--game", file) as site:
            assert cause in site.connect(own, ada.token).wait("error")["message"]
            assert site.connect(ours, bob.token).wait()["you"]
            site.process.kill()
            assert f"keeping 1 table of --game {file}" in site.process.stderr.read()

    file.write_text(SOURCE)
    with serving(path=path, games=[file]) as site:
        assert site.connect(own, ada.token).wait()["areas"] == cards


def test_a_game_that_cannot_be_loaded_is_refused_at_the_start(tmp_path):
    file = tmp_path / "broken.py"
    file.write_text("1 / 0")
    with (
        pytest.raises(AssertionError, match="line 1: ZeroDivisionError"),
        command(tmp_path / "tables.sqlite3", "--game", file),
    ):
        pass
