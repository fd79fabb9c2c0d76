"""Random rotations at any width. Their matrices are a stored format, which docs/reference/hadamard.md defines."""

from __future__ import annotations

import operator
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from . import _dispatch, _host, _tensors, _transform
from ._arrays import fwht
from ._device_array import DeviceArray

_WIDEST = 1 << 30


class _Step(NamedTuple):
    """Signs and an orthonormal transform, on the values from `start` to `stop`."""

    start: int
    stop: int
    signs: Any


class Rotation:
    """A random orthogonal matrix that is quick to apply. It spreads each value over the whole width.

    Args:
        width: The length of the last axis: any from 1 to 2**30.
        seed: From 0 to 2**64 - 1. A width, a seed and a number of rounds give the same matrix in every release.
        rounds: How often it multiplies by random signs and transforms. With two, any input comes out like noise.

    It takes what `fwht` takes, in a float or complex type, and keeps the type. Floats of 16 bits are rounded once. A
    PyTorch tensor gives a tensor on the same device, with its gradient. A rotation pickles, but its three numbers,
    which are also its attributes, are all that you need to keep.

    >>> rotation = Rotation(3, seed=7)
    >>> rotation.inverse(rotation([3.0, 2.0, 1.0])).round(9)
    array([3., 2., 1.])
    """

    __module__ = "clkit"

    def __init__(self, width: int, seed: int = 0, rounds: int = 1) -> None:
        self._width, self._seed, self._rounds = map(operator.index, (width, seed, rounds))
        if not 1 <= self._width <= _WIDEST:
            raise ValueError(f"width must be from 1 to 2**30, not {width}")
        if not 0 <= self._seed < 1 << 64:
            raise ValueError(f"seed must be from 0 to 2**64 - 1, not {seed}")
        if self._rounds < 1:
            raise ValueError(f"rounds must be at least 1, not {rounds}")
        length, starts = _blocks(self._width)
        signs = _random_signs(self._seed, len(starts) * self._rounds, length)
        self._steps = [_Step(at, at + length, own) for at, own in zip(starts * self._rounds, signs, strict=True)]

    @property
    def width(self) -> int:
        return self._width

    @property
    def seed(self) -> int:
        return self._seed

    @property
    def rounds(self) -> int:
        return self._rounds

    def __call__(self, x: Any) -> Any:
        """Rotates each vector along the last axis."""
        return self._apply(x, inverse=False)

    def inverse(self, y: Any) -> Any:
        """Undoes the rotation, which is to multiply by its transpose."""
        return self._apply(y, inverse=True)

    def __reduce__(self) -> tuple[type[Rotation], tuple[int, int, int]]:
        return Rotation, (self._width, self._seed, self._rounds)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Rotation) and self.__reduce__() == other.__reduce__()

    def __hash__(self) -> int:
        return hash(self.__reduce__())

    def __repr__(self) -> str:
        return f"clkit.Rotation({self._width}, seed={self._seed}, rounds={self._rounds})"

    def _apply(self, x: Any, inverse: bool) -> Any:
        is_tensor = _tensors.is_tensor(x)
        if not is_tensor and not hasattr(x, "__cuda_array_interface__"):
            x = _dispatch.as_floats_or_array(x)
        if tuple(x.shape[-1:]) != (self._width,):
            raise ValueError(f"the last axis must have the width {self._width}, and the shape is {tuple(x.shape)}")
        steps = self._steps[::-1] if inverse else self._steps
        return (_rotate_tensor if is_tensor else _rotate_array)(x, steps, inverse)


def _blocks(width: int) -> tuple[int, list[int]]:
    """The length of a round's transforms, and where each starts."""
    try:
        _transform.settings(width)
    except ValueError:
        # The two ends may share a single value, so a third block mixes them.
        length = 1 << (width.bit_length() - 1)
        return length, [0, width - length, (width - length) // 2]
    return width, [0]


def _random_signs(seed: int, count: int, length: int) -> NDArray[np.int8]:
    """`count` vectors of signs, from the bits of SplitMix64. Each starts on a new word."""
    words = np.arange(1, count * -(-length // 64) + 1, dtype=np.uint64)
    words = np.uint64(seed) + words * np.uint64(0x9E3779B97F4A7C15)
    words = (words ^ words >> np.uint64(30)) * np.uint64(0xBF58476D1CE4E5B9)
    words = (words ^ words >> np.uint64(27)) * np.uint64(0x94D049BB133111EB)
    words ^= words >> np.uint64(31)
    octets = words.astype("<u8").view(np.uint8).reshape(count, -1)
    bits = np.unpackbits(octets, axis=1, count=length, bitorder="little").view(np.int8)
    signs: NDArray[np.int8] = 1 - 2 * bits
    return signs


def _rotate_array(x: Any, steps: list[_Step], inverse: bool) -> Any:
    first = steps[0]
    is_whole = first.stop - first.start == x.shape[-1]
    if isinstance(x, DeviceArray) and not is_whole:
        raise TypeError("this width is rotated in blocks, and a DeviceArray has no slices: use numpy.asarray of it")

    # Several steps on 16 bits are done in float32, so that the result is rounded once.
    is_widened = len(steps) > 1 and x.dtype.itemsize == 2 and x.dtype.kind in "fV" and not isinstance(x, DeviceArray)
    if is_widened:
        result = (x.view(_host.public_type(x.dtype)) if x.dtype.names else x).astype(np.float32)
    elif is_whole:
        result, steps = fwht(x, scale="ortho", signs=first.signs, inverse=inverse), steps[1:]
    else:
        result = x.astype(_host.public_type(x.dtype))
    for start, stop, signs in steps:
        block = result if is_whole else result[..., start:stop]
        fwht(block, scale="ortho", signs=signs, inverse=inverse, out=block)
    return result.astype(_host.public_type(x.dtype)) if is_widened else result


def _rotate_tensor(x: Any, steps: list[_Step], inverse: bool) -> Any:
    import torch

    from .torch import fwht as transform

    is_widened = len(steps) > 1 and x.is_floating_point() and x.element_size() < 4
    result = x.float() if is_widened else x
    for start, stop, signs in steps:
        if stop - start == x.shape[-1]:
            result = transform(result, scale="ortho", signs=signs, inverse=inverse)
        else:
            block = transform(result[..., start:stop], scale="ortho", signs=signs, inverse=inverse)
            result = torch.cat([result[..., :start], block, result[..., stop:]], dim=-1)
    return result.to(x.dtype) if is_widened else result
