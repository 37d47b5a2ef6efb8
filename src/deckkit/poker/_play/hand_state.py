"""The state of one hand of poker, from the antes to the payout.

A hand takes its cards from outside, so the table (with a deck) and a replay (with a history) drive
the same code. After each step, ``actor`` and ``stage`` say what the hand is waiting for.

A *player* here is a position in the hand, from 0 at the button's left. ``seats`` gives each
player's seat at the table, which is what the events name.
"""

from __future__ import annotations

from enum import Enum, auto
from itertools import combinations
from typing import Final

from deckkit._event_log import EVERYONE, EventLog
from deckkit.cards import Cards, Rank, from_codes
from deckkit.poker._play.actions import NO_ACTIONS, Call, Draw, Fold, LegalActions, RaiseTo
from deckkit.poker._play.betting import Betting, divide
from deckkit.poker._play.events import (
    Acted,
    Drew,
    Event,
    Posted,
    Returned,
    Won,
    board_dealt,
    received,
    showed,
)
from deckkit.poker._play.rules import Rules, board_sizes
from deckkit.poker._play.stakes import Stakes, first_to_act
from deckkit.poker._ranking.evaluate_one import best_strength
from deckkit.poker._ranking.hand_order import HAND_SIZE
from deckkit.poker._ranking.high_low import pot_winners
from deckkit.poker._ranking.rankings import Ranking

MUCKED: Final = b""
"""What a player shows who gives up at the showdown."""


class Stage(Enum):
    """What a hand is waiting for."""

    BETTING = auto()
    DRAWING = auto()
    BOARD = auto()
    SHOWDOWN = auto()
    OVER = auto()


# Looking a member up on its enum is slow enough to matter when it is done at every action.
_BETTING: Final = Stage.BETTING
_BOARD: Final = Stage.BOARD
_SHOWDOWN: Final = Stage.SHOWDOWN
_OVER: Final = Stage.OVER


class HandState:
    """One hand's cards, betting and events. Its methods take each step to be legal."""

    def __init__(self, rules: Rules, seats: list[int], stacks: list[int], stakes: Stakes) -> None:
        self.rules = rules
        self.seats = seats
        self.starting_stacks = stacks
        self.stakes = stakes
        self.betting = Betting(rules, stacks)
        self.holes = [b""] * len(seats)
        """Each player's own cards, as card codes."""
        self.board = b""
        self.shown: dict[int, bytes] = {}
        """The cards that each player has turned up, or ``MUCKED``, in the order of showing."""
        self.log: EventLog[Event] = EventLog()
        self.stage = _BETTING
        self.actor: int | None = None
        """The player who must bet or draw; ``None`` when the next step is the dealer's."""
        self.legal = NO_ACTIONS
        self._yet_to_draw: list[int] = []
        self._is_all_in = False
        """Whether the betting is over for good, since at most one player has chips left."""
        self._board_sizes = board_sizes(rules)

    def copy_from(self, other: HandState) -> None:
        """Take on the state of a hand that was made with the same arguments.

        The two then share only what never changes.
        """
        self.betting.copy_from(other.betting)
        self.holes = other.holes.copy()
        self.board = other.board
        self.shown = other.shown.copy()
        self.log = other.log.__copy__()
        self.stage = other.stage
        self.actor = other.actor
        self.legal = other.legal
        self._yet_to_draw = other._yet_to_draw.copy()
        self._is_all_in = other._is_all_in

    def start(self, holes: list[bytes], opening: tuple[int, int] | None = None) -> None:
        """Post the antes and blinds, give out the hole cards, and open the betting.

        ``opening`` overrides who acts first and the bet that they face.
        """
        stakes = self.stakes.by_position()
        blinds = stakes.blinds
        if any(stakes.antes):
            self._post_antes(stakes.antes, stakes.antes_are_dead)
        self._post_blinds(blinds)
        self.holes = holes
        for player, seat in enumerate(self.seats):
            self.log.append((seat, received, seat, holes[player]))
        if opening is None:
            opening = first_to_act(blinds), max(map(abs, blinds))
        first, blind = opening
        self.betting.open_round(0, first, blind)
        self._advance()

    def bet(self, action: Fold | Call | RaiseTo) -> None:
        """Carry out the actor's decision in a round of betting."""
        betting = self.betting
        player = betting.waiting[0]
        to_call = self.legal.to_call
        pot_before = betting.pot
        if isinstance(action, RaiseTo):
            betting.raise_to(action.amount)
        elif isinstance(action, Call):
            betting.call(to_call)
        else:
            betting.fold()
        paid = betting.pot - pot_before
        is_all_in = not betting.stacks[player]
        seat = self.seats[player]
        self.log.append((EVERYONE, Acted, seat, action, paid, to_call, pot_before, is_all_in))
        self._advance()

    def draw(self, discards: Cards, drawn: Cards) -> None:
        """Exchange some of the actor's cards."""
        player = self._yet_to_draw.pop(0)
        seat = self.seats[player]
        self.holes[player] = (from_codes(self.holes[player]) - discards + drawn)._codes
        self.log.append((EVERYONE, Drew, seat, len(drawn)))
        self.log.append((seat, received, seat, drawn._codes))
        if self._yet_to_draw:
            self._offer_draw()
        else:
            self._open_next_round()

    @property
    def board_cards_due(self) -> int:
        """How many cards the next street adds to the board."""
        sizes = self._board_sizes
        street = self.betting.street
        return sizes[street + 1] - sizes[street]

    def deal_board(self, cards: bytes) -> None:
        """Deal the next street. A history leaves out the cards that it does not know."""
        self.board += cards
        self.log.append((EVERYONE, board_dealt, cards))
        street = self.betting.street + 1
        if self._is_all_in and street < len(self._board_sizes) - 1:
            self.betting.street = street  # No one can bet, so more of the board is due at once.
        else:
            self._open_next_round()

    @property
    def may_show(self) -> bool:
        """Whether hands can be turned up: once no more betting can come, even if cards can."""
        return self.stage is _SHOWDOWN or (self._is_all_in and self.stage is _BOARD)

    def yet_to_show(self) -> list[int]:
        """Return those who have still to show or muck, in order from the last raiser."""
        first = self.betting.last_raiser or 0
        in_order = self.betting.active_from(first)
        return [player for player in in_order if player not in self.shown]

    def show(self, player: int, cards: bytes) -> None:
        """Turn a player's cards up or muck them, and pay the pots if that decides the hand."""
        self.shown[player] = cards
        self.log.append((EVERYONE, showed, self.seats[player], cards))
        players = len(self.betting.active)
        leaves_one = cards == MUCKED and list(self.shown.values()).count(MUCKED) == players - 1
        if leaves_one or (len(self.shown) == players and self.stage is _SHOWDOWN):
            self._award_pots()

    def _post_antes(self, antes: list[int], are_dead: bool) -> None:
        for player, ante in enumerate(antes):
            paid = self.betting.post_ante(player, ante, dead=are_dead)
            if paid:
                self.log.append((EVERYONE, Posted, self.seats[player], "ante", paid))

    def _post_blinds(self, blinds: list[int]) -> None:
        # The small blind is posted first, and heads-up it is the button's.
        if len(blinds) == 2:
            self._post_blind(1, blinds[1])
            self._post_blind(0, blinds[0])
        else:
            for player, blind in enumerate(blinds):
                if blind:
                    self._post_blind(player, blind)

    def _post_blind(self, player: int, blind: int) -> None:
        paid = self.betting.post_blind(player, abs(blind))
        if paid:
            self.log.append((EVERYONE, Posted, self.seats[player], "blind", paid))

    def _open_next_round(self) -> None:
        self.betting.open_round(self.betting.street + 1, first=0)
        self._advance()

    def _advance(self) -> None:
        """Give the turn to the next player, or else close the round and see what comes next."""
        betting = self.betting
        if betting.waiting:
            self.stage = _BETTING
            self.actor = betting.waiting[0]
            self.legal = betting.legal_actions()
            return
        self.actor = None
        self.legal = NO_ACTIONS
        player, unmatched = betting.close_round()
        if unmatched:
            self.log.append((EVERYONE, Returned, self.seats[player], unmatched))
        if len(betting.active) == 1:
            self._award_pots()
        elif betting.street + 1 == len(self._board_sizes):
            self.stage = _SHOWDOWN
            if not self.yet_to_show():
                self._award_pots()
        elif self.rules.game == "draw":
            self.stage = Stage.DRAWING
            self._yet_to_draw = list(betting.active)
            self._offer_draw()
        else:
            self.stage = _BOARD
            with_chips = [player for player in betting.active if betting.stacks[player]]
            self._is_all_in = len(with_chips) < 2

    def _offer_draw(self) -> None:
        self.actor = self._yet_to_draw[0]
        self.legal = LegalActions(draws=_legal_draws(self.rules, self.holes[self.actor]))

    def _award_pots(self) -> None:
        """Pay each pot to its best hands, and end the hand."""
        high = self._strengths(self.rules.ranking)
        low = self._strengths(self.rules.low)
        # A muck loses to any other hand. If all who contend for a pot mucked, the last of them had
        # already won it, so the mucks get rising strengths below 0.
        mucks = [player for player, cards in self.shown.items() if cards == MUCKED]
        for strength, player in enumerate(mucks, start=-len(mucks)):
            high[player] = strength
        for pot, (amount, contenders) in enumerate(self.betting.pots()):
            winners = pot_winners(contenders, high, low)
            if len(winners) == 1:
                self._pay(pot, amount, winners[0], is_low=False)
            else:
                high_winners, low_winners = winners
                high_half, low_half = divide(amount, 2)
                self._pay(pot, high_half, high_winners, is_low=False)
                self._pay(pot, low_half, low_winners, is_low=True)
        self.betting.empty_pot()
        self.stage = _OVER

    def _strengths(self, ranking: Ranking | None) -> dict[int, int]:
        """Return the strength of each hand that was shown, if the board is complete."""
        if ranking is None or len(self.board) < self._board_sizes[-1]:
            return {}
        use = self.rules.use
        return {
            player: best_strength(cards, self.board, ranking, use)[1]
            for player, cards in self.shown.items()
            if cards != MUCKED
        }

    def _pay(self, pot: int, amount: int, winners: list[int], *, is_low: bool) -> None:
        """Share a pot, or a half of one, between its winners."""
        shares = divide(amount, len(winners))
        for index, player in enumerate(winners):
            share = shares[index]
            self.betting.stacks[player] += share
            if share:
                self.log.append((EVERYONE, Won, self.seats[player], share, pot, is_low))


def _legal_draws(rules: Rules, hole: bytes) -> tuple[Draw, ...]:
    """Return each different set of cards that a hand may exchange, standing pat first."""
    discards = [
        bytes(codes) for size in range(rules.max_draw + 1) for codes in combinations(hole, size)
    ]
    if rules.draw_four_to_ace and rules.max_draw < HAND_SIZE - 1:
        for kept in hole:
            if kept // 4 == Rank.ACE or kept in rules.ranking._wild:
                discards.append(hole.replace(bytes([kept]), b"", 1))
    # A hand can hold two equal jokers, which would list some draws twice.
    return tuple(dict.fromkeys(Draw(from_codes(codes)) for codes in discards))
