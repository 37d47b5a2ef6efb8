"""One hand from the antes to the payout. Its cards come from outside: a deck, or a history."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from enum import Enum, auto
from itertools import combinations
from typing import NamedTuple

from deckkit.cards import Cards, Rank, from_codes
from deckkit.poker._play.actions import Call, Draw, Fold, LegalActions, RaiseTo
from deckkit.poker._play.betting import Betting, divide
from deckkit.poker._play.events import (
    Acted,
    BoardDealt,
    Drew,
    Event,
    Posted,
    Received,
    Returned,
    Showed,
    Won,
)
from deckkit.poker._play.rules import Rules, board_sizes
from deckkit.poker._ranking.evaluate_one import best_strength
from deckkit.poker._ranking.hand_order import HAND_SIZE
from deckkit.poker._ranking.rankings import Ranking

NO_ACTIONS = LegalActions()


class Stage(Enum):
    BETTING = auto()
    DRAWING = auto()
    BOARD = auto()
    SHOWDOWN = auto()
    OVER = auto()


_BETTING = Stage.BETTING  # Looking it up at every action would show.


class Stakes(NamedTuple):
    """Forced bets by position. A negative blind is posted out of turn, and moves no turn."""

    antes: Sequence[int]
    blinds: Sequence[int]
    antes_are_dead: bool

    def by_position(self) -> Stakes:
        """Lists start with the small blind, which heads-up is the button: the last position."""
        step = -1 if len(self.blinds) == 2 else 1
        return Stakes(self.antes[::step], self.blinds[::step], self.antes_are_dead)


def stakes_of(rules: Rules, players: int) -> Stakes:
    antes = [rules.ante] * players
    antes[1] += rules.big_blind_ante
    blinds = [*rules.blinds, *rules.straddles, *[0] * players][:players]
    return Stakes(antes, blinds, bool(rules.big_blind_ante))


def first_to_act(blinds: Sequence[int]) -> int:
    """Return the position after the largest blind. Heads-up, equal blinds leave it the button."""
    largest = max(blinds)
    if largest <= 0:
        return 0
    if len(blinds) == 2:
        return 1 if blinds[0] == largest else 0
    return len(blinds) - blinds[::-1].index(largest)


class Deal:
    def __init__(
        self, rules: Rules, seats: Sequence[int], stacks: Sequence[int], stakes: Stakes
    ) -> None:
        self.rules, self.seats, self.starting_stacks, self.stakes = (
            rules,
            seats,
            tuple(stacks),
            stakes,
        )
        self.betting = Betting(rules, stacks)
        self.holes = [b""] * len(seats)
        self.board = b""
        self.shown: dict[int, bytes] = {}
        """In the order shown; empty for a muck."""
        self._log: list[tuple[Callable[..., Event], *tuple[object, ...]]] = []
        self._events: list[Event] = []
        self.stage = Stage.BETTING
        self.actor: int | None = None
        self.legal = NO_ACTIONS
        self._drawers: list[int] = []
        self._is_all_in = False

    @property
    def events(self) -> list[Event]:
        """Most hands are never read, so events are logged as their fields and made on request."""
        for kind, *fields in self._log[len(self._events) :]:
            self._events.append(
                kind(*(from_codes(field) if type(field) is bytes else field for field in fields))
            )
        return self._events

    def start(self, holes: Sequence[bytes], opening: tuple[int, int] | None = None) -> None:
        """Post and deal. ``opening`` overrides who acts first and the bet that they face."""
        antes, blinds, are_dead = self.stakes.by_position()
        if any(antes):
            for player, ante in enumerate(antes):
                if paid := ante and self.betting.post_ante(player, ante, dead=are_dead):
                    self._log.append((Posted, self.seats[player], "ante", paid))
        for player in (1, 0) if len(blinds) == 2 else range(len(blinds)):
            if blind := blinds[player]:
                paid = self.betting.pay(player, abs(blind))
                self.betting.unpaid_blinds += abs(blind) - paid
                if paid:
                    self._log.append((Posted, self.seats[player], "blind", paid))
        self.holes = list(holes)
        self._log += [(Received, *dealt) for dealt in zip(self.seats, holes, strict=True)]
        first, blind = opening or (first_to_act(blinds), max(map(abs, blinds)))
        self.betting.open_round(0, first, blind)
        self._go_on()

    def bet(self, action: Fold | Call | RaiseTo) -> None:
        """Carry out an action that is known to be legal."""
        betting, to_call = self.betting, self.legal.to_call
        player, pot = betting.waiting[0], betting.pot
        before = betting.stacks[player]
        if isinstance(action, RaiseTo):
            betting.raise_to(action.amount)
        elif isinstance(action, Call):
            betting.call(to_call)
        else:
            betting.fold()
        left = betting.stacks[player]
        self._log.append((Acted, self.seats[player], action, before - left, to_call, pot, not left))
        self._go_on()

    def draw(self, discards: Cards, drawn: Cards) -> None:
        player = self._drawers.pop(0)
        self.holes[player] = (from_codes(self.holes[player]) - discards + drawn)._codes
        self._log += [(Drew, self.seats[player], len(drawn)), (Received, self.seats[player], drawn)]
        if self._drawers:
            self._offer_draw()
        else:
            self._open_next_round()

    @property
    def board_cards_due(self) -> int:
        sizes, street = board_sizes(self.rules), self.betting.street
        return sizes[street + 1] - sizes[street]

    def deal_board(self, cards: bytes) -> None:
        """Deal the next street. A history leaves out the cards that it does not know."""
        self.board += cards
        self._log.append((BoardDealt, cards))
        if self._is_all_in and self.betting.street + 2 < len(board_sizes(self.rules)):
            self.betting.street += 1
        else:
            self._open_next_round()

    @property
    def may_show(self) -> bool:
        """Hands are turned up once there can be no more betting, even with cards to come."""
        return self.stage is Stage.SHOWDOWN or (self._is_all_in and self.stage is Stage.BOARD)

    def yet_to_show(self) -> list[int]:
        first, hidden = (
            self.betting.last_raiser or 0,
            [p for p in self.betting.active if p not in self.shown],
        )
        return [p for p in hidden if p >= first] + [p for p in hidden if p < first]

    def show(self, player: int, cards: bytes) -> None:
        self.shown[player] = cards
        self._log.append((Showed, self.seats[player], cards))
        players = len(self.betting.active)
        is_alone = not cards and list(self.shown.values()).count(b"") == players - 1
        if is_alone or (len(self.shown) == players and self.stage is Stage.SHOWDOWN):
            self._award()

    def _open_next_round(self) -> None:
        self.betting.open_round(self.betting.street + 1, 0)
        self._go_on()

    def _go_on(self) -> None:
        betting = self.betting
        if betting.waiting:
            self.stage, self.actor, self.legal = _BETTING, betting.waiting[0], betting.legal()
            return
        self.actor, self.legal = None, NO_ACTIONS
        player, unmatched = betting.close_round()
        if unmatched:
            self._log.append((Returned, self.seats[player], unmatched))
        if len(betting.active) == 1:
            self._award()
        elif betting.street + 1 == len(board_sizes(self.rules)):
            self.stage = Stage.SHOWDOWN
            if not self.yet_to_show():
                self._award()
        elif self.rules.game == "draw":
            self.stage, self._drawers = Stage.DRAWING, list(betting.active)
            self._offer_draw()
        else:
            self.stage = Stage.BOARD
            self._is_all_in = sum([betting.stacks[player] > 0 for player in betting.active]) < 2

    def _offer_draw(self) -> None:
        rules, self.actor = self.rules, self._drawers[0]
        hand = self.holes[self.actor]
        choices = [
            bytes(cards) for size in range(rules.max_draw + 1) for cards in combinations(hand, size)
        ]
        if rules.draw_four_to_ace and rules.max_draw < HAND_SIZE - 1:
            aces = [code for code in hand if code // 4 == Rank.ACE or code in rules.ranking._wild]
            choices += [hand.replace(bytes([ace]), b"", 1) for ace in aces]
        self.legal = LegalActions(
            draws=tuple(dict.fromkeys(Draw(from_codes(cards)) for cards in choices))
        )

    def _award(self) -> None:
        high, low = self._strengths(self.rules.ranking), self._strengths(self.rules.low)
        # Of players who all mucked, the last to do so had already won.
        mucks = [player for player, cards in self.shown.items() if not cards]
        high.update(zip(mucks, range(-len(mucks), 0), strict=True))
        for number, (amount, contenders) in enumerate(self.betting.pots()):
            if low and any(low.get(player) for player in contenders):
                high_half, low_half = divide(amount, 2)
                self._pay(number, high_half, contenders, high, is_low=False)
                self._pay(number, low_half, contenders, low, is_low=True)
            else:
                self._pay(number, amount, contenders, high, is_low=False)
        self.betting.empty_pot()
        self.stage = Stage.OVER

    def _strengths(self, ranking: Ranking | None) -> dict[int, int]:
        if ranking is None or len(self.board) < board_sizes(self.rules)[-1]:
            return {}
        use = self.rules.use
        return {
            player: best_strength(cards, self.board, ranking, use)[1]
            for player, cards in self.shown.items()
            if cards
        }

    def _pay(
        self,
        pot: int,
        amount: int,
        contenders: list[int],
        strengths: dict[int, int],
        *,
        is_low: bool,
    ) -> None:
        best = max([strengths.get(player, 0) for player in contenders])
        winners = [player for player in contenders if strengths.get(player, 0) == best]
        for player, share in zip(winners, divide(amount, len(winners)), strict=True):
            self.betting.stacks[player] += share
            if share:
                self._log.append((Won, self.seats[player], share, pot, is_low))
