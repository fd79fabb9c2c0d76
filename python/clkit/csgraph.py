"""The shortest-path functions of `scipy.sparse.csgraph`, with its arguments and results. Change only the import.

Each picks the method that it expects to be fastest, whatever its name. Among equal routes the predecessors may differ
from SciPy's, and distances may differ by rounding.

They share these arguments:
    csgraph: A square matrix. In a dense one 0, infinity and NaN mean no edge; in a masked one, the mask. In a sparse
        one a stored 0 is an edge, and a stored NaN is none. Repeated entries add up where they do in SciPy, and
        elsewhere the cheapest counts.
    directed: If false, every edge runs both ways, and the cheaper direction counts.
    indices: The origins, in any shape; negative ones count from the end. The result has that shape plus (n,).
    return_predecessors: Also return, as int32, the node before each on its route, or -9999.
    unweighted: Count edges.

Unlike in SciPy 1.17, dense weights under 1e-8 are edges, and `dijkstra` is right for negative weights. `floyd_warshall`
solves Fortran-ordered input too, and keeps a masked array's unmasked zeros as edges.
"""

from __future__ import annotations

from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from ._networks import _scipy
from ._networks._negative_cycle import NegativeCycleError
from ._networks._query import Query

__all__ = ["NegativeCycleError", "bellman_ford", "dijkstra", "floyd_warshall", "johnson", "shortest_path"]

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
    if method == "auto" and indices is None and _scipy.is_well_filled(csgraph):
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
    of `indices`, and the predecessors are followed by a third array that holds that origin.
    """
    if not limit >= 0:
        raise ValueError("limit must be >= 0")
    matrix = _scipy.matrix(csgraph, unweighted)
    origins, shape = _scipy.origins(matrix.shape[0], indices)
    query = Query(origins, None, None if limit == np.inf else limit)
    answer, shape = (_scipy.nearest, None) if min_only else (_scipy.rows, shape)
    part = _scipy.Part.in_reach(matrix, directed, query)
    if part is not None:
        return _scipy.result(part.among_all_nodes(answer(part.graph, part.query, return_predecessors)), shape)

    graph = _scipy.graph(matrix, directed)
    try:
        return _scipy.result(answer(graph, query, return_predecessors), shape)
    except NegativeCycleError:
        if origins is None:
            raise
    # A cycle that no origin reaches is no error.
    return _scipy.result(answer(_scipy.without_unreached(graph, query), query, return_predecessors), shape)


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
    graph = _scipy.graph(_scipy.matrix(csgraph, unweighted), directed)
    origins, shape = _scipy.origins(graph.nodes, indices)
    return _scipy.result(_scipy.rows(graph, Query(origins), return_predecessors), shape)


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
    graph = _scipy.graph(_scipy.matrix(csgraph, unweighted, as_floyd_warshall=True), directed)
    try:
        found = _scipy.rows(graph, _ALL_PAIRS, return_predecessors)
    except NegativeCycleError:
        found = _scipy.rows(_scipy.without_loops(graph), _ALL_PAIRS, return_predecessors)
    if overwrite and isinstance(csgraph, np.ndarray) and csgraph.dtype == np.float64 and csgraph.flags.writeable:
        cells = np.asarray(csgraph)
        cells[...] = found[0]
        found[0] = cells
    return _scipy.result(found)
