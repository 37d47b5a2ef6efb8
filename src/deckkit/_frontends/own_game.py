"""Finding a user's game, and showing where its code is at fault."""

import importlib
import inspect
import os
import re
import sys
import sysconfig
import traceback
from pathlib import Path
from types import ModuleType
from typing import Any, get_args

from deckkit import CardGame, GameRules
from deckkit._core.base_game import BaseGame
from deckkit._core.catalog import PACKAGE_OF_GAME, GameEntry, entry_named
from deckkit._core.saves._kinds import can_be_saved, is_deckkits
from deckkit._support.checks import listing, quote, unknown_name
from deckkit.errors import ArgumentError, DeckkitError, FormatError, IllegalActionError
from deckkit.kit._entry import entry_for
from deckkit.tricks import TrickGame

_BASES = (CardGame, TrickGame)


class OwnGame:
    """The game that ``file.py``, ``file.py:Class`` or ``module:Class`` names."""

    def __init__(self, source: str) -> None:
        self.source = source
        place, _, name = source.rpartition(":")
        # A colon may also follow the letter of a drive.
        self._place, self._name = (place, name) if place and name.isidentifier() else (source, "")
        self._class: type[Any] | None = None

    def entry(self) -> GameEntry:
        """Run the user's code, and return the record of its game."""
        self._class = kind = self._class_in(self._module())
        if is_deckkits(kind):
            return next(
                ours for ours in map(entry_named, PACKAGE_OF_GAME) if ours.game_class is kind
            )
        if lacking := sorted(kind.__abstractmethods__):
            raise _fault_in(kind, f"{kind.__name__} must have {listing(lacking, 'and')}")
        return entry_for(kind, rules_class=_rules_class_of(kind))

    def _module(self) -> ModuleType:
        path = Path(self._place)
        if path.suffix.lower() == ".py":
            code = compile(path.read_bytes(), self._place, "exec", dont_inherit=True)
            # The name is not the file's alone, which might be that of a module in use.
            module = ModuleType(f"_game_in_{path.stem}")
            module.__file__ = self._place
            sys.modules[module.__name__] = module
            sys.path.append(str(path.absolute().parent))
            exec(code, vars(module))
            return module
        if all(map(str.isidentifier, self._place.split("."))):
            sys.path.append(os.getcwd())
            try:
                return importlib.import_module(self._place)
            except ModuleNotFoundError as error:
                if not f"{self._place}.".startswith(f"{error.name}."):
                    raise  # It is something that the module imports.
        raise ArgumentError(f"{quote(self._place)} is neither a .py file nor a module")

    def _class_in(self, module: ModuleType) -> type[Any]:
        games = {
            name: value
            for name in dir(module)
            if isinstance(value := getattr(module, name), type)
            if issubclass(value, _BASES) and value not in _BASES
        }
        if not games:
            raise FormatError("it has no subclass of CardGame or TrickGame", path=self._place)
        if self._name:
            if self._name not in games:
                raise FormatError(unknown_name("game", self._name, games), path=self._place)
            return games[self._name]
        # A game that is imported, or unfinished, is likely to be only the base of another.
        found = list(dict.fromkeys(games.values()))
        found = [kind for kind in found if kind.__module__ == module.__name__] or found
        found = [kind for kind in found if not inspect.isabstract(kind)] or found
        if len(found) > 1:
            names = listing(f"{self._place}:{name}" for name in games if games[name] in found)
            raise ArgumentError(f"{self._place} has several games: play {names}")
        return found[0]

    def located(self, error: Exception) -> Exception:
        """Turn an error that comes from the user's code into a message with its file and line."""
        if isinstance(error, SyntaxError):
            path = error.filename or self._place
            return FormatError(f"SyntaxError: {error.msg}", path=path, line=error.lineno)
        reason = str(error)
        if not isinstance(error, DeckkitError):
            reason = f"{type(error).__name__}: {reason}".removesuffix(": ")
        for frame, line in reversed(list(traceback.walk_tb(error.__traceback__))):
            code, names = frame.f_code, frame.f_globals
            if self._is_users(
                code.co_filename, str(names.get("__package__") or names.get("__name__"))
            ):
                within = "" if code.co_name.startswith("<") else f"in {code.co_name}: "
                return FormatError(within + reason, path=code.co_filename, line=line)
        # The method has returned, or could not be called, but the message may name it.
        if named := re.search(r"\w\.(\w+)\(\)", reason):
            method: Any = getattr(self._class, named[1], None)
        elif isinstance(error, IllegalActionError):  # What people type is checked first.
            method, reason = getattr(self._class, "bot", None), f"the bot's choice {reason}"
        else:
            return error
        return error if method is None or is_deckkits(method) else _fault_in(method, reason)

    def _is_users(self, file: str, module: str) -> bool:
        package = module.partition(".")[0]
        if file.startswith("<") or package == "deckkit":
            return False
        libraries = tuple(map(sysconfig.get_path, ("stdlib", "purelib", "platlib")))
        is_named = file == self._place or package == self._place.partition(".")[0]
        return is_named or not file.startswith(libraries)


def classes_with(game_class: type) -> list[type]:
    """List the classes that a save of a user's game may hold: those where its code is written."""
    values: list[object] = []
    for base in _users_bases(game_class):
        values += [*vars(sys.modules[base.__module__]).values(), *vars(base).values()]
    classes = [value for value in (*values, game_class) if isinstance(value, type)]
    return list({kind.__name__: kind for kind in classes if can_be_saved(kind)}.values())


def modules_of(game_class: type) -> set[str]:
    """Name the modules in which a user's game, and any bases of their own, are written."""
    return {base.__module__ for base in _users_bases(game_class)}


def _users_bases(game_class: type) -> list[type]:
    bases = reversed(game_class.__mro__)
    return [base for base in bases if issubclass(base, BaseGame) and not is_deckkits(base)]


def _fault_in(definition: Any, reason: str) -> FormatError:
    """Return an error that points at where a class or a function starts."""
    try:
        _, line = inspect.getsourcelines(definition)
    except (OSError, TypeError):
        return FormatError(reason)
    return FormatError(reason, path=inspect.getsourcefile(definition), line=line)


def _rules_class_of(kind: type[Any]) -> type[GameRules] | None:
    """Return a game's ``GameRules`` if it has any, or refuse one that needs more to be made."""
    declared = [
        get_args(base)[0]
        for ancestor in kind.__mro__
        for base in vars(ancestor).get("__orig_bases__", ())
        if get_args(base) and not is_deckkits(ancestor)
    ]
    classes = [one for one in (kind.rules_class, *declared) if isinstance(one, type)]
    rules = next((one for one in classes if one not in (type(None), object, Any)), None)
    if rules is not None and not issubclass(rules, GameRules):
        if rules is not kind.rules_class:
            raise _fault_in(rules, f"make {rules.__name__} a GameRules, so that options can set it")
        rules = None  # The game makes its own.
    try:
        inspect.signature(kind).bind(*[rules] if rules else [], rng=0)
    except TypeError as error:
        call = f"{kind.__name__}({'rules, ' if rules else ''}rng=...)"
        raise _fault_in(kind.__init__, f"the game must be made by {call}: {error}") from None
    return rules
