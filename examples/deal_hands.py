"""The classroom exercise: build a deck, shuffle it, deal hands and name the winner."""

import argparse
import io
import os
import secrets
import sys

import numpy as np

from deckkit import ShuffleName, classic, poker

AUTHOR = "The deckkit authors"
AUTHOR_ID = "00000"
DECK_SIZE = 52
FIVE_DIGIT_NUMBERS = range(10_000, 100_000)


def play(n_hands: int, n_cards: int, game_id: int, method: ShuffleName) -> None:
    ranks, suits = np.zeros(DECK_SIZE, np.int8), np.zeros(DECK_SIZE, np.int8)
    classic.create_52_card_deck(ranks, suits)
    classic.shuffle(ranks, suits, DECK_SIZE, rng=game_id, shuffle=method)

    # A hand is a list of places in the deck: the first player gets the first block.
    hands = [list(range(first, first + n_cards)) for first in range(0, n_hands * n_cards, n_cards)]
    held = [classic.cards(ranks, suits, hand) for hand in hands]
    for player, hand in enumerate(hands):
        print(f"\nHand {player + 1}:")
        classic.print_hand(ranks, suits, hand, n_cards, DECK_SIZE)
        print(f"Category: {poker.evaluate(held[player]).category.label}")

    winners = poker.winners(held)
    best = poker.evaluate(held[winners[0]])
    numbers = [str(player + 1) for player in winners]
    if len(numbers) > 1:
        print(f"\nHands {', '.join(numbers[:-1])} and {numbers[-1]} tie: {best}.")
    else:
        print(f"\nHand {numbers[0]} wins: {best}.")
    print(f"Game ID: {game_id:05}")


def problem_with(n_hands: int, n_cards: int) -> str | None:
    """Say why these hands cannot be dealt, or return None if they can."""
    if n_hands < 1 or n_cards < 1:
        return "Both numbers must be positive."
    if n_hands * n_cards > DECK_SIZE:
        return f"That needs {n_hands * n_cards} cards, but the deck has {DECK_SIZE}."
    return None


def ask_number(question: str) -> int:
    while True:
        try:
            return int(input(question))
        except ValueError:
            print("Please type a whole number.")


def ask_sizes(given_hands: int | None, given_cards: int | None) -> tuple[int, int]:
    """Ask for whichever size was not given as an option, until the hands can be dealt."""
    while True:
        n_hands = given_hands or ask_number("How many hands? ")
        n_cards = given_cards or ask_number("How many cards in each hand? ")
        problem = problem_with(n_hands, n_cards)
        if problem is None:
            return n_hands, n_cards
        print(problem)


def read_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--hands", type=int, help="how many hands to deal")
    parser.add_argument("--cards", type=int, help="how many cards in each hand")
    parser.add_argument("--game-id", type=int, help="deal an earlier game again")
    parser.add_argument("--shuffle", choices=["swap", "fisher-yates"], default="swap")
    parser.add_argument("--author", default=AUTHOR, help="the name to print")
    parser.add_argument("--author-id", default=AUTHOR_ID, help="the ID to print")
    options = parser.parse_args()
    # A size that will be asked for later is checked here as the smallest possible.
    n_hands = 1 if options.hands is None else options.hands
    n_cards = 1 if options.cards is None else options.cards
    problem = problem_with(n_hands, n_cards)
    if problem is not None:
        parser.error(f"check --hands or --cards. {problem}")
    if options.game_id is not None and not 0 <= options.game_id < 2**128:
        parser.error("--game-id must be a whole number from 0, of at most 128 bits")
    return options


def main() -> int:
    options = read_options()
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")  # A name may not fit the terminal's encoding.
    author = f"{options.author}, ID {options.author_id}"
    print("".join(letter if letter.isprintable() else "?" for letter in author))
    print("This program shuffles a deck of 52 cards, deals poker hands and names the winner.")
    try:
        n_hands, n_cards = ask_sizes(options.hands, options.cards)
    except EOFError:
        print("\nNo more input, so nothing was dealt.")
        return 0
    game_id = options.game_id
    if game_id is None:
        game_id = secrets.choice(FIVE_DIGIT_NUMBERS)
    play(n_hands, n_cards, game_id, options.shuffle)
    return 0


if __name__ == "__main__":
    try:
        sys.exit(main())
    except KeyboardInterrupt:
        print()
        sys.exit(130)  # What a shell expects after Ctrl-C.
    except BrokenPipeError:  # The reader, such as head, has seen enough.
        os._exit(1)
