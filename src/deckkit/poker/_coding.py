"""Poker as numbers. Seats are counted from the observer, to the left."""

from __future__ import annotations

from collections.abc import Iterable
from functools import lru_cache
from typing import TYPE_CHECKING, Any

import numpy as np

from deckkit._core.base_game import rules_for_game
from deckkit._core.coding import CARDS, Coding
from deckkit._support.checks import list_at_most, quote, real_number
from deckkit.cards import Card
from deckkit.errors import ArgumentError
from deckkit.poker._play.actions import Call, Draw, Fold, RaiseTo
from deckkit.poker._play.events import Acted, Drew
from deckkit.poker._play.rules import Rules
from deckkit.poker._play.view import View
from deckkit.poker._table import Table

if TYPE_CHECKING:
    from numpy.typing import NDArray

_FOLD, _CALL, _FIRST_BET = range(3)
_MOST_BETS = 50
_USUAL_DEPTH = 100
_WITH_JOKERS = CARDS + 2
# What is given for each seat, before the blocks below.
_CHIPS, _BET, _IN_HAND, _BUTTON, _FACTS = range(5)
# The blocks that follow, each with an item for every street.
_PUT_IN, _DRAWN, _RAISES, _RAISED_LAST, _BLOCKS = range(5)


class PokerCoding(Coding):
    options = ("stacks", "bets")
    reset_options = ("stacks",)

    def __init__(
        self,
        rules: object,
        stacks: Iterable[int] | None = None,
        bets: Iterable[float] | None = None,
    ) -> None:
        self._rules = rules = rules_for_game(Rules, rules)
        self._unit = rules.blinds[1] or rules.min_bet or 2 * rules.bring_in or rules.ante
        self._stacks = self._checked([_USUAL_DEPTH * self._unit] * 2 if stacks is None else stacks)
        if not isinstance(bets, Iterable | None):
            raise ArgumentError(f"bets must be a list of shares of the pot, not {quote(bets)}")
        shares = list_at_most("bets", (0.5, 1) if bets is None else bets, _MOST_BETS)
        self._shares = tuple(real_number("each of the bets", share, 0, 100) for share in shares)
        self.seats = len(self._stacks)
        self._all_chips = sum(self._stacks)
        streets = rules.variant.streets
        self._streets = len(streets)
        self._most_cards = sum(street.down + street.up for street in streets)
        has_draws = any(street.draw or street.discard for street in streets)
        self._first_draw = _FIRST_BET + len(self._shares) + 1
        self.actions = self._first_draw + has_draws * 2**self._most_cards
        self._row_cards = (2 + self.seats) * _WITH_JOKERS
        self._for_a_seat = _FACTS + _BLOCKS * self._streets
        self.observation_size = self._row_cards + self.seats * self._for_a_seat + self._streets + 2
        self._starts_by_observer = [self._starts_for(seat) for seat in range(self.seats)]

    def _checked(self, stacks: Iterable[int]) -> tuple[int, ...]:
        checked = Table(self._rules, stacks).stacks
        if len(checked) < 2 or not all(checked):
            raise ArgumentError("stacks must give two or more seats some chips")
        return checked

    def next_round(
        self, last: Table | None, game_id: int, stacks: Iterable[int] | None = None
    ) -> Table:
        chips = self._stacks if stacks is None else self._checked(stacks)
        if len(chips) != self.seats:
            raise ArgumentError(f"stacks must give chips for each of the {self.seats} seats")
        self._all_chips = sum(chips)
        table = last
        if table is None or table.turn is not None:
            table = Table(self._rules, chips, rng=game_id)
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
            self._shares,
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
            items[_WITH_JOKERS + code] = 1.0

        total = self._all_chips
        cards_at, facts_at = self._starts_by_observer[view.seat or 0]
        for number, seat in enumerate(view.seats):
            if seat is not None:
                start = facts_at[number]
                items[start + _CHIPS] = seat.chips / total
                items[start + _BET] = seat.bet / total
                items[start + _IN_HAND] = seat.in_hand
                for code in seat.shown.code_bytes or seat.up.code_bytes:
                    items[cards_at[number] + code] = 1.0
        items[facts_at[view.button or 0] + _BUTTON] = 1.0

        streets = self._streets
        drawers: list[int] = []
        last_raisers: dict[int, int] = {}
        for event in view.events:
            if type(event) is Acted:
                at_street = facts_at[event.seat] + _FACTS + event.street
                items[at_street + _PUT_IN * streets] += event.paid / total
                if type(event.action) is RaiseTo:
                    raises = at_street + _RAISES * streets
                    items[raises] = (1 + items[raises]) / 2  # Half way to 1 with each raise.
                    last_raisers[event.street] = at_street
            elif type(event) is Drew:
                column = _FACTS + _DRAWN * streets + drawers.count(event.seat)
                items[facts_at[event.seat] + column] = event.count / self._most_cards
                drawers.append(event.seat)
        for at_street in last_raisers.values():
            items[at_street + _RAISED_LAST * streets] = 1.0
        items[view.street - self._streets - 2] = 1.0
        items[-2] = view.pot / total
        items[-1] = view.legal_actions.to_call / total
        return observation

    def _starts_for(self, observer: int) -> tuple[list[int], list[int]]:
        """Return where each seat's cards start in an observation, and where its facts do."""
        places = [(seat - observer) % self.seats for seat in range(self.seats)]
        return (
            [(2 + place) * _WITH_JOKERS for place in places],
            [self._row_cards + place * self._for_a_seat for place in places],
        )

    def describe(self, view: View) -> str:
        lines = [f"Board: {view.board}  Pot: {view.pot}"]
        for number, seat in enumerate(view.seats):
            if seat is not None:
                cards = view.cards if number == view.seat else seat.shown or seat.up
                state = f"bet {seat.bet}" if seat.in_hand else "folded"
                lines.append(f"player_{number}: {seat.chips} chips, {state}  {cards}".rstrip())
        return "\n".join(lines)


@lru_cache(maxsize=4096)  # Every hand starts from the same stacks, so the same turns come again.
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
    choices: dict[int, object] = {_CALL: Call()}
    if can_fold:
        choices[_FOLD] = Fold()
    if least and most:
        choices[_FIRST_BET + len(shares)] = RaiseTo(most)
        for number, share in enumerate(shares, _FIRST_BET):
            amount = max(least, own_bet + to_call + int(share * (pot + to_call)))
            if amount < most:
                choices[number] = RaiseTo(amount)
    return choices


def _places_of(draw: Draw, held: list[Card]) -> list[int]:
    """Find a draw's cards in a sorted hand. Equal jokers lie side by side."""
    thrown = list(draw.cards)
    return [held.index(card) + thrown[:index].count(card) for index, card in enumerate(thrown)]
