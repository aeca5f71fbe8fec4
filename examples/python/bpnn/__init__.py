"""Small neural networks with nothing to tune, as scikit-learn estimators that export to C.

model = bpnn.Classifier().fit(frame, labels)
print(model.summary_)
model.export_c("model.h")
"""

from bpnn import _core
from bpnn._classifier import Classifier
from bpnn._core import ExportSize
from bpnn._dynamics import DynamicModel, DynamicState, fit_dynamics
from bpnn._estimator import GuessWarning
from bpnn._loading import load
from bpnn._regressor import Regressor
from bpnn._results import DynamicsSummary, Explanation, Summary

__version__: str = _core.version
__all__ = [
    "Classifier",
    "DynamicModel",
    "DynamicState",
    "DynamicsSummary",
    "Explanation",
    "ExportSize",
    "GuessWarning",
    "Regressor",
    "Summary",
    "fit_dynamics",
    "load",
]
