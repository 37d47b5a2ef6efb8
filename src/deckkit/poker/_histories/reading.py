"""Reading the hands in a file, a folder or a zip, of whichever kind each file turns out to be."""

from __future__ import annotations

import codecs
import io
import json
import os
import re
import zipfile
import zlib
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path, PurePath
from typing import IO

from deckkit._support import file_kinds, files
from deckkit._support.blocks import Progress
from deckkit._support.checks import quote, warn
from deckkit._support.files import UNDECODED, FilePath
from deckkit.errors import ArgumentError, FormatError
from deckkit.poker._histories import phh_text
from deckkit.poker._histories.phh import ENCODING_ADVICE, History, history_from
from deckkit.poker._histories.phh_text import ParsedHand, Source
from deckkit.poker._histories.sections import BLOCK, sections
from deckkit.poker._histories.site_fields import parse_site_hand
from deckkit.poker._histories.site_header import HAND_START

_SUFFIXES = ("", ".txt", ".log", ".phh", ".phhs")
_SITES_READ = "only PokerStars, GGPoker and PHH are read"
_OTHER_SITES = {
    "888poker": r"(?:#Game No ?:|\*+ (?:888|Pacific|Cassava))",
    "partypoker": r"\*+ Hand History [Ff]or Game",
    "Winamax": r"Winamax Poker - ",
    "Full Tilt": r"Full Tilt Poker Game #",
    "Ignition or Bovada": r"(?:Ignition|Bovada|Bodog) Hand #",
    "iPoker": r"(?:GAME #\d|<session sessioncode)",
    "the Winning Poker Network": r"(?:Game started at:|(?:Game )?Hand #\d+ - )",
}
_ANY_SITE = "|".join(
    [
        HAND_START.pattern,
        *_OTHER_SITES.values(),
        r"[A-Z][\w.]{0,20}(?: \w{1,12}){0,2} (?:Hand|Game) #\w",
    ]
)
_SITE_HEADING = re.compile(rf"^[ \t\ufeff]{{0,9}}(?:{_ANY_SITE})", re.MULTILINE)
_SEAT_LINE = re.compile(r"^[ \t]*Seat #?\d+:? .{1,100}\d", re.MULTILINE)
_PHH_LINE = re.compile(r"^\W{0,9}(?:variant|starting_stacks|actions)\W{0,9}=", re.MULTILINE)
_MARK, _MARK_UNDECODED = "\udcff", "deckkit-mark-undecoded"  # No text holds a lone surrogate.
codecs.register_error(_MARK_UNDECODED, lambda error: (_MARK, getattr(error, "end", 0)))
_ZIP_FAULTS = (zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError, RuntimeError)


def read_hands(
    path: FilePath, *, encoding: str | None = None, progress: Progress | None = None
) -> Iterator[History]:
    """Read, one at a time, the hands in a file, a folder or a zip of PHH, PokerStars or GGPoker.

    A hand that cannot be read has an :attr:`History.error`, and the rest go on. So does a file of
    another kind among others. If there is no hand at all, :class:`~deckkit.FormatError` says why.

    :param encoding: needed only if the files are not UTF-8 and have no byte-order mark.
    :param progress: is called with the bytes read so far, and with their total.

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
    if progress is not None and not callable(progress):
        raise ArgumentError(f"progress must be a function, not {quote(progress)}")
    try:
        io.TextIOWrapper(io.BytesIO(), encoding or "utf-8")
    except (LookupError, TypeError, ValueError):
        raise ArgumentError(
            f"encoding must name a text encoding, such as 'cp1252', not {quote(encoding)}"
        ) from None
    Path(path).stat()  # A missing file is refused now, and not at the first hand.
    return _all_hands(Path(path), encoding, progress)


def _is_wanted(path: PurePath, suffixes: tuple[str, ...]) -> bool:
    is_hidden = any(part.startswith((".", "__MACOSX")) for part in path.parts)
    return path.suffix.lower() in suffixes and not is_hidden


def _all_hands(top: Path, encoding: str | None, progress: Progress | None) -> Iterator[History]:
    paths = [top]
    if top.is_dir():
        wanted = (
            path
            for path in top.rglob("*")
            if _is_wanted(path.relative_to(top), (*_SUFFIXES, ".zip"))
        )
        paths = sorted(filter(Path.is_file, wanted))
    sizes = [path.stat().st_size for path in paths]
    total, done = sum(sizes), 0
    # The faults of whole files wait for a hand, since without any the first is raised instead.
    faults: list[FormatError] = []
    has_hands = False
    copies = _CopiedFiles()
    for path, size in zip(paths, sizes, strict=True):
        with path.open("rb") as file:
            reported = 0
            for item in _hands_or_faults(file, str(path), encoding):
                if isinstance(item, FormatError):
                    faults.append(item)
                    continue
                has_hands = True
                copies.note(item)
                yield from map(_unreadable_file, faults)
                faults.clear()
                yield history_from(item)
                if progress is not None and file.seekable() and file.tell() > reported:
                    reported = file.tell()
                    progress(done + reported, total)
        done += size
        if progress is not None:
            progress(done, total)
    if not has_hands:
        raise faults[0] if faults else FormatError("it has no hand history", path=str(top))
    yield from map(_unreadable_file, faults)


class _CopiedFiles:
    """Warns once if two files start with the same hand, as a zip and its unpacked copy do.

    Only the first hand of each file is kept, so that memory does not grow with the hands.
    """

    def __init__(self) -> None:
        self._path: str | None = None
        self._path_by_first_hand: dict[int, str | None] = {}
        self._has_warned = False

    def note(self, hand: ParsedHand) -> None:
        if hand.source.path == self._path or hand.fault or self._has_warned:
            return
        self._path = hand.source.path
        earlier = self._path_by_first_hand.setdefault(hash(repr(hand.fields)), self._path)
        if earlier != self._path:
            self._has_warned = True
            warn(
                f"{self._path} starts with the same hand as {earlier}: "
                "the hands of a copy count twice, so keep only one of the files"
            )


def _unreadable_file(fault: FormatError) -> History:
    return history_from(
        ParsedHand(PurePath(fault.path or "").name, {}, Source(path=fault.path), fault)
    )


def _hands_or_faults(
    file: io.BufferedReader, path: str, encoding: str | None
) -> Iterator[ParsedHand | FormatError]:
    """Read a text file, or each file in a zip."""
    if not file.peek(4).startswith((b"PK\x03\x04", b"PK\x05\x06")):
        yield from _guarded(lambda: file, path, encoding)
        return
    try:
        archive = zipfile.ZipFile(file)
    except _ZIP_FAULTS as error:
        yield FormatError(f"the zip is damaged: {error}", path=path)
        return
    with archive:
        for member in archive.infolist():
            if not member.is_dir() and _is_wanted(PurePath(member.filename), (*_SUFFIXES, ".zip")):
                opener = partial(archive.open, member)
                yield from _guarded(opener, f"{path}/{member.filename}", encoding)


def _guarded(
    open_file: Callable[[], IO[bytes]], path: str, encoding: str | None
) -> Iterator[ParsedHand | FormatError]:
    """Read one file's hands, and then give any fault that stopped that."""
    try:
        yield from _hands_in(open_file(), path, encoding)
    except FormatError as fault:
        yield FormatError(fault.reason, path=path, line=fault.line)
    except _ZIP_FAULTS as error:
        yield FormatError(f"it cannot be unpacked: {error}", path=path)


def _hands_in(file: IO[bytes], path: str, encoding: str | None) -> Iterator[ParsedHand]:
    first_bytes = file.peek(32)[:32]  # type: ignore[attr-defined]
    if kind := file_kinds.binary_kind(first_bytes):
        raise FormatError(f"it is {kind}, not a text file; export or unpack it")
    stream = _Text(file, encoding or json.detect_encoding(first_bytes), _MARK_UNDECODED)
    try:
        start = stream.read(BLOCK).removeprefix("\ufeff")
        if "\0" in start:
            raise FormatError("it is not a text file; save it as UTF-8")
        has_warned = False
        for hand in _parsed_hands(start, stream, path):
            if (
                stream.lost_a_byte
                and not has_warned
                and UNDECODED in str(hand.fields.get("players"))
            ):
                files.warn_undecoded(f"{path}: a name in hand {quote(hand.name)}", ENCODING_ADVICE)
                has_warned = True
            yield hand
    finally:
        if not stream.closed:
            stream.detach()  # Or else it would close the file, which belongs to the caller.


class _Text(io.TextIOWrapper):
    """Text that tells a byte which could not be decoded from a name that has lost one already."""

    lost_a_byte = False

    def read(self, size: int | None = -1, /) -> str:
        text = super().read(size)
        self.lost_a_byte |= _MARK in text
        return text.replace(_MARK, UNDECODED)


def _parsed_hands(start: str, rest: IO[str], path: str) -> Iterator[ParsedHand]:
    """Tell the kind of text from its start, and read its hands."""
    site, phh = _SITE_HEADING.search(start), _PHH_LINE.search(start)
    if phh and not (site and site.start() < phh.start()):
        return phh_text.stream_hands(start, rest, path)
    if site and HAND_START.search(start):
        return _site_hands(start, rest, path)
    if site or _SEAT_LINE.search(start):
        raise FormatError(_from_another_site(start))
    if not start.strip():
        raise FormatError("it is empty")
    with file_kinds.naming_other_kinds(start, file_kinds.PHH):
        raise FormatError(f"it is not a hand history: {_SITES_READ}")


def _from_another_site(text: str) -> str:
    for site, heading in _OTHER_SITES.items():
        if re.search(rf"^\s*{heading}", text, re.MULTILINE):
            return f"it is from {site}, an unknown site: {_SITES_READ}"
    first_line = text.strip().partition("\n")[0]
    return f"it is from an unknown site, and starts {quote(first_line)}: {_SITES_READ}"


def _site_hands(start: str, rest: IO[str], path: str) -> Iterator[ParsedHand]:
    for number, (line, section) in enumerate(sections(start, rest, _SITE_HEADING)):
        text = section.lstrip(" \t\ufeff")
        if HAND_START.match(text):
            yield parse_site_hand(text.replace("\xa0", " "), line, path)
        elif _SEAT_LINE.search(text):
            reason = _from_another_site(text) if number else "its first line is missing"
            yield ParsedHand("?", {}, Source(path=path), FormatError(reason, line=line))
