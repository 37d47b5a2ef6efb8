"""Choosing between NumPy and the Numba kernels, which give the same results."""

from __future__ import annotations

import os
import time
from collections import defaultdict
from functools import cache
from importlib import import_module

from deckkit._support.checks import needs_extra, quote
from deckkit.errors import ArgumentError

IMPORTED_AT = time.time()
"""When the package was imported."""

_SMALL_SECONDS = 0.005
# Loading cached kernels takes about 0.8 s, and they save half or more of NumPy's time.
_SECONDS_TO_REPAY = 1.5

_seconds_so_far: defaultdict[str, float] = defaultdict(float)


def wants_kernels(kind: str, numpy_seconds: float) -> bool:
    """Whether a job that would take NumPy about this long should be compiled.

    Jobs of a kind add up, so that a loop of middling ones moves over too.
    """
    engine = os.environ.get("DECKKIT_ENGINE", "").strip().lower() or "auto"
    if engine == "numba":
        with needs_extra("fast"):
            import_module("numba")
        return True
    if engine not in ("numpy", "auto"):
        raise ArgumentError(f"DECKKIT_ENGINE must be numpy, numba or auto, not {quote(engine)}")
    if engine == "numpy" or numpy_seconds < _SMALL_SECONDS:
        return False
    _seconds_so_far[kind] += numpy_seconds
    return _seconds_so_far[kind] >= _SECONDS_TO_REPAY and numba_works()


@cache
def numba_works() -> bool:
    try:
        numba = import_module("numba")
    except (ImportError, OSError):  # Absent, or built for another NumPy.
        return False
    return not numba.config.DISABLE_JIT
