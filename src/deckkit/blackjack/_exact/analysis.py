"""Exact values of a dealer's hand, a player's hand and a whole round.

These functions read a user's question, check that the shoe is deep enough for it, and ask a
``Solver``. A round's value is the sum, over every first two cards and upcard, of the chance of that
start times the value of its first decision.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping
from functools import lru_cache
from itertools import combinations_with_replacement

import attrs
import numpy as np

from deckkit._support import blocks
from deckkit._support.blocks import Progress
from deckkit._support.checks import as_sequence, quote, whole_number
from deckkit.arrays import FloatArray, IntArray
from deckkit.blackjack._charts.chart import Chart
from deckkit.blackjack._exact import dealer_odds, run_out_risk, splits
from deckkit.blackjack._exact.hand_rulings import CODE_OF
from deckkit.blackjack._exact.hand_tree import ONE_CARD
from deckkit.blackjack._exact.solver import Solver
from deckkit.blackjack._house import rulings
from deckkit.blackjack._house.enums import Action, Phase
from deckkit.blackjack._house.hand import Hand
from deckkit.blackjack._house.parsing import RanksLike, read_ranks, read_value, shoe_with
from deckkit.blackjack._house.payouts import DealerFinal, dealer_finals
from deckkit.blackjack._house.rules import Rules, checked_rules
from deckkit.blackjack._house.rulings import (
    FREE_SPLIT_STAKE,
    INSURANCE_PAYS,
    INSURANCE_STAKE,
    OPENING_STAKE,
    VALUE_LABELS,
    VALUE_OF_RANK,
    Ending,
    Situation,
    Stake,
)
from deckkit.blackjack._house.shoe import counts_of
from deckkit.cards import Card, Cards
from deckkit.errors import ArgumentError, CardError, IllegalActionError

UPCARDS = tuple(VALUE_LABELS)
_ONLY_COLUMN = 0  # Of a solver with one upcard.
_CERTAIN = 1 - 1e-12


@attrs.frozen
class DealerOutcomes:
    """The chances of the dealer's final hands, which add up to 1."""

    totals: dict[int, float]
    """By total, from 17 to 21, without blackjacks."""
    blackjack: float
    bust: float
    push_22: float = attrs.field(default=0.0, repr=False)
    """Under :attr:`Rules.push_22`, the part of ``bust`` that is a 22."""


def dealer_outcomes(
    rules: Rules,
    upcard: RanksLike,
    *,
    peeked: bool = False,
    unseen: Mapping[str, int] | None = None,
) -> DealerOutcomes:
    """Return how the dealer's hand ends. With ``peeked``, it is known not to be a blackjack.

    >>> from deckkit import blackjack as bj
    >>> round(bj.dealer_outcomes(bj.Rules(), "6").bust, 4)
    0.4228
    """
    value = read_value(upcard)
    shoe = shoe_with(checked_rules(rules), unseen, (value,))
    left = shoe - ONE_CARD[value - 1]
    run_out_risk.refuse_above_tolerance(run_out_risk.one_hand_risk(left, None, value), left)
    odds = dealer_odds.dealer_odds(rules, shoe[None], (value,))[0, 0]
    finals = dealer_finals(rules)
    if peeked:
        odds /= _chance_of_no_blackjack(odds[finals.blackjack])
        odds[finals.blackjack] = 0
    chances = odds.tolist()
    standing = zip(finals.distinct[: finals.blackjack], chances, strict=False)
    return DealerOutcomes(
        totals={final.total: chance for final, chance in standing},
        blackjack=chances[finals.blackjack],
        bust=sum(chances[finals.blackjack + 1 :]),
        push_22=chances[finals.places[DealerFinal(22, False)]] if rules.push_22 else 0.0,
    )


def _chance_of_no_blackjack(blackjack_chance: float) -> float:
    """Return the chance that the peek finds nothing, which values after it are divided by."""
    if blackjack_chance > _CERTAIN:
        raise CardError("every unseen card gives the dealer a blackjack, so no peek can find none")
    return 1 - blackjack_chance


def action_values(
    rules: Rules,
    hand: RanksLike,
    upcard: RanksLike,
    *,
    unseen: Mapping[str, int] | None = None,
    doubles: int = 0,
    split: bool = False,
    free: bool = False,
) -> dict[Action, float]:
    """Return the value of each legal action, for each unit of opening bet, with best play after.

    Values assume no dealer blackjack only where the dealer has peeked by the time of the
    decision. A hand that ends by itself, such as a 21, has only ``STAND``. A bonus that needs
    suits goes by the hand's, if all are given, and by a full shoe's chances for the rest.

    :param doubles: how many of the hand's last cards it doubled for. ``DOUBLE`` then redoubles,
        and ``SURRENDER`` rescues.
    :param split: the hand's first card was split from a pair.
    :param free: it is the hand that the house staked in a free split.

    >>> from deckkit import blackjack as bj
    >>> values = bj.action_values(bj.Rules(), "T 6", "T")
    >>> {action: round(value, 3) for action, value in values.items()}
    {Action.HIT: -0.535, Action.STAND: -0.541, Action.DOUBLE: -1.069}
    """
    if isinstance(hand, Iterator):  # It is read twice.
        hand = as_sequence(hand, CardError)
    ranks = read_ranks(hand)
    upcard_value = read_value(upcard)
    values = tuple(VALUE_OF_RANK[rank] for rank in ranks)
    if len(values) < 2:
        raise IllegalActionError(f"{quote(hand)} needs two cards")
    if sum(values) > 21:
        raise IllegalActionError(f"{quote(hand)} is bust")
    shoe = shoe_with(checked_rules(rules), unseen, (*values, upcard_value))
    hands = 2 if split or free or (isinstance(hand, Hand) and hand.from_split) else 1
    if split or free:
        _check_split(rules, values[0], upcard_value, is_free=bool(free))
    if doubles and len(values) == 2:
        raise ArgumentError("a doubled hand has three cards or more: include the card that it drew")
    stake = FREE_SPLIT_STAKE if free else OPENING_STAKE
    for cards in range(
        len(values) - whole_number("doubles", doubles, 0, len(values) - 2), len(values)
    ):
        before = Situation.of_cards(
            values[:cards], upcard_value, pair=False, hands=hands, stake=stake
        )
        has_ended = rulings.forced_ending(rules, before.total, cards, hands > 1) is not None
        if has_ended or Action.DOUBLE not in rulings.legal_actions(rules, before):
            raise IllegalActionError(
                f"these rules do not let the first {cards} cards of {quote(hand)} double"
            )
        stake = rulings.stake_after_double(rules, before)
    is_first_decision = len(ranks) == 2 and hands == 1
    before_peek = is_first_decision and Phase.EARLY_SURRENDER in rulings.offers(rules, upcard_value)
    return hand_values(
        rules,
        shoe,
        ranks,
        upcard_value,
        hands=hands,
        before_peek=before_peek,
        stake=stake,
        held=_with_suits(hand),
    )


def _check_split(rules: Rules, value: int, upcard: int, *, is_free: bool) -> None:
    pair = Situation.of_cards((value, value), upcard, pair=True)
    if Action.SPLIT not in rulings.legal_actions(rules, pair):
        raise IllegalActionError("these rules have no splitting")
    if is_free and not rulings.is_free(rules, pair, Action.SPLIT):
        raise IllegalActionError(f"these rules have no free split of {VALUE_LABELS[value]}s")


def _with_suits(hand: RanksLike) -> tuple[Card, ...]:
    """Return a hand's cards, or none if it leaves suits out."""
    try:
        return tuple(hand.cards if isinstance(hand, Hand) else Cards(hand))
    except CardError:
        return ()


def hand_values(
    rules: Rules,
    shoe: IntArray,
    ranks: tuple[int, ...],
    upcard: int,
    *,
    hands: int,
    before_peek: bool,
    can_pay: bool = True,
    stake: Stake = OPENING_STAKE,
    held: tuple[Card, ...] = (),
) -> dict[Action, float]:
    """Return the value of each legal action of one hand.

    ``shoe`` still holds the hand and the upcard, and ``hands`` is how many hands the player has.
    ``held`` is the hand's cards, if their suits are known.
    """
    values = tuple(VALUE_OF_RANK[rank] for rank in ranks)
    pair = len(ranks) == 2 and rulings.is_pair(rules, *ranks)
    situation = Situation.of_cards(values, upcard, pair=pair, hands=hands, stake=stake)
    ending = rulings.forced_ending(rules, situation.total, len(ranks), from_split=hands > 1)
    legal = rulings.legal_actions(rules, situation, can_pay) if ending is None else (Action.STAND,)

    suits_matter = any(bonus.suits != "any" for bonus in rules.bonuses)
    solver = _solve_hand(rules, shoe, values, situation, legal, held if suits_matter else ())
    row = solver.tree.row(values)
    found = solver.action_values(row, _ONLY_COLUMN, legal)
    if before_peek:
        return _before_peek(solver, row, _ONLY_COLUMN, found)
    no_blackjack = _chance_of_no_blackjack(solver.peek_chance(row, _ONLY_COLUMN))
    return {action: value / no_blackjack for action, value in found.items()}


def _solve_hand(
    rules: Rules,
    shoe: IntArray,
    values: tuple[int, ...],
    situation: Situation,
    legal: tuple[Action, ...],
    held: tuple[Card, ...],
) -> Solver:
    """Solve no more than one hand's actions need, unless the shoe may run out."""
    upcard = situation.upcard
    left = shoe - counts_of((*values, upcard))
    may_draw = Action.HIT in legal or Action.DOUBLE in legal
    risk = run_out_risk.one_hand_risk(left, sum(values), upcard, may_hit=may_draw)
    root = values
    pairs = {}
    if Action.SPLIT in legal:
        value = values[0]
        root = (value,)
        pairs[value] = splits.most_hands(rules, value, situation.hands)
        risk = max(risk, run_out_risk.split_risk(rules, shoe, value, upcard, pairs[value]))
    run_out_risk.refuse_above_tolerance(risk, left)
    return Solver(
        rules, shoe, (upcard,), root, pairs, hands=situation.hands, stake=situation.stake, held=held
    )


def _before_peek(
    solver: Solver, row: int, column: int, values: dict[Action, float]
) -> dict[Action, float]:
    """Turn a solver's values for the first two cards into the values before the peek.

    That adds the rounds which the peek ends, and an early surrender if one is offered.
    """
    at_the_peek = solver.peek_chance(row, column) * solver.gain_against_blackjack(row)
    found = {action: value + at_the_peek for action, value in values.items()}
    if is_asked(solver, row, column, Phase.EARLY_SURRENDER):
        found[Action.SURRENDER] = solver.gain_against_blackjack(row, Ending.SURRENDERED)
    return found


def is_asked(solver: Solver, row: int, column: int, offer: Phase) -> bool:
    offers = rulings.offers(solver.rules, solver.upcards[column])
    return offer in offers and rulings.may_take(offer, solver.ending(row))


def insurance_value(blackjack_chance: float) -> float:
    """Return what insurance is worth for each unit of opening bet."""
    return float(INSURANCE_STAKE) * ((INSURANCE_PAYS + 1) * blackjack_chance - 1)


@attrs.frozen
class Start:
    """One way for a round to begin: two cards and an upcard, and their place in a solver."""

    chance: float
    row: int
    column: int
    situation: Situation


def starts(solver: Solver) -> Iterator[Start]:
    """Yield every start. Where tens pair by rank, two tens start both as a pair and as none."""
    shoe = solver.shoe.tolist()
    size = sum(shoe)
    for values in combinations_with_replacement(UPCARDS, 2):
        first, second = values
        row = solver.tree.row(values)
        if first == second:
            ways = shoe[first - 1] * (shoe[first - 1] - 1)
            pair_share = splits.same_rank_chance(solver.rules, first, held=1)
        else:
            ways = 2 * shoe[first - 1] * shoe[second - 1]
            pair_share = 0.0
        for column, upcard in enumerate(solver.upcards):
            upcards_left = shoe[upcard - 1] - values.count(upcard)
            chance = ways * upcards_left / size / (size - 1) / (size - 2)
            for pair, share in ((True, pair_share), (False, 1 - pair_share)):
                if share:
                    situation = Situation.of_cards(values, upcard, pair=pair)
                    yield Start(max(0.0, chance * share), row, column, situation)


def values_before_peek(solver: Solver, start: Start) -> dict[Action, float]:
    """Return the values of a round's first decision, with early surrender but not insurance."""
    if solver.ending(start.row) is None:
        legal = rulings.legal_actions(solver.rules, start.situation)
    else:
        legal = (Action.STAND,)
    values = solver.action_values(start.row, start.column, legal)
    return _before_peek(solver, start.row, start.column, values)


def split_limits(rules: Rules) -> dict[int, int | None]:
    """Return, for each card value whose pair may be split, the most hands that it may become."""
    limits = {value: splits.most_hands(rules, value) for value in UPCARDS}
    return {value: limit for value, limit in limits.items() if limit != 1}


def solve_round(rules: Rules, shoe: IntArray, chart: Chart | None = None) -> Solver:
    """Solve every hand against every upcard, unless the shoe may run out."""
    pairs = split_limits(rules)
    run_out_risk.refuse_above_tolerance(run_out_risk.round_risk(rules, shoe, pairs), shoe)
    return Solver(rules, shoe, UPCARDS, root=(), pairs=pairs, chart=chart)


@lru_cache(maxsize=256)
def _round_value(rules: Rules, shoe: tuple[int, ...], chart: Chart | None) -> float:
    return float(values_by_upcard(rules, np.array(shoe), chart).sum())


def values_by_upcard(rules: Rules, shoe: IntArray, chart: Chart | None) -> FloatArray:
    """Return the part of a round's value that comes from each upcard."""
    solver = solve_round(rules, shoe, chart)
    totals = np.zeros(len(UPCARDS))
    for start in starts(solver):
        values = values_before_peek(solver, start)
        if chart is None:
            value = _best_with_insurance(solver, start, values)
        else:
            value = values[chart._decide(rules, start.situation, tuple(values))]
        totals[start.column] += start.chance * value
    return totals


def _best_with_insurance(solver: Solver, start: Start, values: dict[Action, float]) -> float:
    """Return the value of the best first action, with insurance wherever that pays."""
    if not is_asked(solver, start.row, start.column, Phase.INSURANCE):
        return max(values.values())
    side_bet = max(0.0, insurance_value(solver.blackjack_chance(start.row, start.column)))
    insured = {action: value + side_bet for action, value in values.items()}
    if is_asked(solver, start.row, start.column, Phase.EARLY_SURRENDER):
        # A player who surrenders early is out before insurance is offered.
        insured[Action.SURRENDER] = values[Action.SURRENDER]
    return max(insured.values())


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
    pays. A chart never insures. Play never looks at suits, so a bonus that needs them counts by its
    chance in a full shoe.

    >>> from deckkit import blackjack as bj
    >>> round(bj.expected_value(bj.Rules()), 8)
    -0.0040287
    """
    shoe = shoe_with(checked_rules(rules), unseen, ())
    return _round_value(rules, tuple(shoe.tolist()), _checked_chart(strategy))


def house_edge(
    rules: Rules, *, strategy: Chart | None = None, unseen: Mapping[str, int] | None = None
) -> float:
    """Return what the house keeps of each unit bet: minus :func:`expected_value`.

    >>> from deckkit import blackjack as bj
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

    >>> from deckkit import blackjack as bj
    >>> effects = bj.effects_of_removal(bj.Rules(decks=1, max_split_hands=2))
    >>> print(f"{effects['5']:+.2%}, {effects['A']:+.2%}")
    +0.76%, -0.57%
    """
    shoe = shoe_with(checked_rules(rules), unseen, ())
    chart = _checked_chart(strategy)
    present = [value for value in VALUE_LABELS if shoe[value - 1]]
    shoes = [shoe] + [shoe - ONE_CARD[value - 1] for value in present]

    def value_of_shoe(index: int, _stop: int) -> float:
        return _round_value(rules, tuple(shoes[index].tolist()), chart)

    whole, *after_removal = blocks.in_blocks(value_of_shoe, len(shoes), 1, workers, progress)
    return {
        VALUE_LABELS[value]: after - whole
        for value, after in zip(present, after_removal, strict=True)
    }


def after_hits(
    solver: Solver, first_hits: Callable[[Start], bool], choices: IntArray
) -> FloatArray:
    """Return the chance of hitting to each hand, by row and column, before any peek.

    ``first_hits`` says whether two cards hit, and ``choices`` what larger hands do.
    """
    tree = solver.tree
    hitting = np.zeros(choices.shape)
    for start in starts(solver):
        if solver.ending(start.row) is None and first_hits(start):
            hitting[start.row, start.column] += start.chance

    reached = np.zeros((len(tree) + 1, len(solver.upcards)))  # The extra row collects the busts.
    for rows in reversed(tree.layers):
        hitting[rows] += reached[rows] * (choices[rows] == CODE_OF[Action.HIT])
        by_card = hitting[rows, None] * solver.sweep.card_chances(rows)
        for card, larger_hands in enumerate(tree.after_card[rows].T):
            reached[larger_hands] += by_card[:, card]
    return reached[:-1]
