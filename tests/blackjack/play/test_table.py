import random
from collections import Counter
from fractions import Fraction

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from deckkit import (
    ArgumentError,
    Card,
    CardError,
    Cards,
    Deck,
    IllegalActionError,
    NotEnoughCardsError,
)
from deckkit import blackjack as bj
from tests.blackjack.strategies import any_rules
from tests.conformance import Conformance

SIMPLE = {"any_21_wins": True, "dealer_peeks": False, "insurance": False, "blackjack_pays": 1}


def spades(ranks):
    return Cards([rank + "s" for rank in ranks.replace(" ", "")])


def dealt(hand, dealer, draws="", chips=100, **rules):
    """One player has bet 1. Cards are given by rank: the hand, the upcard and hole, the rest."""
    deck = Deck.stacked(spades(hand[0] + dealer[0] + hand[1] + dealer[1] + draws))
    table = bj.Table(bj.Rules(**rules), [bj.Player("Ada", chips)], deck=deck)
    table.deal([1])
    return table, deck


# Every stacked card must be used and none may be missing, so these also show who draws.
@pytest.mark.parametrize(
    ("hand", "dealer", "draws", "rules", "actions", "outcomes", "net"),
    [
        ("AK", "65", "", {}, "", "blackjack", 1.5),
        ("AK", "65", "", {"blackjack_pays": "6:5"}, "", "blackjack", "1.2"),
        ("AK", "KA", "", {}, "", "push", 0),
        ("T9", "A3", "95", {}, "ns", "win", 1),
        ("T8", "6A", "", {}, "s", "win", 1),
        ("T8", "6A", "2", {"hit_soft_17": True}, "s", "lose", -1),
        ("T8", "T7", "", {"hit_soft_17": True}, "s", "win", 1),
        ("T2", "T6", "T", {}, "s", "win", 1),
        ("T6", "T6", "T", {}, "h", "bust", -1),
        ("T6", "T9", "5", {}, "h", "win", 1),
        ("65", "65", "TT", {}, "d", "push", 0),
        ("65", "T7", "2", {}, "d", "lose", -2),
        ("AA", "T8", "K9", {}, "p", "win win", 2),
        ("AA", "T8", "A9", {}, "p", "lose win", 0),
        ("AA", "T8", "A9KA", {"resplit_aces": True}, "pps", "win win lose", 1),
        ("AA", "T8", "2729", {"hit_split_aces": True}, "phsd", "win lose", -1),
        ("88", "T8", "7TT", {}, "phs", "bust push", -1),
        ("88", "T8", "3TT", {}, "pds", "win push", 2),
        ("88", "T7", "8238", {"one_card_after_split": True}, "pps", "lose lose lose", -3),
        ("KQ", "T9", "A9", {}, "ps", "win push", 1),
        ("88", "T7", "8888TTTTTT", {"max_split_hands": None}, "pppppssssss", "win " * 6, 6),
        ("T9", "AK", "", {}, "i", "lose", 0),
        ("T9", "A7", "", {}, "is", "win", 0.5),
        ("AK", "AK", "", {}, "i", "push", 1),
        ("AK", "A5", "", {}, "i", "blackjack", 1),
        ("T9", "AK", "", {"insurance": False}, "", "lose", -1),
        ("88", "KA", "", {}, "", "lose", -1),
        ("88", "KA", "3TT", {"dealer_peeks": False}, "pds", "lose lose", -3),
        ("65", "AK", "T", {"dealer_peeks": False}, "id", "lose", -1),
        ("T6", "T5", "", {"surrender": "late"}, "r", "surrender", -0.5),
        ("T6", "TA", "", {"surrender": "late"}, "", "lose", -1),
        ("T6", "TA", "", {"surrender": "late", "dealer_peeks": False}, "r", "lose", -1),
        ("T6", "AK", "", {"surrender": "early"}, "r", "surrender", -0.5),
        ("T6", "AK", "", {"surrender": "early"}, "ni", "lose", 0),
        ("T6", "95", "", {"surrender": "early"}, "r", "surrender", -0.5),
        ("22", "T6", "222", {"charlie": 5}, "hhh", "charlie", 1),
        ("22", "TA", "222", {"charlie": 5, "dealer_peeks": False}, "hhh", "lose", -1),
        ("T2", "T6", "22T", {"charlie": 5}, "hhh", "bust", -1),
        ("22", "TT", "333T", {"charlie": 4}, "phhs", "charlie lose", 0),
        ("T6", "AK", "5", SIMPLE, "h", "win", 1),
        ("AK", "AK", "", SIMPLE, "", "blackjack", 1),
        ("T6", "65", "5", SIMPLE, "h", "win", 1),
        ("TT", "AK", "", SIMPLE, "s", "lose", -1),
        ("AK", "AK", "", {"any_21_wins": True}, "", "blackjack", 1.5),
    ],
)
def test_rulings(hand, dealer, draws, rules, actions, outcomes, net):
    table, deck = dealt(hand, dealer, draws, **rules)
    for letter in actions:
        table.play(letter)
    assert table.turn is None
    assert len(deck) == 0
    assert [result.outcome for result in table.results[0]] == outcomes.split()
    assert sum(result.net for result in table.results[0]) == Fraction(net)
    assert table.stacks[0] - 100 == Fraction(net)


@pytest.mark.parametrize(
    ("hand", "draws", "rules", "actions", "legal"),
    [
        ("KQ", "", {}, "", "hit stand double split"),
        ("KQ", "", {"split_by_rank": True}, "", "hit stand double"),
        ("KK", "Q", {"split_by_rank": True}, "p", "hit stand double"),
        ("88", "", {"max_split_hands": 1}, "", "hit stand double"),
        ("88", "8", {"max_split_hands": 2}, "p", "hit stand double"),
        ("88", "88", {}, "pp", "hit stand double split"),
        ("88", "888", {}, "ppp", "hit stand double"),
        ("88", "3", {"double_after_split": False, "surrender": "late"}, "p", "hit stand"),
        ("77", "2", {"surrender": "late"}, "h", "hit stand"),
        ("54", "", {"double_on": "9-11"}, "", "hit stand double"),
        ("54", "", {"double_on": "10-11"}, "", "hit stand"),
        ("A9", "", {"double_on": "10-11"}, "", "hit stand"),
        ("65", "", {"double_on": "none"}, "", "hit stand"),
        ("AA", "A", {"resplit_aces": True}, "p", "stand split"),
        ("AA", "A", {"hit_split_aces": True}, "p", "hit stand double"),
        ("88", "", {"chips": 1.9}, "", "hit stand"),
        ("88", "3", {"chips": 2}, "p", "hit stand"),
        ("88", "3", {"chips": 3}, "p", "hit stand double"),
    ],
)
def test_what_is_legal(hand, draws, rules, actions, legal):
    table, _ = dealt(hand, "67", draws, **rules)
    for letter in actions:
        table.play(letter)
    assert list(table.legal_actions) == legal.split()


def test_offers():
    table, _ = dealt("T6", "A7", surrender="early")
    for phase, legal in [("early surrender", "surrender"), ("insurance", "insure")]:
        with pytest.raises(
            IllegalActionError, match=f"{phase} decision is pending.*{legal} or decline"
        ):
            table.play("hit")
        table.play("decline")
    assert list(table.legal_actions) == ["hit", "stand", "double"]
    assert dealt("T6", "A7", chips=1.4)[0].view(0).phase is bj.Phase.PLAY


def test_the_order_of_dealing_and_the_events():
    players = [bj.Player(name) for name in ("Ada", "Bob", "Cy")]
    table = bj.Table(bj.Rules(), players, deck=Deck.stacked("8c Ad Th 8d Kd 6h Ts 9s 2h"))
    table.deal([5, None, 5])
    table.play("Split")
    assert [hand.cards for hand in table.view(2).seats[0].hands] == [Cards("8c Ts"), Cards("8d")]
    assert table.stacks == (90, 100, 95)
    assert table.view(0).dealer == bj.Hand("Th")
    assert table.results == ((),) * 3
    assert "6h" not in repr((table, table.view(0), table.events))
    table.play(" STAY ")
    table.play(bj.Action.STAND)

    def card(seat, index, text):
        return bj.CardDealt(seat, index, Card(text))

    assert table.events[:-3] == (
        bj.BetPlaced(0, 5), bj.BetPlaced(2, 5), card(0, 0, "8c"), card(2, 0, "Ad"),
        card(None, 0, "Th"), card(0, 0, "8d"), card(2, 0, "Kd"), bj.DealerPeeked(False),
        bj.Acted(0, 0, "split"), card(0, 0, "Ts"), bj.Acted(0, 0, "stand"), card(0, 1, "9s"),
        bj.Acted(0, 1, "stand"), bj.HoleCardRevealed(Card("6h")), card(None, 0, "2h"),
    )  # fmt: skip
    assert table.events[-1] == bj.Settled(2, 0, table.results[2][0])
    assert table.stacks == (95, 100, 107.5)
    assert {type(chips) for chips in (*table.stacks, table.results[0][0].net)} == {Fraction}
    assert table.stats == {
        "Ada": bj.Stats(rounds=1, losses=1, pushes=1, net=-5),
        "Bob": bj.Stats(),
        "Cy": bj.Stats(rounds=1, wins=1, blackjacks=1, net=7.5),
    }
    assert {name: column.tolist() for name, column in table.by_starting_hand().items()} == {
        "hand": ["pair 8", "blackjack"], "upcard": ["T", "T"], "rounds": [1, 1],
        "frequency": [0.5, 0.5], "wins": [0, 1], "losses": [1, 0], "pushes": [0, 0],
        "mean": [-1, 1.5],
    }  # fmt: skip


def test_a_stacked_deck_does_not_give_its_hole_card_away():
    assert dealt("T6", "T9")[0].view(0) == dealt("T6", "T5")[0].view(0)
    assert dealt("T6", "T9")[0].view(0).unseen == dict.fromkeys("A2345789", 24) | {"6": 23, "T": 94}


def test_a_game_id_keeps_its_cards():
    table = bj.Table(bj.Rules(decks=1, penetration=0), [bj.Player("Ada")], rng=12345)
    hands = [table.play_round([1], stand)[0][0].hand.cards for _ in range(3)]
    assert hands == [Cards("4d Ts"), Cards("3d Jh"), Cards("7c 3h")]


def stand(view):
    return "stand" if view.phase is bj.Phase.PLAY else "decline"


@pytest.mark.parametrize(("penetration", "cut"), [(0, 0), (0.5, 26), (0.75, 39), (1, 49)])
def test_the_shoe_is_shuffled_at_the_cut_card(penetration, cut):
    deck = Deck(rng=1)
    table = bj.Table(bj.Rules(penetration=penetration), [bj.Player("Ada", 1000)], deck=deck)
    for _ in range(80):
        due = not table.events or 52 - len(deck) >= cut or bj.Shuffled(True) in table.events
        assert table.view(0).shuffle_due == due
        table.play_round([1], stand)
        assert (table.events[0] == bj.Shuffled(False)) == due


def test_the_discards_finish_a_round_and_without_them_it_is_void():
    table, _ = dealt("T9", "T8", "T6T7")
    table.play("stand")
    table.deal([1])
    table.play("stand")
    assert bj.Shuffled(mid_round=True) in table.events
    assert table.view(0).dealer.cards == spades("67T")
    assert table.results[0][0].outcome == "win"

    table, deck = dealt("88", "A7", "3")
    for action in ("insure", "split", "double"):
        table.play(action)
    assert [result.outcome for result in table.results[0]] == ["void", "void"]
    assert table.stacks == (100,)
    assert len(deck.discards) == 5
    assert table.stats["Ada"] == bj.Stats()
    with pytest.raises(NotEnoughCardsError, match="need 4 cards"):
        table.deal([1])
    assert table.stacks == (100,)


def test_seats_keep_their_index():
    table = bj.Table(bj.Rules(), [bj.Player("Ada"), bj.Player("Bob", 0.1)], rng=1)
    table.play_round([10, None], [stand, None])
    chips = table.stacks[0]
    assert table.leave(0) == bj.Player("Ada", chips)
    table.add_chips(1, 0.2)
    assert table.players == (None, bj.Player("Bob", "0.3"))
    assert table.view(1).seats[0] is None
    assert table.join(bj.Player("Cy")) == 0
    assert table.join(bj.Player("Ada")) == 2
    assert table.results == ((), (), ())
    assert table.stats["Ada"].rounds == 1


@pytest.mark.parametrize(
    ("bets", "message"),
    [
        ([10], "1 bet for 2 seats"), ([None, None], "at least one"), ([10, 0], "more than zero"),
        ([10, -5], "-5"), ([10, True], "True"), ([10, float("inf")], "inf"), ([10, "ten"], "ten"),
        ([10, 21], "'Bob' bets 21, but has only 20"), ([10, 4.5], "minimum is 5"),
        ([51, 10], "maximum is 50"),
    ],
)  # fmt: skip
def test_a_refused_deal_changes_nothing(bets, message):
    players = [bj.Player("Ada"), bj.Player("Bob", 20)]
    table, twin = (bj.Table(bj.Rules(min_bet=5, max_bet=50), players, rng=1) for _ in range(2))
    with pytest.raises(IllegalActionError, match=message):
        table.deal(bets)
    assert table.play_round([5, 20], stand) == twin.play_round([5, 20], stand)
    assert table.stacks == twin.stacks


def test_what_the_table_refuses():
    table, _ = dealt("T6", "T7")
    for call in (
        lambda: table.join(bj.Player("Bob")),
        lambda: table.leave(0),
        lambda: table.add_chips(0, 1),
    ):
        with pytest.raises(IllegalActionError, match="until the round is over"):
            call()
    full = bj.Table(bj.Rules(decks=1), [bj.Player(str(seat)) for seat in range(25)])
    with pytest.raises(NotEnoughCardsError, match="26 players"):
        full.join(bj.Player("Late"))
    with pytest.raises(ArgumentError, match="already at the table"):
        full.join(bj.Player("7"))
    with pytest.raises(ArgumentError, match="seat 1"):
        full.play_round([1] * 25, [stand])
    assert full.turn is None
    with pytest.raises(CardError, match="joker"):
        bj.Table(bj.Rules(), deck=Deck(jokers=1))
    with pytest.raises(ArgumentError, match="chips"):
        bj.Player("Ada", -1)


random_tables = given(any_rules, st.sampled_from([1, 3, 7, 20]), st.integers(0, 999))


@settings(max_examples=50)
@random_tables
def test_chips_and_cards_are_conserved(rules, seats, seed):
    check_random_rounds(rules, seats, seed)


@pytest.mark.slow
@settings(max_examples=120)
@random_tables
def test_chips_and_cards_are_conserved_at_many_tables(rules, seats, seed):
    check_random_rounds(rules, seats, seed)


def value_label(card):
    return "23456789TTTTA"[card.rank]


def check_random_rounds(rules, seats, seed):
    deck = Deck(decks=rules.decks, rng=seed)
    chooser = random.Random(seed)
    table = bj.Table(rules, [bj.Player(f"P{seat}", 40) for seat in range(seats)], deck=deck)
    for _ in range(8):
        before = table.stacks
        bets = [min(chips, chooser.choice([1, 2.5, 15])) or None for chips in before]
        if not any(bets):
            break
        table.deal(bets)
        while table.turn is not None:
            view = table.view(table.turn)
            wealth = [seat.chips + sum(seat.bets) + seat.insurance for seat in view.seats]
            assert wealth == list(before)
            hands = [hand.cards for seat in view.seats for hand in seat.hands]
            showing = Cards([view.dealer.cards, *hands])
            (hole,) = deck.all_cards - deck.cards - deck.discards - showing
            assert Counter(view.unseen) == Counter(map(value_label, deck.cards + hole))
            refused = chooser.choice(
                [action for action in bj.Action if action not in view.legal_actions]
            )
            with pytest.raises(IllegalActionError):
                table.play(refused)
            assert table.view(table.turn) == view
            table.play(
                "split" if "split" in view.legal_actions else chooser.choice(view.legal_actions)
            )
        nets = [sum(result.net for result in results) for results in table.results]
        assert list(table.stacks) == [chips + net for chips, net in zip(before, nets, strict=True)]
        assert min(table.stacks) >= 0
        assert (deck.cards + deck.discards).sorted() == deck.all_cards.sorted()
    assert [stats.net + 40 for stats in table.stats.values()] == list(table.stacks)


class TestConformance(Conformance):
    hands_are_open = True
    seats = 3

    def new_game(self, **source):
        players = [bj.Player(name, 1000) for name in "ABC"]
        return bj.Table(bj.Rules(decks=1, surrender="early", dealer_peeks=False), players, **source)

    def deal(self, game):
        game.deal([1, 2, 3])

    def change_secrets(self, game, seat):
        deck = game._deck
        hidden = (game._this_round._hole + deck._left)[::-1]
        game._this_round._hole = hidden[:1]
        deck._left = hidden[1:]

    def cards_in_sight(self, game, seat):
        deck = game._deck
        return deck.all_cards - deck.cards - Cards(list(game._this_round._hole))


@pytest.mark.parametrize(("forget", "rounds"), [(False, 1), (True, 0)])
def test_a_name_that_joins_again_keeps_its_record_unless_forgotten(forget, rounds):
    table = bj.Table(bj.Rules(), [bj.Player("Ada")], deck=Deck.stacked("As 9c Kd 7h"))
    table.deal([10])
    table.join(table.leave(0, forget=forget))
    assert table.stats["Ada"].rounds == rounds


def test_too_many_players_are_refused_by_the_number_given():
    with pytest.raises(NotEnoughCardsError, match="40 players and the dealer need 82 cards"):
        bj.Table(bj.Rules(decks=1), (bj.Player(f"P{number}") for number in range(40)))


def test_views_of_a_large_table_show_what_a_small_table_s_would(monkeypatch):
    def views_of_some_rounds():
        players = [bj.Player(f"Player {number}", 1000) for number in range(12)]
        table = bj.Table(bj.Rules(surrender="early"), players, rng=3)
        table.leave(4)
        kept = []

        def bot(view):
            kept.extend([view, table.view(None), table.view(11)])
            return view.legal_actions[len(kept) // 3 % len(view.legal_actions)]

        for _ in range(15):
            table.play_round([None if seat in (0, 4) else 10 for seat in range(12)], bot)
            kept.append(table.view(1))
        return [(view.seats, view.events) for view in kept]

    sharing = views_of_some_rounds()
    monkeypatch.setattr("deckkit.blackjack._play.round.MOST_SEATS_COPIED", 12)
    assert views_of_some_rounds() == sharing
