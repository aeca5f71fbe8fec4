"""Checks ONNX files with ONNX's checker, and evaluates them in onnxruntime and OpenCV.

Usage: run.py NAME...
It reads NAME.onnx and NAME.rows, and prints each result as NAME.label=value, and OpenCV's as
NAME.opencv.label=value.
"""

import json
import sys

import cv2
import numpy as np
import onnx
import onnxruntime

LABELS = {"outputs": "y", "lower": "lower", "upper": "upper"}


def run(name: str) -> None:
    model = onnx.load(f"{name}.onnx")
    onnx.checker.check_model(model, full_check=True)
    assert all(node.domain == "" for node in model.graph.node), "only standard operators"
    for entry in model.metadata_props:
        print(f"{name}.{entry.key}:", json.dumps(json.loads(entry.value)))

    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    session = onnxruntime.InferenceSession(f"{name}.onnx", options, ["CPUExecutionProvider"])
    rows = np.loadtxt(f"{name}.rows", dtype=np.float32, ndmin=2)
    results = session.run(None, {"inputs": rows})
    for output, values in zip(session.get_outputs(), results, strict=True):
        assert list(values.shape) == [len(rows), output.shape[1]]
        print(*(f"{name}.{LABELS[output.name]}={float(value)!r}" for value in values.flat))
    for count in (0, 1):
        for values, whole in zip(session.run(None, {"inputs": rows[:count]}), results, strict=True):
            assert values.shape == whole[:count].shape

    net = cv2.dnn.readNetFromONNX(f"{name}.onnx")
    names = [output.name for output in session.get_outputs()]
    for part in (rows[:1], rows[1:]):
        net.setInput(part)
        for label, values in zip(names, net.forward(names), strict=True):
            print(*(f"{name}.opencv.{LABELS[label]}={float(value)!r}" for value in values.flat))


if __name__ == "__main__":
    for argument in sys.argv[1:]:
        run(argument)
