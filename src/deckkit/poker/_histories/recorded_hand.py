"""A hand whose cards come from a history, which may not know them all."""

from __future__ import annotations

from collections.abc import Sequence

from deckkit.poker._play.events import Won
from deckkit.poker._play.hand_state import Deal, Stage, Stakes
from deckkit.poker._play.rules import Rules, board_sizes, hole_cards


class RecordedDeal(Deal):
    """A deal that waits at the showdown when the known cards do not say who won."""

    def __init__(self, rules: Rules, stacks: Sequence[int], stakes: Stakes) -> None:
        super().__init__(rules, range(len(stacks)), stacks, stakes)
        self.face_down: set[int] = set()
        """Those who neither mucked at the showdown nor showed a whole hand."""

    def is_known(self, player: int) -> bool:
        return len(self.holes[player]) == hole_cards(self.rules)

    @property
    def is_board_known(self) -> bool:
        return len(self.board) == board_sizes(self.rules)[-1]

    @property
    def claimants(self) -> list[int]:
        """Those who have neither folded nor mucked."""
        return [player for player in self.betting.active if self.shown.get(player) != b""]

    @property
    def unknown_claimants(self) -> list[int]:
        return [player for player in self.claimants if not self.is_known(player)]

    def show_known_hands(self) -> None:
        """A showdown that is left out needs no decision, unless a hand is missing from it."""
        if self.face_down.issuperset(self.unknown_claimants):
            for player in self.yet_to_show():
                if self.is_known(player):
                    self.show(player, self.holes[player])

    @property
    def known_hands_decide(self) -> bool:
        """Whether every pot has a winner, given that a hand kept face down loses to one shown."""
        if not self.is_board_known or not self.face_down.issuperset(self.unknown_claimants):
            return False
        for _, contenders in self.betting.pots():
            rivals = [player for player in self.claimants if player in contenders]
            if len(rivals) > 1 and not any(map(self.is_known, rivals)):
                return False
        return True

    def pay_known_hands(self) -> None:
        self._award()

    def can_pay(self, winnings: Sequence[int]) -> bool:
        """Whether the pots could have been shared like this, less any rake."""
        if any(won and player not in self.claimants for player, won in enumerate(winnings)):
            return False
        pots = self.betting.pots()
        reach = [
            sum(amount for amount, contenders in pots if player in contenders)
            for player in range(len(winnings))
        ]
        # Those who are all in for little share the smaller pots between them.
        return all(
            sum(won for won, own in zip(winnings, reach, strict=True) if own <= most) <= most
            for most in reach
        )

    def pay(self, winnings: Sequence[int]) -> None:
        for player, won in enumerate(winnings):
            self.betting.stacks[player] += won
            if won:
                self._log.append((Won, player, won, 0, False))
        self.betting.empty_pot()
        self.stage = Stage.OVER

    def _award(self) -> None:
        if self.is_board_known or len(self.claimants) < 2:
            super()._award()
