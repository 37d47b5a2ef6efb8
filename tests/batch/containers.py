"""The same columns of hands, held in each of the ways that people hold them."""

import io

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pyarrow.csv
import pyarrow.parquet

from deckkit import Cards

# Ways to write the codes of one hand in one cell.
CELLS = {
    "text": lambda codes: str(Cards(codes)),
    "symbols": lambda codes: f"{Cards(codes):symbol}",
    "unspaced": lambda codes: str(Cards(codes)).replace(" ", ""),
    "bytes": lambda codes: str(Cards(codes)).encode(),
    "list of text": lambda codes: [str(card) for card in Cards(codes)],
    "list of codes": list,
}


def _object_array(cells):
    array = np.empty(len(cells), object)
    for at, cell in enumerate(cells):
        array[at] = cell
    return array


class Lists:
    def __init__(self, columns):
        self.columns = columns

    def column(self, name):
        return self.columns[name]

    def table(self, names):
        return list(zip(*map(self.column, names), strict=True))


class Dicts(Lists):
    def table(self, names):
        return {name: self.columns[name] for name in names}


class Arrays(Lists):
    def column(self, name):
        return np.array(self.columns[name])

    def table(self, names):
        return np.array(Lists(self.columns).table(names))


class ObjectArrays(Lists):
    def column(self, name):
        return _object_array(self.columns[name])

    def table(self, names):
        return np.stack([self.column(name) for name in names], axis=1)


class Frame:
    def __init__(self, frame):
        self.frame = frame

    def column(self, name):
        return self.frame[name]

    def table(self, names):
        return (
            self.frame[names] if isinstance(self.frame, pd.DataFrame) else self.frame.select(names)
        )


class ListOfColumns(Frame):
    def table(self, names):
        return [self.frame[name] for name in names]


class Records(Frame):
    def table(self, names):
        return self.frame[names].to_dict("records")


class RecordArray(Frame):
    def table(self, names):
        return self.frame[names].to_records(index=False)


class Structs(Frame):
    def table(self, names):
        return self.frame.select(names).to_struct()


def _parquet(columns):
    file = io.BytesIO()
    pyarrow.parquet.write_table(pa.table(columns), file)
    return io.BytesIO(file.getvalue())


def _csv(columns):
    return io.BytesIO(pd.DataFrame(columns).to_csv(index=False).encode())


def _labelled(columns):
    frame = pd.DataFrame(columns)
    return frame.set_axis(range(10 * len(frame), 0, -10))


def _chunked(columns):
    table = pa.table(columns)
    return pa.concat_tables([table[:1], table[1:]])


def _fixed_size(columns):
    frame = pl.DataFrame(columns)
    return frame.with_columns(
        pl.col(name).list.to_array(len(cells[0]))
        for name, cells in columns.items()
        if isinstance(cells[0], list)
    )


def _categorical(columns):
    frame = pd.DataFrame(columns)
    return frame.astype({name: "category" for name in columns if np.isscalar(columns[name][0])})


HOLDERS = {
    "lists": Lists,
    "dict": Dicts,
    "NumPy": Arrays,
    "NumPy objects": ObjectArrays,
    "pandas": lambda columns: Frame(pd.DataFrame(columns)),
    "pandas, labelled": lambda columns: Frame(_labelled(columns)),
    "pandas, objects": lambda columns: Frame(pd.DataFrame(columns, dtype=object)),
    "pandas, nullable": lambda columns: Frame(pd.DataFrame(columns).convert_dtypes()),
    "pandas, categories": lambda columns: Frame(_categorical(columns)),
    "pandas, Arrow": lambda columns: Frame(pa.table(columns).to_pandas(types_mapper=pd.ArrowDtype)),
    "pandas, Parquet": lambda columns: Frame(pd.read_parquet(_parquet(columns))),
    "pandas, listed": lambda columns: ListOfColumns(_labelled(columns)),
    "records": lambda columns: Records(pd.DataFrame(columns)),
    "record array": lambda columns: RecordArray(pd.DataFrame(columns)),
    "polars, structs": lambda columns: Structs(pl.DataFrame(columns)),
    "polars": lambda columns: Frame(pl.DataFrame(columns)),
    "polars, arrays": lambda columns: Frame(_fixed_size(columns)),
    "polars, Parquet": lambda columns: Frame(pl.read_parquet(_parquet(columns))),
    "polars, listed": lambda columns: ListOfColumns(pl.DataFrame(columns)),
    "pyarrow": lambda columns: Frame(_chunked(columns)),
    "pyarrow, batch": lambda columns: Frame(pa.record_batch(columns)),
    "pyarrow, Parquet": lambda columns: Frame(pyarrow.parquet.read_table(_parquet(columns))),
    "pyarrow, listed": lambda columns: ListOfColumns(_chunked(columns)),
    "pandas, CSV": lambda columns: Frame(pd.read_csv(_csv(columns))),
    "polars, CSV": lambda columns: Frame(pl.read_csv(_csv(columns))),
    "pyarrow, CSV": lambda columns: Frame(pyarrow.csv.read_csv(_csv(columns))),
}
