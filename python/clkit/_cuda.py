"""The array functions on CuPy's arrays: on their own card, on CuPy's current stream and with its allocator."""

from __future__ import annotations

import math
import sys
from collections.abc import Callable, Sequence
from functools import lru_cache
from typing import Any

import numpy as np

from . import _host, _native, _transform

_KEPT_PLANS = 256
_INT32 = np.iinfo(np.int32)

_Step = tuple[_native.Transform, int, int]


def holds(given: Any) -> bool:
    """Whether it is a CuPy array. Whoever has one has imported CuPy, so we never do."""
    return isinstance(given, getattr(sys.modules.get("cupy"), "ndarray", ()))


def on_host(given: Any) -> Any:
    """Signs or a factor, where the host can read them."""
    return given.get() if holds(given) else given


def fwht(x: Any, arguments: _transform.Arguments, shape: tuple[int, ...], out: Any, device: object) -> Any:
    """`shape` is the result's, which is longer than that of `x` where it is padded."""
    _check([x], shape, out, device)
    steps = _native.steps(arguments, shape)

    def launch(source: Any, target: Any) -> None:
        if source.dtype == np.int32:
            _check_fits_int32(source, steps)
        _launch_steps(steps, source, target)

    with x.device:
        return _run(launch, [x if shape == x.shape else _with_zeros(x, shape)], shape, out, works_in_place=True)


def add(a: Any, b: Any, out: Any, device: object) -> Any:
    _check([a, b], a.shape, out, device)
    if a.shape != b.shape:
        raise ValueError(f"the shapes differ: a has {a.shape}, and b has {b.shape}")
    if a.dtype != b.dtype:
        raise TypeError(f"the element types differ: a has {a.dtype}, and b has {b.dtype}")

    def launch(*arrays: Any) -> None:
        first, second, target = (array.data.ptr for array in arrays)
        _native.cuda_add(a.device.id, _host.type_name(a.dtype), first, second, target, a.size, _stream())

    with a.device:
        return _run(launch, [a, b], a.shape, out, works_in_place=True)


def transpose(x: Any, out: Any, device: object) -> Any:
    if x.ndim < 2:
        raise ValueError(f"a transpose needs two axes or more, and the shape is {x.shape}")
    *batch, rows, columns = x.shape
    shape = (*batch, columns, rows)
    _check([x], shape, out, device)

    def launch(source: Any, target: Any) -> None:
        addresses = source.data.ptr, target.data.ptr
        _native.cuda_transpose(x.device.id, x.itemsize, *addresses, math.prod(batch), rows, columns, _stream())

    with x.device:
        return _run(launch, [x], shape, out, works_in_place=False)


def _check(inputs: Sequence[Any], shape: tuple[int, ...], out: Any, device: object) -> None:
    first = inputs[0]
    if device is not None:
        raise ValueError("a CuPy array is computed on its own card, so device= cannot be given")
    for other in inputs[1:] if out is None else [*inputs[1:], out]:
        if not holds(other):
            raise TypeError(f"one array is CuPy's and another is a {type(other).__name__}; use cupy.asarray")
        if other.device.id != first.device.id:
            raise ValueError(f"the arrays are on different cards: {first.device.id} and {other.device.id}")
    if out is not None and out.shape != shape:
        raise ValueError(f"out has shape {out.shape}, and the result has {shape}")
    if out is not None and out.dtype != first.dtype:
        raise TypeError(f"out holds {out.dtype}, and the result is {first.dtype}")


def _run(
    launch: Callable[..., None], inputs: Sequence[Any], shape: tuple[int, ...], out: Any, *, works_in_place: bool
) -> Any:
    """Calls `launch` with contiguous inputs and a contiguous output, and returns the result."""
    target = out if out is not None and out.flags.c_contiguous else _cupy().empty(shape, inputs[0].dtype)

    def usable(array: Any) -> Any:
        distance = abs(array.data.ptr - target.data.ptr)
        is_clear = distance >= target.nbytes or (distance == 0 and works_in_place)
        return array if array.flags.c_contiguous and is_clear else array.copy(order="C")

    launch(*map(usable, inputs), target)
    if out is None or out is target:
        return target
    out[...] = target
    return out


def _launch_steps(steps: Sequence[_Step], source: Any, target: Any) -> None:
    # All are made first, so that a refusal leaves the output untouched. Each after the first works in place.
    card, dtype = target.device.id, _host.type_name(target.dtype)
    sources = [source.data.ptr] + [target.data.ptr] * (len(steps) - 1)
    plans = [
        _plan(card, dtype, transform, inner, in_place=address == target.data.ptr)
        for (transform, _, inner), address in zip(steps, sources, strict=True)
    ]
    for plan, (_, rows, _), address in zip(plans, steps, sources, strict=True):
        scratch = _cupy().cuda.alloc(plan.scratch_bytes(rows)) if plan.needs_scratch else None
        plan.launch(address, target.data.ptr, rows, 0 if scratch is None else scratch.ptr, _stream())


@lru_cache(_KEPT_PLANS)
def _plan(card: int, dtype: str, transform: _native.Transform, inner: int, *, in_place: bool) -> _native.CudaFwht:
    return _native.CudaFwht(card, dtype, transform, inner, _stream(), in_place)


def _check_fits_int32(x: Any, steps: Sequence[_Step]) -> None:
    """The kernels wrap, so values that are large enough to overflow are first tried as floats."""
    terms = math.prod(transform.length for transform, _, _ in steps)
    if x.size == 0 or max(int(x.max()), -int(x.min())) * terms <= _INT32.max:
        return
    trial = x.astype(np.float64)
    _launch_steps(steps, trial, trial)
    if not _INT32.min <= float(trial.min()) <= float(trial.max()) <= _INT32.max:
        raise OverflowError("the result does not fit int32; convert the array to float64 with astype")


def _with_zeros(array: Any, shape: tuple[int, ...]) -> Any:
    padded = _cupy().zeros(shape, array.dtype)
    padded[tuple(map(slice, array.shape))] = array
    return padded


def _stream() -> int:
    stream: int = _cupy().cuda.get_current_stream().ptr
    return stream


def _cupy() -> Any:
    return sys.modules["cupy"]
