"""Drawing the two sides of one card: its face, and the back that all cards share.

Only groups, paths, rectangles and circles are used, in plain colors. Small renderers, such as the
one in pygame, have no fonts, style sheets, patterns, clipping or references. Positions are measured
from the card's top left corner.
"""

from __future__ import annotations

from functools import cache

from deckkit.cards import _shapes
from deckkit.cards._notation import BLACK_JOKER, RANK_INDICES, color_of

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
        middle = _shape(_shapes.STAR, x=_CENTER_X, y=_CENTER_Y, scale=2.6)
    else:
        rank, suit = divmod(code, 4)
        index = RANK_INDICES[rank]
        pip = _shapes.SUITS[suit]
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
        marks = _shape(_shapes.STAR, x=_CENTER_X, y=_CENTER_Y, scale=4)
    else:
        rank, suit = divmod(code, 4)
        marks = _letter(RANK_INDICES[rank], ink, x=36, y=39, scale=2.3)
        marks += _shape(_shapes.SUITS[suit], x=60, y=102, scale=2.7)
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
    if index in _shapes.HEADWEAR:
        headwear = _shape(_shapes.HEADWEAR[index], x=_CENTER_X, y=41, scale=1.2)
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
        f'<path transform="translate({x} {y}) scale({scale:g})" d="{_shapes.LETTERS[letter]}" '
        f'fill="none" stroke="{ink}" stroke-width="{_shapes.PEN_WIDTH}" '
        'stroke-linecap="round" stroke-linejoin="round"/>'
    )
