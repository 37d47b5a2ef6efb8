"""Cards as SVG: the shapes on them, their faces and backs, and rows of them.

Only groups, paths, rectangles and circles are used, in plain colors. Small renderers, such as the
one in pygame, have no fonts, style sheets, patterns, clipping or references. Positions are measured
from the card's top left corner.

No element has an id, so several images can share a page.
"""

from __future__ import annotations

import math
from functools import cache

import numpy as np

from deckkit._support.checks import is_integer, quote
from deckkit.cards._notation import BLACK_JOKER, NAMES, RANK_INDICES, color_of
from deckkit.errors import ArgumentError

# Clubs, diamonds, hearts and spades. Like the star and the headwear they are filled, and are about
# 20 units high. The gaps between the club's leaves are wide, to tell it from a spade when small.
SUITS = (
    "M-1.2-.2C-7.4-4.2-4.2-10 0-10C4.2-10 7.4-4.2 1.2-.2C6.2-4.4 10-1.2 10 2.4"
    "C10 7.2 3.6 8.6 .9 3Q1.1 8 3.8 10H-3.8Q-1.1 8-.9 3C-3.6 8.6-10 7.2-10 2.4"
    "C-10-1.2-6.2-4.4-1.2-.2Z",
    "M0-10Q3.5-4.5 8 0Q3.5 4.5 0 10Q-3.5 4.5-8 0Q-3.5-4.5 0-10Z",
    "M0 10C-3 5-9.5 1-9.5-4.3C-9.5-10.5-1.5-11 0-4.8C1.5-11 9.5-10.5 9.5-4.3C9.5 1 3 5 0 10Z",
    "M0-10C3-5.5 9-2.5 9 2.3C9 7 3 8 1 3.8Q1.3 8 3.8 10H-3.8Q-1.3 8-1 3.8"
    "C-3 8-9 7-9 2.3C-9-2.5-3-5.5 0-10Z",
)
STAR = "M0-10L2.4-3.2L9.5-3.1L3.8 1.2L5.9 8.1L0 4L-5.9 8.1L-3.8 1.2L-9.5-3.1L-2.4-3.2Z"
# A court card shows a cap or a crown above its letter.
HEADWEAR = {
    "J": "M-11 6Q-11-5 1-4Q5-12 13-10Q7-8 6-3Q11 0 11 6Z",
    "Q": "M-10 6L-13-3Q-7 2-5-6Q-2-1 0-9Q2-1 5-6Q7 2 13-3L10 6Z",
    "K": "M-11 6L-13-7L-6-1L0-10L6-1L13-7L11 6Z",
}

# The letters are not outlines, but the lines that a round pen of this width follows. They are 20
# units high and about 12 wide. The 3 has a flat top, and the 6 and the 9 have open tails, so that
# none of them blurs into an 8. The ten is one narrow shape, to fit a card's corner.
PEN_WIDTH = 3.6
LETTERS = {
    "2": "M-5.5-5.8C-4.5-11.6 5.6-11.6 5.6-4.8C5.6 .4-2.5 3.6-5.8 10H6",
    "3": "M-5-10H5L-1.2-2C8.4-2.4 8 10-.4 10Q-4.2 10-6 7.2",
    "4": "M3.2 10V-10L-6.8 4.6H6.8",
    "5": "M5-10H-4L-5-1.2C0-4.2 6-2 6 3.7C6 10.8-2.6 11.8-5.8 7.4",
    "6": "M2.8-10C-2.8-8-6-2.5-6 4A6 6 0 0 0 6 4A6 6 0 0 0-6 4",
    "7": "M-6-10H6Q0-1-1.8 10",
    "8": "M0-1A5 4.5 0 0 1 0-10A5 4.5 0 0 1 0-1A6 5.5 0 0 0 0 10A6 5.5 0 0 0 0-1Z",
    "9": "M-2.8 10C2.8 8 6 2.5 6-4A6 6 0 0 0-6-4A6 6 0 0 0 6-4",
    "10": "M-8.6-8.2L-6.4-10V10M0-4.5C0-11.8 8.4-11.8 8.4-4.5V4.5C8.4 11.8 0 11.8 0 4.5Z",
    "J": "M-.5-10H4.5V4.4C4.5 11.8-5.5 11.8-5.5 5",
    "Q": "M-6.5-3C-6.5-12.3 6.5-12.3 6.5-3V2.4C6.5 11.7-6.5 11.7-6.5 2.4ZM.6 3.2L7.6 11",
    "K": "M-5.5-10V10M5.8-10L-5.5 2.8M-1.2-1.6L6.4 10",
    "A": "M-7.2 10L0-10L7.2 10M-4.8 4.4H4.8",
    # These three are only for the word JOKER.
    "O": "M-6-3C-6-12.3 6-12.3 6-3V3C6 12.3-6 12.3-6 3Z",
    "E": "M5-10H-5V10H5M-5-.4H3.4",
    "R": "M-5.5 10V-10H0A5.4 5.4 0 0 1 0 .8H-5.5M.4 .8L6 10",
}


WIDTH = 100
HEIGHT = 140
_CENTER_X = WIDTH // 2
_CENTER_Y = HEIGHT // 2

_INK = {"black": "#1b1b22", "red": "#c8102e"}
_GOLD = "#d3a429"
_CREAM = "#fbf1d5"
_DARK_BLUE = "#1d3a78"
_LIGHT_BLUE = "#3a62b5"

_CORNER_X = 15
_SIDE_COLUMNS_X = (37, 63)
# For each number of pips: the y of those in each side column, and of those in the middle column.
_PIP_ROWS: dict[int, tuple[tuple[int, ...], tuple[int, ...]]] = {
    2: ((), (28, 112)),
    3: ((), (28, 70, 112)),
    4: ((28, 112), ()),
    5: ((28, 112), (70,)),
    6: ((28, 70, 112), ()),
    7: ((28, 70, 112), (49,)),
    8: ((28, 70, 112), (49, 91)),
    9: ((25, 55, 85, 115), (70,)),
    10: ((25, 55, 85, 115), (40, 100)),
}


@cache
def face(code: int) -> str:
    """Draw a card with its rank and suit in two corners, and its pips or its emblem between."""
    ink = _INK[color_of(code)]
    if code >= BLACK_JOKER:
        corner = _joker_corner(ink)
        middle = _shape(STAR, x=_CENTER_X, y=_CENTER_Y, scale=2.6)
    else:
        rank, suit = divmod(code, 4)
        index = RANK_INDICES[rank]
        pip = SUITS[suit]
        corner = _letter(index, ink, x=_CORNER_X, y=19, scale=1)
        corner += _shape(pip, x=_CORNER_X, y=41, scale=0.68)
        middle = _middle(index, pip, ink)
    other_corner = f'<g transform="rotate(180 {_CENTER_X} {_CENTER_Y})">{corner}</g>'
    return f'{_blank_card()}<g fill="{ink}">{corner}{other_corner}{middle}</g>'


@cache
def small_face(code: int) -> str:
    """Draw a card as one large rank and one large suit, for sizes at which pips would blur."""
    ink = _INK[color_of(code)]
    if code >= BLACK_JOKER:
        marks = _shape(STAR, x=_CENTER_X, y=_CENTER_Y, scale=4)
    else:
        rank, suit = divmod(code, 4)
        marks = _letter(RANK_INDICES[rank], ink, x=36, y=39, scale=2.3)
        marks += _shape(SUITS[suit], x=60, y=102, scale=2.7)
    return f'{_blank_card(edge=3)}<g fill="{ink}">{marks}</g>'


@cache
def back() -> str:
    """Draw a blue field of lozenges in a gold frame, with a compass rose at its center."""
    lozenges = "".join(
        f"M{x} {y}l6 8l-6 8l-6-8z" for x in range(20, 81, 12) for y in range(14, 111, 16)
    )
    long_points = "M0-16L3-3L16 0L3 3L0 16L-3 3L-16 0L-3-3Z"
    short_points = "M-9-9L0-4L9-9L4 0L9 9L0 4L-9 9L-4 0Z"
    return (
        f"{_blank_card()}"
        f'<rect x="6" y="6" width="88" height="128" rx="4.5" fill="{_DARK_BLUE}"/>'
        f'<path d="{lozenges}" fill="{_LIGHT_BLUE}"/>'
        f'<rect x="11" y="11" width="78" height="118" rx="2" fill="none" stroke="{_GOLD}" '
        'stroke-width="1.5"/>'
        f'<g transform="translate({_CENTER_X} {_CENTER_Y})">'
        f'<circle r="21" fill="{_DARK_BLUE}" stroke="{_GOLD}" stroke-width="2"/>'
        f'<path d="{short_points}" fill="{_GOLD}"/><path d="{long_points}" fill="{_CREAM}"/></g>'
    )


def _blank_card(edge: float = 1.5) -> str:
    """Draw a white card, outlined by a line as wide as ``edge``."""
    return (
        f'<rect x="{edge / 2}" y="{edge / 2}" width="{WIDTH - edge}" height="{HEIGHT - edge}" '
        f'rx="8" fill="#fff" stroke="#8b8f98" stroke-width="{edge}"/>'
    )


def _joker_corner(ink: str) -> str:
    """Write JOKER down the card's edge, where it shows in a fanned hand."""
    return "".join(
        _letter(letter, ink, x=13, y=15 + 18 * place, scale=0.65)
        for place, letter in enumerate("JOKER")
    )


def _middle(index: str, pip: str, ink: str) -> str:
    """Draw the middle of the card whose corner shows ``index``, such as ``"10"`` or ``"K"``."""
    if index == "A":
        return _shape(pip, x=_CENTER_X, y=_CENTER_Y, scale=2.4)
    if index in HEADWEAR:
        headwear = _shape(HEADWEAR[index], x=_CENTER_X, y=41, scale=1.2)
        return (
            f'<rect x="29" y="22" width="42" height="96" rx="4" fill="{_CREAM}" stroke="{_GOLD}"/>'
            f'<g fill="{_GOLD}">{headwear}</g>'
            + _letter(index, ink, x=_CENTER_X, y=_CENTER_Y, scale=1.25)
            + _shape(pip, x=_CENTER_X, y=102, scale=0.95)
        )
    side_rows, middle_rows = _PIP_ROWS[int(index)]
    places = [(x, y) for x in _SIDE_COLUMNS_X for y in side_rows]
    places += [(_CENTER_X, y) for y in middle_rows]
    return "".join(_shape(pip, x, y, scale=0.85, upside_down=y > _CENTER_Y) for x, y in places)


def _shape(path: str, x: int, y: int, scale: float, *, upside_down: bool = False) -> str:
    y_scale = -scale if upside_down else scale
    return f'<path transform="translate({x} {y}) scale({scale:g} {y_scale:g})" d="{path}"/>'


def _letter(letter: str, ink: str, x: int, y: int, scale: float) -> str:
    return (
        f'<path transform="translate({x} {y}) scale({scale:g})" d="{LETTERS[letter]}" '
        f'fill="none" stroke="{ink}" stroke-width="{PEN_WIDTH}" '
        'stroke-linecap="round" stroke-linejoin="round"/>'
    )


_GAP = 6
_CARDS_PER_ROW = 13
# These are widths of one card, in pixels.
_NARROWEST = 1
_WIDEST = 10_000
_NARROWEST_WITH_PIPS = 40


def draw(codes: bytes, width: float, face_down: object) -> str:
    """Return an image of the cards. The arguments are those of :meth:`Cards.svg`, unchecked."""
    card_width = _checked_width(width)
    hidden = _count_face_down(face_down, len(codes))
    # From here on only the face-up cards are known, so nothing can give the others away.
    shown = codes[hidden:]
    draw_face = face if card_width >= _NARROWEST_WITH_PIPS else small_face
    sides = [back()] * hidden + [draw_face(code) for code in shown]
    names = ["face-down card"] * hidden + [NAMES[code] for code in shown]
    return _image(sides, ", ".join(names) or "no cards", card_width)


def _checked_width(width: float) -> float:
    is_number = is_integer(width) or isinstance(width, float | np.floating)
    if is_number and _NARROWEST <= width <= _WIDEST:
        return float(width)
    raise ArgumentError(
        f"width must be a number of pixels from {_NARROWEST} to {_WIDEST:,}, not {quote(width)}"
    )


def _count_face_down(face_down: object, cards: int) -> int:
    """Return how many of the first cards show their backs."""
    if isinstance(face_down, bool | np.bool_):
        return cards if face_down else 0
    if is_integer(face_down) and 0 <= face_down <= cards:
        return int(face_down)
    raise ArgumentError(
        f"face_down must be True, False or a count from 0 to {cards:,}, not {quote(face_down)}"
    )


def _image(sides: list[str], label: str, card_width: float) -> str:
    """Put drawn cards in rows, under a label for screen readers."""
    width = _length_of(min(len(sides), _CARDS_PER_ROW), WIDTH)
    height = _length_of(math.ceil(len(sides) / _CARDS_PER_ROW), HEIGHT)
    placed = "".join(_placed(side, position) for position, side in enumerate(sides))
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {width} {height}" '
        f'width="{_pixels(width, card_width)}" height="{_pixels(height, card_width)}" '
        f'role="img" aria-label="{label}">{placed}</svg>'
    )


def _length_of(cards: int, card_length: int) -> int:
    """Return the length of a line of cards with gaps between them. An image cannot be empty."""
    return max(1, cards * (card_length + _GAP) - _GAP)


def _pixels(length: int, card_width: float) -> str:
    """Write a length of the drawing in pixels."""
    return f"{length * card_width / WIDTH:.12g}"


def _placed(side: str, position: int) -> str:
    row, column = divmod(position, _CARDS_PER_ROW)
    x = column * (WIDTH + _GAP)
    y = row * (HEIGHT + _GAP)
    return f'<g transform="translate({x} {y})">{side}</g>'
