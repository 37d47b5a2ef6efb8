import pytest

from deckkit import FormatError
from deckkit import blackjack as bj

CLEAN = "hand,upcard,index,at_or_above,below\n16,T,0,stand,hit\ninsurance,A,-3,insure,decline\n"
PLAYS = (
    bj.Deviation("16", "T", 0, "stand", "hit"),
    bj.Deviation("insurance", "A", -3, "insure", "decline"),
)


def read(tmp_path, text, count=None):
    (tmp_path / "plays.csv").write_text(text, encoding="utf-8", newline="")
    return bj.read_deviations(tmp_path / "plays.csv", count)


@pytest.mark.parametrize(
    "text",
    [
        CLEAN,
        CLEAN.replace(",", ";"),
        CLEAN.replace(",", "\t"),
        CLEAN.replace(",", ", "),
        CLEAN.upper(),
        "\ufeffMy plays\n\n" + CLEAN.replace("\n", "\r\n,,,,\r\n"),
        CLEAN.replace("-3", "\N{MINUS SIGN}3").replace(",0,", ",+0.0,").replace(",T,", ",10,"),
    ],
)
def test_a_file_reads_the_same_however_it_is_saved(tmp_path, text):
    assert read(tmp_path, text) == PLAYS


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (CLEAN.replace(",0,", ",1.5,"), "line 2.*whole number"),
        (CLEAN.replace(",hit", ","), "line 2.*lacks its below"),
        (CLEAN + "16,T,2,stand,hit", "line 4.*twice"),
        (CLEAN.replace("index", "number"), "headings"),
        (CLEAN.split("\n")[0], "no index play"),
        ('{"indices": 3}', "list of plays"),
    ],
)
def test_a_bad_file_is_refused_with_its_line(tmp_path, text, cause):
    with pytest.raises(FormatError, match=cause):
        read(tmp_path, text)


def test_plays_come_back_but_not_for_another_count(tmp_path):
    plays = bj.ILLUSTRIOUS_18 + bj.FAB_4
    bj.write_deviations(tmp_path / "plays.csv", plays, "hi-lo")
    assert bj.read_deviations(tmp_path / "plays.csv", "hi-lo") == plays
    with pytest.raises(FormatError, match="not for zen"):
        bj.read_deviations(tmp_path / "plays.csv", "zen")
