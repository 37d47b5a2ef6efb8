"""What all readers and writers of files do alike."""

import codecs
import gzip
import warnings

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
SITE_HAND = "Table 'Vega' 6-max Seat #1 is the button\nSeat 1: Ada ($2 in chips)\n"
OTHER_KINDS = {
    "a PokerStars hand history": f"PokerStars Zoom Hand #1: Hold'em No Limit\n{SITE_HAND}",
    "a GGPoker hand history": f"\nPoker Hand #HD1: Hold'em No Limit\n{SITE_HAND}",
    "a poker site's hand history": f"***** Hand History for Game 1 *****\n{SITE_HAND}",
    "a web page": "<!DOCTYPE html>\n<html><body>Not found</body></html>",
    "XML": '<?xml version="1.0"?>\n<session/>',
    "JSON": '{"variant": "NT"}',
}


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
def test_a_stray_byte_in_a_comment_changes_nothing(saved, kind):
    read, text = SAMPLES[kind]
    assert read(saved(b"# caf\xe9\n" + text.encode())) == read(saved(text))


@pytest.mark.parametrize(
    ("text", "place"),
    [
        (NAMED_HAND + "venue = 'Café'", "line 7: 'Jos\ufffd' in the field 'players'"),
        (f"[1]\n{HAND}[2]\n{HAND}venue = 'Café'", "line 15: .* 'venue' of hand '2'"),
        (HAND + "_club = {staff = ['René']}", "field '_club'"),
        (f'["Málaga"]\n{HAND}', "the heading"),
        (f"[Málaga]\n{HAND}[Cádiz]\n{HAND}", "the heading 'M"),
        (HAND.replace("p3 f", "p3\xa0f"), "field 'actions'"),
    ],
)
def test_a_history_in_another_encoding_opens_with_one_warning(saved, text, place):
    path = saved(text.encode("cp1252"))
    with pytest.warns(DeckkitWarning, match=f"{place}.*encoding='cp1252'") as caught:
        hands = poker.read_phh(path)
    assert [warning.filename for warning in caught] == [__file__]
    assert [hand.replay().nets for hand in hands] == [(-1, 1, 0)] * text.count("variant")


@READERS
@pytest.mark.parametrize(("name", "text"), OTHER_KINDS.items())
def test_a_text_file_of_another_kind_is_named(saved, kind, name, text):
    with pytest.raises(FormatError, match=f"file: this looks like {name}, not"):
        SAMPLES[kind][0](saved(text))


@pytest.mark.parametrize(
    ("kind", "given"), [(kind, given) for kind in SAMPLES for given in SAMPLES if kind != given]
)
def test_a_file_for_another_reader_is_named(saved, kind, given):
    with pytest.raises(FormatError, match=f"looks like [^,]*{given}"):
        SAMPLES[kind][0](saved(SAMPLES[given][1]))


@pytest.mark.parametrize(("name", "text"), OTHER_KINDS.items())
def test_text_of_another_kind_is_named(name, text):
    with pytest.raises(FormatError, match=f"^this looks like {name}, not a PHH hand history$"):
        poker.parse_phh(text)


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        (b" = ", "\xa0= ".encode(), "no-break space"),
        (b"'NT'", "\u2018NT\u2019".encode(), "left single quotation mark"),
        (b" = ", b"\xa0= ", "could not be decoded"),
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
    ("content", "message"),
    [
        (gzip.compress(b"decks = 2", mtime=0), "a gzip archive"),
        (b"PK\x03\x04\x14\x00", "a zip archive"),
        (b"%PDF-1.7\n", "a PDF document"),
        (codecs.BOM_UTF8 + bytes(range(20)), "not a text file"),
    ],
)
def test_a_binary_file_is_named(saved, kind, content, message):
    with pytest.raises(FormatError, match=message):
        SAMPLES[kind][0](saved(content))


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
