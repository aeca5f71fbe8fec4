"""Opens a model file, whether Python, C++ or fit_table wrote it."""

import re
from typing import Any

import numpy as np
from numpy.typing import NDArray

from bpnn import _core
from bpnn._classifier import Classifier
from bpnn._dynamics import DynamicModel
from bpnn._frames import default_names
from bpnn._regressor import Regressor
from bpnn._types import FilePath


def load(path: FilePath) -> Regressor | Classifier | DynamicModel:
    """A model that is ready to predict. Its file holds neither the options nor the summary."""
    try:
        model = _core.load_model(path)
    except OSError as error:
        if not str(error).endswith("got bpnn-dynamics"):
            raise
        return DynamicModel(_core.load_dynamics(path))
    estimator = _classifier_of(model) if model.classes else _regressor_of(model)
    names = model.columns or default_names(model.inputs)
    has_header = not all(re.fullmatch("column [1-9][0-9]{0,4}", name) for name in names)
    if not has_header:  # the array may have had columns that the model left out
        names = default_names(max(int(name.split()[1]) for name in names))
    estimator._adopt(model, names, has_header)
    return estimator


def _regressor_of(model: _core.Model) -> Regressor:
    regressor = Regressor()
    regressor._is_flat = model.outputs == 1
    return regressor


def _classifier_of(model: _core.Model) -> Classifier:
    classifier = Classifier()
    classifier.classes_, positions = np.unique(_labels_of(model.classes), return_inverse=True)
    classifier._class_of_output = positions.tolist()
    return classifier


def _labels_of(texts: list[str]) -> NDArray[Any]:
    """A file holds labels as text. They get the type that would be written just so, if any."""
    for read in (int, float, {"False": False, "True": True}.__getitem__):
        try:
            labels = [read(text) for text in texts]
        except (ValueError, KeyError):
            continue
        if [str(label).removesuffix(".0") for label in labels] == texts:
            return np.array(labels)
    return np.array(texts, object)
