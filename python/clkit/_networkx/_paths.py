"""The lengths of shortest paths between all nodes."""

import math
from collections import defaultdict
from collections.abc import Hashable, Iterator
from functools import partial
from itertools import islice
from typing import Any

import networkx as nx
import numpy as np
from numpy.typing import NDArray

from .._networks._columns import no_edge
from .._networks._negative_cycle import NegativeCycleError
from ._converted import Converted, listed_edges, uncached

_Lengths = dict[Any, Any]

# With a cutoff, origins are solved in batches that grow until they have about this many pairs in reach.
_PAIRS_IN_A_BATCH = 1 << 20
_FIRST_BATCH = 64
_AVERAGING_METHODS = ("unweighted", "dijkstra", "bellman-ford", "floyd-warshall", "floyd-warshall-numpy")


@uncached
def all_pairs_shortest_path_length(G: Any, cutoff: float | None = None) -> Iterator[tuple[Hashable, _Lengths]]:
    # networkx takes one more step while it is short of the cutoff.
    steps = None if cutoff is None or cutoff >= len(G) else math.ceil(max(cutoff, 0))
    return _lengths(Converted.unweighted(G), steps)


@uncached
def all_pairs_dijkstra_path_length(
    G: Any, cutoff: float | None = None, weight: Hashable = "weight"
) -> Iterator[tuple[Hashable, _Lengths]]:
    return _lengths(Converted.for_dijkstra(G, weight), cutoff)


@uncached
def all_pairs_bellman_ford_path_length(G: Any, weight: Hashable = "weight") -> Iterator[tuple[Hashable, _Lengths]]:
    graph = Converted.of_steps(G, weight)
    graph.decline_infinite_weights()
    return _lengths(graph)


@uncached
def floyd_warshall(G: Any, weight: Hashable = "weight") -> dict[Hashable, _Lengths]:
    graph = Converted.of_listed_edges(G, weight)
    return _distance_dicts(graph, _all_pairs(graph).distances)


@uncached
def floyd_warshall_predecessor_and_distance(
    G: Any, weight: Hashable = "weight"
) -> tuple[dict[Hashable, _Lengths], dict[Hashable, _Lengths]]:
    graph = Converted.of_listed_edges(G, weight)
    graph.decline_infinite_weights()
    solution = _all_pairs(graph, predecessors=True)
    predecessors = {}
    for origin, row in zip(graph.nodes, solution.predecessors, strict=True):
        reached = np.flatnonzero(row >= 0)
        before = dict(zip(graph.nodes[reached].tolist(), graph.nodes[row[reached]].tolist(), strict=True))
        if G.has_edge(origin, origin):
            before[origin] = origin
        if before:
            predecessors[origin] = before
    return predecessors, _distance_dicts(graph, solution.distances)


@uncached
def floyd_warshall_numpy(G: Any, nodelist: Any = None, weight: Hashable = "weight") -> NDArray[np.float64]:
    nodes = list(G if nodelist is None else nodelist)
    if len(nodes) != len(G) or set(nodes) != set(G):
        raise nx.NetworkXError("nodelist must contain every node in G with no repeats.")
    graph = Converted(nodes, [edge for edge in listed_edges(G, weight) if edge[0] != edge[1]], G.is_directed())
    table = _all_pairs(graph).distances
    distances: NDArray[np.float64] = (
        table if table.dtype == float else np.where(table == no_edge(table.dtype), np.inf, table)
    )
    return distances


@uncached
def average_shortest_path_length(G: Any, weight: Hashable = None, method: str | None = None) -> float:
    if method is None:
        method = "unweighted" if weight is None else "dijkstra"
    if method not in _AVERAGING_METHODS:
        raise ValueError(f"method not supported: {method}")
    nodes = len(G)
    if nodes == 0:
        raise nx.NetworkXPointlessConcept("the null graph has no paths, thus there is no average shortest path length")
    if nodes == 1:
        return 0

    if method == "unweighted":
        graph = Converted.unweighted(G)
    else:
        graph = Converted.of_listed_edges(G, weight) if method.startswith("floyd") else Converted.of_steps(G, weight)
    graph.decline_infinite_weights()
    if graph.network.components().any():
        raise nx.NetworkXError("Graph is not strongly connected." if G.is_directed() else "Graph is not connected.")
    if method == "dijkstra":
        graph.decline_negative_weights()
    try:
        totals = graph.network.statistics(exact=True).total
    except NegativeCycleError as error:
        if method == "bellman-ford":
            raise nx.NetworkXUnbounded("Negative cycle detected.") from error
        raise NotImplementedError(f"there are no shortest paths, since {error}") from error
    average: float = sum(totals) / (nodes * (nodes - 1))
    return average


def _lengths(graph: Converted, cutoff: float | None = None) -> Iterator[tuple[Hashable, _Lengths]]:
    """Each node, and its distances to the nodes that it reaches: itself, and then the nearest first."""
    if cutoff is not None and cutoff < 0:
        yield from ((node, {node: 0}) for node in graph.nodes)
        return
    first, count = 0, _FIRST_BATCH
    try:
        while first < len(graph.nodes):
            origins = range(first, min(first + count, len(graph.nodes)))
            found = graph.network.within(np.inf if cutoff is None else cutoff, origins, dtype=graph.costs.dtype)
            order = np.lexsort((found.distance, found.column != found.row + first, found.row))
            pairs = zip(graph.nodes[found.column[order]].tolist(), found.distance[order].tolist(), strict=True)
            for origin, reached in zip(origins, np.bincount(found.row).tolist(), strict=True):
                yield graph.nodes[origin], dict(islice(pairs, reached))
            first, count = origins.stop, max(min(4 * count, _PAIRS_IN_A_BATCH * count // len(found)), _FIRST_BATCH)
    except NegativeCycleError as error:
        raise nx.NetworkXUnbounded("Negative cycle detected.") from error


def _distance_dicts(graph: Converted, table: NDArray[Any]) -> dict[Hashable, _Lengths]:
    """Every distance, with infinity for no route."""
    nodes = graph.nodes.tolist()
    dicts: dict[Hashable, _Lengths] = {}
    for origin, row in zip(nodes, table, strict=True):
        lengths = defaultdict(partial(float, "inf"), zip(nodes, row.tolist(), strict=True))
        lengths.update(dict.fromkeys(graph.nodes[row == no_edge(table.dtype)].tolist(), math.inf))
        dicts[origin] = lengths
    return dicts


def _all_pairs(graph: Converted, predecessors: bool = False) -> Any:
    try:
        return graph.network.solve(dtype=graph.costs.dtype, predecessors=predecessors)
    except NegativeCycleError as error:
        raise NotImplementedError(f"there are no shortest paths, since {error}") from error
