import pytest
from onnx_export import Exporter
from onnx_tools import OnnxTools
from paddle_tools import PaddleTools
from program import Summa
from tosa_program import Tools


def pytest_addoption(parser):
    parser.addoption("--target", default="cpu", help="the target of summa-run")


@pytest.fixture(scope="session")
def summa(pytestconfig):
    tool = pytestconfig.getoption("build_dir") / "bin" / "summa-run"
    return Summa(tool, pytestconfig.getoption("target"))


@pytest.fixture
def tools(pytestconfig, tmp_path):
    return Tools(pytestconfig.getoption("build_dir") / "bin", tmp_path)


@pytest.fixture
def exporter(pytestconfig, tmp_path):
    return Exporter(pytestconfig.getoption("build_dir") / "bin", tmp_path)


@pytest.fixture
def onnx_tools(pytestconfig, tmp_path):
    folder = pytestconfig.getoption("build_dir") / "bin"
    return OnnxTools(folder, tmp_path, pytestconfig.getoption("target"))


@pytest.fixture
def paddle_tools(pytestconfig, tmp_path_factory):
    folder = pytestconfig.getoption("build_dir") / "bin"
    return PaddleTools(folder, tmp_path_factory.mktemp("arrays"), pytestconfig.getoption("target"))
