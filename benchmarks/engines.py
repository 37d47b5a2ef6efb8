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
    """A call to time on each engine, and how many hands, deals or rounds it does."""

    name: str
    call: Callable[..., object]
    units: int
    kernel_target: float | None = 2
    """How many times faster Numba should be, or None where there is no kernel."""

    def work(self, engine: str, workers: int = 1) -> Work:
        return Work(self.name, partial(self.call, workers=workers), self.units, engine)


def job_of_size(
    name: str, call: Callable[..., object], units: int, *arguments: object, **options: object
) -> Job:
    """Make a job of a function whose first argument is how many units to do."""
    return Job(name, partial(call, units, *arguments, **options), units)


def sampled_equity(trials: int, hands: list[str], **options: object) -> object:
    return poker.equity(hands, exact=False, trials=trials, **options)


@cache
def jobs() -> list[Job]:
    hands = deal_batch(30_000_000, 7, rng=1)
    omaha = deal_batch(1_000_000, 9, rng=1)
    rank_omaha = partial(poker.evaluate_batch, omaha[:, 5:], board=omaha[:, :5], use=2)
    exact = partial(poker.equity, exact=True)
    simulate = partial(bj.simulate, bj.Rules())
    return [
        Job("evaluate_batch, 7 cards", partial(poker.evaluate_batch, hands), len(hands), 3),
        Job("evaluate_batch, Omaha", rank_omaha, len(omaha)),
        job_of_size("deal_batch, 7 cards", deal_batch, 30_000_000, 7),
        job_of_size("deal_batch, 52 cards", deal_batch, 3_000_000, 52),
        job_of_size("deal_batch, 52 cards, swap", deal_batch, 1_000_000, 52, shuffle="swap"),
        job_of_size("sampled, hand v hand", sampled_equity, 15_000_000, ["AhKh", "QsQc"]),
        job_of_size("sampled, AA v 8 random", sampled_equity, 3_000_000, ["AA"] + ["random"] * 8),
        job_of_size(
            "sampled, three weighted ranges",
            sampled_equity,
            6_000_000,
            ["QQ+,AKs", "22+,ATs+,KQs:0.5", "30%"],
        ),
        job_of_size(
            "sampled, three plain ranges", sampled_equity, 6_000_000, ["10%", "20%", "30%"]
        ),
        Job("exact, 20% v 30%", partial(exact, ["20%", "30%"]), 1, None),
        Job("exact, 60% v 80%, flop", partial(exact, ["60%", "80%"], board="2c7dJh"), 1, None),
        job_of_size("simulate, basic strategy", simulate, 22_000_000),
        job_of_size("simulate, Hi-Lo, indices, ramp", simulate, 22_000_000, **COUNTING),
    ]


def median_times(base: Work, *others: Work) -> list[float]:
    """Return the seconds per unit of ``base`` and of each other work.

    Each other time comes from its median ratio to ``base`` within a turn. Best times would be
    unfair to two threads, which need two quiet cores at once.
    """
    for work in others:
        work.seconds()  # Loads any kernels.
    turns = np.array([[work.seconds() for work in (base, *others)] for _ in range(TURNS)])
    ratios_to_base = np.median(turns / turns[:, :1], axis=0)
    return (np.median(turns[:, 0]) * ratios_to_base).tolist()


def run_alone(index: int, engine: str) -> None:
    jobs()[index].work(engine).seconds()


def run_twice(pool: Executor, index: int, engine: str) -> None:
    """Run a job in two processes at once."""
    list(pool.map(run_alone, [index] * 2, [engine] * 2))


def kernels() -> None:
    """Compare Numba with NumPy."""
    heading("Numba")
    for job in jobs():
        if job.kernel_target:
            plain, compiled = median_times(job.work("numpy"), job.work("numba"))
            report(job.name, compiled, "NumPy", plain, job.kernel_target)


def threads(pool: Executor) -> None:
    """Compare two threads with one.

    Two processes that share nothing show how much of a second core the machine has to give.
    """
    heading("workers=2")
    for index, job in enumerate(jobs()):
        engines = ["numpy", "numba"] if job.kernel_target else ["numpy"]
        for engine in engines:
            control = Work(job.name, partial(run_twice, pool, index, engine), 2 * job.units)
            one_thread, two_threads, two_processes = median_times(
                job.work(engine), job.work(engine, workers=2), control
            )
            report(f"{job.name}, {engine}", two_threads, "workers=1", one_thread, target=1.5)
            report("  two separate processes", two_processes, "workers=1", one_thread, target=None)


def main() -> None:
    kernels()
    with ProcessPoolExecutor(2, get_context("spawn"), initializer=jobs) as pool:
        threads(pool)


if __name__ == "__main__":
    main()
