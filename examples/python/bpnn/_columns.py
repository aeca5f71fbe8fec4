"""Hands each column to the library as numbers, times or text, as its CSV file would hold it.

What a column means (a category, a date, a gap or an identifier) is for the library to decide.
"""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from bpnn import _core
from bpnn._frames import Frame, is_pandas, is_polars
from bpnn._types import Data, Positions

# Longer whole numbers may be codes that a double cannot tell apart.
_LONGEST_NUMBER = 10**15 - 1


@dataclass
class Text:
    labels: list[str]
    positions: Positions  # of each row's label, or -1 for a gap


def typed_columns(frame: Frame, dates: list[str]) -> _core.Columns:
    """Times go as seconds in a model's `dates`, which is fast, and elsewhere as text."""
    typed = _core.Columns()
    for name, column in zip(frame.names, frame.columns, strict=True):
        values = column
        if is_pandas(column) and hasattr(column.dtype, "tz") and name in dates:
            _add_times(typed, name, *_clock_and_zones(column.array))
            continue
        if is_pandas(column):
            values = _from_pandas(column)
        elif is_polars(column):
            values = _from_polars(column)
        if isinstance(values, Text) or not _add_numbers(typed, name, values, dates):
            text = values if isinstance(values, Text) else _text_of(values)
            typed.add_text(name, text.labels, text.positions)
    return typed


def is_gap(value: object) -> bool:
    return value is None or (not isinstance(value, str) and str(value) in ("nan", "NaT", "<NA>"))


def truth_as_numbers(column: Data) -> Data:
    """For a target or a weight, where the library would take True and False as labels."""
    if "bool" not in str(column.dtype).lower():
        return column
    return np.array([np.nan if is_gap(value) else value for value in column], float)


def holds_codes(column: Data) -> bool:
    """Whether it is a Categorical of numbers, which the library would take as quantities."""
    if not is_pandas(column) or column.dtype.name != "category":
        return False
    import pandas as pd

    return bool(pd.to_numeric(column.cat.categories.astype(str), errors="coerce").notna().all())


def _add_numbers(typed: _core.Columns, name: str, values: NDArray[Any], dates: list[str]) -> bool:
    kind = values.dtype.kind
    if kind == "c":
        raise ValueError("Complex data not supported")
    if kind == "M" and name in dates:
        _add_times(typed, name, values, np.empty(0, np.intc))
        return True
    if kind == "m":
        return typed.add_numbers(name, values / np.timedelta64(1, "s"))
    if kind == "f" or (kind in "iu" and not _has_long_codes(values)):
        return typed.add_numbers(name, np.require(values, np.float64, "A"))
    return False


def _add_times(
    typed: _core.Columns, name: str, clock: NDArray[Any], zones: NDArray[np.intc]
) -> None:
    typed.add_times(name, (clock - np.datetime64(0, "s")) / np.timedelta64(1, "s"), zones)


def _has_long_codes(integers: NDArray[Any]) -> bool:
    return bool((integers > _LONGEST_NUMBER).any())


def _text_of(values: NDArray[Any]) -> Text:
    if values.dtype.kind == "M":  # even a year or a week is written as a date
        values = values.astype(np.result_type(values.dtype, "datetime64[D]"))
    if values.dtype.kind == "S":
        values = np.char.decode(values)
    seen: dict[str, int] = {}
    positions = [-1 if is_gap(v) else seen.setdefault(str(v), len(seen)) for v in values]
    return Text(list(seen), np.array(positions, np.int64))


def _from_pandas(series: Data) -> NDArray[Any] | Text:
    import pandas as pd

    dtype = series.dtype
    if dtype.kind == "m":
        return _from_pandas(series.dt.total_seconds())
    if dtype.kind == "f" and getattr(dtype, "itemsize", 8) == 4:
        return _core.as_printed(series.to_numpy(np.float32, na_value=np.nan))
    if isinstance(dtype, np.dtype) and dtype.kind in "fiuMc":
        return np.asarray(series)
    if dtype.kind in "fiu":
        numbers: NDArray[Any] = series.to_numpy(np.float64, na_value=np.nan)
        if dtype.kind == "f" or not _has_long_codes(numbers):
            return numbers
    if dtype == object and pd.api.types.infer_dtype(series) not in ("string", "date", "time"):
        return _text_of(series.to_numpy())  # since factorize takes 1, 1.0 and True as one value
    positions, labels = series.factorize()
    if isinstance(dtype, pd.DatetimeTZDtype):
        return Text(_with_offsets(labels), positions)
    return Text([str(label) for label in labels.tolist()], positions)


def _clock_and_zones(times: Data) -> tuple[NDArray[Any], NDArray[np.intc]]:
    """The times on their own clocks, and how many minutes each of those is east of UTC."""
    clock = times.tz_localize(None).to_numpy()
    minutes = (clock - times.tz_convert(None).to_numpy()) / np.timedelta64(1, "m")
    return clock, np.nan_to_num(minutes).astype(np.intc)


def _with_offsets(times: Data) -> list[str]:
    """Times with a zone, as in 2024-03-01T18:30:00+01:00. `str` is much slower."""
    clock, minutes = _clock_and_zones(times)
    zones, zone_of_time = np.unique(minutes, return_inverse=True)
    offsets = [f"{'-' if m < 0 else '+'}{abs(m) // 60:02}:{abs(m) % 60:02}" for m in zones]
    written = zip(np.datetime_as_string(clock).tolist(), zone_of_time.tolist(), strict=True)
    return [time + offsets[zone] for time, zone in written]


def _from_polars(series: Data) -> NDArray[Any]:
    values: NDArray[Any] = series.to_numpy()
    if values.dtype == np.float32 and series.dtype.is_float():
        return _core.as_printed(values)
    # NumPy has neither zones nor whole numbers with gaps.
    if getattr(series.dtype, "time_zone", None) or (
        series.dtype.is_integer() and _has_long_codes(values)
    ):
        return np.array(series.to_list(), object)
    return values
