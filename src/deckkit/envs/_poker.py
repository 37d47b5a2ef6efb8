"""Poker as numbers. Seats are counted from the observer, to the left."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING

import numpy as np

from deckkit import poker
from deckkit._support.checks import list_at_most, quote, real_number
from deckkit.cards import Card
from deckkit.envs._coding import CARDS, Coding, mark_cards
from deckkit.errors import ArgumentError

if TYPE_CHECKING:
    from numpy.typing import NDArray

_FOLD, _CALL, _FIRST_BET = range(3)
_MOST_BETS = 50
_USUAL_DEPTH = 100
_WITH_JOKERS = CARDS + 2
# What is given for each seat, before its chips on each street and its draws.
_CHIPS, _BET, _IN_HAND, _BUTTON, _FACTS = range(5)


class PokerCoding(Coding):
    def __init__(
        self, rules: object, stacks: Iterable[int] | None, bets: Iterable[float] | None
    ) -> None:
        if not isinstance(rules, poker.Rules | None):
            raise ArgumentError(f"expected poker Rules, not {quote(rules)}")
        self._rules = rules = rules or poker.Rules()
        self._unit = rules.blinds[1] or rules.min_bet or 2 * rules.bring_in or rules.ante
        table = poker.Table(rules, [_USUAL_DEPTH * self._unit] * 2 if stacks is None else stacks)
        self._stacks = table.stacks
        if len(self._stacks) < 2 or not all(self._stacks):
            raise ArgumentError("stacks must give two or more seats some chips")
        if not isinstance(bets, Iterable | None):
            raise ArgumentError(f"bets must be a list of shares of the pot, not {quote(bets)}")
        shares = list_at_most("bets", (0.5, 1) if bets is None else bets, _MOST_BETS)
        self._shares = [real_number("each of the bets", share, 0, 100) for share in shares]
        self.seats = len(self._stacks)
        self._all_chips = sum(self._stacks)
        streets = rules.variant.streets
        self._streets = len(streets)
        self._most_cards = sum(street.down + street.up for street in streets)
        has_draws = any(street.draw or street.discard for street in streets)
        self._first_draw = _FIRST_BET + len(self._shares) + 1
        self.actions = self._first_draw + has_draws * 2**self._most_cards
        self._row_cards = (2 + self.seats) * _WITH_JOKERS
        self._for_a_seat = _FACTS + 2 * self._streets
        self.observation_size = self._row_cards + self.seats * self._for_a_seat + self._streets + 2

    def next_round(self, last: poker.Table | None, game_id: int) -> poker.Table:
        table = last
        if table is None or table.turn is not None:
            table = poker.Table(self._rules, self._stacks, rng=game_id)
        else:  # Every hand starts with the same stacks, and the button moves on.
            for seat, chips in enumerate(self._stacks):
                table.leave(seat)
                table.join(chips)
        table.deal()
        return table

    def reward_unit(self) -> float:
        return self._unit

    def choices(self, view: poker.View) -> dict[int, object]:
        legal = view.legal_actions
        if legal.draws:
            held = list(view.cards.sorted())
            return {
                self._first_draw + sum(1 << place for place in _places_of(draw, held)): draw
                for draw in legal.draws
            }
        choices: dict[int, object] = {_CALL: poker.Call()}
        if legal.can_fold:
            choices[_FOLD] = poker.Fold()
        own = view.seats[view.seat or 0]
        if own and legal.min_raise_to and legal.max_raise_to:
            choices[self._first_draw - 1] = poker.RaiseTo(legal.max_raise_to)
            for number, share in enumerate(self._shares, _FIRST_BET):
                amount = own.bet + legal.to_call + int(share * (view.pot + legal.to_call))
                if (amount := max(amount, legal.min_raise_to)) < legal.max_raise_to:
                    choices[number] = poker.RaiseTo(amount)
        return choices

    def observe(self, view: poker.View) -> NDArray[np.float32]:
        observation = np.zeros(self.observation_size, np.float32)
        mark_cards(observation, view.cards)
        mark_cards(observation[_WITH_JOKERS:], view.board)
        own, total = view.seat or 0, self._all_chips
        places = [(seat - own) % self.seats for seat in range(self.seats)]
        facts = [[0.0] * self._for_a_seat for _ in places]
        for number, seat in enumerate(view.seats):
            if seat is not None:
                place = places[number]
                facts[place][:_FACTS] = (
                    seat.chips / total,
                    seat.bet / total,
                    seat.in_hand,
                    number == view.button,
                )
                if seat.up or seat.shown:
                    mark_cards(observation[(2 + place) * _WITH_JOKERS :], seat.shown or seat.up)
        draws_made = [0] * self.seats
        for event in view.events:
            if type(event) is poker.Acted:
                facts[places[event.seat]][_FACTS + event.street] += event.paid / total
            elif type(event) is poker.Drew:
                column = _FACTS + self._streets + draws_made[event.seat]
                facts[places[event.seat]][column] = event.count / self._most_cards
                draws_made[event.seat] += 1
        last = [0.0] * self._streets + [view.pot / total, view.legal_actions.to_call / total]
        last[view.street] = 1
        observation[self._row_cards :] = [fact for row in facts for fact in row] + last
        return observation

    def describe(self, view: poker.View) -> str:
        lines = [f"Board: {view.board}  Pot: {view.pot}"]
        for number, seat in enumerate(view.seats):
            if seat is not None:
                cards = view.cards if number == view.seat else seat.shown or seat.up
                state = f"bet {seat.bet}" if seat.in_hand else "folded"
                lines.append(f"player_{number}: {seat.chips} chips, {state}  {cards}".rstrip())
        return "\n".join(lines)


def _places_of(draw: poker.Draw, held: list[Card]) -> list[int]:
    """Find a draw's cards in a sorted hand. Equal jokers lie side by side."""
    thrown = list(draw.cards)
    return [held.index(card) + thrown[:index].count(card) for index, card in enumerate(thrown)]
