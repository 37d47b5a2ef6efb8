"""What rides on one hand, counted in opening bets."""

from __future__ import annotations

from typing import NamedTuple


class Stake(NamedTuple):
    """The bets on a hand. The defaults are those of a hand that has just been dealt."""

    own: int = 1
    """The player's chips."""
    free: int = 0
    """What the house has staked for the player. It wins like the rest, and loses nothing."""
    is_original: bool = True
    """Whether the opening bet is among them. After a split, it stays with the first hand."""
    doubles: int = 0
    """How often the hand has doubled."""
    last_double: int = 0
    """What the player paid for the latest double, which a rescue takes back."""

    @property
    def size(self) -> int:
        """What an even-money win pays, which is also what the next double adds."""
        return self.own + self.free

    def doubled(self, *, is_free: bool) -> Stake:
        """Return the stake after one more double."""
        paid = 0 if is_free else self.size
        free = self.size - paid
        return Stake(self.own + paid, self.free + free, self.is_original, self.doubles + 1, paid)


OPENING_STAKE = Stake()
PAID_SPLIT_STAKE = Stake(is_original=False)
FREE_SPLIT_STAKE = Stake(own=0, free=1, is_original=False)
"""What is put on the new hand of a split. The old hand keeps the stake that it had."""
