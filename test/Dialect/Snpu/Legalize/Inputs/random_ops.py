"""Hand-written snpu ops on cramped chips give exactly what they gave before.

The data are small whole numbers, so the order of additions does not matter.
"""

import json
import math
import sys
from pathlib import Path
from random import Random

import numpy as np
from harness import attempt, type_of


class Case:
    """One op, whose tensors the chip can hold with room for some padding."""

    def __init__(self, seed):
        self.random = random = Random(seed)
        self.data = np.random.default_rng(seed)
        self.chip = {
            "version": 1,
            "name": "cramped",
            "max_rank": random.choice([1, 2, 2, 3, 3]),
            "max_reduced": random.choice([2, 5, 16]),
            "axes_per_op": random.choice([1, 2]),
            "reduce_along": random.choice(["any", "last", "not_last"]),
            "segments": random.choice([False, True]),
        }
        self.chip["max_extent"] = {1: 256, 2: 23, 3: 8}[self.chip["max_rank"]]
        self.chip["align"] = random.choice([1, 1, 2])
        if self.chip["max_rank"] == 1:
            self.chip["reduce_along"] = "any"
        self.inputs, self.arguments = [], []
        self.shape = self.pick_shape()

    def pick_shape(self):
        while True:
            rank = self.random.randint(1, 5)
            shape = [self.random.choice([1, 2, 2, 3, 3, 4, 5, 7, 9, 29, 61]) for _ in range(rank)]
            if math.prod(shape) <= 250:
                return shape

    def pick_dims(self):
        return [dim for dim in range(len(self.shape)) if self.random.random() < 0.5]

    def argument(self, array):
        name = f"%arg{len(self.inputs)}"
        text = type_of(array.shape, "f32" if array.dtype == "float32" else "i64")
        self.inputs.append(array)
        self.arguments.append(f"{name}: {text}")
        return name, text

    def floats(self, shape):
        return self.argument(self.data.integers(-9, 9, shape).astype("float32"))

    def offsets(self, count, rows):
        offsets = np.sort(self.data.integers(0, rows + 1, count + 1))
        offsets[0], offsets[-1] = 0, rows
        if self.random.random() < 0.2:
            offsets[self.random.randint(0, count)] += rows + 1
        return self.argument(offsets)

    def op(self, name, operands, attributes, shape, before=""):
        names, types = zip(*operands, strict=True)
        result = type_of(shape, "f32")
        text = f"%y = {name} {', '.join(names)} {attributes} : ({', '.join(types)}) -> {result}"
        return before + text, result

    def reduce(self):
        axes = self.pick_dims()
        name = self.random.choice(["snpu.reduce_sum", "snpu.reduce max", "snpu.reduce min"])
        kept = [extent for dim, extent in enumerate(self.shape) if dim not in axes]
        return self.op(name, [self.floats(self.shape)], f"axes {axes}", kept)

    def transpose(self):
        perm = self.random.sample(range(len(self.shape)), len(self.shape))
        shape = [self.shape[dim] for dim in perm]
        return self.op("snpu.transpose", [self.floats(self.shape)], f"perm {perm}", shape)

    def broadcast(self):
        dims = self.pick_dims()
        source = [self.random.choice([1, self.shape[dim], self.shape[dim]]) for dim in dims]
        return self.op("snpu.broadcast", [self.floats(source)], f"dims {dims}", self.shape)

    def iota(self):
        result = type_of(self.shape, "i64")
        return f"%y = snpu.iota dim {self.random.randrange(len(self.shape))} : {result}", result

    def scale(self):
        first = self.random.randrange(len(self.shape))
        along = self.shape[first : self.random.randint(first, len(self.shape))]
        operands = [self.floats(self.shape), self.floats(along), self.floats(self.shape)]
        return self.op("snpu.scale", operands, f"axis {first}", self.shape)

    def gather(self):
        rows = self.random.randint(1, 600 // math.prod(self.shape[1:]))
        indices = self.data.integers(-2, rows + 2, self.shape[0])
        indices[0] += self.random.choice([0, 2**32])
        operands = [self.floats([rows, *self.shape[1:]]), self.argument(indices)]
        return self.op("snpu.gather", operands, "", self.shape)

    def segment_reduce(self):
        count = self.random.randint(1, 2)
        name = "snpu.segment_reduce " + self.random.choice(["sum", "max"])
        rows = [(self.shape[0] + 1) // 2, *self.shape[1:]]
        operands = [self.floats(rows), self.offsets(count, rows[0])]
        return self.op(name, operands, "", [count, *rows[1:]])

    def segment_broadcast(self):
        count = self.random.randint(1, min(40, 250 // math.prod(self.shape[1:])))
        operands = [self.floats([count, *self.shape[1:]]), self.offsets(count, self.shape[0])]
        rows = f"%rows = arith.constant {self.shape[0]} : index\n"
        return self.op("snpu.segment_broadcast", operands, "rows %rows", self.shape, rows)

    def check(self):
        name, result = self.argument(self.data.integers(-1, 150, self.shape))
        text = f"""%y = arith.constant dense<0> : {result}
          %ok = arith.cmpi sgt, {name}, %y : {result}
          snpu.check %ok, "found {{0}}" values [{name} : {result}] : {type_of(self.shape, "i1")}"""
        return text, result


OPS = [
    Case.reduce,
    Case.reduce,
    Case.transpose,
    Case.broadcast,
    Case.iota,
    Case.scale,
    Case.gather,
    Case.segment_reduce,
    Case.segment_broadcast,
    Case.check,
]


def compare(seed):
    """Gives whether the case was legalized."""
    case = Case(seed)
    body, result = OPS[seed % len(OPS)](case)
    arguments = ", ".join(case.arguments)
    text = f"func.func @main({arguments}) -> {result} {{\n{body}\nreturn %y : {result}\n}}"
    Path("chip.json").write_text(json.dumps(case.chip))
    expected = attempt(text, case.inputs)
    found = attempt(text, case.inputs, "--npu=chip.json", "--max-length=1000")
    context = f"seed {seed}\n{case.chip}\n{text}\n{expected}\n{found}"
    if isinstance(found, str) and "tensor too large" in found:
        return False
    assert isinstance(found, str) == isinstance(expected, str), context
    if isinstance(expected, str):
        assert "not a valid program" not in expected, context
        assert "cannot fit" not in found, context
        # Offsets can be wrong in two ways at once, and either may be reported.
        fault = "expected offsets" if "offsets" in expected else expected.rsplit(": ")[-1]
        assert fault in found, context
    else:
        assert np.array_equal(found[0], expected[0]), context
    return True


count = int(sys.argv[1])
legalized = sum(compare(seed) for seed in range(count))
print(f"{legalized} of {count} cases legalized")
assert legalized >= 0.9 * count
