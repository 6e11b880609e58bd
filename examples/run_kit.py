"""Runs a conformance kit through summa-run. To test your own back end, replace `run`."""

import argparse
import json
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray


def run(program: Path, inputs: list[Path], count: int, target: str) -> list[NDArray[Any]] | None:
    """The program's `count` results, or None if it fails."""
    with tempfile.TemporaryDirectory() as folder:
        outputs = [Path(folder) / f"{index}.npy" for index in range(count)]
        command = ["summa-run", str(program.resolve()), f"--target={target}"]
        command += [f"--input=arg{index}={path}" for index, path in enumerate(inputs)]
        command += [f"--output=result{index}={path}" for index, path in enumerate(outputs)]
        process = subprocess.run(command, stderr=subprocess.PIPE, text=True)
        if process.returncode != 0:
            print(f"{program}: {process.stderr.strip()}")
            return None
        return [np.load(path) for path in outputs]


def numbers(array: NDArray[Any]) -> NDArray[Any]:
    """NumPy has no bf16, which is stored as two bytes: the upper half of an f32."""
    if array.dtype.kind == "V":
        array = np.asarray(array.view(np.uint16).astype(np.uint32) << 16).view(np.float32)
    return array.astype(np.float64) if array.dtype.kind == "f" else array


def matches(found: NDArray[Any], expected: NDArray[Any], rtol: float, atol: float) -> bool:
    if (found.shape, found.dtype) != (expected.shape, expected.dtype):
        return False
    if expected.dtype.kind in "biu":
        return np.array_equal(found, expected)
    return np.allclose(numbers(found), numbers(expected), rtol, atol, equal_nan=True)


def passes(kit: Path, case: dict[str, Any], target: str) -> bool:
    inputs = [kit / entry["file"] for entry in case["inputs"]]
    results = run(kit / case["program"], inputs, len(case["outputs"]), target)
    if results is None or case["fails"]:
        return results is None and case["fails"]
    return all(
        matches(found, np.load(kit / entry["file"]), entry["rtol"], entry["atol"])
        for found, entry in zip(results, case["outputs"], strict=True)
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("kit", type=Path, help="the folder that summa-conformance wrote")
    parser.add_argument("--target", default="cpu", help="the target of summa-run")
    arguments = parser.parse_args()

    cases = json.loads((arguments.kit / "manifest.json").read_text())["cases"]
    failed = [case for case in cases if not passes(arguments.kit, case, arguments.target)]
    for case in failed:
        print(f"FAILED {case['name']}: {case['purpose']}")
    print(f"{len(cases) - len(failed)} of {len(cases)} cases pass")
    sys.exit(1 if failed else 0)


if __name__ == "__main__":
    main()
