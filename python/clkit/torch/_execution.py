"""Computing a result where the tensor lies. PyTorch's bookkeeping is done by the time that a call arrives here."""

from __future__ import annotations

from typing import Literal

import torch
from torch import Tensor

from .. import _arrays
from . import _card, _plain, _readback
from ._settings import Settings, check_type, type_name

_INTEGERS_BY_SIZE = {1: torch.uint8, 2: torch.int16, 4: torch.int32, 8: torch.int64}


def backend(x: Tensor) -> Literal["cuda", "host", "pytorch"]:
    """Which code computes for this tensor.

    "cuda" is clkit's kernels on an NVIDIA card, and "host" its vector code on the CPU. "pytorch" is PyTorch's own
    operations, on any other device and on a card where the kernels cannot run; `clkit devices` says why not.
    """
    if x.is_cuda and _card.runs_kernels(x.get_device()):
        return "cuda"
    return "host" if x.is_cpu else "pytorch"


def fwht(
    x: Tensor, signs: Tensor | None, factor: Tensor | None, settings: Settings, out: Tensor | None = None
) -> Tensor:
    """`out` is contiguous, and is either the same memory as `x` or apart from it."""
    check_type(x.dtype, settings)
    if settings.device is not None:
        _check_on_host(x)
    x = x.contiguous()
    if out is None:
        out = torch.empty_like(x, memory_format=torch.contiguous_format)

    if x.is_complex():
        fwht(torch.view_as_real(x), signs, factor, settings, torch.view_as_real(out))
    elif x.element_size() == 1:
        # No kernel takes eight-bit floats.
        out.copy_(fwht(x.float(), signs, factor, settings))
    elif (way := backend(x)) == "cuda":
        _card.fwht(x, signs, factor, settings, out)
    elif way == "pytorch":
        _fwht_by_pytorch(x, signs, factor, settings, out)
    else:
        _fwht_on_host(x, _readback.on_host(signs), _readback.on_host(factor), settings, out)
    return out


def transpose(x: Tensor, device: str | None, out: Tensor | None = None) -> Tensor:
    """`out` is contiguous, and apart from `x`."""
    if device is not None:
        _check_on_host(x)
    if out is None:
        out = x.new_empty(x.mT.shape)
    way = backend(x)
    # Any other layout takes PyTorch one pass, where we would take two.
    if way == "pytorch" or not x.is_contiguous() or x.numel() == 0:
        out.copy_(x.mT)
    elif way == "cuda":
        _card.transpose(x, out)
    else:
        _arrays.transpose(_bits(x).numpy(), out=_bits(out).numpy(), device=device)
    return out


def _fwht_on_host(x: Tensor, signs: Tensor | None, factor: Tensor | None, settings: Settings, out: Tensor) -> None:
    if settings.device is None:
        batch, length, columns = settings.extents(x.shape)
        settings.transform(length, signs, factor).run_at(
            type_name(x.dtype), x.data_ptr(), out.data_ptr(), batch, columns
        )
        return
    axis, block, order, named_scale, scale, inverse, adjoint, device = settings
    arguments = (axis, order, named_scale or scale, inverse, block, signs, factor)
    _arrays.fwht(x.detach(), *arguments, out=out, adjoint=adjoint, device=device)


def _fwht_by_pytorch(x: Tensor, signs: Tensor | None, factor: Tensor | None, settings: Settings, out: Tensor) -> None:
    _, length, _ = settings.extents(x.shape)
    _readback.check_signs(signs, length)
    transform = settings.transform(length, factor=_readback.on_host(factor))
    if x.numel():
        out.copy_(_plain.fwht(x, signs, factor, settings, transform.multiplier))


def _check_on_host(x: Tensor) -> None:
    if not x.is_cpu:
        raise ValueError(f"device= is for a tensor on the CPU; one on {x.device} is computed there, so leave it out")


def _bits(x: Tensor) -> Tensor:
    """As a type that NumPy has too."""
    return x.detach().view(_INTEGERS_BY_SIZE.get(x.element_size(), x.dtype))
