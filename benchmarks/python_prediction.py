"""Times predicting 100,000 rows from Python, as a ratio to the same from C++."""

import argparse
import os
import subprocess
import tempfile
import time
from pathlib import Path

import numpy as np
import pandas as pd

import bpnn

ROWS = 100_000
# OpenBLAS's threads spin for a while after a program starts, which would count against C++.
ENV = os.environ | {"OPENBLAS_NUM_THREADS": "1"}


def simulated(rows: int, numbers: int, extra: str) -> tuple[pd.DataFrame, "pd.Series[float]"]:
    """Numbers, and with an `extra` also a date or a zoned time, 3 woods and 50 stores."""
    draw = np.random.default_rng(rows)
    X = pd.DataFrame(draw.normal(size=(rows, numbers)).round(4)).add_prefix("x")
    y = np.sin(2 * X["x0"]) + X["x1"] * X["x2"] + draw.normal(0, 0.2, rows)
    if extra:
        days, stores = draw.integers(0, 1000, rows), draw.integers(0, 50, rows)
        X["day"] = np.datetime64("2020-01-01") + days
        if extra == "zone":
            X["day"] += pd.to_timedelta(draw.integers(0, 86_400, rows), "s")
            X["day"] = X["day"].dt.tz_localize("UTC").dt.tz_convert("Europe/Paris")
        X["wood"] = draw.choice(["oak", "elm", "yew"], rows)
        X["store"] = [f"S{store}" for store in stores]
        y += days % 7 / 5 + stores % 7 / 5
    return X, y


def report(program: Path, folder: Path, name: str, model: bpnn.Regressor, X: pd.DataFrame) -> None:
    model.save(folder / "model.json")
    X.to_csv(folder / "table.csv", index=False)
    given = np.ascontiguousarray(X) if name.startswith("array") else X
    runs = []
    for _ in range(9):
        printed = subprocess.check_output([program, "model.json", "table.csv"], cwd=folder, env=ENV)
        start = time.process_time()
        model.predict(given)
        runs.append([time.process_time() - start, *map(float, printed.split())])
    python, ready, typed = np.min(runs, axis=0)
    print(f"{name:32}{1000 * python:10.0f}{python / ready:16.2f}{python / typed:16.2f}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("program", type=Path, help="predict_rows, from the preset benchmarks")
    parser.add_argument("--effort", type=float, default=1, help="of the fits")
    arguments = parser.parse_args()
    print(f"{'':32}{'CPU ms':>10}{'/ ready inputs':>16}{'/ typed columns':>16}")
    for name, rows, numbers, extra in [
        ("array of 4 numbers", 300, 4, ""),
        ("array of 16 numbers", 5000, 16, ""),
        ("frame of 16 numbers", 5000, 16, ""),
        ("frame with a date and text", 5000, 4, "date"),
        ("frame with zoned times and text", 5000, 4, "zone"),
    ]:
        model = bpnn.Regressor(effort=arguments.effort, n_jobs=1)
        model.fit(*simulated(rows, numbers, extra))
        with tempfile.TemporaryDirectory() as folder:
            X = simulated(ROWS, numbers, extra)[0]
            report(arguments.program.resolve(), Path(folder), name, model, X)


if __name__ == "__main__":
    main()
