"""Tables on the disk: restarts, and what can be wrong with the file."""

import signal
import sqlite3
import subprocess
import sys
from contextlib import closing

import pytest

from deckkit.web.store import Label, Store, StoreError
from tests.web.serving import command, serving

needs_posix = pytest.mark.skipif(sys.platform == "win32", reason="needs signals and file modes")


@pytest.fixture
def path(tmp_path):
    return tmp_path / "data" / "tables.sqlite3"


def label(name, opener="here"):
    return Label(name, "gin", "", "", opener)


def filled(path):
    with closing(Store(path)) as store:
        for number in range(20):
            store.save({label(str(number)): "x" * 3000}, 0)


def run_sql(path, statement):
    with closing(sqlite3.connect(path, isolation_level=None)) as database:
        database.execute(statement)


@needs_posix
@pytest.mark.parametrize("stop", ["SIGKILL", "SIGINT"])
def test_a_restart_puts_everyone_back_with_their_cards_and_chips(path, stop):
    with command(path) as site:
        table, ada = site.open_table("poker")
        bob = site.seat(table, "Bob")
        ada.send("ready", wager={})
        bob.send("ready", wager={})
        bob.act("raise to 10")
        before = ada.act("raise to 30")
        for file in path.parent.iterdir():
            assert file.stat().st_mode & 0o777 == 0o600
            assert ada.token.encode() not in file.read_bytes()
        site.process.send_signal(getattr(signal, stop))
        assert site.process.wait(20) == (0 if stop == "SIGINT" else -signal.SIGKILL)
        assert site.process.stderr.read() == ""  # It ends only once every worker has gone too.
    with command(path) as site:
        ada, bob = site.connect(table, ada.token), site.connect(table, bob.token)
        assert bob.choices() == ["fold", "call 20", "raise to"]
        after = ada.until(lambda state: not state["seats"][1]["player"]["is_away"])
        assert after | {"seconds": 0} == before | {"seconds": 0}

        second = [sys.executable, "-m", "deckkit", "serve", "--port", "0", "--database", path]
        refused = subprocess.run(second, capture_output=True, text=True, timeout=60, check=False)
        assert (refused.returncode, "another deckkit serve" in refused.stderr) == (2, True)
        assert bob.act("fold")["seats"][0]["player"]["chips"] == "210"


def overwrite(path, start):
    with path.open("r+b") as file:
        file.seek(start)
        file.write(b"\xff" * 4096)


@pytest.mark.parametrize(
    ("harm", "cause"),
    [
        (lambda path: overwrite(path, 0), "not a database"),
        (lambda path: overwrite(path, 3 * 4096), "damaged"),
        (lambda path: path.write_bytes(path.read_bytes()[:20000]), "damaged"),
        (lambda path: run_sql(path, "PRAGMA user_version = 2"), "newer deckkit"),
        (lambda path: run_sql(path, "PRAGMA application_id = 0"), "not a database of deckkit's"),
    ],
    ids=range(5),
)
def test_a_file_that_cannot_be_used_is_left_as_it_is(path, harm, cause):
    filled(path)
    harm(path)
    before = path.read_bytes()
    with pytest.raises(StoreError, match=cause):
        Store(path)
    assert path.read_bytes() == before


def test_a_damaged_table_says_so_and_the_others_go_on(path):
    with serving(path=path) as site:
        (damaged, _), (sound, ada) = site.open_table(), site.open_table("gin")
    run_sql(path, "UPDATE tables SET room = replace(room, 'Ada', 'Eve') WHERE game = 'hearts'")
    with serving(path=path) as site:
        message = site.connect(damaged).wait("error")["message"]
        assert ("damaged" in message, str(path) in message) == (True, False)
        assert site.connect(sound, ada.token).wait()["you"]


def test_on_a_full_disk_an_action_is_refused_and_can_be_made_later():
    with serving() as site:
        table, ada = site.open_table("poker")
        database = site.store._database
        (pages,) = database.execute("PRAGMA page_count").fetchone()
        database.execute("CREATE TABLE filler (text)")
        database.execute(f"PRAGMA max_page_count = {pages + 1}")
        database.execute(
            "CREATE TRIGGER fill AFTER INSERT ON tables "
            "BEGIN INSERT INTO filler VALUES (zeroblob(50000)); END"
        )
        assert "disk is full" in ada.refusal("ready", wager={})
        assert "disk is full" in site.try_to_open()[1]
        assert site.connect(table, ada.token).wait()["round"] == 0
        database.execute("DROP TRIGGER fill")
        ada.send("ready", wager={})
        assert ada.wait(test=lambda state: state["round"])["round"] == 1


def test_tables_are_forgotten_after_their_time(path):
    with serving(path=path) as site:
        table, _ = site.open_table()
    for days, is_kept in [(6.9, True), (0.2, False)]:
        run_sql(path, f"UPDATE tables SET used_at = used_at - {days} * 86400")
        with serving(path=path) as site:
            site.request("/api/games")
            assert site.connect(table).wait("state" if is_kept else "error")


def test_past_the_limit_whoever_has_the_most_tables_loses_their_oldest(path):
    with closing(Store(path)) as store:
        store.save({label("friends"): ""}, 0)
        for number in range(5):
            store.save({label(f"flood {number}", "elsewhere"): ""}, 1 + number)
        store.keep_at_most(3)
        assert sorted(kept.name for kept in store.labels()) == ["flood 3", "flood 4", "friends"]
