"""The solver beside postflop-solver (Rust), on the spots in the outside file solved_spots.csv.

That file gives the Rust solver's time to 0.5% of the pot as a multiple of one call to pokerfast,
which is timed here in the same run. DECKKIT_REFERENCE names the folder of outside data files.
"""

from measure import Work, alone, best_times, heading, report

# isort: split
import csv
import os
from functools import partial
from pathlib import Path

from pokerfast.equity import equity

from deckkit import poker

TARGETS = {"numpy": 1 / 3, "numba": 1 / 1.5}


def solve(row: dict[str, str]) -> poker.Solution:
    bets, raises = (
        [size if size == "all-in" else float(size) for size in row[name].split()]
        for name in ("bets", "raises")
    )
    chips = {"pot": int(row["pot"]), "stack": int(row["stack"])}
    return poker.solve(
        [row["first"], row["second"]], board=row["board"], **chips, bets=bets, raises=raises
    )


def main() -> None:
    heading("The solver")
    if "DECKKIT_REFERENCE" not in os.environ:
        print("skipped: set DECKKIT_REFERENCE")
        return
    yardstick = Work("yardstick", lambda: equity(["QQ+,AKs", "22+,ATs+,KQs"], "", threads=1))
    path = Path(os.environ["DECKKIT_REFERENCE"], "poker", "solved_spots.csv")
    for row in csv.DictReader(path.read_text().splitlines()):
        if not row["yardsticks"]:
            alone(Work(f"{row['board']}, a river", partial(solve, row)))
            continue
        works = [Work(f"{row['board']}, {name}", partial(solve, row), 1, name) for name in TARGETS]
        *times, one_yardstick = best_times(*works, yardstick, repeats=3)
        for work, seconds in zip(works, times, strict=True):
            peer_seconds = one_yardstick * float(row["yardsticks"])
            report(
                work.name, seconds, "postflop-solver", peer_seconds, round(TARGETS[work.engine], 2)
            )


if __name__ == "__main__":
    main()
