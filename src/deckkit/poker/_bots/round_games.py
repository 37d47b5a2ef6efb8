"""The rounds of a heads-up hand, read from a view and laid out as small games to solve.

Player 0 is the one who acts first after the first round. An action is ``"fold"``, ``"call"`` or the
amount that is raised to.
"""

from __future__ import annotations

from collections.abc import Hashable
from typing import NamedTuple

from deckkit.cards import Cards
from deckkit.poker._bots.beliefs import Habit, habit_of
from deckkit.poker._bots.decisions import Leanings
from deckkit.poker._play.actions import RaiseTo
from deckkit.poker._play.betting import Betting
from deckkit.poker._play.events import Acted, Drew, Posted
from deckkit.poker._play.rules import Rules
from deckkit.poker._play.view import View
from deckkit.poker._solver.small_game import Choice, Ending, Line

AS_DEALT, WITH_BETTING_TO_COME = 0, 1
"""The two kinds of showdown."""

# Sizes are shares of the pot after a call.
_OPENS = (0.75,)
_BETS = (0.45, 1.0)
_RAISES = (0.9,)
_LARGEST_EARLY_ALL_IN = 2.5
"""A round's game knows nothing of later bets, so it would rather go all in than wait for them."""
_AS_GOOD_AS_ALL_IN = 0.7
_MOST_RAISES = 2
"""Before the one that is all in, and not counting an open."""
_STYLE_EFFECT = 3
"""How much a style's margin changes what a fold seems to win or lose."""


class RoundStart(NamedTuple):
    street: int
    first: int
    pot: int
    """Without any blinds."""
    stacks: tuple[int, int]
    """With any blinds."""
    blinds: tuple[int, int]


class RoundGame:
    """Lays out a few sizes for each player, and those that were really used."""

    def __init__(self, rules: Rules, start: RoundStart, bot: int, leanings: Leanings) -> None:
        self._rules, self._start, self._bot, self._leanings = rules, start, bot, leanings
        self.is_last = start.street + 1 == len(rules.variant.streets)

    def including(self, line: Line) -> Choice | None:
        """Return the game, or ``None`` if the rules do not allow that line between two players."""
        start = self._start
        betting = Betting(self._rules, list(start.stacks))
        betting.add_dead_money(start.pot)
        for player, blind in enumerate(start.blinds):
            betting.post_blind(player, blind)
        betting.open_round(start.street, start.first, max(start.blinds))
        return self._choice(betting, line, raises=0) if betting.waiting else None

    def _choice(self, betting: Betting, line: Line | None, raises: int) -> Choice:
        """``line`` is what really followed, or ``None`` if the hand did not come this way."""
        player = betting.waiting[0]
        legal = betting.legal_actions()
        actions: list[Hashable] = ["fold", "call"] if legal.to_call else ["call"]
        amounts = self._amounts(betting, raises, must_have_a_raise=line is not None)
        if line and isinstance(line[0], int):
            amounts.add(line[0])
        options: list[tuple[Hashable, Choice | Ending]] = []
        for action in actions + sorted(amounts):
            if action == "fold":
                options.append((action, self._fold_by(player, betting)))
                continue
            after = Betting(self._rules, [])
            after.copy_from(betting)
            if isinstance(action, int):
                after.raise_to(action)
            else:
                after.call(legal.to_call)
            rest = line[1:] if line and line[0] == action else None
            if after.waiting:
                options.append((action, self._choice(after, rest, raises + (action != "call"))))
            else:
                options.append((action, self._showdown(after)))
        return Choice(player, tuple(options))

    def _amounts(self, betting: Betting, raises: int, *, must_have_a_raise: bool) -> set[int]:
        legal = betting.legal_actions()
        player = betting.waiting[0]
        raises_left = _MOST_RAISES + any(self._start.blinds) - raises
        if legal.min_raise_to is None or legal.max_raise_to is None:
            return set()
        least = legal.min_raise_to
        most = max(least, min(legal.max_raise_to, betting.most_opposed(player)))
        if raises_left <= 0:
            return {most} if raises_left == 0 or must_have_a_raise else set()
        pot = betting.pot + legal.to_call
        sizes = _RAISES if raises else _OPENS if any(self._start.blinds) else _BETS
        wanted = [max(least, betting.bet_to_match + round(size * pot)) for size in sizes]
        amounts = {amount if amount < _AS_GOOD_AS_ALL_IN * most else most for amount in wanted}
        is_modest = most - betting.bet_to_match <= _LARGEST_EARLY_ALL_IN * pot
        # Allowing for the other player's all-in is what keeps strong hands among its checks.
        if player != self._bot or self.is_last or is_modest:
            amounts.add(most)
        return amounts

    def _fold_by(self, player: int, betting: Betting) -> Ending:
        leanings = self._leanings
        margin = leanings.call_margin if player == self._bot else leanings.bet_margin
        lost = (self._start.pot / 2 + betting.bets[player]) * (1 - _STYLE_EFFECT * margin)
        return Ending(lost if player else -lost)

    def _showdown(self, betting: Betting) -> Ending:
        goes_on = not self.is_last and all(betting.stacks)
        kind = WITH_BETTING_TO_COME if goes_on else AS_DEALT
        return Ending(self._start.pot / 2 + min(betting.bets), kind)


_LONGEST_LINE = 8


class Round(NamedTuple):
    """What the two players did in a round. Player 0 is the first from the button's left."""

    street: int
    board: Cards
    draws: tuple[int, ...]
    """How many cards each exchanged before it, if there was a draw."""
    start: RoundStart | None
    """``None`` if it cannot be solved, since others took part or it went on too long."""
    line: Line
    actors: tuple[int, ...]
    habits: tuple[Habit, ...]


def seats_in_hand(view: View) -> list[int]:
    """List those who have not folded, from the button's left."""
    left = (view.button or 0) + 1
    seats = [number for number, seat in enumerate(view.seats) if seat and seat.in_hand]
    return sorted(seats, key=lambda number: (number - left) % len(view.seats))


def read_rounds(view: View) -> tuple[int, tuple[Round, ...]] | None:
    """Return which player the viewer is, and each round; or ``None`` with more than two players."""
    seats = seats_in_hand(view)
    if len(seats) != 2 or view.seat is None:
        return None
    rounds = tuple(_read_round(view, seats, street) for street in range(view.street + 1))
    return seats.index(view.seat), rounds


def _read_round(view: View, seats: list[int], street: int) -> Round:
    since = [event for event in view.events if type(event) is Acted and event.street >= street]
    during = [acted for acted in since if acted.street == street]
    line: list[int | str] = []
    actors, habits = [], []
    is_raised = False
    for acted in during:
        action = acted.action
        if acted.seat in seats:
            line.append(action.amount if isinstance(action, RaiseTo) else "call")
            actors.append(seats.index(acted.seat))
            habits.append(habit_of(acted, is_raised=is_raised))
        is_raised |= isinstance(action, RaiseTo)

    start = None
    if len(line) <= _LONGEST_LINE and all(acted.seat in seats for acted in since):
        posted = [event for event in view.events if type(event) is Posted and street == 0]
        blinds = [
            sum(post.amount for post in posted if post.seat == seat and post.kind == "blind")
            for seat in seats
        ]
        chips_now = {number: seat.chips for number, seat in enumerate(view.seats) if seat}
        stacks = [
            chips_now[seat] + blind + sum(acted.paid for acted in since if acted.seat == seat)
            for seat, blind in zip(seats, blinds, strict=True)
        ]
        first = actors[0] if actors else int(view.turn == seats[1])
        pot = (during[0].pot if during else view.pot) - sum(blinds)
        start = RoundStart(street, first, pot, (stacks[0], stacks[1]), (blinds[0], blinds[1]))

    drew = {event.seat: event.count for event in view.events if type(event) is Drew}
    draws = tuple(drew[seat] for seat in seats) if street and drew else ()
    shown = sum(earlier.board for earlier in view.rules.variant.streets[: street + 1])
    return Round(
        street, view.board[:shown], draws, start, tuple(line), tuple(actors), tuple(habits)
    )
