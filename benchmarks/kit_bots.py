"""The Gin Rummy, Cribbage and Crazy Eights bots against random play, and their slowest moves."""

from measure import heading

# isort: split
import random
import runpy
import time
from pathlib import Path

from deckkit import cribbage, duplicate_match, play_bots, rummy
from deckkit.kit._entry import entry_for

DEALS = 300
HARD_DEALS = 3
MOST_SECONDS = 1.0

EIGHTS = runpy.run_path(str(Path(__file__).parents[1] / "examples" / "crazy_eights.py"))
chooser = random.Random(1)


def at_random(view):
    return chooser.choice(view.legal_actions)


class Timed:
    """A bot that notes its slowest move, in the processor's time so that other work is left out."""

    def __init__(self, bot):
        self.bot = bot
        self.slowest = 0.0

    def __call__(self, view):
        start = time.process_time()
        action = self.bot(view)
        self.slowest = max(self.slowest, time.process_time() - start)
        return action


def margins(game):
    first, second = game.payoffs
    return [first - second, second - first]


def measure(game_class, rules) -> None:
    def deal(game_id):
        game = game_class(rules, rng=game_id)
        game.deal()
        return game

    entry = entry_for(game_class)
    normal, hard = (Timed(entry.bots[level](rules, 1)) for level in ("normal", "hard"))
    result = duplicate_match(deal, [normal, at_random], margins, DEALS, rng=1)
    low, high = result.interval()
    for game_id in range(HARD_DEALS):
        play_bots(deal(game_id), [hard, game_class.bot])
    missed = "" if low > 0 and hard.slowest < MOST_SECONDS else "  MISSED"
    print(
        f"{game_class.__name__:<12}{result.mean[0]:+6.1f} ({low:+.1f} to {high:+.1f}); slowest "
        f"move {1000 * normal.slowest:.1f} ms, or {hard.slowest:.2f} s at the hard level{missed}"
    )


if __name__ == "__main__":
    heading("Points a hand over random play, with 95% intervals")
    measure(rummy.GinRummy, rummy.GinRules(target=10**6))  # So that no hand earns a game bonus.
    measure(cribbage.Cribbage, cribbage.CribbageRules())
    measure(EIGHTS["CrazyEights"], EIGHTS["EightsRules"]())
