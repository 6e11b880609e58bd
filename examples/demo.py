"""Takes the examples through every level of the compiler, checks their values and times them.

`./dev demo` runs this. It needs no package beyond Python's own.
"""

import argparse
import math
import random
import re
import struct
import subprocess
import sys
import tempfile
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path

EXAMPLES = Path(__file__).resolve().parent
LEVELS = {
    "snpu": "snpu: what an NPU would be given",
    "kernel": "kernel: the fused passes over memory",
    "vector": "vector: their loops, scheduled for this processor",
    "assembly": "assembly",
}
MOST_LINES = 36
MOST_COLUMNS = 120
# A vector addition in MLIR, or in x86 or Arm assembly.
VECTOR_ADDITION = re.compile(r"arith\.addf.*vector<|addps|fadd\s+v")


@dataclass
class Array:
    """Floats are stored as f32, and integers as i64."""

    shape: tuple[int, ...]
    values: Sequence[float]

    def save(self, path: Path) -> Path:
        descr, code = ("<i8", "q") if isinstance(self.values[0], int) else ("<f4", "f")
        header = str({"descr": descr, "fortran_order": False, "shape": self.shape})
        path.write_bytes(
            b"\x93NUMPY\x01\x00"
            + struct.pack("<H", len(header) + 1)
            + f"{header}\n".encode()
            + struct.pack(f"<{len(self.values)}{code}", *self.values)
        )
        return path


@dataclass
class Example:
    file: str
    # The workload of summa-bench whose dynamic program is this one.
    workload: str
    inputs: dict[str, Array]
    expected: Array


def random_array(*shape: int) -> Array:
    return Array(shape, [random.random() for _ in range(math.prod(shape))])


def mean_or_zero(values: Sequence[float]) -> float:
    return math.fsum(values) / max(len(values), 1)


def reduce_mean_example() -> Example:
    x = random_array(4, 2048, 7, 7)
    means = [mean_or_zero(x.values[at : at + 49]) for at in range(0, len(x.values), 49)]
    return Example("reduce_mean.mlir", "gap_nchw", {"x": x}, Array((4, 2048), means))


def sequence_pool_example() -> Example:
    offsets, width = [0, 12, 12, 43, 44, 300, 327], 384
    tokens = random_array(offsets[-1], width)
    means = [
        mean_or_zero(tokens.values[begin * width + column : end * width : width])
        for begin, end in pairwise(offsets)
        for column in range(width)
    ]
    inputs = {"tokens": tokens, "offsets": Array((len(offsets),), offsets)}
    return Example(
        "sequence_pool.mlir", "sentences", inputs, Array((len(offsets) - 1, width), means)
    )


def heading(text: str) -> None:
    print(f"\n==== {text} ".ljust(81, "="), end="\n\n", flush=True)


def abridged(text: str) -> str:
    """Of a long text, the last stretch with the most vector additions."""
    lines = text.strip("\n").expandtabs().splitlines()
    hits = [bool(VECTOR_ADDITION.search(line)) for line in lines]
    starts = range(max(len(lines) - MOST_LINES, 0), -1, -1)
    start = max(starts, key=lambda at: sum(hits[at : at + MOST_LINES]))
    shown = lines[start : start + MOST_LINES]
    indent = min(len(line) - len(line.lstrip()) for line in shown if line.strip())
    shown = [line[indent:] for line in shown]
    shown = [s if len(s) <= MOST_COLUMNS else s[: MOST_COLUMNS - 4] + " ..." for s in shown]
    if len(shown) < len(lines):
        shown.append(f"... (lines {start + 1} to {start + len(shown)} of {len(lines)})")
    return "\n".join(shown)


def show(example: Example, tools: Path, folder: Path) -> None:
    source = EXAMPLES / example.file
    heading(f"examples/{example.file}")
    print(source.read_text().rstrip())

    command = [str(tools / "summa-run"), str(source), "--print-levels"]
    for name, array in example.inputs.items():
        command.append(f"--input={name}={array.save(folder / f'{name}.npy')}")
    command.append(f"--expect={example.expected.save(folder / 'expected.npy')}")
    command.append(f"--output={folder / 'result.npy'}")
    process = subprocess.run(command, capture_output=True, text=True)
    if process.returncode != 0:
        sys.exit(process.stderr)

    _, *pieces = re.split(r"^// ----- (\w+).*\n", process.stdout, flags=re.MULTILINE)
    sections = dict(zip(pieces[::2], pieces[1::2], strict=True))
    for level, title in LEVELS.items():
        heading(title)
        print(abridged(sections[level]))

    heading("values")
    shapes = ", ".join(f"{name} {list(array.shape)}" for name, array in example.inputs.items())
    print(f"Ran on {shapes}: all {len(example.expected.values)} results match Python's.")


def show_legalized(tools: Path) -> None:
    chip, source = EXAMPLES / "my-npu.json", EXAMPLES / "half_mean.mlir"
    for path in chip, source:
        heading(f"examples/{path.name}")
        print(path.read_text().rstrip())

    passes = [
        "--summa-to-snpu",
        f"--snpu-legalize=npu={chip.name}",
        f"--snpu-check=npu={chip.name}",
    ]
    command = [str(tools.resolve() / "summa-opt"), source.name, *passes]
    process = subprocess.run(command, capture_output=True, text=True, cwd=EXAMPLES)
    if process.returncode != 0:
        sys.exit(process.stderr)
    heading("legalized for that chip, and checked against it")
    print("\n".join(re.findall(r"remark: .*", process.stderr)), end="\n\n")
    print(abridged(process.stdout))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tools", type=Path, help="the folder of Summa's tools")
    parser.add_argument("--no-timing", action="store_true", help="only show and check")
    arguments = parser.parse_args()

    random.seed(0)
    examples = [reduce_mean_example(), sequence_pool_example()]
    with tempfile.TemporaryDirectory() as folder:
        for example in examples:
            show(example, arguments.tools, Path(folder))
    print("\nsumma-run --print-levels prints every level in full.")
    show_legalized(arguments.tools)
    if arguments.no_timing:
        return

    heading("speed on large inputs, beside the time that reading them takes")
    for example in examples:
        print(f"{example.workload} is {example.file}; Static has its shapes fixed.")
    print(flush=True)
    names = "|".join(example.workload for example in examples)
    bench = [arguments.tools / "summa-bench", "--no-peers", f"--filter=^({names})$"]
    sys.exit(subprocess.run(bench).returncode)


if __name__ == "__main__":
    main()
