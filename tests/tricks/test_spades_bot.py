"""The Spades bot's choices, in positions where good play is clear."""

import random

import attrs
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from deckkit import ArgumentError, Card, Cards, IllegalActionError, packs, play_bots, tricks

SPADES = tricks.Trumps("spades")


def first_view(**rules):
    game = tricks.Spades(tricks.SpadesRules(**rules), rng=1)
    game.deal()
    return game.view(0)


def bid_on(hand, bids=(None,) * 4, **rules):
    return tricks.spades_bot(attrs.evolve(first_view(**rules), cards=Cards(hand), bids=bids))


def card_from(hand, *, on="", bids=(3, 3, 3, 3), taken=(0, 0, 0, 0)):
    """Return seat 0's choice when ``on`` has been played to the trick, with these tricks taken."""
    trick = tricks.Trick(SPADES)
    for seat, card in enumerate(Cards(on), start=4 - len(Cards(on))):
        trick = trick.plus(seat, card)
    # Only who took the earlier tricks matters here, so each is a single card.
    spare_cards = iter(packs.STANDARD - hand - on)
    earlier = [
        tricks.Trick(SPADES).plus(seat, next(spare_cards))
        for seat, count in enumerate(taken)
        for _ in range(count)
    ]
    view = attrs.evolve(
        first_view(),
        phase="play",
        cards=Cards(hand),
        legal_actions=tuple(SPADES.following(hand, trick.led)),
        trick=trick,
        tricks=tuple(earlier),
        bids=bids,
    )
    return tricks.spades_bot(view)


LOW_HAND = "2c 3c 6c 9c 2d 4d 7d 3h 4h 5h Jh 2s 5s"


def test_it_bids_nil_on_low_cards():
    assert bid_on(LOW_HAND) == 0


def test_it_does_not_join_its_partner_in_nil():
    assert bid_on(LOW_HAND, bids=(None, 3, 0, 3)) == 1


def test_it_does_not_bid_nil_for_no_bonus():
    assert bid_on(LOW_HAND, nil_bonus=0) == 1


def test_it_never_bids_nil_with_the_ace_of_spades():
    assert bid_on(LOW_HAND.replace("5s", "As")) == 1


def test_it_bids_high_cards_and_long_spades():
    assert bid_on("As Ks Qs 5s 4s Ah Kh 2h Ad 3d 4d 2c 3c") in (7, 8)


def test_it_wins_as_cheaply_as_it_can():
    assert card_from("2h Jh Ah 3c", on="5h 4h 9h") == Card("Jh")


def test_it_trumps_when_it_needs_tricks():
    assert card_from("2s Ks 3c", on="5h 4h Ah") == Card("2s")


def test_it_does_not_trump_its_partners_ace():
    assert card_from("2s Ks 3c", on="Ah 4h") == Card("3c")


def test_on_a_nil_it_sheds_its_highest_loser():
    assert card_from("2h Jh Ah", on="Qh", bids=(0, 3, 3, 3)) == Card("Jh")


def test_it_overtakes_its_partners_nil():
    assert card_from("2h Jh Ah", on="9h 4h", bids=(3, 3, 0, 3)) == Card("Jh")


def test_it_trumps_to_save_its_partners_nil_though_its_bid_is_made():
    assert card_from("2s 3c", on="9h 4h", bids=(1, 1, 0, 1), taken=(3, 1, 0, 1)) == Card("2s")


def test_it_leads_high_for_its_partners_nil():
    assert card_from("2h 5d Ad", bids=(3, 3, 0, 3)) == Card("Ad")


def test_it_leaves_an_opponents_nil_with_the_trick():
    assert card_from("2h Jh Ah", on="5h 4h 9h", bids=(3, 3, 3, 0)) == Card("2h")


def test_it_avoids_a_bag_once_both_bids_are_safe():
    assert card_from("2h Jh Ah", on="5h 4h Qh", bids=(1, 1, 1, 1), taken=(2, 2, 0, 0)) == Card("Jh")


def test_it_takes_a_bag_to_set_the_opponents():
    assert card_from("2h Jh Ah", on="5h 4h Qh", bids=(2, 4, 2, 4), taken=(3, 3, 2, 2)) == Card("Ah")


def test_it_refuses_to_play_out_of_turn():
    with pytest.raises(IllegalActionError, match="not this seat's turn"):
        tricks.spades_bot(tricks.Spades().view(1))


def test_it_refuses_another_game():
    with pytest.raises(ArgumentError, match="plays Spades"):
        tricks.spades_bot(tricks.Hearts().view(0))


any_rules = st.builds(
    tricks.SpadesRules,
    nil_bonus=st.sampled_from([0, 100]),
    nil_tricks_count=st.booleans(),
    bag_penalty=st.sampled_from([0, 100]),
    break_spades=st.booleans(),
    min_team_bid=st.integers(0, 13),
    max_team_bid=st.integers(13, 26),
)


@settings(max_examples=25)
@given(any_rules, st.integers(0, 999))
def test_it_plays_legally_with_any_rules_and_any_partner(rules, seed):
    chooser = random.Random(seed)

    def at_random(view):
        return chooser.choice([view.legal_actions[0], *view.legal_actions])

    game = tricks.Spades(rules, rng=seed)
    game.deal()
    play_bots(game, [at_random, at_random, tricks.spades_bot, tricks.spades_bot])
    assert len(game.tricks) == 13


@pytest.mark.parametrize("seeds", [range(3), pytest.param(range(3, 100), marks=pytest.mark.slow)])
def test_a_match_between_bots_ends(seeds):
    for seed in seeds:
        game = tricks.Spades(rng=seed)
        while not game.winners and game.hands_dealt < 30:
            game.deal()
            play_bots(game, tricks.spades_bot)
        assert game.winners, seed
