import random
from itertools import pairwise

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from deckkit import (
    ArgumentError,
    CardError,
    Cards,
    Deck,
    IllegalActionError,
    NotEnoughCardsError,
    RulesError,
    poker,
)

TURN, RIVER = poker.Rules().variant.streets[2:]
PINEAPPLE = poker.Variant(
    "Pineapple",
    [poker.Street("preflop", down=3), poker.Street("flop", discard=1, board=3), TURN, RIVER],
)


def table_after(stacks, actions="", hands=None, rest="", **rules):
    """A table after some actions. ``hands`` are by seat, and ``rest`` is the board or the draws."""
    source = {"rng": 1}
    if hands:
        by_round = zip(*map(Cards, hands), strict=True)
        source = {
            "deck": Deck.stacked(Cards([card for cards in by_round for card in cards]) + rest)
        }
    table = poker.Table(poker.Rules(**rules), stacks, **source)
    table.deal()
    for action in filter(None, actions.split(",")):
        table.play(f"raise to {action}" if action.strip().isdigit() else action)
    return table


@pytest.mark.parametrize(
    ("stacks", "actions", "rules", "turn", "legal"),
    [
        ([19, 200, 16, 200], "16, c, 19, c", {}, 3, "fold or call 3"),
        (
            [5000, 5000, 5000, 1302, 1702],
            "c,c,c,c,c, 500, 1000, c, 1300, 1700, c",
            {},
            1,
            "fold, call 700 or raise to 2200-4998",
        ),
        ([200, 25, 200], "20, f", {}, 1, "fold, call 18 or raise to 25"),
        ([200, 200], "", {}, 1, "fold, call 1 or raise to 4-200"),
        ([200, 200], "c, c", {}, 0, "check or raise to 2-198"),
        ([200, 200, 200], "c, c", {}, 1, "check or raise to 4-200"),
        ([200, 200, 200, 13], "c, 13, c, c", {"blinds": (5, 10)}, 2, "fold or call 3"),
        ([200] * 4, "", {"straddles": [4]}, 3, "fold, call 4 or raise to 8-200"),
        ([200, 3, 200], "", {"blinds": (5, 10)}, 2, "fold, call 10 or raise to 20-200"),
        (
            [9000] * 3,
            "",
            {"limit": "pot-limit", "blinds": (50, 100), "big_blind_ante": 100},
            2,
            "fold, call 100 or raise to 200-350",
        ),
        (
            [9000] * 3,
            "c,c,c",
            {"limit": "pot-limit", "blinds": (50, 100), "big_blind_ante": 100},
            0,
            "check or raise to 100-400",
        ),
        ([200] * 3, "4, 6, 8", {"limit": "fixed-limit"}, 2, "fold or call 4"),
        ([200] * 2, "c, c, 2, 4, 6, 8", {"limit": "fixed-limit"}, 0, "fold or call 2"),
        ([200] * 2, "c, c, c, c", {"limit": "fixed-limit"}, 0, "check or raise to 4"),
        (
            [200] * 2,
            "4, 6, 8",
            {"limit": "fixed-limit", "cap": None},
            0,
            "fold, call 2 or raise to 10",
        ),
        ([200, 30], "30", {}, 0, "fold or call 28"),
        (
            [200] * 3,
            "",
            {"blinds": (0, 0), "ante": 5, "game": "draw"},
            0,
            "check or raise to 5-195",
        ),
    ],
)
def test_who_acts_and_what_is_legal(stacks, actions, rules, turn, legal):
    table = table_after(stacks, actions, **rules)
    assert table.turn == turn
    assert str(table.legal_actions) == legal


@pytest.mark.parametrize(
    ("stacks", "hands", "board", "actions", "rules", "after"),
    [
        (
            [50, 100, 200, 200],
            ["AsAd", "KsKd", "KhKc", "QsQd"],
            "2c7d9h3s4h",
            "200,c,c,c",
            {},
            (200, 75, 275, 0),
        ),
        (
            [9, 9, 9, 9],
            ["2c3c", "2d3d", "2h3h", "2s3s"],
            "AsKdQhJcTc",
            "c,c,c,c,2,c,c,f" + ",c" * 6,
            {},
            (10, 10, 9, 7),
        ),
        ([50, 200], ["AsAd", "KsKd"], "2c7d9h3s4h", "200,c", {}, (100, 150)),
        ([50, 50, 50], ["AsAd", "KsKd", "QsQd"], "", "20,f,f", {}, (49, 48, 53)),
        (
            [50, 4, 50],
            ["7s2d", "AsAd", "QsQd"],
            "3c8d9h3s4h",
            "c,f",
            {"big_blind_ante": 4},
            (49, 4, 51),
        ),
        ([2, 50, 50], ["AsAd", "7s2d", "QsQd"], "3c8d9h3s4h", "4,f", {"ante": 5}, (6, 43, 53)),
        ([1, 1], ["AsAd", "KsKd"], "2c7d9h3s4h", "", {}, (2, 0)),
        (
            [9, 9, 9],
            ["Ac2cJdJh", "KsKdQsQd", "Ad2d9s9c"],
            "Kh7d8s3cTh",
            "9,c,c",
            {"game": "omaha", "low": poker.EIGHT_OR_BETTER},
            (7, 14, 6),
        ),
    ],
)
def test_pots(stacks, hands, board, actions, rules, after):
    table = table_after(stacks, actions, hands, board, **rules)
    assert table.turn is None
    assert table.stacks == after
    assert table.results == tuple(end - start for end, start in zip(after, stacks, strict=True))


def test_events_and_views():
    table = table_after([10, 20], "20, c", ["AsAd", "KsKd"], "2c7d9h3s4h")
    assert table.events == (
        poker.Posted(1, "blind", 1),
        poker.Posted(0, "blind", 2),
        poker.Acted(1, poker.RaiseTo(20), 19, 1, 3, True),
        poker.Acted(0, poker.Call(), 8, 8, 22, True),
        poker.Returned(1, 10),
        poker.Showed(1, Cards("KsKd")),
        poker.Showed(0, Cards("AsAd")),
        poker.BoardDealt(Cards("2c7d9h")),
        poker.BoardDealt(Cards("3s")),
        poker.BoardDealt(Cards("4h")),
        poker.Won(0, 20, 0, False),
    )
    assert set(table.view(0).events) - set(table.events) == {poker.Received(0, Cards("AsAd"))}
    assert "Ks" not in repr(table_after([10, 20], "f", ["AsAd", "KsKd"]).view(0))


def test_legal_actions_are_a_lazy_sequence():
    legal = table_after([10**15] * 2).legal_actions
    assert len(legal) == 10**15 - 1
    assert legal[-1] == poker.RaiseTo(10**15)
    assert legal[1:3] == [poker.Call(), poker.RaiseTo(4)]


@pytest.mark.parametrize(
    ("text", "is_legal"),
    [
        ("raise 4", True),
        ("raise 3", False),
        ("check", False),
        ("call 1", True),
        ("stand pat", False),
    ],
)
def test_legal_actions_hold_the_text_of_each(text, is_legal):
    assert (text in table_after([10**15] * 2).legal_actions) is is_legal


def test_drawing():
    table = table_after([9, 9], "c, c", ["As2c3d7h9h", "KsKd4c5d8h"], "AdAhAcQs2s", game="draw")
    assert table.turn == 0
    assert len(table.legal_actions) == 27
    for wrong in ("draw As 2c 3d 7h", "draw Ks", "draw 2c 2c", "call"):
        with pytest.raises(IllegalActionError, match="four only to an ace"):
            table.play(wrong)
    table.play(poker.Draw("9h 7h 3d 2c"))
    assert table.view(0).cards == Cards("AsAdAhAcQs")
    assert table.events[-1] == poker.Drew(0, 4)
    assert len(table.legal_actions) == 26
    assert len(table_after([9, 9], "c, c", game="draw", max_draw=5).legal_actions) == 32


@pytest.mark.parametrize("seed", range(5))
def test_when_the_deck_runs_out_no_one_gets_their_own_discards(seed):
    table = poker.Table(
        poker.Rules(game="draw", blinds=(0, 0), ante=1, max_draw=5), [1] * 9, rng=seed
    )
    table.deal()
    while (seat := table.turn) is not None:
        before = table.view(seat).cards
        table.play(poker.Draw(before))
        assert not set(before) & set(table.view(seat).cards)
    assert len({card for seat in range(9) for card in table.view(seat).cards}) == 45


def test_the_button_moves_and_seats_keep_their_index():
    table = poker.Table(poker.Rules(), [50, 50, 0, 50], names=["Ada", "Bob", "Cy", "Di"], rng=1)
    buttons = []

    def fold_round():
        table.deal()
        buttons.append(table.button)
        while table.turn is not None:
            table.play("fold")

    for _ in range(3):
        fold_round()
    assert table.leave(1) == 50
    fold_round()  # Seat 0 was the big blind, and is not again.
    table.add_chips(2, 10)
    assert table.join(30, "Ed") == 1
    assert table.view(1).cards == Cards()
    fold_round()  # With the button at seat 1, seat 3 would be the big blind again.
    assert buttons == [3, 0, 1, 0, 2]


def blinds_of_next_hand(table):
    table.deal()
    posted = {(event.seat, event.amount) for event in table.events if type(event) is poker.Posted}
    while table.turn is not None:
        table.play("fold")
    return posted


@pytest.mark.parametrize(
    ("empty", "before", "after"),
    [(0, {(1, 1), (2, 2)}, {(2, 1), (3, 2)}), (1, {(0, 1), (2, 2)}, {(2, 1), (3, 2)})],
    ids=["left of the button", "between the blinds"],
)
def test_the_blinds_move_on_when_a_player_joins(empty, before, after):
    table = poker.Table(poker.Rules(), [99] * 5, rng=1)
    table.leave(empty)
    assert blinds_of_next_hand(table) == before
    table.join(99)
    assert blinds_of_next_hand(table) == after


@settings(max_examples=200)
@given(st.lists(st.sets(st.integers(0, 6), min_size=2), min_size=2, max_size=6))
def test_no_one_posts_the_same_blind_twice_running(line_ups):
    table = poker.Table(poker.Rules(), [0] * 7, rng=1)
    posted = []
    for playing in line_ups:
        for seat in range(7):
            table.leave(seat)
            table.join(99 if seat in playing else 0)
        posted.append(blinds_of_next_hand(table))
    assert not any(before & after for before, after in pairwise(posted))


def test_a_player_who_joins_behind_the_blinds_does_not_make_the_straddle_repeat():
    table = poker.Table(poker.Rules(straddles=[4]), [99, 99, 0, 99, 99, 99], rng=1)
    before = blinds_of_next_hand(table)
    table.add_chips(2, 99)
    assert not before & blinds_of_next_hand(table)


def test_the_button_skips_no_seat_without_need():
    table = poker.Table(poker.Rules(), [99] * 5, rng=1)
    blinds_of_next_hand(table)
    table.leave(1)
    blinds_of_next_hand(table)
    assert table.button == 0


@pytest.mark.parametrize(
    ("stacks", "actions", "rules", "most"),
    [
        ([30, 9000, 9000, 9000], "", {}, 700),
        ([9000, 70, 9000, 9000], "", {}, 700),
        ([30, 70, 9000, 9000], "", {}, 700),
        ([30, 9000, 9000, 9000], "700", {}, 2400),
        ([9000, 9000, 250, 9000], "", {"straddles": [400]}, 1500),
        ([9000, 200, 9000, 9000], "", {"big_blind_ante": 200}, 700),
        ([30, 9000, 9000, 9000], "c, c, c", {}, 630),
    ],
)
def test_pot_limit_counts_short_blinds_in_full_until_the_flop(stacks, actions, rules, most):
    table = table_after(stacks, actions, limit="pot-limit", blinds=(100, 200), **rules)
    assert table.legal_actions.max_raise_to == most


@pytest.mark.parametrize("text", ["all in", "All-In", "allin", "a", "max"])
@pytest.mark.parametrize(
    ("stacks", "limit", "action"),
    [
        ([90, 90, 50], "no-limit", poker.RaiseTo(50)),
        ([90, 90, 3], "no-limit", poker.RaiseTo(3)),
        ([90, 90, 1], "no-limit", poker.Call()),
        ([90, 90, 50], "pot-limit", poker.RaiseTo(7)),
        ([90, 90, 50], "fixed-limit", poker.RaiseTo(4)),
    ],
)
def test_all_in_is_the_most_that_the_rules_allow(text, stacks, limit, action):
    assert table_after(stacks, text, limit=limit).events[-1].action == action


def test_all_in_is_no_draw():
    with pytest.raises(IllegalActionError, match="choose a draw"):
        table_after([9, 9], "c, c, all in", game="draw")


def test_a_short_or_faulty_stacked_deck_changes_nothing():
    for rest, error in (("2c 3c", NotEnoughCardsError), ("2c 3c As", CardError)):
        table = table_after([9, 9], "c", ["AsAd", "KsKd"], rest)
        before = table.view(0)
        with pytest.raises(error):
            table.play("check")
        assert table.view(0) == before
        table.play("raise to 9")  # The hand goes on from where it was.
        table.play("fold")
        assert sorted(table.stacks) == [7, 11]


@pytest.mark.parametrize("stack", [12, 5000])
def test_legal_actions_index_and_slice_as_their_list_does(stack):
    legal = table_after([stack, stack]).legal_actions
    listed = list(legal)
    for action in (*listed[:4], listed[-1]):
        assert legal.index(action) == listed.index(action)
        assert legal.count(action) == 1
    for part in (slice(None), slice(1, None, 3), slice(None, None, -2), slice(2, -1)):
        assert legal[part] == listed[part]
        assert legal[part].index(listed[part][-1]) == len(listed[part]) - 1
    assert legal.count(poker.RaiseTo(stack + 1)) == 0
    with pytest.raises(ValueError, match="not among these actions"):
        legal.index(listed[0], 1)


def test_a_huge_stack_s_raises_are_never_listed():
    legal = table_after([10**15, 10**15]).legal_actions
    assert legal.index(poker.RaiseTo(10**15)) == len(legal) - 1
    assert legal[2:][-1] == poker.RaiseTo(10**15)


@pytest.mark.parametrize(
    ("call", "error", "message"),
    [
        (lambda: poker.Rules(game="rummy"), RulesError, "game must"),
        (lambda: poker.Rules(blinds=(2, 1)), RulesError, "blinds must"),
        (lambda: poker.Rules(blinds=(0.5, 1)), RulesError, "blinds must"),
        (lambda: poker.Rules(blinds=(0, 0)), RulesError, "blinds or an ante"),
        (lambda: poker.Rules(straddles=[3]), RulesError, "straddles"),
        (lambda: poker.Rules(ante=1, big_blind_ante=2), RulesError, "not both"),
        (lambda: poker.Table(poker.Rules(), [10, 2.5]), ArgumentError, "chips must"),
        (lambda: poker.Table(poker.Rules(game="draw"), [9] * 10), NotEnoughCardsError, "at most 9"),
        (lambda: poker.Table(poker.Rules(), deck=Deck(decks=2)), CardError, "duplicate"),
        (lambda: table_after([10, 0]), IllegalActionError, "two players"),
        (lambda: table_after([10, 10], "check"), IllegalActionError, "fold, call 1"),
        (lambda: table_after([10, 10], "c, fold"), IllegalActionError, "choose check"),
        (lambda: table_after([10, 10]).leave(0), IllegalActionError, "until the hand is over"),
        (lambda: poker.RaiseTo(4.5), IllegalActionError, "whole number"),
    ],
)
def test_refusals(call, error, message):
    with pytest.raises(error, match=message):
        call()


def random_action(legal, chooser):
    """Pick the first action, the second (a call, twice as often), the last, or any."""
    second = min(1, len(legal) - 1)
    return legal[chooser.choice([0, second, second, -1, chooser.randrange(len(legal))])]


any_limit = st.sampled_from(["no-limit", "pot-limit", "fixed-limit"])
any_preset = st.builds(
    lambda name, limit, reopens: poker.Rules.preset(name).replace(
        limit=limit, half_bet_reopens=reopens
    ),
    st.sampled_from(poker.PRESETS),
    any_limit,
    st.booleans(),
)
any_rules = any_preset | st.builds(
    lambda game, limit, stakes, ranks: poker.Rules(game=game, limit=limit, **stakes, **ranks),
    st.sampled_from(["holdem", "omaha", "draw", PINEAPPLE]),
    any_limit,
    st.sampled_from(
        [
            {},
            {"ante": 3},
            {"big_blind_ante": 5},
            {"straddles": [4, 9]},
            {"blinds": (0, 0), "ante": 1},
        ]
    ),
    st.sampled_from(
        [{}, {"low": poker.EIGHT_OR_BETTER}]
        + [
            {"ranking": ranking}
            for ranking in (poker.Wild(ranks="2", jokers=3), poker.DEUCE_TO_SEVEN, poker.SHORT_DECK)
        ]
    ),
)


@settings(max_examples=200)
@given(any_rules, st.lists(st.integers(1, 60), min_size=2, max_size=6), st.integers(0, 999))
def test_chips_are_conserved(rules, stacks, seed):
    table = poker.Table(rules, stacks, rng=seed)
    chooser = random.Random(seed)
    for _ in range(4):
        before = table.stacks
        if sum(map(bool, before)) < 2:
            break
        table.deal()
        while table.turn is not None:
            assert sum(table.stacks) + table.view(None).pot == sum(stacks)
            table.play(random_action(table.legal_actions, chooser))
        assert sum(table.stacks) == sum(stacks)
        assert table.view(None).pot == 0
        assert min(table.stacks) >= 0
        for seat, net in enumerate(table.results):
            # No one wins more from a rival than they risked.
            matched = sum(min(before[seat], other) for other in before) - before[seat]
            assert net <= matched + rules.big_blind_ante


def test_a_game_id_keeps_its_cards():
    table = poker.Table(poker.Rules(), [200, 200], rng=12345)
    deck = Deck(rng=12345)
    for first_seat in (0, 1):
        table.deal()
        assert table.view(first_seat).cards == deck.reset().shuffle().take(4)[::2]
        table.play("fold")
