"""Holds means on fp16-4d to the bound that docs/legalization.md proves."""

import math
import sys
from pathlib import Path

import numpy as np
from harness import run, type_of

CHIP = "--npu=fp16-4d"
SMALLEST, LARGEST = 0.001, 60000
random = np.random.default_rng(1)
worst = {"ordinary": 0.0, "hostile": 0.0}


def ordinary(count):
    """Constant, uniform and normal values, at both ends of the range."""
    rows = [np.full(count, value) for value in (SMALLEST, 0.1, LARGEST)]
    rows += [random.uniform(0.5, 1, count) * scale for scale in (2 * SMALLEST, LARGEST)]
    rows += [random.normal(0, 1, count), random.normal(50000, 2000, count).clip(max=LARGEST)]
    return rows


def hostile(count):
    """Every magnitude at once, and terms that each just fail to move their chunk's sum."""
    mixed = np.exp(random.uniform(math.log(SMALLEST), math.log(LARGEST), count))
    stalling = np.full(count, SMALLEST)
    stalling[0] = 32768
    for level in range(7):
        stalling[8**level : 8 ** (level + 1) : 8**level] = 15.9
    return [mixed * random.choice([-1, 1], count), stalling]


def make_rows(count):
    rows = ordinary(count)
    kinds = ["ordinary"] * len(rows) + ["hostile"] * 2
    return np.array(rows + hostile(count), "float16"), kinds


def check(rows, kinds, means):
    count = rows.shape[1]
    additions = math.floor(8 / 3 * math.log2(count))
    for row, kind, mean in zip(rows.astype("float64"), kinds, means.astype("float64"), strict=True):
        size, error = np.abs(row).mean(), abs(mean - row.mean())
        bound = ((1 + 2**-11) ** (additions + 3) - 1) * size + 2**-16
        assert error <= bound, (count, kind, mean, row.mean())
        assert size < SMALLEST or bound <= 0.05 * size
        assert kind == "hostile" or error <= 0.01 * size, (count, mean, row.mean())
        worst[kind] = max(worst[kind], error / size)


def mean(x, axes):
    kept = [extent for axis, extent in enumerate(x.shape) if axis not in axes]
    source, result = type_of(x.shape, "f16"), type_of(kept, "f16")
    text = f"""func.func @main(%x: {source}) -> {result} {{
      %y = summa.reduce_mean %x dim {axes} : ({source}) -> {result}
      return %y : {result}
    }}"""
    return run(text, [x], CHIP)[0]


def check_means():
    for count in (1, 3, 9, 49, 513, 4097, 100003, 2**18 + 3, 2**20 - 3, 2**20):
        rows, kinds = make_rows(count)
        check(rows, kinds, mean(rows, [1]))
    # Short axes with kept ones between them take the most additions.
    rows, kinds = make_rows(9**3)
    x = np.broadcast_to(rows.reshape(-1, 9, 1, 9, 1, 9), (len(rows), 9, 2, 9, 2, 9))
    check(rows, kinds, mean(x, [1, 3, 5])[:, 1, 1])


def check_pools():
    lengths = [1, 100003, 2, 0, 2049, 7, 65505]
    sequences = [
        make_rows(length) if length else (np.zeros((9, 0), "float16"), []) for length in lengths
    ]
    x = np.concatenate([rows.T for rows, _ in sequences])
    offsets = np.cumsum([0, *lengths])
    rows_type, pooled = type_of(x.shape, "f16"), type_of((len(lengths), x.shape[1]), "f16")
    operands = f"{rows_type}, {type_of(offsets.shape, 'i64')}"
    text = f"""func.func @main(%x: {rows_type}, %o: {type_of(offsets.shape, "i64")})
        -> ({pooled}, {pooled}, {rows_type}, {rows_type}) {{
      %mean = summa.sequence_pool AVERAGE %x, %o pad_value 7.0 : ({operands}) -> {pooled}
      %root = summa.sequence_pool SQRT %x, %o : ({operands}) -> {pooled}
      %dy = arith.constant dense<60000.0> : {pooled}
      %a = summa.sequence_pool_grad AVERAGE %x, %o, %dy : ({operands}, {pooled}) -> {rows_type}
      %b = summa.sequence_pool_grad SQRT %x, %o, %dy : ({operands}, {pooled}) -> {rows_type}
      return %mean, %root, %a, %b : {pooled}, {pooled}, {rows_type}, {rows_type}
    }}"""
    means, roots, *gradients = run(text, [x, offsets], CHIP, f"--max-length={max(lengths)}")
    for (rows, kinds), pooled_means, pooled_roots in zip(sequences, means, roots, strict=True):
        if not kinds:
            assert (pooled_means == 7).all()
            continue
        check(rows, kinds, pooled_means)
        # The first two rows are the constants whose results f16 can hold.
        exact = rows[:2].sum(1, "float64") / math.sqrt(rows.shape[1])
        np.testing.assert_allclose(pooled_roots[:2], exact, rtol=0.01)
    divisors = np.repeat(lengths, lengths).astype("float64")
    np.testing.assert_allclose(gradients[0][:, 0], 60000 / divisors, rtol=3 * 2**-11)
    np.testing.assert_allclose(gradients[1][:, 0], 60000 / np.sqrt(divisors), rtol=5 * 2**-11)


def check_largest_values():
    """Rounding must not carry a mean of the largest f16 over the top."""
    for count in (3, 5, 7, 49, 1000, 4097):
        assert np.isfinite(mean(np.full((1, count), 65504, "float16"), [1])).all(), count


def check_manual(manual):
    """The bridge's one sum and one scale fail as the manual's table says."""
    count, values = 100003, [SMALLEST, 1, LARGEST]
    x = np.array([np.full(count, value) for value in values], "float16")
    text = f"""func.func @main(%x: tensor<3x{count}xf16>) -> tensor<3xf16> {{
      %filter = arith.constant dense<{1 / count:e}> : tensor<3xf16>
      %sum = snpu.reduce_sum %x axes [1] : (tensor<3x{count}xf16>) -> tensor<3xf16>
      %y = snpu.scale %sum, %filter axis 1 : (tensor<3xf16>, tensor<3xf16>) -> tensor<3xf16>
      return %y : tensor<3xf16>
    }}"""
    for value, plain, staged in zip(values, run(text, [x])[0], mean(x, [1]), strict=True):
        assert abs(float(plain) - value) > 0.9 * value
        row = f"| {value} | {float(plain):.5g} | {float(staged):.5g} |"
        print(row)
        assert row in manual, row


check_manual(Path(sys.argv[1]).read_text())
check_means()
check_pools()
check_largest_values()
for kind, error in worst.items():
    print(f"worst error on {kind} inputs: {error:.2%} of the mean magnitude")
