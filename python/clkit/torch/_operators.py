"""The operators `clkit::fwht` and `clkit::transpose`, with their shapes and batching rules."""

from __future__ import annotations

from typing import Any

import torch
from torch import Tensor

from . import _execution
from ._derivatives import differentiable
from ._observers import is_unobserved
from ._settings import Settings, check_type

# `Library` costs half as much for each call as `torch.library.custom_op`.
_library = torch.library.Library("clkit", "DEF")
_library.define(
    "fwht(Tensor x, Tensor? signs, Tensor? factor, int axis, SymInt? block, str order, str? named_scale, float? scale,"
    " bool inverse, bool adjoint, str? device) -> Tensor",
    tags=[torch.Tag.pt2_compliant_tag],
)
_library.define("transpose(Tensor x, str? device) -> Tensor", tags=[torch.Tag.pt2_compliant_tag])
_fwht_operator = torch.ops.clkit.fwht.default
_transpose_operator = torch.ops.clkit.transpose.default


def fwht(x: Tensor, signs: Tensor | None, factor: Tensor | None, settings: Settings) -> Tensor:
    if is_unobserved(x, signs, factor):
        return _execution.fwht(x, signs, factor, settings)
    return _fwht_operator(x, signs, factor, *settings)


def transpose(x: Tensor, device: str | None) -> Tensor:
    if is_unobserved(x):
        return _execution.transpose(x, device)
    return _transpose_operator(x, device)


def _run_fwht(x: Tensor, signs: Tensor | None, factor: Tensor | None, *settings: Any) -> Tensor:
    return _execution.fwht(x, signs, factor, Settings(*settings))


def _fwht_without_values(x: Tensor, signs: Tensor | None, factor: Tensor | None, *arguments: Any) -> Tensor:
    settings = Settings(*arguments)
    if not x.is_meta and any(constant is not None and constant.is_meta for constant in (signs, factor)):
        raise ValueError(
            f"the signs or the factor are on the meta device, and have no values for a tensor on {x.device}"
        )
    check_type(x.dtype, settings)
    _, length, _ = settings.extents(x.shape)
    # A symbolic length is checked when the operator runs.
    if isinstance(length, int) and factor is None and isinstance(settings.scale, float | None):
        settings.transform(length)
    return x.new_empty(x.shape)


def _transpose_without_values(x: Tensor, device: str | None) -> Tensor:
    return x.new_empty(x.mT.shape)


def _fwht_of_batch(
    info: Any, batch_axes: tuple[Any, ...], x: Tensor, signs: Tensor | None, factor: Tensor | None, *arguments: Any
) -> tuple[Tensor, int]:
    settings = Settings(*arguments)
    x_axis, signs_axis, factor_axis = batch_axes[:3]
    if signs_axis is None and factor_axis is None:
        return _fwht_operator(x.movedim(x_axis, 0), signs, factor, *settings.along_next_axis()), 0

    def sample(tensor: Any, axis: int | None, index: int) -> Any:
        return tensor if axis is None else tensor.select(axis, index)

    samples = [
        (sample(x, x_axis, index), sample(signs, signs_axis, index), sample(factor, factor_axis, index))
        for index in range(info.batch_size)
    ]
    return torch.stack([_fwht_operator(*tensors, *settings) for tensors in samples]), 0


def _transpose_of_batch(info: Any, batch_axes: tuple[Any, ...], x: Tensor, device: str | None) -> tuple[Tensor, int]:
    return _transpose_operator(x.movedim(batch_axes[0], 0), device), 0


def _fwht_adjoint(signs: Tensor | None, factor: Tensor | None, *arguments: Any) -> tuple[Any, ...]:
    return signs, factor, *Settings(*arguments).transposed()


def _register(name: str, run: Any, without_values: Any, of_batch: Any, adjoint: Any) -> None:
    operator = getattr(torch.ops.clkit, name).default
    _library.impl(name, run, "CompositeExplicitAutograd")
    _library.impl(name, differentiable(operator, run, adjoint), "Autograd")
    torch.library.register_fake(operator, without_values, lib=_library)
    torch.library.register_vmap(operator, of_batch, lib=_library)


_register("fwht", _run_fwht, _fwht_without_values, _fwht_of_batch, _fwht_adjoint)
_register("transpose", _execution.transpose, _transpose_without_values, _transpose_of_batch, lambda *same: same)
