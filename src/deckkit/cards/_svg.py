"""Cards as SVG. Suits are paths and nothing has an id, so images can share a page."""

from __future__ import annotations

from collections.abc import Sequence

from deckkit.cards import Card, Rank
from deckkit.cards._notation import RANK_INDICES

_WIDTH, _HEIGHT, _GAP = 100, 140, 6
_PER_ROW = 13
_SCALE = 0.6
_INK = {"black": "#1b1b22", "red": "#c8102e"}

# Each shape fits a square of 20 around the origin.
_SUIT_PATHS = (
    "M-1 1A4.6 4.6 0 1 0-1.1 4.2Q-1.3 8-3.8 10H3.8Q1.3 8 1.1 4.2A4.6 4.6 0 1 0 1 1Z"
    "M-1.6-1.2A4.6 4.6 0 1 1 1.6-1.2L1.2 2H-1.2Z",
    "M0-10Q3.5-4.5 8 0Q3.5 4.5 0 10Q-3.5 4.5-8 0Q-3.5-4.5 0-10Z",
    "M0 10C-3 5-9.5 1-9.5-4.3C-9.5-10.5-1.5-11 0-4.8C1.5-11 9.5-10.5 9.5-4.3C9.5 1 3 5 0 10Z",
    "M0-10C3-5.5 9-2.5 9 2.3C9 7 3 8 1 3.8Q1.3 8 3.8 10H-3.8Q-1.3 8-1 3.8"
    "C-3 8-9 7-9 2.3C-9-2.5-3-5.5 0-10Z",
)
_STAR = "M0-10L2.4-3.2L9.5-3.1L3.8 1.2L5.9 8.1L0 4L-5.9 8.1L-3.8 1.2L-9.5-3.1L-2.4-3.2Z"
_HEADWEAR = {
    Rank.JACK: "M-11 6Q-11-5 1-4Q5-12 13-10Q7-8 6-3Q11 0 11 6Z",
    Rank.QUEEN: "M-10 6L-13-3Q-7 2-5-6Q-2-1 0-9Q2-1 5-6Q7 2 13-3L10 6Z",
    Rank.KING: "M-11 6L-13-7L-6-1L0-10L6-1L13-7L11 6Z",
}

# By rank: the heights of the pips in each side column, and of those down the middle.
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


def draw(cards: Sequence[Card]) -> str:
    """Lay the cards out in rows."""
    width = max(1, min(len(cards), _PER_ROW) * (_WIDTH + _GAP) - _GAP)
    height = max(1, -(-len(cards) // _PER_ROW) * (_HEIGHT + _GAP) - _GAP)
    faces = "".join(
        f'<g transform="translate({at % _PER_ROW * (_WIDTH + _GAP)} '
        f'{at // _PER_ROW * (_HEIGHT + _GAP)})" fill="{_INK[card.color]}">{_face(card)}</g>'
        for at, card in enumerate(cards)
    )
    label = ", ".join(card.name for card in cards) or "no cards"
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {width} {height}" '
        f'width="{width * _SCALE:g}" height="{height * _SCALE:g}" role="img" aria-label="{label}" '
        'font-family="Helvetica, Arial, sans-serif" font-weight="bold" text-anchor="middle">'
        f"{faces}</svg>"
    )


def _shape(path: str, x: int, y: int, size: float, *, inverted: bool = False) -> str:
    flip = -1 if inverted else 1
    return f'<path transform="translate({x} {y}) scale({size:g} {size * flip:g})" d="{path}"/>'


def _text(text: str, x: int, y: int, size: int) -> str:
    squeeze = ' textLength="19" lengthAdjust="spacingAndGlyphs"' if text == "10" else ""
    return f'<text x="{x}" y="{y}" font-size="{size}"{squeeze}>{text}</text>'


def _face(card: Card) -> str:
    if card.is_joker:
        corner = _shape(_STAR, 14, 16, 0.8)
        middle = _shape(_STAR, 50, 62, 2.6) + _text("JOKER", 50, 104, 16)
    else:
        pip = _SUIT_PATHS[card.suit]
        corner = _text(RANK_INDICES[card.rank], 14, 23, 20) + _shape(pip, 14, 35, 0.65)
        middle = _middle(card.rank, pip)
    return (
        f'<rect x="1" y="1" width="{_WIDTH - 2}" height="{_HEIGHT - 2}" rx="8" fill="#fff" '
        f'stroke="#8b8f98" stroke-width="1.5"/>{corner}'
        f'<g transform="rotate(180 50 70)">{corner}</g>{middle}'
    )


def _middle(rank: Rank, pip: str) -> str:
    if rank is Rank.ACE:
        return _shape(pip, 50, 70, 2.4)
    if rank in _HEADWEAR:
        return (
            '<rect x="26" y="24" width="48" height="92" rx="4" fill="#fbf1d5" stroke="#d3a429"/>'
            f'<g fill="#d3a429">{_shape(_HEADWEAR[rank], 50, 43, 1.2)}</g>'
            f"{_text(rank.letter, 50, 82, 32)}{_shape(pip, 50, 101, 0.9)}"
        )
    sides, centre = _PIP_ROWS[rank.pips]
    places = [(x, y) for x in (35, 65) for y in sides] + [(50, y) for y in centre]
    return "".join(_shape(pip, x, y, 0.88, inverted=y > 70) for x, y in places)
