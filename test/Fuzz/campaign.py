"""Runs the fuzzers, and counts their executions and findings.

`./dev fuzz` runs this. A fuzzer starts from the small files that the pytest suite writes and from
those in the tree. Its corpus, its log and its findings stay in build-fuzz/fuzz/NAME.
"""

import argparse
import hashlib
import os
import re
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
WORK = ROOT / "build-fuzz/fuzz"
MOST_BYTES = 16384
# The names of the files that each fuzzer starts from. Programs are drawn at random.
SEEDS = {
    "npy": r".*\.npy",
    "npz": r".*\.npz",
    "chip": r".*\.json",
    "paddle-graph": r".*\.(pdmodel|json)|__model__",
    "paddle-weights": r".*\.pdiparams|.*params.*|.*\.[wb]_\d",
    "onnx": r".*\.onnx",
    "program": r".*\.program",
}


def find_seeds() -> list[Path]:
    written = WORK / "written"
    if not written.exists():
        print("running the importers' tests for the files that they write", flush=True)
        tests = [f"test/Interop/test_{name}.py" for name in ("paddle3", "paddle_import")]
        tests += [f"test/Interop/test_onnx_{name}.py" for name in ("ops", "opaque", "quantized")]
        tests += [f"test/Interop/test_{name}_files.py" for name in ("onnx", "paddle")]
        pytest = [sys.executable, "-m", "pytest", "-q", f"--basetemp={written}"]
        subprocess.run([*pytest, *tests], cwd=ROOT, check=False)
    folders = [written, ROOT / "lib/Npu/Chips", ROOT / "test"]
    paths = (path for folder in folders for path in folder.rglob("*"))
    return [path for path in paths if path.is_file() and path.stat().st_size <= MOST_BYTES]


def fuzz(name: str, seeds: list[Path], seconds: int) -> bool:
    corpus = WORK / name / "corpus"
    corpus.mkdir(parents=True, exist_ok=True)
    for path in seeds:
        if re.fullmatch(SEEDS[name], path.name):
            content = path.read_bytes()
            (corpus / hashlib.sha1(content).hexdigest()).write_bytes(content)
    flags = {
        "max_total_time": seconds,
        "max_len": MOST_BYTES,
        "len_control": 0,
        "timeout": 60,
        "rss_limit_mb": 4096,
        "print_final_stats": 1,
    }
    command = [ROOT / "build-fuzz/bin/summa-fuzz", name, *(f"-{k}={v}" for k, v in flags.items())]
    log = corpus.with_name("log")
    with log.open("w") as stream:
        process = subprocess.run(
            [*map(str, command), corpus],
            cwd=corpus.parent,
            stdout=subprocess.DEVNULL,
            stderr=stream,
        )
    count = re.search(r"number_of_executed_units: (\d+)", log.read_text(errors="replace"))
    verdict = f"a finding; see {log}" if process.returncode else "no finding"
    print(f"{name}: {int(count[1]) if count else 0:,} executions, {verdict}", flush=True)
    return not process.returncode


def main() -> None:
    parser = argparse.ArgumentParser(prog="./dev fuzz", description=__doc__)
    parser.add_argument("names", nargs="*", help=f"some of {', '.join(SEEDS)}; all by default")
    parser.add_argument("--seconds", type=int, default=600, help="for each fuzzer")
    arguments = parser.parse_args()
    if unknown := set(arguments.names) - set(SEEDS):
        parser.error(f"expected some of {', '.join(SEEDS)}, found {', '.join(sorted(unknown))}")
    WORK.mkdir(exist_ok=True)
    run = partial(fuzz, seeds=find_seeds(), seconds=arguments.seconds)
    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        clean = list(pool.map(run, arguments.names or SEEDS))
    sys.exit(0 if all(clean) else 1)


if __name__ == "__main__":
    main()
