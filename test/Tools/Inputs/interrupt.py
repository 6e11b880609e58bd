"""Sends signals to tools while they write, and checks what they leave."""

import os
import signal
import subprocess
import tempfile
from pathlib import Path

out, scratch = Path("out"), Path("scratch")


def start(*command: str) -> subprocess.Popen[bytes]:
    return subprocess.Popen(command, env=os.environ | {"TMPDIR": str(scratch.resolve())})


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


def interrupt_helper(*command: str) -> None:
    """A linker or a reference model is at work while its folder exists."""
    tool = start(*command)
    while tool.poll() is None and not any(scratch.iterdir()):
        os.sched_yield()
    tool.terminate()
    assert tool.wait() in (0, -signal.SIGTERM)
    assert not any(scratch.iterdir()), command


# A test runner may have been started with it ignored.
signal.signal(signal.SIGINT, signal.SIG_DFL)
# Opening the pipe would wait for ever for a tool that has failed.
signal.alarm(300)
scratch.mkdir()
interrupt_output(signal.SIGINT)
interrupt_output(signal.SIGTERM)
if has_unnamed_files():
    interrupt_output(signal.SIGKILL)
interrupt_helper("summa-compile", "two.mlir", "-o", "two.so")
interrupt_helper("summa-run", "two.mlir", "--target=tosa", "--output=two.npz")
