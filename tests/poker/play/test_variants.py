"""Stud, the draws, half bets and variants of one's own, in hands worked out from the rule books."""

import pytest

from deckkit import (
    Cards,
    Deck,
    IllegalActionError,
    NotEnoughCardsError,
    RulesError,
    play_bots,
    poker,
)
from tests.poker.play.test_table import PINEAPPLE, table_after

HIDDEN = "2h 2s 3h 3s 4h 4s"


def stud(cards, actions="", preset="stud", stacks=(100, 100, 100)):
    """Three players with an ante of 1, a bring-in of 2 and bets of 5 and 10.

    ``cards`` are those that follow the first two rounds, which are face down.
    """
    table = poker.Table(poker.Rules.preset(preset), stacks, deck=Deck.stacked(f"{HIDDEN} {cards}"))
    table.deal()
    for action in filter(None, actions.split(",")):
        table.play(f"raise to {action}" if action.strip().isdigit() else action)
    return table


@pytest.mark.parametrize(
    ("preset", "face_up", "seat"),
    [
        ("stud", "9c 5d Ac", 1),
        ("stud", "5d 5s 5c", 2),
        ("stud-8", "Ac Kd Qs", 2),
        ("razz", "9c Kd Ac", 1),
        ("razz", "Ks Kc Kh", 0),
        ("razz", "Ac 2d As", 1),
    ],
)
def test_the_worst_card_brings_it_in(preset, face_up, seat):
    assert stud(face_up, preset=preset).turn == seat


@pytest.mark.parametrize(
    ("actions", "turn", "to_call", "raise_to"),
    [
        ("", 0, 2, 5),
        ("c", 1, 2, 5),
        ("5", 1, 5, 10),
        ("c, c, 5", 0, 3, 10),
        ("c, c, 5, c", 1, 3, 10),
        ("c, 5, 10, 15, 20", 2, 10, None),
    ],
)
def test_completing_is_the_first_bet(actions, turn, to_call, raise_to):
    table = stud("5c 9d Kh", actions)
    legal = table.legal_actions
    assert (table.turn, legal.to_call, legal.min_raise_to or None) == (turn, to_call, raise_to)


def test_the_bring_in_cannot_fold_and_has_no_option_once_called():
    table = stud("5c 9d Kh 6c 7c 8c")
    with pytest.raises(IllegalActionError):
        table.play("fold")
    for _ in range(3):
        table.play("call")
    assert poker.Posted(0, "bring-in", 2) in table.events
    assert [len(seat.up) for seat in table.view(None).seats] == [2, 2, 2]


@pytest.mark.parametrize(
    ("preset", "face_up", "seat"),
    [
        ("stud", "5c 9d Ah 5d Kd Kh", 0),
        ("stud", "5c Kd Ah 6d Qd 7h", 2),
        ("stud", "5c Kd Ks 6d Qd Qs", 1),
        ("razz", "5c 9d 6h 5d Ad Th", 1),
    ],
)
def test_the_best_hand_in_sight_opens_later_streets(preset, face_up, seat):
    assert stud(face_up, "c, c, c", preset).turn == seat


def test_views_show_the_cards_that_are_up_and_no_others():
    table = stud("5c 9d Kh")
    view = table.view(0)
    assert view.cards == Cards("2h 3s 5c")
    assert [seat.up for seat in view.seats] == [Cards("5c"), Cards("9d"), Cards("Kh")]
    assert "4h" not in repr(view)


def test_bets_double_on_fifth_street():
    table = stud("5c 9d Kh 6c 7c 8c 6d 7d 8d", "c, c, c")
    assert table.legal_actions.min_raise_to == 5
    for _ in range(3):
        table.play("check")
    assert table.legal_actions.min_raise_to == 10


@pytest.mark.parametrize(("players", "own", "shared"), [(7, 7, 0), (8, 6, 1)])
def test_the_last_card_is_shared_if_the_pack_is_short(players, own, shared):
    table = poker.Table(poker.Rules.preset("stud"), [100] * players, rng=3)
    table.deal()
    while table.turn is not None:
        table.play("call")
    view = table.view(0)
    assert (len(view.cards), len(view.board)) == (own, shared)
    best = poker.winners([seat.shown for seat in view.seats], board=view.board)
    assert {seat for seat, net in enumerate(table.results) if net > 0} == set(best)
    assert table.history().replay(strict=True).stacks == table.stacks


def test_stud_seats_eight():
    with pytest.raises(NotEnoughCardsError, match="at most 8"):
        poker.Table(poker.Rules.preset("stud"), [100] * 9)


@pytest.mark.parametrize(
    ("short_stack", "reopens", "third_may", "bettor_may"),
    [
        (25, False, 25, None),
        (25, True, 25, 25),
        (24, True, 20, None),
    ],
)
def test_half_a_bet_reopens_only_under_that_rule(short_stack, reopens, third_may, bettor_may):
    # After 10 each before the flop, a bet of 10 is raised all in by 5, or by 4.
    table = table_after(
        [99, short_stack, 99],
        "c, c, c, 10, all in",
        limit="fixed-limit",
        blinds=(5, 10),
        half_bet_reopens=reopens,
    )
    assert table.legal_actions.min_raise_to == third_may
    table.play("call")
    assert (table.legal_actions.min_raise_to or None) == bettor_may


@pytest.mark.parametrize("preset", ["triple-draw", "badugi"])
def test_three_draws_at_a_full_table_never_repeat_a_card(preset):
    table = poker.Table(poker.Rules.preset(preset), [99] * 6, rng=1)
    table.deal()
    while (seat := table.turn) is not None:
        held = table.view(seat).cards
        table.play(poker.Draw(held) if table.legal_actions.draws else "call")
        everyone = [card for other in range(6) for card in table.view(other).cards]
        assert len(set(everyone)) == 6 * len(held)
    assert sum(type(event) is poker.Drew for event in table.events) == 18


def test_pineapple_throws_a_card_away_before_the_flop():
    table = table_after([9, 9], "c, c", ["AsAd2c", "KsKd7h"], "3c8d9h", game=PINEAPPLE)
    assert [str(draw.cards) for draw in table.legal_actions] == ["As", "Ad", "2c"]
    table.play(poker.Draw("2c"))
    table.play(poker.Draw("7h"))
    assert (table.view(0).cards, table.view(0).board) == (Cards("AsAd"), Cards("3c8d9h"))
    assert poker.Discarded(1, 1) in table.events
    assert "7h" not in repr(table.view(0))


def variant(*streets, **options):
    return poker.Variant("mine", [poker.Street(**street) for street in streets], **options)


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: variant(), "the first street must deal"),
        (lambda: variant({"down": 2, "board": 1}), "the first street must deal"),
        (lambda: variant({"down": 2}, {"discard": 2}), "street 2 discards every card"),
        (lambda: variant({"up": 5}, {"draw": True}), "there are cards face up"),
        (lambda: variant({"down": 5}, {"opener": "best-cards"}), "no card is face up"),
        (lambda: variant({"down": 10}, {"down": 1}), "at most 10 cards"),
        (lambda: poker.Variant("mine", "flop"), "must be a list of Street"),
        (lambda: poker.Variant("\x1b[2J", []), "control characters"),
        (lambda: poker.Rules(game=variant({"down": 3})), "too few cards for a hand"),
        (lambda: poker.Rules(game=variant({"down": 5}, use=2)), "too few cards to use 2"),
        (lambda: poker.Rules(game="stud"), "start from Rules.preset"),
        (lambda: poker.Rules(game="razz"), "is a preset, not a game"),
        (lambda: poker.Rules(game="badugi"), r"Rules.preset\('badugi'\)"),
        (lambda: poker.Rules(bring_in=1), "has no bring_in"),
        (lambda: poker.Rules.preset("stud").replace(bring_in=5), "less than min_bet"),
        (lambda: poker.Rules.preset("raz"), "did you mean 'razz'"),
    ],
)
def test_an_impossible_game_is_refused(make, message):
    with pytest.raises(RulesError, match=message):
        make()


def test_half_a_bet_reopens_by_default():
    table = table_after([99, 29, 99], "c, c, c, 10, all in, c", limit="fixed-limit", blinds=(5, 10))
    assert table.legal_actions.min_raise_to == 29


@pytest.mark.parametrize("actions", [["fold"], ["bring in", "fold"], ["raise to 5", "call"]])
def test_when_the_worst_card_is_all_in_the_others_bring_in_or_fold(actions):
    table = poker.Table(poker.Rules.preset("stud"), [1, 100, 100], rng=8)
    table.deal()
    assert (table.turn, str(table.legal_actions)) == (1, "fold, bring in 2 or raise to 5")
    for action in actions:
        table.play(action)
    play_bots(table, lambda view: "call")
    assert sum(table.stacks) == 201
    assert table.history().replay(strict=True).stacks == table.stacks


def test_the_bring_in_passes_on_to_each_player_who_follows_a_fold():
    deck = Deck.stacked("As Ah Ad Ac Ks Kh Kd Kc 2c 9c 9d 9h 3c 3d 3h 3s 4c 4d 4h 4s 5c 5d 5h 5s")
    table = poker.Table(poker.Rules.preset("stud"), [1, 100, 100, 100], deck=deck)
    table.deal()
    table.play("fold")
    assert (table.turn, str(table.legal_actions)) == (2, "fold, bring in 2 or raise to 5")
    table.play("bring in")
    assert str(table.legal_actions) == "fold, call 2 or raise to 5"


@pytest.mark.parametrize("reopens", [True, False])
@pytest.mark.parametrize("short_stack", [23, 29])
def test_a_history_replays_under_whichever_rule_it_was_played_by(reopens, short_stack):
    table = table_after(
        [99, short_stack, 99],
        "c, c, c, 10, all in",
        limit="fixed-limit",
        blinds=(5, 10),
        half_bet_reopens=reopens,
    )
    table.play("call" if short_stack == 29 else "max")
    table.play("max")
    play_bots(table, lambda view: "call")
    replay = table.history().replay(strict=True)
    assert (replay.stacks, replay.notes) == (table.stacks, ())
