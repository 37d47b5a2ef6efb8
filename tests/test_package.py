import importlib
import inspect
import re
import sys
from pathlib import Path

import pytest

import deckkit
from tests.programs import run

PUBLIC_MODULES = [
    "",
    ".arrays",
    ".blackjack",
    ".classic",
    ".cli",
    ".packs",
    ".plot",
    ".poker",
    ".shuffles",
    ".solitaire",
    ".tricks",
]


def test_importing_loads_no_game_and_no_extra():
    loaded = run("-c", "import deckkit, sys; print(*sys.modules)").stdout.split()
    assert "deckkit.deck" in loaded
    games = {"deckkit.poker", "deckkit.blackjack"}
    slow_to_import = {"numba", "typer", "rich", "matplotlib", "pandas", "attrs"}
    assert (games | slow_to_import) & set(loaded) == set()


@pytest.mark.parametrize("suffix", PUBLIC_MODULES)
def test_every_public_name_exists_and_is_documented(suffix):
    module = importlib.import_module("deckkit" + suffix)
    pages = (Path(__file__).parents[1] / "docs" / "api").glob("*.rst")
    reference = "".join(page.read_text("utf-8") for page in pages)
    whole_module = f"automodule:: {module.__name__}\n   :members:" in reference
    for name in module.__all__:
        assert hasattr(module, name)
        assert name in dir(module)
        if not whole_module:
            assert re.search(rf":: (deckkit\.)?{name}\b", reference), name


@pytest.mark.parametrize("suffix", PUBLIC_MODULES)
def test_every_public_function_has_an_example(suffix):
    module = importlib.import_module("deckkit" + suffix)
    functions = filter(inspect.isfunction, (getattr(module, name) for name in module.__all__))
    assert [function.__name__ for function in functions if ">>>" not in function.__doc__] == []


def test_a_missing_extra_says_what_to_install(monkeypatch):
    monkeypatch.setitem(sys.modules, "matplotlib.pyplot", None)
    with pytest.raises(deckkit.MissingExtraError, match=re.escape('pip install "deckkit[plot]"')):
        deckkit.plot.position_heatmap([[1.0]])


def test_the_sample_program_runs():
    assert run(Path(__file__).with_name("user_program.py")).returncode == 0
