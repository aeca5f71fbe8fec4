"""Models of systems with a memory, such as a tank or an oven."""

from collections.abc import Sequence

import numpy as np

from bpnn import _core
from bpnn._frames import is_pandas
from bpnn._options import filled, seed_of, threads_of
from bpnn._results import DynamicsSummary
from bpnn._running import watched
from bpnn._types import Data, FilePath, Floats, Progress, RandomState


class DynamicState:
    """Where a system is now, for a control loop. It comes from `DynamicModel.start`."""

    def __init__(self, state: _core.DynamicState) -> None:
        self._state = state

    def __copy__(self) -> "DynamicState":
        return DynamicState(_core.DynamicState(self._state))

    def step(self, u: Data) -> Floats:
        """Applies one row of inputs, and returns that row's outputs."""
        return np.array(self._state.step(_numbers(u)))

    def correct(self, y: Data) -> None:
        """Takes the measured outputs of the last step, of which any may be NaN."""
        self._state.correct(_numbers(y))

    def simulate(self, u: Data) -> Floats:
        """(rows, outputs) for these coming inputs. The state does not move."""
        return self._state.simulate(_numbers(u))

    def interval(self, u: Data, level: float = 0.95) -> tuple[Floats, Floats]:
        """The lower and upper ends around `simulate`."""
        return self._state.interval(_numbers(u), level)

    def jacobian(self, u: Data) -> Floats:
        """The derivatives of `simulate` by its inputs: (rows, outputs, rows, inputs)."""
        return self._state.jacobian(_numbers(u))


class DynamicModel:
    """A model that runs on its own predictions. It comes from `fit_dynamics` or `load`."""

    def __init__(self, model: _core.DynamicModel) -> None:
        self._model = model

    @property
    def lags(self) -> int:
        """How many earlier rows it reads."""
        return self._model.lags

    def simulate(self, u: Data, y_start: Data) -> Floats:
        """A row for each of `u`, beginning with `y_start`, which has at least `lags` rows.

        The result is flat if `y_start` is.
        """
        return _shaped_like(y_start, self._model.simulate(_numbers(u), _numbers(y_start)))

    def interval(self, u: Data, y_start: Data, level: float = 0.95) -> tuple[Floats, Floats]:
        """The lower and upper ends around `simulate`."""
        lower, upper = self._model.interval(_numbers(u), _numbers(y_start), level)
        return _shaped_like(y_start, lower), _shaped_like(y_start, upper)

    def start(self, u: Data, y: Data) -> DynamicState:
        """The state after these rows. With fewer than `lags`, it was at rest in the first."""
        return DynamicState(self._model.start(_numbers(u), _numbers(y)))

    def save(self, path: FilePath) -> None:
        """Writes the file that `bpnn.load` and `load_dynamics` in C++ read."""
        self._model.save(path)

    def export_c(
        self, path: FilePath, *, name: str = "model", single_precision: bool = False
    ) -> _core.ExportSize:
        """Writes one C99 header."""
        return self._model.export_c(path, name, single_precision)


def fit_dynamics(
    u: Data = None,
    y: Data = None,
    *,
    records: Sequence[tuple[Data, Data]] = (),
    output_lags: int | None = None,
    input_lags: int | None = None,
    dead_times: int | Sequence[int] | None = None,
    time_budget: float | None = None,
    random_state: RandomState = 0,
    n_jobs: int | None = None,
    progress: Progress = None,
) -> tuple[DynamicModel, DynamicsSummary]:
    """Learns a system from its inputs `u` and outputs `y`, with a row for each step of time.

    `u` is None for a system without inputs, and NaN in `y` is a missing measurement. Give several
    logs as `records` of (u, y). The lags and dead times are found unless you give them.
    """
    logs = [*([] if y is None else [(u, y)]), *records]
    given = [
        _core.Record(_numbers(np.empty((len(y), 0)) if u is None else u), _numbers(y))
        for u, y in logs
    ]
    options = filled(
        _core.DynamicsOptions(),
        output_lags=output_lags,
        input_lags=input_lags,
        dead_times=None if dead_times is None else np.atleast_1d(dead_times).tolist(),
        seed=seed_of(random_state),
        threads=threads_of(n_jobs),
        time_budget=time_budget,
    )
    model, fields = watched(lambda run: _core.fit_dynamics(given, options, run), progress)
    return DynamicModel(model), DynamicsSummary(**fields)


def _numbers(values: Data) -> Floats:
    if is_pandas(values):
        values = values.to_numpy(np.float64, na_value=np.nan)
    return np.ascontiguousarray(values, np.float64)


def _shaped_like(y_start: Data, rows: Floats) -> Floats:
    return rows[:, 0] if np.ndim(y_start) < 2 and rows.shape[1] == 1 else rows
