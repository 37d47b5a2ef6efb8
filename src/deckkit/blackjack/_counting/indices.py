"""Index plays for any count and rules, from exact values and without sampling.

A count says how far the mean tag of the unseen cards is from a full shoe's: call that the *tilt*.
The likeliest cards for a tilt differ from the full shoe in proportion to their tags. So a dozen
such shoes are solved, which gives each choice's margin as a curve over the tilt. That curve is then
summed over every depth of the shoe and every running count there, by the count that a player would
call it. The index is the count at which switching gains most.
"""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from deckkit._support import blocks
from deckkit._support.blocks import Progress
from deckkit.arrays import FloatArray, IntArray
from deckkit.blackjack._counting import counting
from deckkit.blackjack._counting.count_quality import tags_of_pack
from deckkit.blackjack._counting.counting import LARGEST_COUNT, Count, CountLike, Ramp, RampLike
from deckkit.blackjack._counting.index_plays import MOST_INDICES, Deviation, choice_of
from deckkit.blackjack._exact.basic_strategy import basic_strategy
from deckkit.blackjack._exact.chart_choices import Choice, Measure, measure_choices
from deckkit.blackjack._house import rulings
from deckkit.blackjack._house.rules import Rules, checked_rules
from deckkit.blackjack._house.rulings import VALUE_LABELS
from deckkit.blackjack._house.shoe import full_shoe
from deckkit.errors import ArgumentError

_STEPS = (0.05, 0.1, 0.17, 0.26, 0.4, 0.6)
_CHANGES = (*(-step for step in reversed(_STEPS)), 0, *_STEPS)
"""In each solved shoe, the share by which the cards with the most extreme tag have changed."""
_DEPTHS = 40
_RUNNING_COUNTS = 100  # The most at each depth.
_WIDEST_SWING = 5  # In standard deviations.
_FACE_UP = 4  # About how many cards a player has seen of the round, when deciding.
_LEAST_UNSEEN = 8
_LEAST_GAIN = 1e-6
"""For each unit of the average bet. A play that adds less is left out."""


def indices(
    rules: Rules,
    count: CountLike = "hi-lo",
    *,
    bets: RampLike | None = None,
    workers: int = 1,
    progress: Progress | None = None,
) -> tuple[Deviation, ...]:
    """Work out the index plays for a count and some rules, the most valuable first.

    They depart from :func:`basic_strategy`, and suit the rules' penetration and the count's way of
    rounding. Each has a :attr:`~Deviation.gain`, for flat bets or else for ``bets``. Those change
    the order and which plays are worth listing, but no index. See :ref:`the method <index-method>`.

    >>> from deckkit import blackjack as bj
    >>> for play in bj.indices(bj.Rules(), "hi-lo", bets={2: 4, 4: 8})[:2]:
    ...     print(play.hand, "v", play.upcard, play.at_or_above, "from", play.index)
    insurance v A insure from 3
    16 v T stand from 0
    """
    rules = checked_rules(rules)
    system = counting.to_count(count)
    ramp = counting.to_ramp({} if bets is None else bets)
    tags = _Tags(rules, system)
    states = _shoe_states(rules, system, tags, ramp)
    chart = basic_strategy(rules)
    shoes = [tags.tilted_shoe(change) for change in _CHANGES]

    def measure(index: int, _stop: int) -> dict[Choice, Measure]:
        return measure_choices(rules, chart, shoes[index])

    measured = list(blocks.in_blocks(measure, len(shoes), 1, workers, progress))
    plays = []
    for choice in measured[_CHANGES.index(0)]:
        curve = [
            (shoe, found[choice])
            for shoe, found in zip(shoes, measured, strict=True)
            if choice in found
        ]
        plays.append(_best_play(choice, states, _gains_at(states, tags, curve)))
    least_gain = _LEAST_GAIN * np.average(states.bets, weights=states.chances)
    plays.sort(key=lambda play: -(play.gain or 0))
    return tuple(_without_clashes([play for play in plays if (play.gain or 0) > least_gain]))


class _Tags:
    """A count's whole tags, less their mean, so that a full shoe has no tilt."""

    def __init__(self, rules: Rules, count: Count) -> None:
        by_card, value_indices = tags_of_pack(
            counting.whole_tags(count, rules.ten_spots).by_code, rules
        )
        if not by_card.std():
            raise ArgumentError(
                "a count whose tags are all equal says nothing, so it has no indices"
            )
        self.mean = float(by_card.mean())
        self.variance = float(by_card.var())
        self.shoe = np.array(full_shoe(rules), float)
        self.by_value = np.bincount(value_indices, by_card) / np.bincount(value_indices) - self.mean
        self._most_extreme = np.abs(by_card - self.mean).max()

    def tilted_shoe(self, change: float) -> FloatArray:
        shoe: FloatArray = self.shoe * (1 + change * self.by_value / self._most_extreme)
        return shoe

    def tilt_of(self, shoe: FloatArray) -> float:
        """Return the tilt of one of those shoes, counting its cards' colours too."""
        full_tilt = (self.shoe * self.by_value**2).sum() / self.shoe.sum()
        by_values = float(shoe @ self.by_value / shoe.sum())
        return by_values * self.variance / full_tilt if full_tilt else 0.0


class _ShoeStates(NamedTuple):
    """The states of the shoe at which a player may have to decide, with an item for each."""

    unseen: FloatArray
    excess: FloatArray
    """The sum over the unseen cards of their tags less the mean tag."""
    spread: FloatArray
    """The standard deviation of the excess before the round's cards came."""
    spacing: FloatArray
    """How many running counts the item stands for."""
    counts: IntArray
    """The count that the player goes by."""
    bets: FloatArray

    @property
    def chances(self) -> FloatArray:
        return self.density(self.excess)

    def density(self, excess: FloatArray) -> FloatArray:
        """Return the chance of each item, given what its excess was before the round."""
        normal = np.exp(-((excess / self.spread) ** 2) / 2) / self.spread / np.sqrt(2 * np.pi)
        chances: FloatArray = normal * self.spacing / _DEPTHS
        return chances


def _shoe_states(rules: Rules, count: Count, tags: _Tags, ramp: Ramp) -> _ShoeStates:
    size = int(tags.shoe.sum())
    deepest = min(rulings.cut_card(rules, size), size - _FACE_UP - _LEAST_UNSEEN)
    if deepest <= _FACE_UP:
        raise ArgumentError(
            f"with penetration={rules.penetration:g} every round follows a shuffle, so a count "
            "has nothing to go by"
        )
    whole = counting.whole_tags(count, rules.ten_spots)
    columns = []
    for depth in (np.arange(_DEPTHS) + 0.5) * deepest / _DEPTHS:
        dealt = max(1, round(depth))
        spread = np.sqrt(tags.variance * dealt * (size - dealt) / (size - 1))
        unseen = size - dealt - _FACE_UP
        usual = whole.start(rules.decks) + tags.mean * (size - unseen)
        swing = _WIDEST_SWING * np.sqrt(spread**2 + _FACE_UP * tags.variance)
        spacing = np.ceil(2 * swing / _RUNNING_COUNTS)
        running = np.arange(np.floor(usual - swing), usual + swing, spacing)
        counts = counting.rounded_count(count, running, counting.divisors(count, whole, unseen))
        columns.append(np.broadcast_arrays(unseen, usual - running, spread, spacing, counts))
    unseen_cards, excess, spreads, spacings, counts = map(
        np.concatenate, zip(*columns, strict=True)
    )
    counts = counts.clip(-LARGEST_COUNT, LARGEST_COUNT)
    bets = np.array([ramp(called) * ramp.hands_at(called) for called in counts.tolist()])
    return _ShoeStates(unseen_cards, excess, spreads, spacings, counts, bets)


def _gains_at(
    states: _ShoeStates, tags: _Tags, curve: list[tuple[FloatArray, Measure]]
) -> FloatArray:
    """Return what taking a choice's action in each state adds to an average round's unit bet."""
    size = tags.shoe.sum()
    tilts = np.array([tags.tilt_of(shoe) for shoe, _ in curve])
    chances, margins, face_up = (
        np.array(column) for column in zip(*(found for _, found in curve), strict=True)
    )
    # The count includes the cards on the table, so a margin goes by the tilt of what they leave.
    own_excess = face_up @ tags.by_value
    tilts_left = (tilts * size - own_excess) / (size - face_up.sum(axis=1))
    margin = np.interp(states.excess / states.unseen, tilts_left, margins)

    excess_before = states.excess + own_excess[len(curve) // 2]
    chance = np.interp(excess_before / (states.unseen + _FACE_UP), tilts, chances)
    gains: FloatArray = states.density(excess_before) * chance * margin
    return gains


def _best_play(choice: Choice, states: _ShoeStates, gains: FloatArray) -> Deviation:
    """Find the index that gains most, with the action at or above it or else below it."""
    counts, groups = np.unique(states.counts, return_inverse=True)
    by_count = np.bincount(groups, gains)
    below = by_count.cumsum() - by_count
    from_there_up = by_count.sum() - below
    is_upward = from_there_up.max() >= below.max()
    index = counts[from_there_up.argmax() if is_upward else below.argmax()]

    takes_it = (states.counts >= index) == is_upward
    switches = takes_it.astype(int) - choice.chart_takes_it
    gain = float((switches * gains) @ states.bets)
    actions = (choice.action, choice.otherwise) if is_upward else (choice.otherwise, choice.action)
    return Deviation(_label(choice), VALUE_LABELS[choice.upcard], int(index), *actions, gain=gain)


def _label(choice: Choice) -> str:
    row = choice.row
    if row is None:
        return "insurance"
    if row.kind == "pair":
        return f"{row.hand} {row.hand}"
    return str(row) if row.is_soft else row.hand


def _without_clashes(plays: list[Deviation]) -> Iterator[Deviation]:
    """Keep the first play for each choice, and no more different indices than a counter takes."""
    settled = set()
    used_indices: set[int] = set()
    for play in plays:
        has_room = play.index in used_indices or len(used_indices) < MOST_INDICES
        if choice_of(play) not in settled and has_room:
            settled.add(choice_of(play))
            used_indices.add(play.index)
            yield play
