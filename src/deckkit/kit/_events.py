"""What happens in a round of a :class:`~deckkit.CardGame`. The kit records it all by itself."""

from __future__ import annotations

from typing import NamedTuple, TypeAlias

import attrs

from deckkit.kit._actions import Action


class ZoneName(NamedTuple):
    """Which zone is meant."""

    name: str
    seat: int | None = None
    """Whose it is, if each seat has one."""


@attrs.frozen
class Dealt:
    """A round starts, with the whole pack shuffled in the first zone."""

    dealer: int
    zone: ZoneName
    count: int


@attrs.frozen
class Acted:
    """A seat made a move. What the move did follows."""

    seat: int
    name: str
    action: Action | None
    """``None`` if it names a card that was moved out of the viewer's sight."""


@attrs.frozen
class ChoseInSecret:
    """A seat has chosen its move, which is made once the others have chosen theirs."""

    seat: int


@attrs.frozen
class Moved:
    """Cards went from one zone to another."""

    source: ZoneName
    target: ZoneName
    count: int
    cards: tuple[object, ...] | None
    """``None`` if the viewer did not see them."""
    places: tuple[int, ...] | None
    """Where each lay as it was taken; ``None`` in a zone that only its owner sees."""
    into: int | None
    """Where the first was put; ``None`` for the top."""


@attrs.frozen
class Shown:
    """Cards were shown, and stay where they are."""

    zone: ZoneName
    count: int
    cards: tuple[object, ...] | None
    """``None`` if they were shown only to someone else."""
    places: tuple[int, ...] | None
    """Where each lies; ``None`` in a zone that only its owner sees."""


@attrs.frozen
class Shuffled:
    """A zone was shuffled."""

    zone: ZoneName


@attrs.frozen
class Scored:
    """A seat won points, or lost them."""

    seat: int
    points: int
    reason: str


@attrs.frozen
class Announced:
    """The game said something to everyone."""

    text: str


Event: TypeAlias = Dealt | Acted | ChoseInSecret | Moved | Shown | Shuffled | Scored | Announced
