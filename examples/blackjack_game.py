"""The simplest blackjack: hit or stay against the dealer. It needs no extras."""

import argparse
import contextlib
import io
import sys

from deckkit import blackjack as bj


def choose(question: str, *choices: str) -> str:
    """Ask until the answer is one of the choices, or its first letter."""
    while True:
        answer = input(question).strip().lower()
        if answer == "stand":  # The casino's word.
            answer = "stay"
        for choice in choices:
            if answer in (choice, choice[0]):
                return choice
        print(f"Please answer {' or '.join(choices)}.")


def play_round(table: bj.Table, name: str) -> None:
    table.add_chips(0, 1)  # This game is not for money, so the stake is a gift.
    table.deal([1])
    print(f"\nThe dealer shows the {table.view(0).upcard.name}.")
    while table.turn is not None:
        print(f"{name} has {table.hand.cards:name} ({table.hand.total}).")
        table.play(choose("Hit or stay? ", "hit", "stay"))

    result = table.results[0][0]  # The first hand of the first seat.
    dealer = table.view(0).dealer
    print(f"{name} ends with {result.hand.cards:name} ({result.hand}).")
    print(f"The dealer has {dealer.cards:name} ({dealer}).")
    if result.net > 0:
        print(f"{name} wins!")
    elif result.net < 0:
        print("The dealer wins.")
    else:
        print("It's a tie.")


def ask_name() -> str:
    typed = input("What is your name? ").strip()
    if not typed:
        return "Player"
    return "".join(letter if letter.isprintable() else "?" for letter in typed)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--game-id", type=int, help="deal an earlier game again")
    game_id = parser.parse_args().game_id
    if game_id is not None and not 0 <= game_id < 2**128:
        parser.error("--game-id must be a whole number from 0, of at most 128 bits")
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")  # A name may not fit the terminal's encoding.
    table = bj.Table(bj.Rules.preset("simple"), [bj.Player("you", chips=0)], rng=game_id)
    with contextlib.suppress(EOFError, KeyboardInterrupt):
        name = ask_name()
        play_round(table, name)
        while choose("\nPlay again? ", "yes", "no") == "yes":
            play_round(table, name)
    print(f"\nGame ID: {table.game_id}")


if __name__ == "__main__":
    main()
