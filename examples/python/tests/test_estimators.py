import datetime
import io
import warnings
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from conftest import quick, run, simulated_sales

import bpnn


def test_summary_and_intervals_hold_on_new_rows(regressor):
    X, y = simulated_sales(2000, 2)
    lower, upper = regressor.predict_interval(X, 0.9)
    assert np.mean((lower <= y) & (y <= upper)) == pytest.approx(0.9, abs=0.06)
    error = np.sqrt(np.mean((regressor.predict(X) - y) ** 2))
    assert regressor.summary_.error == pytest.approx(error, rel=0.25)


def test_summary_tells_what_was_decided(X, y):
    model = quick(bpnn.Regressor).fit(X.assign(id=range(len(X))), y.mask(y.index == 4))
    assert str(model.summary_).startswith("held-out RMSE")
    for part in ['Left out "id"', "Left out 1 row without a target", 'Read "day" as dates']:
        assert part in str(model.summary_)
        assert any(part in notice for notice in model.summary_.notices)
    assert list(model.summary_.importance)[:2] == ["heat", "wood"]
    assert model.feature_importances_[[0, 4]].tolist() == [model.summary_.importance["heat"], 0]


def test_guesses_are_warned_of_as_predict_table_words_them(regressor, X):
    X = X[:6].astype({"damp": object})
    X.loc[0, "wood"], X.loc[1, "heat"], X.loc[2, "heat"] = "ash", np.nan, np.inf
    X.loc[3, "damp"], X.loc[4, "heat"] = "wet", 99.5
    with pytest.warns(bpnn.GuessWarning, match='4 of 6 rows(.|\n)*category "ash"') as caught:
        predicted = regressor.predict(X)
    assert caught[0].filename == __file__
    regressor.save("model.json")
    X.to_csv("table.csv", index=False)
    expected = pd.read_csv(io.StringIO(run("predict_table", "model.json", "table.csv")))
    np.testing.assert_allclose(predicted, expected["sold"])
    assert regressor.messages(X) == list(expected["message"].fillna(""))
    assert list(regressor.outside_range(X)) == list(expected["outside range"] == "yes")


@pytest.mark.parametrize("unusual", [5, 50, -999, np.nan, np.inf])
def test_an_array_is_predicted_as_its_frame_is(X, y, unusual):
    X = X[["heat", "damp"]].copy()
    model = quick(bpnn.Regressor).fit(X, y)
    X.loc[3, "heat"] = unusual
    with warnings.catch_warnings(record=True, action="always") as caught:
        np.testing.assert_array_equal(model.predict(X.to_numpy()), model.predict(X))
    assert len(caught) == (0 if unusual in (5, 50) else 2)


def test_explanations_add_up(regressor, X):
    why = regressor.explain(X[:5])
    np.testing.assert_allclose(why.values.sum(1) + why.baseline, regressor.predict(X[:5]), 1e-5)
    row = X.iloc[0]
    against = regressor.explain(row, baseline=X[:1].assign(heat=row["heat"] - 2))
    assert dict(zip(against.columns, against.values[0], strict=True)) == pytest.approx(
        {"heat": 2, "wood": 0, "day": 0, "damp": 0}, abs=0.3
    )
    assert "heat" in str(against)


@pytest.mark.parametrize(
    "labels",
    [
        np.array(["9", "10", "NA"]),
        np.array(["9", "10", "8"]),
        np.array([2**62 + 1, 2**62, 5]),
        np.array([datetime.date(2020, month, 1) for month in (3, 1, 2)]),
        pd.Categorical(["low", "high", "mid"], ["mid", "low", "high", "unused"]),
    ],
)
def test_probabilities_follow_the_sorted_labels(X, labels):
    y = pd.Series(labels[X["wood"].factorize()[0]])
    model = quick(bpnn.Classifier).fit(X, y)
    assert list(model.classes_) == sorted(labels)
    assert list(model.predict(X)) == list(y)
    assert list(model.classes_[model.predict_proba(X).argmax(1)]) == list(y)
    held_out = model.classes_[model.summary_.held_out_predictions.argmax(1)]
    assert list(held_out) == list(y[model.summary_.held_out_rows])
    why = model.explain(X[:2])
    np.testing.assert_allclose(why.prediction, model.predict_proba(X[:2]), atol=1e-6)


def test_classes_that_the_library_joins_or_leaves_out_get_no_probability(X):
    y = X["wood"].mask(X.index == X["wood"].eq("oak").idxmax(), "OAK")
    model = quick(bpnn.Classifier).fit(X, y, sample_weight=(y != "elm").astype(float))
    assert list(model.classes_) == ["OAK", "elm", "oak", "yew"]
    assert list(model.predict_proba(X[y != "elm"]).any(0)) == [False, False, True, True]
    assert 'read "OAK" as "oak"' in str(model.summary_)


def test_rows_without_a_label_are_left_out(X, y):
    model = quick(bpnn.Classifier).fit(X, (y > 6).astype("Int64").mask(y.index < 5))
    assert model.summary_.rows == len(y) - 5
    assert model.classes_.dtype.kind == "i"
    assert list(model.fit(X, ["b", np.nan, "a", "a"] * 50).classes_) == ["a", "b"]


def test_truth_values_count_as_numbers(X, y):
    truth = quick(bpnn.Regressor).fit(X, y > 6, sample_weight=y > 1)
    numbers = quick(bpnn.Regressor).fit(X, 1.0 * (y > 6), sample_weight=1.0 * (y > 1))
    np.testing.assert_array_equal(truth.predict(X), numbers.predict(X))


def test_monotonic_holds_against_the_data(X, y):
    model = quick(bpnn.Regressor, monotonic=[-1, 0, 0, 0]).fit(X, y)
    sweep = X.iloc[[0] * 20].assign(heat=np.linspace(0, 10, 20))
    assert (np.diff(model.predict(sweep)) <= 0).all()


def test_a_loaded_model_takes_the_array_that_it_was_fitted_to(X, y):
    array = np.column_stack([np.full(len(X), np.nan), X["heat"], X["damp"]])
    model = quick(bpnn.Regressor).fit(array, y)
    model.save("model.json")
    np.testing.assert_array_equal(bpnn.load("model.json").predict(array), model.predict(array))


@pytest.mark.parametrize("integer", [False, True])
def test_c_export_predicts_the_same(X, y, integer):
    model = quick(bpnn.Regressor, max_parameters=200).fit(X[["heat"]], y)
    size = model.export_c("m.h", name="m", integer=integer)
    if integer:
        body = """int32_t x[] = {4 * pow(10, -m_input_exponent(0))}, y[1];
            m_predict(x, y); printf("%f", y[0] * pow(10, m_output_exponent(0)));"""
    else:
        body = 'double x[] = {4}, y[1]; m_predict(x, y); printf("%f", y[0]);'
    includes = '#include <math.h>\n#include <stdio.h>\n#include "m.h"\n'
    Path("main.c").write_text(f"{includes}int main(void) {{ {body} }}")
    run("cc", "main.c", "-lm", "-o", "main")
    tolerance = 1e-5 + size.error * y.std()
    assert float(run("./main")) == pytest.approx(model.predict([[4]])[0], abs=tolerance)


def test_onnx_export_is_that_of_fit_table(regressor, X, y):
    regressor.export_onnx("python.onnx", level=0.8)
    X.join(y).to_csv("table.csv", index=False)
    options = "--target sold --effort 0.05 --no-plots --export-onnx program.onnx --level 0.8"
    run("fit_table", "table.csv", *options.split())
    assert Path("python.onnx").read_bytes() == Path("program.onnx").read_bytes()


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"effort": 0}, "effort: expected 0.01 to 100, got 0"),
        ({"increasing": "wood"}, "categories, which have no order"),
        ({"drop": "colour"}, 'no column is named "colour"'),
        ({"drop": [4]}, "expected a column from 0 to 3"),
        ({"drop": [False, True, False, False]}, "got False"),
        ({"networks": -1}, "networks: cannot be -1"),
        ({"method": "newton"}, "method: expected one of"),
        ({"monotonic": [1]}, "for each column"),
    ],
)
def test_bad_options_are_value_errors(X, y, options, words):
    with pytest.raises(ValueError, match=words):
        quick(bpnn.Regressor, **options).fit(X, y)


def test_bad_data_is_a_value_error(regressor, X, y):
    model = quick(bpnn.Regressor)
    with pytest.raises(ValueError, match="use bpnn.Classifier"):
        model.fit(X, X["wood"])
    with pytest.raises(ValueError, match='row 1, column 1: "inf" is not a number'):
        model.fit(X.assign(heat=X["heat"].mask(X.index == 0, np.inf)), y)
    with pytest.raises(ValueError, match="expected a weight of zero or more"):
        model.fit(X, y, sample_weight=-y)
    with pytest.raises(ValueError, match='expected 200 values in "sold"'):
        model.fit(X, y[1:])
    with pytest.raises(ValueError, match='column "heat": "hot" is not a number'):
        regressor.predict(X.assign(heat="hot"))


def test_bad_files_are_os_errors(regressor):
    with pytest.raises(OSError, match="absent.json.*No such file"):
        bpnn.load("absent.json")
    with pytest.raises(OSError, match="absent"):
        regressor.save("absent/model.json")
    Path("broken.json").write_text("{")
    with pytest.raises(OSError, match="not valid JSON"):
        bpnn.load("broken.json")
