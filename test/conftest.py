from pathlib import Path


def pytest_addoption(parser):
    build = Path(__file__).resolve().parents[1] / "build"
    parser.addoption("--build-dir", type=Path, default=build, help="Summa's build folder")
