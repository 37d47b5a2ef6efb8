import pytest

from deckkit import Card, Cards, Deck, packs, play_bots, tricks


def first_call(hand, seat, upcard):
    """The first bid that the bot makes from a seat, while everyone else passes."""
    rest = packs.EUCHRE - hand - upcard
    hands = [rest[:5], rest[5:10], rest[10:15]]
    hands.insert(seat, Cards(hand))
    in_order = [card for cards in zip(*hands, strict=True) for card in cards]
    game = tricks.Euchre(deck=Deck.stacked([*in_order, Card(upcard)]))
    game.deal()
    while game.turn is not None:
        bid = tricks.euchre_bot(game.view(seat)) if game.turn == seat else tricks.Bid()
        if bid.suit is not None:
            return bid
        game.play(bid)
    return tricks.Bid()


@pytest.mark.parametrize("seat", range(4))
@pytest.mark.parametrize(
    ("hand", "suit"), [("Jh Jd Ah Kh Qh", "hearts"), ("Js Jc As Ts 9s", "spades")]
)
def test_it_goes_alone_with_five_trumps_and_both_bowers_whatever_is_turned_up(hand, suit, seat):
    calls = {first_call(hand, seat, upcard) for upcard in packs.EUCHRE - hand}
    assert calls == {tricks.Bid(suit, alone=True)}


def test_it_keeps_its_partner_with_a_fair_hand():
    assert first_call("Jh Kh Qh As 9c", 1, "9h") == tricks.Bid("hearts")


def test_it_goes_alone_about_as_often_as_it_pays():
    game = tricks.Euchre(tricks.EuchreRules(target=10**6), rng=1)
    points = []
    for _ in range(300):
        game.deal()
        play_bots(game, tricks.euchre_bot)
        *_, call = (event for event in game.events if isinstance(event, tricks.Called))
        if call.bid.alone:
            points.append(game.results[call.seat] - game.results[call.seat - 1])
    assert 10 <= len(points) <= 50
    assert sum(points) / len(points) > 2  # The most that a pair can score together.
