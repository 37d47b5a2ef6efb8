"""Tables of what ``Trumps`` answers, since a game asks the same questions at every card.

mypyc compiles this module. Compiled code refuses a wrong type in its own words, so what may come
from a user is typed as ``Any``.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any, Final

from deckkit.cards import Card, Suit

_NOT_COVERED: Final = 255


class TrumpTables:
    """Sorts hands, follows suit and judges tricks. ``cards`` are in the order of a sorted hand.

    The tables hold no rule of their own. Each lookup returns ``None`` if it meets a card that they
    do not cover, such as a joker that is no trump, and the caller then asks the ``Trumps`` itself.
    """

    def __init__(
        self,
        cards: Sequence[Card],
        suit_of: Callable[[Card], Suit],
        power: Callable[[Card, Card], int],
    ) -> None:
        self._covered = bytes([card.code for card in cards])
        # These two are for bytes.translate, which takes a table of 256.
        self._code_at_place = self._covered.ljust(256)
        self._place_of_code = bytes(
            self._covered.index(code) if code in self._covered else _NOT_COVERED
            for code in range(256)
        )
        self._card_at_place: list[Any] = list(cards)
        self._other_suits: dict[int, bytes] = {}
        """By the card led, the cards that do not follow it."""
        self._powers: dict[int, dict[int, int]] = {}
        """By the card led, the power of each card."""
        for suit in Suit:
            leads = [card for card in cards if suit_of(card) == suit]
            if leads:  # Only the suit of a lead matters, so its cards share their tables.
                others = bytes([card.code for card in cards if card not in leads])
                powers = {card.code: power(card, leads[0]) for card in cards}
                for led in leads:
                    self._other_suits[led.code] = others
                    self._powers[led.code] = powers

    def in_order(self, codes: bytes) -> bytes | None:
        """Return a hand sorted."""
        places = codes.translate(self._place_of_code)
        if _NOT_COVERED in places:
            return None
        return bytes(sorted(places)).translate(self._code_at_place)

    def listed_in_order(self, codes: bytes) -> tuple[Card, ...] | None:
        """Return the cards of a hand, sorted."""
        places = codes.translate(self._place_of_code)
        if _NOT_COVERED in places:
            return None
        return tuple([self._card_at_place[place] for place in sorted(places)])

    def of_suit_led(self, codes: bytes, led: Any) -> bytes | None:
        """Return the cards of a hand that follow a lead."""
        others = self._other_suits.get(led.code) if type(led) is Card else None
        if others is None or _NOT_COVERED in codes.translate(self._place_of_code):
            return None
        return codes.translate(None, others)

    def winners(self, cards: Sequence[Any], plays: Sequence[Any]) -> list[Card] | None:
        """Return the cards that have more power than any of the plays."""
        try:
            powers = self._powers[plays[0].card.code]
            to_beat = max([powers[play.card.code] for play in plays])
            return [card for card in cards if powers[card.code] > to_beat]
        except (KeyError, AttributeError):  # A card is not covered, or is not a Card at all.
            return None

    def best(self, plays: Sequence[Any]) -> Any:
        """Return the first of the plays with the greatest power, or ``None``."""
        best, best_power = None, -1
        try:
            powers = self._powers[plays[0].card.code]
            for play in plays:
                power = powers[play.card.code]
                if power > best_power:
                    best, best_power = play, power
        except (KeyError, AttributeError):  # A card is not covered, or is not a Card at all.
            return None
        return best


def any_played(tricks: tuple[Any, ...], codes: bytes) -> bool:
    """Return whether any of the cards with these codes is in one of the tricks."""
    for trick in tricks[::-1]:  # Once a suit is broken, it is mostly in the latest tricks.
        plays: tuple[Any, ...] = trick.plays
        for play in plays:
            if play.card.code in codes:
                return True
    return False
