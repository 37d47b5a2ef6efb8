"""Laying cards out in rows as one SVG image, given their codes.

No element has an id, so several images can share a page.
"""

from __future__ import annotations

import math

import numpy as np

from deckkit._support.checks import is_integer, quote
from deckkit.cards import _sides
from deckkit.cards._notation import NAMES
from deckkit.errors import ArgumentError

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
    draw_face = _sides.face if card_width >= _NARROWEST_WITH_PIPS else _sides.small_face
    sides = [_sides.back()] * hidden + [draw_face(code) for code in shown]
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
    width = _length_of(min(len(sides), _CARDS_PER_ROW), _sides.WIDTH)
    height = _length_of(math.ceil(len(sides) / _CARDS_PER_ROW), _sides.HEIGHT)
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
    return f"{length * card_width / _sides.WIDTH:.12g}"


def _placed(side: str, position: int) -> str:
    row, column = divmod(position, _CARDS_PER_ROW)
    x = column * (_sides.WIDTH + _GAP)
    y = row * (_sides.HEIGHT + _GAP)
    return f'<g transform="translate({x} {y})">{side}</g>'
