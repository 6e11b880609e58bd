"""Saves graphs of a given number of ops: python models.py onnx|paddle OPS FOLDER

Paddle 2 saves protobuf and Paddle 3 JSON. A chain is as deep as it can be, and every fourth op
is one that Summa leaves opaque. A fan is as wide, with an input, a weight and an output for every
two ops.
"""

import importlib
import sys
from pathlib import Path
from typing import Any

import numpy as np

WIDTH = 300


def save_onnx(shape: str, ops: int, folder: Path) -> None:
    onnx = importlib.import_module("onnx")
    helper = onnx.helper
    nodes, weights = [], []
    if shape == "chain":
        inputs, outputs = ["v0"], [f"v{ops}"]
        for i in range(ops):
            kind = ["ReduceMean", "Sub", "Tanh", "Sin"][i % 4]
            operands = [f"v{i - 1}", f"v{i}"] if kind == "Sub" else [f"v{i}"]
            axes = {"axes": [1]} if kind == "ReduceMean" else {}
            nodes.append(helper.make_node(kind, operands, [f"v{i + 1}"], **axes))
    else:
        inputs, outputs = ([f"{letter}{i}" for i in range(ops // 2)] for letter in "xy")
        for x, y in zip(inputs, outputs, strict=True):
            weights.append(onnx.numpy_helper.from_array(np.ones(WIDTH, "float32"), f"{x}.w"))
            nodes.append(helper.make_node("Mul", [x, f"{x}.w"], [f"{x}.product"]))
            nodes.append(helper.make_node("ReduceMean", [f"{x}.product"], [y], axes=[1]))

    def ports(names: list[str], width: int) -> list[Any]:
        return [helper.make_tensor_value_info(name, 1, ["batch", width]) for name in names]

    results = ports(outputs, WIDTH if shape == "chain" else 1)
    graph = helper.make_graph(nodes, shape, ports(inputs, WIDTH), results, weights)
    model = helper.make_model(graph, opset_imports=[helper.make_opsetid("", 17)], ir_version=8)
    onnx.save(model, folder / "model.onnx")


def save_paddle(shape: str, ops: int, folder: Path) -> None:
    paddle = importlib.import_module("paddle")
    paddle.enable_static()
    static = paddle.static
    program, startup = static.Program(), static.Program()
    with static.program_guard(program, startup):
        count = 1 if shape == "chain" else ops // 2
        inputs = [static.data(f"x{i}", [-1, WIDTH]) for i in range(count)]
        if shape == "chain":
            (x,) = inputs
            for _ in range(ops // 4):
                x = paddle.sin(paddle.tanh(x - paddle.mean(x, 1, keepdim=True)))
            outputs = [x]
        else:
            outputs = [paddle.mean(x * x, 1) for x in inputs]
    executor = static.Executor(paddle.CPUPlace())
    static.save_inference_model(str(folder / "model"), inputs, outputs, executor, program=program)


def main() -> None:
    framework, ops, root = sys.argv[1:]
    for shape in ("chain", "fan"):
        folder = Path(root, shape)
        folder.mkdir(parents=True)
        (save_onnx if framework == "onnx" else save_paddle)(shape, int(ops), folder)


if __name__ == "__main__":
    main()
