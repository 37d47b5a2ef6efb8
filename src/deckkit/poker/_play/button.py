"""Moving the button from one hand to the next, so that no one posts the same blind twice."""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Sequence

from deckkit.poker._play.rules import Rules


def from_left_of(button: int, playing: list[int]) -> list[int]:
    """Put a sorted list of seats in the order of play, which ends at the button."""
    start = bisect_right(playing, button)
    return playing[start:] + playing[:start]


def next_button(rules: Rules, last_hand: Sequence[int], playing: list[int]) -> int:
    """Return the button's seat for the next hand.

    ``last_hand`` is the seats of the hand before, in the order of play. ``playing`` is the sorted
    seats of the next hand.
    """
    last_button = last_hand[-1]
    candidates = from_left_of(last_button, playing)
    if candidates == last_hand:
        return candidates[0]

    # Players have come or gone, so the next seat could leave someone with the same blind.
    last_posters = _in_order_of_blinds(last_hand)
    last_big_blind = last_posters[1]
    if len(playing) == 2 and last_big_blind in playing:
        return last_big_blind
    blinds = rules.blinds + rules.straddles

    def blinds_repeated(button: int) -> list[bool]:
        posters = _in_order_of_blinds(from_left_of(button, playing))
        return [
            blind > 0 and poster == last_poster
            for blind, poster, last_poster in zip(blinds, posters, last_posters, strict=False)
        ]

    # The nearest seat that repeats no blind. Failing that, one that spares the earlier blinds.
    return min(candidates, key=blinds_repeated)


def _in_order_of_blinds(seats: Sequence[int]) -> Sequence[int]:
    """List a hand's seats from the small blind on. Heads-up, that is the button."""
    return seats[::-1] if len(seats) == 2 else seats
