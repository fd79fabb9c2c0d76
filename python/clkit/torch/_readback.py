"""Signs and factors that lie on a device, read back only when they change, since reading waits for the device."""

from __future__ import annotations

from dataclasses import dataclass

import torch
from torch import Tensor
from torch.utils.weak import WeakIdKeyDictionary

from .._native import DeviceError


@dataclass(eq=False)
class Copy:
    """A tensor's values on the host. One object stands for one set of values, so it can be a cache's key."""

    values: Tensor
    # The tensor's address and version when it was last seen to hold them.
    state: tuple[int, int | None]
    are_checked_signs: bool = False


_copies: WeakIdKeyDictionary = WeakIdKeyDictionary()


def on_host(tensor: Tensor | None) -> Tensor | None:
    return tensor if tensor is None or tensor.is_cpu else current(tensor).values


def current(tensor: Tensor) -> Copy:
    copy: Copy | None = _copies.get(tensor)
    state = _state(tensor)
    is_unchanged = copy is not None and copy.state == state
    # A tensor that was made in inference mode counts no versions, so only reading it shows a change.
    if copy is not None and is_unchanged and (not tensor.is_inference() or _is_capturing(tensor)):
        return copy
    if _is_capturing(tensor):
        raise DeviceError("a new factor cannot be read while a CUDA graph is captured: warm up with this very tensor")

    values = tensor.detach().cpu()
    if copy is None or copy.values.dtype != values.dtype or not torch.equal(copy.values, values):
        copy = _copies[tensor] = Copy(values, state)
    copy.state = state
    return copy


def check_signs(signs: Tensor | None, length: int) -> None:
    """Fails unless they are a vector of this length, of 1 and -1. In a graph's capture their values are trusted."""
    if signs is None:
        return
    if signs.shape != (length,):
        raise ValueError(f"the signs must be a vector of {length} values, not of shape {tuple(signs.shape)}")
    if signs.is_cpu:
        _check_values(signs)
        return
    copy: Copy | None = _copies.get(signs)
    if (copy is not None and copy.are_checked_signs and copy.state == _state(signs)) or _is_capturing(signs):
        return
    copy = current(signs)
    _check_values(copy.values)
    copy.are_checked_signs = True


def _check_values(signs: Tensor) -> None:
    if signs.is_complex() or not bool((signs.double().abs() == 1).all()):
        raise ValueError("each of the signs must be 1 or -1")


def _state(tensor: Tensor) -> tuple[int, int | None]:
    return tensor.data_ptr(), None if tensor.is_inference() else tensor._version


def _is_capturing(tensor: Tensor) -> bool:
    return bool(tensor.is_cuda and torch.cuda.is_current_stream_capturing())
