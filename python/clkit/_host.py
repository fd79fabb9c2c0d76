"""Whatever a user passes as an array on the host, as a NumPy array and then as bytes."""

from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from . import _native, _tensors

# Stands for bfloat16 that came by DLPack, so that ml_dtypes is needed only to return such an array.
BFLOAT16_BITS = np.dtype([("bfloat16", np.uint16)])
_DLPACK_HOST_MEMORY = (1, 3, 11)  # The CPU's own, and that pinned by CUDA or ROCm.
_TYPE_NAMES = (
    *("bool", "uint8", "uint16", "uint32", "uint64", "int8", "int16", "int32", "int64"),
    *("float16", "bfloat16", "float32", "float64", "complex64", "complex128"),
)


def as_numpy(given: Any) -> NDArray[Any]:
    """A NumPy array over the same memory, where `given` has any."""
    if type(given) is np.ndarray:
        return given
    if isinstance(given, np.ndarray) or not hasattr(given, "__dlpack__"):
        return converted(given)
    if given.__dlpack_device__()[0] not in _DLPACK_HOST_MEMORY:
        advice = ", as with .cpu(), or use clkit.torch" if _tensors.is_tensor(given) else ""
        raise TypeError(f"the {type(given).__name__} is not in the host's memory: copy it there{advice}")
    # PyTorch exports no tensor that has a gradient, or a conjugation or negation that is still to be done.
    for step in ("detach", "resolve_conj", "resolve_neg"):
        given = getattr(given, step)() if hasattr(given, step) else given
    exporter = _Exporter(given)
    array = np.from_dlpack(exporter)
    return array.view(BFLOAT16_BITS) if exporter.is_bfloat16 else array


def converted(given: Any) -> NDArray[Any]:
    """`numpy.asarray`, but for what that would drop a mask from, or wrap as a single object."""
    if isinstance(given, np.ndarray) and np.any(getattr(given, "mask", False)):
        raise ValueError("the array has masked values, and clkit keeps no masks; say what they are with filled()")
    array = np.asarray(given)
    if array.ndim == 0 and array.dtype.kind in "OSU":
        advice = "; make it dense with toarray()" if hasattr(given, "toarray") else ""
        raise TypeError(f"an array of numbers is needed, not {type(given).__name__}{advice}")
    return array


class _Exporter:
    """Passes a tensor to NumPy, with bfloat16 as uint16."""

    def __init__(self, tensor: Any) -> None:
        self.tensor, self.is_bfloat16 = tensor, False

    def __dlpack__(self, **options: Any) -> Any:
        capsule = self.tensor.__dlpack__(**options)
        self.is_bfloat16 = _native.relabel_bfloat16(capsule)
        return capsule

    def __dlpack_device__(self) -> Any:
        return self.tensor.__dlpack_device__()


@cache
def public_type(dtype: np.dtype[Any]) -> np.dtype[Any]:
    """The type of a result that users get."""
    if dtype != BFLOAT16_BITS:
        return dtype if dtype.isnative else dtype.newbyteorder("=")
    try:
        import ml_dtypes
    except ImportError:
        raise TypeError(
            "NumPy has no bfloat16 for the result: pip install ml_dtypes, or pass a tensor as out"
        ) from None
    bfloat16: np.dtype[Any] = np.dtype(ml_dtypes.bfloat16)
    return bfloat16


@cache
def type_name(dtype: np.dtype[Any]) -> str:
    name = "bfloat16" if dtype == BFLOAT16_BITS else dtype.name
    if name not in _TYPE_NAMES:
        raise TypeError(f"clkit takes no arrays of {dtype}; convert it with astype")
    return name


def is_plain(array: NDArray[Any]) -> bool:
    """Whether the compiled code can use it where it lies."""
    flags = array.flags
    return flags.c_contiguous and flags.aligned and array.dtype.isnative


def plain(array: NDArray[Any]) -> NDArray[Any]:
    return array if is_plain(array) else plain_copy(array)


def plain_copy(array: NDArray[Any]) -> NDArray[Any]:
    return array.astype(array.dtype.newbyteorder("="), order="C")


def as_bytes(array: NDArray[Any]) -> NDArray[np.uint8]:
    """The memory of a plain array."""
    return array.ravel().view(np.uint8)


def operand(array: NDArray[Any]) -> NDArray[Any]:
    """A plain array, once its type is known to be one that the compiled code takes."""
    type_name(array.dtype)
    return array


def overlaps_itself(array: NDArray[Any]) -> bool:
    """Whether two of its elements may share memory. No slice or transposition of a plain array does."""
    covered = array.itemsize
    for stride, length in sorted(zip(map(abs, array.strides), array.shape, strict=True)):
        if length > 1 and stride < covered:
            return array.size > 0
        covered += stride * max(length - 1, 0)
    return False
