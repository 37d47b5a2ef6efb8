"""Dealing one game from a new deck, beside the standard library."""

from measure import Work, by_build, compare, heading

# isort: split
import random

from deckkit import Deck

GAMES = 3000


def with_deckkit() -> None:
    for game_id in range(GAMES):
        Deck(rng=game_id).shuffle().deal(4, 5)


def with_random() -> None:
    for seed in range(GAMES):
        cards = list(range(52))
        random.Random(seed).shuffle(cards)
        _ = cards[0:5], cards[5:10], cards[10:15], cards[15:20]


def again_with_deckkit() -> None:
    deck = Deck(rng=1)
    for _ in range(GAMES):
        deck.reset().shuffle().deal(4, 5)


def again_with_random() -> None:
    shuffler = random.Random(1)
    cards = list(range(52))
    for _ in range(GAMES):
        shuffler.shuffle(cards)
        _ = cards[0:5], cards[5:10], cards[10:15], cards[15:20]


def main() -> None:
    heading("One deal")
    compare(
        Work("Deck(rng=i).shuffle().deal(4, 5)", with_deckkit, GAMES),
        Work("random.Random(i).shuffle", with_random, GAMES),
        by_build(compiled=1),
        repeats=25,
    )
    compare(
        Work("the same deck again", again_with_deckkit, GAMES),
        Work("the same Random again", again_with_random, GAMES),
        repeats=25,
    )


if __name__ == "__main__":
    main()
