"""Checking a kernel's result, with a report that says why it is wrong. It needs no OpenCL."""

from __future__ import annotations

import dataclasses
import sys
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from . import _host, _native
from ._device_array import DeviceArray
from ._tensors import is_tensor

__all__ = ["assert_close"]

_FP8_NAMES = ("float8_e4m3fn", "float8_e5m2")
_EXACT_IN_A_FLOAT = 2**53


def __dir__() -> list[str]:
    return __all__


def assert_close(
    actual: Any,
    expected: Any,
    rtol: float | None = None,
    atol: float | None = None,
    equal_nan: bool = False,
    *,
    allow_subclasses: bool = True,
    check_device: bool = False,
    check_dtype: bool = False,
    check_layout: bool = False,
    check_stride: bool = False,
    msg: str | Callable[[str], str] | None = None,
) -> None:
    """Raises an AssertionError, with a report and hints at the cause, unless `actual` is close to `expected`.

    Args:
        actual, expected: NumPy, PyTorch, CuPy or JAX arrays on any device, in types down to fp8; `DeviceArray`s,
            numbers or None; or tuples, lists, dicts and dataclasses of those. Shapes must agree. A list of numbers is
            one array, a sparse tensor is compared as a dense one, and an 8-bit float not listed below as float32.
        rtol, atol: An element passes if `abs(actual - expected) <= atol + rtol * abs(expected)`. Given neither,
            integers must be equal. An infinity matches only itself.
        equal_nan: Whether NaN matches NaN.
        allow_subclasses: If false, the classes must be the same.
        check_device, check_dtype, check_layout, check_stride: Whether those must agree too.
        msg: Text that replaces the report, or a function that is called with it.

    The arguments are those of `torch.testing.assert_close`. The defaults differ, because a kernel's reference is
    usually of a wider type, and on the host:

    | | clkit | PyTorch |
    |---|---|---|
    | `check_dtype`, `check_device`, `check_layout` | False | True |
    | An array against a tensor or a list | Compared | `TypeError` |
    | Only one of `rtol` and `atol` | The other is 0 | `ValueError` |
    | `rtol` for float64, float32, float16, bfloat16 | 1e-12, 1e-5, 2e-3, 1.6e-2 | 1e-7, 1.3e-6, 1e-3, 1.6e-2 |
    | `rtol` for float8_e4m3fn, float8_e5m2 | 0.125, 0.25 | Equality |
    | `atol` | As `rtol`, but at most 1.6e-2, and scaled to the data | 1e-5, or 1e-7 for float64 |
    | Small errors that lean one way, below float32 | Fail, unless you give a tolerance | Pass |

    >>> assert_close({"out": np.float32([0.1, 0.2]), "steps": 3}, {"out": [0.1, 0.2], "steps": 3})
    """
    __tracebackhide__ = True
    for name, bound in (("rtol", rtol), ("atol", atol)):
        if bound is not None and not bound >= 0:
            raise ValueError(f"{name} must be zero or more, not {bound}")
    checks = {"dtype": check_dtype, "device": check_device, "layout": check_layout, "stride": check_stride}
    attributes = [name for name, is_checked in checks.items() if is_checked]
    for path, result, reference in _entries(actual, expected, "", joins_numbers=not check_dtype):
        report = _unlike_structure(result, reference)
        if report is None and not allow_subclasses and type(result) is not type(reference):
            raise _unlike_classes(result, reference, path)
        if report is None and result is not None:
            report = _unlike_attribute(result, reference, attributes)
            report = report or _unlike_values(result, reference, rtol, atol, bool(equal_nan))
        if report is not None:
            report = f"at {path}: {report}" if path else report
            raise AssertionError(report if msg is None else msg if isinstance(msg, str) else msg(report))


def _entries(actual: Any, expected: Any, path: str, *, joins_numbers: bool) -> Iterator[tuple[str, Any, Any]]:
    """The pairs to compare, each with its path. Containers whose entries cannot be paired are such a pair."""
    if _unlike_structure(actual, expected) is not None:
        inner = None
    elif isinstance(actual, Mapping) != isinstance(expected, Mapping):
        raise _unlike_classes(actual, expected, path)
    elif isinstance(actual, Mapping):
        inner = [(f"[{key!r}]", actual[key], expected[key]) for key in expected]
    elif _is_sequence(actual) and _is_sequence(expected):
        is_array = joins_numbers and _is_array_of_numbers(actual) and _is_array_of_numbers(expected)
        inner = None if is_array else [(f"[{at}]", actual[at], expected[at]) for at in range(len(expected))]
    elif dataclasses.is_dataclass(actual) and type(actual) is type(expected):
        names = [field.name for field in dataclasses.fields(actual) if field.compare]
        inner = [(f".{name}", getattr(actual, name), getattr(expected, name)) for name in names]
    else:
        inner = None
    if inner is None:
        yield path, actual, expected
    for step, result, reference in inner or ():
        yield from _entries(result, reference, path + step, joins_numbers=joins_numbers)


def _unlike_classes(actual: Any, expected: Any, path: str) -> TypeError:
    return TypeError(f"actual{path} is a {type(actual).__name__}, and expected{path} is a {type(expected).__name__}")


def _is_sequence(given: Any) -> bool:
    return isinstance(given, Sequence) and not isinstance(given, (str, bytes))


def _is_array_of_numbers(given: Sequence[Any]) -> bool:
    """Whether one array holds a nest of lists without loss. The hints can then see all of it."""
    items, kinds = given, set(map(type, given))
    while kinds and kinds <= {list, tuple} and len(set(map(len, items))) == 1:
        items = [item for row in items for item in row]
        kinds = set(map(type, items))
    if len(kinds) == 1:
        return issubclass(kinds.pop(), (int, float, complex, np.number))
    return kinds <= {int, float, complex} and all(abs(item) <= _EXACT_IN_A_FLOAT for item in items if type(item) is int)


def _unlike_structure(actual: Any, expected: Any) -> str | None:
    if (actual is None) != (expected is None):
        return f"only {'actual' if actual is None else 'expected'} is None"
    if isinstance(actual, Mapping) and isinstance(expected, Mapping) and set(actual) != set(expected):
        extra, missing = [key for key in actual if key not in expected], [key for key in expected if key not in actual]
        return f"the keys differ: only actual has {extra}, and only expected has {missing}"
    if _is_sequence(actual) and _is_sequence(expected) and len(actual) != len(expected):
        return f"the lengths differ: actual has {len(actual)} and expected has {len(expected)}"
    return None


def _unlike_attribute(actual: Any, expected: Any, names: list[str]) -> str | None:
    for name in names:
        own, other = _attribute(actual, name), _attribute(expected, name)
        # Only arrays that are both dense have strides to compare.
        if own != other and None not in (own, other):
            return f"the {name}s differ: actual has {own} and expected has {other}"
    return None


def _attribute(given: Any, name: str) -> object:
    """An attribute in the same words for every library."""
    array: Any = given if hasattr(given, "dtype") else np.asarray(given)
    if name != "stride":
        return str(getattr(array, name, "cpu" if name == "device" else "strided")).removeprefix("torch.")
    if is_tensor(array):
        return array.stride() if _attribute(array, "layout") == "strided" else None
    return tuple(step // array.itemsize for step in array.strides) if hasattr(array, "strides") else None


def _unlike_values(actual: Any, expected: Any, rtol: float | None, atol: float | None, equal_nan: bool) -> str | None:
    if any(is_tensor(given) and given.is_meta for given in (actual, expected)):
        own, other = tuple(np.shape(actual)), tuple(np.shape(expected))
        return None if own == other else f"the shapes differ: actual is {own} and expected is {other}"
    (result, result_type), (reference, reference_type) = _on_host(actual), _on_host(expected)
    operands = _host.operand(result), _host.operand(reference)
    return _native.compare(*operands, (result_type, reference_type), rtol, atol, equal_nan)


def _on_host(given: Any) -> tuple[NDArray[Any], str]:
    """A plain array, and the name of its type if it holds the bytes of fp8."""
    if isinstance(given, DeviceArray):
        return given._download(given._dtype), ""
    if is_tensor(given):
        return _tensor_on_host(given)
    if hasattr(given, "get") and (hasattr(given, "__cuda_array_interface__") or hasattr(given, "__dlpack__")):
        # CuPy, which refuses to copy unless asked by name.
        array = np.asarray(given.get())
    else:
        array = _host.converted(given) if hasattr(given, "__array__") else _host.as_numpy(given)
    # The types of ml_dtypes below 16 bits. float32 holds all their values.
    if array.dtype.itemsize == 1 and array.dtype.kind in "Vf" and np.can_cast(array.dtype, np.float32):
        if array.dtype.name in _FP8_NAMES:
            return _host.plain(array.view(np.uint8)), array.dtype.name
        array = array.astype(np.float32)
    return _host.plain(array), ""


def _tensor_on_host(given: Any) -> tuple[NDArray[Any], str]:
    torch, tensor = sys.modules["torch"], given.detach().cpu()
    if tensor.is_quantized:
        tensor = tensor.dequantize()
    tensor = tensor.values() if tensor.is_nested else tensor.to_dense()
    name = str(tensor.dtype).removeprefix("torch.")
    if name in _FP8_NAMES:
        tensor = tensor.view(torch.uint8)
    elif name.startswith("float8") or name == "complex32":
        tensor = tensor.to(torch.complex64 if tensor.is_complex() else torch.float32)
    return _host.plain(_host.as_numpy(tensor)), name
