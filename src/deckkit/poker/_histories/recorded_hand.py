"""A hand whose cards come from a history, which may not know them all."""

from __future__ import annotations

from collections.abc import Sequence

from deckkit._core.event_log import EVERYONE
from deckkit.poker._play import positions
from deckkit.poker._play.actions import FOLD, NO_ACTIONS
from deckkit.poker._play.events import Acted, Posted, Won
from deckkit.poker._play.hand_state import MUCKED, HandState, Stage
from deckkit.poker._play.positions import Stakes
from deckkit.poker._play.rules import Rules
from deckkit.poker._play.variants import Street
from deckkit.poker._ranking.rankings import Ranking


class RecordedHand(HandState):
    """A hand that waits at the showdown when the known cards do not say who won.

    Its seats are the same as its positions. A *claimant* is a player who still has a claim to the
    pot, having neither folded nor mucked.
    """

    def __init__(self, rules: Rules, stacks: Sequence[int], stakes: Stakes) -> None:
        super().__init__(rules, list(range(len(stacks))), list(stacks), stakes)
        self.face_down: set[int] = set()
        """The players who neither mucked at the showdown nor showed a whole hand."""
        self.cards_held = [0] * len(stacks)
        """How many cards each player has, known or not."""
        self.cards_face_up = 0
        self.board_size = 0
        self.other_boards: list[bytes] = []
        """The further boards of a hand that was run more than once."""
        self.next_to_bet = -1
        """Who the history has bet next, which settles what the cards face up cannot."""
        self.is_paid_as_recorded = False
        """Whether the hand, once it is over, leaves the pot to :meth:`pay`."""
        self.unpaid_winners: list[int] = []
        """Those whose cards won a pot that the house kept, because they had cashed out."""
        self.is_bomb_pot = False
        """Whether there is no betting before the flop."""
        self.final_pots: list[tuple[int, list[int]]] = []

    def post_dead_money(self, dead_blinds: Sequence[int], from_the_house: int) -> None:
        self.betting.add_dead_money(from_the_house)
        for player, blind in enumerate(dead_blinds):
            if blind:
                paid = self.betting.post_ante(player, blind, dead=True)
                self.log.append((EVERYONE, Posted, player, "dead blind", paid))

    def start(
        self,
        holes: list[bytes],
        face_up: list[bytes] | None = None,
        opening: tuple[int, int] | None = None,
    ) -> None:
        super().start(holes, face_up, opening)
        if self.is_bomb_pot and self.betting.waiting:
            self.betting.waiting = []
            self._advance()

    def can_forfeit(self, player: int) -> bool:
        is_all_in = player in self.betting.active and not self.betting.stacks[player]
        return is_all_in and self.stage in (Stage.BETTING, Stage.DEALING, Stage.SHOWDOWN)

    def forfeit(self, player: int) -> None:
        """Fold a player who is all in, as a site does to one who is sitting out."""
        betting = self.betting
        self.log.append((EVERYONE, Acted, player, FOLD, 0, 0, betting.pot, False, betting.street))
        betting.forfeit(player)
        if self.stage is Stage.BETTING or len(betting.active) == 1:
            self._advance()

    def is_known(self, player: int) -> bool:
        """Whether the history gives all of a player's cards."""
        return len(self.holes[player]) == self.cards_held[player]

    @property
    def is_board_known(self) -> bool:
        return len(self.board) == self.board_size and self.is_dealt_in_full()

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
                self.log.append((EVERYONE, Won, player, won, 0, False))
        self.final_pots = self.betting.pots()
        self.betting.empty_pot()
        self.stage = Stage.OVER

    def won_on_all_boards(self) -> tuple[list[float], int]:
        """Return what each player's cards win before any rake, and the most that odd chips add."""
        boards = [self.board, *self.other_boards]
        won = [0.0] * len(self.seats)
        odd_chips = 0
        for board in boards:
            for _, amount, winners, _ in self.shares(board):
                odd_chips += 1
                for player in winners:
                    won[player] += amount / len(winners) / len(boards)
        return won, odd_chips

    def _award_pots(self) -> None:
        if self.is_board_known or len(self.claimants) < 2:
            if self.is_paid_as_recorded:
                self.stage = Stage.OVER
            else:
                self.final_pots = self.betting.pots()
                super()._award_pots()

    def _strengths(self, ranking: Ranking | None, board: bytes) -> dict[int, int]:
        return super()._strengths(ranking, board) if self.is_board_known else {}

    def _offer_draw(self) -> None:
        """Give the turn without listing the draws, since the cards may be unknown."""
        self.actor = self.yet_to_draw[0]
        self.legal = NO_ACTIONS

    def _opener_by_cards(self, street: Street) -> int:
        active = self.betting.active
        if any(len(self.face_up[player]) < self.cards_face_up for player in active):
            return max(0, self.next_to_bet)
        if street.opener == "best-cards":  # Some houses break a tie by suit, and not by position.
            tied = positions.best_cards(active, self.face_up, self.rules.ranking)
            return (
                self.next_to_bet
                if self.next_to_bet in tied[1:] and self.betting.stacks[tied[0]]
                else tied[0]
            )
        return super()._opener_by_cards(street)
