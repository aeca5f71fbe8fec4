"""Predicts numbers."""

from typing import Self

import numpy as np
from sklearn.base import RegressorMixin

from bpnn._columns import truth_as_numbers
from bpnn._estimator import Estimator
from bpnn._frames import Frame, frame_of, is_frame, name_of, one_column
from bpnn._types import Data, Floats, Tags


class Regressor(RegressorMixin, Estimator):  # type: ignore[misc]
    """A model of one or more numeric targets, with prediction intervals.

    X is an array or a data frame, which may hold text, categories, dates and gaps. After `fit`,
    `summary_` gives the error to expect on new rows, and tells what was decided about the data.
    """

    def fit(self, X: Data, y: Data, sample_weight: Data = None, groups: Data = None) -> Self:
        """Rows with equal `groups` stay in one fold. A row without any target is left out."""
        is_flat = not is_frame(y) and np.asarray(y).ndim < 2
        targets = Frame([name_of(y, "y")], [one_column(y, "y")], True) if is_flat else frame_of(y)
        if not targets.has_header:
            targets.names = [f"y{k + 1}" for k in range(len(targets.names))]
        targets.columns = [truth_as_numbers(column) for column in targets.columns]
        data, fields = self._fit(X, targets, sample_weight, groups, classify=False)
        self._is_flat = is_flat
        self._summarise(data, fields)
        return self

    def predict(self, X: Data) -> Floats:
        inputs = self._inputs(X)
        return self._shaped(self._model.predict(inputs))

    def predict_interval(self, X: Data, level: float = 0.95) -> tuple[Floats, Floats]:
        """The lower and upper ends, between which the share `level` of measurements should lie."""
        inputs = self._inputs(X)
        lower, upper = self._model.interval(inputs, level)
        return self._shaped(lower), self._shaped(upper)

    def _shaped(self, outputs: Floats) -> Floats:
        return outputs[..., 0] if self._is_flat else outputs

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.target_tags.multi_output = True
        return tags

    def _more_tags(self) -> dict[str, object]:
        return {"multioutput": True}
