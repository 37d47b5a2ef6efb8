"""The ways in which the dealer's hand can end, as far as the rulings tell them apart.

The solver and the simulator keep a column for each. They take the list from here, so a rule that
singles out a total, as ``push_22`` does, reaches both without their knowing of it.
"""

from __future__ import annotations

from functools import lru_cache
from typing import NamedTuple

from deckkit.blackjack._house import rulings
from deckkit.blackjack._house.rules import Rules
from deckkit.blackjack._house.rulings import VALUE_LABELS


class DealerFinal(NamedTuple):
    """A finished dealer's hand, as the last two arguments that ``settle`` needs."""

    total: int
    blackjack: bool


_BLACKJACK = DealerFinal(21, True)


class DealerFinals(NamedTuple):
    """The distinct finals under some rules."""

    distinct: tuple[DealerFinal, ...]
    """The totals that stand from the lowest up, then a blackjack, then one bust of each kind."""
    places: dict[DealerFinal, int]
    """For every hand that the dealer can end with, its place in ``distinct``."""

    @property
    def blackjack(self) -> int:
        """The place of a blackjack."""
        return self.places[_BLACKJACK]


@lru_cache(maxsize=64)
def dealer_finals(rules: Rules) -> DealerFinals:
    """List the finals. Busts that settle every hand alike are merged into the lowest of them."""
    totals = sorted(_final_totals(rules))
    distinct = [DealerFinal(total, False) for total in totals if total <= 21]
    distinct.append(_BLACKJACK)
    places = {final: place for place, final in enumerate(distinct)}

    place_of_settlements: dict[tuple[object, ...], int] = {}
    for bust in (DealerFinal(total, False) for total in totals if total > 21):
        settlements = tuple(
            rulings.settle(rules, ending, total, *bust) for ending, total in rulings.POSSIBLE_ENDS
        )
        if settlements not in place_of_settlements:
            place_of_settlements[settlements] = len(distinct)
            distinct.append(bust)
        places[bust] = place_of_settlements[settlements]
    return DealerFinals(tuple(distinct), places)


def _final_totals(rules: Rules) -> set[int]:
    """Return every total on which the dealer can stop, by drawing each card to each hand."""
    finals = set()
    drawing = {(0, False)}
    while drawing:
        larger = {rulings.add_card(*hand, value) for hand in drawing for value in VALUE_LABELS}
        drawing = {hand for hand in larger if rulings.dealer_draws(rules, *hand)}
        finals |= {total for total, _ in larger - drawing}
    return finals
