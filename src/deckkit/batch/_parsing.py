"""Columns of text to arrays of card codes."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cache

import numpy as np

from deckkit._support import blocks
from deckkit._support.blocks import Progress
from deckkit._support.checks import new_array, plural, quote
from deckkit._support.frames import is_missing
from deckkit.arrays import Int8Array
from deckkit.cards import _notation
from deckkit.errors import CardError

MISSING = "a value is missing or masked; count_batch finds such rows"

_BLOCK_ROWS = 8192
_ROW_END = "\0"
_GAPS = (" \t\r\n" + _notation.SEPARATORS).encode()
_NOT_A_CARD, _END_OF_ROW = -1, -2
_IS_GAP = bytes(byte in _GAPS for byte in range(256))
_TO_LETTERS = (
    ("10", "T"),
    *zip(_notation.SUIT_SYMBOLS + _notation.SUIT_OUTLINES, _notation.SUIT_LETTERS * 2, strict=True),
    ("\ufe0f", ""),
)


def parse_texts(rows: Sequence[str], progress: Progress | None = None) -> Int8Array:
    """Read a hand from each text, in shape (rows, cards)."""
    width = len(_read_row(rows[0], 0)) if rows else 0
    codes = new_array((len(rows), width), np.int8)

    def read_block(start: int, stop: int) -> None:
        block = rows[start:stop]
        plain = _read_plain_rows(block, width)
        if plain is None:
            each = [_read_row(text, row, width) for row, text in enumerate(block, start)]
            plain = np.frombuffer(b"".join(each), np.int8).reshape(len(block), width)
        codes[start:stop] = plain

    blocks.run_blocks(read_block, len(rows), _BLOCK_ROWS, progress=progress)
    return codes


def _read_row(text: object, row: int, width: int | None = None) -> bytes:
    if is_missing(text):
        raise CardError(MISSING, row=row)
    if not isinstance(text, str):
        raise CardError(f"expected text, not {quote(text)}; count_batch finds such rows", row=row)
    try:
        codes = _notation.read(text)
    except CardError as error:
        raise CardError(error, row=row) from None
    if width is not None and len(codes) != width:
        raise CardError(
            f"{quote(text)} has {plural(len(codes), 'card')}, but row 0 has {width}", row=row
        )
    return codes


@cache
def _pair_codes() -> Int8Array:
    """The card that each pair of ASCII characters spells, indexed by their 16 bits."""
    table = np.full(2**16, _NOT_A_CARD, np.int8)
    table[0] = _END_OF_ROW
    for text, code in _notation.spellings().items():
        if len(text) == 2 and text.isascii():
            for first in {text[0], text[0].upper()}:
                for second in {text[1], text[1].upper()}:
                    table[ord(first) | ord(second) << 8] = code
    return table


def _read_plain_rows(rows: Sequence[str], width: int) -> Int8Array | None:
    """Read rows of two-character cards at once, or return ``None`` if any row is otherwise."""
    try:
        text = (_ROW_END * 2).join(rows) + _ROW_END * 2
    except TypeError:
        return None
    for written, letter in _TO_LETTERS:
        if written[0] in text:
            text = text.replace(written, letter)
    if not text.isascii():
        return None
    spaced = text.encode()
    packed = spaced.translate(None, _GAPS)
    if len(packed) != len(rows) * (width + 1) * 2 or packed.count(0) != len(rows) * 2:
        return None
    # A gap may only follow an even number of other characters: "A s" is not a card.
    is_gap = np.frombuffer(spaced.translate(_IS_GAP), np.bool_)
    if (np.logical_xor.accumulate(~is_gap) & is_gap).any():
        return None
    codes = _pair_codes().take(np.frombuffer(packed, "<u2")).reshape(len(rows), width + 1)
    if (codes[:, -1] != _END_OF_ROW).any() or (codes == _NOT_A_CARD).any():
        return None
    return codes[:, :-1]
