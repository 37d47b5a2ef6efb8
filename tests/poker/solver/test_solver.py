import csv
import pickle
from functools import cache
from importlib.util import find_spec

import numpy as np
import pytest

from deckkit import ArgumentError, CardError, Cards, Deck, DeckkitWarning, packs, poker

RIVER = {"board": "2c3d7h8sKd", "pot": 100}
NUTS_OR_AIR = ["AA,65s,64s,54s", "QQ"]
needs_numba = pytest.mark.skipif(not find_spec("numba"), reason="needs the fast extra")
# Compiling the kernels takes long. The quick check of them is in tests/numba_kernels.
both_engines = pytest.mark.parametrize(
    "engine", ["numpy", pytest.param("numba", marks=[needs_numba, pytest.mark.slow])]
)


@pytest.mark.parametrize("size", [0.5, 1, 2])
def test_the_nuts_or_air_against_a_bluff_catcher(size):
    solution = poker.solve(NUTS_OR_AIR, **RIVER, stack=int(100 * size), bets=[size], accuracy=1e-4)
    bluffs = 6 * size / (1 + size)
    assert solution.value == pytest.approx(100 * (6 + bluffs) / 18, abs=0.02)
    assert 18 * (1 - solution.strategy().overall()["check"]) == pytest.approx(6 + bluffs, abs=0.05)
    assert solution.strategy("bet").overall()["call"] == pytest.approx(1 / (1 + size), abs=0.01)


def test_the_ace_king_queen_game_is_worth_an_eighteenth_of_an_ante():
    # Kuhn's poker: each player has one of three hands, and never the same one.
    hands = "AsAh,QsQh,JsJh"
    solution = poker.solve([hands, hands], **RIVER, stack=50, bets=[0.5], accuracy=1e-4)
    assert solution.value == pytest.approx(50 - 50 / 18, abs=0.02)


def test_without_chips_the_value_is_the_equity():
    ranges = ["QQ+,AKs:0.5", "22+,KQs"]
    solution = poker.solve(ranges, board="2h7hJh", pot=100, stack=0)
    equity = poker.equity(ranges, board="2h7hJh").equity[0]
    assert solution.value == pytest.approx(100 * equity, abs=1e-3)


@pytest.mark.parametrize(
    "index", [*range(4), *(pytest.param(index, marks=pytest.mark.slow) for index in (4, 5, 6))]
)
def test_spots_that_another_solver_has_solved(reference, index):
    lines = (reference / "poker" / "solved_spots.csv").read_text().splitlines()
    row = list(csv.DictReader(lines))[index]
    solution = poker.solve(
        [row["first"], row["second"]],
        board=row["board"],
        pot=int(row["pot"]),
        stack=int(row["stack"]),
        bets=[size if size == "all-in" else float(size) for size in row["bets"].split()],
        raises=[float(row["raises"])],
    )
    assert solution.exploitability <= 0.005 * int(row["pot"])
    margin = solution.exploitability + float(row["exploitability"])
    assert solution.value == pytest.approx(float(row["value"]), abs=margin)


class SlowWalk:
    """Plays a solution at real tables, a hand at a time, from its public strategies alone."""

    def __init__(self, solution, board, pot, stack):
        self.strategy = cache(solution.strategy)
        self.table_after = cache(self._table_after)
        self.board, self.pot, self.stack = Cards(board), pot, stack

    def _table_after(self, line, holes):
        later = [step for step in line if len(step) == 2]
        dealt = Cards([holes[0][0], holes[1][0], holes[0][1], holes[1][1]]) + self.board + later
        deck = Deck.stacked(dealt + (packs.STANDARD - dealt))
        rules = poker.Rules(blinds=(0, 0), ante=self.pot // 2, min_bet=1)
        table = poker.Table(rules, [self.stack + self.pot // 2] * 2, deck=deck)
        table.deal()
        while len(table.view(0).board) < len(self.board):
            table.play("check")
        for step in line:
            if len(step) > 2:
                table.play(step)
        return table, len(self.board) + len(later)

    def value(self, seat, hand, rivals, line=(), responds=False):
        """Return a hand's value against each rival hand, weighted and summed."""
        if not rivals:
            return 0
        seated = [(rival, hand) if seat else (hand, rival) for rival in rivals]
        table, known = self.table_after(line, seated[0])
        if len(table.view(0).board) > known:
            total = 0
            for card in packs.STANDARD - table.view(0).board[:known] - hand:
                left = {rival: weight for rival, weight in rivals.items() if card not in rival}
                total += self.value(seat, hand, left, (*line, str(card)), responds)
            return total / (48 - known)
        if table.turn is None:
            nets = [self.table_after(line, holes)[0].results[seat] for holes in seated]
            return (np.array(nets) + self.pot / 2) @ list(rivals.values())
        values = {}
        for action, taken in self.strategy(*line).items():
            left = rivals
            if table.turn != seat:
                left = {rival: weight * taken.weight(rival) for rival, weight in rivals.items()}
            values[action] = self.value(seat, hand, left, (*line, action), responds)
        if table.turn != seat:
            return sum(values.values())
        if responds:
            return max(values.values())
        return sum(self.strategy(*line)[action].weight(hand) * values[action] for action in values)

    def mean(self, seat, ranges, **options):
        total = deals = 0
        for hand in ranges[seat]:
            rivals = rivals_of(hand, ranges[1 - seat])
            total += ranges[seat].weight(hand) * self.value(seat, hand, rivals, **options)
            deals += ranges[seat].weight(hand) * sum(rivals.values())
        return total / deals


def rivals_of(hand, hands):
    return {rival: hands.weight(rival) for rival in hands.without(hand)}


@both_engines
@pytest.mark.parametrize(
    ("board", "first", "second", "sizes"),
    [
        (
            "KsTh7s4d2c",
            "AsKd,9s8s:0.5,7h7d",
            "AsTd,KhQh,9s8s",
            {"bets": [0.3, "all-in"], "raises": [1.5]},
        ),
        # Clubs and diamonds can be swapped here, so the rivers are merged.
        ("Kh9h4s2s", "AcKc,AdKd", "9c9d:0.3,QhJh", {"bets": [0.5], "raises": []}),
        pytest.param(
            "Kh9h4s2s",
            "AcKc,AdKd,QhJh",
            "9c9d:0.3,Ac4c,Ad4d",
            {"bets": [0.5], "raises": []},
            marks=pytest.mark.slow,
        ),
    ],
)
def test_a_slow_best_response_finds_the_same_figures(
    monkeypatch, engine, board, first, second, sizes
):
    monkeypatch.setenv("DECKKIT_ENGINE", engine)
    ranges = [poker.Range(first), poker.Range(second)]
    solution = poker.solve(ranges, board=board, pot=20, stack=30, **sizes, accuracy=0.05)
    slow = SlowWalk(solution, board, 20, 30)
    assert solution.value == pytest.approx(slow.mean(0, ranges), abs=1e-3)
    best = [slow.mean(seat, ranges, responds=True) for seat in (0, 1)]
    assert solution.exploitability == pytest.approx((sum(best) - 20) / 2, abs=1e-3)

    line = ("check", "bet 10", "call", "Qd", "check") if len(board) == 8 else ("bet 6",)
    node = solution.node(*line)
    added = 10 if len(board) == 8 else 0
    for hand, value in zip(node.values[1]["hand"], node.values[1]["value"], strict=True):
        rivals = rivals_of(hand, node.ranges[0])
        expected = slow.value(1, Cards(hand), rivals, line) / sum(rivals.values()) + added
        assert value == pytest.approx(expected, abs=0.01)


def test_merging_suits_on_two_streets_changes_nothing():
    spot = {"board": "Kh9h4h", "pot": 10, "stack": 5, "bets": [1], "accuracy": 0.02}
    merged = poker.solve(["AA,QJs", "99,AKo"], **spot)
    apart = poker.solve(["AA,QJs,AsAd:0.999999", "99,AKo,AsKc:0.999999"], **spot)
    assert merged.value == pytest.approx(apart.value, abs=0.02)
    line = ("check", "check", "Ts", "check", "check", "8d", "bet")
    ours, theirs = (solution.node(*line).values[1] for solution in (merged, apart))
    assert ours["hand"].tolist() == theirs["hand"].tolist()
    assert ours["call"] == pytest.approx(theirs["call"], abs=1.5)


def test_a_lock_is_countered():
    spot = {**RIVER, "stack": 100, "bets": [1], "accuracy": 1e-4}
    folds = poker.solve(NUTS_OR_AIR, **spot, locks={("bet 100",): {"call": "QQ:0.2"}})
    assert folds.strategy("bet").overall() == pytest.approx({"fold": 0.8, "call": 0.2})
    assert folds.strategy()["bet 100"].weight("65s") > 0.99
    assert folds.value == pytest.approx((6 * 120 + 12 * (80 - 20)) / 18, abs=0.05)
    calls = poker.solve(NUTS_OR_AIR, **spot, locks={("bet",): {"call": "random"}})
    assert calls.strategy()["bet 100"].weight("65s") < 0.01


def test_threads_change_nothing_and_a_solution_can_be_pickled():
    spot = {"board": "Kd9c4s", "pot": 10, "stack": 5, "accuracy": 0.05}
    alone, together = (poker.solve(["AA,QJs", "KQs"], **spot, workers=count) for count in (1, 2))
    assert pickle.loads(pickle.dumps(alone)).strategy() == together.strategy()


def test_progress_rises_to_its_total_and_too_few_iterations_warn():
    calls = []
    with pytest.warns(DeckkitWarning, match="max_iterations=30"):
        poker.solve(
            NUTS_OR_AIR, **RIVER, stack=99, accuracy=1e-6, max_iterations=30,
            progress=lambda done, total: calls.append(done / total),
        )  # fmt: skip
    assert calls == sorted(calls)
    assert calls[-1] == 1


def test_a_strategy_draws_every_kind_of_hand():
    html = poker.solve(NUTS_OR_AIR, **RIVER, stack=100, bets=[1]).strategy()._repr_html_()
    assert html.count("<td") == 169
    assert 'title="check 0%, bet 100 100%">AA<' in html


@pytest.mark.parametrize(
    ("changes", "error", "message"),
    [
        ({"board": "Kd9c"}, CardError, "3, 4 or 5"),
        ({"bets": [75]}, ArgumentError, "shares of the pot"),
        ({"bets": 0.5}, ArgumentError, "must be a list"),
        ({"bets": {"turn": [1]}}, ArgumentError, "nothing for the river"),
        ({"raises": [0.5]}, ArgumentError, "multiples of the bet"),
        ({"pot": 10.5}, ArgumentError, "pot must be a whole number"),
        ({"ranges": ["KdKh", "QQ"]}, CardError, "first range has no hand"),
        ({"ranges": ["AsAh", "AsKs"]}, CardError, "cannot be dealt together"),
        ({"stack": 10**9, "raises": [1.1, 2, 3]}, ArgumentError, "100,000 positions"),
        (
            {"ranges": ["random"] * 2, "board": "Kd9c4s", "stack": 10**4},
            ArgumentError,
            "needs about",
        ),
        ({"locks": {("bet 7",): {}}}, ArgumentError, "choose 'check' or 'bet 75'"),
        ({"locks": {(): {"bet": "AA", "check": "AA"}}}, ArgumentError, "add up to 2"),
    ],
)
def test_refusals(changes, error, message):
    with pytest.raises(error, match=message):
        poker.solve(**{"ranges": NUTS_OR_AIR, **RIVER, "stack": 100} | changes)


@pytest.mark.parametrize(
    ("line", "message"),
    [
        (["check", "check"], "a card comes next"),
        (["check", "check", "check"], "a card comes next"),
        (["check", "check", "2c"], "cannot be dealt"),
        (["bet", "fold", "As"], "the hand is over"),
        (["all in", "call"], "the betting is over"),
    ],
)
def test_a_line_that_leads_nowhere_says_why(line, message):
    solution = poker.solve(NUTS_OR_AIR, board="2c3d7h8s", pot=100, stack=50, accuracy=0.5)
    with pytest.raises((ArgumentError, CardError), match=message):
        solution.strategy(*line)


@pytest.mark.parametrize("lock", [{"call": "JJ"}, {"call": "QQ:0.5", "Call": "JJ"}])
def test_a_lock_on_hands_that_are_not_in_the_range_is_refused(lock):
    with pytest.raises(ArgumentError, match="never holds 'JJ'"):
        poker.solve(NUTS_OR_AIR, **RIVER, stack=100, locks={("bet",): lock})


def test_a_lock_on_hands_that_the_river_blocks_is_refused():
    locks = {("check", "check", "Qs", "bet"): {"call": "QsQd"}}
    with pytest.raises(ArgumentError, match="never holds 'QsQd'"):
        poker.solve(NUTS_OR_AIR, board="2c3d7h8s", pot=100, stack=100, locks=locks)


def test_an_empty_range_locks_an_action_out():
    solution = poker.solve(NUTS_OR_AIR, **RIVER, stack=100, locks={("bet",): {"call": ""}})
    assert solution.strategy("bet").overall()["fold"] == pytest.approx(1)
