"""Compiled kernels are never stale, and their cache never fails a job."""

import os
import shutil
from pathlib import Path

import pytest

import deckkit
from tests.programs import run

pytest.importorskip("numba")

# A kernel that compiles quickly, and takes a function from another file as the real ones do.
PROBE = """
from deckkit import _probe_helper
from deckkit._numba.numba_tools import kernel, step

_helper = step(_probe_helper.helper)

@kernel
def probe(number):
    return _helper(number)
"""
REPORT = """
from deckkit._probe import probe
print(probe(1), "loaded" if probe.stats.cache_hits else "compiled")
"""


class Installation:
    """A copy of the package, with a home folder of its own."""

    def __init__(self, root):
        self.root = root
        self.package = root / "site" / "deckkit"
        self.home = root / "home"
        ignored = shutil.ignore_patterns("__pycache__")
        shutil.copytree(Path(deckkit.__file__).parent, self.package, ignore=ignored)
        (self.package / "_probe.py").write_text(PROBE)
        self.helper = self.package / "_probe_helper.py"
        self.helper.write_text("def helper(number): return number + 1")

    def run(self, program=REPORT, **environment):
        usual = {
            "PYTHONPATH": str(self.package.parent),
            "PYTHONDONTWRITEBYTECODE": "1",
            "NUMBA_CACHE_DIR": str(self.root / "cache"),
            "HOME": str(self.home),
            "XDG_CACHE_HOME": str(self.home / ".cache"),
        }
        return run("-W", "error", "-c", program, **usual | environment).stdout.strip()


@pytest.fixture
def installed(tmp_path):
    return Installation(tmp_path)


def test_a_change_to_a_helper_in_another_file_is_seen(installed):
    assert installed.run() == "2 compiled"
    assert installed.run() == "2 loaded"
    installed.helper.write_text("def helper(number): return number + 2")
    assert installed.run() == "3 compiled"


@pytest.mark.slow
def test_the_engines_agree_after_a_change_to_the_rounding_of_counts(installed):
    program = (
        "from deckkit import blackjack as bj; "
        "print(bj.simulate(bj.Rules(), 50_000, count=bj.Count(), bets={0: 1, 2: 8}, rng=1).mean)"
    )
    before = installed.run(program, DECKKIT_ENGINE="numba")
    counting = installed.package / "blackjack" / "_counting" / "counting.py"
    counting.write_text(counting.read_text("utf-8").replace("np.floor(", "np.ceil("), "utf-8")
    after = installed.run(program, DECKKIT_ENGINE="numba")
    assert after != before
    assert after == installed.run(program, DECKKIT_ENGINE="numpy")


def test_an_upgrade_under_a_running_program_does_not_keep_the_old_code(installed):
    upgrade = (
        "import pathlib, time, deckkit._probe_helper as old; time.sleep(0.05); "
        "pathlib.Path(old.__file__).write_text('def helper(number): return number + 2')"
    )
    assert installed.run(upgrade + REPORT) == "2 compiled"
    assert installed.run() == "3 compiled"


def with_a_changed_middle(data):
    middle = len(data) // 2
    return data[:middle] + bytes(byte ^ 1 for byte in data[middle:][:8]) + data[middle + 8 :]


def cut_in_half(data):
    return data[: len(data) // 2]


def replaced_by_junk(data):
    return b"junk"


# Numba keeps an index in a .nbi file, and the machine code in .nbc files.
@pytest.mark.parametrize(
    ("pattern", "damage"),
    [
        ("*.nbi", cut_in_half),
        ("*.nbc", with_a_changed_middle),
        pytest.param("*.nbi", replaced_by_junk, marks=pytest.mark.slow),
        pytest.param("*.nbi", with_a_changed_middle, marks=pytest.mark.slow),
        pytest.param("*.nbc", cut_in_half, marks=pytest.mark.slow),
        pytest.param("*.nbc", replaced_by_junk, marks=pytest.mark.slow),
    ],
)
def test_a_damaged_file_is_replaced(installed, pattern, damage):
    installed.run()
    (path,) = installed.root.rglob(pattern)
    path.write_bytes(damage(path.read_bytes()))
    assert installed.run() == "2 compiled"
    assert installed.run() == "2 loaded"


def test_code_for_other_types_is_not_run(installed):
    program = "from deckkit._probe import probe; print(probe(1), probe(0.5))"
    installed.run(program)
    for_integers, for_floats = sorted(installed.root.rglob("*.nbc"))
    shutil.copy(for_floats, for_integers)
    assert installed.run(program) == "2 1.5"


def test_a_cache_that_cannot_be_written_is_done_without(installed):
    # Permissions would not stop root, but a file where a folder should be stops anyone.
    assert installed.run(NUMBA_CACHE_DIR=str(installed.helper / "cache")) == "2 compiled"
    installed.run()
    (index,) = installed.root.rglob("*.nbi")
    index.unlink()
    index.mkdir()
    assert installed.run() == "2 compiled"


@pytest.mark.skipif(os.name == "nt", reason="Windows does not take the home folder from HOME")
def test_kernels_are_kept_outside_the_package_so_that_an_uninstall_leaves_nothing(installed):
    files = set(installed.package.rglob("*"))
    installed.run(NUMBA_CACHE_DIR="")
    assert set(installed.package.rglob("*")) == files
    assert len(list(installed.home.rglob("*.nbc"))) == 1


def test_old_kernels_are_removed_and_other_files_are_not(installed):
    kernels = installed.root / "cache" / "deckkit-kernels"
    old = [kernels / f"{number:024x}" for number in range(20)]
    for age, folder in enumerate([*old, kernels / "notes"]):
        folder.mkdir(parents=True)
        os.utime(folder, (0, 1_000_000 - age))
    installed.run()
    assert [folder for folder in old if folder.exists()] == old[:7]
    assert (kernels / "notes").exists()


def test_a_users_own_functions_are_cached_as_numba_would(installed):
    script = installed.package.parent / "mine.py"
    script.write_text("import numba\n@numba.njit(cache=True)\ndef double(x): return 2 * x")
    installed.run(REPORT + "import mine; mine.double(1)", NUMBA_CACHE_DIR="")
    assert len(list(script.parent.glob("__pycache__/mine.double*.nbi"))) == 1
