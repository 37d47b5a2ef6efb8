"""The solver against every deal of small shoes, each played at a real table."""

from fractions import Fraction

import attrs
import pytest
from hypothesis import example
from hypothesis import strategies as st

from deckkit import Deck, RulesError
from deckkit import blackjack as bj
from deckkit.blackjack._house import rulings
from tests.blackjack.strategies import RULE_CHOICES, any_rules
from tests.sampling import given_some

SHOES = [{"A": 2, "8": 5, "T": 14}, {"5": 3, "6": 3, "T": 14}, {"6": 2, "7": 4, "8": 2, "T": 12}]


def table_value(rules, shoe, bot):
    """A round's worth, by playing every order of the cards through a real Table."""

    def explore(prefix, left):
        if len(prefix) >= 4:
            table = bj.Table(rules, [bj.Player("Ada", 1000)], deck=Deck.stacked(prefix))
            results = table.play_round([1], bot)[0]
            if results[0].outcome != "void":
                return sum(result.net for result in results)
        return sum(
            Fraction(count, sum(left.values()))
            * explore([*prefix, f"{rank}s"], left | {rank: count - 1})
            for rank, count in left.items()
            if count
        )

    return explore([], shoe)


def wayward_chart():
    """A chart that uses every kind of row and cell."""
    chart = bj.basic_strategy(bj.Rules(surrender="early"))
    chart = chart.replace("T T", "8", "P").replace("soft 19", "8", "Ds").replace("5 5", "6", "P")
    for upcard in "68TA":
        chart = chart.replace("doubled 16", upcard, "Rs").replace("doubled 17", upcard, "Ds")
        chart = chart.replace("doubled 15", upcard, "Ds").replace("free 18", upcard, "Dh")
        chart = chart.replace("17", upcard, "S<3").replace("13", upcard, "H")
    return chart


def test_the_strategy_for_rules_covers_every_field():
    assert set(attrs.fields_dict(bj.Rules)) - set(RULE_CHOICES) == {"min_bet", "max_bet"}


@given_some(2, 150, any_rules, st.sampled_from(SHOES))
@example(bj.Rules.preset("spanish-21").replace(max_doubles=2), SHOES[2])
@example(bj.Rules.preset("free-bet"), SHOES[1])
@example(bj.Rules(dealer_peeks=False, original_bets_only=True, any_21_wins=True), SHOES[0])
def test_chart_values_agree_with_every_deal(rules, shoe):
    # These shoes have no suits or court cards, so the rules that need those are tested apart.
    bonuses = [bonus for bonus in rules.bonuses if bonus.suits == "any"]
    most_hands = min(rules.max_split_hands or 3, 3)
    rules = rules.replace(split_by_rank=False, max_split_hands=most_hands, bonuses=bonuses, decks=6)
    chart = wayward_chart()
    found = bj.expected_value(rules, strategy=chart, unseen=shoe)
    assert found == pytest.approx(float(table_value(rules, shoe, chart)), abs=1e-9)


@pytest.mark.parametrize(
    "rules",
    [
        bj.Rules.preset("spanish-21").replace(max_doubles=3, bonuses="5-card 21 pays 3:2"),
        bj.Rules.preset("free-bet").replace(double_any_cards=True, double_rescue=True),
    ],
    ids=str,
)
def test_best_play_is_worth_what_following_the_advice_wins(rules):
    rules, shoe = rules.replace(max_split_hands=1, insurance=False), {"2": 3, "5": 3, "T": 12}
    best = {}

    def follow_advice(view):
        ranks = [str(card)[0] for card in view.seen]
        key = (*sorted(ranks), str(view.upcard), view.seats[0].bets, view.seats[0].free_bets)
        if key not in best:  # A stacked deck passes for a full shoe, so give the view this one.
            counts = tuple(shoe.get(label, 0) for label in view.unseen)
            best[key] = bj.advise(attrs.evolve(view, shoe=counts)).best
        return best[key]

    played = float(table_value(rules, shoe, follow_advice))
    assert bj.expected_value(rules, unseen=shoe) == pytest.approx(played, abs=1e-9)


def test_bonuses_in_a_suit_count_by_their_chances():
    rules = bj.Rules.preset("spanish-21")
    in_one_suit = 6 * 5 * 4 / (24 * 23 * 22)
    worth = 1.5 + in_one_suit * (3 * (2 - 1.5) + (3 - 1.5))
    assert bj.action_values(rules, "7 7 7", "9") == {"stand": pytest.approx(worth)}
    suited = bj.Rules(bonuses="suited blackjack pays 2:1")
    assert bj.action_values(suited, "A K", "9") == {"stand": pytest.approx(1.5 + 0.5 / 4)}


def change_the_outcome(monkeypatch, new_outcome):
    """Put a new rule into ``settle`` alone. It applies only where blackjack pays 17:11."""
    usual = rulings._outcome

    def outcome(rules, ending, total, dealer_total, dealer_blackjack):
        changed = new_outcome(ending, dealer_total) if rules.blackjack_pays * 11 == 17 else None
        return changed or usual(rules, ending, total, dealer_total, dealer_blackjack)

    monkeypatch.setattr(rulings, "_outcome", outcome)


def test_a_rule_written_only_in_the_rulings_reaches_every_engine(monkeypatch):
    def pushes_on_25(ending, dealer_total):
        return bj.Outcome.PUSH if ending is rulings.Ending.STOOD and dealer_total == 25 else None

    change_the_outcome(monkeypatch, pushes_on_25)
    rules = bj.Rules(blackjack_pays="17:11", penetration=0, max_split_hands=2)
    chart = bj.basic_strategy(bj.Rules())
    on_small_shoe = bj.expected_value(rules, strategy=chart, unseen=SHOES[1])
    assert on_small_shoe == pytest.approx(float(table_value(rules, SHOES[1], chart)), abs=1e-9)
    value = bj.expected_value(rules, strategy=chart)
    assert value < -0.03
    result = bj.simulate(rules, 500_000, strategy=chart, rng=1)
    assert abs(result.mean - value) < 4 * result.stderr


def test_a_rule_that_the_solver_cannot_model_is_refused(monkeypatch):
    def both_bust(ending, dealer_total):
        return bj.Outcome.PUSH if ending is rulings.Ending.BUST and dealer_total > 21 else None

    change_the_outcome(monkeypatch, both_bust)
    with pytest.raises(RulesError, match="a bust whose loss depends on the dealer's total"):
        bj.expected_value(bj.Rules(blackjack_pays="17:11", decks=3))
