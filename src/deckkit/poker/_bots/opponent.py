"""A computer poker player."""

from __future__ import annotations

import zlib
from typing import Literal, NamedTuple, TypeAlias

import attrs
import numpy as np

from deckkit._support.checks import quote, unknown_name
from deckkit.arrays import FloatArray
from deckkit.errors import ArgumentError, IllegalActionError
from deckkit.poker._bots.beliefs import Beliefs, BoardBeliefs, DrawBeliefs, standing
from deckkit.poker._play.actions import CALL, FOLD, Action, RaiseTo
from deckkit.poker._play.events import Acted, BoardDealt, Drew
from deckkit.poker._play.rules import board_sizes
from deckkit.poker._play.view import View
from deckkit.randomness import Purpose, RandomStream, RngLike, side_stream, to_game_id

Style: TypeAlias = Literal["balanced", "tight", "loose", "aggressive"]
Reason: TypeAlias = Literal["value", "bluff", "call", "check", "fold", "draw"]


class _Temper(NamedTuple):
    bet_margin: float
    call_margin: float
    bluffing: float


_TEMPERS = {
    "balanced": _Temper(0, 0, 1),
    "tight": _Temper(0.05, 0.04, 0.6),
    "loose": _Temper(-0.03, -0.05, 1),
    "aggressive": _Temper(-0.08, 0, 1.3),
}
_SIZES = (0.5, 0.75, 1.0)
# The chance of being ahead that it takes to open the first round, to bet, and to raise.
_TO_OPEN, _TO_BET, _TO_RAISE = 0.38, 0.68, 0.93
_POSITION_MARGIN = 0.03
# Its picture of its own range holds more value hands than it really has; measured in self-play.
_BLUFF_SCALE = 0.75
_DEFENCE_ODDS = 0.9
# With betting still to come, a hand does not always get to show down its equity.
_REALISED = {True: 0.95, False: 0.82}


@attrs.frozen
class Decision:
    """An action, and why."""

    action: Action
    reason: Reason
    """A ``"bluff"`` before the last round of betting is a semi-bluff."""
    equity: float
    """Its estimate, against the ranges that the betting suggests."""


class Opponent:
    """A bot for every game of :class:`Table`, which decides from its view alone.

    It has no memory, and its random numbers come from ``rng`` and the view, so the same view always
    gets the same answer and it never moves the cards.

    >>> table = poker.Table(poker.Rules(), [200, 200], deck=Deck.stacked("7c As 2d Ad"))
    >>> table.deal()
    >>> poker.Opponent("tight", rng=1).decide(table.view(1)).reason
    'value'
    """

    def __init__(self, style: Style = "balanced", *, rng: RngLike = None) -> None:
        if not isinstance(style, str) or style not in _TEMPERS:
            raise ArgumentError(unknown_name("style", style, _TEMPERS))
        self._style, self._temper, self._id = style, _TEMPERS[style], to_game_id(rng)

    def __call__(self, view: View, /) -> Action:
        return self.decide(view).action

    def __repr__(self) -> str:
        return f"Opponent({self._style!r})"

    def decide(self, view: View) -> Decision:
        """Return the action with its reason."""
        if not isinstance(view, View):
            raise ArgumentError(
                f"expected a view, such as table.view(table.turn), not {quote(view)}"
            )
        legal, me = view.legal_actions, view.seat
        if me is None or not legal:
            raise IllegalActionError("it is not this seat's turn")
        situation = f"{view.cards}/{view.board}/{view.pot}/{len(view.events)}/{view.seats}"
        random = side_stream(self._id, Purpose.BOT, zlib.crc32(situation.encode(errors="replace")))
        beliefs = (DrawBeliefs if view.rules.game == "draw" else BoardBeliefs)(view, random)
        others = [
            index for index, seat in enumerate(view.seats) if seat and seat.in_hand and index != me
        ]
        ranges = [beliefs.range_of(seat) for seat in others]
        if legal.draws and isinstance(beliefs, DrawBeliefs):
            equities = np.prod(
                [beliefs.equities(weights, list(legal.draws)) for weights in ranges], axis=0
            )
            return Decision(legal.draws[equities.argmax()], "draw", float(equities.max()))

        # Those who have not yet matched the bet may well fold.
        level = max(seat.bet for seat in view.seats if seat)
        staying = [
            1 if seat and (seat.bet == level or not seat.chips) else 0.5
            for seat in map(view.seats.__getitem__, others)
        ]
        equity = float(
            np.prod(
                [
                    beliefs.equity(weights) ** power
                    for weights, power in zip(ranges, staying, strict=True)
                ]
            )
        )
        in_position = all(_acts_before(view, seat, me) for seat in others)
        if bet := self._bet(view, me, beliefs, ranges, in_position, random):
            return Decision(*bet, equity)
        if not legal.to_call:
            return Decision(CALL, "check", equity)
        worth = (
            equity
            if _is_last_round(view) or _ends_betting(view, me, others)
            else equity * _REALISED[in_position]
        )
        odds = legal.to_call / (_pot_within_reach(view, me) + legal.to_call)
        # Folding more of its range than this would let any two cards bet at a profit.
        foldable = odds / (1 - odds) * len(others)
        must_defend = standing(beliefs.scores(view.street), beliefs.range_of(me))[0] > foldable
        if worth >= odds * (_DEFENCE_ODDS if must_defend else 1) + self._temper.call_margin:
            return Decision(CALL, "call", equity)
        return Decision(FOLD, "fold", equity)

    def _bet(
        self,
        view: View,
        me: int,
        beliefs: Beliefs,
        ranges: list[FloatArray],
        in_position: bool,
        random: RandomStream,
    ) -> tuple[RaiseTo, Reason] | None:
        legal = view.legal_actions
        if legal.min_raise_to is None or legal.max_raise_to is None:
            return None
        # The size is picked before the hand is looked at, so it tells nothing.
        called, pot = _bet_of(view, me) + legal.to_call, view.pot + legal.to_call
        wanted = called + round(_SIZES[random.below(len(_SIZES))] * pot)
        amount = min(max(wanted, legal.min_raise_to), legal.max_raise_to)
        size = (amount - called) / pot

        scores = beliefs.scores(view.street)
        ahead = np.prod([standing(scores, weights) for weights in ranges], axis=0)
        is_unopened = not view.street and legal.to_call
        needed = _TO_RAISE if _is_raised(view) else _TO_OPEN if is_unopened else _TO_BET
        is_value = ahead > needed + self._temper.bet_margin - _POSITION_MARGIN * in_position
        if is_value[0]:
            return RaiseTo(amount), "value"

        if _is_raised(view) and not _is_last_round(view) and random.below(2):
            return None  # Half of the semi-bluffing hands call or fold instead.
        # With size / (1 + size) bluffs to each value bet, a call breaks even.
        own = beliefs.range_of(me)
        room = (
            own[is_value].sum()
            * size
            / (1 + size)
            * _BLUFF_SCALE
            * self._temper.bluffing
            / len(ranges)
        )
        promise = (
            -ahead
            if _is_last_round(view)
            else standing(scores, own) - standing(beliefs.made, own) + 0.1 * ahead
        )
        rivals = own * ~is_value
        place = (
            rivals[promise > promise[0]].sum()
            + rivals[promise == promise[0]].sum() * random.below(100) / 100
        )
        return (RaiseTo(amount), "bluff") if place < room else None


def _bet_of(view: View, seat: int) -> int:
    place = view.seats[seat]
    return place.bet if place else 0


def _is_last_round(view: View) -> bool:
    return view.street + 1 == len(board_sizes(view.rules))


def _is_raised(view: View) -> bool:
    for event in reversed(view.events):
        if isinstance(event, BoardDealt | Drew):
            break
        if isinstance(event, Acted) and isinstance(event.action, RaiseTo):
            return True
    return False


def _acts_before(view: View, seat: int, other: int) -> bool:
    """In the later rounds, which start from the button's left."""
    first = (view.button or 0) + 1
    return (seat - first) % len(view.seats) < (other - first) % len(view.seats)


def _ends_betting(view: View, me: int, others: list[int]) -> bool:
    chips = [seat.chips if seat else 0 for seat in view.seats]
    return chips[me] == view.legal_actions.to_call or not any(chips[seat] for seat in others)


def _pot_within_reach(view: View, me: int) -> int:
    """A short stack cannot win the part of a bet that it does not match."""
    matched = _bet_of(view, me) + view.legal_actions.to_call
    return view.pot - sum(max(0, seat.bet - matched) for seat in view.seats if seat)
