"""Reads Google Benchmark's JSON."""

import json
import re
from collections import defaultdict
from pathlib import Path
from statistics import median

SECONDS = {"ns": 1e-9, "us": 1e-6, "ms": 1e-3, "s": 1.0}
COUNTERS = ("flops", "accuracy", "rmse")


def read(path: Path) -> dict[str, dict[str, float]]:
    """Each benchmark's medians. `ns` is the time for a sample or, failing that, an iteration."""
    runs: dict[str, dict[str, list[float]]] = defaultdict(lambda: defaultdict(list))
    for run in json.loads(path.read_text(encoding="utf-8"))["benchmarks"]:
        if run.get("run_type") == "aggregate" or run.get("error_occurred"):
            continue
        figures = runs[re.sub(r"/(real_time|iterations:\d+|repeats:\d+)", "", run["name"])]
        if "items_per_second" in run:
            figures["ns"].append(1e9 / run["items_per_second"])
        else:
            figures["ns"].append(1e9 * run["cpu_time"] * SECONDS[run["time_unit"]])
        for counter in COUNTERS:
            if counter in run:
                figures[counter].append(run[counter])
    return {name: {key: median(all_) for key, all_ in run.items()} for name, run in runs.items()}
