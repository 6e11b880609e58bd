"""Sends signals to tools while they write, and checks what they leave."""

import os
import signal
import subprocess
import tempfile
from pathlib import Path

import numpy as np

out, scratch = Path("out"), Path("scratch")


def start(*command: str, **variables: str) -> subprocess.Popen[bytes]:
    variables["TMPDIR"] = str(scratch.resolve())
    return subprocess.Popen(command, env=os.environ | variables)


def has_unnamed_files() -> bool:
    try:
        os.close(os.open(out, os.O_TMPFILE | os.O_WRONLY))
    except OSError:
        return False
    return True


def interrupt_output(number: signal.Signals) -> None:
    """The first result is written but not in place while the second fills a pipe."""
    with tempfile.TemporaryDirectory() as folder:
        os.mkfifo(pipe := Path(folder, "pipe"))
        tool = start("summa-run", "two.mlir", "--output=out/file", f"--output={pipe}")
        with pipe.open("rb"):
            tool.send_signal(number)
            assert tool.wait() == -number
    assert (out / "file").read_text() == "precious\n"
    assert list(out.iterdir()) == [out / "file"], number


def interrupt_linker() -> None:
    """It is at work while its folder exists."""
    tool = start("summa-compile", "two.mlir", "-o", "two.so")
    while tool.poll() is None and not any(scratch.iterdir()):
        os.sched_yield()
    tool.terminate()
    assert tool.wait() in (0, -signal.SIGTERM)
    assert not any(scratch.iterdir())


def interrupt_slow_model() -> None:
    """Arm's program is a wrapper, whose child must end too. It holds a pipe until it does."""
    model = Path("tosa_reference_model")
    os.mkfifo("alive")
    model.write_text("#!/bin/sh\nexec sleep 600 > alive\n")
    model.chmod(0o755)
    tool = start("summa-run", "two.mlir", "--target=tosa", TOSA_TOOLS_BIN_DIR=str(Path.cwd()))
    with Path("alive").open("rb") as pipe:
        tool.terminate()
        assert tool.wait() == -signal.SIGTERM
        assert pipe.read() == b""
    assert not any(scratch.iterdir())


def interrupt_renaming() -> None:
    """The signal comes after the first of two files is in place. No link can be made, either."""
    outputs = ["--output=first.npy", "--output=second.npy"]
    sanitizer = os.environ["ASAN_OPTIONS"] + ":verify_asan_link_order=0"
    tool = start("summa-run", "two.mlir", *outputs, LD_PRELOAD="./hooks.so", ASAN_OPTIONS=sanitizer)
    assert tool.wait() == -signal.SIGTERM
    assert np.load("first.npy").tolist() == [0, 1]
    assert np.load("second.npy")[-1] == 499999


# A test runner may have been started with it ignored.
signal.signal(signal.SIGINT, signal.SIG_DFL)
# Opening the pipe would wait for ever for a tool that has failed.
signal.alarm(300)
scratch.mkdir()
interrupt_output(signal.SIGINT)
interrupt_output(signal.SIGTERM)
if has_unnamed_files():
    interrupt_output(signal.SIGKILL)
interrupt_linker()
interrupt_slow_model()
interrupt_renaming()
