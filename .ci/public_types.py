"""Fail if mypy or pyright finds an Any in what a public name of the installed deckkit gives."""

import inspect
import json
import re
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path
from types import ModuleType
from typing import is_typeddict

import deckkit

# These hold whatever a game's author put in them, and a bot must be able to read it without a cast.
AUTHORS_VALUES = {
    "deckkit.kit.Action.arguments",
    "deckkit.kit.Action.values",
    "deckkit.kit.View.state",
}


def modules() -> list[ModuleType]:
    members = [getattr(deckkit, name) for name in deckkit.__all__]
    return [deckkit, *filter(inspect.ismodule, members)]


def own_members(kind: type) -> Iterator[str]:
    for base in kind.__mro__:
        if base.__module__.startswith("deckkit"):
            names = {*vars(base), *inspect.get_annotations(base)}
            yield from sorted(name for name in names if not name.startswith("_"))


def program() -> Iterator[str]:
    for module in modules():
        yield f"import {module.__name__}"
        for name in module.__all__:
            value, path = getattr(module, name), f"{module.__name__}.{name}"
            if (
                inspect.isclass(value) and value is not deckkit.shuffles.BatchShuffle
            ):  # Users write it.
                variables = getattr(value, "__parameters__", ())
                arguments = ", ".join(
                    "bool" if variable.__bound__ is bool else "object" for variable in variables
                )
                kind = f"{path}[{arguments}]" if arguments else path
                for member in own_members(value):
                    if is_typeddict(value):
                        yield f"reveal_type(cast({kind}, None)[{member!r}])"
                    elif f"{path}.{member}" not in AUTHORS_VALUES:
                        yield f"reveal_type(cast({kind}, None).{member})"
            elif value is deckkit.loads:
                # Like json.loads, it gives an Any unless it is told what to expect.
                yield f"reveal_type({path}('', expect=deckkit.Deck))"
            elif inspect.isfunction(value) or name.isupper():
                yield f"reveal_type({path})"


def result_of(revealed: str) -> str:
    """Parameters may take any NumPy integer, which NumPy spells with an Any."""
    _, arrow, result = revealed.rpartition(" -> ")
    return result if arrow or not revealed.startswith("def ") else "None"


def unknown_to_pyright() -> Iterator[str]:
    command = ["pyright", "--verifytypes", "deckkit", "--ignoreexternal", "--outputjson"]
    done = subprocess.run([sys.executable, "-m", *command], capture_output=True, text=True)
    symbols = json.loads(done.stdout)["typeCompleteness"]["symbols"]
    if not symbols:
        yield "pyright did not find deckkit"
    for symbol in symbols:
        if not (symbol["isTypeKnown"] or symbol["name"].startswith(("deckkit.cli", "deckkit.web"))):
            yield f"pyright cannot tell the type of {symbol['name']}"


def main() -> None:
    lines = ["from typing import cast", *program()]
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "names.py").write_text("\n".join(lines))
        command = [sys.executable, "-m", "mypy", "--strict", "names.py"]
        done = subprocess.run(command, cwd=folder, capture_output=True, text=True)
    revealed = re.findall(r'names.py:(\d+): note: Revealed type is "(.*)"', done.stdout)
    if done.returncode or len(revealed) != sum(line.startswith("reveal") for line in lines):
        sys.exit(done.stdout + done.stderr)
    leaks = [
        f"{lines[int(number) - 1]}: {result}"
        for number, text in revealed
        if re.search(r"\bAny\b", result := result_of(text))
    ]
    leaks += unknown_to_pyright()
    if leaks:
        sys.exit("\n".join(leaks))
    print(f"no Any comes from {len(revealed)} public names")


if __name__ == "__main__":
    main()
