"""Evaluates model files by the steps of docs/model-format.md alone, without bpnn.

Usage: evaluate.py LEVEL NAME...
It reads NAME.json and NAME.rows, and prints each result as NAME.label=value.
"""

import base64
import json
import math
import struct
import sys
from collections.abc import Callable
from pathlib import Path
from statistics import NormalDist
from typing import Any

Object = dict[str, Any]


def clamp(value: float, low: float, high: float) -> float:
    return max(low, min(high, value))


ACTIVATIONS: dict[str, Callable[[float], float]] = {
    "linear": lambda z: z,
    "tanh": math.tanh,
    "sigmoid": lambda z: 1 / (1 + math.exp(-z)),
    "relu": lambda z: max(z, 0),
    "leaky_relu": lambda z: max(z, z / 100),
    "silu": lambda z: z / (1 + math.exp(-z)),
    "gelu": lambda z: z * (1 + math.erf(z / math.sqrt(2))) / 2,
}


def numbers(stored: str | list[float]) -> list[float]:
    if isinstance(stored, str):
        return [value for (value,) in struct.iter_unpack("<f", base64.b64decode(stored))]
    return stored


def matrix(stored: str | list[list[float]], rows: int) -> list[list[float]]:
    if isinstance(stored, str):
        values = numbers(stored)
        width = len(values) // rows
        return [values[r * width : (r + 1) * width] for r in range(rows)]
    return stored


def look_up(table: Object, u: float) -> list[float]:
    knots = table["knots"]
    values = matrix(table["values"], len(knots))
    u = clamp(u, knots[0], knots[-1])
    i = next(i for i in range(len(knots) - 1) if u <= knots[i + 1])
    t = (u - knots[i]) / (knots[i + 1] - knots[i])
    return [a + t * (b - a) for a, b in zip(values[i], values[i + 1], strict=True)]


def features(item: Object, x: list[float]) -> list[float]:
    v = x[item["input"]]
    missing = math.isnan(v)
    if item.get("log_from", 0) > 0:
        v /= item["log_from"]
        v = math.log(v) if v > 1 else v - 1
    u = 0 if missing else (v - item.get("centre", 0)) / item.get("scale", 1)
    result = [u / math.hypot(1, u / 3) if item.get("clipped") else u]
    if item.get("marks_gaps"):
        result.append(1 if missing else 0)
    if "table" in item:
        result += look_up(item["table"], u)
    return result


def rows_named(embedding: Object, x: list[float]) -> list[list[float]]:
    width, first = embedding["width"], embedding["input"]
    values = numbers(embedding.get("values", []))
    values = values or [float(i == k) for i in range(width) for k in range(width)]
    positions = x[first : first + embedding.get("count", 1)]
    starts = [math.floor(p + 0.5) * width for p in positions if not math.isnan(p)]
    return [values[start : start + width] for start in starts if 0 <= start < len(values)]


def with_offsets(offsets: Object, row: list[float], mean: list[float]) -> list[float]:
    moved = [
        y * math.exp(o) if multiplies else y + o
        for y, o, multiplies in zip(mean, row, offsets["multiplies"], strict=True)
    ]
    return [y / sum(moved) for y in moved] if offsets.get("normalises") else moved


def contributions(networks: list[Object], x: list[float]) -> list[tuple[int, float, float]]:
    """Each output of each network, as (output, share, value)."""
    result = []
    for network in networks:
        a = [feature for item in network["inputs"] for feature in features(item, x)]
        for item in network.get("embeddings", []):
            a += [sum(row[k] for row in rows_named(item, x)) for k in range(item["width"])]
        for layer in network["layers"]:
            f = ACTIVATIONS[layer["activation"]]
            biases = numbers(layer["biases"])
            a = [
                f(bias + sum(w * v for w, v in zip(row, a, strict=True)))
                for row, bias in zip(matrix(layer["weights"], len(biases)), biases, strict=True)
            ]
        if network.get("softmax"):
            powers = [math.exp(z - max(a)) for z in a]
            a = [power / sum(powers) for power in powers]
        for target, z in zip(network["targets"], a, strict=True):
            value = move(target.get("offset", 0), target.get("scale", 1) * z, target)
            result.append((target["output"], target["share"], value))
    return result


def move(start: float, step: float, item: Object) -> float:
    return start * math.exp(clamp(step, -40, 40)) if item.get("logarithm") else start + step


def total(given: list[tuple[int, float, float]], k: int) -> float:
    return sum(share * value for output, share, value in given if output == k)


def limit(model: Object, values: list[float]) -> list[float]:
    result = list(values)
    for item in model.get("bounds", []):
        k = item["output"]
        if not math.isnan(result[k]):
            result[k] = clamp(result[k], item.get("low", -math.inf), item.get("high", math.inf))
    return result


def columns(model: Object, x: list[float]) -> list[tuple[Object, list[float]]]:
    """Each item of the domain, with the inputs that it checks."""
    result = []
    for column in model.get("domain", []):
        count = column.get("categories", 1)
        result.append((column, x[:count]))
        x = x[count + column.get("further", 0) :]
    return result


def is_withheld(model: Object, x: list[float]) -> bool:
    if model.get("guesses_gaps"):
        return False
    if "domain" in model:
        x = [
            v
            for column, values in columns(model, x)
            if not column["had_gaps"] and not column.get("is_position")
            for v in values
        ]
    return any(math.isnan(v) for v in x)


def novelty(column: Object, values: list[float], extrapolation: float) -> float | None:
    """None for a column that is not outside the range."""
    v = values[0]
    if not any(v > 0 for v in values) if "categories" in column else math.isnan(v):
        return None if column["had_gaps"] else 1
    if "categories" in column:
        return None
    low, middle, high = column["range"]
    if low <= v <= high:
        return None
    end: float = low if v < low else high
    return 0 if end == middle else extrapolation * (v - end) / float(end - middle)


def score(scores: list[float], level: float) -> float:
    n = len(scores)
    rank = math.ceil(level * (n + 1))
    if rank <= n:
        return scores[rank - 1]
    quantile = NormalDist().inv_cdf
    return scores[-1] * quantile((1 + level) / 2) / quantile((1 + n / (n + 1)) / 2)


def evaluate(model: Object, x: list[float], level: float) -> dict[str, list[float]]:
    given = contributions(model["networks"], x)
    mean = [total(given, k) for k in range(model["outputs"])]
    offsets = model.get("offsets", {})
    known = rows_named(offsets["table"], x) if offsets else []
    y = limit(model, with_offsets(offsets, known[0], mean) if known else mean)
    result = {"y": y}
    intervals = model.get("intervals", {})
    novelties = [novelty(*pair, intervals.get("extrapolation", 0)) for pair in columns(model, x)]
    if intervals:
        noises = contributions(intervals.get("networks", []), x + y)
        result |= {"lower": [], "upper": []}
        for k, item in enumerate(intervals["outputs"]):
            spread = math.sqrt(total([(o, s, (v - mean[k]) ** 2) for o, s, v in given], k))
            factor = offsets["narrowing"][k] if known else 1
            sigma = math.hypot(
                factor * (item["noise"] + total(noises, k)),
                factor * item["spread_weight"] * spread / (y[k] if item["logarithm"] else 1),
                *(worth * (n or 0) for worth, n in zip(item["worth"], novelties, strict=True)),
            )
            reach = score(item["scores"], level) * sigma
            result["lower"].append(move(y[k], -reach, item))
            result["upper"].append(move(y[k], reach, item))
        result = {label: limit(model, values) for label, values in result.items()}
    if is_withheld(model, x):
        result = {label: [math.nan] * len(y) for label in result}
    return result | {"outside": [int(any(n is not None for n in novelties))]}


def main() -> None:
    for name in sys.argv[2:]:
        model = json.loads(Path(f"{name}.json").read_text(encoding="utf-8"))
        for line in Path(f"{name}.rows").read_text().splitlines():
            x = [float(field) for field in line.split()]
            for label, values in evaluate(model, x, float(sys.argv[1])).items():
                print(*(f"{name}.{label}={value!r}" for value in values))


if __name__ == "__main__":
    main()
