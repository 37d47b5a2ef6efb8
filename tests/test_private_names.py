"""No package of the source uses the private attributes of another."""

import ast
from collections import defaultdict
from pathlib import Path

import deckkit

# Named tuples have these, which are public despite their underscore.
OF_NAMED_TUPLES = {"_asdict", "_fields", "_replace"}


def packages_in(folder):
    """Return the syntax trees of each folder's files. Loose files count as one package."""
    trees = defaultdict(dict)
    for path in folder.rglob("*.py"):
        name = path.relative_to(folder)
        trees[name.parts[0] if len(name.parts) > 1 else ""][name] = ast.parse(path.read_bytes())
    return trees


def names_defined_in(tree):
    for node in ast.walk(tree):
        if isinstance(node, ast.FunctionDef | ast.ClassDef):
            yield node.name
        elif isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store):
            yield node.id
        elif isinstance(node, ast.Attribute) and isinstance(node.ctx, ast.Store):
            if not is_on_self(node):
                continue
            yield node.attr


def is_on_self(attribute):
    return ast.unparse(attribute.value) in ("self", "cls", "super()")


def foreign_private_uses(folder):
    """List each private attribute that is used outside the packages that define it.

    What a class inherits is its own, so anything on ``self`` is allowed. A name that no package
    defines belongs to another library.
    """
    packages = packages_in(folder)
    defined_by = defaultdict(set)
    for package, trees in packages.items():
        for tree in trees.values():
            for name in names_defined_in(tree):
                defined_by[name].add(package)
    return [
        f"{path.as_posix()}:{node.lineno} {ast.unparse(node)}"
        for package, trees in packages.items()
        for path, tree in trees.items()
        for node in ast.walk(tree)
        if isinstance(node, ast.Attribute) and is_private(node.attr) and not is_on_self(node)
        if defined_by[node.attr] and package not in defined_by[node.attr]
    ]


def is_private(name):
    return name.startswith("_") and not name.endswith("__") and name not in OF_NAMED_TUPLES


def test_no_package_uses_the_private_attributes_of_another():
    assert foreign_private_uses(Path(deckkit.__file__).parent) == []


def test_a_private_use_would_be_found(tmp_path):
    sources = {
        "owner/one.py": "class Thing:\n    def __init__(self):\n        self._secret = 1",
        "owner/two.py": "thing._secret",
        "other/three.py": "thing._secret",
    }
    for name, source in sources.items():
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text(source)
    assert foreign_private_uses(tmp_path) == ["other/three.py:1 thing._secret"]
