"""Cutting a stream of text into hands, a block at a time, so that memory stays flat."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import IO

from deckkit.errors import FormatError

BLOCK = 2**16
_LONGEST_HAND = 2**22


def sections(start: str, rest: IO[str], heading: re.Pattern[str]) -> Iterator[tuple[int, str]]:
    """Yield the text before the first heading, and then each heading with what follows it.

    Each comes with the number of its first line. ``start`` has been read from the stream already.
    """
    pending, line = start, 1
    searched = 0  # No heading starts before this, other than one that starts the pending text.
    is_preamble = True
    while True:
        more = rest.read(BLOCK)
        pending += more
        whole_lines = pending.rfind("\n") + 1 if more else len(pending)
        cut = 0
        for found in heading.finditer(pending, searched, whole_lines):
            if found.start() > cut or is_preamble:
                yield line, pending[cut : found.start()]
                line += pending.count("\n", cut, found.start())
                cut, is_preamble = found.start(), False
        pending, searched = pending[cut:], whole_lines - cut
        if not more:
            yield line, pending
            return
        if len(pending) > _LONGEST_HAND:
            raise FormatError(f"a hand is longer than {_LONGEST_HAND:,} characters", line=line)
