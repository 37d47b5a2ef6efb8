"""Public names that import their module on first use."""

from __future__ import annotations

import sys
from collections.abc import Callable, Mapping
from importlib import import_module


def lazy_names(
    package: str, contents: Mapping[str, str]
) -> tuple[Callable[[str], object], Callable[[], list[str]]]:
    """Return the ``__getattr__`` and ``__dir__`` that make a package import on first use.

    ``contents`` maps each submodule to its public names, separated by spaces. A submodule that
    lists its own name is itself public.
    """
    module_of_name = {name: module for module, names in contents.items() for name in names.split()}

    def import_name(name: str) -> object:
        if name not in module_of_name:
            raise AttributeError(f"module {package!r} has no attribute {name!r}")
        module = import_module(f"{package}.{module_of_name[name]}")
        value = module if module_of_name[name] == name else getattr(module, name)
        setattr(sys.modules[package], name, value)  # Later uses find it without coming here.
        return value

    def list_names() -> list[str]:
        return sorted({*vars(sys.modules[package]), *module_of_name})

    return import_name, list_names
