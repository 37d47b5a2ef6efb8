"""The host of a poker table."""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from fractions import Fraction
from typing import Any

import attrs

from deckkit import poker
from deckkit._core.base_game import use_system_entropy
from deckkit._core.picture import Area, Picture
from deckkit._frontends.games.poker import Narrator, draw_rule, hand_name, raise_by_pot
from deckkit._frontends.hosts.host import ChipsHost, Control, Entrant
from deckkit._frontends.wording import Line, Wording, written
from deckkit.errors import NotEnoughCardsError, RulesError

_MOST_SEATS = 9
_BETS_IN_A_BUY_IN = 100
_LARGEST_BUY_IN = 10**12
"""Far below the largest whole number that a page can hold exactly."""
_SHARES_OF_THE_POT = {"½ pot": 0.5, "¾ pot": 0.75, "pot": 1.0}


class PokerHost(ChipsHost):
    round_name = "hand"
    fewest_players = 2

    def new_game(self, rules: poker.Rules) -> poker.Table:
        if self.buy_in(rules) > _LARGEST_BUY_IN:
            most = _LARGEST_BUY_IN // _BETS_IN_A_BUY_IN
            raise RulesError(f"a blind, an ante or a least bet can be at most {most:,} here")
        table = poker.Table(rules, [0] * self.fewest_players)
        with suppress(NotEnoughCardsError):  # Some games serve fewer.
            while len(table.stacks) < _MOST_SEATS:
                table.join(0)
        use_system_entropy(table)
        return table

    def summary(self, rules: poker.Rules) -> str:
        return str(rules)

    def buy_in(self, rules: poker.Rules) -> Fraction:
        forced = (*rules.blinds, *rules.straddles, rules.ante, rules.big_blind_ante, rules.bring_in)
        return Fraction(_BETS_IN_A_BUY_IN * max(*forced, rules.min_bet or 1))

    def least_chips(self, rules: poker.Rules) -> Fraction:
        return Fraction(1)

    def deal(self, game: poker.Table, entrants: Mapping[int, Entrant]) -> None:
        playing = {seat: int(one.chips) for seat, one in entrants.items() if one.wager is not None}
        for seat, chips in enumerate(game.stacks):
            if chips != playing.get(seat, 0):
                game.leave(seat)
                game.join(playing.get(seat, 0))
        game.deal()

    def plain_move(self, view: poker.View) -> str:
        legal = view.legal_actions
        return str(legal.draws[0]) if legal.draws else "fold" if legal.can_fold else "call"

    def picture(self, view: poker.View) -> Picture:
        """Name the hands that the viewer can see whole, and mark those that have won."""
        picture = view.picture()
        winners = {event.seat for event in view.events if isinstance(event, poker.Won)}

        def with_name(area: Area) -> Area:
            seat = None if area.seat is None else view.seats[area.seat]
            if seat is None or area.name != "hand" or not area.cards:
                return area
            cards = view.cards if area.seat == view.seat else seat.shown
            name = hand_name(view.rules, cards, view.board)
            return attrs.evolve(area, note=name, is_marked=area.seat in winners)

        # Stud has no button that matters, and the result of a seat is shown for any game.
        left_out = {"won", "dealer"} if view.rules.variant.has_bring_in else {"won"}
        facts = [
            attrs.evolve(fact, name="folded") if fact.name == "out of the hand" else fact
            for fact in picture.facts
            if fact.name not in left_out
        ]
        areas = tuple(map(with_name, picture.areas))
        return attrs.evolve(picture, areas=areas, facts=tuple(facts))

    def controls(self, view: poker.View, picture: Picture, wording: Wording) -> Iterator[Control]:
        draws = iter(view.legal_actions.draws)
        for choice in picture.choices:
            if choice.amounts is not None:
                yield Control(choice, choice.text, "r", _raise_sizes(view, *choice.amounts))
            elif view.legal_actions.draws:
                yield Control(choice, self.label(view, next(draws), wording))
            else:
                yield Control(choice, choice.text, "f" if choice.text == "fold" else "c")

    def label(self, view: poker.View, action: Any, wording: Wording) -> str:
        to_call = view.legal_actions.to_call
        match action:
            case poker.Draw(cards):
                return f"discard {written(cards)}" if cards else "keep all your cards"
            case poker.Call():
                return f"call {to_call}" if to_call else "check"
        return str(action)

    def prompt(self, view: poker.View) -> str:
        return draw_rule(view.legal_actions) if view.legal_actions.draws else ""

    def lines(self, view: poker.View, wording: Wording) -> Iterator[Line | None]:
        narrator = Narrator(view.rules, list(wording.names.values()))
        return map(narrator.line_for, view.events)

    def hint(self, view: poker.View, wording: Wording) -> tuple[str, str]:
        decision = poker.Opponent().decide(view)
        label = self.label(view, decision.action, wording)
        return f"Hint: {label}. Your equity is about {decision.equity:.0%}.", str(decision.action)


def _raise_sizes(view: poker.View, least: int, most: int) -> list[tuple[str, int]]:
    """List the usual raises, each amount once. A fixed limit has none to choose from."""
    own = view.seats[view.seat or 0]
    names = {raise_by_pot(view, share): name for name, share in _SHARES_OF_THE_POT.items()}
    names[least] = "min"
    if own and most == own.bet + own.chips:
        names[most] = "all in"
    return [(names[amount], amount) for amount in sorted(names)] if least < most else []
