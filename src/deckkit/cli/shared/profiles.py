"""Named profiles: what a player keeps between runs, as one JSON file each."""

import json
import os
import sys
import unicodedata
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
_SECONDS_TO_WAIT, _SECONDS_BETWEEN_TRIES = 30, 0.005


def data_folder() -> Path:
    if chosen := os.environ.get("DECKKIT_DATA_DIR"):
        return Path(chosen)
    # Profiles must stay where they are, and platformdirs treats these variables differently: it
    # may ignore LOCALAPPDATA or a relative XDG_DATA_HOME, and it follows XDG_DATA_HOME on macOS.
    if base := os.environ.get("LOCALAPPDATA" if sys.platform == "win32" else "XDG_DATA_HOME"):
        is_mac = sys.platform == "darwin"
        return Path(Path.home() / "Library" / "Application Support" if is_mac else base, "deckkit")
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
    display: dict[str, bool] = attrs.Factory(dict)
    accounts: dict[str, Account] = attrs.Factory(dict)


class Profile:
    def __init__(self, name: str) -> None:
        # The prefix and the encoding keep any name inside the folder, on any file system.
        safe = percent_encode(
            unicodedata.normalize("NFC", name).casefold(), safe="", errors="replace"
        )
        if len(safe) > _LONGEST_FILE_NAME:
            raise ArgumentError(f"the profile name {quote(name)} is too long")
        self.name = name
        self.path = data_folder() / f"profile-{safe}.json"
        contents = self._read()
        self.display, self.accounts = contents.display, contents.accounts

    def save(self, game: str, account: Account, display: dict[str, bool]) -> None:
        """Add what has changed since the last save to the file, which other games may share."""
        self.path.parent.mkdir(parents=True, exist_ok=True)
        lock = filelock.FileLock(self.path.with_suffix(".lock"))
        try:
            with lock.acquire(_SECONDS_TO_WAIT, _SECONDS_BETWEEN_TRIES):
                self._update(game, account, display)
        except filelock.Timeout:
            raise TimeoutError(
                f"the profile {self.path} was not saved: another game has kept it locked for "
                f"{_SECONDS_TO_WAIT} seconds"
            ) from None

    def _update(self, game: str, account: Account, display: dict[str, bool]) -> None:
        stored = self._read()
        accounts, display = stored.accounts, stored.display | display
        mine, theirs = self.accounts.get(game), accounts.get(game)
        accounts[game] = account if theirs is None else _merged(account, mine, theirs)
        games = {
            name: {
                "chips": money_text(kept.chips),
                "usual_bet": None if kept.usual_bet is None else money_text(kept.usual_bet),
                "net": money_text(kept.net),
                "counts": kept.counts,
            }
            for name, kept in accounts.items()
        }
        data = {"format": _FORMAT, "name": self.name, "display": display, "games": games}
        files.write_text(self.path, json.dumps(data, indent=2) + "\n")
        self.accounts[game] = account

    def _read(self) -> _Contents:
        try:
            data = _section(json.loads(files.read_text(self.path)), "the file")
            version = data.get("format")
            if type(version) is int and version > _FORMAT:
                problem = f"is from a newer deckkit (format {version})"
            elif version != _FORMAT:
                raise ValueError(f"its format is {quote(version)}")
            else:
                return _contents(data)
        except FileNotFoundError:
            return _Contents()
        except (ValueError, RecursionError) as error:
            problem = f"is damaged ({error})"
        raise FormatError(f"the profile {self.path} {problem}; it has been left untouched")


def _section(value: object, name: str) -> dict[str, object]:
    if not isinstance(value, dict):
        raise ValueError(f"{name} is not an object")
    return value


def _contents(data: dict[str, object]) -> _Contents:
    display = {}
    for name, choice in _section(data.get("display"), "display").items():
        if not isinstance(choice, bool):
            raise ValueError(f"{quote(name)} is {quote(choice)}")
        display[name] = choice
    games = _section(data.get("games"), "games")
    return _Contents(
        display, {game: _account(_section(kept, game)) for game, kept in games.items()}
    )


def _account(data: dict[str, object]) -> Account:
    def amount(name: str, *, signed: bool = False) -> Fraction:
        value = to_fraction(data.get(name))
        if value is None or (value < 0 and not signed):
            raise ValueError(f"{name} is {quote(data.get(name))}")
        return value

    counts = {}
    for name, count in _section(data.get("counts"), "counts").items():
        if type(count) is not int or count < 0:
            raise ValueError(f"{quote(name)} is {quote(count)}")
        counts[name] = count
    usual_bet = None if data.get("usual_bet") is None else amount("usual_bet")
    return Account(amount("chips"), usual_bet, amount("net", signed=True), counts)


def _merged(now: Account, before: Account | None, theirs: Account) -> Account:
    """Add what has changed here to what another run has saved."""
    before = before or Account(now.chips - now.net)
    only_theirs = {name: count for name, count in theirs.counts.items() if count}
    counts = only_theirs | {
        name: theirs.counts.get(name, 0) + count - before.counts.get(name, 0)
        for name, count in now.counts.items()
    }
    chips = max(Fraction(0), theirs.chips + now.chips - before.chips)
    return Account(chips, now.usual_bet, theirs.net + now.net - before.net, counts)
