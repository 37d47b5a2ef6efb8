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

import attrs

from deckkit._core.event_log import EVERYONE, EventLog
from deckkit.cards import Rank, from_codes
from deckkit.poker._play import positions
from deckkit.poker._play.actions import NO_ACTIONS, Call, Draw, Fold, LegalActions, RaiseTo
from deckkit.poker._play.betting import Betting, divide
from deckkit.poker._play.events import (
    Acted,
    Discarded,
    Drew,
    Event,
    Posted,
    Returned,
    Won,
    board_dealt,
    exposed,
    received,
    showed,
)
from deckkit.poker._play.positions import Stakes, first_to_act
from deckkit.poker._play.rules import Rules
from deckkit.poker._play.variants import Street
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
    DEALING = auto()
    SHOWDOWN = auto()
    OVER = auto()


# Looking a member up on its enum is slow enough to matter when it is done at every action.
_BETTING: Final = Stage.BETTING
_DEALING: Final = Stage.DEALING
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
        self.face_up = [b""] * len(seats)
        """Those of them that were dealt face up."""
        self.board = b""
        self.shown: dict[int, bytes] = {}
        """The cards that each player has turned up, or ``MUCKED``, in the order of showing."""
        self.log: EventLog[Event] = EventLog()
        self.stage = _BETTING
        self.actor: int | None = None
        """The player who must bet or draw; ``None`` when the next step is the dealer's."""
        self.legal = NO_ACTIONS
        self.yet_to_draw: list[int] = []
        self._is_all_in = False
        """Whether the betting is over for good, since at most one player has chips left."""
        variant = rules.variant
        self.streets: tuple[Street, ...] = variant.streets
        self.has_draw: bool = variant.has_draw

    def copy_from(self, other: HandState) -> None:
        """Take on the state of a hand that was made with the same arguments.

        The two then share only what never changes.
        """
        self.betting.copy_from(other.betting)
        self.holes = other.holes.copy()
        self.face_up = other.face_up.copy()
        self.board = other.board
        self.shown = other.shown.copy()
        self.log = other.log.__copy__()
        self.stage = other.stage
        self.actor = other.actor
        self.legal = other.legal
        self.yet_to_draw = other.yet_to_draw.copy()
        self._is_all_in = other._is_all_in

    def start(
        self,
        holes: list[bytes],
        face_up: list[bytes] | None = None,
        opening: tuple[int, int] | None = None,
    ) -> None:
        """Post the antes and blinds, give out the first cards, and open the betting.

        ``face_up`` is those of each player's cards that are. ``opening`` overrides who acts first
        by position, and the bet that they face.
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
        street = self.streets[0]
        if face_up is not None:
            self._expose(face_up)
            if street.opener != "position":
                first = self._opener_by_cards(street)
        self.betting.open_round(0, first, blind)
        if self.rules.bring_in:
            self.betting.require_bring_in()
        self._advance()
        if self.betting.bring_in_due:
            # If the worst card is all in for the ante, the others each bring in or fold.
            self.legal = attrs.evolve(self.legal, is_forced=self.actor == first)

    def bet(self, action: Fold | Call | RaiseTo) -> None:
        """Carry out the actor's decision in a round of betting."""
        betting = self.betting
        player = betting.waiting[0]
        to_call = self.legal.to_call
        pot_before = betting.pot
        is_bring_in = betting.bring_in_due > 0
        if isinstance(action, RaiseTo):
            betting.raise_to(action.amount)
        elif isinstance(action, Call):
            betting.call(to_call)
        else:
            betting.fold()
        paid = betting.pot - pot_before
        is_all_in = not betting.stacks[player]
        seat = self.seats[player]
        if is_bring_in and isinstance(action, Call):
            self.log.append((EVERYONE, Posted, seat, "bring-in", paid))
        else:
            street = betting.street
            self.log.append(
                (EVERYONE, Acted, seat, action, paid, to_call, pot_before, is_all_in, street)
            )
        self._advance()

    @property
    def next_street(self) -> Street:
        """The street whose cards come before the next round of betting."""
        return self.streets[self.betting.street + 1]

    def draw(self, kept: bytes, drawn: bytes, count: int) -> None:
        """Have the actor give up ``count`` cards. A history leaves out any that are unknown."""
        player = self.yet_to_draw.pop(0)
        seat = self.seats[player]
        self.holes[player] = kept + drawn
        if self.next_street.draw:
            self.log.append((EVERYONE, Drew, seat, count))
            self.log.append((seat, received, seat, drawn))
        else:
            self.log.append((EVERYONE, Discarded, seat, count))
        if self.yet_to_draw:
            self._offer_draw()
        else:
            self._await_cards(self.next_street)

    def deal_to_players(self, cards: list[bytes], face_up: list[bytes] | None) -> None:
        """Give each active player their cards of the next street, before :meth:`finish_dealing`."""
        for player, own in zip(self.betting.active, cards, strict=True):
            seat = self.seats[player]
            self.holes[player] += own
            self.log.append((seat, received, seat, own))
        if face_up is not None:
            self._expose(face_up)

    def finish_dealing(self, board: bytes | None) -> None:
        """Deal the next street's board cards, if it has any, and open its betting."""
        if board is not None:
            self.board += board
            self.log.append((EVERYONE, board_dealt, board))
        self._open_next_round()

    def _expose(self, face_up: list[bytes]) -> None:
        for player, cards in zip(self.betting.active, face_up, strict=True):
            self.face_up[player] += cards
            self.log.append((EVERYONE, exposed, self.seats[player], cards))

    @property
    def is_betting_over(self) -> bool:
        """Whether no one can bet again, though the hand is not over."""
        return self.stage is _SHOWDOWN or (self._is_all_in and self.stage is not _OVER)

    @property
    def may_show(self) -> bool:
        """Whether hands can be turned up: once only the board can change, and no one can bet."""
        if self.stage is _SHOWDOWN:
            return True
        if not self._is_all_in or self.stage is not _DEALING:
            return False
        upcoming = self.next_street  # Any draw or discard that it has is over.
        if upcoming.down or upcoming.up:
            return False
        for street in self.streets[self.betting.street + 2 :]:
            if street.draw or street.discard or street.down or street.up:
                return False
        return True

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
        number = self.betting.street + 1
        if self._is_all_in:  # No one can bet, so the round is over at once.
            self.betting.street = number
            self._await_next_street()
            return
        street = self.streets[number]
        by_position = street.opener == "position"
        self.betting.open_round(number, 0 if by_position else self._opener_by_cards(street))
        self._advance()

    def _opener_by_cards(self, street: Street) -> int:
        active, ranking = self.betting.active, self.rules.ranking
        if street.opener == "worst-card":
            return positions.worst_card(active, self.face_up, ranking)
        return positions.best_cards(active, self.face_up, ranking)[0]

    def _advance(self) -> None:
        """Give the turn to the next player, or else close the round and see what comes next."""
        betting = self.betting
        if betting.waiting:
            self.stage = _BETTING
            self.actor = betting.waiting[0]
            self.legal = betting.legal_actions()
            if betting.bring_in_due:
                self.legal = attrs.evolve(self.legal, is_bring_in=True)
            return
        self.actor = None
        self.legal = NO_ACTIONS
        player, unmatched = betting.close_round()
        if unmatched:
            self.log.append((EVERYONE, Returned, self.seats[player], unmatched))
        if len(betting.active) == 1:
            self._award_pots()
            return
        with_chips = 0
        for player in betting.active:
            if betting.stacks[player]:
                with_chips += 1
        self._is_all_in = with_chips < 2
        self._await_next_street()

    def _await_next_street(self) -> None:
        """Go on from a round of betting to a draw, to the next cards, or to the showdown."""
        number = self.betting.street + 1
        if number == len(self.streets):
            self.stage = _SHOWDOWN
            self.actor = None
            self.legal = NO_ACTIONS
            if not self.yet_to_show():
                self._award_pots()
            return
        street = self.streets[number]
        if street.draw or street.discard:
            self.stage = Stage.DRAWING
            self.yet_to_draw = list(self.betting.active)
            self._offer_draw()
        else:
            self._await_cards(street)

    def _await_cards(self, street: Street) -> None:
        """Wait for the dealer if the street has cards to deal, or else open its betting."""
        if street.board or street.down or street.up:
            self.stage = _DEALING
            self.actor = None
            self.legal = NO_ACTIONS
        else:
            self._open_next_round()

    def _offer_draw(self) -> None:
        self.actor = self.yet_to_draw[0]
        draws = _legal_draws(self.rules, self.next_street, self.holes[self.actor])
        self.legal = LegalActions(draws=draws)

    def _award_pots(self) -> None:
        """Pay each pot to its best hands, and end the hand."""
        for pot, amount, winners, is_low in self.shares(self.board):
            self._pay(pot, amount, winners, is_low=is_low)
        self.betting.empty_pot()
        self.stage = _OVER

    def shares(self, board: bytes) -> list[tuple[int, int, list[int], bool]]:
        """List each pot, or half of one: its number, its chips, its winners, and if it is a low."""
        high = self._strengths(self.rules.ranking, board)
        low = self._strengths(self.rules.low, board)
        # A muck loses to any other hand. If all who contend for a pot mucked, the last of them had
        # already won it, so the mucks get rising strengths below 0.
        mucks = [player for player, cards in self.shown.items() if cards == MUCKED]
        for strength, player in enumerate(mucks, start=-len(mucks)):
            high[player] = strength
        shares = []
        for pot, (amount, contenders) in enumerate(self.betting.pots()):
            winners = pot_winners(contenders, high, low)
            if len(winners) == 1:
                shares.append((pot, amount, winners[0], False))
            else:
                high_half, low_half = divide(amount, 2)
                shares += [(pot, high_half, winners[0], False), (pot, low_half, winners[1], True)]
        return shares

    def is_dealt_in_full(self) -> bool:
        """Whether every card has come, so that hands can be ranked."""
        return self.betting.street + 1 == len(self.streets)

    def _strengths(self, ranking: Ranking | None, board: bytes) -> dict[int, int]:
        """Return the strength of each hand that was shown, if all the cards have come."""
        if ranking is None or not self.shown or not self.is_dealt_in_full():
            return {}
        use = self.rules.use
        return {
            player: best_strength(cards, board, ranking, use)[1]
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


def _legal_draws(rules: Rules, street: Street, hole: bytes) -> tuple[Draw, ...]:
    """Return each different set of cards that a hand may give up, the fewest first."""
    sizes = (
        range(street.discard, street.discard + 1) if street.discard else range(rules.max_draw + 1)
    )
    discards = [bytes(codes) for size in sizes for codes in combinations(hole, size)]
    is_five_card_draw = street.draw and len(hole) == HAND_SIZE
    if is_five_card_draw and rules.draw_four_to_ace and rules.max_draw < HAND_SIZE - 1:
        for kept in hole:
            if kept // 4 == Rank.ACE or kept in rules.ranking._wild:
                discards.append(hole.replace(bytes([kept]), b"", 1))
    # A hand can hold two equal jokers, which would list some draws twice.
    return tuple(dict.fromkeys(Draw(from_codes(codes)) for codes in discards))
