"""From what callers pass to the arrays that compiled code reads."""

from typing import Any, Protocol, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _core


class SupportsDLPack(Protocol):
    def __dlpack__(self) -> Any: ...


TensorLike: TypeAlias = ArrayLike | SupportsDLPack
Array: TypeAlias = NDArray[Any]

# With the last, a DLPack producer says that it cannot export a tensor.
_REFUSALS = (TypeError, ValueError, BufferError)


def _export(tensor: Any) -> object:
    # PyTorch negates some views lazily. DLPack cannot say so, yet PyTorch exports their memory.
    if hasattr(tensor, "resolve_neg"):
        tensor = tensor.resolve_neg()
    try:
        return tensor.__dlpack__(max_version=(1, 0))
    except TypeError:
        # Producers older than DLPack 1.0 take no such argument.
        return tensor.__dlpack__()


def as_array(name: str, value: object) -> Array:
    """A plain NumPy array, over the same memory if `value` is an array or a tensor."""
    if type(value) is np.ndarray:
        return value
    if isinstance(value, np.ndarray):
        if isinstance(value, np.ma.MaskedArray):
            raise TypeError(f"{name}: expected an array without a mask, found a masked array")
        return np.asarray(value)
    try:
        if hasattr(value, "__dlpack__"):
            return _core.view_capsule(_export(value))
        array = np.asarray(value)
    except _REFUSALS as error:
        kind = next(kind for kind in _REFUSALS if isinstance(error, kind))
        raise kind(f"{name}: {error}") from None
    if array.dtype.kind in "OSU":
        raise TypeError(f"{name}: expected an array of numbers, found {type(value).__name__}")
    return array


def adapt(name: str, value: object, dtype: np.dtype[Any]) -> Array:
    """A compact array of `dtype`. Only Python's own numbers and lists change their type."""
    array = as_array(name, value)
    found = array.dtype
    if type(value) in (list, tuple, bool, int, float):
        # bfloat16 is of the kind V.
        sources = {"b": "b", "i": "biu", "u": "biu"}.get(dtype.kind, "biufV")
        if array.size and found.kind not in sources:
            raise TypeError(f"{name}: expected {dtype}, found values of {found}")
        converted = array.astype(dtype)
        if dtype.kind in "iu" and (converted != array).any():
            raise ValueError(f"{name}: expected values that fit {dtype}, found others")
        return converted
    if found != dtype and found.newbyteorder() != dtype:
        # A .npy file holds bfloat16 as two plain bytes.
        if found != "V2" or dtype.name != "bfloat16":
            raise TypeError(f"{name}: expected {dtype}, found {found}; convert it first")
        array = array.view(dtype)
    if array.dtype == dtype and array.flags.c_contiguous and array.flags.aligned:
        return array
    return np.array(array, dtype, order="C")
