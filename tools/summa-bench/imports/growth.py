"""Measures how an import's time and memory grow from 1,000 ops to 10,000.

`./dev bench --import` runs this. Each figure is the least of five runs of summa-translate. A net
figure leaves out what a model of four ops takes, which is the tool's start-up.
"""

import argparse
import subprocess
import time
from pathlib import Path

HERE = Path(__file__).resolve().parent
# The environment that saves each format, and its framework.
FORMATS = {
    "ONNX": (".venv", "onnx"),
    "Paddle protobuf": (".venv", "paddle"),
    "Paddle JSON": (".venv-paddle3", "paddle"),
}
SIZES = (4, 1000, 10000)


def measure(command: list[str]) -> tuple[float, float]:
    """Milliseconds, and the peak of resident megabytes."""
    start = time.perf_counter()
    process = subprocess.run(["time", "-f%M", *command], capture_output=True, text=True, check=True)
    return 1000 * (time.perf_counter() - start), int(process.stderr.split()[-1]) / 1024


def describe(empty: float, small: float, large: float) -> str:
    net = (large - empty) / (small - empty)
    return f"{small:.0f} | {large:.0f} | {large / small:.1f} ({net:.1f})"


def report(name: str, tools: Path, root: Path) -> None:
    environment, framework = FORMATS[name]
    python = HERE.parents[2] / environment / "bin/python"
    for size in SIZES:
        if not (root / str(size)).exists():
            save = [python, HERE / "models.py", framework, size, root / str(size)]
            subprocess.run(list(map(str, save)), check=True, capture_output=True)
    translate = [str(tools / "summa-translate"), f"--import-{framework}", "-o", "/dev/null"]
    for shape in ("chain", "fan"):
        runs = [[measure([*translate, f"{root}/{n}/{shape}"]) for _ in range(5)] for n in SIZES]
        columns = (describe(*(min(run[i] for run in size) for size in runs)) for i in (0, 1))
        print(f"| {name}, {shape} | {' | '.join(columns)} |", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tools", type=Path, help="the folder of summa-translate")
    tools = parser.parse_args().tools
    print("| Graph | ms for 1,000 | 10,000 | Ratio (net) | MB for 1,000 | 10,000 | Ratio (net) |")
    print("| --- |" + " ---: |" * 6)
    for name in FORMATS:
        report(name, tools, tools.parent / "import-models" / name.replace(" ", "-"))


if __name__ == "__main__":
    main()
