"""The module that ../src builds. A test checks that it has just these names."""

from enum import Enum
from typing import Any

import numpy as np
from numpy.typing import NDArray

from bpnn._types import FilePath, Floats, Positions

version: str

class DateOrder(Enum):
    unknown = 0
    day_first = 1
    month_first = 2
    year_first = 3

class Columns:
    def add_numbers(self, name: str, numbers: Floats, /) -> bool: ...
    def add_times(self, name: str, seconds: Floats, zones: NDArray[np.intc], /) -> None: ...
    def add_text(self, name: str, labels: list[str], positions: Positions, /) -> None: ...
    def set_format(self, position: int, missing: list[str], date_order: DateOrder, /) -> None: ...

def as_printed(numbers: NDArray[np.float32], /) -> Floats: ...

class ExportSize:
    flash: int
    full_flash: int
    stack: int
    cycles: int
    error: float
    state: int

class Remark:
    row: int
    message: str
    outside_range: list[str]
    is_guessed: bool

class Model:
    columns: list[str]
    date_columns: list[str]
    classes: list[str]
    inputs: int
    outputs: int
    takes_plain_numbers: bool
    def encode(self, columns: Columns, /) -> tuple[Floats, list[Remark]]: ...
    def predict(self, inputs: Floats, /) -> Floats: ...
    def interval(self, inputs: Floats, level: float, /) -> tuple[Floats, Floats]: ...
    def rows_outside_range(self, inputs: Floats, /) -> list[int]: ...
    def explain(
        self, sample: Floats, baseline: list[float], evaluations: int, /
    ) -> dict[str, Any]: ...
    def save(self, path: FilePath, /) -> None: ...
    def export_c(
        self, path: FilePath, name: str, single_precision: bool, level: float, integer: bool, /
    ) -> ExportSize: ...
    def export_onnx(self, path: FilePath, level: float, /) -> None: ...

def load_model(path: FilePath, /) -> Model: ...

class DatasetOptions:
    targets: list[str]
    drop: list[str]
    keep: list[str]
    categorical: list[str]
    group: str
    weight: str
    classify: bool
    drop_outliers: bool
    time: str

class Method(Enum):
    automatic = 0
    levenberg_marquardt = 1
    lbfgs = 2
    adam = 3

class Bounds:
    def __init__(self, low: float, high: float, /) -> None: ...

class FitOptions:
    layers: list[int] | None
    method: Method
    weight_decay: float | None
    networks: int
    seed: int
    threads: int
    time_budget: float
    max_parameters: int
    increasing: list[str]
    decreasing: list[str]
    series: bool | None
    bounds: list[Bounds]
    effort: float

class Run:
    done: float
    def stop(self) -> None: ...
    def bar(self, done: float, /) -> str: ...

class Dataset:
    lines: list[int]
    targets: Floats
    has_classes: bool

def dataset(columns: Columns, options: DatasetOptions, /) -> Dataset: ...
def fit(data: Dataset, options: FitOptions, run: Run, /) -> tuple[Model, dict[str, Any]]: ...

class DynamicState:
    def __init__(self, other: DynamicState, /) -> None: ...
    def step(self, u: Floats, /) -> list[float]: ...
    def correct(self, y: Floats, /) -> None: ...
    def simulate(self, u: Floats, /) -> Floats: ...
    def jacobian(self, u: Floats, /) -> Floats: ...
    def interval(self, u: Floats, level: float, /) -> tuple[Floats, Floats]: ...

class DynamicModel:
    lags: int
    def simulate(self, u: Floats, y: Floats, /) -> Floats: ...
    def interval(self, u: Floats, y: Floats, level: float, /) -> tuple[Floats, Floats]: ...
    def start(self, u: Floats, y: Floats, /) -> DynamicState: ...
    def save(self, path: FilePath, /) -> None: ...
    def export_c(self, path: FilePath, name: str, single_precision: bool, /) -> ExportSize: ...

def load_dynamics(path: FilePath, /) -> DynamicModel: ...

class Record:
    def __init__(self, inputs: Floats, outputs: Floats, /) -> None: ...

class DynamicsOptions:
    output_lags: int | None
    input_lags: int | None
    dead_times: list[int]
    seed: int
    threads: int
    time_budget: float

def fit_dynamics(
    records: list[Record], options: DynamicsOptions, run: Run, /
) -> tuple[DynamicModel, dict[str, Any]]: ...
