"""What a compiled function takes and gives."""

import copy
import ctypes
import sys
import tracemalloc

import numpy as np
import pytest
from ml_dtypes import bfloat16

X = np.arange(12, dtype=np.float32).reshape(3, 4)
OFFSETS = np.int32([0, 1, 3])
POOLED = np.float32([X[0], X[1] + X[2]])


@pytest.fixture(scope="module")
def pool(summa):
    return summa.compile("""
      func.func @f(%x: tensor<?x4xf32> {summa.name = "x"},
                   %lod: tensor<?xi32> {summa.name = "x.lod0"}) -> tensor<?x4xf32> {
        %y = summa.sequence_pool SUM %x, %lod : (tensor<?x4xf32>, tensor<?xi32>) -> tensor<?x4xf32>
        return %y : tensor<?x4xf32>
      }""")


def patched(capsule, patch):
    def call(name, result, *arguments):
        return ctypes.PYFUNCTYPE(result, *map(type, arguments))((name, ctypes.pythonapi))(
            *arguments
        )

    held = ctypes.py_object(capsule)
    name = ctypes.c_char_p(call("PyCapsule_GetName", ctypes.c_void_p, held))
    address = call("PyCapsule_GetPointer", ctypes.c_void_p, held, name)
    for offset, value in patch.items():
        ctypes.c_uint8.from_address(address + offset).value = value
    return capsule


class Foreign:
    """A tensor known only through DLPack. `patch` maps offsets in its DLTensor to bytes."""

    def __init__(self, array, patch=None):
        self.array, self.patch = array, patch or {}

    def __dlpack__(self):
        return patched(self.array.__dlpack__(), self.patch)


MAJOR_VERSION, DEVICE, TYPE_CODE, BYTE_OFFSET = 0, 8, 20, 40


class Versioned:
    def __init__(self, array):
        self.__dlpack__ = array.__dlpack__


class OfDLPack2(Foreign):
    def __dlpack__(self, max_version):
        return patched(self.array.__dlpack__(max_version=max_version), {MAJOR_VERSION: 2})


class LazilyNegated(Foreign):
    """Like PyTorch's `z.conj().imag`, it exports memory that has the opposite sign."""

    def resolve_neg(self):
        return Foreign(-self.array)


def read_only(array):
    view = array.view()
    view.flags.writeable = False
    return view


def misaligned(array):
    return np.frombuffer(b"." + array.tobytes(), array.dtype, offset=1).reshape(array.shape)


def test_signature(pool):
    assert pool.inputs == (("x", np.float32, (None, 4)), ("x.lod0", np.int32, (None,)))
    assert pool.outputs == (("result0", np.float32, (None, 4)),)


@pytest.mark.parametrize(
    "disguise",
    [
        np.asfortranarray,
        lambda x: x[::-1].copy()[::-1],
        lambda x: x.astype(">f4"),
        lambda x: x.view(type("Subclass", (np.ndarray,), {})),
        lambda x: Foreign(np.asfortranarray(x)),
        lambda x: Foreign(x[::-1].copy()[::-1]),
        lambda x: Foreign(np.vstack([x[0], x])[:3], {BYTE_OFFSET: 16}),
        lambda x: Foreign(x, {DEVICE: 3}),
        lambda x: Foreign(x, {DEVICE: 11}),
        lambda x: LazilyNegated(-x),
        np.ndarray.tolist,
        memoryview,
        misaligned,
    ],
)
def test_layouts(pool, disguise):
    np.testing.assert_array_equal(pool(disguise(X), OFFSETS), POOLED, strict=True)


@pytest.mark.parametrize(
    "wrap", [np.asarray, read_only, Foreign, lambda x: Versioned(read_only(x))]
)
def test_compact_tensors_are_neither_copied_nor_kept(pool, wrap):
    x = np.ones((100_000, 4), np.float32)
    references = sys.getrefcount(x)
    tracemalloc.start()
    y = pool(wrap(x), [0, len(x)])
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert (y == len(x)).all()
    assert peak < x.nbytes / 10
    assert sys.getrefcount(x) == references


def test_names_and_empty_tensors(pool):
    np.testing.assert_array_equal(pool(X, **{"x.lod0": OFFSETS}), POOLED)
    np.testing.assert_array_equal(pool(**{"x.lod0": OFFSETS, "x": X}), POOLED)
    assert pool(Foreign(X[:0]), [0]).shape == (0, 4)


def test_every_element_type(summa):
    names = ["i1", "i16", "bf16", "!quant.uniform<u8:f32, 0.5>", "!quant.uniform<i8:f32, 0.5>"]
    types = ", ".join(f"tensor<2x{name}>" for name in names)
    arguments = ", ".join(f"%x{i}: tensor<2x{name}>" for i, name in enumerate(names))
    same = summa.compile(
        f"func.func @f({arguments}) -> ({types}) {{ return %x0, %x1, %x2, %x3, %x4 : {types} }}"
    )
    arrays = [np.array([0, 1], dtype) for dtype in (bool, np.int16, bfloat16, np.uint8, np.int8)]
    for half in (arrays[2], arrays[2].view("V2"), Foreign(arrays[2].view("f2"), {TYPE_CODE: 4})):
        results = same(Foreign(arrays[0]), [0, 1], half, *arrays[3:])
        assert type(results) is tuple
        for result, array in zip(results, arrays, strict=True):
            np.testing.assert_array_equal(result, array, strict=True)
    assert summa.compile("func.func @f() { return }")() == ()


@pytest.mark.parametrize(
    ("inputs", "named", "error", "message"),
    [
        ([X], {}, TypeError, "expected the inputs 'x', 'x.lod0', found no 'x.lod0'"),
        ([X, OFFSETS, X], {}, TypeError, "found 3 inputs"),
        ([X], {"lod": OFFSETS}, TypeError, "found 'lod'"),
        ([X], {"x": X}, TypeError, "found 'x' twice"),
        ([X.astype(float), OFFSETS], {}, TypeError, "x: expected float32, found float64"),
        ([X, [0.0, 3.0]], {}, TypeError, "x.lod0: expected int32, found values of float64"),
        ([X, [0, 2**32 + 3]], {}, ValueError, "x.lod0: expected values that fit int32"),
        (["x.npy", OFFSETS], {}, TypeError, "x: expected an array of numbers, found str"),
        ([X[0], OFFSETS], {}, ValueError, "x: expected rank 2, found 1"),
        ([X.T, OFFSETS], {}, ValueError, "x: expected extent 4 in dimension 1, found 3"),
        ([X, [0, 4, 3]], {}, ValueError, "expected offsets that never decrease"),
        ([Foreign(X, {DEVICE: 2}), OFFSETS], {}, ValueError, "x: expected a tensor on the CPU"),
        ([Foreign(X, {TYPE_CODE: 5}), OFFSETS], {}, TypeError, "x: .* type code 5"),
        ([OfDLPack2(X), OFFSETS], {}, TypeError, "x: .* DLPack 1, found one of DLPack 2"),
        ([Foreign(X.astype(">f4")), OFFSETS], {}, BufferError, "^x: "),
    ],
)
def test_mistakes(pool, inputs, named, error, message):
    with pytest.raises(error, match=message):
        pool(*inputs, **named)
    np.testing.assert_array_equal(pool(X, OFFSETS), POOLED)


def test_a_result_too_large_for_memory(summa):
    with pytest.raises(MemoryError):
        summa.reduce_mean(np.ones((2**50, 0), np.float32), 1)


def test_a_deep_copy_of_its_owner_shares_a_function(pool):
    assert copy.deepcopy({"pool": pool})["pool"] is pool
