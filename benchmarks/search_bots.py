"""The time that sampling takes, and SearchBot against the rule-of-thumb bots on duplicate deals.

Each deal is played twice: by four rule-of-thumb bots, and with SearchBot in the place of one. The
figure is how much more that seat's payoff, less the mean of its opponents', then is.
"""

from measure import Work, alone, heading

# isort: split
import argparse
import copy
import time
from concurrent.futures import ProcessPoolExecutor
from functools import partial

import numpy as np

from deckkit import SearchBot, play_bots, poker, solitaire, tricks
from deckkit import blackjack as bj

GAMES = {
    "euchre": (tricks.Euchre, tricks.euchre_bot),
    "hearts": (tricks.Hearts, tricks.hearts_bot),
    "spades": (tricks.Spades, tricks.spades_bot),
}
SAMPLES = 200
REPEATS = 5


def part_way(game, bot, actions: int, *bets):
    game.deal(*bets)
    for _ in range(actions):
        game.play(bot(game.view(game.turn)))
    return game


def views_part_way() -> dict:
    games = {
        "hold'em": part_way(poker.Table(poker.Rules(), [200] * 6, rng=1), lambda _: "call", 9),
        "blackjack": part_way(bj.Table(bj.Rules(), [bj.Player("Ada")], rng=1), None, 0, [1]),
        "Klondike": part_way(solitaire.Klondike(rng=1), solitaire.klondike_hint, 30),
        **{
            name: part_way(kind(rng=1), bot, 12 if name == "euchre" else 30)
            for name, (kind, bot) in GAMES.items()
        },
    }
    return {name: game.view(game.turn) for name, game in games.items()}


def time_sampling() -> None:
    # The first sample of a turn works out what later ones reuse, so it is timed on new games.
    unsampled = [views_part_way() for _ in range(REPEATS)]
    for name, view in views_part_way().items():
        samples = partial(sample_each, [view] * SAMPLES)
        alone(Work(f"sample_game, {name}", samples, SAMPLES), REPEATS)
        fresh = [views[name] for views in unsampled]
        first = Work("  the first of a turn", lambda fresh=fresh: fresh.pop().sample_game(1))
        alone(first, REPEATS)


def sample_each(views: list) -> None:
    for game_id, view in enumerate(views):
        view.sample_game(game_id)


def gain_on_deal(
    name: str, rollouts: int, has_policy: bool, game_id: int
) -> tuple[float, list[float]]:
    """Return the gain, and the seconds that each move took."""
    kind, usual = GAMES[name]
    search = SearchBot(rollouts, policy=usual if has_policy else None, rng=1)
    seat = game_id % 4
    opponents = [
        other for other in range(4) if other != seat and (name == "hearts" or (other - seat) % 2)
    ]
    seconds = []

    def timed(view):
        start = time.process_time()
        action = search(view)
        seconds.append(time.process_time() - start)
        return action

    margins = []
    for bot in (timed, usual):
        game = kind(rng=game_id)
        game.deal()
        play_bots(game, [bot if other == seat else usual for other in range(4)])
        margins.append(game.payoffs[seat] - np.take(game.payoffs, opponents).mean())
    return margins[0] - margins[1], seconds


def klondike_wins(rollouts: int, game_id: int) -> list[bool]:
    """Return whether the search wins a deal, and whether the hint alone does."""
    dealt = solitaire.Klondike(rng=game_id)
    dealt.deal()
    wins = []
    for bot in (
        SearchBot(rollouts, policy=solitaire.klondike_hint, rng=1),
        solitaire.klondike_hint,
    ):
        game = copy.copy(dealt)
        while game.turn is not None and len(game.actions) < 600:
            game.play(bot(game.view(0)))
        wins.append(game.outcome == "won")
    return wins


def with_interval(values) -> str:
    mean, margin = np.mean(values), 1.96 * np.std(values, ddof=1) / len(values) ** 0.5
    return f"{mean:+.3f} ({mean - margin:+.3f} to {mean + margin:+.3f})"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--games", nargs="*", default=["sampling", *GAMES, "klondike"])
    parser.add_argument("--deals", type=int, default=400)
    parser.add_argument("--rollouts", type=int, default=120, help="as at the hard level")
    parser.add_argument("--no-policy", action="store_true", help="play tricks out at random")
    options = parser.parse_args()
    heading(f"Search, {options.deals} deals")
    deals = range(options.deals)
    with ProcessPoolExecutor() as pool:
        for name in options.games:
            if name == "sampling":
                time_sampling()
            elif name == "klondike":
                # A round has many more decisions than a hand of tricks, and longer rollouts.
                rollouts = options.rollouts // 10
                search, hint = np.transpose(list(pool.map(partial(klondike_wins, rollouts), deals)))
                gain = with_interval(search.astype(int) - hint)
                print(f"klondike: wins {search.mean():.1%}, the hint {hint.mean():.1%}; {gain}")
            else:
                play = partial(gain_on_deal, name, options.rollouts, not options.no_policy)
                played = list(pool.map(play, deals))
                gains = [gain for gain, _ in played]
                seconds = np.concatenate([moves for _, moves in played])
                print(
                    f"{name}: {with_interval(gains)} a hand; a move takes {seconds.mean():.2f} s, "
                    f"{np.percentile(seconds, 99):.2f} s at the 99th percentile "
                    f"and {seconds.max():.2f} s at most",
                    flush=True,
                )


if __name__ == "__main__":
    main()
