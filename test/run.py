"""Runs the test suites of a finished build, and ends with one line that counts all their tests.

`./dev test` runs this.
"""

import argparse
import json
import os
import shutil
import subprocess
import sys
import tempfile
from collections import Counter
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from pathlib import Path
from xml.etree import ElementTree

ROOT = Path(__file__).resolve().parents[1]
# The longest jobs come first, so that the last ones end together.
SUITES = ["pytest", "lit", "googletest"]
# A prime, so that the back ends, which take turns in the list of tests, spread over all shards.
SHARDS = 17


@dataclass
class Job:
    name: str
    command: list[str]
    # The flag that, followed by a path, makes it write a JUnit report.
    report_flag: str
    environment: dict[str, str] = field(default_factory=dict)


def googletest_programs(build: Path) -> list[Path]:
    listing = subprocess.check_output(["ctest", "--test-dir", build, "--show-only=json-v1"])
    programs = {Path(test["command"][0]) for test in json.loads(listing)["tests"]}
    return sorted(program for program in programs if program.is_relative_to(build))


def googletest_jobs(program: Path) -> Iterator[Job]:
    listing = subprocess.check_output([program, "--gtest_list_tests"], text=True)
    shards = SHARDS if listing.count("\n  ") >= 10 * SHARDS else 1
    for index in range(shards):
        share = {"GTEST_TOTAL_SHARDS": str(shards), "GTEST_SHARD_INDEX": str(index)}
        name = f"{program.name} {index + 1}/{shards}"
        yield Job(name, [str(program), "--gtest_brief=1"], "--gtest_output=xml:", share)


def jobs(suite: str, build: Path) -> Iterator[Job]:
    if suite == "lit":
        lit = shutil.which("lit-22") or "lit"
        yield Job("lit", [lit, "-sv", str(build / "test")], "--xunit-xml-output=")
    elif suite == "googletest":
        programs = googletest_programs(build)
        if not programs:
            sys.exit(f"expected GoogleTest programs in {build}, found none")
        for program in programs:
            yield from googletest_jobs(program)
    else:
        pytest = [sys.executable, "-m", "pytest", "-q", "-rfEs", f"--build-dir={build}"]
        yield Job("pytest", pytest, "--junit-xml=")


def outcome(case: ElementTree.Element) -> str:
    if case.find("failure") is not None or case.find("error") is not None:
        return "failed"
    if case.find("skipped") is not None or case.get("status") == "notrun":
        return "skipped"
    return "passed"


def run(job: Job) -> Counter[str]:
    """A job that crashes or finds no test counts as one failure."""
    counts: Counter[str] = Counter()
    with tempfile.TemporaryDirectory() as folder:
        report = Path(folder, "report.xml")
        with subprocess.Popen(
            [*job.command, f"{job.report_flag}{report}"],
            cwd=ROOT,
            env=os.environ | job.environment,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            errors="replace",
        ) as process:
            # Jobs run side by side, so each line names its own.
            for line in process.stdout or ():
                print(f"{job.name}: {line.rstrip()}\n", end="", flush=True)
        if report.exists():
            counts.update(map(outcome, ElementTree.parse(report).iter("testcase")))
    status = process.returncode
    if not counts["failed"] and (status != 0 or not counts.total()):
        print(f"{job.name} reported {counts.total()} tests and exited with {status}")
        counts["failed"] = 1
    return counts


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("build", type=Path, help="the build folder")
    parser.add_argument("suite", nargs="?", choices=SUITES, help="run this suite alone")
    arguments = parser.parse_args()

    suites = [arguments.suite] if arguments.suite else SUITES
    queue = [job for suite in suites for job in jobs(suite, arguments.build.resolve())]
    # A long test may take gigabytes.
    most = 2 if os.environ.get("SUMMA_LONG_TESTS") else len(queue)
    with ThreadPoolExecutor(min(len(os.sched_getaffinity(0)), most)) as pool:
        counts: Counter[str] = sum(pool.map(run, queue), Counter())
    print(f"\n{counts['passed']} passed, {counts['failed']} failed, {counts['skipped']} skipped")
    sys.exit(1 if counts["failed"] else 0)


if __name__ == "__main__":
    main()
