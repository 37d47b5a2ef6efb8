"""One seat's part in a round."""

from __future__ import annotations

from deckkit._support.money import Amount
from deckkit.blackjack._house.hand import Hand
from deckkit.blackjack._house.rulings import OPENING_STAKE, Ending, Stake
from deckkit.blackjack._play.events import Payout
from deckkit.blackjack._play.player import Wagers

_ONE_STAKE: tuple[Stake, ...] = (OPENING_STAKE,)


class Box:
    """One seat's part in a round, named after the box on the felt where its bet goes.

    ``hands``, ``stakes``, ``endings`` and ``payouts`` each have an item for each of its hands.
    Those that a view shows are tuples, so that it need not copy them.
    """

    __slots__ = (
        "bet", "endings", "first_cards", "hands", "insurance", "payouts", "seat", "side_bets",
        "stakes",
    )  # fmt: skip

    def __init__(self, seat: int, bet: Amount, hand: Hand, ending: Ending | None) -> None:
        self.seat = seat
        self.bet = bet
        """The opening bet."""
        self.first_cards = hand._codes
        self.hands: tuple[Hand, ...] = (hand,)
        self.stakes = _ONE_STAKE
        """What is on each hand, counted in opening bets."""
        self.endings = [ending]
        """How each hand's play ended; ``None`` while it goes on."""
        self.insurance: Amount = 0
        self.side_bets: Wagers = ()
        self.payouts: tuple[Payout, ...] = ()
        """Empty until the round is over."""

    def __copy__(self) -> Box:
        twin = object.__new__(Box)
        twin.seat, twin.bet, twin.first_cards = self.seat, self.bet, self.first_cards
        twin.hands, twin.stakes, twin.endings = self.hands, self.stakes, self.endings.copy()
        twin.insurance, twin.side_bets, twin.payouts = self.insurance, self.side_bets, self.payouts
        return twin
