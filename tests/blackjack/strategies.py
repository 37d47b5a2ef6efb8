"""Hypothesis strategies for blackjack."""

from hypothesis import strategies as st

from deckkit import blackjack as bj

any_rules = st.builds(
    bj.Rules,
    decks=st.sampled_from([1, 2, 6]),
    hit_soft_17=st.booleans(),
    blackjack_pays=st.sampled_from(["3:2", "6:5", 1, "7:3"]),
    double_on=st.sampled_from(["any", "9-11", "10-11", "none"]),
    double_after_split=st.booleans(),
    max_split_hands=st.sampled_from([4, 1, 2, 3, None]),
    resplit_aces=st.booleans(),
    hit_split_aces=st.booleans(),
    dealer_peeks=st.booleans(),
    surrender=st.sampled_from(["none", "late", "early"]),
    insurance=st.booleans(),
    charlie=st.sampled_from([None, None, 3, 5]),
    penetration=st.sampled_from([0.75, 0, 0.5, 1]),
    split_by_rank=st.booleans(),
    one_card_after_split=st.sampled_from([False, False, True]),
    any_21_wins=st.sampled_from([False, False, True]),
)
