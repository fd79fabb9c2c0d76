"""Graphs as `scipy.sparse.csgraph` reads them, and answers as it gives them."""

from copy import copy
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from .. import _native
from . import _graphs
from ._columns import plain
from ._graphs import Graph, ways
from ._query import Query

# The distances, and then the predecessors and the nearest origins where they are asked for.
Found: TypeAlias = list[NDArray[Any]]

_NO_NODE = -9999
_FLOAT64 = np.dtype(np.float64)
# A network of fewer is made in less time than it takes to cut a part out.
_FEWEST_EDGES_TO_CUT = 2000


def matrix(csgraph: Any, unweighted: bool, as_floyd_warshall: bool = False) -> Any:
    """A CSR matrix of float64, or an array of them with infinity for no edge. A stored NaN is no edge either."""
    if hasattr(csgraph, "to_scipy_sparse"):
        csgraph = csgraph.to_scipy_sparse()
    if not _graphs.is_sparse(csgraph):
        return _cells(csgraph, unweighted, as_floyd_warshall)

    _graphs.square_size(csgraph.shape)
    rows = csgraph if csgraph.format == "csr" else csgraph.tocsr()
    if rows.data.dtype != _FLOAT64:
        # `astype` adds up repeated entries. SciPy calls it everywhere but in Floyd-Warshall.
        rows = _with_costs(rows, rows.data.astype(np.float64)) if as_floyd_warshall else rows.astype(np.float64)
    if unweighted:
        # SciPy's other functions count whatever is stored.
        are_edges = np.isfinite(rows.data) if as_floyd_warshall else np.ones(len(rows.data), bool)
        rows = _with_costs(rows, np.where(are_edges, 1.0, np.inf))
    return rows


def graph(matrix: Any, directed: bool) -> Graph:
    if isinstance(matrix, np.ndarray):
        return Graph(len(matrix), (matrix if directed else np.minimum(matrix, matrix.T)).ravel())
    costs = matrix.data
    # `any` would add a tenth to the time of a tiny call.
    if np.count_nonzero(np.isnan(costs)):
        costs = np.where(np.isnan(costs), np.inf, costs)
    return _graphs.from_compressed_rows(matrix, costs, directed)


def is_well_filled(csgraph: Any) -> bool:
    """Whether SciPy would take Floyd-Warshall for all its pairs."""
    if hasattr(csgraph, "nnz"):
        edges = csgraph.nnz
    elif np.ma.isMaskedArray(csgraph):
        edges = csgraph.count()
    else:
        cells = np.asarray(csgraph, np.float64)
        edges = np.count_nonzero(np.isfinite(cells) & (cells != 0))
    return bool(4 * edges >= _graphs.square_size(np.shape(csgraph)) ** 2)


def origins(nodes: int, indices: ArrayLike | None) -> tuple[NDArray[np.uintp] | None, tuple[int, ...] | None]:
    """The positions that `indices` stands for, and the shape of their table. Both are None for all nodes."""
    if indices is None:
        return None, None
    if isinstance(indices, int | np.integer) and 0 <= indices < nodes:
        # The steps below would double the time of a tiny call.
        return np.array([indices], np.uintp), (nodes,)
    given = np.asarray(indices)
    positions = given.astype(np.intp).ravel()
    lowest, highest = (int(given.min()), int(given.max())) if given.size else (0, -1)
    if lowest < -nodes or highest >= nodes:
        raise ValueError("indices out of range 0...N")
    if lowest < 0:
        positions %= nodes
    return positions.view(np.uintp), (*given.shape, nodes)


def rows(graph: Graph, query: Query, with_predecessors: bool) -> Found:
    distances, _, predecessors, _, _ = graph.compile().table(query, "float64", bool(with_predecessors))
    return [distances] if predecessors is None else [distances, predecessors]


def nearest(graph: Graph, query: Query, with_predecessors: bool) -> Found:
    if not with_predecessors:
        return [graph.compile().nearest(query, 1, "float64")[1].ravel()]

    # One tree from an added root, which has a free edge to each origin, keeps predecessors and origins consistent.
    root, starts = graph.nodes, query.origins(graph.nodes).astype(np.int32)
    free_edges: tuple[NDArray[Any], ...] = np.full_like(starts, root), starts, np.zeros(len(starts))
    sources, targets, costs = (np.append(old, new) for old, new in zip(ways(graph), free_edges, strict=False))
    from_root = query._replace(sources=np.array([root], np.uintp))
    distances, predecessors = (row[0, :root] for row in rows(Graph(root + 1, costs, sources, targets), from_root, True))
    predecessors[starts[distances[starts] == 0]] = _NO_NODE
    predecessors[predecessors == root] = _NO_NODE
    return [distances, predecessors, np.where(np.isinf(distances), np.int32(_NO_NODE), _tree_tops(predecessors))]


def result(found: Found, shape: tuple[int, ...] | None = None) -> Any:
    arrays = found if shape is None else [array.reshape(shape) for array in found]
    return arrays[0] if len(arrays) == 1 else tuple(arrays)


def without_loops(graph: Graph) -> Graph:
    sources, targets, costs, _ = ways(graph)
    return Graph(graph.nodes, np.where(sources == targets, np.inf, costs), sources, targets)


def without_unreached(graph: Graph, query: Query) -> Graph:
    """The graph without the edges that the query's origins cannot reach."""
    sources, targets, costs, _ = ways(graph)
    [steps] = nearest(Graph(graph.nodes, np.ones(len(costs)), sources, targets), Query(query.sources), False)
    return Graph(graph.nodes, np.where(np.isfinite(steps[sources]), costs, np.inf), sources, targets)


class Part:
    """The few nodes that are within a limit of some origins, as a graph of their own."""

    def __init__(self, all_nodes: int, query: Query, edges: tuple[NDArray[Any], NDArray[Any], NDArray[Any]]) -> None:
        starts, (sources, targets, costs) = query.origins(all_nodes).view(np.intp), edges
        is_kept = np.zeros(all_nodes, bool)
        is_kept[starts] = is_kept[targets] = True
        self.all_nodes, self.kept = all_nodes, np.flatnonzero(is_kept)
        renumbered = np.empty(all_nodes, np.int32)
        renumbered[self.kept] = np.arange(len(self.kept))
        self.graph = Graph(len(self.kept), costs, renumbered[sources], renumbered[targets])
        self.query = query._replace(sources=renumbered[starts].astype(np.uintp))

    @classmethod
    def in_reach(cls, matrix: Any, directed: bool, query: Query) -> "Part | None":
        """None where the whole graph serves as well."""
        if query.sources is None or query.limit is None or isinstance(matrix, np.ndarray):
            return None
        if not _FEWEST_EDGES_TO_CUT <= matrix.nnz <= np.iinfo(np.int32).max:
            return None
        sides = [matrix] if directed else [matrix, matrix.tocsc()]
        arrays = [(_narrow(side.indptr), _narrow(side.indices), plain(side.data)) for side in sides]
        edges = _native.edges_in_reach(arrays, query.sources, query.limit)
        return None if edges is None else cls(matrix.shape[0], query, edges)

    def among_all_nodes(self, found: Found) -> Found:
        distances, *nodes = found
        renamed = [np.where(each < 0, each, self.kept[np.maximum(each, 0)]).astype(np.int32) for each in nodes]
        return [self._spread(distances, np.inf), *(self._spread(each, _NO_NODE) for each in renamed)]

    def _spread(self, values: NDArray[Any], elsewhere: float) -> NDArray[Any]:
        spread = np.full((*values.shape[:-1], self.all_nodes), elsewhere, values.dtype)
        spread[..., self.kept] = values
        return spread


def _cells(csgraph: Any, unweighted: bool, as_floyd_warshall: bool) -> NDArray[np.float64]:
    cells = np.asarray(csgraph, np.float64)
    _graphs.square_size(cells.shape)
    is_masked = np.ma.isMaskedArray(csgraph)
    are_edges = ~np.ma.getmaskarray(csgraph) if is_masked else cells != 0
    # As with a sparse matrix, SciPy's other functions count whatever is not masked.
    if not (is_masked and unweighted and not as_floyd_warshall):
        are_edges &= np.isfinite(cells)
    return np.where(are_edges, 1.0 if unweighted else cells, np.inf)


def _with_costs(rows: Any, costs: NDArray[np.float64]) -> Any:
    """It shares the index arrays, and skips the constructor's checks, which would triple the time of a tiny call."""
    changed = copy(rows)
    changed.data = costs
    return changed


def _narrow(indices: NDArray[Any]) -> NDArray[np.int32]:
    return plain(indices.astype(np.int32, copy=False))


def _tree_tops(predecessors: NDArray[np.int32]) -> NDArray[np.int32]:
    """Where following predecessors ends, from each node. Each round doubles the steps taken."""
    tops = np.where(predecessors == _NO_NODE, np.arange(len(predecessors), dtype=np.int32), predecessors)
    while not np.array_equal(higher := tops[tops], tops):
        tops = higher
    return tops
