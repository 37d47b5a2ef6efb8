"""Deal a hand of French Tarot for four on a CustomDeck, and play out its tricks at random.

There is no bidding. Seat 0 takes a *garde sans*: it plays alone against the other three, and the
six cards of the dog count for it unseen. Only the cards' points are counted, without bonuses.
"""

import argparse

from deckkit import CustomDeck, RandomStream, packs
from deckkit.packs import TarotCard

SEATS = 4
HAND_SIZE = 18
DOG_SIZE = 6
TAKER = 0
POINTS_NEEDED = (56, 51, 41, 36)  # With no oudler, one, two and three.
LOW_CARD = 0.5  # The points of the card that is given in exchange for the Excuse.

Trick = dict[int, TarotCard]  # Each seat's card, in the order of play.


def legal_cards(hand: list[TarotCard], trick: Trick) -> list[TarotCard]:
    """Follow suit, or else trump, and beat the highest trump if you can. The Excuse is free."""
    played = [card for card in trick.values() if not card.is_excuse]
    if not played:
        return hand
    led = played[0].suit
    following = [card for card in hand if led is not None and card.suit is led]
    trumps = [card for card in hand if card.is_trump]
    highest_trump = max((card.rank for card in played if card.is_trump), default=0)
    higher_trumps = [card for card in trumps if card.rank > highest_trump]
    required = following or higher_trumps or trumps
    if not required:
        return hand
    return required + [card for card in hand if card.is_excuse]


def winner_of(trick: Trick) -> int:
    """The highest trump wins, or else the highest card of the suit led."""
    played = {seat: card for seat, card in trick.items() if not card.is_excuse}
    led = next(iter(played.values())).suit
    contenders = [seat for seat, card in played.items() if card.is_trump or card.suit is led]
    return max(contenders, key=lambda seat: (played[seat].is_trump, played[seat].rank))


def side_of(seat: int) -> str:
    return "taker" if seat == TAKER else "defenders"


def play_tricks(hands: list[list[TarotCard]], random: RandomStream) -> list[tuple[Trick, int]]:
    """Play every card, and return each trick with the seat that won it."""
    tricks: list[tuple[Trick, int]] = []
    leader = TAKER
    while hands[leader]:
        trick: Trick = {}
        for step in range(SEATS):
            seat = (leader + step) % SEATS
            choices = legal_cards(hands[seat], trick)
            trick[seat] = choices[random.below(len(choices))]
            hands[seat].remove(trick[seat])
        # The Excuse wins in just one case: led to the last trick by a side that won all the rest.
        is_slam = all(side_of(winner) == side_of(leader) for _, winner in tricks)
        if not (trick[leader].is_excuse and not hands[leader] and is_slam):
            leader = winner_of(trick)
        tricks.append((trick, leader))
    return tricks


def count(tricks: list[tuple[Trick, int]], dog: list[TarotCard]) -> tuple[dict[str, float], int]:
    """Return each side's points, and how many oudlers the taker has."""
    won = {"taker": list(dog), "defenders": []}
    points = {"taker": 0.0, "defenders": 0.0}
    for number, (trick, winner) in enumerate(tricks, 1):
        for seat, card in trick.items():
            if card.is_excuse and number < len(tricks):
                # Before the last trick its side keeps the Excuse, and gives a low card for it.
                won[side_of(seat)].append(card)
                points[side_of(seat)] -= LOW_CARD
                points[side_of(winner)] += LOW_CARD
            else:
                won[side_of(winner)].append(card)
    for side, cards in won.items():
        points[side] += sum(card.points for card in cards)
    return points, sum(card.is_oudler for card in won["taker"])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--game-id", type=int, help="play an earlier hand again")
    game_id = parser.parse_args().game_id
    if game_id is not None and not 0 <= game_id < 2**128:
        parser.error("--game-id must be a whole number from 0, of at most 128 bits")
    deck = CustomDeck(packs.TAROT, rng=game_id).shuffle()
    hands = [sorted(hand) for hand in deck.deal(SEATS, HAND_SIZE)]
    dog = sorted(deck.take(DOG_SIZE))

    tricks = play_tricks(hands, RandomStream(deck.game_id + 1))
    for number, (trick, winner) in enumerate(tricks, 1):
        plays = ", ".join(f"{seat}: {card}" for seat, card in trick.items())
        print(f"Trick {number:2}  {plays}. Seat {winner} wins.")
    print(f"The dog: {', '.join(card.name for card in dog)}.")

    points, oudlers = count(tricks, dog)
    needed = POINTS_NEEDED[oudlers]
    print(f"The taker has {points['taker']:g} points, and the defenders {points['defenders']:g}.")
    outcome = "wins" if points["taker"] >= needed else "loses"
    print(f"With {oudlers} of the 3 oudlers the taker needs {needed}, and {outcome}.")
    print(f"Game ID: {deck.game_id}")


if __name__ == "__main__":
    main()
