"""Reading the hands in a file, a folder or a zip, of whichever kind each file turns out to be."""

from __future__ import annotations

import os
import re
import zipfile
import zlib
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path, PurePath
from typing import IO, Any, TypeAlias

from deckkit._support import files
from deckkit._support.blocks import Progress
from deckkit._support.checks import listing, quote
from deckkit._support.files import FilePath
from deckkit.errors import ArgumentError, FormatError
from deckkit.poker._histories import phh_text
from deckkit.poker._histories.parsed_hands import BLOCK, ParsedHand, SeenHands, Source, sections
from deckkit.poker._histories.phh import History, history_from
from deckkit.poker._histories.site_fields import parse_site_hand
from deckkit.poker._histories.site_header import HAND_START

_TEXT_SUFFIXES = (".txt", ".log", ".phh", ".phhs")
_SYSTEM_FILES = ("__macosx", "desktop.ini", "thumbs.db")
_EXPECTED = "expected PHH, or hands that start 'PokerStars Hand #' or, from GGPoker, 'Poker Hand #'"
_LINE_START = r"^[ \t\ufeff]{0,9}"
_KNOWN_HEADING = re.compile(_LINE_START + HAND_START.pattern, re.MULTILINE)
_ANY_HEADING = re.compile(
    rf"{_LINE_START}(?:{HAND_START.pattern}"
    r"|[A-Z][\w.]{0,20}(?: \w{1,12}){0,3} (?:Hand|Game) #\w)",
    re.MULTILINE,
)
_END_OF_SUMMARY = re.compile(
    r"\n[ \t]*Total pot .*(?:\s+(?:Seat |Board|FIRST|SECOND|THIRD|Hand was).*)*\s*"
)
_STAGE_LINE = re.compile(r"^[ \t]*\*\*+ ?[A-Za-z]", re.MULTILINE)
_SEAT_LINE = re.compile(r"^[ \t]*Seat #?\d+:? .{1,100}\d", re.MULTILINE)
_PHH_LINE = re.compile(r"^\W{0,9}(?:variant|starting_stacks|actions)\W{0,9}=", re.MULTILINE)
_ZIP_FAULTS = (zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError, RuntimeError)

_Read: TypeAlias = Iterator[tuple[ParsedHand | FormatError, int]]
"""Each hand, or the fault of a whole file, with how many bytes of the file have been read."""


def read_hands(
    path: FilePath,
    *,
    encoding: str | None = None,
    progress: Progress | None = None,
    on_duplicate: Callable[[History], object] | None = None,
) -> Iterator[History]:
    """Read, one at a time, the hands in a file, a folder or a zip of PHH, PokerStars or GGPoker.

    Each hand comes once, in the order of the files. A hand or a file that cannot be read comes with
    an :attr:`History.error`, and the rest go on. If there is no hand at all,
    :class:`~deckkit.FormatError` says why.

    :param encoding: needed only if the files are not UTF-8 and have no byte-order mark.
    :param progress: is called with the bytes read so far, and with their total.
    :param on_duplicate: is given each further copy of a hand.

    >>> from deckkit import poker
    >>> table = poker.Table(poker.Rules(), [200, 200], rng=1)
    >>> table.deal()
    >>> table.play("fold")
    >>> poker.write_phh("hands.phhs", [table.history()])
    >>> [history.replay().nets for history in poker.read_hands("hands.phhs")]
    [(1, -1)]
    """
    if not isinstance(path, str | os.PathLike):
        raise ArgumentError(f"expected the path of a file or a folder, not {quote(path)}")
    if isinstance(path, str) and "\n" in path:
        raise ArgumentError(
            "expected a path, not the text of a hand: save the text to a file first"
        )
    for name, function in (("progress", progress), ("on_duplicate", on_duplicate)):
        if function is not None and not callable(function):
            raise ArgumentError(f"{name} must be a function, not {quote(function)}")
    files.read_text(os.devnull, encoding)  # An unknown encoding or a missing file is refused here,
    Path(path).stat()  # and not at the first hand.
    return _all_hands(Path(path), encoding, progress, on_duplicate)


def _all_hands(
    top: Path,
    encoding: str | None,
    progress: Progress | None,
    on_duplicate: Callable[[History], object] | None,
) -> Iterator[History]:
    paths = list(_files_in(top)) if top.is_dir() else [top]
    sizes = [path.stat().st_size if path.is_file() else 0 for path in paths]
    total, done = sum(sizes), 0
    # The faults of whole files wait for a hand, since without any the first is raised instead.
    faults: list[FormatError] = []
    has_hands = False
    seen = SeenHands()
    for path, size in zip(paths, sizes, strict=True):
        reported = 0
        for item, bytes_read in _read_file(path, encoding, was_named=path == top):
            if isinstance(item, FormatError):
                faults.append(item)
                continue
            has_hands = True
            yield from map(_unreadable_file, faults)
            faults.clear()
            if not seen.is_duplicate(item.fingerprint):
                yield history_from(item)
            elif on_duplicate is not None:
                on_duplicate(history_from(item))
            if progress is not None and reported < bytes_read <= size:
                reported = bytes_read
                progress(done + reported, total)
        done += size
        if progress is not None:
            progress(done, total)
    if not has_hands:
        raise faults[0] if faults else FormatError(f"it is empty: {_EXPECTED}", path=str(top))
    yield from map(_unreadable_file, faults)


def _files_in(folder: Path) -> Iterator[Path]:
    """Yield all that a folder holds, in order of name. A link to a folder is not followed."""
    for path in sorted(folder.iterdir()):
        if not _is_hidden(path.name):
            yield from _files_in(path) if path.is_dir() and not path.is_symlink() else [path]


def _is_hidden(name: str) -> bool:
    return (name.startswith(".") and name not in (".", "..")) or name.lower() in _SYSTEM_FILES


def _unreadable_file(fault: FormatError) -> History:
    name = PurePath(fault.path or "").name
    return history_from(ParsedHand(name, {}, Source(path=fault.path), fault))


def _not_read(name: str, suffixes: tuple[str, ...]) -> FormatError | None:
    """Return the fault of a file that was found among others, if its name rules it out."""
    if PurePath(name).suffix.lower() in ("", *suffixes):
        return None
    return FormatError(f"it is not read: expected a {listing(suffixes)} file", path=name)


def _read_file(path: Path, encoding: str | None, *, was_named: bool) -> _Read:
    if not was_named and not path.is_file():
        yield FormatError("it is not read: it is a link or a device", path=str(path)), 0
    elif not was_named and (fault := _not_read(str(path), (*_TEXT_SUFFIXES, ".zip"))):
        yield fault, 0
    elif path.suffix.lower() == ".zip" or (
        was_named and path.is_file() and zipfile.is_zipfile(path)
    ):
        yield from _read_zip(path, encoding)
    else:
        yield from _read_text(partial(path.open, "rb"), path.stat().st_size, str(path), encoding)


def _read_zip(path: Path, encoding: str | None) -> _Read:
    try:
        archive = zipfile.ZipFile(path)
    except _ZIP_FAULTS as error:
        yield FormatError(f"the zip is damaged: {error}", path=str(path)), 0
        return
    with archive:
        for member in archive.infolist():
            if member.is_dir() or any(map(_is_hidden, member.filename.split("/"))):
                continue
            name = f"{path}/{member.filename}"
            if fault := _not_read(name, _TEXT_SUFFIXES):
                yield fault, 0
                continue
            opener = partial(archive.open, member)
            try:
                for item, bytes_read in _read_text(opener, member.file_size, name, encoding):
                    packed_bytes = bytes_read * member.compress_size // (member.file_size or 1)
                    yield item, member.header_offset + packed_bytes
            except _ZIP_FAULTS as error:
                yield FormatError(f"it cannot be unpacked: {error}", path=name), 0


def _read_text(open_file: Callable[[], Any], size: int, name: str, encoding: str | None) -> _Read:
    """Read the hands of a text file of ``size`` bytes, which messages call ``name``."""
    try:
        is_long = size > BLOCK
        if is_long:  # Decode it all first, so that a bad byte does not leave half of it counted.
            with files.decoded(open_file(), name, encoding) as text:
                while text.read(BLOCK):
                    pass
        with files.decoded(open_file(), name, encoding) as text:
            for hand in _parsed_hands(text, name):
                yield hand, text.buffer.tell() if is_long else 0
    except FormatError as fault:
        yield fault, 0


def _parsed_hands(text: IO[str], name: str) -> Iterator[ParsedHand]:
    """Tell PHH from a site's text by its start, and read its hands."""
    start = text.read(BLOCK).removeprefix("\ufeff")
    if "\0" in start:
        raise FormatError(f"it is not a text file: {_EXPECTED}")
    site, phh = _KNOWN_HEADING.search(start), _PHH_LINE.search(start)
    if phh and not (site and site.start() < phh.start()):
        yield from phh_text.stream_hands(start, text, name)
    elif site:
        yield from _site_hands(start, text, name)
    elif start.strip() or len(start) == BLOCK:
        raise FormatError(_unexpected(start))


def _unexpected(text: str) -> str:
    first_line = text.strip().partition("\n")[0]
    return f"{_EXPECTED}, not {quote(first_line)}"


def _site_hands(start: str, rest: IO[str], name: str) -> Iterator[ParsedHand]:
    for line, section in sections(start, rest, _ANY_HEADING):
        text = section.lstrip(" \t\ufeff").replace("\xa0", " ")
        if HAND_START.match(text):
            end = _end_of_hand(text)
            yield parse_site_hand(text[:end], line, name)
            if end < len(text):
                yield _unread_hand(text[end:], line + text.count("\n", 0, end), name)
        elif _SEAT_LINE.search(text):
            yield _unread_hand(text, line, name)


def _end_of_hand(text: str) -> int:
    """Return where a hand ends: after its summary, if a hand with an unknown heading follows."""
    summary = _END_OF_SUMMARY.search(text, text.find("*** SUMMARY"))
    return summary.end() if summary and _STAGE_LINE.search(text, summary.start()) else len(text)


def _unread_hand(text: str, line: int, name: str) -> ParsedHand:
    return ParsedHand("?", {}, Source(path=name), FormatError(_unexpected(text), line=line))
