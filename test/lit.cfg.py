"""The lit suite. Run it with `lit build/test`, or build the target check-summa."""

import os
import shlex
from pathlib import Path

import lit.formats

source_dir = Path(config.summa_source_dir)
binary_dir = Path(config.summa_binary_dir)

config.name = "Summa"
config.test_format = lit.formats.ShTest()
config.test_source_root = str(source_dir / "test")
config.test_exec_root = str(binary_dir / "test")
config.suffixes = [".mlir", ".test"]
# Inputs folders hold the tests' data. The other three have runners of their own.
config.excludes = ["Inputs", "Execution", "Interop", "Unit"]
if not config.has_cuda:
    config.excludes.append("Gpu")
if config.has_importers:
    config.available_features.add("importers")
if config.is_sanitized:
    # A stock mlir-opt lacks the sanitizers' runtime.
    config.excludes.append("summa-plugin")
    # These run parts of the other suites, which such a build need not have.
    config.excludes += ["contributing.test", "bundle.test"]
    # AddressSanitizer reserves more address space than `ulimit -v` leaves.
    config.excludes.append("out-of-memory.test")
else:
    # It needs ThreadSanitizer's runtime.
    config.excludes.append("races.mlir")

config.environment["PATH"] = os.pathsep.join(
    [str(binary_dir / "bin"), config.llvm_tools_dir, os.environ["PATH"]]
)
# libMLIR is not instrumented, so poisoning by its inline functions gives false reports.
# A sanitizer's own exit status would be 1, which %fails takes for a clean refusal.
config.environment["ASAN_OPTIONS"] = "allow_user_poisoning=0:exitcode=99"
config.environment["UBSAN_OPTIONS"] = "print_stacktrace=1:exitcode=99"

venv_python = source_dir / ".venv" / "bin" / "python"
python = os.environ.get("SUMMA_PYTHON") or (venv_python if venv_python.exists() else "python3")
runtime = shlex.quote(str(binary_dir / "lib" / "libSummaRuntime.a"))
config.substitutions += [
    ("%{runtime}", runtime + (" -fsanitize=address,undefined" if config.is_sanitized else "")),
    # These run the sh blocks and the console blocks of a page of the manual.
    ("%{commands}", "bash %{source}/test/Docs/Inputs/commands.sh %{source} %{build}"),
    ("%{sessions}", "%python %{source}/test/Docs/Inputs/sessions.py"),
    ("%python", shlex.quote(str(python))),
    ("%fails", "sh " + shlex.quote(str(source_dir / "test" / "fails.sh"))),
    ("%{cmake}", shlex.quote(config.cmake)),
    ("%{source}", shlex.quote(str(source_dir))),
    ("%{build}", shlex.quote(str(binary_dir))),
]
