"""Builds the wheel against an installed Summa. The tests here import what that wheel installs."""

import importlib
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
PIP = [sys.executable, "-m", "pip", "--disable-pip-version-check", "--quiet"]


@pytest.fixture(scope="session")
def build(pytestconfig):
    return pytestconfig.getoption("build_dir")


@pytest.fixture(scope="session")
def site(build, tmp_path_factory):
    """The folder that the wheel is installed in. What it was built from is gone."""
    folder = tmp_path_factory.mktemp("wheel")
    prefix = folder / "prefix"
    subprocess.run(["cmake", "--install", build, "--prefix", prefix], check=True)
    settings = ["cmake.source-dir=python", f"cmake.define.Summa_ROOT={prefix}"]
    offline = ["--no-index", "--no-deps", "--no-build-isolation"]
    subprocess.run(
        [
            *PIP,
            "wheel",
            *offline,
            "-w",
            folder,
            *(f"--config-settings={s}" for s in settings),
            ROOT,
        ],
        check=True,
    )
    shutil.rmtree(prefix)
    (wheel,) = folder.glob("summa_mlir-*.whl")
    subprocess.run([*PIP, "install", *offline, "--target", folder / "site", wheel], check=True)
    return folder / "site"


@pytest.fixture(scope="session")
def summa(site):
    sys.path.insert(0, str(site))
    return importlib.import_module("summa")


@pytest.fixture
def python(site, tmp_path):
    """Runs a new interpreter outside the checkout, which must succeed and print no error."""

    def run(*arguments, timeout=300):
        process = subprocess.run(
            [sys.executable, *arguments],
            cwd=tmp_path,
            env=os.environ | {"PYTHONPATH": str(site)},
            capture_output=True,
            text=True,
            timeout=timeout,
        )
        assert (process.returncode, process.stderr) == (0, ""), process.stdout
        return process.stdout

    return run
