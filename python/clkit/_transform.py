"""The arguments of `fwht`, as the compiled code takes them."""

from __future__ import annotations

import operator
from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _host, _native
from ._native import padded_length

__all__ = ["Arguments", "arguments", "axes_from", "padded_length", "padded_shape", "settings", "steps"]


class Arguments(NamedTuple):
    axes: list[int]
    block: int | None
    order: str
    scale: float | str | None
    inverse: bool
    adjoint: bool
    signs: NDArray[Any] | None
    factor: NDArray[Any] | None


def arguments(
    axes: list[int],
    order: str,
    scale: float | str | None,
    inverse: bool,
    adjoint: bool,
    block: int | None,
    signs: ArrayLike | None,
    factor: ArrayLike | None,
) -> Arguments:
    return Arguments(axes, _block(block), order, scale, bool(inverse), bool(adjoint), _plain(signs), _plain(factor))


def settings(
    length: int,
    order: str = "natural",
    scale: float | str | None = None,
    inverse: bool = False,
    adjoint: bool = False,
    signs: ArrayLike | None = None,
    factor: ArrayLike | None = None,
) -> _native.Transform:
    """One transform, checked."""
    return _native.steps(arguments([0], order, scale, inverse, adjoint, None, signs, factor), (length,))[0][0]


def steps(
    shape: Sequence[int],
    axis: int | Iterable[int],
    order: str,
    scale: float | str | None,
    inverse: bool,
    adjoint: bool,
    block: int | None,
    signs: ArrayLike | None,
    factor: ArrayLike | None,
) -> list[tuple[_native.Transform, int, int]]:
    """What to run in turn on a C-contiguous array: each transform sees it as (outer, length, inner)."""
    given = arguments(axes_from(axis, len(shape)), order, scale, inverse, adjoint, block, signs, factor)
    return _native.steps(given, shape)


def padded_shape(
    shape: Sequence[int], axis: int | Iterable[int], block: int | None, factor: ArrayLike | None
) -> tuple[int, ...]:
    """The shape of the result with `pad=True`."""
    axes, block = axes_from(axis, len(shape)), _block(block)
    order = 1 if factor is None else max(np.shape(factor), default=1)
    return tuple(padded_length(size, block, order) if each in axes else size for each, size in enumerate(shape))


def axes_from(given: int | Iterable[int], rank: int) -> list[int]:
    """The axes, from 0."""
    axes = [operator.index(axis) for axis in (given if isinstance(given, Iterable) else [given])]
    for axis in axes:
        if not -rank <= axis < rank:
            raise np.exceptions.AxisError(axis, rank)
    axes = [axis % rank for axis in axes]
    for axis in axes:
        if axes.count(axis) > 1:
            raise ValueError(f"axis {axis} is given twice")
    return axes


def _block(given: int | None) -> int | None:
    if given is not None and operator.index(given) < 1:
        raise ValueError(f"block must be at least 1, not {given}")
    return None if given is None else operator.index(given)


def _plain(given: ArrayLike | None) -> NDArray[Any] | None:
    return None if given is None else _host.operand(_host.plain(_host.as_numpy(given)))
