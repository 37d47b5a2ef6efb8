"""The base class that gives a game's rules their copies, their plain form and their files."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from functools import cache, wraps
from typing import Any, ClassVar, Self, TypeVar, cast, get_type_hints

import attrs

from deckkit._core.rules import reading, values
from deckkit._support import files, toml
from deckkit._support.checks import quote, unknown_name
from deckkit._support.files import FilePath
from deckkit.errors import ArgumentError, FormatError, RulesError

_PRESET_KEY = "preset"
_Function = TypeVar("_Function", bound=Callable[..., object])


def _cached(function: _Function) -> _Function:
    """Apply ``functools.cache``, but keep the signature, which mypy otherwise misreads."""
    return cast("_Function", cache(function))


class GameRules:
    """The base of every game's rules: a frozen value that reads and writes TOML.

    For a game of your own, subclass it with ``attrs.frozen``. A field may be a number, a
    ``Fraction``, text, a boolean, a ``Literal``, an enum, a card, :class:`~deckkit.Cards`,
    ``None``, or a tuple, list or set of those. Values are read by the
    annotations, alike in a file and in Python, and then go to any converters and validators.

    >>> import attrs
    >>> from deckkit import GameRules, Suit
    >>> @attrs.frozen
    ... class WhistRules(GameRules):
    ...     target: int = 5
    ...     trumps: Suit | None = None
    >>> print(WhistRules(trumps=Suit.HEARTS).to_toml(), end="")
    format = 1
    rules_for = "Whist"
    target = 5
    trumps = "hearts"
    >>> WhistRules.from_toml("target = 'seven'")
    Traceback (most recent call last):
    deckkit.errors.FormatError: line 1: target must be a whole number, not 'seven'
    """

    __slots__ = ()

    rules_for: ClassVar[str] = ""
    """The game's name. A file may state it, so that the readers of other games refuse the file.

    If it is empty, the name is that of the class, without ``Rules`` at its end.
    """
    _presets: ClassVar[Mapping[str, Mapping[str, object]]] = {}
    """The fields that each value of a file's ``preset`` sets."""
    _checks_each_line: ClassVar[bool] = False
    """Whether no line can mend the fault of an earlier one, so that the first fault is named."""

    @classmethod
    def __attrs_init_subclass__(cls) -> None:
        """Have the constructor that attrs wrote read its arguments as a file's values are read."""
        construct = cls.__init__
        positional = [name for name, field in _fields(cls).items() if not field.kw_only]

        @wraps(construct)
        def read_and_construct(self: Self, /, *in_order: object, **by_name: object) -> None:
            given = dict(zip(positional, in_order, strict=False))
            if len(given) < len(in_order) or given.keys() & by_name.keys():
                construct(self, *in_order, **by_name)  # This raises Python's own error.
            known = _fields(cls)
            read = {
                name: cls.parse_field(name, value) if name in known else value
                for name, value in (given | by_name).items()
            }
            construct(self, **(_defaults_to_read(cls) | read))

        if "__attrs_init__" not in vars(cls):  # Or else the class has a constructor of its own.
            cls.__init__ = read_and_construct  # type: ignore[assignment, method-assign]

    def replace(self, /, **changes: object) -> Self:
        """Return a copy with some fields changed."""
        known = _fields(type(self))
        for name in changes:
            if name not in known:
                raise RulesError(unknown_name("rule", name, known))
        return attrs.evolve(self, **changes)  # type: ignore[misc]

    @classmethod
    def from_toml(cls, text: str) -> Self:
        """Read rules from TOML. Fields left out keep their defaults, or their preset's."""
        _fields_for_files(cls)
        return cls._rules_in(reading.with_plain_spaces(files.clean_text(text)))

    @classmethod
    def read(cls, path: FilePath, *, encoding: str | None = None) -> Self:
        """Read a TOML file. A fault in it raises :class:`~deckkit.FormatError`, naming the line.

        ``encoding`` is needed only if the file is not UTF-8 and has no byte-order mark.
        """
        return files.read(path, cls.from_toml, encoding)

    @classmethod
    def parse_field(cls, name: str, written: object) -> object:
        """Read one rule as people write it in a file, a form or an option, for :meth:`replace`.

        >>> from deckkit import tricks
        >>> tricks.HeartsRules.parse_field("target", " 50")
        50
        """
        known = _fields(cls)
        if name not in known:
            raise RulesError(unknown_name("rule", name, known))
        field = known[name]
        try:
            return values.read_value(name, _type_of(cls, name), written)
        except RulesError:
            if field.converter is None:
                raise
            return written  # A converter may take more forms than the annotation names.

    def to_dict(self) -> dict[str, object]:
        """Return the fields as TOML and JSON hold them, which :meth:`parse_field` reads back.

        A value that has no such form raises :class:`~deckkit.ArgumentError`.
        """
        return {
            name: self._written_field(name, getattr(self, field.name))
            for name, field in _fields(type(self)).items()
        }

    def to_toml(self) -> str:
        """Write every field as TOML."""
        _fields_for_files(type(self))
        heading = {reading.FORMAT_KEY: reading.FILE_FORMAT, reading.GAME_KEY: self._game()}
        return reading.with_escapes(toml.write(heading | self.to_dict()))

    def write(self, path: FilePath) -> None:
        """Save the rules as a TOML file."""
        files.write_text(path, self.to_toml())

    @classmethod
    def _game(cls) -> str:
        return cls.rules_for or cls.__name__.removesuffix("Rules") or cls.__name__

    @classmethod
    def _preset_fields(cls, name: object) -> Mapping[str, object]:
        if not isinstance(name, str) or name not in cls._presets:
            raise RulesError(unknown_name("preset", name, cls._presets))
        return cls._presets[name]

    @classmethod
    def _rules_in(cls, text: str) -> Self:
        known = _fields(cls)
        written = reading.written_rules(text, cls._game())
        if known and not written:
            raise FormatError("it sets no rule")
        chosen: dict[str, object] = {}
        if cls._presets and _PRESET_KEY in written:
            with reading.faults_placed_at(_PRESET_KEY, text):
                preset = cls.parse_field(_PRESET_KEY, written.pop(_PRESET_KEY))
                chosen |= cls._preset_fields(str(preset))
        for name, value in written.items():
            with reading.faults_placed_at(name, text):
                if name not in known:
                    keys = [*known, _PRESET_KEY] if cls._presets else known
                    raise RulesError(unknown_name("rule", name, keys))
                chosen[name] = cls.parse_field(name, value)
                if cls._checks_each_line:
                    cls(**chosen)
        required = [name for name, field in known.items() if field.default is attrs.NOTHING]
        return reading.build(cls, chosen, required, text)

    def _written_field(self, name: str, value: object) -> object:
        """Return a field's written form, unless that would be read back as something else."""
        written = values.written_form(name, value)
        try:
            read_back = self.replace(**{name: self.parse_field(name, written)})
        except (ValueError, TypeError) as error:
            raise ArgumentError(f"{name} cannot be written: {error}") from None
        if getattr(read_back, _fields(type(self))[name].name) != value:
            raise ArgumentError(
                f"{name} cannot be written: {quote(value)} would be read back as another value"
            )
        return written


@_cached
def _fields(kind: type) -> dict[str, attrs.Attribute[Any]]:
    """Return the fields that the class's constructor takes, by the names of its arguments."""
    if not attrs.has(kind):
        raise ArgumentError(f"{kind.__name__} has no fields: decorate it with @attrs.frozen")
    return {field.alias: field for field in attrs.fields(kind) if field.init}


def _fields_for_files(kind: type) -> dict[str, attrs.Attribute[Any]]:
    """Return the fields, refusing one whose name a file needs for its own heading."""
    known = _fields(kind)
    if reading.FORMAT_KEY in known:
        raise ArgumentError(
            f"rename the field 'format' of {kind.__name__}: a rules file has a line of that name"
        )
    if reading.GAME_KEY in known:
        raise ArgumentError(
            f"rules_for names the game, so it cannot be a field of {kind.__name__}: "
            "set it without an annotation"
        )
    return known


@_cached
def _defaults_to_read(kind: type[GameRules]) -> dict[str, object]:
    """Return what each default means, if it is written as in a file, as 8 may be for a rank."""
    meanings = {}
    for name, field in _fields(kind).items():
        if _has_plain_default(field):
            meaning = kind.parse_field(name, field.default)
            if meaning is not field.default:
                meanings[name] = meaning
    return meanings


def _has_plain_default(field: attrs.Attribute[Any]) -> bool:
    default = field.default
    return default is not None and default is not attrs.NOTHING and not hasattr(default, "factory")


@_cached
def _type_of(kind: type, name: str) -> object:
    """Return a field's annotation, or without one that can be resolved, its default's type."""
    field = _fields(kind)[name]
    # The annotation is resolved by itself, so that another field's cannot make it fail.
    owner = next(base for base in reversed(kind.__mro__) if _declares(base, field))
    namespace = {"__module__": owner.__module__, "__annotations__": {"value": field.type}}
    try:
        if field.type is not None:
            return get_type_hints(type("Field", (), namespace))["value"]
    except NameError:  # It names something that is local, or imported only for type checkers.
        pass
    return type(field.default) if _has_plain_default(field) else object


def _declares(base: type, field: attrs.Attribute[Any]) -> bool:
    """Whether a class has a field of this name and annotation."""
    if not attrs.has(base):
        return False
    same_name = attrs.fields_dict(base).get(field.name)
    return same_name is not None and same_name.type == field.type
