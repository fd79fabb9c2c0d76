"""A graph that answers questions about its shortest routes."""

from __future__ import annotations

import os
from collections.abc import Callable, Hashable, Iterable, Iterator
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import DTypeLike, NDArray

from . import _frames, _graphs, _native
from ._answers import Edges, Nearest, Solution, Statistics
from ._devices import DeviceLike
from ._nodes import Nodes, check_is_column, column_of_names
from ._query import Progress, Query, Settings, at_least_one, cost_type

_BLOCK_BYTES = 64 << 20
# The sweeps take this many origins at once.
_BATCH_ROWS = 16

_FOR_A_GRAPH = "pass networkx.to_scipy_sparse_array(G), with nodes=G"
# A matrix from networkx would hold the sum of parallel edges.
_FOR_A_MULTIGRAPH = (
    'use Network.from_edges(*zip(*G.edges(data="weight", default=1)), directed=G.is_directed(), nodes=G)'
)


class Network:
    """A graph that answers questions about its shortest routes. Threads may share it.

    Making it only checks and copies the edges. The first query prepares what its method needs, and later ones reuse
    that. Zero and negative costs are legal; of repeated edges the cheapest counts. It pickles, for transport within one
    version of clkit.

    Args:
        matrix: Square. In a SciPy sparse matrix every stored entry is an edge, 0 included, but for infinity and
            int64's largest value. In a dense one every cell is, but for infinity, an integer type's largest value,
            False and masked cells. NaN is an error.
        directed: If false, every edge runs both ways.
        ends_only: Nodes that routes may start or end at but not pass through, such as a transport model's zones.
        nodes: Names for the rows. By default they are 0 to n - 1. A pandas data frame's own labels name its nodes, and
            match its columns to its rows.
        along: A matrix of second costs to sum along each route; see `solve`.
        number_type: The type to solve in. The default is float64 if a cost is fractional, and else an exact one.
        device: The only OpenCL device that may be used. By default the best is, where it pays.
        threads: The most threads to use on the host. The default is all cores.
        memory: The bytes to plan for. The default is the machine's, or its container's.

    Attributes:
        notes: How `read_graph` read its file, as lines for people. Other networks have none.

    The queries share these arguments:
        sources, targets: Nodes as `nodes` names them, in any order, perhaps repeated; one node counts as a list of
            one. The default is all.
        dtype: float64 or float32, with infinity for no route; or, if every cost is whole, int64, int32, uint32 or
            uint16, with the largest value.
        limit: Longer distances count as unreachable; one equal to it is kept.
        method: "auto", "dijkstra", "elimination" or "floyd-warshall".
        place: "auto", "host" (which starts no driver) or "device".
        progress: Called on the caller's thread, ten times a second and at the end, with the share that is done and
            the seconds left or None. An exception from it stops the query.

    They raise `UnknownNodeError`, `NegativeCycleError` for a negative cycle anywhere, `OverflowError` for a distance
    outside `dtype`, and `MemoryError` before starting on what cannot fit.

    >>> roads = Network.from_edges(["Quay", "Mill"], ["Mill", "Zoo"], [4, 2.5], directed=False)
    >>> roads.table(["Zoo"])
    array([[6.5, 2.5, 0. ]])
    >>> roads.route("Zoo", "Quay")
    ['Zoo', 'Mill', 'Quay']
    """

    __module__ = "clkit"

    notes: tuple[str, ...] = ()

    def __init__(
        self,
        matrix: Any,
        directed: bool = True,
        ends_only: Any = None,
        *,
        nodes: Iterable[Hashable] | None = None,
        along: Any = None,
        number_type: DTypeLike | None = None,
        device: DeviceLike = None,
        threads: int | None = None,
        memory: int | None = None,
    ) -> None:
        if isinstance(matrix, str | os.PathLike):
            raise TypeError("Network takes a matrix; clkit.read_graph reads a file")
        if hasattr(matrix, "is_multigraph"):
            raise TypeError(f"Network takes a matrix; {_FOR_A_MULTIGRAPH if matrix.is_multigraph() else _FOR_A_GRAPH}")
        if _frames.is_frame(matrix):
            if nodes is not None:
                raise TypeError("a data frame's labels are its nodes; pass frame.to_numpy() to name them with nodes")
            nodes = _frames.labels(matrix)
            matrix = _frames.cells(matrix, nodes)
            along = _frames.cells(along, nodes) if _frames.is_frame(along) else along
        matrix = matrix if _graphs.is_sparse(matrix) else np.asanyarray(matrix)
        size = _graphs.square_size(matrix.shape)
        named = Nodes(range(size)) if nodes is None else Nodes.listed(nodes)
        if len(named.names) != size:
            raise ValueError(f"nodes has {len(named.names)} names, and the matrix has {size} rows")
        settings = Settings.checked(number_type, device, threads, memory)
        self._set_up(named, ends_only, settings, partial(_graphs.from_matrix, matrix, directed, along))

    @classmethod
    def from_edges(
        cls,
        sources: Iterable[Hashable],
        targets: Iterable[Hashable],
        costs: Iterable[float] | None = None,
        directed: bool = True,
        ends_only: Any = None,
        *,
        nodes: Iterable[Hashable] | None = None,
        along: Iterable[float] | None = None,
        number_type: DTypeLike | None = None,
        device: DeviceLike = None,
        threads: int | None = None,
        memory: int | None = None,
    ) -> Network:
        """A network from columns with one row an edge, such as a data frame's.

        Nodes have any hashable names. They are numbered as they first appear, row by row, or as `nodes` lists them.
        Without `costs` every edge costs 1. A cost of infinity, or int64's largest value, is no edge. `along` is a
        column of second costs. The other arguments are those of `Network`.
        """
        starts, ends = column_of_names(sources, "sources"), column_of_names(targets, "targets")
        if len(ends) != len(starts):
            raise ValueError(f"there are {len(starts)} sources and {len(ends)} targets")
        weights = np.ones(len(starts), np.int64) if costs is None else _column(costs, "costs", len(starts))
        seconds = None if along is None else _column(along, "along", len(starts))
        named = Nodes.of_edges(starts, ends) if nodes is None else Nodes.listed(nodes)
        edges = (named.positions(starts), named.positions(ends), weights)

        network = cls.__new__(cls)
        build = partial(_graphs.from_edges, len(named.names), *edges, directed, along=seconds)
        network._set_up(named, ends_only, Settings.checked(number_type, device, threads, memory), build)
        return network

    def _set_up(
        self, nodes: Nodes, ends_only: Any, settings: Settings, build: Callable[[Settings], _native.Network]
    ) -> None:
        more_ends = [] if ends_only is None else nodes.positions(ends_only).tolist()
        self._nodes = nodes
        self._settings = settings._replace(names=nodes.names, ends_only=sorted({*settings.ends_only, *more_ends}))
        self._compiled = build(self._settings)
        # Lets a Dask worker recognise a network that it has prepared.
        self._token = os.urandom(16).hex()

    @property
    def nodes(self) -> list[Any]:
        """The nodes' names, in the order of a whole table's rows and columns. The list cannot be changed."""
        return self._nodes.as_list

    @property
    def ends_only(self) -> list[Any]:
        """The nodes that routes may not pass through."""
        return [self._nodes.names[position] for position in self._settings.ends_only]

    @property
    def number_type(self) -> np.dtype[Any]:
        """The type that it is solved in."""
        return np.dtype(self._compiled.number_type)

    def edges(self) -> Edges:
        """A copy of the directed edges, with repeats, and without the loops that cost zero or more."""
        return Edges(**self._compiled.edges())

    def cost(self, source: Hashable, target: Hashable) -> float | None:
        """The cost of the cheapest edge from one node to another, or None if there is none."""
        return self._compiled.cost(self._nodes.position(source), self._nodes.position(target))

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
        progress: Progress | None = None,
    ) -> NDArray[Any]:
        """The distances from each of `sources` (rows) to each of `targets` (columns).

        `out` receives them, in its own type, and is returned. It may be a `numpy.memmap` larger than memory, or
        anything else with a shape and a dtype whose rows can be assigned to. After an error it holds nothing of use.
        """
        query = self._query(sources, targets, limit, method, place)
        if out is None:
            return self._solve(query, dtype, False, progress).distances
        self._fill(query, dtype, out, progress)
        filled: NDArray[Any] = out
        return filled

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
        progress: Progress | None = None,
    ) -> Solution:
        """As `table`, with the sums of the second costs, the predecessors if asked for, and the method that ran."""
        return self._solve(self._query(sources, targets, limit, method, place), dtype, predecessors, progress)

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
    ) -> Iterator[NDArray[Any]]:
        """The table in blocks of rows, in order, so that it may exceed memory. By default a block is about 64 MiB."""
        query = self._query(sources, targets, limit, method, place)
        return self._blocks(query, dtype, self._block_rows(query, dtype, block_rows))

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

        Each worker process prepares the network once, and each task uses one thread. By default a block is at most
        about 64 MiB, and smaller where there would be few.
        """
        from . import _dask

        query = self._query(sources, targets, limit, method, place)
        rows = self._block_rows(query, dtype, block_rows)
        return _dask.table(self, query, np.dtype(dtype), rows, may_shrink=block_rows is None)

    def route(
        self,
        source: Hashable,
        target: Hashable,
        *,
        limit: float | None = np.inf,
        method: str = "auto",
        place: str = "auto",
    ) -> list[Any] | None:
        """The nodes of a shortest route, with both ends, or None if there is none."""
        query = self._query(None, None, limit, method, place)
        ends = self._nodes.position(source), self._nodes.position(target)
        found = self._here().route(*ends, query)
        return None if found is None else [self._nodes.names[position] for position in found]

    def statistics(
        self,
        sources: Any = None,
        targets: Any = None,
        *,
        limit: float | None = np.inf,
        method: str = "auto",
        exact: bool = False,
        place: str = "auto",
        progress: Progress | None = None,
    ) -> Statistics:
        """Each origin's count, sum and largest distance. No table is held.

        The sums and the largest are float64. With `exact` they are arrays of Python's numbers, so that whole ones are
        never rounded, and have None in place of NaN.
        """
        query = self._query(sources, targets, limit, method, place)
        counts, totals, longest = self._here().statistics(query._replace(progress=progress))
        dtype = object if exact else np.float64
        return Statistics(np.array(counts, np.int64), np.array(totals, dtype), np.array(longest, dtype))

    def nearest(self, sources: Any, targets: Any = None, *, limit: float | None = np.inf) -> Nearest:
        """For each of `targets`, the one of `sources` from which it is nearest, by one search.

        Where several are as near, the target itself wins, or else the first of them in `sources`.
        """
        query = self._query(sources, targets, limit, "auto", "auto")
        origins, distances = self._here().nearest(query)
        return Nearest([self._nodes.names[at] if at >= 0 else None for at in origins.tolist()], distances)

    def components(self, *, strong: bool = True) -> NDArray[np.intp]:
        """Each node's strongly connected component or, if not `strong`, the one that it has when direction is ignored.

        They are numbered from 0, in the order of their first nodes.
        """
        return self._here().components(bool(strong)).astype(np.intp)

    def estimate(
        self, sources: Any = None, targets: Any = None, *, limit: float | None = np.inf, method: str = "auto"
    ) -> float:
        """About how many seconds `statistics` would take on the host. It starts no driver."""
        query = self._query(sources, targets, limit, method, "auto")
        return self._here().estimate(query)

    def prepare(self, sources: Any = None, targets: Any = None, *, method: str = "auto", place: str = "auto") -> None:
        """Prepares the method that suits this table, for many small queries of which none alone would pay for it."""
        self._prepare(self._query(sources, targets, None, method, place))

    def __repr__(self) -> str:
        return f"<clkit.Network: nodes={self._compiled.nodes}, directed edges={self._compiled.edge_count}>"

    def __getstate__(self) -> dict[str, Any]:
        edges = tuple(self.edges())
        return {"version": _native.__version__, "edges": edges, "settings": self._settings, "notes": self.notes}

    def __setstate__(self, state: dict[str, Any]) -> None:
        if state["version"] != _native.__version__:
            raise ValueError(
                f"the network was pickled by clkit {state['version']}, and this is {_native.__version__}; "
                "install one version everywhere, or make the network again"
            )
        nodes = Nodes(state["settings"].names)
        self._set_up(nodes, None, state["settings"], partial(_from_listed, len(nodes.names), Edges(*state["edges"])))
        self.notes = state["notes"]

    def _query(self, sources: Any, targets: Any, limit: float | None, method: str, place: str) -> Query:
        rows, columns = (None if nodes is None else self._nodes.positions(nodes) for nodes in (sources, targets))
        return Query(rows, columns, None if limit == np.inf else limit, method, place)

    def _here(self) -> _native.Network:
        """The compiled network, made again in a forked child."""
        if self._compiled.process != os.getpid():
            # What the parent prepared may hold its driver's objects, or locks that only its threads would release.
            self._compiled = _from_listed(self._compiled.nodes, self.edges(), self._settings)
        return self._compiled

    def _solve(
        self, query: Query, dtype: DTypeLike, predecessors: bool = False, progress: Progress | None = None
    ) -> Solution:
        name, with_predecessors = cost_type(dtype, "dtype"), bool(predecessors)
        distances, along, before, method, device = self._here().table(
            query._replace(progress=progress), name, with_predecessors
        )
        return Solution(distances=distances, along=along, predecessors=before, method=method, device=device)

    def _prepare(self, query: Query) -> None:
        self._here().prepare(query)

    def _fill(self, query: Query, dtype: DTypeLike, out: Any, progress: Progress | None) -> None:
        name = _checked_output_type(out, query.shape(self._compiled.nodes), dtype)
        if isinstance(out, np.ndarray) and out.flags.c_contiguous and out.flags.aligned:
            self._here().fill(query._replace(progress=progress), name, out)
            return
        done = 0
        for block in self._blocks(query, name, self._block_rows(query, name, None)):
            out[done : done + len(block)] = block
            done += len(block)
            if progress is not None:
                progress(done / out.shape[0], None)

    def _blocks(self, query: Query, dtype: DTypeLike, rows: int) -> Iterator[NDArray[Any]]:
        origins = query.origins(self._compiled.nodes)
        if len(origins) > rows:
            self._prepare(query)
        for first in range(0, len(origins), rows):
            yield self._solve(query._replace(sources=origins[first : first + rows]), dtype).distances

    def _block_rows(self, query: Query, dtype: DTypeLike, asked: int | None) -> int:
        row_bytes = max(query.shape(self._compiled.nodes)[1], 1) * np.dtype(cost_type(dtype, "dtype")).itemsize
        if asked is not None:
            return at_least_one(asked, "block_rows")
        return max(_BLOCK_BYTES // row_bytes // _BATCH_ROWS, 1) * _BATCH_ROWS


def _from_listed(nodes: int, edges: Edges, settings: Settings) -> _native.Network:
    return _graphs.from_edges(nodes, edges.sources, edges.targets, edges.costs, True, settings, along=edges.along)


def _column(values: Any, what: str, length: int) -> NDArray[Any]:
    check_is_column(values, what)
    if isinstance(values, np.ndarray) and np.any(getattr(values, "mask", False)):
        raise ValueError(f"{what} has masked values; leave those rows out")
    column = np.asarray(values if hasattr(values, "__array__") else list(values))
    if column.shape != (length,):
        raise ValueError(f"{what} has shape {column.shape}, and there are {length} edges")
    return column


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
