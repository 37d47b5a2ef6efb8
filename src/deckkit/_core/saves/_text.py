"""The text of a save: one JSON object with a format number, a checksum and the value."""

from __future__ import annotations

import hashlib
import json
from collections.abc import Iterable
from typing import Any, TypeVar, overload

from deckkit._core.saves._from_json import Reader
from deckkit._core.saves._kinds import admitted_classes, name_of
from deckkit._core.saves._to_json import Node, Writer
from deckkit._support import files
from deckkit._support.checks import is_integer, quote
from deckkit.errors import ArgumentError, FormatError

_Value = TypeVar("_Value")

LARGEST_SAVE = 16 * 2**20
"""The most characters in a save."""

_FORMAT = 1
_TITLE = "saved game"
_KEYS = {"deckkit", "format", "checksum", "value"}


def dumps(value: object) -> str:
    """Write a deck, a pile, rules or a game, at any turn, as JSON that :func:`loads` reads back.

    The text holds every secret of a game, its future cards included. The value may also be a list
    or a dict of such things and of your own data, as :ref:`the guide <saving>` lists.

    >>> from deckkit import Deck, dumps, loads
    >>> deck = Deck(rng=12345).shuffle()
    >>> text = dumps(deck)
    >>> loads(text).take(3) == deck.take(3)
    True
    """
    node = Writer().write(value)
    save = {"deckkit": _TITLE, "format": _FORMAT, "checksum": _checksum(node), "value": node}
    text = json.dumps(save, separators=(",", ":"))
    if len(text) > LARGEST_SAVE:
        raise ArgumentError(f"cannot save this: a save has at most {LARGEST_SAVE:,} characters")
    return text


@overload
def loads(text: str | bytes, *, types: Iterable[type] = (), expect: type[_Value]) -> _Value: ...
@overload
def loads(text: str | bytes, *, types: Iterable[type] = ()) -> Any: ...
def loads(text: str | bytes, *, types: Iterable[type] = (), expect: type = object) -> object:
    """Read what :func:`dumps` wrote. A game goes on as it would have, later shuffles included.

    A text that is damaged, edited, too large or from a newer release raises :class:`FormatError`.
    Nothing that the text names is imported.

    :param types: your own classes that the save may hold.
    :param expect: the class that the save must be of, which a type checker then knows too.

    >>> from deckkit import dumps, loads, tricks
    >>> game = tricks.Euchre(rng=1)
    >>> game.deal()
    >>> game.play("pass")
    >>> loads(dumps(game)).view(1) == game.view(1)
    True
    """
    if not isinstance(expect, type):
        raise ArgumentError(f"expect is a class, such as poker.Table, not {quote(expect)}")
    users_classes = admitted_classes(types, expect)
    save = _parse(text)
    if not isinstance(save, dict) or save.get("deckkit") != _TITLE:
        raise FormatError("it is not a saved game: dumps() did not write it")
    version = save.get("format")
    if is_integer(version) and version > _FORMAT:
        raise FormatError(f"format {quote(version)} needs a newer deckkit")
    is_whole = save.keys() == _KEYS and is_integer(version) and version == _FORMAT
    if not is_whole or save["checksum"] != _checksum(save["value"]):
        raise FormatError("the save has been damaged or edited: its checksum differs")
    value = Reader(users_classes).read(save["value"])
    if not isinstance(value, expect):
        raise FormatError(f"it holds a {name_of(type(value))}, not a {name_of(expect)}")
    return value


def _parse(text: str | bytes) -> Node:
    if not isinstance(text, str | bytes):
        raise ArgumentError(
            f"loads() takes the text of a save, not {quote(text)}; for a file, read it first"
        )
    if len(text) > LARGEST_SAVE:
        raise FormatError(f"a save has at most {LARGEST_SAVE:,} characters, not {len(text):,}")
    if not text.strip():
        raise FormatError("it is not a saved game: it is empty")
    try:
        return json.loads(text if isinstance(text, bytes) else files.clean_text(text, LARGEST_SAVE))
    except json.JSONDecodeError as error:
        if not error.doc.lstrip().startswith("{"):
            raise FormatError(f"it is not a saved game: it reads {quote(error.doc)}") from None
        reason = f"the save is damaged or cut short: {error.msg} (column {error.colno})"
        raise FormatError(reason, line=error.lineno) from None
    except (ValueError, RecursionError):  # Bad bytes, an endless number or endless brackets.
        raise FormatError("the save is damaged: it is not JSON that can be read") from None


def _checksum(node: Node) -> str:
    """Digest a value in a form that spacing and the order of keys do not change."""
    try:
        canonical = json.dumps(node, sort_keys=True, separators=(",", ":"))
    except RecursionError:
        raise FormatError("the save is damaged: it is nested too deeply") from None
    return hashlib.sha256(canonical.encode()).hexdigest()
