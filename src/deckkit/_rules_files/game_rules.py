"""The base class that gives a game's rules their copies, their plain form and their files."""

from __future__ import annotations

from collections.abc import Mapping
from copy import copy, deepcopy
from typing import Any, ClassVar, Self, get_type_hints

import attrs

from deckkit._rules_files import reading, values
from deckkit._support import file_kinds, files, toml
from deckkit._support.checks import quote, unknown_name
from deckkit._support.files import FilePath
from deckkit.errors import ArgumentError, FormatError, RulesError

_PRESET_KEY = "preset"


class GameRules:
    """The base of every game's rules: a frozen value that reads and writes TOML.

    For a game of your own, subclass it with ``attrs.frozen``. A field may be a number, a
    ``Fraction``, text, a boolean, a ``Literal``, an enum, a card, :class:`~deckkit.Cards`,
    ``None``, or a tuple, list or set of those. A file's values are checked against the
    annotations, and then by any converters and validators.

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
    _writes_its_game: ClassVar[bool] = True
    _checks_each_line: ClassVar[bool] = False
    """Whether no line can mend the fault of an earlier one, so that the first fault is named."""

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
        known = _fields_for_files(cls)
        text = files.clean_text(text)
        own_keys = [*known, reading.GAME_KEY]  # A file that names its game needs no guess.
        if cls._presets:
            own_keys.append(_PRESET_KEY)
        with file_kinds.naming_other_kinds(text, file_kinds.rules_of(cls._game()), own_keys):
            return cls._rules_in(reading.with_plain_spaces(text))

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
            return values.read_value(name, _type_of(cls, field), written)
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
        heading: dict[str, object] = {reading.FORMAT_KEY: reading.FILE_FORMAT}
        if self._writes_its_game:
            heading[reading.GAME_KEY] = self._game()
        return reading.with_escapes(toml.write(heading | self.to_dict()))

    def write(self, path: FilePath) -> None:
        """Save the rules as a TOML file."""
        files.write_text(path, self.to_toml())

    def __deepcopy__(self, memo: dict[int, object]) -> Self:
        if type(self).__module__.startswith("deckkit."):  # Nothing in deckkit's rules can change.
            return self
        duplicate = copy(self)
        names = [field.name for field in getattr(self, "__attrs_attrs__", ())]
        for name in {*names, *getattr(self, "__dict__", ())}:
            object.__setattr__(duplicate, name, deepcopy(getattr(self, name), memo))
        return duplicate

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


def _type_of(kind: type, field: attrs.Attribute[Any]) -> object:
    """Return a field's annotation, or without one that can be resolved, its default's type."""
    # The annotation is resolved by itself, so that another field's cannot make it fail.
    owner = next(base for base in reversed(kind.__mro__) if _declares(base, field))
    namespace = {"__module__": owner.__module__, "__annotations__": {"value": field.type}}
    try:
        if field.type is not None:
            return get_type_hints(type("Field", (), namespace))["value"]
    except NameError:  # It names something that is local, or imported only for type checkers.
        pass
    has_plain_default = field.default not in (None, attrs.NOTHING)
    if has_plain_default and not hasattr(field.default, "factory"):
        return type(field.default)
    return object


def _declares(base: type, field: attrs.Attribute[Any]) -> bool:
    """Whether a class has a field of this name and annotation."""
    if not attrs.has(base):
        return False
    same_name = attrs.fields_dict(base).get(field.name)
    return same_name is not None and same_name.type == field.type
