"""Poker as numbers. Seats are counted from the observer, to the left."""

from __future__ import annotations

from collections.abc import Iterable
from functools import lru_cache
from typing import TYPE_CHECKING, Any

import numpy as np

from deckkit._core.base_game import rules_for_game
from deckkit._core.coding import CARDS, Coding
from deckkit._support.checks import list_at_most, quote, real_number
from deckkit.arrays import IntArray
from deckkit.cards import Card
from deckkit.errors import ArgumentError
from deckkit.poker._play.actions import Call, Draw, Fold, RaiseTo
from deckkit.poker._play.events import Acted, Drew
from deckkit.poker._play.rules import MOST_SEATS, Rules
from deckkit.poker._play.view import View
from deckkit.poker._table import Table
from deckkit.randomness import Purpose

if TYPE_CHECKING:
    from numpy.typing import NDArray

FOLD, CALL, FIRST_BET = range(3)
_MOST_BETS = 50
_USUAL_DEPTH = 100
WITH_JOKERS = CARDS + 2
# What is given for each seat, before the blocks below.
CHIPS, BET, IN_HAND, BUTTON, FACTS = range(5)
# The blocks that follow, each with an item for every street.
PUT_IN, DRAWN, RAISES, RAISED_LAST, _BLOCKS = range(5)


class PokerCoding(Coding):
    options = ("stacks", "bets")
    reset_options = ("stacks",)

    def __init__(
        self,
        rules: object,
        stacks: Iterable[int | range] | None = None,
        bets: Iterable[float] | None = None,
    ) -> None:
        self.rules = rules = rules_for_game(Rules, rules)
        self._unit = rules.blinds[1] or rules.min_bet or 2 * rules.bring_in or rules.ante
        self._stacks = self._checked([_USUAL_DEPTH * self._unit] * 2 if stacks is None else stacks)
        if not isinstance(bets, Iterable | None):
            raise ArgumentError(f"bets must be a list of shares of the pot, not {quote(bets)}")
        shares = list_at_most("bets", (0.5, 1) if bets is None else bets, _MOST_BETS)
        self.shares = tuple(real_number("each of the bets", share, 0, 100) for share in shares)
        self.seats = len(self._stacks)
        self._all_chips = 0
        streets = rules.variant.streets
        self._streets = len(streets)
        self._most_cards = sum(street.down + street.up for street in streets)
        has_draws = any(street.draw or street.discard for street in streets)
        self._first_draw = FIRST_BET + len(self.shares) + 1
        self.actions = self._first_draw + has_draws * 2**self._most_cards
        self.row_cards = (2 + self.seats) * WITH_JOKERS
        self.for_a_seat = FACTS + _BLOCKS * self._streets
        self.observation_size = self.row_cards + self.seats * self.for_a_seat + self._streets + 2
        self._starts_by_observer = [self._starts_for(seat) for seat in range(self.seats)]

    def _checked(self, stacks: Iterable[int | range]) -> tuple[range, ...]:
        """Return the stacks that each seat may have."""
        if not isinstance(stacks, Iterable):
            raise ArgumentError(
                f"stacks must be a list with each seat's chips, not {quote(stacks)}"
            )
        if isinstance(stacks, range):
            raise ArgumentError(
                "a range could be one stack for each seat, or those that any seat may have: write "
                f"list({quote(stacks)}) for the first, or [{quote(stacks)}] * seats for the second"
            )
        given = list_at_most("stacks", stacks, MOST_SEATS)
        if any(isinstance(stack, range) and not stack for stack in given):
            raise ArgumentError("a range of stacks is empty; write it as range(least, most + 1)")
        firsts, lasts = (
            Table(self.rules, [one[end] if isinstance(one, range) else one for one in given]).stacks
            for end in (0, -1)
        )
        if len(given) < 2 or not all(firsts + lasts):
            raise ArgumentError("stacks must list two or more seats, each with some chips")
        return tuple(
            one if isinstance(one, range) else range(chips, chips + 1)
            for one, chips in zip(given, firsts, strict=True)
        )

    def drawn_stacks(
        self, random: np.random.Generator, hands: int, stacks: tuple[range, ...] | None = None
    ) -> IntArray:
        """Return a row of stacks for each of some hands."""
        drawn = np.empty((hands, self.seats), np.int64)
        for seat, choices in enumerate(stacks or self._stacks):
            drawn[:, seat] = choices.start
            if len(choices) > 1:
                drawn[:, seat] += choices.step * random.integers(len(choices), size=hands)
        return drawn

    def next_round(
        self, last: Table | None, game_id: int, stacks: Iterable[int | range] | None = None
    ) -> Table:
        choices = self._stacks if stacks is None else self._checked(stacks)
        if len(choices) != self.seats:
            raise ArgumentError(f"stacks must give chips for each of the {self.seats} seats")
        chips = [choice.start for choice in choices]
        if any(len(choice) > 1 for choice in choices):
            # A stream apart from the deck's, or the stacks would tell of the cards.
            seed = np.random.SeedSequence(game_id, spawn_key=(Purpose.STACKS,))
            random = np.random.default_rng(seed)
            chips = self.drawn_stacks(random, 1, choices)[0].tolist()
        self._all_chips = sum(chips)
        table = last
        if table is None or table.turn is not None:
            table = Table(self.rules, chips, rng=game_id)
        else:  # The stacks start afresh, and the button moves on.
            table._replace_stacks(chips)
        table.deal()
        return table

    def reward_unit(self) -> float:
        return self._unit

    def choices(self, view: View) -> dict[int, object]:
        legal = view.legal_actions
        if legal.draws:
            held = list(view.cards.sorted())
            return {
                self._first_draw + sum(1 << place for place in _places_of(draw, held)): draw
                for draw in legal.draws
            }
        own = view.seats[view.seat or 0]
        return _bets_by_number(
            self.shares,
            legal.can_fold,
            legal.to_call,
            legal.min_raise_to,
            legal.max_raise_to,
            own.bet if own else 0,
            view.pot,
        )

    def observe(self, view: View) -> NDArray[np.float32]:
        observation = np.zeros(self.observation_size, np.float32)
        items: Any = observation.data  # Writing one item is quicker here than in the array.
        for code in view.cards.code_bytes:
            items[code] = 1.0
        for code in view.board.code_bytes:
            items[WITH_JOKERS + code] = 1.0

        total = self._all_chips
        cards_at, facts_at = self._starts_by_observer[view.seat or 0]
        for number, seat in enumerate(view.seats):
            if seat is not None:
                start = facts_at[number]
                items[start + CHIPS] = seat.chips / total
                items[start + BET] = seat.bet / total
                items[start + IN_HAND] = seat.in_hand
                for code in seat.shown.code_bytes or seat.up.code_bytes:
                    items[cards_at[number] + code] = 1.0
        items[facts_at[view.button or 0] + BUTTON] = 1.0

        streets = self._streets
        drawers: list[int] = []
        last_raisers: dict[int, int] = {}
        for event in view.events:
            if type(event) is Acted:
                at_street = facts_at[event.seat] + FACTS + event.street
                items[at_street + PUT_IN * streets] += event.paid / total
                if type(event.action) is RaiseTo:
                    raises = at_street + RAISES * streets
                    items[raises] = (1 + items[raises]) / 2  # Half way to 1 with each raise.
                    last_raisers[event.street] = at_street
            elif type(event) is Drew:
                column = FACTS + DRAWN * streets + drawers.count(event.seat)
                items[facts_at[event.seat] + column] = event.count / self._most_cards
                drawers.append(event.seat)
        for at_street in last_raisers.values():
            items[at_street + RAISED_LAST * streets] = 1.0
        items[view.street - self._streets - 2] = 1.0
        items[-2] = view.pot / total
        items[-1] = view.legal_actions.to_call / total
        return observation

    def _starts_for(self, observer: int) -> tuple[list[int], list[int]]:
        """Return where each seat's cards start in an observation, and where its facts do."""
        places = [(seat - observer) % self.seats for seat in range(self.seats)]
        return (
            [(2 + place) * WITH_JOKERS for place in places],
            [self.row_cards + place * self.for_a_seat for place in places],
        )

    def describe(self, view: View) -> str:
        lines = [f"Board: {view.board}  Pot: {view.pot}"]
        for number, seat in enumerate(view.seats):
            if seat is not None:
                cards = view.cards if number == view.seat else seat.shown or seat.up
                state = f"bet {seat.bet}" if seat.in_hand else "folded"
                lines.append(f"player_{number}: {seat.chips} chips, {state}  {cards}".rstrip())
        return "\n".join(lines)


@lru_cache(maxsize=4096)  # Where hands start from the same stacks, the same turns come again.
def _bets_by_number(
    shares: tuple[float, ...],
    can_fold: bool,
    to_call: int,
    least: int | None,
    most: int | None,
    own_bet: int,
    pot: int,
) -> dict[int, object]:
    """Number the actions of a turn of betting, where raises go from ``least`` to ``most``."""
    choices: dict[int, object] = {CALL: Call()}
    if can_fold:
        choices[FOLD] = Fold()
    if least and most:
        choices[FIRST_BET + len(shares)] = RaiseTo(most)
        for number, share in enumerate(shares, FIRST_BET):
            amount = max(least, own_bet + to_call + int(share * (pot + to_call)))
            if amount < most:
                choices[number] = RaiseTo(amount)
    return choices


def _places_of(draw: Draw, held: list[Card]) -> list[int]:
    """Find a draw's cards in a sorted hand. Equal jokers lie side by side."""
    thrown = list(draw.cards)
    return [held.index(card) + thrown[:index].count(card) for index, card in enumerate(thrown)]
