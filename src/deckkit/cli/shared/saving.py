"""``--save FILE`` and ``--resume FILE``, for any game in the terminal.

A command makes a :class:`SaveFile`, plays the game that it holds if there is one, and hands it to
``People``. ``Session`` then saves after every action, and goes on from where a resumed game was::

    def hearts(
        context: typer.Context, ..., save: options.Save = None, resume: options.Resume = None
    ) -> None:
        saves = SaveFile(context, tricks.Hearts, rules, save, resume)
        game = saves.game or tricks.Hearts(rules, rng=game_id)
        people = People(players, None, text_suits, color, saves)
        TrickSession(people, game, ...).run()

From then on, take the rules from ``game.rules``. ``--game-id``, and every option that is named
after a field of the rules, is refused if it contradicts the resumed game. Give any other option
that shapes the game to :meth:`SaveFile.check_options`.

A session overrides ``is_finished`` if its match can end, and ``show_position`` to head a resumed
game. State of its own goes out through ``saved_fields``, and is read from ``saves.fields`` inside
``with saves.reading_fields()``. A command without a ``Session`` calls ``saves.keep(game)`` before
play and after every action, and shows ``saves.farewell()`` at the end.

The file is ``dumps({"game": game, "terminal": fields})``. The fields are part of saved-game format
1, which later releases must open, so keep them few and plain. A file that holds a bare game resumes
too, and has no fields.
"""

import os
import shlex
import tempfile
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from itertools import count
from pathlib import Path
from typing import Generic, Protocol, TypeVar

import attrs
import typer

from deckkit import Saved, dumps, loads
from deckkit._support import files
from deckkit._support.checks import listing, warn
from deckkit.cli.shared.terminal import printable
from deckkit.errors import ArgumentError, FormatError

_LARGEST_FILE = 16 * 2**20
_OWNER_ONLY = 0o600


class _Resumable(Protocol):
    @property
    def rules(self) -> object: ...

    @property
    def game_id(self) -> int: ...


GameT_co = TypeVar("GameT_co", bound=_Resumable, covariant=True)


class SaveFile(Generic[GameT_co]):
    """Where a command's game comes from and is kept. With neither option, it does nothing."""

    def __init__(
        self,
        context: typer.Context,
        kind: type[GameT_co],
        rules: attrs.AttrsInstance,
        save: Path | None,
        resume: Path | None,
    ) -> None:
        """``kind`` is the game's class, and ``rules`` are those that the options ask for."""
        self.game: GameT_co | None = None
        """The resumed game."""
        self.fields: Saved | None = None
        """What the terminal saved beside it; ``None`` for a new game or a bare one."""
        self.path = save or resume
        """Where the game is kept."""
        self.source = resume
        self._context = context
        self._text_in_file = ""
        """What this run last read or wrote there. Nothing else is ever overwritten."""
        if resume is not None:
            text = files.read_text(resume, most_bytes=_LARGEST_FILE)
            self.game, self.fields = _read_game(text, resume, kind)
            self._check_rules(self.game, rules)
            if save is None or (save.exists() and save.samefile(resume)):
                self._text_in_file = text
        if self.path is not None:
            self._check_destination(self.path)

    def check_options(self, **agrees: bool) -> None:
        """Refuse each option that was given and does not agree with the resumed game.

        The keywords are the names of the command's parameters.
        """
        flags = [
            parameter.opts[0]
            for parameter in self._context.command.params
            if not agrees.get(parameter.name or "", True)
            and is_given(self._context, parameter.name or "")
        ]
        if flags:
            verb, them = ("differs", "it") if len(flags) == 1 else ("differ", "them")
            raise ArgumentError(
                f"{listing(flags, 'and')} {verb} from the game in {self.source}: "
                f"leave {them} out to resume that game"
            )

    @contextmanager
    def reading_fields(self) -> Iterator[None]:
        """Report a ``ValueError`` in the block as damage to the resumed file's fields."""
        try:
            yield
        except ValueError as error:
            reason = f"the terminal's fields are damaged ({error})"
            raise FormatError(reason, path=str(self.source)) from None

    def keep(self, game: object, fields: Mapping[str, object] | None = None) -> None:
        """Save the game in one step, with the terminal's own ``fields``."""
        if self.path is None:
            return
        text = dumps({"game": game, "terminal": dict(fields or {})})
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
        if self.path is not None and not is_over:
            path = f'"{self.path}"' if os.name == "nt" else shlex.quote(str(self.path))
            command = f"{self._context.command_path} --resume {path}"
            lines.append(printable(f"Saved. To go on: {command}"))
        can_go_on = bool(lines) or self.source not in (None, self.path)
        if not can_go_on or is_given(self._context, "game_id"):
            lines.append(f"Game ID: {game_id}")
        return "\n".join(lines)

    def _check_rules(self, game: _Resumable, wanted: attrs.AttrsInstance) -> None:
        agrees = {
            name: getattr(wanted, name) == getattr(game.rules, name)
            for name in attrs.fields_dict(type(wanted))
        }
        self.check_options(game_id=self._context.params.get("game_id") == game.game_id, **agrees)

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


def is_given(context: typer.Context, parameter: str) -> bool:
    """Whether the command line gives an option, rather than leaving it to its default."""
    source = context.get_parameter_source(parameter)
    return source is not None and source.name == "COMMANDLINE"


def _read_game(text: str, path: Path, kind: type[GameT_co]) -> tuple[GameT_co, Saved | None]:
    """Return the game in a file's text, and the terminal's fields if it has any."""
    try:
        value = loads(text)
    except FormatError as error:
        raise FormatError(error.reason, path=str(path), line=error.line) from None
    fields = None
    if isinstance(value, dict) and "game" in value and isinstance(value.get("terminal"), dict):
        fields = Saved(value["terminal"]) if value["terminal"] else None
        value = value["game"]
    if not isinstance(value, kind):
        if hasattr(value, "legal_actions"):
            held = f"a game of {_game_name(type(value))}"
        else:
            held = f"a saved {type(value).__name__}"
        raise FormatError(f"it holds {held}, not a game of {_game_name(kind)}", path=str(path))
    return value, fields


def _game_name(kind: type) -> str:
    """Name a game by its class, or by its package if the class is only called a table."""
    return kind.__module__.split(".")[1] if kind.__name__ == "Table" else kind.__name__.lower()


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
