"""Exact values of a dealer's hand, a player's hand and a whole round."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from functools import lru_cache, partial
from itertools import combinations_with_replacement

import attrs
import numpy as np

from deckkit._support import blocks
from deckkit._support.blocks import Progress
from deckkit._support.checks import quote
from deckkit.arrays import IntArray
from deckkit.blackjack._exact import dealer_odds, run_out_risk, splits
from deckkit.blackjack._exact.dealer_odds import BLACKJACK, BUST, OUTCOMES
from deckkit.blackjack._exact.hand_tree import ONE_CARD
from deckkit.blackjack._exact.solver import Solver, payoffs, split_risk
from deckkit.blackjack._house import rulings
from deckkit.blackjack._house.enums import Action, Phase
from deckkit.blackjack._house.hand import Hand
from deckkit.blackjack._house.parsing import RanksLike, read_ranks, read_value, shoe_with
from deckkit.blackjack._house.rules import Rules, checked_rules
from deckkit.blackjack._house.rulings import (
    INSURANCE_PAYS,
    INSURANCE_STAKE,
    VALUE_LABELS,
    VALUE_OF_RANK,
    Ending,
    Spot,
)
from deckkit.blackjack._house.shoe import counts_of
from deckkit.blackjack._strategy.chart import Chart
from deckkit.errors import ArgumentError, CardError, IllegalActionError

UPCARDS = tuple(VALUE_LABELS)


@attrs.frozen
class DealerOutcomes:
    """The chances of the dealer's final hands, which add up to 1."""

    totals: dict[int, float]
    """By total, from 17 to 21, without blackjacks."""
    blackjack: float
    bust: float


def dealer_outcomes(
    rules: Rules,
    upcard: RanksLike,
    *,
    peeked: bool = False,
    unseen: Mapping[str, int] | None = None,
) -> DealerOutcomes:
    """Return how the dealer's hand ends. With ``peeked``, it is known not to be a blackjack.

    >>> round(bj.dealer_outcomes(bj.Rules(), "6").bust, 4)
    0.4228
    """
    value = read_value(upcard)
    shoe = shoe_with(checked_rules(rules), unseen, (value,))
    left = shoe - ONE_CARD[value - 1]
    run_out_risk.refuse_above_tolerance(run_out_risk.one_hand_risk(left, None, value), left)
    odds = dealer_odds.dealer_odds(rules, shoe[None], (value,))[0, 0]
    if peeked:
        odds /= _no_blackjack(odds[BLACKJACK])
        odds[BLACKJACK] = 0
    totals = {OUTCOMES[outcome][0]: float(odds[outcome]) for outcome in range(BLACKJACK)}
    return DealerOutcomes(totals, float(odds[BLACKJACK]), float(odds[BUST]))


def _no_blackjack(chance_of_one: float) -> float:
    if chance_of_one > 1 - 1e-12:
        raise CardError("every unseen card gives the dealer a blackjack, so no peek can find none")
    return 1 - chance_of_one


def action_values(
    rules: Rules, hand: RanksLike, upcard: RanksLike, *, unseen: Mapping[str, int] | None = None
) -> dict[Action, float]:
    """Return the value of each legal action, for each unit of opening bet, with best play after.

    Values assume no dealer blackjack only where the dealer has peeked by the time of the
    decision. A hand that ends by itself, such as a 21, has only ``STAND``.

    >>> values = bj.action_values(bj.Rules(), "T 6", "T")
    >>> {action: round(value, 3) for action, value in values.items()}
    {Action.HIT: -0.535, Action.STAND: -0.541, Action.DOUBLE: -1.069}
    """
    ranks, up = read_ranks(hand), read_value(upcard)
    values = tuple(VALUE_OF_RANK[rank] for rank in ranks)
    if len(ranks) < 2 or sum(values) > 21:
        raise IllegalActionError(f"{quote(hand)} {'is bust' if values[1:] else 'needs two cards'}")
    shoe = shoe_with(checked_rules(rules), unseen, (*values, up))
    hands = 2 if isinstance(hand, Hand) and hand.from_split else 1
    early = Phase.EARLY_SURRENDER in rulings.offers(rules, up) and len(ranks) == 2 and hands == 1
    return hand_values(rules, shoe, ranks, up, hands=hands, before_peek=early)


def hand_values(
    rules: Rules,
    shoe: IntArray,
    ranks: tuple[int, ...],
    upcard: int,
    *,
    hands: int,
    before_peek: bool,
    can_pay: bool = True,
) -> dict[Action, float]:
    """``shoe`` holds the hand and the upcard; ``hands`` is how many hands the player has."""
    values = tuple(VALUE_OF_RANK[rank] for rank in ranks)
    total, soft = rulings.best_total(sum(values), rulings.ACE in values)
    two_cards = len(ranks) == 2
    pair = two_cards and rulings.is_pair(rules, *ranks)
    spot = Spot(total, soft, two_cards, pair, upcard, hands, hands > 1 and values[0] == rulings.ACE)
    ending = rulings.forced_ending(rules, total, len(ranks), hands > 1)
    legal = rulings.legal_actions(rules, spot, can_pay) if ending is None else (Action.STAND,)

    left = shoe - counts_of((*values, upcard))
    risk = run_out_risk.one_hand_risk(left, sum(values), upcard, draws=int(Action.HIT in legal))
    pairs = {}
    if Action.SPLIT in legal:
        pairs[values[0]] = splits.most_hands(rules, values[0], hands)
        risk = max(risk, split_risk(rules, shoe, values[0], upcard, pairs[values[0]]))
    run_out_risk.refuse_above_tolerance(risk, left)

    solver = Solver(rules, shoe, (upcard,), values[:1] if pairs else values, pairs)
    row = solver.tree.row(values)
    found = solver.action_values(row, 0, legal)
    if ending is not None:
        found[Action.STAND] = solver.ending_value(row, 0, ending)
    if not before_peek:
        scale = _no_blackjack(solver.peek_chance(row, 0))
        return {action: value / scale for action, value in found.items()}
    found = {action: value + _peek_loss(solver, row, 0) for action, value in found.items()}
    if rulings.may_take(Phase.EARLY_SURRENDER, ending):
        found[Action.SURRENDER] = early_surrender_value(rules)
    return found


def early_surrender_value(rules: Rules) -> float:
    return float(payoffs(rules)[Ending.SURRENDERED, 0, BLACKJACK])


def insurance_value(blackjack_chance: float) -> float:
    return float(INSURANCE_STAKE) * ((INSURANCE_PAYS + 1) * blackjack_chance - 1)


def _peek_loss(solver: Solver, row: int, column: int) -> float:
    """What the rounds that end at the peek add to a two-card hand's value."""
    gain = payoffs(solver.rules)[solver.ending(row) or Ending.STOOD, 0, BLACKJACK]
    return solver.peek_chance(row, column) * float(gain)


@attrs.frozen
class Start:
    """One way for a round to begin."""

    chance: float
    row: int
    column: int
    spot: Spot
    pair_value: int


def starts(solver: Solver) -> Iterator[Start]:
    shoe, size = solver.shoe.tolist(), int(solver.shoe.sum())
    for first, second in combinations_with_replacement(UPCARDS, 2):
        row = solver.tree.row((first, second))
        ways = shoe[first - 1] * (shoe[second - 1] - 1 if first == second else 2 * shoe[second - 1])
        paired = splits.same_rank_chance(solver.rules, first, 1) if first == second else 0.0
        for column, upcard in enumerate(solver.upcards):
            chance = (
                ways
                * (shoe[upcard - 1] - (first, second).count(upcard))
                / size
                / (size - 1)
                / (size - 2)
            )
            for pair, share in ((True, paired), (False, 1 - paired)):
                if share:
                    spot = solver.spot(row, column, pair=pair)
                    yield Start(max(0.0, chance * share), row, column, spot, first if pair else 0)


def values_before_peek(solver: Solver, start: Start) -> dict[Action, float]:
    """The first decision's values, early surrender included and insurance not."""
    rules, row, column = solver.rules, start.row, start.column
    ending = solver.ending(row)
    legal = rulings.legal_actions(rules, start.spot) if ending is None else (Action.STAND,)
    loss = _peek_loss(solver, row, column)
    found = {
        action: value + loss for action, value in solver.action_values(row, column, legal).items()
    }
    if Phase.EARLY_SURRENDER in rulings.offers(rules, start.spot.upcard) and ending is None:
        found[Action.SURRENDER] = early_surrender_value(rules)
    return found


def solve_round(rules: Rules, shoe: IntArray, chart: Chart | None = None) -> Solver:
    size = int(shoe.sum())
    pairs = {value: splits.most_hands(rules, value) for value in UPCARDS}
    pairs = {value: limit for value, limit in pairs.items() if limit != 1}
    run_out_risk.refuse_above_tolerance(1.0 if size < 4 else _round_risk(rules, shoe, pairs), shoe)
    return Solver(rules, shoe, UPCARDS, (), pairs, partial(chart._decide, rules) if chart else None)


def _round_risk(rules: Rules, shoe: IntArray, pairs: Mapping[int, int | None]) -> float:
    shares = shoe / shoe.sum()
    risk = 0.0
    for upcard in UPCARDS:
        if shoe[upcard - 1]:
            left = shoe - ONE_CARD[upcard - 1]
            with_upcard = run_out_risk.one_hand_risk(left, 0, upcard)
            for value, limit in pairs.items():
                if left[value - 1] >= 2:
                    with_upcard += shares[value - 1] ** 2 * split_risk(
                        rules, shoe, value, upcard, limit
                    )
            risk += shares[upcard - 1] * with_upcard
    return min(1.0, risk)


@lru_cache(maxsize=256)
def _round_value(rules: Rules, shoe: tuple[int, ...], chart: Chart | None) -> float:
    solver = solve_round(rules, np.array(shoe), chart)
    total = 0.0
    for start in starts(solver):
        values = values_before_peek(solver, start)
        if chart is not None:
            total += start.chance * values[chart._decide(rules, start.spot, tuple(values))]
            continue
        if Phase.INSURANCE in rulings.offers(rules, start.spot.upcard) and rulings.may_take(
            Phase.INSURANCE, solver.ending(start.row)
        ):
            side_bet = max(0.0, insurance_value(solver.odds[start.row, start.column, BLACKJACK]))
            gave_up = Action.SURRENDER if rules.surrender == "early" else None
            values = {
                action: value + side_bet * (action is not gave_up)
                for action, value in values.items()
            }
        total += start.chance * max(values.values())
    return float(total)


def _checked_chart(strategy: object) -> Chart | None:
    if strategy is not None and not isinstance(strategy, Chart):
        raise ArgumentError(
            f"exact values need a Chart, not {quote(strategy)}; simulate takes any bot"
        )
    return strategy


def expected_value(
    rules: Rules, *, strategy: Chart | None = None, unseen: Mapping[str, int] | None = None
) -> float:
    """Return the exact worth of a bet of 1, for one seat, off the top of the shoe.

    Without a ``strategy``, each hand is played as is best for its cards, and insured where that
    pays. A chart never insures.

    >>> round(bj.expected_value(bj.Rules()), 8)
    -0.0040287
    """
    shoe = shoe_with(checked_rules(rules), unseen, ())
    return _round_value(rules, tuple(shoe.tolist()), _checked_chart(strategy))


def house_edge(
    rules: Rules, *, strategy: Chart | None = None, unseen: Mapping[str, int] | None = None
) -> float:
    """Return what the house keeps of each unit bet: minus :func:`expected_value`.

    >>> print(f"{bj.house_edge(bj.Rules.preset('vegas-strip')):.3%}")
    0.347%
    """
    return -expected_value(rules, strategy=strategy, unseen=unseen)


def effects_of_removal(
    rules: Rules,
    *,
    strategy: Chart | None = None,
    unseen: Mapping[str, int] | None = None,
    workers: int = 1,
    progress: Progress | None = None,
) -> dict[str, float]:
    """Return how :func:`expected_value` changes as one card of each value is removed.

    >>> effects = bj.effects_of_removal(bj.Rules(decks=1, max_split_hands=2))
    >>> print(f"{effects['5']:+.2%}, {effects['A']:+.2%}")
    +0.76%, -0.57%
    """
    shoe, chart = shoe_with(checked_rules(rules), unseen, ()), _checked_chart(strategy)
    labels = [label for label, count in zip(VALUE_LABELS.values(), shoe, strict=True) if count]
    shoes = [shoe, *(shoe - ONE_CARD[shoe > 0])]

    def value(index: int, _: int) -> float:
        return _round_value(rules, tuple(shoes[index].tolist()), chart)

    whole, *lesser = blocks.in_blocks(value, len(shoes), 1, workers, progress)
    return {label: less - whole for label, less in zip(labels, lesser, strict=True)}
