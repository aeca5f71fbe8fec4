import pickle

import numpy as np
import pytest
from conftest import quick
from sklearn.base import clone
from sklearn.compose import make_column_transformer
from sklearn.model_selection import GridSearchCV, cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.utils.estimator_checks import parametrize_with_checks

import bpnn

EXPECTED_FAILURES = {
    "check_sample_weight_equivalence_on_dense_data": (
        "repeated rows give other folds and other training steps than one row with a weight"
    ),
}


@parametrize_with_checks(
    [quick(bpnn.Regressor), quick(bpnn.Classifier)],
    expected_failed_checks=lambda _: EXPECTED_FAILURES,
)
def test_conventions(estimator, check):
    check(estimator)


def test_pipeline_and_cross_validation(X, y):
    scaled = make_column_transformer((StandardScaler(), ["heat"]), remainder="passthrough")
    pipeline = make_pipeline(scaled.set_output(transform="pandas"), quick(bpnn.Regressor))
    assert cross_val_score(pipeline, X, y, cv=3).min() > 0.9


def test_search_in_other_processes_equals_that_in_this_one(X, y):
    search = GridSearchCV(
        quick(bpnn.Classifier), {"networks": [1, 4]}, cv=2, scoring="neg_log_loss"
    )
    here = clone(search).fit(X, y > 6).cv_results_["mean_test_score"]
    there = search.set_params(n_jobs=2).fit(X, y > 6).cv_results_["mean_test_score"]
    np.testing.assert_array_equal(here, there)


def test_pickle_keeps_predictions_and_summary(regressor, X):
    copy = pickle.loads(pickle.dumps(regressor))
    np.testing.assert_array_equal(copy.predict_interval(X), regressor.predict_interval(X))
    assert str(copy.summary_) == str(regressor.summary_)


def test_seed_decides_the_model_and_threads_do_not(regressor, X, y):
    same = quick(bpnn.Regressor, n_jobs=2).fit(X, y)
    other = quick(bpnn.Regressor, random_state=np.random.RandomState(1)).fit(X, y)
    np.testing.assert_array_equal(same.predict(X), regressor.predict(X))
    assert (other.predict(X) != regressor.predict(X)).any()


def test_feature_names_come_from_the_latest_fit(X, y):
    model = quick(bpnn.Regressor).fit(X, y)
    assert list(model.feature_names_in_) == list(X.columns)
    model.fit(X[["heat"]].to_numpy(), y)
    assert model.n_features_in_ == 1
    with pytest.raises(AttributeError):
        _ = model.feature_names_in_
