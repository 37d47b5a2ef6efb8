"""A variant of poker as data: the streets that a hand goes through."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from functools import cache, cached_property
from typing import Literal, TypeAlias

import attrs

from deckkit._core.rules.fields import described, reads_its_fields
from deckkit._support.checks import check_length, list_at_most, quote, unknown_name
from deckkit.errors import RulesError

GameName: TypeAlias = Literal["holdem", "omaha", "draw", "stud", "triple-draw", "badugi"]
Opener: TypeAlias = Literal["position", "worst-card", "best-cards"]

_MOST_STREETS = 20
_MOST_HOLE_CARDS = 10
_MOST_BOARD_CARDS = 10
_LONGEST_NAME = 60
_A_FEW_CARDS = described(least=0, most=_MOST_HOLE_CARDS)


def _checked_name(name: str) -> str:
    check_length("a name", name, _LONGEST_NAME, RulesError)
    if not name.isprintable():
        raise RulesError(f"a name cannot have control characters, as {quote(name)} does")
    return name


@reads_its_fields
@attrs.frozen
class Street:
    """What happens before one round of betting, in the order of these fields, and how it opens.

    >>> from deckkit import poker
    >>> poker.Street("turn", board=1, big_bet=True).board
    1
    """

    name: str = attrs.field(default="", converter=_checked_name)
    discard: int = attrs.field(default=0, kw_only=True, metadata=_A_FEW_CARDS)
    """How many cards each player must throw away."""
    draw: bool = attrs.field(default=False, kw_only=True)
    """Whether each player may exchange cards, up to :attr:`Rules.max_draw`."""
    down: int = attrs.field(default=0, kw_only=True, metadata=_A_FEW_CARDS)
    """Cards for each player, face down."""
    up: int = attrs.field(default=0, kw_only=True, metadata=_A_FEW_CARDS)
    """Cards for each player, face up."""
    board: int = attrs.field(default=0, kw_only=True, metadata=_A_FEW_CARDS)
    """Cards that everyone shares."""
    opener: Opener = attrs.field(default="position", kw_only=True)
    """Who acts first. By ``"position"``, it is the player after the blinds or the button. The
    ``"worst-card"`` face up pays the bring-in on the first street. ``"best-cards"`` is the best
    hand face up."""
    big_bet: bool = attrs.field(default=False, kw_only=True)
    """Whether fixed limit's big bet applies."""


def _streets(streets: Iterable[Street]) -> tuple[Street, ...]:
    if not isinstance(streets, Iterable) or isinstance(streets, str):
        raise RulesError(f"streets must be a list of Street, not {quote(streets)}")
    listed = list_at_most("streets", streets, _MOST_STREETS, RulesError)
    for street in listed:
        if not isinstance(street, Street):
            raise RulesError(f"each of the streets must be a Street, not {quote(street)}")
    return tuple(listed)


@reads_its_fields
@attrs.frozen
class Variant:
    """A game of poker, for :attr:`Rules.game`. How hands rank is a rule of its own.

    >>> from deckkit import poker
    >>> holdem = poker.Rules(game="holdem").variant
    >>> [street.board for street in holdem.streets]
    [0, 3, 1, 1]
    """

    name: str = attrs.field(converter=_checked_name)
    streets: tuple[Street, ...] = attrs.field(converter=_streets)
    use: int | None = attrs.field(default=None, kw_only=True, metadata=described(least=0, most=5))
    """How many of their own cards a player must use, as the 2 of Omaha; ``None`` for any."""

    def __attrs_post_init__(self) -> None:
        first = self.streets[0] if self.streets else Street()
        if not first.down + first.up or first.discard or first.draw or first.board:
            raise RulesError("the first street must deal each player cards, and do nothing else")
        held = face_up = 0
        for number, street in enumerate(self.streets, 1):
            if fault := _fault_of(street, number, held, face_up):
                raise RulesError(f"street {number} {fault}")
            held += street.down + street.up - street.discard
            face_up += street.up
            if held > _MOST_HOLE_CARDS:
                raise RulesError(f"a player can hold at most {_MOST_HOLE_CARDS} cards")
        if self.board_cards > _MOST_BOARD_CARDS:
            raise RulesError(f"a board can have at most {_MOST_BOARD_CARDS} cards")

    @cached_property
    def has_draw(self) -> bool:
        """Whether any street has a draw."""
        return any(street.draw for street in self.streets)

    @property
    def hole_cards(self) -> int:
        """How many cards a player has at the showdown, face up or down."""
        return sum(street.down + street.up - street.discard for street in self.streets)

    @property
    def board_cards(self) -> int:
        """How many cards the whole board has."""
        return sum(street.board for street in self.streets)

    @property
    def has_bring_in(self) -> bool:
        """Whether the worst card opens the betting, in place of blinds."""
        return self.streets[0].opener == "worst-card"


def _fault_of(street: Street, number: int, held: int, face_up: int) -> str | None:
    """Say what is wrong with a street, given the cards that a player has before it."""
    if street.discard and street.draw:
        return "has both a discard and a draw; make them two streets"
    if (street.discard or street.draw) and face_up:
        return "cannot have a discard or a draw, since there are cards face up"
    if street.discard and street.discard >= held:
        return "discards every card"
    if street.opener != "position" and not face_up + street.up:
        return f"opens by the {street.opener}, but no card is face up"
    if street.opener == "worst-card" and number > 1:
        return "cannot open by the worst-card, which is only for the first"
    return None


def _with_a_board(name: str, hole_cards: int, use: int | None) -> Variant:
    streets = [
        Street("preflop", down=hole_cards),
        Street("flop", board=3),
        Street("turn", board=1, big_bet=True),
        Street("river", board=1, big_bet=True),
    ]
    return Variant(name, streets, use=use)


def _with_three_draws(name: str, hole_cards: int) -> Variant:
    streets = [
        Street("deal", down=hole_cards),
        Street("first draw", draw=True),
        Street("second draw", draw=True, big_bet=True),
        Street("third draw", draw=True, big_bet=True),
    ]
    return Variant(name, streets)


_STUD_STREETS = [
    Street("third street", down=2, up=1, opener="worst-card"),
    Street("fourth street", up=1, opener="best-cards"),
    Street("fifth street", up=1, opener="best-cards", big_bet=True),
    Street("sixth street", up=1, opener="best-cards", big_bet=True),
    Street("seventh street", down=1, opener="best-cards", big_bet=True),
]
_DRAW_STREETS = [Street("deal", down=5), Street("draw", draw=True, big_bet=True)]


@cache
def named_variant(game: GameName, omaha_cards: int) -> Variant:
    return {
        "holdem": _with_a_board("hold'em", 2, use=None),
        "omaha": _with_a_board("Omaha", omaha_cards, use=2),
        "draw": Variant("five-card draw", _DRAW_STREETS),
        "stud": Variant("seven-card stud", _STUD_STREETS),
        "triple-draw": _with_three_draws("triple draw", 5),
        "badugi": _with_three_draws("badugi", 4),
    }[game]


def written_variant(variant: Variant) -> dict[str, object]:
    """Return a variant as a rules file holds it, without the fields that have their defaults."""

    def is_set(field: attrs.Attribute[object], value: object) -> bool:
        return value != field.default

    return attrs.asdict(variant, filter=is_set)


def read_variant(written: Mapping[str, object]) -> Variant:
    """Read what :func:`written_variant` gives."""
    streets = written.get("streets")
    if not isinstance(streets, list | tuple) or not all(isinstance(item, dict) for item in streets):
        raise RulesError("a game of your own needs streets, as in streets = [{down = 2}, ...]")
    for table, known in ((written, Variant), *((street, Street) for street in streets)):
        names = [field.name for field in attrs.fields(known)]
        for name in table:
            if name not in names:
                raise RulesError(unknown_name(f"field of a {known.__name__.lower()}", name, names))
    fields = {"name": "poker", **written, "streets": [Street(**street) for street in streets]}
    return Variant(**fields)  # type: ignore[arg-type]
