"""Timing deckkit beside a peer, and printing the rows of a benchmark.

The speed of a shared machine drifts, so the two take turns and each keeps its best time. Import
this module first: it sets variables that NumPy reads when it loads.
"""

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

from deckkit._support.build import IS_COMPILED  # noqa: E402

# On a busy machine, DECKKIT_CLOCK=cpu leaves out the time spent waiting for a core.
_clock = time.process_time if os.environ.get("DECKKIT_CLOCK") == "cpu" else time.perf_counter


class Work(NamedTuple):
    """A call to time, and how many hands, deals or rounds it does."""

    name: str
    call: Callable[[], object]
    units: int = 1
    engine: str = "numpy"

    def seconds(self) -> float:
        """Run it once, and return the time for each unit."""
        os.environ["DECKKIT_ENGINE"] = self.engine
        start = _clock()
        self.call()
        return (_clock() - start) / self.units


def best_times(*works: Work, repeats: int = 7) -> list[float]:
    """Return the least seconds per unit of each work."""
    turns = [[work.seconds() for work in works] for _ in range(repeats)]
    return np.min(turns, axis=0).tolist()


def seconds_in_new_process(code: str, setup: str = "pass") -> float:
    """Time a line of code in a new interpreter, where nothing is imported or cached yet."""
    timed = f"start = time.perf_counter(); {code}; print(time.perf_counter() - start)"
    return float(subprocess.check_output([sys.executable, "-c", f"import time; {setup}; {timed}"]))


def rate(seconds: float) -> str:
    """Write the time for one unit: in milliseconds if it is long, or else as units a second."""
    if seconds > 1e-3:
        return f"{seconds * 1e3:,.1f} ms"
    if seconds < 1e-5:
        return f"{1e-6 / seconds:.2f} M/s"
    return f"{1 / seconds:,.0f} /s"


def by_build(*, pure: float | None = None, compiled: float | None = None) -> float | None:
    """Pick the target for the build that is installed."""
    return compiled if IS_COMPILED else pure


def heading(title: str) -> None:
    build = "compiled" if IS_COMPILED else "pure"
    print(f"\n{title} (Python {platform.python_version()}, NumPy {np.__version__}, {build})")


def report(name: str, seconds: float, peer: str, peer_seconds: float, target: float | None) -> None:
    """Print a row: both rates, how many times faster we are, and whether that meets ``target``."""
    ratio = peer_seconds / seconds
    verdict = ""
    if target is not None:
        outcome = "met" if ratio >= target else "MISSED"
        verdict = f"target {target:g}x: {outcome}"
    ours = f"{name:<38}{rate(seconds):>12}"
    theirs = f"{peer:<28}{rate(peer_seconds):>12}"
    print(f"{ours}   {theirs} {ratio:8.2f}x  {verdict}")


def compare(ours: Work, peer: Work, target: float | None = None, repeats: int = 7) -> None:
    """Time our work and a peer's in turns, and print their row."""
    seconds, peer_seconds = best_times(ours, peer, repeats=repeats)
    report(ours.name, seconds, peer.name, peer_seconds, target)


def alone(work: Work, repeats: int = 5) -> None:
    """Time work that has no peer, and print its row."""
    print(f"{work.name:<38}{rate(best_times(work, repeats=repeats)[0]):>12}")
