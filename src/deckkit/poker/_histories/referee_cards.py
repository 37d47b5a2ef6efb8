"""The cards of a history: dealing, drawing and showing them, though some may be unknown.

A list of cards here has ``None`` for each unknown one. A history may deal a street in parts, so the
cards wait here until the hand can be given them all.
"""

from __future__ import annotations

import re
from functools import lru_cache
from typing import TypeAlias

from deckkit._support.checks import plural, quote
from deckkit.cards import Cards, from_codes
from deckkit.errors import DeckkitError, FormatError, IllegalActionError
from deckkit.poker._histories.recorded_hand import RecordedHand
from deckkit.poker._play.hand_state import Stage
from deckkit.poker._play.rules import cards_that_may_be_shared
from deckkit.poker._play.variants import Street

# A card of which only the rank or the suit is known is as good as unknown.
_UNKNOWN_CARD = re.compile(r"\?[?cdhs]|[2-9TJQKA]\?")

Written: TypeAlias = tuple[int | None, ...]


@lru_cache(maxsize=2**13)  # Every hold'em hand fits.
def read_cards(text: str) -> Written:
    first, *others = _UNKNOWN_CARD.split(text)
    cards: list[int | None] = [*Cards(first).code_bytes]
    for after_unknown in others:
        cards += [None, *Cards(after_unknown).code_bytes]
    if not cards:
        raise FormatError(f"{quote(text)} names no card")
    return tuple(cards)


@lru_cache(maxsize=2**13)
def known(cards: Written) -> bytes:
    """Return the codes of the cards that are known."""
    return bytes([code for code in cards if code is not None])


class RecordedDealer:
    """Checks each card of a history, and gives it to the hand in its turn."""

    def __init__(self, hand: RecordedHand, opening: tuple[int, int]) -> None:
        self._hand = hand
        self._opening = opening
        self._ranking = hand.rules.ranking
        self._pack = self._ranking.pack.code_bytes
        self.started = False
        self._unseen = set(self._pack)
        """The cards that have not come yet, kept to refuse one that comes twice."""
        self._cards_dealt = 0
        self._incoming: dict[int, Written] = {}
        """By player, their part so far of the street that is being dealt."""
        self._players_are_served = False
        """Whether that street lacks only its board."""
        self.board_so_far: Written = ()
        self._discards: dict[int, Written] = {}
        """By player, what they have thrown away and not yet had all the replacements for."""

    def see(self, codes: bytes) -> None:
        """Remember some cards, or raise if one has been seen before or is not in the pack."""
        left = len(self._unseen)
        if self._unseen.issuperset(codes):
            self._unseen.difference_update(codes)
            if left - len(self._unseen) == len(codes):
                return
            self._ranking._check(codes)
        self._ranking._check(bytes(set(self._pack) - self._unseen) + codes)

    def deal_whole_hands(self, texts: list[str]) -> bool:
        """Start the hand with these cards face down, or change nothing and return ``False``."""
        hand = self._hand
        due = hand.streets[0].down
        try:
            written = list(map(read_cards, texts))
        except DeckkitError:
            return False
        holes = list(map(known, written))
        codes = b"".join(holes)
        unseen = self._unseen.difference(codes)
        if set(map(len, written)) != {due} or len(unseen) + len(codes) != len(self._unseen):
            return False
        self._unseen = unseen
        self._cards_dealt = due * len(holes)
        self.started = True
        hand.cards_held = [due] * len(holes)
        hand.start(holes, None, self._opening)
        return True

    def deal_hole(self, player: int, cards: Written) -> None:
        hand = self._hand
        if self._discards:
            self._deal_replacements(player, cards)
            return
        street = hand.streets[0]
        if self.started:
            if hand.stage is not Stage.DEALING or self._players_are_served:
                raise IllegalActionError(f"p{player + 1} already has cards")
            if player not in hand.betting.active:
                raise IllegalActionError(f"p{player + 1} has folded")
            street = hand.next_street
        due = street.down + street.up
        self._receive(player, cards, due)
        if len(self._incoming) == len(hand.betting.active) and all(
            len(own) == due for own in self._incoming.values()
        ):
            self._serve_players(street)

    def _receive(self, player: int, cards: Written, due: int) -> None:
        own = self._incoming.get(player, ())
        if len(own) == due:
            raise IllegalActionError(f"p{player + 1} already has cards")
        if len(own) + len(cards) > due:
            raise IllegalActionError(f"expected {plural(due - len(own), 'card')}")
        self.see(known(cards))
        self._cards_dealt += len(cards)
        self._incoming[player] = own + cards

    def _serve_players(self, street: Street) -> None:
        hand = self._hand
        written = [self._incoming.get(player, ()) for player in hand.betting.active]
        self._incoming = {}
        for player in hand.betting.active:
            hand.cards_held[player] += street.down + street.up
        hand.cards_face_up += street.up
        cards = [known(own) for own in written]
        face_up = [known(own[street.down :]) for own in written] if street.up else None
        if not self.started:
            self.started = True
            hand.start(cards, face_up, self._opening)
            return
        hand.deal_to_players(cards, face_up)
        self._players_are_served = street.board > 0
        if not street.board:
            hand.finish_dealing(None)

    def start_if_undealt(self) -> None:
        """Start a hand whose history ends before everyone has cards."""
        if not self.started:
            self.require_whole_holes()
            self._serve_players(self._hand.streets[0])

    def require_whole_holes(self) -> None:
        street = self._hand.streets[0]
        due = street.down + street.up
        for player, own in self._incoming.items():
            if len(own) < due:
                raise IllegalActionError(
                    f"expected {due} cards for p{player + 1}, who has {len(own)}"
                )

    def _board_cards_due(self) -> int:
        """How many shared cards the hand waits for; 0 if it waits for something else."""
        hand = self._hand
        if hand.stage is not Stage.DEALING:
            return 0
        street = hand.next_street
        if self._players_are_served or not street.down + street.up:
            return street.board
        is_last = hand.betting.street + 2 == len(hand.streets)
        shared = cards_that_may_be_shared(hand.rules.variant)  # For when the pack runs short.
        return street.board + shared if is_last and shared and not self._incoming else 0

    def deal_board(self, cards: Written) -> bool:
        """Deal shared cards, or return ``False`` if none are due."""
        first_due = self._board_cards_due() - len(self.board_so_far)
        if not first_due:
            return False
        self.see(known(cards))
        self._cards_dealt += len(cards)
        cards = self.board_so_far + cards
        while cards:  # With everyone all in, one action may hold several streets.
            due = self._board_cards_due()
            if not due:
                raise IllegalActionError(f"expected {plural(first_due, 'card')}")
            if len(cards) < due:
                break
            self._players_are_served = False
            self._hand.board_size += due
            self._hand.finish_dealing(known(cards[:due]))
            cards = cards[due:]
        self.board_so_far = cards
        return True

    def require_whole_street(self) -> None:
        if self.board_so_far:
            raise IllegalActionError(
                f"expected {self._board_cards_due()} cards for the {self._hand.next_street.name}, "
                f"which has {len(self.board_so_far)}"
            )

    @property
    def next_to_discard(self) -> int | None:
        waiting = self._hand.yet_to_draw[len(self._discards) :]
        return waiting[0] if self._hand.stage is Stage.DRAWING and waiting else None

    def discard(self, player: int, cards: Written) -> None:
        """Take the discards of :attr:`next_to_discard`."""
        held = self._hand.cards_held[player]
        if len(cards) > held:
            raise IllegalActionError(f"p{player + 1} has only {plural(held, 'card')}")
        self.learn_hole(player, cards + (None,) * (held - len(cards)))
        self._discards[player] = cards
        self._finish_draws()

    def _deal_replacements(self, player: int, cards: Written) -> None:
        hand = self._hand
        burns = len(hand.streets)
        if self._cards_dealt + len(cards) + burns > len(self._pack):
            # The deck may have run out, and then any card that no one holds can come again.
            held = [
                set(hand.holes[other]) - set(self._discards.get(other, ()))
                for other in hand.betting.active
            ]
            self._unseen = set(self._pack).difference(*held, *self._incoming.values())
        self._receive(player, cards, len(self._discards.get(player, ())))
        self._finish_draws()

    def _finish_draws(self) -> None:
        """Carry out, in order, each draw whose replacements have all come."""
        hand = self._hand
        while hand.actor in self._discards:
            player = hand.actor or 0
            discards, drawn = self._discards[player], self._incoming.get(player, ())
            if len(drawn) < len(discards):
                return
            del self._discards[player]
            self._incoming.pop(player, None)
            kept = hand.holes[player].translate(None, known(discards))
            if None in discards:  # Any of the known cards may be the one that went.
                self._unseen.update(kept)
                kept = b""
            hand.draw(kept, known(drawn), len(discards))

    def learn_hole(self, player: int, cards: Written) -> None:
        """Add the cards that a player shows to those known, or raise if the two disagree."""
        hand = self._hand
        dealt, size = hand.holes[player], hand.cards_held[player]
        shown = known(cards)
        fresh = shown.translate(None, dealt)
        if len(cards) != size:
            raise IllegalActionError(f"expected {plural(size, 'card')}")
        if len(dealt + fresh) > size:
            raise IllegalActionError(f"the player was dealt {from_codes(dealt)}")
        if len(set(shown)) < len(shown):
            self._ranking._check(shown)
        self.see(fresh)
        hand.holes[player] = dealt + fresh
