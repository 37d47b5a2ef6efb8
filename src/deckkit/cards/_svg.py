"""Drawing cards as SVG, given their codes.

Suits are drawn as paths, so they need no font. No element has an id, so several images can share
a page. Positions on a face are measured from its top left corner, on a card of 100 by 140.
"""

from __future__ import annotations

import math

from deckkit.cards._notation import BLACK_JOKER, NAMES, RANK_INDICES, color_of

_WIDTH = 100
_HEIGHT = 140
_CENTER_X = _WIDTH // 2
_CENTER_Y = _HEIGHT // 2
_GAP = 6
_CARDS_PER_ROW = 13
_PIXELS_PER_UNIT = 0.6
_INK = {"black": "#1b1b22", "red": "#c8102e"}
_GOLD = "#d3a429"

# Clubs, diamonds, hearts and spades. Each fits a square of 20 around the origin.
_SUIT_PATHS = (
    "M-1 1A4.6 4.6 0 1 0-1.1 4.2Q-1.3 8-3.8 10H3.8Q1.3 8 1.1 4.2A4.6 4.6 0 1 0 1 1Z"
    "M-1.6-1.2A4.6 4.6 0 1 1 1.6-1.2L1.2 2H-1.2Z",
    "M0-10Q3.5-4.5 8 0Q3.5 4.5 0 10Q-3.5 4.5-8 0Q-3.5-4.5 0-10Z",
    "M0 10C-3 5-9.5 1-9.5-4.3C-9.5-10.5-1.5-11 0-4.8C1.5-11 9.5-10.5 9.5-4.3C9.5 1 3 5 0 10Z",
    "M0-10C3-5.5 9-2.5 9 2.3C9 7 3 8 1 3.8Q1.3 8 3.8 10H-3.8Q-1.3 8-1 3.8"
    "C-3 8-9 7-9 2.3C-9-2.5-3-5.5 0-10Z",
)
_STAR = "M0-10L2.4-3.2L9.5-3.1L3.8 1.2L5.9 8.1L0 4L-5.9 8.1L-3.8 1.2L-9.5-3.1L-2.4-3.2Z"
# A court card shows a cap or a crown above its letter.
_HEADWEAR = {
    "J": "M-11 6Q-11-5 1-4Q5-12 13-10Q7-8 6-3Q11 0 11 6Z",
    "Q": "M-10 6L-13-3Q-7 2-5-6Q-2-1 0-9Q2-1 5-6Q7 2 13-3L10 6Z",
    "K": "M-11 6L-13-7L-6-1L0-10L6-1L13-7L11 6Z",
}

_SIDE_COLUMNS_X = (35, 65)
# For each number of pips: the y of those in each side column, and of those in the middle column.
_PIP_ROWS: dict[int, tuple[tuple[int, ...], tuple[int, ...]]] = {
    2: ((), (34, 106)),
    3: ((), (34, 70, 106)),
    4: ((34, 106), ()),
    5: ((34, 106), (70,)),
    6: ((34, 70, 106), ()),
    7: ((34, 70, 106), (52,)),
    8: ((34, 70, 106), (52, 88)),
    9: ((34, 58, 82, 106), (70,)),
    10: ((34, 58, 82, 106), (46, 94)),
}


def draw(codes: bytes) -> str:
    """Return an image of the cards, laid out in rows."""
    width = _length_of(min(len(codes), _CARDS_PER_ROW), _WIDTH)
    height = _length_of(math.ceil(len(codes) / _CARDS_PER_ROW), _HEIGHT)
    faces = "".join(_placed_face(code, position) for position, code in enumerate(codes))
    label = ", ".join(NAMES[code] for code in codes) or "no cards"
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {width} {height}" '
        f'width="{width * _PIXELS_PER_UNIT:g}" height="{height * _PIXELS_PER_UNIT:g}" '
        f'role="img" aria-label="{label}" '
        'font-family="Helvetica, Arial, sans-serif" font-weight="bold" text-anchor="middle">'
        f"{faces}</svg>"
    )


def _length_of(cards: int, card_length: int) -> int:
    """Return the length of a line of cards with gaps between them. An image cannot be empty."""
    return max(1, cards * (card_length + _GAP) - _GAP)


def _placed_face(code: int, position: int) -> str:
    """Draw a card in its color, at its position in the rows."""
    row, column = divmod(position, _CARDS_PER_ROW)
    x = column * (_WIDTH + _GAP)
    y = row * (_HEIGHT + _GAP)
    return f'<g transform="translate({x} {y})" fill="{_INK[color_of(code)]}">{_face(code)}</g>'


def _face(code: int) -> str:
    """Draw a card's outline, its two corners and its middle."""
    if code >= BLACK_JOKER:
        corner = _shape(_STAR, x=14, y=16, scale=0.8)
        star = _shape(_STAR, x=_CENTER_X, y=62, scale=2.6)
        middle = star + _text("JOKER", x=_CENTER_X, y=104, size=16)
    else:
        rank, suit = divmod(code, 4)
        index = RANK_INDICES[rank]
        pip = _SUIT_PATHS[suit]
        corner = _text(index, x=14, y=23, size=20) + _shape(pip, x=14, y=35, scale=0.65)
        middle = _middle(index, pip)
    return (
        f'<rect x="1" y="1" width="{_WIDTH - 2}" height="{_HEIGHT - 2}" rx="8" fill="#fff" '
        f'stroke="#8b8f98" stroke-width="1.5"/>{corner}'
        f'<g transform="rotate(180 {_CENTER_X} {_CENTER_Y})">{corner}</g>{middle}'
    )


def _middle(index: str, pip: str) -> str:
    """Draw the middle of the card whose corner shows ``index``, such as ``"10"`` or ``"K"``."""
    if index == "A":
        return _shape(pip, x=_CENTER_X, y=_CENTER_Y, scale=2.4)
    if index in _HEADWEAR:
        headwear = _shape(_HEADWEAR[index], x=_CENTER_X, y=43, scale=1.2)
        return (
            f'<rect x="26" y="24" width="48" height="92" rx="4" fill="#fbf1d5" stroke="{_GOLD}"/>'
            f'<g fill="{_GOLD}">{headwear}</g>'
            + _text(index, x=_CENTER_X, y=82, size=32)
            + _shape(pip, x=_CENTER_X, y=101, scale=0.9)
        )
    side_rows, middle_rows = _PIP_ROWS[int(index)]
    places = [(x, y) for x in _SIDE_COLUMNS_X for y in side_rows]
    places += [(_CENTER_X, y) for y in middle_rows]
    return "".join(_shape(pip, x, y, scale=0.88, upside_down=y > _CENTER_Y) for x, y in places)


def _shape(path: str, x: int, y: int, scale: float, *, upside_down: bool = False) -> str:
    y_scale = -scale if upside_down else scale
    return f'<path transform="translate({x} {y}) scale({scale:g} {y_scale:g})" d="{path}"/>'


def _text(text: str, x: int, y: int, size: int) -> str:
    # Only the ten has two characters to fit in its corner.
    squeeze = ' textLength="19" lengthAdjust="spacingAndGlyphs"' if text == "10" else ""
    return f'<text x="{x}" y="{y}" font-size="{size}"{squeeze}>{text}</text>'
