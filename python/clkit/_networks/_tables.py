"""The questions whose answer is a whole table."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import DTypeLike, NDArray

from ._answers import Solution
from ._asking import Asking
from ._progress import Progress, reporting, with_bar
from ._query import Query, at_least_one, cost_type


class Tables(Asking):
    """Part of `Network`, whose documentation has the arguments that these share."""

    @with_bar
    def table(
        self,
        sources: Any = None,
        targets: Any = None,
        dtype: DTypeLike = np.float64,
        limit: float | None = np.inf,
        method: str = "auto",
        out: Any = None,
        *,
        place: str = "auto",
        progress: Progress = None,
    ) -> NDArray[Any]:
        """The distances from each of `sources` (rows) to each of `targets` (columns).

        `out` receives them, in its own type, and is returned. It may be a `numpy.memmap` larger than memory, or
        anything else with a shape and a dtype whose rows can be assigned to. After an error it holds nothing of use.
        """
        query = self._query(sources, targets, limit, method, place, progress)
        if out is None:
            return self._here().table(query, cost_type(dtype, "dtype"), False)[0]
        self._fill(query, dtype, out)
        filled: NDArray[Any] = out
        return filled

    @with_bar
    def solve(
        self,
        sources: Any = None,
        targets: Any = None,
        *,
        dtype: DTypeLike = np.float64,
        limit: float | None = np.inf,
        method: str = "auto",
        predecessors: bool = False,
        place: str = "auto",
        progress: Progress = None,
    ) -> Solution:
        """As `table`, but it gives a `Solution`, with the sums of `along` and, if asked for, the predecessors."""
        query = self._query(sources, targets, limit, method, place, progress)._replace(along=True)
        distances, along, before, ran, device = self._here().table(query, cost_type(dtype, "dtype"), bool(predecessors))
        labels = self._labels(query)
        sums = labels.stacked(along)
        return Solution(distances=distances, along=sums, predecessors=before, method=ran, device=device, _labels=labels)

    def blocks(
        self,
        sources: Any = None,
        targets: Any = None,
        *,
        dtype: DTypeLike = np.float64,
        limit: float | None = np.inf,
        method: str = "auto",
        block_rows: int | None = None,
        place: str = "auto",
        progress: Progress = None,
    ) -> Iterator[NDArray[Any]]:
        """The table in blocks of rows, in order, so that it may exceed memory. By default a block is about 64 MiB."""
        query = self._query(sources, targets, limit, method, place)
        return self._blocks(query, cost_type(dtype, "dtype"), _checked_rows(block_rows), progress)

    def to_dask(
        self,
        sources: Any = None,
        targets: Any = None,
        *,
        dtype: DTypeLike = np.float64,
        limit: float | None = np.inf,
        method: str = "auto",
        block_rows: int | None = None,
        place: str = "auto",
    ) -> Any:
        """The table as a lazy `dask.array`, in blocks of rows.

        Each worker process prepares the network once, and keeps its last four. Each task uses one thread, unless a CPU
        device is named, whose driver starts its own. By default a block is at most about 64 MiB.
        """
        from . import _dask

        query, name = self._query(sources, targets, limit, method, place), cost_type(dtype, "dtype")
        # With no origins this takes no time, and a wrong argument is refused here and not on a worker.
        self._here().table(query._replace(sources=np.zeros(0, np.uintp)).by("dijkstra", "host"), name, False)
        job = _dask.Job(self._graph(), self._settings, self._token, query, name)
        return _dask.table(
            job, _checked_rows(block_rows) or _dask.shared_out(job, self._here().block_rows(query, name))
        )

    def estimate(
        self, sources: Any = None, targets: Any = None, *, limit: float | None = np.inf, method: str = "auto"
    ) -> float:
        """About how many seconds `statistics` would take on the host. It starts no driver."""
        query = self._query(sources, targets, limit, method, "auto")
        return self._here().estimate(query)

    @with_bar
    def prepare(
        self,
        sources: Any = None,
        targets: Any = None,
        *,
        method: str = "auto",
        place: str = "auto",
        progress: Progress = None,
    ) -> None:
        """Prepares the method that suits this table, which can speed up many small questions that follow."""
        self._here().prepare(self._query(sources, targets, None, method, place, progress))

    def _fill(self, query: Query, dtype: DTypeLike, out: Any) -> None:
        name = _checked_output_type(out, query.shape(len(self._nodes)), dtype)
        if isinstance(out, np.ndarray) and out.flags.c_contiguous and out.flags.aligned:
            self._here().fill(query, name, out)
            return
        done = 0
        for block in self._blocks(query._replace(progress=None), name, None, query.progress):
            out[done : done + len(block)] = block
            done += len(block)

    def _blocks(self, query: Query, dtype: str, asked_rows: int | None, progress: Progress) -> Iterator[NDArray[Any]]:
        origins, solved_rows = query.origins(len(self._nodes)), self._here().block_rows(query, dtype)
        # Small blocks are solved several at a time, since one alone would not keep every core busy.
        rows = asked_rows or solved_rows
        solved_rows = max(solved_rows // rows, 1) * rows
        with reporting(progress, "blocks") as report:
            if len(origins) > solved_rows:
                query = query.by(*self._here().prepare(query))
            for first in range(0, len(origins), solved_rows):
                some = origins[first : first + solved_rows]
                solved = self._here().table(query._replace(sources=some), dtype, False)[0]
                if report is not None:
                    report((first + len(some)) / len(origins), None)
                yield from (solved[start : start + rows] for start in range(0, len(solved), rows))


def _checked_rows(block_rows: int | None) -> int | None:
    return None if block_rows is None else at_least_one(block_rows, "block_rows")


def _checked_output_type(out: Any, shape: tuple[int, int], dtype: DTypeLike) -> str:
    if not (hasattr(out, "shape") and hasattr(out, "dtype")):
        raise TypeError(f"out must be an array, not {type(out).__name__}")
    if tuple(out.shape) != shape:
        raise ValueError(f"out has shape {tuple(out.shape)}, and the table has {shape}")
    if np.dtype(dtype) not in (np.dtype(np.float64), out.dtype):
        raise TypeError(f"out holds {out.dtype}, and dtype is {np.dtype(dtype)}")
    if isinstance(out, np.ndarray) and not out.flags.writeable:
        raise ValueError("out is read-only")
    return cost_type(out.dtype, "the type of out")
