"""The rules of Spanish 21, Free Bet and other houses, each played out on a stacked deck."""

from fractions import Fraction

import pytest

from deckkit import Deck, Rank, dumps, loads
from deckkit import blackjack as bj
from tests.blackjack.play import test_table
from tests.blackjack.play.test_table import dealt

OBO = {"dealer_peeks": False, "original_bets_only": True}
FREE = {"free_doubles": True, "free_splits": True}
REDOUBLE = {"max_doubles": 3, "double_rescue": True}


@pytest.mark.parametrize(
    ("hand", "dealer", "draws", "rules", "actions", "outcomes", "net"),
    [
        ("65", "TA", "9", OBO, "d", "lose", -1),
        ("65", "TT", "2", OBO, "d", "lose", -2),
        ("88", "TA", "3T5T", OBO, "pdh", "lose bust", -1),
        ("T2", "TA", "T", OBO, "d", "bust", -1),
        ("T6", "TA", "", {"surrender": "early-ten"}, "r", "surrender", -0.5),
        ("T6", "95", "", {"surrender": "early-ten"}, "r", "surrender", -0.5),
        ("T6", "AK", "", {"surrender": "early-ten"}, "n", "lose", -1),
        ("32", "T9", "6T", {"double_any_cards": True}, "hd", "win", 2),
        ("32", "T9", "24T", REDOUBLE, "ddd", "win", 8),
        ("32", "T9", "24", REDOUBLE, "dds", "lose", -4),
        ("65", "T9", "2", REDOUBLE, "dr", "surrender", -1),
        ("32", "T9", "29", REDOUBLE, "ddr", "surrender", -2),
        ("65", "TA", "2", REDOUBLE | {"dealer_peeks": False}, "dr", "surrender", -1),
        ("T9", "T6", "6", {"push_22": True}, "s", "push", 0),
        ("T9", "T6", "7", {"push_22": True}, "s", "win", 1),
        ("T6", "T6", "56", {"push_22": True}, "h", "push", 0),
        ("65", "T9", "T", FREE, "d", "win", 2),
        ("65", "T9", "2", FREE, "d", "lose", -1),
        ("66", "T9", "2", FREE, "d", "lose", -2),
        ("65", "T9", "2", FREE | {"double_rescue": True}, "d", "lose", -1),
        ("88", "T9", "TT", FREE, "pss", "lose lose", -1),
        ("88", "T7", "3T3T", FREE, "pdd", "win win", 4),
        ("88", "T9", "T42", FREE, "psd", "lose lose", -2),
        ("TT", "T9", "88", FREE, "pss", "lose lose", -2),
        ("AK", "AK", "", {"blackjack_always_wins": True}, "", "blackjack", 1.5),
        ("T6", "T6", "55", {"blackjack_always_wins": True}, "h", "push", 0),
        ("76", "T6", "85", {"bonuses": {"6-7-8": 2}}, "h", "push", 0),
        ("76", "T7", "8", {"bonuses": {"6-7-8": 2}}, "h", "win", 2),
    ],
)
def test_rulings(hand, dealer, draws, rules, actions, outcomes, net):
    table, deck = dealt(hand, dealer, draws, **rules)
    for letter in actions:
        table.play(letter)
    assert table.turn is None
    assert len(deck) == 0
    assert [result.outcome for result in table.results[0]] == outcomes.split()
    assert table.stacks[0] - 100 == Fraction(net)


@pytest.mark.parametrize(
    ("hand", "draws", "rules", "actions", "legal"),
    [
        ("32", "4", {"double_any_cards": True}, "h", "hit stand double"),
        ("32", "3", {"double_any_cards": True, "double_on": "9-11"}, "h", "hit stand"),
        ("22", "34", {"double_any_cards": True, "double_after_split": False}, "ph", "hit stand"),
        ("32", "4", REDOUBLE, "d", "stand double surrender"),
        ("32", "4", REDOUBLE | {"chips": 3}, "d", "stand surrender"),
        ("32", "4", REDOUBLE | {"chips": 4}, "d", "stand double surrender"),
        ("32", "234", REDOUBLE, "ddd", "stand surrender"),
        ("55", "", FREE | {"chips": 1}, "", "hit stand double split"),
        ("TT", "", FREE | {"chips": 1}, "", "hit stand"),
    ],
)
def test_what_is_legal(hand, draws, rules, actions, legal):
    table, _ = dealt(hand, "67", draws, **rules)
    for letter in actions:
        table.play(letter)
    assert list(table.legal_actions) == legal.split()


def test_there_is_no_surrender_against_an_ace_under_early_ten():
    table, _ = dealt("T6", "A7", surrender="early-ten", insurance=False)
    assert list(table.legal_actions) == ["hit", "stand", "double"]


def test_a_view_shows_what_is_free():
    table, _ = dealt("88", "T7", "T3T", **FREE)
    assert table.view(0).free_actions == (bj.Action.SPLIT,)
    table.play("split")
    assert table.view(0).seats[0].bets == (1, 0)
    assert table.view(0).seats[0].free_bets == (0, 1)
    assert table.stacks == (99,)
    table.play("stand")
    assert table.view(0).free_actions == (bj.Action.DOUBLE,)
    table.play("double")
    assert table.view(0).seats[0].doubles == (0, 1)
    assert [(result.bet, result.free_bet) for result in table.results[0]] == [(1, 0), (0, 2)]


def played(rules, cards, actions):
    """The results of one player's cards, against a dealer's 19."""
    first, second, *draws = cards.split()
    deck = Deck.stacked([first, "Kc", second, "9c", *draws])
    table = bj.Table(rules, [bj.Player("Ada")], deck=deck)
    table.deal([1])
    for letter in actions:
        table.play(letter)
    return table.results[0]


@pytest.mark.parametrize(
    ("cards", "actions", "net", "bonus"),
    [
        ("8h 6d 7h", "h", 1.5, "6-7-8 pays 3:2"),
        ("8c 6c 7c", "h", 2, "suited 6-7-8 pays 2:1"),
        ("7s 7s 7s", "h", 3, "spades 7-7-7 pays 3:1"),
        ("7s 7s 7s", "d", 2, None),
        ("2s 3s 6s Ks", "hh", 1, None),
        ("2s 3s 2d 4s Ks", "hhh", 1.5, "5-card 21 pays 3:2"),
        ("2s 2d 2h 2c 2s As", "hhhh", 2, "6-card 21 pays 2:1"),
        ("2s 2d 2h 2c 2s 2d 2h 7h", "hhhhhh", 3, "7-card 21 pays 3:1"),
        ("2s 3s 2d 4s 9s", "hhhs", 1, None),
    ],
)
def test_the_spanish_bonuses(cards, actions, net, bonus):
    (result,) = played(bj.Rules.preset("spanish-21"), cards, actions)
    assert result.net == net
    assert result.bonus == (bonus and bj.Bonus.parse(bonus))


@pytest.mark.parametrize(("after_split", "net"), [(True, 1.5), (False, 1)])
def test_a_bonus_after_a_split(after_split, net):
    rules = bj.Rules.preset("spanish-21").replace(bonuses_after_split=after_split)
    assert played(rules, "8h 8d 6c 7c Kd", "phs")[0].net == net


@pytest.mark.parametrize(("cards", "net"), [("Ah Kh", 2), ("Ah Kd", 1.5)])
def test_a_suited_blackjack(cards, net):
    assert played(bj.Rules(bonuses="suited blackjack pays 2:1"), cards, "")[0].net == net


def test_spanish_21_has_no_ten_spots():
    table = bj.Table(bj.Rules.preset("spanish-21"), [bj.Player("Ada", 1000)], rng=1)
    assert table.view(0).unseen["T"] == 6 * 12
    for _ in range(30):
        table.play_round([1], bj.mimic_dealer)
    assert {card.rank for card in table.view(0).discards} == set(Rank) - {Rank.TEN}


def test_rules_with_bonuses_are_saved():
    rules = bj.Rules.preset("spanish-21")
    assert loads(dumps(rules)) == rules


class TestConformance(test_table.TestConformance):
    def new_game(self, **source):
        rules = bj.Rules.preset("spanish-21").replace(decks=1, ten_spots=True, **FREE, **REDOUBLE)
        return bj.Table(rules, [bj.Player(name, 1000) for name in "ABC"], **source)
