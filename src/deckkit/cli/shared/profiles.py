"""Named profiles: what a player keeps between runs, as one JSON file each.

Several games may share a profile, so each adds only what has changed since it last saved. A saved
game can also be copied, and played twice from one point. So the profile remembers the account that
it last took from each saved game, and takes changes only from a copy that goes on from there.
"""

import json
import os
import sys
import unicodedata
from collections.abc import Iterator
from contextlib import contextmanager
from fractions import Fraction
from pathlib import Path
from urllib.parse import quote as percent_encode

import attrs
import filelock
import platformdirs

from deckkit._support import files
from deckkit._support.checks import quote
from deckkit._support.money import money_text, to_fraction
from deckkit.errors import ArgumentError, FormatError

_FORMAT = 1
_LONGEST_FILE_NAME = 200
_MOST_SAVED_GAMES = 1000  # Keeps the file well below the size that can be read.
_SECONDS_TO_WAIT = 30
_SECONDS_BETWEEN_TRIES = 0.005


def data_folder() -> Path:
    """Return the folder that holds the profiles."""
    if chosen := os.environ.get("DECKKIT_DATA_DIR"):
        return Path(chosen)
    # Profiles must stay where they are, and platformdirs treats these variables differently: it
    # may ignore LOCALAPPDATA or a relative XDG_DATA_HOME, and it follows XDG_DATA_HOME on macOS.
    base = os.environ.get("LOCALAPPDATA" if sys.platform == "win32" else "XDG_DATA_HOME")
    if base and sys.platform == "darwin":
        return Path.home() / "Library" / "Application Support" / "deckkit"
    if base:
        return Path(base, "deckkit")
    return platformdirs.user_data_path("deckkit", appauthor=False)


@attrs.frozen
class Account:
    """A player's standing in one game."""

    chips: Fraction
    usual_bet: Fraction | None = None
    net: Fraction = Fraction(0)
    counts: dict[str, int] = attrs.Factory(dict)


@attrs.frozen
class _Contents:
    """What a profile's file holds."""

    display: dict[str, bool] = attrs.Factory(dict)
    accounts: dict[str, Account] = attrs.Factory(dict)
    saved_games: dict[str, Account] = attrs.Factory(dict)
    """By its key, the account last taken from each saved game; the latest comes last."""


class Profile:
    """One player's file: an account for each game, and how they like the screen."""

    def __init__(self, name: str) -> None:
        # The prefix and the encoding keep any name inside the folder, on any file system.
        safe = percent_encode(
            unicodedata.normalize("NFC", name).casefold(), safe="", errors="replace"
        )
        if len(safe) > _LONGEST_FILE_NAME:
            raise ArgumentError(f"the profile name {quote(name)} is too long")
        self.name = name
        self.path = data_folder() / f"profile-{safe}.json"
        contents = _Contents()
        if self.path.exists():
            with self._locked():  # On Windows, a reader would keep another game from saving.
                contents = self._read()
        self.display = contents.display
        self.accounts = contents.accounts
        """As this run last read or saved them, so that a save can tell what has changed here."""

    def save(
        self, game: str, account: Account, display: dict[str, bool], key: str | None = None
    ) -> None:
        """Add what has changed since the last save to the file, which other games may share.

        With a ``key``, this is the start of a saved game, which :meth:`advance` goes on from.
        """
        with self._locked():
            stored = self._read()
            if key is not None:
                stored.saved_games[key] = account
            self._write(stored, game, account, self.accounts.get(game), display)
        self.accounts[game] = account

    def advance(
        self, game: str, key: str, counted: Account, account: Account, display: dict[str, bool]
    ) -> bool:
        """Add a saved game's change from ``counted`` to ``account``, but never twice.

        Return false, and change nothing, if the file is in step with neither.
        """
        if not self.path.exists():
            return False
        with self._locked():
            stored = self._read()
            last_taken = stored.saved_games.pop(key, None)
            # It has ``account`` already if the game stopped before it could note that.
            if last_taken not in (counted, account):
                return False
            stored.saved_games[key] = account
            self._write(stored, game, account, last_taken, display)
        return True

    @contextmanager
    def _locked(self) -> Iterator[None]:
        """Keep other games from the file while the block reads and writes it."""
        self.path.parent.mkdir(parents=True, exist_ok=True)
        lock = filelock.FileLock(self.path.with_suffix(".lock"))
        try:
            with lock.acquire(_SECONDS_TO_WAIT, _SECONDS_BETWEEN_TRIES):
                yield
        except filelock.Timeout:
            raise TimeoutError(
                f"the profile {self.path} cannot be used: another game has kept it locked for "
                f"{_SECONDS_TO_WAIT} seconds"
            ) from None

    def _write(
        self,
        stored: _Contents,
        game: str,
        account: Account,
        last_saved: Account | None,
        display: dict[str, bool],
    ) -> None:
        """Merge an account into what is stored, and write it. The caller holds the lock."""
        accounts = stored.accounts
        if game in accounts:
            accounts[game] = _merged(account, last_saved, accounts[game])
        else:
            accounts[game] = account
        data = {
            "format": _FORMAT,
            "name": self.name,
            "display": stored.display | display,
            "games": {name: account_data(kept) for name, kept in accounts.items()},
        }
        if latest := list(stored.saved_games.items())[-_MOST_SAVED_GAMES:]:
            data["saved_games"] = {key: account_data(taken) for key, taken in latest}
        files.write_text(self.path, json.dumps(data, indent=2) + "\n")

    def _read(self) -> _Contents:
        """Return what the file holds, or nothing if there is no file yet."""
        try:
            data = _json_object(json.loads(files.read_text(self.path)), "the file")
            version = data.get("format")
            if type(version) is int and version > _FORMAT:
                problem = f"is from a newer deckkit (format {version})"
            elif version != _FORMAT:
                raise ValueError(f"its format is {quote(version)}")
            else:
                return _read_contents(data)
        except FileNotFoundError:
            return _Contents()
        except (ValueError, RecursionError) as error:
            problem = f"is damaged ({error})"
        raise FormatError(f"the profile {self.path} {problem}; it has been left untouched")


def _json_object(value: object, name: str) -> dict[str, object]:
    """Return a part of the file, if it is an object. ``name`` is what an error calls it."""
    if not isinstance(value, dict):
        raise ValueError(f"{name} is not an object")
    return value


def _read_contents(data: dict[str, object]) -> _Contents:
    display = {}
    for name, choice in _json_object(data.get("display"), "display").items():
        if not isinstance(choice, bool):
            raise ValueError(f"{quote(name)} is {quote(choice)}")
        display[name] = choice
    games = _json_object(data.get("games"), "games")
    saved_games = _json_object(data.get("saved_games", {}), "saved_games")
    return _Contents(
        display,
        {game: read_account(kept, game) for game, kept in games.items()},
        {key: read_account(taken) for key, taken in saved_games.items()},
    )


def account_data(account: Account) -> dict[str, object]:
    """Return an account as the file holds it, with amounts as text so that they stay exact."""
    return {
        "chips": money_text(account.chips),
        "usual_bet": None if account.usual_bet is None else money_text(account.usual_bet),
        "net": money_text(account.net),
        "counts": dict(account.counts),
    }


def read_account(written: object, place: str = "an account") -> Account:
    """Return the account that :func:`account_data` wrote, or raise ``ValueError``."""
    data = _json_object(written, place)

    def amount(name: str, *, signed: bool = False) -> Fraction:
        value = to_fraction(data.get(name))
        if value is None or (value < 0 and not signed):
            raise ValueError(f"{name} is {quote(data.get(name))}")
        return value

    counts = {}
    for name, count in _json_object(data.get("counts"), "counts").items():
        if type(name) is not str or type(count) is not int or count < 0:
            raise ValueError(f"{quote(name)} is {quote(count)}")
        counts[name] = count
    usual_bet = None if data.get("usual_bet") is None else amount("usual_bet")
    return Account(amount("chips"), usual_bet, amount("net", signed=True), counts)


def _merged(current: Account, last_saved: Account | None, stored: Account) -> Account:
    """Add what has changed here since ``last_saved`` to what is ``stored``, by any run."""
    if last_saved is None:  # The account began in this run, with the chips that were bought.
        last_saved = Account(current.chips - current.net)
    counts = {name: count for name, count in stored.counts.items() if count}
    for name, count in current.counts.items():
        counts[name] = stored.counts.get(name, 0) + count - last_saved.counts.get(name, 0)
    chips = max(Fraction(0), stored.chips + current.chips - last_saved.chips)
    net = stored.net + current.net - last_saved.net
    return Account(chips, current.usual_bet, net, counts)
