"""One rule, as its field describes it. Files, options, forms and the manual all read it here."""

from __future__ import annotations

import math
import re
from collections.abc import Callable, Collection, Hashable, Mapping
from contextlib import suppress
from fractions import Fraction
from functools import cache, cached_property, wraps
from types import NoneType
from typing import Any, NamedTuple, TypedDict, TypeVar, Unpack, get_type_hints

import attrs

from deckkit._core.rules import values
from deckkit._support import toml
from deckkit._support.checks import listing, quote, unknown_name
from deckkit.errors import ArgumentError, FormatError, RulesError

_Value = TypeVar("_Value")
_Class = TypeVar("_Class", bound=type)
_DETAILS = "deckkit.rule"
_LARGEST_BOUND_IN_HELP = 10**6  # From here on a bound is a safeguard, which no player meets.
_YES_NO = ("yes", "no")
# The comma of 1,000 could part thousands or items, so text that has one is not taken for a list.
_BETWEEN_ITEMS = re.compile(r"\n|(?<!\d),|,(?!\d{3}\b)")


class Details(TypedDict, total=False):
    """The keywords of :func:`rule`, which explains them."""

    label: str
    least: float
    most: float
    choices: Collection[object] | Mapping[Any, str]
    none: str
    parse: Callable[[Any], object]
    write: Callable[[Any], object]
    metavar: str
    example: str
    sign: Mapping[Any, str | tuple[str, str]]


def rule(default: _Value, help: str = "", **details: Unpack[Details]) -> _Value:
    """Declare a field of a :class:`GameRules`, with all that people are told about it.

    The rule's checks, its line in a file, its option in the terminal and its place in the
    browser's form all come from the field's annotation and these arguments.

    :param default: The value if none is given.
    :param help: A sentence or two of plain text. The bounds and choices are added to it.
    :param label: What a form calls it. By default it is the field's name, with spaces.
    :param least: The smallest number allowed.
    :param most: The largest number allowed.
    :param choices: The values allowed, or a dict that gives each its words in a form. A
        ``Literal`` or an enum needs this only for the words.
    :param none: The word that stands for ``None``, such as ``"unlimited"``.
    :param parse: Reads a value in place of the annotation, or raises ``ValueError``. It is given
        text, values from TOML, and its own results. Type checkers still go by the annotation.
    :param write: Turns a value into the text, number, list or dict that ``parse`` reads.
    :param metavar: What ``--help`` calls the value, such as ``"CHIPS"``.
    :param example: What an empty box in a form shows.
    :param sign: For :meth:`GameRules.describe`, the words for each value worth mentioning, or a
        pair of shorthand and words. The key ``...`` is any other value, which fills ``{}``.

    >>> import attrs
    >>> from deckkit import GameRules, rule
    >>> @attrs.frozen
    ... class EightsRules(GameRules):
    ...     hand_size: int = rule(7, "Cards dealt to each player.", least=1, most=10)
    ...     draws: int | None = rule(3, "The most cards drawn in a turn.", none="unlimited")
    >>> EightsRules.from_toml("draws = 'unlimited'")
    EightsRules(hand_size=7, draws=None)
    >>> EightsRules(hand_size=11)
    Traceback (most recent call last):
    deckkit.errors.RulesError: hand_size must be a whole number from 1 to 10, not 11
    """
    return attrs.field(default=default, metadata=described(help, **details))


class Options(NamedTuple):
    """Command-line options that do more than set one field, such as ``--blinds 1/2/4``.

    They apply in the order of the fields.
    """

    described: Mapping[str, tuple[str | None, str]]
    """By name, each one's metavar (``None`` for a flag) and help."""
    changes: Callable[[Mapping[str, Any]], Mapping[str, object]]
    """Return the fields that they set, from all the options given, ``--rules`` among them."""
    agree: Callable[[Mapping[str, Any], Any, Any], bool] | None = None
    """Whether they fit a saved game, from the options, the rules asked for and the saved rules.

    Without it, they fit if the fields that they set are equal.
    """


def described(
    help: str = "", options: Options | None = None, **details: Unpack[Details]
) -> dict[str, object]:
    """Return what :func:`rule` puts on a field, as the ``metadata`` of an ``attrs.field``.

    Type checkers see a ``converter`` or ``kw_only`` only in a call of ``attrs.field`` itself. So
    a field that takes more types than it holds, as a ``Fraction`` takes "3:2", is declared so.
    """
    for keyword in details.keys() - Details.__optional_keys__:
        raise ArgumentError(unknown_name("keyword", keyword, sorted(Details.__optional_keys__)))
    return {_DETAILS: (help, options, details)}


class Term(NamedTuple):
    """One rule on a table's sign: its shorthand, and its words, which may be the same."""

    short: str
    words: str


class RuleField:
    """A field of an attrs class, with what its annotation and :func:`rule` say of it."""

    def __init__(self, owner: type, attribute: attrs.Attribute[Any]) -> None:
        self._owner = owner
        self.attribute = attribute
        self.name = attribute.alias or attribute.name
        """The name of its argument and its line in a file."""
        self.help: str
        self.options: Options | None
        self.details: Details
        self.help, self.options, self.details = attribute.metadata.get(_DETAILS, ("", None, {}))
        self.label = self.details.get("label", self.name.replace("_", " "))
        self.none: str = self.details.get("none", values.NONE)
        self.is_required = attribute.default is attrs.NOTHING
        self.has_plain_default = not (self.is_required or hasattr(attribute.default, "factory"))
        self._is_bounded = "least" in self.details or "most" in self.details

    @cached_property  # An annotation may name a class that is defined further down.
    def kind(self) -> object:
        """The annotation, or without one that can be resolved, the default's type."""
        field = self.attribute
        # The annotation is resolved by itself, so that another field's cannot make it fail.
        owner = next(base for base in reversed(self._owner.__mro__) if _declares(base, field))
        namespace = {"__module__": owner.__module__, "__annotations__": {"value": field.type}}
        if field.type is not None:
            with suppress(NameError):  # It names something local, or only for type checkers.
                return get_type_hints(type("Field", (), namespace))["value"]
        is_telling = self.has_plain_default and field.default is not None
        return type(field.default) if is_telling else object

    @cached_property
    def kinds(self) -> tuple[object, ...]:
        """The types that it may have: several for a union, and otherwise one."""
        return values.members_of(self.kind)

    @cached_property
    def choices(self) -> dict[object, str]:
        """Every value that it may have, with its words. It is empty if they cannot be listed."""
        listed = self.details.get("choices") or values.choices_of(self.kinds)
        words = listed if isinstance(listed, Mapping) else {}
        if listed and NoneType in self.kinds:
            listed = [*listed, None]
        return {value: words.get(value) or self.text(value).replace("_", " ") for value in listed}

    @property
    def is_list(self) -> bool:
        return any(map(values.is_collection, self.kinds))

    @property
    def metavar(self) -> str:
        """What ``--help`` calls the value."""
        usual = "LIST" if self.is_list else "N" if int in self.kinds else "VALUE"
        return self.details.get("metavar", usual)

    def value_in(self, rules: object) -> Any:
        return getattr(rules, self.attribute.name)

    def read(self, written: object) -> object:
        """Return the value that Python or a file gives, or raise :class:`RulesError`."""
        is_none = written is None or (
            isinstance(written, str) and written.strip().lower() in (self.none.lower(), values.NONE)
        )
        if is_none and NoneType in self.kinds:
            return None
        value = self._parse(written)
        if "choices" in self.details and value not in list(self.choices):
            raise self._refusal(written)
        if self._is_bounded and not self._is_in_bounds(value):
            raise self._refusal(written)
        return value

    def from_text(self, typed: object) -> object:
        """Turn what was typed in an option or a form into what a file would hold.

        A list has commas or new lines between its items. Anything may be written as TOML does.
        """
        if not isinstance(typed, str):
            return typed
        text = typed.strip()
        if NoneType in self.kinds and text.lower() in ("", values.NONE, self.none.lower()):
            return None
        if str in self.kinds:
            return typed
        if text.startswith(("[", "{")):
            with suppress(FormatError):
                return toml.parse(f"value = {text}")["value"]
        if self.is_list and "parse" not in self.details:
            items = [item.strip() for item in _BETWEEN_ITEMS.split(text) if item.strip()]
            with suppress(values.WrongKindError):
                return values.read(self.kind, [] if text.lower() == values.NONE else items)
        return text

    def written(self, value: object) -> object:
        """Return a value as TOML and JSON hold it."""
        if value is None:
            return self.none
        write = self.details.get("write")
        return write(value) if write else values.written_form(self.name, value)

    def text(self, value: object, between: str = ", ") -> str:
        """Return a value as :meth:`from_text` reads it, with ``between`` a list's items."""
        written = self.written(value)
        items = written if isinstance(written, list) else [written]
        if all(isinstance(item, str | int | float) for item in items):
            texts = [str(item).lower() if isinstance(item, bool) else str(item) for item in items]
            if items is not written or not any(map(_BETWEEN_ITEMS.search, texts)):
                return between.join(texts)
        return toml.write({"value": written}).removeprefix("value = ").strip()

    def shown(self, written: object, yes_no: tuple[str, str] = _YES_NO) -> str:
        """Return a value for people to read. It may be written as in a preset."""
        value = self.read(written)
        if isinstance(value, bool):
            return yes_no[0] if value else yes_no[1]
        try:
            return self.text(value) or values.NONE
        except (ValueError, TypeError, AttributeError):  # It has no written form, or not yet.
            return str(written)

    def shown_default(self, yes_no: tuple[str, str] = _YES_NO) -> str:
        """Return the default for people to read, or nothing if there is no fixed one."""
        default = self.attribute.default
        if default is None:
            return self.none
        return self.shown(default, yes_no) if self.has_plain_default else ""

    def explanation(self) -> str:
        """Return the help, or else the label, followed by any bounds or choices."""
        explanation = self.help or f"{self.label[:1].upper()}{self.label[1:]}."
        if self.choices or self._is_bounded or "none" in self.details:
            explanation += f" Takes {self._allowed(largest_named=_LARGEST_BOUND_IN_HELP)}."
        return explanation

    def term(self, value: object) -> Term | None:
        """Return what a table's sign says of a value, if anything."""
        sign = self.details.get("sign")
        if sign is None:
            if self.has_plain_default and value == self.read(self.attribute.default):
                return None
            words = f"{self.label}: {self.shown(value)}"
            return Term(words, words)
        found = sign.get(value if isinstance(value, Hashable) else ..., sign.get(..., ""))
        if not found:
            return None
        short, words = (found, found) if isinstance(found, str) else found
        text = self.text(value) if "{}" in short + words else ""
        return Term(short.replace("{}", text), words.replace("{}", text))

    def _allowed(self, largest_named: float = math.inf) -> str:
        """Say which values it takes, to follow "must be"."""
        if self.choices:
            return listing(repr(self.written(value)) for value in self.choices)
        words = [values.in_words(kind) for kind in self.kinds if kind is not NoneType]
        least, most = self.details.get("least", -math.inf), self.details.get("most", math.inf)
        if least > -largest_named and most < largest_named:
            words[-1] += f" from {least:,} to {most:,}"
        elif least > -largest_named:
            words[-1] += f" of at least {least:,}"
        elif most < largest_named:
            words[-1] += f" of at most {most:,}"
        return listing(words) + (f", or {self.none!r}" if NoneType in self.kinds else "")

    def _parse(self, written: object) -> object:
        if parse := self.details.get("parse"):
            try:
                return parse(written)
            except RulesError:
                raise
            except (ValueError, TypeError) as error:
                raise RulesError(f"{self.name} cannot be {quote(written)}: {error}") from None
        try:
            return values.read(self.kind, written)
        except values.WrongKindError:
            if self.attribute.converter is None:
                raise self._refusal(written) from None
            return written  # A converter may take more forms than the annotation names.

    def _is_in_bounds(self, value: Any) -> bool:
        """Whether a number, or each in a list, is within the bounds. Other values always are."""
        if isinstance(value, tuple | list | set | frozenset):
            return all(map(self._is_in_bounds, value))
        least, most = self.details.get("least", value), self.details.get("most", value)
        return not isinstance(value, int | float | Fraction) or bool(least <= value <= most)

    def _refusal(self, written: object) -> RulesError:
        message = f"{self.name} must be {self._allowed()}, not {quote(written)}"
        if int in self.kinds and isinstance(written, float) and written.is_integer():
            message += f", which is a float: write {written:_.0f}"
        elif self.is_list and isinstance(written, str):
            message += ": write a list as [1, 2] or ['a', 'b']"
        return RulesError(message)


def _declares(base: type, field: attrs.Attribute[Any]) -> bool:
    """Whether a class has a field of this name and annotation."""
    same_name = attrs.fields_dict(base).get(field.name) if attrs.has(base) else None
    return same_name is not None and same_name.type == field.type


def _fields_of(kind: type) -> dict[str, RuleField]:
    if not attrs.has(kind):
        raise ArgumentError(f"{kind.__name__} has no fields: decorate it with @attrs.frozen")
    return {field.alias: RuleField(kind, field) for field in attrs.fields(kind) if field.init}


fields_of: Callable[[type], dict[str, RuleField]] = cache(_fields_of)
"""Return the fields that a class's constructor takes, by the names of its arguments."""


def field_named(kind: type, name: str) -> RuleField:
    fields = fields_of(kind)
    if name not in fields:
        raise RulesError(unknown_name("rule", name, fields))
    return fields[name]


def missing_from(kind: type, given: Collection[str]) -> list[str]:
    """Name the fields that have no default and are not among those given."""
    return [name for name, one in fields_of(kind).items() if one.is_required and name not in given]


def with_names(error: Exception, names: Mapping[str, str]) -> str:
    """Give a refusal such as ``min_bet 50 is above max_bet 5`` a front end's names for fields.

    A refusal starts with its field. Further on, only a name with an underscore is taken for a
    field, since ``decks`` or ``ante`` may be an ordinary word there.
    """
    first, *rest = reason_of(error).split(" ")
    renamed = [names.get(word, word) if "_" in word else word for word in rest]
    return " ".join([names.get(first, first), *renamed])


def reason_of(error: Exception) -> str:
    """Return an error's message. The validators of attrs put more than that in their errors."""
    return str(error.args[0]) if error.args else type(error).__name__


def reads_its_fields(kind: _Class) -> _Class:
    """Have the constructor that attrs wrote read its arguments as a file's values are read."""
    construct = kind.__init__  # type: ignore[misc]
    fields = fields_of(kind)
    positional = [name for name, field in fields.items() if not field.attribute.kw_only]
    read = getattr(kind, "parse_field", lambda name, value: fields[name].read(value))

    @cache
    def defaults() -> dict[str, object]:
        """Return what each default means, if it is written as in a file, as 8 may be for a rank."""
        written = {name: field.attribute.default for name, field in fields.items()}
        meanings = {
            name: read(name, default)
            for name, default in written.items()
            if fields[name].has_plain_default and default is not None
        }
        return {name: value for name, value in meanings.items() if value is not written[name]}

    @wraps(construct)
    def read_and_construct(self: object, /, *in_order: object, **by_name: object) -> None:
        given = dict(zip(positional, in_order, strict=False))
        if len(given) < len(in_order) or given.keys() & by_name.keys():
            construct(self, *in_order, **by_name)  # This raises Python's own error.
        arguments = defaults().copy()
        for name, value in (given | by_name).items():
            if name not in fields:
                arguments[name] = value
            elif value is not fields[name].attribute.default:
                arguments[name] = read(name, value)
        construct(self, **arguments)

    kind.__init__ = read_and_construct  # type: ignore[misc]
    return kind
