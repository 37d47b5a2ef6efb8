"""Hand histories in the PHH format."""

from __future__ import annotations

import json
import os
import re
from collections.abc import Iterable, Mapping, Sequence
from datetime import date, time
from decimal import Decimal
from itertools import pairwise

import attrs

from deckkit import _files
from deckkit._checks import quote
from deckkit._files import FilePath
from deckkit.errors import ArgumentError, DeckkitError, FormatError, RulesError
from deckkit.poker import _replay
from deckkit.poker._actions import RaiseTo
from deckkit.poker._deal import Deal
from deckkit.poker._events import Acted, BoardDealt, Received, Showed
from deckkit.poker._rankings import HIGH
from deckkit.poker._replay import VARIANTS, Amount, Replay
from deckkit.poker._rules import hole_cards, least_bet

_LARGEST_FILE = 2**28
_HEADING = re.compile(r"^[ \t]*\[ *(\w[\w-]*|\"[^\"\n]*\") *\][ \t]*(?:#.*)?$", re.MULTILINE)


@attrs.frozen
class History:
    """One hand as PHH records it. Whether it is legal shows only in :meth:`replay`.

    >>> table = poker.Table(poker.Rules(), [200, 200], rng=1)
    >>> table.deal()
    >>> table.play("fold")
    >>> table.history().actions, table.history().replay().stacks
    (('d dh p1 KsJd', 'd dh p2 Th5s', 'p2 f'), (201, 199))
    """

    name: str
    """Its heading in a file of many hands, or ``"1"``."""
    fields: Mapping[str, object] = attrs.field(repr=False, hash=False)
    """Every field, with decimal amounts as ``Decimal``."""
    error: str | None = None
    """Why the hand's text could not be read; it then has no fields, and cannot be replayed."""

    @property
    def variant(self) -> str:
        """The game's code. ``"NT"``, ``"FT"`` and ``"PO"`` can be replayed."""
        return str(self.fields.get("variant", ""))

    @property
    def actions(self) -> tuple[str, ...]:
        """The actions as they are written."""
        return self._texts("actions")

    @property
    def players(self) -> tuple[str, ...]:
        """The names from the small blind to the button, if they are recorded."""
        return self._texts("players")

    @property
    def starting_stacks(self) -> tuple[Amount, ...]:
        """Each player's chips before the hand."""
        return tuple(_replay.amounts(self.fields, "starting_stacks"))

    @property
    def finishing_stacks(self) -> tuple[Amount, ...] | None:
        """Each player's chips after the hand, if they are recorded."""
        is_recorded = "finishing_stacks" in self.fields
        return tuple(_replay.amounts(self.fields, "finishing_stacks")) if is_recorded else None

    def replay(self) -> Replay:
        """Play the actions, or raise :class:`~deckkit.FormatError` naming the hand and action."""
        self._require_readable()
        try:
            return _replay.replay(self.fields)
        except DeckkitError as error:
            raise FormatError(f"hand {quote(self.name)}: {error}") from None

    def to_phh(self) -> str:
        """Write the hand as the text of a ``.phh`` file."""
        self._require_readable()
        return "".join(f"{_key(key)} = {_toml(value)}\n" for key, value in self.fields.items())

    def _require_readable(self) -> None:
        if self.error is not None:
            raise FormatError(f"hand {quote(self.name)}: {self.error}")

    def _texts(self, name: str) -> tuple[str, ...]:
        values = self.fields.get(name)
        return tuple(map(str, values)) if isinstance(values, list | tuple) else ()


def _key(key: object) -> str:
    return str(key) if re.fullmatch("[A-Za-z0-9_-]+", str(key)) else _toml(str(key))


def _toml(value: object) -> str:
    if isinstance(value, str):
        return json.dumps(value, ensure_ascii=False).replace("\x7f", "\\u007f")
    if isinstance(value, list | tuple):
        return f"[{', '.join(map(_toml, value))}]"
    if isinstance(value, Mapping):
        return f"{{{', '.join(f'{_key(key)} = {_toml(item)}' for key, item in value.items())}}}"
    if isinstance(value, date | time):
        return value.isoformat()
    if isinstance(value, int | float | Decimal):
        return str(value).lower().replace("infinity", "inf")
    raise ArgumentError(f"a history cannot hold {quote(value)}")


def parse_phh(text: str) -> list[History]:
    """Read the hands in the text of a ``.phh`` or ``.phhs`` file.

    A broken hand among others comes back with its :attr:`History.error`. If no hand can be read,
    :class:`~deckkit.FormatError` is raised.

    >>> table = poker.Table(poker.Rules(), [200, 200], rng=1)
    >>> table.deal()
    >>> table.play("fold")
    >>> [hand.finishing_stacks for hand in poker.parse_phh(table.history().to_phh())]
    [(201, 199)]
    """
    text = _files.clean_text(text, _LARGEST_FILE)
    whole = _read_hand("1", text, 0)
    tables = {name: value for name, value in whole.fields.items() if isinstance(value, dict)}
    if whole.error is None and "actions" in whole.fields:
        return [whole]
    if whole.error is None and tables and len(tables) == len(whole.fields):
        return [History(name, fields) for name, fields in tables.items()]

    headings, hands, line = list(_HEADING.finditer(text)), [], 0
    starts = [0, *(heading.end() for heading in headings)]
    ends = [heading.start() for heading in headings[1:]] + [len(text)]
    for heading, (before, start), end in zip(headings, pairwise(starts), ends, strict=False):
        line += text.count("\n", before, start)
        hands.append(_read_hand(heading[1].strip('"'), text[start:end], line))
    if not any(hand.error is None and "actions" in hand.fields for hand in hands):
        raise FormatError(whole.error or "there is no hand: PHH needs variant, actions and stacks")
    preamble = _read_hand("before the first heading", text[: headings[0].start()], 0)
    return [preamble] * bool(preamble.error or "actions" in preamble.fields) + hands


def _read_hand(name: str, text: str, lines_before: int) -> History:
    try:
        return History(name, _files.parse_toml(text, Decimal, lines_before + 1))
    except FormatError as error:
        return History(name, {}, str(error))


def read_phh(path: FilePath) -> list[History]:
    """Read the hands of a file of up to 256 MiB, as :func:`parse_phh` does.

    >>> table = poker.Table(poker.Rules(), [200, 200], rng=1)
    >>> table.deal()
    >>> table.play("fold")
    >>> poker.write_phh("hand.phh", table.history())
    >>> poker.read_phh("hand.phh")[0].replay().stacks
    (201, 199)
    """
    return _files.read(path, parse_phh, most_bytes=_LARGEST_FILE)


def write_phh(path: FilePath, histories: History | Iterable[History]) -> None:
    """Save one hand as a ``.phh`` file, or a list of hands as a ``.phhs`` file, numbered from 1.

    >>> table = poker.Table(poker.Rules(), [200, 200], rng=1)
    >>> table.deal()
    >>> table.play("fold")
    >>> poker.write_phh("hands.phhs", [table.history()])
    """
    if not isinstance(path, str | os.PathLike):
        raise ArgumentError(f"the path comes first, not {quote(path)}")
    if isinstance(histories, History):
        text = histories.to_phh()
    else:
        text = "\n".join(f"[{number}]\n{hand.to_phh()}" for number, hand in enumerate(histories, 1))
    _files.write_text(path, text)


def history_of(deal: Deal, names: Sequence[str]) -> History:
    rules = deal.rules
    variant = next(
        (code for code, game in VARIANTS.items() if game == (rules.game, rules.limit)), None
    )
    if variant is None or rules.ranking != HIGH or rules.low or hole_cards(rules) > 4:
        raise RulesError(f"histories are written for NT, FT and PO, not {rules}")
    actions = []
    for event in deal.events:
        who = "" if isinstance(event, BoardDealt) else f"p{deal.seats.index(event.seat) + 1}"
        match event:
            case Received(_, cards):
                actions.append(f"d dh {who} {str(cards).replace(' ', '')}")
            case BoardDealt(cards):
                actions.append(f"d db {str(cards).replace(' ', '')}")
            case Showed(_, cards):
                actions.append(f"{who} sm {str(cards).replace(' ', '')}")
            case Acted(_, RaiseTo(amount)):
                actions.append(f"{who} cbr {amount}")
            case Acted(_, action):
                actions.append(f"{who} {'f' if str(action) == 'fold' else 'cc'}")
    bets = {"min_bet": least_bet(rules)}
    if variant == "FT":
        bets = {"small_bet": least_bet(rules), "big_bet": least_bet(rules, street=2)}
    fields = {
        "variant": variant,
        "ante_trimming_status": not deal.stakes.antes_are_dead,
        "antes": list(deal.stakes.antes),
        "blinds_or_straddles": list(deal.stakes.blinds),
        **bets,
        "starting_stacks": list(deal.starting_stacks),
        "actions": actions,
        "players": list(names),
        "finishing_stacks": list(deal.betting.stacks),
    }
    return History("1", fields)
