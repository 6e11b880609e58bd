"""Quantized results keep their bits on chips that round once."""

import json
from pathlib import Path

import numpy as np
from harness import run, type_of

random = np.random.default_rng(2)
limits = {"max_rank": 3, "max_extent": 31, "max_reduced": 7, "reduce_along": "last", "align": 4}
Path("chip.json").write_text(json.dumps({"version": 1, "name": "cramped", **limits}))

for storage, dtype, zero in (("i8", "int8", -7), ("u8", "uint8", 121), ("i16", "int16", 0)):
    element = f"!quant.uniform<{storage}:f32, 0.37:{zero}>"
    x = random.integers(np.iinfo(dtype).min, np.iinfo(dtype).max, (101, 3, 11), dtype, True)
    offsets = np.array([0, 40, 40, 41, 101])
    source, mean, pooled = (type_of(shape, element) for shape in (x.shape, [3], (4, 3, 11)))
    text = f"""func.func @main(%x: {source}, %o: tensor<5xi64>) -> ({mean}, {pooled}, {pooled}) {{
      %mean = summa.reduce_mean %x dim [0, 2] : ({source}) -> {mean}
      %max = summa.sequence_pool MAX %x, %o pad_value 1.0 : ({source}, tensor<5xi64>) -> {pooled}
      %last = summa.sequence_pool LAST %x, %o : ({source}, tensor<5xi64>) -> {pooled}
      return %mean, %max, %last : {mean}, {pooled}, {pooled}
    }}"""
    expected = run(text, [x, offsets], target="cpu")
    for chip in ("hexagon-v66", "tosa", "chip.json"):
        found = run(text, [x, offsets], f"--npu={chip}", "--max-length=60")
        for before, after in zip(expected, found, strict=True):
            np.testing.assert_array_equal(after, before, f"{storage} on {chip}")
