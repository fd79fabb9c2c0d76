"""Finding or making the output of an array function, and running it on the host's arrays or a device's."""

import math
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from . import _host, _native, _tensors
from ._device_array import DeviceArray
from ._devices import DeviceLike, selector

# A device's kernel cannot be interrupted, so a larger array is done in slabs.
_SLAB_BYTES = 256 << 20


class Operation(NamedTuple):
    # Takes the inputs, the output and the device. In place, the first input is None.
    call: Callable[..., None]
    # Whether the result has the inputs' shape, and can overwrite the first.
    works_in_place: bool
    # How many of the last axes must stay whole in a slab.
    whole_axes: int


def as_array(given: Any) -> NDArray[Any] | DeviceArray:
    if type(given) is np.ndarray or isinstance(given, DeviceArray):
        return given
    _tensors.check_needs_no_gradient(given)
    return _host.as_numpy(given)


def as_floats_or_array(given: Any) -> NDArray[Any] | DeviceArray:
    """As `as_array`, but that Python's integers become float64."""
    array = as_array(given)
    is_list_of_integers = isinstance(given, list | tuple | range) and array.dtype.kind in "biu"
    return np.asarray(array, np.float64) if is_list_of_integers else array


def checked_output(out: Any, shape: tuple[int, ...], first: NDArray[Any] | DeviceArray) -> Any:
    """`out` as an array that is about to receive a result of this shape, of the first input's type and place."""
    if not (isinstance(out, np.ndarray | DeviceArray) or hasattr(out, "__dlpack__")):
        raise TypeError(f"out must be an array, not {type(out).__name__}")
    _tensors.check_can_be_written(out)
    target = as_array(out)
    check_same_place(first, target)
    if target.shape != shape:
        raise ValueError(f"out has shape {target.shape}, and the result has {shape}")
    if type_name(target) != type_name(first):
        raise TypeError(f"out holds {type_name(target)}, and the result is {type_name(first)}")
    if isinstance(target, np.ndarray) and not target.flags.writeable:
        raise ValueError("out is read-only")
    if isinstance(target, np.ndarray) and not target.flags.c_contiguous and _host.overlaps_itself(target):
        raise ValueError("several elements of out share their memory, as in an expanded tensor: pass a copy of it")
    _tensors.note_write(out)
    return target


def type_name(array: NDArray[Any] | DeviceArray) -> str:
    return array._type_name if isinstance(array, DeviceArray) else _host.type_name(array.dtype)


def check_same_place(one: Any, other: Any) -> None:
    if isinstance(one, DeviceArray) != isinstance(other, DeviceArray):
        raise TypeError("one array is on a device and another on the host; use clkit.to_device or numpy.asarray")
    if isinstance(one, DeviceArray) and one._device != other._device:
        raise ValueError("the arrays are on different devices; move one with clkit.to_device")


def memory_order(array: NDArray[Any] | DeviceArray) -> list[int] | None:
    """The order of its axes in which a host array is contiguous, if that is not their own."""
    if isinstance(array, DeviceArray) or array.flags.c_contiguous:
        return None
    order = sorted(range(array.ndim), key=lambda axis: -array.strides[axis])
    return order if array.transpose(order).flags.c_contiguous else None


def run(
    operation: Operation,
    inputs: Sequence[Any],
    shape: tuple[int, ...],
    target: Any,
    device: DeviceLike,
    order: list[int] | None = None,
) -> Any:
    """Returns the result: `target`, if there is one. With `order`, the operation sees every array's axes in it."""
    if isinstance(inputs[0], DeviceArray):
        return _on_device(operation, inputs, shape, target, selector(device))
    if target is None and all(map(_is_small_and_plain, inputs)):
        # The steps below would add half to such a call's time.
        result = np.empty(shape, _host.public_type(inputs[0].dtype))
        operation.call(*map(_host.operand, inputs), _host.operand(result), selector(device))
        return result
    if order is None:
        return _on_host(operation, inputs, shape, target, selector(device))
    inputs, target = [each.transpose(order) for each in inputs], None if target is None else target.transpose(order)
    shape = tuple(shape[axis] for axis in order)
    return _on_host(operation, inputs, shape, target, selector(device)).transpose(np.argsort(order))


def _is_small_and_plain(array: NDArray[Any]) -> bool:
    return array.nbytes <= _SLAB_BYTES and _host.is_plain(array)


def _on_device(
    operation: Operation,
    inputs: Sequence[DeviceArray],
    shape: tuple[int, ...],
    target: DeviceArray | None,
    device: str | None,
) -> DeviceArray:
    first, *others = inputs
    if device is not None and str(_native.device_index(device)) != first._device:
        raise ValueError(f"the array is on device {first._device}, not on {device!r}; move it with clkit.to_device")
    result = first._empty_like(shape) if target is None else target

    def apart(array: DeviceArray) -> DeviceArray:
        return array.copy() if array is result else array

    # The copies are held until the work is enqueued, since a dropped array's buffer may go to another.
    arrays = [None if first is result and operation.works_in_place else apart(first), *map(apart, others), result]
    operation.call(*(None if array is None else array._operand() for array in arrays), first._device)
    return result


def _on_host(
    operation: Operation,
    inputs: Sequence[NDArray[Any]],
    shape: tuple[int, ...],
    target: NDArray[Any] | None,
    device: str | None,
) -> NDArray[Any]:
    first, *others = (_host.plain(each) for each in inputs)
    is_own_copy = first is not inputs[0]
    dtype = _host.public_type(first.dtype) if target is None else target.dtype.newbyteorder("=")
    if target is not None and _host.is_plain(target):
        result = target
    elif is_own_copy and operation.works_in_place:
        result = first.view(dtype)
    else:
        result = np.empty(shape, dtype)

    def apart(array: NDArray[Any]) -> NDArray[Any]:
        return array.copy() if result is target and np.may_share_memory(array, result) else array

    in_place = operation.works_in_place and _is_same_memory(first, result)
    arrays = [None if in_place else apart(first), *map(apart, others), result]
    for slab in _slabs(arrays, result, operation.whole_axes):
        operation.call(*(None if array is None else _host.operand(array) for array in slab), device)
    if target is not None and result is not target:
        target[...] = result
    return result


def _is_same_memory(one: NDArray[Any], other: NDArray[Any]) -> bool:
    """For plain arrays of one size."""
    return np.may_share_memory(one, other) and one.ctypes.data == other.ctypes.data


def _slabs(arrays: list[Any], result: NDArray[Any], whole_axes: int) -> list[list[Any]]:
    if result.nbytes <= _SLAB_BYTES:
        return [arrays]
    leading_axes = result.ndim - whole_axes
    count = math.prod(result.shape[:leading_axes])
    step = max(_SLAB_BYTES // (result.nbytes // count), 1)
    stacks = [None if array is None else array.reshape(count, *array.shape[leading_axes:]) for array in arrays]
    return [[None if stack is None else stack[at : at + step] for stack in stacks] for at in range(0, count, step)]
