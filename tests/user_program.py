"""A user's program. mypy checks it strictly, and refuses any expression that is or holds Any."""

import json
from fractions import Fraction
from typing import assert_type

import attrs
import numpy as np

from deckkit import (
    Card,
    Cards,
    CardsLike,
    CustomDeck,
    Deck,
    Game,
    GameRules,
    Pile,
    RandomStream,
    Rank,
    SearchBot,
    Shuffle,
    ShuffleName,
    Suit,
    classic,
    deal_batch,
    dumps,
    encode,
    format_batch,
    loads,
    packs,
    parse_batch,
    play_bots,
    poker,
    ranks,
    rule,
    shuffles,
    solitaire,
    suits,
    to_plain,
    tricks,
)
from deckkit import blackjack as bj
from deckkit.arrays import BoolArray, FloatArray, Int8Array, Int16Array, StrArray


def reverse(size: int, random: RandomStream) -> list[int]:
    return list(range(size))[::-1]


def best(cards: CardsLike) -> poker.Hand:
    return poker.evaluate(cards)


def decks() -> None:
    card = Card(Rank.TEN, Suit.HEARTS)
    assert_type(card.rank.pips, int)
    assert_type(Card("Q", "h"), Card)
    assert_type(Card(Rank.TEN, "h").svg(width=80, face_down=True), str)
    assert_type(Cards("As Kd").sorted(key=lambda held: held.suit, ace_low=True), Cards)
    assert_type(card < Card("As"), bool)
    assert_type((Cards("As Kd") + card - "Kd").sorted()[0], Card)
    name: ShuffleName = "swap"
    own: Shuffle = reverse
    deck = Deck(packs.PIQUET, decks=2, rng=1).shuffle(name).shuffle(own).shuffle(shuffles.Riffle(3))
    assert_type(deck.deal(hands=4, cards=5), tuple[Cards, ...])
    assert_type(deck.ranks, Int8Array)
    assert_type(shuffles.position_matrix("swap"), FloatArray)
    rank_list, suit_list = [0] * 52, [0] * 52
    assert_type(classic.create_52_card_deck(rank_list, suit_list), int)
    assert_type(classic.cards(rank_list, suit_list, [0, 1]), Cards)


def hands() -> None:
    hand = best(Deck(rng=np.random.default_rng(1)).shuffle().take(7))
    assert_type(hand.category, poker.Category)
    assert_type(hand >= best("As Kd"), bool)
    assert_type(poker.strength([0, 1, 2, 3, 4]), int)
    assert_type(poker.winners(["As", Card(0)]), tuple[int, ...])
    assert_type(poker.evaluate("2c 3d", ranking=poker.Wild(ranks="2")).stands_for, Cards)
    result = poker.equity(["AhKh", poker.Range("QQ+")], board="2c7dJh", low=poker.EIGHT_OR_BETTER)
    assert_type(result.equity, tuple[float, ...])
    assert_type(result.by_combination(1), dict[Cards, float])
    table = poker.Table(poker.Rules(game="omaha", blinds=(1, 2)), [200, 200], rng=1)
    table.deal()
    play_bots(table, poker.Opponent("tight"))
    assert_type(table.legal_actions.min_raise_to, int | None)
    codes = deal_batch(10, 7, rng=1)
    assert_type(encode(ranks(codes), suits(codes)), Int8Array)
    assert_type(parse_batch(format_batch(codes)), Int8Array)
    assert_type(poker.evaluate_batch(codes), Int16Array)
    assert_type(poker.category_labels(poker.evaluate_batch(codes)), StrArray)
    assert_type(poker.winners_batch([["As Ad", "Ks Kd"]], board="2c 7d 9h"), BoolArray)


def stand(view: bj.View) -> bj.Action:
    return bj.Action.STAND if view.phase is bj.Phase.PLAY else bj.Action.DECLINE


def blackjack() -> None:
    rules = bj.Rules(blackjack_pays="6:5", double_on="9-11", max_split_hands=None, min_bet=2.5)
    assert_type(rules.blackjack_pays, Fraction)
    table = bj.Table(rules, [bj.Player("Ada", chips=100)], rng=1)
    game: Game[bj.View, bj.Action] = table
    table.deal([10])
    play_bots(game, stand)
    assert_type(table.play_round([5], [stand])[0][0].net, Fraction)
    assert_type(table.view(0).unseen, dict[str, int])
    assert_type(table.events[0], bj.Event)
    chart = bj.basic_strategy(bj.Rules.preset("simple"))
    counter = bj.CardCounter(chart, count="hi-lo", deviations=bj.FAB_4, bets={2: 4})
    assert_type(bj.action_values(rules, "T 6", "T"), dict[bj.Action, float])
    assert_type(bj.simulate(rules, rounds=100, strategy=counter, rng=1).stderr, float)


def trick_games() -> None:
    game = tricks.Euchre(tricks.EuchreRules(stick_the_dealer=True), rng=1)
    game.deal()
    play_bots(game, tricks.euchre_bot)
    assert_type(game.view(0), tricks.EuchreView)


def own_games() -> None:
    deck = CustomDeck([("red", 7), ("blue", 1), ("red", 2)], rng=1).shuffle()
    assert_type(deck.draw(), tuple[str, int])
    deck.discard(deck.take(1))
    assert_type(deck.take_discards(1), tuple[tuple[str, int], ...])
    assert_type(CustomDeck(packs.TAROT).draw().points, float)
    assert_type(Pile(Cards("9c 8h"), face_down=1).top, Card | None)
    game = loads(dumps(solitaire.Klondike(rng=1)), expect=solitaire.Klondike)
    assert_type(game, solitaire.Klondike)
    json.dumps(to_plain(game.view(0)))


def search() -> None:
    game = tricks.Euchre(rng=1)
    game.deal()
    game.play(SearchBot(4, rng=1)(game.view(0)))
    table = poker.Table(poker.Rules(), [9, 9], rng=1)
    table.deal()
    table.play(SearchBot(4, rng=1)(table.view(1)))
    assert_type(table.view(0).sample_game(1).payoffs, tuple[int, ...])


@attrs.frozen()
class EightsRules(GameRules):
    hand_size: int = rule(7, "Cards for each player.", least=1, most=10)
    draws: int | None = rule(None, none="unlimited")


def own_rules() -> None:
    assert_type(EightsRules(5).replace(draws=3).draws, int | None)


if __name__ == "__main__":
    decks()
    hands()
    blackjack()
    trick_games()
    own_games()
    search()
    own_rules()
