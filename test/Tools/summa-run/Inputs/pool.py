"""Writes the inputs and results of pool.mlir into the current folder."""

import numpy as np

arrays = {
    "x": np.array([[1, 4], [3, 2], [5, 6.5]], "float32"),
    "offsets": np.array([0, 2, 2, 3], "int64"),
    "max": np.array([[3, 4], [0.1, 0.1], [5, 6.5]], "float32"),
    "result1": np.array([[1, 0], [-1, -1], [2, 2]], "int32"),
}
for name, array in arrays.items():
    np.save(name, array)
np.savez("all", **arrays)
