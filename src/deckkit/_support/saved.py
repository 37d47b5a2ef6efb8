"""How a class takes part in ``dumps`` and ``loads``: the two methods, and what it is given."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from types import UnionType
from typing import Any, Protocol, Self, TypeVar, Union, cast, get_args, get_origin

from deckkit._support.checks import quote
from deckkit.errors import FormatError

_Value = TypeVar("_Value")


class Saveable(Protocol):
    """A class that :func:`dumps` can write and :func:`loads` can read."""

    def to_saved(self) -> Mapping[str, object]:
        """Return the fields to save, by name. Each is a value that :func:`dumps` takes."""
        ...

    @classmethod
    def from_saved(cls, saved: Saved) -> Self:
        """Make an object from those fields, or raise any error if they make no sense."""
        ...


class Saved:
    """The fields of one saved object, which :func:`loads` hands to its ``from_saved``.

    A save comes from outside the program, so each field is asked for with the type it should have.
    Iterating gives the fields' names.

    >>> from deckkit import Saved
    >>> saved = Saved({"moves": ["draw"], "best": None})
    >>> saved.get("moves", list[str]), saved.optional("best", int)
    (['draw'], None)
    """

    def __init__(self, fields: Mapping[str, object]) -> None:
        self._fields = fields
        self._unread = set(fields)

    def get(self, name: str, kind: type[_Value]) -> _Value:
        """Return a field, or raise :class:`FormatError` if it is missing or of another type.

        ``kind`` is a class, or a type such as ``list[int | None]`` or ``dict[str, Cards]``.
        """
        if name not in self._fields:
            raise FormatError(f"the field {quote(name)} is missing")
        self._unread.discard(name)
        value = self._fields[name]
        if not _is_of_type(value, kind):
            wanted = kind if get_origin(kind) else kind.__name__
            raise FormatError(f"the field {quote(name)} should be {wanted}, not {quote(value)}")
        return cast("_Value", value)

    def optional(self, name: str, kind: type[_Value]) -> _Value | None:
        """Return what :meth:`get` does, or ``None`` if the field is missing or holds ``None``."""
        if self._fields.get(name) is None:
            self._unread.discard(name)
            return None
        return self.get(name, kind)

    @property
    def unread(self) -> frozenset[str]:
        """The fields that have not been asked for. :func:`loads` refuses a save that has any."""
        return frozenset(self._unread)

    def __iter__(self) -> Iterator[str]:
        return iter(self._fields)


def _is_of_type(value: object, kind: Any) -> bool:
    """Do what ``isinstance`` does, for unions and for containers with their items too."""
    if type(value) is kind or (type(value) is int and kind is float) or kind is Any:
        return True
    origin = get_origin(kind)
    parts = get_args(kind)
    if origin is None:
        return isinstance(value, kind) and not (kind is int and isinstance(value, bool))
    if origin in (UnionType, Union):
        return any(_is_of_type(value, part) for part in parts)
    if not isinstance(value, origin):
        return False
    if isinstance(value, Mapping):
        return all(_is_of_type(item, tuple[parts]) for item in value.items())  # type: ignore[valid-type]
    if isinstance(value, tuple) and parts[-1] is not Ellipsis:
        return len(value) == len(parts) and all(map(_is_of_type, value, parts))
    return all(_is_of_type(item, parts[0]) for item in value)
