"""The pictures as pygame and resvg draw them, with no fonts. The dev extra installs both."""

import io
import itertools
import re
import textwrap
from pathlib import Path

import numpy as np
import pytest

from deckkit import Card, Cards, Rank, Suit

pygame = pytest.importorskip("pygame")

WHITE = (255, 255, 255)
# For a width: the rows and the columns that hold the rank and nothing else, as shares of the width.
RANK_AREAS = {
    20: ((0.10, 0.70), (0.08, 0.70)),
    30: ((0.10, 0.70), (0.08, 0.70)),
    40: ((0.06, 0.32), (0.04, 0.27)),
    60: ((0.06, 0.32), (0.04, 0.27)),
    200: ((0.06, 0.32), (0.04, 0.27)),
}


def with_pygame(svg):
    return pygame.image.load(io.BytesIO(svg.encode()), "card.svg")


def with_resvg(svg):
    resvg = pytest.importorskip("resvg_py")
    png = resvg.svg_to_bytes(svg_string=svg, skip_system_fonts=True)
    return pygame.image.load(io.BytesIO(png), "card.png")


@pytest.fixture(params=[with_pygame, with_resvg])
def render(request):
    return request.param


def pixels(image):
    """Return the image on white, as an array of rows, columns and red, green and blue."""
    page = pygame.Surface(image.get_size(), depth=24)
    page.fill(WHITE)
    page.blit(image, (0, 0))
    return pygame.surfarray.array3d(page).swapaxes(0, 1).astype(int)


def ink(image):
    """Say which pixels are inked. Both the red ink and the black have little green."""
    return pixels(image)[..., 1] < 128


def rank_ink(render, card, width):
    rows, columns = (
        slice(round(low * width), round(high * width)) for low, high in RANK_AREAS[width]
    )
    return ink(render(card.svg(width)))[rows, columns]


def unlikeness(first, second):
    """Return the share of the inked pixels that only one of two pictures has."""
    return (first ^ second).sum() / max(1, (first | second).sum())


@pytest.mark.parametrize("width", RANK_AREAS)
def test_every_card_shows_a_rank(render, width):
    blank = [card for card in Cards(range(52)) if rank_ink(render, card, width).mean() < 0.08]
    assert blank == []


@pytest.mark.parametrize("width", RANK_AREAS)
def test_no_two_ranks_look_alike(render, width):
    drawn = {rank: rank_ink(render, Card(rank, Suit.SPADES), width) for rank in Rank}
    pairs = itertools.combinations(Rank, 2)
    assert [(a, b) for a, b in pairs if unlikeness(drawn[a], drawn[b]) < 0.2] == []


@pytest.mark.parametrize("width", [20, 60])
def test_every_card_and_the_back_has_a_picture_of_its_own(render, width):
    pictures = [card.svg(width) for card in Cards(range(54))]
    pictures.append(Card("As").svg(width, face_down=True))
    assert len({pixels(render(picture)).tobytes() for picture in pictures}) == 55


@pytest.mark.parametrize("face_down", [False, True])
@pytest.mark.parametrize(("width", "height"), [(25, 35), (80, 112), (300, 420)])
def test_a_card_has_the_size_asked_for(render, width, height, face_down):
    assert render(Card("Qh").svg(width, face_down=face_down)).get_size() == (width, height)


def test_the_back_is_blue(render):
    red, _, blue = pixels(render(Card("Qh").svg(face_down=True))).mean(axis=(0, 1))
    assert blue > red + 30


def test_a_hand_is_its_cards_side_by_side(render):
    hand = pixels(render(Cards("2c Qh Xr").svg(100, face_down=1)))
    cards = [Card("As").svg(100, face_down=True), Card("Qh").svg(100), Card("Xr").svg(100)]
    for left, card in zip([0, 106, 212], cards, strict=True):
        assert np.abs(hand[:, left : left + 100] - pixels(render(card))).mean() < 1


def test_pygame_draws_what_a_full_renderer_draws():
    for card in Cards(range(54)):
        picture = card.svg(200)
        assert unlikeness(ink(with_pygame(picture)), ink(with_resvg(picture))) < 0.1, card


def run_recipe(module):
    """Run the guide's program that imports a module, and return its variables."""
    guide = (Path(__file__).parents[2] / "docs" / "decks.rst").read_text("utf-8")
    programs = re.findall(r"code-block:: python\n((?:\n|   .*\n)+)", guide)
    [program] = [program for program in programs if f"import {module}\n" in program]
    variables = {}
    exec(textwrap.dedent(program), variables)
    return variables


def test_the_recipe_for_pygame_shows_a_hand(monkeypatch, request):
    monkeypatch.setenv("SDL_VIDEODRIVER", "dummy")
    monkeypatch.setenv("SDL_AUDIODRIVER", "dummy")
    events = iter([[], [pygame.event.Event(pygame.QUIT)]])  # The window closes after one frame.
    monkeypatch.setattr(pygame.event, "get", lambda: next(events))
    request.addfinalizer(pygame.quit)
    program = run_recipe("pygame")
    second_card = program["screen"].subsurface((110, 20, 80, 112))
    expected = with_pygame(program["hand"][1].svg(80))
    inside = np.s_[5:-5, 5:-5]  # The table shows at the corners.
    assert unlikeness(ink(second_card)[inside], ink(expected)[inside]) < 0.01


def test_the_recipe_for_png_writes_every_card(monkeypatch, tmp_path):
    pytest.importorskip("resvg_py")
    monkeypatch.chdir(tmp_path)
    run_recipe("resvg_py")
    sizes = [pygame.image.load(path).get_size() for path in tmp_path.glob("*.png")]
    assert sizes == [(200, 280)] * 55
