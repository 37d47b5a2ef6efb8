"""No module of the package imports itself by way of others.

The layers in pyproject.toml order the folders, but not the modules within a folder.
"""

import ast
from graphlib import CycleError, TopologicalSorter
from pathlib import Path

import pytest

import deckkit
from deckkit._core.catalog import PACKAGE_OF_GAME


def statements_that_run(node):
    """Yield every node below this one, in functions too, but not under ``if TYPE_CHECKING``."""
    is_for_types = isinstance(node, ast.If) and ast.unparse(node.test) == "TYPE_CHECKING"
    children = node.orelse if is_for_types else ast.iter_child_nodes(node)
    for child in children:
        yield child
        yield from statements_that_run(child)


def imported_modules(path, modules):
    """Yield what a file imports. The source uses only absolute imports."""
    for node in statements_that_run(ast.parse(path.read_text("utf-8"))):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            assert node.level == 0, f"{path} has a relative import"
            for alias in node.names:
                submodule = f"{node.module}.{alias.name}"
                yield submodule if submodule in modules else node.module


def import_cycle(package):
    """Return the modules of one cycle in a package's folder, or an empty set."""
    modules = {}
    for path in package.rglob("*.py"):
        parts = path.relative_to(package.parent).with_suffix("").parts
        modules[".".join(parts).removesuffix(".__init__")] = path
    imports = {name: set(imported_modules(path, modules)) for name, path in modules.items()}
    try:
        TopologicalSorter(imports).prepare()
    except CycleError as error:
        return set(error.args[1])
    return set()


def test_the_source_has_no_import_cycle():
    assert import_cycle(Path(deckkit.__file__).parent) == set()


def test_only_front_ends_import_a_game():
    package, games = Path(deckkit.__file__).parent, set(PACKAGE_OF_GAME.values())
    modules = {f"deckkit.{game}" for game in games}
    for path in package.rglob("*.py"):
        own = path.relative_to(package).parts[0]
        if own not in ("cli", "web", "_frontends", "plot.py"):
            names = [name.split(".") for name in imported_modules(path, modules)]
            imported = {parts[1] for parts in names if parts[0] == "deckkit" and parts[1:]}
            assert imported & games <= {own}, path


@pytest.mark.parametrize(
    ("source", "cycle"),
    [
        ("import toy.first", {"toy.first", "toy.second"}),
        ("def later():\n    from toy import first", {"toy.first", "toy.second"}),
        ("from toy import NAME", {"toy", "toy.first", "toy.second"}),
        ("if TYPE_CHECKING:\n    import toy.first", set()),
    ],
)
def test_a_cycle_would_be_found(tmp_path, source, cycle):
    package = tmp_path / "toy"
    package.mkdir()
    (package / "__init__.py").write_text("from toy.first import NAME")
    (package / "first.py").write_text("from toy.second import NAME")
    (package / "second.py").write_text(source)
    assert import_cycle(package) == cycle
