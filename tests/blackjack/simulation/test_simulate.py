import math
import multiprocessing
import tracemalloc
from concurrent.futures import ProcessPoolExecutor
from functools import partial

import attrs
import numpy as np
import pandas as pd
import pytest
from hypothesis import assume
from hypothesis import strategies as st

from deckkit import ArgumentError, Card, Cards, Deck, DeckkitWarning, RandomStream, RulesError, plot
from deckkit import blackjack as bj
from deckkit.blackjack._simulation.encoding import BY_VALUE, gains
from deckkit.blackjack._simulation.job import Job, fits_the_tables
from deckkit.blackjack._simulation.result import summarise
from deckkit.blackjack._simulation.shoe_batch import Shoes
from deckkit.blackjack._simulation.tactics import Tactics
from deckkit.blackjack._simulation.tally import Tally
from deckkit.blackjack._simulation.transition_tables import tables_for
from deckkit.blackjack._simulation.whole_shoes import Rounds, play_shoes
from tests.blackjack.reference import rows, rules_of
from tests.blackjack.strategies import any_rules
from tests.sampling import given_some, slow

COUNTING = {"count": "hi-lo", "deviations": bj.ILLUSTRIOUS_18, "bets": {-2: 0, 0: 1, 2: 4, 4: 8}}


@pytest.fixture(scope="module")
def counted():
    return bj.simulate(bj.Rules(decks=2), 3_000_000, rng=1, **COUNTING)


class ArrangedDeck(Deck):
    """A shoe whose shuffles give the simulator's cards: first the shoe, then its discards."""

    def __init__(self, symbols, shoes):
        kinds = shoes.symbols.kinds[:-1]
        cards = [Card(kinds[symbol].code) for symbol in symbols if symbol < len(kinds)]
        super().__init__(cards[: shoes.size])
        self.piles = [Cards(cards[: shoes.size]), Cards(cards[shoes.size :])]

    def shuffle_in_discards(self):
        pile = self.piles.pop(0)
        assert pile.sorted() == (self.cards + self.discards).sorted()
        self._left, self._discards = bytes(pile.codes), b""


def reckless(chart):
    """Return a chart that splits, doubles and hits far too often, to reach rare paths."""
    for pair in "23456789TA":
        for upcard in "2468T":
            chart = chart.replace(f"pair {pair}", upcard, "P")
    for upcard in "369T":
        chart = chart.replace("doubled 13", upcard, "Ds").replace("doubled 15", upcard, "Rs")
        chart = chart.replace("free 17", upcard, "Dh").replace("14", upcard, "Dh<3")
        chart = chart.replace("17", upcard, "S<4").replace("doubled soft 18", upcard, "Ds")
    return chart.replace("soft 20", "5", "Dh").replace("19", "7", "H").replace("12", "A", "Rs")


def one_shoe_at_a_table(rules, bots, count, deck):
    """Return the count before each round of a shoe, and the first seat's net in it."""
    players = [bj.Player(str(seat), 10**6) for seat in range(len(bots))]
    table = bj.Table(rules, players, deck=deck)
    rounds = []
    while not rounds or not table.view(0).shuffle_due:
        count_before = count(table.view(0))
        results = table.play_round([1] * len(bots), bots)[0]
        rounds.append((count_before, float(sum(result.net for result in results))))
    return rounds


any_count = st.builds(
    bj.Count,
    st.sampled_from(bj.COUNTS),
    rounding=st.sampled_from(["floor", "truncate", "nearest"]),
    deck_estimate=st.sampled_from(["exact", "half"]),
)


@given_some(5, 300, any_rules, st.sampled_from([1, 2, 7]), any_count, st.booleans())
def test_the_simulator_and_the_table_agree_round_for_round(rules, seats, count, deviates):
    assume(fits_the_tables(rules, count))
    check_against_the_table(rules, seats, count, deviates)


SPANISH, FREE_BET = bj.Rules.preset("spanish-21"), bj.Rules.preset("free-bet")


@pytest.mark.parametrize(
    ("rules", "seats", "count"),
    [
        (bj.Rules(decks=1, penetration=1, max_split_hands=None), 7, "hi-lo"),
        (bj.Rules(decks=8, penetration=0.1, surrender="early"), 1, "zen"),
        (SPANISH.replace(max_doubles=3), 1, "red-seven"),
        slow(bj.Rules(decks=1), 18, "hi-lo"),
        slow(FREE_BET.replace(bonuses="suited blackjack pays 7:3"), 2, "hi-lo"),
    ],
)
def test_the_simulator_and_the_table_agree_in_extreme_games(rules, seats, count):
    check_against_the_table(rules, seats, bj.Count(count), deviates=True)


def check_against_the_table(rules, seats, count, deviates):
    """Simulate some shoes, and assert that a table dealt the same cards plays them the same."""
    basic = bj.basic_strategy(bj.Rules(surrender="early"))
    chart = reckless(basic)
    # Copies count as one's own plays, which suit any count and rules.
    deviations = map(attrs.evolve, bj.ILLUSTRIOUS_18 + bj.FAB_4) if deviates else ()
    others = [bj.CardCounter(chart)] * (seats - 1)
    bots = [bj.CardCounter(chart, count=count, deviations=deviations), *others]
    lanes = max(3, 40 // rules.decks) if rules.penetration else 100
    shoes = Shoes(rules, lanes, count, RandomStream(seats))
    simulated = [[] for _ in range(lanes)]
    cards_with_refills = {}
    for played in play_shoes(rules, tables_for(rules, shoes.symbols, bots), shoes, Tactics()):
        nets = gains(rules, played.points)
        for lane, net, count_before in zip(played.shoes, nets, played.counts, strict=True):
            simulated[lane].append((count_before, pytest.approx(net)))
            if shoes._last_row > shoes.size:
                cards_with_refills[lane] = shoes.grid[:, lane].tolist()
    shoes.deal_to(shoes.size)

    for lane, expected in enumerate(simulated):
        cards = shoes.grid[: shoes.size, lane]
        assert np.bincount(cards).tolist() == [kind.copies for kind in shoes.symbols.kinds[:-1]]
        deck = ArrangedDeck(cards_with_refills.get(lane, cards), shoes)
        assert one_shoe_at_a_table(rules, bots, count, deck) == expected


def test_shoes_are_evenly_shuffled():
    shoes = Shoes(bj.Rules(), 30_000, None, RandomStream(1))
    shoes.deal_to(312)
    expected = 30_000 * np.array([1] * 9 + [4]) / 13
    chi_square = sum(
        ((np.bincount(row) - expected) ** 2 / expected).sum() for row in shoes.grid[:312]
    )
    assert abs(chi_square - 312 * 9) < 4 * math.sqrt(2 * 312 * 9)


@pytest.mark.slow
def test_reference_chart_values(reference):
    for seed, row in enumerate(rows(reference, "chart_value")):
        chart = bj.Chart.read(reference / "blackjack" / row["chart"])
        result = bj.simulate(
            rules_of(row).replace(penetration=0), 20_000_000, strategy=chart, rng=seed
        )
        assert abs(result.mean - float(row["ev"])) < 4 * result.stderr


@pytest.mark.parametrize("dealer", ["s17", "h17"])
def test_reference_round_distribution(reference, dealer):
    table = [
        row
        for row in rows(reference, "round_distribution")
        if row["strategy"] == "fixed chart" and row["hit_soft_17"] == str(int(dealer == "h17"))
    ]
    chart = bj.Chart.read(reference / "blackjack" / f"basic_strategy_4to8d_{dealer}_das_ls.csv")
    result = bj.simulate(
        rules_of(table[0]).replace(penetration=0), 5_000_000, strategy=chart, rng=1
    )
    chances = np.array([float(row["probability"]) for row in table])
    outcomes = result.outcomes()
    assert outcomes["net"].tolist() == [float(row["net_result"]) for row in table]
    standard_errors = np.sqrt(chances * (1 - chances) / result.rounds)
    assert (abs(outcomes["frequency"] - chances) < 4 * standard_errors).all()
    assert result.std == pytest.approx(float(table[0]["sd"]), abs=0.002)


@pytest.mark.slow
@pytest.mark.parametrize(
    "rules",
    [
        *map(bj.Rules.preset, ["european", "unlimited", "simple", "spanish-21", "free-bet"]),
        bj.Rules.preset("spanish-21").replace(max_doubles=3, free_doubles=True, decks=1),
        bj.Rules(dealer_peeks=False, original_bets_only=True, surrender="early-ten"),
        bj.Rules(charlie=5, dealer_peeks=False, surrender="late"),
        bj.Rules(decks=1, split_by_rank=True, max_split_hands=None),
        bj.Rules(decks=2, one_card_after_split=True, resplit_aces=True, surrender="early"),
        bj.Rules(any_21_wins=True, charlie=3, max_split_hands=3),
    ],
    ids=str,
)
def test_rules_without_outside_figures_agree_with_the_analysis(rules):
    basic = bj.basic_strategy(rules)
    for chart in (basic, reckless(basic)):
        result = bj.simulate(rules.replace(penetration=0), 15_000_000, strategy=chart, rng=1)
        assert abs(result.mean - bj.expected_value(rules, strategy=chart)) < 4 * result.stderr
    assert bj.expected_value(rules, strategy=basic) <= bj.expected_value(rules) + 1e-12


@pytest.mark.parametrize("rounds", [1, 2, 1001, 100_003])
@pytest.mark.parametrize("seats", [1, 7])
def test_exactly_the_rounds_asked_for_are_played(rounds, seats):
    result = bj.simulate(bj.Rules(), rounds, seats=seats, rng=1)
    assert result.rounds == rounds
    for table in (result.outcomes(), result.by_count(), result.by_starting_hand()):
        assert table["rounds"].sum() == rounds
    assert math.isnan(result.stderr) == (rounds < 3)


@pytest.mark.parametrize("seeds", [60, slow(150)])
def test_the_standard_error_matches_the_spread_of_runs(seeds):
    runs = [bj.simulate(bj.Rules(decks=1), 5000, rng=seed, **COUNTING) for seed in range(seeds)]
    spread = np.std([run.mean for run in runs])
    assert spread / np.mean([run.stderr for run in runs]) == pytest.approx(1, abs=0.2)


def test_the_standard_error_allows_for_shoes_that_go_one_way():
    points, zeros = np.array([2, -2]), np.zeros(2, int)
    lucky_and_unlucky = Rounds(np.arange(2), points, zeros, zeros, points)
    tally = Tally()
    tally.add(bj.Rules(), BY_VALUE, Tactics(), [lucky_and_unlucky] * 50, 100)
    result = summarise(Job(bj.Rules(), bj.mimic_dealer, (), None, Tactics(), 0, False), tally)
    assert result.mean == 0
    assert result.std == 1
    assert result.stderr == 1


def test_tables_add_up(counted):
    by_count, by_hand = pd.DataFrame(counted.by_count()), pd.DataFrame(counted.by_starting_hand())
    assert (by_count.frequency * by_count.bet * by_count.edge).sum() == pytest.approx(counted.mean)
    assert (by_count.frequency * by_count.bet).sum() == pytest.approx(counted.mean_bet)
    assert (by_hand.frequency * by_hand["mean"]).sum() == pytest.approx(
        (by_count.frequency * by_count.edge).sum()
    )
    assert counted.outcomes()["rounds"].sum() == by_count.rounds[by_count["count"] >= 0].sum()
    assert by_hand.query("hand == 'blackjack' and upcard == '6'")["mean"].item() == 1.5
    common = by_count[by_count.frequency > 0.01]
    assert 0.004 < np.polyfit(common["count"], common.edge, 1)[0] < 0.007  # Half a point a count.


def test_bankroll_figures(counted):
    assert counted.mean * counted.n0 == pytest.approx(counted.std * math.sqrt(counted.n0))
    assert counted.score == pytest.approx(
        100 * counted.mean * 10_000 * counted.mean / counted.std**2
    )
    bankroll = counted.bankroll_for(0.5)
    assert counted.risk_of_ruin(bankroll) == pytest.approx(0.5)
    paths = counted.bankroll_paths(int(2 * counted.n0), 300, rng=1)
    assert (paths.min(axis=1) <= -bankroll).mean() == pytest.approx(0.5, abs=0.1)
    ramp = counted.kelly_ramp(2000, min_bet=0, max_bet=50)
    assert ramp(-2) == 0
    assert ramp(30) == 50
    assert ramp(4) == pytest.approx(2000 * 0.022 / 1.35, abs=6)
    losing = bj.simulate(bj.Rules.preset("simple"), 100_000, rng=1)
    assert losing.risk_of_ruin(1e6) == 1
    assert losing.bankroll_for(0.1) == math.inf
    assert losing.score == 0
    with pytest.raises(ArgumentError, match="count="):
        losing.kelly_ramp(100)
    with pytest.raises(ArgumentError, match="between 0 and 1"):
        counted.bankroll_for(5)


def test_plots(counted):
    from matplotlib.figure import Figure

    left, right = Figure().subplots(1, 2)
    counts, edges = plot.edge_by_count(counted, ax=left).lines[1].get_data()
    assert edges[counts == 2] == 100 * counted.by_count()["edge"][counted.by_count()["count"] == 2]
    lines = plot.bankroll_paths(counted, 500, 8, bankroll=5, rng=1, ax=right).lines[:-1]
    assert max((line.get_ydata() <= 0).sum() for line in lines) == 1


def test_any_other_bot_plays_through_the_table():
    rules = bj.Rules(decks=1, min_bet=5)
    result = bj.simulate(
        rules, 9000, strategy=bj.mimic_dealer, count="hi-lo", bets={1: 2}, seats=2, rng=1
    )
    assert set(result.outcomes()["net"]) == {-1, 0, 1, 1.5}
    assert result.rounds == 9000
    assert result.mean_bet > 1.2
    assert result.edge == pytest.approx(-0.055, abs=0.03)


@pytest.mark.parametrize("pays", ["6:5", "1001:7", "1000003:999983", 4 / 3])
@pytest.mark.parametrize("strategy", [None, bj.mimic_dealer])
def test_any_payout_is_exact(pays, strategy):
    rules = bj.Rules(blackjack_pays=pays, bonuses={"4-card 21": "7:5"}, max_split_hands=1)
    result = bj.simulate(rules, 3000, strategy=strategy, rng=1)
    odd_nets = set(result.outcomes()["net"]) - {-2, -1, 0, 1, 2}
    assert sorted(odd_nets) == pytest.approx(sorted([1.4, float(rules.blackjack_pays)]), abs=1e-10)


def test_a_payout_too_large_for_exact_sums_is_refused():
    with pytest.raises(RulesError, match="too large to simulate"):
        bj.simulate(bj.Rules(blackjack_pays=10**20), 10)


def test_a_game_with_too_many_kinds_of_card_is_handed_to_the_table():
    bonuses = [*bj.Rules.preset("spanish-21").bonuses, "suited blackjack pays 7:3"]
    rules = bj.Rules(split_by_rank=True, bonuses=bonuses)
    with pytest.warns(DeckkitWarning, match="more slowly"):
        result = bj.simulate(rules, 3000, strategy=bj.basic_strategy(bj.Rules()), rng=1)
    outcomes = result.outcomes()
    suited_blackjacks = outcomes["frequency"][np.isclose(outcomes["net"], 7 / 3)].item()
    assert suited_blackjacks == pytest.approx(0.045 / 4, abs=0.005)


def test_a_card_counter_is_the_same_as_its_parts(counted):
    counter = bj.CardCounter(bj.basic_strategy(counted.rules), **COUNTING)
    assert (
        bj.simulate(counted.rules, counted.rounds, strategy=counter, rng=counted.game_id) == counted
    )
    insured = bj.simulate(counted.rules, 20_000, count="hi-lo", insurance_index=0, rng=1)
    assert 0.5 in insured.outcomes()["net"]


@pytest.mark.parametrize(("penetration", "rounds"), [(0.1, 600_000), slow(0.75, 3_000_000)])
def test_threads_and_processes_give_the_same_result(penetration, rounds):
    run = partial(bj.simulate, bj.Rules(decks=2, penetration=penetration), rounds, **COUNTING)
    blocks = []
    alone = run(rng=1, progress=lambda done, total: blocks.append(done))
    assert len(blocks) > 1
    assert run(rng=1, workers=3) == alone
    with ProcessPoolExecutor(2, multiprocessing.get_context("spawn")) as pool:
        assert run(rng=1, executor=pool) == alone


@pytest.mark.slow
@pytest.mark.filterwarnings("ignore")  # Dask's own.
def test_a_dask_cluster_gives_the_same_result(counted):
    from distributed import Client, LocalCluster

    with (
        LocalCluster(
            n_workers=2, threads_per_worker=1, host="127.0.0.1", dashboard_address="127.0.0.1:0"
        ) as cluster,
        Client(cluster) as client,
    ):
        assert (
            bj.simulate(
                counted.rules, counted.rounds, rng=1, executor=client.get_executor(), **COUNTING
            )
            == counted
        )


@pytest.mark.parametrize("workers", [1, 2])
@pytest.mark.parametrize("rules", [bj.Rules(penetration=0.1), slow(bj.Rules())])
def test_memory_is_flat_and_ctrl_c_is_prompt(workers, rules):
    peaks = []

    def watch(done, total):
        peaks.append(tracemalloc.get_traced_memory()[1])
        if len(peaks) == 4:
            raise KeyboardInterrupt

    bj.simulate(rules, 1)
    tracemalloc.start()
    try:
        with pytest.raises(KeyboardInterrupt):
            bj.simulate(rules, 10**14, workers=workers, progress=watch)
    finally:
        tracemalloc.stop()
    assert peaks[-1] < min(1.5 * peaks[1], workers * 200e6)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"rounds": 0}, "rounds must"),
        ({"seats": 8}, "seats must"),
        ({"bets": {1: 2}}, "need a count"),
        ({"strategy": "basic"}, "strategy must"),
        ({"executor": 4}, "executor must"),
        ({"strategy": bj.mimic_dealer, "count": "ko", "insurance_index": 3}, "need a Chart"),
        ({"count": "ko", "deviations": "i18"}, "expected a Deviation"),
    ],
)
def test_bad_options(options, message):
    with pytest.raises(ArgumentError, match=message):
        bj.simulate(bj.Rules(), **{"rounds": 10} | options)


@pytest.mark.slow
def test_shoes_that_run_out_take_no_more_memory():
    rules = bj.Rules(decks=8, penetration=1)
    bj.simulate(rules, 1, count="zen")
    tracemalloc.start()
    bj.simulate(rules, 7_000_000, count="zen", rng=1)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 300e6
