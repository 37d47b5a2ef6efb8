"""``deckkit stats`` on 10,000 and 100,000 real hands, beside release 0.2.0: rate and memory.

The hands are GGPoker's from the folder named in DECKKIT_REFERENCE, copied with new numbers, names
and suits. The release comes from this checkout's git history. Each run is a process of its own.
"""

from measure import heading, report

# isort: split
import os
import random
import re
import subprocess
import sys
import tempfile
import time
from pathlib import Path

RELEASE = "ce31d5c"
SIZES = (10_000, 100_000)
RUNS = {
    "one player": ["--player", "Hero"],
    "every player": [],
    "one player, with --plot": ["--player", "Hero", "--plot", "won.png"],
}


def write_hands(real: str, folder: Path, hands: int) -> int:
    """Write at least so many hands, and return how many. Rivals' names are new in each file."""
    chooser = random.Random(1)
    names = set(re.findall(r"(?m)^Seat \d: (\w+) \(", real)) - {"Hero"}
    in_one = real.count("Poker Hand #")
    files = -(-hands // in_one)
    for number in range(files):
        suits = dict(zip("cdhs", chooser.sample("cdhs", 4), strict=True))
        words = {name: f"{chooser.getrandbits(32):08x}" for name in sorted(names)}
        words |= {rank + suit: rank + suits[suit] for rank in "23456789TJQKA" for suit in suits}
        text = re.sub(r"\w+", lambda word, new=words: new.get(word[0], word[0]), real)
        (folder / f"{number:04}.txt").write_text(text.replace("Hand #", f"Hand #{number}"))
    return files * in_one


def run(folder: Path, options: list[str], source: Path | None = None) -> tuple[float, float]:
    """Return the seconds that the command takes, and the megabytes of its largest process."""
    (folder.parent / "won.png").unlink(missing_ok=True)
    variables = os.environ | ({"PYTHONPATH": str(source)} if source else {})
    command = [sys.executable, "-m", "deckkit", "stats", folder, *options]
    start = time.perf_counter()
    with subprocess.Popen(
        command, cwd=folder.parent, env=variables, stdout=subprocess.DEVNULL
    ) as process:
        _, status, usage = os.wait4(process.pid, 0)
    if status:
        raise RuntimeError(f"{command} failed")
    return time.perf_counter() - start, usage.ru_maxrss / 1024


def main() -> None:
    heading("Statistics of many hands")
    if "DECKKIT_REFERENCE" not in os.environ:
        print("skipped: DECKKIT_REFERENCE does not name the folder of outside data files")
        return
    real = Path(os.environ["DECKKIT_REFERENCE"], "poker", "sites", "ggpoker.txt").read_text()
    with tempfile.TemporaryDirectory() as scratch:
        archive = subprocess.check_output(
            ["git", "archive", RELEASE, "src"], cwd=Path(__file__).parents[1]
        )
        subprocess.run(["tar", "-xC", scratch], input=archive, check=True)
        for size in SIZES:
            folder = Path(scratch, str(size))
            folder.mkdir()
            hands = write_hands(real, folder, size)
            for name, options in RUNS.items():
                seconds, memory = run(folder, options)
                before, memory_before = run(folder, options, Path(scratch, "src"))
                report(f"{size:,}, {name}", seconds / hands, "0.2.0", before / hands, 3)
                print(f"    {memory:.0f} MB, beside {memory_before:.0f} MB")
            one, two = (run(folder, ["--player", "Hero", "--workers", count])[0] for count in "12")
            report(f"{size:,}, two workers", two / hands, "one worker", one / hands, None)


if __name__ == "__main__":
    main()
