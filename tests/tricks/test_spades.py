"""The rules of Spades, on deals whose tricks are known in advance and points worked out apart."""

import random

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from deckkit import (
    ArgumentError,
    Card,
    Cards,
    Deck,
    FormatError,
    IllegalActionError,
    Rank,
    RulesError,
    Suit,
    dumps,
    loads,
    packs,
    play_bots,
    tricks,
)
from tests.core.saves.forging import with_fields
from tests.tricks.deals import dealt_game, first_card, in_dealing_order


def hands_that_take(taken):
    """Return hands in which the seats take these numbers of tricks, as ``play_hands`` plays them.

    Each trick is one rank in all four suits, so it goes to the seat that has the spade.
    """
    takers = [seat for seat, count in enumerate(taken) for _ in range(count)]
    hands = [[], [], [], []]
    for rank, taker in zip(Rank, takers, strict=True):
        others = [seat for seat in range(4) if seat != taker]
        for seat, suit in zip([*others, taker], Suit, strict=True):
            hands[seat].append(Card(rank, suit))
    return hands


class Scripted(tricks.Spades):
    """Spades in which any card may be played, so that a test can say who takes each trick."""

    def playable(self, seat):
        return self.hands[seat]


def play_hands(hands, **rules):
    """Play hands that are each given as (bids by seat, tricks taken by seat)."""
    cards = Cards()
    for number, (_, taken) in enumerate(hands):
        by_seat = hands_that_take(taken)
        cards += in_dealing_order([by_seat[(number + place) % 4] for place in range(4)])
    game = Scripted(tricks.SpadesRules(**rules), deck=Deck.stacked(cards))
    for bids, _ in hands:
        game.deal()
        while game.view(None).phase == "bid":
            game.play(bids[game.turn])
        play_bots(game, lambda view: min(view.cards, key=lambda card: card.rank))
    return game


@pytest.mark.parametrize(
    ("bids", "taken", "rules", "points"),
    [
        ((4, 3, 3, 3), (4, 3, 3, 3), {}, (70, 60)),
        ((4, 2, 3, 2), (1, 2, 7, 3), {}, (71, 41)),  # Only the side's total matters.
        ((4, 2, 4, 2), (4, 3, 3, 3), {}, (-80, 42)),
        ((0, 3, 4, 3), (0, 4, 5, 4), {}, (141, 62)),
        ((0, 3, 4, 3), (0, 5, 3, 5), {}, (60, 64)),  # The nil is made, and the partner is set.
        ((0, 3, 4, 3), (1, 4, 4, 4), {}, (-59, 62)),
        ((0, 3, 4, 3), (2, 4, 3, 4), {}, (-59, 62)),  # The failed nil makes up the partner's bid.
        ((0, 3, 4, 3), (2, 4, 3, 4), {"nil_tricks_count": False}, (-138, 62)),
        ((0, 3, 4, 3), (2, 3, 5, 3), {"nil_tricks_count": False}, (-57, 60)),
        ((0, 6, 0, 6), (0, 7, 0, 6), {}, (200, 121)),
        ((0, 6, 0, 6), (0, 7, 2, 4), {}, (2, -120)),
        ((0, 5, 0, 5), (1, 5, 2, 5), {}, (-197, 100)),
        ((0, 3, 4, 3), (0, 4, 5, 4), {"nil_bonus": 50}, (91, 62)),
        ((13, 1, 0, 1), (13, 0, 0, 0), {}, (230, -20)),
        ((1, 1, 1, 1), (6, 1, 6, 0), {}, (-70, -20)),  # Ten bags in one hand.
        ((9, 1, 9, 1), (7, 0, 6, 0), {"max_team_bid": 26}, (-180, -20)),
        ((2, 1, 2, 1), (6, 1, 5, 1), {"bag_limit": 3, "bag_penalty": 25}, (-3, 20)),
    ],
)
def test_the_points_of_a_hand(bids, taken, rules, points):
    assert play_hands([(bids, taken)], **rules).results == points * 2


FOUR_BAGS = ((2, 3, 2, 2), (4, 3, 4, 2))


@pytest.mark.parametrize(
    ("hands", "score", "bags"), [(1, 44, 4), (2, 88, 8), (3, 32, 2), (4, 76, 6), (5, 20, 0)]
)
def test_bags_carry_over_and_cost_100_at_ten(hands, score, bags):
    game = play_hands([FOUR_BAGS] * hands)
    assert game.scores == (score, 50 * hands) * 2
    assert game.bags == (bags, 0) * 2


def test_bags_count_while_the_score_is_below_zero():
    game = play_hands([((7, 1, 6, 1), (6, 1, 5, 1)), *[FOUR_BAGS] * 3])
    assert game.scores[0] == -130 + 3 * 44 - 100
    assert game.bags[0] == 2


def test_twenty_bags_cost_twice():
    game = play_hands([((1, 1, 1, 1), (6, 1, 5, 1)), ((1, 1, 1, 1), (7, 0, 6, 0))])
    assert game.results[0] == 20 + 11 - 200
    assert game.events[-2] == tricks.BagsPaid(team=0, points=200)


def test_asking_for_the_score_changes_nothing():
    game = play_hands([FOUR_BAGS] * 3)
    assert tuple(game.score()) == game.results
    assert game.bags == (2, 0, 2, 0)


def test_every_view_shows_the_bids_and_bags():
    game = play_hands([FOUR_BAGS])
    for seat in (None, 0, 1, 2, 3):
        assert game.view(seat).bids == (2, 3, 2, 2)
        assert game.view(seat).bags == (4, 0, 4, 0)


@pytest.mark.parametrize(
    ("scores", "rules", "winners"),
    [
        ((499, 0), {}, ()),
        ((500, 499), {}, (0, 2)),
        ((510, 520), {}, (1, 3)),
        ((510, 510), {}, ()),
        ((-5000, 0), {}, ()),
        ((-200, -199), {"losing_score": -200}, (1, 3)),
        ((-199, 300), {"losing_score": -200}, ()),
        ((-250, -250), {"losing_score": -200}, ()),
        ((250, 0), {"target": 250}, (0, 2)),
    ],
)
def test_who_wins_the_match(scores, rules, winners):
    game = tricks.Spades(tricks.SpadesRules(**rules))
    game.end_hand(scores * 2)
    assert game.winners == winners


def after_bids(bids, **rules):
    game = tricks.Spades(tricks.SpadesRules(**rules), rng=1)
    game.deal()
    for bid in bids:
        game.play(bid)
    return game


@pytest.mark.parametrize(
    ("action", "bid"),
    [("nil", 0), (" NIL ", 0), ("bid nil", 0), ("0", 0), (0, 0), ("3", 3), ("Bid  13", 13)],
)
def test_ways_to_write_a_bid(action, bid):
    assert after_bids([action]).events[-1] == tricks.TricksBid(0, bid)


def test_a_bid_from_numpy_is_kept_as_a_plain_number():
    assert type(after_bids([np.int64(3)]).bids[0]) is int


@pytest.mark.parametrize("action", ["14", 14, -1, "-1", "2.5", "bid", "8c", Card("2c"), "9" * 5000])
def test_what_is_not_a_bid_is_refused(action):
    with pytest.raises(IllegalActionError, match="not legal"):
        after_bids([action])


def test_a_bid_is_refused_once_play_has_begun():
    with pytest.raises(IllegalActionError, match="not legal"):
        after_bids([3, 3, 3, 3, "nil"])


@pytest.mark.parametrize(
    ("partners_bid", "rules", "legal"),
    [
        (9, {}, range(5)),
        (13, {}, [0]),
        (9, {"max_team_bid": 26}, range(14)),
        (1, {"min_team_bid": 4}, range(3, 13)),
        (0, {"min_team_bid": 4}, range(4, 14)),
    ],
)
def test_the_second_partner_keeps_the_sides_bid_within_limits(partners_bid, rules, legal):
    assert after_bids([partners_bid, 1], **rules).legal_actions == tuple(legal)


ONE_CLUB = [
    "Ac 2s 3s 4s 5s 6s 7s 8s 9s Ts Js Qs 2d",
    "2c 3c 4c 5c 6c 7c 8c 9c Tc Jc Qc 3d Ks",
    "Kc 4d 5d 6d 7d 8d 9d Td Jd Qd Kd Ad As",
    packs.STANDARD[Suit.HEARTS :: 4],
]


def after_cards(hands, cards, **rules):
    game = dealt_game(tricks.Spades, tricks.SpadesRules(**rules), hands)
    for action in [3, 3, 3, 3, *Cards(cards)]:
        game.play(action)
    return game


def test_a_spade_may_not_be_led_at_first():
    assert after_cards(ONE_CLUB, "").view(0).playable == Cards("Ac 2d")


def test_a_spade_may_be_led_at_once_if_the_rules_say_so():
    assert len(after_cards(ONE_CLUB, "", break_spades=False).legal_actions) == 13


def test_trumping_breaks_spades():
    game = after_cards(ONE_CLUB, "2d 3d Ad 2h  Kd 3h 2s 2c")
    assert Card("3s") in game.legal_actions


def test_a_hand_of_nothing_but_spades_may_lead_one():
    hands = [packs.STANDARD[suit::4] for suit in reversed(Suit)]
    assert len(after_cards(hands, "").legal_actions) == 13


def test_the_deal_and_the_first_bid_move_left():
    game = tricks.Spades(rng=1)
    for first in (0, 1, 2, 3, 0):
        game.deal()
        assert game.turn == first
        play_bots(game, first_card)
        assert game.tricks[0].plays[0].seat == first


@settings(max_examples=10)
@given(st.integers(0, 999))
def test_the_last_digit_of_a_score_is_the_bags(seed):
    chooser = random.Random(seed)
    game = tricks.Spades(tricks.SpadesRules(target=9999), rng=seed)
    for _ in range(4):
        game.deal()
        play_bots(game, lambda view: chooser.choice(view.legal_actions[:4]))
        assert tuple(score % 10 for score in game.scores) == game.bags


def test_a_losing_score_ends_a_match_of_random_play():
    chooser = random.Random(1)
    game = tricks.Spades(tricks.SpadesRules(losing_score=-200), rng=1)
    while not game.winners and game.hands_dealt < 20:
        game.deal()
        play_bots(game, lambda view: chooser.choice(view.legal_actions))
    assert game.winners


@pytest.mark.parametrize(
    ("field", "value"),
    [
        ("target", 0),
        ("losing_score", 200),
        ("nil_bonus", -1),
        ("bag_limit", 0),
        ("bag_penalty", 1.5),
        ("break_spades", "no"),
        ("min_team_bid", 14),
        ("max_team_bid", 12),
    ],
)
def test_bad_rules_are_named(field, value):
    with pytest.raises(RulesError, match=field):
        tricks.SpadesRules().replace(**{field: value})


def test_another_games_rules_are_refused():
    with pytest.raises(ArgumentError, match="expected SpadesRules"):
        tricks.Spades(tricks.HeartsRules())


@pytest.mark.parametrize("losing_score", [None, -200])
def test_rules_come_back_from_toml(losing_score):
    rules = tricks.SpadesRules(losing_score=losing_score, nil_bonus=50, break_spades=False)
    assert tricks.SpadesRules.from_toml(rules.to_toml()) == rules


def in_second_hand():
    """Return a game in which both sides carry bags from its first hand."""
    game = after_bids([1, 1, 1, 1])
    play_bots(game, first_card)
    game.deal()
    return game


def saved_bags(bags):
    return {"type": "dict", "items": [["_bags", bags]]}


def test_a_save_keeps_the_bags():
    game = in_second_hand()
    assert sum(game.bags[:2]) == 13 - 4
    assert loads(dumps(game)).bags == game.bags


def test_undoing_the_last_card_gives_the_bags_back():
    game = after_bids([1, 1, 1, 1])
    play_bots(game, first_card)
    game.undo()
    assert game.bags == (0, 0, 0, 0)


@pytest.mark.parametrize(
    "bags", [[10, 0], [0, -1], [1], [1, 2, 3], [1.5, 0], [True, 0], "12", None]
)
def test_a_save_with_impossible_bags_is_refused(bags):
    text = with_fields(dumps(in_second_hand()), attributes=saved_bags(bags))
    with pytest.raises(FormatError, match="0 to 9 bags"):
        loads(text)


def test_a_save_with_bags_before_any_hand_is_refused():
    with pytest.raises(FormatError, match="bags"):
        loads(with_fields(dumps(tricks.Spades()), attributes=saved_bags([1, 0])))


def test_a_save_in_which_partners_differ_is_refused():
    with pytest.raises(FormatError, match="same score"):
        loads(with_fields(dumps(in_second_hand()), scores=[10, 20, 30, 20]))
