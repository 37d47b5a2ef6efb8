"""Finding one deal that leads to a view, and with it which slots are free."""

from __future__ import annotations

import dataclasses
from collections import Counter
from collections.abc import Mapping
from copy import copy
from random import Random
from typing import Any, NamedTuple

import attrs

from deckkit.cards import CARDS, Card, Cards, from_codes
from deckkit.errors import DeckkitError
from deckkit.tricks._engine import Engine
from deckkit.tricks._hand_record import Marker, SeatKnowledge
from deckkit.tricks._sampling.filling import Filler
from deckkit.tricks._view import View

AnyGame = Engine[Any, Any]

_MOST_OPTIONS_TRIED = 60
"""With more options than this, one is picked untried, and its cards are corrected later."""


class Step(NamedTuple):
    seat: int
    action: Any
    is_play: bool
    """Whether it is a card to a trick, and not a decision."""
    follows_cards: bool = False
    """Whether it is a guess that names the seat's own cards, and so changes with them."""


class Plan(NamedTuple):
    deal: list[int]
    steps: list[Step]
    filler: Filler
    is_reusable: bool
    """Whether other samples may share the plan, which they may not if they must guess afresh."""


class _Mended(Exception):
    """Cards were swapped, so the hand must be played again from its deal."""


class _DeadEnd(Exception):
    """No swap can make this deal and these guesses fit."""


def steps_of(view: View[Any, Any], knowledge: SeatKnowledge) -> list[Step]:
    """List the hand's plays and decisions in order."""
    plays = [play for trick in (*view.tricks, view.trick) for play in trick.plays]
    steps = [Step(play.seat, play.card, is_play=True) for play in plays]
    for held in reversed(knowledge.holdings):
        if held.decider is not None:
            steps.insert(held.plays, Step(held.decider, held.action, is_play=False))
    return steps


def find_plan(view: View[Any, Any], knowledge: SeatKnowledge, random: Random) -> Plan | None:
    """Search for a plan that fits the view, starting from one random deal."""
    search = _Search(view, knowledge, random)
    while True:  # Each mending fixes another slot, so this ends.
        try:
            return search.play_through()
        except _Mended:
            continue
        except (_DeadEnd, DeckkitError):
            return None


class _Search:
    def __init__(self, view: View[Any, Any], knowledge: SeatKnowledge, random: Random) -> None:
        self._view, self._knowledge, self._random = view, knowledge, random
        self._steps = steps_of(view, knowledge)
        game = knowledge.start.kind._standing_at(knowledge.start, view.rules, 0)
        self._deal = list(game.pack.code_bytes)
        random.shuffle(self._deal)
        self._fixed: set[int] = set()
        self._is_reusable = type(game).after_trick is Engine.after_trick
        in_hands, first_seat = game.seats * game.hand_size, game.hands_dealt % game.seats
        self._dealt_to = {slot: (slot + first_seat) % game.seats for slot in range(in_hands)}
        self._own_hands: dict[int, Cards] = {}
        """The seat's hand after so many steps."""
        if view.seat is not None:
            own_slots = [slot for slot, seat in self._dealt_to.items() if seat == view.seat]
            for slot, code in zip(
                own_slots, knowledge.holdings[0].hands[0].code_bytes, strict=True
            ):
                self._fix(slot, code)
            decisions = 0
            for held in knowledge.holdings[1:]:
                decisions += held.decider is not None
                self._own_hands[held.plays + decisions] = held.hands[0]

    def play_through(self) -> Plan:
        game = self._knowledge.start.kind._standing_at(self._knowledge.start, self._view.rules, 0)
        game._deal_sampled(self._knowledge.start, self._deal)
        self._spent: set[int] = set()
        """The slots whose cards have been played."""
        self._excluded: dict[int, frozenset[int]] = dict.fromkeys(
            range(len(self._deal)), frozenset()
        )
        self._compare(game, steps=0)
        for number in range(len(self._steps)):
            step = self._steps[number]
            if game.turn != step.seat:
                raise _DeadEnd
            if step.is_play:
                self._play(game, step)
            else:
                if step.action is Marker.HIDDEN:
                    step = self._steps[number] = self._guess(game, step.seat)
                game.play(step.action)
            self._compare(game, steps=number + 1)
        free = {slot: barred for slot, barred in self._excluded.items() if slot not in self._fixed}
        filler = Filler([self._deal[slot] for slot in free], free)
        if not filler.is_possible or game.view(self._view.seat) != self._view:
            raise _DeadEnd
        return Plan(self._deal, self._steps, filler, self._is_reusable)

    def _fix(self, slot: int, code: int) -> None:
        """Put a card into a slot for good, by a swap with a free slot that has it."""
        displaced = self._deal[slot]
        if displaced != code:
            self._deal[self._free_slot_of(code)], self._deal[slot] = displaced, code
            swap = {displaced: code, code: displaced}
            for number, step in enumerate(self._steps):
                if step.follows_cards:
                    self._steps[number] = step._replace(action=renamed(step.action, swap))
        self._fixed.add(slot)

    def _free_slot_of(self, code: int) -> int:
        for slot, held in enumerate(self._deal):
            if held == code and slot not in self._fixed:
                return slot
        raise _DeadEnd

    def _compare(self, game: AnyGame, steps: int) -> None:
        """Mend the deal if the seat has been shown or given other cards than it really was."""
        seat = self._view.seat
        events, expected = game._this_round.log.seen_by(seat), self._view.events
        if events != expected[: len(events)]:
            for made, seen in zip(events, expected, strict=False):
                if made != seen and type(made) is type(seen):
                    self._mend(codes_in(made), codes_in(seen))
            raise _DeadEnd
        if seat is not None and steps in self._own_hands:
            held, own = (
                sorted(game.hands[seat].code_bytes),
                sorted(self._own_hands[steps].code_bytes),
            )
            if held != own:
                self._mend(held, own)
            self._fixed.update(self._slots_in_hand(game, seat))

    def _mend(self, made: list[int], seen: list[int]) -> None:
        extra, missing = Counter(made) - Counter(seen), Counter(seen) - Counter(made)
        if len(made) != len(seen) or made == seen:
            raise _DeadEnd
        pairs = (
            zip(extra.elements(), missing.elements(), strict=True)
            if extra
            else zip(made, seen, strict=True)
        )
        wrong, right = next(pair for pair in pairs if pair[0] != pair[1])
        self._fix(self._free_slot_of(wrong), right)
        raise _Mended

    def _guess(self, game: AnyGame, seat: int) -> Step:
        """Pick another seat's decision, among those that cause the events that were seen."""
        options = list(game.legal_actions)
        self._random.shuffle(options)
        tried = options if len(options) <= _MOST_OPTIONS_TRIED else []
        fitting = [option for option in tried if self._fits(game, option)] or options[:1]
        hand = set(game.hands[seat].code_bytes)
        named = [codes_in(option) for option in fitting + options[:_MOST_OPTIONS_TRIED]]
        follows_cards = all(codes and hand.issuperset(codes) for codes in named)
        if len(fitting) > 1:
            known = {self._deal[slot] for slot in self._fixed}
            self._is_reusable &= follows_cards and all(map(known.isdisjoint, named))
        return Step(seat, fitting[0], is_play=False, follows_cards=follows_cards)

    def _fits(self, game: AnyGame, option: object) -> bool:
        trial = copy(game)
        trial.play(option)
        events = trial._this_round.log.seen_by(self._view.seat)
        return events == self._view.events[: len(events)]

    def _play(self, game: AnyGame, step: Step) -> None:
        """Play a card, first swapping it into the hand if need be, and note what that shows."""
        seat, code = step.seat, step.action.code
        slots = self._slots_in_hand(game, seat)
        slot = next(
            (slot for slot in slots if slot in self._fixed and self._deal[slot] == code), None
        )
        if slot is None:
            open_to_it = [
                s for s in slots if s not in self._fixed and code not in self._excluded[s]
            ]
            if not open_to_it:
                raise _DeadEnd
            slot = self._random.choice(open_to_it)
            self._move_into_hand(game, seat, slot, code)
        self._spent.add(slot)
        if seat != self._view.seat and (barred := self._would_forbid(game, seat, code)):
            for other in slots:
                if other != slot:
                    if other in self._fixed and self._deal[other] in barred:
                        raise _DeadEnd
                    self._excluded[other] |= barred
        # The free cards in its hand are not yet the right ones, so the play is not checked.
        game._this_round.play_card(seat, step.action, game)

    def _slots_in_hand(self, game: AnyGame, seat: int) -> list[int]:
        wanted = Counter(game.hands[seat].code_bytes)
        unplayed = [
            slot
            for slot, code in enumerate(self._deal)
            if code in wanted and slot not in self._spent
        ]
        slots = []
        # Of two copies of a card, a seat most likely has the one that it was dealt.
        for slot in sorted(unplayed, key=lambda slot: self._dealt_to.get(slot) != seat):
            if wanted[self._deal[slot]]:
                wanted[self._deal[slot]] -= 1
                slots.append(slot)
        return slots

    def _move_into_hand(self, game: AnyGame, seat: int, slot: int, code: int) -> None:
        displaced = self._deal[slot]
        source = slot if displaced == code else self._free_slot_of(code)
        places = sorted(range(game.seats), key=lambda other: other != self._dealt_to.get(source))
        holder = next(
            (other for other in places if source in self._slots_in_hand(game, other)), None
        )
        self._fix(slot, code)
        if holder == seat:
            return
        game.hands[seat] = _with_one_changed(game.hands[seat], displaced, code)
        if holder is not None:
            game.hands[holder] = _with_one_changed(game.hands[holder], code, displaced)
        else:
            game.stock = _with_one_changed(game.stock, code, displaced)

    def _would_forbid(self, game: AnyGame, seat: int, code: int) -> frozenset[int]:
        """Return the cards that the seat cannot hold, since they would make this play illegal."""
        hand, card = game.hands[seat], CARDS[code]
        others = {held for slot, held in enumerate(self._deal) if slot not in self._spent}

        def allows(beside: set[int]) -> bool:
            game.hands[seat] = from_codes(bytes([code, *beside]))
            return card in game.playable(seat)

        barred = [] if allows(others) else [other for other in others if not allows({other})]
        game.hands[seat] = hand
        return frozenset(barred)


def _with_one_changed(cards: Cards, old: int, new: int) -> Cards:
    return from_codes(cards.code_bytes.replace(bytes([old]), bytes([new]), 1))


def _field_names(value: object) -> list[str]:
    kind = type(value)
    if attrs.has(kind):
        return [field.name for field in attrs.fields(kind) if field.init]
    if dataclasses.is_dataclass(value):
        return [field.name for field in dataclasses.fields(value) if field.init]
    return []


def codes_in(value: Any) -> list[int]:
    """List the codes of the cards in a value, looking into records and collections."""
    if isinstance(value, Card):
        return [value.code]
    if isinstance(value, Cards):
        return list(value.code_bytes)
    if isinstance(value, dict):
        parts = list(value.values())
    elif isinstance(value, list | tuple | set | frozenset):
        parts = list(value)
    else:
        parts = [getattr(value, name) for name in _field_names(value)]
    return [code for part in parts for code in codes_in(part)]


def renamed(value: Any, new_codes: Mapping[int, int]) -> Any:
    """Return an action with other cards in the place of its own."""
    if isinstance(value, Card):
        return CARDS[new_codes.get(value.code, value.code)]
    if isinstance(value, Cards):
        return from_codes(bytes([new_codes.get(code, code) for code in value.code_bytes]))
    if isinstance(value, list | tuple | set | frozenset):
        items = [renamed(item, new_codes) for item in value]
        return type(value)(*items) if hasattr(value, "_fields") else type(value)(items)
    if names := _field_names(value):
        return type(value)(**{name: renamed(getattr(value, name), new_codes) for name in names})
    return value
