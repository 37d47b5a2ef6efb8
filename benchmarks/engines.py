"""Numba beside NumPy, and two threads beside one."""

from measure import Work, heading, report

# isort: split
from collections.abc import Callable
from functools import partial
from statistics import median
from typing import NamedTuple

from deckkit import blackjack as bj
from deckkit import deal_batch, poker

COUNTING = {
    "count": "hi-lo",
    "deviations": bj.ILLUSTRIOUS_18 + bj.FAB_4,
    "bets": {1: 2, 2: 4, 4: 8},
}


class Job(NamedTuple):
    name: str
    call: Callable[..., object]
    units: int
    kernel_target: float | None = 2
    """None where there is no kernel."""

    def work(self, engine: str, workers: int = 1) -> Work:
        return Work(self.name, partial(self.call, workers=workers), self.units, engine)


def sized(
    name: str, call: Callable[..., object], units: int, *more: object, **options: object
) -> Job:
    return Job(name, partial(call, units, *more, **options), units)


def sample(trials: int, hands: list[str], **options: object) -> object:
    return poker.equity(hands, exact=False, trials=trials, **options)


def jobs() -> list[Job]:
    hands, omaha = deal_batch(30_000_000, 7, rng=1), deal_batch(1_000_000, 9, rng=1)
    rank_omaha = partial(poker.evaluate_batch, omaha[:, 5:], board=omaha[:, :5], use=2)
    exact, simulate = partial(poker.equity, exact=True), partial(bj.simulate, bj.Rules())
    return [
        Job("evaluate_batch, 7 cards", partial(poker.evaluate_batch, hands), len(hands), 3),
        Job("evaluate_batch, Omaha", rank_omaha, len(omaha)),
        sized("deal_batch, 7 cards", deal_batch, 30_000_000, 7),
        sized("deal_batch, 52 cards", deal_batch, 3_000_000, 52),
        sized("deal_batch, 52 cards, swap", deal_batch, 1_000_000, 52, shuffle="swap"),
        sized("sampled, hand v hand", sample, 15_000_000, ["AhKh", "QsQc"]),
        sized("sampled, AA v 8 random", sample, 3_000_000, ["AA"] + ["random"] * 8),
        sized(
            "sampled, three weighted ranges",
            sample,
            6_000_000,
            ["QQ+,AKs", "22+,ATs+,KQs:0.5", "30%"],
        ),
        sized("sampled, three plain ranges", sample, 6_000_000, ["10%", "20%", "30%"]),
        Job("exact, 20% v 30%", partial(exact, ["20%", "30%"]), 1, None),
        Job("exact, 60% v 80%, flop", partial(exact, ["60%", "80%"], board="2c7dJh"), 1, None),
        sized("simulate, basic strategy", simulate, 22_000_000),
        sized("simulate, Hi-Lo, indices, ramp", simulate, 22_000_000, **COUNTING),
    ]


def side_by_side(name: str, ours: Work, other_name: str, other: Work, target: float) -> None:
    """Two threads need two quiet cores, which best times would be unfair to: take medians."""
    ours.seconds()  # Loads any kernels.
    pairs = [(ours.seconds(), other.seconds()) for _ in range(9)]
    theirs = median(theirs for _, theirs in pairs)
    report(name, theirs * median(one / two for one, two in pairs), other_name, theirs, target)


def main() -> None:
    every = jobs()
    heading("Numba")
    for job in every:
        if job.kernel_target:
            side_by_side(job.name, job.work("numba"), "NumPy", job.work("numpy"), job.kernel_target)
    heading("workers=2")
    for job in every:
        for engine in ("numpy", "numba") if job.kernel_target else ("numpy",):
            name = f"{job.name}, {engine}"
            side_by_side(name, job.work(engine, 2), "workers=1", job.work(engine), 1.5)


if __name__ == "__main__":
    main()
