"""Klondike is the model for users' games, so it may use nothing that they cannot."""

import ast
import sys
from pathlib import Path

import pytest

import deckkit

FILES = sorted(Path(deckkit.solitaire.__file__).parent.glob("*.py"))
# The layers in pyproject.toml cannot see through these imports, so other games are ruled out here.
ALLOWED_NAMES = set(deckkit.__all__) - {"blackjack", "plot", "poker", "tricks"}


def is_allowed_module(name):
    package = name.split(".")[0]
    return package in {"attrs", *sys.stdlib_module_names} or name.startswith("deckkit.solitaire.")


def private_uses(source):
    """Return what some source imports or touches that a user's game could not."""
    found = []
    for node in ast.walk(ast.parse(source)):
        match node:
            case ast.Import(names):
                found += [alias.name for alias in names if not is_allowed_module(alias.name)]
            case ast.ImportFrom("deckkit", names):
                found += [alias.name for alias in names if alias.name not in ALLOWED_NAMES]
            case ast.ImportFrom(module) if not is_allowed_module(module or ""):
                found.append(module)
            case ast.Attribute(ast.Name("self" | "twin")):
                pass  # A game's own attributes, and those of the copy that it is making.
            case ast.Attribute(_, name) if name.startswith("_") and not name.endswith("__"):
                found.append(name)
            case ast.Name("getattr" | "setattr" | "vars" | "__import__" as name):
                found.append(name)
    return found


@pytest.mark.parametrize("path", FILES, ids=lambda path: path.name)
def test_klondike_uses_public_names_alone(path):
    assert private_uses(path.read_text("utf-8")) == []


@pytest.mark.parametrize(
    ("source", "name"),
    [
        ("import numpy", "numpy"),
        ("from deckkit import poker", "poker"),
        ("from deckkit import _seating", "_seating"),
        ("from deckkit.cards import from_codes", "deckkit.cards"),
        ("self._deck._draw_codes(1)", "_draw_codes"),
        ("vars(pile)", "vars"),
    ],
)
def test_a_private_use_would_be_found(source, name):
    assert private_uses(source) == [name]
