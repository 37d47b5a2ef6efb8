"""Hypothesis strategies for blackjack."""

from hypothesis import strategies as st

from deckkit import blackjack as bj

rarely = st.sampled_from([False, False, True])
any_bonuses = st.lists(
    st.sampled_from(
        [
            *bj.Rules.preset("spanish-21").bonuses,
            bj.Bonus("4-card 21", "7:5"),
            bj.Bonus("blackjack", 2, suits="suited"),
            bj.Bonus("blackjack", "5:2", suits="diamonds"),
        ]
    ),
    max_size=5,
)

# Every field that bears on a round. A test fails if one is missing.
RULE_CHOICES = {
    "decks": st.sampled_from([1, 2, 6]),
    "hit_soft_17": st.booleans(),
    "blackjack_pays": st.sampled_from(["3:2", "6:5", 1, "7:3"]),
    "double_on": st.sampled_from(["any", "any", "9-11", "10-11", "none"]),
    "double_after_split": st.booleans(),
    "max_split_hands": st.sampled_from([4, 1, 2, 3, None]),
    "resplit_aces": st.booleans(),
    "hit_split_aces": st.booleans(),
    "dealer_peeks": st.booleans(),
    "surrender": st.sampled_from(["none", "late", "early", "early-ten"]),
    "insurance": st.booleans(),
    "charlie": st.sampled_from([None, None, 3, 5]),
    "penetration": st.sampled_from([0.75, 0, 0.5, 1]),
    "split_by_rank": st.booleans(),
    "one_card_after_split": rarely,
    "any_21_wins": rarely,
    "ten_spots": st.sampled_from([True, True, False]),
    "original_bets_only": st.booleans(),
    "double_any_cards": st.booleans(),
    "max_doubles": st.sampled_from([1, 1, 2, 3]),
    "double_rescue": rarely,
    "push_22": rarely,
    "free_doubles": rarely,
    "free_splits": rarely,
    "blackjack_always_wins": rarely,
    "bonuses": any_bonuses,
    "bonuses_after_split": st.booleans(),
    "mid_shoe_entry": st.sampled_from([True, True, False]),
}
any_rules = st.builds(bj.Rules, **RULE_CHOICES)
