"""Fails if the folders of lib include each other in a cycle. Prints them, lowest first."""

import graphlib
import re
import sys
from pathlib import Path

lib, public = Path(sys.argv[1], "lib"), Path(sys.argv[1], "include/summa")
# Public headers that are not named after the folder that implements them.
MOVED = {"Dialect/Summa/Transforms/Partition.h": "Partition/Partition.h"}


def layer(name):
    """The nearest folder with a CMakeLists.txt of its own."""
    path = lib / MOVED.get(name, name)
    return next(folder for folder in path.parents if (folder / "CMakeLists.txt").exists())


uses = {}
for root in lib, public:
    for file in [*root.glob("*/**/*.[ch]"), *root.glob("*/**/*.cpp")]:
        names = re.findall(r'^#include "(?:summa/)?(.*/.*)"', file.read_text(), re.MULTILINE)
        used = {layer(name) for name in names if (lib / name).parent.is_dir()}
        own = layer(str(file.relative_to(root)))
        uses.setdefault(own, set()).update(used - {own})

for folder in graphlib.TopologicalSorter(uses).static_order():
    print(folder.relative_to(lib))
