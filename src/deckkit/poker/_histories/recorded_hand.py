"""A hand whose cards come from a history, which may not know them all."""

from __future__ import annotations

from collections.abc import Sequence

from deckkit._event_log import EVERYONE
from deckkit.poker._play.events import Won
from deckkit.poker._play.hand_state import MUCKED, HandState, Stage
from deckkit.poker._play.rules import Rules, board_sizes, hole_cards
from deckkit.poker._play.stakes import Stakes


class RecordedHand(HandState):
    """A hand that waits at the showdown when the known cards do not say who won.

    Its seats are the same as its positions. A *claimant* is a player who still has a claim to the
    pot, having neither folded nor mucked.
    """

    def __init__(self, rules: Rules, stacks: Sequence[int], stakes: Stakes) -> None:
        super().__init__(rules, list(range(len(stacks))), list(stacks), stakes)
        self.face_down: set[int] = set()
        """The players who neither mucked at the showdown nor showed a whole hand."""

    def is_known(self, player: int) -> bool:
        """Whether the history gives all of a player's hole cards."""
        return len(self.holes[player]) == hole_cards(self.rules)

    @property
    def is_board_known(self) -> bool:
        return len(self.board) == board_sizes(self.rules)[-1]

    @property
    def claimants(self) -> list[int]:
        return [player for player in self.betting.active if self.shown.get(player) != MUCKED]

    @property
    def unknown_claimants(self) -> list[int]:
        return [player for player in self.claimants if not self.is_known(player)]

    def show_known_hands(self) -> None:
        """Show the known hands of a showdown that the history leaves out.

        Nothing is shown while a player with unknown cards has yet to act, since they might win.
        """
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
        """End the hand, when :attr:`known_hands_decide`."""
        self._award_pots()

    def can_pay(self, winnings: Sequence[int]) -> bool:
        """Whether the pots could have been shared like this, less any rake."""
        if any(won and player not in self.claimants for player, won in enumerate(winnings)):
            return False
        pots = self.betting.pots()
        most_winnable = [
            sum(amount for amount, contenders in pots if player in contenders)
            for player in range(len(winnings))
        ]
        # Those who are all in for little share the smaller pots between them. So the players who
        # can each win at most some limit cannot win more than that limit together.
        for limit in most_winnable:
            limited = [player for player, most in enumerate(most_winnable) if most <= limit]
            if sum(winnings[player] for player in limited) > limit:
                return False
        return True

    def pay(self, winnings: Sequence[int]) -> None:
        """End the hand with the winnings that the history records, logged as the main pot's."""
        for player, won in enumerate(winnings):
            self.betting.stacks[player] += won
            if won:
                self.log.append_event(EVERYONE, Won(player, won, pot=0, low=False))
        self.betting.empty_pot()
        self.stage = Stage.OVER

    def _award_pots(self) -> None:
        if self.is_board_known or len(self.claimants) < 2:
            super()._award_pots()
