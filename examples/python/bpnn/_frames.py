"""Takes a frame or an array apart into named columns."""

from collections.abc import Iterable
from dataclasses import dataclass
from inspect import signature

import numpy as np
from sklearn.utils import check_array

from bpnn._types import ColumnKey, Data

# scikit-learn 1.6 renamed this argument.
_ALLOW_GAPS = {name: False for name in signature(check_array).parameters if "all_finite" in name}


@dataclass
class Frame:
    """Columns of any type. Those of an array are named as in a file without a header."""

    names: list[str]
    columns: list[Data]
    has_header: bool

    def add(self, name: str, values: Data) -> str:
        """Returns the name that the column got, which no other has."""
        while name in self.names:
            name += "_"
        self.names.append(name)
        self.columns.append(values)
        return name

    def add_dated_index(self, X: Data, default: str) -> str:
        """An index with dates holds data, so its levels become columns. Returns the last's name."""
        name = default
        if is_frame(X) and is_pandas(X):
            levels = [X.index.get_level_values(i).to_series() for i in range(X.index.nlevels)]
            if any(level.dtype.kind == "M" or "period" in level.dtype.name for level in levels):
                for level in levels:
                    name = name_of(level, default)
                    if name not in self.names:
                        self.add(name, level)
        return name

    def only(self, needed: list[str]) -> "Frame":
        """Saves converting the others. It keeps all if the library must look for a spelling."""
        wanted = set(needed)
        if not wanted or not wanted.issubset(self.names):
            return self
        kept = [c for c, name in enumerate(self.names) if name in wanted]
        return Frame(
            [self.names[c] for c in kept], [self.columns[c] for c in kept], self.has_header
        )

    def names_of(self, keys: ColumnKey | Iterable[ColumnKey] | None) -> list[str]:
        if keys is None:
            return []
        if isinstance(keys, str):
            return [keys]
        if isinstance(keys, Iterable):
            return [name for key in keys for name in self.names_of(key)]
        if isinstance(keys, bool | np.bool_) or not 0 <= keys < len(self.names):
            raise ValueError(f"bpnn: expected a column from 0 to {len(self.names) - 1}, got {keys}")
        return [self.names[keys]]


def is_pandas(data: Data) -> bool:
    return hasattr(data, "iloc")


def is_polars(data: Data) -> bool:
    return type(data).__module__.startswith("polars.")


def is_frame(data: Data) -> bool:
    return (is_pandas(data) or is_polars(data)) and hasattr(data, "columns")


def default_name(position: int) -> str:
    return f"column {position + 1}"


def default_names(count: int) -> list[str]:
    return [default_name(c) for c in range(count)]


def frame_of(X: Data, least_rows: int = 1) -> Frame:
    if type(X) is dict and all(np.ndim(value) == 0 for value in X.values()):  # one sample
        return Frame(list(X), [np.array([value], object) for value in X.values()], has_header=True)
    if is_frame(X):
        columns = [column for _, column in X.items()] if is_pandas(X) else X.get_columns()
        return Frame([str(name) for name in X.columns], columns, has_header=True)
    array = check_array(X, dtype=None, ensure_min_samples=least_rows, **_ALLOW_GAPS)
    return Frame(default_names(array.shape[1]), list(array.T), has_header=False)


def as_rows(X: Data) -> Data:
    """Makes a table of one row, such as `frame.iloc[0]`. A table stays as it is."""
    if is_frame(X) or type(X) is dict:
        return X
    return X.to_frame().T if is_pandas(X) else np.atleast_2d(X)


def one_column(values: Data, argument: str) -> Data:
    if not is_pandas(values) and not is_polars(values):
        values = np.asarray(values)
    if len(values.shape) != 1:
        raise ValueError(f"bpnn: {argument} should be a 1d array, got shape {values.shape}")
    return values


def name_of(values: Data, otherwise: str) -> str:
    name = getattr(values, "name", None)
    return name if isinstance(name, str) and name else otherwise
