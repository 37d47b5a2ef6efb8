"""Numba beside NumPy, and two threads beside one."""

from measure import Work, heading, report

# isort: split
from collections.abc import Callable
from concurrent.futures import Executor, ProcessPoolExecutor
from functools import cache, partial
from multiprocessing import get_context
from typing import NamedTuple

import numpy as np

from deckkit import blackjack as bj
from deckkit import deal_batch, poker

TURNS = 7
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


@cache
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


def medians(base: Work, *others: Work) -> list[float]:
    """Return seconds per unit, the others' from their median ratio to ``base`` in the same turn.

    Two threads need two quiet cores, which best times would be unfair to.
    """
    for work in others:
        work.seconds()  # Loads any kernels.
    turns = np.array([[work.seconds() for work in (base, *others)] for _ in range(TURNS)])
    return (np.median(turns[:, 0]) * np.median(turns / turns[:, :1], axis=0)).tolist()


def run_alone(index: int, engine: str) -> None:
    jobs()[index].work(engine).seconds()


def run_twice(pool: Executor, index: int, engine: str) -> None:
    list(pool.map(run_alone, [index] * 2, [engine] * 2))


def kernels() -> None:
    heading("Numba")
    for job in jobs():
        if job.kernel_target:
            plain, compiled = medians(job.work("numpy"), job.work("numba"))
            report(job.name, compiled, "NumPy", plain, job.kernel_target)


def threads(pool: Executor) -> None:
    """Two processes that share nothing show how much of a second core the machine has to give."""
    heading("workers=2")
    for index, job in enumerate(jobs()):
        for engine in ("numpy", "numba") if job.kernel_target else ("numpy",):
            control = Work(job.name, partial(run_twice, pool, index, engine), 2 * job.units)
            one, two, apart = medians(job.work(engine), job.work(engine, 2), control)
            report(f"{job.name}, {engine}", two, "workers=1", one, 1.5)
            report("  two separate processes", apart, "workers=1", one, None)


def main() -> None:
    kernels()
    with ProcessPoolExecutor(2, get_context("spawn"), initializer=jobs) as pool:
        threads(pool)


if __name__ == "__main__":
    main()
