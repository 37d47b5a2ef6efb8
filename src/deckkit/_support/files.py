"""Reading and writing users' files."""

from __future__ import annotations

import codecs
import io
import json
import os
import shutil
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import TextIO, TypeAlias, TypeVar

from deckkit._support.checks import check_length, quote
from deckkit.errors import ArgumentError, FormatError

FilePath: TypeAlias = str | os.PathLike[str]

_Content = TypeVar("_Content")

_MEBIBYTE = 2**20
SMALL_FILE = _MEBIBYTE
NOT_TEXT = "it is not a text file; save it as UTF-8 text, which for a workbook means as CSV"
_CHARACTERS_AROUND_FAULT = 20
_TRIES_TO_REPLACE = 20
_SECONDS_BETWEEN_TRIES = 0.05
_SECONDS_TO_WRITE = 60
_tidied_folders: set[Path] = set()


class _TextInNamedEncoding(io.TextIOWrapper):
    """Refuses UTF-8, of which an encoding such as cp1252 would silently make other letters."""

    def read(self, size: int | None = -1, /) -> str:
        text = super().read(size)
        if text.isascii() or codecs.lookup(self.encoding).name.startswith("utf"):
            return text
        try:
            text.encode(self.encoding).decode("utf-8")
        except UnicodeError:
            return text
        raise FormatError(
            f"it is UTF-8 text, which {self.encoding} would garble; name no encoding, and save as "
            "UTF-8 any file that needed one"
        )


@contextmanager
def decoded(file: io.BufferedReader, name: str, encoding: str | None) -> Iterator[TextIO]:
    """Read a user's open file as text, with any line ends turned into ``\\n``, and then close it.

    This is the one place where bytes become text. A byte-order mark decides the encoding, then
    ``encoding``, and otherwise it is UTF-8. A byte that does not fit raises :class:`FormatError`.
    """
    with file:
        marked = json.detect_encoding(file.peek(4))
        is_named = marked == "utf-8" and bool(encoding)
        try:
            text = (
                _TextInNamedEncoding(file, encoding) if is_named else io.TextIOWrapper(file, marked)
            )
        except (LookupError, TypeError, ValueError):
            raise ArgumentError(
                f"encoding must name a text encoding, such as 'cp1252', not {quote(encoding)}"
            ) from None
        try:
            with text:
                yield text
        except FormatError as error:
            raise FormatError(error.reason, path=name, line=error.line) from None
        except UnicodeDecodeError as error:
            if marked == "utf-8" and b"\0" in error.object:
                raise FormatError(NOT_TEXT, path=name) from None
            nearby = error.object[max(0, error.start - 10) : error.end + 10]
            cure = "save it as UTF-8 text"
            if is_named:
                cure += " and name no encoding, or name the one that it has"
            elif marked == "utf-8":
                cure += ", or name its encoding, as in encoding='cp1252' or --encoding cp1252"
            fault = f"expected text in {text.encoding}, but found the bytes {quote(nearby)[1:]}"
            raise FormatError(f"{fault}; {cure}", path=name) from None


def read_text(path: FilePath, encoding: str | None = None, most_bytes: int = SMALL_FILE) -> str:
    """Read the whole of a text file, as :func:`decoded` reads it."""
    if not isinstance(path, str | os.PathLike):
        raise ArgumentError(f"expected the path of a file, not {quote(path)}")
    with decoded(Path(path).open("rb"), str(path), encoding) as file:
        text = file.read(most_bytes + 1)
    if len(text) > most_bytes:
        limit = f"{most_bytes // _MEBIBYTE} MiB"
        raise FormatError(f"it is larger than the limit of {limit}", path=str(path))
    if "\0" in text:
        raise FormatError(NOT_TEXT, path=str(path))
    return clean_text(text, most_bytes)


def read(
    path: FilePath,
    parse: Callable[[str], _Content],
    encoding: str | None = None,
    most_bytes: int = SMALL_FILE,
) -> _Content:
    """Read a file and return ``parse(text)``, adding the path to any :class:`FormatError`."""
    text = read_text(path, encoding, most_bytes)
    try:
        return parse(text)
    except FormatError as error:
        raise FormatError(error.reason, path=str(path), line=error.line) from None


def clean_text(text: str, most: int = SMALL_FILE) -> str:
    """Check the length of a file's text, drop its byte-order mark and unify its line ends."""
    check_length("the content of a file", text, most, FormatError)
    return text.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n")


def check_writable(text: str, place: str) -> None:
    """Refuse text that UTF-8 cannot hold, naming its ``place``."""
    try:
        text.encode()
    except UnicodeEncodeError as error:
        start = max(0, error.start - _CHARACTERS_AROUND_FAULT)
        nearby = text[start : error.start + _CHARACTERS_AROUND_FAULT]
        raise ArgumentError(
            f"{place} cannot be written: {quote(nearby)} has a lone surrogate, "
            f"U+{ord(text[error.start]):X}, which is not a character; remove or replace it"
        ) from None


def write_text(path: FilePath, text: str) -> None:
    """Write a file in UTF-8, in one step as :func:`write_bytes` does."""
    check_writable(text, f"the text for {path}")
    write_bytes(path, text.encode())


def write_bytes(path: FilePath, data: bytes) -> None:
    """Replace a file in one step, so that a crash leaves the old file or the new, never half."""
    target = Path(path)
    if target.exists() and not target.is_file():  # A pipe or a device cannot be replaced.
        target.write_bytes(data)
        return
    target = target.resolve()  # A symbolic link stays, and the file that it names is replaced.
    draft = target.with_name(f".deckkit-{os.urandom(8).hex()}.tmp")
    try:
        with _drafting_in(target.parent, may_have_leftovers=target.exists()):
            with draft.open("xb") as file:
                file.write(data)
                file.flush()
                os.fsync(file.fileno())
            if target.exists():
                shutil.copymode(target, draft)
            _replace(target, draft)
    except OSError as error:  # Name the user's file, not the draft.
        raise type(error)(error.errno, error.strerror, str(path)) from None
    finally:
        draft.unlink(missing_ok=True)


def _replace(target: Path, draft: Path) -> None:
    """Put a draft in place. Windows refuses while any program has the file open, so wait a bit."""
    for _ in range(_TRIES_TO_REPLACE):
        with suppress(PermissionError):
            draft.replace(target)
            return
        time.sleep(_SECONDS_BETWEEN_TRIES)
    draft.replace(target)


@contextmanager
def _drafting_in(folder: Path, *, may_have_leftovers: bool) -> Iterator[None]:
    """Clear the drafts that killed programs left in a folder, and protect the block's own.

    Writers hold a shared lock on the folder, so whoever gets it alone knows that no draft is live.
    Windows has no such lock, and goes by a draft's age. A program that writes many new files looks
    through their folder only once.
    """
    looks = may_have_leftovers or folder not in _tidied_folders
    _tidied_folders.add(folder)
    if sys.platform == "win32":
        if looks:
            _remove_drafts(folder, written_before=time.time() - _SECONDS_TO_WRITE)
        yield
    else:
        import fcntl

        with ExitStack() as stack:
            with suppress(OSError):  # The folder may be unreadable, or its file system lack locks.
                handle = os.open(folder, os.O_RDONLY)
                stack.callback(os.close, handle)
                if looks:
                    with suppress(BlockingIOError):
                        fcntl.flock(handle, fcntl.LOCK_EX | fcntl.LOCK_NB)
                        _remove_drafts(folder, written_before=float("inf"))
                fcntl.flock(handle, fcntl.LOCK_SH)
            yield


def _remove_drafts(folder: Path, written_before: float) -> None:
    for draft in folder.glob(".deckkit-*.tmp"):
        with suppress(OSError):
            if draft.stat().st_mtime < written_before:
                draft.unlink()
