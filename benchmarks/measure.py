"""Timing beside a peer. A shared machine drifts, so the two take turns and each keeps its best."""

import os

for _library in ("OMP", "OPENBLAS", "MKL"):  # One thread, set before NumPy loads.
    os.environ[f"{_library}_NUM_THREADS"] = "1"
os.environ["DECKKIT_ENGINE"] = "numpy"  # Unless a Work says otherwise.

import platform  # noqa: E402
import subprocess  # noqa: E402
import sys  # noqa: E402
import time  # noqa: E402
from collections.abc import Callable  # noqa: E402
from typing import NamedTuple  # noqa: E402

import numpy as np  # noqa: E402


class Work(NamedTuple):
    """A call to time, and how many hands, deals or rounds it does."""

    name: str
    call: Callable[[], object]
    units: int = 1
    engine: str = "numpy"

    def seconds(self) -> float:
        """Run it once, and return the time for each unit."""
        os.environ["DECKKIT_ENGINE"] = self.engine
        start = time.perf_counter()
        self.call()
        return (time.perf_counter() - start) / self.units


def best_times(*works: Work, repeats: int = 7) -> list[float]:
    """Return the least seconds per unit of each work."""
    turns = [[work.seconds() for work in works] for _ in range(repeats)]
    return np.min(turns, axis=0).tolist()


def seconds_in_new_process(code: str, setup: str = "pass") -> float:
    timed = f"start = time.perf_counter(); {code}; print(time.perf_counter() - start)"
    return float(subprocess.check_output([sys.executable, "-c", f"import time; {setup}; {timed}"]))


def rate(seconds: float) -> str:
    if seconds > 1e-3:
        return f"{seconds * 1e3:,.1f} ms"
    return f"{1e-6 / seconds:.2f} M/s" if seconds < 1e-5 else f"{1 / seconds:,.0f} /s"


def heading(title: str) -> None:
    print(f"\n{title} (Python {platform.python_version()}, NumPy {np.__version__})")


def report(ours: str, mine: float, peer: str, theirs: float, target: float | None) -> None:
    ratio = theirs / mine
    verdict = (
        "" if target is None else f"target {target:g}x: {'met' if ratio >= target else 'MISSED'}"
    )
    print(f"{ours:<38}{rate(mine):>12}   {peer:<28}{rate(theirs):>12} {ratio:8.2f}x  {verdict}")


def compare(ours: Work, peer: Work, target: float | None = None, repeats: int = 7) -> None:
    mine, theirs = best_times(ours, peer, repeats=repeats)
    report(ours.name, mine, peer.name, theirs, target)


def alone(work: Work, repeats: int = 5) -> None:
    print(f"{work.name:<38}{rate(best_times(work, repeats=repeats)[0]):>12}")
