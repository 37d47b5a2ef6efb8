"""Files, folders and zips of hands."""

import tomllib
import tracemalloc
import zipfile
from decimal import Decimal

import pytest
from hypothesis import strategies as st

from deckkit import ArgumentError, FormatError, poker
from deckkit._support import toml
from tests.poker.histories.test_history import DEALT, phh
from tests.poker.histories.test_sites import RAKED
from tests.sampling import given_some, slow

PHH = phh([*DEALT, "p3 f", "p1 f"])
NAMED = RAKED.replace("Ada", "Zoë")


def numbered(*numbers, text=RAKED):
    return "".join(text.replace("#7", f"#{number}") for number in numbers)


def results(path, **options):
    return [hand.error or hand.replay().nets[0] for hand in poker.read_hands(path, **options)]


@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-32"])
def test_text_reads_the_same_however_it_was_saved(tmp_path, encoding, newline):
    (tmp_path / "hands").write_text(numbered(1, 2, text=NAMED), encoding, newline=newline)
    hands = list(poker.read_hands(tmp_path / "hands"))
    assert [(hand.players[0], hand.replay().nets[0]) for hand in hands] == [("Zoë", 97)] * 2


@pytest.mark.parametrize("hands_before", [0, 200])
@pytest.mark.parametrize("name", ["hands.txt", "download"])
def test_another_encoding_must_be_named(tmp_path, name, hands_before):
    (tmp_path / "hands.txt").write_text(numbered(*range(10, 10 + hands_before)) + NAMED, "cp1252")
    with zipfile.ZipFile(tmp_path / "download", "w") as archive:
        archive.write(tmp_path / "hands.txt", "hands.txt")
    *_, last = poker.read_hands(tmp_path / name, encoding="cp1252")
    assert last.players[0] == "Zoë"
    with pytest.raises(FormatError, match=r"hands\.txt: .*encoding='cp1252'"):
        next(poker.read_hands(tmp_path / name))


def test_a_folder_is_read_with_its_zips_and_names_all_that_is_not(tmp_path):
    (tmp_path / "a.txt").write_text(RAKED)
    (tmp_path / "b").mkdir()
    (tmp_path / "b" / "one.phh").write_text(PHH)
    with zipfile.ZipFile(tmp_path / "c.zip", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("march/hands.txt", numbered(*range(10, 310)))
        archive.writestr("__MACOSX/march/._hands.txt", b"\0\5\26\7")
        archive.writestr("march/inner.zip", b"PK")
    (tmp_path / "d.txt.gz").write_bytes(b"\x1f\x8b")
    (tmp_path / "e.zip").write_bytes(b"PK\x03\x04 and no more")
    (tmp_path / "notes.txt").write_text("Play tighter.")
    for without_hands in (".DS_Store", "desktop.ini", "empty.txt"):
        (tmp_path / without_hands).touch()
    calls = []
    *nets, inner, packed, damaged, notes = results(
        tmp_path, progress=lambda *done_and_total: calls.append(done_and_total)
    )
    assert nets == [97, -1] + [97] * 300
    assert "c.zip/march/inner.zip: it is not read" in inner
    assert "d.txt.gz: it is not read" in packed
    assert "e.zip: the zip is damaged" in damaged
    assert "notes.txt: expected PHH" in notes
    assert calls == sorted(calls)
    assert calls[-1][0] == calls[-1][1]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"Lucky Hand #5: Hold'em\nSeat 1: a (5)", "expected PHH.*not .Lucky Hand"),
        (b"Lucky Poker Hand #5: Hold'em\nSeat 1: a (5)", "expected PHH.*not .Lucky Poker"),
        (b"", "it is empty"),
        (b"%PDF-1.7\0", "not a text file"),
    ],
)
def test_a_file_without_a_hand_says_what_was_expected(tmp_path, content, message):
    (tmp_path / "hands.txt").write_bytes(content)
    with pytest.raises(FormatError, match=message):
        results(tmp_path / "hands.txt")


@pytest.mark.parametrize("start", ["Lucky - Id ", "Hand #"])
@pytest.mark.parametrize("summary", ["", "Board [2c 7d 9h 3s 4h]\nSeat 3: Cy folded\n"])
def test_only_the_hand_of_another_room_among_others_is_refused(tmp_path, start, summary):
    before = numbered(1).rstrip() + f"\n{summary}\n"
    other = RAKED.replace("PokerStars Hand #", start)
    (tmp_path / "hands.txt").write_text(before + other + numbered(2))
    first, fault, last = results(tmp_path)
    assert first == last == 97
    assert f"line {len(before.splitlines()) + 1}: expected PHH" in fault
    assert start in fault.partition(", not ")[2]


@pytest.mark.parametrize("hands_before", [0, 200])
def test_a_folder_of_two_encodings_never_makes_two_players_of_one(tmp_path, hands_before):
    (tmp_path / "a.txt").write_text(numbered(1, text=NAMED), "cp1252")
    (tmp_path / "b.txt").write_text(numbered(*range(10, 10 + hands_before)) + NAMED, "utf-8")
    read, refused = poker.read_hands(tmp_path, encoding="cp1252")
    assert read.players[0] == "Zoë"
    assert "b.txt: it is UTF-8 text" in refused.error


def test_a_lone_phh_hand_is_named_by_its_number(tmp_path):
    for number in (41, 42):
        (tmp_path / f"{number}.phh").write_text(f"{PHH}hand = {number}\n")
    assert [hand.name for hand in poker.read_hands(tmp_path)] == ["41", "42"]
    assert poker.read_phh(tmp_path / "42.phh")[0].name == "42"


def test_a_broken_hand_is_not_taken_for_a_table_of_the_hand_before():
    _, broken = poker.parse_phh(f"{PHH}[2]\n{PHH}min_bet")
    assert "not valid TOML" in broken.error


@pytest.mark.parametrize("heading", ["", "[1]\n"])
def test_a_line_of_a_long_string_is_no_heading(heading):
    (hand,) = poker.parse_phh(f'{heading}{PHH}_notes = """\n[2]\n"""\n')
    assert hand.replay().nets == (-1, 1, 0)


def test_bad_arguments_are_refused_at_once(tmp_path):
    with pytest.raises(FileNotFoundError):
        poker.read_hands(tmp_path / "missing")
    with pytest.raises(ArgumentError, match="encoding must"):
        poker.read_hands(tmp_path, encoding="klingon")


SITE_HAND = RAKED.replace("#7", "#{}")


@pytest.mark.parametrize(
    ("text", "few"),
    [(SITE_HAND, 330), slow(SITE_HAND, 1000), ("[{}]\n" + PHH + "\n", 1000)],
    ids=["site", "site, many", "PHH"],
)
def test_memory_grows_only_by_a_fingerprint_a_hand(tmp_path, text, few):
    def peak(hands):
        (tmp_path / "hands").write_text("".join(map(text.format, range(hands))))
        tracemalloc.start()
        try:
            assert sum(hand.error is None for hand in poker.read_hands(tmp_path / "hands")) == hands
            return tracemalloc.get_traced_memory()[1]
        finally:
            tracemalloc.stop()

    for_few = peak(few)
    assert peak(3 * few) < for_few + 2 * few * 150


def test_every_hand_of_a_mixed_game_replays(reference):
    hands = list(poker.read_hands(reference / "poker" / "wsop_2023_43_day5.phhs"))
    assert len(hands) == 83
    assert [hand.replay().stacks for hand in hands] == [hand.finishing_stacks for hand in hands]


pieces = st.sampled_from([*"[]'\",. #-+e01a\t\\{}:_", "true", "null", "inf", "NaN", "1.5", "'x'"])


@given_some(300, 3000, st.lists(pieces, max_size=7).map("".join))
def test_the_quick_parser_gives_what_tomllib_does_or_nothing(value):
    text = f"key = {value}"
    if (quickly := toml.parse_quickly(text)) is not None:
        assert repr(quickly) == repr(tomllib.loads(text, parse_float=Decimal))
