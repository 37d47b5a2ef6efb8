"""Running one call on both engines, and telling which compiled functions it used."""

from importlib import import_module
from importlib.util import find_spec
from pathlib import Path

import pytest

import deckkit

needs_numba = pytest.mark.skipif(not find_spec("numba"), reason="needs the fast extra")

compared = set()
"""The kernels that Python has called inside ``on_both_engines``."""


def on_both_engines(call):
    """Return what the call gives with NumPy, and then with Numba.

    It fails unless only the second run uses a kernel, since NumPy always agrees with itself.
    """
    with_numpy, strays = _run_on("numpy", call)
    with_numba, kernels = _run_on("numba", call)
    assert not strays
    assert kernels, "no kernel serves this call"
    compared.update(kernels)
    return with_numpy, with_numba


def _run_on(engine, call):
    from numba.core.registry import CPUDispatcher

    kernels, run_kernel = set(), CPUDispatcher.__call__

    def note_and_run(kernel, *arguments, **options):
        kernels.add(kernel)
        return run_kernel(kernel, *arguments, **options)

    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("DECKKIT_ENGINE", engine)
        patch.setattr(CPUDispatcher, "__call__", note_and_run)
        return call(), kernels


def every_compiled_function():
    """Return the kernels, steps and intrinsics of every module that names Numba."""
    package = Path(deckkit.__file__).parent
    found = set()
    for path in package.rglob("*.py"):
        if "numba" in path.read_text(encoding="utf-8"):
            name = ".".join(path.relative_to(package.parent).with_suffix("").parts)
            module = import_module(name.removesuffix(".__init__"))
            found.update(filter(_is_compiled, vars(module).values()))
    return found


def with_their_parts(kernels):
    """Add the compiled functions that these call, which Python never sees being called."""
    found, waiting = set(), list(kernels)
    while waiting:
        compiled = waiting.pop()
        if compiled not in found and hasattr(compiled, "py_func"):
            named = map(compiled.py_func.__globals__.get, compiled.py_func.__code__.co_names)
            waiting += filter(_is_compiled, named)
        found.add(compiled)
    return found


def _is_compiled(value):
    from numba.core.dispatcher import Dispatcher
    from numba.core.extending import _Intrinsic

    return isinstance(value, Dispatcher | _Intrinsic)
