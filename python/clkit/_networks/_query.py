"""What the compiled network is made with, and asked."""

from collections.abc import Hashable, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import DTypeLike, NDArray

from .._devices import DeviceLike, selector
from ._progress import Report

_COST_TYPES = {np.dtype(name): name for name in ("uint16", "uint32", "int32", "int64", "float32", "float64")}


class Settings(NamedTuple):
    names: Sequence[Hashable] | None = None
    ends_only: Sequence[int] = ()
    number_type: str | None = None
    device: str | None = None
    threads: int | None = None
    memory: int | None = None

    @classmethod
    def checked(
        cls, number_type: DTypeLike | None, device: DeviceLike, threads: int | None, memory: int | None
    ) -> "Settings":
        return cls(
            number_type=None if number_type is None else cost_type(number_type, "number_type"),
            device=selector(device),
            threads=None if threads is None else at_least_one(threads, "threads"),
            memory=None if memory is None else at_least_one(memory, "memory"),
        )


class Query(NamedTuple):
    sources: NDArray[np.uintp] | None = None
    targets: NDArray[np.uintp] | None = None
    limit: float | None = None
    method: str = "auto"
    place: str = "auto"
    progress: Report | None = None
    # Whether a table also sums the second costs.
    along: bool = False

    def shape(self, nodes: int) -> tuple[int, int]:
        return (
            nodes if self.sources is None else len(self.sources),
            nodes if self.targets is None else len(self.targets),
        )

    def origins(self, nodes: int) -> NDArray[np.uintp]:
        return np.arange(nodes, dtype=np.uintp) if self.sources is None else self.sources

    def by(self, method: str, place: str) -> "Query":
        return self._replace(method=method, place=place)


def cost_type(dtype: DTypeLike, what: str) -> str:
    """The name of a type that costs and distances can have."""
    name = _COST_TYPES.get(np.dtype(dtype))
    if name is None:
        raise TypeError(f"{what} is one of {', '.join(_COST_TYPES.values())}, not {np.dtype(dtype)}")
    return name


def is_cost_type(dtype: np.dtype[Any]) -> bool:
    return dtype in _COST_TYPES


def at_least_one(count: float, what: str) -> int:
    if not (isinstance(count, int | float | np.integer | np.floating) and count % 1 == 0):
        raise TypeError(f"{what} must be a whole number, not {count!r}")
    if count < 1:
        raise ValueError(f"{what} must be at least 1, not {count}")
    return int(count)
