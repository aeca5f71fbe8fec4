"""The tests need the installed package, and fit_table and predict_table on the PATH."""

import subprocess

import numpy as np
import pandas as pd
import pytest

import bpnn


def quick(kind, **options):
    return kind(**{"effort": 0.05, "n_jobs": 1, **options})


def run(*command):
    return subprocess.run(
        list(map(str, command)), check=True, capture_output=True, text=True
    ).stdout


def simulated_sales(rows, seed):
    """Heat, wood and the weekend matter, and the noise has a standard deviation of 0.3."""
    draw = np.random.default_rng(seed)
    heat = draw.uniform(0, 10, rows).round(3)
    wood = draw.choice(["oak", "elm", "yew"], rows)
    day = pd.Timestamp("2023-01-01") + pd.to_timedelta(draw.integers(0, 200, rows), "D")
    damp = np.where(draw.random(rows) < 0.1, np.nan, draw.normal(size=rows).round(3))
    sold = heat + 3 * (wood == "oak") + (day.dayofweek >= 5) + draw.normal(0, 0.3, rows)
    frame = pd.DataFrame({"heat": heat, "wood": wood, "day": day, "damp": damp})
    return frame, pd.Series(sold, name="sold")


@pytest.fixture
def X():
    return simulated_sales(200, 1)[0]


@pytest.fixture
def y():
    return simulated_sales(200, 1)[1]


@pytest.fixture(scope="session")
def regressor():
    return quick(bpnn.Regressor).fit(*simulated_sales(200, 1))


@pytest.fixture(autouse=True)
def in_a_new_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
