"""The networkx backend. Each function has the arguments and the result of networkx's own.

`NotImplementedError` declines a call: networkx then runs its own code, unless this backend was asked for by name.
"""

import math
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterator
from functools import partial, wraps
from itertools import islice
from typing import Any, ParamSpec, TypeVar

import networkx as nx
import numpy as np
from numpy.typing import NDArray

from ._negative_cycle import NegativeCycleError
from ._network import Network

P = ParamSpec("P")
T = TypeVar("T")
_Lengths = dict[Any, Any]

_NO_ROUTE_IN_INT64 = np.iinfo(np.int64).max
_FEWEST_NODES = 16
_MOST_STEPS_FOR_NETWORKX = 2
# With a cutoff, origins are solved in batches that grow until they have about this many pairs in reach.
_PAIRS_IN_A_BATCH = 1 << 20
_FIRST_BATCH = 64
_AVERAGING_METHODS = ("unweighted", "dijkstra", "bellman-ford", "floyd-warshall", "floyd-warshall-numpy")


def convert_from_nx(graph: Any, *_: Any, **__: Any) -> Any:
    """Each call reads the graph itself. That is little beside n² results, and a cached copy could be stale."""
    return graph


def convert_to_nx(result: Any, *_: Any, **__: Any) -> Any:
    return result


def can_run(name: str, args: tuple[Any, ...], kwargs: dict[str, Any]) -> bool | str:
    if any(callable(argument) for argument in (*args, *kwargs.values())):
        return "a weight that is a function is not supported"
    return True


def should_run(name: str, args: tuple[Any, ...], kwargs: dict[str, Any]) -> bool | str:
    """Whether clkit would be faster. networkx asks only where this backend is not named."""
    graph = args[0] if args else kwargs["G"]
    if len(graph) < _FEWEST_NODES:
        return "networkx is as fast on so small a graph"
    cutoff = args[1] if len(args) > 1 else kwargs.get("cutoff")
    if name == "all_pairs_shortest_path_length" and cutoff is not None and cutoff <= _MOST_STEPS_FOR_NETWORKX:
        return "networkx is as fast over so few steps"
    return True


def _uncached(function: Callable[P, T]) -> Callable[P, T]:
    """Drops what networkx cached of `convert_from_nx`, or its next call would warn of a stale copy."""

    @wraps(function)
    def call(*arguments: P.args, **keywords: P.kwargs) -> T:
        graph = arguments[0] if arguments else keywords["G"]
        cache = getattr(graph, "__networkx_cache__", None) or {}
        cache.get("backends", {}).pop("clkit", None)
        return function(*arguments, **keywords)

    return call


class _Graph:
    """A networkx graph as a network, with its nodes in the order of `nodes`."""

    def __init__(self, nodes: list[Hashable], edges: list[tuple[Any, Any, Any]], directed: bool) -> None:
        sources, targets, weights = zip(*edges, strict=True) if edges else ((), (), ())
        self.nodes = np.fromiter(nodes, object, len(nodes))
        self.costs = _costs(weights)
        # By number, since networkx's nodes are apart however alike their names are.
        position = {node: position for position, node in enumerate(nodes)}.__getitem__
        starts, ends = (np.fromiter(map(position, column), np.int64, len(edges)) for column in (sources, targets))
        self.network = Network.from_edges(starts, ends, self.costs, directed, nodes=range(len(nodes)))
        self.no_route = _NO_ROUTE_IN_INT64 if self.costs.dtype.kind == "i" else np.inf

    @classmethod
    def of_listed_edges(cls, graph: Any, weight: Hashable) -> "_Graph":
        """As networkx's Floyd-Warshall sees it."""
        return cls(list(graph), _listed_edges(graph, weight), graph.is_directed())

    @classmethod
    def of_steps(cls, graph: Any, weight: Hashable) -> "_Graph":
        """As networkx's searches see it."""
        return cls(list(graph), _steps(graph, weight), True)

    @classmethod
    def unweighted(cls, graph: Any) -> "_Graph":
        return cls(list(graph), [(node, other, 1) for node, others in graph.adjacency() for other in others], True)

    def decline_infinite_weights(self) -> None:
        if np.isinf(self.costs).any():
            raise NotImplementedError("clkit takes an infinite weight for no edge, and networkx does not")

    def decline_negative_weights(self) -> None:
        if (self.costs < 0).any():
            raise NotImplementedError("Dijkstra's method is not defined for negative weights")

    def lengths(self, cutoff: float | None = None) -> Iterator[tuple[Hashable, _Lengths]]:
        """Each node, and its distances to the nodes that it reaches: itself, and then the nearest first."""
        if cutoff is not None and cutoff < 0:
            yield from ((node, {node: 0}) for node in self.nodes)
            return
        first, count = 0, _FIRST_BATCH
        try:
            while first < len(self.nodes):
                origins = range(first, min(first + count, len(self.nodes)))
                found = self.network.within(np.inf if cutoff is None else cutoff, origins, dtype=self.costs.dtype)
                order = np.lexsort((found.distance, found.column != found.row + first, found.row))
                pairs = zip(self.nodes[found.column[order]].tolist(), found.distance[order].tolist(), strict=True)
                for origin, reached in zip(origins, np.bincount(found.row).tolist(), strict=True):
                    yield self.nodes[origin], dict(islice(pairs, reached))
                first, count = origins.stop, max(min(4 * count, _PAIRS_IN_A_BATCH * count // len(found)), _FIRST_BATCH)
        except NegativeCycleError as error:
            raise nx.NetworkXUnbounded("Negative cycle detected.") from error

    def distance_dicts(self, table: NDArray[Any]) -> dict[Hashable, _Lengths]:
        """Every distance, with infinity for no route."""
        nodes = self.nodes.tolist()
        dicts: dict[Hashable, _Lengths] = {}
        for origin, row in zip(nodes, table, strict=True):
            lengths = defaultdict(partial(float, "inf"), zip(nodes, row.tolist(), strict=True))
            lengths.update(dict.fromkeys(self.nodes[row == self.no_route].tolist(), math.inf))
            dicts[origin] = lengths
        return dicts

    def all_pairs(self, dtype: np.dtype[Any], predecessors: bool = False) -> Any:
        try:
            return self.network.solve(dtype=dtype, predecessors=predecessors)
        except NegativeCycleError as error:
            raise NotImplementedError(f"there are no shortest paths, since {error}") from error


def _listed_edges(graph: Any, weight: Hashable) -> list[tuple[Any, Any, Any]]:
    return [(source, target, data.get(weight, 1)) for source, target, data in graph.edges(data=True)]


def _steps(graph: Any, weight: Hashable) -> list[tuple[Any, Any, Any]]:
    """The edges that leave each node. In an undirected view of a directed graph, the two ways may differ in cost."""
    neighbours = ((node, other, data) for node, others in graph.adjacency() for other, data in others.items())
    if graph.is_multigraph():
        return [(node, other, data.get(weight, 1)) for node, other, keyed in neighbours for data in keyed.values()]
    return [(node, other, data.get(weight, 1)) for node, other, data in neighbours]


def _costs(weights: tuple[Any, ...]) -> NDArray[Any]:
    kinds = set(map(type, weights))
    if not all(issubclass(kind, int | float | np.integer | np.floating) for kind in kinds):
        raise NotImplementedError("a weight is neither an integer nor a float")
    if all(issubclass(kind, int | np.integer) for kind in kinds):
        if sum(abs(int(weight)) for weight in weights) >= 1 << 62:
            raise NotImplementedError("the weights are too large for 64-bit integers")
        return np.array(weights, np.int64)
    costs = np.array(weights, np.float64)
    if not (costs > -np.inf).all():
        raise NotImplementedError("a weight is NaN or minus infinity")
    return costs


@_uncached
def all_pairs_shortest_path_length(G: Any, cutoff: float | None = None) -> Iterator[tuple[Hashable, _Lengths]]:
    # networkx takes one more step while it is short of the cutoff.
    steps = None if cutoff is None or cutoff >= len(G) else math.ceil(max(cutoff, 0))
    return _Graph.unweighted(G).lengths(steps)


@_uncached
def all_pairs_dijkstra_path_length(
    G: Any, cutoff: float | None = None, weight: Hashable = "weight"
) -> Iterator[tuple[Hashable, _Lengths]]:
    # A weight of None hides its edge.
    graph = _Graph(list(G), [step for step in _steps(G, weight) if step[2] is not None], True)
    graph.decline_infinite_weights()
    graph.decline_negative_weights()
    return graph.lengths(cutoff)


@_uncached
def all_pairs_bellman_ford_path_length(G: Any, weight: Hashable = "weight") -> Iterator[tuple[Hashable, _Lengths]]:
    graph = _Graph.of_steps(G, weight)
    graph.decline_infinite_weights()
    return graph.lengths()


@_uncached
def floyd_warshall(G: Any, weight: Hashable = "weight") -> dict[Hashable, _Lengths]:
    graph = _Graph.of_listed_edges(G, weight)
    return graph.distance_dicts(graph.all_pairs(graph.costs.dtype).distances)


@_uncached
def floyd_warshall_predecessor_and_distance(
    G: Any, weight: Hashable = "weight"
) -> tuple[dict[Hashable, _Lengths], dict[Hashable, _Lengths]]:
    graph = _Graph.of_listed_edges(G, weight)
    graph.decline_infinite_weights()
    solution = graph.all_pairs(graph.costs.dtype, predecessors=True)
    predecessors = {}
    for origin, row in zip(graph.nodes, solution.predecessors, strict=True):
        reached = np.flatnonzero(row >= 0)
        before = dict(zip(graph.nodes[reached].tolist(), graph.nodes[row[reached]].tolist(), strict=True))
        if G.has_edge(origin, origin):
            before[origin] = origin
        if before:
            predecessors[origin] = before
    return predecessors, graph.distance_dicts(solution.distances)


@_uncached
def floyd_warshall_numpy(G: Any, nodelist: Any = None, weight: Hashable = "weight") -> NDArray[np.float64]:
    nodes = list(G if nodelist is None else nodelist)
    if len(nodes) != len(G) or set(nodes) != set(G):
        raise nx.NetworkXError("nodelist must contain every node in G with no repeats.")
    graph = _Graph(nodes, [edge for edge in _listed_edges(G, weight) if edge[0] != edge[1]], G.is_directed())
    table = graph.all_pairs(graph.costs.dtype).distances
    distances: NDArray[np.float64] = table if table.dtype == float else np.where(table == graph.no_route, np.inf, table)
    return distances


@_uncached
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
        graph = _Graph.unweighted(G)
    else:
        graph = _Graph.of_listed_edges(G, weight) if method.startswith("floyd") else _Graph.of_steps(G, weight)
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
