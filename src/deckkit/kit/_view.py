"""What a seat in a :class:`~deckkit.CardGame` may know."""

from __future__ import annotations

from collections.abc import Mapping
from enum import Enum
from functools import cached_property
from typing import TYPE_CHECKING, Any, ClassVar, Generic, NamedTuple, TypeVar

import attrs

from deckkit._core.picture import Area, Choice, Fact, Picture
from deckkit._support.checks import quote, unknown_name
from deckkit.cards import Card, Rank
from deckkit.errors import ArgumentError
from deckkit.kit._actions import Action
from deckkit.kit._events import Event, ZoneName
from deckkit.kit._log import Memory
from deckkit.kit._zones import Zone
from deckkit.randomness import RngLike

if TYPE_CHECKING:
    from deckkit.kit._game import CardGame

RulesT = TypeVar("RulesT")
CardT = TypeVar("CardT")


class SecretTurn(NamedTuple):
    """A turn that several seats take in secret."""

    seats: tuple[int, ...]
    """Those who choose, in order."""
    then: str | None
    """The name of the method that runs once their moves are made."""


@attrs.frozen(slots=False)
class View(Generic[RulesT, CardT]):
    """A frozen snapshot of the game, with every card that the seat knows and no other."""

    _PLAIN_PROPERTIES: ClassVar = ("areas",)

    rules: RulesT
    seat: int | None
    """Whose view this is; ``None`` for a spectator."""
    turn: int | None
    legal_actions: tuple[Action, ...]
    """Empty unless it is this seat's turn."""
    state: Mapping[str, Any] = attrs.field(hash=False)
    """A copy of the game's own attributes, by name. They are all public."""
    dealer: int
    rounds_dealt: int
    scores: tuple[int, ...]
    """Each seat's total in the match, with this round so far."""
    points: tuple[int, ...]
    """Each seat's points in this round."""
    secret_choice: Action | None
    """What this seat has chosen, while others are still choosing in secret."""
    events: tuple[Event, ...]
    """This round's events, as this seat saw them."""
    _in_sight: Mapping[ZoneName, tuple[CardT, ...]] = attrs.field(repr=False, hash=False)
    _secret_turn: SecretTurn | None = attrs.field(repr=False)
    _memory: Memory = attrs.field(repr=False, eq=False)
    _game_class: Any = attrs.field(repr=False)

    def zone(self, name: str, seat: int | None = None) -> tuple[CardT | None, ...]:
        """Return a zone's cards with the top one last, and ``None`` for each that is not known.

        A card that was seen to go there is known, such as one that was picked up from the pile.
        For a zone that each seat has, ``seat`` is by default the viewer's own.
        """
        zones: Mapping[str, Zone[Any]] = self._game_class._declared_zones
        if name not in zones:
            raise ArgumentError(unknown_name("zone", name, zones))
        owner = self.seat if seat is None and zones[name].per_seat else seat
        if owner not in (range(len(self.scores)) if zones[name].per_seat else [None]):
            raise ArgumentError(f"there is no {name} of seat {quote(owner)}")
        cards = self._in_sight.get(ZoneName(name, owner))
        if cards is not None:
            return cards
        is_ordered = zones[name].seen_by != "owner"
        return self._memory.knowledge().cards_in(ZoneName(name, owner), is_ordered=is_ordered)

    def known(self, name: str, seat: int | None = None) -> list[CardT]:
        """List just the cards of a :meth:`zone` that are known."""
        return [card for card in self.zone(name, seat) if card is not None]

    @cached_property
    def areas(self) -> tuple[Area, ...]:
        """Every zone, as in the :meth:`picture`. A hand of playing cards is sorted."""
        areas = []
        for name, zone in self._game_class._declared_zones.items():
            for owner in range(len(self.scores)) if zone.per_seat else [None]:
                cards: tuple[Any, ...] = self.zone(name, owner)
                if zone.seen_by == "owner" and all(type(card) is Card for card in cards):
                    cards = tuple(sorted(cards, key=self._place_in_hand))
                layout: Any = "fan" if zone.fanned else "stack"
                areas.append(Area(_area_name(name), cards, owner, layout))
        return tuple(areas)

    def _place_in_hand(self, card: Card) -> tuple[int, int]:
        is_low_ace = self._game_class.aces_low and not card.is_joker and card.rank is Rank.ACE
        return card.code % 4, -1 if is_low_ace else card.code

    def picture(self) -> Picture:
        """Return the table as any front end can draw it."""
        facts = [Fact(name, text) for name, text in self._game_class.facts(self).items()]
        facts += [Fact("score", str(score), seat) for seat, score in enumerate(self.scores)]
        if len(self.scores) > 1:
            facts.append(Fact("dealer", "", self.dealer))
        in_areas = {card for area in self.areas for card in area.cards if card is not None}
        zones = self._game_class._declared_zones.items()
        tapped = {Action(zone.tap): _area_name(name) for name, zone in zones if zone.tap}
        choices = [
            Choice(
                str(action),
                tuple(card for card in action.values() if card in in_areas),
                area=tapped.get(action),
            )
            for action in self.legal_actions
        ]
        return Picture(self.seat, self.turn, self.areas, tuple(facts), tuple(choices))

    def sample_game(self, rng: RngLike = None) -> CardGame[RulesT, CardT]:
        """Return a game that fits this view, with the hidden cards :doc:`sampled </sampling>`."""
        game: CardGame[RulesT, CardT] = self._game_class.sampled_from(self, rng)
        return game


def _area_name(zone: str) -> str:
    return zone.replace("_", " ").strip()


def in_words(value: object) -> str:
    """Write one of a game's attributes for people."""
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, Mapping):
        return ", ".join(f"{in_words(key)}: {in_words(item)}" for key, item in value.items())
    if isinstance(value, set | frozenset):
        return ", ".join(sorted(map(in_words, value)))
    if isinstance(value, list | tuple):
        return ", ".join(map(in_words, value))
    if isinstance(value, Enum) and type(value).__str__ in (Enum.__str__, int.__repr__):
        return str(value.name).lower().replace("_", " ")
    return str(value)
