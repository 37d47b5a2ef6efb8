"""Each hand counts once, and no two different hands count as one."""

import zipfile

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from deckkit import poker
from tests.poker.histories.site_writer import random_hand
from tests.poker.histories.test_history import phh
from tests.poker.histories.test_sites import RAKED

FOLDS = ["p3 f", "p1 f"]
SEEN = phh(["d dh p1 AsAd", "d dh p2 KsKd", "d dh p3 QsQd", *FOLDS])
OTHER = SEEN.replace("AsAd", "2s2d")
UNSEEN = phh(["d dh p1 ????", "d dh p2 ????", "d dh p3 ????", *FOLDS])
DATE = "year = 2024\nmonth = 3\nday = 1\n"

PAIRS = {
    "a site's hand": (RAKED, RAKED, 1),
    "from another seat, in another time zone": (
        RAKED,
        RAKED.replace("Cy: folds", "Dealt to Cy [5c 5d]\nCy: folds").replace(
            "- 2024", "- 2024/03/02 2:15:00 CET [2024"
        ),
        1,
    ),
    "a numbered hand with its cards": (SEEN + "hand = 1", SEEN + "hand = 1", 1),
    "a numbered hand with a date": (UNSEEN + DATE + "hand = 1", UNSEEN + DATE + "hand = 1", 1),
    "a file that has grown": (f"[1]\n{SEEN}", f"[1]\n{SEEN}[2]\n{OTHER}", 2),
    "another number": (RAKED, RAKED.replace("#7", "#8"), 2),
    "one number at two sites": (RAKED, RAKED.replace("PokerStars Hand", "Poker Hand"), 2),
    "one number, another play": (RAKED, RAKED.replace("[4h]", "[5h]"), 2),
    "no number": (SEEN, SEEN, 2),
    "each from 1": (SEEN + "hand = 1", OTHER + "hand = 1", 2),
    "each from 1, unseen": (UNSEEN + "hand = 1", UNSEEN + "hand = 1", 2),
    "each headed from 1, unseen": (f"[1]\n{UNSEEN}", f"[1]\n{UNSEEN}", 2),
    "alike by chance": (f"[1]\n{SEEN}[2]\n{SEEN}", f"[1]\n{OTHER}[2]\n{SEEN}", 4),
}


@pytest.mark.parametrize(("first", "second", "hands"), PAIRS.values(), ids=PAIRS)
def test_what_is_the_same_hand(tmp_path, first, second, hands):
    (tmp_path / "a.txt").write_text(first)
    (tmp_path / "b.txt").write_text(second)
    assert len(list(poker.read_hands(tmp_path))) == hands
    read_apart = [*poker.read_hands(tmp_path / "a.txt"), *poker.read_hands(tmp_path / "b.txt")]
    assert (poker.hand_results(read_apart)["position"] == "BB").sum() == hands


def test_a_zip_its_unpacked_copy_and_its_phh_are_the_same_hands(tmp_path):
    with zipfile.ZipFile(tmp_path / "hands.zip", "w") as archive:
        archive.writestr("a.txt", RAKED)
        archive.extractall(tmp_path)
    poker.write_phh(tmp_path / "converted.phhs", poker.read_hands(tmp_path))
    dropped = []
    assert [hand.name for hand in poker.read_hands(tmp_path, on_duplicate=dropped.append)] == ["7"]
    assert len(dropped) == 2


@settings(max_examples=15)
@given(st.lists(st.lists(st.integers(1, 12), min_size=1, max_size=6), min_size=1, max_size=3))
def test_exports_that_overlap_give_each_hand_once_in_order(tmp_path_factory, exports):
    folder = tmp_path_factory.mktemp("exports")
    for index, numbers in enumerate(exports):
        (folder / f"{index}.txt").write_text("".join(random_hand(number)[0] for number in numbers))
    actions = poker.action_table(poker.read_hands(folder))
    assert list(dict.fromkeys(map(int, actions["hand"]))) == sorted(set().union(*exports))
    assert len(list(poker.read_hands(folder))) == len(set().union(*exports))
