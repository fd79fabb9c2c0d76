"""Checking a kernel's result, with a report that says why it is wrong. It needs no OpenCL."""

from __future__ import annotations

from typing import Any

import numpy as np
from numpy.typing import NDArray

from . import _host, _native
from ._device_array import DeviceArray

__all__ = ["assert_close"]


def __dir__() -> list[str]:
    return __all__


def assert_close(
    actual: Any, expected: Any, rtol: float | None = None, atol: float | None = None, equal_nan: bool = False
) -> None:
    """Raises an AssertionError, with a report and hints at the cause, unless `actual` is close to `expected`.

    Each may be a NumPy, PyTorch, CuPy or JAX array on any device, a `DeviceArray`, a list or a number. Their types may
    differ, but not their shapes.

    An element passes if `abs(actual - expected) <= atol + rtol * abs(expected)`. Given one of the two, the other is 0.
    Given neither, integers must be equal, and floats get a bound that suits their type. An infinity matches only
    itself, and NaN matches NaN only with `equal_nan`.

    >>> assert_close(np.float32([0.1, 0.2]), [0.1, 0.2])
    """
    __tracebackhide__ = True
    for name, bound in (("rtol", rtol), ("atol", atol)):
        if bound is not None and not bound >= 0:
            raise ValueError(f"{name} must be zero or more, not {bound}")
    result, reference = _on_host(actual), _on_host(expected)
    operands = _host.operand(result), _host.operand(reference)
    report = _native.compare(*operands, rtol, atol, bool(equal_nan))
    if report is not None:
        raise AssertionError(report)


def _on_host(given: Any) -> NDArray[Any]:
    """The libraries are known by their methods, so that none is imported."""
    if isinstance(given, DeviceArray):
        return given._download(given._dtype)
    if hasattr(given, "detach") and hasattr(given, "cpu"):
        tensor = given.detach().cpu()
        is_float8 = hasattr(tensor, "element_size") and tensor.element_size() == 1 and tensor.is_floating_point()
        tensor = tensor.float() if is_float8 else tensor
        array = _host.as_numpy(tensor.to_dense() if hasattr(tensor, "to_dense") else tensor)
    elif hasattr(given, "get") and (hasattr(given, "__cuda_array_interface__") or hasattr(given, "__dlpack__")):
        # CuPy, which refuses to copy unless asked by name.
        array = np.asarray(given.get())
    elif hasattr(given, "__array__"):
        array = _host.converted(given)
    else:
        array = _host.as_numpy(given)
    # The types of ml_dtypes below 16 bits. float32 holds all their values.
    if array.dtype.itemsize == 1 and array.dtype.kind in "Vf" and np.can_cast(array.dtype, np.float32):
        array = array.astype(np.float32)
    return _host.plain(array)
