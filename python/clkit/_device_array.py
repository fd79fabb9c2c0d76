"""Arrays that stay on a device between calls."""

from __future__ import annotations

import atexit
import math
from functools import cache
from typing import Any

import numpy as np
from numpy.typing import DTypeLike, NDArray

from . import _device_memory, _host, _native, _tensors
from ._devices import Device, DeviceLike, devices, selector


class DeviceArray:
    """An array in a device's memory, from `to_device`.

    `fwht`, `add` and `transpose` take and return these with no transfer, and only enqueue their work. `numpy.asarray`
    waits for it, and copies the array back. `shape`, `dtype`, `ndim`, `size` and `nbytes` are as in NumPy. It has no
    indexing and no operators, so it cannot be padded to whole blocks, or rotated at a width that `fwht` does not take.

    An int32 result that does not fit wraps, and a `Rotation` rounds it after each round. Up to four dropped arrays of
    up to 32 MiB are kept for the next ones of their size.
    """

    __module__ = "clkit"
    # NumPy's operators would copy the array back unnoticed.
    __array_ufunc__ = None

    _shape: tuple[int, ...]
    _dtype: np.dtype[Any]
    _type_name: str
    _device: str
    _buffer: _native.DeviceBuffer

    def __init__(self, *_: object) -> None:
        raise TypeError("a DeviceArray is made by clkit.to_device")

    @classmethod
    def _empty(cls, shape: tuple[int, ...], dtype: np.dtype[Any], device_index: int) -> DeviceArray:
        array = cls.__new__(cls)
        array._shape, array._dtype, array._device = shape, dtype, str(device_index)
        array._type_name = _host.type_name(dtype)
        array._buffer = _device_memory.take(array._device, array.nbytes)
        _finish_queues_at_exit()
        return array

    def __del__(self) -> None:
        if hasattr(self, "_buffer"):
            _device_memory.give_back(self._device, self.nbytes, self._buffer)

    @property
    def shape(self) -> tuple[int, ...]:
        return self._shape

    @property
    def dtype(self) -> np.dtype[Any]:
        return _host.public_type(self._dtype)

    @property
    def ndim(self) -> int:
        return len(self._shape)

    @property
    def size(self) -> int:
        return math.prod(self._shape)

    @property
    def nbytes(self) -> int:
        return self.size * self._dtype.itemsize

    @property
    def device(self) -> Device:
        """The `Device` that it is on."""
        return devices()[int(self._device)]

    def copy(self) -> DeviceArray:
        """Another array with the same values, on the same device."""
        copy = self._empty_like(self._shape)
        copy._buffer.copy_from(self._buffer)
        return copy

    def wait(self) -> None:
        """Waits for all the work that is enqueued on its device."""
        self._buffer.wait()

    def __array__(self, dtype: DTypeLike | None = None, copy: bool | None = None) -> NDArray[Any]:
        if copy is False:
            raise ValueError("an array on a device cannot become a NumPy array without a copy")
        values = self._download(self.dtype)
        return values if dtype is None else values.astype(dtype, copy=False)

    def __reduce__(self) -> Any:
        raise TypeError("a DeviceArray cannot be pickled; send numpy.asarray of it")

    def __repr__(self) -> str:
        return f"<clkit.DeviceArray of {self._type_name} with shape {self._shape} on device {self._device}>"

    def _download(self, dtype: np.dtype[Any]) -> NDArray[Any]:
        values = np.empty(self._shape, dtype)
        self._buffer.read(_host.as_bytes(values))
        return values

    def _empty_like(self, shape: tuple[int, ...]) -> DeviceArray:
        return DeviceArray._empty(shape, self._dtype, int(self._device))

    def _operand(self) -> tuple[str, tuple[int, ...], _native.DeviceBuffer]:
        return self._type_name, self._shape, self._buffer


def to_device(x: Any, device: DeviceLike = None) -> DeviceArray:
    """Copies an array to a device. A `DeviceArray` that is already there is returned as it is."""
    if isinstance(x, DeviceArray) and (device is None or str(_native.device_index(selector(device))) == x._device):
        return x
    _tensors.check_needs_no_gradient(x)
    values = _host.plain(_host.as_numpy(x))
    array = DeviceArray._empty(values.shape, values.dtype, _native.device_index(selector(device)))
    array._buffer.write(_host.as_bytes(values))
    return array


@cache
def _finish_queues_at_exit() -> None:
    atexit.register(_native.finish_queues)
