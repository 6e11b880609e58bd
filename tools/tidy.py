"""Runs clang-tidy on all that a build compiles, except what it generates.

`./dev lint` runs this. clang-tidy spends most of its time on MLIR's headers, so sources are joined
and checked at once. Files that clash with the rest of a batch form a new one. Whatever clang-tidy
then finds is reported only if it also finds it in the file unjoined.
"""

import argparse
import json
import os
import re
import shlex
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from itertools import accumulate
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
TIDY = ["clang-tidy-22", "--quiet", f"--config-file={ROOT}/.clang-tidy"]
# Many times cheaper than clang-tidy.
PARSE = ["clang++-22", "-fsyntax-only", "-ferror-limit=0"]
MOST_FILES = 40
# A batch has those of all its files.
ADDING_FLAGS = ("-D", "-I", "-isystem")
# A type, function or variable that is declared at the start of a line.
DECLARATION = re.compile(
    r"^(?:(?:struct|class|enum class|enum|using) (\w+)"
    r"|(?:\w[^(={\n]*[ *&])?([a-z]\w*)(?:\(| =|\[| ?\{))",
    re.MULTILINE,
)
# A change of macro also lets the next file include what the one before did.
SEPARATOR = "#undef DEBUG_TYPE\n"


@dataclass
class Batch:
    flags: list[str]
    files: list[Path] = field(default_factory=list)
    names: set[str] = field(default_factory=set)


def declared_names(text: str) -> set[str]:
    """A guess, which only saves time."""
    names = {kind or other for kind, other in DECLARATION.findall(text)}
    return names - {"namespace", "static_assert", "extern", "summa", "snpu", "mlir", "llvm"}


def make_batches(build: Path, pattern: str) -> list[Batch]:
    groups: dict[tuple[str, bool, bool], list[Batch]] = {}
    for entry in json.loads((build / "compile_commands.json").read_text()):
        file = Path(entry["file"])
        if file.is_relative_to(build) or not re.search(pattern, str(file)):
            continue
        words = shlex.split(entry["command"].replace("-isystem ", "-isystem"))
        flags = words[1 : words.index("-o")]
        shared = [flag for flag in flags if not flag.startswith(ADDING_FLAGS)]
        text = file.read_text()
        # Many names of LLVM's and of the tests' are MLIR's too.
        key = str(shared), "using namespace llvm;" in text, file.is_relative_to(ROOT / "test")
        group = groups.setdefault(key, [])
        names = declared_names(text)
        fitting = (b for b in group if len(b.files) < MOST_FILES and not b.names & names)
        batch = next(fitting, None) if file.suffix == ".cpp" else None
        if not batch:
            batch = Batch(flags)
            group.append(batch)
        batch.flags += [flag for flag in flags if flag not in batch.flags]
        batch.files.append(file)
        batch.names |= names
    return sorted((b for group in groups.values() for b in group), key=lambda b: -len(b.files))


def find_suspects(tool: list[str], files: list[Path], flags: list[str]) -> list[Path]:
    """Runs a tool on the joined files. Returns those that it blames, or all for a header."""
    texts = [file.read_text() + SEPARATOR for file in files]
    folders = [f"-iquote{folder}" for folder in dict.fromkeys(file.parent for file in files)]
    with tempfile.TemporaryDirectory() as scratch:
        joined = Path(scratch, "joined.cpp")
        joined.write_text("".join(texts))
        command = [*tool, str(joined), *(["--"] if tool is TIDY else []), *folders, *flags]
        process = subprocess.run(command, capture_output=True, text=True)
    if not process.returncode:
        return []
    errors = re.findall(r"^(.*?):(\d+):\d+: error: ", process.stdout + process.stderr, re.MULTILINE)
    if not errors or any(path != str(joined) for path, _ in errors):
        return files
    ends = list(accumulate(text.count("\n") for text in texts))
    blamed = {sum(end < int(line) for end in ends) for _, line in errors}
    return [files[index] for index in sorted(blamed)]


def check(files: list[Path], flags: list[str]) -> bool:
    if len(files) == 1:
        alone = subprocess.run([*TIDY, files[0], "--", *flags], capture_output=True, text=True)
        if alone.returncode:
            print(alone.stdout + alone.stderr, end="", flush=True)
        return not alone.returncode

    clashing = find_suspects(PARSE, files, flags)
    suspects = clashing or find_suspects(TIDY, files, flags)
    if not suspects:
        return True
    print(f"checking {len(suspects)} of {len(files)} files apart, from {suspects[0]}", flush=True)
    if suspects == files:
        parts = [files[: len(files) // 2], files[len(files) // 2 :]]
    elif clashing:
        parts = [[file for file in files if file not in clashing], clashing]
    else:
        parts = [[file] for file in suspects]
    passed = [check(part, flags) for part in parts]
    return all(passed)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("build", type=Path, help="the build folder")
    parser.add_argument("pattern", nargs="?", default="", help="check only the paths it matches")
    arguments = parser.parse_args()
    batches = make_batches(arguments.build.resolve(), arguments.pattern)
    if not batches:
        sys.exit(f"expected sources in {arguments.build} that match, found none")
    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        passed = list(pool.map(lambda batch: check(batch.files, batch.flags), batches))
    sys.exit(0 if all(passed) else 1)


if __name__ == "__main__":
    main()
