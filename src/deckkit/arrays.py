"""Names for the array types that deckkit returns.

``numpy.typing.NDArray`` has ``Any`` for its shape, which would leak into users' programs.
"""

from typing import TypeAlias

import numpy as np

__all__ = ["BoolArray", "Columns", "FloatArray", "Int8Array", "Int16Array", "IntArray", "StrArray"]

BoolArray: TypeAlias = np.ndarray[tuple[int, ...], np.dtype[np.bool_]]
FloatArray: TypeAlias = np.ndarray[tuple[int, ...], np.dtype[np.float64]]
Int8Array: TypeAlias = np.ndarray[tuple[int, ...], np.dtype[np.int8]]
Int16Array: TypeAlias = np.ndarray[tuple[int, ...], np.dtype[np.int16]]
IntArray: TypeAlias = np.ndarray[tuple[int, ...], np.dtype[np.int64]]
StrArray: TypeAlias = np.ndarray[tuple[int, ...], np.dtype[np.str_]]
Columns: TypeAlias = dict[str, IntArray | FloatArray | StrArray]
