"""The text of the pictures. test_rendering.py looks at their pixels."""

from xml.etree import ElementTree

import numpy as np
import pytest
from hypothesis import given, seed
from hypothesis import strategies as st

from deckkit import ArgumentError, Card, Cards, Rank, packs

EVERY_CARD = Cards(range(54))
code_lists = st.lists(st.integers(0, 53), max_size=15)


def parse(cards, **options):
    return ElementTree.fromstring(cards.svg(**options))


@pytest.mark.parametrize("width", [30, 60])
def test_every_card_is_labelled_with_its_name(width):
    labels = [parse(card, width=width).get("aria-label") for card in EVERY_CARD]
    assert labels == [card.name for card in EVERY_CARD]


def test_number_cards_show_their_pips():
    for card in packs.STANDARD[: Rank.JACK * 4]:
        filled = [path for path in parse(card).iterfind(".//{*}path") if path.get("fill") != "none"]
        assert len(filled) == card.rank.pips + 2  # Two are in the corners.


@pytest.mark.parametrize("width", [30, 60])
def test_only_the_simplest_svg_is_used(width):
    elements = list(parse("As" + EVERY_CARD, width=width, face_down=1).iter())
    tags = {element.tag.partition("}")[2] for element in elements}
    attributes = {name for element in elements for name in element.attrib}
    assert tags == {"svg", "g", "path", "rect", "circle"}
    assert attributes.isdisjoint({"id", "class", "style", "clip-path", "mask", "filter"})


@pytest.mark.parametrize("cards", [Card("Qh"), Cards("As Xr")])
def test_a_notebook_gets_the_default_picture(cards):
    assert cards._repr_svg_() == cards.svg(width=60, face_down=False)


@pytest.mark.parametrize(
    ("cards", "options", "size"),
    [
        (Card("Qh"), {}, ("60", "84")),
        (Card("Qh"), {"width": 80}, ("80", "112")),
        (Card("Qh"), {"width": np.int8(100)}, ("100", "140")),
        (Card("Qh"), {"width": 62.5, "face_down": True}, ("62.5", "87.5")),
        (Cards("Qh 2c"), {}, ("123.6", "84")),
        (Cards(range(14)), {"width": 100}, ("1372", "286")),
    ],
)
def test_width_is_that_of_one_card(cards, options, size):
    image = parse(cards, **options)
    assert (image.get("width"), image.get("height")) == size


@pytest.mark.parametrize("cards", [packs.CANASTA, Cards()])
def test_each_card_is_one_group(cards):
    assert len(parse(cards)) == len(cards)


@pytest.mark.parametrize("width", [30, 60])
@pytest.mark.parametrize("face_down", [True, np.True_])
def test_every_back_is_the_same_text(width, face_down):
    assert len({card.svg(width, face_down=face_down) for card in EVERY_CARD}) == 1


@seed(1)
@given(code_lists, code_lists)
def test_a_picture_does_not_depend_on_its_hidden_cards(hidden, shown):
    others = [0] * len(hidden)
    picture = Cards(hidden + shown).svg(face_down=len(hidden))
    assert picture == Cards(others + shown).svg(face_down=len(hidden))


@pytest.mark.parametrize(
    ("face_down", "label"),
    [
        (True, "face-down card, face-down card"),
        (1, "face-down card, red joker"),
        (0, "queen of hearts, red joker"),
    ],
)
def test_the_label_tells_what_can_be_seen(face_down, label):
    assert parse(Cards("Qh Xr"), face_down=face_down).get("aria-label") == label


@pytest.mark.parametrize(
    "width", [0, -80, 10_001, 10**400, float("nan"), float("inf"), "80", "100%", None, True]
)
def test_a_bad_width_is_refused(width):
    with pytest.raises(ArgumentError, match="width must be a number of pixels from 1 to 10,000"):
        Card("Qh").svg(width=width)


@pytest.mark.parametrize("face_down", [-1, 3, "no", None, 1.0, [True, False]])
def test_a_bad_face_down_is_refused(face_down):
    with pytest.raises(ArgumentError, match="face_down must be True, False or a count from 0 to 2"):
        Cards("Qh 2c").svg(face_down=face_down)
