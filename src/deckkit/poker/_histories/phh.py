"""Hand histories in the PHH format: the ``History`` record, and reading and writing its files."""

from __future__ import annotations

import os
from collections.abc import Iterable, Mapping, Sequence
from pathlib import PurePath

import attrs

from deckkit._support import files, toml
from deckkit._support.checks import quote
from deckkit._support.files import FilePath
from deckkit.cards import Cards
from deckkit.errors import ArgumentError, DeckkitError, FormatError
from deckkit.poker._histories import phh_text
from deckkit.poker._histories.faults import Cause, FieldError, HistoryError
from deckkit.poker._histories.parsed_hands import ParsedHand, Source
from deckkit.poker._histories.phh_fields import amounts, record_of
from deckkit.poker._histories.phh_variants import code_of, game_of
from deckkit.poker._histories.record import Amount
from deckkit.poker._histories.referee import Referee
from deckkit.poker._histories.replay import Replay, play, replay_of
from deckkit.poker._play.actions import Call, Draw, Fold, RaiseTo
from deckkit.poker._play.dealt_hand import DealtHand
from deckkit.poker._play.events import Acted, BoardDealt, Drew, Event, Posted, Received, Showed
from deckkit.poker._play.rules import least_bet

_LARGEST_FILE = 256 * 2**20


@attrs.frozen
class History:
    """One hand as PHH records it. Whether it is legal shows only in :meth:`replay`.

    >>> from deckkit import poker
    >>> table = poker.Table(poker.Rules(), [200, 200], rng=1)
    >>> table.deal()
    >>> table.play("fold")
    >>> table.history().actions, table.history().replay().stacks
    (('d dh p1 KsJd', 'd dh p2 Th5s', 'p2 f'), (201, 199))
    """

    name: str
    """Its heading in a PHH file of many hands, or else its number, or ``"1"``."""
    fields: Mapping[str, object] = attrs.field(repr=False, hash=False)
    """Every field, with decimal amounts as ``Decimal``."""
    error: str | None = None
    """Why the hand's text could not be read; it then has no fields, and cannot be replayed."""
    _parsed: ParsedHand | None = attrs.field(default=None, init=False, repr=False, eq=False)
    """The text that the hand was read from, if any, so that an error can name its line."""

    @property
    def variant(self) -> str:
        """The game's code. For example, ``"NT"`` is no-limit hold'em."""
        return str(self.fields.get("variant", ""))

    @property
    def game(self) -> str:
        """The game in words, such as ``"pot-limit Omaha"``, or its code if that is unknown."""
        return game_of(self.fields)

    @property
    def actions(self) -> tuple[str, ...]:
        """The actions as they are written."""
        return self._texts("actions")

    @property
    def players(self) -> tuple[str, ...]:
        """The names from the small blind to the button, if they are recorded."""
        record = self._parsed and self._parsed.record
        return tuple(record.names) if record else self._texts("players")

    @property
    def starting_stacks(self) -> tuple[Amount, ...]:
        """Each player's chips before the hand; ``Decimal("Infinity")`` if they are unknown."""
        return self._amounts("starting_stacks")

    @property
    def finishing_stacks(self) -> tuple[Amount, ...] | None:
        """Each player's chips after the hand, if they are recorded."""
        return self._amounts("finishing_stacks") if "finishing_stacks" in self.fields else None

    def replay(self, *, strict: bool = False) -> Replay:
        """Play the actions, or raise :class:`HistoryError` naming the hand and action.

        An action that only breaks a house rule, such as a raise over the pot limit, is carried out
        and listed in :attr:`Replay.notes`. With ``strict=True`` it raises too.
        """
        return replay_of(self._played(strict=strict))

    def _played(self, *, strict: bool = False) -> Referee:
        self._require_readable()
        try:
            record = (self._parsed and self._parsed.record) or record_of(self.fields)
            return play(record, self.fields, strict=strict)
        except DeckkitError as error:
            raise self._placed(error) from None

    def to_phh(self) -> str:
        """Write the hand as the text of a ``.phh`` file."""
        self._require_readable()
        return toml.write(self.fields)

    def _require_readable(self) -> None:
        if self.error is not None:
            fault = self._parsed.fault if self._parsed else None
            raise self._placed(fault or FormatError(self.error))

    def _placed(self, error: DeckkitError) -> HistoryError:
        """Restate a fault with the hand's name, and with its file and line if they are known."""
        source = self._parsed.source if self._parsed else Source()
        reason = str(error)
        line = None
        cause: Cause = error.cause if isinstance(error, HistoryError) else "not understood"
        if isinstance(error, FieldError):
            line = source.line_of(error.key, error.item)
        elif isinstance(error, FormatError):
            reason = error.reason
            line = error.line
            if error.path is not None:
                return HistoryError(reason, "file not read", path=source.path, line=line)
        return HistoryError(
            f"hand {quote(self.name)}: {reason}", cause, path=source.path, line=line
        )

    def _amounts(self, key: str) -> tuple[Amount, ...]:
        self._require_readable()
        try:
            return tuple(amounts(self.fields, key))
        except FieldError as error:
            raise self._placed(error) from None

    def _texts(self, key: str) -> tuple[str, ...]:
        values = self.fields.get(key)
        return tuple(map(str, values)) if isinstance(values, list | tuple) else ()


def parse_phh(text: str) -> list[History]:
    """Read the hands in the text of a ``.phh`` or ``.phhs`` file.

    A broken hand among others comes back with its :attr:`History.error`. If no hand can be read,
    :class:`~deckkit.FormatError` is raised.

    >>> from deckkit import poker
    >>> table = poker.Table(poker.Rules(), [200, 200], rng=1)
    >>> table.deal()
    >>> table.play("fold")
    >>> [hand.finishing_stacks for hand in poker.parse_phh(table.history().to_phh())]
    [(201, 199)]
    """
    return _parse(files.clean_text(text, _LARGEST_FILE))


def _parse(text: str, path: str | None = None) -> list[History]:
    return list(map(history_from, phh_text.parse_hands(text, path)))


def history_from(hand: ParsedHand) -> History:
    history = History(hand.name, hand.fields, str(hand.fault) if hand.fault else None)
    # This is not an argument of History, so a copy with other fields does not claim these lines.
    object.__setattr__(history, "_parsed", hand)
    return history


def read_phh(path: FilePath, *, encoding: str | None = None) -> list[History]:
    """Read the hands of a file of up to 256 MiB, as :func:`parse_phh` does.

    ``encoding`` is needed only if the file is not UTF-8 and has no byte-order mark.

    >>> from deckkit import poker
    >>> table = poker.Table(poker.Rules(), [200, 200], rng=1)
    >>> table.deal()
    >>> table.play("fold")
    >>> poker.write_phh("hand.phh", table.history())
    >>> poker.read_phh("hand.phh")[0].replay().stacks
    (201, 199)
    """
    return files.read(path, lambda text: _parse(text, str(path)), encoding, _LARGEST_FILE)


def write_phh(path: FilePath, histories: History | Iterable[History]) -> None:
    """Save one hand as a ``.phh`` file, or any number as a ``.phhs`` file, headed from 1.

    Under any other suffix, a hand is written in the first form and a list in the second.

    >>> from deckkit import poker
    >>> table = poker.Table(poker.Rules(), [200, 200], rng=1)
    >>> table.deal()
    >>> table.play("fold")
    >>> poker.write_phh("hands.phhs", [table.history()])
    """
    if not isinstance(path, str | os.PathLike):
        raise ArgumentError(f"the path comes first, not {quote(path)}")
    if isinstance(histories, str) or not isinstance(histories, History | Iterable):
        raise ArgumentError(f"expected a History or a list of them, not {quote(histories)}")
    texts = []
    for number, hand in enumerate([histories] if isinstance(histories, History) else histories, 1):
        if not isinstance(hand, History):
            raise ArgumentError(f"hand {number} must be a History, not {quote(hand)}")
        texts.append(hand.to_phh())
    suffix = PurePath(path).suffix.lower()
    if suffix == ".phhs" or (suffix != ".phh" and not isinstance(histories, History)):
        texts = [f"[{number}]\n{text}" for number, text in enumerate(texts, 1)]
    elif len(texts) != 1:
        raise ArgumentError(
            f"a .phh file holds one hand, not {len(texts):,}; end its name in .phhs"
        )
    files.write_text(path, "\n".join(texts))


def history_of(hand: DealtHand, names: Sequence[str]) -> History:
    """Record a hand that a table has finished, given its players' names by position."""
    rules = hand.rules
    stakes: dict[str, object] = {"antes": list(hand.stakes.antes)}
    if rules.variant.has_bring_in:
        stakes["bring_in"] = rules.bring_in
    else:
        stakes["blinds_or_straddles"] = list(hand.stakes.blinds)
    if rules.limit == "fixed-limit":
        stakes |= {"small_bet": least_bet(rules), "big_bet": least_bet(rules, street=-1)}
    else:
        stakes["min_bet"] = least_bet(rules)
    fields = {
        "variant": code_of(rules),
        "ante_trimming_status": not hand.stakes.antes_are_dead,
        **stakes,
        "starting_stacks": list(hand.starting_stacks),
        "actions": _actions_of(hand),
        "players": list(names),
        "finishing_stacks": list(hand.betting.stacks),
    }
    return History("1", fields)


def _actions_of(hand: DealtHand) -> list[str]:
    """Write a hand's actions. In a draw, PHH has everyone discard before anyone gets cards."""
    labels = {seat: f"p{player + 1}" for player, seat in enumerate(hand.seats)}
    draws = (action for action in hand.actions if isinstance(action, Draw))
    actions: list[str] = []
    replacements: list[str] = []
    have_drawn: set[int] = set()
    for event in hand.log.with_secrets():
        text = _action_text(event, labels)
        if isinstance(event, Received) and event.seat in have_drawn:
            replacements += [text] if text and event.cards else []
            continue
        if not isinstance(event, Drew) or event.seat in have_drawn:  # That draw is over.
            actions += replacements
            replacements, have_drawn = [], set()
        if isinstance(event, Drew):
            have_drawn.add(event.seat)
            text = f"{labels[event.seat]} sd {_unspaced(next(draws).cards)}".rstrip()
        if text is not None:
            actions.append(text)
    return actions


def _action_text(event: Event, labels: Mapping[int, str]) -> str | None:
    """Write an event as a PHH action, or return ``None`` if PHH leaves it to be worked out."""
    match event:
        case Received(seat, cards):
            return f"d dh {labels[seat]} {_unspaced(cards)}"
        case BoardDealt(cards):
            return f"d db {_unspaced(cards)}"
        case Showed(seat, cards):
            return f"{labels[seat]} sm {_unspaced(cards)}"
        case Posted(seat, "bring-in"):
            return f"{labels[seat]} pb"
        case Acted(seat, RaiseTo(amount)):
            return f"{labels[seat]} cbr {amount}"
        case Acted(seat, Call()):
            return f"{labels[seat]} cc"
        case Acted(seat, Fold()):
            return f"{labels[seat]} f"
    return None


def _unspaced(cards: Cards) -> str:
    return str(cards).replace(" ", "")
