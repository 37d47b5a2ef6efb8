"""Klondike: moves a second beside OpenSpiel's solitaire, and the share of deals that hints win.

Both sides draw three and choose at random, for at most 150 moves a deal, which is OpenSpiel's
limit. The games differ: OpenSpiel has no draws, and offers every card that drawing could reach.
Dealing is timed on both sides, but OpenSpiel's chance steps are not counted as moves.
"""

from measure import Work, alone, compare, heading

# isort: split
import copy
import math
import random

import pyspiel

from deckkit import play_bots, solitaire

MOVES = 10_000
MOST_MOVES_A_DEAL = 150
COPIES = 10_000
HINTED_DEALS = 2000
DRAW_THREE = solitaire.KlondikeRules(draw=3)


def our_moves() -> None:
    chooser = random.Random(1)
    game = solitaire.Klondike(DRAW_THREE, rng=1)
    moves_left_in_deal = 0
    for _ in range(MOVES):
        if game.turn is not None and not moves_left_in_deal:
            game.play(solitaire.GiveUp())
        while game.turn is None:
            game.deal()
            moves_left_in_deal = MOST_MOVES_A_DEAL
        game.play(chooser.choice(game.legal_actions[:-1]))  # The last is to give up.
        moves_left_in_deal -= 1


def peer_moves() -> None:
    chooser = random.Random(1)
    game = pyspiel.load_game("solitaire")
    state = game.new_initial_state()
    moves = 0
    while moves < MOVES:
        if state.is_terminal():
            state = game.new_initial_state()
        elif state.is_chance_node():
            state.apply_action(chooser.choice(state.chance_outcomes())[0])
        else:
            state.apply_action(chooser.choice(state.legal_actions()))
            moves += 1


def time_copies() -> None:
    """Copy a game of each library, 20 moves in."""
    game = solitaire.Klondike(DRAW_THREE, rng=1)
    game.deal()
    for _ in range(20):
        game.play(solitaire.klondike_hint(game.view(0)))
    chooser = random.Random(1)
    state = pyspiel.load_game("solitaire").new_initial_state()
    while state.move_number() < 20 and not state.is_terminal():
        state.apply_action(chooser.choice(state.legal_actions()))

    def repeat(call, *arguments):
        for _ in range(COPIES):
            call(*arguments)

    compare(
        Work("Copying a game", lambda: repeat(copy.copy, game), COPIES),
        Work("OpenSpiel clone", lambda: repeat(state.clone), COPIES),
    )
    alone(Work("Making a view", lambda: repeat(game.view, 0), COPIES))


def report_hint_wins(rules: solitaire.KlondikeRules) -> None:
    """Print the share of deals that following the hint wins, with its 95% Wilson interval."""
    wins = 0
    for game_id in range(HINTED_DEALS):
        game = solitaire.Klondike(rules, rng=game_id)
        game.deal()
        play_bots(game, solitaire.klondike_hint)
        wins += game.outcome == "won"
    z = 1.96
    losses = HINTED_DEALS - wins
    middle = (wins + z**2 / 2) / (HINTED_DEALS + z**2)
    margin = z * math.sqrt(wins * losses / HINTED_DEALS + z**2 / 4) / (HINTED_DEALS + z**2)
    print(
        f"The hint, drawing {rules.draw}: wins {wins / HINTED_DEALS:.1%} of {HINTED_DEALS:,} deals "
        f"({middle - margin:.1%} to {middle + margin:.1%})"
    )


def main() -> None:
    heading("Klondike")
    compare(Work("Random moves", our_moves, MOVES), Work("OpenSpiel solitaire", peer_moves, MOVES))
    time_copies()
    for draw in (1, 3):
        report_hint_wins(solitaire.KlondikeRules(draw=draw))


if __name__ == "__main__":
    main()
