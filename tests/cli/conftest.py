import io
import sys
from typing import NamedTuple

import pytest

from deckkit import Deck
from deckkit._core.catalog import entry_named
from deckkit.cli import app, main


class Run(NamedTuple):
    status: int
    out: str
    err: str


@pytest.fixture
def deckkit(monkeypatch, capsys, tmp_path):
    """Run the command in this process, with its data in a scratch folder."""
    monkeypatch.setenv("DECKKIT_DATA_DIR", str(tmp_path / "data"))
    monkeypatch.setenv("COLUMNS", "100")
    for name in ("FORCE_COLOR", "NO_COLOR", "TTY_COMPATIBLE"):
        monkeypatch.delenv(name, raising=False)

    def run(*arguments, typed=""):
        monkeypatch.setattr(sys, "argv", ["deckkit", *map(str, arguments)])
        monkeypatch.setattr(sys, "stdin", io.StringIO(typed) if isinstance(typed, str) else typed)
        with pytest.raises(SystemExit) as stopped:
            main()
        return Run(stopped.value.code or 0, *capsys.readouterr())

    return run


@pytest.fixture
def stack(monkeypatch):
    """Have blackjack or poker deal these cards."""

    def use(cards):
        def stacked_entry(name):
            entry = entry_named(name)
            return entry._replace(
                game_class=lambda rules, rng: entry.game_class(rules, deck=Deck.stacked(cards))
            )

        monkeypatch.setattr(app, "entry_named", stacked_entry)

    return use
