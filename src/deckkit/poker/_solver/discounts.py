"""How discounted CFR forgets its early iterations (Brown and Sandholm, 2019)."""

from typing import NamedTuple


class Discounts(NamedTuple):
    positive: float
    """What the positive regrets so far are multiplied by."""
    negative: float
    weight: float
    """How much this iteration's strategy counts in the average."""


def discounts_at(iteration: int) -> Discounts:
    """Return those of an iteration from 1, with the exponents 1.5, 0 and 3."""
    age = iteration**1.5
    return Discounts(age / (age + 1), 0.5, float(iteration) ** 3)
