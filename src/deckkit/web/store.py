"""The SQLite file in which tables are kept."""

import os
import sqlite3
import zlib
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from itertools import chain
from pathlib import Path
from typing import Any, NamedTuple

from deckkit.errors import DeckkitError

SCHEMA_VERSION = 1

_APPLICATION_ID = int.from_bytes(b"dkit")
_OWNER_ONLY = 0o600
_SCHEMA = f"""
BEGIN;
CREATE TABLE tables (
    name TEXT PRIMARY KEY,
    game TEXT NOT NULL,
    source TEXT NOT NULL,
    fingerprint TEXT NOT NULL,
    opener TEXT NOT NULL,
    used_at REAL NOT NULL,
    checksum INTEGER NOT NULL,
    room TEXT NOT NULL
);
PRAGMA application_id = {_APPLICATION_ID};
PRAGMA user_version = {SCHEMA_VERSION};
COMMIT;
"""
_START_AFRESH = "It has been left as it is: move it away to start afresh, or give --database"
_CAUSES = {
    "SQLITE_BUSY": "another deckkit serve is using it; stop that one, or give --database",
    "SQLITE_FULL": "the disk is full",
    "SQLITE_CORRUPT": f"it is damaged. {_START_AFRESH}",
    "SQLITE_NOTADB": f"it is damaged, or is not a database. {_START_AFRESH}",
}


class StoreError(DeckkitError):
    """The database cannot be used. ``cause`` says why without naming the file, for a page."""

    def __init__(self, path: Path, cause: str) -> None:
        super().__init__(f"{path}: {cause}")
        self.cause = cause


class Label(NamedTuple):
    """What never changes of a stored table."""

    name: str
    """The secret in its link."""
    game: str
    source: str
    fingerprint: str
    opener: str
    """The network that opened it."""


class Store:
    """The tables on disk. Only one thread at a time may use it."""

    def __init__(self, path: Path) -> None:
        """Open the file, and hold it against any other server until :meth:`close`."""
        self.path = path
        path.parent.mkdir(parents=True, exist_ok=True)
        # SQLite would let others read a file of its own making. Its journal takes this file's mode.
        with suppress(FileExistsError):
            path.touch(_OWNER_ONLY, exist_ok=False)
        with self._explained():
            self._database = sqlite3.connect(
                path, timeout=0, isolation_level=None, check_same_thread=False
            )
        try:
            self._prepare()
        except BaseException:
            self.close()
            raise

    def _prepare(self) -> None:
        """Check the file, and only then write to it."""
        with self._explained():
            self._database.executescript("PRAGMA locking_mode = EXCLUSIVE; BEGIN EXCLUSIVE; COMMIT")
            version, is_new = self._pragma("user_version"), not self._pragma("schema_version")
            if not is_new and self._pragma("application_id") != _APPLICATION_ID:
                raise StoreError(self.path, f"it is not a database of deckkit's. {_START_AFRESH}")
            if version > SCHEMA_VERSION:
                cause = f"its version is {version}, which needs a newer deckkit. {_START_AFRESH}"
                raise StoreError(self.path, cause)
            if self._pragma("quick_check") != "ok":
                raise StoreError(self.path, _CAUSES["SQLITE_CORRUPT"])
            for file in (self.path, f"{self.path}-wal"):
                with suppress(FileNotFoundError):
                    os.chmod(file, _OWNER_ONLY)
            if is_new:
                self._database.executescript(_SCHEMA)
            self._database.executescript("PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL")

    def _pragma(self, name: str) -> Any:
        return self._database.execute(f"PRAGMA {name}").fetchone()[0]

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except sqlite3.Error as error:
            name = getattr(error, "sqlite_errorname", "")
            raise StoreError(self.path, _CAUSES.get(name, f"{error}; is the disk full?")) from None

    def save(self, rooms: Mapping[Label, str], now: float) -> None:
        """Write some tables, all or none, and return only once they are on the disk."""
        rows = [(*label, now, zlib.crc32(room.encode()), room) for label, room in rooms.items()]
        places = ", ".join(["(?, ?, ?, ?, ?, ?, ?, ?)"] * len(rows))
        with self._explained():
            self._database.execute(
                f"INSERT OR REPLACE INTO tables VALUES {places}", list(chain.from_iterable(rows))
            )

    def load(self, name: str) -> tuple[Label, str] | None:
        """Return a table's label and text, if it is kept."""
        with self._explained():
            found = self._database.execute(
                "SELECT name, game, source, fingerprint, opener, checksum, CAST(room AS BLOB) "
                "FROM tables WHERE name = ?",
                (name,),
            ).fetchone()
        if found is None:
            return None
        *label, checksum, room = found
        if zlib.crc32(room) != checksum:
            raise StoreError(self.path, "this table's record is damaged")
        return Label(*label), room.decode()

    def labels(self) -> list[Label]:
        with self._explained():
            rows = self._database.execute(
                "SELECT name, game, source, fingerprint, opener FROM tables"
            )
            return [Label(*row) for row in rows]

    def forget_unused_since(self, time: float) -> None:
        with self._explained():
            self._database.execute("DELETE FROM tables WHERE used_at < ?", (time,))

    def keep_at_most(self, count: int) -> None:
        """Forget the longest unused tables of whoever has the most, so that no one ousts others."""
        with self._explained():
            (kept,) = self._database.execute("SELECT count(*) FROM tables").fetchone()
            for _ in range(kept - count):
                self._database.execute(
                    """DELETE FROM tables WHERE name = (
                        SELECT name FROM tables
                        ORDER BY count(*) OVER (PARTITION BY opener) DESC, used_at LIMIT 1
                    )"""
                )

    def close(self) -> None:
        self._database.close()
