"""Taking the columns out of pandas, polars, pyarrow and Dask objects, without importing them.

Nothing else in deckkit knows one frame library from another.
"""

from __future__ import annotations

import math
import sys
from collections.abc import Sequence
from functools import lru_cache
from typing import TYPE_CHECKING, Any, Literal, TypeAlias

import numpy as np

from deckkit.errors import ArgumentError

if TYPE_CHECKING:
    from numpy.typing import NDArray

Cells: TypeAlias = "list[Any] | NDArray[Any]"
"""The cells of one column: an array if they are all numbers, or else Python values."""

_LIBRARIES = ("pandas", "polars", "pyarrow", "dask")


@lru_cache(maxsize=256)
def _library_of(kind: type) -> str | None:
    packages = (base.__module__.partition(".")[0] for base in kind.__mro__)
    return next((package for package in packages if package in _LIBRARIES), None)


@lru_cache(maxsize=256)
def _form_of(kind: type) -> Literal["table", "column"] | None:
    if not hasattr(kind, "__array__"):
        return None
    if hasattr(kind, "columns"):
        return "table"
    return "column" if hasattr(kind, "__len__") and _library_of(kind) else None


def _library(value: object) -> str | None:
    kind: type = type(value)
    return _library_of(kind)


def is_from_a_library(value: object) -> bool:
    """Whether this is a table, a column or any other object of a frame library."""
    return _library(value) is not None


def is_table(value: object) -> bool:
    """Whether this has named columns. Looping over one gives its labels or columns, not rows."""
    kind: type = type(value)
    return _form_of(kind) == "table"


def is_column(value: object) -> bool:
    """Whether this is one column of a frame library, such as a ``Series``."""
    kind: type = type(value)
    return _form_of(kind) == "column"


def in_memory(value: Any) -> Any:
    """Compute a Dask collection, and unwrap one cell of a pyarrow column."""
    library = _library(value)
    if library == "dask" and hasattr(type(value), "compute"):
        return value.compute()
    if library == "pyarrow" and hasattr(type(value), "as_py"):
        return value.as_py()
    if library == "polars" and hasattr(type(value), "collect"):
        raise ArgumentError("a LazyFrame holds no rows yet: call its .collect() first")
    return value


def named_columns(table: Any) -> list[tuple[object, Any]]:
    """Return each column of a table with its name."""
    library = _library(table)
    if library == "polars":
        return [(column.name, column) for column in table.get_columns()]
    if library == "pyarrow" and hasattr(table, "column_names"):
        return list(zip(table.column_names, table.columns, strict=True))
    if library == "pandas":
        return list(table.items())
    return list(enumerate(np.asarray(table).T))


def integer_block(table: Any) -> NDArray[np.integer] | None:
    """Return a pandas table of plain integers as one array, which seldom takes a copy."""
    numbers = _numbers_in(table) if _library(table) == "pandas" else None
    return numbers if numbers is not None and numbers.dtype.kind in "iu" else None


def cells_of(column: Any) -> Cells:
    """Return the cells of a column, a NumPy array or a list. A masked cell becomes ``None``."""
    if isinstance(column, list | tuple):
        return list(column)
    if isinstance(column, np.ndarray):
        if column.dtype.kind in "mM":  # tolist() would turn some times into integers.
            return list(column)
        is_numbers = column.dtype.kind in "iuf" and not np.any(getattr(column, "mask", False))
        values: Cells = np.asarray(column) if is_numbers else column.tolist()
        return values
    numbers = _numbers_in(column)
    return _python_values(column) if numbers is None else numbers


def _numbers_in(column: Any) -> NDArray[Any] | None:
    # Turning a whole column into an array only to learn its type would double the work for text.
    first_kind = np.asarray(getattr(column, "iloc", column)[:1]).dtype.kind
    if first_kind not in "iuf" or (_library(column) == "pyarrow" and column.null_count):
        return None
    numbers: NDArray[Any] = np.asarray(column)
    # NumPy makes floats of integers among which one is missing.
    return numbers if numbers.dtype.kind == first_kind else None


def _python_values(column: Any) -> list[Any]:
    library = _library(column)
    if library == "pyarrow":
        return list(column.to_pylist())
    if library == "polars":
        return list(column.to_list())
    return list(np.asarray(column, object).tolist())


def holds_lists_of_text(column: Any) -> bool:
    """Whether a column keeps lists of text as Arrow does: in one flat array, with offsets."""
    if _library(column) == "polars":
        return str(getattr(column.dtype, "inner", None)) == "String"
    arrow_type = getattr(_as_arrow(column), "type", None)
    is_list = "List" in type(arrow_type).__name__
    return is_list and str(getattr(arrow_type, "value_type", "")) in ("string", "large_string")


def _as_arrow(column: Any) -> Any:
    if _library(column) == "pyarrow":
        return column
    is_arrow = hasattr(getattr(column, "dtype", None), "pyarrow_dtype")
    return getattr(column, "array", column).__arrow_array__() if is_arrow else None


def numbered_texts(column: Any) -> tuple[list[str], NDArray[np.integer]] | None:
    """Return the different texts in a column of lists, and in shape (rows, items) which each is.

    No item becomes a Python string. Return ``None`` if lengths differ or anything is missing.
    """
    if _library(column) == "polars":
        lists = column.arr.to_list() if hasattr(column.dtype, "size") else column
        lengths = lists.list.len().to_numpy()
        if not _are_one_length(lengths) or (flat := lists.list.explode()).null_count():
            return None
        texts = flat.unique().to_list()
        numbers = flat.cast(sys.modules["polars"].Enum(texts)).to_physical().to_numpy()
    else:
        lists = _as_arrow(column)
        lists = lists.combine_chunks() if hasattr(lists, "chunks") else lists
        lengths = np.asarray(lists.value_lengths())
        if not _are_one_length(lengths) or (flat := lists.flatten()).null_count:
            return None
        encoded = flat.dictionary_encode()
        texts, numbers = encoded.dictionary.to_pylist(), np.asarray(encoded.indices)
    return texts, numbers.reshape(len(lengths), -1)


def _are_one_length(lengths: NDArray[Any]) -> bool:
    """A missing list has a length of NaN, which equals no other."""
    return len(lengths) > 0 and lengths[0] > 0 and bool((lengths == lengths[0]).all())


def row_labels(value: Any) -> Any:
    """Return the index of a pandas table or column. Other libraries' rows have no labels."""
    return value.index if _library(value) == "pandas" and hasattr(type(value), "iloc") else None


def shared_labels(indexes: Sequence[Any]) -> Any:
    """Return the longest of some indexes, after checking that those of one length agree."""
    present = [index for index in indexes if index is not None]
    longest = max(present, key=len, default=None)
    for index in present:
        if longest is not None and len(index) == len(longest) > 1 and not index.equals(longest):
            raise ArgumentError(
                "the columns have different indexes, and rows are paired by position: "
                "align them first, or pass .to_numpy()"
            )
    return longest


def name_of(value: object) -> object:
    """Return the name of a ``Series``, or ``None``."""
    return (getattr(value, "name", None) or None) if is_column(value) else None


def field_names(row: Any) -> Any:
    """Return the names of a named tuple's cells, or the labels of a ``Series`` if they are text."""
    labels = row_labels(row)
    is_text = labels is not None and labels.inferred_type == "string"
    return labels if is_text else getattr(row, "_fields", None)


def may_be_a_row(value: Any, labels_of_rows: Any) -> bool:
    """Whether this could be a row that was taken out of a frame, and not one of its columns.

    pandas names a row by its index label and labels its cells by the columns' names. polars
    gives the list in one cell as a ``Series`` without a name.
    """
    if not is_column(value):
        return False
    if (labels := row_labels(value)) is None:
        return _library(value) == "polars" and not value.name
    if value.name is None or (labels_of_rows is not None and labels.equals(labels_of_rows)):
        return False
    return not isinstance(value.name, str) or field_names(value) is not None


def is_missing(cell: object) -> bool:
    """Whether a cell holds any library's mark for a missing value."""
    if isinstance(cell, float | np.floating):
        return math.isnan(cell)
    return cell is None or type(cell).__name__ in ("NAType", "NaTType", "MaskedConstant")
