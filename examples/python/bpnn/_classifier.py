"""Predicts classes."""

from typing import Any, Self

import numpy as np
from numpy.typing import NDArray
from sklearn.base import ClassifierMixin
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import column_or_1d

from bpnn import _core
from bpnn._columns import Text, is_gap
from bpnn._estimator import Estimator
from bpnn._frames import Frame, is_pandas, name_of
from bpnn._types import Data, Floats, Positions


class Classifier(ClassifierMixin, Estimator):  # type: ignore[misc]
    """A model of 2 to 1000 classes, whose labels may have any type.

    X is an array or a data frame, which may hold text, categories, dates and gaps. After `fit`,
    `summary_` gives the error to expect on new rows, and tells what was decided about the data.
    """

    def fit(self, X: Data, y: Data, sample_weight: Data = None, groups: Data = None) -> Self:
        """Rows with equal `groups` stay in one fold. A row without a label is left out."""
        classes, positions = _classes_of(y)
        form = "{:.0f}" if classes.dtype.kind == "f" else "{!s}"
        labels = Text([form.format(label) for label in classes], positions)
        targets = Frame([name_of(y, "class")], [labels], has_header=True)
        data, fields = self._fit(X, targets, sample_weight, groups, classify=True)
        self.classes_ = classes
        self._class_of_output = _class_of_each_output(data, positions)
        self._summarise(data, fields)
        return self

    def predict(self, X: Data) -> NDArray[Any]:
        inputs = self._inputs(X)
        labels: NDArray[Any] = self.classes_[self._shaped(self._model.predict(inputs)).argmax(1)]
        return labels

    def predict_proba(self, X: Data) -> Floats:
        """(rows, classes), in the order of `classes_`."""
        inputs = self._inputs(X)
        return self._shaped(self._model.predict(inputs))

    def _shaped(self, outputs: Floats) -> Floats:
        shaped = np.zeros((*outputs.shape[:-1], len(self.classes_)))
        shaped[..., self._class_of_output] = outputs
        return shaped


def _classes_of(y: Data) -> tuple[NDArray[Any], Positions]:
    """The sorted labels, and each row's position among them, or -1 for a gap."""
    # As objects, since a gap would turn whole numbers into floats, or itself into the text "nan".
    if isinstance(y, list | tuple):
        y = np.array(y, object)
    elif is_pandas(y) and y.isna().any(axis=None):
        y = y.astype(object)
    labels = column_or_1d(np.asarray(y), warn=True)
    is_known = np.array([not is_gap(label) and label != "" for label in labels], bool)
    known = labels[is_known]
    if known.dtype == object and not all(isinstance(label, str) for label in known):
        known = np.array(known.tolist())  # as numbers or truth values, if that is what they are
    if known.dtype.kind == "f":
        check_classification_targets(known)
    positions = np.full(len(labels), -1)
    classes, positions[is_known] = np.unique(known, return_inverse=True)
    return classes, positions


def _class_of_each_output(data: _core.Dataset, positions: Positions) -> list[int]:
    """The library sorts in its own way, joins misspelt labels and leaves rows out. So each of its
    classes stands for the commonest label among that class's rows."""
    labels = positions[np.array(data.lines) - 1]
    outputs = data.targets[:, 0]
    return [int(np.bincount(labels[outputs == k]).argmax()) for k in np.unique(outputs)]
