"""Why a hand or a file cannot be counted."""

from __future__ import annotations

from typing import Literal, TypeAlias

from deckkit.errors import FormatError

Cause: TypeAlias = Literal[
    "does not add up",
    "impossible play",
    "cut off",
    "cancelled",
    "game not read",
    "not understood",
    "file not read",
]


class HistoryError(FormatError):
    """A hand, or a whole file of hands, cannot be counted.

    >>> from deckkit import poker
    >>> table = poker.Table(poker.Rules(), [200, 200], rng=1)
    >>> table.deal()
    >>> table.play("fold")
    >>> hands = poker.parse_phh(table.history().to_phh().replace("p2 f", "p1 f"))
    >>> _ = poker.player_stats(hands, on_error=lambda fault: print(fault.cause))
    impossible play
    """

    cause: Cause
    """The kind of fault."""

    def __init__(
        self,
        reason: object = "",
        cause: Cause = "not understood",
        *,
        path: str | None = None,
        line: int | None = None,
    ) -> None:
        super().__init__(reason, path=path, line=line)
        self.cause = cause


def does_not_add_up(detail: str, line: int | None) -> HistoryError:
    return HistoryError(f"it does not add up: {detail}", "does not add up", line=line)


_CAUSE_OF_FIELD: dict[str, Cause] = {
    "actions": "impossible play",
    "_other_boards": "impossible play",
    "winnings": "does not add up",
    "finishing_stacks": "does not add up",
}


class FieldError(HistoryError):
    """A fault in the field ``key``, or in its ``item`` (from 0). The history knows the line."""

    def __init__(self, key: str, reason: str, item: int | None = None) -> None:
        super().__init__(reason, _CAUSE_OF_FIELD.get(key, "not understood"))
        self.key = key
        self.item = item
