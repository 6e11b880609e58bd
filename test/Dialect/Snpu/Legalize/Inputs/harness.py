"""Runs programs through summa-run, in the current folder."""

import subprocess
from pathlib import Path

import numpy as np


def type_of(shape, element):
    return "tensor<" + "".join(f"{extent}x" for extent in shape) + element + ">"


def attempt(text, inputs, *flags, target="reference"):
    """Gives the results, or the error as text."""
    Path("program.mlir").write_text(text)
    np.savez("inputs", **{f"arg{i}": array for i, array in enumerate(inputs)})
    command = ["summa-run", "program.mlir", f"--target={target}", "--output=results.npz", *flags]
    done = subprocess.run(
        command + ["--input=inputs.npz"] * bool(inputs), capture_output=True, text=True, check=False
    )
    if done.returncode == 1:
        return done.stderr
    done.check_returncode()
    with np.load("results.npz") as results:
        return [results[f"result{i}"] for i in range(len(results))]


def run(text, inputs, *flags, target="reference"):
    results = attempt(text, inputs, *flags, target=target)
    assert not isinstance(results, str), results + text
    return results
