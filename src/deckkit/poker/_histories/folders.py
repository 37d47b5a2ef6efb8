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
from deckkit.poker._histories.parsed_hands import (
    BLOCK,
    ParsedHand,
    SeenHands,
    Source,
    UnparsedHand,
    parsed,
    sections,
    starts_of,
)
from deckkit.poker._histories.phh import History, history_from
from deckkit.poker._histories.rooms import ohh, text_files
from deckkit.poker._histories.rooms.text_files import EXPECTED, unexpected

_TEXT_SUFFIXES = (".txt", ".log", ".phh", ".phhs", ".ohh")
_SYSTEM_FILES = ("__macosx", "desktop.ini", "thumbs.db")
_PHH_LINE = re.compile(r"^\W{0,9}(?:variant|starting_stacks|actions)\W{0,9}=", re.MULTILINE)
_ZIP_FAULTS = (zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError, RuntimeError)

Found: TypeAlias = ParsedHand | UnparsedHand
_Read: TypeAlias = Iterator[tuple[Found | FormatError, int]]
"""Each hand, or the fault of a whole file, with how many bytes of the file have been read."""


def read_hands(
    path: FilePath,
    *,
    encoding: str | None = None,
    progress: Progress | None = None,
    on_duplicate: Callable[[History], object] | None = None,
) -> Iterator[History]:
    """Read the hands in a file, a folder or a zip, in any of :ref:`the formats <poker-rooms>`.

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
    return HandReader(_all_hands(Path(path), encoding, progress), on_duplicate)


class HandReader(Iterator[History]):
    """Gives the hands of some files one at a time, or all of them for workers to parse."""

    def __init__(
        self, found: Iterator[Found], on_duplicate: Callable[[History], object] | None
    ) -> None:
        self.on_duplicate = on_duplicate
        self.found = found
        self.has_started = self.is_spent = False
        self._histories = _each_once(found, on_duplicate)

    def __next__(self) -> History:
        self.has_started = True
        try:
            return next(self._histories)
        except StopIteration:
            self.is_spent = True
            raise


def _each_once(
    found: Iterator[Found], on_duplicate: Callable[[History], object] | None
) -> Iterator[History]:
    seen = SeenHands()
    for hand in parsed(found):
        if not seen.is_duplicate(hand.fingerprint):
            yield history_from(hand)
        elif on_duplicate is not None:
            on_duplicate(history_from(hand))


def _all_hands(top: Path, encoding: str | None, progress: Progress | None) -> Iterator[Found]:
    paths = list(_files_in(top)) if top.is_dir() else [top]
    sizes = [path.stat().st_size if path.is_file() else 0 for path in paths]
    total, done = sum(sizes), 0
    # The faults of whole files wait for a hand, since without any the first is raised instead.
    faults: list[FormatError] = []
    has_hands = False
    for path, size in zip(paths, sizes, strict=True):
        reported = 0
        for item, bytes_read in _read_file(path, encoding, was_named=path == top):
            if isinstance(item, FormatError):
                faults.append(item)
                continue
            has_hands = True
            while faults:
                yield _unreadable_file(faults.pop(0))
            yield item
            if progress is not None and reported < bytes_read <= size:
                reported = bytes_read
                progress(done + reported, total)
        done += size
        if progress is not None:
            progress(done, total)
    if not has_hands:
        raise faults[0] if faults else FormatError(f"it is empty: {EXPECTED}", path=str(top))
    yield from map(_unreadable_file, faults)


def _files_in(folder: Path) -> Iterator[Path]:
    """Yield all that a folder holds, in order of name. A link to a folder is not followed."""
    for path in sorted(folder.iterdir()):
        if not _is_hidden(path.name):
            yield from _files_in(path) if path.is_dir() and not path.is_symlink() else [path]


def _is_hidden(name: str) -> bool:
    return (name.startswith(".") and name not in (".", "..")) or name.lower() in _SYSTEM_FILES


def _unreadable_file(fault: FormatError) -> ParsedHand:
    name = PurePath(fault.path or "").name
    return ParsedHand(name, {}, Source(path=fault.path), fault)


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
            for hand in _hands_in(text, name):
                yield hand, text.buffer.tell() if is_long else 0
    except FormatError as fault:
        yield fault, 0


def _hands_in(text: IO[str], name: str) -> Iterator[Found]:
    """Tell a text's format by which kind of hand comes first, and cut it into hands."""
    start = text.read(BLOCK).removeprefix("\ufeff")
    if "\0" in start:
        raise FormatError(f"it is not a text file: {EXPECTED}")
    site = next(text_files.headings(start, 0, len(start)), len(start))
    if _PHH_LINE.search(start, 0, site):
        yield from phh_text.stream_hands(start, text, name)
    elif ohh.START.search(start, 0, site):
        for line, section in sections(start, text, starts_of(ohh.START)):
            yield UnparsedHand(ohh.parse, section, line, name)
    elif site < len(start):
        for line, section in sections(start, text, text_files.headings):
            yield UnparsedHand(text_files.parse, section, line, name)
    elif start.strip() or len(start) == BLOCK:
        raise FormatError(unexpected(start))
