"""Which build is installed: the pure one, or the one whose busiest modules mypyc has compiled.

Both come from the same source. ``pyproject.toml`` lists the modules, and this is one of them.
"""

from typing import Final


def _probe() -> None:
    """Show which build this is: once compiled, this function has no Python code."""


IS_COMPILED: Final = not hasattr(_probe, "__code__")
