"""``deckkit poker --record``."""

import os
import tomllib
from concurrent.futures import ThreadPoolExecutor

import pytest

from deckkit import poker
from deckkit.cli.poker.recording import Recorder
from tests.cli.quick import slow_but
from tests.poker.histories.test_sites import RAKED
from tests.poker.play.test_table import table_after

HAND = table_after([9, 9], "f").history()


@pytest.mark.parametrize("preset", slow_but(poker.PRESETS, "stud"))
def test_every_game_is_played_against_bots_and_recorded(deckkit, tmp_path, preset):
    record = tmp_path / "mine.phhs"
    for session in (1, 2):
        options = ["--game", preset, "--players", "Ada", "--bots", 2, "--record", record]
        # Whatever is not an answer to a question is asked again, until the input ends.
        run = deckkit("poker", *options, "--game-id", session, typed="1\n" + "c\n\n" * 12)
        assert run.status == 0
    hands = list(poker.read_hands(record))
    assert len(hands) >= 2
    assert [hand.name for hand in hands] == [str(number + 1) for number in range(len(hands))]
    assert all(hand.replay(strict=True).stacks == hand.finishing_stacks for hand in hands)


@pytest.mark.parametrize(
    "content",
    [
        RAKED.encode(),
        HAND.to_phh().encode(),
        f"[1]\n{HAND.to_phh()}".encode("utf-16"),
        f"[1]\n{HAND.to_phh()}[2]\nvariant =".encode(),
    ],
    ids=["a site's", "no heading", "UTF-16", "cut off"],
)
def test_recording_never_adds_to_a_file_of_another_kind(deckkit, tmp_path, content):
    (tmp_path / "mine.phhs").write_bytes(content)
    run = deckkit("poker", "--game", "holdem", "--record", tmp_path / "mine.phhs")
    assert run.status == 2
    assert (tmp_path / "mine.phhs").read_bytes() == content


def test_games_that_share_a_file_never_share_a_number(tmp_path):
    path = tmp_path / "mine.phhs"
    recorders = [Recorder(path, poker.Rules()) for _ in range(3)]
    with ThreadPoolExecutor(3) as pool:
        list(pool.map(lambda recorder: [recorder.add(HAND) for _ in range(8)], recorders))
    assert list(tomllib.loads(path.read_text())) == [str(number) for number in range(1, 25)]
    assert [hand.error for hand in poker.read_hands(tmp_path)] == [None] * 24


def test_a_full_disk_leaves_whole_hands(tmp_path):
    resource = pytest.importorskip("resource")
    path = tmp_path / "mine.phhs"
    recorder = Recorder(path, poker.Rules())
    recorder.add(HAND)
    before = path.read_bytes()
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (len(before) + 50, limits[1]))
    try:
        with pytest.raises(OSError, match=r"mine\.phhs"):
            recorder.add(HAND)
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    assert path.read_bytes() == before
    recorder.add(HAND)
    assert [hand.name for hand in poker.read_phh(path)] == ["1", "2"]


@pytest.mark.skipif(os.name != "posix", reason="file modes are POSIX's")
@pytest.mark.parametrize("exists", [False, True])
def test_only_its_owner_can_read_a_record(tmp_path, exists):
    path = tmp_path / "mine.phhs"
    if exists:
        path.touch(0o644)
    Recorder(path, poker.Rules()).add(HAND)
    assert path.stat().st_mode & 0o777 == 0o600
