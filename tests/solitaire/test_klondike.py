import copy
import pickle
import random

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from deckkit import (
    ArgumentError,
    Card,
    CardError,
    Cards,
    Deck,
    FormatError,
    IllegalActionError,
    NotEnoughCardsError,
    Pile,
    RulesError,
    packs,
    solitaire,
)
from deckkit.solitaire import Column, Draw, GiveUp, Klondike, KlondikeRules, Move, Moved
from deckkit.solitaire._piles import RestingColumn, RestingPile
from tests.conformance import Conformance
from tests.solitaire.deals import (
    SCRIPTED,
    WINNING_SCRIPT,
    at_random,
    by_rank,
    dealt,
    pack_for,
    played,
    up,
    with_tableau_face_up,
)


def layout_of(game):
    return game._this_round.layout


def piles_of(resting_piles):
    return [resting.pile for resting in resting_piles]


class TestDrawThree(Conformance):
    seats = 1
    rules = KlondikeRules(draw=3)

    def new_game(self, **source):
        return Klondike(self.rules, **source)

    def deal(self, game):
        game.deal()

    def choose(self, actions, chooser):
        # Random play could go on for ever, and giving up as often as not would end it at once.
        return GiveUp() if chooser.random() < 0.03 else at_random(actions, chooser)

    def change_secrets(self, game, seat):
        layout = layout_of(game)
        unseen = [layout.stock.pile] if layout.pass_number == 1 else []
        piles = [*piles_of(layout.tableau), *unseen]
        hidden = [card for pile in piles for card in pile.cards[: pile.face_down]]
        changed = [
            Pile(
                [*(hidden.pop() for _ in range(pile.face_down)), *pile.face_up],
                face_down=pile.face_down,
            )
            for pile in piles
        ]
        stock = RestingPile(changed.pop()) if unseen else layout.stock
        tableau = tuple(RestingColumn(pile, index) for index, pile in enumerate(changed))
        layout = layout._replace(tableau=tableau, stock=stock)
        # The legal actions are worked out again, so that they too could give a secret away.
        game._this_round.arrive_at(layout, [])

    def cards_in_sight(self, game, seat):
        layout = layout_of(game)
        piles = piles_of([*layout.tableau, *layout.foundations, layout.waste])
        return [card for pile in piles for card in pile.face_up]


class TestDrawOneInTwoPasses(TestDrawThree):
    rules = KlondikeRules(passes=2)


# The deal


def test_a_stacked_deck_is_dealt_row_by_row():
    pack = packs.STANDARD
    game = dealt(pack, draw=3)
    tableau = game.view(0).tableau
    assert [column.face_down for column in tableau] == [0, 1, 2, 3, 4, 5, 6]
    assert [column.top for column in tableau] == [pack[n] for n in (0, 7, 13, 18, 22, 25, 27)]
    game.play("draw")
    assert game.view(0).waste == pack[28:31]


def test_a_game_id_deals_the_decks_shuffles():
    game = Klondike(rng=12345)
    deck = Deck(rng=12345)
    for _ in range(3):
        game.deal()
        assert game.events == dealt(deck.reset().shuffle().cards).events
        game.play("give up")


def test_a_stacked_deck_is_dealt_on_until_it_runs_out():
    deck = Deck.stacked(packs.STANDARD + SCRIPTED)
    game = Klondike(deck=deck)
    game.deal()
    assert deck.cards == SCRIPTED
    game.play("give up")
    game.deal()
    assert game.view(0) == dealt(SCRIPTED).view(0)
    game.play("give up")
    before = game.view(0)
    with pytest.raises(NotEnoughCardsError):
        game.deal()
    assert game.view(0) == before


@pytest.mark.parametrize(
    "deck",
    [Deck(jokers=1), Deck(decks=2), Deck(packs.EUCHRE), Deck.stacked(packs.STANDARD[1:] + "As")],
)
def test_another_pack_is_refused_and_left_alone(deck):
    before = deck.cards
    with pytest.raises(CardError, match=r"52 standard cards|repeats a card"):
        Klondike(deck=deck).deal()
    assert deck.cards == before


@pytest.mark.parametrize("arguments", [{"rules": 3}, {"deck": packs.STANDARD}])
def test_an_argument_of_the_wrong_kind_is_named(arguments):
    with pytest.raises(ArgumentError, match=r"expected KlondikeRules|deck must be"):
        Klondike(**arguments)


# The rules and the actions


@pytest.mark.parametrize(
    ("name", "value"),
    [
        *[("draw", value) for value in (0, 2, True, 3.0, "three", None)],
        *[("passes", value) for value in (0, -1, 1001, True, 1.5, "three")],
        *[("auto_finish", value) for value in ("no", None, 2, [])],
    ],
)
def test_a_senseless_rule_is_named(name, value):
    with pytest.raises(RulesError, match=f"{name} must be"):
        KlondikeRules(**{name: value})


def test_rules_take_numpys_values():
    rules = KlondikeRules(draw=np.int64(3), passes=np.int8(2), auto_finish=np.False_)
    assert repr(rules) == "KlondikeRules(draw=3, passes=2, auto_finish=False)"


@pytest.mark.parametrize("rules", [KlondikeRules(), KlondikeRules(draw=3, passes=3)])
def test_rules_go_through_toml(rules):
    assert KlondikeRules.from_toml(rules.to_toml()) == rules


def test_a_bad_rule_in_toml_is_placed():
    with pytest.raises(FormatError, match="line 2: draw must be 1 or 3"):
        KlondikeRules.from_toml("passes = 3\ndraw = 2")


@pytest.mark.parametrize("text", ["7c to 2", " 7C  TO Column 2", "7♣ to 2", "seven of clubs to 2"])
def test_a_move_has_several_spellings(text):
    assert played(dealt(SCRIPTED), [text]).actions == (Move("7c", 1),)


@pytest.mark.parametrize(
    "text",
    ["7c to 0", "7c to 8", "7c to 3", "to 2", "7c 8d to 2", "Xb to 2", "Kc to 1", "7c" * 999],
)
def test_a_refusal_lists_the_choices(text):
    with pytest.raises(IllegalActionError, match=r"choose 7c to column 2, .* draw or give up$"):
        dealt(SCRIPTED).play(text)


@pytest.mark.parametrize("column", [-1, 7, True, 1.0, "1"])
def test_a_move_needs_a_column_that_exists(column):
    with pytest.raises(ArgumentError, match="column must be from 0 to 6"):
        Move("7c", column)


def test_a_run_moves_whole_and_turns_up_the_card_under_it():
    game = played(dealt(SCRIPTED), WINNING_SCRIPT[:4])
    assert game.events[-2:] == (Moved(Cards("8d 7c"), 1, 3), solitaire.TurnedUp(Card("Kc"), 1))
    assert game.view(0).tableau[3] == Column(3, Cards("Th 9s 8d 7c"))


def test_part_of_a_run_moves():
    game = played(dealt(SCRIPTED), [*WINNING_SCRIPT[:52], *up("7h"), "7c to column 5"])
    assert game.view(0).tableau[3].face_up == Cards("Th 9s 8d")
    assert game.view(0).tableau[4].face_up == Cards("8h 7c")


def test_a_card_comes_back_from_its_foundation():
    game = played(dealt(SCRIPTED), [*WINNING_SCRIPT[:52], "6h to column 4"])
    assert game.events[-1] == Moved(Cards("6h"), "foundation", 3)


def test_a_king_that_starts_a_column_stays_there():
    game = played(dealt(SCRIPTED), [*WINNING_SCRIPT[:52], *up("7c 7d 7h 7s 8d 8h 8s 9h 9d 9s Th")])
    played(game, [*up("8c 9c Ts Td Tc Jc"), "Qc to column 5"])
    assert game.view(0).tableau[2].top is None
    assert Move("Ks", 2) not in game.legal_actions


def test_the_stock_is_known_only_after_a_pass():
    game = played(dealt(SCRIPTED, draw=3), ["draw"] * 7)
    assert game.view(0).known_stock == Cards()
    played(game, ["draw"] * 2)
    assert game.events[-1] == solitaire.TurnedOver(2)
    assert game.view(0).known_stock == Cards(by_rank("A23456"))


def test_the_passes_run_out():
    game = played(dealt(SCRIPTED, draw=3, passes=2), ["draw"] * 17)
    assert game.turn == 0
    assert Draw() not in game.legal_actions


# The end of a round


def test_a_scripted_game_is_won():
    game = played(dealt(SCRIPTED, auto_finish=False), WINNING_SCRIPT)
    assert game.outcome is None
    played(game, up("Qc Qh Qs Kc Kd Kh Ks"))
    assert game.outcome == "won"
    assert game.turn is None
    assert game.events[-1] == solitaire.Ended("won")
    assert [cards[-1] for cards in game.view(0).foundations] == list(Cards("Kc Kd Kh Ks"))


def test_the_game_finishes_by_itself_and_one_undo_takes_that_back():
    game = played(dealt(SCRIPTED), WINNING_SCRIPT[:-1])
    before = game.view(0)
    game.play(WINNING_SCRIPT[-1])
    assert game.outcome == "won"
    assert solitaire.Finishing() in game.events
    game.undo()
    assert game.view(0) == before


KINGS_FIRST = by_rank("KQJT98")
IN_THREES = [card for n in range(0, 24, 3) for card in by_rank("89TJQK")[n : n + 3][::-1]]
"""Drawn by threes, these come up from the lowest to the highest."""


def test_drawing_one_without_limit_finishes_whatever_the_stock():
    assert with_tableau_face_up(KINGS_FIRST).outcome == "won"


@pytest.mark.parametrize("rules", [{"draw": 3}, {"draw": 3, "passes": 2}, {"passes": 2}])
def test_other_rules_finish_only_once_the_stock_has_been_seen(rules):
    game = with_tableau_face_up(IN_THREES if "draw" in rules else by_rank("89TJQK"), **rules)
    while game.view(0).stock_size > game.rules.draw:
        assert game.outcome is None
        game.play("draw")
    game.play("draw")
    assert game.outcome == "won"


def test_there_is_no_finish_when_drawing_three_buries_the_cards_needed():
    eights_buried = "8c 8d Kc 8h 8s Kd " + " ".join(by_rank("9TJQ")) + " Kh Ks"
    game = played(with_tableau_face_up(eights_buried, draw=3), ["draw"] * 12)
    assert game.outcome is None


def test_there_is_no_finish_when_the_passes_would_run_out():
    game = played(with_tableau_face_up(by_rank("89TJQK"), passes=1), ["draw"] * 24)
    assert game.outcome is None


def stuck_pack():
    """The tops are all black and even, and every red odd card and ace is hidden or buried."""
    tops = Cards("2c 2s 4c 4s 6c 6s 8c")
    playable = Cards("Ac Ad Ah As 3d 3h 5d 5h 7d 7h")
    others = packs.STANDARD - tops - playable
    hidden = iter(playable + others[:11])
    columns = [[*(next(hidden) for _ in range(depth)), top] for depth, top in enumerate(tops)]
    return pack_for(columns, others[11:])


@pytest.mark.parametrize("passes", [1, 3, None])
def test_a_round_is_stuck_once_the_stock_is_seen_to_be_useless(passes):
    game = played(dealt(stuck_pack(), draw=3, passes=passes), ["draw"] * 7)
    assert game.legal_actions == (Draw(), GiveUp())
    game.play("draw")
    assert game.outcome == "stuck"
    assert game.turn is None


def test_giving_up_ends_the_round_and_can_be_undone():
    game = played(dealt(rng=1), ["give up"])
    assert game.outcome == "gave up"
    game.undo()
    assert game.view(0) == dealt(rng=1).view(0)


# Undo and copies


def test_undo_stops_at_the_deal():
    game = played(dealt(rng=1), ["give up"])
    game.deal()
    assert not game.can_undo
    with pytest.raises(IllegalActionError, match="no action has been taken"):
        game.undo()


@pytest.mark.parametrize("has_dealt", [False, True])
def test_a_copy_deals_what_the_original_does_whichever_deals_first(has_dealt):
    game = played(dealt(rng=2), ["give up"]) if has_dealt else Klondike(rng=2)
    twin = copy.copy(game)
    twins_twin = copy.copy(twin)
    for each in (twin, game, twins_twin):
        each.deal()
    assert twin.events == game.events
    assert twins_twin.events == game.events


def test_a_long_round_pickles_and_undoes():
    game = pickle.loads(pickle.dumps(played(dealt(SCRIPTED), ["draw"] * 2000)))
    while game.can_undo:
        game.undo()
    assert game.view(0) == dealt(SCRIPTED).view(0)


any_rules = st.builds(
    KlondikeRules,
    draw=st.sampled_from([1, 3]),
    passes=st.none() | st.integers(1, 3),
    auto_finish=st.booleans(),
)


def play_mostly_well(game, seed):
    """Yield before each action of up to 200, most of them hints, so that games get far."""
    chooser = random.Random(seed)
    while game.turn is not None and len(game.actions) < 200:
        yield
        if chooser.random() < 0.15:
            game.play(at_random(game.legal_actions, chooser))
        else:
            game.play(solitaire.klondike_hint(game.view(0)))


@settings(max_examples=20)
@given(any_rules, st.permutations(list(packs.STANDARD)), st.integers(0, 999))
def test_the_piles_always_hold_each_card_once(rules, pack, seed):
    game = Klondike(rules, deck=Deck.stacked(pack))
    game.deal()
    for _ in play_mostly_well(game, seed):
        layout = layout_of(game)
        piles = piles_of([*layout.tableau, *layout.foundations, layout.stock, layout.waste])
        assert sorted(card for pile in piles for card in pile) == sorted(pack)


@settings(max_examples=20)
@given(any_rules, st.integers(0, 2**64))
def test_undo_is_the_exact_inverse_of_play(rules, seed):
    game = Klondike(rules, rng=seed)
    game.deal()
    earlier = [
        (game.view(0), copy.deepcopy(piles_of(layout_of(game).tableau)))
        for _ in play_mostly_well(game, seed)
    ]
    actions, last_view = game.actions, game.view(0)
    for view, tableau in reversed(earlier):
        game.undo()
        assert game.view(0) == view
        assert piles_of(layout_of(game).tableau) == tableau
    assert played(game, actions).view(0) == last_view


@settings(max_examples=20)
@given(any_rules, st.integers(0, 2**64))
def test_a_view_places_every_card_that_was_ever_seen(rules, seed):
    game = Klondike(rules, rng=seed)
    game.deal()
    seen = set()
    for _ in play_mostly_well(game, seed):
        seen.update(TestDrawThree().cards_in_sight(game, 0))
        view = game.view(0)
        runs = [column.face_up for column in view.tableau]
        assert sorted(Cards([*runs, *view.foundations, view.waste, view.known_stock])) == sorted(
            seen
        )
