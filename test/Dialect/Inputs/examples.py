"""Prints the examples of an op reference page. Fails if an op has none that uses it."""

import re
import sys
from pathlib import Path

page = Path(sys.argv[1]).read_text()
for op, section in re.findall(r"^### `([\w.]+)`(.*?)(?=^###? |\Z)", page, re.M | re.S):
    examples = "".join(re.findall(r"^```mlir\n(.*?)^```", section, re.M | re.S))
    if f"{op} " not in examples:
        sys.exit(f"expected an example of {op}, found none")
    print(examples)
