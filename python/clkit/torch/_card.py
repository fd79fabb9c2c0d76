"""Our kernels on CUDA tensors: on PyTorch's current stream, with scratch memory from its allocator."""

from __future__ import annotations

from functools import cache, lru_cache
from math import prod

import torch
from torch import Tensor

from .. import _native
from . import _readback
from ._settings import Settings, type_name

_KEPT_PLANS = 256


@cache
def runs_kernels(card: int) -> bool:
    # ROCm's tensors call themselves CUDA's too.
    return torch.version.hip is None and _native.cuda_refusal(card) is None


def fwht(x: Tensor, signs: Tensor | None, factor: Tensor | None, settings: Settings, out: Tensor) -> None:
    card, source, target = x.get_device(), x.data_ptr(), out.data_ptr()
    batch, length, columns = settings.extents(x.shape)

    # The kernel reads signs where they lie, so a graph that is replayed sees new ones.
    sign_bytes = signs_address = 0
    if signs is not None and signs.is_cuda:
        _readback.check_signs(signs, length)
        signs_on_card = signs.to(x.device).contiguous()
        signs, sign_bytes, signs_address = None, signs_on_card.element_size(), signs_on_card.data_ptr()

    if signs is None and (factor is None or not factor.is_cpu):
        transform = _kept_transform(settings, length, None if factor is None else _readback.current(factor))
    else:
        # Tensors on the host are read at every call, since NumPy can change them unseen.
        transform = settings.transform(length, _readback.on_host(signs), _readback.on_host(factor))
    if x.numel() == 0:
        return

    plan = _plan(card, x.dtype, transform, columns, source == target, sign_bytes)
    scratch = x.new_empty(plan.scratch_bytes(batch), dtype=torch.uint8) if plan.needs_scratch else None
    scratch_address = 0 if scratch is None else scratch.data_ptr()
    plan.launch(source, target, batch, scratch_address, _current_stream(card), signs_address)


def transpose(x: Tensor, out: Tensor) -> None:
    card = x.get_device()
    *batch, rows, columns = x.shape
    addresses = x.data_ptr(), out.data_ptr()
    _native.cuda_transpose(card, x.element_size(), *addresses, prod(batch), rows, columns, _current_stream(card))


@lru_cache(_KEPT_PLANS)
def _kept_transform(settings: Settings, length: int, factor: _readback.Copy | None) -> _native.Transform:
    return settings.transform(length, factor=None if factor is None else factor.values)


@lru_cache(_KEPT_PLANS)
def _plan(
    card: int, dtype: torch.dtype, transform: _native.Transform, columns: int, in_place: bool, sign_bytes: int
) -> _native.CudaFwht:
    stream = _current_stream(card)
    return _native.CudaFwht(card, type_name(dtype), transform, columns, stream, in_place, sign_bytes)


def _current_stream(card: int) -> int:
    # The public call makes a Stream object, which takes longer than the launch.
    return int(torch._C._cuda_getCurrentRawStream(card))
