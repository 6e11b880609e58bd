"""Prints a kit's cases and omissions, and the snpu ops of a reference page that no case holds."""

import json
import re
import sys
from pathlib import Path

manifest = json.loads((Path(sys.argv[1]) / "manifest.json").read_text())
for case in manifest["cases"]:
    inputs = " ".join(entry["type"] for entry in case["inputs"])
    exact = all(entry["rtol"] == entry["atol"] == 0 for entry in case["outputs"])
    origin = "rewritten" if "source" in case else "as-written"
    print(case["name"], origin, "exact" if exact else "inexact", inputs)
for case in manifest["omitted"]:
    print("omitted", case["name"], case["reason"])

documented = set(re.findall(r"^### `(snpu\.\w+)`", Path(sys.argv[2]).read_text(), re.M))
assert documented
print("missing:", sorted(documented - {op for case in manifest["cases"] for op in case["ops"]}))
