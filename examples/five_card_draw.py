"""Five-card draw against the computer, without betting: deal, exchange, show down."""

import argparse
import contextlib

from deckkit import Cards, DeckkitError, poker


def ask_for_draw(table: poker.Table) -> None:
    print(f"You have {table.view(0).cards}: {poker.evaluate(table.view(0).cards)}.")
    while table.turn == 0 and table.legal_actions.draws:
        try:
            table.play(poker.Draw(Cards(input("Exchange which cards (Enter for none)? "))))
        except DeckkitError as error:
            # Escape what the terminal may not be able to show, and drop the quotes that adds.
            print(ascii(str(error))[1:-1])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--game-id", type=int, help="deal an earlier game again")
    game_id = parser.parse_args().game_id
    if game_id is not None and not 0 <= game_id < 2**128:
        parser.error("--game-id must be a whole number from 0, of at most 128 bits")
    # The ante takes each player's only chip, so there is nothing left to bet.
    table = poker.Table(poker.Rules(game="draw", blinds=(0, 0), ante=1), [1, 1], rng=game_id)
    computer = poker.Opponent(rng=table.game_id)
    table.deal()
    with contextlib.suppress(EOFError, KeyboardInterrupt):
        ask_for_draw(table)
        table.play(computer(table.view(1)))
        for seat, name in enumerate(["You show", "The computer shows"]):
            print(f"{name} {table.view(seat).cards}: {poker.evaluate(table.view(seat).cards)}.")
        your_chips, computer_chips = table.stacks
        if your_chips > computer_chips:
            print("You win!")
        elif your_chips < computer_chips:
            print("The computer wins.")
        else:
            print("It's a tie.")
    print(f"Game ID: {table.game_id}")


if __name__ == "__main__":
    main()
