"""The transform by PyTorch's own operations, for devices where no kernel of ours can run."""

from __future__ import annotations

from contextlib import AbstractContextManager, nullcontext
from functools import cache
from typing import Any

import torch
from torch import Tensor

from .. import _transform
from ._settings import Settings

# H is a Kronecker product of smaller Hadamard matrices, so it takes one matrix product for each of these.
_LARGEST_ORDER = 64


def fwht(x: Tensor, signs: Tensor | None, factor: Tensor | None, settings: Settings, multiplier: float) -> Tensor:
    """`x` is contiguous, real and not empty, and the other arguments have been checked."""
    batch, length, columns = settings.extents(x.shape)
    is_transposed = settings.inverse != settings.adjoint
    values = x.view(batch, length, columns).to(_arithmetic(x))
    matrix = _default_factor(length, x.device) if factor is None else factor
    matrix = matrix.to(values).T if is_transposed else matrix.to(values)
    diagonal = None if signs is None else signs.to(values).view(length, 1)

    if diagonal is not None and not is_transposed:
        values = values * diagonal
    headroom = _headroom(values) if abs(multiplier) < 1 else 1
    with _without_autocast(x.device):
        values = _times_kronecker_product(matrix, values / headroom)
    if multiplier != 1:
        values = values * multiplier * headroom
    # In these orders the matrix is symmetric, so its transpose takes the same permutation.
    if settings.order != "natural":
        values = values[:, _natural_positions(length, settings.order, x.device)]
    if diagonal is not None and is_transposed:
        values = values * diagonal

    if x.dtype == torch.int32:
        values = values.to(torch.int64)
    return values.to(x.dtype).reshape(x.shape)


def _arithmetic(x: Tensor) -> torch.dtype:
    # Few devices multiply matrices of integers. Apple's does, and has no float64.
    if x.dtype == torch.int32:
        return torch.int32 if x.is_mps else torch.float64
    return torch.promote_types(x.dtype, torch.float32)


def _headroom(values: Tensor) -> Tensor:
    """A power of two to divide each vector by, so that sums which fit once they are scaled do not overflow before."""
    room = 2.0**32
    is_large = values.abs().amax(dim=1, keepdim=True) > torch.finfo(values.dtype).max / room
    return torch.where(is_large, room, 1.0).to(values.dtype)


def _times_kronecker_product(factor: Tensor, values: Tensor) -> Tensor:
    """(factor ⊗ H) times each column of each matrix in `values`."""
    shape = values.shape
    _, length, inner = shape
    remaining = length // len(factor)
    while remaining > 1:
        order = min(remaining, _LARGEST_ORDER)
        values = _times(_sylvester(order, values.device).to(values), values, inner)
        remaining, inner = remaining // order, inner * order
    return (_times(factor, values, inner) if len(factor) > 1 else values).reshape(shape)


def _times(matrix: Tensor, values: Tensor, inner: int) -> Tensor:
    """Mixes elements that lie `inner` apart."""
    if inner == 1:
        return values.reshape(-1, len(matrix)) @ matrix.T
    return matrix @ values.reshape(-1, len(matrix), inner)


def _without_autocast(device: torch.device) -> AbstractContextManager[Any]:
    return torch.autocast(device.type, enabled=False) if torch.amp.is_autocast_available(device.type) else nullcontext()


# These are kept for good, since a captured graph may still read them.


@cache
def _default_factor(length: int, device: torch.device) -> Tensor:
    return torch.tensor(_transform.settings(length).factor(), device=device)


@cache
def _sylvester(order: int, device: torch.device) -> Tensor:
    rows = [[(-1) ** (row & column).bit_count() for column in range(order)] for row in range(order)]
    return torch.tensor(rows, dtype=torch.float32, device=device)


@cache
def _natural_positions(length: int, order: str, device: torch.device) -> Tensor:
    """Where each coefficient of this order stands in the natural one."""
    reversed_bits = torch.zeros(1, dtype=torch.int64, device="cpu")
    while len(reversed_bits) < length:
        reversed_bits = torch.cat([2 * reversed_bits, 2 * reversed_bits + 1])
    if order == "dyadic":
        return reversed_bits.to(device)
    positions = torch.arange(length, device="cpu")
    gray_code = positions ^ (positions >> 1)
    return reversed_bits[gray_code].to(device)
