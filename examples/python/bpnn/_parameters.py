"""The estimators' parameters, and the library's options that they become."""

from collections.abc import Sequence

import numpy as np
from sklearn.base import BaseEstimator

from bpnn import _core
from bpnn._columns import holds_codes, truth_as_numbers, typed_columns
from bpnn._frames import Frame, name_of, one_column
from bpnn._options import chosen, filled, seed_of, threads_of
from bpnn._types import ColumnKey, Data, Progress, RandomState

Keys = ColumnKey | Sequence[ColumnKey] | None


class Parameters(BaseEstimator):  # type: ignore[misc]
    def __init__(
        self,
        *,
        effort: float = 1.0,
        time_budget: float | None = None,
        max_parameters: int | None = None,
        networks: int | None = None,
        layers: Sequence[int] | None = None,
        method: str = "automatic",
        weight_decay: float | None = None,
        monotonic: Sequence[int] | None = None,
        increasing: Keys = None,
        decreasing: Keys = None,
        bounds: Sequence[float | None] | Sequence[Sequence[float | None]] | None = None,
        series: bool | None = None,
        time: ColumnKey | None = None,
        group: ColumnKey | None = None,
        categorical: Keys = None,
        keep: Keys = None,
        drop: Keys = None,
        drop_outliers: bool = False,
        missing: Sequence[str | float] | None = None,
        date_order: str = "unknown",
        random_state: RandomState = 0,
        n_jobs: int | None = None,
        progress: Progress = None,
    ) -> None:
        """Every option is optional, and means what it does to `fit` and `fit_table`.

        effort: scales the work, from 0.01 to 100. Use 0.2 for a quick look.
        time_budget: seconds, roughly.
        max_parameters: the most numbers that the model may store.
        networks, layers, weight_decay: the most networks to average, their hidden widths and
            their L2 penalty.
        method: "automatic", "levenberg_marquardt", "lbfgs" or "adam".
        monotonic: +1, -1 or 0 for each column of X.
        increasing, decreasing: the same by column, each given by name or by position from 0.
        bounds: (low, high) for all targets, or a list with one for each. None is no end.
        series, time: whether the rows are a series, and the column that orders them.
        group: a column whose equal values stay in one fold, like `groups` in `fit`.
        categorical, keep, drop: columns that are categories, are inputs in any case, or are not.
        drop_outliers: leaves out the rows whose target lies far beyond all others.
        missing: values that mean a gap, such as -200.
        date_order: "day_first", "month_first" or "year_first", for text that does not show it.
        random_state: the seed. None draws one.
        n_jobs: threads for fitting, by default every core. The model does not depend on it.
        progress: whether to draw a bar, or a function of the share that is done. By default a
            terminal or a notebook gets the bar.
        """
        self.effort = effort
        self.time_budget = time_budget
        self.max_parameters = max_parameters
        self.networks = networks
        self.layers = layers
        self.method = method
        self.weight_decay = weight_decay
        self.monotonic = monotonic
        self.increasing = increasing
        self.decreasing = decreasing
        self.bounds = bounds
        self.series = series
        self.time = time
        self.group = group
        self.categorical = categorical
        self.keep = keep
        self.drop = drop
        self.drop_outliers = drop_outliers
        self.missing = missing
        self.date_order = date_order
        self.random_state = random_state
        self.n_jobs = n_jobs
        self.progress = progress

    def _fit_options(self, table: Frame) -> _core.FitOptions:
        signs = np.zeros(len(table.names)) if self.monotonic is None else np.array(self.monotonic)
        if signs.shape != (len(table.names),) or not np.isin(signs, (-1, 0, 1)).all():
            raise ValueError("bpnn: monotonic: expected +1, -1 or 0 for each column of X")
        ends = np.array([] if self.bounds is None else self.bounds, float).reshape(-1, 2)
        ends = np.where(np.isnan(ends), (-np.inf, np.inf), ends)
        return filled(
            _core.FitOptions(),
            layers=self.layers,
            method=chosen(_core.Method, "method", self.method),
            weight_decay=self.weight_decay,
            networks=self.networks,
            seed=seed_of(self.random_state),
            threads=threads_of(self.n_jobs),
            time_budget=self.time_budget,
            max_parameters=self.max_parameters,
            increasing=table.names_of(self.increasing) + table.names_of(np.flatnonzero(signs > 0)),
            decreasing=table.names_of(self.decreasing) + table.names_of(np.flatnonzero(signs < 0)),
            series=self.series,
            bounds=[_core.Bounds(low, high) for low, high in ends],
            effort=self.effort,
        )

    def _roles(
        self, table: Frame, targets: Frame, sample_weight: Data, groups: Data
    ) -> _core.DatasetOptions:
        """Says what each column is for. The targets, weights and groups join the `table`."""
        time, group = table.names_of(self.time), table.names_of(self.group)
        if group and groups is not None:
            raise ValueError("bpnn: expected the option group or the argument groups, got both")
        codes = [
            name
            for name, column in zip(table.names, table.columns, strict=True)
            if holds_codes(column) and name not in time + group
        ]
        roles = filled(
            _core.DatasetOptions(),
            drop=table.names_of(self.drop),
            keep=table.names_of(self.keep),
            categorical=table.names_of(self.categorical) + codes,
            time="".join(time),
            group="".join(group),
            drop_outliers=self.drop_outliers,
        )
        roles.targets = list(map(table.add, targets.names, targets.columns))
        if sample_weight is not None:
            weights = truth_as_numbers(one_column(sample_weight, "sample_weight"))
            roles.weight = table.add("sample_weight", weights)
        if groups is not None:
            roles.group = table.add(name_of(groups, "groups"), one_column(groups, "groups"))
        return roles

    def _typed(self, table: Frame, dates: list[str]) -> _core.Columns:
        columns = typed_columns(table, dates)
        given = [self.missing] if isinstance(self.missing, str | int | float) else self.missing
        missing = [] if given is None else [str(value) for value in given]
        date_order = chosen(_core.DateOrder, "date_order", self.date_order)
        for position in range(len(table.names)):
            columns.set_format(position, missing, date_order)
        return columns
