"""A frame and its CSV file give the same model and predictions, whatever its columns' types."""

import datetime
import decimal
import io
import json
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from conftest import quick, run

import bpnn

ROWS = 60
draw = np.random.default_rng(0)
numbers = pd.Series(draw.normal(size=ROWS).round(3))
counts = pd.Series(draw.integers(0, 9, ROWS))
words = pd.Series(draw.choice(["yew", "oak", " elm", "grün", "NA"], ROWS), dtype=object)
times = pd.Series(pd.Timestamp("1961-01-01") + pd.to_timedelta(draw.integers(0, 9e7, ROWS), "s"))
is_gap = pd.Series(np.arange(ROWS) % 7 == 3)
target = (numbers + counts / 3 + (words == "oak")).rename("y")


def gappy(column, dtype):
    return column.astype(dtype).mask(is_gap)


def objects(*values):
    return pd.Series([values[i % len(values)] for i in counts], dtype=object)


COLUMNS = {
    "int8": counts.astype("int8"),
    "uint64": counts.astype("uint64"),
    "long codes": counts + 2**60,
    "nullable long codes": gappy(counts + 2**60, "Int64"),
    "float32": gappy(numbers, "float32"),
    "sentinel": numbers.mask(is_gap, -999.9).astype("float32"),
    "infinity": numbers.mask(is_gap, np.inf),
    "bool": counts > 4,
    "boolean": gappy(counts > 4, "boolean"),
    "Int64": gappy(counts, "Int64"),
    "Float32": gappy(numbers, "Float32"),
    "Float64": gappy(numbers, "Float64"),
    "object": words.mask(is_gap, None),
    "str": gappy(words, "str"),
    "string": gappy(words, "string"),
    "units": counts.astype(str) + " kg",
    "many categories": "shop " + (counts * 5 + words.str.len()).astype(str),
    "category": gappy(words, pd.CategoricalDtype(["unused", *words.unique()[::-1]])),
    "seconds": gappy(times, "datetime64[s]"),
    "nanoseconds": gappy(times + pd.Timedelta(123, "ms"), "datetime64[ns]"),
    "sorted dates": times.dt.normalize().sort_values(ignore_index=True),
    "zone": (times + pd.DateOffset(years=50)).dt.tz_localize("UTC").dt.tz_convert("Europe/Paris"),
    "western zone": times.mask(is_gap).dt.tz_localize("-03:30"),
    "date": times.dt.date.mask(is_gap, None),
    "time": times.dt.time,
    "decimal": numbers.map(lambda number: decimal.Decimal(str(number))),
    "mixed": objects(1, 2.5, "3", None, np.nan, pd.NA, pd.NaT, 7, "<1"),
    "mixed labels": objects("a", True, 1, "b", None, "c", datetime.date(2020, 1, 1)),
    "arrow int": gappy(counts, pd.ArrowDtype(pa.int32())),
    "arrow double": gappy(numbers, pd.ArrowDtype(pa.float64())),
    "arrow bool": gappy(counts > 4, pd.ArrowDtype(pa.bool_())),
    "arrow string": gappy(words, pd.ArrowDtype(pa.string())),
    "arrow timestamp": gappy(times, pd.ArrowDtype(pa.timestamp("us"))),
    "arrow date": gappy(times.dt.date, pd.ArrowDtype(pa.date32())),
}


def saved(model):
    model.save("python.json")
    return json.loads(Path("python.json").read_text())


def saved_by_fit_table(table, *options):
    table.to_csv("table.csv", index=False)
    run("fit_table", "table.csv", "--effort", 0.05, "--threads", 1, "--no-plots", *options)
    return json.loads(Path("model.json").read_text())


def predicted_by_predict_table(model_file):
    text = run("predict_table", model_file, "table.csv")
    return pd.read_csv(io.StringIO(text), float_precision="round_trip")


@pytest.mark.parametrize("kind", COLUMNS)
def test_each_type_of_column(kind):
    X = pd.DataFrame({"a": COLUMNS[kind], "b": numbers[::-1].to_numpy()})
    model = quick(bpnn.Regressor).fit(X, target)
    assert saved(model) == saved_by_fit_table(X.assign(y=target), "--target", "y")
    assert "a" in model.summary_.importance
    expected = predicted_by_predict_table("python.json")["y"]
    np.testing.assert_allclose(model.predict(X), expected, rtol=1e-12, atol=1e-12)


def test_weights_groups_and_several_targets(X, y):
    Y = pd.DataFrame({"sold": y.mask(y < 2), "twice": 2 * y.mask(y < 1)})
    weights, shops = np.arange(len(y)) % 3, np.arange(len(y)) % 17
    model = quick(bpnn.Regressor).fit(X, Y, sample_weight=weights, groups=shops)
    options = ["--target", "sold", "--target", "twice", "--weight", "w", "--group", "g"]
    assert saved(model) == saved_by_fit_table(X.join(Y).assign(w=weights, g=shops), *options)
    assert model.summary_.held_out_rows == list(np.flatnonzero((weights > 0) & (y >= 1)))
    assert model.predict(X).shape == Y.shape


def test_options_mean_what_those_of_fit_table_do(X, y):
    X["damp"] = X["damp"].fillna(-200)
    X["day"] = (X["day"] + pd.offsets.MonthBegin()).dt.strftime("%d/%m/%Y")
    model = quick(
        bpnn.Regressor,
        increasing=[0],
        drop="wood",
        missing=[-200],
        date_order="day_first",
        bounds=(0, None),
        layers=[4],
        networks=2,
        random_state=5,
    ).fit(X, y)
    options = (
        "--target sold --increasing heat --drop wood --missing -200 --date-order day-first "
        "--bounds 0: --layers 4 --networks 2 --seed 5"
    )
    assert saved(model) == saved_by_fit_table(X.join(y), *options.split())


@pytest.mark.parametrize("labels", [("b", "a", "c"), (10, 9, -1), (2.0, 1.0), (True, False)])
def test_each_side_opens_the_others_classifier(X, y, labels):
    classes = pd.Series(np.array(labels)[(y // 3).astype(int) % len(labels)], name="kind")
    model = quick(bpnn.Classifier).fit(X, classes)
    assert saved(model) == saved_by_fit_table(X.join(classes), "--target", "kind", "--classify")
    loaded = bpnn.load("model.json")
    assert loaded.classes_.tolist() == model.classes_.tolist() == sorted(labels)
    columns = [f"probability of {label}" for label in loaded.classes_]
    expected = predicted_by_predict_table("python.json")[columns]
    np.testing.assert_allclose(loaded.predict_proba(X), expected, atol=1e-12)
    np.testing.assert_array_equal(loaded.predict(X), model.predict(X))


def test_categorical_of_numbers_holds_categories():
    X = pd.DataFrame({"a": gappy(counts, pd.CategoricalDtype(range(20))), "b": numbers})
    expected = saved_by_fit_table(X.assign(y=target), "--target", "y", "--categorical", "a")
    assert saved(quick(bpnn.Regressor).fit(X, target)) == expected


@pytest.mark.parametrize("dtype", ["timedelta64[ms]", pd.ArrowDtype(pa.duration("us"))])
def test_durations_are_seconds(dtype):
    X = pd.DataFrame({"a": gappy(pd.to_timedelta(counts, "min"), dtype)})
    model = quick(bpnn.Regressor).fit(X, target)
    np.testing.assert_array_equal(model.encode(X)[:, 0], gappy(60 * counts, float))


def test_times_in_another_zone_are_converted():
    X = pd.DataFrame({"a": COLUMNS["zone"]})
    model = quick(bpnn.Regressor).fit(X, target)
    in_tokyo = X.assign(a=X["a"].dt.tz_convert("Asia/Tokyo"))
    np.testing.assert_array_equal(model.encode(in_tokyo), model.encode(X))


def test_model_without_a_zone_reads_the_local_clock():
    X = pd.DataFrame({"a": COLUMNS["zone"]})
    local = X.assign(a=X["a"].dt.tz_localize(None))
    model = quick(bpnn.Regressor).fit(local, target)
    np.testing.assert_array_equal(model.encode(X), model.encode(local))


@pytest.mark.parametrize("zone", [None, "Europe/Paris"])
def test_times_that_were_fitted_as_categories_are_predicted(zone):
    days = pd.date_range("2024-03-01 08:00", periods=3, tz=zone)
    X = pd.DataFrame({"a": days[np.arange(len(target)) % 3]})
    model = quick(bpnn.Regressor).set_params(categorical=["a"]).fit(X, target)
    np.testing.assert_array_equal(model.encode(X[:3]), np.eye(3))


def test_polars_gives_the_model_of_pandas():
    kinds = ["Int64", "nullable long codes", "float32", "boolean", "category", "zone", "date"]
    X = pd.DataFrame({f"x{c}": COLUMNS[kind] for c, kind in enumerate(kinds)})
    model = quick(bpnn.Regressor).fit(pl.from_pandas(X), pl.from_pandas(target))
    assert saved(model) == saved(quick(bpnn.Regressor).fit(X, target))
    np.testing.assert_array_equal(model.predict(pl.from_pandas(X)), model.predict(X))


def test_columns_are_matched_by_name(regressor, X):
    expected = regressor.predict(X)
    np.testing.assert_array_equal(regressor.predict(X.assign(more="x").iloc[:, ::-1]), expected)
    np.testing.assert_array_equal(regressor.predict(X.rename(columns=str.upper)), expected)
    np.testing.assert_array_equal(regressor.predict(X.to_numpy()), expected)
    with pytest.raises(ValueError, match='no column is named "wood"'):
        regressor.predict(X.drop(columns="wood"))


def test_names_that_are_no_text(regressor, X, y):
    X.columns = [3, 2020, ("a", 1), 0]
    model = quick(bpnn.Regressor).fit(X, y)
    np.testing.assert_array_equal(model.predict(X.iloc[:, ::-1]), regressor.predict(X.to_numpy()))


def test_duplicate_names_are_refused(regressor, X, y):
    twice = pd.concat([X, X[["heat"]]], axis=1)
    with pytest.raises(ValueError, match='2 columns are named "heat"'):
        quick(bpnn.Regressor).fit(twice, y)
    with pytest.raises(ValueError, match='2 columns are named "heat"'):
        regressor.predict(twice)


def test_target_named_like_a_column(regressor, X, y):
    model = quick(bpnn.Regressor).fit(X, y.rename("heat"))
    np.testing.assert_array_equal(model.predict(X), regressor.predict(X))


def test_arrays_need_no_pandas():
    program = (
        "import sys; sys.modules['pandas'] = None; import bpnn\n"
        "X = [[i, 'ab'[i % 2], None if i % 5 == 0 else i % 3] for i in range(30)]\n"
        "print(bpnn.Regressor(effort=0.05).fit(X, range(30)).predict([[7, 'b', None]])[0])"
    )
    assert float(run(sys.executable, "-c", program)) == pytest.approx(7, abs=0.1)


@pytest.mark.parametrize("index", ["day", ["wood", "day"]])
def test_an_index_with_dates_is_used_as_columns(X, y, index):
    indexed = X.set_index(index)
    model = quick(bpnn.Regressor).fit(indexed, y)
    as_columns = indexed.reset_index()[[*indexed.columns, *indexed.index.names]]
    expected = quick(bpnn.Regressor).fit(as_columns, y).predict(X)
    assert np.array_equal(model.predict(indexed), expected)
    assert np.array_equal(model.predict(X), expected)


def test_one_sample_may_be_a_dict_or_a_row_with_its_date_in_the_index(X, y):
    model = quick(bpnn.Regressor).fit(X.set_index("day"), y)
    expected = pytest.approx(model.predict(X[:1]))
    assert model.predict(X.iloc[0].to_dict()) == expected
    assert model.explain(X.set_index("day").iloc[0]).prediction == expected


def test_a_monotonic_column_is_kept_even_if_it_looks_like_a_row_number(X, y):
    X["index"] = np.arange(len(X))
    model = quick(bpnn.Regressor, increasing="index", date_order="day-first").fit(X, y)
    assert "index" in model.summary_.importance
