"""Reading and writing users' files."""

from __future__ import annotations

import codecs
import os
import re
import shutil
import tomllib
from collections.abc import Callable
from pathlib import Path
from typing import TypeAlias, TypeVar

from deckkit._checks import check_length, quote
from deckkit.errors import ArgumentError, FormatError

FilePath: TypeAlias = str | os.PathLike[str]

_Content = TypeVar("_Content")

SMALL_FILE = 2**20
# tomllib's time grows with the square of a dotted key's length.
_DEEP_KEY = re.compile(r"(?:\.[^.,=\n]{1,100}){200}")


def read_text(path: FilePath, most_bytes: int = SMALL_FILE) -> str:
    """Read text as editors and spreadsheets save it, with any line ends turned into ``\\n``."""
    if not isinstance(path, str | os.PathLike):
        raise ArgumentError(f"expected the path of a file, not {quote(path)}")
    with Path(path).open("rb") as file:
        data = file.read(most_bytes + 1)
    if len(data) > most_bytes:
        raise FormatError(f"{path} is larger than the limit of {most_bytes // 2**20} MiB")
    try:
        if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
            text = data.decode("utf-16")
        else:
            try:
                text = data.decode("utf-8-sig")
            except UnicodeDecodeError:
                text = data.decode("cp1252")
    except UnicodeDecodeError:
        text = "\0"
    if "\0" in text:
        raise FormatError(f"{path} is not a text file; save it as UTF-8")
    return clean_text(text, most_bytes)


def read(
    path: FilePath, parse: Callable[[str], _Content], most_bytes: int = SMALL_FILE
) -> _Content:
    """Parse a file's text, naming the file in any fault."""
    text = read_text(path, most_bytes)
    try:
        return parse(text)
    except FormatError as error:
        raise FormatError(f"{path}: {error}") from None


def clean_text(text: str, most: int = SMALL_FILE) -> str:
    check_length("the content of a file", text, most, FormatError)
    return text.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n")


def parse_toml(text: str, parse_float: Callable[[str], object] = float) -> dict[str, object]:
    try:
        if _DEEP_KEY.search(text):
            raise ValueError("a key has more than 200 dots")
        return tomllib.loads(text, parse_float=parse_float)
    except (ValueError, ArithmeticError, RecursionError) as error:
        raise FormatError(f"not valid TOML: {error}") from None


def write_text(path: FilePath, text: str) -> None:
    """Replace a file in one step, so that a crash leaves the old file or the new, never half."""
    target = Path(path)
    if target.exists() and not target.is_file():  # A pipe or a device cannot be replaced.
        target.write_text(text, "utf-8")
        return
    target = target.resolve()
    draft = target.with_name(f".deckkit-{os.urandom(8).hex()}.tmp")
    try:
        with draft.open("x", encoding="utf-8", newline="") as file:
            file.write(text)
            file.flush()
            os.fsync(file.fileno())
        if target.exists():
            shutil.copymode(target, draft)
        draft.replace(target)
    except OSError as error:
        raise type(error)(error.errno, error.strerror, str(path)) from None
    finally:
        draft.unlink(missing_ok=True)
