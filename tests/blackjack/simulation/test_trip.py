"""Several hands, leaving a shoe, side bets and whole plans."""

import copy
from collections import Counter

import attrs
import numpy as np
import pytest
from hypothesis import assume
from hypothesis import strategies as st

from deckkit import ArgumentError, Card, Cards, Deck, IllegalActionError, RandomStream, dumps, loads
from deckkit import blackjack as bj
from deckkit.blackjack._simulation.job import fits_the_tables
from deckkit.blackjack._simulation.shoe_batch import Shoes
from deckkit.blackjack._simulation.tactics import Outcomes, Tactics, read_side_bets
from deckkit.blackjack._simulation.transition_tables import tables_for
from deckkit.blackjack._simulation.whole_shoes import play_shoes
from tests.blackjack.simulation.test_simulate import reckless
from tests.blackjack.strategies import any_rules
from tests.sampling import given_some

RULES = bj.Rules()
TWO_HANDS = bj.Ramp({2: 3}, hands={2: 2})
THREE_QUARTERS = {1: 25, 2: 37.5, 3: 75, 4: 93.75, 5: 112.5}


class RecordedShoes(Shoes):
    """Shoes that remember the cards of each, even after it is dropped."""

    def __init__(self, *arguments):
        super().__init__(*arguments, keeps_codes=True)
        self.numbers, self.dealt = np.arange(self.lanes), {}

    def record(self):
        self.dealt.update(zip(self.numbers, self.codes[: self.depth].T.tolist(), strict=True))

    def keep(self, lanes):
        self.record()
        self.numbers = self.numbers[lanes]
        super().keep(lanes)


class OneShuffle(Deck):
    """A whole shoe, whose shuffle puts some cards on top."""

    def __init__(self, top, shoes):
        full = Counter(code for kind in shoes.symbols.kinds for code in kind.codes)
        rest = Counter(dict.fromkeys(full, shoes.size // len(full))) - Counter(top)
        super().__init__(Cards(map(Card, [*top, *rest.elements()])))
        self.order = bytes(self.cards.codes)

    def shuffle_in_discards(self):
        self._left, self._discards = self.order, b""


def nets_at_a_table(rules, counter, others, tactics, deck):
    """Play one shoe with real stakes. Someone else plays a round that is sat out."""
    ramp, count = tactics.ramp, counter.count
    bots = [counter] * ramp.most_hands + others
    players = [bj.Player(str(seat), 10**6) for seat in range(len(bots))]
    table = bj.Table(rules.replace(mid_shoe_entry=True), players, deck=deck)
    nets, has_sat_out = [], False
    while not nets or not table.view(0).shuffle_due:
        now = count(table.view(0))
        if tactics.leave_below is not None and now < tactics.leave_below:
            break
        is_barred = has_sat_out and not rules.mid_shoe_entry
        bet = 0 if is_barred else ramp(now)
        has_sat_out |= not bet
        hands = ramp.hands_at(now) if bet else 1
        bets = [bet or 1] * hands + [None] * (ramp.most_hands - hands) + [1] * len(others)
        sides = {side: own(now) for side, own in tactics.side_bets if own(now)}
        side_bets = [sides if seat < hands else None for seat in range(len(bots))]
        results = table.play_round(bets, bots, side_bets=side_bets)[:hands]
        nets.append(float(sum(result.net for own in results for result in own)) * bool(bet))
    return nets


@given_some(
    8,
    200,
    any_rules,
    st.sampled_from([1, 3]),
    st.sampled_from([{}, {1: 2}, {0: 2, 2: 3}]),
    st.sampled_from([None, 0, -2]),
    st.sampled_from([{}, {"lucky-ladies": 2, "lucky-lucky": {1: 3}}, {"21+3": 1}]),
)
def test_a_trip_and_the_table_agree_round_for_round(rules, seats, hands, leave_below, sides):
    rules = rules.replace(decks=4, penetration=0.6)  # No shoe runs out.
    count = bj.Count("hi-lo")
    assume(rules.ten_spots and fits_the_tables(rules, count))
    chart = reckless(bj.basic_strategy(bj.Rules(surrender="early")))
    deviations = map(attrs.evolve, bj.ILLUSTRIOUS_18 + bj.FAB_4)
    counter = bj.CardCounter(chart, count=count, deviations=deviations)
    others = [bj.CardCounter(chart)] * (seats - 1)
    ramp = bj.Ramp({-1: 2, 1: 4, 3: 6}, base=0, hands=hands)
    tactics = Tactics(ramp, leave_below, 0, read_side_bets(sides))

    shoes = RecordedShoes(rules, 12, count, RandomStream(seats))
    tables = tables_for(rules, shoes.symbols, [counter, *others])
    simulated = [[] for _ in range(12)]
    for played in play_shoes(rules, tables, shoes, tactics):
        gains = Outcomes(rules, tactics).gains(played.outcomes.astype(np.int64))
        nets = (gains * tactics.stakes_at(played.counts.tolist())).sum(axis=1)
        nets[played.barred] = 0
        for number, net in zip(played.shoes, nets, strict=True):
            simulated[number].append(net)
    shoes.record()
    for number, nets in enumerate(simulated):
        deck = OneShuffle(shoes.dealt[number], shoes)
        assert nets_at_a_table(rules, counter, others, tactics, deck) == pytest.approx(nets)


def test_hands_share_the_dealer():
    # Griffin and Wizard of Odds give a covariance of about 0.48 between two hands.
    one = bj.simulate(RULES, 1_000_000, rng=1)
    two = bj.simulate(RULES, 1_000_000, count="hi-lo", bets=bj.Ramp({}, hands={-99: 2}), rng=1)
    assert two.mean_bet == 2
    assert (two.std**2 - 2 * one.std**2) / 2 == pytest.approx(0.48, abs=0.02)


def test_time_lost_in_moving_counts_as_rounds_that_win_nothing():
    free, costly = (
        bj.simulate(RULES, 200_000, count="hi-lo", leave_below=-1, rounds_to_move=lost, rng=1)
        for lost in (0, 10)
    )
    assert (free.share_played, free.rounds_lost) == (1, 0)
    assert free.by_count()["count"].min() == -1
    assert costly.share_played == pytest.approx(200_000 / (200_000 + costly.rounds_lost))
    assert costly.mean == pytest.approx(free.mean * costly.share_played)


def test_a_table_that_forbids_entry_keeps_a_watcher_out_until_the_shuffle():
    watching = {"count": "hi-lo", "bets": bj.Ramp({-1: 1}, base=0), "rng": 1}
    barred = bj.simulate(RULES.replace(mid_shoe_entry=False), 400_000, **watching)
    # To leave plays the same rounds, and so tells how many a shoe has.
    leaving = bj.simulate(RULES, 400_000, count="hi-lo", leave_below=-1, rounds_to_move=1, rng=2)
    assert barred.share_played < 0.8 * bj.simulate(RULES, 400_000, **watching).share_played
    played_per_shoe = barred.share_played * 43.4  # A whole shoe has about so many rounds.
    assert played_per_shoe < leaving.rounds / leaving.rounds_lost < 1.4 * played_per_shoe


def test_a_bot_at_a_table_makes_the_same_trip():
    chart = bj.basic_strategy(RULES)
    trip = {"count": "hi-lo", "bets": TWO_HANDS, "leave_below": 0, "rounds_to_move": 2, "rng": 1}
    fast = bj.simulate(RULES, 400_000, side_bets={"21+3": 1}, **trip)
    slow = bj.simulate(RULES, 6000, side_bets={"21+3": 1}, strategy=lambda v: chart(v), **trip)
    assert slow.share_played == pytest.approx(fast.share_played, abs=0.04)
    assert slow.mean_bet == pytest.approx(fast.mean_bet, rel=0.2)
    assert slow.std == pytest.approx(fast.std, rel=0.2)


@pytest.mark.parametrize("name", ["21+3", "perfect-pairs", "match-the-dealer"])
def test_a_simulated_side_bet_has_its_exact_edge(name):
    result = bj.simulate(RULES.replace(penetration=0), 500_000, side_bets={name: 1}, rng=1)
    own = result.by_count(name)
    assert abs(own["edge"][0] + bj.side_bet(name).house_edge) < 4 * own["stderr"][0]
    assert result.mean == pytest.approx(own["edge"][0] + result.by_count()["edge"][0])


def test_workers_change_nothing():
    trip = {"count": "hi-lo", "bets": TWO_HANDS, "leave_below": -1, "seats": 5, "rng": 1}
    rules = bj.Rules(decks=1)
    assert bj.simulate(rules, 600_000, **trip) == bj.simulate(rules, 600_000, workers=2, **trip)


def test_other_hands_are_dealt_again():
    flat = bj.simulate(RULES, 100_000, count="hi-lo", rng=1)
    direct = bj.simulate(RULES, 100_000, count="hi-lo", bets=TWO_HANDS, rng=1)
    again = flat.with_bets(TWO_HANDS)
    assert (again.mean, again.std) == pytest.approx((direct.mean, direct.std))


def test_at_a_full_table_the_best_ramp_spreads_to_two_hands():
    flat = bj.simulate(RULES, 3_000_000, count="hi-lo", insurance_index=3, seats=5, rng=1)
    ramp = flat.optimal_ramp(8, min_bet=15, chip=5, max_hands=2)
    assert (ramp.hands_at(0), ramp.hands_at(6)) == (1, 2)
    assert all(ramp(count) % 5 == 0 and 15 <= ramp(count) <= 120 for count in range(-5, 12))


@pytest.mark.parametrize(
    ("rules", "options", "cause"),
    [
        (RULES, {"leave_below": 1}, "leave every shoe unplayed"),
        (RULES, {"rounds_to_move": 3}, "needs leave_below"),
        (RULES, {"bets": TWO_HANDS, "seats": 7}, "seats=6 at most"),
        (RULES, {"side_bets": {"pairs": 1}}, "perfect-pairs"),
        (RULES, {"side_bets": {"21+3": TWO_HANDS}}, "takes no hands"),
        (RULES.replace(mid_shoe_entry=False), {"bets": bj.Ramp({2: 1}, base=0)}, "never plays"),
    ],
)
def test_a_trip_that_makes_no_sense_is_refused(rules, options, cause):
    with pytest.raises(ArgumentError, match=cause):
        bj.simulate(rules, 100, count="hi-lo", **options)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("options", "score"),
    [
        ({"bets": bj.Ramp({0: 15, 1: 25, 2: 50, 3: 100, 4: 125, 5: 150}, base=0)}, 42.9),
        ({"bets": bj.Ramp({1: 25, 2: 50, 3: 100, 4: 125, 5: 150}, base=15), "leave_below": 0}, 65),
        ({"bets": bj.Ramp(THREE_QUARTERS, base=15, hands={2: 2})}, 29.6),
    ],
)
def test_scores_agree_with_an_independent_simulator(options, score):
    rules = bj.Rules(hit_soft_17=True, surrender="late")
    plays = bj.hi_lo_deviations(rules)
    result = bj.simulate(
        rules, 200_000_000, count="hi-lo", deviations=plays, seats=5, rng=1, workers=2, **options
    )
    assert result.score == pytest.approx(score, rel=0.05)


def test_a_plan_keeps_to_the_table_the_chips_and_the_risk():
    rules = bj.Rules(min_bet=15, max_bet=150)
    plan = bj.plan_trip(
        rules, 25_000, deviations=bj.ILLUSTRIOUS_18, seats=4, rounds=1_000_000, rng=1
    )
    assert all(plan.ramp(count) in range(15, 151, 5) for count in range(-5, 12))
    assert plan.risk_interval[0] < plan.risk <= 0.05 < plan.risk_interval[1]
    assert plan.rounds_per_hour <= 84
    replayed = bj.simulate(
        rules,
        1_000_000,
        count="hi-lo",
        deviations=plan.deviations,
        bets=plan.ramp,
        leave_below=plan.leave_below,
        rounds_to_move=0 if plan.leave_below is None else 7,
        seats=4,
        rng=1,
    )
    assert replayed.mean * plan.rounds_per_hour == pytest.approx(plan.win_per_hour)


def test_a_plan_that_cannot_be_met_says_what_is_needed():
    quick = {"deviations": bj.ILLUSTRIOUS_18, "rounds": 1_000_000, "max_hands": 1, "rng": 1}
    with pytest.raises(ArgumentError, match=r"too small .* that takes [\d,]+"):
        bj.plan_trip(bj.Rules(min_bet=25), 500, minutes_to_move=None, **quick)
    with pytest.raises(ArgumentError, match="min_bet"):
        bj.plan_trip(RULES, 500)


def test_a_table_bars_one_who_missed_a_round_until_the_shuffle():
    rules = bj.Rules(decks=1, mid_shoe_entry=False)
    table = bj.Table(rules, [bj.Player("Ada", 1000), bj.Player("Bob", 1000)], rng=1)
    bots = [bj.mimic_dealer] * 2
    table.play_round([1, None], bots)
    table = loads(dumps(table))
    assert (table.must_wait(0), table.must_wait(1)) == (False, True)
    with pytest.raises(IllegalActionError, match=r"Bob.* must wait"):
        table.deal([1, 1])
    alone = copy.copy(table)
    alone.deal([None, 1])
    assert len(alone.view(1).seen) <= 4  # The dealer shuffled for him.
    while table.must_wait(1):
        table.play_round([1, None], bots)
    assert table.view(0).shuffle_due
    assert all(table.play_round([1, 1], bots))
