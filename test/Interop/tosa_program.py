"""Builds functions of many ops with their inputs, and takes them through the TOSA tools."""

import subprocess
from dataclasses import dataclass, field

import ml_dtypes
import numpy as np
from program import SummaError, Value, names, types

DTYPES = {
    "i1": np.bool_,
    "i8": np.int8,
    "u8": np.uint8,
    "i16": np.int16,
    "i32": np.int32,
    "i64": np.int64,
    "f16": np.float16,
    "bf16": ml_dtypes.bfloat16,
    "f32": np.float32,
}


def tensor(shape, element):
    return f"tensor<{''.join(f'{n}x' for n in shape)}{element}>"


@dataclass
class Quantized:
    storage: str
    scale: float
    zero_point: int

    def __str__(self):
        return f"!quant.uniform<{self.storage}:f32, {self.scale:.17e}:{self.zero_point}>"

    @property
    def limits(self):
        info = np.iinfo(DTYPES[self.storage])
        return info.min, info.max


@dataclass
class Function:
    """Returns the result of each op that is added with `returned`."""

    arguments: list = field(default_factory=list)
    inputs: list = field(default_factory=list)
    lines: list = field(default_factory=list)
    results: list = field(default_factory=list)
    # For each result, the line that computes it.
    labels: list = field(default_factory=list)

    def argument(self, values, element):
        array = np.asarray(values).astype(DTYPES[getattr(element, "storage", element)])
        self.arguments.append(Value(f"%in{len(self.inputs)}", tensor(array.shape, element)))
        self.inputs.append(array)
        return self.arguments[-1]

    def add(self, text, *result_types, returned=True):
        values = [Value(f"%v{len(self.lines)}_{i}", t) for i, t in enumerate(result_types)]
        self.lines.append(f"{names(values)} = {text}" if values else text)
        if returned:
            self.results += values
            self.labels += [text] * len(values)
        return values[0] if values else None

    def op(self, syntax, operands, *result_types):
        """An op with a functional type. In `syntax`, {} is the operands."""
        signature = f"({types(operands)}) -> ({', '.join(result_types)})"
        return self.add(f"{syntax.format(names(operands))} : {signature}", *result_types)

    def __str__(self):
        arguments = ", ".join(f"{value.name}: {value.type}" for value in self.arguments)
        head = f"func.func @main({arguments}) -> ({types(self.results)}) {{"
        end = f"return {names(self.results)} : {types(self.results)}" if self.results else "return"
        return "\n".join([head, *self.lines, end, "}"])


class Tools:
    def __init__(self, binaries, folder):
        self.binaries = binaries
        self.folder = folder

    def call(self, tool, function, *flags):
        process = subprocess.run(
            [self.binaries / tool, "-", *flags], input=str(function), capture_output=True, text=True
        )
        if process.returncode == 1:
            raise SummaError(process.stderr)
        assert process.returncode == 0, process.stderr
        return process.stdout

    def run(self, function, target, *flags):
        inputs, outputs = self.folder / "inputs.npz", self.folder / "outputs.npz"
        np.savez(inputs, **{f"arg{i}": array for i, array in enumerate(function.inputs)})
        files = [f"--input={inputs}", f"--output={outputs}"]
        self.call("summa-run", function, f"--target={target}", *files, *flags)
        with np.load(outputs) as archive:
            arrays = [archive[f"result{i}"] for i in range(len(function.results))]
        return [a.view(DTYPES["bf16"]) if a.dtype.kind == "V" else a for a in arrays]

    def validate(self, function, legalize):
        """Exports with passes alone, which must satisfy the strict validator."""
        return self.call(
            "summa-opt",
            function,
            "--summa-to-snpu",
            f"--snpu-legalize={legalize} remarks=false",
            "--snpu-to-tosa",
            "--tosa-validate=strict-op-spec-alignment",
        )


def assert_same(function, actual, expected):
    for label, a, b in zip(function.labels, actual, expected, strict=True):
        assert a.dtype == b.dtype, label
        np.testing.assert_array_equal(a.astype(float), b.astype(float), label, strict=True)
