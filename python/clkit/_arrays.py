"""The array functions."""

from __future__ import annotations

from collections.abc import Iterable
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _cuda, _dispatch, _native, _transform
from ._device_array import DeviceArray
from ._devices import DeviceLike
from ._dispatch import Operation
from ._native import fwht_if_plain

_ADD = Operation(_native.add, works_in_place=True, whole_axes=0)
_TRANSPOSE = Operation(_native.transpose, works_in_place=False, whole_axes=2)


def fwht(
    x: Any,
    axis: int | Iterable[int] = -1,
    order: str = "natural",
    scale: float | str | None = None,
    inverse: bool = False,
    block: int | None = None,
    signs: ArrayLike | None = None,
    factor: ArrayLike | None = None,
    out: Any = None,
    *,
    adjoint: bool = False,
    pad: bool = False,
    device: DeviceLike = None,
) -> Any:
    """The Walsh-Hadamard transform, in the input's type.

    Args:
        x: Of float16, bfloat16, float32, float64, int32 or a complex type; a list of integers counts as float64. The
            length is a power of two, or one times the order of a Hadamard matrix, as 3072, 11008 and 14336 are.
        axis: One axis, or several to transform in turn, each with all the other arguments.
        order: "natural" (as `scipy.linalg.hadamard`), or for a power of two "sequency" or "dyadic".
        scale: What to multiply by: None, "ortho" (1/√n), "length" (1/n) or a number.
        inverse: Undo the transform that the other arguments describe.
        block: Transform each run of this many values along the axis by itself.
        signs: A vector of 1 and -1, as long as the axis or else the block, that multiplies each input.
        factor: A square Hadamard matrix F, for the transform F ⊗ H. Pass another library's to get its results.
        out: An array of the result's shape and type. It may be `x`.
        adjoint: Multiply by the transposed matrix, with the same scale.
        pad: Add zeros up to a power of two (with `factor`, its order times one; with `block`, whole blocks). The
            result keeps that length, and so do `signs`.
        device: See `devices`. By default, the host's arrays are transformed on all its cores, with no driver.

    Like `add` and `transpose`, it returns `out` if that is given. Otherwise a CuPy array or a `DeviceArray` gives
    another of its kind, with no transfer, and a NumPy array or a CPU tensor gives a NumPy array. A bfloat16 result
    needs `ml_dtypes` or `out`. Writing to a tensor counts for autograd as PyTorch's own writes do.

    An array is copied once unless it is aligned, in the machine's byte order, and contiguous; `fwht` and `add` take any
    order of the axes that all their arrays share. An input that `out` overlaps is copied too, unless they work in
    place. These are refused: masked values, a tensor that needs a gradient (use `clkit.torch`), and an `out` that is
    an expanded, conjugated or negated view.

    >>> fwht([1, 0, 1, 0, 0, 1, 1, 0])
    array([ 4.,  2.,  0., -2.,  0.,  2.,  0.,  2.])
    """
    if device is None and not pad:
        result = fwht_if_plain(((axis,), block, order, scale, inverse, adjoint, signs, factor), x, out)
        if result is not None:
            return result

    is_cupys = _cuda.holds(x)
    array: Any = x if is_cupys else _dispatch.as_floats_or_array(x)
    signs, factor = _cuda.on_host(signs), _cuda.on_host(factor)
    axes = _transform.axes_from(axis, array.ndim)
    arguments = _transform.arguments(axes, order, scale, inverse, adjoint, block, signs, factor)
    shape = _transform.padded_shape(array.shape, axes, block, arguments.factor) if pad else array.shape
    if is_cupys:
        return _cuda.fwht(x, arguments, shape, out, device)
    target = None if out is None else _dispatch.checked_output(out, shape, array)
    if shape != array.shape and block is not None:
        array = _with_zeros(array, shape)
    elif shape != array.shape:
        # The compiled code pads one axis as it reads it.
        for each in axes[:-1]:
            longer = (*array.shape[:each], shape[each], *array.shape[each + 1 :])
            array = _fwht(array, arguments._replace(axes=[each]), longer, None, device)
        arguments = arguments._replace(axes=axes[-1:])
    result = _fwht(array, arguments, shape, target, device)
    return result if out is None else out


def _fwht(array: Any, arguments: _transform.Arguments, shape: tuple[int, ...], target: Any, device: DeviceLike) -> Any:
    layout = _dispatch.memory_order(array if target is None else target)
    # From the end, since a slab merges the axes before them.
    axes = [(each if layout is None else layout.index(each)) - array.ndim for each in arguments.axes]
    call = partial(_native.fwht, arguments._replace(axes=axes))
    operation = Operation(call, works_in_place=shape == array.shape, whole_axes=-min(axes, default=0))
    return _dispatch.run(operation, [array], shape, target, device, layout)


def _with_zeros(array: NDArray[Any] | DeviceArray, shape: tuple[int, ...]) -> NDArray[Any]:
    if isinstance(array, DeviceArray):
        raise ValueError("a DeviceArray cannot be padded to whole blocks: pad it before clkit.to_device")
    padded = np.zeros(shape, array.dtype)
    padded[tuple(map(slice, array.shape))] = array
    return padded


def add(a: Any, b: Any, out: Any = None, *, device: DeviceLike = None) -> Any:
    """The sum of two arrays of one shape and one type other than bool. Integers wrap, and `out` may be either input.

    Nothing is broadcast or converted. `fwht` describes the arrays that it takes and returns.

    >>> add([1.0, 2.0], [10.0, 20.0])
    array([11., 22.])
    """
    if _cuda.holds(a):
        return _cuda.add(a, b, out, device)
    first, second = _dispatch.as_array(a), _dispatch.as_array(b)
    _dispatch.check_same_place(first, second)
    if first.shape != second.shape:
        raise ValueError(f"the shapes differ: a has {first.shape}, and b has {second.shape}")
    target = None if out is None else _dispatch.checked_output(out, first.shape, first)
    layout = _dispatch.memory_order(first if target is None else target)
    # Addition commutes, and only the first input is overwritten without a copy.
    inputs = [second, first] if out is b else [first, second]
    result = _dispatch.run(_ADD, inputs, first.shape, target, device, layout)
    return result if out is None else out


def transpose(x: Any, out: Any = None, *, device: DeviceLike = None) -> Any:
    """A C-contiguous copy with the last two axes swapped. Those before them are a batch; values move bit for bit.

    `fwht` describes the arrays that it takes and returns.

    >>> transpose([[1, 2, 3], [4, 5, 6]]).tolist()
    [[1, 4], [2, 5], [3, 6]]
    """
    if _cuda.holds(x):
        return _cuda.transpose(x, out, device)
    array = _dispatch.as_array(x)
    if array.ndim < 2:
        raise ValueError(f"a transpose needs two axes or more, and the shape is {array.shape}")
    shape = (*array.shape[:-2], array.shape[-1], array.shape[-2])
    target = None if out is None else _dispatch.checked_output(out, shape, array)
    result = _dispatch.run(_TRANSPOSE, [array], shape, target, device)
    return result if out is None else out
