"""What one call of the operator `clkit::fwht` computes."""

from __future__ import annotations

from collections.abc import Sequence
from math import prod
from typing import NamedTuple

import torch
from torch import Tensor

from .. import _native, _transform

# Eight-bit floats are transformed as float32, and rounded once.
_OTHER_TYPES = (torch.int32, torch.complex32, torch.complex64, torch.complex128)


class Settings(NamedTuple):
    """A transform along one axis. The fields are the operator's arguments after its tensors, in their order."""

    axis: int
    block: int | None
    order: str
    named_scale: str | None
    scale: float | None
    inverse: bool
    adjoint: bool
    device: str | None

    def transposed(self) -> Settings:
        return Settings(*self[:6], not self.adjoint, self.device)

    def along_next_axis(self) -> Settings:
        return Settings(self.axis + 1, *self[1:])

    def extents(self, shape: Sequence[int]) -> tuple[int, int, int]:
        """A contiguous tensor as a batch of matrices whose columns are transformed: batch, length and columns."""
        length, blocks = shape[self.axis], 1
        if self.block is not None:
            if length % self.block:
                raise ValueError(f"axis {self.axis}: length {length} is no multiple of the block, {self.block}")
            length, blocks = self.block, length // self.block
        return prod(shape[: self.axis]) * blocks, length, prod(shape[self.axis + 1 :])

    def transform(self, length: int, signs: Tensor | None = None, factor: Tensor | None = None) -> _native.Transform:
        """The library's form, which it has checked. `signs` and `factor` are on the host."""
        scale = self.named_scale or self.scale
        return _transform.settings(length, self.order, scale, self.inverse, self.adjoint, signs, factor)


def check_type(dtype: torch.dtype, settings: Settings) -> None:
    if dtype.is_floating_point:
        return
    if dtype not in _OTHER_TYPES:
        raise TypeError(f"the transform takes floats, complex numbers or int32, not {dtype}; convert with .float()")
    is_scaled = settings.inverse or settings.named_scale not in (None, "none") or settings.scale is not None
    if dtype == torch.int32 and is_scaled:
        raise ValueError("an int32 transform takes no scale and has no inverse; convert with .float()")


def type_name(dtype: torch.dtype) -> str:
    return str(dtype).removeprefix("torch.")
