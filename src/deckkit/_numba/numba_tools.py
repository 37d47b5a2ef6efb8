"""Decorators that compile functions with Numba, and small operations that kernels share.

A *kernel* is a compiled function that Python can call. A *step* is a compiled part of a kernel.
Kernels often index with ``np.uintp(...)``, which spares Numba its test for a negative index.

The gains quoted here are for rows of ``benchmarks/engines.py``, with Numba 0.68 on x86-64.
"""

from __future__ import annotations

from collections.abc import Callable
from contextlib import suppress
from importlib import import_module
from typing import Any, TypeVar, cast

import numpy as np
from numpy.typing import NDArray

# These are imported by name because they have no type annotations for mypy.
numba = import_module("numba")
ir = import_module("llvmlite.ir")
intrinsic = import_module("numba.extending").intrinsic
cgutils = import_module("numba.core.cgutils")

_Function = TypeVar("_Function", bound=Callable[..., object])


def kernel(function: _Function) -> _Function:
    """Compile a function on its first call, to run without the GIL, and keep the code on disk."""
    compiled = numba.njit(nogil=True, error_model="numpy")(function)
    # There may be nowhere to keep it, or a later Numba may have changed the classes that we extend.
    with suppress(Exception):
        from deckkit._numba.kernel_cache import KernelCache

        compiled._cache = KernelCache(function)
    return cast(_Function, compiled)


def step(function: _Function) -> _Function:
    """Compile a part of a kernel into its callers. It may not allocate."""
    # The last two options are private to Numba, but both pay. Without _nrt=False, calls count
    # references to their arrays, and "simulate, basic strategy" takes 1.4 times as long. Without
    # forceinline, "evaluate_batch, Omaha" takes 1.14 times as long.
    compiled = numba.njit(error_model="numpy", forceinline=True, _nrt=False)(function)
    return cast(_Function, compiled)


@step
def bit_count(word: int) -> int:
    """Return the number of ones in a 64-bit word."""
    # LLVM recognises this loop, and compiles it to one instruction.
    bits = np.uint64(word)
    count = 0
    while bits:
        bits &= bits - np.uint64(1)  # Clears the lowest one.
        count += 1
    return count


@step
def high_product(first: np.uint64, second: np.uint64) -> np.uint64:
    """Return the upper 64 bits of a product, by long multiplication of 32-bit halves."""
    half = np.uint64(32)
    low_half = np.uint64(0xFFFF_FFFF)
    first_high, first_low = first >> half, first & low_half
    second_high, second_low = second >> half, second & low_half
    first_cross = first_high * second_low + (first_low * second_low >> half)
    second_cross = first_low * second_high + (first_cross & low_half)
    return first_high * second_high + (first_cross >> half) + (second_cross >> half)


@step
def store_word(target: NDArray[np.uint8], offset: int, word: int) -> None:
    """Write the eight bytes of a word, the lowest first, at any offset."""
    # LLVM merges these into one store.
    for byte in range(8):
        target[np.uintp(offset) + np.uintp(byte)] = word >> (8 * byte)


def check_index(context: Any, builder: Any, array: Any, index: Any) -> None:
    """Check an index along an array's first axis, if bounds checks are on.

    Numba checks only the indexing that it compiles itself, and not that of an intrinsic.
    """
    if context.enable_boundscheck:
        cgutils.do_boundscheck(context, builder, index, builder.extract_value(array.shape, 0))


def _define_add_row(_typing_context: object, sums: Any, table: Any, row: Any) -> object:
    """Give Numba the signature of :func:`add_row`, and a function that writes its LLVM code."""

    def write_code(context: Any, builder: Any, signature: Any, arguments: Any) -> object:
        sums_value, table_value, row_value = arguments
        word = ir.IntType(64)
        vector = ir.VectorType(word, 2)

        totals = vector(ir.Undefined)
        for column in range(2):
            total = builder.extract_value(sums_value, column)
            totals = builder.insert_element(totals, total, word(column))

        rows = context.make_array(signature.args[1])(context, builder, table_value)
        check_index(context, builder, rows, row_value)
        row_address = builder.gep(builder.bitcast(rows.data, vector.as_pointer()), [row_value])
        totals = builder.add(totals, builder.load(row_address, align=8))

        new_sums = [builder.extract_element(totals, word(column)) for column in range(2)]
        return context.make_tuple(builder, signature.return_type, new_sums)

    two_words = numba.types.UniTuple(numba.int64, 2)
    return two_words(two_words, table, numba.int64), write_code


# With two plain additions in place of this one vector addition, both rows of evaluate_batch take
# 1.2 times as long.
add_row: Callable[[tuple[int, int], NDArray[np.int64], int], tuple[int, int]] = intrinsic(
    _define_add_row
)
"""Return ``sums[0] + table[row, 0], sums[1] + table[row, 1]``, for a contiguous table."""


LANES = 16


def _define_add_lanes(
    _typing_context: object, target: Any, row: Any, source: Any, source_row: Any, times: Any
) -> object:
    """Give Numba the signature of :func:`add_lanes`, and a function that writes its LLVM code."""

    def write_code(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        vector = ir.VectorType(ir.FloatType(), LANES)

        def address_of_row(argument: int) -> Any:
            array = context.make_array(signature.args[argument])
            rows, index = array(context, builder, arguments[argument]), arguments[argument + 1]
            check_index(context, builder, rows, index)
            return builder.gep(builder.bitcast(rows.data, vector.as_pointer()), [index])

        factor = vector(ir.Undefined)
        for lane in range(LANES):
            factor = builder.insert_element(factor, arguments[-1], ir.IntType(32)(lane))
        to_address, from_address = address_of_row(0), address_of_row(2)
        product = builder.fmul(builder.load(from_address, align=4), factor)
        builder.store(builder.fadd(builder.load(to_address, align=4), product), to_address, align=4)

    return numba.void(target, numba.intp, source, numba.intp, numba.float32), write_code


# With one lane at a time in place of this vector addition, a solve takes twice as long.
add_lanes: Callable[[NDArray[np.float32], int, NDArray[np.float32], int, np.float32], None] = (
    intrinsic(_define_add_lanes)
)
"""``target[row] += source[source_row] * times``, for contiguous rows of ``LANES`` items."""
