"""What all readers and writers of files do alike."""

import codecs
import gzip
import os
import warnings
from itertools import permutations
from pathlib import Path

import pytest

from deckkit import ArgumentError, DeckkitWarning, FormatError, poker
from deckkit import blackjack as bj
from deckkit._support import files
from tests.poker.histories.test_history import DEALT, phh

HAND = phh([*DEALT, "p3 f", "p1 f"])
NAMED_HAND = HAND + "players = ['José', 'Zoë', 'Cy']\n"
RULES = "decks = 2\nhit_soft_17 = true\n"
CHART = bj.basic_strategy(bj.Rules(decks=8)).to_csv()
SAMPLES = {
    "history": (poker.read_phh, NAMED_HAND),
    "rules": (bj.Rules.read, RULES),
    "chart": (bj.Chart.read, CHART),
}
READERS = pytest.mark.parametrize("kind", SAMPLES)


@pytest.fixture
def saved(tmp_path):
    def save(content):
        path = tmp_path / "file"
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    with warnings.catch_warnings(action="error", category=DeckkitWarning):
        yield save


@READERS
@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-16-le", "utf-16-be", "utf-32-le"])
def test_a_byte_order_mark_is_honoured(saved, kind, encoding, line_end):
    read, text = SAMPLES[kind]
    marked = f"\ufeff{text}".replace("\n", line_end).encode(encoding)
    assert read(saved(marked)) == read(saved(text))


@READERS
@pytest.mark.parametrize("encoding", ["cp1252", "mac-roman", "cp037"])
def test_an_encoding_can_be_named(saved, kind, encoding):
    read, text = SAMPLES[kind]
    assert read(saved(text.encode(encoding)), encoding=encoding) == read(saved(text))


@READERS
@pytest.mark.parametrize("encoding", ["klingon", "hex", 8])
def test_an_unknown_encoding_is_refused(saved, kind, encoding):
    read, text = SAMPLES[kind]
    with pytest.raises(ArgumentError, match="encoding must name"):
        read(saved(text), encoding=encoding)


@READERS
def test_a_byte_that_does_not_decode_is_refused_with_the_cure(saved, kind):
    read, text = SAMPLES[kind]
    with pytest.raises(FormatError, match=r"caf\\xe9.*encoding='cp1252'"):
        read(saved(b"# caf\xe9\n" + text.encode()))


@READERS
def test_utf_8_is_not_garbled_by_another_encoding(saved, kind):
    read, text = SAMPLES[kind]
    path = saved(f"# café\n{text}")
    with pytest.raises(FormatError, match=r"file: it is UTF-8.*name no encoding"):
        read(path, encoding="latin-1")
    assert read(path, encoding="UTF8") == read(path, encoding="utf-8-sig") == read(path)


@READERS
def test_an_encoding_that_was_tried_is_not_advised_again(saved, kind):
    with pytest.raises(FormatError, match="expected text in cp1252") as caught:
        SAMPLES[kind][0](saved(b"# \x81"), encoding="cp1252")
    assert "--encoding" not in str(caught.value)


@pytest.mark.parametrize(("kind", "given"), list(permutations(SAMPLES, 2)))
def test_a_file_for_another_reader_is_refused(saved, kind, given):
    with pytest.raises(FormatError):
        SAMPLES[kind][0](saved(SAMPLES[given][1]))


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        (b" = ", "\xa0= ".encode(), "no-break space"),
        (b"'NT'", "\u2018NT\u2019".encode(), "left single quotation mark"),
    ],
)
def test_a_character_that_only_looks_right_is_named(saved, old, new, cause):
    with pytest.raises(FormatError, match=f"line 1: not valid TOML.*{cause}"):
        poker.read_phh(saved(HAND.encode().replace(old, new)))


def test_toml_without_a_hand_is_no_history():
    with pytest.raises(FormatError, match="there is no hand"):
        poker.parse_phh("[project]\nname = 'cards'\n")


@READERS
@pytest.mark.parametrize(
    "content", [gzip.compress(b"decks = 2", mtime=0), codecs.BOM_UTF8 + bytes(range(20))]
)
@pytest.mark.parametrize("encoding", [None, "cp1252", "latin-1"])
def test_a_binary_file_is_refused(saved, kind, content, encoding):
    with pytest.raises(FormatError, match=r"not a text file.*CSV"):
        SAMPLES[kind][0](saved(content), encoding=encoding)


def test_a_lone_surrogate_in_a_history_leaves_the_old_file_whole(saved):
    table = poker.Table(poker.Rules(), [9, 9], names=["Ad\udce9", "Bob"], rng=1)
    path = saved(HAND)
    table.deal()
    table.play("fold")
    with pytest.raises(ArgumentError, match=r"'players' cannot be written.*surrogate, U\+DCE9"):
        poker.write_phh(path, [table.history()])
    assert [file.read_text() for file in path.parent.iterdir()] == [HAND]


def test_a_lone_surrogate_in_any_text_leaves_the_old_file_whole(saved):
    path = saved(RULES)
    with pytest.raises(ArgumentError, match=r"file cannot be written.*surrogate, U\+D800"):
        files.write_text(path, "# \ud800\n")
    assert [file.read_text() for file in path.parent.iterdir()] == [RULES]


def test_a_write_clears_the_drafts_of_killed_programs(tmp_path):
    for text in ("first", "second"):
        leftover = tmp_path / ".deckkit-0123456789abcdef.tmp"
        leftover.touch()
        os.utime(leftover, (0, 0))
        files.write_text(tmp_path / "game.json", text)
        assert [file.name for file in tmp_path.iterdir()] == ["game.json"]


def test_a_write_leaves_the_draft_of_a_live_one(tmp_path, monkeypatch):
    def write_meanwhile(_):
        monkeypatch.undo()
        files.write_text(tmp_path / "other", "theirs")

    (tmp_path / "other").touch()
    monkeypatch.setattr(os, "fsync", write_meanwhile)
    files.write_text(tmp_path / "game", "mine")
    assert sorted(file.read_text() for file in tmp_path.iterdir()) == ["mine", "theirs"]


def test_a_file_that_another_program_has_open_is_replaced_once_it_is_closed(tmp_path, monkeypatch):
    def refuse_once(*_):
        monkeypatch.undo()
        raise PermissionError

    monkeypatch.setattr(Path, "replace", refuse_once)
    files.write_text(tmp_path / "game", "new")
    assert (tmp_path / "game").read_text() == "new"
