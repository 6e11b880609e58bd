"""Fails if the folders of lib include each other's headers in a cycle. Prints them, lowest first."""

import graphlib
import re
import sys
from pathlib import Path

lib = Path(sys.argv[1], "lib")


def layer(path):
    """The nearest folder with a CMakeLists.txt of its own."""
    return next(folder for folder in path.parents if (folder / "CMakeLists.txt").exists())


uses = {}
for file in [*lib.rglob("*.h"), *lib.rglob("*.cpp")]:
    names = re.findall(r'^#include "(?:summa/)?(.*/.*)"', file.read_text(), re.MULTILINE)
    headers = [lib / name for name in names if (lib / name).parent.is_dir()]
    uses.setdefault(layer(file), set()).update(set(map(layer, headers)) - {layer(file)})

for folder in graphlib.TopologicalSorter(uses).static_order():
    print(folder.relative_to(lib))
