"""What a fit or an explanation reports. Each prints as it does in C++."""

from dataclasses import dataclass

from bpnn._types import Floats


@dataclass(frozen=True, repr=False, eq=False)
class _Printable:
    text: str

    def __repr__(self) -> str:
        return self.text


@dataclass(frozen=True, repr=False, eq=False)
class Summary(_Printable):
    """What `fit` chose, and how well it does on held-out rows. Always read the `notices`."""

    notices: list[str]
    error: float  # the RMSE, or the share of wrong labels
    linear_error: float
    block_error: float | None  # within a series, for which `error` is that on later rows
    known_group_error: float | None
    importance: dict[str, float]  # the rise in the error when a column is shuffled, largest first
    rows: int
    effective_rows: float
    parameters: int
    series: bool
    cut_short: bool
    held_out_rows: list[int]  # positions in X
    held_out_predictions: Floats  # shaped as by `predict` or `predict_proba`


@dataclass(frozen=True, repr=False, eq=False)
class Explanation(_Printable):
    """Each column's share in each prediction. The `values` add up to `prediction - baseline`."""

    columns: list[str]
    values: Floats  # (rows, columns), and a last axis for classes or several targets
    prediction: Floats
    baseline: Floats  # the prediction for the typical row
    is_exact: bool  # False if the values were sampled


@dataclass(frozen=True, repr=False, eq=False)
class DynamicsSummary(_Printable):
    """What `fit_dynamics` chose. Each error is an RMSE on held-out blocks of the log."""

    notices: list[str]
    free_run: float
    linear_free_run: float
    one_step: float
    linear_one_step: float
    coverage: float
    dead_times: list[int]
    cut_short: bool
