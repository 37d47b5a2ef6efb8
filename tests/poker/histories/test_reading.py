"""Files, folders and zips of hands."""

import tomllib
import tracemalloc
import zipfile
from decimal import Decimal

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from deckkit import ArgumentError, DeckkitWarning, FormatError, poker
from deckkit._support import toml
from tests.poker.histories.test_history import DEALT, phh
from tests.poker.histories.test_sites import RAKED

PHH = phh([*DEALT, "p3 f", "p1 f"])
NAMED = RAKED.replace("Ada", "Zoë")


def results(path, **options):
    return [hand.error or hand.replay().nets[0] for hand in poker.read_hands(path, **options)]


@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-32"])
def test_text_reads_the_same_however_it_was_saved(tmp_path, encoding, newline):
    (tmp_path / "hands").write_text(NAMED * 2, encoding, newline=newline)
    hands = list(poker.read_hands(tmp_path / "hands"))
    assert [(hand.players[0], hand.replay().nets[0]) for hand in hands] == [("Zoë", 97)] * 2


def test_another_encoding_must_be_named(tmp_path):
    (tmp_path / "hands").write_text(NAMED, "cp1252")
    assert next(poker.read_hands(tmp_path / "hands", encoding="cp1252")).players[0] == "Zoë"
    with pytest.warns(DeckkitWarning, match="cp1252"):
        assert results(tmp_path / "hands") == [97]


def test_a_zip_beside_its_unpacked_copy_is_warned_of_once(tmp_path):
    with zipfile.ZipFile(tmp_path / "hands.zip", "w") as archive:
        archive.writestr("a.txt", RAKED)
        archive.writestr("b.txt", NAMED)
        archive.extractall(tmp_path)
    with pytest.warns(DeckkitWarning, match=r"hands.zip/a.txt starts with the same hand") as given:
        assert results(tmp_path) == [97] * 4
    assert len(given) == 1


def test_a_folder_is_read_with_its_zips_and_names_what_is_not_a_history(tmp_path):
    (tmp_path / "a.txt").write_text(RAKED)
    (tmp_path / "b").mkdir()
    (tmp_path / "b" / "one.phh").write_text(PHH)
    with zipfile.ZipFile(tmp_path / "c.zip", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("march/hands.txt", NAMED * 2)
        archive.writestr("__MACOSX/march/._hands.txt", b"\0\5\26\7")
    (tmp_path / "notes.txt").write_text("Play tighter.")
    (tmp_path / "table.png").write_bytes(b"\x89PNG")
    calls = []
    *nets, fault = results(tmp_path, progress=lambda *done_and_total: calls.append(done_and_total))
    assert nets == [97, -1, 97, 97]
    assert "notes.txt: it is not a hand history" in fault
    assert calls == sorted(calls)
    assert calls[-1][0] == calls[-1][1]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"Winamax Poker - CashGame - HandId: #1\nSeat 1: a (5)", "Winamax, an unknown site"),
        (b"Lucky Hand #5: Hold'em\nSeat 1: a (5)", "an unknown site, and starts .Lucky Hand"),
        (b"", "it is empty"),
        (b"PK\x03\x04 and no more", "the zip is damaged"),
        (b"%PDF-1.7", "PDF"),
    ],
)
def test_a_file_without_a_hand_says_what_it_is(tmp_path, content, message):
    (tmp_path / "hands.txt").write_bytes(content)
    with pytest.raises(FormatError, match=message):
        results(tmp_path / "hands.txt")


def test_bad_arguments_are_refused_at_once(tmp_path):
    with pytest.raises(FileNotFoundError):
        poker.read_hands(tmp_path / "missing")
    with pytest.raises(ArgumentError, match="encoding must"):
        poker.read_hands(tmp_path, encoding="klingon")


@pytest.mark.parametrize("text", [RAKED, "[{}]\n" + PHH + "\n"], ids=["site", "PHH"])
def test_memory_does_not_grow_with_the_file(tmp_path, text):
    def peak(hands):
        (tmp_path / "hands").write_text("".join(map(text.format, range(hands))))
        tracemalloc.start()
        try:
            assert sum(hand.error is None for hand in poker.read_hands(tmp_path / "hands")) == hands
            return tracemalloc.get_traced_memory()[1]
        finally:
            tracemalloc.stop()

    few = peak(1000)
    assert peak(3000) < 1.3 * few


def test_every_hand_of_a_mixed_game_replays(reference):
    hands = list(poker.read_hands(reference / "poker" / "wsop_2023_43_day5.phhs"))
    assert len(hands) == 83
    assert [hand.replay().stacks for hand in hands] == [hand.finishing_stacks for hand in hands]


pieces = st.sampled_from([*"[]'\",. #-+e01a\t\\{}:_", "true", "null", "inf", "NaN", "1.5", "'x'"])


@settings(max_examples=1500)
@given(st.lists(pieces, max_size=7).map("".join))
def test_the_quick_parser_gives_what_tomllib_does_or_nothing(value):
    text = f"key = {value}"
    if (quickly := toml.parse_quickly(text)) is not None:
        assert repr(quickly) == repr(tomllib.loads(text, parse_float=Decimal))
