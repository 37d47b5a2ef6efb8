"""``--save FILE`` and ``--resume FILE``, for any game in the terminal.

The file is ``dumps({"game": game, "terminal": fields})``. The fields are part of saved-game format
1, which later releases must open, so keep them few and plain. A file that holds a bare game resumes
too, and has no fields.
"""

import os
import re
import shlex
import tempfile
from collections.abc import Callable, Mapping
from contextlib import suppress
from itertools import count
from pathlib import Path
from typing import Any

import typer

from deckkit import Saved, dumps, loads
from deckkit._core.catalog import PACKAGE_OF_GAME, GameEntry, entry_named
from deckkit._frontends.own_game import classes_with
from deckkit._frontends.wording import printable
from deckkit._support import files
from deckkit._support.checks import listing, warn
from deckkit.cli.shared.rule_options import differing_options
from deckkit.errors import ArgumentError, FormatError

_LARGEST_FILE = 16 * 2**20
_OWNER_ONLY = 0o600


class SaveFile:
    """Where a command's game comes from and is kept. One of ``save`` and ``resume`` is given."""

    def __init__(
        self, context: typer.Context, entry: GameEntry, save: Path | None, resume: Path | None
    ) -> None:
        self.game: Any = None
        """The resumed game."""
        self._fields: Saved | None = None
        self.path = save or resume or Path()
        """Where the game is kept."""
        self.source = resume
        self._context = context
        self._text_in_file = ""
        """What this run last read or wrote there. Nothing else is ever overwritten."""
        if resume is not None:
            text = files.read_text(resume, most_bytes=_LARGEST_FILE)
            self.game, self._fields = _read_game(text, resume, entry)
            self._refuse(differing_options(context, self.game.rules))
            self.check_options(game_id=context.params["game_id"] == self.game.game_id)
            if save is None or (save.exists() and save.samefile(resume)):
                self._text_in_file = text
        self._check_destination(self.path)

    def check_options(self, **agrees: bool) -> None:
        """Refuse each option, by its parameter's name, that was given and does not agree."""
        differing = [name for name, is_same in agrees.items() if not is_same]
        self._refuse([f"--{name.replace('_', '-')}" for name in differing if self._is_given(name)])

    def _is_given(self, parameter: str) -> bool:
        source = self._context.get_parameter_source(parameter)
        return source is not None and source.name == "COMMANDLINE"

    def _refuse(self, flags: list[str]) -> None:
        if flags:
            verb, them = ("differs", "it") if len(flags) == 1 else ("differ", "them")
            raise ArgumentError(
                f"{listing(flags, 'and')} {verb} from the game in {self.source}: "
                f"leave {them} out to resume that game"
            )

    def restore(self, read: Callable[[Saved], None]) -> bool:
        """Have the terminal's fields read, and return whether there are any, as a bare game lacks.

        A ``ValueError`` from ``read`` is reported as damage to the file.
        """
        if self._fields is None:
            return False
        try:
            read(self._fields)
        except ValueError as error:
            reason = f"the terminal's fields are damaged ({error})"
            raise FormatError(reason, path=str(self.source)) from None
        return True

    def keep(self, game: object, fields: Mapping[str, object]) -> None:
        """Save the game in one step, with the terminal's own ``fields``."""
        text = dumps({"game": game, "terminal": dict(fields)})
        if not self._is_ours(self.path):
            taken, self.path = self.path, _unused_name(self.path)
            warn(f"something else has written to {taken}, so this game is saved in {self.path}")
        _write_privately(self.path, text)
        self._text_in_file = text

    def farewell(self, game_id: int, *, is_over: bool) -> str:
        """Say how to go on with the game if it is saved, and its ID if that gives nothing away.

        The ID deals the live cards and every later shuffle, so it stays a secret while a file can
        resume the game, unless the user chose it.
        """
        lines = []
        if not is_over:
            command = f"{self._context.command_path} --resume {for_shell(str(self.path))}"
            lines.append(printable(f"Saved. To go on: {command}"))
        can_go_on = bool(lines) or self.source not in (None, self.path)
        if not can_go_on or self._is_given("game_id"):
            lines.append(f"Game ID: {game_id}")
        return "\n".join(lines)

    def _check_destination(self, path: Path) -> None:
        """Refuse a place where the game cannot be saved, or not without destroying something."""
        if path.exists() and not path.is_file():
            problem = "it is a folder" if path.is_dir() else "it is not an ordinary file"
        elif not self._is_ours(path):
            raise ArgumentError(
                f"{path} already exists, and --save replaces no file: choose another name, "
                "delete it, or if it is a saved game go on with --resume"
            )
        elif path.exists() and not os.access(path, os.W_OK):
            problem = "it is read-only"
        else:
            try:
                # A save is drafted beside its file, so the folder must take a new one.
                with tempfile.TemporaryFile(dir=os.path.dirname(os.path.realpath(path))):
                    return
            except OSError as error:
                problem = f"its folder cannot be written to ({error.strerror})"
        raise ArgumentError(f"cannot save to {path}, since {problem}: name another with --save")

    def _is_ours(self, path: Path) -> bool:
        """Whether writing to a path destroys nothing but this run's own save."""
        if not path.exists():
            return True
        if not path.is_file():
            return False
        try:
            return files.read_text(path, most_bytes=_LARGEST_FILE) in ("", self._text_in_file)
        except FormatError:
            return False


def _read_game(text: str, path: Path, entry: GameEntry) -> tuple[Any, Saved | None]:
    """Return the game in a file's text, and the terminal's fields if it has any."""
    try:
        value = loads(text, types=classes_with(entry.game_class))
    except FormatError as error:
        # Advice for a program that calls loads would be of no use here.
        reason = re.sub(r"one of deckkit's classes: .*", f"part of {entry.name}", error.reason)
        raise FormatError(reason, path=str(path), line=error.line) from None
    fields = None
    if isinstance(value, dict) and "game" in value and isinstance(value.get("terminal"), dict):
        fields = Saved(value["terminal"]) if value["terminal"] else None
        value = value["game"]
    if not isinstance(value, entry.game_class):
        games = (name for name in PACKAGE_OF_GAME if type(value) is entry_named(name).game_class)
        held = next((f"a game of {name}" for name in games), f"a saved {type(value).__name__}")
        raise FormatError(f"it holds {held}, not a game of {entry.name}", path=str(path))
    return value, fields


def for_shell(word: str) -> str:
    """Quote a word of a command that the user may type."""
    return f'"{word}"' if os.name == "nt" else shlex.quote(word)


def _unused_name(path: Path) -> Path:
    """Return the first that is free of ``game-2.json``, ``game-3.json`` and so on."""
    names = (path.with_stem(f"{path.stem}-{number}") for number in count(2))
    return next(name for name in names if not os.path.lexists(name))


def _write_privately(path: Path, text: str) -> None:
    """Write a file that only its owner can read, since a save holds everyone's cards."""
    # A replaced file passes its permissions on. Some file systems have none to set.
    with suppress(OSError):
        path.chmod(_OWNER_ONLY)
    former_mask = os.umask(0o777 & ~_OWNER_ONLY)
    try:
        files.write_text(path, text)
    finally:
        os.umask(former_mask)
