"""What the simulated player does between rounds: how they bet, and when they leave."""

from __future__ import annotations

import math
from collections.abc import Mapping, Sequence
from functools import lru_cache
from typing import TYPE_CHECKING, NamedTuple, TypeAlias

import attrs
import numpy as np

from deckkit._support.checks import list_at_most, quote
from deckkit._support.money import Money, to_money
from deckkit.arrays import FloatArray, IntArray
from deckkit.blackjack._counting.counting import Ramp, RampLike
from deckkit.blackjack._house.rules import Rules
from deckkit.blackjack._house.side_bets import SideBet, side_bet
from deckkit.blackjack._simulation.encoding import gains, points_for
from deckkit.errors import ArgumentError

if TYPE_CHECKING:
    from numpy.typing import NDArray

SideRampsLike: TypeAlias = (
    Mapping[str, Money | RampLike]
    | Mapping[SideBet, Money | RampLike]
    | Mapping[str | SideBet, Money | RampLike]
)

_MOST_SIDE_BETS = 20
_MOST_OUTCOMES = 2**62


@attrs.frozen
class Tactics:
    ramp: Ramp = attrs.field(factory=lambda: Ramp({}))
    leave_below: int | None = None
    rounds_to_move: float = 0
    side_bets: tuple[tuple[SideBet, Ramp], ...] = ()

    def deals_like(self, other: Tactics, rules: Rules) -> bool:
        """Whether the same rounds serve both. The size of a bet changes no card."""
        mine, theirs = self.ramp, other.ramp
        if (mine.hands, self.leave_below) != (theirs.hands, other.leave_below):
            return False
        steps = [*mine.steps, *theirs.steps]
        counts = [min(steps, default=0) - 1, *steps]
        return rules.mid_shoe_entry or all(bool(mine(one)) == bool(theirs(one)) for one in counts)

    def stakes_at(self, counts: Sequence[int]) -> FloatArray:
        """Return a row for each count: the bet on each hand, and then each side bet on it."""
        ramps = [self.ramp, *(ramp for _, ramp in self.side_bets)]
        stakes = np.array([[ramp(count) for ramp in ramps] for count in counts])
        stakes[stakes[:, 0] == 0] = 0  # A side bet needs a hand.
        return stakes


def read_side_bets(given: object) -> tuple[tuple[SideBet, Ramp], ...]:
    """Read side bets by name, each with an amount or a ramp."""
    if not isinstance(given, Mapping):
        raise ArgumentError(f"write side_bets as in {{'21+3': 5}}, not {quote(given)}")
    by_name: dict[str, tuple[SideBet, Ramp]] = {}
    for kind, amount in list_at_most("side bets", given.items(), _MOST_SIDE_BETS):
        bet = kind if isinstance(kind, SideBet) else side_bet(kind)
        if isinstance(amount, Mapping):
            amount = Ramp(amount, base=0)
        elif not isinstance(amount, Ramp):
            amount = Ramp({}, base=float(to_money("a side bet", amount, zero=True)))
        if amount.hands:
            raise ArgumentError("a side bet goes on every hand, so its ramp takes no hands=")
        if bet.name in by_name:
            raise ArgumentError(f"two side bets are named {quote(bet.name)}")
        by_name[bet.name] = bet, amount
    return tuple(by_name.values())


class _Digit(NamedTuple):
    """One side bet's place in an outcome."""

    per_bet: int
    """Its points for a unit bet."""
    least: int
    radix: int
    by_deal: IntArray
    """One hand's points, by whether the dealer has a blackjack, its two codes and the upcard's."""


class Outcomes:
    """Packs all that a round gains for unit bets into one integer, so that rounds can be counted.

    That is the points of all the player's hands, followed by a digit for each side bet.
    """

    def __init__(self, rules: Rules, tactics: Tactics) -> None:
        self._rules = rules
        hands = tactics.ramp.most_hands
        self.digits = [_digit_of(bet, hands) for bet, _ in tactics.side_bets]
        radix = math.prod(digit.radix for digit in self.digits)
        if points_for(rules).most * hands * radix > _MOST_OUTCOMES:
            raise ArgumentError("these side bets have too many results together; simulate fewer")

    def packed(
        self, points: NDArray[np.signedinteger], side_points: Sequence[IntArray]
    ) -> NDArray[np.signedinteger]:
        for digit, own in zip(self.digits, side_points, strict=True):
            points = points.astype(np.int64) * digit.radix + (own - digit.least)
        return points

    def gains(self, outcomes: IntArray) -> FloatArray:
        """Return a row for each outcome: the main bets' gain, and then each side bet's."""
        side_gains = []
        for digit in reversed(self.digits):
            outcomes, own = np.divmod(outcomes, digit.radix)
            side_gains.append((own + digit.least) / digit.per_bet)
        return np.column_stack([gains(self._rules, outcomes), *reversed(side_gains)])


@lru_cache(maxsize=32)
def _digit_of(bet: SideBet, hands: int) -> _Digit:
    per_bet = math.lcm(*(odds.denominator for odds in bet.pays.values()))
    points = [*(int(odds * per_bet) for odds in bet.pays.values()), -per_bet]
    if max(points) > _MOST_OUTCOMES:
        raise ArgumentError(f"the odds of {quote(bet.name)} are too large or too fine to simulate")
    radix = hands * (max(points) + per_bet) + 1
    return _Digit(per_bet, -hands * per_bet, radix, np.array(points)[bet._paid_lines()])
