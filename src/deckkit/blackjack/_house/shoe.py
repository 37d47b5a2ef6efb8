"""The dealing shoe: a deck, its cut card, and the record of what has been seen."""

from __future__ import annotations

import numpy as np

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

    __slots__ = (
        "_cut_card", "_is_stacked", "counts", "deck", "discarded", "entered", "must_shuffle",
        "size",
    )  # fmt: skip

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
        self._is_stacked = deck.is_stacked
        self.must_shuffle = True
        self.entered: frozenset[int] = frozenset()
        """Where entry in mid-shoe is forbidden, the seats that bet on the last round."""

    def copy(self, deck: Deck) -> Shoe:
        """Return a shoe in the same state, around a deck that stands as this one's does."""
        twin = object.__new__(Shoe)
        twin.deck, twin.discarded, twin.must_shuffle = deck, self.discarded, self.must_shuffle
        twin.size, twin.counts, twin.entered = self.size, self.counts, self.entered
        twin._cut_card, twin._is_stacked = self._cut_card, self._is_stacked
        return twin

    def check_serves(self, players: int, cards: int) -> None:
        """Raise unless this many cards are enough for the opening deal."""
        if cards_to_start(players) > cards:
            raise NotEnoughCardsError(
                f"{plural(players, 'player')} and the dealer need {cards_to_start(players)} cards "
                f"to start, but the shoe has {cards}"
            )

    def is_due(self, players: int) -> bool:
        """Whether the next round for this many players starts with a shuffle."""
        left = len(self.deck)
        is_spent = self.size - left >= self._cut_card or left < cards_to_start(players)
        return (self.must_shuffle or is_spent) and not self._is_stacked

    def start_round(self, players: int) -> tuple[bool, bytes]:
        """Shuffle if that is due. Return whether it was, and the cards of the opening deal."""
        needed, left = cards_to_start(players), len(self.deck)
        if not self.must_shuffle and left > self.size - self._cut_card and left >= needed:
            return False, self.deck.take_codes(needed)  # As in most rounds.
        shuffled = self.is_due(players)
        if shuffled:
            self.check_serves(players, len(self.deck) + len(self.deck.discards))
            self.deck.shuffle_in_discards()
            self.discarded = b""
            self.must_shuffle = False
        elif left < needed:
            self.check_serves(players, len(self.deck))
        return shuffled, self.deck.take_codes(needed)

    def refill(self) -> bool:
        """Bring the discards back in the middle of a round, and return whether there were any."""
        if not self.deck.discards:
            return False
        if self.deck.is_stacked:
            self.deck.turn_over_discards()
        else:
            self.deck.shuffle_in_discards()
        self.discarded = b""
        self.must_shuffle = True
        return True

    def discard(self, codes: bytes) -> None:
        self.deck.discard_codes(codes)
        self.discarded += codes

    def saved_fields(self, deck: Deck) -> dict[str, object] | None:
        """Describe the shoe around this deck, or return ``None`` if someone else moved cards."""
        discards = to_codes(deck.discards)
        if len(deck) + len(discards) != self.size or not discards.endswith(self.discarded):
            return None
        entered = {"entered": sorted(self.entered)} if self.entered else {}
        return {"discards_seen": len(self.discarded), "must_shuffle": self.must_shuffle, **entered}

    def load(self, saved: Saved) -> None:
        """Read :meth:`saved_fields` into a new shoe of the saved deck."""
        discards = to_codes(self.deck.discards)
        seen = whole_number("discards_seen", saved.get("discards_seen", int), 0, len(discards))
        self.discarded = discards[len(discards) - seen :]
        self.must_shuffle = saved.get("must_shuffle", bool)
        self.entered = frozenset(saved.optional("entered", list[int]) or ())
