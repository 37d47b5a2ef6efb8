"""The Hearts and Euchre bots against random play, over duplicate deals."""

from measure import heading

# isort: split
import random
import time

from deckkit import duplicate_match, tricks

DEALS = 1000


def at_random(view):
    return random.choice(view.legal_actions)


def match(name, kind, bots, margin) -> None:
    """Print the first bot's mean ``margin(points, seat)``, its interval and the speed."""

    def deal(game_id):
        game = kind(rng=game_id)
        game.deal()
        return game

    start = time.perf_counter()
    result = duplicate_match(
        deal, bots, lambda game: [margin(game.results, seat) for seat in range(4)], DEALS, rng=1
    )
    low, high = result.interval()
    speed = 4 * DEALS / (time.perf_counter() - start)
    print(f"{name:<52}{result.mean[0]:+.2f} ({low:+.2f} to {high:+.2f}); {speed:,.0f} hands/s")


def main() -> None:
    heading(f"Trick bots, {DEALS:,} deals in each of four seatings")
    random.seed(1)
    match(
        "Hearts: fewer points a hand than the others' mean",
        tricks.Hearts,
        [tricks.hearts_bot, *[at_random] * 3],
        lambda points, seat: (sum(points) - points[seat]) / 3 - points[seat],
    )
    match(
        "Euchre: more points a hand than the other side",
        tricks.Euchre,
        [tricks.euchre_bot, at_random] * 2,
        lambda points, seat: points[seat] - points[seat - 1],
    )


if __name__ == "__main__":
    main()
