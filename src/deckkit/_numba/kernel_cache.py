"""Keeping compiled kernels on disk.

Numba's own cache checks only the file that defines a kernel, though a kernel compiles in functions
and constants from other files. It also writes inside the package, where an uninstall leaves the
folders behind, and it trusts what it reads. Here the key is the whole source, the files are kept
outside the package, and any fault in them only means compiling again.
"""

from __future__ import annotations

import hashlib
import os
import pickle
import shutil
import sys
import time
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from importlib import import_module
from pathlib import Path
from typing import Any

import numpy as np

from deckkit._numba import engine_choice

numba = import_module("numba")
llvmlite = import_module("llvmlite")
_caching = import_module("numba.core.caching")
_serialize = import_module("numba.core.serialize")

_PACKAGE = Path(__file__).parents[1]
_FRONT_ENDS = ("cli", "web", "_frontends")  # No kernel depends on these.
# Python cannot import a name with a hyphen, even if the cache is on its path.
_FOLDER_NAME = "deckkit-kernels"
_KEY_LENGTH = 24
_FOLDERS_KEPT = 8


@cache
def _source_key() -> str:
    """Return a digest of all that a kernel can depend on, or ``""`` if that is not known."""
    config = numba.config
    releases = (np.__version__, numba.__version__, llvmlite.__version__, sys.version)
    digest = hashlib.sha256(repr((releases, config.BOUNDSCHECK, config.OPT)).encode())
    paths = sorted(_PACKAGE.rglob("[!.]*.py"))
    if not paths:  # The package is in a zip file, or has only compiled files.
        return ""
    for path in paths:
        place = path.relative_to(_PACKAGE)
        if place.parts[0] in _FRONT_ENDS:
            continue
        digest.update(place.as_posix().encode() + hashlib.sha256(path.read_bytes()).digest())
        # After an upgrade under a running program, the files are not the code in memory.
        if engine_choice.IMPORTED_AT < path.stat().st_ctime <= time.time():
            return ""
    return digest.hexdigest()[:_KEY_LENGTH]


def _folder() -> Path | None:
    """Return the folder for this source: under ``NUMBA_CACHE_DIR``, or in Numba's user cache."""
    if numba.config.CACHE_DIR:
        base = Path(numba.config.CACHE_DIR).absolute()
    else:
        base = Path(_caching.AppDirs(appname="numba", appauthor=False).user_cache_dir)
    has_home = base.is_absolute()  # For a user without a home folder, "~" is left as it is.
    if not has_home or not _source_key():
        return None
    return base / _FOLDER_NAME / _source_key()


@cache
def _remove_old_kernels(folder: Path) -> None:
    """Remove the folders beside this one, except for the few that were used most recently."""
    with suppress(OSError):
        folders = folder.parent.glob("[0-9a-f]" * _KEY_LENGTH)
        latest_first = sorted(folders, key=os.path.getmtime, reverse=True)
        for old in latest_first[_FOLDERS_KEPT:]:
            shutil.rmtree(old, ignore_errors=True)


class _Locator(_caching._CacheLocator):  # type: ignore[misc, name-defined]
    """Tells Numba where a kernel is kept."""

    def __init__(self, function: Callable[..., object], folder: Path) -> None:
        self._module = function.__module__
        self._folder = folder
        self._py_file = function.__code__.co_filename

    @classmethod
    def from_function(cls, function: Callable[..., object], _: str) -> _Locator | None:
        folder = _folder()
        return None if folder is None else cls(function, folder)

    def get_cache_path(self) -> str:
        return str(self._folder)

    def get_source_stamp(self) -> str:
        return _source_key()

    def get_disambiguator(self) -> str:
        return self._module.removeprefix("deckkit.")


class _CheckedCode(_caching.CompileResultCacheImpl):  # type: ignore[misc, name-defined]
    """Stores machine code with a checksum, since damaged code would crash the process."""

    _locator_classes = (_Locator,)

    def reduce(self, compiled: object) -> tuple[bytes, bytes]:
        data = _serialize.dumps(super().reduce(compiled))
        return hashlib.sha256(data).digest(), data

    def rebuild(self, context: object, stored: tuple[bytes, bytes]) -> object:
        checksum, data = stored
        if hashlib.sha256(data).digest() != checksum:
            return None
        return super().rebuild(context, pickle.loads(data))


class KernelCache(_caching.FunctionCache):  # type: ignore[misc, name-defined]
    """The cache of one kernel. Making one raises if there is nowhere to keep it."""

    _impl_class = _CheckedCode

    def __init__(self, function: Callable[..., object]) -> None:
        if not _source_key():
            raise RuntimeError("the source of the kernels is not known")
        super().__init__(function)

    def load_overload(self, types: tuple[object, ...], context: object) -> object:
        """Return the stored code for these argument types, or ``None`` to have it compiled."""
        try:
            compiled: Any = super().load_overload(types, context)
        except Exception:  # Unpickling a damaged file can raise anything.
            with suppress(OSError):
                self.flush()
            return None
        # Two processes that save at once can leave the index pointing at the other's code.
        if compiled is None or compiled.signature.args != tuple(types):
            return None
        with suppress(OSError):
            os.utime(self.cache_path)  # Marks the folder as in use.
        return compiled

    def save_overload(self, types: tuple[object, ...], compiled: object) -> None:
        """Store newly compiled code, if that is possible."""
        with suppress(Exception):  # The disk may be full or read-only, or the index damaged.
            super().save_overload(types, compiled)
        _remove_old_kernels(Path(self.cache_path))

    def _index_key(self, types: tuple[object, ...], codegen: object) -> tuple[object, ...]:
        # NUMBA_CACHE_LOCATOR_CLASSES may put the files in a folder that is not named by the key.
        return (*super()._index_key(types, codegen), _source_key())
