"""Times fitting and predicting by bpnn, CatBoost and LightGBM, in one run and on one thread each.

All have their defaults, and the split is the first of `accuracy --tables`.
"""

import argparse
import csv
import subprocess
import time
from collections.abc import Callable
from pathlib import Path
from typing import TypeAlias

import catboost
import lightgbm
import pandas as pd

Peer: TypeAlias = catboost.CatBoostRegressor | lightgbm.LGBMRegressor


def cpu_seconds(work: Callable[[], object]) -> float:
    began = time.process_time()
    work()
    return time.process_time() - began


def time_peer(model: Peer, table: pd.DataFrame) -> tuple[float, float]:
    """The seconds of a fit, and the microseconds of predicting one of many rows."""
    inputs = table.drop(columns="target")
    tested = table.index % 5 == 0
    fit = cpu_seconds(lambda: model.fit(inputs[~tested], table["target"][~tested]))
    many = inputs.sample(20_000, replace=True, random_state=0)
    one_thread = {"thread_count": 1} if isinstance(model, catboost.CatBoost) else {}
    predict = min(cpu_seconds(lambda: model.predict(many, **one_thread)) for _ in range(3))
    return fit, 1e6 * predict / len(many)


def time_bpnn(accuracy: Path, folder: Path, name: str) -> tuple[float, float]:
    command = ["taskset", "-c", "0", str(accuracy), "--tables", str(folder), "--only", name]
    lines = subprocess.run(command, check=True, capture_output=True, text=True).stdout.splitlines()
    figures = next(csv.DictReader(lines, delimiter="\t"))
    return float(figures["CPU s"]), float(figures["predict us"])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("accuracy", type=Path, help="the program of that name")
    parser.add_argument("folder", type=Path, help="as for its --tables")
    parser.add_argument("names", nargs="+", help="tables of numbers alone")
    arguments = parser.parse_args()
    print(
        "| Table | Fit, s: bpnn | CatBoost | LightGBM | Predict, µs a row: bpnn | CatBoost |",
        end="",
    )
    print(" LightGBM |\n" + "|---" * 7 + "|")
    for name in arguments.names:
        table = pd.read_csv(arguments.folder / f"{name}.csv")
        peers = [
            catboost.CatBoostRegressor(thread_count=1, verbose=0, allow_writing_files=False),
            lightgbm.LGBMRegressor(n_jobs=1, verbose=-1),
        ]
        times = [time_bpnn(arguments.accuracy, arguments.folder, name)]
        times += [time_peer(peer, table) for peer in peers]
        cells = [f"{own[kind]:.3g}" for kind in (0, 1) for own in times]
        print(f"| {name}, {len(table):,} rows |", " | ".join(cells), "|", flush=True)


if __name__ == "__main__":
    main()
