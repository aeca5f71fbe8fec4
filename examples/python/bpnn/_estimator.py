"""Fitting, predicting and saving, as far as `Regressor` and `Classifier` share them."""

import warnings
from typing import Any

import numpy as np
from numpy.typing import NDArray
from sklearn.utils.validation import check_is_fitted

from bpnn import _core
from bpnn._frames import Frame, as_rows, default_name, frame_of
from bpnn._parameters import Parameters
from bpnn._results import Explanation, Summary
from bpnn._running import watched
from bpnn._types import Data, FilePath, Floats, Tags

_LEAST_ROWS = 3
_ROWS_SHOWN = 3  # in a warning or a printed explanation


class GuessWarning(UserWarning):
    """A prediction rests on a guess, as for an unseen category or an unreadable cell."""


class Estimator(Parameters):
    def messages(self, X: Data) -> list[str]:
        """For each row, what was guessed or is outside the training range. Most are empty."""
        inputs, remarks = self._encoded(X)
        messages = [""] * len(inputs)
        for remark in remarks:
            messages[remark.row] = remark.message
        return messages

    def outside_range(self, X: Data) -> NDArray[np.bool_]:
        """For each row, whether a value is unlike any in training."""
        inputs, remarks = self._encoded(X)
        outside = np.zeros(len(inputs), bool)
        outside[[remark.row for remark in remarks if remark.outside_range]] = True
        return outside

    def encode(self, X: Data) -> Floats:
        """The rows as the numbers that the C and ONNX exports take."""
        return self._inputs(X).copy()

    def explain(self, X: Data, *, baseline: Data = None, evaluations: int = 1024) -> Explanation:
        """Each column's Shapley value in each row's prediction, against a typical row.

        `baseline` is another row to compare with. Each row costs about `evaluations` predictions.
        """
        inputs = self._inputs(as_rows(X))
        other = [] if baseline is None else self._inputs(as_rows(baseline)).ravel().tolist()
        each = [self._model.explain(sample, other, evaluations) for sample in inputs]
        more = [f"and {len(each) - _ROWS_SHOWN} more rows"] if len(each) > _ROWS_SHOWN else []
        return Explanation(
            text="\n".join([one["text"] for one in each[:_ROWS_SHOWN]] + more),
            columns=each[0]["columns"],
            values=self._shaped(np.array([one["values"] for one in each])),
            prediction=self._shaped(np.array([one["prediction"] for one in each])),
            baseline=self._shaped(np.array([one["baseline"] for one in each])),
            is_exact=all(one["is_exact"] for one in each),
        )

    def save(self, path: FilePath) -> None:
        """Writes the file that `bpnn.load`, `predict_table` and `load_model` in C++ read."""
        check_is_fitted(self)
        self._model.save(path)

    def export_c(
        self,
        path: FilePath,
        *,
        name: str = "model",
        single_precision: bool = False,
        level: float = 0.95,
        integer: bool = False,
    ) -> _core.ExportSize:
        """Writes one C99 header. With `integer`, it needs no floating point."""
        check_is_fitted(self)
        return self._model.export_c(path, name, single_precision, level, integer)

    def export_onnx(self, path: FilePath, *, level: float = 0.95) -> None:
        """Writes an ONNX graph, which takes the rows of `encode` as float32."""
        check_is_fitted(self)
        self._model.export_onnx(path, level)

    def _shaped(self, outputs: Floats) -> Floats:
        """Turns the last axis from the library's outputs into those that the user expects."""
        raise NotImplementedError

    def _fit(
        self, X: Data, targets: Frame, sample_weight: Data, groups: Data, *, classify: bool
    ) -> tuple[_core.Dataset, dict[str, Any]]:
        """Returns the rows that the library fitted, and the fields of its summary."""
        table = frame_of(X, _LEAST_ROWS)
        names = list(table.names)
        options = self._fit_options(table)
        index_name = table.add_dated_index(X, "date")
        roles = self._roles(table, targets, sample_weight, groups)
        roles.classify = classify
        roles.keep = [*roles.keep, *options.increasing, *options.decreasing]
        columns = self._typed(table, dates=[])  # only text tells a new model their century
        if classify:  # a label such as "NA" is a class, since y has gaps of its own
            columns.set_format(len(names), [""], _core.DateOrder.unknown)

        def work(run: _core.Run) -> tuple[_core.Dataset, _core.Model, dict[str, Any]]:
            data = _core.dataset(columns, roles)
            if data.has_classes and not classify:
                raise ValueError("bpnn: y holds labels and not numbers; use bpnn.Classifier")
            return data, *_core.fit(data, options, run)

        data, model, fields = watched(work, self.progress)
        self._adopt(model, names, table.has_header and all(isinstance(n, str) for n in X.columns))
        self._matches_names = table.has_header
        self._index_name = index_name
        return data, fields

    def _summarise(self, data: _core.Dataset, fields: dict[str, Any]) -> None:
        lines = data.lines
        fields["held_out_rows"] = [lines[row] - 1 for row in fields["held_out_rows"]]
        fields["held_out_predictions"] = self._shaped(fields["held_out_predictions"])
        self.summary_ = Summary(**fields)
        names = [name or default_name(c) for c, name in enumerate(self._names)]
        self.feature_importances_ = np.array(
            [fields["importance"].get(name, 0.0) for name in names]
        )

    def _adopt(self, model: _core.Model, names: list[str], has_feature_names: bool) -> None:
        self._model = model
        self._names = names
        self._matches_names = has_feature_names
        self._index_name = "date"  # for an index that has none, as that of `frame.iloc[0]`
        self.n_features_in_ = len(names)
        if has_feature_names:
            self.feature_names_in_ = np.array(names, object)
        elif hasattr(self, "feature_names_in_"):
            del self.feature_names_in_

    def _encoded(self, X: Data) -> tuple[Floats, list[_core.Remark]]:
        check_is_fitted(self)
        table = frame_of(X)
        if not (table.has_header and self._matches_names):
            if len(table.names) != self.n_features_in_:
                raise ValueError(
                    f"X has {len(table.names)} features, but {type(self).__name__} is expecting "
                    f"{self.n_features_in_} features as input."
                )
            table.names = list(self._names)
        table.add_dated_index(X, self._index_name)
        table = table.only(self._model.columns)
        return self._model.encode(self._typed(table, self._model.date_columns))

    def _is_encoded_already(self, X: Floats) -> bool:
        """Plain numbers are inputs as they stand, unless the library guesses in an unusual row."""
        is_every_column_used = X.shape[1:] == (self._model.inputs,) == (self.n_features_in_,)
        if not (is_every_column_used and self._model.takes_plain_numbers):
            return False
        unusual = X[self._model.rows_outside_range(X)]
        return len(unusual) == 0 or (
            bool(np.isfinite(unusual).all())
            and not any(remark.is_guessed for remark in self._encoded(unusual)[1])
        )

    def _inputs(self, X: Data) -> Floats:
        """The model's inputs, with a warning of any guesses."""
        check_is_fitted(self)
        if type(X) is np.ndarray and X.dtype.kind == "f" and X.size > 0:
            numbers = np.ascontiguousarray(X, np.float64)
            if self._is_encoded_already(numbers):
                return numbers
        inputs, remarks = self._encoded(X)
        guesses = [remark for remark in remarks if remark.is_guessed]
        if guesses:
            first = "".join(f"\n  row {one.row}: {one.message}" for one in guesses[:_ROWS_SHOWN])
            warnings.warn(
                f"bpnn guessed a value in {len(guesses)} of {len(inputs)} rows, which "
                f"model.messages(X) lists:{first}",
                GuessWarning,
                stacklevel=3,
            )
        return inputs

    def __sklearn_is_fitted__(self) -> bool:
        return hasattr(self, "_model")

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = True
        tags.input_tags.string = True
        return tags

    def _more_tags(self) -> dict[str, object]:  # the same, before scikit-learn 1.6
        return {"allow_nan": True, "X_types": ["2darray", "string"]}
