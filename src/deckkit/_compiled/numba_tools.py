"""Compiling kernels with Numba, and the machine instructions that it has no name for."""

from __future__ import annotations

from collections.abc import Callable
from contextlib import suppress
from importlib import import_module
from typing import Any, TypeVar, cast

import numpy as np
from numpy.typing import NDArray

# Neither has types.
numba, ir = import_module("numba"), import_module("llvmlite.ir")
intrinsic = import_module("numba.extending").intrinsic

_Function = TypeVar("_Function", bound=Callable[..., object])
_WORD = ir.IntType(64)


def kernel(function: _Function) -> _Function:
    """Compile on first call, without the GIL, and keep the result on disk where that is allowed."""
    compiled = numba.njit(nogil=True, error_model="numpy")(function)
    # There may be nowhere to keep it, or a later Numba may have changed the classes that we extend.
    with suppress(Exception):
        from deckkit._compiled.kernel_cache import KernelCache

        compiled._cache = KernelCache(function)
    return cast(_Function, compiled)


def step(function: _Function) -> _Function:
    """Compile a part of a kernel into its callers. It may not allocate."""
    # Without _nrt=False, every call would count references to its arrays, atomically.
    return cast(_Function, numba.njit(error_model="numpy", forceinline=True, _nrt=False)(function))


def _bit_count(_: object, word: Any) -> object:
    return numba.int64(word), lambda _, builder, __, words: builder.ctpop(words[0])


def _high_product(_: object, one: Any, other: Any) -> object:
    def emit(_: object, builder: Any, __: object, words: Any) -> object:
        wide = ir.IntType(128)
        product = builder.mul(*(builder.zext(word, wide) for word in words))
        return builder.trunc(builder.lshr(product, wide(64)), _WORD)

    return numba.uint64(numba.uint64, numba.uint64), emit


def _add_row(_: object, sums: Any, table: Any, row: Any) -> object:
    def emit(context: Any, builder: Any, signature: Any, values: Any) -> object:
        pair = ir.VectorType(_WORD, 2)
        total = pair(ir.Undefined)
        for at in range(2):
            total = builder.insert_element(total, builder.extract_value(values[0], at), _WORD(at))
        rows = context.make_array(signature.args[1])(context, builder, values[1]).data
        address = builder.gep(builder.bitcast(rows, pair.as_pointer()), [values[2]])
        total = builder.add(total, builder.load(address, align=8))
        halves = [builder.extract_element(total, _WORD(at)) for at in range(2)]
        return context.make_tuple(builder, signature.return_type, halves)

    two_words = numba.types.UniTuple(numba.int64, 2)
    return two_words(two_words, table, numba.int64), emit


def _store_word(_: object, target: Any, offset: Any, word: Any) -> object:
    def emit(context: Any, builder: Any, signature: Any, values: Any) -> object:
        start = context.make_array(signature.args[0])(context, builder, values[0]).data
        address = builder.bitcast(builder.gep(start, [values[1]]), _WORD.as_pointer())
        builder.store(values[2], address, align=1)
        return context.get_dummy_value()

    return numba.void(target, numba.int64, numba.int64), emit


add_row: Callable[[tuple[int, int], NDArray[np.int64], int], tuple[int, int]] = intrinsic(_add_row)
"""Add a row of a contiguous table of two columns to two sums, in one instruction."""
store_word: Callable[[NDArray[np.uint8], int, int], None] = intrinsic(_store_word)
"""Write eight bytes, the lowest first, at any offset."""
bit_count: Callable[[int], int] = intrinsic(_bit_count)
"""The number of ones in a 64-bit word."""
high_product: Callable[[np.uint64, np.uint64], np.uint64] = intrinsic(_high_product)
"""The upper 64 bits of a product."""
