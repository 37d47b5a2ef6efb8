"""Crazy Eights, written on the kit: random moves and copies, beside OpenSpiel's.

Five play on both sides, as in OpenSpiel's default game. Dealing is timed on both, but OpenSpiel's
chance steps are not counted as moves.
"""

from measure import Work, best_times, heading, report

# isort: split
import copy
import random
import runpy
from pathlib import Path

import pyspiel

MOVES = 10_000
COPIES = 5000
LEAST_MOVES_A_SECOND = 100_000
MOST_SECONDS_A_COPY = 10e-6

EIGHTS = runpy.run_path(str(Path(__file__).parents[1] / "examples" / "crazy_eights.py"))
ENDLESS_MATCH = EIGHTS["EightsRules"](players=5, target=10**9)


def our_game_after(moves: int):
    chooser = random.Random(1)
    game = EIGHTS["CrazyEights"](ENDLESS_MATCH, rng=1)
    for _ in range(moves):
        if game.turn is None:
            game.deal()
        game.play(chooser.choice(game.legal_actions))
    return game


def peer_game_after(moves: int) -> pyspiel.State:
    chooser = random.Random(1)
    game = pyspiel.load_game("crazy_eights")
    state = game.new_initial_state()
    while moves:
        if state.is_terminal():
            state = game.new_initial_state()
        moves -= not state.is_chance_node()
        state.apply_action(chooser.choice(state.legal_actions()))
    return state


def copy_many_times(make_copy, *arguments) -> None:
    for _ in range(COPIES):
        make_copy(*arguments)


def main() -> None:
    heading("Crazy Eights on the kit")
    ours, theirs = best_times(
        Work("ours", lambda: our_game_after(MOVES), MOVES),
        Work("theirs", lambda: peer_game_after(MOVES), MOVES),
        repeats=15,
    )
    target = min(1 / 3, LEAST_MOVES_A_SECOND * theirs)
    report("Random moves", ours, "OpenSpiel crazy_eights", theirs, round(target, 3))

    game, state = our_game_after(15), peer_game_after(15)
    ours, theirs = best_times(
        Work("ours", lambda: copy_many_times(copy.copy, game), COPIES),
        Work("theirs", lambda: copy_many_times(state.clone), COPIES),
        repeats=15,
    )
    report("Copying a game", ours, "OpenSpiel clone", theirs, None)
    outcome = "met" if ours < MOST_SECONDS_A_COPY else "MISSED"
    print(f"A copy takes {ours * 1e6:.1f} microseconds  target 10: {outcome}")


if __name__ == "__main__":
    main()
