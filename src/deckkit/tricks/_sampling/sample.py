"""Dealing a plan's free cards, and playing that deal up to the view."""

from __future__ import annotations

from collections.abc import Sequence
from random import Random
from typing import Any

from deckkit._core.event_log import EVERYONE, EventLog
from deckkit.cards import Cards
from deckkit.errors import ArgumentError, DeckkitError
from deckkit.randomness import RngLike, to_game_id
from deckkit.tricks._engine import Engine
from deckkit.tricks._hand_record import SeatKnowledge, knowledge_in
from deckkit.tricks._sampling.search import AnyGame, Plan, find_plan, renamed
from deckkit.tricks._view import View

_MOST_PLANS = 1000
_DEALS_TO_TRY_A_PLAN = 2
_DEALS_FOR_A_PLAN = 20
_CALLED_FOR_EACH_CARD = ("play", "after_trick", "announce", "ask")


def sample_game(view: View[Any, Any], rng: RngLike) -> Any:
    """Return a game of the view's own class that fits the view."""
    events: Any = view.events
    knowledge, game_id = knowledge_in(events), to_game_id(rng)
    if not knowledge.holdings:
        return knowledge.start.kind._standing_at(knowledge.start, view.rules, game_id)
    random = Random(game_id)
    # The first plan is the same for every sample, so that a sample depends on its rng alone.
    if events.plan is None:
        events.plan = _some_plan(view, knowledge, Random(0))
    sampler: _Sampler = events.plan
    if not sampler.plan.is_reusable:
        sampler = _some_plan(view, knowledge, random)
    for _ in range(_MOST_PLANS // _DEALS_FOR_A_PLAN):
        for _ in range(_DEALS_FOR_A_PLAN):
            if game := sampler.attempt(view, random, game_id):
                return game
        sampler = _some_plan(view, knowledge, random)
    raise _cannot_sample(knowledge)


def _some_plan(view: View[Any, Any], knowledge: SeatKnowledge, random: Random) -> _Sampler:
    for _ in range(_MOST_PLANS):
        if plan := find_plan(view, knowledge, random):
            sampler = _Sampler(plan, knowledge)
            # A card that was in the right slot by luck is not fixed, and then most deals fail.
            if any(sampler.attempt(view, random, 0) for _ in range(_DEALS_TO_TRY_A_PLAN)):
                return sampler
    raise _cannot_sample(knowledge)


def _cannot_sample(knowledge: SeatKnowledge) -> ArgumentError:
    return ArgumentError(
        f"no deal was found that leads to this view of {knowledge.start.kind.__name__}: a game "
        "must change only in its hooks, take no random numbers of its own, and name in its "
        "events the cards that it shows"
    )


class _Sampler:
    def __init__(self, plan: Plan, knowledge: SeatKnowledge) -> None:
        self.plan, self._start = plan, knowledge.start
        self._plays = [step for step in plan.steps if step.is_play]
        self._decisions = plan.steps[: len(plan.steps) - len(self._plays)]
        kind = knowledge.start.kind
        self._can_skip_plays = not any(step.is_play for step in self._decisions) and all(
            getattr(kind, name) is getattr(Engine, name) for name in _CALLED_FOR_EACH_CARD
        )
        self._played_by = {
            seat: Cards([step.action for step in self._plays if step.seat == seat])
            for seat in {step.seat for step in self._plays}
        }
        self._later_log: EventLog[object] = EventLog()

    def attempt(self, view: View[Any, Any], random: Random, game_id: int) -> AnyGame | None:
        """Return a game, unless this deal does not fit after all."""
        deal = self.plan.deal.copy()
        self.plan.filler.fill(deal, random)
        new_codes = dict(zip(self.plan.deal, deal, strict=True))
        game: AnyGame = self._start.kind._standing_at(self._start, view.rules, game_id)
        skips_plays = self._can_skip_plays and self._plays and view.turn is not None
        steps = self._decisions if skips_plays else self.plan.steps
        actions = [
            renamed(step.action, new_codes) if step.follows_cards else step.action for step in steps
        ]
        game._foresee(actions[: len(self._decisions)])
        try:
            game._deal_sampled(self._start, deal)
            for step, action in zip(steps, actions, strict=True):
                if game.turn != step.seat:
                    return None
                game.play(action)
            fits = self._skip_plays(game, view) if skips_plays else game.view(view.seat) == view
        except DeckkitError:
            return None
        return game if fits else None

    def _skip_plays(self, game: AnyGame, view: View[Any, Any]) -> bool:
        """Go from the first lead to the view at once, since no hook runs between the two."""
        hand = game._this_round
        seen = hand.log.seen_by(view.seat)
        if game.turn != self._plays[0].seat or seen != view.events[: len(seen)]:
            return False
        for seat, cards in self._played_by.items():
            game.hands[seat] -= cards
        if view.seat is not None and sorted(game.hands[view.seat].code_bytes) != sorted(
            view.cards.code_bytes
        ):
            return False
        hand.log += self._entries_for(view.events[len(seen) :])
        hand.tricks, hand.trick = view.tricks, view.trick
        hand.ask_for_card(view.turn or 0, game)
        return True

    def _entries_for(self, events: Sequence[object]) -> EventLog[object]:
        if not self._later_log:
            log: EventLog[object] = EventLog()
            for event in events:
                log.append_event(EVERYONE, event)
            self._later_log = log
        return self._later_log
