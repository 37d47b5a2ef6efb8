"""Reading a column of text, with a hand in each row, into an array of card codes.

Most columns spell every card in two characters, as in ``"As Kd"``. A block of such *plain* rows is
joined into one text and looked up, two bytes at a time, by NumPy. Any other block is read row by
row, which takes every spelling and can name the row that is wrong.
"""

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
_ROW_END = "\0\0"  # As long as a card, so that it is looked up like one.
_GAPS = (" \t\r\n" + _notation.SEPARATORS).encode()
_IS_GAP = bytes(byte in _GAPS for byte in range(256))  # A table for bytes.translate.
# Entries of the table of pairs that are not card codes.
_NOT_A_CARD = -1
_END_OF_ROW = -2
# Replacements that make common spellings plain.
_PLAIN_SPELLINGS = (
    ("10", "T"),
    *zip(_notation.SUIT_SYMBOLS, _notation.SUIT_LETTERS, strict=True),
    *zip(_notation.SUIT_OUTLINES, _notation.SUIT_LETTERS, strict=True),
    ("\N{VARIATION SELECTOR-16}", ""),  # It follows a suit symbol that is an emoji.
)


def parse_texts(rows: Sequence[str], progress: Progress | None = None) -> Int8Array:
    """Read a hand from each text, in shape (rows, cards)."""
    width = len(_read_row(rows[0], 0)) if rows else 0
    codes = new_array((len(rows), width), np.int8)

    def read_block(start: int, stop: int) -> None:
        block = rows[start:stop]
        block_codes = _read_plain_rows(block, width)
        if block_codes is None:
            hands = [_read_row(text, row, width) for row, text in enumerate(block, start)]
            block_codes = np.frombuffer(b"".join(hands), np.int8).reshape(len(block), width)
        codes[start:stop] = block_codes

    blocks.run_blocks(read_block, len(rows), _BLOCK_ROWS, progress=progress)
    return codes


def _read_row(text: object, row: int, width: int | None = None) -> bytes:
    """Read one row in any spelling. If ``width`` is given, it must have that many cards."""
    if is_missing(text):
        raise CardError(MISSING, row=row)
    if not isinstance(text, str):  # Such as a number, which could be a seat or a pot.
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
    """Return the code that each pair of ASCII characters spells, at ``first | second << 8``."""
    table = np.full(2**16, _NOT_A_CARD, np.int8)
    table[0] = _END_OF_ROW
    for text, code in _notation.spellings().items():
        if len(text) == 2 and text.isascii():
            for first in {text[0], text[0].upper()}:
                for second in {text[1], text[1].upper()}:
                    table[ord(first) | ord(second) << 8] = code
    return table


def _read_plain_rows(rows: Sequence[str], width: int) -> Int8Array | None:
    """Read rows of ``width`` two-character cards at once, or return ``None`` if any is not."""
    try:
        text = _ROW_END.join(rows) + _ROW_END
    except TypeError:  # A row is not text.
        return None
    for written, letter in _PLAIN_SPELLINGS:
        if written[0] in text:  # Searching for one character is far quicker than replacing.
            text = text.replace(written, letter)
    if not text.isascii():
        return None
    spaced = text.encode()
    packed = spaced.translate(None, _GAPS)
    pairs_per_row = width + 1  # The cards, and the end of the row.
    if len(packed) != 2 * pairs_per_row * len(rows):
        return None
    if packed.count(0) != len(_ROW_END) * len(rows):  # A row has a null character of its own.
        return None
    # A gap may only follow an even number of other characters: "A s" is not a card.
    is_gap = np.frombuffer(spaced.translate(_IS_GAP), np.bool_)
    is_inside_pair = np.logical_xor.accumulate(~is_gap)
    if (is_inside_pair & is_gap).any():
        return None
    codes = _pair_codes().take(np.frombuffer(packed, "<u2")).reshape(len(rows), pairs_per_row)
    if (codes[:, -1] != _END_OF_ROW).any() or (codes == _NOT_A_CARD).any():
        return None
    return codes[:, :-1]
