"""The shortest-path functions of `scipy.sparse.csgraph`, with its arguments and results.

    from clkit.csgraph import shortest_path, dijkstra, floyd_warshall, johnson, bellman_ford

Each picks the fastest method, whatever its name. They share these arguments:

    csgraph: A square matrix. In a dense one 0, infinity and NaN mean no edge; in a masked one, the mask. In a sparse
        one a stored 0 is an edge, and a stored NaN is none. Repeated entries add up where they do in SciPy: in COO, and
        in CSR or CSC of another type than float64, except in `floyd_warshall`. Elsewhere the cheapest counts.
    directed: If false, every edge runs both ways, and the cheaper direction counts.
    indices: The origins, in any shape; negative ones count from the end. The result has that shape plus (n,).
    return_predecessors: Also return, as int32, the node before each on its route, or -9999.
    unweighted: Count edges.

Distances are float64. Among equal routes, the predecessors may differ from SciPy's.
"""

from __future__ import annotations

from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _graphs, _native
from ._answers import Edges
from ._negative_cycle import NegativeCycleError
from ._query import Query

__all__ = ["NegativeCycleError", "bellman_ford", "dijkstra", "floyd_warshall", "johnson", "shortest_path"]

_NO_NODE = -9999
_FLOAT64 = np.dtype(np.float64)
_ALL_PAIRS = Query()


def __dir__() -> list[str]:
    return __all__


def shortest_path(
    csgraph: Any,
    method: str = "auto",
    directed: bool = True,
    return_predecessors: bool = False,
    unweighted: bool = False,
    overwrite: bool = False,
    indices: ArrayLike | None = None,
) -> Any:
    """The shortest distances from `indices`, or from every node.

    `method` is "auto", or names the function whose rules apply: "FW", "D", "BF" or "J". `overwrite` concerns only "FW",
    which takes no `indices`.

    >>> shortest_path([[0, 2, 9], [0, 0, 3], [0, 0, 0]], indices=0)
    array([0., 2., 5.])
    """
    if method == "auto" and indices is None and _is_well_filled(csgraph):
        # SciPy then takes its Floyd-Warshall, which has rules of its own for loops, repeats and zeros.
        method, overwrite = "FW", False
    if method == "FW":
        if indices is not None:
            raise ValueError("Cannot specify indices with method == 'FW'.")
        if np.ma.isMaskedArray(csgraph):
            csgraph = np.ma.masked_where(np.asarray(csgraph) == 0, csgraph)
        return floyd_warshall(csgraph, directed, return_predecessors, unweighted, overwrite)
    if method in ("D", "BF"):
        return bellman_ford(csgraph, directed, indices, return_predecessors, unweighted)
    if method in ("auto", "J"):
        return johnson(csgraph, directed, indices, return_predecessors, unweighted)
    raise ValueError(f"unrecognized method '{method}'")


def dijkstra(
    csgraph: Any,
    directed: bool = True,
    indices: ArrayLike | None = None,
    return_predecessors: bool = False,
    unweighted: bool = False,
    limit: float = np.inf,
    min_only: bool = False,
) -> Any:
    """The shortest distances from `indices`, or from every node.

    Distances above `limit` become infinity. With `min_only` there is one row, of each node's distance from the nearest
    of `indices`, and the predecessors are followed by a third array that holds that origin. Negative weights get the
    right answer, as from `bellman_ford`.
    """
    if not limit >= 0:
        raise ValueError("limit must be >= 0")
    network = _network(csgraph, directed, unweighted)
    query, shape = _query(network, indices, None if limit == np.inf else limit)
    try:
        return (_nearest if min_only else _rows)(network, query, shape, return_predecessors)
    except NegativeCycleError:
        if query.sources is None:
            raise
    # A cycle that no origin reaches is no error.
    return (_nearest if min_only else _rows)(_reached_part(network, query), query, shape, return_predecessors)


def bellman_ford(
    csgraph: Any,
    directed: bool = True,
    indices: ArrayLike | None = None,
    return_predecessors: bool = False,
    unweighted: bool = False,
) -> Any:
    """The shortest distances from `indices`, or from every node. A negative cycle that they reach is an error."""
    return dijkstra(csgraph, directed, indices, return_predecessors, unweighted)


def johnson(
    csgraph: Any,
    directed: bool = True,
    indices: ArrayLike | None = None,
    return_predecessors: bool = False,
    unweighted: bool = False,
) -> Any:
    """The shortest distances from `indices`, or from every node. A negative cycle anywhere is an error."""
    network = _network(csgraph, directed, unweighted)
    return _rows(network, *_query(network, indices, None), return_predecessors)


def floyd_warshall(
    csgraph: Any,
    directed: bool = True,
    return_predecessors: bool = False,
    unweighted: bool = False,
    overwrite: bool = False,
) -> Any:
    """The shortest distances between all nodes. Loops are ignored, and any other negative cycle is an error.

    With `overwrite`, a writable dense float64 input receives the distances.
    """
    network = _network(csgraph, directed, unweighted, as_floyd_warshall=True)
    try:
        result = _rows(network, _ALL_PAIRS, None, return_predecessors)
    except NegativeCycleError:
        edges = Edges(**network.edges())
        are_loops = edges.sources == edges.targets
        if not are_loops.any():
            raise
        result = _rows(_part(network, edges, ~are_loops), _ALL_PAIRS, None, return_predecessors)
    if overwrite and isinstance(csgraph, np.ndarray) and csgraph.dtype == _FLOAT64 and csgraph.flags.writeable:
        distances = np.asarray(csgraph)
        distances[...] = result[0] if return_predecessors else result
        return (distances, result[1]) if return_predecessors else distances
    return result


def _network(csgraph: Any, directed: bool, unweighted: bool, as_floyd_warshall: bool = False) -> _native.Network:
    if hasattr(csgraph, "to_scipy_sparse"):
        csgraph = csgraph.to_scipy_sparse()
    if not _graphs.is_sparse(csgraph):
        return _graphs.from_cells(_cells(csgraph, unweighted, as_floyd_warshall), directed, None)

    nodes = _graphs.square_size(csgraph.shape)
    rows = csgraph if csgraph.format == "csr" else csgraph.tocsr()
    if rows.data.dtype != _FLOAT64 and not as_floyd_warshall:
        # This adds up repeated entries, as it does for SciPy.
        rows = rows.astype(np.float64)
    costs = rows.data if rows.data.dtype == _FLOAT64 else rows.data.astype(np.float64)
    if unweighted:
        # SciPy's other functions count whatever is stored.
        costs = np.where(np.isfinite(costs), 1.0, np.inf) if as_floyd_warshall else np.ones(len(costs))
    try:
        return _graphs.from_edges(nodes, rows.indptr, rows.indices, costs, directed, None, compressed=True)
    except ValueError:
        # NaN is rare, so it is looked for only once something has been refused.
        costs = np.where(np.isnan(costs), np.inf, costs)
    return _graphs.from_edges(nodes, rows.indptr, rows.indices, costs, directed, None, compressed=True)


def _cells(csgraph: Any, unweighted: bool, as_floyd_warshall: bool) -> NDArray[np.float64]:
    """A dense graph with infinity for no edge."""
    cells = np.asarray(csgraph, np.float64)
    _graphs.square_size(cells.shape)
    is_masked = np.ma.isMaskedArray(csgraph)
    are_edges = ~np.ma.getmaskarray(csgraph) if is_masked else cells != 0
    # As with a sparse matrix, SciPy's other functions count whatever is not masked.
    if not (is_masked and unweighted and not as_floyd_warshall):
        are_edges &= np.isfinite(cells)
    return np.where(are_edges, 1.0 if unweighted else cells, np.inf)


def _is_well_filled(csgraph: Any) -> bool:
    if hasattr(csgraph, "nnz"):
        edges = csgraph.nnz
    elif np.ma.isMaskedArray(csgraph):
        edges = csgraph.count()
    else:
        cells = np.asarray(csgraph, np.float64)
        edges = np.count_nonzero(np.isfinite(cells) & (cells != 0))
    return bool(4 * edges >= _graphs.square_size(np.shape(csgraph)) ** 2)


def _query(
    network: _native.Network, indices: ArrayLike | None, limit: float | None
) -> tuple[Query, tuple[int, ...] | None]:
    """The query, and the shape of its result unless that is the whole table's."""
    if indices is None:
        return _ALL_PAIRS if limit is None else Query(limit=limit), None
    nodes, origins = network.nodes, np.asarray(indices)
    positions = origins.astype(np.intp).ravel()
    if origins.ndim == 0:
        # Reductions would double the time of a tiny call.
        lowest = highest = int(origins)
    else:
        lowest, highest = (int(origins.min()), int(origins.max())) if origins.size else (0, -1)
    if lowest < -nodes or highest >= nodes:
        raise ValueError("indices out of range 0...N")
    if lowest < 0:
        positions %= nodes
    return Query(positions.view(np.uintp), None, limit), (*origins.shape, nodes)


def _rows(network: _native.Network, query: Query, shape: tuple[int, ...] | None, with_predecessors: bool) -> Any:
    distances, _, predecessors, _, _ = network.table(query, "float64", bool(with_predecessors))
    if shape is not None:
        distances = distances.reshape(shape)
    return distances if predecessors is None else (distances, predecessors.reshape(distances.shape))


def _nearest(network: _native.Network, query: Query, _: tuple[int, ...] | None, with_predecessors: bool) -> Any:
    if not with_predecessors:
        return network.nearest(query)[1]

    # One tree from an added root, which has a free edge to each origin, keeps predecessors and origins consistent.
    root, edges = network.nodes, Edges(**network.edges())
    origins = query.origins(root).astype(np.int32)
    sources = np.concatenate([edges.sources, np.full_like(origins, root)])
    costs = np.concatenate([edges.costs, np.zeros_like(origins)])
    rooted = _graphs.from_edges(root + 1, sources, np.concatenate([edges.targets, origins]), costs, True, None)
    from_root = query._replace(sources=np.array([root], np.uintp))
    distances, predecessors = (row[0, :root] for row in _rows(rooted, from_root, None, True))
    predecessors[origins[distances[origins] == 0]] = _NO_NODE
    predecessors[predecessors == root] = _NO_NODE
    return distances, predecessors, np.where(np.isinf(distances), np.int32(_NO_NODE), _tree_tops(predecessors))


def _tree_tops(predecessors: NDArray[np.int32]) -> NDArray[np.int32]:
    """Where following predecessors ends, from each node. Each round doubles the steps taken."""
    tops = np.where(predecessors == _NO_NODE, np.arange(len(predecessors), dtype=np.int32), predecessors)
    while not np.array_equal(higher := tops[tops], tops):
        tops = higher
    return tops


def _reached_part(network: _native.Network, query: Query) -> _native.Network:
    """The network without the edges that the query's origins cannot reach."""
    edges = Edges(**network.edges())
    steps = _graphs.from_edges(network.nodes, edges.sources, edges.targets, np.ones(len(edges.costs)), True, None)
    are_reached = np.isfinite(_nearest(steps, Query(query.sources), None, False))
    return _part(network, edges, are_reached[edges.sources])


def _part(network: _native.Network, edges: Edges, kept: NDArray[np.bool_]) -> _native.Network:
    return _graphs.from_edges(network.nodes, edges.sources[kept], edges.targets[kept], edges.costs[kept], True, None)
