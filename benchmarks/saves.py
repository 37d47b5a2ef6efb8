"""Saving, loading and undoing a game in mid-round, beside pickle, and dealing a custom deck.

Pickle checks nothing and lasts one release. A save is played again through the rules both when it
is written and when it is read.
"""

from measure import Work, alone, compare, heading

# isort: split
import pickle
import random
from functools import partial

from deckkit import CustomDeck, Game, dumps, loads, packs, poker, solitaire, tricks
from deckkit import blackjack as bj

CALLS = 50


def in_mid_round() -> dict[str, Game]:
    blackjack = bj.Table(bj.Rules(), [bj.Player(name) for name in "ABC"], rng=1)
    blackjack.deal([5, 5, 5])
    blackjack.play("stand")
    holdem = poker.Table(poker.Rules(), [200] * 6, rng=1)
    holdem.deal()
    for _ in range(10):
        holdem.play("call")
    games = {"blackjack": blackjack, "hold'em": holdem}
    for name, game in ("Hearts", tricks.Hearts(rng=1)), ("Klondike", solitaire.Klondike(rng=1)):
        game.deal()
        for _ in range(30):
            game.play(game.legal_actions[0])
        games[name] = game
    return games


def repeated(name: str, call) -> Work:
    return Work(name, lambda: [call() for _ in range(CALLS)], CALLS)


def there_and_back(write, read, game: Game) -> None:
    read(write(game))


def play_and_undo(game: Game) -> None:
    game.play(game.legal_actions[0])
    game.undo()


def with_random() -> object:
    cards = list(packs.TAROT)
    random.Random(1).shuffle(cards)
    return [cards[start : start + 18] for start in range(0, 72, 18)]


def main() -> None:
    heading("Saves and custom decks")
    for name, game in in_mid_round().items():
        title = f"dumps and loads, {name}, {len(dumps(game)) / 1000:.1f} kB"
        compare(
            repeated(title, partial(there_and_back, dumps, loads, game)),
            repeated("pickle", partial(there_and_back, pickle.dumps, pickle.loads, game)),
        )
        alone(repeated(f"play and undo, {name}", partial(play_and_undo, game)))
    compare(
        repeated("a Tarot deal", lambda: CustomDeck(packs.TAROT, rng=1).shuffle().deal(4, 18)),
        repeated("random.shuffle and slices", with_random),
        repeats=25,
    )


if __name__ == "__main__":
    main()
