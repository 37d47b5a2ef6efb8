"""Making up the hidden cards of a hand from one seat's view.

Every card that came from the deck gets a *place*, in the order of dealing. The view's events fill
some places, random cards fill the rest, and a table then plays the same actions with that deck.
"""

from __future__ import annotations

from collections import defaultdict
from itertools import compress
from random import Random
from typing import NamedTuple

from deckkit.cards import Rank, from_codes
from deckkit.cards._notation import BLACK_JOKER
from deckkit.poker._play.actions import CALL, Action, Draw, Fold
from deckkit.poker._play.events import (
    Acted,
    Discarded,
    Drew,
    Exposed,
    Posted,
    Received,
    Returned,
    Showed,
    Won,
)
from deckkit.poker._play.variants import Street
from deckkit.poker._play.view import View

_STRICT_TRIES = 10
_MOST_TRIES = 200


class SampledHand(NamedTuple):
    stacks: list[int]
    """By seat, before the deal."""
    seats: list[int]
    """Those who were dealt in, from the button's left."""
    dealt: bytes
    actions: list[Action]
    left: bytes
    """The deck now."""
    discards: bytes


def sample_hand(view: View, random: Random) -> SampledHand:
    for attempt in range(_MOST_TRIES):  # Only a hand in which the deck ran out can need another.
        places = _Places(view, random)
        if attempt >= _STRICT_TRIES:
            places.forget_old_discards()
        if hand := places.filled():
            return hand
    raise ValueError("the cards that were seen cannot come from one pack")


class _Places:
    def __init__(self, view: View, random: Random) -> None:
        self._view, self._random = view, random
        self._stacks = [seat.chips if seat else 0 for seat in view.seats]
        self._actions: list[Action | int] = []
        """For a draw, the seat that makes it."""
        self._fold_streets: dict[int, int] = {}
        self._draw_counts: defaultdict[int, list[int]] = defaultdict(list)
        self._seen: defaultdict[int, list[bytes]] = defaultdict(list)
        """By seat, each lot of cards that the viewer saw it get."""
        self._shown: dict[int, bytes] = {}
        self._read_events()

        left = (view.button or 0) + 1
        in_order = [(left + offset) % len(view.seats) for offset in range(len(view.seats))]
        self._seats = [
            number
            for number in in_order
            if number in self._fold_streets or ((seat := view.seats[number]) and seat.in_hand)
        ]
        self._codes: list[int | None] = []
        """By place."""
        self._held: dict[int, list[int]] = {seat: [] for seat in self._seats}
        self._thrown: defaultdict[int, list[list[int]]] = defaultdict(list)
        self._pile: list[int] = []
        """The places of the discards that have not been shuffled back."""
        self._board: list[int] = []
        self._packs: list[set[int]] = []
        """For each time that the deck ran out, and for now, the places that are out of it."""
        self._holdings: list[set[int]] = []
        """The places in everyone's hands, after each deal or draw."""
        self._kept_aces: list[int] = []
        """The places of cards that let a player draw four."""
        self._cards_left = len(view.rules.ranking.pack)
        for number, street in enumerate(view.rules.variant.streets[: view.street + 2]):
            self._follow_street(number, street)
        self._packs.append(self._in_play())
        for seat_number, cards in self._shown.items():
            for place, code in zip(self._held[seat_number], cards, strict=True):
                self._codes[place] = code

    def _read_events(self) -> None:
        for event in self._view.events:
            if type(event) is Acted:
                self._stacks[event.seat] += event.paid
                self._actions.append(event.action)
                if type(event.action) is Fold:
                    self._fold_streets[event.seat] = event.street
            elif type(event) is Posted:
                self._stacks[event.seat] += event.amount
                if event.kind == "bring-in":
                    self._actions.append(CALL)
            elif isinstance(event, Returned | Won):
                self._stacks[event.seat] -= event.amount
            elif isinstance(event, Drew | Discarded):
                self._actions.append(event.seat)
                self._draw_counts[event.seat].append(event.count)
            elif type(event) is Showed:
                self._shown[event.seat] = event.cards.code_bytes
            elif type(event) is Received or (
                type(event) is Exposed and event.seat != self._view.seat
            ):
                self._seen[event.seat].append(event.cards.code_bytes)

    def _follow_street(self, number: int, street: Street) -> None:
        """Give places to a street's cards, as far as it has got."""
        view = self._view
        active = [seat for seat in self._seats if self._fold_streets.get(seat, number) >= number]
        if view.rules.variant.has_draw:
            for seat, folded_on in self._fold_streets.items():
                if folded_on == number - 1:
                    self._pile += self._held.pop(seat)
        if street.draw or street.discard:
            for seat in active:
                if self._draw_counts[seat]:
                    self._throw(seat, self._draw_counts[seat].pop(0), gets_new=street.draw)
        if number > view.street:
            return
        each, shared = street.down + street.up, street.board
        is_last = number + 1 == len(view.rules.variant.streets)
        if is_last and len(view.board) > view.rules.variant.board_cards:  # The pack ran short.
            each, shared = 0, shared + each
        places = self._take(each * len(active))
        self._holdings.append(set(places).union(*self._held.values()))
        for player, seat in enumerate(active if each else []):
            own = places[player :: len(active)]
            self._held[seat] += own
            if seat == view.seat or street.up:
                self._name(own, self._seen[seat].pop(0))
        if shared:
            self._board += self._take(shared)
            self._name(self._board, view.board.code_bytes[: len(self._board)])

    def _take(self, count: int) -> list[int]:
        places = list(range(len(self._codes), len(self._codes) + count))
        self._codes += [None] * count
        if count > self._cards_left:
            self._packs.append({*self._in_play(), *places[: self._cards_left]})
            self._cards_left += len(self._pile)
            self._pile = []
        self._cards_left -= count
        return places

    def _in_play(self) -> set[int]:
        return set(self._board).union(self._pile, *self._held.values())

    def _name(self, places: list[int], codes: bytes) -> None:
        """Say what the last of some places hold."""
        for place, code in zip(places[len(places) - len(codes) :], codes, strict=True):
            self._codes[place] = code

    def _throw(self, seat: int, count: int, *, gets_new: bool) -> None:
        held = self._held[seat]
        thrown = held[:count]
        if seat == self._view.seat:
            thrown = sorted(held, key=self._how_long_kept)[:count]
        drawn = self._take(count if gets_new else 0)
        if gets_new and seat == self._view.seat:
            self._name(drawn, self._seen[seat].pop(0))
        self._held[seat] = [place for place in held if place not in thrown] + drawn
        self._holdings.append(set().union(*self._held.values()))
        if gets_new and count > self._view.rules.max_draw:
            self._kept_aces.append(self._held[seat][0])
        self._thrown[seat].append(thrown)
        self._pile += thrown

    def _how_long_kept(self, place: int) -> float:
        """Guess at one of the viewer's own cards, since no event says which it threw when.

        One that was dealt again went soonest, and one that it still has did not go at all.
        """
        code, own = self._codes[place] or 0, self._view.seat or 0
        shown_by_others = (cards for seat, cards in self._shown.items() if seat != own)
        if any(code in cards for cards in (*self._seen[own], *shown_by_others)):
            return self._random.random()
        return 2 if code in self._view.cards.code_bytes else 1

    def forget_old_discards(self) -> None:
        """Ask only that no two hands ever shared a card, and not that each discard pile adds up."""
        self._packs = [*self._holdings, self._packs[-1]]

    def filled(self) -> SampledHand | None:
        codes, random = self._codes, self._random
        if not self._fill(codes, random):
            return None
        dealt = bytes([code or 0 for code in codes])
        actions = [
            Draw(from_codes(bytes(dealt[place] for place in self._thrown[action].pop(0))))
            if isinstance(action, int)
            else action
            for action in self._actions
        ]
        left = self._shuffled_without(self._packs[-1], codes, random)
        pile = bytes(dealt[place] for place in self._pile)
        return SampledHand(self._stacks, self._seats, dealt, actions, bytes(left), pile)

    def _fill(self, codes: list[int | None], random: Random) -> bool:
        """Give each unknown place a card that no place out at the same time has, if that works."""
        for pack in self._packs:
            named = [
                code for place in pack if (code := codes[place]) is not None and code < BLACK_JOKER
            ]
            if len(set(named)) < len(named):
                return False
        by_packs = defaultdict(list)
        for place, code in enumerate(codes):
            if code is None:
                by_packs[tuple([place in pack for pack in self._packs])].append(place)
        wild = self._view.rules.ranking._wild
        for is_in, places in sorted(by_packs.items(), reverse=True):  # The earliest first.
            cards = self._shuffled_without(
                set().union(*compress(self._packs, is_in)), codes, random
            )
            last_pack = max(compress(range(len(is_in)), is_in), default=0)
            # Cards that are seen later go first to the places that were shuffled back.
            for later in reversed(self._packs[last_pack + 1 :]):
                seen_later = {codes[place] for place in later}
                cards.sort(key=seen_later.__contains__, reverse=True)
            for place in sorted(places, key=lambda place: place not in self._kept_aces):
                fitting = cards
                if place in self._kept_aces:
                    fitting = [card for card in cards if card // 4 == Rank.ACE or card in wild]
                    random.shuffle(cards)
                if not fitting:
                    return False
                codes[place] = card = fitting[0]
                cards.remove(card)
        return True

    def _shuffled_without(
        self, places: set[int], codes: list[int | None], random: Random
    ) -> list[int]:
        cards = bytearray(self._view.rules.ranking.pack.code_bytes)
        for place in places:
            if (code := codes[place]) is not None and code in cards:
                cards.remove(code)
        chance = random.random
        return sorted(cards, key=lambda _: chance())  # This is quicker than random.shuffle.
