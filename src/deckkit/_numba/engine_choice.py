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
"""When the package was imported, so that the kernel cache can notice files changed since."""

# Shorter jobs always use NumPy, and are not added up.
_SMALL_SECONDS = 0.005
# Loading cached kernels takes about 0.8 s, and they save half or more of NumPy's time.
_SECONDS_TO_REPAY = 1.5

_seconds_so_far: defaultdict[str, float] = defaultdict(float)


def wants_kernels(kind: str, numpy_seconds: float) -> bool:
    """Whether to use Numba for a job that would take NumPy about ``numpy_seconds``.

    ``DECKKIT_ENGINE`` decides, if it is set. Otherwise jobs of one ``kind`` are added up until they
    would repay loading the kernels, so that a loop of medium jobs moves to Numba too.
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
    """Whether Numba can be imported, and is set to compile."""
    try:
        numba = import_module("numba")
    except (ImportError, OSError):  # Absent, or built for another NumPy.
        return False
    return not numba.config.DISABLE_JIT
