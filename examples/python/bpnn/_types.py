"""Names for the types that the other modules share."""

from collections.abc import Callable
from os import PathLike
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

Floats: TypeAlias = NDArray[np.float64]
Positions: TypeAlias = NDArray[np.int64]
FilePath: TypeAlias = str | PathLike[str]
# An array, a list, or a frame or series of pandas or polars, neither of which need be installed.
Data: TypeAlias = Any
# A column's name, or its position from 0.
ColumnKey: TypeAlias = str | int
Tags: TypeAlias = Any  # a class that only scikit-learn 1.6 and later have
Progress: TypeAlias = bool | Callable[[float], object] | None
RandomState: TypeAlias = int | np.random.RandomState | None
