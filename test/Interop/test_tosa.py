"""Programs of summa ops, legalized and exported, on Arm's reference model and through Vela."""

import json
import subprocess
from pathlib import Path

import numpy as np
import pytest
from program import SummaError
from tosa_program import DTYPES, Function, Quantized, assert_same, tensor

ROOT = Path(__file__).resolve().parents[2]
ARM_TOOLS = ROOT / ".venv-tosa" / "bin"
MAX_LENGTH = 9


def random_reduction(rng):
    """A shape, the op's syntax, whether it is a mean, its axes and the result's shape."""
    shape = rng.choice([1, 2, 3, 7, 16, 37], rng.integers(1, 5))
    axes = np.flatnonzero(rng.random(len(shape)) < 0.5).tolist() or [len(shape) - 1]
    keep = rng.random() < 0.5
    kind = rng.choice(["mean", "reduce_mean", "reduce_p"], p=[0.1, 0.6, 0.3])
    if kind == "mean":
        return shape, "summa.mean {}", True, tuple(range(len(shape))), [1]
    syntax = f"dim {axes} {'keep_dim' * keep}"
    if kind == "reduce_p":
        syntax = f"axis {axes} {'keepdim' * keep}"
    result = np.zeros(shape).sum(tuple(axes), keepdims=keep).shape
    return shape, f"summa.{kind} {{}} {syntax}", kind != "reduce_p", tuple(axes), result


def random_offsets(rng):
    lengths = rng.choice([0, 1, 2, 5, MAX_LENGTH], rng.integers(1, 7))
    return np.concatenate([[0], np.cumsum(lengths)])


def pool(kind, x, offsets, pad):
    def one(rows):
        if len(rows) == 0:
            return np.full(x.shape[1:], pad)
        divisors = {"SUM": 1, "AVERAGE": len(rows), "SQRT": np.sqrt(len(rows))}
        picked = {"MAX": rows.max(0), "FIRST": rows[0], "LAST": rows[-1]}
        return picked[kind] if kind in picked else rows.sum(0) / divisors[kind]

    return np.array([one(rows) for rows in np.split(x, offsets[1:-1])])


def random_quantized(rng, scale):
    storage = str(rng.choice(["i8", "u8", "i16"]))
    low, high = {"i8": (-128, 127), "u8": (0, 255), "i16": (-300, 300)}[storage]
    zero_point = int(rng.choice([0, low, high, rng.integers(low, high)]))
    return Quantized(storage, scale, zero_point)


def quantized_program(rng):
    """The function, and each result's exact value in steps of its type."""
    f, exact = Function(), []

    def argument(shape):
        source = random_quantized(rng, 2 ** rng.uniform(-8, 0))
        stored = rng.integers(*source.limits, shape, endpoint=True)
        if rng.random() < 0.2:
            stored[:] = rng.choice(source.limits)
        return source, f.argument(stored, source), (stored - source.zero_point) * source.scale

    def result(source, real):
        target = source
        if rng.random() < 0.75:
            target = random_quantized(rng, source.scale * 2 ** rng.uniform(-4, 8))
        exact.append(np.clip(real / target.scale + target.zero_point, *target.limits))
        return tensor(real.shape, target)

    for _ in range(16):
        shape, syntax, is_mean, axes, result_shape = random_reduction(rng)
        source, x, real = argument(shape)
        real = (real.mean(axes) if is_mean else real.sum(axes)).reshape(result_shape)
        f.op(syntax, [x], result(source, real))
    for kind in ["SUM", "MAX", "FIRST", "LAST"] * 2:
        offsets = random_offsets(rng)
        source, x, real = argument([offsets[-1], 3])
        operands = [x, f.argument(offsets, rng.choice(["i32", "i64"]))]
        pooled = result(source, pool(kind, real, offsets, 0.5))
        f.op(f"summa.sequence_pool {kind} {{}} pad_value 0.5", operands, pooled)
    return f, exact


@pytest.mark.parametrize("chip", ["tosa", "hexagon-v66", "ethos-u55", "ethos-u85"])
@pytest.mark.parametrize("seed", range(2))
def test_quantized_results_have_the_same_bits_everywhere(tools, seed, chip):
    """The first two chips round once, and the others twice."""
    f, exact = quantized_program(np.random.default_rng([seed, *chip.encode()]))
    tools.validate(f, f"npu={chip} max-length={MAX_LENGTH}")
    flags = [f"--npu={chip}", f"--max-length={MAX_LENGTH}"]
    model = tools.run(f, "tosa", *flags)
    for target in ["reference", "cpu"]:
        assert_same(f, tools.run(f, target, *flags), model)
        if chip == "tosa":
            assert_same(f, tools.run(f, target), model)
    for label, actual, wanted in zip(f.labels, model, exact, strict=True):
        np.testing.assert_allclose(actual, wanted, rtol=0, atol=1, err_msg=label)


@pytest.mark.parametrize("kind", ["AVERAGE", "SQRT"])
def test_a_quantized_division_by_a_length_is_refused(tools, kind):
    f, element = Function(), Quantized("i8", 0.5, 0)
    operands = [f.argument([1, 2, 3], element), f.argument([0, 1, 3], "i32")]
    f.op(f"summa.sequence_pool {kind} {{}}", operands, tensor([2], element))
    with pytest.raises(SummaError, match=r"does not list [if]64"):
        tools.run(f, "tosa", "--max-length=2")


@pytest.mark.parametrize("element", ["f16", "bf16", "f32"])
@pytest.mark.parametrize("seed", range(3))
def test_floats_are_within_the_exported_bound(tools, seed, element):
    rng = np.random.default_rng(seed)
    f, wanted = Function(), []

    def argument(shape):
        value = f.argument(rng.normal(rng.choice([0, 1]), 1, shape) * 4 ** rng.normal(), element)
        return value, f.inputs[-1].astype(float)

    for _ in range(12):
        shape, syntax, is_mean, axes, result = random_reduction(rng)
        x, real = argument(shape)
        f.op(syntax, [x], tensor(result, element))
        reduce = np.mean if is_mean else np.sum
        exact, size = (reduce(v, axes).reshape(result) for v in [real, abs(real)])
        wanted.append((exact, size, real.size // exact.size))
    for kind in ["SUM", "AVERAGE", "SQRT", "MAX", "FIRST", "LAST"]:
        offsets = random_offsets(rng)
        x, real = argument([offsets[-1], 2, 3])
        exact, size = (pool(kind, v, offsets, 0.5) for v in [real, abs(real)])
        operands = [x, f.argument(offsets, rng.choice(["i32", "i64"]))]
        f.op(
            f"summa.sequence_pool {kind} {{}} pad_value 0.5", operands, tensor(exact.shape, element)
        )
        wanted.append((exact, size, MAX_LENGTH))

    tools.validate(f, f"npu=tosa max-length={MAX_LENGTH}")
    results = tools.run(f, "tosa", f"--max-length={MAX_LENGTH}")
    for label, actual, (exact, size, length) in zip(f.labels, results, wanted, strict=True):
        ulp = np.spacing(abs(exact).astype(DTYPES[element])).astype(float)
        bound = (length + 2) * 2.0**-24 * size + ulp
        assert actual.shape == exact.shape, label
        assert (abs(actual.astype(float) - exact) <= bound).all(), label


@pytest.mark.parametrize("index", ["i32", "i64"])
def test_gradients_and_rows_of_maxima(tools, index):
    rng = np.random.default_rng(5)
    f = Function()
    x = f.argument(rng.integers(0, 3, (8, 3)), "f32")
    f.inputs[-1][6:, 1] = np.nan
    offsets = f.argument([0, 0, 4, 5, 8], index)
    dy = f.argument(rng.normal(size=(4, 3)), "f32")
    f.op("summa.sequence_pool MAX {}", [x, offsets], dy.type, tensor([4, 3], index))
    f.op("summa.sequence_pool_grad MAX {}", [x, offsets, dy, f.results[1]], x.type)
    for kind in ["SUM", "AVERAGE", "SQRT", "FIRST", "LAST"]:
        f.op(f"summa.sequence_pool_grad {kind} {{}}", [x, offsets, dy], x.type)
    f.op("summa.reduce_mean_grad {} dim [0]", [x, f.argument([1, 2, 3], "f32")], x.type)
    tools.validate(f, "npu=tosa max-length=4")
    results = tools.run(f, "tosa", "--max-length=4"), tools.run(f, "reference")
    for label, actual, expected in zip(f.labels, *results, strict=True):
        np.testing.assert_allclose(actual, expected, rtol=2.0**-22, err_msg=label, strict=True)


def test_inputs_that_other_tools_got_wrong(tools):
    f, wanted = Function(), []

    def case(syntax, arguments, element, result):
        operands = [f.argument(*argument) for argument in arguments]
        f.op(syntax, operands, tensor(np.shape(result), element))
        wanted.append(np.asarray(result).astype(DTYPES[element]))

    case("summa.mean {}", [(np.ones(100000), "f16")], "f16", [1])
    case("summa.reduce_p {} axis [0]", [(np.ones(5120), "f16")], "f16", 5120)
    case("summa.mean {}", [(np.ones((3, 3)), "bf16")], "bf16", [1])
    gradient = [(np.ones((409, 399)), "f16"), ([1024], "f16")]
    case("summa.mean_grad {}", gradient, "f16", np.full((409, 399), 0.006275))
    case("summa.reduce_p {} axis [0] keepdim", [([], "f32")], "f32", [0])
    column = [([[1], [2], [3], [4]], "f32"), ([0, 2, 2, 4], "i64")]
    case("summa.sequence_pool SUM {} pad_value 9.0", column, "f32", [[3], [9], [7]])
    neighbours = [([np.inf, 1, 2, np.nan], "f32"), ([0, 1, 3, 4], "i32")]
    case("summa.sequence_pool AVERAGE {}", neighbours, "f32", [np.inf, 1.5, np.nan])
    for shift in range(4):
        values = np.roll([np.nan, np.nan, np.nan, 42], shift)
        case("snpu.reduce max {} axes [0]", [(values, "f32")], "f32", np.nan)
    case("snpu.reduce max {} axes [0]", [([-np.inf, -np.inf], "f32")], "f32", -np.inf)
    case("snpu.reduce max {} axes [1]", [([[1, 2], [4, 3]], "f32")], "f32", [2, 4])
    tools.validate(f, "npu=tosa max-length=2")
    assert_same(f, tools.run(f, "tosa", "--max-length=2"), wanted)


def mean_of(values):
    f = Function()
    element = Quantized("i8", 0.5, 0)
    f.op("summa.mean {}", [f.argument(values, element)], tensor([1], element))
    return f


@pytest.mark.parametrize(("chip", "mean"), [("tosa", 0), ("ethos-u55", 1), ("ethos-u85", 1)])
def test_double_rounding_takes_two_fifths_up(tools, chip, mean):
    f = mean_of([2, 0, 0, 0, 0])
    for target in ["tosa", "reference", "cpu"]:
        assert tools.run(f, target, f"--npu={chip}")[0].tolist() == [mean]


def assert_wholly_on_the_npu(tools, function, chip, *flags):
    path = tools.folder / "program.tosa"
    tools.call("summa-compile", function, "--target=tosa", f"--npu={chip}", "-o", path, *flags)
    command = [ARM_TOOLS / "vela", path, f"--accelerator-config={chip}-256"]
    vela = subprocess.run(command, cwd=tools.folder, capture_output=True, text=True)
    assert vela.returncode == 0, vela.stdout + vela.stderr
    assert "CPU operators = 0 " in vela.stdout


@pytest.mark.parametrize("chip", ["ethos-u55", "ethos-u85"])
def test_a_mean_beyond_the_size_limit_runs_on_the_npu(tools, chip):
    f = Function()
    element = Quantized("i8", 0.5, 0)
    x = f.argument(np.full((1, 256, 400), 7), element)
    f.op("summa.reduce_mean {} dim [1, 2]", [x], tensor([1], element))
    assert tools.run(f, "tosa", f"--npu={chip}")[0].tolist() == [7]
    assert_wholly_on_the_npu(tools, f, chip)


@pytest.mark.parametrize("chip", ["ethos-u55", "ethos-u85"])
@pytest.mark.parametrize("seed", range(2))
def test_vela_takes_random_means_and_sums(tools, seed, chip):
    rng = np.random.default_rng(seed)
    f = Function()
    for _ in range(12):
        shape, syntax, _, _, result = random_reduction(rng)
        source, target = (random_quantized(rng, 2 ** rng.uniform(-8, 0)) for _ in range(2))
        f.op(syntax, [f.argument(np.zeros(shape), source)], tensor(result, target))
    assert_wholly_on_the_npu(tools, f, chip)


@pytest.mark.parametrize("chip", ["ethos-u55", "ethos-u85"])
def test_a_mean_longer_than_a_kernel_is_convolved_in_parts(tools, chip):
    x = np.random.default_rng(0).integers(-128, 128, (1, 112, 112, 32))
    f, element = Function(), Quantized("i8", 0.5, 3)
    f.op("summa.reduce_mean {} dim [1, 2]", [f.argument(x, element)], tensor([1, 32], element))
    flag = f"--npu={chip}"
    assert_same(f, tools.run(f, "reference", flag), tools.run(f, "tosa", flag))
    assert_wholly_on_the_npu(tools, f, chip)


def test_vela_takes_pools_for_the_u85(tools):
    f, element = Function(), Quantized("i8", 0.5, 3)
    operands = [f.argument(np.zeros((7, 4)), element), f.argument([0, 3, 3, 7], "i64")]
    for kind in ["SUM", "MAX", "FIRST", "LAST"]:
        f.op(f"summa.sequence_pool {kind} {{}}", operands, tensor([3, 4], element))
    assert_wholly_on_the_npu(tools, f, "ethos-u85", "--max-length=4")


def test_vela_takes_the_means_of_mnasnet_in_the_documented_cycles(tools):
    script = ROOT / "tools" / "summa-compile" / "vela_cycles.py"
    command = [ARM_TOOLS / "python", script, tools.binaries / "summa-compile"]
    table = subprocess.check_output(command, text=True)
    assert table in (ROOT / "docs" / "tosa.md").read_text()
    rows = [line.strip("| ").split(" | ") for line in table.splitlines()[2:]]
    as_in_the_model = [row[2:] for row in rows if row[1] == "2, 3"]
    assert len(as_in_the_model) == 7
    for row in as_in_the_model:
        u55, u55_tflite, u85, u85_tflite = (int(cell.replace(",", "")) for cell in row)
        assert u55 <= u55_tflite
        assert u85 <= u85_tflite


def test_arms_own_reader_takes_the_file(tools):
    f = Function()
    operands = [f.argument(np.ones((4, 2)), "f32"), f.argument([0, 1, 4], "i64")]
    f.op("summa.sequence_pool AVERAGE {}", operands, "tensor<2x2xf32>")
    path = tools.folder / "pool.tosa"
    tools.call("summa-compile", f, "--target=tosa", "--max-length=3", "-o", path)
    text = subprocess.check_output([ARM_TOOLS / "tosa-translate", "--deserialize", path], text=True)
    assert "tensor<4x2xf32>" in text
    assert "tosa.reduce_sum" in text
    [schema] = ARM_TOOLS.parent.glob("lib/*/site-packages/tosa_tools/bin/tosa.fbs")
    flatc = [ARM_TOOLS / "flatc", "--json", "--strict-json", schema, "--", path]
    subprocess.run(flatc, cwd=tools.folder, check=True, capture_output=True)
    graph = json.loads(path.with_suffix(".json").read_text())
    assert graph["version"] == {"_major": 1, "_minor": 0, "_patch": 0, "_draft": False}
    [block] = graph["regions"][0]["blocks"]
    assert (block["inputs"], block["outputs"]) == (["arg0", "arg1"], ["result0", "checks"])
