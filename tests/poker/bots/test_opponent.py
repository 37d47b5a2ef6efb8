from collections import Counter

import pytest
from hypothesis import strategies as st

from deckkit import ArgumentError, Deck, duplicate_match, play_bots, poker
from tests.poker.play.test_table import any_rules, table_after
from tests.sampling import given_some


@given_some(
    15, 100, any_rules, st.lists(st.integers(1, 90), min_size=2, max_size=6), st.integers(0, 999)
)
def test_it_plays_every_game_legally(rules, stacks, seed):
    table = poker.Table(rules, stacks, rng=seed)
    table.deal()
    play_bots(
        table,
        [poker.Opponent(style, rng=seed) for style in ("balanced", "tight", "loose", "aggressive")]
        * 2,
    )
    assert table.turn is None
    assert sum(table.stacks) == sum(stacks)


@pytest.mark.parametrize(
    ("hand", "ranking", "discards"),
    [
        ("KsKd2c7d9h", poker.HIGH, "2c7d9h"),
        ("2h5h9hJhKc", poker.HIGH, "Kc"),
        ("5c6d7h8s9c", poker.HIGH, ""),
        ("2c3d4h7sKc", poker.DEUCE_TO_SEVEN, "Kc"),
    ],
)
def test_it_draws_sensibly(hand, ranking, discards):
    table = table_after([9, 9], "c, c", [hand, "TcTdThTsQc"], game="draw", ranking=ranking)
    assert poker.Opponent(rng=1)(table.view(0)) == poker.Draw(discards)


def test_betting_lowers_its_equity_and_pot_odds_decide_a_call():
    hands = ["9s8d", "AsAd"]
    board = "Kc9h4d2s3c"
    bot = poker.Opponent(rng=1)
    checked = table_after([200, 200], "c,c,c,c,c,c", hands, board)
    shoved = table_after([200, 200], "6,c,c,10,c,c,30,c,c,154", hands, board)
    assert bot.decide(shoved.view(0)).equity < bot.decide(checked.view(0)).equity
    weak = ["Qs8d", "AsAd"]
    small, large = (
        table_after([900, 900], f"40,c,c,c,c,c,c,{bet}", weak, board) for bet in (2, 800)
    )
    assert bot(small.view(0)) != poker.Fold()
    assert bot(large.view(0)) == poker.Fold()


def decisions_after(actions, board="", stacks=(200, 200), hands=150, **rules):
    """Return what it does with each of some random hands."""
    bot = poker.Opponent(rng=0)
    found = {}
    for seed in range(hands):
        deck = Deck(rng=seed).shuffle()
        deck.remove(board)
        table = table_after(list(stacks), actions, deck.deal(len(stacks), 2), board, **rules)
        view = table.view(table.turn)
        found[view.cards] = bot.decide(view)
    return found


def share_with(reason, decisions):
    return sum(decision.reason == reason for decision in decisions.values()) / len(decisions)


def test_it_bluffs_on_the_river_less_often_than_it_bets_for_value():
    decisions = decisions_after("c,c,c,c,c,c,c", "Kc9h4d2s7c")
    assert 0 < share_with("bluff", decisions) < share_with("value", decisions)


@pytest.mark.parametrize("stacks", [(200, 200), (200, 200, 200)])
def test_it_goes_on_with_fewer_hands_as_a_raise_grows(stacks):
    folds = [share_with("fold", decisions_after(str(to), stacks=stacks)) for to in (4, 12, 62, 200)]
    assert folds[0] < folds[1] < folds[2] <= folds[3] + 0.03


def test_it_checks_some_strong_hands_and_defends_after_checking():
    board = "Kc9h4d"
    first = decisions_after("c,c", board, hands=400)
    checked = {cards for cards, decision in first.items() if decision.reason == "check"}
    assert any(poker.Range("random").filter(board, "top pair").weight(cards) for cards in checked)
    facing_half_the_pot = decisions_after("c,c,c,2", board, hands=400)
    assert share_with("fold", {cards: facing_half_the_pot[cards] for cards in checked}) < 0.5


def test_it_plays_push_or_fold_when_short():
    solution = poker.push_fold(8)
    for actions, hands in (("", solution.push), ("16", solution.call)):
        decisions = decisions_after(actions, stacks=(16, 99))
        agree = [(own.reason != "fold") == hands.weight(cards) for cards, own in decisions.items()]
        assert sum(agree) > 0.97 * len(agree)


def test_a_long_raising_war_is_still_answered():
    table = table_after([10**9] * 2, ",".join(map(str, range(4, 60, 2))))
    play_bots(table, poker.Opponent(rng=1))
    assert sum(table.stacks) == 2 * 10**9


def test_styles_differ():
    views = [
        table_after([200] * 4, "", Deck(rng=seed).shuffle().deal(4, 2)).view(2)
        for seed in range(120)
    ]
    reasons = {
        style: Counter(poker.Opponent(style, rng=1).decide(view).reason for view in views)
        for style in ("tight", "loose", "aggressive")
    }
    assert reasons["tight"]["fold"] > reasons["loose"]["fold"]
    assert reasons["aggressive"]["value"] > reasons["tight"]["value"]
    with pytest.raises(ArgumentError, match="did you mean 'tight'"):
        poker.Opponent("tite")


def heads_up(game_id):
    table = poker.Table(poker.Rules(game="draw"), [200, 200], rng=game_id)
    table.deal()
    return table


def passive(view):
    return view.legal_actions[0] if view.legal_actions.draws else poker.Call()


def test_it_beats_a_caller_and_equal_bots_cancel_exactly():
    result = duplicate_match(
        heads_up, [poker.Opponent(rng=1), passive], lambda table: table.results, 100, rng=1
    )
    assert result.interval(0)[0] > 0
    assert result.interval(1)[1] < 0
    mirror = duplicate_match(
        heads_up, [passive, passive], lambda table: table.results, 40, rng=1, workers=2
    )
    assert mirror.mean == (0, 0)
    assert mirror.stderr == (0, 0)
    with pytest.raises(ArgumentError, match="has been dealt"):
        duplicate_match(lambda _: poker.Table(poker.Rules(), [9, 9]), [passive] * 2, list, 2)


def test_match_scores_follow_the_bots_round_the_table():
    def three_handed(game_id):
        table = poker.Table(poker.Rules(), [200] * 3, rng=game_id)
        table.deal()
        return table

    def folder(view):
        return view.legal_actions[0]

    def raiser(view):
        return view.legal_actions[-1]

    result = duplicate_match(
        three_handed, [folder, raiser, folder], lambda table: table.results, 2, rng=1
    )
    assert result.mean[1] == pytest.approx(2)
