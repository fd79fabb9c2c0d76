"""The public functions, which turn users' arguments into calls of the operators."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any

import numpy as np
import torch
from torch import Tensor
from torch.compiler import is_compiling

from .._devices import DeviceLike, selector
from .._transform import axes_from
from . import _execution, _operators
from ._observers import is_unobserved
from ._settings import Settings


def fwht(
    x: Tensor,
    axis: int | Iterable[int] = -1,
    order: str = "natural",
    scale: float | str | Tensor | None = None,
    inverse: bool = False,
    block: int | None = None,
    signs: Any = None,
    factor: Any = None,
    out: Tensor | None = None,
    *,
    adjoint: bool = False,
    pad: bool = False,
    device: DeviceLike = None,
) -> Tensor:
    """The Walsh-Hadamard transform, as a contiguous tensor of `x`'s type and device.

    The arguments are those of `clkit.fwht`, and `x` may hold any float or complex type, or int32. `signs` and `factor`
    may be tensors on any device, and take no gradient. `scale` may be a tensor of one element, and may take one.
    `device` names an OpenCL device for a tensor on the CPU.

    >>> fwht(torch.tensor([1.0, 0.0, 1.0, 0.0]), scale="ortho")
    tensor([1., 1., 0., 0.])
    """
    _check_tensor(x)
    if isinstance(scale, Tensor) and not (is_unobserved(scale) and scale.is_cpu):
        keywords: dict[str, Any] = {"adjoint": adjoint, "pad": pad, "device": device}
        result = fwht(_widened(x), axis, order, None, inverse, block, signs, factor, **keywords)
        for _ in _axes(axis, x.ndim):
            result = result / scale.reshape(()) if inverse else result * scale.reshape(())
        return _delivered(result.to(x.dtype), out)

    named_scale, number = (scale, None) if scale is None or isinstance(scale, str) else (None, float(scale))
    if signs is not None:
        signs = _constant(signs, "the signs")
    if factor is not None:
        factor = _constant(factor, "the factor")
    if block is not None and block < 1:
        raise ValueError(f"block must be at least 1, not {block}")
    named_device = None if device is None else selector(device)

    axes = _axes(axis, x.ndim)
    for each in axes:
        if pad:
            x = _padded(x, each, _padded_length(x.shape[each], block, factor))
        settings = Settings(each, block, order, named_scale, number, bool(inverse), bool(adjoint), named_device)
        is_last = each == axes[-1]
        if out is not None and is_last and _can_fill(out, x, x.shape, in_place=True) and is_unobserved(signs, factor):
            return _filled(_execution.fwht(x, signs, factor, settings, out))
        x = _operators.fwht(x, signs, factor, settings)
    return _delivered(x, out)


def hadamard_transform(x: Tensor, scale: float | Tensor = 1.0) -> Tensor:
    """In place of the function of that name in fast-hadamard-transform: the last axis times Sylvester's matrix.

    An axis whose length is no power of two is padded with zeros, and the result is cropped to that length. Cropping
    loses information, so prefer `fwht`, which rotates most such lengths as they are.

    >>> hadamard_transform(torch.tensor([1.0, 2.0, 3.0]))
    tensor([6., 2., 0.])
    """
    result = fwht(x, scale=scale, pad=True)
    length = x.shape[-1]
    return result if result.shape[-1] == length else result[..., :length].contiguous()


def transpose(x: Tensor, out: Tensor | None = None, *, device: DeviceLike = None) -> Tensor:
    """A contiguous copy with the last two axes swapped, as `x.mT.contiguous()`. Values of any type move bit for bit.

    >>> transpose(torch.tensor([[1, 2, 3], [4, 5, 6]])).tolist()
    [[1, 4], [2, 5], [3, 6]]
    """
    _check_tensor(x)
    if x.ndim < 2:
        raise ValueError(f"a transpose needs two axes or more, and the shape is {tuple(x.shape)}")
    named_device = None if device is None else selector(device)
    if out is not None and _can_fill(out, x, x.mT.shape, in_place=False):
        return _filled(_execution.transpose(x, named_device, out))
    return _delivered(_operators.transpose(x, named_device), out)


def _check_tensor(x: object) -> None:
    if not isinstance(x, Tensor):
        raise TypeError(f"clkit.torch takes a tensor, not {type(x).__name__}; clkit's own functions take arrays")


def _constant(given: Any, what: str) -> Tensor:
    """Signs or a factor as a tensor, which is how an operator takes them."""
    if not isinstance(given, Tensor):
        # A copy, since PyTorch takes no array that is read-only or runs backwards.
        return torch.as_tensor(given, device="cpu") if is_compiling() else torch.from_numpy(np.array(given))
    if given.requires_grad and torch.is_grad_enabled():
        raise ValueError(f"{what} can be only 1 or -1, and take no gradient: detach them, or multiply by them yourself")
    return given


def _widened(x: Tensor) -> Tensor:
    """In a type that holds the sums before they are scaled."""
    if not (x.is_floating_point() or x.is_complex()):
        raise TypeError(f"a transform of {x.dtype} takes no scale; convert with .float()")
    return x.float() if x.is_floating_point() and x.element_size() < 4 else x


def _axes(given: int | Iterable[int], rank: int) -> list[int]:
    """The axes, from 0."""
    if isinstance(given, int) and -rank <= given < rank:
        return [given % rank]
    axes = axes_from(given, rank)
    if not axes:
        raise ValueError("a transform needs at least one axis")
    return axes


def _padded_length(length: int, block: int | None, factor: Tensor | None) -> int:
    """As `clkit.fwht` pads, but in steps that `torch.compile` can follow on a symbolic length."""
    if block is not None:
        return (length + block - 1) // block * block
    if length == 0:
        return 0
    padded = 1 if factor is None else max(len(factor), 1)
    while padded < length:
        padded *= 2
    return padded


def _padded(x: Tensor, axis: int, length: int) -> Tensor:
    if length == x.shape[axis]:
        return x
    later_axes = x.ndim - 1 - axis
    return torch.nn.functional.pad(x, [0, 0] * later_axes + [0, length - x.shape[axis]])


def _can_fill(out: Tensor, x: Tensor, shape: torch.Size, in_place: bool) -> bool:
    """Whether a kernel can write straight into `out`, which spares a tensor and a copy."""
    if not (isinstance(out, Tensor) and is_unobserved(x, out) and out.is_contiguous()):
        return False
    if (out.shape, out.dtype, out.device) != (shape, x.dtype, x.device):
        return False
    # Any other input is copied first.
    if not x.is_contiguous():
        return True
    distance = abs(out.data_ptr() - x.data_ptr())
    return distance >= x.nbytes or (in_place and distance == 0)


def _filled(out: Tensor) -> Tensor:
    """Tells autograd, which may have saved the earlier values."""
    if not out.is_inference():
        torch.autograd.graph.increment_version(out)
    return out


def _delivered(result: Tensor, out: Tensor | None) -> Tensor:
    if out is None:
        return result
    _check_tensor(out)
    if out.dtype != result.dtype:
        raise TypeError(f"out holds {out.dtype}, and the result {result.dtype}")
    if out.shape != result.shape:
        raise ValueError(f"out has the shape {tuple(out.shape)}, and the result {tuple(result.shape)}")
    if out.device != result.device:
        raise ValueError(f"out is on {out.device}, and the input on {result.device}")
    return out.copy_(result)
