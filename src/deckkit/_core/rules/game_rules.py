"""The base class that gives a game's rules their copies, their plain form and their files."""

from __future__ import annotations

from collections.abc import Mapping
from typing import ClassVar, Self

import attrs

from deckkit._core.rules import reading
from deckkit._core.rules.fields import field_named, fields_of, reads_its_fields, reason_of
from deckkit._core.rules.values import plain_word
from deckkit._support import files, toml
from deckkit._support.checks import quote, unknown_name
from deckkit._support.files import FilePath
from deckkit.errors import ArgumentError, FormatError, RulesError

_PRESET_KEY = "preset"


class GameRules:
    """The base of every game's rules: a frozen value that reads and writes TOML.

    For a game of your own, subclass it with ``attrs.frozen``. A field may be a number, a
    ``Fraction``, text, a boolean, a ``Literal``, an enum, a card, :class:`~deckkit.Cards`,
    ``None``, or a tuple, list or set of those. Values are read by the
    annotations, alike in a file and in Python, and then go to any converters and validators.
    Declare a field with :func:`rule` to give it help, bounds or a parser.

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
    presets: ClassVar[Mapping[str, Mapping[str, object]]] = {}
    """Named sets of rules, each as the fields that it sets.

    A file's ``preset``, the option ``--rules`` and the browser's form all offer them.
    """

    @classmethod
    def __attrs_init_subclass__(cls) -> None:
        if "__attrs_init__" not in vars(cls):  # Or else the class has a constructor of its own.
            reads_its_fields(cls)

    def replace(self, /, **changes: object) -> Self:
        """Return a copy with some fields changed."""
        for name in changes:
            field_named(type(self), name)
        return attrs.evolve(self, **changes)  # type: ignore[misc]

    def describe(self) -> str:
        """Describe the rules in a player's words.

        A field with a ``sign`` is worded by it. Any other is listed if it is not at its default.

        >>> from deckkit import tricks
        >>> tricks.HeartsRules(passing=False, target=50).describe()
        'passing: no, target: 50'
        """
        terms = [field.term(field.value_in(self)) for field in fields_of(type(self)).values()]
        return ", ".join(term.words for term in terms if term) or "the usual rules"

    @classmethod
    def from_toml(cls, text: str) -> Self:
        """Read rules from TOML. Fields left out keep their defaults, or their preset's."""
        _check_names_for_files(cls)
        # No-break spaces come with text that is pasted from web pages.
        return cls._rules_in(files.clean_text(text).replace("\xa0", " "))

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
        return field_named(cls, name).read(written)

    def to_dict(self) -> dict[str, object]:
        """Return the fields as TOML and JSON hold them, which :meth:`parse_field` reads back.

        A value that has no such form raises :class:`~deckkit.ArgumentError`.
        """
        kind, fields = type(self), fields_of(type(self))
        written = {name: field.written(field.value_in(self)) for name, field in fields.items()}
        try:
            read_back = kind(**{name: kind.parse_field(name, written[name]) for name in fields})
        except reading.REFUSALS as error:
            name = reading.key_at_fault(kind, written, error) or "a rule"
            raise ArgumentError(f"{name} cannot be written: {reason_of(error)}") from None
        for name, field in fields.items():
            if field.value_in(read_back) != field.value_in(self):
                raise ArgumentError(
                    f"{name} cannot be written: {quote(field.value_in(self))} would be read back "
                    "as another value"
                )
        return written

    def to_toml(self) -> str:
        """Write every field as TOML."""
        _check_names_for_files(type(self))
        heading = {reading.FORMAT_KEY: reading.FILE_FORMAT, reading.GAME_KEY: self._game()}
        # A no-break space in a value is meant, so it is escaped to be read back.
        return toml.write(heading | self.to_dict()).replace("\xa0", "\\u00a0")

    def write(self, path: FilePath) -> None:
        """Save the rules as a TOML file."""
        files.write_text(path, self.to_toml())

    @classmethod
    def _game(cls) -> str:
        return cls.rules_for or cls.__name__.removesuffix("Rules") or cls.__name__

    @classmethod
    def _rules_in(cls, text: str) -> Self:
        known = fields_of(cls)
        written = reading.written_rules(text, cls._game())
        if known and not written:
            raise FormatError("it sets no rule")
        chosen: dict[str, object] = {}
        if cls.presets and _PRESET_KEY in written:
            with reading.faults_placed_at(_PRESET_KEY, text):
                chosen |= preset_fields(cls, written.pop(_PRESET_KEY))
        for name, value in written.items():
            with reading.faults_placed_at(name, text):
                if name not in known:
                    keys = [*known, _PRESET_KEY] if cls.presets else known
                    raise RulesError(unknown_name("rule", name, keys))
                chosen[name] = cls.parse_field(name, value)
        return reading.build(cls, chosen, text)


def preset_fields(kind: type[GameRules], name: object) -> Mapping[str, object]:
    """Return the fields that a preset sets. Its name may have other capitals or separators."""
    for known, fields in kind.presets.items():
        if isinstance(name, str) and plain_word(name) == plain_word(known):
            return fields
    raise RulesError(unknown_name("preset", name, kind.presets))


def _check_names_for_files(kind: type) -> None:
    """Refuse a field whose name a file needs for its own heading."""
    if reading.FORMAT_KEY in fields_of(kind):
        raise ArgumentError(
            f"rename the field 'format' of {kind.__name__}: a rules file has a line of that name"
        )
    if reading.GAME_KEY in fields_of(kind):
        raise ArgumentError(
            f"rules_for names the game, so it cannot be a field of {kind.__name__}: "
            "set it without an annotation"
        )
