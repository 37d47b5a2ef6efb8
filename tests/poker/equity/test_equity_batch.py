"""``equity_batch`` agrees with ``equity``, with brute force and with pokerfast, by every method."""

import tracemalloc

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from deckkit import Cards, Deck, DeckkitWarning, deal_batch, packs, poker
from deckkit.poker._equity.exact import against_random, planning
from tests.poker.equity.brute_force import PACKS, brute_force


def dealt(rows, players, sizes, *, pack=packs.STANDARD, hand_size=2, seed=0):
    """Return a column of hands for each player, and boards whose sizes go round ``sizes``."""
    columns, boards = [[] for _ in range(players)], []
    for row in range(rows):
        deck = Deck(pack, rng=seed + row).shuffle()
        for column in columns:
            column.append(deck.take(hand_size))
        boards.append(deck.take(sizes[row % len(sizes)]))
    return columns, boards


def chances(result):
    return np.stack([result.equity, result.win, result.tie], axis=-2)


def one_at_a_time(players, boards, **options):
    results = []
    for row, board in enumerate(boards):
        hands = [player[row] if isinstance(player, list) else player for player in players]
        results.append(chances(poker.equity(hands, board=board, exact=True, **options)))
    return np.array(results)


def check(players, boards, **options):
    result = poker.equity_batch(dict(enumerate(players)), board={"board": boards}, **options)
    expected = one_at_a_time(players, boards, **options)
    np.testing.assert_allclose(chances(result), expected, rtol=0, atol=1e-12)
    assert result.exact
    assert not result.stderr.any()


@pytest.fixture(params=["Listed", "Counted", "OneByOne"])
def any_method(request, monkeypatch):
    """Take each method for known hands wherever it applies, even where another is quicker."""

    def chosen(methods, rows):
        wanted = [method for method in methods if request.param in type(method).__name__]
        return (wanted or methods)[0]

    monkeypatch.setattr(planning, "_quickest", chosen)
    monkeypatch.setattr(planning, "_SECONDS_WORTH_PLANNING", 0)


@settings(max_examples=25)
@given(st.sampled_from(PACKS), st.integers(2, 5), st.integers(0, 10**9))
def test_known_hands_agree_with_brute_force(pack, players, seed):
    columns, boards = dealt(3, players, [3, 4, 5], pack=pack, seed=seed)
    result = poker.equity_batch(dict(enumerate(columns)), board=boards)
    for row, board in enumerate(boards):
        hands = [column[row] for column in columns]
        live = packs.STANDARD - board - Cards(hands)
        expected, _, _ = brute_force([{hand: 1} for hand in hands], board, live)
        np.testing.assert_allclose(chances(result)[row], expected, rtol=0, atol=1e-12)


@pytest.mark.parametrize("pack", PACKS)
@pytest.mark.parametrize("players", [2, 3, 6])
def test_known_hands(any_method, pack, players):
    check(*dealt(24, players, [3, 4, 5, 3, 2], pack=pack))


def test_known_hands_before_the_flop(any_method):
    check(*dealt(2, 2, [0, 1], pack=PACKS[1]))


GAMES = {
    "short deck": (2, {"ranking": poker.SHORT_DECK}),
    "ace to five": (2, {"ranking": poker.ACE_TO_FIVE}),
    "deuce to seven": (2, {"ranking": poker.DEUCE_TO_SEVEN}),
    "wild": (2, {"ranking": poker.Wild(ranks="2", jokers=2)}),
    "hold'em high-low": (2, {"low": poker.EIGHT_OR_BETTER}),
    "both hole cards": (2, {"use": 2}),
    "pineapple": (3, {}),
    "Omaha": (4, {"use": 2}),
    "Omaha high-low": (4, {"use": 2, "low": poker.EIGHT_OR_BETTER}),
    "five-card Omaha": (5, {"use": 2}),
}


@pytest.mark.parametrize("game", GAMES)
def test_other_games(any_method, game):
    hand_size, options = GAMES[game]
    pack = options.get("ranking", poker.HIGH).pack
    check(*dealt(15, 3, [3, 4, 5], pack=pack, hand_size=hand_size), **options)


def test_omaha_where_flushes_are_common(any_method):
    check(*dealt(30, 2, [3, 4], pack=PACKS[1], hand_size=4), use=2)


def test_dead_cards(any_method):
    dead = Cards("Ah Kh 7c 7d 2s")
    check(*dealt(20, 2, [3, 4], pack=packs.STANDARD - dead), dead=dead)


@pytest.mark.parametrize("pack", PACKS)
@pytest.mark.parametrize("keeps_showdowns", [False, True])
def test_against_random(pack, keeps_showdowns, monkeypatch):
    if keeps_showdowns:
        monkeypatch.setattr(against_random, "_SHOWDOWNS_WORTH_KEEPING", 0)
    [hands], boards = dealt(30, 1, [3, 4, 5], pack=pack)
    check([hands, "random"], boards)
    check(["random", hands], boards)


def test_against_random_before_the_flop():
    # The well-known figures, as pokerfast gives them.
    result = poker.equity_batch([["AsAh", "7c2d", "AhKh"], "random"])
    assert result.equity[:, 0] == pytest.approx([0.85203713, 0.34583647, 0.67044632], abs=1e-8)


@pytest.mark.parametrize("game", ["short deck", "ace to five", "wild", "hold'em high-low"])
def test_against_random_in_other_games(game):
    _, options = GAMES[game]
    [hands], boards = dealt(6, 1, [3, 4, 5], pack=options.get("ranking", poker.HIGH).pack)
    check([hands, "random"], boards, **options)


@pytest.mark.parametrize(
    "ranges", [["TT+,AQs+"], ["22+:0.5,AhKh,A5s:0.25"], ["JJ+,AK", "99-66"], ["random", "QQ+"]]
)
def test_against_ranges(ranges):
    [hands], boards = dealt(9, 1, [4, 5] if "random" in ranges else [3, 4, 5])
    check([ranges[0], hands, *ranges[1:]], boards)


def test_two_ranges_on_a_column_of_boards():
    _, boards = dealt(9, 0, [3, 4, 5])
    check(["QQ+,AKs", "22+,ATs+"], boards)


@pytest.mark.parametrize("opponent", ["random", "JJ+,AK", "AhKh,QQ,JJ"])
def test_rows_that_differ_only_by_suit_share_their_work_only_if_they_may(opponent):
    hands = ["9h8h", "8s9s", "9c8c", "9h8h", "9d8h"] * 4
    boards = ["2h 7h Tc", "Td 2s 7s", "2c 7c Th", "2h 7h Tc", "2h 7h Tc"] * 4
    check([hands, opponent], boards)


@pytest.mark.parametrize("options", [{"dead": "3h"}, {"ranking": poker.Wild(cards="3h")}])
def test_a_suit_with_a_dead_or_wild_card_trades_names_with_no_other(options):
    hands = ["9h8h", "9s8s", "9c8c"] * 3
    check([hands, "JJ+,AK"], ["2h 7h Td", "2s 7s Td", "2c 7c Td"] * 3, **options)


@pytest.mark.parametrize("opponent", ["random", "QQ+"])
def test_the_jokers_of_a_row_are_not_dealt_again(opponent):
    options = {"ranking": poker.Wild(jokers=3)}
    hands = [Cards("Xb Xb"), Cards("Xr 7c"), Cards("Ah Kh")]
    boards = ["Xr 2c 9d Js", "Xb 2c 9d Js", "2h 5c 9d Js"]
    check([hands, opponent], boards, **options)
    exact = poker.equity_batch([hands, opponent], board=boards, **options)
    sampled = poker.equity_batch([hands, opponent], board=boards, trials=20_000, rng=1, **options)
    assert (np.abs(sampled.equity - exact.equity) <= 4 * sampled.stderr + 1e-12).all()


def test_it_agrees_with_pokerfast():
    peer = pytest.importorskip("pokerfast.equity")
    (heroes, villains), boards = dealt(60, 2, [3, 4, 5])

    def text(cards):
        return "".join(map(str, cards))

    for opponent in (villains, "random"):
        result = poker.equity_batch([heroes, opponent], board=boards)
        for row, board in enumerate(boards):
            hands = [text(heroes[row]), "random" if opponent == "random" else text(villains[row])]
            expected = peer.equity(hands, board=text(board), exact=True, threads=1)
            assert result.equity[row] == pytest.approx(expected, abs=1e-9)


@pytest.mark.parametrize("rows", [100, pytest.param(300, marks=pytest.mark.slow)])
@pytest.mark.parametrize(
    ("others", "hand_size", "options"),
    [
        ([], 2, {}),
        (["random"], 2, {}),
        (["TT+:0.5,AK", "99-66"], 2, {}),
        ([], 4, {"use": 2, "low": poker.EIGHT_OR_BETTER}),
        ([], 2, {"ranking": poker.Wild(jokers=2)}),
    ],
)
def test_samples_miss_by_what_their_standard_errors_say(others, hand_size, options, rows):
    columns, boards = dealt(rows, 1 if others else 2, [3, 4], hand_size=hand_size)
    players = [*columns, *others]
    exact = poker.equity_batch(players, board=boards, **options)
    sampled = poker.equity_batch(players, board=boards, trials=2000, rng=1, **options)
    is_close_call = (exact.equity > 0.05) & (exact.equity < 0.95) & (exact.tie < 0.95)
    misses = (sampled.equity - exact.equity)[is_close_call] / sampled.stderr[is_close_call]
    assert np.abs(misses).max() < 5
    assert misses.std() == pytest.approx(1, abs=2.5 / rows**0.5)
    assert np.abs(sampled.win - exact.win).max() < 0.06
    assert np.abs(sampled.tie - exact.tie).max() < 0.06
    assert sampled.equity.sum(axis=1) == pytest.approx(1)


def test_a_row_that_leaves_little_of_a_range_is_still_sampled_fairly():
    players = [["AhKd", "2c2d"], "AA:1,KK:0.001"]
    boards = ["As Ad 7c", "9s 8d 7c"]
    sampled = poker.equity_batch(players, board=boards, trials=5000, rng=1)
    exact = poker.equity_batch(players, board=boards)
    assert (np.abs(sampled.equity - exact.equity) <= 4 * sampled.stderr + 1e-12).all()


def test_many_trials_a_row():
    players = [["AhKh", "9c9d"], "QsQc"]
    sampled = poker.equity_batch(players, board="2h 7h Jc", trials=50_000, rng=1)
    exact = poker.equity_batch(players, board="2h 7h Jc")
    assert (np.abs(sampled.equity - exact.equity) < 4 * sampled.stderr).all()


@pytest.mark.parametrize(
    ("trials", "rows"), [(None, 2500), (20, 9000), pytest.param(None, 9000, marks=pytest.mark.slow)]
)
def test_workers_change_nothing_and_progress_ends_at_the_total(trials, rows):
    cards = deal_batch(rows, 5, rng=1)
    options = {"board": cards[:, 2:], "trials": trials, "rng": 1}
    reports = []
    alone = poker.equity_batch([cards[:, :2], "random"], **options)
    shared = poker.equity_batch(
        [cards[:, :2], "random"], workers=2, progress=lambda *done: reports.append(done), **options
    )
    assert shared == alone
    assert reports == sorted(reports)
    assert len(reports) > 2
    assert reports[-1] == (rows, rows)


def test_a_sampled_result_names_the_game_id_that_repeats_it():
    players = [["AhKh", "9c9d"], "random"]
    first = poker.equity_batch(players, trials=500)
    assert poker.equity_batch(players, trials=500, rng=first.game_id) == first
    assert poker.equity_batch(players, trials=500, rng=first.game_id + 1) != first


def test_working_memory_does_not_grow_with_the_rows():
    def working_memory(rows):
        cards = deal_batch(rows, 8, rng=1)
        tracemalloc.start()
        result = poker.equity_batch([cards[:, :2], cards[:, 2:4]], board=cards[:, 4:])
        _, peak = tracemalloc.get_traced_memory()
        tracemalloc.stop()
        return peak - 4 * result.equity.nbytes

    working_memory(10)  # Builds the tables.
    assert working_memory(400_000) < working_memory(100_000) + 2_000_000


def test_a_long_job_warns_before_it_starts():
    with pytest.raises(DeckkitWarning, match=r"for 2 rows may take \d+ minutes.*trials="):
        poker.equity_batch([["AhKhQdJd", "AsAd9c8c"], "random"], use=2)


def test_many_quick_rows_warn_too(monkeypatch):
    monkeypatch.setattr("deckkit.poker._equity.equity_batch._LONG_BATCH_SECONDS", 0.1)
    cards = deal_batch(2000, 8, rng=1)
    with pytest.raises(DeckkitWarning, match="an exact answer for 2,000 rows may take"):
        poker.equity_batch([cards[:, :4], cards[:, 4:]], use=2)
