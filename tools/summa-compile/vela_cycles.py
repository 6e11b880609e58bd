"""Prints the table of docs/tosa.md: Vela's cycles for int8 means, from Summa and from TFLite.

Run it with .venv-tosa/bin/python. It fails unless Vela puts every mean wholly on the NPU.
"""

import argparse
import csv
import importlib
import multiprocessing
import os
import subprocess
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import flatbuffers
import numpy as np
from ethosu.vela import vela

CHIPS = ["ethos-u55", "ethos-u85"]
# The nine means of MnasNet have seven shapes, given as channels and side.
MNASNET = [(72, 28), (120, 28), (480, 14), (672, 14), (672, 7), (960, 7), (1280, 7)]
# Scale and zero point.
INPUT, OUTPUT = (0.05, -5), (0.04, 3)


@dataclass(frozen=True)
class Mean:
    shape: tuple[int, ...]
    axes: tuple[int, ...]
    keep: bool

    @property
    def result(self) -> list[int]:
        kept = [(i, n) for i, n in enumerate(self.shape) if self.keep or i not in self.axes]
        return [1 if i in self.axes else n for i, n in kept]


def write_tosa(mean: Mean, compiler: Path, chip: str, path: Path) -> None:
    x, y = (
        f"tensor<{''.join(f'{n}x' for n in shape)}!quant.uniform<i8:f32, {scale}:{zero}>>"
        for shape, (scale, zero) in [(mean.shape, INPUT), (mean.result, OUTPUT)]
    )
    keep = "keep_dim" if mean.keep else ""
    program = f"""func.func @mean(%x: {x}) -> {y} {{
      %y = summa.reduce_mean %x dim {list(mean.axes)} {keep} : ({x}) -> {y}
      return %y : {y}
    }}"""
    command = [str(compiler), "-", "--target=tosa", f"--npu={chip}", "-o", str(path)]
    subprocess.run(command, input=program, text=True, check=True)


def write_tflite(mean: Mean, path: Path) -> None:
    """One MEAN op, built with the TFLite schema that comes with Vela."""
    builder = flatbuffers.Builder()

    def module(name: str) -> Any:
        return importlib.import_module(f"ethosu.vela.tflite.{name}")

    def enum(name: str, member: str) -> Any:
        return getattr(getattr(module(name), name), member)

    def table(name: str, **fields: Any) -> Any:
        getattr(module(name), f"{name}Start")(builder)
        for field, value in fields.items():
            getattr(module(name), f"{name}Add{field}")(builder, value)
        return getattr(module(name), f"{name}End")(builder)

    def tables(*offsets: Any) -> Any:
        builder.StartVector(4, len(offsets), 4)
        for offset in reversed(offsets):
            builder.PrependUOffsetTRelative(offset)
        return builder.EndVector()

    def numbers(values: Any, dtype: str = "int32") -> Any:
        return builder.CreateNumpyVector(np.array(values, dtype))

    def tensor(name: str, shape: Any, element: str, **fields: Any) -> Any:
        text, kind = builder.CreateString(name), enum("TensorType", element)
        return table("Tensor", Name=text, Shape=numbers(shape), Type=kind, **fields)

    def quantization(scale: float, zero: int) -> Any:
        scales, zeros = numbers([scale], "float32"), numbers([zero], "int64")
        return table("QuantizationParameters", Scale=scales, ZeroPoint=zeros)

    tensors = tables(
        tensor("x", mean.shape, "INT8", Quantization=quantization(*INPUT)),
        tensor("axes", [len(mean.axes)], "INT32", Buffer=1),
        tensor("y", mean.result, "INT8", Quantization=quantization(*OUTPUT)),
    )
    op = table(
        "Operator",
        Inputs=numbers([0, 1]),
        Outputs=numbers([2]),
        BuiltinOptionsType=enum("BuiltinOptions", "ReducerOptions"),
        BuiltinOptions=table("ReducerOptions", KeepDims=mean.keep),
    )
    graph = table(
        "SubGraph", Tensors=tensors, Inputs=numbers([0]), Outputs=numbers([2]), Operators=tables(op)
    )
    code = enum("BuiltinOperator", "MEAN")
    axes = builder.CreateByteVector(np.array(mean.axes, "<i4").tobytes())
    model = table(
        "Model",
        Version=3,
        OperatorCodes=tables(table("OperatorCode", DeprecatedBuiltinCode=code, BuiltinCode=code)),
        Subgraphs=tables(graph),
        Buffers=tables(table("Buffer"), table("Buffer", Data=axes)),
    )
    builder.Finish(model, b"TFL3")
    path.write_bytes(builder.Output())


def run_vela(path: Path, chip: str, log: Path) -> None:
    """For a process of its own, since Vela's native part writes to the descriptors."""
    with log.open("w") as stream:
        for descriptor in (1, 2):
            os.dup2(stream.fileno(), descriptor)
    flags = [f"--accelerator-config={chip}-256", f"--output-dir={path.parent}"]
    sys.exit(vela.main([str(path), *flags]))


def estimate(mean: Mean, chip: str, compiler: Path | None) -> int:
    """Vela's cycles for the file of `compiler`, or without one for a TFLite file."""
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        path, log = folder / ("mean.tosa" if compiler else "mean.tflite"), folder / "log"
        if compiler:
            write_tosa(mean, compiler, chip, path)
        else:
            write_tflite(mean, path)
        process = multiprocessing.get_context("fork").Process(
            None, run_vela, args=(path, chip, log)
        )
        process.start()
        process.join(timeout=600)
        process.kill()
        if process.exitcode != 0 or "CPU operators = 0 " not in log.read_text():
            sys.exit(f"{path.name} of {mean} is not wholly on {chip}:\n{log.read_text()}")
        [summary] = csv.DictReader(next(folder.glob("*summary*.csv")).read_text().splitlines())
        return round(float(summary["cycles_total"]))


def comparisons() -> list[tuple[Mean, Mean]]:
    """Pairs of one mean for Summa and for TFLite."""
    first, last = [], []
    for channels, side in MNASNET:
        keep = channels != 1280
        # Vela leaves a TFLite mean over axes 2 and 3 to the CPU. This is the same, on the NPU.
        merged = Mean((1, channels, side * side), (2,), keep)
        first.append((Mean((1, channels, side, side), (2, 3), keep), merged))
        mean = Mean((1, side, side, channels), (1, 2), keep)
        last.append((mean, mean))
    large = Mean((1, 256, 400), (1, 2), False)
    return [*first, (large, large), *last]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("compiler", type=Path, help="the path of summa-compile")
    compiler = parser.parse_args().compiler
    print("| Input | Axes | U55, Summa | U55, TFLite | U85, Summa | U85, TFLite |")
    print("| --- | --- | ---: | ---: | ---: | ---: |", flush=True)
    for ours, theirs in comparisons():
        cells = ["x".join(map(str, ours.shape)), ", ".join(map(str, ours.axes))]
        for chip in CHIPS:
            cells += [f"{estimate(ours, chip, compiler):,}", f"{estimate(theirs, chip, None):,}"]
        print(f"| {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    main()
