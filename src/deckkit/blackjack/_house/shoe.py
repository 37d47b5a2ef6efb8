"""The dealing shoe: a deck, its cut card, and the record of what has been seen."""

from __future__ import annotations

from copy import deepcopy

import numpy as np

from deckkit._base_deck import Mark
from deckkit._copying import Memo, shallow_copy
from deckkit._support.checks import plural, whole_number
from deckkit._support.saved import Saved
from deckkit.arrays import IntArray
from deckkit.blackjack._house import rulings
from deckkit.blackjack._house.hand import refuse_jokers
from deckkit.blackjack._house.rules import Rules
from deckkit.blackjack._house.rulings import ACE, TEN, VALUE_LABELS, VALUE_OF_CODE
from deckkit.cards import to_codes
from deckkit.deck import Deck
from deckkit.errors import NotEnoughCardsError

Counts = tuple[int, ...]
"""How many cards there are of each value, ace first."""
ShoeMark = tuple[Mark[bytes], bytes, bool]
"""All that changes in a shoe: its deck, the discards seen, and whether it must be shuffled."""


def full_shoe(rules: Rules) -> Counts:
    return tuple(rules.decks * copies for copies in count_values(to_codes(rulings.pack(rules))))


def count_values(codes: bytes) -> Counts:
    """Count how many of some card codes have each value, ace first."""
    return tuple(map(codes.translate(VALUE_OF_CODE).count, VALUE_LABELS))


def counts_of(values: tuple[int, ...]) -> IntArray:
    """Count how often each value occurs, ace first, as an array."""
    return np.bincount(np.array(values, np.int64), minlength=TEN + 1)[ACE:]


def cards_to_start(players: int) -> int:
    """Return how many cards the opening deal takes: two for each player and for the dealer."""
    return 2 * (players + 1)


class Shoe:
    """A table's deck, with the rules for when it is shuffled."""

    def __init__(self, rules: Rules, deck: Deck) -> None:
        codes = to_codes(deck.cards + deck.discards)
        refuse_jokers(codes)
        self.deck = deck
        self.size = len(codes)
        # A stacked deck stands for the top of a full shoe: its own counts would give it away.
        self.counts = full_shoe(rules) if deck.is_stacked else count_values(codes)
        self.discarded = b""
        """The cards of earlier rounds, which are out of play until the next shuffle."""
        self._cut_card = rulings.cut_card(rules, self.size)
        self._must_shuffle = True

    def check_serves(self, players: int, cards: int) -> None:
        """Raise unless this many cards are enough for the opening deal."""
        if cards_to_start(players) > cards:
            raise NotEnoughCardsError(
                f"{plural(players, 'player')} and the dealer need {cards_to_start(players)} cards "
                f"to start, but the shoe has {cards}"
            )

    def is_due(self, players: int) -> bool:
        """Whether the next round for this many players starts with a shuffle."""
        return self._is_due(cards_to_start(players))

    def _is_due(self, needed: int) -> bool:
        left = len(self.deck._left)
        is_spent = self.size - left >= self._cut_card or left < needed
        return (self._must_shuffle or is_spent) and not self.deck.is_stacked

    def start_round(self, players: int) -> tuple[bool, bytes]:
        """Shuffle if that is due. Return whether it was, and the cards of the opening deal."""
        needed = cards_to_start(players)
        shuffled = self._is_due(needed)
        if shuffled:
            self.check_serves(players, len(self.deck) + len(self.deck.discards))
            self.deck.shuffle_in_discards()
            self.discarded = b""
            self._must_shuffle = False
        elif len(self.deck._left) < needed:
            self.check_serves(players, len(self.deck))
        return shuffled, self.deck._draw_codes(needed)

    def refill(self) -> bool:
        """Bring the discards back in the middle of a round, and return whether there were any."""
        if not self.deck.discards:
            return False
        if self.deck.is_stacked:
            self.deck.turn_over_discards()
        else:
            self.deck.shuffle_in_discards()
        self.discarded = b""
        self._must_shuffle = True
        return True

    def discard(self, codes: bytes) -> None:
        self.deck._discard_dealt(codes)
        self.discarded += codes

    def mark(self) -> ShoeMark:
        """Note how the shoe stands, cheaply enough for the table to do so at every deal."""
        return self.deck._mark(), self.discarded, self._must_shuffle

    def go_back_to(self, mark: ShoeMark) -> None:
        deck_mark, self.discarded, self._must_shuffle = mark
        self.deck._go_back_to(deck_mark)

    def saved_fields(self, mark: ShoeMark) -> dict[str, object] | None:
        """Return the shoe as it stood at a mark, or ``None`` if someone else moved its cards."""
        deck_mark, discarded, must_shuffle = mark
        deck = self.deck._as_at(deck_mark)
        if len(deck) + len(deck._discards) != self.size or not deck._discards.endswith(discarded):
            return None
        return {"deck": deck, "discards_seen": len(discarded), "must_shuffle": must_shuffle}

    def load(self, saved: Saved) -> None:
        """Read the rest of :meth:`saved_fields` into a new shoe of the saved deck."""
        discards = self.deck._discards
        seen = whole_number("discards_seen", saved.get("discards_seen", int), 0, len(discards))
        self.discarded = discards[len(discards) - seen :]
        self._must_shuffle = saved.get("must_shuffle", bool)

    def __deepcopy__(self, memo: Memo) -> Shoe:
        twin = shallow_copy(self)
        twin.deck = deepcopy(self.deck, memo)
        return twin
