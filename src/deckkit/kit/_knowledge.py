"""Where each card can be, for all that one seat has seen. It is worked out from events alone.

A *slot* stands for one piece of cardboard, whatever is on its face. Each zone is a list of slots,
and a set of slots is an integer with a bit for each. A card that the seat has seen is either in one
known slot, or in a *group*: some cards, and the slots that they may be in. Groups arise when known
cards are shuffled, or when a player picks from a hand in secret. The cards that the seat has never
seen have a set of slots too.

No set ever leaves out the slot where a card really is, so the real game is always a possible one.
"""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from random import Random
from typing import Any

from deckkit.kit._events import Dealt, Event, Moved, Shown, Shuffled, ZoneName


def _bits(slots: Iterable[int]) -> int:
    bits = 0
    for slot in slots:
        bits |= 1 << slot
    return bits


class Knowledge:
    """What one seat can tell of where the cards are."""

    def __init__(self, has_equal_cards: bool) -> None:
        self._has_equal_cards = has_equal_cards
        """Whether a card that turns up may be another copy of one that was seen."""
        self._zones: defaultdict[ZoneName, list[int]] = defaultdict(list)
        self._card_in: dict[int, Any] = {}
        self._groups: list[tuple[int, tuple[Any, ...]]] = []
        self._slots_of_unseen = 0

    def copy(self) -> Knowledge:
        twin = Knowledge(self._has_equal_cards)
        twin._zones.update({zone: slots.copy() for zone, slots in self._zones.items()})
        twin._card_in, twin._groups = self._card_in.copy(), self._groups.copy()
        twin._slots_of_unseen = self._slots_of_unseen
        return twin

    def follow(self, event: Event) -> None:
        """Take in the next event, as this seat saw it."""
        if type(event) is Moved:
            self._follow_move(event)
        elif type(event) is Shown and event.cards is not None:
            if event.places is None:
                self.look_at(event.zone, event.cards)
            else:
                for place, card in zip(event.places, event.cards, strict=True):
                    self._find(card, [self._zones[event.zone][place]])
        elif type(event) is Shuffled:
            self._mix(self._zones[event.zone])
        elif type(event) is Dealt:
            self._zones[event.zone] = list(range(event.count))
            self._slots_of_unseen = _bits(range(event.count))

    def look_at(self, zone: ZoneName, cards: Iterable[Any]) -> None:
        """Learn that a zone has these cards, somewhere in it."""
        others = self._zones[zone].copy()
        for card in cards:
            others.remove(self._find(card, others))

    def cards_in(self, zone: ZoneName, *, is_ordered: bool) -> tuple[Any, ...]:
        """Return a zone's cards, with ``None`` for each that is not known.

        In a zone without an order, the known cards come first, wherever in it they are.
        """
        slots = self._zones.get(zone, [])
        if is_ordered:
            return tuple(map(self._card_in.get, slots))
        known = [self._card_in[slot] for slot in slots if slot in self._card_in]
        outside = ~_bits(slots)
        known += [card for where, cards in self._groups if not where & outside for card in cards]
        return (*known, *[None] * (len(slots) - len(known)))

    def sample(self, pack: Sequence[Any], random: Random) -> dict[ZoneName, list[Any]]:
        """Put every card of the pack into a slot where it may be, and return the zones."""
        unseen = Counter(pack)
        unseen.subtract(self._card_in.values())
        for _, cards in self._groups:
            unseen.subtract(cards)
        groups = [*self._groups, (self._slots_of_unseen, tuple(unseen.elements()))]
        free = [slot for slot in range(len(pack)) if slot not in self._card_in]
        random.shuffle(free)
        card_in = self._card_in | _seat_the_cards(groups, free, random)
        return {zone: [card_in[slot] for slot in slots] for zone, slots in self._zones.items()}

    def _follow_move(self, event: Moved) -> None:
        source, taken = self._zones[event.source], []
        if event.places is not None:
            taken = [source.pop(place) for place in event.places]
            for slot, card in zip(taken, event.cards or (), strict=False):
                self._find(card, [slot])
        elif event.cards is not None:
            for card in event.cards:
                taken.append(self._find(card, source))
                source.remove(taken[-1])
        else:  # The owner picked them, so they could be any.
            self._mix(source)
            taken = [source.pop() for _ in range(event.count)]
        target = self._zones[event.target]
        into = len(target) if event.into is None else event.into
        target[into:into] = taken

    def _find(self, card: Any, slots: list[int]) -> int:
        """Learn that a card is in one of these slots, and return the slot that stands for it."""
        card_in = self._card_in
        for slot in slots:
            if slot in card_in and card_in[slot] == card:
                return slot
        open_slots = _bits(slot for slot in slots if slot not in card_in)
        holders = [
            index
            for index, (where, cards) in enumerate(self._groups)
            if where & open_slots and card in cards
        ]
        may_be_unseen = not holders or (
            self._has_equal_cards and self._slots_of_unseen & open_slots
        )
        possible = self._slots_of_unseen if may_be_unseen else 0
        for index in holders:
            possible |= self._groups[index][0]
        if holders:
            # Any of the copies may be the one that was found, so those left may be in any's place.
            where, _ = self._groups[holders[0]]
            if may_be_unseen:
                self._slots_of_unseen |= where
            for index in holders:
                self._drop_from_group(index, card)
            if len(holders) > 1:
                self._groups.append((possible, (card,) * (len(holders) - 1)))
        candidates = [slot for slot in slots if (possible & open_slots) >> slot & 1]
        self._mix(candidates)
        found = candidates[0]
        others = ~(1 << found)
        self._slots_of_unseen &= others
        if self._groups:
            self._groups = [(where & others, cards) for where, cards in self._groups if cards]
        card_in[found] = card
        return found

    def _drop_from_group(self, index: int, card: Any) -> None:
        where, cards = self._groups[index]
        place = cards.index(card)
        self._groups[index] = where, cards[:place] + cards[place + 1 :]

    def _mix(self, slots: list[int]) -> None:
        """Learn that what was in any of these slots may now be in any other of them."""
        if len(slots) < 2:
            return
        mixed = _bits(slots)
        if self._slots_of_unseen & mixed:
            self._slots_of_unseen |= mixed
        known = tuple(self._card_in.pop(slot) for slot in slots if slot in self._card_in)
        by_slots: dict[int, tuple[Any, ...]] = {}
        for where, cards in [*self._groups, (mixed, known)]:
            wider = where | mixed if where & mixed else where
            if cards:
                by_slots[wider] = by_slots.get(wider, ()) + cards
        self._groups = list(by_slots.items())


def _seat_the_cards(
    groups: list[tuple[int, tuple[Any, ...]]], free: list[int], random: Random
) -> dict[int, Any]:
    """Give each card one of its group's slots, at random.

    The groups with the fewest slots choose first. That is uniform if each two sets of slots are
    nested or apart, as they usually are. Otherwise a card may have to move over for another.
    """
    seated: dict[int, tuple[int, Any]] = {}

    def make_room(where: int, card: Any, tried: set[int]) -> bool:
        for slot in free:
            if where >> slot & 1 and slot not in tried:
                tried.add(slot)
                if slot not in seated or make_room(*seated[slot], tried):
                    seated[slot] = where, card
                    return True
        return False

    for where, cards in sorted(groups, key=lambda group: group[0].bit_count()):
        empty = [slot for slot in free if where >> slot & 1 and slot not in seated]
        random.shuffle(empty)
        for card in cards:
            if empty:
                seated[empty.pop()] = where, card
            elif not make_room(where, card, set()):
                raise ValueError("the cards that were seen cannot come from the pack")
    return {slot: card for slot, (_, card) in seated.items()}
